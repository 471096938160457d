//! A `start`, and numbers beside a list, against the same games written without them.

use std::time::Duration;

use sprague::{Cell, Lists, Method, Outcome, Position};

use crate::constructs::{by, game, seeds};
use crate::expressions::Expressions;

/// Without a `start`, the input is a position whose one move leads to what it stands for, and so has the other outcome.
#[test]
fn a_start_plays_as_what_it_stands_for() {
    let mut laws = 0;
    for mut rng in seeds().take(60) {
        let amounts = ["1..n", "1..3", "{1, 4}", "squares(n)"][rng.usize(..4)];
        let mut writer = Expressions::new(&mut rng, &["a", "b"], None);
        let (first, second, guard) = (writer.number(2), writer.number(1), writer.condition(1));
        let parts = [format!("abs({first}) % 30"), format!("abs({second})")];
        let parts = &parts[..rng.usize(1..=2)];
        let result = |shape: fn(&String) -> String| parts.iter().map(shape).collect::<Vec<_>>().join(", ");
        let rules =
            format!("start (a, b) -> split({}) if {guard}; n -> n - k for k in {amounts}", result(String::clone));
        let plain = game(&format!(
            "(0, a, b) -> split({}); (0, a, b) -> illegal if not ({guard}); (1, n, _) -> (1, n - k, 0) for k in {amounts}",
            result(|part| format!("(1, {part}, 0)"))
        ));
        let (started, truth) = (game(&rules), plain.outcomes(0..=4, &by(Method::Brute)).unwrap());
        let truth: Vec<Cell> = truth.cells().take(25).map(reversed).collect();
        for method in [Method::Auto, Method::Brute] {
            assert!(started.outcomes(0..=4, &by(method)).unwrap().cells().eq(truth.iter().cloned()), "{rules}");
        }
        let brief = by(Method::Auto).effort(Duration::from_millis(50));
        let Some(formula) = started.analyze_outcomes(&brief).ok().and_then(|it| it.outcome_law?.formula) else {
            continue;
        };
        if !formula.starts_with("def ") {
            let claim = game(&format!("(a, b) -> illegal if not ({guard}); (a, b) -> win if {formula}"));
            assert!(
                claim.outcomes(0..=4, &by(Method::Brute)).unwrap().cells().map(reversed).eq(truth),
                "{rules}: {formula}"
            );
            laws += 1;
        }
    }
    assert!(laws > 10, "only {laws} laws were compared");
}

fn reversed(cell: Cell) -> Cell {
    match cell {
        Cell::Outcome(outcome) => Cell::Outcome(if outcome == Outcome::Win { Outcome::Lose } else { Outcome::Win }),
        other => other,
    }
}

#[test]
fn a_number_beside_a_list_plays_as_its_first_item_would() {
    for mut rng in seeds().take(60) {
        let mut writer = Expressions::new(&mut rng, &["xs[i]", "top", "i"], Some("xs"));
        let (next, guard) = (format!("{} % 3", writer.number(2)), writer.condition(2));
        let (after, clauses) = ("replace(xs, i, xs[i] - 1)", format!("for i in 0..len(xs)-1 if {guard}"));
        let rules = format!("(xs: list, top) -> ({after}, {next}) {clauses}");
        let plain = game(&format!("ys: list -> [{next}] + {after} let top = ys[0] let xs = ys[1..] {clauses}"));
        let table = game(&rules).table_of_lists(&Lists::of(0..=2).length(2), &by(Method::Auto)).unwrap();
        for (position, cell) in table.positions().unwrap().iter().zip(table.cells()) {
            let Position::Mixed(parts) = position else { panic!("{position} is not mixed") };
            let [Position::List(items), Position::Heap(top)] = &parts[..] else { panic!("{position} is misshapen") };
            let list = Position::List([std::slice::from_ref(top), items].concat());
            let truth = plain.solve([list], &by(Method::Brute)).unwrap().grundy.unwrap().0;
            assert_eq!(cell, Cell::Grundy(truth), "{rules} at {position}");
        }
    }
}
