//! Saves a growing table so that a kill at any instant loses only the work since the last save.
//!
//! # Format
//!
//! Numbers are little-endian and checksums are CRC-32. A file is a header and then a block for each save:
//!
//! ```text
//! header   "sprague\x1a", version: u32, length: u32, identity: [u8; length], checksum of all that: u32
//! block    count: u64, width: u8 (1, 2 or 4), values: [u8; count * width], commit, commit
//! commit   "done", place of the block in the file: u64, chain: u32, checksum of all that: u32
//! ```
//!
//! The chain is the checksum of the header and of every block so far without its commits, so a block fits only in its
//! own place in its own file. A block is synced before its commits are written.
//!
//! Reading ends at the first block that is not whole. That block is a save that was cut short if the file ends inside
//! its commits or holds no intact commit after its start; the next save replaces it. Otherwise the file is damaged.
//! The commit is doubled so that damage to one copy cannot pass for a save that was cut short.
//!
//! In version 1 the values are those of a whole table, and each save appends the new ones. In version 2 there is one
//! block, with the bytes of a window as `window/stored.rs` describes them. Each save replaces the file, as does a change
//! of version, through a [journal].

mod journal;

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use crc32fast::Hasher;
use sprague_core::budget::{Budget, Stop};
use sprague_core::table::{Cell, Values, with_cells};

const MAGIC: &[u8; 8] = b"sprague\x1a";
const WHOLE: u32 = 1;
const WINDOW: u32 = 2;
const BLOCK_HEAD_BYTES: usize = 9;
const COMMIT_TAG: &[u8; 4] = b"done";
const COMMIT_BYTES: usize = 20;
/// The values that are read or written at a time.
const PIECE: usize = 1 << 16;

/// Where a checkpoint lives: a file, for instance.
pub trait Medium: Read + Write + Seek {
    /// Returns once all that was written would survive a loss of power.
    fn sync(&mut self) -> io::Result<()>;
    /// Drops all but the first `len` bytes.
    fn truncate(&mut self, len: u64) -> io::Result<()>;
}

impl Medium for std::fs::File {
    fn sync(&mut self) -> io::Result<()> {
        self.sync_data()
    }

    fn truncate(&mut self, len: u64) -> io::Result<()> {
        self.set_len(len)
    }
}

impl Medium for io::Cursor<&mut Vec<u8>> {
    fn sync(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn truncate(&mut self, len: u64) -> io::Result<()> {
        self.get_mut().truncate(usize::try_from(len).unwrap_or(usize::MAX));
        Ok(())
    }
}

/// Why a checkpoint was refused.
#[derive(Debug, thiserror::Error)]
pub enum CheckpointError {
    #[error("the file is not a checkpoint")]
    Foreign,
    #[error("the checkpoint has format version {0}, and this program reads versions {WHOLE} and {WINDOW}")]
    Version(u32),
    #[error("the checkpoint belongs to another game")]
    OtherGame,
    #[error("the checkpoint is damaged at or after byte {0}")]
    Damaged(u64),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Stopped(#[from] Stop),
}

/// The saved part of one table.
pub struct Checkpoint<M> {
    medium: M,
    identity: String,
    version: u32,
    /// Where the file's contents are, while they wait to be copied to its start. Other places count from there.
    journal: Option<Range<u64>>,
    /// The bytes that are committed: none before the first save.
    end: u64,
    chain: Hasher,
    saved: usize,
}

impl<M: Medium> Checkpoint<M> {
    /// Reads the values that were saved for the game that `identity` names; an empty medium has none. Never writes.
    pub fn open(mut medium: M, identity: &str, budget: &Budget) -> Result<(Self, Values), CheckpointError> {
        u32::try_from(identity.len()).map_err(|_| Stop::Memory)?;
        let (journal, identity) = (journal::find(&mut medium)?, identity.to_owned());
        let mut checkpoint =
            Checkpoint { medium, identity, version: WHOLE, journal, end: 0, chain: Hasher::new(), saved: 0 };
        let mut values = Values::default();
        if checkpoint.read_header()? {
            while checkpoint.read_block(&mut values, budget)? {}
            with_cells!(&mut values, cells => cells.truncate(checkpoint.saved));
        }
        match checkpoint.journal {
            Some(Range { start, end }) if start + checkpoint.end != end => Err(CheckpointError::Damaged(start)),
            _ => Ok((checkpoint, values)),
        }
    }

    /// How many values are safe.
    pub fn saved(&self) -> usize {
        self.saved
    }

    /// Whether the values are the bytes of a window.
    pub fn holds_window(&self) -> bool {
        self.version == WINDOW && self.saved > 0
    }

