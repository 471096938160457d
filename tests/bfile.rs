//! An OEIS b-file has no gaps in its indices.
#![cfg(feature = "cli")]

use std::process::Command;

const ILLEGAL: &str = "n -> n - 1; n -> n - 2; n -> illegal if n == 3";
const WON: &str = "n -> n - 1; n -> n - 2; n -> win if n == 3";
const DRAWN: &str = "n -> n if n == 3";

/// The file, or the message of a refusal that printed nothing.
fn bfile(rules: &str, options: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sprague"));
    let output = command.args(["table", rules, "--format", "bfile"]).args(options.split(' ')).output().unwrap();
    if output.status.success() {
        return Ok(String::from_utf8(output.stdout).unwrap());
    }
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    Err(String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_gap_is_refused_by_its_index() {
    for (rules, options, cause) in [
        (ILLEGAL, "--to 5", "heap 3 is illegal"),
        (ILLEGAL, "--from 2 --to 5 --outcomes", "heap 3 is illegal"),
        (ILLEGAL, "--to 5 --method brute", "heap 3 is illegal"),
        (ILLEGAL, "--from 3 --to 3", "heap 3 is illegal"),
        (WON, "--to 5", "heap 3 is won at once"),
        (DRAWN, "--to 5", "heap 3 is a draw"),
        (DRAWN, "--to 5 --outcomes", "heap 3 is a draw"),
        ("n -> n if n == 3; n -> n - 3 if n == 3", "--to 5", "heap 3 allows endless play"),
    ] {
        let message = bfile(rules, options).unwrap_err();
        assert!(message.contains(cause), "{rules} {options}: {message}");
    }
}

#[test]
fn a_sequence_may_begin_late_or_end_early() {
    assert_eq!(bfile(ILLEGAL, "--to 3").unwrap(), "0 0\n1 1\n2 2\n");
    assert_eq!(bfile(ILLEGAL, "--from 3 --to 5").unwrap(), "4 0\n5 1\n");
    assert_eq!(bfile(WON, "--from 2 --to 4 --outcomes").unwrap(), "2 1\n3 1\n4 0\n");
}
