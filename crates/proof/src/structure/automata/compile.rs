//! Turns predicates into automata.

use std::collections::BTreeSet;

use dashu_base::Abs;
use sprague_core::budget::{Budget, Stop, Work, deeper};
use sprague_core::game::{Amounts, IntExt, Sequence};

use super::preimage::preimage;
use super::reading::{Reading, Test, small};
use super::{Dfa, Numeration, atoms};
use crate::structure::{Atom, Fact, Linear, Predicate, Statistic, Var, cases};

/// A larger constant gets a track of its own, which costs a state for each digit instead of for each unit.
const LARGEST_INLINE_CONSTANT: u16 = 200;
const LARGEST_MODULUS: i64 = 1 << 20;
/// Bound variables are renamed to numbers from here on, above any that a caller uses.
const FIRST_BOUND: Var = usize::MAX / 2;

/// Whether automata in this numeration can read the atom.
pub fn suits(atom: &Atom, numeration: Numeration) -> bool {
    match atom {
        Atom::AtLeastZero(_) | Atom::Zero(_) | Atom::Multiple(..) => true,
        Atom::Count(Statistic::TrailingZeros { base }, ..) => numeration == Numeration::Base(*base),
        Atom::Bits(..) | Atom::Count(..) => numeration == Numeration::BINARY,
        Atom::Fact(Fact::Place(statistic), _) => statistic.base().map(Numeration::Base) == Some(numeration),
        Atom::Fact(Fact::Beatty { t }, _) => numeration == Numeration::Recurrent { a: *t, b: 1 },
        Atom::Fact(..) => false,
        Atom::Member(_, set) => set.sequences().iter().all(|sequence| stride(sequence, numeration).is_some()),
    }
}

/// How many places apart the sequence's members are, if they are all the same multiple of a place.
fn stride(sequence: &Sequence, numeration: Numeration) -> Option<usize> {
    match (sequence, numeration) {
        (Sequence::Fibonacci, Numeration::ZECKENDORF) => Some(1),
        (Sequence::Geometric { base, .. }, Numeration::Base(_)) => {
            numeration.places().take_while(|place| place <= base).position(|place| place == *base)
        }
        _ => None,
    }
}

/// Those of the `wanted` numerations in which all the predicates can be read.
pub fn suitable_numerations(
    predicates: &[&Predicate],
    wanted: impl IntoIterator<Item = Numeration>,
) -> Vec<Numeration> {
    let mut suitable: Vec<Numeration> = wanted.into_iter().collect();
    for predicate in predicates {
        predicate.each_atom(&mut |atom| suitable.retain(|&numeration| suits(atom, numeration)));
    }
    suitable
}

pub struct Compiler<'a> {
    pub numeration: Numeration,
    pub budget: &'a Budget,
    unused: Var,
}

impl<'a> Compiler<'a> {
    pub fn new(numeration: Numeration, budget: &'a Budget) -> Self {
        Compiler { numeration, budget, unused: FIRST_BOUND }
    }

    pub fn fresh(&mut self) -> Var {
        self.unused += 1;
        self.unused
    }

    /// An atom that does not suit the numeration would need endless states, and so stops with [`Stop::Memory`].
    pub fn compile(&mut self, predicate: &Predicate) -> Result<Dfa, Stop> {
        self.compile_with(predicate, &Linear::var)
    }

    /// With the free variables replaced.
    pub fn compile_with(&mut self, predicate: &Predicate, replace: &dyn Fn(Var) -> Linear) -> Result<Dfa, Stop> {
        let predicate = self.substituted(predicate, replace);
        self.predicate(predicate)
    }

    /// Accepts when some values of the `hidden` variables make all the automata accept.
    pub fn join(&self, mut parts: Vec<Dfa>, hidden: &[Var]) -> Result<Dfa, Stop> {
        let conjoin = |mut parts: Vec<Dfa>| {
            parts.sort_by_key(|part| (part.tracks.len(), part.states()));
            let mut parts = parts.into_iter();
            let first = parts.next().unwrap_or_else(|| Dfa::truth(self.numeration, true));
            parts.try_fold(first, |all, part| if all.is_empty() { Ok(all) } else { all.and(&part, self.budget) })
        };
        let mut hidden = hidden.to_vec();
        // The alphabet grows with the tracks, so the variable that meets the fewest others goes first.
        while let Some(at) = (0..hidden.len()).min_by_key(|&at| {
            let touching = parts.iter().filter(|part| part.tracks.contains(&hidden[at]));
            touching.flat_map(|part| &part.tracks).collect::<BTreeSet<_>>().len()
        }) {
            let var = hidden.remove(at);
            let touching = parts.extract_if(.., |part| part.tracks.contains(&var)).collect();
            parts.push(conjoin(touching)?.exists(var, self.budget)?);
        }
        conjoin(parts)
    }

