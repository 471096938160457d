//! Indexing, slicing, joining and comparing collections.

use std::cmp::Ordering;

use sprague_core::game::Operator;

use super::runtime::Runtime;
use super::word::{Kind, Run, Word, kind, number, order};

/// The interpreter finds a longer part of a text in linear time.
const LONGEST_PART: usize = 64;

/// `at`, if it is an index of the run.
#[inline(always)]
pub fn offset(run: Run, at: Word) -> Option<usize> {
    (at.cast_unsigned() < run.len() as u64).then_some(at as usize)
}

impl Runtime {
    #[inline(always)]
    pub fn len(&self, collection: Word) -> Option<i64> {
        let run = Run::of(collection)?;
        if !run.is(Kind::Range) {
            return Some(run.len() as i64);
        }
        let (first, last) = self.ends(run);
        number(last?.checked_sub(first)?.checked_add(1)?.max(0))
    }

    /// `collection[at]`, where `at` is a number or a range.
    #[inline(always)]
    pub fn index(&self, collection: Word, at: Word) -> Option<Word> {
        let run = Run::of(collection)?;
        match offset(run, at) {
            Some(at) if !run.is(Kind::Range) => Some(run.member(at, &self.arena)),
            _ => self.index_with_range(run, at),
        }
    }

    #[inline(never)]
    fn index_with_range(&self, run: Run, at: Word) -> Option<Word> {
        if let Some(range) = Run::of(at).filter(|at| at.is(Kind::Range)) {
            let (first, last) = self.ends(range);
            return slice(run, first, last);
        }
        (run.is(Kind::Range) && (0..self.len(run.word())?).contains(&at)).then(|| self.ends(run).0 + at)
    }

    /// An operator with a collection on one side at least.
    #[inline(never)]
    pub fn combine(&mut self, operator: Operator, left: Word, right: Word) -> Option<Word> {
        match (operator, Run::of(left), Run::of(right)) {
            (Operator::Add, Some(a), Some(b)) if a.kind() == b.kind() && is_row(a) => {
                Some(self.joined(a.kind(), [a.words(), b.words()], a.is_flat() && b.is_flat())?.word())
            }
            (Operator::Add | Operator::BitOr, Some(a), Some(b)) if a.is(Kind::Set) && b.is(Kind::Set) => {
                let from = self.stack.len();
                a.words().chain(b.words()).try_for_each(|at| self.push(self.arena[at]))?;
                self.collect(Kind::Set, from)
            }
            (Operator::Multiply, Some(row), None) if is_row(row) => self.repeated(row, right),
            (Operator::Multiply, None, Some(row)) if is_row(row) => self.repeated(row, left),
            _ => None,
        }
    }

    fn repeated(&mut self, row: Run, times: i64) -> Option<Word> {
        let len = usize::try_from(times.max(0)).ok()?.checked_mul(row.len())?;
        let start = self.allocate(len)?;
        while self.arena.len() < start + len {
            self.arena.extend_from_within(row.words());
        }
        Some(self.built(row.kind(), start, row.is_flat()))
    }

    /// Only values of one kind can be compared.
    #[inline(always)]
    pub fn compare(&mut self, left: Word, right: Word) -> Option<Ordering> {
        match number(left.max(right)) {
            Some(_) => Some(left.cmp(&right)),
            None => self.compare_runs(left, right),
        }
    }

    #[inline(never)]
    fn compare_runs(&mut self, left: Word, right: Word) -> Option<Ordering> {
        let (a, b) = (Run::of(left)?, Run::of(right)?);
        if a.is(Kind::Text) && b.is(Kind::Text) && a.len() == 1 && b.len() == 1 {
            return Some(self.arena[a.start()].cmp(&self.arena[b.start()]));
        }
        self.machine.spend(4 + a.len())?;
        (a.kind() == b.kind()).then(|| order(left, right, &self.arena))
    }

    pub fn contains(&mut self, collection: Word, item: Word) -> Option<bool> {
        let run = Run::of(collection)?;
        let is_set = run.is(Kind::Set) && run.is_flat();
        self.machine.spend(if is_set { 8 } else { 2 + run.len() })?;
        let words = &self.arena[run.words()];
        match (run.kind(), Run::of(item)) {
            (Kind::Range, None) => Some(words[0] <= item && words.get(1).is_none_or(|&last| item <= last)),
            (Kind::Text, Some(part)) if part.is(Kind::Text) && part.len() <= LONGEST_PART => {
                let part = &self.arena[part.words()];
                Some(part.is_empty() || words.windows(part.len()).any(|window| window.iter().eq(part)))
            }
            (Kind::Range | Kind::Text, _) => None,
            (_, None) if is_set => Some(words.binary_search(&item).is_ok()),
            (_, None) if run.is_flat() => Some(words.contains(&item)),
            _ => (words.iter().all(|&member| kind(member) == kind(item)))
                .then(|| words.iter().any(|&member| order(member, item, &self.arena).is_eq())),
        }
    }
}

fn is_row(run: Run) -> bool {
    run.is(Kind::List) || run.is(Kind::Text)
}

/// Both ends are included, and a missing last one is the end of the run.
#[inline]
pub fn slice(run: Run, first: i64, last: Option<i64>) -> Option<Word> {
    (!run.is(Kind::Range)).then_some(())?;
    let last = last.unwrap_or(run.len() as i64 - 1);
    let part = if first > last { 0..0 } else { offset(run, first)?..offset(run, last)? + 1 };
    let kind = if run.is(Kind::Text) { Kind::Text } else { Kind::List };
    Some(Run::new(kind, run.start() + part.start..run.start() + part.end, run.is_flat()).word())
}
