//! What a law of lists speaks of: the positions of a game, or the inputs that its `start` accepts.

use std::collections::BTreeSet;
use std::sync::Arc;

use sprague_core::budget::Meter;
use sprague_core::game::{Effect, Expr, ExprKind, Game, IntExt, Position, Program, Shape, Value};
use sprague_proof::law::Domain;

use super::layout::numbers_beside;
use crate::guess::lists::{LARGEST_ITEM, Vocabulary};

const MOST_LETTERS: usize = 12;

#[derive(Clone)]
pub struct Subject {
    pub game: Game,
    pub program: Arc<Program>,
    /// The law is one of inputs. A position or an input that it speaks of is a case.
    pub of_starts: bool,
}

fn gather_texts(value: &Value, texts: &mut BTreeSet<BTreeSet<char>>) {
    match value {
        Value::Text(text) => _ = texts.insert(text.iter().copied().collect()),
        _ => value.items().unwrap_or_default().iter().for_each(|item| gather_texts(item, texts)),
    }
}

impl Subject {
    /// `None` unless its cases hold a list or a text.
    pub fn new(game: &Game, of_starts: bool) -> Option<Self> {
        let subject = Subject { game: game.clone(), program: game.rules_as()?, of_starts };
        (subject.shape().row().is_some() && (!of_starts || subject.has_start())).then_some(subject)
    }

    pub fn has_start(&self) -> bool {
        self.program.start.is_some()
    }

    pub fn input_shape(&self) -> Shape {
        self.program.start.as_ref().map_or(self.program.shape, |start| start.shape)
    }

    pub fn shape(&self) -> Shape {
        if self.of_starts { self.input_shape() } else { self.program.shape }
    }

    pub fn coordinates(&self) -> &[String] {
        self.program.start.as_ref().filter(|_| self.of_starts).map_or(&self.program.coordinates, |it| &it.coordinates)
    }

    pub fn domain(&self) -> Domain {
        Domain { shape: self.shape(), coordinates: self.coordinates().to_vec(), ..Domain::of(&self.game) }
    }

    /// Whether each case is itself a position of the rules, under the same names.
    pub fn is_of_positions(&self) -> bool {
        let Some(start) = self.program.start.as_ref().filter(|_| self.of_starts) else { return true };
        let Effect::Move(parts) = &start.rule.effect else { return false };
        let slots = match &parts[..] {
            [Expr { kind: ExprKind::Collection(_, slots), .. }] if numbers_beside(start.shape) > 0 => slots,
            [_] => parts,
            _ => return false,
        };
        (start.shape, &start.coordinates) == (self.program.shape, &self.program.coordinates)
            && slots.iter().enumerate().all(|(at, expr)| matches!(expr.kind, ExprKind::Slot(slot) if slot == at))
    }

    /// The letters of each text that the rules mention.
    fn texts(&self) -> BTreeSet<BTreeSet<char>> {
        let Program { rules, start, definitions, .. } = &*self.program;
        let mut texts = BTreeSet::new();
        let mut pending: Vec<&Expr> =
            rules.iter().chain(start.iter().map(|it| &it.rule)).flat_map(|it| it.exprs()).collect();
        pending.extend(definitions.helpers.iter().map(|helper| &helper.body));
        while let Some(expr) = pending.pop() {
            if let ExprKind::Constant(value) = &expr.kind {
                gather_texts(value, &mut texts);
            }
            pending.extend(expr.children());
        }
        definitions.params.iter().for_each(|param| gather_texts(&param.value, &mut texts));
        texts
    }

    /// All their letters, in order.
    pub fn letters(&self) -> Vec<char> {
        Vec::from_iter(BTreeSet::from_iter(self.texts().into_iter().flatten()))
    }

    /// Those, and then others. The rules can only compare these, so two below, between and above those are enough.
    pub fn alphabet(&self) -> Vec<char> {
        let (mentioned, mut others) = (self.letters(), Vec::new());
        if mentioned.is_empty() {
            return ('a'..='z').collect();
        }
        let gap = |letter: char| mentioned.binary_search(&letter).err();
        for letter in
            ('a'..='z').chain('A'..='Z').chain('0'..='9').chain(['!', '~']).filter(|&letter| gap(letter).is_some())
        {
            others.extend((others.iter().filter(|&&other| gap(other) == gap(letter)).count() < 2).then_some(letter));
        }
        [mentioned, others].concat()
    }

    /// The positive constants of the rules, in order.
    pub fn constants(&self) -> Vec<i64> {
        self.program.constants().iter().filter_map(IntExt::to_i64).filter(|&number| number > 0).collect()
    }

    pub fn vocabulary(&self) -> Vocabulary {
        Vocabulary {
            coordinates: self.coordinates().to_vec(),
            row: self.shape().row().unwrap_or(0),
            is_text: self.shape().has_text(),
            numbers: self.constants().into_iter().filter(|&number| number < LARGEST_ITEM).collect(),
            letters: self.letters().into_iter().take(MOST_LETTERS).collect(),
            groups: self
                .texts()
                .into_iter()
                .filter(|text| text.len() > 1)
                .take(MOST_LETTERS)
                .map(Vec::from_iter)
                .collect(),
        }
    }

    /// `None` if the input is refused, or has a fault.
    pub fn started(&self, input: &Position, meter: &mut Meter) -> Option<Vec<Position>> {
        self.program.started(input, meter).ok().flatten()
    }

    /// An input that stands for this position, if the position or its row is one.
    pub fn input_of(&self, position: &Position, meter: &mut Meter) -> Option<Position> {
        let input = match (self.input_shape(), position.row()) {
            (shape, _) if shape == self.program.shape => position,
            (Shape::List, Some(row @ Position::List(_))) | (Shape::Text, Some(row @ Position::Text(_))) => row,
            _ => return None,
        };
        (self.started(input, meter)? == std::slice::from_ref(position)).then(|| input.clone())
    }

    /// The components that are played, if the law surely speaks of this case.
    pub fn played(&self, case: &Position, meter: &mut Meter) -> Option<Vec<Position>> {
        match self.of_starts {
            true => self.started(case, meter),
            false => self.input_of(case, meter).map(|_| vec![case.clone()]),
        }
    }

    /// What its cases are called.
    pub fn noun(&self) -> &'static str {
        match self.shape() {
            Shape::List => "lists",
            Shape::Text => "texts",
            _ if self.of_starts => "inputs",
            _ => "positions",
        }
    }
}
