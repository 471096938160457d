//! Most moves replace or remove a few items of the row. Where a position fits in one word, that is done to its key.

use sprague_core::game::{Builtin, Collection, Expr, ExprKind, Shape};

use super::closures::{Code, Compiler};
use super::keys::{HEAD_BITS, IS_LONG, WIDTH};
use super::runtime::Runtime;
use super::word::Word;

/// For each width, the highest bit of every item.
const HIGHEST_BITS: [u64; 64] = {
    let (mut table, mut at) = ([0; 64], 64);
    while at < 64 * 64 {
        let (width, bit) = (at / 64, at % 64);
        table[width] |= (((bit + 1) % width == 0) as u64) << bit;
        at += 1;
    }
    table
};

/// A key of one word, while it is edited.
#[derive(Clone, Copy)]
pub struct Short {
    /// Under the leading 1.
    items: u64,
    /// The highest bit of each item.
    highest: u64,
    width: usize,
    beside: usize,
    /// Of the row.
    len: usize,
}

impl Short {
    /// `None` for a long key. It holds `count` numbers or letters in all.
    #[inline(always)]
    pub fn new(head: u64, beside: usize, count: usize) -> Option<Self> {
        let width = (head & IS_LONG == 0).then_some((head & WIDTH) as usize)?;
        let highest = HIGHEST_BITS[width] & ((1 << (count * width)) - 1);
        Some(Short { items: head >> HEAD_BITS, highest, width, beside, len: count - beside })
    }

    /// Of an item of the row, among all numbers of the position.
    #[inline(always)]
    fn place(self, at: Word) -> Option<usize> {
        (at.cast_unsigned() < self.len as u64).then(|| self.beside + at as usize)
    }

    #[inline(always)]
    fn replace(&mut self, place: usize, item: Word) -> Option<()> {
        let (ones, shift) = ((1 << self.width) - 1, place * self.width);
        self.items = self.items & !(ones << shift) | item.cast_unsigned() << shift;
        (item.cast_unsigned() <= ones).then_some(())
    }

    #[inline(always)]
    fn remove(&mut self, place: usize) {
        let below = (1 << (place * self.width)) - 1;
        self.items = self.items & below | self.items >> self.width & !below;
        (self.highest, self.len) = (self.highest >> self.width, self.len - 1);
    }

    /// By insertion, since few items are out of place. They are ordered as they are before the xor with `base`.
    fn sort(&mut self, base: u64) {
        let (width, first) = (self.width, self.beside * self.width);
        let item = |items: u64, shift: usize| items >> shift & ((1 << width) - 1);
        for nth in 1..self.len {
            let (from, mut to) = (first + nth * width, first + nth * width);
            let moved = item(self.items, from);
            while to > first && item(self.items, to - width) ^ base > moved ^ base {
                to -= width;
            }
            let passed = self.items & ((1 << from) - (1 << to));
            self.items = (self.items ^ passed ^ moved << from) | passed << width | moved << to;
        }
    }

    /// `None` if the items have become narrower.
    #[inline(always)]
    fn head(self) -> Option<u64> {
        (self.items & self.highest != 0 || self.width == 1).then_some(self.items << HEAD_BITS | self.width as u64)
    }
}

/// Places count from the first of the numbers beside the row.
enum Edit {
    Beside(usize, Code),
    Replace(Code, Code),
    Remove(Code),
}

/// In the order in which they are made.
pub struct Edits(Vec<Edit>);

impl Edits {
    /// `None` unless the component is made from the position by edits alone.
    pub fn new(component: &Expr, shape: Shape, compiler: &mut Compiler) -> Option<Self> {
        let (mut edits, before) = (Vec::new(), shape.row()?);
        let mut row = match (shape, &component.kind) {
            (Shape::List | Shape::Text, _) => component,
            (_, ExprKind::Collection(Collection::Tuple, parts)) if parts.len() == shape.parts().len() => {
                for (place, number) in parts[..before].iter().chain(&parts[before + 1..]).enumerate() {
                    edits.push(Edit::Beside(place, compiler.expr(number)?));
                }
                &parts[before]
            }
            _ => return None,
        };
        while !row.is_slot(before) {
            let ExprKind::Builtin(builtin @ (Builtin::Replace | Builtin::Remove), arguments) = &row.kind else {
                return None;
            };
            let at = compiler.expr(&arguments[1])?;
            edits.push(match builtin {
                Builtin::Replace => Edit::Replace(at, compiler.expr(&arguments[2])?),
                _ => Edit::Remove(at),
            });
            row = &arguments[0];
        }
        edits.reverse();
        Some(Edits(edits))
    }

    /// The key of the component. `None` leaves it to the usual way, as for a fault or an item of another width.
    #[inline(always)]
    pub fn key(&self, runtime: &mut Runtime) -> Option<u64> {
        let mut key = runtime.keys.loaded?;
        for edit in &self.0 {
            match edit {
                Edit::Beside(place, number) => key.replace(*place, number.get(runtime)?)?,
                Edit::Replace(at, item) => {
                    let (at, item) = (at.get(runtime)?, item.get(runtime)?);
                    key.replace(key.place(at)?, runtime.as_packed(item)?)?;
                }
                Edit::Remove(at) => key.remove(key.place(at.get(runtime)?)?),
            }
        }
        if runtime.keys.sorts {
            key.sort(runtime.keys.base.unwrap_or(0).cast_unsigned());
            runtime.machine.spend(3 * key.len)?;
        }
        key.head()
    }
}
