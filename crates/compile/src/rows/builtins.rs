//! The built-in functions, on words.

use sprague_core::game::Builtin;
use sprague_core::game::Operator::{Add, BitAnd, BitOr, Xor};

use super::operators::offset;
use super::runtime::Runtime;
use super::word::{HANDLES, Kind, Run, Word, number, order};
use crate::code::Listing;
use crate::op::Op;

/// What the built-ins that rearrange a collection make of it.
#[inline(always)]
fn rebuilt(run: Run) -> Kind {
    if run.is(Kind::Set) { Kind::List } else { run.kind() }
}

impl Runtime {
    /// Any built-in of one or two arguments. Those that take any number of them get them as one collection.
    pub fn apply(&mut self, builtin: Builtin, first: Word, second: Option<Word>) -> Option<Word> {
        let on_numbers = |op: Op| op.apply(number(first)?, number(second.unwrap_or(2))?).and_then(number);
        match builtin {
            Builtin::Abs => on_numbers(Op::Abs),
            Builtin::Isqrt | Builtin::Iroot => on_numbers(Op::Root),
            Builtin::Popcount => on_numbers(Op::Popcount),
            Builtin::BitLength => on_numbers(Op::BitLength),
            Builtin::TrailingZeros => on_numbers(Op::TrailingZeros),
            Builtin::IsPrime => self.machine.is_prime(number(first)?).map(Word::from),
            Builtin::Len => self.len(first),
            Builtin::Min => self.extreme(first, false),
            Builtin::Max => self.extreme(first, true),
            Builtin::Gcd => self.fold(first, Op::Gcd, 0),
            Builtin::Lcm => self.fold(first, Op::Lcm, 1),
            Builtin::Sum => self.fold(first, Op::Infix(Add), 0),
            Builtin::NimSum => self.fold(first, Op::Infix(Xor), 0),
            Builtin::BitOr => self.fold(first, Op::Infix(BitOr), 0),
            Builtin::BitAnd => self.fold(first, Op::Infix(BitAnd), -1),
            Builtin::All => self.numbers(first, 1).map(|numbers| (!numbers.contains(&0)).into()),
            Builtin::Any => self.numbers(first, 1).map(|numbers| numbers.iter().any(|&it| it != 0).into()),
            Builtin::Digits => self.listing(Listing::Digits, first, second.unwrap_or(10)),
            Builtin::Divisors => self.listing(Listing::Divisors, first, 0),
            Builtin::PrimeFactors => self.listing(Listing::PrimeFactors, first, 0),
            Builtin::Primes => self.listing(Listing::Primes, first, 0),
            Builtin::Squares => self.listing(Listing::Squares, first, 0),
            Builtin::Fibonacci => self.listing(Listing::Fibonacci, first, 0),
            Builtin::Powers => self.listing(Listing::Powers, second?, first),
            Builtin::Partitions => self.partitions(number(first).filter(|&total| total >= 0)?),
            Builtin::Remove => self.remove(first, second?),
            Builtin::Replace => None,
            Builtin::Mex => self.mex(first),
            Builtin::Count => self.find(first, second?).map(|(count, _)| count as Word),
            Builtin::Index => self.find(first, second?)?.1.map(|at| at as Word),
            Builtin::Sorted => self.sorted(first).map(Run::word),
            Builtin::Reversed => {
                let run = self.stored(first)?;
                let copy = self.joined(rebuilt(run), [run.words()], run.is_flat())?;
                self.arena[copy.words()].reverse();
                Some(copy.word())
            }
            Builtin::Distinct => self.distinct(first),
            Builtin::Multiplicities => self.multiplicities(first),
            Builtin::Inversions => self.inversions(first),
            Builtin::Enumerate => self.enumerate(first),
            Builtin::Subsets => match (self.stored(first)?, second) {
                (run, Some(size)) => self.subsets_of_size(run, number(size)?),
                (run, None) => self.subsets(run),
            },
        }
    }

    /// The members of a collection of numbers, each of which will take this much work.
    #[inline(always)]
    fn numbers(&mut self, collection: Word, work: usize) -> Option<&[i64]> {
        let run = self.stored(collection).filter(|run| run.has_items())?;
        self.machine.spend(run.len().saturating_mul(work))?;
        Some(&self.arena[run.words()]).filter(|items| run.is_flat() || items.iter().all(|&item| item < HANDLES))
    }

    #[inline(always)]
    fn fold(&mut self, collection: Word, op: Op, start: i64) -> Option<Word> {
        number(self.numbers(collection, 1 + op.extra_work())?.iter().try_fold(start, |a, &b| op.apply(a, b))?)
    }

    fn extreme(&mut self, collection: Word, is_greatest: bool) -> Option<Word> {
        let run = self.stored(collection).filter(|run| run.len() > 0)?;
        self.machine.spend(run.len())?;
        if run.is_flat() && run.has_items() {
            let numbers = self.arena[run.words()].iter().copied();
            return if is_greatest { numbers.max() } else { numbers.min() };
        }
        (1..run.len()).try_fold(run.member(0, &self.arena), |best, at| {
            let member = run.member(at, &self.arena);
            Some(if self.compare(member, best)?.is_gt() == is_greatest { member } else { best })
        })
    }

    fn listing(&mut self, listing: Listing, of: Word, base: Word) -> Option<Word> {
        let from = self.stack.len();
        self.machine.append_listing(listing, number(of)?, number(base)?, &mut self.stack)?;
        if listing == Listing::Divisors {
            self.sort_stack(from, true)?;
        }
        self.collect(Kind::List, from)
    }

