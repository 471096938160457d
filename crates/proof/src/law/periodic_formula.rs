//! A periodic law as the shortest formula found.

use sprague_core::game::Comparison::{AtLeast, In, Less, NotEqual, NotIn};
use sprague_core::game::{Collection, Expr};

use super::{Measure, Periodic};

/// How long the formula of a periodic law may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    /// Where the period alone can stand in for it.
    Readable,
    /// As a part of a larger formula, for which nothing can.
    Workable,
}

impl Periodic {
    /// The condition for a loss, or the Grundy value, of the heap `n`.
    pub fn formula(&self, measure: Measure, n: &Expr, length: Length) -> Option<Expr> {
        let (most_listed, most_cases) = if length == Length::Readable { (40, 4) } else { (2000, 100) };
        let period = self.period;
        let heap_in_phase = |residue: usize| self.preperiod + (residue + period - self.preperiod % period) % period;
        // What the repeating part gives when it is carried back to the first period.
        let base = |residue: usize| {
            let heap = heap_in_phase(residue);
            i64::from(self.early(heap)) - (heap / period) as i64 * i64::from(self.saltus)
        };
        let regular = |heap: usize| base(heap % period) + (heap / period) as i64 * i64::from(self.saltus);
        let exceptions = (0..self.preperiod).filter(|&heap| i64::from(self.early(heap)) != regular(heap));
        let exceptions = at_most(exceptions, most_listed)?;
        if measure == Measure::Outcome {
            let residues = at_most((0..period).filter(|&residue| base(residue) == 0), most_listed)?;
            let (extra, missing): (Vec<usize>, Vec<usize>) =
                exceptions.iter().partition(|&&heap| self.early(heap) == 0);
            return Some(losing_condition(n, period, &residues, &extra, &missing));
        }
        if period > most_listed.min(200) || exceptions.len() > most_cases {
            return None;
        }
        let cases = exceptions.iter().map(|&heap| (n.clone().equals(heap), self.early(heap).into()));
        Some(Expr::cases(cases, repeating_values(n, &(0..period).map(base).collect::<Vec<_>>(), self.saltus)))
    }

    /// The heap of the preperiod or the first period that has the same phase as the position.
    pub fn first_occurrence(&self) -> Expr {
        let (n, &Periodic { preperiod, period, .. }) = (Expr::slot(0), self);
        match preperiod {
            0 => n % period,
            _ => Expr::cases(
                [(n.clone().compare(Less, preperiod), n.clone())],
                Expr::from(preperiod) + (n - preperiod) % period,
            ),
        }
    }
}

fn at_most(items: impl Iterator<Item = usize>, most: usize) -> Option<Vec<usize>> {
    Some(items.take(most + 1).collect::<Vec<_>>()).filter(|items| items.len() <= most)
}

fn losing_condition(n: &Expr, period: usize, residues: &[usize], extra: &[usize], missing: &[usize]) -> Expr {
    let mut regular = Vec::from_iter((residues.len() < period).then(|| membership(n % period, residues, Some(period))));
    regular.extend(match missing {
        [] => None,
        [only] => Some(n.clone().compare(NotEqual, *only)),
        [.., last] if missing.len() == last + 1 => Some(n.clone().compare(AtLeast, missing.len())),
        several => Some(n.clone().compare(NotIn, set(several))),
    });
    let regular = (!residues.is_empty()).then(|| Expr::all(regular));
    Expr::any(regular.into_iter().chain((!extra.is_empty()).then(|| membership(n.clone(), extra, None))))
}

/// That `term` is one of the ascending `members`; `limit` is above every value that the term takes.
fn membership(term: Expr, members: &[usize], limit: Option<usize>) -> Expr {
    let is_run = members.windows(2).all(|pair| pair[1] == pair[0] + 1);
    match members {
        [only] => term.equals(*only),
        [0, .., last] if is_run => term.compare(Less, last + 1),
        [first, .., last] if is_run && limit == Some(last + 1) => term.compare(AtLeast, *first),
        _ if limit == Some(members.len() + 1) => {
            term.compare(NotEqual, (0..).zip(members).take_while(|(at, member)| at == *member).count())
        }
        _ => term.compare(In, set(members)),
    }
}

fn set(members: &[usize]) -> Expr {
    let runs = members.chunk_by(|a, b| a + 1 == *b).flat_map(|run| match *run {
        [first, _, _, .., last] => vec![Expr::range(first, last)],
        _ => run.iter().map(|&member| member.into()).collect(),
    });
    Expr::collection(Collection::Set, runs)
}

/// `values[n % period] + saltus * (n / period)`, or something shorter that equals it.
fn repeating_values(n: &Expr, values: &[i64], saltus: u32) -> Expr {
    let period = values.len();
    let width = values.iter().take_while(|&&value| value == 0).count().max(1);
    let counts_up = values.iter().enumerate().all(|(residue, &value)| value == (residue / width) as i64);
    let listed = |values: &[i64]| match values {
        [only] => Expr::from(*only),
        _ => Expr::collection(Collection::List, values.iter().copied()).item(n % period),
    };
    match saltus as usize {
        0 if counts_up && period > 1 => (n % period).over(width),
        0 => listed(values),
        saltus if counts_up && saltus * width == period => n.clone().over(width),
        saltus if saltus == period => {
            let offsets: Vec<i64> = values.iter().zip(0..).map(|(value, residue)| value - residue).collect();
            n.clone().plus(listed(&offsets))
        }
        1 => (n / period).plus(listed(values)),
        saltus if period == 1 => n.clone().times(saltus).plus(listed(values)),
        saltus => (n / period * saltus).plus(listed(values)),
    }
}
