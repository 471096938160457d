//! Grundy values of games whose positions are sets of up to 192 cells that fall apart into components.

mod automorphisms;
mod bits;
mod cram;
mod driver;
mod lanes;
mod node_kayles;
mod table;
#[cfg(test)]
mod tests;
mod worker;

pub use bits::{Bits, Wide};
pub use driver::SetSearch;

use cram::CramBoard;
use driver::BoardSearch;
use node_kayles::NodeKaylesBoard;

/// For Cram on a board with these sides, in the narrowest sets that hold it. The cell in row `r` and column `c` is
/// the member `r * (columns + 1) + c`.
pub fn cram_search(rows: u32, columns: u32) -> Option<Box<dyn SetSearch>> {
    search(CramBoard::<u64>::new(rows, columns)).or_else(|| search(CramBoard::<u128>::new(rows, columns)))
}

/// The same for Node Kayles on a graph.
pub fn node_kayles_search(neighbours: &[Vec<u32>]) -> Option<Box<dyn SetSearch>> {
    search(NodeKaylesBoard::<u64>::new(neighbours))
        .or_else(|| search(NodeKaylesBoard::<u128>::new(neighbours)))
        .or_else(|| search(NodeKaylesBoard::<Wide>::new(neighbours)))
}

fn search(board: Option<impl Board + 'static>) -> Option<Box<dyn SetSearch>> {
    Some(Box::new(BoardSearch::new(board?)))
}

/// A move has the same number in every position.
type Move = u8;

/// How many moves are looked at together.
const LANES: usize = 8;

/// A set without its needless members, taken apart.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Parts<S> {
    largest: S,
    /// Components with equal keys have equal values. The empty key is for those known to have the value 0.
    key: S,
    /// The other components.
    rest: S,
}

/// A game in which a move takes some cells away, and moves on different components do not affect each other.
trait Board: Send + Sync {
    type Set: Bits;

    /// What it costs to look at one move from this set, in steps of a meter.
    fn steps_per_move(&self, set: Self::Set) -> u64;

    /// Two moves that can follow one another must give the same set in either order.
    fn each_move(&self, set: Self::Set, visit: impl FnMut(Move));

    fn after(&self, set: Self::Set, played: Move) -> Self::Set;

    /// A member is needless only if it changes neither the value of the set nor that of any move on the other members.
    fn parts(&self, set: Self::Set) -> Parts<Self::Set>;

    /// The parts that up to [`LANES`] moves leave.
    #[inline(always)]
    fn parts_after(&self, set: Self::Set, moves: &[Move]) -> Parts<[Self::Set; LANES]> {
        let none = [Self::Set::EMPTY; LANES];
        let mut all = Parts { largest: none, key: none, rest: none };
        for (at, &played) in moves.iter().enumerate() {
            Parts { largest: all.largest[at], key: all.key[at], rest: all.rest[at] } =
                self.parts(self.after(set, played));
        }
        all
    }

    /// A guess at the cost of solving the component that a move leaves, to put the moves in order.
    fn effort(&self, played: Move, component: Self::Set) -> u32;
}
