//! Rules that ignore order, played on sorted lists and texts, so that a search meets each multiset once.

use std::sync::Arc;

use sprague_core::budget::Meter;
use sprague_core::game::{Halt, Position, Program, Ruleset, Shape, Status, Visitor};
use sprague_proof::structure::{ignores_order, without_repeats};

pub struct Unordered(Arc<Program>);

impl Unordered {
    pub fn new(program: &Program) -> Option<Self> {
        ignores_order(program).then(|| Unordered(Arc::new(without_repeats(program))))
    }

    /// It holds only for sorted rows, and does not sort what it leaves.
    pub fn program(&self) -> Arc<Program> {
        self.0.clone()
    }
}

pub fn sort(position: &mut Position) {
    match position {
        Position::List(items) => items.sort_unstable(),
        Position::Text(text) => {
            let mut letters: Vec<char> = text.chars().collect();
            letters.sort_unstable();
            *text = letters.into_iter().collect();
        }
        Position::Mixed(parts) => parts.iter_mut().for_each(sort),
        Position::Heap(_) | Position::Tuple(_) => {}
    }
}

impl Ruleset for Unordered {
    fn shape(&self) -> Shape {
        self.0.shape
    }

    fn status(&self, position: &Position, meter: &mut Meter) -> Result<Status, Halt> {
        self.0.status(position, meter)
    }

    fn each_option(&self, position: &Position, meter: &mut Meter, visit: &mut Visitor) -> Result<(), Halt> {
        let (mut sorted, mut sorting) = (Vec::new(), meter.budget().meter());
        self.0.each_option(position, meter, &mut |parts| {
            sorting.spend(4 + 2 * position.items() as u64)?;
            parts.clone_into(&mut sorted);
            sorted.iter_mut().for_each(sort);
            visit(&sorted)
        })
    }
}
