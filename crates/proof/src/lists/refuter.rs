//! Shows that no list makes a fact true.
//!
//! The few indices that the fact speaks of are *named*. A sum is its terms at those, plus one number for the rest of
//! the list. What ties these numbers together comes from witness lemmas: if a combination of them is positive, so is
//! its term at some other index, a *stranger*. Every lemma is true of every list, so only success depends on the choice.

use rustc_hash::{FxHashMap, FxHashSet};
use sprague_core::budget::{Budget, Meter, Stop};
use sprague_core::game::IntExt;

use super::bits::Bits;
use super::folds::Substitution;
use super::ground::Ground;
use super::terms::{Fact, Fold, Function, MOST_NODES, Node, Terms, root};
use crate::sat::Model;
use crate::structure::{Linear, Var};

const MOST_NAMED: usize = 40;
const MOST_STRANGERS: usize = 200;
/// Among more sums than this, only pairs are combined.
const MOST_FOR_TRIPLES: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Property {
    Positive,
    Odd,
    Zero,
}

pub struct Refuter {
    pub(super) ground: Ground,
    /// For each named index, that it differs from the earlier ones.
    is_first: Vec<Fact>,
    /// The stranger at which the terms of sums are kept.
    anyone: Var,
    /// Each sum over the rest, and its term. The first counts the indices of the list.
    rests: Vec<(Var, Linear)>,
    /// For those that count a bit, which one. Counts of different bits say nothing of each other.
    pub(super) topics: FxHashMap<Var, Linear>,
    /// What has had its lemma. A rounded model may break one again.
    pub(super) settled: FxHashSet<(Linear, Property)>,
    /// Each best index, and how many of the named indices and strangers it has been compared with.
    bests: Vec<(Var, usize)>,
    /// How many of the terms that were met have their lemmas.
    explained: usize,
    pub(super) bits: Bits,
}

/// True only if no list, no coordinates and no values of the unknowns make the fact hold.
pub fn is_impossible(terms: &Terms, fact: Fact, budget: &Budget) -> Result<bool, Stop> {
    let meter = &mut budget.meter();
    meter.spend(8 * terms.len() as u64)?;
    match Refuter::new(terms, fact).and_then(|mut refuter| refuter.refute(meter)) {
        Err(Stop::Digits) => Ok(false),
        decided => decided,
    }
}

/// Those that the list is read at, and those at which the term of a fold changes its formula.
fn named_indices(terms: &mut Terms, parts: &[Var]) -> Vec<Linear> {
    let outside = [Linear::constant(-1), terms.apply(Function::Length, Vec::new())];
    let mut named = Vec::new();
    for &part in parts {
        let roots = |form: &Linear| {
            let bound = form.vars().filter(|&var| matches!(terms.node(var), Node::Bound(_)));
            bound.filter_map(|var| root(form, var)).collect::<Vec<_>>()
        };
        let found = match terms.node(part) {
            Node::Apply(Function::Item, index) => index.clone(),
            Node::Fold(Fold::Best, ..) => vec![Linear::var(part)],
            Node::Zero(form) => roots(form),
            Node::AtLeastZero(form) => {
                let sides = [roots(form), roots(&form.clone().plus(1))].concat();
                if sides.iter().any(|side| outside.contains(side)) { Vec::new() } else { sides }
            }
            _ => Vec::new(),
        };
        for index in found {
            if terms.is_closed(&index) && !named.contains(&index) {
                named.push(index);
            }
        }
    }
    named
}

impl Refuter {
    fn new(terms: &Terms, fact: Fact) -> Result<Self, Stop> {
        let (parts, mut terms) = (terms.parts_of(fact), terms.clone());
        let named = named_indices(&mut terms, &parts);
        if named.len() > MOST_NAMED {
            return Err(Stop::Digits);
        }
        let is_first = (0..named.len()).map(|at| {
            let repeats: Vec<Fact> = named[..at].iter().map(|earlier| terms.equal(earlier, &named[at])).collect();
            !terms.any(repeats)
        });
        let (is_first, anyone, bits) = (is_first.collect(), terms.unknown(), Bits::new(&mut terms, &parts));
        (terms.named, terms.strangers) = (named, vec![anyone]);
        let (rests, topics, settled, bests) = Default::default();
        let mut refuter =
            Refuter { ground: Ground::new(terms), is_first, anyone, rests, topics, settled, bests, explained: 0, bits };
        refuter.ground.require([fact])?;
        refuter.require_top_bits()?;
        if parts.iter().any(|&part| matches!(refuter.terms().node(part), Node::Fold(Fold::Sum | Fold::Xor, ..))) {
            let length = refuter.terms().apply(Function::Length, Vec::new());
            refuter.require_sum(&length, &|terms, index| {
                (terms.between(&Linear::default(), index, &length.clone().plus(-1)), Linear::constant(1))
            })?;
        }
        Ok(refuter)
    }

