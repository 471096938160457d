//! A match, move by move.

use std::sync::{Mutex, TryLockError};

use pyo3::prelude::*;
use pyo3::types::PyDict;
use sprague::Error;

use crate::call::call;
use crate::game::{Fields, Game, fields};

#[pyclass(frozen, module = "sprague._native")]
pub struct Match {
    game: Py<Game>,
    play: Mutex<sprague::Match>,
}

impl Match {
    pub fn new(game: Py<Game>, play: sprague::Match) -> Self {
        Match { game, play: Mutex::new(play) }
    }

    /// It never waits, since the call under way may be the one whose function of moves is asking.
    fn ask<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut sprague::Match) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        call(py, || match self.play.try_lock() {
            Ok(mut play) => work(&mut play),
            Err(TryLockError::Poisoned(play)) => work(&mut play.into_inner()),
            Err(TryLockError::WouldBlock) => Err(Error::new("another call of this match is under way")),
        })
    }
}

#[pymethods]
impl Match {
    fn components<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.game.get().positions(py, &self.ask(py, |play| Ok(play.components()))?)
    }

    fn text(&self, py: Python) -> PyResult<String> {
        self.ask(py, |play| Ok(play.to_string()))
    }

    fn moves<'py>(&self, py: Python<'py>, component: usize, most: usize) -> PyResult<(Vec<Bound<'py, PyDict>>, bool)> {
        let (moves, complete) = self.ask(py, |play| play.moves(component, most))?;
        let legal = |it: sprague::LegalMove| fields!(py, text: it.text, to: self.game.get().positions(py, &it.to)?);
        Ok((moves.into_iter().map(legal).collect::<PyResult<_>>()?, complete))
    }

    fn ending(&self, py: Python) -> PyResult<Option<String>> {
        Ok(self.ask(py, sprague::Match::ending)?.map(|outcome| outcome.to_string()))
    }

    fn best_move<'py>(&self, py: Python<'py>) -> Fields<'py> {
        let best = self.ask(py, sprague::Match::best_move)?;
        let (outcome, evidence) = best.outcome.map(|(outcome, how)| (outcome.to_string(), how.to_string())).unzip();
        fields!(py, text: best.text, outcome: outcome, evidence: evidence)
    }

    fn why<'py>(&self, py: Python<'py>) -> Fields<'py> {
        self.game.get().why_fields(py, &self.ask(py, sprague::Match::why)?)
    }

    fn remark(&self, py: Python, text: &str) -> PyResult<Option<String>> {
        self.ask(py, |play| play.remark(text))
    }

    fn make(&self, py: Python, text: &str) -> PyResult<()> {
        self.ask(py, |play| play.make(text))
    }

    fn undo(&self, py: Python) -> PyResult<bool> {
        self.ask(py, |play| Ok(play.undo()))
    }
}
