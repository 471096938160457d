//! Runs the compiled rules at one position.

use sprague_core::game::Status;

use super::batch::{Column, LANES};
use super::code::{Listing, Step};
use super::machine::Machine;
use super::options::Options;
use super::rules::{Finish, Loop, MoveRule, Rules};
use super::strided::{Members, Strided};
use super::windows::Windows;
use super::word::Word;

/// A loop may be spent long before its end, so batches start small.
const FIRST_BATCH: usize = 32;

pub struct Mover {
    rules: Rules,
    /// For each rule of moves.
    windows: Vec<Windows>,
    columns: Vec<Column>,
}

impl Mover {
    pub fn new(rules: Rules) -> Self {
        let columns = |rule: &MoveRule| if let Finish::Loop(inner) = &rule.finish { inner.batch.columns } else { 0 };
        let columns = vec![[0; LANES]; rules.moves.iter().map(columns).max().unwrap_or(0)];
        Mover { windows: rules.moves.iter().map(|_| Windows::of_any_runs()).collect(), rules, columns }
    }

    pub fn forget_table(&mut self) {
        self.windows.fill_with(Windows::of_any_runs);
    }

    /// Of the position in the first registers.
    #[inline]
    pub fn status(&self, machine: &mut Machine) -> Option<Status> {
        for (status, steps) in &self.rules.statuses {
            if machine.exists(steps)? {
                return Some(*status);
            }
        }
        Some(Status::Open)
    }

    /// Adds the options of the position in the first registers. Those added before a `None` are true options.
    #[inline]
    pub fn add_options(&mut self, options: &mut Options, machine: &mut Machine) -> Option<()> {
        for (rule, windows) in self.rules.moves.iter().zip(&mut self.windows) {
            windows.next_position();
            let mut runner = Runner { rule, windows, columns: &mut self.columns, options };
            if let [] | [Step::If(_)] = &rule.steps[..rule.walked] {
                if machine.exists(&rule.steps[..rule.walked])? {
                    runner.finish(machine)?;
                }
            } else {
                let body = &mut |machine: &mut Machine| runner.finish(machine).map(|()| false);
                machine.walk(&rule.steps, rule.walked, &rule.results, body)?;
            }
        }
        Some(())
    }
}

struct Runner<'a> {
    rule: &'a MoveRule,
    windows: &'a mut Windows,
    columns: &'a mut [Column],
    options: &'a mut Options,
}

fn append(words: &[Word], numbers: &mut Vec<i64>, machine: &mut Machine) -> Option<()> {
    machine.reserve(numbers, words.len())?;
    words.iter().try_for_each(|word| word.get(machine).map(|number| numbers.push(number)))
}

impl Runner<'_> {
    #[inline(always)]
    fn finish(&mut self, machine: &mut Machine) -> Option<()> {
        match &self.rule.finish {
            Finish::Single(results) if results.len() == self.options.arity && results.len() <= 4 => {
                let point = &mut [0; 4][..results.len()];
                for (at, result) in point.iter_mut().zip(results) {
                    *at = result.get(machine)?;
                }
                if self.options.add_if_settled(point) { Some(()) } else { self.options.add(point, machine) }
            }
            Finish::Loop(inner) if let Some([first, last]) = &inner.ends => {
                let (first, last) = (first.get(machine)?, last.get(machine)?);
                let run =
                    |strided: &Strided| strided.run(Members::Range(first, last), self.windows, self.options, machine);
                let done = first > last || inner.strided.as_ref().and_then(run).is_some();
                if done { Some(()) } else { self.over_range(inner, first, last, machine) }
            }
            _ => self.finish_through_a_list(machine),
        }
    }

    #[inline(never)]
    fn finish_through_a_list(&mut self, machine: &mut Machine) -> Option<()> {
        match &self.rule.finish {
            Finish::Single(results) => machine.with_list(|machine, numbers| {
                append(results, numbers, machine)?;
                self.options.add(numbers, machine)
            }),
            Finish::Components(steps, item) => machine.with_list(|machine, numbers| {
                machine.walk(steps, steps.len(), &[], &mut |machine| append(item, numbers, machine).map(|()| false))?;
                self.options.add(numbers, machine)
            }),
            Finish::Loop(inner) => {
                machine.with_members(&inner.source, |machine, members| self.over_members(inner, members, machine))
            }
        }
    }

    fn over_members(&mut self, inner: &Loop, members: &[i64], machine: &mut Machine) -> Option<()> {
        let run = |strided: &Strided| strided.run(Members::Listed(members), self.windows, self.options, machine);
        if inner.strided.as_ref().and_then(run).is_some() {
            return Some(());
        }
        members.chunks(LANES).try_for_each(|members| {
            self.columns[0][..members.len()].copy_from_slice(members);
            inner.batch.run(self.columns, members.len(), self.options, machine)
        })
    }

    #[inline(never)]
    fn over_range(&mut self, inner: &Loop, first: i64, last: i64, machine: &mut Machine) -> Option<()> {
        machine.stop.is_none().then_some(())?;
        if first >= 1
            && last - first > FIRST_BATCH as i64
            && let Some(multiple @ 1..) = inner.multiple.as_ref().and_then(|multiple| machine.number(multiple))
        {
            return machine.with_list(|machine, divisors| {
                machine.append_listing(Listing::Divisors, multiple, 0, divisors)?;
                divisors.retain(|divisor| (first..=last).contains(divisor));
                self.over_members(inner, divisors, machine)
            });
        }
        let (rest, results) = (&self.rule.steps[self.rule.walked + 1..], &self.rule.results);
        let (mut next, mut size, mut next_look) = (first, FIRST_BATCH, 0);
        loop {
            let lanes = last.abs_diff(next).saturating_add(1).min(size as u64) as usize;
            self.columns[0][..lanes].iter_mut().zip(0..).for_each(|(member, lane)| *member = next + lane);
            let ran = inner.batch.run(self.columns, lanes, self.options, machine).is_some();
            if ran && last.abs_diff(next) < lanes as u64 {
                return Some(());
            }
            // An overflow may lie beyond the last move, so a batch that fails is halved.
            (next, size) = if ran { (next + lanes as i64, LANES.min(2 * size)) } else { (next, lanes / 2) };
            let done = next.abs_diff(first);
            if !ran || done >= next_look {
                next_look = done.saturating_add(done / 2);
                if machine.is_spent(inner.variable, next..=last, rest, results) {
                    return Some(());
                }
                if let Some(unguarded) = &inner.unguarded
                    && machine.passes_all(inner.variable, next..=last, rest)
                    && unguarded.run(Members::Range(next, last), self.windows, self.options, machine).is_some()
                {
                    return Some(());
                }
                (size > 0 && machine.stop.is_none()).then_some(())?;
            }
        }
    }
}
