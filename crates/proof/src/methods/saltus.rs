//! Finite checks by which an arithmetic period holds for ever: for all-but subtraction games and hexadecimal games.

use std::collections::{BTreeMap, BTreeSet};

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Int, IntExt};

use crate::law::Periodic;
use crate::structure::HeapRules;

const MOST_AMOUNTS: usize = 64;
const MOST_PERIODS: i64 = 256;
const MOST_STEPS: usize = 1 << 28;

/// Compares the law with a table of `len` true values, and if a theorem's conditions hold, says how they prove it.
pub fn prove_saltus(
    rules: &HeapRules,
    law: &Periodic,
    value: impl Fn(usize) -> u32,
    len: usize,
    budget: &Budget,
) -> Result<Option<String>, Stop> {
    if law.saltus == 0 || law.preperiod + law.period > len || !law.fits(&value, len) {
        return Ok(None);
    }
    if rules.game.splits() { hexadecimal(rules, law, len, budget) } else { Ok(all_but(rules, law, &value, len)) }
}

/// With every amount above `barred` allowed, a heap's value depends on the last `barred` values and on the set of
/// all earlier ones. Once both have moved up by the saltus in one period, they do so for ever (Siegel, 2005).
fn all_but(rules: &HeapRules, law: &Periodic, value: &impl Fn(usize) -> u32, len: usize) -> Option<String> {
    let endless =
        rules.subtraction_set()?.progressions().iter().find(|part| part.last.is_none() && part.step.is_one())?;
    let barred = (&endless.first - Int::ONE).to_usize()?;
    let earlier = (len - law.period).checked_sub(barred).filter(|&earlier| earlier >= law.preperiod)?;
    let raised: BTreeSet<u32> = (0..earlier).map(|heap| value(heap) + law.saltus).chain(0..law.saltus).collect();
    (raised == (0..earlier + law.period).map(value).collect()).then(|| {
        format!(
            "The theorem for all-but subtraction games: every amount above {barred} is allowed, and at heap {} both \
             the last {barred} values and the set of all earlier ones have risen by the saltus in one period.",
            len - law.period
        )
    })
}

/// One heap of an option. A value is `level * saltus + low`; a rising heap gains a level with each period added.
#[derive(Clone, Copy)]
struct Part {
    heap: usize,
    level: i64,
    low: u32,
    rising: bool,
}

/// The levels that options of one shape are sure to reach, once `periods` more periods are shared among their parts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    /// Only `periods + offset`.
    Top { offset: i64 },
    /// Only `level`, and only when `periods + offset` has its parity.
    Bottom { level: i64, offset: i64 },
    /// Every second level from `periods + offset` down to `least`.
    Span { least: i64, offset: i64 },
}

impl Reach {
    fn includes(self, level: i64, periods: i64) -> bool {
        let (least, most, offset) = match self {
            Reach::Top { offset } => (periods + offset, periods + offset, offset),
            Reach::Bottom { level, offset } => (level, level, offset),
            Reach::Span { least, offset } => (least, periods + offset, offset),
        };
        (least..=most.min(periods + offset)).contains(&level) && (periods + offset - level) % 2 == 0
    }
}

