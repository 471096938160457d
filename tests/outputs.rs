//! What the options that write a file do to the file that is there already.
#![cfg(all(unix, feature = "cli"))]

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

/// Each with a name that its file may have.
const CALLS: [(&str, &str); 9] = [
    ("analyze a.game --certificate", "out.json"),
    ("prove a.game --grundy n%3 --certificate", "out.json"),
    ("analyze a.game --smt", "out.smt2"),
    ("prove a.game --grundy n%3 --smt", "out.smt2"),
    ("plot a.game --to 9 -o", "out.svg"),
    ("plot a.game --to 9 -o", "out.png"),
    ("survey a.game --time-per-game 1d -o", "out.csv"),
    ("survey a.game --time-per-game 1d -o", "out.jsonl"),
    ("table 0.6 --to 9 --checkpoint", "out.ckpt"),
];

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Folder(TempDir::new().unwrap());
        fs::write(folder.path("a.game"), "n -> n - k for k in 1..2\n").unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn set_mode(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }

    /// The type and mode of every entry, and what it holds.
    fn contents(&self) -> BTreeMap<OsString, (u32, Option<Vec<u8>>)> {
        let entries = fs::read_dir(&self.0).unwrap().map(Result::unwrap);
        entries.map(|it| (it.file_name(), (it.metadata().unwrap().mode(), fs::read(it.path()).ok()))).collect()
    }

    /// The exit status, stdout and stderr.
    fn run_after(&self, setting: &str, call: &str) -> (Option<i32>, String, String) {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{setting}; exec \"$0\" {call}"), env!("CARGO_BIN_EXE_sprague")]);
        let output = shell.current_dir(&self.0).output().unwrap();
        (output.status.code(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }

    #[track_caller]
    fn prints(&self, call: &str) -> String {
        let (status, printed, said) = self.run_after("umask 022", call);
        assert_eq!(status, Some(0), "{call}: {said}");
        printed
    }

    /// Before any answer, and with nothing changed.
    #[track_caller]
    fn refuses(&self, call: &str, cause: &str) {
        let (before, (status, printed, said)) = (self.contents(), self.run_after("umask 022", call));
        assert!(status == Some(2) && printed.is_empty() && said.contains(cause), "{call}: {printed}{said}");
        assert!(self.contents() == before, "{call}");
    }
}

#[test]
fn no_output_replaces_the_rules_under_any_name() {
    for (call, name) in CALLS {
        for make in [symlink, fs::hard_link, |from, to| fs::copy(from, to).map(drop)] {
            let folder = Folder::new();
            make(folder.path("a.game"), folder.path(name)).unwrap();
            folder.refuses(&format!("{call} {name}"), name);
        }
        Folder::new().refuses(&format!("{call} a.game"), "a.game");
    }
}

#[test]
fn no_output_replaces_one_of_another_kind() {
    let made = Folder::new();
    CALLS.iter().for_each(|(call, name)| drop(made.prints(&format!("{call} {name}"))));
    for (call, name) in CALLS {
        for (_, other) in CALLS.iter().filter(|other| other.1 != name) {
            let folder = Folder::new();
            fs::copy(made.path(other), folder.path(name)).unwrap();
            folder.refuses(&format!("{call} {name}"), name);
        }
    }
}

