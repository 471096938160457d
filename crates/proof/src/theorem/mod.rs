//! The theorems of the catalogue: values and winning moves, exact at any size.

mod coins;
mod corners;
mod heaps;
mod likeness;
mod nimber;
mod pairs;
pub mod rules;
mod strips;

pub use likeness::says;

use sprague_core::budget::{Budget, Meter, Stop};
use sprague_core::game::{Int, Moves, Position, Program};

use crate::law::{Histogram, Measure};

/// What is proved of one game in normal play. Positions are given by their numbers.
pub trait Theorem: Send {
    /// Its name, and what it says.
    fn statement(&self) -> &'static str;

    fn measure(&self) -> Measure {
        Measure::Grundy
    }

    fn covers(&self, _position: &[Int]) -> bool {
        true
    }

    fn value(&self, position: &[Int], meter: &mut Meter) -> Result<Int, Stop>;

    /// Adds the moves to the value `target`, which is not the position's own. For an outcome, it is 0.
    fn moves(&self, position: &[Int], target: &Int, moves: &mut Moves, meter: &mut Meter) -> Result<(), Stop>;

    /// Whether this is a move, for rules that list their moves before they try any.
    fn allows(&self, _from: &[Int], _to: &[Position]) -> Option<bool> {
        None
    }

    /// For a heap game: the values of the legal heaps below `end`, or values that give the same sums a xor of 0.
    fn values_below(&self, _end: &Int) -> Option<Histogram> {
        None
    }
}

/// Makes the theorem for the value of the rules' parameter.
type Maker = fn(Int) -> Box<dyn Theorem>;

/// The catalogue's rules, and other usual ways to say the same.
const THEOREMS: &[(&str, Maker)] = &[
    (rules::LASKER, |_| Box::new(heaps::Lasker)),
    (rules::TURNING_TURTLES, |_| Box::new(coins::TurningTurtles)),
    (rules::MOCK_TURTLES, |_| Box::new(coins::MockTurtles)),
    (rules::RULER, |_| Box::new(coins::Ruler)),
    (rules::TURNING_CORNERS, |_| Box::new(corners::TurningCorners)),
    (rules::FIBONACCI_NIM, |_| Box::new(pairs::FibonacciNim)),
    (rules::EUCLID, |_| Box::new(pairs::Euclid)),
    (rules::STAIRCASE_NIM, |_| Box::new(strips::Staircase)),
    (rules::SILVER_DOLLAR, |first| Box::new(strips::SilverDollar { first })),
    (rules::WELTER, |_| Box::new(strips::Welter)),
    (rules::MOORE_NIM, |most| Box::new(heaps::Moore { most, least_heaps: 0 })),
    (rules::MOORE_NIM_BY_PAIRS, |_| Box::new(heaps::Moore { most: 2.into(), least_heaps: 2 })),
    (rules::LIST_NIM, |_| Box::new(heaps::ListNim)),
];

/// The theorem about these rules, whatever they call their variables.
pub fn theorem_for(program: &Program, budget: &Budget) -> Option<Box<dyn Theorem>> {
    THEOREMS.iter().find_map(|(rules, make)| says(program, rules, budget).map(make))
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
