//! Laws of games whose positions or inputs hold a list or a text, for every length.

mod claim;
mod coverage;
mod data;
mod discovery;
mod draws;
mod growth;
mod inquiry;
mod layout;
mod proof;
mod rivalry;
mod subject;
#[cfg(test)]
mod tests;
mod vetting;

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Diagnostic, Formula, Halt, Position};
use sprague_proof::law::{Evidence, Form, Law, Measure};

use self::data::Data;
use self::inquiry::Inquiry;
use self::subject::Subject;
use self::vetting::Guess;
use super::Verdict;
use super::claim::parsed;
use super::vetting::contradiction_at;
use crate::knowledge::Knowledge;
use crate::{Failure, Method, attempt, policy};

#[derive(Default)]
pub struct State {
    /// The searches for both measures share it, and so do those for laws of positions and of inputs.
    data: Option<Data>,
    /// For each measure, the law of the inputs, and the work that a search for it was allowed, if that was too little.
    of_starts: [Option<(Option<Arc<Law>>, Work)>; 2],
}

fn inquire<T>(known: &mut Knowledge, subject: Subject, measure: Measure, run: impl FnOnce(&mut Inquiry) -> T) -> T {
    let mut data = known.laws.lists.data.take().unwrap_or_else(|| Data::new(&subject));
    let result = run(&mut Inquiry { known, data: &mut data, subject, measure });
    known.laws.lists.data = Some(data);
    result
}

pub fn find_law(known: &mut Knowledge, measure: Measure, budget: &Budget) -> Result<(), Halt> {
    if crate::items::law_from_items(known, budget)? {
        return Ok(());
    }
    let Some(subject) = Subject::new(&known.game, false).filter(|_| known.board.is_none()) else { return Ok(()) };
    if let Some(law) = inquire(known, subject, measure, |inquiry| inquiry.discover(budget))? {
        known.laws.learn(law);
    }
    Ok(())
}

/// A law over the coordinates of the `start`, if those hold a list or a text. The search for it is not repeated unless
/// there is much more allowed for it.
pub fn list_law_of_starts(inner: &mut Knowledge, measure: Measure, budget: &Budget) -> Result<Option<Arc<Law>>, Halt> {
    let has_laws = inner.options.method != Method::Brute && (measure == Measure::Outcome || !inner.game.misere);
    let Some(subject) = Subject::new(&inner.game, true).filter(|_| has_laws) else { return Ok(None) };
    let budget = &budget.or_allowing(policy::LAW_EFFORT);
    let allowed = budget.left().unwrap_or(Work::ENDLESS);
    match &inner.laws.lists.of_starts[measure as usize] {
        Some((law, before)) if allowed / 2 <= *before => return Ok(law.clone()),
        _ => {}
    }
    let (law, allowed) = match inquire(inner, subject, measure, |inquiry| inquiry.discover(budget)) {
        Err(obstacle @ (Halt::Fault(_) | Halt::Stop(Stop::Endless))) => {
            inner.laws.obstacle = Some(obstacle);
            (None, Work::ENDLESS)
        }
        searched => attempt(searched)?.map_or((None, allowed), |law| (law.map(Arc::new), Work::ENDLESS)),
    };
    inner.laws.lists.of_starts[measure as usize] = Some((law.clone(), allowed));
    Ok(law)
}

/// The law of the inputs, but no conjecture that a move from this one shows to be false.
pub fn start_law_at(
    inner: &mut Knowledge,
    input: &Position,
    measure: Measure,
    budget: &Budget,
) -> Result<Option<Arc<Law>>, Halt> {
    let law = list_law_of_starts(inner, measure, budget)?;
    let conjecture = law.as_ref().filter(|law| law.evidence() == Evidence::Conjectured);
    if let Some((conjecture, subject)) = conjecture.zip(Subject::new(&inner.game, true).as_ref())
        && let Some([position]) = subject.started(input, &mut budget.meter()).as_deref()
        && (Guess { subject, form: conjecture.form(), measure }).fails_at(position, budget)?
    {
        inner.laws.lists.of_starts[measure as usize] = Some((None, Work::ENDLESS));
        inner.laws.dropped_guess = Some(discovery::dropped(&contradiction_at(input)));
        return Ok(None);
    }
    Ok(law)
}

fn judge(
    known: &mut Knowledge,
    of_starts: bool,
    formula: Arc<Formula>,
    measure: Measure,
    budget: &Budget,
) -> Result<Verdict, Failure> {
    let subject = Subject::new(&known.game, of_starts)
        .ok_or_else(|| Diagnostic::new("this formula is not about a list or a text"))?;
    let budget = &budget.or_allowing(policy::LAW_EFFORT);
    inquire(known, subject, measure, |inquiry| inquiry.judge(Form::Formula(formula, measure), budget))
}

pub fn judge_claim(
    known: &mut Knowledge,
    formula: Arc<Formula>,
    measure: Measure,
    budget: &Budget,
) -> Result<Verdict, Failure> {
    judge(known, false, formula, measure, budget)
}

/// For a formula over the coordinates of the `start`, which must hold a list or a text.
pub fn judge_claim_of_starts(
    inner: &mut Knowledge,
    text: &str,
    measure: Measure,
    budget: &Budget,
) -> Result<Verdict, Failure> {
    let start = inner.game.program().and_then(|program| program.start.as_ref());
    let formula = parsed(&inner.game, start.map_or(&[], |start| &start.coordinates), text, measure)?;
    judge(inner, true, formula, measure, budget)
}
