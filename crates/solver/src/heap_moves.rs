//! The moves of a take-and-break game that reach a wanted value, counted without listing them where values repeat.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use sprague_core::budget::{Budget, Meter, Stop};
use sprague_core::game::{Amounts, Int, IntExt, Moves, Position, Progression};
use sprague_misere::{Element, Quotient};
use sprague_proof::law::{Closed, Form, Law, Measure};
use sprague_proof::structure::HeapRules;

/// Amounts that are tried one by one, when a heap is too large for all of them to be.
const MOST_TRIED: usize = 1 << 16;
const SPLITS_PER_CHECK: usize = 1 << 14;

type TabledSplits<'a> = dyn Fn(usize, RangeInclusive<usize>, u32, &mut dyn FnMut(usize)) + 'a;

fn splits_by<'a>(value: impl Fn(usize) -> u32 + 'a) -> Box<TabledSplits<'a>> {
    Box::new(move |total, parts, xor, visit| {
        parts.filter(|&part| value(part) ^ value(total - part) == xor).for_each(visit)
    })
}

/// The values of the heaps below the one that moves.
pub struct HeapValues<'a> {
    value: Box<dyn Fn(&Int) -> Int + 'a>,
    /// For a table: the smaller parts of the splits of a total, from a range, whose values have a given xor.
    splits: Option<Box<TabledSplits<'a>>>,
    /// `None` for a table, which is short enough to try every move.
    form: Option<&'a Form>,
    /// In misere play the values are elements of this quotient, and a move must lose together with the target.
    quotient: Option<&'a Quotient>,
}

impl<'a> HeapValues<'a> {
    pub fn tabled(value: impl Fn(usize) -> u32 + Copy + 'a) -> Self {
        HeapValues {
            value: Box::new(move |heap| value(heap.to_usize().unwrap_or_default()).into()),
            splits: Some(splits_by(value)),
            form: None,
            quotient: None,
        }
    }

    /// The images of the heaps of one of its games. `form` is their period, if they have one.
    pub fn in_quotient(quotient: &'a Quotient, game: usize, form: Option<&'a Form>) -> Self {
        let value = Box::new(move |heap: &Int| quotient.of_heap(game, heap).unwrap_or_default().into());
        HeapValues { value, splits: None, form, quotient: Some(quotient) }
    }

    /// `None` if the law gives no short cut to the moves.
    pub fn of(law: &'a Law, rules: &HeapRules) -> Option<Self> {
        // The parts of a split add by their Grundy values, which outcomes do not tell.
        if rules.game.splits() && law.measure() == Measure::Outcome {
            return None;
        }
        let bounded_splits = rules.game.leaving[2..].iter().all(|amounts| amounts.members(MOST_TRIED).is_some());
        let value: Box<dyn Fn(&Int) -> Int> = match law.form() {
            Form::Periodic(periodic) if !rules.game.splits() || periodic.saltus == 0 && bounded_splits => {
                Box::new(|heap| law.measure().of(periodic.value(heap)))
            }
            Form::Closed(closed) => Box::new(|heap| law.measure().of(closed.value(std::slice::from_ref(heap)))),
            _ => return None,
        };
        Some(HeapValues { value, splits: None, form: Some(law.form()), quotient: None })
    }
}

struct Finder<'a> {
    values: &'a HeapValues<'a>,
    target: &'a Int,
    moves: &'a mut Moves,
    meter: Meter<'a>,
    /// The empty heaps that the rules write beside the others.
    empty_heaps: usize,
}

/// `nothing` is the value of no heaps at all: 0, but a win among misere outcomes. The heap must be past the rules' start.
pub fn heap_moves(
    rules: &HeapRules,
    values: &HeapValues,
    (heap, target, nothing): (&Int, &Int, &Int),
    moves: &mut Moves,
    budget: &Budget,
) -> Result<(), Stop> {
    let mut finder = Finder { values, target, moves, meter: budget.meter(), empty_heaps: 0 };
    for (empty_heaps, game) in rules.by_empty_heaps.iter().enumerate() {
        finder.empty_heaps = empty_heaps;
        if finder.is_wanted(nothing.clone()) && game.leaving[0].contains(heap) {
            finder.list(&[]);
            finder.moves.count(1);
        }
        finder.one_heap(&game.leaving[1], heap)?;
        for parts in [2, 3] {
            let amounts = &game.leaving[parts];
            let listed = amounts.members(MOST_TRIED);
            let amounts = match listed {
                Some(listed) => listed,
                None => amounts
                    .runs_up_to(heap.to_u64().unwrap_or(u64::MAX), budget)?
                    .into_iter()
                    .flatten()
                    .map(Int::from)
                    .collect(),
            };
            for rest in amounts.iter().map(|amount| heap - amount).filter(Int::positive) {
                if parts == 2 { finder.two_heaps(&[], &rest, game.unequal)? } else { finder.three_heaps(&rest)? }
            }
        }
    }
    Ok(())
}