#[test]
fn files_that_only_look_alike_are_kept() {
    let folder = Folder::new();
    folder.prints("survey a.game -o made.csv");
    let annotated = fs::read_to_string(folder.path("made.csv")).unwrap().replace('\n', ",mine\n");
    let mut photo = Vec::new();
    png::Encoder::new(&mut photo, 1, 1).write_header().unwrap().write_image_data(&[0]).unwrap();
    for (name, contents) in [
        ("out.json", &br#"{"format":"mine","version":1}"#[..]),
        ("out.smt2", b"; Mine\n(check-sat)\n"),
        ("out.svg", br#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"/>"#),
        ("out.png", &photo),
        ("out.csv", annotated.as_bytes()),
        ("out.jsonl", b"\n\0\x01"),
    ] {
        fs::write(folder.path(name), contents).unwrap();
        let (call, _) = CALLS.iter().find(|call| call.1 == name).unwrap();
        folder.refuses(&format!("{call} {name}"), name);
    }
}

#[test]
fn an_earlier_output_is_renewed_through_a_link_and_keeps_its_mode() {
    for (call, name) in CALLS {
        let (folder, call) = (Folder::new(), format!("{call} {name}"));
        symlink("target", folder.path(name)).unwrap();
        folder.prints(&call);
        assert_eq!(folder.path("target").metadata().unwrap().mode() & 0o777, 0o644);
        for (mode, rules) in [(0o600, "n -> n - k for k in {1, 2, 4}"), (0o660, "n -> n - k for k in {1, 2, 5}")] {
            folder.set_mode("target", mode);
            let before = fs::read(folder.path("target")).unwrap();
            fs::write(folder.path("a.game"), rules).unwrap();
            folder.prints(&call.replace("--to 9", &format!("--to {mode}")));
            assert_eq!(folder.path("target").metadata().unwrap().mode() & 0o777, mode, "{call}");
            assert!(folder.path(name).is_symlink());
            assert!(fs::read(folder.path("target")).unwrap() != before, "{call}");
        }
        folder.set_mode("target", 0o444);
        folder.refuses(&call, "read-only");
    }
}

#[test]
fn an_empty_file_and_the_outputs_of_version_1_are_replaced() {
    let folder = Folder::new();
    for (call, name) in CALLS {
        fs::write(folder.path(name), "").unwrap();
        folder.prints(&format!("{call} {name}"));
        assert!(folder.path(name).metadata().unwrap().len() > 0);
    }
    fs::write(folder.path("old.json"), include_str!("fixtures/certificate-v1-table.json")).unwrap();
    folder.prints("analyze a.game --certificate old.json");
    assert!(folder.prints("check old.json").contains("k in 1..2"));
}

#[test]
fn two_outputs_of_one_call_cannot_share_a_file() {
    let folder = Folder::new();
    fs::write(folder.path("empty.csv"), "").unwrap();
    fs::hard_link(folder.path("empty.csv"), folder.path("empty.jsonl")).unwrap();
    symlink("new.csv", folder.path("new.jsonl")).unwrap();
    for (first, second) in [("new", "./new"), ("new.csv", "new.jsonl"), ("empty.csv", "empty.jsonl")] {
        folder.refuses(&format!("analyze a.game --certificate {first} --smt {second}"), "the same file");
    }
    for table in ["new.csv", "empty.csv"] {
        folder.refuses(&format!("survey a.game -o {table}"), "the same file");
    }
    let printed = folder.prints("analyze a.game --certificate /dev/stdout --smt /dev/stdout");
    assert!(printed.contains("sprague-certificate") && printed.contains("(check-sat)"));
}

#[test]
fn a_place_that_cannot_be_written_is_refused_before_the_work() {
    for (call, name) in CALLS {
        let folder = Folder::new();
        folder.refuses(&format!("{call} missing/{name}"), "missing/");
        fs::create_dir(folder.path(name)).unwrap();
        folder.refuses(&format!("{call} {name}"), name);
        symlink(format!("loop-{name}"), folder.path(&format!("loop-{name}"))).unwrap();
        folder.refuses(&format!("{call} loop-{name}"), name);
    }
    let folder = Folder::new();
    folder.refuses("analyze a.game --certificate new --smt a.game", "a.game");
    folder.refuses("analyze a.game --certificate new/", "new/");
}

#[test]
fn a_full_disk_leaves_the_earlier_output_whole() {
    for (call, name) in &CALLS[..7] {
        let (folder, call) = (Folder::new(), format!("{call} {name}"));
        folder.prints(&call);
        let (before, (status, _, said)) = (folder.contents(), folder.run_after("ulimit -f 0", &call));
        assert!(status == Some(2) && said.contains(&format!("cannot write `{name}`")), "{call}: {said}");
        assert!(folder.contents() == before, "{call}");
    }
}

#[test]
fn saved_tests_replace_nothing() {
    for name in ["01.in", "01.ans"] {
        let folder = Folder::new();
        symlink("a.game", folder.path(name)).unwrap();
        folder.refuses("stress a.game --write .", "numbered tests");
        folder.refuses("stress a.game --write a.game", "cannot write");
    }
}
