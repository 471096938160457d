//! What an expression stands for when the position is unknown: a number, a fact, or a collection of unknown length.

use sprague_core::budget::Stop;
use sprague_core::game::Value;

use super::folds::Substitution;
use super::terms::{Fact, Terms};
use crate::structure::{Linear, Var};

/// Each member of a written collection is a case of its own.
const MOST_MEMBERS: usize = 64;

/// Why an expression has no term.
pub enum Refusal {
    /// What it is, or does.
    Construct(&'static str),
    /// That, with the text of the expression.
    Located(String),
    Stop(Stop),
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Self {
        Refusal::Stop(stop)
    }
}

pub type Meant<T> = Result<T, Refusal>;

pub const MIXED_KINDS: Refusal = Refusal::Construct("mixes kinds of value");

#[derive(Clone)]
pub enum Symbol {
    Number(Linear),
    Truth(Fact),
    /// A text of one letter, by its code point.
    Letter(Linear),
    Tuple(Vec<Symbol>),
    Row(Box<Row>),
}

#[derive(Clone, PartialEq)]
pub enum Kind {
    List,
    Text,
    Set,
    /// With its ends.
    Range(Linear, Linear),
}

/// One item for each value of the unknowns at which it is present. With unknowns, the item holds no row.
#[derive(Clone)]
pub struct Stretch {
    pub unknowns: Vec<Var>,
    pub present: Fact,
    pub item: Symbol,
    /// Its index, if the row [`Row::is_placed`].
    pub place: Linear,
}

#[derive(Clone)]
pub struct Row {
    pub kind: Kind,
    pub stretches: Vec<Stretch>,
    /// Some of the items, and among them all that may be negative.
    pub doubtful: Vec<Stretch>,
    /// `None` if the stretches may hold an item more often than the row does.
    pub length: Option<Linear>,
    pub is_placed: bool,
    pub is_sorted: bool,
    /// An unknown, and the item at that index.
    pub lookup: Option<(Var, Symbol)>,
}

impl Symbol {
    pub fn of_value(value: &Value, terms: &mut Terms) -> Meant<Symbol> {
        let letter = |letter: &char| Symbol::Letter(Linear::constant(u32::from(*letter)));
        let mut all = |items: &[Value]| match items.len() {
            ..=MOST_MEMBERS => items.iter().map(|item| Symbol::of_value(item, terms)).collect(),
            _ => Err(Refusal::Construct("has too many members")),
        };
        let (kind, items) = match value {
            Value::Small(_) | Value::Big(_) => {
                return Ok(Symbol::Number(Linear::constant(value.as_int().unwrap_or_default())));
            }
            Value::Tuple(items) => return all(items).map(Symbol::Tuple),
            Value::Range(ends) => {
                let last = ends.1.clone().ok_or(Refusal::Construct("has no end"))?;
                return Ok(Row::range(Linear::constant(ends.0.clone()), Linear::constant(last), terms).into());
            }
            Value::List(items) => (Kind::List, all(items)?),
            Value::Set(items) => (Kind::Set, all(items)?),
            Value::Text(letters) => match &letters[..] {
                [only] => return Ok(letter(only)),
                _ if letters.len() > MOST_MEMBERS => return Err(Refusal::Construct("has too many letters")),
                _ => (Kind::Text, letters.iter().map(letter).collect()),
            },
        };
        Ok(Row::written(kind, items, terms).into())
    }

    pub fn number(&self, terms: &mut Terms) -> Meant<Linear> {
        match self {
            Symbol::Number(number) => Ok(number.clone()),
            Symbol::Truth(fact) => Ok(terms.indicator(*fact)),
            _ => Err(MIXED_KINDS),
        }
    }

    /// What it is ordered by: a number itself, and a letter its code point.
    pub fn rank(&self, terms: &mut Terms) -> Meant<Linear> {
        if let Symbol::Letter(code) = self { Ok(code.clone()) } else { self.number(terms) }
    }

    pub fn is_letter(&self) -> bool {
        matches!(self, Symbol::Letter(_))
    }

    pub fn truth(&self, terms: &mut Terms) -> Meant<Fact> {
        match self {
            Symbol::Truth(fact) => Ok(*fact),
            other => other.number(terms).map(|number| !terms.equal(&number, &Linear::default())),
        }
    }

    pub fn row(self, terms: &mut Terms) -> Meant<Row> {
        match self {
            Symbol::Row(row) => Ok(*row),
            Symbol::Letter(_) => Ok(Row::written(Kind::Text, vec![self], terms)),
            _ => Err(MIXED_KINDS),
        }
    }

