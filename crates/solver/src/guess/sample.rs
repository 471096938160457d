//! The values of a box of positions, from which laws are guessed.

use sprague_proof::law::Measure;

/// Marks a position about which a law need say nothing.
pub const ABSENT: u32 = u32::MAX;

#[derive(Clone)]
pub struct Sample {
    pub names: Vec<String>,
    pub sides: Vec<usize>,
    /// For each coordinate, whether every legal position is inside its side.
    pub bounded: Vec<bool>,
    /// The last coordinate runs fastest.
    pub values: Vec<u32>,
    pub measure: Measure,
}

/// Calls `visit` on each point of a box, in order, until it returns false. Says whether it never did.
pub fn all_points(sides: &[usize], mut visit: impl FnMut(&[usize]) -> bool) -> bool {
    let mut point = vec![0; sides.len()];
    while !sides.contains(&0) {
        if !visit(&point) {
            return false;
        }
        let Some(axis) = (0..sides.len()).rfind(|&axis| point[axis] + 1 < sides[axis]) else { break };
        point[axis] += 1;
        point[axis + 1..].fill(0);
    }
    true
}

impl Sample {
    pub fn arity(&self) -> usize {
        self.sides.len()
    }

    /// Outside the box everything is absent.
    pub fn at(&self, point: impl IntoIterator<Item = usize>) -> u32 {
        let cell =
            point.into_iter().zip(&self.sides).try_fold(0, |cell, (at, &side)| (at < side).then_some(cell * side + at));
        cell.map_or(ABSENT, |cell| self.values[cell])
    }

    pub fn point(&self, mut cell: usize) -> Vec<usize> {
        let mut point = self.sides.clone();
        for side in point.iter_mut().rev() {
            (*side, cell) = (cell % *side, cell / *side);
        }
        point
    }

    pub fn free_axes(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.arity()).filter(|&axis| !self.bounded[axis])
    }

    /// The sample in which the bounded coordinates have the values `fixed`.
    pub fn slice(&self, fixed: &[usize]) -> Sample {
        let sides: Vec<usize> = self.free_axes().map(|axis| self.sides[axis]).collect();
        let mut values = Vec::new();
        all_points(&sides, |free| {
            let (mut free, mut fixed) = (free.iter(), fixed.iter());
            values.push(self.at(
                self.bounded.iter().filter_map(|&bounded| if bounded { fixed.next() } else { free.next() }).copied(),
            ));
            true
        });
        let names = self.free_axes().map(|axis| self.names[axis].clone()).collect();
        Sample { names, bounded: vec![false; sides.len()], sides, values, measure: self.measure }
    }

    /// Whether each value is the xor of the values on the axes, as in a sum of independent games.
    pub fn is_sum_of_axes(&self) -> bool {
        let on_axis =
            |axis: usize, at: usize| self.at((0..self.arity()).map(|other| if other == axis { at } else { 0 }));
        self.arity() > 1
            && all_points(&self.sides, |point| {
                let value = self.at(point.iter().copied());
                value != ABSENT && value == point.iter().enumerate().fold(0, |sum, (axis, &at)| sum ^ on_axis(axis, at))
            })
    }
}
