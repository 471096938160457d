//! Builds rows from rows. Indices are taken to be in range; the caller shows that.

use super::folds::Substitution;
use super::terms::{Fact, Function, Terms, root};
use super::values::{Kind, MIXED_KINDS, Meant, Refusal, Row, Stretch, Symbol};
use crate::structure::Linear;

const MOST_STRETCHES: usize = 128;
pub const UNPLACED: Refusal = Refusal::Construct("needs the order of a list that was sorted or filtered");

type Change<'a> = &'a dyn Fn(&Stretch, &mut Terms) -> Stretch;

impl Row {
    /// The position's own list or text.
    pub fn unknown(is_text: bool, terms: &mut Terms) -> Row {
        let (length, index) = (terms.apply(Function::Length, Vec::new()), terms.unknown());
        let (place, item) = (Linear::var(index), terms.apply(Function::Item, vec![Linear::var(index)]));
        let (kind, item) =
            if is_text { (Kind::Text, Symbol::Letter(item)) } else { (Kind::List, Symbol::Number(item)) };
        let present = terms.between(&Linear::default(), &place, &length.clone().plus(-1));
        let row =
            Row::of(kind, vec![Stretch { unknowns: vec![index], present, item, place }], Some(length), true, terms);
        Row { doubtful: Vec::new(), ..row }
    }

    pub fn range(first: Linear, last: Linear, terms: &mut Terms) -> Row {
        let index = terms.unknown();
        let (member, is_empty) = (Linear::var(index), terms.less(&last.clone().plus(1), &first));
        let (present, place) = (terms.between(&first, &member, &last), member.clone() - first.clone());
        let length = terms.choice(is_empty, Linear::default(), last.clone().plus(1) - first.clone());
        let stretch = Stretch { unknowns: vec![index], present, item: Symbol::Number(member), place };
        Row::of(Kind::Range(first, last), vec![stretch], Some(length), true, terms)
    }

    pub fn written(kind: Kind, items: Vec<Symbol>, terms: &mut Terms) -> Row {
        let single =
            |(at, item)| Stretch { unknowns: Vec::new(), present: Fact::TRUE, item, place: Linear::constant(at) };
        let length = Linear::constant(items.len());
        Row::of(kind, items.into_iter().enumerate().map(single).collect(), Some(length), true, terms)
    }

    pub fn of(kind: Kind, stretches: Vec<Stretch>, length: Option<Linear>, is_placed: bool, terms: &mut Terms) -> Row {
        let mut row =
            Row { kind, doubtful: stretches.clone(), stretches, length, is_placed, is_sorted: false, lookup: None };
        let index = terms.unknown();
        let mut found = row.stretches.iter().map(|stretch| {
            let gap = stretch.place.clone() - Linear::var(index);
            let there = match stretch.unknowns[..] {
                [] => stretch.clone(),
                // Inside a choice, the place would depend on the unknown in a second way.
                [unknown] if stretch.place.vars().all(|var| var <= unknown) => stretch.at(root(&gap, unknown)?, terms),
                _ => return None,
            };
            let is_there = terms.equal(&there.place, &Linear::var(index));
            (is_placed && !there.item.holds_row()).then(|| (terms.all([is_there, there.present]), there.item))
        });
        let found = found.by_ref().collect::<Option<Vec<_>>>().unwrap_or_default();
        let mut found = found.into_iter().rev();
        let last = found.next().map(|last| last.1);
        let item =
            last.and_then(|last| found.try_fold(last, |rest, (test, it)| Symbol::choice(test, it, rest, terms).ok()));
        row.lookup = item.map(|item| (index, item));
        row
    }

    pub fn length(&self) -> Meant<Linear> {
        self.length.clone().ok_or(Refusal::Construct("counts the members of a set"))
    }

    pub fn get(&self, index: &Linear, terms: &mut Terms) -> Meant<Symbol> {
        match &self.lookup {
            Some((unknown, item)) => Ok(item.substituted(&mut Substitution::new(*unknown, index.clone()), terms)),
            None if self.is_sorted && *index == Linear::default() => self.extreme(false, terms),
            None if self.is_sorted && *index == self.length()?.plus(-1) => self.extreme(true, terms),
            None => Err(UNPLACED),
        }
    }

    /// Changes where each item is, and whether it is there. `lookup` reads the new row at an index.
    fn rearranged(
        &self,
        length: Linear,
        change: &dyn Fn(&Stretch, &mut Terms) -> Meant<Stretch>,
        lookup: &dyn Fn(&Linear, &mut Terms) -> Meant<Symbol>,
        terms: &mut Terms,
    ) -> Meant<Row> {
        if !self.is_placed || self.kind == Kind::Set {
            return Err(UNPLACED);
        }
        let mut all = |stretches: &[Stretch]| stretches.iter().map(|it| change(it, terms)).collect::<Meant<Vec<_>>>();
        let (stretches, doubtful, index) = (all(&self.stretches)?, all(&self.doubtful)?, terms.unknown());
        let lookup = self.lookup.as_ref().and_then(|_| lookup(&Linear::var(index), terms).ok()).map(|it| (index, it));
        let kind = if self.kind == Kind::Text { Kind::Text } else { Kind::List };
        Ok(Row { kind, stretches, doubtful, length: Some(length), is_placed: true, is_sorted: false, lookup })
    }

