//! A solved sum: the answer first, then why.

use std::sync::Arc;

use dashu_base::BitTest;
use sprague_core::game::{Game, Int, IntExt, Notation, Outcome, Position, abridged, joined};
use sprague_proof::law::{Law, Measure};
use sprague_solver::{Component, Ground, Move, SHORT_SUM, Solution};

use super::laws::law_paragraph;
use super::long_rows::{briefly, changes};
use super::misere::product_text;
use super::{Withheld, push_integer, wrapped};

/// Past these sizes the binary columns would not fit on a screen.
const MOST_ROWS: usize = SHORT_SUM;
const MOST_BITS: usize = 64;

pub struct SolvedSum<'a> {
    pub games: &'a [Game],
    pub sum: &'a [Component],
    pub solution: &'a Solution,
}

impl SolvedSum<'_> {
    /// Those that the moves and values refer to.
    pub fn components(&self) -> &[Component] {
        self.solution.played.as_deref().unwrap_or(self.sum)
    }

    /// What the input stands for, unless that is plain to see.
    fn start_text(&self) -> Option<String> {
        let played = self.solution.played.as_ref()?;
        let is_same = played.iter().map(|it| &it.position).eq(self.sum.iter().map(|it| &it.position));
        let mut labels = Vec::from_iter(played.iter().take(MOST_ROWS).map(|component| self.label(component)));
        labels.extend((played.len() > MOST_ROWS).then(|| format!("{} more", played.len() - MOST_ROWS)));
        labels.extend(played.is_empty().then(|| "nothing".to_owned()));
        (!is_same).then(|| format!("Play starts from {}.\n", labels.join(" + ")))
    }

    pub(crate) fn notation(&self, component: &Component) -> Option<&dyn Notation> {
        self.games[component.game].rules.notation()
    }

    pub(crate) fn action(&self, found: &Move) -> Option<String> {
        let component = &self.components()[found.component];
        self.notation(component)?.action(&component.position, &found.to)
    }

    /// A position of the component's game. Graphs and boards can be of any size, so those are cut short.
    fn shown(&self, component: &Component, part: &Position) -> String {
        if self.notation(component).is_some() {
            abridged(&self.games[component.game].shown(part))
        } else {
            briefly(part)
        }
    }

    /// The whole answer in one line, for batches.
    pub fn line(&self) -> String {
        let (solution, mut line) = (self.solution, String::with_capacity(64));
        line.extend([solution.outcome.name(), " (", solution.evidence.name(), ")"]);
        self.push_grundy(", ", &mut line);
        if let Some(found) = solution.best_move() {
            line.extend([", move ", &self.move_text(found)]);
        }
        line
    }

    /// What goes on from "the".
    fn verdict(&self) -> &'static str {
        match self.solution.outcome {
            Outcome::Win => "player to move wins",
            Outcome::Lose => "player to move loses",
            Outcome::Draw => "game is a draw",
        }
    }

    pub fn withheld(&self) -> Withheld {
        let by = self.solution.best_move().map_or(String::new(), |found| format!(" by {}", self.move_text(found)));
        Withheld::new(&format!("that the {}{by}", self.verdict()), self.solution.checked_to, self.bases().join("\n"))
    }

    pub fn text(&self) -> String {
        let solution = self.solution;
        let mut text = format!("The {} ({}).\n", self.verdict(), solution.evidence);
        self.push_grundy("", &mut text);
        text.extend(solution.grundy.is_some().then_some(".\n"));
        text.extend(solution.grundy_withheld.iter().map(|value| {
            format!("The Grundy value is undecided. A conjecture predicts {value}, and --guess accepts it.\n")
        }));
        text.extend(self.start_text());
        if solution.outcome == Outcome::Win {
            text += &self.moves_text();
        }
        text.extend(
            solution
                .drawing_move
                .iter()
                .map(|found| format!("A move that keeps the draw:\n  {}\n", self.move_text(found))),
        );
        let labels = self.components().iter().map(|component| abridged(&self.label(component)));
        let product = solution.images.as_ref().map(|(quotient, images)| product_text(quotient, images, labels));
        let remark = solution.remark.map(|remark| wrapped(remark, ""));
        let reasons = remark.into_iter().chain(product).chain(self.columns()).chain(self.bases());
        text + &reasons.map(|reason| format!("\n{reason}")).collect::<String>()
    }

    fn push_grundy(&self, before: &str, text: &mut String) {
        let Some((value, evidence)) = &self.solution.grundy else { return };
        text.extend([before, "Grundy value "]);
        push_integer(value, text);
        if *evidence != self.solution.evidence {
            text.extend([" (", evidence.name(), ")"]);
        }
    }

    fn moves_text(&self) -> String {
        let moves = &self.solution.moves;
        let heading = match &self.solution.move_count {
            Some(count) if count.is_zero() => return "The game is over.\n".to_owned(),
            Some(count) if count.is_one() => "1 winning move".to_owned(),
            Some(count) if *count == Int::from(moves.len()) || moves.is_empty() => format!("{count} winning moves"),
            Some(count) => format!("{count} winning moves, of which the first {}", moves.len()),
            None if moves.is_empty() && self.solution.played.is_none() && self.games.iter().any(Game::has_start) => {
                return "No winning move is known, since the law speaks only of inputs.\n".to_owned();
            }
            None if moves.is_empty() => return "The winning moves were not counted, and none is listed.\n".to_owned(),
            None => "The winning moves were not counted; they include".to_owned(),
        };
        let lines = moves.iter().map(|found| format!("  {}\n", self.move_text(found)));
        format!("{heading}{}\n{}", if moves.is_empty() { "." } else { ":" }, lines.collect::<String>())
    }

    fn move_text(&self, found: &Move) -> String {
        let moved = &self.components()[found.component];
        let played = self.games[moved.game].played();
        if let (Some(names), [to]) = (played.rules.coordinates(), &found.to[..])
            && let Some(changes) = changes(names, &moved.position, to)
        {
            let which = (self.components().len() > 1).then(|| format!("  (component {})", found.component + 1));
            return changes + &which.unwrap_or_default();
        }
        let parts = found.to.iter().map(|part| self.shown(moved, part));
        let to = if found.to.is_empty() { "nothing".to_owned() } else { joined(parts, " + ") };
        let from = self.label(moved);
        let twins = self.components().len() > MOST_ROWS
            || self.components().iter().filter(|other| self.label(other) == from).nth(1).is_some();
        let which = if twins { format!("  (component {})", found.component + 1) } else { String::new() };
        let action = self.action(found).map_or(String::new(), |action| format!("{action}: "));
        format!("{action}{from} -> {to}{which}")
    }

    fn label(&self, component: &Component) -> String {
        let shown = self.shown(component, &component.position);
        match self.games {
            [_] => shown,
            games => format!("{} {shown}", abridged(&games[component.game].name)),
        }
    }

    /// The Grundy values in binary, with their xor below.
    fn columns(&self) -> Option<String> {
        let values = &self.solution.values;
        let bits = values.iter().map(|valued| valued.value.bits()).max()?.max(1);
        if !(2..=MOST_ROWS).contains(&self.components().len())
            || bits > MOST_BITS
            || values[0].measure != Measure::Grundy
        {
            return None;
        }
        let is_nim = self
            .components()
            .iter()
            .zip(values)
            .all(|(component, valued)| component.position == Position::Heap(valued.value.clone()));
        let total = values.iter().fold(Int::ZERO, |total, valued| total ^ &valued.value);
        let rows = self
            .components()
            .iter()
            .zip(values)
            .map(|(component, valued)| (abridged(&self.label(component)), &valued.value));
        let rows: Vec<(String, &Int)> = rows.chain([("xor".to_owned(), &total)]).collect();
        let label_width = rows.iter().map(|(label, _)| label.chars().count()).max()?;
        let value_width = rows.iter().map(|(_, value)| value.to_string().len()).max()?;
        let mut text = match (self.solution.remark, is_nim) {
            (Some(_), _) => "The normal-play values in binary:\n",
            (None, true) => "A sum loses exactly when each binary column has an even number of 1s:\n",
            (None, false) => "A sum loses exactly when the xor of its Grundy values is 0:\n",
        }
        .to_owned();
        for (label, value) in rows {
            let digits = (0..bits).rev().map(|bit| u8::from(value.bit(bit)));
            let decimal = if is_nim { String::new() } else { format!("{:>value_width$} = ", value.to_string()) };
            text +=
                &format!("  {label:>label_width$}   {decimal}{}\n", joined(digits, if bits <= 32 { " " } else { "" }));
        }
        Some(text)
    }

    /// Each law that was used, once.
    fn bases(&self) -> Vec<String> {
        let mut seen: Vec<&Arc<Law>> = Vec::new();
        let mut texts = Vec::new();
        for (component, valued) in
            self.solution.findings().filter_map(|(at, valued)| Some((self.components().get(at)?, valued)))
        {
            let game = &self.games[component.game];
            let inner = if let Ground::Items { heap, .. } = &valued.ground { heap.as_deref() } else { None };
            for ground in [valued].into_iter().chain(inner).map(|finding| &finding.ground) {
                let text = match ground {
                    Ground::Items { principle, .. } => {
                        let sum = "A move changes one item and looks at no other, so the list is a sum of heaps.";
                        joined(
                            [sum].into_iter().chain(principle.map(|it| it.statement())).map(|it| wrapped(it, "")),
                            "",
                        )
                    }
                    Ground::Computed(how) => wrapped(how, ""),
                    Ground::Principle(principle) => wrapped(principle.statement(), ""),
                    Ground::Law(law) if let Some(theorem) = law.theorem() => {
                        wrapped(&theorem.statement().to_string(), "")
                    }
                    Ground::Law(law) if seen.iter().any(|known| Arc::ptr_eq(known, law)) => continue,
                    Ground::Law(law) => {
                        seen.push(law);
                        let owner =
                            if self.games.len() > 1 { format!(" of {}", abridged(&game.name)) } else { String::new() };
                        law_paragraph(law, &owner)
                    }
                    Ground::Table => "Computed from a table of all smaller heaps.\n".to_owned(),
                    Ground::PrunedSearch => {
                        "Computed by searching each position up to its first winning move.\n".to_owned()
                    }
                    Ground::Search => "Computed by searching every position that play can reach.\n".to_owned(),
                };
                if !texts.contains(&text) {
                    texts.push(text);
                }
            }
        }
        texts
    }
}
