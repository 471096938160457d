//! Printing, normal forms and rewritings against the interpreter.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::{Normal, Specialisation, specialised};
use crate::budget::Budget;
use crate::eval::evaluate_formula;
use crate::game::{Definitions, Formula, Int, Position, Program, Source};
use crate::search::each_move;
use crate::syntax::{parse_formula, parse_program};

fn formula(text: &str) -> Formula {
    parse_formula(Source::new("test", text), &["a", "b"].map(String::from), &Definitions::default()).unwrap()
}

fn values(formula: &Formula) -> Vec<Option<Int>> {
    let budget = Budget::unlimited();
    (0..25).map(|at| evaluate_formula(formula, &Position::at([at / 5, at % 5]), &mut budget.meter()).ok()).collect()
}

/// Fully bracketed, over the names in scope.
fn random_text(rng: &mut Rng, names: &[&str], depth: u8) -> String {
    const TEMPLATES: [&str; 30] = [
        "$ + $",
        "$ - $",
        "$ * $",
        "$ / $",
        "$ % $",
        "$ ** 2",
        "2 ** ($ % 3)",
        "-$",
        "$ & $",
        "$ | $",
        "$ xor $",
        "$ << 1",
        "$ >> 1",
        "$ < $",
        "$ == $",
        "$ >= $",
        "$ != $",
        "$ < $ <= $",
        "not $",
        "$ and $",
        "$ or $",
        "if $ then $ else $",
        "abs($)",
        "min($, $)",
        "[$, $][$ % 2]",
        "$ in {$, 2..3}",
        "$ not in $..inf",
        "sum(# for k in 0..($ % 3) if #)",
        "len({# for k in [$, $]})",
        "f($, $)",
    ];
    if depth == 0 {
        return rng.choice(names.iter().chain(&["0", "1", "2"]).collect::<Vec<_>>()).unwrap().to_string();
    }
    let mut text = String::from("(");
    for sign in rng.choice(TEMPLATES).unwrap().chars() {
        let inner = rng.u8(..depth);
        match sign {
            '$' => text += &random_text(rng, names, inner),
            '#' => text += &random_text(rng, &[names, &["k"]].concat(), inner),
            _ => text.push(sign),
        }
    }
    text + ")"
}

fn random_formula(rng: &mut Rng, depth: u8) -> Formula {
    formula(&format!("def f(x, y) = sum(x * k - y for k in 1..2); {}", random_text(rng, &["a", "b"], depth)))
}

#[test]
fn a_printed_tree_reads_back_as_the_same() {
    let mut rng = Rng::with_seed(1);
    for tree in (0..3000).map(|_| random_formula(&mut rng, 4)) {
        // These names clash with those that the tree binds.
        let printed = tree.renamed(&["k", "x"].map(String::from));
        let read = parse_formula(printed.source.clone(), &printed.coordinates, &Definitions::default()).unwrap();
        assert_eq!(values(&read), values(&tree), "{} as {}", tree.source.text, printed.source.text);
        assert_eq!(read.map(|body| body).source.text, printed.source.text);
    }
}

#[test]
fn trees_with_one_normal_form_have_the_same_values() {
    let (mut rng, mut seen, mut compared) = (Rng::with_seed(2), BTreeMap::<Normal, Formula>::new(), 0);
    for tree in (0..12_000).map(|_| random_formula(&mut rng, 2)) {
        let Some(normal) = Normal::of_formula(&tree) else { continue };
        let first = seen.entry(normal).or_insert_with(|| tree.clone());
        let agree = values(first).into_iter().zip(values(&tree)).all(|(a, b)| a.is_none() || b.is_none() || a == b);
        assert!(agree, "{} and {}", first.source.text, tree.source.text);
        compared += usize::from(first.source.text != tree.source.text);
    }
    assert!(compared > 2000, "{compared}");
}

#[test]
fn spelling_does_not_show_in_the_normal_form() {
    let normal = |text| Normal::of_formula(&formula(text)).unwrap();
    let wythoff = normal("min(a, b) == (abs(a - b) + isqrt(5 * (a - b)**2)) / 2");
    for text in [
        "min(a,b)==(abs(a-b)+isqrt(5*(a-b)**2))/2",
        "(isqrt((b-a)*(b-a)*5) + abs(b-a)) >> 1 == min(b, a)",
        "def phi(d) = (abs(d) + isqrt(5*d*d)) // 2; not (min(a, b) - phi(b - a))",
    ] {
        assert_eq!(normal(text), wythoff, "{text}");
    }
    assert_ne!(normal("def isqrt(x) = x; min(a, b) == (abs(a - b) + isqrt(5 * (a - b)**2)) / 2"), wythoff);
    let halving = |base| format!("def g(n) = if n < 1 then {base} else 1 + g(n / 2); g(a)");
    let renamed = "def h(m) = if m >= 1 then h(m >> 1) + 1 else 0; h(a)";
    assert_eq!(normal(renamed), Normal::of_formula(&formula(&halving(0))).unwrap());
    assert_ne!(normal(renamed), Normal::of_formula(&formula(&halving(1))).unwrap());
}

#[test]
fn a_tree_that_unfolds_without_measure_has_no_normal_form() {
    let doubling: String = (1..60).map(|at| format!("def f{at}(x) = f{}(min(x, x)) * f{0}(x); ", at - 1)).collect();
    assert_eq!(Normal::of_formula(&formula(&format!("def f0(x) = x + 1; {doubling}f59(a)"))), None);
}

fn options(program: &Program, position: &Position) -> BTreeSet<Vec<Vec<Int>>> {
    let mut options = BTreeSet::new();
    let mut note = |parts: &[Position]| options.insert(parts.iter().map(|part| part.numbers().to_vec()).collect());
    each_move(program, position, &Budget::unlimited(), &mut |parts, _| {
        note(parts);
        Ok(())
    })
    .unwrap();
    options
}

#[test]
fn symbolic_parameters_and_generalised_numbers_give_the_moves_of_each_setting() {
    let rules = |k: u8| {
        format!(
            "param k = {k}; param m = 2 * k + 1; param fixed = 2; def step(t) = t + k; \
             n -> n - t for t in k..m if t != fixed; n -> split(n - step(1), 1); n -> end if n == step(m)"
        )
    };
    let budget = Budget::unlimited();
    let program = |text: String| parse_program(Source::new("test", text), &[], &budget).unwrap();
    let own = program(rules(3));
    let lifted = specialised(&own, Specialisation { length: None, symbolic: &[0] }, &budget).unwrap();
    let general = program("n -> n - t for t in 1..77".to_owned()).generalised(&[77.into()]);
    for (k, n) in (1..6u8).flat_map(|k| (0..25u8).map(move |n| (k, n))) {
        let (heap, setting) = (Position::heap(n), [(0, Int::from(k).into())]);
        let expected = options(&program(rules(k)), &heap);
        assert_eq!(options(&own.with_params(setting.clone(), &budget).unwrap(), &heap), expected);
        let with_k = |parts: &Vec<Vec<Int>>| parts.iter().map(|part| vec![part[0].clone(), k.into()]).collect();
        assert_eq!(options(&lifted, &Position::at([n, k])), expected.iter().map(with_k).collect());
        assert_eq!(options(&general.with_params(setting, &budget).unwrap(), &heap).len(), n.min(k).into());
    }
}
