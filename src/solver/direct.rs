//! Values by search alone, under the game's play convention.

use super::Method;
use super::moves::{Moves, moves_by_rules};
use crate::budget::{Budget, Stop};
use crate::game::{Game, Halt, Int, Position, Program, Status};
use crate::law::Measure;
use crate::search::{Forms, Grundy, Memo, MisereOutcome};

/// In a grid, no position at all.
pub const ILLEGAL: u32 = u32::MAX;
/// In a grid, a position that is won at once.
pub const WON: u32 = u32::MAX - 1;

pub struct Searcher {
    game: Game,
    memo: Memo,
    /// For misere games that may split, where one heap already leads to sums.
    forms: Option<Forms>,
}

impl Searcher {
    pub fn new(game: &Game, _method: Method) -> Self {
        let forms = (game.misere && game.program().is_none_or(Program::splits)).then(Forms::default);
        Searcher { game: game.clone(), memo: Memo::default(), forms }
    }

    pub fn positions_known(&self) -> usize {
        self.memo.len()
    }

    /// The Grundy value of a sum of playable positions; in misere play, 0 for a loss and 1 for a win.
    pub fn value(&mut self, parts: &[Position], budget: &Budget) -> Result<u32, Halt> {
        let (rules, memo) = (&*self.game.rules, &mut self.memo);
        match &mut self.forms {
            Some(forms) => {
                let parts =
                    parts.iter().map(|part| memo.value(rules, part, forms, budget)).collect::<Result<Vec<_>, _>>()?;
                Ok(forms.wins(parts, budget)?.into())
            }
            None if self.game.misere => {
                parts.first().map_or(Ok(1), |only| memo.value(rules, only, &mut MisereOutcome::default(), budget))
            }
            None => {
                parts.iter().try_fold(0, |sum, part| Ok(sum ^ memo.value(rules, part, &mut Grundy::default(), budget)?))
            }
        }
    }

    /// The values of all positions whose coordinate `i` is below `sides[i]`, the last coordinate running fastest.
    pub fn grid(&mut self, sides: &[usize], budget: &Budget) -> Result<Vec<u32>, Halt> {
        let total = sides.iter().try_fold(1usize, |total, &side| total.checked_mul(side)).ok_or(Stop::Memory)?;
        let (mut values, mut meter) = (Vec::new(), budget.meter());
        budget.reserve(&mut values, total)?;
        let mut point = vec![0; sides.len()];
        for _ in 0..total {
            meter.spend(4)?;
            let position = Position::at(point.iter().copied());
            values.push(match self.game.rules.status(&position, &mut meter)? {
                Status::Illegal => ILLEGAL,
                Status::Win => WON,
                Status::End | Status::Open => self.value(&[position], budget)?,
            });
            for (coordinate, &side) in point.iter_mut().zip(sides).rev() {
                *coordinate = (*coordinate + 1) % side;
                if *coordinate > 0 {
                    break;
                }
            }
        }
        Ok(values)
    }

    pub fn moves(
        &mut self,
        position: &Position,
        measure: Measure,
        target: &Int,
        moves: &mut Moves,
        budget: &Budget,
    ) -> Result<(), Halt> {
        let rules = self.game.rules.clone();
        moves_by_rules(&*rules, position, moves, budget, &mut |parts, _| {
            Ok(measure.of(self.value(parts, budget)?.into()) == *target)
        })
    }
}
