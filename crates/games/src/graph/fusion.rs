//! The value of a Hackenbush graph, and every cut that leads to a given value, in nearly linear time.
//!
//! By the fusion principle, a part without bridges counts as one vertex with a loop, worth 1, for each of its edges.
//! By the colon principle, a bridge that carries the value `v` is worth `v + 1`. Cutting an edge of a cycle makes
//! bridges of the edges that form a 2-cut with it; those edges string their part into a necklace.

use sprague_core::budget::{Budget, Stop};
use sprague_core::search::{NO_VERTEX, filled};

use super::hackenbush::Bush;
use super::stalks::stalk_values;

const NONE: u32 = NO_VERTEX;

/// A depth-first tree of what stands. Its nodes are numbered in the order of discovery, so the ground is 0.
pub struct Fusion<'a> {
    bush: &'a Bush<'a>,
    node_of: Vec<u32>,
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
struct Node {
    vertex: u32,
    parent: u32,
    /// The edge to the parent.
    edge: u32,
    /// How many back edges lead from this subtree to above it. With none, `edge` is a bridge.
    covers: u32,
    /// The fused value of the subtree, with `edge` unless that is a bridge.
    value: u32,
}

impl<'a> Fusion<'a> {
    pub fn new(bush: &'a Bush<'a>, budget: &Budget) -> Result<Self, Stop> {
        let (mut node_of, mut meter) = (filled(NONE, bush.vertices(), budget)?, budget.meter());
        let mut next_edge = filled(0u32, bush.vertices(), budget)?;
        let mut nodes = vec![Node { vertex: bush.ground, parent: NONE, edge: NONE, covers: 0, value: 0 }];
        node_of[bush.ground as usize] = 0;
        let mut at = 0;
        while at != NONE {
            meter.spend(2)?;
            let node = nodes[at as usize];
            let Some(&edge) = bush.incident(node.vertex).get(next_edge[at as usize] as usize) else {
                nodes[at as usize].value ^= u32::from(node.covers > 0);
                if let Some(parent) = nodes.get_mut(node.parent as usize) {
                    parent.covers = parent.covers.wrapping_add(node.covers);
                    parent.value ^= if node.covers > 0 { node.value ^ 1 } else { node.value + 1 };
                }
                at = node.parent;
                continue;
            };
            next_edge[at as usize] += 1;
            let Some(vertex) = bush.across(edge, node.vertex).filter(|_| edge != node.edge) else { continue };
            match node_of[vertex as usize] {
                NONE => {
                    budget.reserve(&mut nodes, 1)?;
                    nodes.push(Node { vertex, parent: at, edge, covers: 0, value: 0 });
                    at = nodes.len() as u32 - 1;
                    node_of[vertex as usize] = at;
                }
                upper if upper <= at => {
                    // An ancestor's count is below 0 until its subtrees are added.
                    nodes[at as usize].value ^= 1;
                    nodes[at as usize].covers = node.covers.wrapping_add(1);
                    nodes[upper as usize].covers = nodes[upper as usize].covers.wrapping_sub(1);
                }
                _ => {}
            }
        }
        Ok(Fusion { bush, node_of, nodes })
    }

    pub fn value(&self) -> u32 {
        self.nodes[0].value
    }

