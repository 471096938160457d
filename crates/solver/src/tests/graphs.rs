//! The games on random graphs against the definition.

use fastrand::Rng;
use sprague_core::budget::Budget;
use sprague_core::game::{Game, Position};
use sprague_games::graph::{Hackenbush, Header, graph_game};

use crate::tests::twins::Twins;
use crate::{Component, Options, SumSolver};

fn on_graph(kind: &str, text: String) -> Game {
    let rules = graph_game(kind, "g", text, Header::Absent, &Budget::unlimited()).unwrap();
    Game { name: kind.to_owned(), rules, misere: false }
}

/// A tree on the vertices from 0, and some more edges.
fn random_edges(random: &mut Rng, vertices: u32, extra: u32) -> String {
    let mut edges: Vec<_> =
        (1..vertices).map(|vertex| (random.u32(vertex.saturating_sub(2)..vertex), vertex)).collect();
    edges.extend((0..extra).map(|_| (random.u32(..vertices), random.u32(..vertices))));
    edges.into_iter().map(|(a, b)| format!("{a} {b}\n")).collect()
}

fn typed(game: &Game, word: &str) -> Vec<Position> {
    game.rules.notation().unwrap().read(word).unwrap()
}

#[test]
fn fusion_agrees_with_brute_force() {
    let mut random = Rng::with_seed(1);
    for _ in 0..120 {
        let (vertices, extra) = (random.u32(2..8), random.u32(..5));
        let game = on_graph("hackenbush", random_edges(&mut random, vertices, extra));
        let (ground, mut twins) = (typed(&game, &random.u32(..vertices).to_string()), Twins::new(&game));
        (0..8).for_each(|heap| _ = twins.solve(&ground, heap, 50));
    }
}

#[test]
fn the_cuts_of_large_graphs_are_those_that_fusion_values_so() {
    let (mut random, budget) = (Rng::with_seed(2), Budget::unlimited());
    for _ in 0..150 {
        let (vertices, extra) = (random.u32(2..90), random.u32(..9));
        let game = on_graph("hackenbush", random_edges(&mut random, vertices, extra));
        let (rules, start) = (game.rules_as::<Hackenbush>().unwrap(), typed(&game, "0").remove(0));
        let mut by_value = std::collections::BTreeMap::<u32, std::collections::BTreeSet<Position>>::new();
        let mut note = |after: &Position| {
            by_value.entry(rules.bush(after).value(&budget).unwrap()).or_default().insert(after.clone())
        };
        game.rules.each_option(&start, &mut budget.meter(), &mut |parts| Ok(_ = note(&parts[0]))).unwrap();
        let bush = rules.bush(&start);
        for (target, expected) in by_value {
            let cuts = bush.cuts_to(target, &budget).unwrap();
            assert_eq!(Vec::from_iter(cuts.into_iter().map(|cut| bush.position(Some(cut)))), Vec::from_iter(expected));
        }
    }
}

#[test]
fn node_kayles_agrees_with_brute_force() {
    let mut random = Rng::with_seed(3);
    let ring = |vertices: u32| (0..vertices).map(|vertex| format!("{vertex} {}\n", (vertex + 1) % vertices)).collect();
    let mut graphs: Vec<String> = (3..9).map(ring).collect();
    graphs.extend((0..60).map(|round| random_edges(&mut random, 2 + round % 15, round % 7)));
    // Dense enough for brute force, and wide enough for two words, for three and for the plain search.
    graphs.extend([70, 130, 194].map(|vertices| random_edges(&mut random, vertices, vertices * vertices)));
    for text in graphs {
        let game = on_graph("node-kayles", text);
        let (start, mut twins) = (game.rules.notation().unwrap().start().unwrap(), Twins::new(&game));
        (0..3).for_each(|heap| _ = twins.solve(&start, heap, 200));
    }
}

/// Paths and cycles of these lengths, with their vertices and edges in a random order.
fn strands(random: &mut Rng, lengths: &[(u32, bool)]) -> String {
    let mut edges = Vec::new();
    for (strand, &(length, is_closed)) in lengths.iter().enumerate() {
        let steps = 0..length - u32::from(!is_closed);
        edges.extend(steps.map(|at| format!("{strand}_{at} {strand}_{}\n", (at + 1) % length)));
    }
    random.shuffle(&mut edges);
    edges.concat()
}

#[test]
fn node_kayles_on_paths_and_cycles_agrees_with_brute_force() {
    let mut random = Rng::with_seed(5);
    for _ in 0..60 {
        let lengths: Vec<_> = (0..random.u8(1..4)).map(|_| (random.u32(2..24), random.bool())).collect();
        let game = on_graph("node-kayles", strands(&mut random, &lengths));
        let (start, mut twins) = (game.rules.notation().unwrap().start().unwrap(), Twins::new(&game));
        (0..4).for_each(|heap| _ = twins.solve(&start, heap, random.usize(1..30)));
    }
}

#[test]
fn node_kayles_on_a_long_path_has_the_moves_of_dawsons_chess() {
    let solve = |game: Game, position| {
        let budget = Budget::unlimited();
        let mut solver = SumSolver::new(vec![game], Options::default(), &budget).unwrap();
        solver.solve(&[Component { game: 0, position }], 3, &budget).unwrap()
    };
    for length in [201, 20_001] {
        let game = on_graph("node-kayles", strands(&mut Rng::with_seed(6), &[(length, false)]));
        let start = game.rules.notation().unwrap().start().unwrap().remove(0);
        let (path, heap) = (solve(game, start), solve(crate::tests::twins::game("0.137"), Position::heap(length)));
        assert_eq!(path.grundy.unwrap().0, heap.grundy.unwrap().0);
        // Each move of the heap can be made from either end, except the one in the middle.
        assert_eq!((path.move_count, path.moves.len()), (heap.move_count.map(|count| 2 * count - 1), 3));
    }
}

#[test]
fn tokens_agree_with_brute_force() {
    let mut random = Rng::with_seed(4);
    for _ in 0..200 {
        let extra = random.u32(..5);
        let game = on_graph("graph", random_edges(&mut random, 9, extra));
        let game = Game { misere: random.u8(..4) == 0, ..game };
        let mut twins = Twins::new(&game);
        (0..9).for_each(|vertex| _ = twins.solve(&typed(&game, &vertex.to_string()), 0, 20));
    }
}
