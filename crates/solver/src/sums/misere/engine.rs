//! Who wins a misere sum. A search of its trees and a search for its quotient take turns, since either may be hopeless.

use std::collections::BTreeSet;
use std::sync::Arc;

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Game, Halt, Int, IntExt, PeriodTheorem, Ruleset};
use sprague_core::search::{FormId, Forms, Memo, Part, Valuation, WholeSums};
use sprague_misere::{Element, Generators, Quotient, Tameness};
use sprague_proof::heap_game;
use sprague_proof::structure::{Family, HeapRules};

use super::growing::Growing;
use crate::policy::misere::{FIRST_TURN, LARGEST_ORDER, LARGEST_TREE, ONWARD, SEARCHED_BITS};
use crate::{Method, Solver, attempt};

/// The rules by which each game's trees are built. They must be the same in every call.
pub type Rules<'a> = &'a [&'a dyn Ruleset];

/// A quotient, and the image of each component of a sum.
type Images = (Arc<Quotient>, Vec<Element>);
type ByForms<'a, T> = dyn FnMut(&mut MisereSums, &[FormId], &Budget) -> Result<T, Stop> + 'a;

/// What an answer rests on.
#[derive(Clone, Default)]
pub enum Basis {
    #[default]
    Search,
    Tame,
    /// With the image of each component.
    Quotient(Arc<Quotient>, Vec<Element>),
}

/// The winner of the turns.
pub(super) enum Settled<T> {
    Search(T),
    Quotient(Arc<Quotient>, Vec<Element>),
}

struct Played {
    game: Game,
    /// Only that of a take-and-break game.
    family: Option<Family>,
    /// The form of each position.
    trees: Memo,
}

/// Notes each form that it gives.
struct Noted<'a> {
    forms: &'a mut Forms,
    given: BTreeSet<FormId>,
}

impl Valuation for Noted<'_> {
    fn clear(&mut self) {
        self.forms.clear();
    }

    fn option(&mut self, parts: &[FormId], budget: &Budget) -> Result<(), Stop> {
        self.forms.option(parts, budget)
    }

    fn value(&mut self, budget: &Budget) -> Result<FormId, Stop> {
        self.forms.value(budget).inspect(|&form| _ = self.given.insert(form))
    }
}

/// Keeps its trees and its quotient from one sum to the next.
pub struct MisereSums {
    games: Vec<Played>,
    /// Without it, every line of play is searched.
    pub(super) uses_theory: bool,
    pub(super) forms: Forms,
    pub(super) tameness: Tameness,
    /// For games whose components cancel, which makes them depend on each other.
    whole_sums: WholeSums,
    pub(super) growing: Option<Growing>,
    basis: Basis,
    /// The length of a turn, and what the search has left of it. Many small sums thus give the quotient its turn too.
    turn: (Work, Work),
}