    /// In no order.
    pub fn cuts_to(&self, target: u32, budget: &Budget) -> Result<Vec<u32>, Stop> {
        let mut cuts = Vec::new();
        // By how much, in xor, the value of each node's bridgeless part must change.
        let mut changes = filled(target ^ self.value(), self.nodes.len(), budget)?;
        for (at, node) in self.nodes.iter().enumerate().skip(1) {
            changes[at] = match changes[node.parent as usize] {
                change if change == NONE || node.covers > 0 => change,
                change if change == node.value + 1 => {
                    cuts.push(node.edge);
                    NONE
                }
                change => ((change ^ (node.value + 1)) - 1) ^ node.value,
            };
        }
        let nearest = self.nearest_covers(budget)?;
        let (below, mut is_done) = (self.necklace_links(&nearest, budget)?, filled(false, self.nodes.len(), budget)?);
        let (mut strung, mut meter) = (Vec::new(), budget.meter());
        for top in 0..self.nodes.len() {
            if self.nodes[top].covers == 0 || is_done[top] || changes[top] == NONE {
                continue;
            }
            let (mut edges, mut beads, mut at) = (vec![self.nodes[top].edge], Vec::new(), top);
            while let Some(next) = self.nodes.get(below[at] as usize) {
                beads.push(self.nodes[at].value ^ next.value ^ 1);
                edges.push(next.edge);
                at = below[at] as usize;
                is_done[at] = true;
            }
            if self.nodes[at].covers == 1 {
                beads.push(self.nodes[at].value);
                edges.push(nearest[at]);
                strung.push(nearest[at]);
            }
            meter.spend(32 * edges.len() as u64)?;
            let fused = beads.iter().fold(edges.len() as u32 & 1, |total, bead| total ^ bead);
            let left = stalk_values(&beads, budget)?;
            beads.reverse();
            let right = stalk_values(&beads, budget)?;
            let changed = left.iter().zip(right.iter().rev()).map(|(left, right)| fused ^ left ^ right);
            cuts.extend(edges.iter().zip(changed).filter(|(_, change)| *change == changes[top]).map(|(edge, _)| edge));
        }
        // Any other edge makes no bridge, so its part just has one loop less.
        strung.sort_unstable();
        for upper in (0..self.nodes.len()).filter(|&upper| changes[upper] == 1) {
            meter.spend(4)?;
            cuts.extend(
                self.back_edges(upper as u32).map(|(edge, _)| edge).filter(|edge| strung.binary_search(edge).is_err()),
            );
        }
        Ok(cuts)
    }

    /// The loops at a node and the back edges that end at it, each with its lower end.
    fn back_edges(&self, upper: u32) -> impl Iterator<Item = (u32, u32)> {
        let vertex = self.nodes[upper as usize].vertex;
        self.bush.incident(vertex).iter().filter_map(move |&edge| {
            let lower = self.node_of[self.bush.across(edge, vertex)? as usize];
            (lower >= upper && self.nodes[lower as usize].edge != edge).then_some((edge, lower))
        })
    }

    /// For each node, the covering back edge that ends least far above it.
    fn nearest_covers(&self, budget: &Budget) -> Result<Vec<u32>, Stop> {
        let (mut nearest, mut meter) = (filled(NONE, self.nodes.len(), budget)?, budget.meter());
        // From a node that has its edge, some way towards the first ancestor that has none.
        let mut skips = filled(NONE, self.nodes.len(), budget)?;
        for upper in (0..self.nodes.len() as u32).rev() {
            for (edge, mut at) in self.back_edges(upper) {
                while at > upper {
                    meter.spend(1)?;
                    let node = at as usize;
                    if nearest[node] == NONE {
                        (nearest[node], skips[node]) = (edge, self.nodes[node].parent);
                    }
                    at = skips[node];
                    skips[node] = at.min(upper);
                }
            }
        }
        Ok(nearest)
    }

    /// For each node, the next descendant whose edge has the very same covers, and so forms a 2-cut with its own.
    fn necklace_links(&self, nearest: &[u32], budget: &Budget) -> Result<Vec<u32>, Stop> {
        let most_covers = self.nodes.iter().map(|node| node.covers).max().unwrap_or(0);
        let mut last_with = filled(NONE, most_covers as usize + 1, budget)?;
        let mut below = filled(NONE, self.nodes.len(), budget)?;
        // Each node's closest ancestor with as many covers.
        let mut alike = filled(NONE, self.nodes.len(), budget)?;
        for (at, node) in self.nodes.iter().enumerate().skip(1) {
            let mut left = at - 1;
            while left != node.parent as usize {
                last_with[self.nodes[left].covers as usize] = alike[left];
                left = self.nodes[left].parent as usize;
            }
            alike[at] = std::mem::replace(&mut last_with[node.covers as usize], at as u32);
            if node.covers > 0 && alike[at] != NONE {
                let (a, b) = self.bush.ends(nearest[at]);
                if self.node_of[a as usize].min(self.node_of[b as usize]) < alike[at] {
                    below[alike[at] as usize] = at as u32;
                }
            }
        }
        Ok(below)
    }
}
