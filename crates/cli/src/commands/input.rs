//! The arguments and standard input, in whatever form they come.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Stdin};

use encoding_rs::{Decoder, UTF_8};
use sprague_core::game::Diagnostic;
use sprague_core::syntax::{decode, plain_text, refuse_zero_bytes, tidied};

/// For input that is read whole, and for one line of input that is not.
const LARGEST_INPUT: u64 = 256 << 20;
const CHUNK: usize = 1 << 16;
const NAME: &str = "the input";

/// The program's arguments, with the dashes of options put back that a word processor has changed.
/// Those after `--` may be another program's, and stay as they are.
pub fn arguments(mut arguments: Vec<OsString>) -> Vec<OsString> {
    for argument in arguments.iter_mut().take_while(|argument| *argument != "--") {
        if let Some(option) = argument.to_str().and_then(retyped_option) {
            *argument = option.into();
        }
    }
    arguments
}

fn retyped_option(argument: &str) -> Option<String> {
    let (name, value) = argument.split_at(argument.find('=').unwrap_or(argument.len()));
    let plain = plain_text(name);
    let bare = plain.trim().strip_prefix('-')?.trim_start_matches('-');
    let is_option = !name.is_ascii() && bare.starts_with(|first: char| first.is_ascii_lowercase());
    is_option.then(|| format!("{}{bare}{value}", if bare.len() == 1 { "-" } else { "--" }))
}

fn unreadable(error: io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot read the input: {error}"))
}

fn within_limit(bytes: usize) -> Result<(), Diagnostic> {
    let too_long = || Diagnostic::new(format!("the input passes the limit of {} MB", LARGEST_INPUT >> 20));
    (bytes as u64 <= LARGEST_INPUT).then_some(()).ok_or_else(too_long)
}

/// All of it, with typographic characters made plain.
pub fn plain_input() -> Result<String, Diagnostic> {
    let mut bytes = Vec::new();
    io::stdin().lock().take(LARGEST_INPUT + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    within_limit(bytes.len())?;
    let is_plain = bytes.is_ascii() && memchr::memchr3(b'\r', b'\0', 0x1a, &bytes).is_none() && !bytes.contains(&b'`');
    if is_plain {
        return Ok(String::from_utf8(bytes).unwrap_or_default());
    }
    refuse_zero_bytes(NAME, plain_text(&decode(&bytes)))
}

/// Lines as they arrive, so that another program can ask and be answered in turn.
pub struct Lines {
    input: BufReader<Stdin>,
    /// `None` once the input has ended. A reader that peeks for a byte-order mark would block on a first line `5`.
    decoder: Option<Decoder>,
    unfinished: String,
    /// Whole lines, and how much of them has been handed out.
    ready: String,
    taken: usize,
}

impl Lines {
    pub fn new() -> Self {
        Lines {
            input: BufReader::with_capacity(CHUNK, io::stdin()),
            decoder: Some(UTF_8.new_decoder()),
            unfinished: String::new(),
            ready: String::new(),
            taken: 0,
        }
    }

    /// Whether the next line may be a while coming.
    pub fn would_wait(&self) -> bool {
        self.taken == self.ready.len()
    }

    pub fn next_line(&mut self) -> Result<Option<String>, Diagnostic> {
        while let Some(decoder) = self.decoder.as_mut().filter(|_| self.taken == self.ready.len()) {
            let bytes = self.input.fill_buf().map_err(unreadable)?;
            let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
            let (_, read, _) = decoder.decode_to_string(bytes, &mut text, bytes.is_empty());
            let line_end = if bytes.is_empty() {
                self.decoder = None;
                Some(text.len())
            } else {
                text.rfind('\n').map(|at| at + 1)
            };
            self.input.consume(read);
            let (head, tail) = text.split_at(line_end.unwrap_or(text.len()));
            within_limit(self.unfinished.len() + head.len())?;
            self.unfinished.push_str(head);
            if line_end.is_some() {
                let whole = std::mem::replace(&mut self.unfinished, tail.to_owned());
                (self.ready, self.taken) = (tidied(&whole), 0);
            }
        }
        let rest = &self.ready[self.taken..];
        if rest.is_empty() {
            return Ok(None);
        }
        let length = memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len());
        let line = rest[..length].to_owned();
        self.taken += rest.len().min(length + 1);
        if length > CHUNK {
            // A long line is not held twice while it is answered.
            (self.ready, self.taken) = (self.ready[self.taken..].to_owned(), 0);
        }
        refuse_zero_bytes(NAME, line).map(Some)
    }
}
