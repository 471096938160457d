//! Input as people type, paste and save it gives the same answer, and what has two readings gets a message.
#![cfg(feature = "cli")]

use std::fs::{self, File};
use std::process::Command;

use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1252};

/// The exit status, and stdout or else stderr. `input` is both stdin and the file `input`.
fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("input");
    fs::write(&path, input).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_sprague"));
    let output = command.args(arguments).current_dir(&folder).stdin(File::open(path).unwrap()).output().unwrap();
    let said = if output.status.success() { output.stdout } else { output.stderr };
    (output.status.code().unwrap(), String::from_utf8(said).unwrap())
}

const TABLE: &[&str] = &["table", "input", "--to", "9", "--format", "json"];
const TOKENS: &[&str] = &["solve", "graph:input", "a", "é", "--format", "json"];
const RULES: &str = "param S = {1, 4}\nn -> n - k for k in S if k <= n and n != 5\n";
const PDDL: &str = "(define (domain d)\n (:objects ?v)\n (:action take :parameters (?k)\n \
                    :precondition (and (>= ?k 1) (<= ?k 2)) :effect (assign ?v (- ?v ?k))))\n";

/// A call, its input, and how a comment starts there.
const SAMPLES: [(&[&str], &str, Option<&str>); 14] = [
    (TABLE, RULES, Some("#")),
    (TABLE, PDDL, Some(";")),
    (&["solve", "graph:input", "a", "b"], "a -> b\nb -> c\na -> d\n", Some("#")),
    (TOKENS, "from,to\na,b\nb,é\né,d\n", None),
    (&["solve", "hackenbush:input", "1", "--format", "json"], "4 3\n1 2\n2 3\n1 4\n", Some("#")),
    (&["solve", "graph:input", "a"], "digraph {\n a -> b -> \"c d\";\n a -> e [label=\"x\"]\n}\n", Some("//")),
    (&["solve", "node-kayles:input", "--format", "json"], "DQc\n", Some("#")),
    (&["solve", "graph:input", "1"], "1,2,0.5\n2,3,7\n1,4,1\n", Some("#")),
    (&["solve", "cram", "input", "--format", "json"], "..#\n...\n", None),
    (&["solve", "wythoff", "--batch"], "1, 2\n10 12\n", Some("#")),
    (&["judge", "poj2975"], "3\n7 11 13\n0\n", None),
    (&["judge", "poj2960"], "2 2 5\n2\n2 5 12\n3 2 4 7\n0\n", None),
    (&["judge", "cf1558a"], "2\n2 1\n0 5\n", None),
    (&["judge", "take-ab"], "2\n5 1 2\n1 5 99\n", None),
];

fn pasted(text: &str) -> String {
    let signs = [("->", "→"), ("<=", "≤"), (">=", "≥"), ("!=", "≠"), ("-", "−"), ("n", "𝑛"), (" ", "\u{a0}")];
    let text = signs.into_iter().fold(text.to_owned(), |text, (plain, sign)| text.replace(plain, sign));
    let widened = |sign: char| char::from_u32(sign as u32 + 0xfee0).filter(|_| "0123456789,;()".contains(sign));
    text.chars().map(|sign| widened(sign).unwrap_or(sign)).collect()
}

