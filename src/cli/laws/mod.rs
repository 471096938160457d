//! The commands about laws and their proofs.

mod analyze;

use std::io::Write;

use clap::Subcommand;

use super::Exit;
use super::options::Shared;
use crate::budget::Budget;

#[derive(Subcommand)]
pub enum Command {
    Analyze(analyze::Arguments),
}

pub fn run(command: &Command, shared: &Shared, budget: &Budget, out: &mut dyn Write) -> Result<(), Exit> {
    match command {
        Command::Analyze(arguments) => analyze::run(arguments, shared, budget, out),
    }
}
