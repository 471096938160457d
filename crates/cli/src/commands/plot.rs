//! `sprague plot`

use std::path::PathBuf;

use clap::Args;
use sprague_core::budget::Budget;
use sprague_core::game::{Diagnostic, Int};
use sprague_proof::law::Measure;
use sprague_render::{ImageFormat, Picture};

use super::Exit;
use super::options::{Format, Shared, natural};
use crate::files::Output;

/// Draw the Grundy values, or the wins and losses, as SVG or PNG
#[derive(Args)]
#[command(after_help = "\
Examples:
  sprague plot kayles --to 200 -o kayles.svg
  sprague plot 0.16 --to 1e6 -o long-period.png
  sprague plot wythoff --to 100 --outcomes -o wythoff.png")]
pub struct Arguments {
    /// A name, a code, a set, rules, or a file of rules
    game: String,
    /// The first heap; for tuples, the least value of every coordinate
    #[arg(long, value_name = "M", default_value = "0", value_parser = natural, allow_negative_numbers = true)]
    from: Int,
    /// The last heap, which is included
    #[arg(long, value_name = "N", value_parser = natural, allow_negative_numbers = true)]
    to: Int,
    /// Show wins and losses, as misere play always does
    #[arg(long)]
    outcomes: bool,
    /// The picture to write; its name ends in .svg or .png
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(arguments: &Arguments, shared: &Shared, budget: &Budget) -> Result<(), Exit> {
    if shared.format != Format::Text {
        let fault = Diagnostic::new("a picture has no --format");
        return Err(fault.help("the name of its file, .svg or .png, says what to write").into());
    }
    let format = ImageFormat::of_file(&arguments.output)?;
    let file = Output::claim(&arguments.output, format.into())?;
    let mut solver = shared.solver(&arguments.game, budget)?;
    let measure = Measure::asked(arguments.outcomes, solver.game());
    let picture = Picture::of(&mut solver, (&arguments.from, &arguments.to), measure, budget)?;
    Ok(file.save(picture.encoded(format))?)
}