    pub fn replaced(&self, at: &Linear, new: &Symbol, terms: &mut Terms) -> Meant<Row> {
        if new.holds_row() || self.kind == Kind::Text && !new.is_letter() {
            return Err(MIXED_KINDS);
        }
        let chosen = |place: &Linear, old: Symbol, terms: &mut Terms| {
            Symbol::choice(terms.equal(place, at), new.clone(), old, terms)
        };
        let change = |old: &Stretch, terms: &mut Terms| {
            Ok(Stretch { item: chosen(&old.place, old.item.clone(), terms)?, ..old.clone() })
        };
        let lookup = |index: &Linear, terms: &mut Terms| chosen(index, self.get(index, terms)?, terms);
        let mut row = self.rearranged(self.length()?, &change, &lookup, terms)?;
        row.doubtful.push(Stretch { unknowns: Vec::new(), present: Fact::TRUE, item: new.clone(), place: at.clone() });
        Ok(row)
    }

    pub fn removed(&self, at: &Linear, terms: &mut Terms) -> Meant<Row> {
        let change = |old: &Stretch, terms: &mut Terms| {
            let (is_gone, is_later) = (terms.equal(&old.place, at), terms.less(at, &old.place));
            let place = terms.choice(is_later, old.place.clone().plus(-1), old.place.clone());
            Ok(Stretch { present: terms.all([old.present, !is_gone]), place, ..old.clone() })
        };
        let lookup = |index: &Linear, terms: &mut Terms| {
            let (earlier, later) = (self.get(index, terms)?, self.get(&index.clone().plus(1), terms)?);
            Symbol::choice(terms.less(index, at), earlier, later, terms)
        };
        self.rearranged(self.length()?.plus(-1), &change, &lookup, terms)
    }

    pub fn sliced(&self, first: &Linear, last: &Linear, terms: &mut Terms) -> Meant<Row> {
        let change = |old: &Stretch, terms: &mut Terms| {
            let is_inside = terms.between(first, &old.place, last);
            Ok(Stretch {
                present: terms.all([old.present, is_inside]),
                place: old.place.clone() - first.clone(),
                ..old.clone()
            })
        };
        let length = Row::range(first.clone(), last.clone(), terms).length()?;
        self.rearranged(length, &change, &|index, terms| self.get(&(index.clone() + first.clone()), terms), terms)
    }

    pub fn reversed(&self, terms: &mut Terms) -> Meant<Row> {
        let last = self.length()?.plus(-1);
        let mirrored = |place: &Linear| last.clone() - place.clone();
        let change = |old: &Stretch, _: &mut Terms| Ok(Stretch { place: mirrored(&old.place), ..old.clone() });
        self.rearranged(self.length()?, &change, &|index, terms| self.get(&mirrored(index), terms), terms)
    }

    pub fn sorted(self) -> Row {
        let kind = if self.kind == Kind::Text { Kind::Text } else { Kind::List };
        Row { kind, is_placed: false, is_sorted: true, lookup: None, ..self }
    }

    pub fn joined(&self, later: &Row, terms: &mut Terms) -> Meant<Row> {
        let (length, total) = (self.length()?, self.length()? + later.length()?);
        let moved = |it: &Stretch, _: &mut Terms| Stretch { place: it.place.clone() + length.clone(), ..it.clone() };
        let lookup = |index: &Linear, terms: &mut Terms| {
            let (own, other) = (self.get(index, terms)?, later.get(&(index.clone() - length.clone()), terms)?);
            Symbol::choice(terms.less(index, &length), own, other, terms)
        };
        self.merged(later, Some(total), [&|it, _| it.clone(), &moved], &lookup, terms)
    }

    /// This row where the test holds, and the other elsewhere.
    pub fn or_else(&self, test: Fact, other: Row, terms: &mut Terms) -> Meant<Row> {
        if let (Kind::Range(a, b), Kind::Range(c, d)) = (self.kind.clone(), other.kind.clone()) {
            return Ok(Row::range(terms.choice(test, a, c), terms.choice(test, b, d), terms));
        }
        let only = |test| {
            move |it: &Stretch, terms: &mut Terms| Stretch { present: terms.all([it.present, test]), ..it.clone() }
        };
        let length = self.length.clone().zip(other.length.clone()).map(|(own, other)| terms.choice(test, own, other));
        let lookup = |index: &Linear, terms: &mut Terms| {
            Symbol::choice(test, self.get(index, terms)?, other.get(index, terms)?, terms)
        };
        self.merged(&other, length, [&only(test), &only(!test)], &lookup, terms)
    }

    fn merged(
        &self,
        other: &Row,
        length: Option<Linear>,
        changes: [Change; 2],
        lookup: &dyn Fn(&Linear, &mut Terms) -> Meant<Symbol>,
        terms: &mut Terms,
    ) -> Meant<Row> {
        if self.kind != other.kind || !matches!(self.kind, Kind::List | Kind::Text) {
            return Err(MIXED_KINDS);
        }
        if self.stretches.len() + other.stretches.len() + self.doubtful.len() + other.doubtful.len() > MOST_STRETCHES {
            return Err(Refusal::Construct("is made of too many pieces"));
        }
        let mut both = |sides: [&[Stretch]; 2]| {
            let changed =
                sides.into_iter().zip(changes).flat_map(|(side, change)| side.iter().map(move |it| (it, change)));
            changed.map(|(stretch, change)| change(stretch, terms)).collect::<Vec<_>>()
        };
        let (stretches, doubtful) =
            (both([&self.stretches, &other.stretches]), both([&self.doubtful, &other.doubtful]));
        let (index, is_placed) = (terms.unknown(), self.is_placed && other.is_placed);
        let lookup = lookup(&Linear::var(index), terms).ok().map(|item| (index, item));
        Ok(Row { kind: self.kind.clone(), stretches, doubtful, length, is_placed, is_sorted: false, lookup })
    }
}
