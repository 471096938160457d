//! Trees on words against their formulas in the interpreter.

use fastrand::Rng;
use sprague_core::budget::Budget;
use sprague_core::eval::evaluate_formula;
use sprague_core::game::{Definitions, Halt, IntExt, Position};
use sprague_core::syntax::parse_formula;

use super::aggregate::Aggregate;
use super::grammar::{Grammar, OUTER_MAPS, Part};
use super::tree::{Feature, Term};
use super::view::Sure;
use super::{Example, Tree, Vocabulary};

fn any<T: Clone>(parts: &[Part<T>], rng: &mut Rng) -> T {
    // Every family is as likely as any other, however many members it has.
    let family = rng.u64(1..=parts.iter().map(|part| part.family).max().unwrap());
    let members: Vec<&Part<T>> = parts.iter().filter(|part| part.family == family).collect();
    rng.choice(members).unwrap_or(&parts[0]).part.clone()
}

/// One that is a number, for rows of two items or more.
fn feature(grammar: &Grammar, rng: &mut Rng) -> Feature {
    loop {
        let steps: Vec<_> = (0..rng.usize(..4)).flat_map(|_| any(&grammar.steps, rng)).collect();
        let row = Sure::row(grammar.is_text, 2);
        let (view, aggregate) =
            (steps.iter().try_fold(row, |view, step| step.after(view)), any(&grammar.aggregates, rng));
        if view.is_some_and(|view| aggregate.suits(view) && !(view.is_text && matches!(aggregate, Aggregate::Item(_))))
        {
            let feature = Feature::Of(steps.into(), aggregate);
            return match rng.usize(..20) {
                4 => Feature::Beside(0),
                at @ ..4 if view.unwrap().is_natural && aggregate != Aggregate::BitAnd => {
                    Feature::Mapped(feature.into(), OUTER_MAPS[at].0)
                }
                _ => feature,
            };
        }
    }
}

fn term(grammar: &Grammar, rng: &mut Rng) -> Term {
    Term {
        first: feature(grammar, rng),
        second: rng.bool().then(|| (any(&grammar.combinations, rng), feature(grammar, rng))),
    }
}

fn condition(grammar: &Grammar, depth: usize, rng: &mut Rng) -> Tree {
    let kind = if depth == 0 { 0 } else { rng.u8(..5) };
    if kind == 0 {
        let checks = &grammar.checks_of_numbers[..if rng.bool() { 3 } else { grammar.checks_of_numbers.len() }];
        let atom = Tree::Holds(term(grammar, rng), checks[rng.usize(..checks.len())].part);
        return if rng.bool() { atom } else { atom.negated() };
    }
    let [a, b, c] = [0; 3].map(|_| condition(grammar, depth - 1, rng));
    match kind {
        1 => Tree::Alike(Box::new([a, b])),
        2 => Tree::choice(a, Tree::Truth(rng.bool()), b),
        3 => Tree::choice(a, b, Tree::Truth(rng.bool())).negated(),
        _ => Tree::choice(a, b, c),
    }
}

#[test]
fn a_tree_agrees_with_its_printed_formula_and_only_a_short_row_has_a_fault() {
    let (rng, budget) = (&mut Rng::with_seed(1), Budget::unlimited());
    for round in 0..3000 {
        let (is_text, row) = (round % 4 == 0, round % 3 % 2);
        // The names are those that comprehensions like to bind.
        let coordinates = vec!["x".to_owned(), "i".to_owned()];
        let vocabulary = Vocabulary {
            coordinates,
            row,
            is_text,
            numbers: vec![3, 5],
            letters: vec!['a', 'c'],
            groups: vec![vec!['b', 'e']],
        };
        let grammar = &Grammar::new(&vocabulary);
        let tree = match rng.u8(..6) {
            0 => Tree::Xor(Box::new([
                Tree::Remainder(term(grammar, rng), rng.i64(0..3), 3),
                Tree::Term(term(grammar, rng)),
            ])),
            1 | 2 => condition(grammar, rng.usize(..3), rng),
            _ => Tree::Term(feature(grammar, rng).into()),
        };
        let printed = vocabulary.formula(&tree, &[]);
        let read = parse_formula(printed.source.clone(), &vocabulary.coordinates, &Definitions::default()).unwrap();
        for length in 0..8 {
            let (first, top) = (if is_text { 'a' as i64 } else { 0 }, rng.i64(1..20));
            let items: Vec<i64> = (0..length).map(|_| first + rng.i64(..=top).rem_euclid(top + 1)).collect();
            let example = Example { beside: vec![rng.i64(0..5)], row: items.clone(), value: 0 };
            let mut parts = vec![Position::heap(example.beside[0])];
            parts.insert(
                row,
                match is_text {
                    true => Position::Text(items.iter().map(|&code| code as u8 as char).collect()),
                    false => Position::List(items.into_iter().map(Into::into).collect()),
                },
            );
            let (position, native) = (Position::Mixed(parts), tree.value(&example));
            assert!(native.is_some() || length < 2, "{printed} at {position}");
            for formula in [&printed, &read] {
                let value = match evaluate_formula(formula, &position, &mut budget.meter()) {
                    Err(Halt::Fault(_)) => None,
                    value => value.unwrap().to_i64(),
                };
                assert_eq!(value, native, "{printed} at {position}");
            }
        }
    }
}