    pub(super) fn terms(&mut self) -> &mut Terms {
        &mut self.ground.terms
    }

    fn refute(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        loop {
            self.explain(meter)?;
            let Some(model) = self.ground.problem.solve(meter)? else { return Ok(true) };
            meter.spend(32 * self.ground.met.len() as u64)?;
            if !self.mend_functions(&model)? && !self.add_witnesses(&model, meter)? {
                return Ok(false);
            }
        }
    }

    /// The terms of a sum at the named indices, each with the fact that it counts, and the sum of all others.
    pub(super) fn split(
        &mut self,
        term: &dyn Fn(&mut Terms, &Linear) -> (Fact, Linear),
    ) -> (Vec<(Fact, Linear)>, Linear) {
        let terms = &mut self.ground.terms;
        let at_named = terms.named.clone().into_iter().zip(&self.is_first).map(|(index, &is_first)| {
            let (present, value) = term(terms, &index);
            (terms.all([is_first, present]), value)
        });
        let at_named = at_named.collect();
        let (present, value) = term(terms, &Linear::var(self.anyone));
        let general = terms.choice(present, value, Linear::default());
        let rest = self.rests.iter().find(|rest| rest.1 == general).map(|rest| rest.0).unwrap_or_else(|| {
            self.rests.push((terms.unknown(), general));
            self.rests[self.rests.len() - 1].0
        });
        (at_named, Linear::var(rest))
    }

    fn require_sum(&mut self, sum: &Linear, term: &dyn Fn(&mut Terms, &Linear) -> (Fact, Linear)) -> Result<(), Stop> {
        let (at_named, mut total) = self.split(term);
        for (counts, value) in at_named {
            total = total + self.terms().choice(counts, value, Linear::default());
        }
        let agrees = self.terms().equal(sum, &total);
        self.ground.require([agrees])
    }

    /// Adds what is always wanted of the folds and xors, also of those that this brings in.
    fn explain(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        loop {
            let before = self.ground.terms.len();
            while let Some(&var) = self.ground.met.get(self.explained) {
                self.explained += 1;
                match self.ground.terms.node(var) {
                    Node::Fold(Fold::Best, ..) => self.bests.push((var, 0)),
                    Node::Fold(Fold::Sum, ..) => self.require_sum(&Linear::var(var), &|it, at| it.instance(var, at))?,
                    Node::Fold(Fold::Xor, ..) | Node::Apply(Function::Xor, _) => self.explain_xor(var)?,
                    _ => {}
                }
                self.within_size()?;
            }
            self.compare_bests()?;
            meter.spend(200 * (self.ground.terms.len() - before) as u64)?;
            if self.explained == self.ground.met.len() {
                return Ok(());
            }
        }
    }

    fn within_size(&self) -> Result<(), Stop> {
        let terms = &self.ground.terms;
        if terms.len() > 2 * MOST_NODES || terms.strangers.len() > MOST_STRANGERS { Err(Stop::Digits) } else { Ok(()) }
    }

    /// If a fold applies anywhere, it applies at its best index, and with no smaller value.
    fn compare_bests(&mut self) -> Result<(), Stop> {
        let terms = &self.ground.terms;
        let strangers = terms.strangers[1..].iter().copied().map(Linear::var);
        // Index 0 shows that a list which is not empty has an item.
        let indices: Vec<Linear> = terms.named.iter().cloned().chain([Linear::default()]).chain(strangers).collect();
        for at in 0..self.bests.len() {
            let (best, done) = (self.bests[at].0, std::mem::replace(&mut self.bests[at].1, indices.len()));
            let (is_attained, largest) = self.terms().instance(best, &Linear::var(best));
            for index in &indices[done..] {
                let (present, value) = self.terms().instance(best, index);
                let is_beaten = self.terms().less(&largest, &value);
                self.ground.require([!present, is_attained])?;
                self.ground.require([!present, !is_beaten])?;
            }
            self.within_size()?;
        }
        Ok(())
    }