fn variations(text: &str, comment: Option<&str>) -> Vec<Vec<u8>> {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let windows = text.replace('\n', "\r\n");
    let texts = [
        format!("\u{feff}{windows}\u{1a}"),
        text.replace('\n', "\r"),
        format!("\n \n{}\n\t\n", text.replace('\n', " \n")),
        text.trim_end().to_owned(),
        format!("```text\n{text}```\n"),
        text.chars().flat_map(|sign| [sign, '\u{200b}']).collect(),
        text.replace('é', "e\u{301}").replace("\"x\"", "“x”"),
        pasted(text),
    ];
    let mut all: Vec<Vec<u8>> = texts.map(String::into_bytes).into();
    all.extend([
        utf16(&format!("\u{feff}{windows}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
    ]);
    for (encoding, remark) in [(GBK, "取石子，两人轮流"), (SHIFT_JIS, "石取りの表"), (WINDOWS_1252, "café – “déjà”…")]
    {
        all.extend(comment.map(|mark| encoding.encode(&format!("{mark} {remark}\n{text}")).0.into_owned()));
    }
    all
}

#[test]
fn every_kind_of_file_reads_the_same_however_it_was_saved() {
    for (call, text, comment) in SAMPLES {
        let expected = run(call, text);
        assert_eq!(expected.0, 0, "{call:?}: {}", expected.1);
        for variation in variations(text, comment) {
            assert_eq!(run(call, &variation), expected, "{call:?} on {:?}", String::from_utf8_lossy(&variation));
        }
    }
}

#[test]
fn other_ways_to_write_a_file_give_the_same_answer() {
    let batch: &[&str] = &["solve", "wythoff", "--batch"];
    for (call, plain, other) in [
        (TABLE, RULES, "param S = {1, 4}\n𝑛 ➔ 𝑛 – k₁\tfor k₁ ∈ S if 𝑛 ∉ {5}"),
        (TOKENS, "a é\né b\n", "a→é\né->b\n"),
        (TOKENS, "a,b c\nb c,é\n", "a\tb c\nb c\té\n"),
        (batch, "1 2\n3 4\n", "#### pairs\n1 2 #first\n3\t4\t# N/A\n"),
        (batch, "1 2\n3 4\n", "\"1\";\"2\"\n;\n3;4;\n"),
        (batch, "1 2\n3 4\n", "\"1\",\"2\"\n,\n3,4,,\n"),
    ] {
        assert_eq!(run(call, other), (0, run(call, plain).1), "{other}");
    }
}

#[test]
fn pasted_arguments_mean_what_typed_ones_do() {
    for (typed, pasted) in [
        ("solve|nim|1000000007|200000", "solve|nim|10⁹+7|2×10⁵"),
        ("solve|nim|1000", "solve|ｎｉｍ|1\u{200b}000"),
        ("solve|n -> n - k*k for k in 1..n|9", "solve|‘𝑛 → 𝑛 − 𝑘² for 𝑘 in 1…𝑛’|９"),
        ("solve|sub:1..3|9", "solve|“sub：1～3”|9"),
        ("solve|nim|1|+|0.137|5", "solve|nim|1|+|0·137|5"),
        ("solve|cram|2x3", "solve|cram|2×3"),
        (
            "solve|s: text -> s[1..len(s)-1] if len(s) > 0|aé",
            "solve|s: text -> s[1..len(s)-1] if len(s) > 0|“ae\u{301}\u{200b}”",
        ),
        ("table|param k = 1; n -> n - k|--to|9|-p|k=2", "table|param k = 1; n -> n - k|—to|3²|–p|k＝２"),
        ("prove|sub:1,2|--losing|n % 3 <= 0", "prove|sub:1、2|–-losing|𝑛\u{2009}％\u{2009}3\u{200b} ≤ 0"),
    ] {
        let call = |line: &str| run(&line.split('|').chain(["--format", "json"]).collect::<Vec<_>>(), "");
        assert_eq!(call(pasted), (0, call(typed).1), "{pasted}");
    }
}

#[test]
fn what_has_two_readings_or_none_is_refused_with_its_cause() {
    let text_game = "s: text -> s[1..len(s)-1] if len(s) > 0";
    let refused: [(&[&str], &[u8], &str); 17] = [
        (&["solve", "nim", "--batch"], b"3\t#N/A\t3\n", "line 1 of the input: `#N/A`"),
        (&["solve", "nim", "--batch"], b"1\n#DIV/0!\n", "line 2 of the input: `#DIV/0!`"),
        (&["solve", text_game, "--batch"], b"ab,#VALUE!\n", "`#VALUE!`"),
        (&["solve", "nim", "--batch"], b"3\0\n\0", "byte-order mark"),
        (&["judge", "poj2975"], b"\x001\0\n\x001\0\n", "byte-order mark"),
        (TABLE, b"n\0 \0-\0>\0 \x000\0", "byte-order mark"),
        (&["survey", "0.[3]"], b"", "ambiguous"),
        (&["solve", "nim", "100", "000"], b"", "within one number"),
        (&["solve", "sub:1 000", "5"], b"", "within one number"),
        (&["solve", "wythoff", "2×10⁵", "3×10⁵"], b"", "a number or a board"),
        (TABLE, b"n -> n - k for k in {3, 1,000}", "within one number or between two"),
        (&["solve", "input", "a"], b"s: text -> \"\" if s == \"\xe9\"", "not UTF-8"),
        (&["solve", text_game, "--batch"], b"ab\n\xca\xaf\xd7\xd3\n", "line 2"),
        (TOKENS, b"a \xe9\n", "save the file as UTF-8"),
        (TOKENS, b"\x1b[1ma\x1b[0m b\n", "colour code"),
        (TOKENS, b"PK\x03\x04\x14\0\0\0\x08\0a b c d e f g h i j k l", "no text file"),
        (&["solve", "cram", "input"], b". . #\n. . .\n", "only spacing"),
    ];
    for (call, input, cause) in refused {
        let (status, message) = run(call, input);
        assert!(status == 2 && message.contains(cause), "{call:?}: {message}");
    }
}

#[test]
fn codes_from_books_and_cgsuite_have_their_games_values() {
    let thirds = "n -> split(a, b, n - a - b) for a in 1..n for b in 1..n - a - 1";
    for (code, same) in [
        ("·137", "0.137"),
        ("0.[3]", "nim"),
        ("4!.0", "grundy"),
        ("4·3\u{307}", "n -> n - k for k in 1..n; n -> split(i, n - i) for i in 1..n-1"),
        ("8!.", &format!("{thirds} if len({{a, b, n - a - b}}) == 3")),
        ("8?.", &format!("{thirds} if len({{a, b, n - a - b}}) > 1")),
        ("0.[6!]", "n -> n - k for k in 1..n-1; n -> split(a, b) for a in 1..n for b in a+1..n-a-1"),
    ] {
        let table = |game| run(&["table", game, "--to", "40", "--format", "bfile"], "");
        let values = |text: String| text.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n");
        let (found, expected) = (table(code), table(same));
        assert_eq!((found.0, values(found.1)), (0, values(expected.1)), "{code}");
    }
}

#[test]
fn a_batch_takes_labels_with_spaces_or_a_hash() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rooms.csv");
    fs::write(&path, "from,to\nroom # 1,#2\n#2,hall\n").unwrap();
    let (status, answers) =
        run(&["solve", &format!("graph:{}", path.display()), "--batch"], "\"room # 1\"\n#2\n#note\nhall #2 # both\n");
    assert_eq!((status, answers.lines().map(|line| &line[..4]).collect()), (0, vec!["lose", "win ", "win "]));
}
