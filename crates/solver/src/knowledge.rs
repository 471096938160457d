//! Everything that is known about one game: its tables, its laws and its prover.

use std::collections::BTreeMap;
use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Game, Halt, Int, IntExt, Moves, Position, Status};
use sprague_games::catalog::rectangle_rows;
use sprague_games::cram::Cram;
use sprague_proof::law::{Closed, Domain, Form, Law, Measure};
use sprague_proof::structure::Family;
use sprague_proof::theorem::is_chomp;
use sprague_proof::{ByTheorem, Induction, Prover};

use crate::arena::Arena;
use crate::direct::Searcher;
use crate::finding::{Finding, Ground, MoveQuery};
use crate::heap_counts::HeapCounts;
use crate::heap_moves::{HeapValues, heap_moves};
use crate::heap_tables::HeapTables;
use crate::items::ItemSum;
use crate::laws::{Laws, moves_by_law};
use crate::moves::{most_listed, wythoff_moves};
use crate::sketch::hinted_moves;
use crate::{Method, Options, Undecided, policy};
use sprague_proof::lists::Hint;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Board {
    Cram,
    Chomp,
}

impl Board {
    /// The position that a table shows at a row and a column.
    pub fn rectangle(self, rows: &Int, columns: &Int) -> Result<Position, Stop> {
        match self {
            Board::Cram => Ok(Position::Text(format!("{rows}x{columns}"))),
            Board::Chomp => rectangle_rows(rows, columns),
        }
    }
}

pub struct Knowledge {
    pub game: Game,
    pub options: Options,
    pub board: Option<Board>,
    pub domain: Arc<Domain>,
    /// Brute force has none, so that it rewrites nothing.
    pub prover: Option<Prover>,
    pub tables: Option<HeapTables>,
    heap_counts: Option<HeapCounts>,
    pub searcher: Searcher,
    pub arena: Arena,
    pub laws: Laws,
    /// For lists whose items play independently.
    pub items: Option<Box<ItemSum>>,
    /// For the text of each formula about lists that was tried, the hints that point to its moves.
    pub hints: BTreeMap<String, Vec<Hint>>,
}

impl Knowledge {
    pub fn new(game: Game, options: Options, budget: &Budget) -> Self {
        let mut prover = (options.method != Method::Brute).then(|| Prover::new(&game, &policy::RECOGNITION.of(budget)));
        let mut laws = Laws::default();
        for measure in [Measure::Outcome, Measure::Grundy] {
            if let Some(law) =
                prover.as_mut().and_then(|prover| prover.prove(&ByTheorem(measure), budget).ok()?.proved())
            {
                laws.learn(law);
            }
        }
        let family = prover.as_ref().and_then(Prover::family);
        let tables = match family {
            // A table of misere outcomes relies on every large heap having a move.
            Some(Family::TakeBreak(rules)) if game.misere && rules.game.leaving[1].is_empty() => None,
            Some(Family::TakeBreak(rules)) => Some(HeapTables::new((**rules).clone(), game.misere)),
            _ => None,
        };
        let chomp = game.program().is_some_and(is_chomp).then_some(Board::Chomp);
        Knowledge {
            board: game.rules_as::<Cram>().map(|_| Board::Cram).or(chomp),
            domain: prover.as_ref().map_or_else(|| Arc::new(Domain::of(&game)), |prover| prover.domain().clone()),
            searcher: Searcher::new(&game, options.method, family),
            arena: Arena::new(&game, options.method),
            items: prover.as_ref().and_then(|prover| ItemSum::new(&game, prover.items()?, options, budget)),
            hints: BTreeMap::new(),
            heap_counts: None,
            game,
            options,
            prover,
            tables,
            laws,
        }
    }

    /// It is an error to ask about an illegal position.
    pub fn legal_status(&self, position: &Position, budget: &Budget) -> Result<Status, Halt> {
        let theorem = self.laws.proved(Measure::Grundy).and_then(|law| law.theorem());
        let is_open = theorem.is_some_and(|theorem| theorem.knows_open(position.numbers()));
        if is_open { Ok(Status::Open) } else { self.game.legal_status(position, budget) }
    }

    pub fn induction(&mut self) -> Option<&mut Induction> {
        self.prover.as_mut()?.induction.as_mut().ok()
    }

    /// Grows a kernel's table to `len` heaps. With `watch`, it stops early at a period, and learns that.
    pub fn grow_table(
        &mut self,
        measure: Measure,
        len: usize,
        watch: bool,
        budget: &Budget,
    ) -> Result<Option<Arc<Law>>, Halt> {
        let Some(tables) = &mut self.tables else { return Ok(None) };
        let law = tables.grow(measure, len, self.prover.as_mut().filter(|_| watch), &mut self.searcher, budget)?;
        Ok(law.map(|law| self.laws.learn(law)))
    }

