//! What may stay true as play goes on, and what may fall with every move. The prover keeps those that do.

use indexmap::IndexSet;
use sprague_core::game::{Formula, IntExt, Program, joined};

use super::scope::Scope;

const MOST_CONSTANTS: usize = 4;

fn over_positions(program: &Program, texts: impl FnOnce(&Scope, &str, &str) -> Vec<String>) -> Vec<Formula> {
    let scope = Scope { program, names: program.coordinates.clone(), row: program.shape.row().unwrap_or(0) };
    texts(&scope, &scope.names[scope.row], &scope.unused("x")).iter().filter_map(|text| scope.read(text)).collect()
}

pub fn invariants(program: &Program) -> Vec<Formula> {
    over_positions(program, |scope, xs, x| {
        let (mut texts, i) = (vec![format!("len({xs}) > 0")], scope.unused("i"));
        let constants = program.constants().into_iter().filter(|it| it.bits() > 1).take(MOST_CONSTANTS - 1);
        let bounds: Vec<String> =
            constants.map(|it| it.to_string()).chain(["2".to_owned()]).collect::<IndexSet<_>>().into_iter().collect();
        if program.start.is_some() {
            let letters = joined(program.letters(), "");
            texts.extend([format!("len({xs}) > 1"), format!("len({xs}) % 2 == 0")]);
            texts.extend(
                ["> 0".to_owned(), "< 2".to_owned(), format!("in \"{letters}\"")]
                    .map(|test| format!("all({x} {test} for {x} in {xs})")),
            );
            texts.extend(
                ["<", "<=", ">="].map(|sign| format!("all({xs}[{i} - 1] {sign} {xs}[{i}] for {i} in 1..len({xs})-1)")),
            );
            for number in scope.numbers_beside() {
                texts.extend(bounds.iter().map(|bound| format!("{number} < {bound}")));
                texts.extend(["<", "<="].map(|sign| format!("{number} {sign} len({xs})")));
            }
        }
        texts
    })
}

pub fn ranks(program: &Program) -> Vec<Formula> {
    over_positions(program, |scope, xs, x| {
        let mut texts = vec![format!("sum({xs})"), format!("len({xs})")];
        texts.extend(scope.numbers_beside().cloned());
        // This falls when an item is split.
        texts.push(format!("sum({x} - 1 for {x} in {xs} if {x} > 1)"));
        let items: Vec<String> = match program.shape.has_text() {
            true => program.letters().iter().map(|letter| format!("\"{letter}\"")).collect(),
            false => program.constants().iter().map(ToString::to_string).collect(),
        };
        texts.extend(items.iter().take(MOST_CONSTANTS).map(|item| format!("count({xs}, {item})")));
        texts
    })
}
