//! `survey`: its results against published ones, and its file under kills, damage and a full disk.
#![cfg(all(unix, feature = "cli"))]

use std::collections::BTreeSet;
use std::fs;
use std::process::{Child, Command, Output, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_sprague");
const FILE: &str = "found.jsonl";
/// On a loaded machine, a game that needs microseconds must still not run out of time.
const AMPLE: &str = "--time-per-game=1d";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Folder(TempDir::new().unwrap())
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(PROGRAM);
        command.current_dir(self.0.path()).args(["survey", "--threads=2"]).args(arguments);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).args(["-o", FILE, "--format", "json"]).output().unwrap()
    }

    fn summary(&self, arguments: &[&str]) -> Value {
        let output = self.run(arguments);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn records(&self) -> Vec<Value> {
        self.read(FILE).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn refuses(&self, arguments: &[&str], cause: &str) {
        let (before, output) = (self.read(FILE), self.run(arguments));
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(cause), "{arguments:?}: {message}");
        assert_eq!(self.read(FILE), before);
    }

    fn wait_for_more_than(&self, survey: &mut Child, lines: usize) {
        while self.read(FILE).matches('\n').count() <= lines {
            assert_eq!(survey.try_wait().unwrap(), None);
            sleep(Duration::from_millis(1));
        }
    }

    /// The lines of the spreadsheet after this survey.
    fn table(&self, arguments: &[&str]) -> Vec<String> {
        let output = self.command(arguments).args([AMPLE, "-o", "found.csv"]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        self.read("found.csv").lines().map(str::to_owned).collect()
    }
}

fn games(table: &[String]) -> Vec<&str> {
    table[1..].iter().map(|line| line.split('"').nth(1).unwrap()).collect()
}

fn counts(summary: &Value) -> [u64; 4] {
    ["proved", "conjectured", "open", "failed"].map(|status| summary[status].as_u64().unwrap())
}

#[test]
fn the_longest_periods_of_subtraction_sets_are_the_published_ones() {
    let summary = Folder::new().summary(&["subsets:1..12", AMPLE]);
    assert_eq!(counts(&summary), [4095, 0, 0, 0]);
    let longest = |laws: &str| -> Value {
        summary[laws]["by_largest_move"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["longest"]["period"].clone())
            .collect()
    };
    // OEIS A389689 and A389690.
    assert_eq!(longest("outcome_laws"), json!([2, 4, 6, 8, 10, 12, 22, 25, 28, 45, 54, 61]));
    assert_eq!(longest("grundy_laws"), json!([2, 4, 6, 8, 10, 12, 22, 25, 28, 58, 54, 87]));
}

#[test]
fn kills_lose_and_repeat_nothing() {
    let (folder, family, mut random) = (Folder::new(), ["subsets:1..11", AMPLE], fastrand::Rng::with_seed(7));
    let mut kept = String::new();
    for _ in 0..5 {
        let mut survey = folder.command(&["subsets:1..24", AMPLE, "-o", FILE]).spawn().unwrap();
        folder.wait_for_more_than(&mut survey, kept.lines().count() + random.usize(..50));
        survey.kill().unwrap();
        survey.wait().unwrap();
        let text = folder.read(FILE);
        assert!(text.starts_with(&kept));
        // A kill seldom lands inside a write, so the last line is torn by hand.
        let last = text.trim_end().rfind('\n').map_or(0, |end| end + 1);
        kept = text[..last].to_owned();
        folder.write(FILE, &text[..random.usize(last..text.len())]);
    }
    assert_eq!(folder.summary(&family), Folder::new().summary(&family));
    assert!(folder.read(FILE).starts_with(&kept));
    let games: BTreeSet<String> = folder.records().iter().map(|record| record["game"].to_string()).collect();
    assert!(games.len() == folder.records().len() && games.len() >= 2047);
}

#[test]
fn a_faulty_file_fails_alone_and_is_tried_again_once_it_changes() {
    let folder = Folder::new();
    folder.write("games/deep/good.game", "n -> n - 1");
    folder.write("games/faulty.game", "n -> m");
    folder.write("games/notes.md", "Not a game.");
    assert_eq!(counts(&folder.summary(&["games", AMPLE])), [1, 0, 0, 1]);
    let good = folder.read(FILE).lines().find(|line| line.contains("good.game")).unwrap().to_owned();
    assert!(folder.read(FILE).contains("faulty.game, line 1"));
    folder.write("games/faulty.game", "misere; n -> n - 2");
    assert_eq!(counts(&folder.summary(&["./games/", AMPLE])), [2, 0, 0, 0]);
    assert!(folder.read(FILE).starts_with(&good) && folder.records().len() == 2);
    assert_eq!(folder.records()[1]["misere"], true);
    folder.summary(&[folder.0.path().canonicalize().unwrap().join("games").to_str().unwrap()]);
    assert_eq!(folder.records().len(), 2);
}

#[test]
fn an_open_game_is_tried_again_only_on_request() {
    let folder = Folder::new();
    assert_eq!(counts(&folder.summary(&["0.77", "--time-per-game=1e-9"])), [0, 0, 1, 0]);
    assert_eq!(counts(&folder.summary(&["0.77", AMPLE])), [0, 0, 1, 0]);
    let open = folder.read(FILE);
    assert_eq!(counts(&folder.summary(&["0.77", AMPLE, "--retry"])), [1, 0, 0, 0]);
    assert_eq!(folder.records().len(), 1);
    // As a kill would leave it.
    folder.write(FILE, open + &folder.read(FILE));
    assert_eq!(counts(&folder.summary(&["0.77"])), [1, 0, 0, 0]);
    assert_eq!(folder.records().len(), 1);
}

#[test]
fn a_retry_that_is_cut_short_or_finds_less_keeps_the_earlier_record() {
    let folder = Folder::new();
    folder.summary(&["0.007", "--time-per-game=1e-9"]);
    let earlier = folder.read(FILE).replace("\"open\"", "\"conjectured\"");
    folder.write(FILE, &earlier);
    assert_eq!(folder.run(&["0.007", AMPLE, "--retry", "--time-limit=0.2"]).status.code(), Some(3));
    assert_eq!(counts(&folder.summary(&["0.007", "--retry", "--time-per-game=1e-9"])), [0, 1, 0, 0]);
    assert_eq!(folder.read(FILE), earlier);
}

#[test]
fn a_game_that_the_surveys_own_limit_cuts_short_is_not_recorded() {
    let folder = Folder::new();
    assert_eq!(folder.run(&["0.007", AMPLE, "--time-limit=0.2"]).status.code(), Some(3));
    assert_eq!(folder.read(FILE), "");
}

#[test]
fn a_file_that_is_foreign_damaged_or_in_use_is_left_alone() {
    let folder = Folder::new();
    folder.summary(&["0.7[07]", AMPLE]);
    let sound = folder.read(FILE);
    folder.refuses(&["0.7[07]", "--misere"], "made without --misere");
    for (text, cause) in [
        ("my notes".to_owned(), "line 1: this is no record"),
        (sound.replacen("\"status\"", "\"sta", 1), "line 1: this record is damaged"),
        (sound.replace("\"version\":1", "\"version\":2"), "of version 2"),
    ] {
        folder.write(FILE, text);
        folder.refuses(&["0.7[07]"], cause);
    }
    folder.write(FILE, "");
    let mut first = folder.command(&["0.77", "0.007", AMPLE, "-o", FILE]).spawn().unwrap();
    folder.wait_for_more_than(&mut first, 0);
    folder.refuses(&["0.7"], "another survey is writing");
    first.kill().unwrap();
    first.wait().unwrap();
}

#[test]
fn a_file_of_version_1_opens_whole_even_after_an_editor_has_saved_it() {
    let (folder, stored) = (Folder::new(), include_str!("fixtures/survey-v1.jsonl"));
    folder.write("faulty.game", "n -> m\n");
    for text in [stored.to_owned(), format!("\u{feff}{}", stored.replace('\n', "\r\n\r\n").trim_end())] {
        folder.write(FILE, &text);
        let summary = folder.summary(&["0.77", "0.14", "sub:2,5,7", "faulty.game", "--time-per-game=1e-9"]);
        assert_eq!(counts(&summary), [2, 0, 1, 1]);
        assert_eq!(summary["grundy_laws"]["longest_periods"][0]["period"], 22);
        assert_eq!(folder.read(FILE).trim_end(), text.trim_end());
    }
}

#[test]
fn a_full_disk_is_an_error_that_leaves_whole_lines() {
    let folder = Folder::new();
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -f 8 && exec \"$@\"", "sh", PROGRAM, "survey", "subsets:6", AMPLE, "-o", FILE]);
    let output = limited.current_dir(folder.0.path()).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"));
    assert!((1..63).contains(&folder.records().len()));
    assert_eq!(counts(&folder.summary(&["subsets:6", AMPLE])), [63, 0, 0, 0]);
}

