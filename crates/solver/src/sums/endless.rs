//! Sums in which play can go on for ever.
//!
//! A move to a lost position is not enough there, since a winner who goes round a cycle never wins. So a move is
//! listed only if it makes progress: whoever keeps playing listed moves wins in the end.

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Int, IntExt, Moves, Outcome, Ruleset};
use sprague_core::search::{Digraph, Part, Retrograde, Space, each_move};
use sprague_proof::law::Measure;

use super::{Component, Move, Solution, SumTheory, Wanted, remaining};
use crate::finding::{Finding, MoveQuery};
use crate::{Answer, Failure, Method, Solver, is_endless, policy};

const RETROGRADE: &str = "Play can go on for ever, so there is no Grundy value. The outcome was computed backwards \
    from the ends of the game's graph.";
const SMITH: &str = "Play can go on for ever, so there is no Grundy value. By Smith's theory, a sum of finite \
    generalised values loses when their xor is 0; one infinite value wins if it can move to the xor of the rest; \
    and everything else is a draw.";

/// What is listed from a vertex: winning moves that cannot be undone or that win fastest, or all drawing moves.
fn best_targets(graph: &Digraph, analysis: &mut Retrograde, vertex: u32, budget: &Budget) -> Result<Vec<u32>, Stop> {
    let wanted = if analysis.outcome(vertex) == Outcome::Draw { Outcome::Draw } else { Outcome::Lose };
    let targets = graph.targets(vertex).iter().copied().filter(|&next| analysis.outcome(next) == wanted);
    let (mut best, slower): (Vec<u32>, Vec<u32>) =
        targets.partition(|&next| wanted == Outcome::Draw || analysis.remoteness(next) < analysis.remoteness(vertex));
    if !slower.is_empty() {
        let cycles = analysis.cycles(graph, budget)?;
        best.extend(slower.into_iter().filter(|&next| cycles[next as usize] != cycles[vertex as usize]));
    }
    Ok(best)
}

impl Solution {
    fn endless(outcome: Outcome, findings: Vec<Finding>, remark: &'static str) -> Self {
        let Solution { evidence, checked_to, .. } = Solution::new(false, findings);
        Solution { outcome, evidence, checked_to, remark: Some(remark), ..Solution::new(false, Vec::new()) }
    }

    /// Adds a component's moves: winning ones, or in a draw, those that keep it.
    fn add_best(&mut self, component: usize, moves: Moves) {
        if self.outcome != Outcome::Draw {
            self.add(component, moves);
        } else if self.drawing_move.is_none() {
            self.drawing_move = moves.listed.into_iter().next().map(|to| Move { component, to });
        }
    }
}

pub struct EndlessPlay;

impl SumTheory for EndlessPlay {
    fn solve(
        &mut self,
        solvers: &mut [Solver],
        sum: &[Component],
        wanted: Wanted,
        budget: &Budget,
    ) -> Answer<Solution> {
        // Rules may reach positions without end, while a file's graph is finite.
        let may_be_infinite =
            |it: &Solver| it.game().rules.coordinates().is_some() && it.options().method != Method::Brute;
        let budget =
            &if solvers.iter().any(may_be_infinite) { budget.or_allowing(policy::PATIENCE) } else { budget.clone() };
        let mut solved = solve(solvers, sum, wanted.moves, budget);
        if let Err(Failure::Undecided(undecided)) = &mut solved {
            undecided.notes.push("play can go round a cycle, so every position that it can reach is needed".to_owned());
        }
        solved.map(Some)
    }

    fn allows_cycles(&self) -> bool {
        true
    }
}

fn solve(solvers: &mut [Solver], sum: &[Component], limit: usize, budget: &Budget) -> Result<Solution, Failure> {
    match sum {
        [only] => {
            let arena = &mut solvers[only.game].known.arena;
            let vertex = arena.include(std::slice::from_ref(&only.position), budget)?[0];
            let (graph, analysis) = arena.analysed(budget)?;
            let mut solution = Solution::endless(analysis.outcome(vertex), Vec::new(), RETROGRADE);
            let targets = best_targets(graph, analysis, vertex, budget)?;
            solution.add_best(0, arena.moves_to(targets, limit));
            Ok(solution)
        }
        _ if solvers.iter().any(|solver| solver.game().misere || solver.game().rules.cancels()) => {
            as_one_game(solvers, sum, limit, budget)
        }
        _ => by_smith(solvers, sum, limit, budget),
    }
}

