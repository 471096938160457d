//! The theorems from the literature: values and winning moves, exact at any size.

mod classical;
mod coins;
mod corners;
mod fraenkel;
mod heaps;
mod nimber;
mod pairs;
mod principles;
mod registry;
pub mod rules;
mod strips;

pub use classical::misere_target;
pub use principles::Principle;
pub(crate) use registry::{Known, about};
pub use registry::{catalogued, is_chomp};

use std::fmt;
use std::sync::Arc;

use sprague_core::budget::{Meter, Stop};
use sprague_core::game::{Definitions, Expr, Formula, Int, Moves, Position, Source};
use sprague_core::syntax::parse_formula;
use sprague_core::table::Values;

use crate::law::{Form, Histogram, Measure, Periodic};

#[derive(Clone, Copy)]
pub struct Statement {
    pub name: &'static str,
    pub text: &'static str,
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}.", self.name, self.text)
    }
}

/// A function that the rule language lacks, and that gives a theorem's Grundy value or its condition for a loss.
pub struct Routine {
    pub name: &'static str,
    /// Trees over the position.
    pub arguments: Vec<Expr>,
    /// How many bits it needs, where that is more than twice the largest number does.
    pub bits: usize,
}

/// What is proved of one game in normal play. Positions are given by their numbers.
pub trait Theorem: Send + Sync {
    fn statement(&self) -> Statement;

    fn measure(&self) -> Measure {
        Measure::Grundy
    }

    /// What it says of this measure, in a form that can be shown, counted and exported.
    fn form(&self, _measure: Measure) -> Option<Form> {
        None
    }

    fn routine(&self) -> Option<Routine> {
        None
    }

    fn value(&self, position: &[Int], meter: &mut Meter) -> Result<Int, Stop>;

    /// Adds the moves to the value `target`, which is not the position's own. For an outcome, it is 0.
    fn moves(&self, position: &[Int], target: &Int, moves: &mut Moves, meter: &mut Meter) -> Result<(), Stop>;

    /// Whether the position is surely legal and not over by a rule, where the rules take long to say so.
    fn knows_open(&self, _position: &[Int]) -> bool {
        false
    }

    /// Whether this is a move, for rules that list their moves before they try any.
    fn allows(&self, _from: &[Int], _to: &[Position]) -> Option<bool> {
        None
    }

    /// For a heap game: the values of the legal heaps below `end`, or values that give the same sums a xor of 0.
    fn values_below(&self, _end: &Int) -> Option<Histogram> {
        None
    }
}

impl fmt::Debug for dyn Theorem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.statement().name)
    }
}

/// A formula in these coordinates.
fn parsed(text: &str, coordinates: &[&str]) -> Option<Formula> {
    let coordinates: Vec<String> = coordinates.iter().map(|&name| name.to_owned()).collect();
    parse_formula(Source::new("the law", text), &coordinates, &Definitions::default()).ok()
}

/// A tree over the list `xs`, with this number for `k`.
fn on_list(text: &str, k: &Int) -> Option<Expr> {
    Some(parsed(text, &["xs", "k"])?.body.at(&[Expr::slot(0), k.into()], 1))
}

fn written(text: &str, gives: Measure, coordinates: &[&str]) -> Option<Form> {
    Some(Form::Formula(Arc::new(parsed(text, coordinates)?), gives))
}

fn periodic(values: &[u8], preperiod: usize, saltus: u32) -> Form {
    Form::Periodic(Periodic::new(Arc::new(Values::U8(values.to_vec())), preperiod, values.len() - preperiod, saltus))
}

/// The xor of every `step`-th item of a list, from the `first`-th.
fn nim_sum(list: Expr, first: Expr, step: u32) -> Routine {
    Routine { name: "nim_sum", arguments: vec![list, first, step.into()], bits: 0 }
}

/// Counts a move, and builds it only if the list has room. Moves must come in ascending order.
fn offer(moves: &mut Moves, parts: impl FnOnce() -> Vec<Position>) {
    moves.count(1);
    if moves.listed.len() < moves.limit {
        moves.list(parts());
    }
}

/// Counts and lists a move that comes in no order.
fn add(moves: &mut Moves, parts: Vec<Position>) {
    moves.count(1);
    moves.list(parts);
}

fn replaced(numbers: &[Int], at: usize, new: Int) -> Vec<Int> {
    let mut numbers = numbers.to_vec();
    numbers[at] = new;
    numbers
}

fn xor(numbers: impl Iterator<Item = Int>) -> Int {
    numbers.fold(Int::ZERO, |total, number| total ^ number)
}
