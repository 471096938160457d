//! Outcomes where losses are few and moves are many. Each loss marks the positions that move to it, a line of the box
//! at a time: linear rules make those a few progressions.

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Clause, Int, IntExt, Program};
use sprague_proof::structure::{Atom, Linear, Predicate, Relations, cases};

use crate::direct::{ILLEGAL, WON};
use crate::guess::all_points;

/// With more losses than this for each line of the box, listing the moves is quicker.
const MOST_PER_LINE: usize = 16;
const LONGEST_STEP: i64 = 64;

/// A form that is 0, or not negative, or a multiple. It is small enough that no sum of its terms leaves a word.
struct Test {
    /// Of the position, and then of its option.
    factors: Vec<i64>,
    constant: i64,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    AtLeastZero,
    Zero,
    MultipleOf(i64),
}

/// Tests that all hold. Along a line, those for multiples repeat with the step.
struct Case {
    tests: Vec<Test>,
    step: usize,
}

/// It holds where some case does.
struct Condition(Vec<Case>);

pub struct Sieve {
    /// Between a position and its option.
    moves: Condition,
    illegal: Condition,
    win: Condition,
    end: Condition,
    /// In misere play, the positions with a move; the others win.
    can_move: Option<Condition>,
}

/// Progressions on a line. For each step, how many start at each place, less those that ended a step before it.
struct Marks(Vec<(usize, Vec<i32>)>);

impl Test {
    fn new(atom: &Atom, variables: usize) -> Option<Self> {
        let small = |number: &Int| number.to_i64().filter(|it| it.unsigned_abs() < 1 << 30);
        let (form, kind) = match atom {
            Atom::AtLeastZero(form) => (form, Kind::AtLeastZero),
            Atom::Zero(form) => (form, Kind::Zero),
            Atom::Multiple(form, modulus) => (form, Kind::MultipleOf(small(modulus)?)),
            _ => return None,
        };
        let factors = (0..variables).map(|var| small(&form.coefficient(var))).collect::<Option<_>>()?;
        Some(Test { factors, constant: small(&form.constant)?, kind })
    }

    fn at(&self, values: &[i64]) -> i64 {
        self.factors.iter().zip(values).fold(self.constant, |sum, (factor, value)| sum + factor * value)
    }
}

impl Case {
    fn new(atoms: &[Atom], arity: usize) -> Option<Self> {
        let mut tests = atoms.iter().map(|atom| Test::new(atom, 2 * arity)).collect::<Option<Vec<_>>>()?;
        // Those that hold along a whole line or nowhere on it rule out the most.
        tests.sort_by_key(|test| test.factors[arity - 1] != 0);
        let repeats = |step: &i64| {
            tests
                .iter()
                .all(|test| !matches!(test.kind, Kind::MultipleOf(it) if test.factors[arity - 1] * step % it != 0))
        };
        let step = (1..=LONGEST_STEP).find(repeats)? as usize;
        Some(Case { tests, step })
    }

    /// Marks where it holds as the coordinate `axis`, which is 0 in `pair`, goes from `first` to `last`.
    fn mark(&self, pair: &[i64], axis: usize, (mut first, mut last): (i64, i64), changes: &mut [i32]) {
        for test in &self.tests {
            let (slope, rest) = (test.factors[axis], test.at(pair));
            match (test.kind, slope) {
                (Kind::MultipleOf(_), _) => continue,
                (Kind::AtLeastZero, 0) if rest >= 0 => {}
                (Kind::Zero, 0) if rest == 0 => {}
                (_, 0) => return,
                (Kind::AtLeastZero, 1) => first = first.max(-rest),
                (Kind::AtLeastZero, -1) => last = last.min(rest),
                (Kind::AtLeastZero, 2..) => first = first.max(-rest.div_euclid(slope)),
                (Kind::AtLeastZero, _) => last = last.min(rest.div_euclid(-slope)),
                (Kind::Zero, _) if rest % slope != 0 => return,
                (Kind::Zero, _) => (first, last) = (first.max(-rest / slope), last.min(-rest / slope)),
            }
            if first > last {
                return;
            }
        }
        let (step, is_multiple) = (self.step as i64, |at: i64, test: &Test| match test.kind {
            Kind::MultipleOf(modulus) => (test.at(pair) + test.factors[axis] * at) % modulus == 0,
            _ => true,
        });
        for start in (first..=last.min(first + step - 1)).filter(|&at| self.tests.iter().all(|it| is_multiple(at, it)))
        {
            changes[start as usize] += 1;
            changes[(if step == 1 { last } else { last - (last - start) % step } + step) as usize] -= 1;
        }
    }
}

impl Condition {
    /// On the first `variables`. `None` unless each case is linear, and `suits`.
    fn new(predicate: &Predicate, (arity, variables): (usize, usize), suits: &[Atom]) -> Option<Self> {
        let projected = cases(predicate)?.into_iter().map(|case| case.project(&|var| var < variables));
        let systems = projected.collect::<Option<Vec<_>>>()?.concat();
        let suiting = systems.iter().map(|system| suits.iter().all(|atom| system.implies(atom)).then_some(system));
        suiting.map(|system| Case::new(&system?.atoms, arity)).collect::<Option<_>>().map(Condition)
    }

    fn marks(&self, length: usize) -> Marks {
        let steps = std::collections::BTreeSet::from_iter(self.0.iter().map(|case| case.step));
        Marks(steps.into_iter().map(|step| (step, vec![0; length + step])).collect())
    }

