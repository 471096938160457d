//! What a program is made from: a law or the rules.

use std::sync::Arc;

use sprague_core::budget::{Budget, Work};
use sprague_core::game::{Diagnostic, Game, Int, Program, Shape, abridged};
use sprague_proof::law::{Evidence, Form, Law, Measure};
use sprague_solver::{Failure, Method, Options, Solver, Undecided};

use super::Request;
use super::course::Course;
use super::estimate::table_moves;
use super::language::Language;

/// How long a law is searched for when a table would do as well, unless there is a limit.
const BRIEF_SEARCH: Work = Work::seconds(2);
/// About what compiled code tries in a second.
const MOVES_PER_SECOND: u64 = 500_000_000;

/// How the program answers a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sums {
    /// By the xor of the Grundy values.
    Xor,
    /// As in misere Nim, on the Grundy values of normal play.
    MisereNim,
    /// It takes one position, and knows only its outcome.
    None,
}

#[derive(Clone)]
pub enum Recipe {
    Law(Arc<Law>),
    /// The rules, for positions up to a size.
    Table(Course),
    /// The rules, followed until the law's values repeat.
    FirstPeriod(Arc<Law>, Course),
}

pub struct Plan {
    pub recipe: Recipe,
    pub sums: Sums,
    pub evidence: Evidence,
    pub notes: Vec<String>,
}

impl Sums {
    pub fn measure(self) -> Measure {
        if self == Sums::None { Measure::Outcome } else { Measure::Grundy }
    }
}

pub fn program_of(game: &Game) -> Result<&Program, Diagnostic> {
    if let Shape::Mixed { .. } = game.shape() {
        let fault = Diagnostic::new(format!("this command cannot yet read {}", game.shape()));
        return Err(fault.help("let a `start` make the position from a list; `solve --batch` answers any game"));
    }
    game.outline().filter(|program| program.shape != Shape::Text).ok_or_else(|| {
        Diagnostic::new(format!("the positions of `{}` are no numbers, so they fit on no line", abridged(&game.name)))
            .help("this command takes games on heaps, tuples and lists; `solve --batch` answers any game")
    })
}

/// The most that the rules allow, whatever is known of them.
fn possible_sums(game: &Game, outcomes: bool, budget: &Budget) -> Sums {
    match game.misere {
        _ if outcomes => Sums::None,
        true if Solver::new(game.clone(), Options::default(), budget).subtracts() => Sums::MisereNim,
        true => Sums::None,
        false => Sums::Xor,
    }
}

/// Whether the game's exported program reads sums: it does, unless only the outcomes have a law.
pub fn takes_sums(game: &Game, budget: &Budget) -> Result<bool, Failure> {
    program_of(game)?;
    let sums = possible_sums(game, false, budget);
    match by_law(game, sums, Options::default(), true, budget) {
        Ok(plan) => Ok(plan.sums != Sums::None),
        Err(_) => Ok(budget.check().map(|()| sums != Sums::None)?),
    }
}

/// The law of the Grundy values goes first, since it answers sums.
fn by_law(game: &Game, sums: Sums, options: Options, is_brief: bool, budget: &Budget) -> Result<Plan, Failure> {
    // With a limit, most of it is left for what follows a brief search.
    let budget = &budget.share(if is_brief { 0.3 } else { 1.0 });
    let laws = |misere: bool, measure: Measure| {
        let mut solver = Solver::new(Game { misere, ..game.clone() }, options, budget);
        if is_brief && budget.left().is_none() {
            let first = solver.analyze(Measure::Outcome, &budget.allowing(BRIEF_SEARCH))?;
            if first.outcome_law.is_none() {
                return Ok(first);
            }
            if solver.subtracts() || game.program().is_some_and(Program::splits) {
                return solver.analyze(measure, &budget.allowing(BRIEF_SEARCH));
            }
        }
        solver.analyze(measure, budget)
    };
    let mut analysis = laws(game.misere && sums != Sums::MisereNim, sums.measure())?;
    if sums == Sums::MisereNim && analysis.grundy_law.is_none() {
        analysis = laws(true, Measure::Outcome)?;
    }
    let has_proved_outcomes = analysis.outcome_law.as_ref().is_some_and(|law| law.evidence() == Evidence::Proved);
    let unused = analysis.grundy_law.take_if(|law| has_proved_outcomes && !options.accepts(law.evidence()));
    let (law, sums) = match (analysis.grundy_law, analysis.outcome_law) {
        (Some(law), _) => (law, sums),
        (None, Some(law)) => (law, Sums::None),
        (None, None) if game.shape() == Shape::List => {
            return Err(
                Undecided { stop: None, notes: vec!["no law is known for lists of every length".into()] }.into()
            );
        }
        (None, None) => return Err(analysis.missing.unwrap_or_default().into()),
    };
    let mut notes = Vec::from_iter(unused.map(|_| "--guess exports a conjectured law that takes sums".to_owned()));
    if law.evidence() == Evidence::Conjectured {
        let checked = law.checked_to().map_or(String::new(), |to| format!(" (checked up to {to})"));
        let surer = match has_proved_outcomes && !game.misere {
            true => "--outcomes exports the proved law of the outcomes",
            false => "--to N exports an exact table",
        };
        notes.push(format!("this law is conjectured{checked}, not proved; {surer}"));
    }
    Ok(Plan { evidence: law.evidence(), recipe: Recipe::Law(law), sums, notes })
}

