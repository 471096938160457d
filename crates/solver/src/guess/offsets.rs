//! Losing pairs whose larger number is near the smaller with a zero appended. How near is learnt from the smaller
//! number alone, which takes a far smaller table than the pairs do.

use indexmap::IndexSet;
use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Int, IntExt};
use sprague_proof::law::Measure;
use sprague_proof::structure::automata::{Compiler, Dfa, Numeration};
use sprague_proof::structure::{Linear, Predicate};

use super::Sample;
use super::digits::{Evidence, appended, learn};

const LARGEST_DIGIT: u32 = 12;
const LARGEST_OFFSET: i64 = 12;
const MOST_PATTERNS: usize = 24;
/// So many rows show the numeration.
const FIRST_ROWS: usize = 128;
/// The patterns are learnt from as many rows as these allow.
const MOST_ROWS: usize = 4096;
const MOST_CELLS: usize = 1 << 25;

/// `losses_in` gives the coordinates of the losses in a box, in order, if it can.
pub fn pairs_by_offsets(
    sample: &Sample,
    losses_in: impl Fn(&[usize]) -> Result<Option<Vec<i64>>, Stop>,
    budget: &Budget,
) -> Result<Option<Dfa>, Stop> {
    let &[side, other] = &sample.sides[..] else { return Ok(None) };
    let losses = (0..sample.values.len()).filter(|&cell| sample.values[cell] == 0).map(|it| (it / side, it % side));
    let is_sparse = sample.measure == Measure::Outcome && side == other && losses.clone().nth(4 * side).is_none();
    if !is_sparse || losses.clone().any(|(a, b)| sample.at([b, a]) != 0) {
        return Ok(None);
    }
    let sides = |rows: usize, digit: u32| [rows, rows * (digit as usize + 1) + 2 * LARGEST_OFFSET as usize];
    let Some(losses) = losses_in(&sides(FIRST_ROWS, LARGEST_DIGIT))? else { return Ok(None) };
    budget.charge(Work::nanos(10_000).times(FIRST_ROWS))?;
    let numerations = (1..=LARGEST_DIGIT).flat_map(|a| (1..=a).map(move |b| (a, Numeration::Recurrent { a, b })));
    let fitting = numerations.filter_map(|it| Some((patterns(&losses, FIRST_ROWS, it.1)?.0.len(), it)));
    let Some((_, (digit, numeration))) = fitting.min_by_key(|it| it.0) else { return Ok(None) };
    let rows = (MOST_CELLS / (digit as usize + 1)).isqrt().min(MOST_ROWS);
    let Some((patterns, values)) = losses_in(&sides(rows, digit))?.and_then(|it| patterns(&it, rows, numeration))
    else {
        return Ok(None);
    };
    let rows =
        Sample { names: Vec::new(), sides: vec![values.len()], bounded: vec![false], values, measure: Measure::Grundy };
    let Some(pattern_of) = learn(&rows, numeration, Evidence::Any, budget)? else { return Ok(None) };

    let shifted = appended(numeration, [0, 2], 0, budget)?;
    let (compiler, mut cases) = (&mut Compiler::new(numeration, budget), Vec::new());
    for (pattern, offsets) in (0..).zip(&patterns) {
        let near = offsets.iter().map(|&offset| Predicate::equal(Linear::var(1), Linear::var(2).plus(offset)));
        let parts = vec![pattern_of.level(pattern, budget)?, shifted.clone(), compiler.compile(&Predicate::any(near))?];
        cases.push(compiler.join(parts, &[2]));
    }
    let ordered = compiler.any(cases)?;
    Ok(Some(ordered.or(&ordered.renamed(|track| 1 - track, budget)?, budget)?).filter(|pairs| pairs.tracks == [0, 1]))
}

/// A pattern says how far the partners of a smaller number are from it with a zero appended. These are the patterns
/// that occur, and which of them each row has.
fn patterns(losses: &[i64], rows: usize, numeration: Numeration) -> Option<(IndexSet<Vec<i64>>, Vec<u32>)> {
    let (mut patterns, mut values) = (IndexSet::new(), Vec::new());
    let mut larger = losses.chunks_exact(2).filter(|pair| pair[0] <= pair[1]).peekable();
    for a in 0..rows as i64 {
        let centre = numeration.value(&[numeration.digits(&Int::from(a)), vec![0]].concat()).to_i64()?;
        let row = Vec::from_iter(std::iter::from_fn(|| larger.next_if(|pair| pair[0] == a)).map(|it| it[1] - centre));
        if row.iter().any(|offset| offset.abs() > LARGEST_OFFSET) {
            return None;
        }
        values.push(patterns.insert_full(row).0 as u32);
    }
    // Where the rows end up empty, every numeration would fit.
    let goes_on = losses.chunks_exact(2).any(|pair| pair[0] <= pair[1] && 2 * pair[0] >= rows as i64);
    (goes_on && patterns.len() <= MOST_PATTERNS).then_some((patterns, values))
}
