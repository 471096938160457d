//! Judges a user's formula: proved, conjectured, or refuted with the smallest counterexample.

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Diagnostic, ExprKind, Halt, Int, Outcome, Position, Source, Status, abridged};
use sprague_core::search::retrograde_outcome;
use sprague_core::syntax::parse_formula;
use sprague_proof::certificate::Certificate;
use sprague_proof::law::{Evidence, Form, Law, Measure};
use sprague_proof::structure::automata::Dfa;
use sprague_proof::{Induction, differences, smallest};

use super::LAW_WORK;
use super::sampling::misfits;
use super::vetting::Vetting;
use crate::{Failure, Method, Planner, Undecided, attempt};

const FIRST_LOOK: Work = Work::millis(100);
/// Where play can be endless, each position costs an analysis of its own.
const MOST_RETROGRADE_POSITIONS: usize = 4096;

pub struct Counterexample {
    pub position: Position,
    /// By the formula; for outcomes, 0 is a loss.
    pub claimed: Int,
    /// What the position really is, where that is known.
    pub actual: Option<String>,
    pub is_smallest: bool,
}

pub enum Verdict {
    Proved(Box<Law>, Option<Certificate>),
    Conjectured(Box<Law>),
    Refuted(Counterexample),
    /// The induction fails here, so the formula is wrong at this position or at one of its options.
    RefutedNear(Position),
}

/// What the tables have shown so far.
#[derive(Default)]
struct Scan {
    steps_done: usize,
    /// The formula holds where no coordinate is above this.
    checked_to: Option<usize>,
    counterexample: Option<Counterexample>,
}

impl Planner {
    pub fn judge_claim(&mut self, text: &str, measure: Measure, budget: &Budget) -> Result<Verdict, Failure> {
        let claim = self.claim_form(text, measure)?;
        let (budget, mut scan) = (&budget.or_allowing(LAW_WORK), Scan::default());

        attempt(self.scan(&claim, measure, &mut scan, &budget.allowing(FIRST_LOOK)))?.ok();
        let (mut unproved_because, mut near) = (vec![], None);
        if self.options.method != Method::Brute && !scan.counterexample.as_ref().is_some_and(|found| found.is_smallest)
        {
            match attempt(self.by_induction(&claim, measure, &mut near, &budget.share(0.5)))? {
                Ok(Ok(verdict)) => return Ok(verdict),
                Ok(Err(reason)) => unproved_because.push(reason),
                Err(stop) => unproved_because.push(format!("its automata grew until {stop}")),
            }
            if let Ok(Some(verdict)) = attempt(self.by_comparison(&claim, text, measure, &budget.share(0.5)))? {
                return Ok(verdict);
            }
        }
        let stop = attempt(self.scan(&claim, measure, &mut scan, &budget.share(0.5)))?.err();
        match (scan.counterexample, near) {
            (Some(counterexample), _) => return Ok(Verdict::Refuted(counterexample)),
            (None, Some(position)) => return Ok(Verdict::RefutedNear(position)),
            (None, None) => {}
        }
        if let Some(checked) = scan.checked_to {
            match attempt(self.vet(&claim, measure, checked + 1, budget).map_err(Halt::from))? {
                Ok(Vetting::FailsAt(position)) => return Ok(Verdict::RefutedNear(position)),
                Ok(Vetting::Passed) if !self.options.strict => {
                    let mut reasoning = vec![format!("It holds for all positions up to {checked}.")];
                    reasoning.extend(unproved_because.iter().map(|reason| format!("It is not proved: {reason}.")));
                    let checked_to = Some(checked as u64);
                    return Ok(Verdict::Conjectured(Box::new(Law {
                        reasoning,
                        checked_to,
                        ..Law::guessed(measure, claim)
                    })));
                }
                vetting => unproved_because.extend(vetting.ok().and_then(|vetting| vetting.objection(checked))),
            }
        }
        unproved_because.push("the formula is neither proved nor refuted".to_owned());
        Err(Undecided { stop, notes: unproved_because }.into())
    }

