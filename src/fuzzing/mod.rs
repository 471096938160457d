//! What the targets in `.fuzz/` call, one function for each. Besides never panicking, what a parser accepts must
//! behave. This module exists only under `cfg(fuzzing)`.
#![allow(missing_docs)]

mod stored;

use std::sync::Arc;
use std::time::Duration;

pub use self::stored::{certificate, checkpoint};
use sprague_core::budget::Budget;
use sprague_core::game::{Diagnostic, Game, Halt, Int, Position, Shape, Source, Status};
use sprague_core::syntax::{decode, parse_natural, parse_positions, parse_program, parse_rectangle, split_words};
use sprague_games::graph::{GRAPH_GAMES, Header, graph_game};
use sprague_games::{all_but_rules, code_rules, looks_like_code, rules_in_file, subtraction_rules};
use sprague_render::diagnostic_text;
use sprague_solver::{Component, Method, Options, SumSolver};

fn brief_budget() -> Budget {
    sprague_system::budget().with_threads(1).with_memory(1 << 30).within(Duration::from_millis(10))
}

/// Showing a fault cuts the source at its place, which must be a true one.
fn shown<T>(result: Result<T, impl Into<Halt>>) -> Option<T> {
    let show = |fault: &Diagnostic| drop((diagnostic_text(fault, false), fault.to_string()));
    result
        .map_err(|halt| {
            if let Halt::Fault(fault) = halt.into() {
                show(&fault)
            }
        })
        .ok()
}

fn game_of(source: Arc<Source>) -> Result<Game, Halt> {
    let program = parse_program(source, &[], &brief_budget())?;
    let misere = program.misere && !program.wins_at_once();
    Ok(Game::of_program(String::new(), program, misere))
}

fn solver(game: &Game, method: Method) -> SumSolver {
    SumSolver::new(vec![game.clone()], Options { method, strict: true, guess: false }, &brief_budget()).unwrap()
}

fn small_positions(shape: Shape) -> Vec<Position> {
    match shape.arity() {
        Some(arity) => (0..9).map(|at| Position::at((0..arity).map(|axis| (at + axis * at / 3) % 9))).collect(),
        None => {
            let beside = vec![Int::ONE; shape.parts().len() - 1];
            vec![Position::with_row(shape, beside, [2, 0, 3].map(Int::from).into(), &['b', 'c', 'a', 'a'])]
        }
    }
}

fn compare_methods(game: &Game) {
    let [mut brute, mut auto] = [Method::Brute, Method::Auto].map(|method| solver(game, method));
    for position in small_positions(game.shape()) {
        let budget = brief_budget();
        if game.rules.status(&position, &mut budget.meter()) != Ok(Status::Open) {
            continue;
        }
        let sum = [Component { game: 0, position: position.clone() }];
        let Ok(truth) = brute.solve(&sum, 1, &budget) else { return };
        let Ok(found) = auto.solve(&sum, 1, &budget) else { return };
        let values_agree = found.grundy.zip(truth.grundy).is_none_or(|(found, truth)| found.0 == truth.0);
        assert!(found.outcome == truth.outcome && values_agree, "the methods differ at {position}");
    }
}

fn rule_file(name: &str, bytes: &[u8]) {
    let game = shown(rules_in_file(name, decode(bytes))).and_then(|source| shown(game_of(source)));
    game.iter().for_each(compare_methods);
}

pub fn rules(bytes: &[u8]) {
    rule_file("a.game", bytes);
}

pub fn pddl(bytes: &[u8]) {
    rule_file("a.pddl", bytes);
}

pub fn codes(bytes: &[u8]) {
    let text = decode(bytes);
    let code = looks_like_code(&text).then(|| code_rules(&text));
    for rules in code.into_iter().chain([subtraction_rules(&text), all_but_rules(&text)]).filter_map(shown) {
        match game_of(Source::new("code", rules)) {
            Ok(game) => compare_methods(&game),
            Err(halt) => assert!(halt.to_string().contains("limit"), "{halt}"),
        }
    }
}

/// What is read can be written and read again.
pub fn numbers(bytes: &[u8]) {
    let text = decode(bytes);
    let is_short = |written: &String| written.len() < 1000;
    if let Some(written) = shown(parse_natural(&text)).map(|number| number.to_string()).filter(is_short) {
        assert_eq!(parse_natural(&written).unwrap().to_string(), written);
    }
    shown(parse_rectangle(&text));
    shown(parse_positions(&split_words(&text), Shape::Text));
    let mixed = |row, is_text| Shape::Mixed { coordinates: 2, row, is_text };
    shown(parse_positions(&split_words(&text), mixed(1, true)));
    for shape in [Shape::Heap, Shape::Tuple(2), Shape::Tuple(3), Shape::List, mixed(0, false), mixed(1, false)] {
        for position in shown(parse_positions(&split_words(&text), shape)).unwrap_or_default() {
            if let Some(written) = Some(position.to_string()).filter(is_short) {
                assert_eq!(parse_positions(&split_words(&written), shape), Ok(vec![position]));
            }
        }
    }
}

pub fn graphs(bytes: &[u8]) {
    for (kind, header) in GRAPH_GAMES.into_iter().zip([Header::Guess, Header::Absent, Header::Present]) {
        let budget = brief_budget();
        let Some(rules) = shown(graph_game(kind, "a", decode(bytes), header, &budget)) else { continue };
        let notation = rules.notation().unwrap();
        let typed = ["a", "1", "1/2-3", "a,b"].into_iter().filter_map(|word| shown(notation.read(word)));
        for position in typed.chain(notation.start()).flatten() {
            shown(rules.each_option(&position, &mut budget.meter(), &mut |option| {
                notation.action(&position, option);
                Ok(())
            }));
        }
    }
}
