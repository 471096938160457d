//! The automata of single atoms.

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Amounts, Int, IntExt, Operator, Progression};

use super::reading::{Reading, Test, Worth};
use super::{Dfa, Numeration};
use crate::structure::{Linear, Statistic, Var};

const LARGEST_CYCLE: usize = 1 << 21;

pub fn linear(form: &Linear, test: Test, numeration: Numeration, budget: &Budget) -> Result<Dfa, Stop> {
    let (reading, tracks) = (Reading::new(form, test, numeration)?, Vec::from_iter(form.vars()));
    let class = |digits: &[usize]| reading.weigh(&tracks, digits);
    let step = |worth: &Worth, digits: &i64| reading.step(worth, *digits);
    let output = |worth: &Worth| reading.holds(worth).into();
    Dfa::explore((numeration, tracks.clone()), class, Worth::START, step, output, budget)?.restricted_to_valid(budget)
}

fn on_one_track<S: Clone + Eq + std::hash::Hash>(
    (numeration, var): (Numeration, Var),
    start: S,
    step: impl Fn(&S, &usize) -> S,
    accepts: impl Fn(&S) -> bool,
    budget: &Budget,
) -> Result<Dfa, Stop> {
    Dfa::explore((numeration, vec![var]), |digits| digits[0], start, step, |state| accepts(state).into(), budget)
}

/// Accepts one number, with a state for each of its digits.
pub fn constant(var: Var, number: &Int, numeration: Numeration, budget: &Budget) -> Result<Dfa, Stop> {
    let digits = numeration.digits(number);
    let step = |read: &Option<usize>, digit: &usize| match *read {
        Some(0) if *digit == 0 => Some(0),
        read => read.filter(|&read| digits.get(read) == Some(digit)).map(|read| read + 1),
    };
    on_one_track((numeration, var), Some(0), step, |read| *read == Some(digits.len()), budget)
}

/// A digit 1, and then a multiple of `stride` zeros.
pub fn place_value(var: Var, stride: usize, numeration: Numeration, budget: &Budget) -> Result<Dfa, Stop> {
    let step = |zeros: &Option<Option<usize>>, digit: &usize| match (*zeros, *digit) {
        (Some(None), 1) => Some(Some(0)),
        (Some(zeros), 0) => Some(zeros.map(|zeros| (zeros + 1) % stride)),
        _ => None,
    };
    on_one_track((numeration, var), Some(None), step, |zeros| *zeros == Some(Some(0)), budget)
}

/// From the first on, membership repeats with the second.
fn cycle_of(parts: &[Progression]) -> Option<(usize, usize)> {
    let ends = parts
        .iter()
        .map(|part| part.last.as_ref().map_or(part.first.clone(), |last| last + Int::ONE).max(Int::ZERO).to_usize());
    let settled = ends.collect::<Option<Vec<usize>>>()?.into_iter().max().unwrap_or(0);
    let mut steps = parts.iter().filter(|part| part.last.is_none()).map(|part| &part.step);
    let period = steps.try_fold(Int::ONE, |period, step| {
        Some(step / step.common_divisor(&period) * period).filter(|p| p.bits() < 32)
    })?;
    Some((settled, period.to_usize()?)).filter(|(settled, period)| settled.saturating_add(*period) <= LARGEST_CYCLE)
}

fn reduced(number: usize, (settled, period): (usize, usize)) -> usize {
    if number < settled { number } else { settled + (number - settled) % period }
}

/// A set of progressions, in an ordinary base; `None` if its numbers are too large for this direct way.
pub fn member(var: Var, set: &Amounts, base: u32, budget: &Budget) -> Result<Option<Dfa>, Stop> {
    let Some(cycle) = cycle_of(set.progressions()) else { return Ok(None) };
    let mut is_member = vec![false; cycle.0 + cycle.1];
    for part in
        set.progressions().iter().filter_map(|part| part.clipped(&Int::ZERO, Some(&(cycle.0 + cycle.1 - 1).into())))
    {
        part.members().filter_map(|member| member.to_usize()).for_each(|member| is_member[member] = true);
    }
    let step = |number: &usize, digit: &usize| reduced(number * base as usize + digit, cycle);
    on_one_track((Numeration::Base(base), var), 0, step, |number| is_member[*number], budget).map(Some)
}

