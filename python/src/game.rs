//! The questions that a game answers. Each answer is a dictionary of its fields.

use std::ops::RangeInclusive;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use sprague::{Certificate, Conjecture, Export, Int, Language, Law, Lists, Move, Position, Solution, Sums, bindings};

use crate::call::{Keywords, call, call_or_conjecture};
use crate::function::MoveFunction;
use crate::play::Match;
use crate::values::{int_from, int_to, optional_int_to, position_from, position_to};
use crate::{misere, table};

pub type Fields<'py> = PyResult<Bound<'py, PyDict>>;
type Range<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>);

macro_rules! fields {
    ($py:expr, $($name:ident: $value:expr),* $(,)?) => {{
        let fields = PyDict::new($py);
        $(fields.set_item(stringify!($name), $value)?;)*
        Ok(fields)
    }};
}
pub(crate) use fields;

/// Options as the command line has them, and samples.
type Judge = (Vec<(String, Option<String>)>, Vec<(String, String)>);

#[pyclass(frozen, module = "sprague._native")]
pub struct Game {
    game: sprague::Game,
    lists_as_tuples: bool,
}

fn ends((from, to): &Range) -> PyResult<RangeInclusive<Int>> {
    Ok(int_from(from)?..=int_from(to)?)
}

fn played(game: sprague::Game, misere: bool) -> Result<sprague::Game, sprague::Error> {
    if misere { game.misere() } else { Ok(game) }
}

fn law_fields<'py>(py: Python<'py>, law: &Law) -> Fields<'py> {
    fields!(py,
        kind: law.kind,
        evidence: law.evidence.to_string(),
        text: law.to_string(),
        formula: &law.formula,
        params: law.params.iter().cloned().into_py_dict(py)?,
        preperiod: optional_int_to(py, law.preperiod.as_ref())?,
        period: optional_int_to(py, law.period.as_ref())?,
        saltus: optional_int_to(py, law.saltus.as_ref())?,
        checked_to: law.checked_to,
        reasoning: &law.reasoning,
    )
}

#[pyfunction]
pub fn check<'py>(py: Python<'py>, certificate: &str, keywords: Keywords) -> Fields<'py> {
    let options = keywords.options();
    let found = call(py, || certificate.parse::<Certificate>()?.check(&options))?;
    let laws = found.laws.iter().map(|law| law_fields(py, law)).collect::<PyResult<Vec<_>>>()?;
    fields!(py, laws: laws, reason: &found.flaw, text: found.to_string())
}

impl Game {
    pub fn position<'py>(&self, py: Python<'py>, position: &Position) -> PyResult<Bound<'py, PyAny>> {
        position_to(py, position, self.lists_as_tuples)
    }

    pub fn positions<'py>(&self, py: Python<'py>, positions: &[Position]) -> PyResult<Vec<Bound<'py, PyAny>>> {
        positions.iter().map(|position| self.position(py, position)).collect()
    }

    fn table_fields<'py>(
        &self,
        py: Python<'py>,
        table: impl FnOnce() -> Result<sprague::Table, sprague::Error> + Send,
        outcomes: bool,
        options: &sprague::Options,
    ) -> Fields<'py> {
        let of_conjecture = |it: &_| if let Conjecture::Table(found) = it { Some(found.clone()) } else { None };
        let (found, withheld) = call_or_conjecture(py, table, of_conjecture)?;
        let (cells, dtype) = table::cells(py, &found, outcomes, options)?;
        fields!(py,
            withheld: withheld,
            cells: cells,
            dtype: dtype,
            sides: found.sides(),
            evidence: found.evidence().to_string(),
            positions: found.positions().map(|positions| self.positions(py, positions)).transpose()?,
        )
    }

    pub fn solution_fields<'py>(&self, py: Python<'py>, found: &Solution) -> Fields<'py> {
        fields!(py,
            outcome: found.outcome.to_string(),
            evidence: found.evidence.to_string(),
            grundy: optional_int_to(py, found.grundy.as_ref().map(|(value, _)| value))?,
            grundy_evidence: found.grundy.as_ref().map(|(_, evidence)| evidence.to_string()),
            checked_to: found.checked_to,
            components: self.positions(py, &found.components)?,
            winning_moves: found.winning_moves.iter().map(|it| self.move_fields(py, it)).collect::<PyResult<Vec<_>>>()?,
            winning_move_count: optional_int_to(py, found.winning_move_count.as_ref())?,
            drawing_move: found.drawing_move.as_ref().map(|it| self.move_fields(py, it)).transpose()?,
            text: found.to_string(),
        )
    }

    fn move_fields<'py>(&self, py: Python<'py>, found: &Move) -> Fields<'py> {
        fields!(py, component: found.component, to: self.positions(py, &found.to)?)
    }
}

#[pymethods]
impl Game {
    /// Also gives the text of the game's graph, which opens it again without the file.
    #[staticmethod]
    fn load(
        py: Python,
        game: &str,
        params: Vec<(String, String)>,
        misere: bool,
        graph: Option<String>,
        keywords: Keywords,
    ) -> PyResult<(Self, Option<String>)> {
        let params: Vec<(&str, &str)> = params.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        let options = keywords.options();
        let (game, graph) = call(py, || bindings::load_game(game, &params, graph, &options))?;
        Ok((Game { game: call(py, || played(game, misere))?, lists_as_tuples: false }, graph))
    }

