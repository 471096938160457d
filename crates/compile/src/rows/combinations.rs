//! The built-ins that list every way to choose or to divide, in the interpreter's order.

use super::runtime::Runtime;
use super::word::{Kind, Run, Word};

/// The subsets of more members would not fit in the arena.
const MOST_CHOSEN_FROM: usize = 24;

impl Runtime {
    fn push_choice(&mut self, run: Run, mut places: impl Iterator<Item = usize>) -> Option<()> {
        let from = self.stack.len();
        places.try_for_each(|at| self.push(run.member(at, &self.arena)))?;
        self.machine.spend(8 + 2 * (self.stack.len() - from))?;
        self.nest(Kind::List, from)
    }

    pub fn subsets(&mut self, run: Run) -> Option<Word> {
        let from = (run.len() <= MOST_CHOSEN_FROM).then_some(self.stack.len())?;
        for chosen in 0..1u32 << run.len() {
            self.push_choice(run, (0..run.len()).filter(|at| chosen >> at & 1 == 1))?;
        }
        self.collect(Kind::List, from)
    }

    pub fn subsets_of_size(&mut self, run: Run, size: i64) -> Option<Word> {
        let from = self.stack.len();
        if let Some(size) = usize::try_from(size).ok().filter(|&size| size <= run.len()) {
            let mut places: Vec<usize> = (0..size).collect();
            loop {
                self.push_choice(run, places.iter().copied())?;
                let Some(at) = (0..size).rfind(|&at| places[at] < run.len() - size + at) else { break };
                let next = places[at] + 1;
                places[at..].iter_mut().zip(next..).for_each(|(place, later)| *place = later);
            }
        }
        self.collect(Kind::List, from)
    }

    pub fn partitions(&mut self, total: i64) -> Option<Word> {
        let (mut parts, from) = (Vec::from_iter((total > 0).then_some(total)), self.stack.len());
        loop {
            let start = self.allocate(parts.len())?;
            self.machine.spend(16)?;
            self.arena.extend_from_slice(&parts);
            self.push(self.built(Kind::List, start, true))?;
            let Some(at) = parts.iter().rposition(|&part| part > 1) else { return self.collect(Kind::List, from) };
            let (largest, rest) = (parts[at] - 1, parts.drain(at..).sum::<i64>());
            parts.extend(std::iter::repeat_n(largest, (rest / largest) as usize));
            parts.extend(Some(rest % largest).filter(|&part| part > 0));
        }
    }
}
