//! Lemmas on xor. They speak of a few bits only: the highest of each xor that the fact names.

use dashu_base::BitTest;
use sprague_core::budget::Stop;
use sprague_core::game::{Int, IntExt};

use super::refuter::{Property, Refuter};
use super::terms::{Fact, Fold, Function, Node, Terms, root};
use crate::sat::Model;
use crate::structure::{Linear, Var};

const LONGEST_CONSTANT: usize = 8;
const MOST_BRANCHINGS: usize = 6;

/// The numbers whose highest bits are watched.
pub struct Bits(Vec<Linear>);

impl Bits {
    /// For a fact of these parts. Two numbers are equal if their xor is 0, so that is watched too.
    pub fn new(terms: &mut Terms, parts: &[Var]) -> Self {
        let mut parts = parts.to_vec();
        for part in parts.clone() {
            if terms.scope(part).free == 0 && matches!(terms.node(part), Node::Fold(Fold::Best, ..)) {
                let is_attained = terms.instance(part, &Linear::var(part)).0;
                parts.extend(
                    terms.parts_of(is_attained).into_iter().filter(|&it| matches!(terms.node(it), Node::Zero(_))),
                );
            }
        }
        let is_xor = |var: &Var| {
            terms.scope(*var).free == 0
                && matches!(terms.node(*var), Node::Fold(Fold::Xor, ..) | Node::Apply(Function::Xor, _))
        };
        let mut watched: Vec<Linear> = parts.iter().copied().filter(is_xor).map(Linear::var).collect();
        let sides = parts.iter().filter_map(|&part| match terms.node(part) {
            Node::Zero(form) if terms.is_closed(form) => {
                form.vars().filter(is_xor).find_map(|var| Some(vec![Linear::var(var), root(form, var)?]))
            }
            _ => None,
        });
        let sides: Vec<Vec<Linear>> = sides.collect();
        watched.extend(sides.into_iter().map(|sides| terms.apply(Function::Xor, sides)));
        watched.extend(changes(terms, &parts));
        watched.sort();
        watched.dedup();
        Bits(watched)
    }
}

/// For each index that a move has touched, what it gives to the first fold, and the xor of that with what it gives to
/// another.
fn changes(terms: &mut Terms, parts: &[Var]) -> Vec<Linear> {
    let is_fold = |var: &Var| terms.scope(*var).free == 0 && matches!(terms.node(*var), Node::Fold(Fold::Xor, ..));
    let (folds, mut changes) = (Vec::from_iter(parts.iter().copied().filter(is_fold)), Vec::new());
    for &fold in folds.iter().skip(1) {
        let touched = terms.parts_of(Fact { node: fold, is_denied: false }).into_iter().filter_map(|part| {
            let Node::Zero(form) = terms.node(part) else { return None };
            root(form, form.vars().find(|&var| matches!(terms.node(var), Node::Bound(_)))?)
        });
        for index in Vec::from_iter(touched.filter(|index| terms.is_closed(index))) {
            let shares = [folds[0], fold].map(|fold| {
                let (present, value) = terms.instance(fold, &index);
                terms.choice(present, value, Linear::default())
            });
            changes.extend([shares[0].clone(), terms.apply(Function::Xor, shares.into())]);
        }
    }
    changes
}

fn bit(terms: &mut Terms, place: &Linear, number: &Linear, branchings: usize) -> Fact {
    if let Some(constant) = number.as_constant().filter(|it| !it.negative() && it.bits() <= LONGEST_CONSTANT) {
        let ones = (0..constant.bits()).filter(|&at| constant.bit(at));
        let ones: Vec<Fact> = ones.map(|at| terms.equal(place, &Linear::constant(at))).collect();
        return terms.any(ones);
    }
    if let Some((test, numbers)) = terms.branches(number).filter(|_| branchings > 0) {
        let [then, otherwise] = numbers.map(|number| bit(terms, place, &number, branchings - 1));
        return terms.either(test, then, otherwise);
    }
    let digit = terms.apply(Function::Bit, vec![place.clone(), number.clone()]);
    terms.less(&Linear::default(), &digit)
}

/// That the number has a 1 where the other has its highest.
fn has_top_of(terms: &mut Terms, number: &Linear, other: &Linear) -> Fact {
    let place = terms.apply(Function::TopBit, vec![other.clone()]);
    bit(terms, &place, number, MOST_BRANCHINGS)
}

