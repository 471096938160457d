//! Node Kayles on a graph whose vertices are bits.

use super::bits::Bits;
use super::{Board, lanes};

pub struct NodeKaylesBoard<B> {
    /// Each vertex together with its neighbours.
    reach: Vec<B>,
}

impl<B: Bits> NodeKaylesBoard<B> {
    /// `None` if the graph does not fit in the bits.
    pub fn new(neighbours: &[Vec<u32>]) -> Option<Self> {
        let reach = neighbours.iter().zip(0..).map(|(others, vertex)| B::of(others.iter().copied().chain([vertex])));
        (neighbours.len() <= B::BITS as usize).then(|| NodeKaylesBoard { reach: reach.collect() })
    }
}

impl<B: Bits> Board for NodeKaylesBoard<B> {
    type Set = B;

    #[inline(always)]
    fn each_move(&self, set: B, mut visit: impl FnMut(B)) {
        set.members().for_each(|vertex| visit(set & self.reach[vertex as usize]));
    }

    fn trimmed(&self, set: B) -> B {
        set
    }

    #[inline(always)]
    fn components<const N: usize>(&self, sets: [B; N]) -> [B; N] {
        lanes(|at| {
            let (mut reached, mut done) = (sets[at].first(), B::EMPTY);
            while reached != done && reached != sets[at] {
                let frontier = reached ^ std::mem::replace(&mut done, reached);
                reached = frontier.members().fold(done, |all, vertex| all | self.reach[vertex as usize]) & sets[at];
            }
            reached
        })
    }

    fn keys<const N: usize>(&self, components: [B; N]) -> [B; N] {
        components
    }

    #[inline(always)]
    fn effort(&self, _: B, component: B) -> u32 {
        8 * component.count()
    }
}