    /// Saves a whole table, which must start with the values of any that was saved before.
    /// After an error the earlier saves are intact, and saving may be tried again.
    pub fn save(&mut self, values: &Values) -> io::Result<()> {
        if self.saved == 0 || self.version != WHOLE {
            return self.replace(WHOLE, values);
        }
        self.drop_uncommitted()?;
        if values.len() > self.saved {
            let (mut chain, place) = (self.chain.clone(), self.end);
            self.write_block(values, self.saved, place, &mut chain)?;
            (self.end, self.chain, self.saved) = (self.medium.stream_position()?, chain, values.len());
        }
        Ok(())
    }

    /// Like [`Checkpoint::save`], for the bytes of a window.
    pub fn save_window(&mut self, bytes: &Values) -> io::Result<()> {
        self.replace(WINDOW, bytes)
    }

    fn replace(&mut self, version: u32, values: &Values) -> io::Result<()> {
        if values.is_empty() {
            return Ok(());
        }
        let (header, mut chain) = self.header(version);
        let bytes = header.len() + BLOCK_HEAD_BYTES + with_cells!(values, cells => size_of_val(&cells[..]));
        let len = (bytes + 2 * COMMIT_BYTES) as u64;
        if self.saved == 0 {
            self.end = 0;
        }
        self.drop_uncommitted()?;
        let journal = (self.saved > 0).then(|| journal::open(&mut self.medium, self.end, len)).transpose()?;
        self.medium.write_all(&header)?;
        self.sync()?;
        self.write_block(values, 0, header.len() as u64, &mut chain)?;
        if let Some(journal) = &journal {
            journal::close(&mut self.medium, journal)?;
        }
        (self.version, self.journal, self.end, self.chain, self.saved) = (version, journal, len, chain, values.len());
        self.drop_uncommitted()
    }

    /// Leaves the file with its committed bytes alone, at its start, and goes to their end.
    fn drop_uncommitted(&mut self) -> io::Result<()> {
        if let Some(journal) = &self.journal {
            journal::apply(&mut self.medium, journal)?;
            self.journal = None;
        }
        if self.medium.seek(SeekFrom::End(0))? > self.end {
            self.medium.truncate(self.end)?;
            self.sync()?;
        }
        self.go_to(self.end)
    }

    /// With the chain that it starts.
    fn header(&self, version: u32) -> (Vec<u8>, Hasher) {
        let length = (self.identity.len() as u32).to_le_bytes();
        let (header, mut chain) =
            (sealed(&[MAGIC, &version.to_le_bytes(), &length, self.identity.as_bytes()]), Hasher::new());
        // A checksum that went on over its own value would end the same for every header.
        chain.update(&header[..header.len() - 4]);
        (header, chain)
    }

    fn origin(&self) -> u64 {
        self.journal.as_ref().map_or(0, |journal| journal.start)
    }

    fn go_to(&mut self, place: u64) -> io::Result<()> {
        self.medium.seek(SeekFrom::Start(self.origin() + place)).map(drop)
    }

    /// Writes and commits the values from `first` on, as the block at `place`.
    fn write_block(&mut self, values: &Values, first: usize, place: u64, chain: &mut Hasher) -> io::Result<()> {
        with_cells!(values, cells => self.write_values(&cells[first..], chain))?;
        self.sync()?;
        self.medium.write_all(&commit(place, chain).repeat(2))?;
        self.sync()
    }

    fn sync(&mut self) -> io::Result<()> {
        self.medium.flush()?;
        self.medium.sync()
    }

    fn write_values<T: Cell>(&mut self, cells: &[T], chain: &mut Hasher) -> io::Result<()> {
        let mut bytes = [&(cells.len() as u64).to_le_bytes()[..], &[size_of::<T>() as u8]].concat();
        for piece in cells.chunks(PIECE) {
            let start = bytes.len();
            bytes.resize(start + size_of_val(piece), 0);
            for (bytes, &cell) in bytes[start..].chunks_exact_mut(size_of::<T>()).zip(piece) {
                bytes.copy_from_slice(&cell.into().to_le_bytes()[..size_of::<T>()]);
            }
            chain.update(&bytes);
            self.medium.write_all(&bytes)?;
            bytes.clear();
        }
        Ok(())
    }

