//! Calls of the program, on one thread.

use std::io::{Seek, Write};
use std::process::Command;

use serde_json::Value;

/// The exit status, stdout and stderr.
pub fn run(arguments: &[&str], input: &str) -> (i32, String, String) {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_bytes()).and_then(|()| stdin.rewind()).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_sprague"));
    let output = command.args(arguments).args(["--threads", "1"]).stdin(stdin).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, err)
}

/// The exit status and the JSON.
pub fn answer(arguments: &[&str], flags: &[&str]) -> (i32, Value) {
    let (status, out, err) = run(&[arguments, flags, &["--format", "json"]].concat(), "");
    (status, serde_json::from_str(&out).unwrap_or_else(|_| panic!("{arguments:?}: {out}{err}")))
}
