//! Conjunctions of atoms: splitting a predicate into them, removing variables exactly, and showing them empty.

use dashu_base::Abs;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use sprague_core::game::{Amounts, Int, IntExt, Progression};

use super::{Atom, Linear, Predicate, Var};

/// Past these sizes the answer is "do not know", and the caller takes a more general route.
const MOST_CASES: usize = 4096;
const MOST_INEQUALITIES: usize = 256;
const MOST_TRIED_VALUES: usize = 256;

/// Atoms that all hold, over natural numbers. `None` stands for a contradiction wherever one can arise.
#[derive(Clone, Debug, Default)]
pub struct System {
    pub atoms: Vec<Atom>,
}

/// Systems whose union is the predicate, once its bound variables are projected away.
pub fn cases(predicate: &Predicate) -> Option<Vec<System>> {
    let either = |atoms: Vec<Atom>| Some(atoms.into_iter().filter_map(|atom| System::default().and(atom)).collect());
    let conjoin = |parts: &[Predicate]| {
        parts.iter().try_fold(vec![System::default()], |so_far, part| {
            let next = cases(part).filter(|next| next.len() * so_far.len() <= MOST_CASES)?;
            Some(so_far.iter().flat_map(|a| next.iter().filter_map(|b| a.clone().and_all(b.atoms.clone()))).collect())
        })
    };
    match predicate {
        Predicate::Atom(atom) => either(vec![atom.clone()]),
        Predicate::Exists(_, body) => cases(body),
        Predicate::All(parts) => conjoin(parts),
        Predicate::Let(_, parts) => conjoin(&**parts),
        Predicate::Any(parts) => parts.iter().try_fold(Vec::new(), |mut so_far, part| {
            so_far.extend(cases(part)?);
            (so_far.len() <= MOST_CASES).then_some(so_far)
        }),
        Predicate::Not(inner) => match &**inner {
            Predicate::Atom(Atom::Zero(form)) => {
                either([form.clone(), -form.clone()].map(|side| Atom::AtLeastZero(side.plus(-1))).into())
            }
            Predicate::Atom(Atom::Multiple(form, modulus)) => {
                let residues = 1..modulus.to_usize().filter(|&modulus| modulus <= MOST_TRIED_VALUES)?;
                either(residues.map(|residue| Atom::Multiple(form.clone().plus(residue), modulus.clone())).collect())
            }
            Predicate::Atom(Atom::Member(form, set)) => outside(form, set),
            _ => None,
        },
    }
}

/// The gaps of a finite set of runs.
fn outside(form: &Linear, set: &Amounts) -> Option<Vec<System>> {
    let (mut gaps, mut above) = (Vec::new(), None);
    set.bound()?;
    for run in set.progressions() {
        let below = Atom::AtLeastZero((-form.clone()).plus(&run.first - Int::ONE));
        gaps.extend(System::default().and_all(above.take().into_iter().chain([below])));
        let last = run.last.as_ref().filter(|_| run.step.is_one())?;
        above = Some(Atom::AtLeastZero(form.clone().plus(-last - Int::ONE)));
    }
    gaps.extend(System::default().and_all(above));
    Some(gaps)
}

impl System {
    pub fn and(mut self, atom: Atom) -> Option<System> {
        match atom.reduced() {
            Ok(Atom::AtLeastZero(form)) if form.is_natural() => {}
            Ok(Atom::AtLeastZero(form)) if (-form.clone()).plus(-1).is_natural() => return None,
            Ok(atom) if !self.atoms.contains(&atom) => self.atoms.push(atom),
            Ok(_) | Err(true) => {}
            Err(false) => return None,
        }
        Some(self)
    }

    pub fn and_all(self, atoms: impl IntoIterator<Item = Atom>) -> Option<System> {
        atoms.into_iter().try_fold(self, System::and)
    }

    /// True only if no natural numbers satisfy both the system and the extra atoms.
    pub fn excludes(&self, extra: impl IntoIterator<Item = Atom>) -> bool {
        self.clone().and_all(extra).is_none_or(|both| both.is_empty())
    }