    /// By a table or by search, or by a period that the table proves on the way.
    pub fn computed(&mut self, position: &Position, measure: Measure, budget: &Budget) -> Result<Finding, Halt> {
        let heap = position.numbers().first().and_then(Int::to_usize).unwrap_or(usize::MAX);
        if self.tables.as_ref().and_then(|tables| tables.plan(measure)).is_some_and(|(_, searched)| heap >= searched) {
            if let Some(law) = self.grow_table(measure, heap.saturating_add(1), true, budget)? {
                return Finding::by_law(law, position, measure, budget);
            }
            if let Some(column) = self.tables.as_ref().and_then(|tables| tables.column(measure)) {
                return Ok(Finding::new(column.get(heap), measure, Ground::Table));
            }
        }
        let value = self.searcher.measured(std::slice::from_ref(position), measure, budget)?;
        let ground = if self.searcher.prunes(measure) { Ground::PrunedSearch } else { self.ground_of_search(budget)? };
        Ok(Finding::new(value, measure, ground))
    }

    /// For a finding that rests on a law, a table or the search.
    pub fn moves(&mut self, query: &MoveQuery, budget: &Budget) -> Result<Moves, Halt> {
        let (&MoveQuery { position, finding, target, .. }, mut moves) = (query, Moves::up_to(query.limit));
        if let Some(theorem) = finding.law().and_then(|law| law.theorem()) {
            if *target != finding.value {
                theorem.moves(position.numbers(), target, &mut moves, &mut budget.meter())?;
            }
            return Ok(moves);
        }
        let tables = self.tables.as_ref().filter(|tables| position.numbers()[0] >= tables.rules.start.into());
        if let Some((tables, law)) = tables.zip(finding.law()).filter(|_| query.limit == 0 && !self.game.misere) {
            let counts = HeapCounts::of(&mut self.heap_counts, law, &tables.rules);
            if let Some(count) = counts.count(&tables.rules, &position.numbers()[0], target, budget)? {
                moves.count(count);
                return Ok(moves);
            }
        }
        let values = tables.and_then(|tables| match &finding.ground {
            Ground::Law(law) => HeapValues::of(law, &tables.rules),
            Ground::Table => tables.column(finding.measure).map(|column| column.values()),
            _ => None,
        });
        if let Some((tables, values)) = tables.zip(values) {
            let nothing = u8::from(self.game.misere).into();
            heap_moves(&tables.rules, &values, (&position.numbers()[0], target, &nothing), &mut moves, budget)?;
            return Ok(moves);
        }
        match finding.law() {
            Some(law) if matches!(law.form(), Form::Closed(Closed::Wythoff)) => {
                wythoff_moves(position.numbers(), &mut moves)
            }
            Some(law) if law.quotient().is_some() => {
                self.searcher.moves(position, finding.measure, target, &mut moves, budget)?
            }
            Some(law) if hinted_moves(self, law, query, &mut moves, budget)? => {}
            Some(law) if position.row().is_some() && (query.limit == 1 || most_listed(query) < query.limit) => {
                moves_by_law(self, law, position, target, &mut moves, &policy::ONE_MOVE.of(budget))?
            }
            Some(law) => moves_by_law(self, law, position, target, &mut moves, budget)?,
            None => self.searcher.moves(position, finding.measure, target, &mut moves, budget)?,
        }
        Ok(moves)
    }

    pub fn undecided(&self, stop: Option<Stop>, measure: Measure) -> Undecided {
        let mut notes = Vec::new();
        match self.tables.as_ref().and_then(|tables| tables.column(measure)).filter(|column| column.len() > 0) {
            Some(column) => notes.push(format!("heaps up to {} were computed", column.len() - 1)),
            None if self.options.method != Method::Law && self.searcher.positions_known() > 0 => {
                notes.push(format!("{} positions were solved", self.searcher.positions_known()))
            }
            None => {}
        }
        notes.extend(self.searcher.quotient_note());
        if self.options.method != Method::Brute {
            let has_laws =
                self.game.program().is_some() || self.game.shape().arity().and(self.game.rules.coordinates()).is_some();
            notes.push(match &self.laws.dropped_guess {
                _ if !has_laws => {
                    "laws are searched for only in written rules, and in games on numbers and tuples".to_owned()
                }
                _ if self.options.strict || self.laws.get(measure).is_some() => "no law was proved".to_owned(),
                Some(dropped) => dropped.clone(),
                None => "no law was found".to_owned(),
            });
            let unknown = [Measure::Outcome, measure].into_iter().filter(|&it| self.laws.get(it).is_none());
            notes.extend(unknown.filter_map(|it| self.laws.first_terms[it as usize].clone()).next_back());
            notes.extend(self.laws.obstacle.as_ref().map(|halt| format!("the search for a law ended: {halt}")));
        }
        Undecided { stop, notes }
    }
}
