//! For a range of each of some parameters at once: they become coordinates that no move changes, and the law of that
//! game is proved by induction.

use std::ops::RangeInclusive;
use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::formula::{Specialisation, specialised};
use sprague_core::game::{Clause, Comparison, Effect, Expr, ExprKind, Formula, Game, Int, Rule, Span};

use super::ByInduction;
use crate::law::{Domain, Form, Measure, Proof};
use crate::prover::{Attempt, Derivation, Method, Prover};

pub struct ByLifting<'a> {
    /// It may use these parameters, and no other, nor any helper.
    pub body: &'a Expr,
    pub measure: Measure,
    /// Parameters by their places, with natural numbers as their values.
    pub ranges: &'a [(usize, RangeInclusive<Int>)],
}

impl Method for ByLifting<'_> {
    fn attempt(&self, prover: &mut Prover, budget: &Budget) -> Result<Attempt<Derivation>, Stop> {
        let ByLifting { body, measure, ranges } = *self;
        let (game, symbolic) = (&prover.game, Vec::from_iter(ranges.iter().map(|range| range.0)));
        let specialisation = Specialisation { length: None, symbolic: &symbolic };
        let program = game.program().filter(|_| ranges.iter().all(|(_, range)| *range.start() >= Int::ZERO));
        let Some((own, mut lifted)) = program.and_then(|own| Some((own, specialised(own, specialisation, budget)?)))
        else {
            return Attempt::open("the parameters cannot be taken as coordinates");
        };
        let arity = own.coordinates.len();
        for (slot, (_, range)) in (arity..).zip(ranges) {
            let is_outside = Expr::any([
                Expr::slot(slot).compare(Comparison::Less, range.start()),
                Expr::slot(slot).compare(Comparison::Greater, range.end()),
            ]);
            lifted.rules.push(Rule {
                clauses: vec![Clause::If(is_outside)],
                effect: Effect::Illegal,
                span: Span::default(),
            });
        }
        let mut claim = body.clone().at(&Vec::from_iter((0..arity).map(Expr::slot)), lifted.coordinates.len());
        claim.replace(&|kind| match *kind {
            ExprKind::Param(param) => Some(Expr::slot(arity + symbolic.iter().position(|&at| at == param)?)),
            _ => None,
        });
        let form = &Form::Formula(Arc::new(Formula::new(claim, &lifted.coordinates, &[])), measure);
        let mut lifted = Prover::new(&Game { rules: Arc::new(lifted), ..game.clone() }, budget);
        Ok(match lifted.prove(&ByInduction { form, measure, ranking: None }, budget)? {
            Attempt::Proved(law) => Attempt::Proved(Derivation {
                measure,
                form: Form::Formula(
                    Arc::new(Formula::new(body.clone(), &own.coordinates, &own.definitions.params)),
                    measure,
                ),
                proof: Proof::Lifting(Arc::new(Domain::across(game, ranges))),
                reasoning: ["The parameters are taken as coordinates that no move changes.".to_owned()]
                    .into_iter()
                    .chain(law.reasoning().iter().cloned())
                    .collect(),
            }),
            Attempt::Refuted(failures) => Attempt::Refuted(failures),
            Attempt::Open(reason) => Attempt::Open(reason),
        })
    }
}
