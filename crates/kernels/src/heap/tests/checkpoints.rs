use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};

use super::*;
use crate::heap::{Checkpoint, CheckpointError, Medium};

const GAME: &str = "0.161";
/// The lengths at which the sample table is saved.
const SAVES: [usize; 4] = [3, 40, 50, 61];

/// A file in memory, on a disk that holds `room` bytes.
struct Disk<'a> {
    file: Cursor<&'a mut Vec<u8>>,
    room: &'a std::cell::Cell<u64>,
}

impl Read for Disk<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.file.read(bytes)
    }
}

impl Seek for Disk<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

impl Write for Disk<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.room.get().saturating_sub(self.file.position()).min(bytes.len() as u64) {
            0 => Err(io::ErrorKind::StorageFull.into()),
            count => self.file.write(&bytes[..count as usize]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Medium for Disk<'_> {
    fn sync(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn truncate(&mut self, len: u64) -> io::Result<()> {
        self.file.get_mut().truncate(len as usize);
        Ok(())
    }
}

/// Opens `file`, saves the first values of `table` at each of `saves`, and returns what it held at first.
fn session(file: &mut Vec<u8>, game: &str, table: &[u32], saves: &[usize]) -> Result<Vec<u32>, CheckpointError> {
    let disk = Disk { file: Cursor::new(file), room: &u64::MAX.into() };
    let (mut checkpoint, values) = Checkpoint::open(disk, game, &Budget::unlimited())?;
    assert_eq!(checkpoint.saved(), values.len());
    saves.iter().try_for_each(|&len| checkpoint.save(&values_of(&table[..len])))?;
    Ok(listed(&values))
}

fn load(file: &[u8], game: &str) -> Result<Vec<u32>, CheckpointError> {
    let mut copy = file.to_vec();
    let loaded = session(&mut copy, game, &[], &[]);
    assert_eq!(copy, file, "opening must not write");
    loaded
}

/// A table that widens twice, its file, and the size of the file after each save.
fn sample() -> (Vec<u32>, Vec<u8>, [usize; 4]) {
    let table: Vec<u32> = (0..61).map(|heap| if heap < 40 { heap * 5 } else { heap * heap * 20 }).collect();
    let mut file = Vec::new();
    let sizes = SAVES.map(|len| session(&mut file, GAME, &table, &[len]).map(|_| file.len()).unwrap());
    (table, file, sizes)
}

fn saved_within(sizes: &[usize], bytes: usize) -> usize {
    sizes.iter().rposition(|&size| size <= bytes).map_or(0, |save| SAVES[save])
}

#[test]
fn a_save_appends_only_the_new_values() {
    let (table, file, sizes) = sample();
    assert_eq!(load(&file, GAME).unwrap(), table);
    assert_eq!([sizes[1] - sizes[0], sizes[2] - sizes[1], sizes[3] - sizes[2]], [49 + 37, 49 + 10 * 2, 49 + 11 * 4]);
    let mut again = file.clone();
    session(&mut again, GAME, &table, &[61, 10]).unwrap();
    assert_eq!(again, file);
}

#[test]
fn a_file_cut_at_any_byte_keeps_its_whole_saves_and_can_be_completed() {
    let (table, file, sizes) = sample();
    for cut in 0..file.len() {
        let mut torn = file[..cut].to_vec();
        assert_eq!(load(&torn, GAME).unwrap(), table[..saved_within(&sizes, cut)], "cut at {cut}");
        session(&mut torn, GAME, &table, &SAVES).unwrap();
        assert_eq!(torn, file, "cut at {cut}");
    }
}

#[test]
fn rubbish_after_the_last_commit_is_a_lost_save() {
    let ((table, file, _), mut rng) = (sample(), Rng::with_seed(40));
    for tail in
        [vec![0; 300], (0..300).map(|_| rng.u8(..)).collect(), [&[2, 0, 0, 0, 0, 0, 0, 0, 1][..], &[7; 90]].concat()]
    {
        assert_eq!(load(&[&file[..], &tail].concat(), GAME).unwrap(), table);
    }
}

#[test]
fn every_flipped_bit_is_refused() {
    let (_, file, sizes) = sample();
    // The second file also ends in a save that was cut short.
    for (file, committed) in [(&file[..], sizes[3]), (&file[..sizes[2] + 20], sizes[2])] {
        for bit in 0..8 * committed {
            let mut flipped = file.to_vec();
            flipped[bit / 8] ^= 1 << (bit % 8);
            assert!(load(&flipped, GAME).is_err(), "bit {bit}");
        }
    }
}

#[test]
fn foreign_files_are_refused_with_their_cause() {
    let (table, file, sizes) = sample();
    assert!(matches!(load(b"0 1 2 3\n", GAME), Err(CheckpointError::Foreign)));
    for other in ["0.162", "0.1", "n -> n - k for k in {3,5}"] {
        assert!(matches!(load(&file, other), Err(CheckpointError::OtherGame)));
    }
    let newer = [&file[..8], &[3], &file[9..]].concat();
    assert!(matches!(load(&newer, GAME), Err(CheckpointError::Version(3))));
    let with_gap = [&file[..sizes[0]], &file[sizes[1]..]].concat();
    assert!(matches!(load(&with_gap, GAME), Err(CheckpointError::Damaged(at)) if at == sizes[0] as u64));
    let mut other = Vec::new();
    session(&mut other, "0.162", &table, &SAVES).unwrap();
    let spliced = [&file[..sizes[0]], &other[sizes[0]..]].concat();
    assert!(matches!(load(&spliced, GAME), Err(CheckpointError::Damaged(_))));
}

#[test]
fn a_full_disk_keeps_the_earlier_saves_and_allows_a_retry() {
    let (table, file, sizes) = sample();
    for (bytes, retry) in (0..file.len()).flat_map(|bytes| [(bytes, false), (bytes, true)]) {
        let (mut written, room) = (Vec::new(), std::cell::Cell::new(bytes as u64));
        let disk = Disk { file: Cursor::new(&mut written), room: &room };
        let mut checkpoint = Checkpoint::open(disk, GAME, &Budget::unlimited()).unwrap().0;
        let error = SAVES.iter().try_for_each(|&len| checkpoint.save(&values_of(&table[..len]))).unwrap_err();
        assert_eq!((error.kind(), checkpoint.saved()), (io::ErrorKind::StorageFull, saved_within(&sizes, bytes)));
        if retry {
            room.set(u64::MAX);
            checkpoint.save(&values_of(&table)).unwrap();
        }
        let kept = checkpoint.saved();
        assert_eq!(load(&written, GAME).unwrap(), table[..kept]);
    }
}

#[test]
fn a_table_resumes_from_its_checkpoint() {
    let mut whole = HeapTable::new(game(GAME), Values::default());
    whole.extend_to(200_000, &Budget::unlimited()).unwrap();
    let (table, mut file) = (listed(whole.values()), Vec::new());
    session(&mut file, GAME, &table, &[1000, 150_000]).unwrap();
    let mut resumed = HeapTable::new(game(GAME), values_of(&load(&file, GAME).unwrap()));
    assert_eq!(resumed.values().len(), 150_000);
    resumed.extend_to(200_000, &Budget::unlimited()).unwrap();
    assert!(listed(resumed.values()) == table);
}

/// A file in memory whose process is killed after `steps` more bytes or cuts.
struct Doomed<'a> {
    file: Cursor<&'a mut Vec<u8>>,
    steps: usize,
}

impl Doomed<'_> {
    fn allowed(&mut self, steps: usize) -> io::Result<usize> {
        let allowed = steps.min(self.steps);
        self.steps -= allowed;
        if allowed == 0 { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(allowed) }
    }
}