    /// The [join](Self::join) of the set and the relation, if the relation is linear and its constants are small.
    pub fn preimage(&mut self, set: &Dfa, relation: &Predicate, hidden: &[Var]) -> Result<Option<Dfa>, Stop> {
        let numeration = self.numeration;
        let reading = |atom: &Atom| {
            let (form, test) = match atom {
                Atom::Multiple(form, modulus) => (form, Test::MultipleOf(small(modulus, LARGEST_MODULUS).ok()?)),
                _ if (&atom.forms()[0].constant).abs() > LARGEST_INLINE_CONSTANT.into() => return None,
                Atom::AtLeastZero(form) => (form, Test::AtLeastZero),
                Atom::Zero(form) => (form, Test::Zero),
                _ => return None,
            };
            Reading::new(form, test, numeration).ok()
        };
        // What the set does not read needs no guess.
        let mut kept = relation.free_variables();
        kept.retain(|var| !hidden.contains(var) || set.tracks.contains(var));
        let relation = self.substituted(relation, &Linear::var);
        let systems = || {
            let projected = cases(&relation)?.into_iter().map(|case| case.project(&|var| kept.contains(&var)));
            let systems = projected.collect::<Option<Vec<_>>>()?.concat();
            systems.iter().map(|system| system.atoms.iter().map(reading).collect()).collect::<Option<Vec<Vec<_>>>>()
        };
        let Some(systems) = systems() else { return Ok(None) };
        let shown = kept.iter().chain(&set.tracks).copied().filter(|var| !hidden.contains(var));
        let shown = Vec::from_iter(shown.collect::<BTreeSet<Var>>());
        self.any(systems.iter().map(|system| preimage(set, system, &shown, self.budget))).map(Some)
    }

    pub fn any(&self, parts: impl IntoIterator<Item = Result<Dfa, Stop>>) -> Result<Dfa, Stop> {
        let mut parts = parts.into_iter();
        let first = parts.next().unwrap_or_else(|| Ok(Dfa::truth(self.numeration, false)))?;
        parts.try_fold(first, |any, part| any.or(&part?, self.budget))
    }

    /// Replaces the free variables, and gives each bound one a new number so that none is captured.
    fn substituted(&mut self, predicate: &Predicate, replace: &dyn Fn(Var) -> Linear) -> Predicate {
        deeper(|| match predicate {
            Predicate::Atom(atom) => Predicate::atom(atom.map(|form| form.compose(&replace))),
            Predicate::Not(inner) => self.substituted(inner, replace).negated(),
            Predicate::All(parts) => {
                Predicate::all(parts.iter().map(|part| self.substituted(part, replace)).collect::<Vec<_>>())
            }
            Predicate::Any(parts) => {
                Predicate::any(parts.iter().map(|part| self.substituted(part, replace)).collect::<Vec<_>>())
            }
            Predicate::Exists(var, _) | Predicate::Let(var, _) => {
                let fresh = self.fresh();
                let inner = |other: Var| if other == *var { Linear::var(fresh) } else { replace(other) };
                let parts = predicate.children().iter().map(|part| self.substituted(part, &inner)).collect::<Vec<_>>();
                Predicate::exists(fresh, Predicate::all(parts))
            }
        })
    }

    fn predicate(&mut self, predicate: Predicate) -> Result<Dfa, Stop> {
        self.budget.charge(Work::nanos(5000))?;
        deeper(|| match predicate {
            Predicate::Atom(atom) => self.atom(atom),
            Predicate::Not(inner) => self.predicate(*inner)?.negated(self.budget),
            Predicate::Any(parts) => {
                let parts: Vec<_> = parts.into_iter().map(|part| self.predicate(part)).collect();
                self.any(parts)
            }
            conjunction => self.conjunction(conjunction),
        })
    }

    /// A hidden variable that an equation gives outright needs no track.
    fn conjunction(&mut self, predicate: Predicate) -> Result<Dfa, Stop> {
        let (mut pending, mut parts, mut hidden) = (vec![predicate], Vec::new(), Vec::new());
        while let Some(part) = pending.pop() {
            match part {
                Predicate::All(inner) => pending.extend(inner),
                Predicate::Exists(var, inner) => {
                    hidden.push(var);
                    pending.push(*inner);
                }
                Predicate::Atom(Atom::AtLeastZero(form)) if form.is_natural() => {}
                other if !parts.contains(&other) => parts.push(other),
                _ => {}
            }
        }
        let solved = parts.iter().find_map(|part| {
            let Predicate::Atom(Atom::Zero(form)) = part else { return None };
            let (var, slope) = form.terms().iter().find(|(var, slope)| hidden.contains(var) && slope.abs().is_one())?;
            Some((*var, form.without(*var).times(&-slope)))
        });
        if let Some((var, value)) = solved {
            parts.push(Predicate::Atom(Atom::AtLeastZero(Linear::var(var))));
            let rest = self.substituted(&Predicate::All(parts), &|other| {
                if other == var { value.clone() } else { Linear::var(other) }
            });
            return self.predicate(
                hidden.into_iter().filter(|&other| other != var).fold(rest, |body, var| Predicate::exists(var, body)),
            );
        }
        let parts = parts.into_iter().map(|part| self.predicate(part)).collect::<Result<Vec<_>, _>>()?;
        self.join(parts, &hidden)
    }

