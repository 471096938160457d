//! The values of all single positions of a region: from a table where that is quick, and otherwise from a law.

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Diagnostic, Effect, Int, IntExt, Position, Shape, Status};
use sprague_games::graph::Tokens;
use sprague_proof::law::{Evidence, Histogram, Law, Measure};

use super::Region;
use crate::policy::{self, PATIENCE};
use crate::tabulate::Frame;
use crate::{Cell, Failure, Method, Solver};

/// Up to this many positions, a table is tried before any law.
const FEW_POSITIONS: u64 = 1 << 16;
const LONGEST_LIST: usize = 1 << 20;
const MOST_TABLED: u64 = 1 << 33;

pub struct Census {
    /// Of the positions where play always ends.
    pub values: Histogram,
    pub won_at_once: Int,
    /// How many of the others have each outcome.
    pub endless: [u64; 3],
    pub evidence: Evidence,
    pub conjecture: Option<Arc<Law>>,
}

/// The positions of the region that are legal and not won at once, and the number of those that are won at once.
pub fn playable(solver: &Solver, region: &Region, budget: &Budget) -> Result<(Vec<Position>, u64), Failure> {
    let (mut positions, mut won, mut meter) = (Vec::new(), 0, budget.meter());
    let frame = match region {
        Region::Between { from, to } => Frame::new(&solver.known, from, to)?,
        Region::Lists { length, .. } if *length > LONGEST_LIST => return Err(Stop::Memory.into()),
        Region::Lists { length, from, to } => Frame::with_arity(*length, from, to)?,
        Region::Vertices => {
            let Some(tokens) = solver.game().rules_as::<Tokens>() else {
                // A game that would refuse any range says so at once.
                if solver.game().outline().is_none_or(|program| program.shape != Shape::List) {
                    Frame::arity(&solver.known, &Int::ZERO, &Int::ZERO)?;
                }
                return Err(Diagnostic::new("a count needs a range").help("give it with --from and --to").into());
            };
            budget.admit(80 * tokens.graph.len() as u64)?;
            return Ok((tokens.graph.vertices().map(|vertex| tokens.position(vertex)).collect(), 0));
        }
    };
    budget.admit(frame.len().saturating_mul(size_of::<Position>() as u64))?;
    for cell in 0..frame.len() {
        meter.spend(8 + frame.arity as u64)?;
        let position = match region {
            Region::Lists { .. } => Position::List(frame.numbers(cell).collect()),
            _ => frame.position(&solver.known, cell)?,
        };
        match solver.game().rules.status(&position, &mut meter)? {
            Status::Open | Status::End => {
                budget.reserve(&mut positions, 1)?;
                positions.push(position);
            }
            Status::Win => won += 1,
            Status::Illegal => {}
        }
    }
    Ok((positions, won))
}

fn unless_undecided<T>(result: Result<T, Failure>) -> Option<Result<T, Failure>> {
    match result {
        Err(Failure::Undecided(undecided)) if undecided.stop != Some(Stop::Interrupted) => None,
        result => Some(result),
    }
}

impl Census {
    fn new(values: Histogram, evidence: Evidence) -> Self {
        Census { values, won_at_once: Int::ZERO, endless: [0; 3], evidence, conjecture: None }
    }

    pub fn positions(&self) -> Int {
        self.values.total() + &self.won_at_once + self.endless.iter().sum::<u64>()
    }

    pub fn has_cycles(&self) -> bool {
        self.endless != [0; 3]
    }

    /// For outcomes, only the count of 0 and the total mean something.
    pub fn take(solver: &mut Solver, region: &Region, measure: Measure, budget: &Budget) -> Result<Self, Failure> {
        let Region::Between { from, to } = region else { return Self::of_each(solver, region, measure, budget) };
        let arity = Frame::arity(&solver.known, from, to)?;
        let size = (to - from + Int::ONE).bounded_pow(&arity.into()).and_then(|size| size.to_u64()).unwrap_or(u64::MAX);
        let method = solver.options().method;
        let table = |solver: &mut Solver, budget: &Budget| Self::of_table(solver, from, to, measure, budget);
        if method == Method::Brute || solver.game().shape().arity().is_none() {
            return table(solver, budget);
        }
        let is_small = method == Method::Auto && size <= FEW_POSITIONS && to.bits() <= 17;
        if !is_small && let Some(census) = Self::at_hand(solver, from, to, measure, budget)? {
            return Ok(census);
        }
        let can_table = size <= MOST_TABLED;
        if can_table
            && method == Method::Auto
            && let Some(found) = unless_undecided(table(solver, &policy::QUICK_TABLE.of(budget)))
        {
            return found;
        }
        let patience = budget.or_allowing(PATIENCE);
        let analysis =
            solver.analyze(measure, &if can_table { policy::LAW_BEFORE_TABLE.of(budget) } else { budget.clone() })?;
        let law = if measure == Measure::Grundy { analysis.grundy_law } else { analysis.outcome_law };
        let mut missing = analysis.missing.unwrap_or_default();
        let by_law = law.as_ref().map(|law| Self::of_law(solver, law, from, to, budget)).transpose()?;
        if let Some(None) = by_law {
            missing.notes.push("the law that was found is not of a kind that can be counted".to_owned());
        }
        missing.notes.push("the range is too large for a table".to_owned());
        match by_law.flatten() {
            Some(guessed) if guessed.evidence == Evidence::Conjectured && can_table && method == Method::Auto => {
                budget.notify(|| "a conjecture gives these counts with --guess; the table goes on".to_owned());
                // A table has no end but its last cell, and whoever takes a guess will not wait for that.
                let budget = if solver.options().guess { &patience } else { budget };
                unless_undecided(table(solver, &policy::LONG_COMPUTATION.of(budget))).unwrap_or(Ok(guessed))
            }
            Some(census) => Ok(census),
            None if can_table => table(solver, budget),
            None => Err(missing.into()),
        }
    }