/// Misere sums have no theory, nor have those whose components cancel, so the whole sum is one position.
fn as_one_game(solvers: &[Solver], sum: &[Component], limit: usize, budget: &Budget) -> Result<Solution, Failure> {
    let games: Vec<&dyn Ruleset> = solvers.iter().map(|solver| &*solver.game().rules).collect();
    let parts: Vec<Part> = sum.iter().map(|component| (component.game, component.position.clone())).collect();
    let mut space = Space::default();
    let root = space.explore(&games, [parts.clone()], budget)?[0];
    let mut analysis = Retrograde::new(space.graph(), solvers[0].game().misere, budget)?;
    let mut targets = best_targets(space.graph(), &mut analysis, root, budget)?;
    targets.sort_unstable();
    let mut solution = Solution::endless(analysis.outcome(root), Vec::new(), RETROGRADE);
    for at in remaining(sum, |game| games[game].cancels()) {
        let (game, position) = &parts[at];
        let (mut moves, mut seen) = (Moves::up_to(limit - solution.moves.len()), rustc_hash::FxHashSet::default());
        each_move(games[*game], position, budget, &mut |to, _| {
            let mut after = [&parts[..at], &parts[at + 1..]].concat();
            after.extend(to.iter().map(|part| (*game, part.clone())));
            if space.find(&games, &after).is_some_and(|next| targets.binary_search(&next).is_ok() && seen.insert(next))
            {
                moves.count(1);
                moves.list(to.to_vec());
            }
            Ok(())
        })?;
        solution.add_best(at, moves);
    }
    Ok(solution)
}

enum Term {
    /// Play in this component always ends.
    Short(Finding),
    /// A vertex of its game's arena, with its generalised value unless that is infinite.
    Loopy(u32, Option<u32>),
}

impl Term {
    fn value(&self) -> Option<Int> {
        match self {
            Term::Short(finding) => Some(finding.value.clone()),
            Term::Loopy(_, value) => value.map(Int::from),
        }
    }
}

fn terms(solvers: &mut [Solver], sum: &[Component], budget: &Budget) -> Result<Vec<Term>, Failure> {
    let mut terms = Vec::new();
    for Component { game, position } in sum {
        let solver = &mut solvers[*game];
        terms.push(match solver.value(position, Measure::Grundy, budget) {
            Err(failure) if is_endless(&failure) => {
                let vertex = solver.known.arena.include(std::slice::from_ref(position), budget)?[0];
                Term::Loopy(vertex, None)
            }
            found => Term::Short(found?),
        });
    }
    // Only now are the arenas complete.
    for (term, component) in terms.iter_mut().zip(sum) {
        if let Term::Loopy(vertex, value) = term {
            let (graph, analysis) = solvers[component.game].known.arena.analysed(budget)?;
            *value = analysis.smith(graph, budget)?.value(*vertex);
        }
    }
    Ok(terms)
}

/// A move to a lost sum, in a component with cycles.
struct Step {
    to: u32,
    /// How it changes the rank.
    rise: i128,
    /// Play cannot come back from it.
    is_final: bool,
}

fn steps(solver: &mut Solver, vertex: u32, target: &Int, budget: &Budget) -> Result<Vec<Step>, Stop> {
    let (graph, analysis) = solver.known.arena.analysed(budget)?;
    let smith = analysis.smith(graph, budget)?;
    let has_target = |&&to: &&u32| smith.value(to).is_some_and(|value| *target == value.into());
    let step = |&to: &u32| Step { to, rise: smith.rank(to) - smith.rank(vertex), is_final: false };
    let mut steps: Vec<Step> = graph.targets(vertex).iter().filter(has_target).map(step).collect();
    let cycles = analysis.cycles(graph, budget)?;
    steps.iter_mut().for_each(|step| step.is_final = cycles[step.to as usize] != cycles[vertex as usize]);
    Ok(steps)
}

