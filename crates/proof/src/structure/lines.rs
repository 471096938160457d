//! Recognises rules on tuples whose every move takes a multiple of a fixed vector.

use sprague_core::budget::{Budget, Work};
use sprague_core::game::{Amounts, Int, IntExt, Line};

use super::heaps::bounds;
use super::system::cases;
use super::{Atom, Linear, Predicate, Relations, System};

const LARGEST_FACTOR: u8 = 4;
/// No table has more, and the work here grows with their fourth power.
const MOST_COORDINATES: usize = 32;

/// The lines by ascending direction.
pub fn recognise(relations: &Relations, budget: &Budget) -> Option<Vec<Line>> {
    let arity = Some(relations.arity).filter(|&arity| arity <= MOST_COORDINATES)?;
    let change = |axis: usize| Linear::var(axis) - Linear::var(arity + axis);
    let taken = relations.unused;
    let mut lines: Vec<Line> = Vec::new();
    for (parts, predicate) in &relations.moves {
        if *parts != 1 || !Predicate::all([relations.end.clone(), predicate.clone()]).is_never() {
            return None;
        }
        for case in cases(predicate)?.into_iter().filter(|case| !case.is_empty()) {
            budget.charge(Work::nanos(20_000).times(arity * arity)).ok()?;
            let (axis, direction) = (0..arity).find_map(|axis| {
                case.implies(&Atom::AtLeastZero(change(axis).plus(-1))).then_some(())?;
                let multiple = |other: usize| {
                    let fits = |factor: &Int| case.implies(&Atom::Zero(change(other) - change(axis).times(factor)));
                    (0..=LARGEST_FACTOR).map(Int::from).find(fits)
                };
                Some((axis, (0..arity).map(multiple).collect::<Option<Vec<Int>>>()?))
            })?;
            let Some(case) = case.and(Atom::Zero(change(axis) - Linear::var(taken))) else { continue };
            for system in case.project(&|var| var == taken || (arity..2 * arity).contains(&var))? {
                budget.charge(Work::nanos(20_000).times(arity * arity)).ok()?;
                let amounts = system.allowed(taken)?;
                let every_move = System::default().and_all(bounds(&amounts, taken))?;
                let mut conditions = system.atoms.iter().filter(|atom| !atom.is_only_on(taken));
                if !conditions.all(|condition| every_move.implies(condition)) || !amounts.least()?.positive() {
                    return None;
                }
                match lines.iter_mut().find(|line| line.direction == direction) {
                    Some(line) => line.amounts = Amounts::union([&line.amounts, &amounts].into_iter()),
                    None => lines.push(Line { direction: direction.clone(), amounts }),
                }
            }
        }
    }
    lines.sort_by(|a, b| a.direction.cmp(&b.direction));
    Some(lines)
}