/// With a saltus that is a power of 2 (Austin's case), levels and low bits xor separately. The xor of levels is at
/// most their sum and has its parity, which shows that no option has a heap's own value. Two rising parts can be
/// given the same level and cancel, which shows that every smaller value is reached.
fn hexadecimal(rules: &HeapRules, law: &Periodic, len: usize, budget: &Budget) -> Result<Option<String>, Stop> {
    let amounts: Option<Vec<Vec<Int>>> =
        rules.game.leaving.iter().map(|amounts| amounts.members(MOST_AMOUNTS)).collect();
    let (first, period) = (law.preperiod.max(1), law.period);
    let most_taken = rules.game.most_taken().and_then(|most| most.to_usize()).filter(|&most| most < len);
    let affordable = period.saturating_mul(first + period).saturating_mul(first + period) <= MOST_STEPS;
    let Some((amounts, most_taken)) =
        amounts.zip(most_taken).filter(|_| law.saltus.is_power_of_two() && !rules.game.unequal && affordable)
    else {
        return Ok(None);
    };
    let part = |heap: usize| {
        let value = law.value(&heap.into()).to_i64().unwrap_or_default();
        Part {
            heap,
            level: value / i64::from(law.saltus),
            low: (value % i64::from(law.saltus)) as u32,
            rising: heap >= first,
        }
    };
    let parts: Vec<Part> = (1..first + period).map(part).collect();
    // From here on the moves are regular, and each option has a rising part.
    let base = (3 * (first + period) + most_taken).max(rules.start);
    let (mut needed, mut meter) = (base, budget.meter());
    for own in (base..base + period).map(part) {
        let mut reaches: BTreeMap<u32, BTreeSet<Reach>> = BTreeMap::new();
        for (count, taken) in
            (1..=3).flat_map(|count| amounts[count].iter().filter_map(move |taken| Some((count, taken.to_usize()?))))
        {
            let choices = |wanted: bool| if wanted { parts.iter().map(Some).collect() } else { vec![None] };
            for (a, b) in
                choices(count > 1).into_iter().flat_map(|a| choices(count > 2).into_iter().map(move |b| (a, b)))
            {
                meter.spend(8)?;
                let rest = own.heap - taken - a.iter().chain(&b).map(|part| part.heap).sum::<usize>();
                let (last, spare) = (&parts[first - 1 + (rest - first) % period], ((rest - first) / period) as i64);
                let option: Vec<&Part> = a.into_iter().chain(b).chain([last]).collect();
                let low = option.iter().fold(0, |low, part| low ^ part.low);
                let offset = spare + option.iter().map(|part| part.level).sum::<i64>();
                if low == own.low && offset >= own.level && (offset - own.level) % 2 == 0 {
                    return Ok(None);
                }
                reaches.entry(low).or_default().extend(reach(&option, offset));
            }
        }
        // Past this many periods the fixed levels at the bottom and the moving ones at the top lie apart.
        let extent = reaches.values().flatten().map(|reach| match *reach {
            Reach::Top { offset } => offset.abs(),
            Reach::Bottom { level: least, offset } | Reach::Span { least, offset } => least + offset.abs(),
        });
        let apart = 2 * extent.max().unwrap_or(0) + 6;
        let covered = |periods: i64| {
            let smaller = (0..=own.level + periods).flat_map(|level| (0..law.saltus).map(move |low| (level, low)));
            let mut smaller = smaller.filter(|&value| value < (own.level + periods, own.low));
            smaller.all(|(level, low)| {
                reaches.get(&low).is_some_and(|all| all.iter().any(|reach| reach.includes(level, periods)))
            })
        };
        if apart > MOST_PERIODS || !covered(apart) || !covered(apart + 1) {
            return Ok(None);
        }
        budget.check()?;
        needed = needed.max(
            own.heap
                + (0..apart).rfind(|&periods| !covered(periods)).map_or(0, |periods| periods as usize * period)
                + 1,
        );
    }
    Ok((needed <= len).then(|| {
        format!(
            "The finite check for hexadecimal games whose saltus is a power of 2: the law holds below heap {needed}, and in \
             each phase of the period no option can have the heap's value, while three-way splits reach every smaller one."
        )
    }))
}

/// `offset` is the sum of the parts' levels, with the spare periods shared out.
fn reach(option: &[&Part], offset: i64) -> Vec<Reach> {
    let Some((last, others)) = option.split_last() else { return Vec::new() };
    let top = others.iter().all(|part| part.level == 0).then_some(Reach::Top { offset });
    let cancelled = others.last().filter(|second| second.rising).map(|second| {
        let offset = offset - 2 * second.level.max(last.level);
        match others {
            [single, _] if single.rising => Reach::Span { least: single.level, offset },
            [single, _] => Reach::Bottom { level: single.level, offset },
            _ => Reach::Bottom { level: 0, offset },
        }
    });
    top.into_iter().chain(cancelled).collect()
}