fn by_smith(solvers: &mut [Solver], sum: &[Component], limit: usize, budget: &Budget) -> Result<Solution, Failure> {
    let terms = terms(solvers, sum, budget)?;
    let infinite = terms.iter().filter(|term| term.value().is_none()).count();
    let total = terms.iter().filter_map(Term::value).fold(Int::ZERO, |total, value| total ^ value);
    // For each component, the moves to a lost sum that need no care, and those that might be undone.
    let mut found: Vec<(Moves, Vec<Step>)> = Vec::new();
    let mut room = limit;
    for (term, Component { game, position }) in terms.iter().zip(sum) {
        let can_win = infinite == 0 && total.positive() || infinite == 1 && term.value().is_none();
        let target = &(&total ^ term.value().unwrap_or_default());
        found.push(match term {
            _ if !can_win => (Moves::up_to(0), Vec::new()),
            Term::Short(finding) => {
                let moves = solvers[*game].moves(&MoveQuery { position, finding, target, limit: room }, budget)?;
                room -= moves.listed.len();
                (moves, Vec::new())
            }
            Term::Loopy(vertex, _) => (Moves::up_to(0), steps(&mut solvers[*game], *vertex, target, budget)?),
        });
    }
    let all_steps = || found.iter().flat_map(|(_, steps)| steps);
    let has_final_move = room < limit || all_steps().any(|step| step.is_final);
    // The winner can always bring the total rank below what it was after their last move (Fraenkel and Yesha).
    let least_rise = all_steps().map(|step| step.rise).min().filter(|&rise| rise < 0 || !has_final_move);
    let outcome = match infinite {
        0 => Outcome::of(total.positive()),
        _ if all_steps().next().is_some() => Outcome::Win,
        _ => Outcome::Draw,
    };
    let findings =
        terms.iter().filter_map(|term| if let Term::Short(finding) = term { Some(finding.clone()) } else { None });
    let mut solution = Solution::endless(outcome, findings.collect(), SMITH);
    for (at, (mut moves, steps)) in found.into_iter().enumerate() {
        let room = limit - solution.moves.len();
        if !steps.is_empty() {
            let best = steps.into_iter().filter(|step| step.is_final || Some(step.rise) == least_rise);
            moves = solvers[sum[at].game].known.arena.moves_to(best.map(|step| step.to).collect(), room);
        }
        moves.listed = moves.listed.into_iter().take(room).collect();
        solution.add(at, moves);
    }
    if outcome == Outcome::Draw {
        solution.drawing_move = drawing_move(solvers, sum, &terms, &total, budget)?;
    }
    Ok(solution)
}

