//! The searches against the definition.

use std::collections::HashMap;

use fastrand::Rng;
use sprague_core::budget::Budget;

use super::automorphisms::automorphisms;
use super::*;

/// With no components, keys or cuts.
fn plain_value<G: Board>(board: &G, set: G::Set, known: &mut HashMap<[u64; 3], u32>) -> u32 {
    if let Some(&value) = known.get(&set.words()) {
        return value;
    }
    let mut reached = 0u64;
    board.each_move(set, |played| reached |= 1 << plain_value(board, board.after(set, played), known));
    known.insert(set.words(), reached.trailing_ones());
    reached.trailing_ones()
}

fn cells(rows: u32, columns: u32) -> impl Iterator<Item = u32> {
    (0..rows * (columns + 1)).filter(move |bit| bit % (columns + 1) < columns)
}

#[test]
fn cram_has_the_plain_values_of_random_regions_and_their_moves() {
    let (mut random, budget) = (Rng::with_seed(1), Budget::unlimited());
    for (rows, columns, tenths) in [(2, 12, 9), (3, 9, 9), (4, 7, 8), (5, 5, 9), (5, 12, 6), (7, 7, 7), (9, 9, 6)] {
        let (board, mut search) = (CramBoard::<u128>::new(rows, columns).unwrap(), cram_search(rows, columns).unwrap());
        for _ in 0..15 {
            let free = cells(rows, columns).skip(random.usize(..(rows * columns / 2) as usize));
            let (set, known) = (u128::of(free.filter(|_| random.u8(..10) < tenths).take(18)), &mut HashMap::new());
            assert_eq!(search.value(set.resized(), &budget), Ok(plain_value(&board, set, known)), "{set:b}");
            for taken in search.moves(set.resized()) {
                let (after, wanted) = (set ^ taken.resized::<u128>(), random.u32(..4));
                let holds = plain_value(&board, after, known) == wanted;
                assert_eq!(search.has_value(after.resized(), wanted, &budget), Ok(holds), "{after:b}");
            }
        }
    }
}

#[test]
fn lanes_take_sets_apart_as_one_word_does() {
    let mut random = Rng::with_seed(2);
    for (rows, columns) in [(1, 62), (4, 15), (5, 12), (7, 7), (7, 8), (3, 3)] {
        let board = CramBoard::<u64>::new(rows, columns).unwrap();
        for _ in 0..200 {
            let tenths = random.u8(5..=10);
            let (set, mut moves) = (u64::of(cells(rows, columns).filter(|_| random.u8(..10) < tenths)), Vec::new());
            board.each_move(set, |played| moves.push(played));
            for moves in moves.chunks(LANES) {
                let Parts { largest, key, rest } = board.parts_after(set, moves);
                for (at, &played) in moves.iter().enumerate() {
                    let parts = Parts { largest: largest[at], key: key[at], rest: rest[at] };
                    assert_eq!(parts, board.parts(board.after(set, played)), "{set:b}");
                }
            }
        }
    }
}

#[test]
fn cram_has_its_known_values_at_every_width_and_thread_count() {
    let value = |search: Option<Box<dyn SetSearch>>, rows, columns, budget: &Budget| {
        search.unwrap().value(Wide::of(cells(rows, columns)), budget).unwrap()
    };
    let alone = &Budget::unlimited();
    for (rows, columns, known) in [(3, 7, 1), (3, 8, 3), (3, 9, 1), (4, 5, 2), (5, 5, 0), (4, 7, 3), (5, 6, 2)] {
        assert_eq!(value(cram_search(rows, columns), rows, columns, alone), known, "{rows}x{columns}");
    }
    assert_eq!(value(search(CramBoard::<u128>::new(4, 5)), 4, 5, alone), 2);
    assert_eq!(value(cram_search(4, 9), 4, 9, &sprague_system::budget().with_threads(3)), 1);
}

fn graph(vertices: u32, is_edge: impl Fn(u32, u32) -> bool) -> Vec<Vec<u32>> {
    (0..vertices).map(|a| (0..vertices).filter(|&b| a != b && is_edge(a.min(b), a.max(b))).collect()).collect()
}

fn queens(side: u32) -> Vec<Vec<u32>> {
    graph(side * side, |a, b| {
        let (down, across) = ((a / side).abs_diff(b / side), (a % side).abs_diff(b % side));
        down == 0 || across == 0 || down == across
    })
}

#[test]
fn node_kayles_has_the_plain_values_of_circulant_graphs() {
    let mut random = Rng::with_seed(3);
    for (vertices, tenths) in (14..21).map(|vertices| (vertices, 2)).chain([(59, 7), (101, 8), (149, 9), (191, 9)]) {
        let steps: Vec<bool> = (0..vertices).map(|step| step == 1 || random.u8(..10) < tenths).collect();
        let neighbours = graph(vertices, |a, b| steps[(b - a).min(vertices + a - b) as usize]);
        let (board, all) = (NodeKaylesBoard::new(&neighbours).unwrap(), Wide::of(0..vertices));
        let (mut search, known) = (node_kayles_search(&neighbours).unwrap(), &mut HashMap::new());
        for set in [all, all.without_lowest(), all & Wide::from_words([0; 3].map(|_| random.u64(..)))] {
            assert_eq!(search.value(set, &Budget::unlimited()), Ok(plain_value(&board, set, known)), "{steps:?}");
        }
    }
}

/// OEIS A344227.
#[test]
fn node_kayles_has_its_known_values_on_queens() {
    for (side, value) in (1..).zip([1, 1, 2, 1, 3, 1, 2, 3, 1, 0]) {
        let mut search = node_kayles_search(&queens(side)).unwrap();
        assert_eq!(search.value(Wide::of(0..side * side), &Budget::unlimited()), Ok(value), "{side}");
    }
}

#[test]
fn small_groups_of_automorphisms_are_found_whole() {
    let petersen = graph(10, |a, b| b == a + 5 || b < 5 && matches!(b - a, 1 | 4) || a >= 5 && matches!(b - a, 2 | 3));
    let cube = |dimensions: u32| graph(1 << dimensions, |a, b| (a ^ b).is_power_of_two());
    // The last group is larger than is kept.
    for (neighbours, order) in [(queens(12), 8), (petersen, 120), (cube(3), 48), (cube(7), 256)] {
        let reach: Vec<Wide> =
            neighbours.iter().zip(0..).map(|(near, at)| Wide::of(near.clone()) | Wide::only(at)).collect();
        let found = automorphisms(&reach);
        assert_eq!(found.len() + 1, order);
        for images in found {
            let image = |vertex: u32| u32::from(images[vertex as usize]);
            assert!(
                (0..).zip(&reach).all(|(at, near)| Wide::of(near.members().map(image)) == reach[image(at) as usize])
            );
        }
    }
}
