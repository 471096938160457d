//! `sprague stress`

mod arguments;
mod family;
mod process;

pub use arguments::Arguments;

use std::io::Write;
use std::path::Path;

use sprague_core::budget::Budget;
use sprague_core::game::{Diagnostic, joined};
use sprague_games::catalog::load_game;
use sprague_solver::{Failure, Undecided};

use self::process::Program;
use super::Exit;
use super::options::Shared;
use crate::stress::{Format, Phase, Phases, Report, Stressed, Test, Truth, Varied, stress};

pub fn run(arguments: &Arguments, shared: &Shared, budget: &Budget, out: &mut dyn Write) -> Result<(), Exit> {
    let json = shared.json()?;
    let game = shared.games(&[&arguments.game], budget)?.swap_remove(0);
    let (limits, format, no_sums) = arguments.describe(&game, budget)?;
    let load = |setting: &Vec<Vec<_>>| {
        let mut options = shared.load_options();
        let value = |(varied, values): (&Varied, &Vec<_>)| {
            let members = joined(values, ", ");
            (varied.name.clone(), if varied.is_set { format!("[{members}]") } else { members })
        };
        options.params.extend(limits.varied.iter().zip(setting).map(value));
        if setting.is_empty() { Ok(game.clone()) } else { load_game(&arguments.game, &options, budget) }
    };
    let mut phases =
        Phases::new(Truth::new(&limits, &load, shared.options(), budget), arguments.tests(), arguments.seed);
    let files = arguments.write.as_ref().map(|folder| write_tests(folder, &mut phases, &format, budget)).transpose()?;
    let report = match &arguments.program[..] {
        [] => {
            let sizes = Phase::ALL.into_iter().map(|phase| Ok((phase, phases.tests(phase, budget)?.len())));
            Report { passed: sizes.collect::<Result<_, Failure>>()?, failed: None }
        }
        command => stress(&mut phases, &format, &mut Program { command, timeout: arguments.timeout }, budget)?,
    };
    if report.failed.is_none() && report.passed.iter().all(|(_, count)| *count == 0) {
        return Err(no_tests(&phases).into());
    }
    let explained = report
        .failed
        .as_ref()
        .and_then(|(_, failing)| phases.truth.explain(&failing.tests[failing.culprit].case, budget));
    let stressed = Stressed {
        report: &report,
        explained: explained.as_ref(),
        coverage: &phases.coverage(report.passed.iter().map(|(phase, _)| *phase)),
        limits: &limits,
        format: &format,
        undecided: phases.truth.undecided.as_ref(),
        illegal: phases.illegal,
        no_sums,
        timeout: (!arguments.program.is_empty()).then_some(arguments.timeout),
        files: files.zip(arguments.write.as_deref()),
    };
    match json {
        Some(style) => writeln!(out, "{}", style.line(stressed.json()))?,
        None => write!(out, "{}", stressed.text())?,
    }
    if report.failed.is_some() { Err(Exit::Refuted) } else { Ok(()) }
}

fn no_tests(phases: &Phases) -> Failure {
    match phases.truth.undecided {
        Some(_) => Undecided {
            stop: None,
            notes: vec!["no position within the limits has a computed or proved answer".into()],
        }
        .into(),
        None => Diagnostic::new("no legal position was found within the limits")
            .help("check --from, --to and --heaps")
            .into(),
    }
}

/// Gives the number of inputs.
fn write_tests(folder: &Path, phases: &mut Phases, format: &Format, budget: &Budget) -> Result<usize, Failure> {
    let unusable = |error: std::io::Error| Diagnostic::new(format!("cannot write to `{}`: {error}", folder.display()));
    std::fs::create_dir_all(folder).map_err(unusable)?;
    let is_numbered = |path: &Path| {
        path.extension().is_some_and(|extension| extension == "in" || extension == "ans")
            && path.file_stem().is_some_and(|stem| stem.as_encoded_bytes().iter().all(u8::is_ascii_digit))
    };
    if std::fs::read_dir(folder).map_err(unusable)?.flatten().any(|entry| is_numbered(&entry.path())) {
        let fault = Diagnostic::new(format!("`{}` holds numbered tests already", folder.display()));
        return Err(fault.help("remove them, or name another folder").into());
    }
    let tests =
        Phase::ALL.into_iter().map(|phase| phases.tests(phase, budget)).collect::<Result<Vec<Vec<Test>>, _>>()?;
    let batches: Vec<&[Test]> = tests.iter().flat_map(|tests| format.batches(tests)).collect();
    let width = batches.len().to_string().len().max(2);
    for (number, batch) in (1..).zip(&batches) {
        for (extension, text) in [("in", format.input(batch)), ("ans", format.answers(batch))] {
            let file = std::fs::File::create_new(folder.join(format!("{number:0width$}.{extension}")));
            file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(unusable)?;
        }
    }
    Ok(batches.len())
}