    fn atom(&mut self, atom: Atom) -> Result<Dfa, Stop> {
        let (numeration, budget) = (self.numeration, self.budget);
        if !suits(&atom, numeration) {
            return Err(Stop::Memory);
        }
        match atom {
            Atom::AtLeastZero(form) => self.comparison(form, Test::AtLeastZero),
            Atom::Zero(form) => self.comparison(form, Test::Zero),
            Atom::Multiple(form, modulus) => {
                atoms::linear(&form, Test::MultipleOf(small(&modulus, LARGEST_MODULUS)?), numeration, budget)
            }
            Atom::Bits(operator, forms) => self.applied(&atoms::bits(operator, budget)?, &*forms),
            Atom::Count(statistic, form, counts) => {
                self.applied(&atoms::count(0, statistic, &counts, numeration, budget)?, &[form])
            }
            Atom::Member(form, set) => self.member(form, &set),
            Atom::Fact(Fact::Place(statistic), forms) => {
                self.applied(&atoms::place(statistic, numeration, budget)?, &forms)
            }
            // The n-th of the shifted pairs is the Beatty term, and that plus t * n (Fraenkel, 1982).
            Atom::Fact(Fact::Beatty { t }, forms) => {
                let gap = Linear::var(2) - Linear::var(1) - Linear::var(0).times(&t.into());
                let pairs = atoms::shifted_pairs(numeration, budget)?.renamed(|track| track + 1, budget)?;
                let graph = self.join(vec![pairs, atoms::linear(&gap, Test::Zero, numeration, budget)?], &[2])?;
                self.applied(&graph, &forms)
            }
            Atom::Fact(..) => Err(Stop::Memory),
        }
    }

    fn comparison(&mut self, form: Linear, test: Test) -> Result<Dfa, Stop> {
        let size = (&form.constant).abs();
        if size <= LARGEST_INLINE_CONSTANT.into() {
            return atoms::linear(&form, test, self.numeration, self.budget);
        }
        let var = self.fresh();
        let general = form.clone().plus(-&form.constant) + Linear::var(var).times(&form.constant.signum());
        let parts = [
            atoms::linear(&general, test, self.numeration, self.budget)?,
            atoms::constant(var, &size, self.numeration, self.budget)?,
        ];
        self.join(parts.into(), &[var])
    }

    /// A relation on the tracks 0, 1, ..., applied to linear forms.
    fn applied(&mut self, relation: &Dfa, forms: &[Linear]) -> Result<Dfa, Stop> {
        let (mut parts, mut hidden, mut vars) = (Vec::new(), Vec::new(), Vec::new());
        for form in forms {
            let var = form.as_var().unwrap_or_else(|| self.fresh());
            if form.as_var().is_none() {
                hidden.push(var);
                parts.push(self.comparison(form.clone() - Linear::var(var), Test::Zero)?);
            }
            vars.push(var);
        }
        parts.push(relation.renamed(|track| vars[track], self.budget)?);
        self.join(parts, &hidden)
    }

    fn member(&mut self, form: Linear, set: &Amounts) -> Result<Dfa, Stop> {
        let mut cases = Vec::new();
        for sequence in set.sequences() {
            let place = self.fresh();
            let first = sequence.members().next().unwrap_or_default();
            let stride = stride(sequence, self.numeration).ok_or(Stop::Memory)?;
            let scaled = self.comparison(form.clone() - Linear::var(place).times(&first), Test::Zero)?;
            cases.push(
                self.join(vec![scaled, atoms::place_value(place, stride, self.numeration, self.budget)?], &[place]),
            );
        }
        let direct = match self.numeration {
            Numeration::Base(base) if set.least().is_some_and(|least| !least.negative()) => {
                atoms::member(0, set, base, self.budget)?
            }
            _ => None,
        };
        cases.push(match direct {
            Some(direct) => self.applied(&direct, &[form]),
            None => self.predicate(Predicate::any(
                set.progressions().iter().map(|part| Predicate::in_progression(&form, part)),
            )),
        });
        self.any(cases)
    }
}
