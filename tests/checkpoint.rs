//! `table --checkpoint` under kills, damage and a full disk.
#![cfg(all(unix, feature = "cli"))]

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::thread::sleep;
use std::time::Duration;

use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_sprague");
/// No period of this game is known, so a table this long ends only when it is stopped.
const ENDLESS: [&str; 4] = ["0.6", "--to", "1e12", "--summary"];

struct Saved {
    path: PathBuf,
    _folder: TempDir,
}

fn table(arguments: &[&str]) -> Command {
    let mut command = Command::new(PROGRAM);
    command.arg("table").args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn messages(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn signal(child: &Child, name: &str) {
    assert!(Command::new("sh").args(["-c", "kill -$0 $1", name, &child.id().to_string()]).status().unwrap().success());
}

impl Saved {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Saved { path: folder.path().join("table.ckpt"), _folder: folder }
    }

    fn start(&self, arguments: &[&str]) -> Child {
        table(arguments).arg("--checkpoint").arg(&self.path).spawn().unwrap()
    }

    fn run(&self, arguments: &[&str]) -> Output {
        self.start(arguments).wait_with_output().unwrap()
    }

    fn bytes(&self) -> Vec<u8> {
        fs::read(&self.path).unwrap_or_default()
    }

    /// Starts a run that never ends, and waits until it has saved.
    fn start_endless(&self) -> Child {
        let mut child = self.start(&[&ENDLESS[..], &["--save-every", "0.005"]].concat());
        self.wait_for_a_save(&mut child);
        child
    }

    fn wait_for_a_save(&self, child: &mut Child) {
        // A save ends in two marks. The first to come may be of one that was under way, or stand for a torn one.
        let marks = || self.bytes().windows(4).filter(|bytes| bytes == b"done").count();
        let enough = marks() + 5;
        while marks() < enough {
            assert_eq!(child.try_wait().unwrap(), None);
            sleep(Duration::from_millis(2));
        }
    }

    /// Checks the answer against a run with no checkpoint, and says how many heaps the file supplied.
    fn agrees(&self, arguments: &[&str]) -> usize {
        let (with, without) = (self.run(arguments), table(arguments).output().unwrap());
        assert!(with.status.success() && without.status.success(), "{}", messages(&with));
        assert!(with.stdout == without.stdout, "{arguments:?}");
        messages(&with)
            .split_once("resuming with ")
            .map_or(0, |(_, rest)| rest.split(' ').next().unwrap().parse().unwrap())
    }

    /// Checks every value that the file holds and some more, and says how many it held.
    fn is_sound(&self) -> usize {
        let held = self.agrees(&["0.6", "--to", "0"]);
        self.agrees(&["0.6", "--to", &(held + 1000).to_string(), "--format", "json"]);
        held
    }

    fn refuses(&self, arguments: &[&str], cause: &str) {
        let (before, output) = (self.bytes(), self.run(arguments));
        assert_eq!(output.status.code(), Some(2), "{arguments:?}");
        assert!(messages(&output).contains(cause), "{}", messages(&output));
        assert!(output.stdout.is_empty() && self.bytes() == before);
    }

    /// A file of three saves.
    fn filled() -> Self {
        let saved = Saved::new();
        for to in ["100", "200", "300"] {
            saved.agrees(&["0.6", "--to", to]);
        }
        saved
    }
}

#[test]
fn the_same_command_resumes_and_a_longer_one_extends() {
    let (squares, irregular) = ("n -> n - k * k for k in 1..n", "n -> n - k for k in {2, 501, 2997}; n -> 0 if n == 1");
    for game in [
        &["grundy"][..],
        &["0.007"],
        &[irregular],
        &[squares, "--outcomes"],
        &["n -> n - p for p in primes(n)", "--misere"],
    ] {
        let saved = Saved::new();
        let to = |last| [game, &["--to", last]].concat();
        assert_eq!(saved.agrees(&to("1003")), 0);
        assert!(saved.agrees(&to("500")) >= 1000);
        assert!(saved.agrees(&to("3000")) >= 1000);
        let before = saved.bytes();
        assert!(saved.agrees(&to("3000")) >= 3000);
        assert_eq!(saved.bytes(), before);
    }
}

#[test]
fn a_proved_period_ends_the_run_early() {
    let saved = Saved::new();
    assert_eq!(saved.agrees(&["kayles", "--to", "1e15", "--summary"]), 0);
    assert!((1..10_000).contains(&saved.agrees(&["kayles", "--to", "1e15", "--summary"])));
}

#[test]
fn a_file_belongs_to_a_structure_however_it_is_phrased() {
    let saved = Saved::new();
    saved.agrees(&["0.77", "--to", "50"]);
    assert!(saved.agrees(&["n -> split(i, n - k - i) for k in 1..2 for i in 0..n - k", "--to", "60"]) > 50);
    saved.refuses(&["0.777", "--to", "60"], "another game");

    let saved = Saved::new();
    saved.agrees(&["sub:2,5,11", "--to", "50", "--outcomes"]);
    saved.refuses(&["sub:2,5,11", "--to", "50"], "another game");
    saved.refuses(&["sub:2,5,11", "--to", "50", "--misere"], "another game");
    saved.refuses(&["n -> n - k for k in {2, 5, 11}; n -> 0 if n == 1", "--to", "50", "--outcomes"], "another game");
}

#[test]
fn what_cannot_be_saved_is_refused_before_a_file_is_made() {
    let saved = Saved::new();
    saved.refuses(&["wythoff", "--to", "9"], "cannot be checkpointed");
    saved.refuses(&["kayles", "--to", "9", "--misere"], "misere");
    saved.refuses(&["kayles", "--to", "9", "--method", "brute"], "default method");
    assert!(!saved.path.exists());
    fs::create_dir(&saved.path).unwrap();
    saved.refuses(&["kayles", "--to", "9"], "regular file");
}

#[test]
fn a_kill_at_any_moment_loses_nothing_that_was_saved() {
    let (saved, mut rng, mut held) = (Saved::new(), fastrand::Rng::with_seed(4), 0);
    for round in 0..8 {
        let eager = [&ENDLESS[..], &["--save-every", "0.001"]].concat();
        let mut child = if round % 4 == 3 { saved.start_endless() } else { saved.start(&eager) };
        sleep(Duration::from_micros(rng.u64(..30_000)));
        child.kill().unwrap();
        child.wait().unwrap();
        let now = saved.agrees(&["0.6", "--to", "0"]);
        assert!(now >= held + usize::from(round % 4 == 3), "{now} heaps after {held}");
        held = now;
    }
    assert_eq!(saved.is_sound(), held);
}

#[test]
fn ctrl_c_and_the_time_limit_save_and_a_second_run_is_kept_out() {
    let saved = Saved::new();
    let child = saved.start_endless();
    let second = saved.run(&["0.6", "--to", "99"]);
    signal(&child, "INT");
    let first = child.wait_with_output().unwrap();
    assert_eq!((first.status.code(), second.status.code()), (Some(130), Some(2)));
    assert!(messages(&second).contains("another run"));
    let held = saved.is_sound();
    assert!(messages(&first).contains(&format!("holds {held} heaps")), "{}", messages(&first));

    let limited = saved.run(&[&ENDLESS[..], &["--time-limit", "0.2"]].concat());
    assert_eq!(limited.status.code(), Some(3));
    // On a slow machine the limit passes before the work begins, and then there is nothing to save.
    let (said, now) = (messages(&limited), saved.is_sound());
    assert!(said.contains(&format!("holds {now} heaps")) || !said.contains("resuming") && now == held, "{said}");
}

#[test]
fn a_request_to_end_saves_as_ctrl_c_does() {
    for (name, status) in [("TERM", 143), ("HUP", 129)] {
        let saved = Saved::filled();
        let mut command = table(&[&ENDLESS[..], &["--save-every", "1d", "--checkpoint"]].concat());
        // The tests themselves may run under `nohup`.
        // SAFETY: `signal` may be called between fork and exec.
        unsafe { command.pre_exec(|| Ok(_ = libc::signal(libc::SIGHUP, libc::SIG_DFL))) };
        let mut child = command.arg(&saved.path).spawn().unwrap();
        let mut said = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(said.next().unwrap().contains("resuming"));
        signal(&child, name);
        assert_eq!(child.wait().unwrap().code(), Some(status));
        assert!(said.next().unwrap().contains(&format!("holds {} heaps", saved.is_sound())));
    }
}

#[test]
fn a_run_under_nohup_outlives_its_terminal() {
    let saved = Saved::new();
    let mut command = Command::new("nohup");
    command.args([PROGRAM, "table", "--save-every", "0.005"]).args(ENDLESS).arg("--checkpoint").arg(&saved.path);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    saved.wait_for_a_save(&mut child);
    signal(&child, "HUP");
    saved.wait_for_a_save(&mut child);
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().code(), Some(143));
}

