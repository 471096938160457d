//! Laws and what they rest on.

mod verdicts;

pub use verdicts::{checked_json, checked_text, verdict_json, verdict_text};

use serde_json::{Value, json};
use sprague_core::game::{Game, Param, abridged, joined};
use sprague_proof::law::{Form, Law, Measure};
use sprague_proof::structure::automata::Dfa;
use sprague_solver::laws::Analysis;

use super::json::{integer, value};
use super::{coordinates, wrapped};

/// A longer period is not spelled out in text.
const LONGEST_SHOWN_PERIOD: usize = 150;
const MOST_SHOWN_STEPS: usize = 80;

pub fn law_json(law: &Law, game: &Game) -> Value {
    let (period, coordinates) = (law.period(), coordinates(game));
    json!({
        "kind": law.kind(),
        "evidence": law.evidence.to_string(),
        "text": law_sentence(law, game),
        "params": params_json(game, &law.varied),
        "formula": law.formula(&coordinates),
        "preperiod": period.as_ref().map(|period| integer(&period.preperiod)),
        "period": period.as_ref().map(|period| integer(&period.period)),
        "saltus": period.as_ref().map(|period| integer(&period.saltus)),
        "automaton": if let Form::Automaton(dfa, _) = &law.form { automaton_json(dfa) } else { Value::Null },
        "checked_to": law.checked_to,
        "reasoning": law.reasoning,
    })
}

/// The parameters that a law or a verdict holds one value of.
fn fixed_params<'a>(game: &'a Game, varied: &'a [String]) -> impl Iterator<Item = &'a Param> {
    game.definitions().params.iter().filter(|param| !varied.contains(&param.name))
}

fn params_json(game: &Game, varied: &[String]) -> Value {
    fixed_params(game, varied).map(|param| (param.name.as_str(), value(&param.value))).collect()
}

/// As in ", with k = 3".
fn params_clause(game: &Game, varied: &[String]) -> String {
    let settings = fixed_params(game, varied).map(|param| abridged(&format!("{} = {}", param.name, param.value)));
    let settings = joined(settings, ", ");
    if settings.is_empty() { settings } else { format!(", with {settings}") }
}

/// A law stands or falls with the values of the parameters, so it is never said without them.
pub fn law_sentence(law: &Law, game: &Game) -> String {
    law.text(&coordinates(game)) + &params_clause(game, &law.varied)
}

/// With a heading. `owner` names the game, where there are several.
pub fn law_paragraph(law: &Law, game: &Game, owner: &str) -> String {
    let subject = if law.measure == Measure::Grundy { "Grundy values" } else { "outcomes" };
    format!("The law of the {subject}{owner}: {}\n{}", law_headline(law), law_text(law, game))
}

/// The period, if there is one, and the evidence.
pub fn law_headline(law: &Law) -> String {
    let period = law.period().map_or(String::new(), |period| {
        let saltus = if period.saltus.is_zero() { String::new() } else { format!(" with saltus {}", period.saltus) };
        format!("period {}{saltus} from heap {}, ", period.period, period.preperiod)
    });
    let checked = law.checked_to.map_or(String::new(), |to| format!(" (checked up to {to})"));
    format!("{period}{}{checked}", law.evidence)
}

/// The law and the reasons for it, indented.
pub fn law_text(law: &Law, game: &Game) -> String {
    let coordinates = coordinates(game);
    let mut text = format!("  {}\n", law_sentence(law, game));
    if let (Form::Periodic(periodic), None) = (&law.form, law.formula(&coordinates))
        && (2..=LONGEST_SHOWN_PERIOD).contains(&periodic.period)
    {
        let values = (0..periodic.period).map(|phase| periodic.early(periodic.preperiod + phase));
        let shown = values.map(|value| match law.measure {
            Measure::Grundy => value.to_string(),
            Measure::Outcome => if value == 0 { "L" } else { "W" }.to_owned(),
        });
        text += &wrapped(&format!("One period, from heap {}: {}", periodic.preperiod, joined(shown, " ")), "  ");
    }
    if let Form::Automaton(dfa, gives) = &law.form {
        text += &automaton_text(dfa, *gives);
    }
    text + &law.reasoning.iter().map(|reason| wrapped(reason, "  ")).collect::<String>()
}

fn automaton_json(dfa: &Dfa) -> Value {
    json!({ "numeration": dfa.numeration, "next": dfa.rows().collect::<Vec<_>>(), "output": dfa.output })
}

/// Each state with where each letter leads, most significant digits first. Steps to a dead end are left out.
fn automaton_text(dfa: &Dfa, gives: Measure) -> String {
    let dead = dfa.dead_state();
    if dfa.next.iter().filter(|&&next| Some(next) != dead).count() > MOST_SHOWN_STEPS {
        return "  The automaton is too large to show; --format json has it.\n".to_owned();
    }
    let otherwise = if gives == Measure::Outcome { "a win" } else { "0" };
    let missing = dead.map_or(String::new(), |_| format!("; digits with no step give {otherwise}"));
    let mut text = format!("  From state 0, most significant digits first{missing}:\n");
    let alphabet = dfa.alphabet();
    for (state, row) in (0..).zip(dfa.rows()).filter(|(state, _)| Some(*state) != dead) {
        let steps = alphabet.iter().zip(row).filter(|(_, next)| Some(**next) != dead);
        let steps = joined(steps.map(|(digits, next)| format!("{} -> {next}", joined(digits, ","))), "   ");
        let output = match (dfa.output[state as usize], gives) {
            (value, Measure::Grundy) => format!("value {value}"),
            (loses, Measure::Outcome) => if loses == 1 { "loss" } else { "win " }.to_owned(),
        };
        text += &format!("    {state:>2} ({output}):  {steps}\n");
    }
    text
}

pub fn analysis_json(analysis: &Analysis, game: &Game) -> Value {
    json!({
        "outcome_law": analysis.outcome_law.as_ref().map(|law| law_json(law, game)),
        "grundy_law": analysis.grundy_law.as_ref().map(|law| law_json(law, game)),
        "undecided": analysis.missing.as_ref().map(ToString::to_string),
    })
}

pub fn analysis_text(analysis: &Analysis, game: &Game, finest: Measure) -> String {
    let section = |title: &str, law: Option<&Law>| match law {
        Some(law) => format!("{title}: {}\n{}", law_headline(law), law_text(law, game)),
        None => {
            let why = analysis.missing.iter().flat_map(|missing| &missing.notes).map(|note| wrapped(note, "  "));
            format!("{title}: undecided\n{}", why.collect::<String>())
        }
    };
    if finest == Measure::Outcome {
        return section(if game.misere { "Misere outcomes" } else { "Outcomes" }, analysis.outcome_law.as_deref());
    }
    format!(
        "{}\n{}",
        section("Grundy values", analysis.grundy_law.as_deref()),
        section("Outcomes", analysis.outcome_law.as_deref())
    )
}