impl Read for Doomed<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.file.read(bytes)
    }
}

impl Seek for Doomed<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

impl Write for Doomed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.allowed(bytes.len())?;
        self.file.write(&bytes[..count])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Medium for Doomed<'_> {
    fn sync(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn truncate(&mut self, len: u64) -> io::Result<()> {
        self.allowed(1)?;
        self.file.truncate(len)
    }
}

/// Whether it is a window, and its values.
type Contents = (bool, Vec<u32>);

/// What `file` held, and whether the save of `new` got to its end.
fn replace(file: &mut Vec<u8>, (is_window, new): &Contents, steps: usize) -> (Contents, bool) {
    let medium = Doomed { file: Cursor::new(file), steps };
    let (mut checkpoint, values) = Checkpoint::open(medium, GAME, &Budget::unlimited()).unwrap();
    let old = (checkpoint.holds_window(), listed(&values));
    (old, if *is_window { checkpoint.save_window(&values_of(new)) } else { checkpoint.save(&values_of(new)) }.is_ok())
}

#[test]
fn a_kill_at_any_byte_of_a_replacement_leaves_the_old_contents_or_the_new() {
    let contents = |is_window: bool, len: u32| (is_window, (0..len).map(|at| at * len % 251).collect());
    let saves: [Contents; 6] = [
        (false, vec![]),
        contents(true, 9),
        contents(false, 90),
        contents(true, 20),
        contents(true, 150),
        contents(true, 7),
    ];
    let mut rng = Rng::with_seed(41);
    for pair in saves.windows(2) {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        assert!(replace(&mut before, &pair[0], usize::MAX).1 && replace(&mut after, &pair[1], usize::MAX).1);
        for steps in 0.. {
            let mut file = before.clone();
            let is_done = replace(&mut file, &pair[1], steps).1;
            // The next run is killed too, perhaps while it finishes the work of this one.
            let (first, _) = replace(&mut file, &pair[1], rng.usize(..2 * after.len()));
            let (second, _) = replace(&mut file, &pair[1], usize::MAX);
            assert!((first == pair[1] || first == pair[0] && !is_done) && (second == first || second == pair[1]));
            assert!(file == after, "killed after {steps}");
            if is_done {
                break;
            }
        }
    }
}

#[test]
fn every_flipped_bit_of_a_window_is_refused() {
    let mut file = Vec::new();
    replace(&mut file, &(true, (0..30).collect()), usize::MAX);
    for bit in 0..8 * file.len() {
        let mut flipped = file.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert!(load(&flipped, GAME).is_err(), "bit {bit}");
    }
}