impl Refuter {
    pub(super) fn require_top_bits(&mut self) -> Result<(), Stop> {
        self.bits.0.clone().iter().try_for_each(|number| {
            let clause = [self.terms().equal(number, &Linear::default()), has_top_of(self.terms(), number, number)];
            self.ground.require(clause)?;
            let (terms, one) = (self.terms(), Linear::constant(1));
            let place = terms.apply(Function::TopBit, vec![number.clone()]);
            let clause = [!terms.less(&one, number), !terms.less(&place, &one)];
            self.ground.require(clause)
        })
    }

    pub(super) fn explain_xor(&mut self, var: Var) -> Result<(), Stop> {
        let (itself, zero, watched) = (Linear::var(var), Linear::default(), self.bits.0.clone());
        let operands =
            if let Node::Apply(_, operands) = self.terms().node(var) { operands.clone() } else { Vec::new() };
        for number in &watched {
            let ones = match &operands[..] {
                [] => self.ones_of_fold(var, number),
                _ => operands.iter().map(|operand| has_top_of(self.terms(), operand, number)).collect(),
            };
            let own = has_top_of(self.terms(), &itself, number);
            let is_off = ones.into_iter().fold(own, |parity, one| self.terms().differ(parity, one));
            self.ground.require([!is_off])?;
        }
        let terms = self.terms();
        let (is_zero, is_negative) = (terms.equal(&itself, &zero), terms.less(&itself, &zero));
        let mut clauses = Vec::new();
        if let [a, b] = &operands[..] {
            let (some_negative, are_equal) = ([a, b].map(|it| terms.less(it, &zero)), terms.equal(a, b));
            let some_negative = terms.any(some_negative);
            clauses.extend([vec![!is_negative, some_negative], vec![!terms.differ(is_zero, are_equal)]]);
            for (number, other) in [(a, b), (b, a)] {
                let is_kept = terms.equal(other, &zero);
                clauses.push(vec![!is_kept, terms.equal(&itself, number)]);
                // Of two numbers, the larger has the highest bit in which they differ.
                for (rival, gap) in [(&itself, other), (other, &itself)].into_iter().filter(|it| watched.contains(it.1))
                {
                    let (is_larger, has_top) = (terms.less(rival, number), has_top_of(terms, number, gap));
                    clauses.push(vec![some_negative, terms.equal(gap, &zero), !terms.differ(is_larger, has_top)]);
                }
            }
        } else {
            let witness = Linear::var(terms.unknown());
            let (present, value) = terms.instance(var, &witness);
            clauses.extend([vec![!is_negative, present], vec![!is_negative, terms.less(&value, &zero)]]);
        }
        clauses.into_iter().try_for_each(|clause| self.ground.require(clause))
    }

    /// Facts of which an odd number hold exactly when the fold has the highest bit of the number.
    fn ones_of_fold(&mut self, fold: Var, number: &Linear) -> Vec<Fact> {
        let (at_named, rest) = self.split(&|terms, index| {
            let (present, value) = terms.instance(fold, index);
            let has_top = has_top_of(terms, &value, number);
            (terms.all([present, has_top]), Linear::constant(1))
        });
        self.topics.extend(rest.vars().map(|var| (var, number.clone())));
        at_named.into_iter().map(|term| term.0).chain([self.terms().is_odd(&rest)]).collect()
    }

    /// Rules out a model that gives a wrong bit to 0 or 1. Says whether it was one.
    pub(super) fn mend_bits(&mut self, model: &Model) -> Result<bool, Stop> {
        let wrong = self.ground.met.iter().filter_map(|&var| {
            let Node::Apply(Function::Bit, arguments) = self.ground.terms.node(var) else { return None };
            let [place, number, digit] = [&arguments[0], &arguments[1], &Linear::var(var)].map(|it| model.value(it));
            let is_wrong =
                (Int::ZERO..=Int::ONE).contains(&number) && digit.is_one() != (number.is_one() && place.is_zero());
            is_wrong.then(|| (var, arguments.clone(), Linear::constant(number)))
        });
        let mut wrong: Vec<(Var, Vec<Linear>, Linear)> = wrong.collect();
        wrong.retain(|(var, _, constant)| self.settled.insert((Linear::var(*var) - constant.clone(), Property::Zero)));
        for (var, arguments, constant) in &wrong {
            let terms = self.terms();
            let (is_set, should_be) =
                (terms.less(&Linear::default(), &Linear::var(*var)), bit(terms, &arguments[0], constant, 0));
            let clause = [!terms.equal(&arguments[1], constant), !terms.differ(is_set, should_be)];
            self.ground.require(clause)?;
        }
        Ok(!wrong.is_empty())
    }
}