    /// From a theorem, or from a law that is proved already.
    fn at_hand(
        solver: &Solver,
        from: &Int,
        to: &Int,
        measure: Measure,
        budget: &Budget,
    ) -> Result<Option<Self>, Failure> {
        let Some(law) = solver.known.laws.proved(measure) else { return Ok(None) };
        match law.theorem().and_then(|theorem| theorem.values_below(&(to + 1)).zip(theorem.values_below(from))) {
            Some((all, before)) => Ok(Some(Census::new(all.without(before), law.evidence()))),
            None => Self::of_law(solver, law, from, to, budget),
        }
    }

    fn of_law(solver: &Solver, law: &Arc<Law>, from: &Int, to: &Int, budget: &Budget) -> Result<Option<Self>, Failure> {
        let Some(arity) = solver.game().shape().arity() else { return Ok(None) };
        let rules = solver.game().outline().map_or(&[][..], |program| &program.rules);
        let has_illegal = rules.iter().any(|rule| matches!(rule.effect, Effect::Illegal));
        let has_win = rules.iter().any(|rule| matches!(rule.effect, Effect::Win));
        let mut values = if has_illegal || has_win { None } else { Histogram::of_law(law, from, to, budget)? };
        if values.is_none() {
            values = law.histogram(from, to, arity, budget)?.map(|points| Histogram { points, runs: Vec::new() });
        }
        let won_at_once = if has_win { law.won_at_once(from, to, arity, budget)? } else { Some(Int::ZERO) };
        Ok(values.zip(won_at_once).map(|(values, won_at_once)| Census {
            won_at_once,
            conjecture: (law.evidence() == Evidence::Conjectured).then(|| law.clone()),
            ..Census::new(values, law.evidence())
        }))
    }

    fn of_table(solver: &mut Solver, from: &Int, to: &Int, measure: Measure, budget: &Budget) -> Result<Self, Failure> {
        let table = solver.table(from, to, measure, budget)?;
        let summary = table.summary(budget)?;
        let (mut values, mut meter) = (Histogram::default(), budget.meter());
        match summary.histogram {
            Some(counts) => {
                counts.into_iter().enumerate().for_each(|(value, count)| values.add(value.into(), count.into()))
            }
            None => {
                for cell in 0..table.len() {
                    meter.spend(8)?;
                    if let Cell::Value(value) = table.cell(cell) {
                        values.add(value, Int::ONE);
                    }
                }
            }
        }
        let mut census = Census { endless: summary.endless, ..Census::new(values, table.evidence) };
        census.won_at_once = summary.won_at_once.into();
        census.conjecture = table.conjecture;
        Ok(census)
    }

    /// From the graph of all that play can reach.
    fn of_each(solver: &mut Solver, region: &Region, measure: Measure, budget: &Budget) -> Result<Self, Failure> {
        let (positions, won) = playable(solver, region, budget)?;
        let mut census = Census { won_at_once: won.into(), ..Census::new(Histogram::default(), Evidence::Computed) };
        let cells = if solver.started.is_some() {
            let found =
                solver.one_by_one(positions.len() as u64, |at| positions[at as usize].clone(), measure, budget)?;
            (census.evidence, census.conjecture) = (found.evidence, found.conjecture);
            found.cells
        } else {
            let vertices = solver.known.arena.include(&positions, budget)?.into_iter();
            vertices.map(|vertex| solver.known.arena.cell(vertex, measure, budget)).collect::<Result<_, _>>()?
        };
        for cell in cells {
            match cell {
                Cell::Value(value) => census.values.add(value, Int::ONE),
                Cell::Endless(outcome) => census.endless[outcome as usize] += 1,
                Cell::Won | Cell::Illegal => {}
            }
        }
        Ok(census)
    }
}