    fn claim_form(&self, text: &str, measure: Measure) -> Result<Form, Diagnostic> {
        let Some(coordinates) = self.game.shape().arity().and(self.game.rules.coordinates()) else {
            return Err(Diagnostic::new("a formula can be proved only for rules on numbers or tuples"));
        };
        if self.game.misere && measure == Measure::Grundy {
            return Err(Diagnostic::new("misere play has no Grundy values").help("state the losses with --losing"));
        }
        let formula = parse_formula(Source::new("the formula", text), coordinates, self.game.definitions())?;
        if measure == Measure::Outcome && matches!(formula.body.kind, ExprKind::Binary(..) | ExprKind::Slot(_)) {
            let fault = Diagnostic::new("--losing needs a condition, but this is a number")
                .at(&formula.source, formula.body.span);
            return Err(fault.help(format!("compare it, as in `({}) == 0`", abridged(text.trim()))));
        }
        Ok(Form::Formula(Arc::new(formula), measure))
    }

    /// Compares the claim with ever larger tables, until the smallest counterexample is sure.
    fn scan(&mut self, claim: &Form, measure: Measure, scan: &mut Scan, budget: &Budget) -> Result<(), Halt> {
        let bounds = self.bounds(self.game.shape().arity().unwrap_or(1));
        for side in self.ladder(&bounds).into_iter().skip(scan.steps_done) {
            if scan.counterexample.as_ref().is_some_and(|found| found.is_smallest) {
                break;
            }
            let sample = match self.sample(side, &bounds, measure, budget) {
                Err(Halt::Stop(Stop::Endless)) => return self.scan_with_draws(claim, measure, scan, budget),
                sampled => sampled?.0,
            };
            let mut first: Option<(usize, usize)> = None;
            for cell in misfits(claim, &sample, 1, budget) {
                let cell = cell?;
                first = first.into_iter().chain([(sample.point(cell).iter().sum(), cell)]).min();
            }
            scan.steps_done += 1;
            match first {
                None => {
                    scan.checked_to = sample
                        .free_axes()
                        .next()
                        .map_or(sample.sides.iter().max().copied(), |_| Some(side))
                        .map(|side| side - 1)
                }
                Some((sum, cell)) => {
                    let is_smallest = sum < side || sample.free_axes().count() == 0;
                    let actual = said(measure, &sample.values[cell].into());
                    scan.counterexample = Some(counterexample(
                        claim,
                        Position::at(sample.point(cell)),
                        Some(actual),
                        is_smallest,
                        budget,
                    )?);
                }
            }
        }
        Ok(())
    }

    /// Position by position, in the order of counterexamples. A draw refutes any claim.
    fn scan_with_draws(
        &mut self,
        claim: &Form,
        measure: Measure,
        scan: &mut Scan,
        budget: &Budget,
    ) -> Result<(), Halt> {
        let (rules, arity) = (self.game.rules.clone(), self.game.shape().arity().unwrap_or(1));
        let (mut layer, mut visited) = (std::collections::BTreeSet::from([vec![0usize; arity]]), 0);
        for sum in 0.. {
            for position in layer.iter().map(|point| Position::at(point.iter().copied())) {
                let status = rules.status(&position, &mut budget.meter())?;
                if status == Status::Illegal || status == Status::Win && measure == Measure::Grundy {
                    continue;
                }
                let actual = match (retrograde_outcome(&*rules, &position, self.game.misere, budget)?, measure) {
                    (Outcome::Draw, _) => None,
                    (outcome, Measure::Outcome) => Some(Int::from(outcome == Outcome::Win)),
                    (_, Measure::Grundy) => match self.searcher.value(std::slice::from_ref(&position), budget) {
                        Err(Halt::Stop(Stop::Endless)) => {
                            let actual = Some("play from it can be endless, so it has no Grundy value".to_owned());
                            scan.counterexample = Some(counterexample(claim, position, actual, true, budget)?);
                            return Ok(());
                        }
                        value => Some(value?.into()),
                    },
                };
                if actual != Some(claim.value(&position, &mut budget.meter())?) {
                    let actual = actual.map_or("it is a draw".to_owned(), |value| said(measure, &value));
                    scan.counterexample = Some(counterexample(claim, position, Some(actual), true, budget)?);
                    return Ok(());
                }
            }
            scan.checked_to = scan.checked_to.max(Some(sum / arity));
            visited += layer.len();
            if visited > MOST_RETROGRADE_POSITIONS {
                break;
            }
            let raised =
                |point: &Vec<usize>, axis: usize| (0..arity).map(|at| point[at] + usize::from(at == axis)).collect();
            layer = layer.iter().flat_map(|point| (0..arity).map(move |axis| raised(point, axis))).collect();
        }
        Ok(())
    }

