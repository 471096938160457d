//! One game, put to every command and method.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::Value;

use crate::formulas::{condition, names};
use crate::games::{Game, Shape};
use crate::program::{Reply, call};

/// The effort for work that is expected to finish, and for a search that may find nothing.
const AMPLE: &str = "3";
const BRIEF: &str = "0.2";

/// How many answers of each kind were compared with brute force.
pub type Tally = BTreeMap<&'static str, u64>;
type Verdict = Result<(), String>;

pub struct Trial<'a> {
    rng: Rng,
    game: Game,
    tally: &'a mut Tally,
    /// Those that are worth their time on this game.
    methods: &'static [&'static str],
}

pub fn run(seed: u64, tally: &mut Tally) -> Verdict {
    let mut rng = Rng::with_seed(seed);
    let mut trial = Trial { game: Game::random(&mut rng), rng, tally, methods: &["auto"] };
    let (near, far) = (trial.game.near, trial.game.far);
    let Shape::Tuple(arity) = trial.game.shape else {
        trial.methods = &["auto", "law"];
        trial.sums(&[], near, 2)?;
        trial.sums(&[], far, 1)?;
        return trial.counts();
    };
    let laws = trial.certified_laws()?;
    let proved = |law: &str| laws[law]["evidence"] == "proved";
    let has_law = proved("outcome_law");
    trial.methods = if proved("grundy_law") { &["auto", "law"] } else { &["auto"] };
    if !trial.game.misere {
        let from = trial.rng.u64(0..4);
        trial.table(&["--from", &from.to_string(), "--to", &near.to_string()])?;
        // Some kernels take over only in long tables.
        if proved("grundy_law") || trial.rng.bool() {
            trial.table(&["--to", &far.to_string()])?;
        }
        trial.table(&["--to", &near.to_string(), "--summary"])?;
    }
    trial.methods = if has_law { &["auto", "law"] } else { &["auto"] };
    let most = if has_law { far } else { near };
    let Some(table) = trial.table(&["--to", &most.to_string(), "--outcomes"])? else { return Ok(()) };
    let outcomes = cells(&table["values"], &[]);
    trial.sums(&outcomes, most, 1)?;
    // A formula with helpers of its own cannot stand inside another.
    let formula = laws["outcome_law"]["formula"].as_str().filter(|formula| !formula.starts_with("def "));
    trial.claims(arity, formula, &outcomes, most)?;
    trial.methods = if proved("grundy_law") { &["auto", "law"] } else { &["auto"] };
    // Misère sums are searched as one game.
    trial.sums(&outcomes, if trial.game.misere { [7, 3, 2][arity - 1] } else { near }, 3)?;
    trial.counts()
}

/// Each position of a table with its entry.
fn cells(values: &Value, prefix: &[u64]) -> Vec<(Vec<u64>, Value)> {
    match values.as_array() {
        Some(rows) => rows.iter().zip(0..).flat_map(|(row, at)| cells(row, &[prefix, &[at]].concat())).collect(),
        None => vec![(prefix.to_vec(), values.clone())],
    }
}

fn is_sure(evidence: &Value) -> bool {
    evidence == "computed" || evidence == "proved"
}

fn agree(reply: &Reply, what: &str, found: &Value, truth: &Value) -> Verdict {
    let pairs = cells(found, &[]).into_iter().zip(cells(truth, &[]));
    let difference = || match pairs.clone().find(|(found, truth)| found != truth) {
        Some(((at, found), (_, truth))) => format!("{what} at {at:?} is {found}, but brute force gives {truth}"),
        None => format!("{what} is {found}, but brute force gives {truth}"),
    };
    if found == truth { Ok(()) } else { Err(format!("{}\n{}", reply.call, difference())) }
}