#[test]
fn a_file_that_is_cut_short_keeps_its_whole_saves() {
    let saved = Saved::filled();
    let (whole, mut kept) = (saved.bytes(), Vec::new());
    for len in (0..whole.len()).step_by(17) {
        fs::write(&saved.path, &whole[..len]).unwrap();
        kept.push(saved.agrees(&["0.6", "--to", "350"]));
    }
    kept.dedup();
    assert!(kept.is_sorted() && kept.len() == 3, "{kept:?}");
}

#[test]
fn a_damaged_or_foreign_file_is_refused_and_left_untouched() {
    let (saved, mut rng) = (Saved::filled(), fastrand::Rng::with_seed(5));
    let whole = saved.bytes();
    for at in (0..whole.len()).step_by(7) {
        let mut damaged = whole.clone();
        damaged[at] ^= 1 << rng.u8(..8);
        fs::write(&saved.path, damaged).unwrap();
        saved.refuses(&["0.6", "--to", "350"], "cannot use");
    }
    fs::write(&saved.path, "my notes on Officers\n").unwrap();
    saved.refuses(&["0.6", "--to", "350"], "not a checkpoint");
}

#[test]
fn a_full_disk_is_an_error_that_leaves_the_file_usable() {
    let saved = Saved::filled();
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -f 4 && exec \"$@\"", "sh", PROGRAM, "table", "0.6", "--to", "9000", "--checkpoint"]);
    let output = limited.arg(&saved.path).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(messages(&output).contains("cannot save the checkpoint"), "{}", messages(&output));
    assert!(saved.is_sound() > 300);
}