#[test]
fn a_spreadsheet_has_the_games_in_order_and_nothing_that_would_run() {
    let folder = Folder::new();
    folder.write("=é.game", "n -> n - 1");
    assert!(folder.command(&["0.7[07]", "=é.game", AMPLE, "-o", "found.csv"]).output().unwrap().status.success());
    let text = folder.read("found.csv");
    let games: Vec<&str> = text.lines().map(|line| line.split(',').next().unwrap()).collect();
    assert_eq!(games, ["\u{feff}\"game\"", "\"'0.70\"", "\"'0.77\"", "\"'=é.game\""]);
    assert_eq!(folder.records().len(), 3);
    folder.write("mine.csv", "my data");
    assert_eq!(folder.command(&["0.7", "-o", "mine.csv"]).output().unwrap().status.code(), Some(2));
    assert_eq!(folder.read("mine.csv"), "my data");
    assert!(folder.table(&["0.77"]).iter().eq(text.lines()));
}

#[test]
fn a_narrower_survey_keeps_the_other_rows_of_a_spreadsheet() {
    let folder = Folder::new();
    let wide = folder.table(&["0.1[0-3]"]);
    assert_eq!(games(&wide), ["'0.10", "'0.11", "'0.12", "'0.13"]);
    assert_eq!(folder.table(&["0.12"]), wide);
    fs::remove_file(folder.0.path().join(FILE)).unwrap();
    let renewed = folder.table(&["0.12", "kayles"]);
    assert_eq!(games(&renewed), [games(&wide), vec!["kayles"]].concat());
    assert_eq!((&renewed[..3], &renewed[4]), (&wide[..3], &wide[4]));
    assert_eq!(games(&folder.table(&["kayles", "0.1[0-3]"])), [vec!["kayles"], games(&wide)].concat());

    folder.write("found.csv", folder.read("found.csv") + "my note\n");
    let (before, output) = (folder.read("found.csv"), folder.command(&["0.7", "-o", "found.csv"]).output().unwrap());
    assert!(output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("line: 7"));
    assert_eq!(folder.read("found.csv"), before);
}

