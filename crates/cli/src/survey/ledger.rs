//! Which games of a family have a record in the file, and where.

use rustc_hash::FxHashMap;
use sprague_core::budget::Budget;
use sprague_core::game::Halt;

use super::family::Family;
use super::job::identity;
use super::journal::{Journal, Offset};
use super::{Record, Status, Summary};

pub struct Ledger {
    /// For each game that is done.
    pub offsets: Vec<Option<Offset>>,
    /// The records of the games that are to be tried again. Each stays in the file until a later line replaces it.
    pub retried: FxHashMap<usize, Offset>,
    pub summary: Summary,
}

impl Ledger {
    /// Also takes out of the file the records that a later line replaces, and those of rules that have changed.
    pub fn read(journal: &mut Journal, family: &Family, retry: bool, budget: &Budget) -> Result<Self, Halt> {
        let (mut stored, mut outdated) = (FxHashMap::default(), Vec::new());
        journal.scan(budget, |offset, record| {
            outdated.extend(stored.insert(identity(&record.game, &record.params), offset));
            family.settings.question.admit(&record.options)
        })?;
        let summary = Summary::new(family.len(), family.has_subsets());
        let mut ledger = Ledger { offsets: Vec::new(), retried: FxHashMap::default(), summary };
        budget.reserve(&mut ledger.offsets, family.len())?;
        ledger.offsets.resize(family.len(), None);
        for index in 0..family.len() {
            if stored.is_empty() {
                break;
            }
            budget.check()?;
            let job = family.job(index);
            let Some(offset) = stored.remove(&identity(&job.game, &job.params)) else { continue };
            match journal.read(offset)? {
                record if record.rules_crc32 != job.checksum() => outdated.push(offset),
                record if retry && record.status != Status::Proved => drop(ledger.retried.insert(index, offset)),
                record => ledger.enter(index, offset, &record),
            }
        }
        if outdated.is_empty() {
            return Ok(ledger);
        }
        journal.remove(&outdated)?;
        Ledger::read(journal, family, retry, budget)
    }

    pub fn enter(&mut self, index: usize, offset: Offset, record: &Record) {
        self.offsets[index] = Some(offset);
        self.summary.add(index, record);
    }
}