impl MisereSums {
    pub fn new<'a>(games: impl IntoIterator<Item = (&'a Game, Option<&'a Family>)>, uses_theory: bool) -> Self {
        let played = |(game, family): (&Game, Option<&Family>)| {
            let family = family.filter(|family| matches!(family, Family::TakeBreak(_)) && !game.rules.cancels());
            Played { game: game.clone(), family: family.cloned(), trees: Memo::default() }
        };
        MisereSums {
            games: games.into_iter().map(played).collect(),
            uses_theory,
            forms: Forms::default(),
            tameness: Tameness::default(),
            whole_sums: WholeSums::default(),
            growing: None,
            basis: Basis::Search,
            turn: (FIRST_TURN, FIRST_TURN),
        }
    }

    pub fn of(solvers: &[Solver]) -> Self {
        let games = solvers.iter().map(|it| (it.game(), it.known.prover.as_ref().and_then(|prover| prover.family())));
        MisereSums::new(games, solvers.iter().all(|solver| solver.options().method != Method::Brute))
    }

    pub fn positions_known(&self) -> usize {
        self.games.iter().map(|played| played.trees.len()).sum()
    }

    /// How far a quotient has come, if one was searched for.
    pub fn note(&self) -> Option<String> {
        self.growing.as_ref().map(Growing::note)
    }

    /// Of the last answer of [`MisereSums::wins`].
    pub fn basis(&self) -> &Basis {
        &self.basis
    }

    pub fn heap_rules(&self, game: usize) -> Option<&HeapRules> {
        if let Some(Family::TakeBreak(rules)) = &self.games[game].family { Some(rules) } else { None }
    }

    pub(super) fn has_theorem(&self, game: usize) -> bool {
        self.heap_rules(game).is_some_and(|rules| PeriodTheorem::of(&rules.game, rules.start).is_some())
    }

    pub fn wins(&mut self, rules: Rules, sum: &[Part], budget: &Budget) -> Result<bool, Halt> {
        if rules.iter().any(|rules| rules.cancels()) {
            return self.whole_sums.wins(rules, sum.to_vec(), budget);
        }
        let wins;
        (wins, self.basis) = match self.settle(rules, sum, 0, budget, &mut Self::wins_by_forms)? {
            Settled::Search(found) => found,
            Settled::Quotient(it, images) => (!it.loses(it.product(&images)), Basis::Quotient(it, images)),
        };
        Ok(wins)
    }

    pub(super) fn wins_by_forms(&mut self, forms: &[FormId], budget: &Budget) -> Result<(bool, Basis), Stop> {
        if self.uses_theory
            && let Some(tame) = self.tameness.of(&self.forms, forms, budget)?
        {
            return Ok((tame.misere_grundy() != 0, Basis::Tame));
        }
        Ok((self.forms.wins(forms.iter().copied(), budget)?, Basis::Search))
    }

    pub(super) fn forms_of(&mut self, rules: Rules, sum: &[Part], budget: &Budget) -> Result<Vec<FormId>, Halt> {
        let form = |(game, part): &Part| self.games[*game].trees.value(rules[*game], part, &mut self.forms, budget);
        sum.iter().map(form).collect()
    }

    /// The forms of all that play can reach. The form of a position may lack some of its followers, which a simpler
    /// form does without.
    pub(super) fn forms_in_reach(&mut self, rules: Rules, sum: &[Part], budget: &Budget) -> Result<Vec<FormId>, Halt> {
        self.games.iter_mut().for_each(|played| played.trees = Memo::default());
        let mut noted = Noted { forms: &mut self.forms, given: BTreeSet::new() };
        for (game, part) in sum {
            self.games[*game].trees.value(rules[*game], part, &mut noted, budget)?;
        }
        Ok(noted.given.into_iter().collect())
    }

    pub(super) fn is_searchable(&self, sum: &[Part]) -> bool {
        sum.iter().all(|(game, part)| self.heap_rules(*game).is_none() || part.size().bits() <= SEARCHED_BITS)
    }

    /// By `search`, which gets the forms of the sum, or by a quotient that also holds the Nim heaps up to `nim`.
    pub(super) fn settle<T>(
        &mut self,
        rules: Rules,
        sum: &[Part],
        nim: FormId,
        budget: &Budget,
        search: &mut ByForms<T>,
    ) -> Result<Settled<T>, Halt> {
        let mut by_search = |this: &mut Self, budget: &Budget| {
            let forms = this.forms_of(rules, sum, budget)?;
            Ok(Settled::Search(search(this, &forms, budget)?))
        };
        if !self.uses_theory {
            return by_search(self, budget);
        }
        if let Some((quotient, images)) = self.images(sum, nim) {
            return Ok(Settled::Quotient(quotient, images));
        }
        let (mut may_search, mut may_grow, mut stop) = (self.is_searchable(sum), true, Stop::Effort);
        let (mut turn, mut left) = std::mem::replace(&mut self.turn, (FIRST_TURN, FIRST_TURN));
        while may_search || may_grow {
            if may_search {
                let before = budget.spent();
                match attempt(by_search(self, &if may_grow { budget.allowing(left) } else { budget.clone() }))? {
                    Ok(settled) => {
                        self.turn = (turn, left.saturating_sub(budget.spent().saturating_sub(before)));
                        return Ok(settled);
                    }
                    Err(Stop::Effort) if may_grow => {}
                    Err(other) => (may_search, stop) = (false, other),
                }
            }
            if may_grow {
                match attempt(self.cover(rules, sum, nim, &budget.allowing(turn), budget))? {
                    Ok(Some((quotient, images))) => {
                        self.turn = (turn, FIRST_TURN);
                        return Ok(Settled::Quotient(quotient, images));
                    }
                    Ok(None) => may_grow = false,
                    Err(Stop::Effort) => {}
                    Err(other) => (may_grow, stop) = (false, other),
                }
            }
            budget.check()?;
            turn = turn.times(2);
            left = turn;
        }
        Err(stop.into())
    }

    /// The quotient at hand and the images of the components, if it covers them.
    pub(super) fn images(&self, sum: &[Part], nim: FormId) -> Option<Images> {
        let Some(Growing { heap_games, verified: Some(quotient), .. }) = &self.growing else { return None };
        let image = |(game, part): &Part| match heap_games.iter().position(|it| it == game) {
            Some(place) => quotient.of_heap(place, &part.numbers()[0]),
            None => quotient.of_form(self.games[*game].trees.known(part)?),
        };
        quotient.of_form(nim)?;
        Some((quotient.clone(), sum.iter().map(image).collect::<Option<_>>()?))
    }

    /// Makes `growing` a search whose generators hold the sum, and says how many heaps that takes.
    pub(super) fn aim_at(&mut self, rules: Rules, sum: &[Part], nim: FormId, budget: &Budget) -> Result<usize, Halt> {
        let largest = |game: usize| sum.iter().filter(|part| part.0 == game).map(|part| part.1.size()).max();
        let is_of_heaps = |&game: &usize| match self.games.len() {
            1 => self.heap_rules(game).is_some(),
            _ => self.has_theorem(game) && largest(game) > Some(LARGEST_TREE.into()),
        };
        let heap_games: Vec<usize> = (0..self.games.len()).filter(is_of_heaps).collect();
        let heaps = heap_games.iter().filter_map(|&game| largest(game)).max().map_or(Int::ZERO, |heap| heap + 1);
        let trees = Vec::from_iter(sum.iter().filter(|part| !heap_games.contains(&part.0)).cloned());
        let mut roots = self.forms_of(rules, &trees, budget)?;
        roots.push(nim);
        roots.retain(|&form| form != 0);
        self.start(heap_games, &roots, budget)?;
        Ok(heaps.to_usize().unwrap_or(usize::MAX))
    }

    /// A search that has these generators already goes on, unless it has others that it could not settle.
    pub(super) fn start(&mut self, heap_games: Vec<usize>, roots: &[FormId], budget: &Budget) -> Result<(), Stop> {
        let serves = |growing: &Growing| {
            let (search, generators) = (&growing.search, growing.search.generators());
            let is_in_the_way =
                search.unsettled_order() > Some(LARGEST_ORDER) && generators.forms().last() > roots.iter().max();
            growing.heap_games == heap_games
                && !is_in_the_way
                && roots.iter().all(|&it| generators.of_form(it).is_some())
        };
        if !self.growing.as_ref().is_some_and(serves) {
            let mut games = Vec::new();
            for Played { game, family, .. } in heap_games.iter().map(|&game| &self.games[game]) {
                // Rules that were recognised have no fault at a small heap.
                games.push(heap_game(game, family.as_ref(), budget)?.ok_or(Stop::Digits)?);
            }
            self.growing = Some(Growing::new(heap_games, Generators::new(&self.forms, roots, games, budget)?));
        }
        Ok(())
    }

    /// Grows a quotient within `turn` until it covers the sum. `None` if it has become too large to go on with.
    pub fn cover(
        &mut self,
        rules: Rules,
        sum: &[Part],
        nim: FormId,
        turn: &Budget,
        budget: &Budget,
    ) -> Result<Option<Images>, Halt> {
        let heaps = self.aim_at(rules, sum, nim, turn)?;
        let is_beyond_reach = |it: &Growing| {
            heaps.ilog2() as usize >= SEARCHED_BITS && !it.heap_games.iter().all(|&game| self.has_theorem(game))
        };
        if heaps > 0 && self.growing.as_ref().is_some_and(is_beyond_reach) {
            return Ok(None);
        }
        let Some(growing) = &mut self.growing else { return Ok(None) };
        if !growing.search.extend(heaps, LARGEST_ORDER, turn)? {
            return Ok(None);
        }
        let onward = growing.search.extend(heaps.saturating_mul(4).max(LARGEST_TREE), LARGEST_ORDER, &ONWARD.of(turn));
        let _ = attempt(onward.map_err(Halt::from))?;
        growing.verify(budget)?;
        Ok(self.images(sum, nim))
    }

    /// The quotient of all heaps of all its games, if it can have a period and does not become too large.
    pub fn whole_quotient(&mut self, budget: &Budget) -> Result<Option<Arc<Quotient>>, Halt> {
        if !self.uses_theory || !(0..self.games.len()).all(|game| self.has_theorem(game)) {
            return Ok(None);
        }
        self.start((0..self.games.len()).collect(), &[], budget)?;
        let Some(growing) = &mut self.growing else { return Ok(None) };
        if let Some(quotient) = growing.verified.as_ref().filter(|quotient| !quotient.cycles().is_empty()) {
            return Ok(Some(quotient.clone()));
        }
        Ok(if growing.search.extend(usize::MAX, LARGEST_ORDER, budget)? { growing.verify(budget)? } else { None })
    }
}
