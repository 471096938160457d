//! What the tests of all evaluators share: a comparison with the definition.

use sprague_core::budget::Budget;
use sprague_core::game::{Game, Position};
use sprague_games::catalog::{LoadOptions, load_game};

use crate::{Component, Method, Options, Solution, SumSolver};

pub fn game(spec: &str) -> Game {
    load_game(spec, &LoadOptions::default(), &Budget::unlimited()).unwrap()
}

/// A game with Nim beside it, whose heaps ask for moves to every value.
pub struct Twins {
    fast: SumSolver,
    plain: SumSolver,
}

impl Twins {
    pub fn new(tested: &Game) -> Self {
        let games = vec![tested.clone(), Game { misere: tested.misere, ..game("nim") }];
        let solver = |method| {
            SumSolver::new(games.clone(), Options { method, strict: true, guess: false }, &Budget::unlimited()).unwrap()
        };
        Twins { fast: solver(Method::Auto), plain: solver(Method::Brute) }
    }

    /// Checks that both methods give the same answer, and returns the fast one. A heap of 0 is left out.
    pub fn solve(&mut self, positions: &[Position], heap: u32, limit: usize) -> Solution {
        let mut sum: Vec<Component> =
            positions.iter().map(|position| Component { game: 0, position: position.clone() }).collect();
        sum.extend((heap > 0).then(|| Component { game: 1, position: Position::heap(heap) }));
        let [fast, plain] =
            [&mut self.fast, &mut self.plain].map(|solver| solver.solve(&sum, limit, &Budget::unlimited()).unwrap());
        let facts = |solution: &Solution| {
            let grundy = solution.grundy.clone().map(|(value, _)| value);
            (solution.outcome, grundy, solution.move_count.clone(), solution.moves.clone())
        };
        assert_eq!(facts(&fast), facts(&plain), "{positions:?} + *{heap}");
        fast
    }
}
