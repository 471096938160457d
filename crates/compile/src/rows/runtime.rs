//! What compiled rules work on: their variables, and an arena of collections that is freed like a stack.
//!
//! `None` means that the interpreter must take over at this position, or that a limit was reached.

use std::ops::Range;
use std::sync::Arc;

use sprague_core::budget::deeper;
use sprague_core::game::{IntExt, Value};

use super::closures::Helper;
use super::keys::Keys;
use super::word::{HANDLES, Kind, MOST_WORDS, Run, Word, number, order};
use crate::machine::{LONGEST_COLLECTION, Machine};

/// Less than the interpreter allows, so that it alone judges deep nesting.
const DEEPEST_NESTING: usize = 16;

pub struct Runtime {
    /// Counts the work, and has the sieve.
    pub machine: Machine,
    /// Numbered as in the program. A call saves those that its helper uses.
    pub slots: [Word; 256],
    /// The constants, then the position, then what the rules build.
    pub arena: Vec<Word>,
    pub constants: usize,
    /// Where the row of the position starts.
    pub row: usize,
    /// A loop frees what each turn has built, but nothing below this, which gathered items may refer to.
    pub floor: usize,
    /// The items of the collections that are being gathered, and the slots that calls have saved.
    pub stack: Vec<Word>,
    pub helpers: Arc<[Helper]>,
    pub keys: Keys,
}

impl Runtime {
    pub fn new(keys: Keys) -> Self {
        let (arena, stack, helpers) = Default::default();
        let machine = Machine::new(0, Vec::new());
        Runtime { machine, slots: [0; 256], arena, constants: 0, row: 0, floor: 0, stack, helpers, keys }
    }

    /// Frees all but the constants.
    #[inline]
    pub fn clear(&mut self) {
        self.arena.truncate(self.constants);
        self.stack.clear();
        self.floor = 0;
    }

    /// Gives back the memory that a large search has taken.
    pub fn release(&mut self) {
        const KEPT: usize = 1 << 12;
        self.clear();
        self.keys.words.clear();
        self.arena.shrink_to(self.constants + KEPT);
        self.stack.shrink_to(KEPT);
        self.keys.words.shrink_to(KEPT);
    }

    /// Binds one name, or takes a value apart for several.
    #[inline(always)]
    pub fn assign(&mut self, slot: u8, names: usize, value: Word) -> Option<()> {
        if names == 1 {
            self.slots[usize::from(slot)] = value;
        } else {
            let run = Run::of(value).filter(|run| run.has_items() && run.len() == names)?;
            self.slots[usize::from(slot)..][..names].copy_from_slice(&self.arena[run.words()]);
        }
        Some(())
    }

    #[inline(always)]
    pub fn free_from(&mut self, mark: usize) {
        self.arena.truncate(mark.max(self.floor));
    }

    /// Makes room for so many words, and says where they will start.
    #[inline(always)]
    pub fn allocate(&mut self, words: usize) -> Option<usize> {
        (words < MOST_WORDS - self.arena.len()).then_some(())?;
        self.machine.spend(4 + words / 2)?;
        self.machine.reserve(&mut self.arena, words)?;
        Some(self.arena.len())
    }

    /// The words from `start` on.
    #[inline(always)]
    pub fn built(&self, kind: Kind, start: usize, is_flat: bool) -> Word {
        Run::new(kind, start..self.arena.len(), is_flat).word()
    }

    /// A copy of these stretches of the arena, one after another.
    #[inline(always)]
    pub fn joined<const N: usize>(&mut self, kind: Kind, parts: [Range<usize>; N], is_flat: bool) -> Option<Run> {
        let start = self.allocate(parts.iter().map(Range::len).sum())?;
        parts.into_iter().for_each(|part| self.arena.extend_from_within(part));
        Some(Run::new(kind, start..self.arena.len(), is_flat))
    }

    #[inline(always)]
    pub fn push(&mut self, item: Word) -> Option<()> {
        self.machine.reserve(&mut self.stack, 1)?;
        self.stack.push(item);
        Some(())
    }

    /// Takes the items on the stack from `from` on. In a set, a range stands for its members.
    pub fn collect(&mut self, kind: Kind, from: usize) -> Option<Word> {
        let is_flat = self.stack[from..].iter().all(|&item| item < HANDLES);
        for at in (from..self.stack.len()).rev().take_while(|_| !is_flat) {
            let item = self.stack[at];
            self.check_item(item)?;
            if kind == Kind::Set && Run::of(item).is_some_and(|run| run.is(Kind::Range)) {
                self.stack.swap_remove(at);
                self.stored(item)?.words().try_for_each(|at| self.push(self.arena[at]))?;
            }
        }
        if kind == Kind::Set {
            self.sort_stack(from, is_flat)?;
        }
        let start = self.allocate(self.stack.len() - from)?;
        for at in from..self.stack.len() {
            let item = self.stack[at];
            if kind != Kind::Set || at == from || order(self.stack[at - 1], item, &self.arena).is_ne() {
                self.arena.push(item);
            }
        }
        self.stack.truncate(from);
        Some(self.built(kind, start, is_flat))
    }