    /// The next `count` bytes, or all that are left.
    fn read_up_to(&mut self, count: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(count);
        (&mut self.medium).take(count as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Whether the header is whole.
    fn read_header(&mut self) -> Result<bool, CheckpointError> {
        let headers = [WHOLE, WINDOW].map(|version| (version, self.header(version)));
        self.go_to(0)?;
        let found = self.read_up_to(headers[0].1.0.len())?;
        for (version, (header, chain)) in headers {
            if found == header {
                (self.version, self.end, self.chain) = (version, found.len() as u64, chain);
            }
            if header.starts_with(&found) {
                return Ok(self.end > 0);
            }
        }
        let number = |bytes: &[u8]| bytes.first_chunk().map(|bytes| u32::from_le_bytes(*bytes));
        let rest = found.strip_prefix(MAGIC).ok_or(CheckpointError::Foreign)?;
        let (version, length) = number(rest).zip(rest.get(4..).and_then(number)).ok_or(CheckpointError::Damaged(0))?;
        if version != WHOLE && version != WINDOW {
            return Err(CheckpointError::Version(version));
        }
        // Another game's header has a checksum of its own, after an identity of any length.
        self.go_to(0)?;
        let (mut checksum, mut left) = (Hasher::new(), MAGIC.len() as u64 + 8 + u64::from(length));
        while let piece = self.read_up_to(left.min(PIECE as u64) as usize)?
            && !piece.is_empty()
        {
            checksum.update(&piece);
            left -= piece.len() as u64;
        }
        let intact = number(&self.read_up_to(4)?) == Some(checksum.finalize());
        Err(if intact { CheckpointError::OtherGame } else { CheckpointError::Damaged(0) })
    }

    /// Whether there was another whole block. If not, `values` may end with values that were never committed.
    fn read_block(&mut self, values: &mut Values, budget: &Budget) -> Result<bool, CheckpointError> {
        if self.read_up_to(journal::RECORD_BYTES)? == journal::opening(self.end) {
            return Ok(false);
        }
        self.go_to(self.end)?;
        let mut chain = self.chain.clone();
        let head = self.read_up_to(BLOCK_HEAD_BYTES)?;
        chain.update(&head);
        let whole = match head.split_first_chunk() {
            Some((&count, [1])) => self.read_values::<u8>(u64::from_le_bytes(count), values, &mut chain, budget)?,
            Some((&count, [2])) => self.read_values::<u16>(u64::from_le_bytes(count), values, &mut chain, budget)?,
            Some((&count, [4])) => self.read_values::<u32>(u64::from_le_bytes(count), values, &mut chain, budget)?,
            _ => false,
        };
        if whole {
            let (expected, found) = (commit(self.end, &chain).repeat(2), self.read_up_to(2 * COMMIT_BYTES)?);
            if found == expected {
                let end = self.medium.stream_position()? - self.origin();
                (self.end, self.chain, self.saved) = (end, chain, values.len());
                return Ok(true);
            }
            if found.len() >= COMMIT_BYTES && expected.starts_with(&found) {
                return Ok(false);
            }
        }
        if self.commit_follows(budget)? { Err(CheckpointError::Damaged(self.end)) } else { Ok(false) }
    }

    /// Whether all `count` values were there.
    fn read_values<T: Cell>(
        &mut self,
        mut count: u64,
        values: &mut Values,
        chain: &mut Hasher,
        budget: &Budget,
    ) -> Result<bool, CheckpointError> {
        let cell = |bytes: &[u8]| T::truncate(bytes.iter().rfold(0, |value, &byte| value << 8 | u32::from(byte)));
        while count > 0 {
            budget.check()?;
            let wanted = count.min(PIECE as u64) as usize;
            let bytes = self.read_up_to(wanted * size_of::<T>())?;
            if bytes.len() < wanted * size_of::<T>() {
                return Ok(false);
            }
            chain.update(&bytes);
            values.append(&bytes.chunks_exact(size_of::<T>()).map(cell).collect::<Vec<T>>(), budget)?;
            count -= wanted as u64;
        }
        Ok(true)
    }

    /// Whether any intact commit lies past the last whole block.
    fn commit_follows(&mut self, budget: &Budget) -> Result<bool, CheckpointError> {
        self.go_to(self.end)?;
        let mut bytes = Vec::new();
        while let piece = self.read_up_to(PIECE)?
            && !piece.is_empty()
        {
            budget.check()?;
            bytes.drain(..bytes.len().saturating_sub(COMMIT_BYTES));
            bytes.extend(piece);
            let mut records =
                memchr::memmem::find_iter(&bytes, COMMIT_TAG).filter_map(|at| bytes.get(at..at + COMMIT_BYTES));
            if records.any(|record| sealed(&[&record[..COMMIT_BYTES - 4]]) == record) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn commit(block_start: u64, chain: &Hasher) -> Vec<u8> {
    sealed(&[COMMIT_TAG, &block_start.to_le_bytes(), &chain.clone().finalize().to_le_bytes()])
}

/// The fields, followed by their checksum.
fn sealed(fields: &[&[u8]]) -> Vec<u8> {
    let mut bytes = fields.concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}
