//! Numbers and facts about all items of a row.

use super::folds::Substitution;
use super::rows::UNPLACED;
use super::terms::{Fact, Fold, Function, Terms};
use super::values::{Kind, MIXED_KINDS, Meant, Refusal, Row, Stretch, Symbol};
use crate::structure::Linear;

const NESTED: Refusal = Refusal::Construct("has one loop inside another");

type Reading<'a, T> = &'a dyn Fn(&Stretch, &mut Terms) -> Meant<T>;

/// That some item of the stretches passes the test.
pub fn some(stretches: &[Stretch], test: Reading<Fact>, terms: &mut Terms) -> Meant<Fact> {
    let mut cases = Vec::new();
    for stretch in stretches {
        let passes = test(stretch, terms)?;
        let both = terms.all([stretch.present, passes]);
        cases.push(stretch.unknowns.iter().try_rfold(both, |fact, &unknown| terms.exists(unknown, fact))?);
    }
    Ok(terms.any(cases))
}

impl Row {
    /// The sum or the xor of a number for each item.
    pub fn total(&self, fold: Fold, value: Reading<Linear>, terms: &mut Terms) -> Meant<Linear> {
        self.length()?;
        self.stretches.iter().try_fold(Linear::default(), |so_far, stretch| {
            let value = value(stretch, terms)?;
            let own = match stretch.unknowns[..] {
                [] => terms.choice(stretch.present, value, Linear::default()),
                [unknown] => terms.fold(fold, unknown, stretch.present, &value)?,
                _ => return Err(NESTED),
            };
            Ok(if fold == Fold::Xor { terms.apply(Function::Xor, vec![so_far, own]) } else { so_far + own })
        })
    }

    /// The largest of a number for each item, where that is given. It means nothing if none is.
    pub fn largest(&self, value: Reading<(Fact, Linear)>, terms: &mut Terms) -> Meant<Linear> {
        let mut best: Option<(Fact, Linear)> = None;
        for stretch in &self.stretches {
            let (is_given, mut value) = value(stretch, terms)?;
            let mut present = terms.all([stretch.present, is_given]);
            match stretch.unknowns[..] {
                [] => {}
                [unknown] => {
                    let there = &mut Substitution::new(unknown, terms.fold(Fold::Best, unknown, present, &value)?);
                    (present, value) = (there.fact(present, terms), there.number(&value, terms));
                }
                _ => return Err(NESTED),
            }
            if let Some((was_present, earlier)) = best {
                let is_smaller = terms.less(&value, &earlier);
                let stays = terms.either(present, is_smaller, Fact::TRUE);
                let stays = terms.all([was_present, stays]);
                (present, value) = (terms.any([present, was_present]), terms.choice(stays, earlier, value));
            }
            best = Some((present, value));
        }
        Ok(best.map(|best| best.1).unwrap_or_default())
    }

    pub fn extreme(&self, is_largest: bool, terms: &mut Terms) -> Meant<Symbol> {
        let letters = self.stretches.iter().filter(|stretch| stretch.item.is_letter()).count();
        let sign = |number: Linear| if is_largest { number } else { -number };
        let extreme = sign(self.largest(&|it, terms| Ok((Fact::TRUE, sign(it.item.rank(terms)?))), terms)?);
        match letters {
            0 => Ok(Symbol::Number(extreme)),
            _ if letters == self.stretches.len() => Ok(Symbol::Letter(extreme)),
            _ => Err(MIXED_KINDS),
        }
    }

    pub fn is_empty(&self, terms: &mut Terms) -> Meant<Fact> {
        match &self.length {
            Some(length) if self.is_placed => Ok(terms.less(length, &Linear::constant(1))),
            _ => Ok(!some(&self.stretches, &|_, _| Ok(Fact::TRUE), terms)?),
        }
    }

    pub fn has_member(&self, wanted: &Symbol, terms: &mut Terms) -> Meant<Fact> {
        match &self.kind {
            Kind::Range(first, last) => wanted.number(terms).map(|number| terms.between(first, &number, last)),
            Kind::Text if !wanted.is_letter() => Err(Refusal::Construct("looks for a text of several letters")),
            _ => some(&self.stretches, &|stretch, terms| stretch.item.equals(wanted, terms), terms),
        }
    }

    /// The index of the first item that equals it, if one does.
    pub fn first_place(&self, wanted: &Symbol, terms: &mut Terms) -> Meant<Linear> {
        let nearness = |it: &Stretch, terms: &mut Terms| Ok((it.item.equals(wanted, terms)?, -it.place.clone()));
        if self.is_placed { Ok(-self.largest(&nearness, terms)?) } else { Err(UNPLACED) }
    }

    pub fn equals(&self, other: &Row, terms: &mut Terms) -> Meant<Fact> {
        if self.kind != other.kind || !matches!(self.kind, Kind::List | Kind::Text) {
            return Err(MIXED_KINDS);
        }
        // The row with fewer unknowns is gone through.
        let unknowns = |row: &Row| row.stretches.iter().map(|stretch| stretch.unknowns.len()).sum::<usize>();
        let (walked, read) = if unknowns(other) < unknowns(self) { (other, self) } else { (self, other) };
        let differs = |it: &Stretch, terms: &mut Terms| Ok(!it.item.equals(&read.get(&it.place, terms)?, terms)?);
        let facts = [terms.equal(&self.length()?, &other.length()?), !some(&walked.stretches, &differs, terms)?];
        if walked.is_placed { Ok(terms.all(facts)) } else { Err(UNPLACED) }
    }
}