impl Trial<'_> {
    fn ask(&self, command: &str, method: &str, options: &[&str], input: &str) -> Result<Reply, String> {
        let seconds = if method == "law" || matches!(command, "analyze" | "prove") { BRIEF } else { AMPLE };
        let game = self.game.arguments.iter().map(String::as_str);
        let shared = ["--method", method, "--effort", seconds];
        call(&[command].into_iter().chain(game).chain(options.iter().copied()).chain(shared).collect::<Vec<_>>(), input)
    }

    fn record(&mut self, kind: &'static str) {
        *self.tally.entry(kind).or_default() += 1;
    }

    fn certified_laws(&mut self) -> Result<Value, String> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("certificate.json");
        let file = path.to_str().unwrap();
        let analysis = self.ask("analyze", "auto", &["--certificate", file], "")?;
        if path.exists() {
            match call(&["check", file, "--effort", AMPLE], "")?.status {
                0 => self.record("certificates"),
                1 => return Err(format!("{}\n`check` refutes the certificate", analysis.call)),
                _ => {}
            }
        }
        Ok(analysis.first().clone())
    }

    /// The answer of brute force, after that of each other method has been compared with it in these fields.
    fn compare(
        &mut self,
        command: &str,
        options: &[&str],
        fields: &[&str],
        [computed, proved]: [&'static str; 2],
    ) -> Result<Option<Value>, String> {
        let brute = self.ask(command, "brute", options, "")?;
        if brute.status != 0 {
            return Ok(None);
        }
        for method in self.methods {
            let reply = self.ask(command, method, options, "")?;
            let (found, truth) = (reply.first(), brute.first());
            if is_sure(&found["evidence"]) {
                fields.iter().try_for_each(|field| agree(&reply, field, &found[field], &truth[field]))?;
                self.record(if found["evidence"] == "proved" { proved } else { computed });
            }
        }
        Ok(Some(brute.first().clone()))
    }

    fn table(&mut self, options: &[&str]) -> Result<Option<Value>, String> {
        let fields = ["values", "outcomes", "histogram", "max", "max_at", "losing", "winning"];
        self.compare("table", options, &fields, ["computed tables", "proved tables"])
    }

    fn counts(&mut self) -> Verdict {
        let heaps = if self.game.misere && self.game.splits { 1 } else { self.rng.u8(1..4) };
        let (Shape::Tuple(arity) | Shape::List(arity)) = self.game.shape;
        let most = if heaps == 1 { self.game.near } else { [8, 2, 1][arity - 1] };
        let from = self.rng.u64(0..3);
        let mut options = format!("--from {from} --to {} --heaps {heaps}", from + most);
        options += ["", " --unordered", " --mod 7"][self.rng.usize(..3)];
        if self.game.shape == Shape::List(arity) {
            options += &format!(" --length {arity}");
        }
        let (options, fields) = (options.split(' ').collect::<Vec<_>>(), ["winning", "losing", "drawn"]);
        self.compare("count", &options, &fields, ["computed counts", "proved counts"]).map(drop)
    }

    /// Solves sums of up to `components` positions, which are legal ones from `outcomes` if there are any.
    fn sums(&mut self, outcomes: &[(Vec<u64>, Value)], most: u64, components: usize) -> Verdict {
        let fits = |(at, outcome): &&(Vec<u64>, Value)| !outcome.is_null() && at.iter().all(|&x| x <= most);
        let mut pool: Vec<String> = outcomes.iter().filter(fits).map(|(at, _)| format!("{at:?}")).collect();
        if outcomes.is_empty() {
            pool.extend((0..20).map(|_| self.game.position(&mut self.rng, most)));
        }
        let mut input = String::new();
        for _ in 0..pool.len().min(12) {
            let sum: Vec<&str> =
                (0..self.rng.usize(1..=components)).map(|_| &*pool[self.rng.usize(..pool.len())]).collect();
            input += &(sum.join(" ") + "\n");
        }
        let options = ["--batch", "--moves", "1e6"];
        let brute = self.ask("solve", "brute", &options, &input)?;
        for method in self.methods {
            let reply = self.ask("solve", method, &options, &input)?;
            for ((found, truth), sum) in reply.lines.iter().zip(&brute.lines).zip(input.lines()) {
                if is_sure(&found["evidence"]) && is_sure(&truth["evidence"]) {
                    solutions_agree(&reply, found, truth).map_err(|fault| format!("{fault}, in the sum {sum}"))?;
                    self.record(if found["evidence"] == "proved" { "proved sums" } else { "computed sums" });
                }
            }
        }
        Ok(())
    }

    /// Puts a formula to `prove`: the law, the law with one position turned round, or a random condition.
    fn claims(&mut self, arity: usize, law: Option<&str>, outcomes: &[(Vec<u64>, Value)], most: u64) -> Verdict {
        // A formula says nothing of the positions that are won at once, and the table does not tell which they are.
        if self.game.arguments[0].contains("-> win") {
            return Ok(());
        }
        let names = names(arity);
        let spot: Vec<String> = names.iter().map(|name| format!("{name} == {}", self.rng.u64(0..=most))).collect();
        let formula = match (law, self.rng.u8(0..3)) {
            (Some(law), 0) => law.to_owned(),
            (Some(law), 1) => format!("({law}) != ({})", spot.join(" and ")),
            _ => condition(&mut self.rng, names),
        };
        // A game that is won at once wherever the formula holds has the formula's truth table.
        let params = self.game.arguments[0].split("; ").filter(|statement| statement.starts_with("param"));
        let rule = format!("({}) -> win if {formula}", names.join(", "));
        let rules = params.chain([rule.as_str()]).collect::<Vec<_>>().join("; ");
        let overrides = self.game.arguments[1..].iter().map(String::as_str).filter(|&option| option != "--misere");
        let last = most.to_string();
        let table = ["table", &rules, "--to", &last, "--outcomes", "--method", "brute"];
        let holds = call(&table.into_iter().chain(overrides).collect::<Vec<_>>(), "")?;
        let wrong = outcomes.iter().zip(cells(&holds.first()["values"], &[])).filter(|((_, outcome), (_, holds))| {
            !outcome.is_null() && (outcome == "draw" || (outcome == "lose") != (holds == "win"))
        });
        let smallest = wrong.map(|((at, _), _)| (at.iter().sum::<u64>(), at)).min();
        let reply = self.ask("prove", "auto", &["--losing", &formula], "")?;
        let named: Option<Vec<u64>> =
            cells(&reply.first()["counterexample"], &[]).iter().map(|(_, number)| number.as_u64()).collect();
        let is_right = match (reply.first()["verdict"].as_str(), named) {
            (Some("proved"), _) => smallest.is_none(),
            (Some("refuted"), Some(at)) if reply.first()["smallest"] == true => {
                let is_in_table = at.iter().all(|&x| x <= most);
                let named = (at.iter().sum::<u64>(), &at);
                if is_in_table { smallest == Some(named) } else { smallest.is_none_or(|smallest| named < smallest) }
            }
            _ => return Ok(()),
        };
        self.record("claims");
        let fault = || format!("{}\n{}, but the table's counterexample is {smallest:?}", reply.call, reply.first());
        if is_right { Ok(()) } else { Err(fault()) }
    }
}

fn solutions_agree(reply: &Reply, found: &Value, truth: &Value) -> Verdict {
    let field = |name: &str| agree(reply, name, &found[name], &truth[name]);
    field("outcome")?;
    if is_sure(&found["grundy_evidence"]) && !found["grundy"].is_null() {
        field("grundy")?;
    }
    if !found["winning_move_count"].is_null() {
        return field("winning_move_count").and_then(|()| field("winning_moves"));
    }
    let (listed, all) = (found["winning_moves"].as_array().unwrap(), truth["winning_moves"].as_array().unwrap());
    let are_some = listed.iter().all(|listed| all.contains(listed)) && listed.is_empty() == all.is_empty();
    if are_some { Ok(()) } else { field("winning_moves") }
}
