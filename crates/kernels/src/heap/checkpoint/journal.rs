//! Replaces the contents of a file in place, so that at any instant either the old or the new ones are whole.
//!
//! ```text
//! old contents, opening, a gap, new contents, closing
//! opening   "next", its own place: u64, checksum of both: u32
//! closing   "redo", the place of the new contents: u64, checksum of both: u32
//! ```
//!
//! Each part is synced before the next. A file that ends with a closing stands for its new contents; without one,
//! reading ends at the opening. The gap lets the new contents be copied to the start without reaching themselves, and
//! then the file is cut to their length.

use std::io::{self, SeekFrom};
use std::ops::Range;

use super::{Medium, PIECE, sealed};

pub const RECORD_BYTES: usize = 16;

pub fn opening(place: u64) -> Vec<u8> {
    sealed(&[b"next", &place.to_le_bytes()])
}

fn closing(start: u64) -> Vec<u8> {
    sealed(&[b"redo", &start.to_le_bytes()])
}

fn write_synced(medium: &mut impl Medium, bytes: &[u8]) -> io::Result<()> {
    medium.write_all(bytes)?;
    medium.flush()?;
    medium.sync()
}

/// Opens a journal for `len` bytes at `end`, where the medium is and ends, and goes to their place.
pub fn open(medium: &mut impl Medium, end: u64, len: u64) -> io::Result<Range<u64>> {
    write_synced(medium, &opening(end))?;
    let start = medium.seek(SeekFrom::Start(len.max(end + RECORD_BYTES as u64)))?;
    Ok(start..start + len)
}

/// The medium is at the end of the new contents, which are synced.
pub fn close(medium: &mut impl Medium, journal: &Range<u64>) -> io::Result<()> {
    write_synced(medium, &closing(journal.start))
}

/// The new contents, if the medium ends with a closed journal.
pub fn find(medium: &mut impl Medium) -> io::Result<Option<Range<u64>>> {
    let Some(end) = medium.seek(SeekFrom::End(0))?.checked_sub(RECORD_BYTES as u64) else { return Ok(None) };
    let mut record = [0; RECORD_BYTES];
    medium.seek(SeekFrom::Start(end))?;
    medium.read_exact(&mut record)?;
    let start = u64::from_le_bytes(std::array::from_fn(|at| record[4 + at]));
    Ok((closing(start) == record && start <= end && end - start <= start).then_some(start..end))
}

/// Copies the new contents to the start. It may be done again after any failure.
pub fn apply(medium: &mut impl Medium, journal: &Range<u64>) -> io::Result<()> {
    let mut buffer = vec![0; PIECE];
    for from in journal.clone().step_by(PIECE) {
        let piece = &mut buffer[..(journal.end - from).min(PIECE as u64) as usize];
        medium.seek(SeekFrom::Start(from))?;
        medium.read_exact(piece)?;
        medium.seek(SeekFrom::Start(from - journal.start))?;
        medium.write_all(piece)?;
    }
    write_synced(medium, &[])
}