/// A move after which the other player cannot win. An infinite value can always move to one that lacks the least
/// value which it lacks itself; and if the xor of the finite values is above that, some finite component can lower it.
fn drawing_move(
    solvers: &mut [Solver],
    sum: &[Component],
    terms: &[Term],
    total: &Int,
    budget: &Budget,
) -> Result<Option<Move>, Failure> {
    let mut infinite = terms.iter().enumerate().filter_map(|(at, term)| match term {
        Term::Loopy(vertex, None) => Some((at, *vertex)),
        _ => None,
    });
    let Some((component, vertex)) = infinite.next() else { return Ok(None) };
    let is_alone = infinite.next().is_none();
    let arena = &mut solvers[sum[component].game].known.arena;
    let (graph, analysis) = arena.analysed(budget)?;
    let smith = analysis.smith(graph, budget)?;
    let gives_win = |next: u32| is_alone && smith.exits(graph, next).into_iter().any(|exit| *total == exit.into());
    let next = graph.targets(vertex).iter().copied().find(|&next| smith.value(next).is_none() && !gives_win(next));
    let lacking = smith.exits(graph, vertex).into_iter().zip(0..).take_while(|(exit, value)| exit == value).count();
    if let Some(next) = next {
        return Ok(Some(Move { component, to: arena.parts(next) }));
    }
    let change = total ^ Int::from(lacking);
    let lowered = terms.iter().enumerate().find_map(|(at, term)| {
        let value = term.value()?;
        Some((at, &value ^ &change)).filter(|(_, target)| *target < value)
    });
    let Some((component, target)) = &lowered else { return Ok(None) };
    let Component { game, position } = &sum[*component];
    let solver = &mut solvers[*game];
    let to = match &terms[*component] {
        Term::Short(finding) => {
            solver.moves(&MoveQuery { position, finding, target, limit: 1 }, budget)?.listed.pop_first()
        }
        Term::Loopy(vertex, _) => {
            steps(solver, *vertex, target, budget)?.first().map(|step| solver.known.arena.parts(step.to))
        }
    };
    Ok(to.map(|to| Move { component: *component, to }))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use sprague_core::game::{Game, Position, joined};
    use sprague_core::search::retrograde_outcome;

    use super::*;
    use crate::tests::twins::game;
    use crate::{Options, SumSolver};

    const VERTICES: u32 = 6;

    /// Two tokens on a random graph: as a sum, and as one position of a game on pairs.
    fn two_tokens(random: &mut fastrand::Rng) -> (Game, Game) {
        let mut edge = |_| (random.u32(1..VERTICES), random.u32(..VERTICES));
        let edges = joined((0..9).map(&mut edge).map(|(from, to)| format!("({from}, {to})")), ", ");
        let heaps = format!("n -> w for (v, w) in [{edges}] if v == n");
        let pairs = format!(
            "(a, b) -> (w, b) for (v, w) in [{edges}] if v == a; (a, b) -> (a, w) for (v, w) in [{edges}] if v == b"
        );
        let misere = random.u8(..4) == 0;
        (Game { misere, ..game(&heaps) }, Game { misere, ..game(&pairs) })
    }

    #[test]
    fn sums_have_the_outcome_of_the_whole_game_and_listed_moves_win_in_the_end() {
        let (mut random, budget) = (fastrand::Rng::with_seed(1), Budget::unlimited());
        for _ in 0..150 {
            let (heaps, pairs) = two_tokens(&mut random);
            let truth = |pair: &Position| retrograde_outcome(&*pairs.rules, pair, pairs.misere, &budget).unwrap();
            let mut solver = SumSolver::new(vec![heaps], Options::default(), &budget).unwrap();
            // Where play may go when the winner follows the advice.
            let mut lines: BTreeMap<Position, Vec<Position>> = BTreeMap::new();
            for pair in (0..VERTICES * VERTICES).map(|both| Position::at([both / VERTICES, both % VERTICES])) {
                let sum: Vec<_> = pair
                    .numbers()
                    .iter()
                    .map(|heap| Component { game: 0, position: Position::heap(heap.clone()) })
                    .collect();
                let solution = solver.solve(&sum, 100, &budget).unwrap();
                assert_eq!(solution.outcome, truth(&pair), "{} at {pair}", pairs.name);
                let after = |found: &Move| {
                    let mut numbers = pair.numbers().to_vec();
                    numbers[found.component] = found.to[0].size();
                    Position::Tuple(numbers)
                };
                let mut next: Vec<Position> = solution.moves.iter().map(after).collect();
                assert!(next.iter().all(|next| truth(next) == Outcome::Lose));
                match solution.outcome {
                    Outcome::Draw => assert_eq!(truth(&after(&solution.drawing_move.unwrap())), Outcome::Draw),
                    Outcome::Lose => each_move(&*pairs.rules, &pair, &budget, &mut |parts, _| {
                        next.extend_from_slice(parts);
                        Ok(())
                    })
                    .unwrap(),
                    Outcome::Win => {}
                }
                lines.insert(pair, next);
            }
            while let Some(end) = lines.iter().find(|(_, next)| next.iter().all(|next| !lines.contains_key(next))) {
                lines.remove(&end.0.clone());
            }
            assert!(lines.is_empty(), "{} goes round {lines:?}", pairs.name);
        }
    }
}