    /// True only if the atom surely follows.
    pub fn implies(&self, atom: &Atom) -> bool {
        let never_below_zero = |form: &Linear| self.excludes([Atom::AtLeastZero((-form.clone()).plus(-1))]);
        match atom {
            Atom::AtLeastZero(form) => form.is_natural() || never_below_zero(form),
            Atom::Zero(form) => never_below_zero(form) && never_below_zero(&-form.clone()),
            other => self.atoms.contains(other),
        }
    }

    /// True only if it surely has no solution: Fourier-Motzkin elimination, with every bound rounded to integers.
    pub fn is_empty(&self) -> bool {
        if self.atoms.len() > MOST_INEQUALITIES {
            return false;
        }
        let mut system = Some(System::default());
        for atom in &self.atoms {
            let bounds = match atom {
                Atom::AtLeastZero(form) => vec![form.clone()],
                Atom::Zero(form) => vec![form.clone(), -form.clone()],
                Atom::Member(form, set) => {
                    let Some(least) = set.least() else { return true };
                    let most = set.bound().map(|most| (-form.clone()).plus(most));
                    most.into_iter().chain([form.clone().plus(-least)]).collect()
                }
                _ => Vec::new(),
            };
            system = system.and_then(|system| system.and_all(bounds.into_iter().map(Atom::AtLeastZero)));
        }
        while let Some(rest) = &system {
            // For each variable, how many bounds it has from below, with `var >= 0` among them, and from above.
            let mut bounds = IndexMap::<Var, [usize; 2], FxBuildHasher>::default();
            for (var, slope) in rest.atoms.iter().flat_map(|atom| atom.forms()[0].terms()) {
                bounds.entry(*var).or_insert([1, 0])[usize::from(slope.negative())] += 1;
            }
            match bounds.into_iter().map(|(var, [lower, upper])| (var, lower * upper)).min_by_key(|least| least.1) {
                Some((var, pairs)) if rest.atoms.len() + pairs <= MOST_INEQUALITIES => system = rest.shadow(var),
                _ => return false,
            }
        }
        true
    }

    /// Systems on the kept variables alone, whose union is exactly this one's projection.
    pub fn project(self, keep: &impl Fn(Var) -> bool) -> Option<Vec<System>> {
        let (mut pending, mut done) = (vec![self], Vec::new());
        while let Some(system) = pending.pop() {
            let mut unwanted: Vec<Var> = system.atoms.iter().flat_map(Atom::vars).filter(|&var| !keep(var)).collect();
            unwanted.sort_unstable();
            unwanted.dedup();
            if unwanted.is_empty() {
                done.extend((!system.is_empty()).then_some(system));
                continue;
            }
            let by = |method: &dyn Fn(Var) -> Option<Vec<System>>| unwanted.iter().find_map(|&var| method(var));
            let next = by(&|var| system.solve_for(var, true))
                .or_else(|| by(&|var| system.solve_for(var, false)))
                .or_else(|| by(&|var| system.exact_shadow(var)))
                .or_else(|| system.is_empty().then(Vec::new))
                .or_else(|| by(&|var| system.try_each(var)))?;
            pending.extend(next);
            if pending.len() + done.len() > MOST_CASES {
                return None;
            }
        }
        Some(done)
    }

    /// One system for each value of a variable that has few.
    pub fn try_each(&self, var: Var) -> Option<Vec<System>> {
        let allowed = self.allowed(var)?;
        let mut systems = Vec::new();
        for value in allowed.members(MOST_TRIED_VALUES)? {
            systems.extend(self.replaced(var, &Linear::constant(value), &Int::ONE)?);
        }
        Some(systems)
    }

