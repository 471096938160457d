//! `sprague plot`

use std::path::PathBuf;

use clap::Args;
use sprague_core::budget::Budget;
use sprague_core::game::Diagnostic;
use sprague_render::{ImageFormat, Picture};

use super::Exit;
use super::options::{Format, Shared};
use super::table::Range;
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
    #[command(flatten)]
    range: Range,
    /// The picture to write; its name ends in .svg or .png
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(arguments: &Arguments, shared: &Shared, budget: &Budget) -> Result<(), Exit> {
    if shared.format != Format::Text {
        let fault = Diagnostic::new("a picture has no --format");
        return Err(fault.help("the name of its file, .svg or .png, says what to write").into());
    }
    let (format, range) = (ImageFormat::of_file(&arguments.output)?, &arguments.range);
    let file = Output::claim(&arguments.output, format.into())?;
    let mut solver = shared.solver(&arguments.game, budget)?;
    let measure = range.measure(solver.game());
    let picture = Picture::of(&mut solver, (&range.from, &range.to), measure, budget)?;
    Ok(file.save(picture.encoded(format))?)
}