    /// The verdict, or why the induction gives none. A failure that may not be the smallest goes to `near`.
    fn by_induction(
        &mut self,
        claim: &Form,
        measure: Measure,
        near: &mut Option<Position>,
        budget: &Budget,
    ) -> Result<Result<Verdict, String>, Halt> {
        let prover = match &mut self.prover {
            Some(Ok(prover)) => prover,
            Some(Err(obstacle)) => return Ok(Err(obstacle.to_string())),
            None => return Ok(Err("the game has no written rules".to_owned())),
        };
        Ok(match prover.induction(claim, measure, budget)? {
            Induction::OutOfReach(reason) => Err(reason),
            Induction::Holds(numeration) => match prover.conclude(numeration, measure, budget)? {
                None => Err("the induction holds, but no ranking was found to show that play always ends".to_owned()),
                Some((proof, reasoning)) => {
                    let law = Law {
                        evidence: Evidence::Proved,
                        proof: Some(proof),
                        reasoning,
                        ..Law::guessed(measure, claim.clone())
                    };
                    let certificate =
                        self.game.program().and_then(|program| Certificate::new(program, self.game.misere, [&law]));
                    Ok(Verdict::Proved(Box::new(law), certificate))
                }
            },
            Induction::Fails(failures) => {
                let position = first_of(&failures, prover.relations.arity, budget)?;
                *near = Some(position.clone());
                // If every move lowers the sum, the formula is right at all options of the first failure.
                if !prover.every_move_lowers_the_sum(budget)? {
                    return Ok(Err("the induction fails".to_owned()));
                }
                let mut found = counterexample(claim, position, None, true, budget)?;
                found.actual = (measure == Measure::Outcome).then(|| said(measure, &(Int::ONE - &found.claimed)));
                Ok(Verdict::Refuted(found))
            }
        })
    }

    /// Compares the claim with a law that is proved by other means.
    fn by_comparison(
        &mut self,
        claim: &Form,
        text: &str,
        measure: Measure,
        budget: &Budget,
    ) -> Result<Option<Verdict>, Halt> {
        if !matches!(self.prover, Some(Ok(_))) {
            return Ok(None);
        }
        self.search_for_law(measure, &budget.share(0.5))?;
        let (Some(law), Some(positions), Some(program)) =
            (self.laws.proved(measure), &self.laws.positions, self.game.program())
        else {
            return Ok(None);
        };
        if !law.is_spelled_by(claim, &program.coordinates) {
            let Some(differing) = differences(claim, &law.form, measure, positions, budget)? else { return Ok(None) };
            if !differing.is_empty() {
                let position = first_of(&differing, positions.arity, budget)?;
                let won = self.game.rules.status(&position, &mut budget.meter())? == Status::Win;
                let actual = said(measure, &if won { Int::ONE } else { law.value(&position, &mut budget.meter())? });
                return Ok(Some(Verdict::Refuted(counterexample(claim, position, Some(actual), true, budget)?)));
            }
        }
        let same = format!("It agrees at every position with this proved law: {}.", law.text(&program.coordinates));
        let reasoning = [same].into_iter().chain(law.reasoning.iter().cloned()).collect();
        let certificate = Certificate::new(program, self.game.misere, [&**law])
            .map(|certificate| certificate.with_claim(measure, text));
        Ok(Some(Verdict::Proved(
            Box::new(Law { measure, form: claim.clone(), reasoning, ..(**law).clone() }),
            certificate,
        )))
    }
}

fn first_of(set: &Dfa, arity: usize, budget: &Budget) -> Result<Position, Stop> {
    Ok(Position::at(smallest(set, arity, budget)?.unwrap_or_default()))
}

fn said(measure: Measure, value: &Int) -> String {
    match measure {
        Measure::Grundy => format!("its Grundy value is {value}"),
        Measure::Outcome => format!("the player to move {}", if value.is_zero() { "loses" } else { "wins" }),
    }
}

fn counterexample(
    claim: &Form,
    position: Position,
    actual: Option<String>,
    is_smallest: bool,
    budget: &Budget,
) -> Result<Counterexample, Halt> {
    Ok(Counterexample { claimed: claim.value(&position, &mut budget.meter())?, position, actual, is_smallest })
}
