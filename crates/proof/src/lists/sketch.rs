//! What a proof about lists needs beside its law. None of it is trusted.

use serde::{Deserialize, Serialize};
use sprague_core::game::{Clause, Formula, Program, Source};
use sprague_core::syntax::parse_formula;

/// Says which move to make: a rule, by its place, and a formula for the member of each of its loops.
#[derive(Clone, Debug)]
pub struct Hint {
    pub rule: usize,
    /// Over the names that [`names_at`] gives.
    pub choices: Vec<Formula>,
}

#[derive(Clone, Debug, Default)]
pub struct Sketch {
    pub hints: Vec<Hint>,
    /// Conditions that may hold wherever play can come.
    pub invariants: Vec<Formula>,
    /// Numbers that moves may lower.
    pub ranking: Vec<Formula>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredSketch {
    hints: Vec<(usize, Vec<String>)>,
    invariants: Vec<String>,
    ranking: Vec<String>,
}

/// For each loop of a rule, the names that are bound before it, and last `target`, the value that the move is to reach.
/// A name that would hide another gets underscores.
pub fn names_at(program: &Program, rule: usize) -> Vec<Vec<String>> {
    let with = |names: &[String], name: &str| [names, &[program.definitions.free_name(name, names)]].concat();
    let (mut names, mut scopes) = (program.coordinates.clone(), Vec::new());
    for clause in program.rules.get(rule).into_iter().flat_map(|rule| &rule.clauses) {
        scopes.extend(matches!(clause, Clause::For(..)).then(|| with(&names, "target")));
        if let Clause::For(binder, _) | Clause::Let(binder, _) = clause {
            names = binder.names.iter().fold(names, |names, name| with(&names, name));
        }
    }
    scopes
}

impl Sketch {
    pub(crate) fn stored(&self) -> StoredSketch {
        let texts = |formulas: &[Formula]| formulas.iter().map(Formula::to_string).collect();
        let hints = self.hints.iter().map(|hint| (hint.rule, texts(&hint.choices))).collect();
        StoredSketch { hints, invariants: texts(&self.invariants), ranking: texts(&self.ranking) }
    }
}

impl StoredSketch {
    pub(crate) fn read(&self, program: &Program) -> Option<Sketch> {
        let parsed = |text: &String, names: &[String]| {
            parse_formula(Source::new("the certificate", text), names, &program.definitions).ok()
        };
        let all = |texts: &[String]| texts.iter().map(|it| parsed(it, &program.coordinates)).collect::<Option<_>>();
        let hints = self.hints.iter().map(|(rule, choices)| {
            let choices = choices.iter().zip(names_at(program, *rule)).map(|(text, names)| parsed(text, &names));
            Some(Hint { rule: *rule, choices: choices.collect::<Option<_>>()? })
        });
        Some(Sketch {
            hints: hints.collect::<Option<_>>()?,
            invariants: all(&self.invariants)?,
            ranking: all(&self.ranking)?,
        })
    }
}
