//! By induction over lists or texts of every length.

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::joined;

use super::induction::step_in_words;
use crate::law::{Form, Measure, Proof};
use crate::lists::{Shown, Sketch, induction};
use crate::prover::{Attempt, Derivation, Method, Prover};

/// It never refutes.
pub struct ByListInduction<'a> {
    pub form: &'a Form,
    pub measure: Measure,
    pub sketch: &'a Sketch,
}

impl Method for ByListInduction<'_> {
    fn attempt(&self, prover: &mut Prover, budget: &Budget) -> Result<Attempt<Derivation>, Stop> {
        let (&ByListInduction { form, measure, sketch }, misere) = (self, prover.game.misere);
        let program = prover.game.program().filter(|program| program.shape.row().is_some());
        let (Some(program), Form::Formula(formula, gives)) = (program, form) else {
            return Attempt::open("this is no formula about a list or a text");
        };
        let mut all = sketch.invariants.iter().chain(&sketch.ranking).chain([&**formula]);
        if measure == Measure::Grundy && (misere || *gives != measure)
            || all.any(|formula| formula.coordinates.len() != program.coordinates.len())
        {
            return Attempt::open("the formula does not tell this of these positions");
        }
        let Shown { sketch, deciding_item } =
            match induction((program, misere), (formula, *gives), measure, sketch, budget)? {
                Ok(shown) => shown,
                Err(reason) => return Attempt::open(reason),
            };
        let mut reasoning =
            vec![format!("It holds for every length, by induction: {}.", step_in_words(measure, misere))];
        if !sketch.invariants.is_empty() {
            let why = if program.start.is_some() { "play comes nowhere else" } else { "the rules fail elsewhere" };
            reasoning.push(format!("It speaks of the positions with {}; {why}.", joined(&sketch.invariants, " and ")));
        }
        let item = deciding_item.map(|which| format!("the {which} item that it changes"));
        let ranks: Vec<String> = sketch.ranking.iter().map(ToString::to_string).chain(item).collect();
        reasoning.push(match &ranks[..] {
            [] => "Play ends, since there are no moves.".to_owned(),
            _ => format!("Play always ends, since every move lowers {}.", ranks.join(", or keeps that and lowers ")),
        });
        Ok(Attempt::Proved(Derivation {
            measure,
            form: form.clone(),
            proof: Proof::Lists(Arc::new(sketch)),
            reasoning,
        }))
    }
}