    /// The values of `var` that the atoms on it alone allow.
    pub fn allowed(&self, var: Var) -> Option<Amounts> {
        let mut range = Progression { first: Int::ZERO, last: None, step: Int::ONE };
        let (mut congruences, mut sets) = (Vec::new(), Vec::new());
        for atom in self.atoms.iter().filter(|atom| atom.is_only_on(var)) {
            let (slope, offset) = (atom.forms()[0].coefficient(var), &atom.forms()[0].constant);
            let at_most =
                |last: &Option<Int>, most: Int| Some(last.clone().map_or(most.clone(), |last| last.min(most)));
            match atom {
                Atom::AtLeastZero(_) if slope.positive() => range.first = range.first.max(-offset),
                Atom::AtLeastZero(_) => range.last = at_most(&range.last, offset.clone()),
                Atom::Zero(_) => (range.first, range.last) = (range.first.max(-offset), at_most(&range.last, -offset)),
                Atom::Multiple(_, modulus) => congruences.push((slope, offset, modulus)),
                Atom::Member(_, set) if slope.is_one() => sets.push(set.shifted(&-offset)?),
                _ => return None,
            }
        }
        let mut range = range.tidied();
        for (slope, offset, modulus) in congruences {
            range = match range {
                Some(range) => range.congruent(&slope, offset, modulus)?,
                None => None,
            };
        }
        match (range, &sets[..]) {
            (None, _) => Some(Amounts::default()),
            (Some(range), []) => Some(Amounts::new(vec![range], Vec::new())),
            (Some(range), [set]) => set.within(&range),
            _ => None,
        }
    }

    /// The outer `None` means that some atom cannot hold a fraction.
    pub fn replaced(&self, var: Var, numerator: &Linear, denominator: &Int) -> Option<Option<System>> {
        let atoms = self.atoms.iter().map(|atom| atom.with_fraction(var, numerator, denominator));
        let is_natural = [Atom::AtLeastZero(numerator.clone()), Atom::Multiple(numerator.clone(), denominator.clone())];
        Some(System::default().and_all(atoms.collect::<Option<Vec<_>>>()?.into_iter().chain(is_natural)))
    }

    fn solve_for(&self, var: Var, unit_only: bool) -> Option<Vec<System>> {
        self.atoms.iter().find_map(|atom| {
            let Atom::Zero(form) = atom else { return None };
            let slope = form.coefficient(var);
            if slope.is_zero() || unit_only && !(&slope).abs().is_one() {
                return None;
            }
            let numerator = form.without(var).times(&-slope.signum());
            Some(self.replaced(var, &numerator, &slope.abs())?.into_iter().collect())
        })
    }

    /// The inequalities that bound `var` from below, with `var >= 0` among them, and those from above.
    fn bounds_on(&self, var: Var) -> (Vec<Linear>, Vec<Linear>) {
        let forms = self.atoms.iter().filter(|atom| atom.mentions(var)).map(|atom| atom.forms()[0].clone());
        forms.chain([Linear::var(var)]).partition(|form| form.coefficient(var).positive())
    }

    fn shadow(&self, var: Var) -> Option<System> {
        let (lower, upper) = self.bounds_on(var);
        let pairs = lower.iter().flat_map(|low| upper.iter().map(move |high| (low, high)));
        let gaps = pairs.map(|(low, high)| low.times(&-high.coefficient(var)) + high.times(&low.coefficient(var)));
        let others = System { atoms: self.atoms.iter().filter(|atom| !atom.mentions(var)).cloned().collect() };
        others.and_all(gaps.map(Atom::AtLeastZero))
    }

    /// The real shadow is the integer one when one side's coefficients are all 1 (Pugh's Omega test).
    fn exact_shadow(&self, var: Var) -> Option<Vec<System>> {
        let only_bounds = self.atoms.iter().all(|atom| matches!(atom, Atom::AtLeastZero(_)) || !atom.mentions(var));
        let (lower, upper) = self.bounds_on(var);
        let is_unit = |side: &[Linear]| side.iter().all(|form| form.coefficient(var).abs().is_one());
        let small = lower.len() * upper.len() <= MOST_INEQUALITIES;
        (only_bounds && small && (is_unit(&lower) || is_unit(&upper))).then(|| self.shadow(var).into_iter().collect())
    }
}
