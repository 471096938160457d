//! Games whose moves come from the caller's function.

use std::sync::Arc;

use sprague_core::budget::{Budget, Meter, Stop};
use sprague_core::game::{self, Diagnostic, Halt, IntExt, MAX_BITS, Ruleset, Shape, Source, Status, Visitor, abridged};
use sprague_core::syntax::parse_program;

use super::{Error, Game, Position};

/// Nothing is known of how long the function takes, so the budget is checked every few calls.
const STEPS_PER_CALL: u64 = 1 << 10;
const STEPS_PER_MOVE: u64 = 32;

/// `None` stands for a result that is no move. There may be any number of those, so they are metered too.
type ResultVisitor<'a> = dyn FnMut(Option<&[game::Position]>) -> Result<(), Halt> + 'a;
type MoveFunction = dyn Fn(&Position, &mut MoveSink) -> Result<(), Error> + Send + Sync;

/// Takes the moves that the function of [`Game::from_fn`] finds. An error from it ends the listing; pass it on.
pub struct MoveSink<'a> {
    shape: Shape,
    visit: &'a mut ResultVisitor<'a>,
    ended: Option<Halt>,
}

impl MoveSink<'_> {
    /// A move to this position. As in the rule language, one with a negative number is no move.
    pub fn to(&mut self, position: impl Into<Position>) -> Result<(), Error> {
        self.split([position])
    }

    /// A move to the sum of these positions, of which there may be none.
    pub fn split(&mut self, parts: impl IntoIterator<Item = impl Into<Position>>) -> Result<(), Error> {
        if self.ended.is_none() {
            self.ended = self.accept(&parts.into_iter().map(Into::into).collect::<Vec<_>>()).err();
        }
        self.ended.clone().map_or(Ok(()), |halt| Err(Error::of(halt)))
    }

    fn accept(&mut self, parts: &[Position]) -> Result<(), Halt> {
        let numbers = || parts.iter().flat_map(Position::parts).flat_map(Position::numbers);
        if numbers().any(|number| number.0.bits() > MAX_BITS) {
            return Err(Stop::Digits.into());
        }
        if numbers().any(|number| number.0.negative()) {
            return (self.visit)(None);
        }
        let shaped = |part: &Position| {
            let misfit =
                || format!("a move leads to `{}`, but a position is {}", abridged(&part.to_string()), self.shape);
            part.with_shape(self.shape)?.ok_or_else(|| Diagnostic::new(misfit()))
        };
        (self.visit)(Some(&parts.iter().map(shaped).collect::<Result<Vec<_>, _>>()?))
    }
}

impl std::fmt::Debug for MoveSink<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("MoveSink").finish_non_exhaustive()
    }
}

struct FunctionRules {
    shape: Shape,
    coordinates: Vec<String>,
    moves: Box<MoveFunction>,
}

impl Ruleset for FunctionRules {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn coordinates(&self) -> Option<&[String]> {
        Some(&self.coordinates)
    }

    fn status(&self, _position: &game::Position, _meter: &mut Meter) -> Result<Status, Halt> {
        Ok(Status::Open)
    }

    fn each_option(&self, position: &game::Position, meter: &mut Meter, visit: &mut Visitor) -> Result<(), Halt> {
        meter.spend(STEPS_PER_CALL)?;
        let mut metered = |parts: Option<&[game::Position]>| {
            meter.spend(STEPS_PER_MOVE)?;
            parts.map_or(Ok(()), &mut *visit)
        };
        let mut sink = MoveSink { shape: self.shape, visit: &mut metered, ended: None };
        let listed = (self.moves)(&Position::of(position), &mut sink);
        // A function that drops the sink's error must not make a cut list pass for a whole one.
        sink.ended.map_or_else(|| listed.map_err(Error::into_halt), Err)
    }
}

impl Game {
    /// A game for rules that the language cannot say. Nothing can be proved of a function, so its laws are at best
    /// conjectured.
    ///
    /// `pattern` gives the shape of a position as the left side of a rule does: `n`, `(a, b)`, `xs: list`, `s: text`
    /// or `(turn, xs: list)`.
    /// `moves` hands every move from a position to the sink, and always the same ones.
    ///
    /// ```
    /// use sprague::{Evidence, Game, Options, Outcome, Position};
    ///
    /// let game = Game::from_fn("n", |position, moves| {
    ///     let Position::Heap(n) = position else { return Ok(()) };
    ///     let n = i128::try_from(n)?;
    ///     [3, 5].into_iter().try_for_each(|taken| moves.to(n - taken))
    /// })?;
    /// let solution = game.solve([10], &Options::new())?;
    /// assert_eq!((solution.outcome, solution.evidence), (Outcome::Lose, Evidence::Computed));
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn from_fn(
        pattern: &str,
        moves: impl Fn(&Position, &mut MoveSink) -> Result<(), Error> + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        if pattern.contains(['=', ';', '\n', '>', '#']) {
            return Err(Error::new(format!("`{}` is no pattern, as `n` and `(a, b)` are", abridged(pattern))));
        }
        let source = Source::new("the pattern", format!("{pattern} -> end"));
        let outline = parse_program(source, &[], &Budget::unlimited()).map_err(Error::of)?;
        let rules = FunctionRules { shape: outline.shape, coordinates: outline.coordinates, moves: Box::new(moves) };
        Ok(Game::of(game::Game { name: "the function".to_owned(), rules: Arc::new(rules), misere: false }))
    }
}