    fn mark(&self, pair: &[i64], axis: usize, range: (i64, i64), marks: &mut Marks) {
        for (step, changes) in &mut marks.0 {
            self.0.iter().filter(|case| case.step == *step).for_each(|case| case.mark(pair, axis, range, changes));
        }
    }
}

impl Marks {
    fn clear(&mut self) {
        self.0.iter_mut().for_each(|(_, changes)| changes.fill(0));
    }

    /// To be asked of each place in turn. Later ones may still be marked.
    #[inline(always)]
    fn next_is_marked(&mut self, at: usize) -> bool {
        let mut is_marked = false;
        for (step, changes) in &mut self.0 {
            let count = changes[at];
            changes[at + *step] += count;
            is_marked |= count > 0;
        }
        is_marked
    }
}

/// Whether some rule has a loop inside a loop.
pub fn has_many_moves(program: &Program) -> bool {
    program.rules.iter().any(|rule| rule.clauses.iter().filter(|it| matches!(it, Clause::For(..))).count() > 1)
}

impl Sieve {
    /// For linear rules whose every move lowers some coordinate and raises none.
    pub fn new(relations: &Relations, misere: bool) -> Option<Self> {
        let arity = Some(relations.arity)
            .filter(|_| relations.hazards.is_none() && relations.moves.iter().all(|it| it.0 == 1))?;
        let fall = |axis: usize| Linear::var(axis) - Linear::var(arity + axis);
        let falls = (0..arity).map(fall).chain([(Linear::sum(0..arity) - Linear::sum(arity..2 * arity)).plus(-1)]);
        let moves = Predicate::any(relations.moves.iter().map(|rule| rule.1.clone()));
        let of_positions = |predicate: &Predicate| Condition::new(predicate, (arity, arity), &[]);
        let is_playable = relations.playable().renamed(&|var| var + if var < arity { arity } else { relations.unused });
        Some(Sieve {
            moves: Condition::new(&moves, (arity, 2 * arity), &Vec::from_iter(falls.map(Atom::AtLeastZero)))?,
            illegal: of_positions(&relations.illegal)?,
            win: of_positions(&relations.win)?,
            end: of_positions(&relations.end)?,
            can_move: if misere { Some(of_positions(&Predicate::all([moves, is_playable]))?) } else { None },
        })
    }

    /// As [`Searcher::grid`](crate::direct::Searcher::grid), with 1 for every win. `None` if the losses are too many.
    pub fn outcomes(&self, sides: &[usize], budget: &Budget) -> Result<Option<Vec<u32>>, Stop> {
        let mut values = Vec::new();
        budget.reserve(&mut values, sides.iter().product())?;
        Ok(self.losses(sides, |line| values.extend(line), budget)?.map(|_| values))
    }

    /// The coordinates of each loss in the box, in order; `None` if they are too many. It shows each line of outcomes.
    pub fn losses(
        &self,
        sides: &[usize],
        mut show: impl FnMut(&[u32]),
        budget: &Budget,
    ) -> Result<Option<Vec<i64>>, Stop> {
        let (arity, axis) = (sides.len(), sides.len() - 1);
        let (length, most_losses) = (sides[axis], MOST_PER_LINE * sides[..axis].iter().product::<usize>());
        let no_case = Condition(Vec::new());
        let statuses = [&self.illegal, &self.win, &self.end, self.can_move.as_ref().unwrap_or(&no_case)];
        let (mut by_status, mut reached) = (statuses.map(|it| it.marks(length)), self.moves.marks(length));
        let (mut losses, mut line, mut pair) = (Vec::<i64>::new(), vec![0; length], vec![0; 2 * arity]);
        let (mut meter, mut stop, last) = (budget.meter(), Ok(()), length as i64 - 1);
        let is_whole = all_points(&sides[..axis], |point| {
            pair.iter_mut().zip(point).for_each(|(own, &at)| *own = at as i64);
            for (status, marks) in statuses.iter().zip(&mut by_status) {
                marks.clear();
                status.mark(&pair, axis, (0, last), marks);
            }
            reached.clear();
            let mut marking = 0;
            for loss in
                losses.chunks_exact(arity).filter(|loss| loss.iter().zip(point).all(|(&it, &at)| it <= at as i64))
            {
                pair[arity..].copy_from_slice(loss);
                self.moves.mark(&pair, axis, (loss[axis], last), &mut reached);
                marking += self.moves.0.len();
            }
            for (at, outcome) in line.iter_mut().enumerate() {
                let [illegal, win, end, can_move] = &mut by_status;
                let is_stuck = !can_move.next_is_marked(at) && self.can_move.is_some();
                let wins = reached.next_is_marked(at) || is_stuck;
                *outcome = match (illegal.next_is_marked(at), win.next_is_marked(at), end.next_is_marked(at)) {
                    (true, ..) => ILLEGAL,
                    (_, true, _) => WON,
                    (.., true) => self.can_move.is_some().into(),
                    _ => wins.into(),
                };
                if *outcome == 0 {
                    pair.copy_within(..axis, arity);
                    pair[arity + axis] = at as i64;
                    losses.extend(&pair[arity..]);
                    self.moves.mark(&pair, axis, (at as i64 + 1, last), &mut reached);
                }
            }
            show(&line);
            stop = meter.spend((length / 2 + losses.len() / 8 + marking) as u64);
            stop.is_ok() && losses.len() / arity <= most_losses
        });
        stop.map(|()| is_whole.then_some(losses))
    }
}
