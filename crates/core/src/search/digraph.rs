//! Directed graphs in two flat arrays: four bytes for each vertex and for each edge.

use crate::budget::{Budget, Stop};

/// No vertex has this number.
pub const NO_VERTEX: u32 = u32::MAX;

/// `len` copies of a value, if the budget has room for them.
pub fn filled<T: Clone>(value: T, len: usize, budget: &Budget) -> Result<Vec<T>, Stop> {
    let mut items = Vec::new();
    budget.reserve(&mut items, len)?;
    items.resize(len, value);
    Ok(items)
}

#[derive(Clone, Debug)]
pub struct Digraph {
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Default for Digraph {
    fn default() -> Self {
        Digraph { starts: vec![0], targets: Vec::new() }
    }
}

impl Digraph {
    pub fn new(
        vertices: usize,
        edges: impl Iterator<Item = (u32, u32)> + Clone,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (mut starts, mut total, mut meter) = (filled(0u32, vertices + 2, budget)?, 0u32, budget.meter());
        for (from, _) in edges.clone() {
            meter.spend(1)?;
            total = total.checked_add(1).ok_or(Stop::Memory)?;
            starts[from as usize + 2] += 1;
        }
        for vertex in 2..starts.len() {
            starts[vertex] += starts[vertex - 1];
        }
        // Each vertex's cursor ends where the next vertex starts.
        let mut targets = filled(0, total as usize, budget)?;
        for (from, to) in edges {
            meter.spend(1)?;
            let cursor = &mut starts[from as usize + 1];
            targets[*cursor as usize] = to;
            *cursor += 1;
        }
        starts.pop();
        Ok(Digraph { starts, targets })
    }

    /// Adds the next vertex, whose edges may lead to vertices that are still to come.
    pub fn push(&mut self, targets: &[u32], budget: &Budget) -> Result<(), Stop> {
        let end = u32::try_from(self.targets.len() + targets.len()).map_err(|_| Stop::Memory)?;
        budget.reserve(&mut self.targets, targets.len())?;
        budget.reserve(&mut self.starts, 1)?;
        self.targets.extend_from_slice(targets);
        self.starts.push(end);
        Ok(())
    }

    pub fn truncate(&mut self, vertices: usize) {
        self.starts.truncate(vertices + 1);
        self.targets.truncate(self.starts[self.len()] as usize);
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn vertices(&self) -> std::ops::Range<u32> {
        0..self.len() as u32
    }

    pub fn targets(&self, vertex: u32) -> &[u32] {
        &self.targets[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    pub fn reversed(&self, budget: &Budget) -> Result<Self, Stop> {
        let edges = self.vertices().flat_map(|from| self.targets(from).iter().map(move |&to| (to, from)));
        Digraph::new(self.len(), edges, budget)
    }

    /// For each vertex, a number that it shares with exactly the vertices on a cycle with it (Kosaraju).
    pub fn strong_components(&self, reversed: &Digraph, budget: &Budget) -> Result<Vec<u32>, Stop> {
        let (mut finished, mut path, mut meter) = (Vec::new(), Vec::new(), budget.meter());
        budget.reserve(&mut finished, self.len())?;
        let mut next_edge = filled(NO_VERTEX, self.len(), budget)?;
        for root in self.vertices() {
            if next_edge[root as usize] != NO_VERTEX {
                continue;
            }
            next_edge[root as usize] = 0;
            path.push(root);
            while let Some(&vertex) = path.last() {
                meter.spend(1)?;
                let edge = next_edge[vertex as usize];
                next_edge[vertex as usize] += 1;
                match self.targets(vertex).get(edge as usize) {
                    None => finished.extend(path.pop()),
                    Some(&next) if next_edge[next as usize] == NO_VERTEX => {
                        next_edge[next as usize] = 0;
                        path.push(next);
                    }
                    Some(_) => {}
                }
            }
        }
        let mut component = next_edge;
        component.fill(NO_VERTEX);
        for &root in finished.iter().rev() {
            if component[root as usize] == NO_VERTEX {
                component[root as usize] = root;
                path.push(root);
            }
            while let Some(vertex) = path.pop() {
                meter.spend(1 + reversed.targets(vertex).len() as u64)?;
                for &earlier in reversed.targets(vertex) {
                    if component[earlier as usize] == NO_VERTEX {
                        component[earlier as usize] = root;
                        path.push(earlier);
                    }
                }
            }
        }
        Ok(component)
    }
}
