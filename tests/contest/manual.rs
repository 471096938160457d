//! Follows the pages about contests in an empty folder, as a reader would.
//!
//! A block of code whose first line is a comment with a file's name is saved as that file. In a `console` block, each
//! command goes to the shell, and must print what follows it.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Printed, python};

fn follow(page: &str) {
    let (folder, text) = (tempfile::tempdir().unwrap(), fs::read_to_string(page).unwrap());
    let programs =
        [env!("CARGO_BIN_EXE_sprague"), python()].map(|program| Path::new(program).parent().unwrap().display());
    let path = format!("{}:{}:{}", programs[0], programs[1], std::env::var("PATH").unwrap());
    let mut commands = 0;
    for (language, block) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        if language != "console" {
            let words: Vec<&str> = block.lines().next().unwrap().split(' ').collect();
            if let ["#" | "//", name] = words[..] {
                fs::write(folder.path().join(name), block).unwrap();
            }
            continue;
        }
        for step in format!("\n{}", block.replace("\\\n", "")).split("\n$ ").skip(1) {
            let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
            // A loaded machine must not turn a right program into a slow one.
            let line = line.replace("sprague stress", "sprague stress --timeout 300");
            let line = format!("exec 2>&1; {line}");
            let ran = Command::new("sh").args(["-c", &line]).current_dir(folder.path()).env("PATH", &path).output();
            assert_eq!(Printed::from(ran.unwrap()).out.trim_end(), expected.trim_end(), "{page}: {line}");
            commands += 1;
        }
    }
    assert!(commands > 3, "{page}");
}

#[test]
fn the_tutorial_goes_as_shown() {
    follow("docs/tutorial.md");
}

#[test]
fn the_reference_catches_the_wrong_solutions_as_shown() {
    follow("docs/contest.md");
}
