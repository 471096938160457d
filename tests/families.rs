//! Lists, draws, graph files, boards and counts, through the program.
#![cfg(feature = "cli")]

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

fn run(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_sprague")).args(arguments).args(["--format", "json"]).output().unwrap()
}

fn messages(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn answer(arguments: &[&str]) -> Value {
    let output = run(arguments);
    assert!(output.status.success(), "{arguments:?}: {}", messages(&output));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The GAME that plays `kind` on a file with this text.
fn on_file(folder: &TempDir, kind: &str, text: &str) -> String {
    let path = folder.path().join("graph.txt");
    fs::write(&path, text).unwrap();
    format!("{kind}:{}", path.display())
}

#[test]
fn every_example_of_the_catalogue_is_solved_for_sure() {
    for entry in answer(&["games"])["games"].as_array().unwrap() {
        let (name, example) = (entry["name"].as_str().unwrap(), entry["example"].as_str().unwrap());
        let solved = answer(&["solve", name].into_iter().chain(example.split(' ')).collect::<Vec<_>>());
        assert_ne!(solved["evidence"], "conjectured", "{name}");
        assert_eq!(solved["outcome"] == "win", solved["winning_moves"][0].is_object(), "{name}");
    }
}

#[test]
fn draws_show_in_solve_table_and_count() {
    let game = "n -> n - 1; n -> n if n == 2";
    assert_eq!(answer(&["solve", game, "2"])["drawing_move"]["to"], json!([2]));
    let table = answer(&["table", game, "--to", "3"]);
    assert_eq!(table["values"], json!([0, 1, null, null]));
    assert_eq!(table["outcomes"], json!(["lose", "win", "draw", "draw"]));
    assert_eq!(
        answer(&["count", game, "--to", "3"]),
        json!({"winning": 1, "losing": 1, "drawn": 2, "evidence": "computed"})
    );
}

#[test]
fn a_winning_move_does_not_go_round_a_cycle() {
    let folder = TempDir::new().unwrap();
    let solved = answer(&["solve", &on_file(&folder, "graph", "a b\nb a\nb c\n"), "b"]);
    assert_eq!(solved["winning_moves"], json!([{"component": 0, "to": ["c"]}]));
    assert_eq!(solved["grundy"], Value::Null);
}

#[test]
fn a_guessed_header_is_announced_and_can_be_overridden() {
    let folder = TempDir::new().unwrap();
    let game = on_file(&folder, "graph", "3 2\r\n1 2\r\n2 1\r\n");
    assert!(messages(&run(&["solve", &game, "3"])).contains("-p header=no"));
    assert_eq!(answer(&["solve", &game, "3"])["outcome"], "lose");
    assert_eq!(answer(&["solve", &game, "3", "-p", "header=no"])["outcome"], "draw");
    let malformed = run(&["solve", &on_file(&folder, "graph", "a b\nc\n"), "a"]);
    assert!(malformed.status.code() == Some(2) && messages(&malformed).contains("line 2"));
}

#[test]
fn long_paths_and_cycles_need_no_stack() {
    let (folder, edges) = (TempDir::new().unwrap(), 100_001);
    let path: String = (0..edges).map(|vertex| format!("{vertex} {}\n", vertex + 1)).collect();
    assert_eq!(answer(&["solve", &on_file(&folder, "graph", &path), "0"])["grundy"], 1);
    assert_eq!(answer(&["solve", &on_file(&folder, "hackenbush", &path), "0"])["grundy"], edges);
    let cycle = answer(&["solve", &on_file(&folder, "hackenbush", &format!("{path}{edges} x\nx 0\n")), "0"]);
    assert_eq!(cycle["winning_moves"], json!([{"component": 0, "to": ["0/50001-50002"], "action": "cut 50001-50002"}]));
}

#[test]
fn large_boards_are_right_or_undecided() {
    assert_eq!(answer(&["solve", "chomp", "2x171"])["grundy"], 256);
    assert_eq!(answer(&["solve", "chomp", "1x1"])["grundy"], 0);
    assert_eq!(answer(&["solve", "cram", "16x17"])["evidence"], "proved");
    for board in [["cram", "17x17"], ["chomp", "30x31"], ["chomp", "1e18x1e18"]] {
        assert_eq!(run(&["solve", board[0], board[1]]).status.code(), Some(3), "{board:?}");
    }
    assert_eq!(run(&["solve", "cram", "9x9", "--time-limit", "0.3"]).status.code(), Some(3));
}

#[test]
fn a_list_of_fixed_length_gets_a_law() {
    let game = "xs: list -> replace(xs, i, xs[i] - k) for i in 0..len(xs)-1 for k in 1..2";
    let solved = answer(&["solve", game, "[1e18, 1e17]"]);
    assert_eq!((&solved["outcome"], &solved["evidence"]), (&json!("lose"), &json!("proved")));
}

#[test]
fn counts_come_from_tables_and_from_laws() {
    assert_eq!(answer(&["count", "0.07", "--from", "1", "--to", "50"])["winning"], 40);
    let pairs = answer(&["count", "nim", "--from", "1", "--to", "1e18", "--heaps", "2"]);
    assert_eq!((&pairs["losing"], &pairs["evidence"]), (&json!(10u64.pow(18)), &json!("proved")));
    assert!(messages(&run(&["count", "nim", "--to", "9", "--heaps", "1e18"])).contains("--mod"));
}