fn run(first: Int, last: Int) -> Option<Progression> {
    Progression { first, last: Some(last), step: Int::ONE }.tidied()
}

fn element(value: &Int) -> Element {
    value.try_into().unwrap_or_default()
}

impl Finder<'_> {
    fn value(&self, heap: &Int) -> Int {
        (self.values.value)(heap)
    }

    /// The value of a sum.
    fn joint(&self, one: Int, other: &Int) -> Int {
        self.values.quotient.map_or_else(|| &one ^ other, |it| it.monoid().times(element(&one), element(other)).into())
    }

    fn is_wanted(&self, value: Int) -> bool {
        match self.values.quotient {
            Some(quotient) => quotient.loses(element(&self.joint(value, self.target))),
            None => value == *self.target,
        }
    }

    fn list(&mut self, heaps: &[Int]) -> bool {
        let empty = std::iter::repeat_n(Int::ZERO, self.empty_heaps);
        self.moves.list(empty.chain(heaps.iter().cloned()).map(Position::Heap).collect())
    }

    /// Records the moves named by the members of disjoint finite progressions.
    fn record(&mut self, found: &[Progression], heaps_of: impl Fn(Int) -> Vec<Int>) -> Result<(), Stop> {
        for part in found {
            self.moves.count(part.count().unwrap_or_default());
            for member in part.members() {
                self.meter.spend(16)?;
                if !self.list(&heaps_of(member)) {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The members of `range` that pass a test which repeats wherever the values do.
    fn passing(&mut self, range: &Progression, test: impl Fn(&Self, &Int) -> bool) -> Result<Vec<Progression>, Stop> {
        let cycle = match self.values.form {
            Some(Form::Periodic(law)) if law.saltus == 0 => {
                let period = Int::from(law.period);
                Some((Int::from(law.preperiod), &range.step / range.step.common_divisor(&period) * period))
            }
            _ => None,
        };
        let mut found = Vec::new();
        for member in range.members() {
            self.meter.spend(8)?;
            let step = cycle.as_ref().filter(|(settled, _)| member >= *settled);
            if step.is_some_and(|(settled, step)| member >= settled.max(&range.first) + step) {
                break;
            }
            if test(self, &member) {
                self.meter.budget().reserve(&mut found, 1)?;
                found.extend(match step {
                    Some((_, step)) => {
                        Progression { first: member, last: range.last.clone(), step: step.clone() }.tidied()
                    }
                    None => Some(Progression::single(member)),
                });
            }
        }
        Ok(found)
    }

    /// The heaps in `range` whose value is the target.
    fn heaps_in(&mut self, range: &Progression) -> Result<Vec<Progression>, Stop> {
        let blocks = |least: &Int, most: &Option<Int>, index: &Int| {
            let period = most.as_ref().map(|most| least + most);
            // The moves of one heap span less than a period, so they touch two at most.
            let starts = match &period {
                Some(period) => vec![&range.first / period * period, &range.first / period * period + period],
                None => vec![Int::ZERO],
            };
            let end = (index * least + least).min(period.unwrap_or(index * least + least));
            let blocks = starts
                .into_iter()
                .filter_map(|start| range.clipped(&(&start + index * least), Some(&(start + &end - 1))));
            blocks.collect()
        };
        match self.values.form {
            Some(Form::Closed(Closed::Run { least, most })) => Ok(blocks(least, most, self.target)),
            Some(Form::Closed(Closed::Misere(normal))) => match &**normal {
                Closed::Run { least, most } => Ok(blocks(least, most, &Int::ONE)),
                _ => self.passing(range, |this, heap| this.value(heap) == *this.target),
            },
            Some(Form::Periodic(law)) if law.saltus > 0 => {
                self.meter.spend((law.preperiod + law.period) as u64)?;
                let candidates = (0..law.preperiod + law.period).map(|early| match early < law.preperiod {
                    true => Int::from(early),
                    false => {
                        (self.target - law.early(early)).floor_div(&law.saltus.into()).max(Int::ZERO) * law.period
                            + early
                    }
                });
                let found = candidates.filter(|heap| range.contains(heap) && self.value(heap) == *self.target);
                Ok(found.map(Progression::single).collect())
            }
            _ => self.passing(range, |this, heap| this.is_wanted(this.value(heap))),
        }
    }

    fn one_heap(&mut self, amounts: &Amounts, heap: &Int) -> Result<(), Stop> {
        let most = heap - Int::ONE;
        let parts: Vec<Progression> =
            amounts.progressions().iter().filter_map(|part| part.clipped(&Int::ONE, Some(&most))).collect();
        let mut found = Vec::new();
        for part in &parts {
            let first = heap - part.last.as_ref().unwrap_or(&most);
            found.extend(self.heaps_in(&Progression {
                first,
                last: Some(heap - &part.first),
                step: part.step.clone(),
            })?);
        }
        let mut from_sequences = BTreeSet::new();
        for sequence in amounts.sequences() {
            for (tried, amount) in sequence.members().take_while(|amount| amount < heap).enumerate() {
                self.meter.spend(16)?;
                if tried >= MOST_TRIED && self.values.form.is_some() && !from_sequences.is_empty() {
                    self.moves.count = None;
                    break;
                }
                if self.is_wanted(self.value(&(heap - &amount))) && !parts.iter().any(|part| part.contains(&amount)) {
                    from_sequences.insert(heap - amount);
                }
            }
        }
        if parts.len() > 1 && parts.iter().any(|part| !part.step.is_one()) {
            found = self.without_overlaps(found);
        }
        found.extend(from_sequences.into_iter().map(Progression::single));
        self.record(&found, |left| vec![left])
    }

    /// Progressions with longer steps may share members, which must count once.
    fn without_overlaps(&mut self, found: Vec<Progression>) -> Vec<Progression> {
        let overlap = |a: &Progression, b: &Progression| {
            let shared = a.clipped(&b.first, b.last.as_ref()).map(|a| a.congruent(&Int::ONE, &-&b.first, &b.step));
            !matches!(shared, None | Some(Some(None)))
        };
        if let Some(members) = Amounts::new(found.clone(), Vec::new()).members(MOST_TRIED << 4) {
            return members.into_iter().map(Progression::single).collect();
        }
        if found.len() > 1024 || found.iter().enumerate().any(|(at, a)| found[..at].iter().any(|b| overlap(a, b))) {
            self.moves.count = None;
        }
        found
    }

    /// Splits `total` in two, beside the heaps in `smaller`, which neither part may be below.
    fn two_heaps(&mut self, smaller: &[Int], total: &Int, unequal: bool) -> Result<(), Stop> {
        let Some(mut range) = run(smaller.last().cloned().unwrap_or(Int::ONE), (total - u8::from(unequal)) / 2u8)
        else {
            return Ok(());
        };
        let beside = smaller.iter().fold(Int::ZERO, |all, heap| self.joint(all, &self.value(heap)));
        let heaps_of = |part: Int| [smaller, &[part.clone(), total - part]].concat();
        let word = |number: &Int| number.to_usize().unwrap_or_default();
        if let Some(splits) = &self.values.splits {
            let parts = word(&range.first)..=range.last.as_ref().map_or(0, word);
            return self.tabled_splits(splits, word(total), parts, &beside, heaps_of);
        }
        // A preperiod may have millions of heaps. Beside each of them the other part is past it, so a small total in the
        // same phase gives the same values.
        if let (Some(Form::Periodic(law)), None) = (self.values.form, self.values.quotient)
            && let preperiod = Int::from(law.preperiod)
            && range.first < preperiod
            && range.last.as_ref() > Some(&preperiod)
        {
            self.meter.spend(if law.replayed().is_some() { 4 * law.preperiod as u64 } else { 0 })?;
            let least = 2 * law.preperiod;
            let like = least + word(&((total - least) % Int::from(law.period)));
            let splits = splits_by(|heap| law.repeated(heap));
            self.tabled_splits(&splits, like, word(&range.first)..=law.preperiod - 1, &beside, heaps_of)?;
            range.first = preperiod;
        }
        let found = self.passing(&range, |this, part| {
            this.is_wanted(this.joint(this.joint(this.value(part), &this.value(&(total - part))), &beside))
        })?;
        self.record(&found, heaps_of)
    }

    fn tabled_splits(
        &mut self,
        splits: &TabledSplits,
        total: usize,
        parts: RangeInclusive<usize>,
        beside: &Int,
        heaps_of: impl Fn(Int) -> Vec<Int>,
    ) -> Result<(), Stop> {
        let Ok(xor) = u32::try_from(self.target ^ beside) else { return Ok(()) };
        let (mut count, mut has_room) = (0usize, true);
        for first in parts.clone().step_by(SPLITS_PER_CHECK) {
            let last = (first + (SPLITS_PER_CHECK - 1)).min(*parts.end());
            self.meter.spend((last - first) as u64 / 4 + 1)?;
            splits(total, first..=last, xor, &mut |part| {
                count += 1;
                has_room = has_room && self.list(&heaps_of(part.into()));
            });
        }
        self.moves.count(count);
        Ok(())
    }

    fn three_heaps(&mut self, total: &Int) -> Result<(), Stop> {
        let enough = match self.values.form {
            // Every sum of values that three heaps can have shows with a smallest heap up to here.
            Some(Form::Periodic(law)) => Some(Int::from(law.preperiod + law.period).max(1024.into())),
            _ => None,
        };
        for smallest in run(Int::ONE, total / 3u8).iter().flat_map(Progression::members) {
            if enough.as_ref().is_some_and(|enough| smallest > *enough) {
                self.moves.count = None;
                break;
            }
            self.two_heaps(std::slice::from_ref(&smallest), &(total - &smallest), false)?;
        }
        Ok(())
    }
}