    /// How many numbers and stretches a copy of it holds.
    pub fn pieces(&self) -> usize {
        1 + match self {
            Symbol::Tuple(parts) => parts.iter().map(Symbol::pieces).sum(),
            Symbol::Row(row) => row.stretches.iter().chain(&row.doubtful).map(|stretch| stretch.item.pieces()).sum(),
            _ => 0,
        }
    }

    pub fn holds_row(&self) -> bool {
        match self {
            Symbol::Tuple(parts) => parts.iter().any(Symbol::holds_row),
            other => matches!(other, Symbol::Row(_)),
        }
    }

    /// It must hold no row.
    pub fn substituted(&self, change: &mut Substitution, terms: &mut Terms) -> Symbol {
        match self {
            Symbol::Number(number) => Symbol::Number(change.number(number, terms)),
            Symbol::Letter(code) => Symbol::Letter(change.number(code, terms)),
            Symbol::Truth(fact) => Symbol::Truth(change.fact(*fact, terms)),
            Symbol::Tuple(parts) => Symbol::Tuple(parts.iter().map(|part| part.substituted(change, terms)).collect()),
            Symbol::Row(_) => self.clone(),
        }
    }

    pub fn choice(test: Fact, then: Symbol, otherwise: Symbol, terms: &mut Terms) -> Meant<Symbol> {
        use Symbol::*;
        Ok(match (then, otherwise) {
            (Truth(then), Truth(otherwise)) => Truth(terms.either(test, then, otherwise)),
            (Letter(then), Letter(otherwise)) => Letter(terms.choice(test, then, otherwise)),
            (Tuple(then), Tuple(otherwise)) if then.len() == otherwise.len() => {
                let pairs = then.into_iter().zip(otherwise);
                Tuple(
                    pairs
                        .map(|(then, otherwise)| Symbol::choice(test, then, otherwise, terms))
                        .collect::<Meant<_>>()?,
                )
            }
            (then @ Row(_), otherwise) | (then, otherwise @ Row(_)) => {
                then.row(terms)?.or_else(test, otherwise.row(terms)?, terms)?.into()
            }
            (then, otherwise) => {
                let (then, otherwise) = (then.number(terms)?, otherwise.number(terms)?);
                Number(terms.choice(test, then, otherwise))
            }
        })
    }

    pub fn equals(&self, other: &Symbol, terms: &mut Terms) -> Meant<Fact> {
        match (self, other) {
            (Symbol::Tuple(left), Symbol::Tuple(right)) if left.len() == right.len() => {
                let parts = left.iter().zip(right).map(|(a, b)| a.equals(b, terms)).collect::<Meant<Vec<Fact>>>()?;
                Ok(terms.all(parts))
            }
            (Symbol::Row(_), _) | (_, Symbol::Row(_)) => {
                self.clone().row(terms)?.equals(&other.clone().row(terms)?, terms)
            }
            _ => self.ranks(other, terms).map(|[left, right]| terms.equal(&left, &right)),
        }
    }

    /// Of two numbers, or of two letters.
    pub fn ranks(&self, other: &Symbol, terms: &mut Terms) -> Meant<[Linear; 2]> {
        if self.is_letter() == other.is_letter() {
            Ok([self.rank(terms)?, other.rank(terms)?])
        } else {
            Err(MIXED_KINDS)
        }
    }
}

impl From<Row> for Symbol {
    fn from(row: Row) -> Self {
        Symbol::Row(Box::new(row))
    }
}

impl Stretch {
    /// With this number for its only unknown, or for the last of them.
    pub fn at(&self, index: Linear, terms: &mut Terms) -> Stretch {
        let Some((&last, earlier)) = self.unknowns.split_last() else { return self.clone() };
        let change = &mut Substitution::new(last, index);
        let (present, place) = (change.fact(self.present, terms), change.number(&self.place, terms));
        Stretch { unknowns: earlier.to_vec(), present, item: self.item.substituted(change, terms), place }
    }

    /// With unknowns that nothing else has, since one loop may run inside another over the same row.
    pub fn renewed(&self, terms: &mut Terms) -> Stretch {
        let unknowns: Vec<Var> = self.unknowns.iter().map(|_| terms.unknown()).collect();
        let renamed = unknowns.iter().rfold(self.clone(), |stretch, &new| stretch.at(Linear::var(new), terms));
        Stretch { unknowns, ..renamed }
    }
}
