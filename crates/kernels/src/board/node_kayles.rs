//! Node Kayles on a graph whose vertices are bits.

use super::automorphisms::automorphisms;
use super::bits::Bits;
use super::{Board, Move, Parts};

/// Smaller sets are solved sooner than their images are compared.
const LEAST_TURNED: u32 = 16;
const MOST_IMAGES: usize = 47;

pub struct NodeKaylesBoard<B> {
    /// Each vertex together with its neighbours.
    reach: Vec<B>,
    /// For some automorphisms other than the identity, the image of each vertex.
    images: Vec<Vec<B>>,
}

/// Automorphisms that differ from the identity and from each other at most vertices. One that swaps only a few, such
/// as two leaves, costs as much and seldom makes two positions one.
fn far_apart<B: Bits>(reach: &[B]) -> Vec<Vec<u8>> {
    if reach.len() < LEAST_TURNED as usize {
        return Vec::new();
    }
    let mut kept = vec![Vec::from_iter(0..reach.len() as u8)];
    for images in automorphisms(reach) {
        let is_far = |other: &Vec<u8>| 2 * images.iter().zip(other).filter(|(a, b)| a != b).count() > reach.len();
        if kept.len() <= MOST_IMAGES && kept.iter().all(is_far) {
            kept.push(images);
        }
    }
    kept.split_off(1)
}

impl<B: Bits> NodeKaylesBoard<B> {
    /// `None` if the graph does not fit in the bits.
    pub fn new(neighbours: &[Vec<u32>]) -> Option<Self> {
        if neighbours.len() > B::BITS as usize {
            return None;
        }
        let reach: Vec<B> =
            neighbours.iter().zip(0..).map(|(others, vertex)| B::of(others.iter().copied().chain([vertex]))).collect();
        let as_sets = |images: Vec<u8>| images.into_iter().map(|image| B::only(image.into())).collect();
        let images: Vec<Vec<B>> = far_apart(&reach).into_iter().map(as_sets).collect();
        Some(NodeKaylesBoard { reach, images })
    }

    /// The component of the lowest member.
    #[inline(always)]
    fn component(&self, set: B) -> B {
        let (mut reached, mut done) = (set.first(), B::EMPTY);
        while reached != done && reached != set {
            let next = (reached ^ done).first();
            (reached, done) = (reached | self.reach[next.lowest() as usize] & set, done | next);
        }
        reached
    }

    #[inline(always)]
    fn least_image(&self, set: B) -> B {
        let mut least = set;
        if set.count() >= LEAST_TURNED {
            for images in &self.images {
                least = least.min(set.members().fold(B::EMPTY, |image, vertex| image | images[vertex as usize]));
            }
        }
        least
    }
}

impl<B: Bits> Board for NodeKaylesBoard<B> {
    type Set = B;

    #[inline(always)]
    fn steps_per_move(&self, set: B) -> u64 {
        let images = if set.count() > LEAST_TURNED { self.images.len() as u64 } else { 0 };
        3 + B::WORDS as u64 + (images + 2) * u64::from(set.count()) / 16
    }

    #[inline(always)]
    fn each_move(&self, set: B, mut visit: impl FnMut(Move)) {
        for vertex in set.members() {
            visit(vertex as Move);
        }
    }

    #[inline(always)]
    fn after(&self, set: B, played: Move) -> B {
        set & !self.reach[usize::from(played)]
    }

    #[inline(always)]
    fn parts(&self, set: B) -> Parts<B> {
        let (mut largest, mut unseen) = (B::EMPTY, set);
        while unseen.count() > largest.count() {
            let next = self.component(unseen);
            unseen = unseen ^ next;
            if next.count() > largest.count() {
                largest = next;
            }
        }
        Parts { largest, key: self.least_image(largest), rest: set ^ largest }
    }

    #[inline(always)]
    fn effort(&self, _: Move, component: B) -> u32 {
        component.count()
    }
}