#[test]
fn the_misere_game_has_a_row_of_its_own() {
    let folder = Folder::new();
    let normal = folder.table(&["sub:1,2"]);
    fs::remove_file(folder.0.path().join(FILE)).unwrap();
    let both = folder.table(&["sub:1,2", "--misere"]);
    assert_eq!((both.len(), &both[..2]), (3, &normal[..]));
}

#[test]
fn quotients_get_columns_beside_the_rows_of_other_surveys() {
    let folder = Folder::new();
    let normal = folder.table(&["sub:1,2"]);
    folder.refuses(&["sub:1,2", "--quotients"], "made without --quotients");
    fs::remove_file(folder.0.path().join(FILE)).unwrap();
    let table = folder.table(&["0.123", "--quotients"]);
    assert!(table[0].starts_with(&normal[0]) && table[0].ends_with("\"quotient_tame\""));
    assert!(table[1].starts_with(&normal[1]) && table[2].ends_with("20,12,5,5,5,\"false\""), "{table:?}");
    assert_eq!(folder.table(&["0.123", "--quotients"]), table);
    assert_eq!(folder.summary(&["0.123", "--quotients"])["largest_quotients"][0]["quotient"]["order"], 20);
}

#[test]
fn a_spreadsheet_has_a_column_for_every_parameter_of_any_row() {
    let (folder, rules) = (Folder::new(), "param j = 0; param k = 1; n -> n - j - k");
    folder.table(&[rules, "--vary", "k=1..2"]);
    folder.table(&[rules, "--vary", "j=3"]);
    let table = folder.table(&[rules, "--vary", "k=2..3"]);
    let params: Vec<Vec<&str>> = table.iter().map(|line| line.split(',').skip(1).take(2).collect()).collect();
    let none = "\"\"";
    assert_eq!(params, [["\"param_j\"", "\"param_k\""], [none, "1"], [none, "2"], ["3", none], [none, "3"]]);
}

#[test]
fn a_signal_saves_the_spreadsheet_with_its_earlier_rows() {
    for (signal, status) in [("-INT", 130), ("-TERM", 143)] {
        let folder = Folder::new();
        folder.table(&["0.7"]);
        let mut survey = folder.command(&["0.77", "0.007", AMPLE, "-o", "found.csv"]).spawn().unwrap();
        folder.wait_for_more_than(&mut survey, 1);
        let sent = Command::new("sh").args(["-c", "kill $0 $1", signal, &survey.id().to_string()]).status();
        assert!(sent.unwrap().success());
        assert_eq!(survey.wait().unwrap().code(), Some(status));
        assert_eq!(games(&folder.read("found.csv").lines().map(str::to_owned).collect::<Vec<_>>()), ["'0.7", "'0.77"]);
    }
}

#[test]
fn slips_are_refused_before_any_work() {
    let (folder, rules) = (Folder::new(), "param k = 1; n -> n - k");
    for (arguments, cause) in [
        (&["kayels"][..], "did you mean"),
        (&["subsets:1..30"], "passes the limit"),
        (&["subsets:0..3"], "at least 1"),
        (&["0.?", "--size", "2"], "only `subsets:`"),
        (&["0.?", "0.7"], "`0.7` twice"),
        (&[rules, "--vary", "j=1..3"], "no parameter `j`"),
        (&[rules, "--vary", "k=3..1"], "no game"),
        (&[rules, "--vary", "k=1,000"], "one number or several"),
        (&[rules, "--vary", "k=1..1e18"], "passes the limit"),
        (&[rules, "--vary", "k=1..3", "-p", "k=2"], "twice"),
        (&["."], "no .game or .pddl file"),
        (&["0.?", "--cluster"], ".[cluster]"),
    ] {
        folder.refuses(arguments, cause);
    }
}