impl Plan {
    pub fn choose(game: &Game, request: &Request, budget: &Budget) -> Result<Plan, Failure> {
        program_of(game)?;
        let (sums, method) = (possible_sums(game, request.outcomes, budget), request.options.method);
        let to = request.to.as_ref().filter(|_| method != Method::Law);
        let law = match (method, to) {
            (Method::Brute, None) => {
                return Err(Diagnostic::new("--method brute exports a table, which needs --to N").into());
            }
            (Method::Brute, Some(to)) => return Plan::table(game, to, sums, request.language, budget),
            _ => by_law(game, sums, request.options, to.is_some(), budget),
        };
        let mut plan = match (law, to) {
            (Err(Failure::Undecided(mut undecided)), None) => {
                undecided
                    .notes
                    .extend((!game.has_start()).then(|| "--to N exports code that computes a table up to N".into()));
                return Err(undecided.into());
            }
            (law, None) => law?,
            (Ok(law), Some(_)) if law.evidence == Evidence::Proved && law.sums == sums => law,
            (Ok(law), Some(to)) if law.evidence == Evidence::Proved => {
                // The law takes no sums. A table does, but is not worth a long wait.
                let is_quick = table_moves(game, to, budget).is_none_or(|moves| moves <= (MOVES_PER_SECOND / 5).into());
                let briefly = budget.share(1.0 / 3.0).or_allowing(BRIEF_SEARCH);
                let table = is_quick.then(|| Plan::table(game, to, sums, request.language, &briefly).ok());
                budget.check()?;
                table.flatten().unwrap_or(law)
            }
            (law, Some(to)) => match (law, Plan::table(game, to, sums, request.language, budget)) {
                (Ok(mut law), Err(failure)) => {
                    budget.check()?;
                    law.notes.push(format!("--to {to} gives no table: {failure}"));
                    law
                }
                (_, table) => table?,
            },
        };
        if plan.sums == Sums::None && !request.outcomes {
            plan.notes.push(format!("{}, so the program takes one position per line", why_no_sums(game)));
        }
        Ok(plan)
    }

    fn table(game: &Game, to: &Int, sums: Sums, language: Language, budget: &Budget) -> Result<Plan, Failure> {
        if game.has_start() {
            let fault = Diagnostic::new("rules with a `start` are exported only by a law, and not as a table");
            return Err(fault.help("leave out the `start` to export a table of the positions").into());
        }
        if game.misere && game.program().is_some_and(Program::splits) && sums == Sums::None {
            let fault =
                Diagnostic::new("in misere play, a game that splits has no table: each sum needs its own search");
            return Err(fault.help("`sprague table GAME --misere --to N` lists the outcomes of small heaps").into());
        }
        let (course, moves) = (Course::find(game, to, language, budget)?, table_moves(game, to, budget));
        let moves = moves.unwrap_or_default();
        let (is_slow, digits) = (moves > (2 * MOVES_PER_SECOND).into(), moves.to_string().len() - 1);
        let slow =
            is_slow.then(|| format!("the table tries more than 1e{digits} moves, which may be too slow for a judge"));
        Ok(Plan { recipe: Recipe::Table(course), sums, evidence: Evidence::Computed, notes: Vec::from_iter(slow) })
    }

    /// A plan that computes what this one would have to list.
    pub fn shorter(&self, game: &Game, request: &Request, budget: &Budget) -> Result<Option<Plan>, Failure> {
        let Recipe::Law(law) = &self.recipe else { return Ok(None) };
        if let Form::Periodic(periodic) = law.form()
            && periodic.saltus == 0
            && !game.has_start()
            && !(game.misere && game.program().is_some_and(Program::splits))
            && let end = (periodic.preperiod + periodic.period).into()
            && table_moves(game, &end, budget).is_some_and(|moves| moves <= (2 * MOVES_PER_SECOND).into())
            && let Ok(course) = Course::find(game, &end, request.language, budget)
        {
            let recipe = Recipe::FirstPeriod(law.clone(), course);
            return Ok(Some(Plan { recipe, notes: self.notes.clone(), ..*self }));
        }
        let Some(to) = request.to.as_ref().filter(|_| request.options.method != Method::Law) else { return Ok(None) };
        Plan::table(game, to, self.sums, request.language, budget).map(Some)
    }

    /// The cause of a long program, and a way round it.
    pub fn why_long(&self) -> (String, &'static str) {
        let help = match self.sums {
            Sums::None => "--to N exports code that computes a table up to N",
            _ => "--to N exports code that computes a table up to N, and the law of --outcomes may be shorter",
        };
        let Recipe::Law(law) = &self.recipe else {
            return ("the rules themselves are that long".into(), "write long sets of amounts as ranges or formulas");
        };
        let cause = match law.form() {
            Form::Periodic(law) => format!(
                "the {} values of the preperiod and the period are too many to pack, and too slow to compute",
                law.preperiod + law.period
            ),
            Form::Automaton(dfa, _) => format!("the automaton has {} steps", dfa.next.len()),
            _ => "the law is that long".to_owned(),
        };
        (cause, help)
    }
}

pub fn why_no_sums(game: &Game) -> &'static str {
    if game.misere { "misere sums of this game have no law" } else { "only the outcomes have a law" }
}