/// The numeration must be the statistic's base.
pub fn count(
    var: Var,
    statistic: Statistic,
    counts: &Progression,
    numeration: Numeration,
    budget: &Budget,
) -> Result<Dfa, Stop> {
    let cycle = cycle_of(std::slice::from_ref(counts)).ok_or(Stop::Memory)?;
    let step = |&(started, count): &(bool, usize), &digit: &usize| {
        let started = started || digit > 0;
        let count = match statistic {
            Statistic::Ones => count + digit,
            Statistic::TrailingZeros { .. } if digit > 0 => 0,
            Statistic::BitLength | Statistic::TrailingZeros { .. } => count + usize::from(started),
        };
        (started, reduced(count, cycle))
    };
    on_one_track((numeration, var), (false, 0), step, |state| counts.contains(&state.1.into()), budget)
}

/// On the tracks 0, 1 and 2, in base 2.
pub fn bits(operator: Operator, budget: &Budget) -> Result<Dfa, Stop> {
    let fits = |digits: &[usize]| {
        digits[2]
            == match operator {
                Operator::BitAnd => digits[0] & digits[1],
                Operator::BitOr => digits[0] | digits[1],
                _ => digits[0] ^ digits[1],
            }
    };
    Dfa::explore(
        (Numeration::BINARY, vec![0, 1, 2]),
        fits,
        true,
        |so_far, fits| *so_far && *fits,
        |&fits| fits.into(),
        budget,
    )
}

/// A number on track 0, and on track 1 the base to the power of its statistic.
pub fn place(statistic: Statistic, numeration: Numeration, budget: &Budget) -> Result<Dfa, Stop> {
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    enum Seen {
        Nothing,
        /// Digits of the number alone.
        Number,
        /// The digit 1 of the place, before any of the number.
        Place,
        Both,
        Mismatch,
    }
    use Seen::*;
    let is_length = statistic == Statistic::BitLength;
    let step = |seen: &Seen, digits: &(bool, usize)| match (*seen, *digits, is_length) {
        (Nothing | Number | Both, (false, 0), _) | (Both, (true, 0), true) => *seen,
        (Nothing, (false, 1), _) => Place,
        (Nothing | Number, (true, 0), false) => Number,
        (Nothing | Number, (true, 1), false) | (Place, (true, 0), true) => Both,
        _ => Mismatch,
    };
    let accepts = |seen: &Seen| matches!(seen, Place | Both).into();
    Dfa::explore((numeration, vec![0, 1]), |digits| (digits[0] > 0, digits[1]), Nothing, step, accepts, budget)
}

/// On track 0 a number that is 0 or ends in an even number of zeros, and on track 1 the same with one zero more.
/// These are the losing pairs of Wythoff's game and of Fraenkel's relatives of it.
pub fn shifted_pairs(numeration: Numeration, budget: &Budget) -> Result<Dfa, Stop> {
    // The digit that the smaller number must show next, and whether it ends in an odd number of zeros so far.
    let step = |state: &Option<(usize, Option<bool>)>, digits: &Vec<usize>| {
        let (_, odd) = state.filter(|(due, _)| *due == digits[0])?;
        Some((digits[1], if digits[0] > 0 { Some(false) } else { odd.map(|odd| !odd) }))
    };
    let accepts = |state: &Option<(usize, Option<bool>)>| matches!(state, Some((0, None | Some(false)))).into();
    Dfa::explore((numeration, vec![0, 1]), <[usize]>::to_vec, Some((0, None)), step, accepts, budget)?
        .restricted_to_valid(budget)
}

/// The [`shifted_pairs`] in either order.
pub fn mirrored_pairs(numeration: Numeration, budget: &Budget) -> Result<Dfa, Stop> {
    let ordered = shifted_pairs(numeration, budget)?;
    ordered.or(&ordered.renamed(|track| 1 - track, budget)?, budget)
}
