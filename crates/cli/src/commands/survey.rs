//! `sprague survey`

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use sprague_core::budget::Budget;
use sprague_core::game::{Diagnostic, Halt};
use sprague_render::json::JsonStyle;

use super::limits::{clear_progress, deferring_interrupt};
use super::options::{Format, Shared, count, seconds};
use super::{Exit, note};
use crate::survey::text::{record_text, summary_json, summary_text};
use crate::survey::{Question, Request, Settings, Survey, Varied, parse_varied};

/// Runs a survey on Dask: at the scheduler with this address, or on a new local cluster.
pub type Cluster<'a> = &'a dyn Fn(Arc<Survey>, Option<&str>, &Budget) -> Result<(), Halt>;

/// The laws of every game in a family, on all cores
#[derive(Args)]
#[command(after_help = "\
Examples:
  sprague survey '0.??'
  sprague survey '0.???' -o octal.jsonl
  sprague survey '0.???' -o octal.jsonl --retry --time-per-game 60
  sprague survey '0.???' --quotients --time-per-game 0.3
  sprague survey subsets:1..16 --outcomes -o sets.csv
  sprague survey 'param k = 3; n -> n - s for s in {1, 2, k}' --vary k=3..40
  sprague survey my-games/ --cluster -o mine.jsonl")]
pub struct Arguments {
    /// A code with wildcards ('0.???'), all subtraction sets within bounds (subsets:1..20), a folder, or any game
    #[arg(required = true, value_name = "FAMILY")]
    members: Vec<String>,
    /// Keep a JSON line for each game here; the same command resumes. NAME.csv is a table, made from NAME.jsonl
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Try each of these values of a parameter, as in k=3..40 or k=1,5,9; several make a grid
    #[arg(long, value_name = "NAME=VALUES", value_parser = parse_varied)]
    vary: Vec<Varied>,
    /// Only the subtraction sets with this many amounts
    #[arg(long, value_name = "K", value_parser = count)]
    size: Option<usize>,
    /// Search for the laws of the outcomes only
    #[arg(long)]
    outcomes: bool,
    /// Search for the misere quotients instead; it implies --misere
    #[arg(long, conflicts_with = "outcomes")]
    quotients: bool,
    /// Leave a game open after this long; --time-limit is for the whole survey
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    time_per_game: Duration,
    /// Analyse again the games in the file that are not proved
    #[arg(long, requires = "output")]
    retry: bool,
    /// Run on a new Dask cluster on this machine (needs the Python package, with its `cluster` extra)
    #[arg(long)]
    cluster: bool,
    /// Run on the Dask scheduler at this address
    #[arg(long, value_name = "ADDRESS")]
    scheduler: Option<String>,
}

impl Arguments {
    fn request(&self, shared: &Shared) -> Result<Request, Diagnostic> {
        let (load, options) = (shared.load_options(), shared.options());
        options.require_laws()?;
        Ok(Request {
            members: self.members.clone(),
            size: self.size,
            params: load.params,
            varied: self.vary.clone(),
            settings: Settings {
                question: Question {
                    misere: load.misere || self.quotients,
                    outcomes_only: self.outcomes,
                    strict: options.strict,
                    quotients: self.quotients,
                },
                seconds_per_game: self.time_per_game.as_secs_f64(),
            },
            output: self.output.clone(),
            retry: self.retry,
        })
    }
}

pub fn run(
    arguments: &Arguments,
    shared: &Shared,
    cluster: Option<Cluster>,
    budget: &Budget,
    out: &mut dyn Write,
) -> Result<(), Exit> {
    let json = if shared.format == Format::Csv { None } else { shared.json()? };
    let lacks_dask = || {
        Diagnostic::new("this build of sprague has no Dask")
            .help("in a clone, `pip install '.[cluster]'` installs a `sprague` that has it")
    };
    let wants_dask = arguments.cluster || arguments.scheduler.is_some();
    let cluster = wants_dask.then(|| cluster.ok_or_else(lacks_dask)).transpose()?;
    let survey = Arc::new(Survey::open(arguments.request(shared)?, budget)?);
    let (ran, closed) = deferring_interrupt(|| {
        if let done @ 1.. = survey.progress().done {
            note(&format!("note: the file has {done} of these games already"));
        }
        let ran = match cluster {
            Some(cluster) => cluster(survey.clone(), arguments.scheduler.as_deref(), budget),
            None => survey.run_here(budget),
        };
        (ran, survey.close())
    });
    clear_progress();
    if let Err(Halt::Fault(fault)) = ran {
        return Err(fault.into());
    }
    closed?;
    match (shared.format, json, &arguments.output) {
        (Format::Csv, ..) => survey.write_csv(out).map(|()| note_summary(&survey))?,
        (_, Some(style), Some(_)) => writeln!(out, "{}", style.line(summary_json(&survey.summary())))?,
        (_, Some(style), None) => write_records(out, &survey, style).map(|()| note_summary(&survey))?,
        (_, None, Some(_)) => write!(out, "{}", summary_text(&survey.summary()))?,
        (_, None, None) => {
            survey.records().try_for_each(|record| Ok::<_, Exit>(write!(out, "{}", record_text(&record?))?))?;
            write!(out, "\n{}", summary_text(&survey.summary()))?;
        }
    }
    if ran.is_err() && arguments.output.is_some() {
        note("note: the same command goes on from here");
    }
    Ok(ran?)
}

fn note_summary(survey: &Survey) {
    note(summary_text(&survey.summary()).trim_end());
}

fn write_records(out: &mut dyn Write, survey: &Survey, style: JsonStyle) -> Result<(), Exit> {
    for record in survey.records() {
        writeln!(out, "{}", style.line(serde_json::to_value(record?).unwrap_or_default()))?;
    }
    Ok(())
}
