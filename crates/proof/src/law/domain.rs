//! What a law speaks of: the shape of its positions, and the conditions on the parameters.

use std::ops::RangeInclusive;

use sprague_core::budget::Budget;
use sprague_core::game::{Definitions, Expr, ExprKind, Game, Int, Program, Shape, Value};

use crate::structure::Relations;

#[derive(Clone, Debug)]
pub enum Condition {
    Is(Value),
    Within(RangeInclusive<Int>),
}

#[derive(Debug)]
pub struct Domain {
    pub shape: Shape,
    /// What formulas call the parts of a position.
    pub coordinates: Vec<String>,
    /// A parameter that follows from varied ones has no condition of its own.
    pub params: Vec<(String, Condition)>,
    /// Which positions are illegal or won at once, where that can be said in arithmetic.
    pub positions: Option<Relations>,
    /// Whether some position may be won at once. A law gives those no value.
    pub has_wins: bool,
}

impl Domain {
    /// With the game's own parameters.
    pub fn of(game: &Game) -> Self {
        Domain::across(game, &[])
    }

    /// With these parameters, by their places, in ranges.
    pub fn across(game: &Game, ranges: &[(usize, RangeInclusive<Int>)]) -> Self {
        let (definitions, mut params) = (game.definitions(), Vec::new());
        let mut varies: Vec<bool> = Vec::new();
        for (at, param) in definitions.params.iter().enumerate() {
            let range = ranges.iter().find(|range| range.0 == at).map(|range| Condition::Within(range.1.clone()));
            let follows =
                varies.contains(&true) && param.default.as_ref().is_some_and(|it| reads(it, &varies, definitions));
            varies.push(range.is_some() || follows);
            let condition = range.or_else(|| (!follows).then(|| Condition::Is(param.value.clone())));
            params.extend(condition.map(|condition| (param.name.clone(), condition)));
        }
        Domain {
            shape: game.shape(),
            coordinates: game.rules.coordinates().map_or_else(|| vec!["n".to_owned()], <[String]>::to_vec),
            params,
            positions: None,
            has_wins: game.outline().is_some_and(Program::wins_at_once),
        }
    }

    pub(crate) fn with_positions(self, game: &Game, budget: &Budget) -> Self {
        Domain { positions: game.outline().and_then(|program| Relations::of_positions(program, budget).ok()), ..self }
    }

    /// The parameters that have one value.
    pub fn fixed(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.params
            .iter()
            .filter_map(|(name, it)| if let Condition::Is(value) = it { Some((name, value)) } else { None })
    }
}

/// Whether the expression, or a helper that it calls, reads one of the marked parameters.
fn reads(expr: &Expr, marked: &[bool], definitions: &Definitions) -> bool {
    let (mut pending, mut is_called) = (vec![expr], vec![false; definitions.helpers.len()]);
    while let Some(expr) = pending.pop() {
        match expr.kind {
            ExprKind::Param(param) if marked.get(param) == Some(&true) => return true,
            ExprKind::Helper(helper, _) if !std::mem::replace(&mut is_called[helper], true) => {
                pending.push(&definitions.helpers[helper].body);
            }
            _ => {}
        }
        pending.extend(expr.children());
    }
    false
}
