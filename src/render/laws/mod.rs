//! Laws and what they rest on.

use serde_json::{Value, json};

use super::json::integer;
use super::{coordinates, wrapped};
use crate::game::{Game, joined};
use crate::law::{Form, Law, Measure};
use crate::solver::laws::Analysis;

/// A longer period is not spelled out in text.
const LONGEST_SHOWN_PERIOD: usize = 150;

pub fn law_json(law: &Law, game: &Game) -> Value {
    let (period, coordinates) = (law.period(), coordinates(game));
    json!({
        "kind": law.kind(),
        "evidence": law.evidence.to_string(),
        "text": law.text(&coordinates),
        "formula": law.formula(&coordinates),
        "preperiod": period.as_ref().map(|period| integer(&period.preperiod)),
        "period": period.as_ref().map(|period| integer(&period.period)),
        "saltus": period.as_ref().map(|period| integer(&period.saltus)),
        "checked_to": law.checked_to,
        "reasoning": law.reasoning,
    })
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
    let mut text = format!("  {}\n", law.text(&coordinates));
    if let (Form::Periodic(periodic), None) = (&law.form, law.formula(&coordinates))
        && periodic.period <= LONGEST_SHOWN_PERIOD
    {
        let values = (0..periodic.period).map(|phase| periodic.early(periodic.preperiod + phase));
        let shown = values.map(|value| match law.measure {
            Measure::Grundy => value.to_string(),
            Measure::Outcome => if value == 0 { "L" } else { "W" }.to_owned(),
        });
        text += &wrapped(&format!("One period, from heap {}: {}", periodic.preperiod, joined(shown, " ")), "  ");
    }
    text + &law.reasoning.iter().map(|reason| wrapped(reason, "  ")).collect::<String>()
}

pub fn analysis_json(analysis: &Analysis, game: &Game) -> Value {
    json!({
        "outcome_law": analysis.outcome_law.as_ref().map(|law| law_json(law, game)),
        "grundy_law": analysis.grundy_law.as_ref().map(|law| law_json(law, game)),
        "undecided": analysis.missing.as_ref().map(ToString::to_string),
    })
}

pub fn analysis_text(analysis: &Analysis, game: &Game) -> String {
    let section = |title: &str, law: Option<&Law>| match law {
        Some(law) => format!("{title}: {}\n{}", law_headline(law), law_text(law, game)),
        None => {
            let why = analysis.missing.iter().flat_map(|missing| &missing.notes).map(|note| wrapped(note, "  "));
            format!("{title}: undecided\n{}", why.collect::<String>())
        }
    };
    if game.misere {
        return section("Misere outcomes", analysis.outcome_law.as_deref());
    }
    format!(
        "{}\n{}",
        section("Grundy values", analysis.grundy_law.as_deref()),
        section("Outcomes", analysis.outcome_law.as_deref())
    )
}