    pub fn sort_stack(&mut self, from: usize, is_flat: bool) -> Option<()> {
        self.machine.spend(cost_of_sorting(self.stack.len() - from).saturating_mul(if is_flat { 1 } else { 8 }))?;
        match is_flat {
            true => self.stack[from..].sort_unstable(),
            false => self.stack[from..].sort_unstable_by(|&a, &b| order(a, b, &self.arena)),
        }
        Some(())
    }

    /// Of a value that becomes an item. The walk also pays for comparing it later.
    pub fn check_item(&mut self, item: Word) -> Option<()> {
        self.check_nesting(item, DEEPEST_NESTING)
    }

    fn check_nesting(&mut self, item: Word, levels_left: usize) -> Option<()> {
        let Some(run) = Run::of(item) else { return Some(()) };
        self.machine.spend(run.len())?;
        let levels_left = levels_left.checked_sub(1)?;
        run.words().take_while(|_| !run.is_flat()).try_for_each(|at| self.check_nesting(self.arena[at], levels_left))
    }

    /// Any collection, with a range turned into a list.
    #[inline(always)]
    pub fn stored(&mut self, collection: Word) -> Option<Run> {
        let run = Run::of(collection)?;
        if run.is(Kind::Range) { self.members_of_range(run) } else { Some(run) }
    }

    #[inline(never)]
    fn members_of_range(&mut self, range: Run) -> Option<Run> {
        let (first, last) = self.ends(range);
        let len = last?.saturating_sub(first).saturating_add(1).max(0);
        let start = self.allocate((len <= LONGEST_COLLECTION).then_some(len as usize)?)?;
        self.arena.extend(first..first + len);
        Run::of(self.built(Kind::List, start, true))
    }

    pub fn ends(&self, range: Run) -> (i64, Option<i64>) {
        let ends = &self.arena[range.words()];
        (ends[0], ends.get(1).copied())
    }

    pub fn range(&mut self, first: i64, last: Option<i64>) -> Option<Word> {
        let start = self.allocate(2)?;
        self.arena.push(first);
        self.arena.extend(last);
        Some(self.built(Kind::Range, start, true))
    }

    /// The arguments are on the stack from `from` on.
    pub fn call(&mut self, helper: usize, from: usize) -> Option<Word> {
        let (helpers, mark) = (self.helpers.clone(), self.arena.len());
        let Helper { slots, work, body } = &helpers[helper];
        self.machine.spend(32 + work)?;
        self.machine.reserve(&mut self.stack, *slots)?;
        let saved = self.stack.len();
        self.stack.extend_from_slice(&self.slots[..*slots]);
        self.slots[..saved - from].copy_from_slice(&self.stack[from..saved]);
        self.machine.enter_call()?;
        let result = deeper(|| body.get(self));
        self.machine.leave_call();
        self.slots[..*slots].copy_from_slice(&self.stack[saved..][..*slots]);
        self.stack.truncate(from);
        result.inspect(|&word| self.free_from(if word < HANDLES { mark } else { usize::MAX }))
    }

    /// Brings a value of the interpreter into the arena, unless that would then pass `most` words.
    pub fn import(&mut self, value: &Value, most: usize) -> Option<Word> {
        let word = |end| IntExt::to_i64(end).and_then(number);
        let (kind, items): (_, Vec<Word>) = match value {
            Value::Small(small) => return number(*small),
            Value::Big(_) => return None,
            Value::Range(ends) => (Kind::Range, [&ends.0].into_iter().chain(&ends.1).map(word).collect::<Option<_>>()?),
            Value::Text(letters) => (Kind::Text, letters.iter().map(|&letter| letter as Word).collect()),
            Value::Tuple(items) => (Kind::Tuple, self.import_all(items, most)?),
            Value::List(items) => (Kind::List, self.import_all(items, most)?),
            Value::Set(items) => (Kind::Set, self.import_all(items, most)?),
        };
        (self.arena.len() + items.len() <= most).then_some(())?;
        let start = self.allocate(items.len())?;
        self.arena.extend_from_slice(&items);
        Some(self.built(kind, start, items.iter().all(|&item| item < HANDLES)))
    }

    fn import_all(&mut self, items: &[Value], most: usize) -> Option<Vec<Word>> {
        items.iter().map(|item| self.import(item, most)).collect()
    }
}

pub fn cost_of_sorting(items: usize) -> usize {
    items.saturating_mul(2 + items.max(1).ilog2() as usize / 2)
}