    #[inline(always)]
    pub fn replace(&mut self, collection: Word, at: Word, item: Word) -> Option<Word> {
        let run = self.stored(collection)?;
        let at = offset(run, at)?;
        if run.is(Kind::Text) {
            let (part, cut) = (Run::of(item).filter(|part| part.is(Kind::Text))?, run.start() + at);
            return Some(
                self.joined(Kind::Text, [run.start()..cut, part.words(), cut + 1..run.words().end], true)?.word(),
            );
        }
        if item >= HANDLES {
            self.check_item(item)?;
        }
        let copy = self.joined(rebuilt(run), [run.words()], run.is_flat() && item < HANDLES)?;
        self.arena[copy.start() + at] = item;
        Some(copy.word())
    }

    #[inline(always)]
    pub fn remove(&mut self, collection: Word, at: Word) -> Option<Word> {
        let run = self.stored(collection)?;
        let cut = run.start() + offset(run, at)?;
        Some(self.joined(rebuilt(run), [run.start()..cut, cut + 1..run.words().end], run.is_flat())?.word())
    }

    /// How often the item occurs, and where first.
    fn find(&mut self, collection: Word, item: Word) -> Option<(usize, Option<usize>)> {
        let run = self.stored(collection)?;
        self.machine.spend(run.len())?;
        let word = match Run::of(item) {
            Some(letter) if run.is(Kind::Text) => {
                (letter.is(Kind::Text) && letter.len() == 1).then(|| self.arena[letter.start()])?
            }
            None if run.is_flat() && run.has_items() => item,
            _ if run.has_items() => {
                return (0..run.len()).try_fold((0, None), |(count, first), at| {
                    let is_it = self.compare(run.member(at, &self.arena), item)?.is_eq();
                    Some((count + usize::from(is_it), first.or(is_it.then_some(at))))
                });
            }
            _ => return None,
        };
        let words = &self.arena[run.words()];
        Some((words.iter().filter(|&&it| it == word).count(), words.iter().position(|&it| it == word)))
    }

    fn sorted(&mut self, collection: Word) -> Option<Run> {
        let (run, from) = (self.stored(collection)?, self.stack.len());
        self.machine.reserve(&mut self.stack, run.len())?;
        self.stack.extend_from_slice(&self.arena[run.words()]);
        self.sort_stack(from, run.is_flat())?;
        let start = self.allocate(run.len())?;
        self.arena.extend(self.stack.drain(from..));
        Run::of(self.built(rebuilt(run), start, run.is_flat()))
    }

    fn mex(&mut self, collection: Word) -> Option<Word> {
        self.numbers(collection, 1)?;
        let sorted = self.sorted(collection)?;
        Some(self.arena[sorted.words()].iter().fold(0, |least, &item| least + Word::from(item == least)))
    }

    /// Calls `visit` with each word of the collection from left to right, and with the place where those equal to it
    /// start in sorted order. It also gets a zeroed counter for each such place.
    fn ranks(&mut self, collection: Word, visit: &mut dyn FnMut(Word, usize, &mut [i64])) -> Option<Run> {
        let run = self.stored(collection)?;
        let (sorted, from) = (self.sorted(run.word())?, self.stack.len());
        self.machine.spend(run.len().saturating_mul(16))?;
        self.machine.reserve(&mut self.stack, run.len())?;
        self.stack.resize(from + run.len(), 0);
        for &item in &self.arena[run.words()] {
            let rank = self.arena[sorted.words()].partition_point(|&other| order(other, item, &self.arena).is_lt());
            visit(item, rank, &mut self.stack[from..]);
        }
        self.stack.truncate(from);
        Some(run)
    }

    fn distinct(&mut self, collection: Word) -> Option<Word> {
        let mut firsts = smallvec::SmallVec::<[Word; 32]>::new();
        let run = self.ranks(collection, &mut |item, rank, seen| {
            firsts.extend((std::mem::replace(&mut seen[rank], 1) == 0).then_some(item));
        })?;
        let start = self.allocate(firsts.len())?;
        self.arena.extend_from_slice(&firsts);
        Some(self.built(rebuilt(run), start, run.is_flat()))
    }

    /// A Fenwick tree counts the items so far by their ranks, from the highest down.
    fn inversions(&mut self, collection: Word) -> Option<Word> {
        let mut found = 0;
        self.ranks(collection, &mut |_, rank, tree| {
            let (mut higher, mut own) = (tree.len() - 1 - rank, tree.len() - 1 - rank);
            while higher > 0 {
                found += tree[higher - 1];
                higher &= higher - 1;
            }
            while own < tree.len() {
                tree[own] += 1;
                own |= own + 1;
            }
        })?;
        Some(found)
    }

    fn multiplicities(&mut self, collection: Word) -> Option<Word> {
        let (sorted, from) = (self.sorted(collection)?, self.stack.len());
        self.machine.reserve(&mut self.stack, sorted.len())?;
        let equals = self.arena[sorted.words()].chunk_by(|&a, &b| order(a, b, &self.arena).is_eq());
        self.stack.extend(equals.map(|equals| equals.len() as Word));
        self.collect(Kind::List, from)
    }

    fn enumerate(&mut self, collection: Word) -> Option<Word> {
        let (run, from) = (self.stored(collection)?, self.stack.len());
        for at in 0..run.len() {
            self.push(at as Word)?;
            self.push(run.member(at, &self.arena))?;
            self.nest(Kind::Tuple, from + at)?;
        }
        self.collect(Kind::List, from)
    }

    /// Makes one item of those on the stack from `from` on.
    pub fn nest(&mut self, kind: Kind, from: usize) -> Option<()> {
        let item = self.collect(kind, from)?;
        self.push(item)
    }
}
