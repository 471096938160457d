//! Shows that play ends: each part that a move leaves is smaller than the position, in an order with no endless descent.

use sprague_core::game::Formula;

use super::play::{Play, State};
use super::terms::{Fact, Terms};
use super::values::{Meant, Refusal, Row, Stretch, Symbol};
use crate::structure::Linear;

/// Lexicographically by the numbers, and then by the first or last item that differs, among rows of one length.
pub struct Ending<'a> {
    pub ranking: Vec<&'a Formula>,
    pub deciding_item: Option<&'static str>,
}

/// The moves that no rank has been shown to lower yet: when each is made, and a part that it leaves.
type Steps = Vec<(Fact, State)>;

fn row_of(state: &State) -> Option<&Row> {
    state.iter().find_map(|part| if let Symbol::Row(row) = part { Some(&**row) } else { None })
}

fn lowers_an_item(old: &Row, new: &Row, is_last: bool, terms: &mut Terms) -> Meant<Fact> {
    let sign = |place: Linear| if is_last { place } else { -place };
    let changes = |it: &Stretch, terms: &mut Terms| {
        Ok((!it.item.equals(&new.get(&it.place, terms)?, terms)?, sign(it.place.clone())))
    };
    let (place, length) = (sign(old.largest(&changes, terms)?), old.length()?);
    let [before, after] = old.get(&place, terms)?.ranks(&new.get(&place, terms)?, terms)?;
    let is_inside = terms.between(&Linear::default(), &place, &length.clone().plus(-1));
    let facts = [is_inside, terms.equal(&length, &new.length()?), terms.less(&after, &before)];
    Ok(terms.all(facts))
}

impl<'a> Play<'a> {
    /// For positions where `given` holds.
    pub fn ending(
        &mut self,
        ranks: &'a [Formula],
        state: &State,
        given: Fact,
        mut steps: Steps,
    ) -> Meant<Option<Ending<'a>>> {
        let (mut ranking, mut unused) = (Vec::new(), Vec::from_iter(ranks));
        let mut at = 0;
        while let Some(&rank) = unused.get(at).filter(|_| !steps.is_empty()) {
            match self.ties(rank, state, given, &steps) {
                Err(Refusal::Stop(stop)) => return Err(stop.into()),
                Ok(Some(ties)) => {
                    ranking.push(unused.remove(at));
                    (steps, at) = (ties, 0);
                }
                _ => at += 1,
            }
        }
        if steps.is_empty() {
            return Ok(Some(Ending { ranking, deciding_item: None }));
        }
        'orders: for (word, is_last) in [("first", false), ("last", true)] {
            for (is_made, part) in &steps {
                let rows = row_of(state).zip(row_of(part));
                let Some(Ok(is_lower)) = rows.map(|(old, new)| lowers_an_item(old, new, is_last, self.terms())) else {
                    return Ok(None);
                };
                if !self.excludes([given, *is_made, !is_lower])? {
                    continue 'orders;
                }
            }
            return Ok(Some(Ending { ranking, deciding_item: Some(word) }));
        }
        Ok(None)
    }

    /// The steps that may keep the rank. `None` unless it is a natural number that none raises and some may lower.
    fn ties(&mut self, rank: &'a Formula, state: &State, given: Fact, steps: &Steps) -> Meant<Option<Steps>> {
        self.meaning.faults.clear();
        let before = self.value(rank, state)?.number(self.terms())?;
        let is_negative = self.terms().less(&before, &Linear::default());
        if !self.is_faultless(given)? || !self.excludes([given, is_negative])? {
            return Ok(None);
        }
        let (mut ties, mut is_of_use) = (Vec::new(), false);
        for (is_made, part) in steps {
            let after = self.value(rank, part)?.number(self.terms())?;
            let (rises, falls) = (self.terms().less(&before, &after), self.terms().less(&after, &before));
            if !self.excludes([given, *is_made, !falls])? {
                if !self.excludes([given, *is_made, rises])? {
                    return Ok(None);
                }
                ties.push((self.terms().all([*is_made, !falls]), part.clone()));
            }
            is_of_use = is_of_use || !self.excludes([given, *is_made, falls])?;
        }
        Ok(is_of_use.then_some(ties))
    }
}