#[test]
fn a_file_of_version_1_resumes() {
    let saved = Saved::new();
    fs::write(&saved.path, include_bytes!("fixtures/checkpoint-v1.ckpt")).unwrap();
    assert_eq!(saved.is_sound(), 701);
}

impl Saved {
    /// A tiny window of 0.356, whose period is 142 from heap 7315.
    fn window() -> Self {
        let saved = Saved::new();
        fs::write(&saved.path, include_bytes!("fixtures/checkpoint-v2.ckpt")).unwrap();
        saved
    }

    fn version(&self) -> u8 {
        self.bytes()[8]
    }
}

#[test]
fn a_file_of_version_2_resumes() {
    let saved = Saved::window();
    assert_eq!(saved.agrees(&["0.356", "--to", "6500"]), 6000);
    assert_eq!(saved.version(), 2);
    assert_eq!(saved.agrees(&["0.356", "--from", "50", "--to", "6400", "--summary"]), 6501);
    saved.agrees(&["0.356", "--from", "3", "--to", "7000", "--summary", "--outcomes"]);
    saved.refuses(&["0.357", "--to", "60"], "another game");
}

#[test]
fn a_period_from_a_window_answers_as_that_from_the_whole_table_and_its_certificate_is_checked() {
    let saved = Saved::window();
    let certificate = saved.path.with_extension("json");
    let program = |arguments: &[&str], file: &PathBuf| {
        let output = Command::new(PROGRAM).args(arguments).arg(file).output().unwrap();
        (output.status.code(), String::from_utf8(output.stdout).unwrap())
    };
    let analyze = ["analyze", "0.356", "--certificate", certificate.to_str().unwrap(), "--checkpoint"];
    for (status, said) in [program(&analyze, &saved.path), program(&["check"], &certificate)] {
        assert!(said.contains("period 142 from heap 7315, proved") && said.contains("The sliding window"), "{said}");
        assert_eq!(status, Some(0));
    }
    for (from, to) in [("0", "1e18"), ("7000", "1e6"), ("7400", "123456"), ("1e9", "1000000070")] {
        saved.agrees(&["0.356", "--from", from, "--to", to, "--summary"]);
    }
    saved.agrees(&["0.356", "--from", "1e12", "--to", "1000000000300"]);

    let text = fs::read_to_string(&certificate).unwrap();
    let stored = PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/certificate-v1-window.json"));
    assert_eq!(program(&["check"], &stored).0, Some(0));
    for (field, wrong) in [("preperiod", "7314"), ("period", "71"), ("mask", "3"), ("last_rare", "5"), ("depth", "5")] {
        let start = text.find(&format!("\"{field}\":")).unwrap() + field.len() + 3;
        let rest = text[start..].trim_start_matches(|it: char| it.is_ascii_digit());
        fs::write(&certificate, [&text[..start], wrong, rest].concat()).unwrap();
        assert_eq!(program(&["check"], &certificate).0, Some(1), "{field}");
    }
}

#[test]
fn a_whole_table_gives_way_to_a_window_within_the_memory_limit() {
    let saved = Saved::new();
    saved.agrees(&["0.454", "--to", "5000", "--summary"]);
    assert_eq!(saved.version(), 1);
    let long = ["0.454", "--from", "77", "--to", "14e6", "--summary"];
    let limited = saved.run(&[&long[..], &["--memory-limit", "40M"]].concat());
    assert!(limited.status.success() && limited.stdout == table(&long).output().unwrap().stdout);
    assert!(saved.version() == 2 && saved.bytes().len() < 2 << 20);
}
