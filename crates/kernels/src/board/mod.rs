//! Grundy values of games whose positions are sets of up to 128 cells that fall apart into components.

mod bits;
mod cram;
mod driver;
mod node_kayles;
mod table;
mod worker;

pub use bits::Bits;
pub use cram::CramBoard;
pub use driver::{BoardSearch, SetSearch};
pub use node_kayles::NodeKaylesBoard;

/// For Cram on a board with these sides, in the narrowest sets that hold it.
pub fn cram_search(rows: u32, columns: u32) -> Option<Box<dyn SetSearch>> {
    search(CramBoard::<u64>::new(rows, columns)).or_else(|| search(CramBoard::<u128>::new(rows, columns)))
}

/// The same for Node Kayles on a graph.
pub fn node_kayles_search(neighbours: &[Vec<u32>]) -> Option<Box<dyn SetSearch>> {
    search(NodeKaylesBoard::<u64>::new(neighbours)).or_else(|| search(NodeKaylesBoard::<u128>::new(neighbours)))
}

fn search(board: Option<impl Board + 'static>) -> Option<Box<dyn SetSearch>> {
    Some(Box::new(BoardSearch::new(board?)))
}

/// A game in which a move takes some cells away, and moves on different components do not affect each other.
/// The methods with `N` work on several sets at once, which the compiler turns into vector instructions.
pub trait Board: Send + Sync {
    type Set: Bits;

    /// Visits what each move takes. Two moves that can follow one another must give the same set in either order.
    fn each_move(&self, set: Self::Set, visit: impl FnMut(Self::Set));

    /// A subset with the same value.
    fn trimmed(&self, set: Self::Set) -> Self::Set;

    /// The component of each set's lowest member.
    fn components<const N: usize>(&self, sets: [Self::Set; N]) -> [Self::Set; N];

    /// Components with equal keys have equal values. The empty key is for those known to have the value 0.
    fn keys<const N: usize>(&self, components: [Self::Set; N]) -> [Self::Set; N];

    /// A guess at the cost of solving a component, to put the moves in order.
    fn effort(&self, taken: Self::Set, component: Self::Set) -> u32;
}

/// Like [`std::array::from_fn`], but always inlined, so that it is compiled for the caller's instruction set.
#[inline(always)]
fn lanes<B: Bits, const N: usize>(lane: impl Fn(usize) -> B) -> [B; N] {
    let mut sets = [B::EMPTY; N];
    for (at, set) in sets.iter_mut().enumerate() {
        *set = lane(at);
    }
    sets
}