    #[staticmethod]
    fn from_function(
        py: Python,
        pattern: &str,
        function: Py<PyAny>,
        lists_as_tuples: bool,
        misere: bool,
    ) -> PyResult<Self> {
        let function = MoveFunction { function, lists_as_tuples };
        let game =
            call(py, || played(sprague::Game::from_fn(pattern, move |from, to| function.list(from, to))?, misere))?;
        Ok(Game { game, lists_as_tuples })
    }

    fn rules(&self) -> Option<&str> {
        self.game.rules()
    }

    fn is_misere(&self) -> bool {
        self.game.is_misere()
    }

    fn solve<'py>(&self, py: Python<'py>, sum: Vec<Bound<PyAny>>, moves: usize, keywords: Keywords) -> Fields<'py> {
        let sum = sum.iter().map(position_from).collect::<PyResult<Vec<_>>>()?;
        let options = keywords.options().moves(moves);
        let of_conjecture = |it: &_| if let Conjecture::Solution(found) = it { Some((**found).clone()) } else { None };
        let (found, withheld) = call_or_conjecture(py, || self.game.solve(sum, &options), of_conjecture)?;
        let fields = self.solution_fields(py, &found)?;
        fields.set_item("withheld", withheld).map(|()| fields)
    }

    fn why<'py>(&self, py: Python<'py>, sum: Vec<Bound<PyAny>>, keywords: Keywords) -> Fields<'py> {
        let (sum, options) = (sum.iter().map(position_from).collect::<PyResult<Vec<_>>>()?, keywords.options());
        let why = || self.game.why(sum, &options).map(Ok);
        let of_conjecture = |it: &_| if let Conjecture::Solution(found) = it { Some(Err(found.clone())) } else { None };
        let (found, withheld) = call_or_conjecture(py, why, of_conjecture)?;
        let fields = found.map_or_else(|it| self.solution_fields(py, &it), |why| self.why_fields(py, &why))?;
        fields.set_item("withheld", withheld).map(|()| fields)
    }

    fn play(game: Py<Self>, py: Python, sum: Vec<Bound<PyAny>>, keywords: Keywords) -> PyResult<Match> {
        let (sum, options) = (sum.iter().map(position_from).collect::<PyResult<Vec<_>>>()?, keywords.options());
        let play = call(py, || game.get().game.play(sum, &options))?;
        Ok(Match::new(game, play))
    }

    fn table<'py>(&self, py: Python<'py>, range: Range, outcomes: bool, keywords: Keywords) -> Fields<'py> {
        let (range, options) = (ends(&range)?, keywords.options());
        let outcomes = outcomes || self.game.is_misere();
        let table = || if outcomes { self.game.outcomes(range, &options) } else { self.game.table(range, &options) };
        self.table_fields(py, table, outcomes, &options)
    }

    fn table_of_lists<'py>(
        &self,
        py: Python<'py>,
        range: Range,
        rows: (Option<usize>, Option<String>),
        outcomes: bool,
        keywords: Keywords,
    ) -> Fields<'py> {
        let (mut lists, options) = (Lists::of(ends(&range)?), keywords.options());
        let (length, letters) = rows;
        let outcomes = outcomes || self.game.is_misere();
        if let Some(length) = length {
            lists = lists.length(length);
        }
        if let Some(letters) = letters {
            lists = lists.letters(&letters);
        }
        let lists = if outcomes { lists.outcomes() } else { lists };
        self.table_fields(py, || self.game.table_of_lists(&lists, &options), outcomes, &options)
    }

    fn plot<'py>(&self, py: Python<'py>, range: Range, outcomes: bool, keywords: Keywords) -> Fields<'py> {
        let (range, options) = (ends(&range)?, keywords.options());
        let draw = || if outcomes { self.game.plot_outcomes(range, &options) } else { self.game.plot(range, &options) };
        let (svg, png) = call(py, || draw().map(|picture| (picture.svg(), picture.png())))?;
        fields!(py, svg: svg, png: png)
    }

    fn export<'py>(
        &self,
        py: Python<'py>,
        language: &str,
        to: Option<Bound<PyAny>>,
        judge: Judge,
        outcomes: bool,
        keywords: Keywords,
    ) -> Fields<'py> {
        let mut wanted = Export::new(match language {
            "cpp" => Language::Cpp,
            "python" => Language::Python,
            _ => Language::Rust,
        });
        if let Some(to) = to {
            wanted = wanted.to(int_from(&to)?);
        }
        wanted = bindings::with_judge(wanted, judge.0);
        wanted = judge.1.iter().fold(wanted, |wanted, (input, output)| wanted.sample(input, output));
        let (wanted, options) = (if outcomes { wanted.outcomes() } else { wanted }, keywords.options());
        let of_conjecture = |it: &_| if let Conjecture::Program(found) = it { Some(found.clone()) } else { None };
        let (found, withheld) = call_or_conjecture(py, || self.game.export(&wanted, &options), of_conjecture)?;
        fields!(py, withheld: withheld, text: found.source, evidence: found.evidence.to_string(), sums: found.takes_sums, notes: found.notes)
    }

    fn analyze<'py>(&self, py: Python<'py>, only: (bool, bool), settings: Settings, keywords: Keywords) -> Fields<'py> {
        let options = across(keywords.options(), settings)?;
        let analyze = match only {
            (true, _) => sprague::Game::analyze_outcomes,
            (_, true) => sprague::Game::analyze_grundy,
            _ => sprague::Game::analyze,
        };
        let found = call(py, || analyze(&self.game, &options))?;
        fields!(py,
            outcome_law: found.outcome_law.as_ref().map(|law| law_fields(py, law)).transpose()?,
            grundy_law: found.grundy_law.as_ref().map(|law| law_fields(py, law)).transpose()?,
            undecided: &found.undecided,
            certificate: found.certificate.as_ref().map(Certificate::to_string),
            text: found.to_string(),
        )
    }

    fn prove<'py>(
        &self,
        py: Python<'py>,
        claim: &str,
        of_losses: bool,
        settings: Settings,
        keywords: Keywords,
    ) -> Fields<'py> {
        let options = across(keywords.options(), settings)?;
        let judge = if of_losses { sprague::Game::prove_losing } else { sprague::Game::prove_grundy };
        let found = call(py, || judge(&self.game, claim, &options))?;
        fields!(py,
            verdict: found.verdict.to_string(),
            params: found.params.iter().cloned().into_py_dict(py)?,
            counterexample: found.counterexample.as_ref().map(|it| position_to(py, it, false)).transpose()?,
            is_smallest: found.is_smallest,
            certificate: found.certificate.as_ref().map(Certificate::to_string),
            checked_to: found.checked_to,
            text: found.to_string(),
        )
    }

    fn quotient<'py>(
        &self,
        py: Python<'py>,
        to: Option<Bound<PyAny>>,
        positions: Vec<Bound<PyAny>>,
        keywords: Keywords,
    ) -> Fields<'py> {
        let positions = positions.iter().map(position_from).collect::<PyResult<Vec<_>>>()?;
        let (to, options) = (to.as_ref().map(int_from).transpose()?, keywords.options());
        let found = call(py, || match to {
            Some(to) => self.game.quotient_to(to, &options),
            None if positions.is_empty() => self.game.quotient(&options),
            None => self.game.quotient_of(positions, &options),
        })?;
        misere::quotient_fields(py, &found, self.lists_as_tuples)
    }

    fn genus<'py>(&self, py: Python<'py>, sum: Vec<Bound<PyAny>>, keywords: Keywords) -> Fields<'py> {
        let (sum, options) = (sum.iter().map(position_from).collect::<PyResult<Vec<_>>>()?, keywords.options());
        misere::genus_fields(py, &call(py, || self.game.genus(sum, &options))?)
    }

    fn genus_table<'py>(&self, py: Python<'py>, range: Range, keywords: Keywords) -> PyResult<misere::Named<'py>> {
        let (range, options) = (ends(&range)?, keywords.options());
        let cells = call(py, || self.game.genus_table(range, &options))?;
        misere::named(py, cells.iter().map(|(position, genus)| (position, genus.symbol.clone())), true)
    }

    fn count<'py>(
        &self,
        py: Python<'py>,
        range: Range,
        sums: (Bound<PyAny>, bool, Option<Bound<PyAny>>),
        keywords: Keywords,
    ) -> Fields<'py> {
        let (range, options) = (ends(&range)?, keywords.options());
        let (heaps, unordered, modulus) = sums;
        let mut sums = Sums::of(int_from(&heaps)?);
        if unordered {
            sums = sums.unordered();
        }
        if let Some(modulus) = modulus {
            sums = sums.modulo(int_from(&modulus)?);
        }
        let of_conjecture = |it: &_| if let Conjecture::Count(found) = it { Some(found.clone()) } else { None };
        let (found, withheld) = call_or_conjecture(py, || self.game.count(range, &sums, &options), of_conjecture)?;
        fields!(py,
            withheld: withheld,
            winning: int_to(py, &found.winning)?,
            losing: int_to(py, &found.losing)?,
            drawn: int_to(py, &found.drawn)?,
            evidence: found.evidence.to_string(),
            checked_to: found.checked_to,
            text: found.to_string(),
        )
    }
}

/// Each varied parameter with the ends of its range, and the assumption.
type Settings<'py> = (Vec<(String, Bound<'py, PyAny>, Option<Bound<'py, PyAny>>)>, Option<String>);

fn across(options: sprague::Options, (varied, assumption): Settings) -> PyResult<sprague::Options> {
    let options = assumption.iter().fold(options, |options, condition| options.assume(condition));
    varied.iter().try_fold(options, |options, (name, least, most)| {
        Ok(options.vary(name, int_from(least)?, most.as_ref().map(int_from).transpose()?))
    })
}
