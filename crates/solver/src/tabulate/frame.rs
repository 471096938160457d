//! Which position each cell of a table stands for.

use sprague_core::budget::Stop;
use sprague_core::game::{Diagnostic, Int, IntExt, Position, Shape};

use crate::Failure;
use crate::knowledge::Knowledge;

fn numbers_at(from: &Int, side: u64, arity: usize, cell: u64) -> impl Iterator<Item = Int> {
    (0..arity as u32).rev().map(move |axis| from + cell / side.pow(axis) % side)
}

pub fn position_at(from: &Int, side: u64, arity: usize, cell: u64) -> Position {
    Position::at(numbers_at(from, side, arity, cell))
}

pub struct Frame {
    pub from: Int,
    pub side: u64,
    pub arity: usize,
}

impl Frame {
    /// A game on boards has one cell for each rectangle.
    pub fn arity(known: &Knowledge, from: &Int, to: &Int) -> Result<usize, Failure> {
        let game = &known.game;
        let arity = game.shape().arity().or(known.board.map(|_| 2)).ok_or_else(|| {
            let kind =
                game.rules.notation().map_or(game.shape().to_string(), |notation| notation.description().to_owned());
            let fault = Diagnostic::new(format!("a range bounds numbers or tuples, but a position here is {kind}"));
            fault.help(match game.outline().map(|program| program.shape) {
                Some(Shape::List) => "use `table`, `solve --batch`, or `count` with --length",
                Some(_) => "use `table` or `solve --batch`",
                None => "use `solve --batch`",
            })
        })?;
        nonempty(from, to)?;
        Ok(arity)
    }

    pub fn new(known: &Knowledge, from: &Int, to: &Int) -> Result<Self, Failure> {
        Self::with_arity(Self::arity(known, from, to)?, from, to)
    }

    pub fn with_arity(arity: usize, from: &Int, to: &Int) -> Result<Self, Failure> {
        nonempty(from, to)?;
        let side = (to - from + Int::ONE).to_u64().filter(|side| side.checked_pow(arity as u32).is_some());
        Ok(Frame { from: from.clone(), side: side.ok_or(Stop::Memory)?, arity })
    }

    pub fn len(&self) -> u64 {
        self.side.pow(self.arity as u32)
    }

    pub fn numbers(&self, cell: u64) -> impl Iterator<Item = Int> {
        numbers_at(&self.from, self.side, self.arity, cell)
    }

    pub fn position(&self, known: &Knowledge, cell: u64) -> Result<Position, Failure> {
        let plain = position_at(&self.from, self.side, self.arity, cell);
        let [rows, columns] = plain.numbers() else { return Ok(plain) };
        Ok(known.board.map(|board| board.rectangle(rows, columns)).transpose()?.unwrap_or(plain))
    }
}

fn nonempty(from: &Int, to: &Int) -> Result<(), Diagnostic> {
    if from > to { Err(Diagnostic::new(format!("the range from {from} to {to} is empty"))) } else { Ok(()) }
}