    /// Rules out a model in which a function has two values, or a stranger is named. Says whether it was one.
    fn mend_functions(&mut self, model: &Model) -> Result<bool, Stop> {
        let (mut pairs, terms) = (self.ground.incongruent(model), &self.ground.terms);
        pairs.retain(|&[one, other]| self.settled.insert((Linear::var(one) - Linear::var(other), Property::Zero)));
        let strangers = terms.strangers[1..].iter().copied().map(Linear::var);
        let gaps = strangers.flat_map(|stranger| terms.named.iter().map(move |index| stranger.clone() - index.clone()));
        let mut gaps: Vec<Linear> = gaps.filter(|gap| model.value(gap).is_zero()).collect();
        // A stranger's own place seldom matters, and keeping it apart is costly, so that comes last.
        gaps.retain(|gap| pairs.is_empty() && self.settled.insert((gap.clone(), Property::Zero)));
        let is_mended = self.mend_bits(model)? || !pairs.is_empty() || !gaps.is_empty();
        pairs.into_iter().try_for_each(|pair| self.ground.require_congruence(pair))?;
        for gap in gaps {
            let is_named = self.ground.is_zero(gap)?;
            self.ground.problem.require([!is_named]);
        }
        Ok(is_mended)
    }

    /// Adds the simplest witness lemmas that are new and whose premise the model meets. Says whether there were any.
    fn add_witnesses(&mut self, model: &Model, meter: &mut Meter) -> Result<bool, Stop> {
        let singles: Vec<Linear> = self.rests.iter().map(|rest| Linear::var(rest.0)).collect();
        let less_one = |forms: &[Linear]| {
            let clash =
                |a: Var, b: Var| a == b || self.topics.get(&a).zip(self.topics.get(&b)).is_some_and(|(a, b)| a != b);
            let apart = |form: &Linear, other: &Linear| !form.vars().any(|a| other.vars().any(|b| clash(a, b)));
            let pairs = forms.iter().flat_map(|form| singles.iter().map(move |other| (form, other)));
            pairs.filter(|(form, other)| apart(form, other)).map(|(form, other)| form.clone() - other.clone()).collect()
        };
        let pairs: Vec<Linear> = less_one(&singles);
        let triples = if singles.len() <= MOST_FOR_TRIPLES { less_one(&pairs) } else { Vec::new() };
        use Property::*;
        for (forms, property) in
            [(&singles, Positive), (&pairs, Positive), (&singles, Odd), (&pairs, Odd), (&triples, Positive)]
        {
            let mut is_added = false;
            for form in forms {
                meter.spend(32)?;
                let value = model.value(form);
                let is_turned = if property == Odd { form.terms()[0].1.negative() } else { value.negative() };
                let form = if is_turned { -form.clone() } else { form.clone() };
                let is_met = if property == Odd { value.floor_mod(&2.into()).is_one() } else { !value.is_zero() };
                if is_met && self.settled.insert((form.clone(), property)) {
                    self.require_witness(&form, property)?;
                    is_added = true;
                }
            }
            if is_added {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// If a combination of the rests has the property, so has its term at a new stranger.
    fn require_witness(&mut self, total: &Linear, property: Property) -> Result<(), Stop> {
        let terms = &mut self.ground.terms;
        let stranger = terms.unknown();
        terms.strangers.push(stranger);
        let there = &mut Substitution::new(self.anyone, Linear::var(stranger));
        let general = self.rests.iter().fold(total.clone(), |form, (rest, term)| form.substitute(*rest, term));
        let [premise, conclusion] = [total.clone(), there.number(&general, terms)].map(|form| {
            if property == Property::Odd { terms.is_odd(&form) } else { terms.less(&Linear::default(), &form) }
        });
        let (others, is_inside) = (Linear::var(self.rests[0].0), there.number(&self.rests[0].1, terms));
        let is_uncounted = terms.less(&others, &is_inside);
        self.ground.require([!premise, conclusion])?;
        self.ground.require([!is_uncounted])?;
        self.within_size()
    }
}
