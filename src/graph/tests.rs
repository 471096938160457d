//! The readers, and the games on random graphs against the definition.

use fastrand::Rng;

use super::file::GraphFile;
use super::{Header, graph_game};
use crate::budget::Budget;
use crate::game::{Game, Position, joined};
use crate::solver::twins::Twins;

fn read_as(text: &str, header: Header) -> Result<GraphFile, String> {
    GraphFile::read("g", text.to_owned(), header, &Budget::unlimited()).map_err(|fault| fault.to_string())
}

fn edges(text: &str) -> String {
    let file = read_as(text, Header::Guess).unwrap();
    joined(file.edges.iter().map(|&(a, b)| format!("{}>{}", file.labels.name(a), file.labels.name(b))), " ")
}

#[test]
fn every_format_gives_the_same_graph() {
    for text in [
        "0 1\n0 2\n2 3",
        "# moves\n\n0\t1\n0   2  # second\n2 -> 3\n",
        "0,1\n,\n0, 2,\n\"2\",\"3\"\n",
        "0；1\n0;2\n2;3\n",
        "Moves\n\nSource;Target\n0;1\n0;2\n2;3\n",
        "weight,to,from\n9,1,0\n9,2,0\n,3,2\n",
        "0 1 {}\n0 2 {'weight': 1}\n2 3 {}\n",
        "4 3\n0 1\n0 2\n2 3\n",
        "4\n0 1\n0 2\n2 3\n",
        "digraph { 0 -> 1; 0 -> 2 -> 3 }",
        "/* c */ strict digraph \"g\" {\nrankdir=LR; node [shape=box]\n0 -> {1 2} [label=<<b>x</b>>]\n\"2\":n -> 3\n}",
        ">>graph6<<Cp\n",
    ] {
        assert_eq!(edges(text), "0>1 0>2 2>3", "{text}");
    }
    assert_eq!(edges("New York,\"Ohio, \"\"US\"\"\"\n"), "New York>Ohio, \"US\"");
    assert_eq!(edges("0,0 0,1\n007 7"), "0,0>0,1 007>7");
    assert_eq!(edges("digraph { subgraph s { a -> b } -> { c { d } } }"), "a>b a>c a>d b>c b>d");
}

#[test]
fn a_line_of_sizes_is_a_header_only_if_it_fits() {
    let guessed = read_as("5 2\n1 2\n2 3\n", Header::Guess).unwrap();
    assert_eq!((guessed.labels.len(), guessed.edges.len()), (5, 2));
    assert!(guessed.remarks[0].contains("header=no"));
    assert_eq!(read_as("5 2\n1 2\n2 3\n", Header::Absent).unwrap().edges.len(), 3);
    assert_eq!(edges("5 2\n1 2\n2 6\n"), "5>2 1>2 2>6");
    assert_eq!(edges("5 3\n1 2\n2 3\n"), "5>3 1>2 2>3");
    assert_eq!(read_as("a b\nc d\n", Header::Present).unwrap().edges.len(), 1);
}

#[test]
fn a_malformed_file_gets_its_line() {
    for (text, line) in [
        ("a b\n\nc\n", 3),
        ("a b\nb c d\n", 2),
        ("1,2, 3\n", 1),
        ("a,b\nc,\"d\n", 2),
        ("a,b\nNew York\n", 2),
        ("from,to\na,\n", 2),
        ("a b\n\u{fffd} c\n", 2),
        ("digraph {\na -> b\nc -- d }", 3),
        ("digraph {\na -> ;\n}", 2),
        ("graph {\na -- b [x=\"\n}", 2),
        ("digraph {\na -> b\n", 2),
        ("digraph { a }\ndigraph { b }", 2),
        (">>graph6<<Cpp", 1),
        ("Cp\nCp\n", 2),
    ] {
        let fault = read_as(text, Header::Guess).err().unwrap_or_default();
        assert!(fault.contains(&format!("line {line}:")), "{text}: {fault}");
    }
}

#[test]
fn deep_nesting_needs_no_stack() {
    assert_eq!(edges(&format!("digraph {{ a -> {}b{} }}", "{".repeat(100_000), "}".repeat(100_000))), "a>b");
}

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
        let (rules, start) = (game.rules_as::<super::Hackenbush>().unwrap(), typed(&game, "0").remove(0));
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
    // Dense enough for brute force, and wide enough for two words and for the plain search.
    graphs.extend([70, 130].map(|vertices| random_edges(&mut random, vertices, vertices * vertices)));
    for text in graphs {
        let game = on_graph("node-kayles", text);
        let (start, mut twins) = (game.rules.notation().unwrap().start().unwrap(), Twins::new(&game));
        (0..3).for_each(|heap| _ = twins.solve(&start, heap, 200));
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
