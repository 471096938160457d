//! The file of a survey's records. Lines are only ever appended, so a kill can tear the last one alone.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sprague_core::budget::Budget;
use sprague_core::game::{Diagnostic, Halt};

use super::record::{OPENING, Record};
use crate::files::{open_to_extend, rewrite, unwritable};

/// What a power cut may cost. A kill costs nothing, since every line goes to the system at once.
const SYNC_EVERY: Duration = Duration::from_secs(10);
const LONGEST_LINE: u64 = 64 << 20;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// Where a line begins.
pub type Offset = u64;

pub struct Journal {
    path: PathBuf,
    file: File,
    /// The end of the last whole line.
    end: Offset,
    synced: Instant,
}

fn next_line(reader: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    reader.take(LONGEST_LINE).read_until(b'\n', &mut line)?;
    Ok(line)
}

/// Without what an editor may have put around it.
fn bare(line: &[u8]) -> &[u8] {
    line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).trim_ascii()
}

/// Whether a write of this line was cut short. After a power cut, zeros may stand for its rest.
fn is_torn(line: &[u8], follows_records: bool) -> bool {
    let written = &line[..line.iter().position(|&byte| byte == 0).unwrap_or(line.len())];
    let is_ours = written.starts_with(OPENING) || OPENING.starts_with(written) && (follows_records || written == line);
    is_ours && !line.ends_with(b"\n") && (line.len() as u64) < LONGEST_LINE
}

impl Journal {
    /// Without a path, the records go to a nameless file, since a family may be too large for memory.
    pub fn open(path: Option<&Path>) -> Result<Self, Diagnostic> {
        let name = path.map_or_else(std::env::temp_dir, Path::to_owned);
        if path.is_some_and(|path| path.exists() && !path.is_file()) {
            return Err(Diagnostic::new(format!(
                "`{}` is no plain file, so a survey cannot resume from it",
                name.display()
            ))
            .help("without -o, the results go to the standard output"));
        }
        let opened = path.map_or_else(tempfile::tempfile, open_to_extend);
        let file = opened.map_err(|error| unwritable(&name, &error))?;
        // Some network file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Diagnostic::new(format!("another survey is writing `{}`", name.display())));
        }
        Ok(Journal { path: name, file, end: 0, synced: Instant::now() })
    }

    fn unreadable(&self, error: &io::Error) -> Diagnostic {
        Diagnostic::new(format!("cannot read `{}`: {error}", self.path.display()))
    }

    fn reader_at(&self, offset: Offset, buffer: usize) -> io::Result<BufReader<&File>> {
        (&self.file).seek(SeekFrom::Start(offset))?;
        Ok(BufReader::with_capacity(buffer, &self.file))
    }

    /// Visits every record. Only once all of them are in order does it change the file, to mend its end.
    pub fn scan(
        &mut self,
        budget: &Budget,
        mut visit: impl FnMut(Offset, Record) -> Result<(), Diagnostic>,
    ) -> Result<(), Halt> {
        let mut reader = self.reader_at(0, 1 << 16).map_err(|error| self.unreadable(&error))?;
        let (mut end, mut lacks_line_end, mut has_records) = (0, false, false);
        for number in 1.. {
            budget.check()?;
            let line = next_line(&mut reader).map_err(|error| self.unreadable(&error))?;
            let read = (!bare(&line).is_empty()).then(|| Record::from_line(bare(&line))).transpose();
            if line.is_empty() || read.is_err() && is_torn(&line, has_records) {
                break;
            }
            has_records |= matches!(read, Ok(Some(_)));
            read.and_then(|record| record.map_or(Ok(()), |record| visit(end, record)))
                .map_err(|fault| fault.within(format_args!("{}, line {number}", self.path.display())))?;
            (end, lacks_line_end) = (end + line.len() as u64, !line.ends_with(b"\n"));
        }
        self.end = end;
        self.file.set_len(end).map_err(|error| unwritable(&self.path, &error))?;
        if lacks_line_end {
            self.append("\n")?;
        }
        Ok(())
    }

    pub fn read(&mut self, offset: Offset) -> Result<Record, Diagnostic> {
        let line = self.reader_at(offset, 1 << 10).and_then(|mut reader| next_line(&mut reader));
        Record::from_line(bare(&line.map_err(|error| self.unreadable(&error))?))
            .map_err(|fault| fault.within(self.path.display()))
    }

    pub fn append(&mut self, line: &str) -> Result<Offset, Diagnostic> {
        let written = self.file.seek(SeekFrom::Start(self.end)).and_then(|_| self.file.write_all(line.as_bytes()));
        if let Err(error) = written {
            // If this fails too, the next run finds the torn line.
            let _ = self.file.set_len(self.end);
            return Err(unwritable(&self.path, &error));
        }
        let offset = self.end;
        self.end += line.len() as u64;
        if self.synced.elapsed() >= SYNC_EVERY {
            self.sync()?;
        }
        Ok(offset)
    }

    fn sync(&mut self) -> Result<(), Diagnostic> {
        self.synced = Instant::now();
        self.file.sync_data().map_err(|error| unwritable(&self.path, &error))
    }

    pub fn release(&mut self) -> Result<(), Diagnostic> {
        let synced = self.sync();
        let _ = self.file.unlock();
        synced
    }

    /// Rewrites the file, leaving out the lines at these offsets.
    pub fn remove(&mut self, dropped: &[Offset]) -> Result<(), Diagnostic> {
        let dropped: rustc_hash::FxHashSet<_> = dropped.iter().collect();
        let rewritten = rewrite(&self.path, |out| {
            let (mut reader, mut offset) = (self.reader_at(0, 1 << 16)?, 0);
            loop {
                let line = next_line(&mut reader)?;
                if line.is_empty() {
                    return Ok(());
                }
                if !dropped.contains(&offset) {
                    out.write_all(&line)?;
                }
                offset += line.len() as u64;
            }
        });
        rewritten.map_err(|error| unwritable(&self.path, &error))?;
        *self = Journal::open(Some(&self.path))?;
        Ok(())
    }
}
