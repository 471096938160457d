//! What every engine needs to know about a game.

use std::any::Any;
use std::sync::Arc;

use super::{Definitions, Diagnostic, Halt, Position, Program, Shape, abridged};
use crate::budget::{Budget, Meter};
use crate::eval::Inputs;

/// How a position stands before any move is looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// No position at all: no move leads here.
    Illegal,
    /// The player to move wins the whole sum at once.
    Win,
    /// No moves, whatever the other rules say.
    End,
    Open,
}

/// Takes the components that one move leaves.
pub type Visitor<'a> = dyn FnMut(&[Position]) -> Result<(), Halt> + 'a;

pub trait Ruleset: Any + Send + Sync {
    fn shape(&self) -> Shape;

    fn status(&self, position: &Position, meter: &mut Meter) -> Result<Status, Halt>;

    /// Visits the result of every move from an open position, perhaps more than once.
    /// The caller drops the results that hold an illegal position.
    fn each_option(&self, position: &Position, meter: &mut Meter, visit: &mut Visitor) -> Result<(), Halt>;

    /// Whether two equal components vanish, as two heads at one place of a row of coins would.
    fn cancels(&self) -> bool {
        false
    }

    /// How positions are typed and shown, where that is not simply by their shape.
    fn notation(&self) -> Option<&dyn Notation> {
        None
    }

    /// What formulas call the parts of a position. Games on graphs and boards have no formulas.
    fn coordinates(&self) -> Option<&[String]> {
        None
    }
}

/// The written form of the positions of a game on a graph or a board.
pub trait Notation {
    /// What to type for a position.
    fn description(&self) -> &'static str;

    /// What a move does, in a sentence.
    fn move_description(&self) -> &'static str;

    /// The components that one word stands for.
    fn read(&self, word: &str) -> Result<Vec<Position>, Halt>;

    /// Whether this word may be the name of a file that holds the position.
    fn may_name_file(&self, _word: &str) -> bool {
        false
    }

    /// The sum that is meant when no position is given.
    fn start(&self) -> Option<Vec<Position>> {
        None
    }

    /// What to print in place of the position itself. [`Notation::read`] understands it.
    fn shown(&self, _position: &Position) -> Option<String> {
        None
    }

    /// What a player does to make this move.
    fn action(&self, _from: &Position, _to: &[Position]) -> Option<String> {
        None
    }

    /// What an action leaves, if it is legal. `None` if the text is not worded as an action.
    fn after(&self, _from: &Position, _action: &str, _budget: &Budget) -> Result<Option<Vec<Position>>, Halt> {
        Ok(None)
    }

    /// Guesses that were made in reading the game.
    fn remarks(&self) -> &[String] {
        &[]
    }
}

/// Rules together with a play convention.
#[derive(Clone)]
pub struct Game {
    /// As the user named it.
    pub name: String,
    pub rules: Arc<dyn Ruleset>,
    /// The player who cannot move wins.
    pub misere: bool,
}

impl Game {
    /// With a `start`, the positions of this game are its inputs.
    pub fn of_program(name: String, program: Program, misere: bool) -> Self {
        let rules: Arc<dyn Ruleset> = match program.of_inputs() {
            Some(outline) => Arc::new(Inputs { played: Arc::new(program), outline }),
            None => Arc::new(program),
        };
        Game { name, rules, misere }
    }

    fn inputs(&self) -> Option<&Inputs> {
        (&*self.rules as &dyn Any).downcast_ref()
    }

    /// Whether its positions are inputs, which stand for positions of the game that is [played](Game::played).
    pub fn has_start(&self) -> bool {
        self.inputs().is_some()
    }

    /// The game in which moves are made. Without a `start`, that is this one.
    pub fn played(&self) -> Game {
        self.inputs().map_or_else(|| self.clone(), |inputs| Game { rules: inputs.played.clone(), ..self.clone() })
    }

    /// The components of the played game that a position stands for. It is an error if `start` refuses it.
    pub fn started(&self, position: &Position, budget: &Budget) -> Result<Vec<Position>, Halt> {
        let Some(inputs) = self.inputs() else { return Ok(vec![position.clone()]) };
        let meter = &mut budget.meter();
        if let Some(parts) = inputs.played.started(position, meter)? {
            let mut statuses = parts.iter().map(|part| inputs.played.status(part, meter));
            if statuses.try_fold(true, |legal, status| status.map(|status| legal && status != Status::Illegal))? {
                return Ok(parts);
            }
        }
        Err(inputs.refusal(position, meter)?.into())
    }

    pub fn shape(&self) -> Shape {
        self.rules.shape()
    }

    /// It is an error to ask about an illegal position.
    pub fn legal_status(&self, position: &Position, budget: &Budget) -> Result<Status, Halt> {
        let status = self.rules.status(position, &mut budget.meter())?;
        if let Some(inputs) = self.inputs().filter(|_| status == Status::Illegal) {
            return Err(inputs.refusal(position, &mut budget.meter())?.into());
        }
        let fault =
            || Diagnostic::new(format!("the rules make the position {} illegal", abridged(&position.to_string())));
        if status == Status::Illegal { Err(fault().into()) } else { Ok(status) }
    }

    /// The position as a user would type it.
    pub fn shown(&self, position: &Position) -> String {
        match (self.rules.notation(), position) {
            (Some(_), Position::Text(text)) => text.clone(),
            (notation, _) => notation.and_then(|it| it.shown(position)).unwrap_or_else(|| position.to_string()),
        }
    }

    /// The rules as data, if they are written in the rule language and say how this game's own positions move.
    pub fn program(&self) -> Option<&Program> {
        (&*self.rules as &dyn Any).downcast_ref()
    }

    /// For any game in the rule language: its text, its definitions, and which positions are illegal or won at once.
    /// It may lack the moves.
    pub fn outline(&self) -> Option<&Program> {
        self.program().or_else(|| Some(&self.inputs()?.outline))
    }

    /// The parameters and helpers that formulas may use.
    pub fn definitions(&self) -> &Definitions {
        static NONE: Definitions = Definitions { params: Vec::new(), helpers: Vec::new() };
        self.outline().map_or(&NONE, |program| &program.definitions)
    }

    /// The rules, if they are of this kind.
    pub fn rules_as<R: Ruleset>(&self) -> Option<Arc<R>> {
        (self.rules.clone() as Arc<dyn Any + Send + Sync>).downcast().ok()
    }
}
