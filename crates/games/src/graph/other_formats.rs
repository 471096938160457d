//! Formats that are known but not read. Some would pass for an edge list, and give another graph.

use rustc_hash::FxHashSet;
use sprague_core::syntax::MOST_COLUMNS;

use super::file::{has_extension, natural};

/// A format shows within this many bytes at the start.
const OPENING: usize = 1 << 16;

/// How the first line starts, in small letters.
const SIGNATURES: [(&str, &str); 17] = [
    ("*vertices", "Pajek"),
    ("*network", "Pajek"),
    ("*node data", "Netdraw's VNA"),
    ("leda.graph", "LEDA"),
    (">>sparse6<<", "sparse6"),
    (">>digraph6<<", "digraph6"),
    ("nodedef>", "GDF"),
    ("(tlp ", "Tulip's TLP"),
    ("dl n=", "UCINET's DL"),
    ("dl n =", "UCINET's DL"),
    ("33d32945", "SteinLib's STP"),
    ("p cnf ", "a formula in DIMACS CNF"),
    ("@nodes", "LEMON's LGF"),
    ("@startuml", "PlantUML"),
    ("\\begin{tikzpicture}", "TikZ"),
    ("<!doctype html", "HTML"),
    ("<html", "HTML"),
];
const XML_ROOTS: [(&str, &str); 6] = [
    ("<graphml", "GraphML"),
    ("<gexf", "GEXF"),
    ("<gxl", "GXL"),
    ("<svg", "an SVG picture"),
    ("<graph ", "XGMML"),
    ("<?xml", "XML"),
];
/// Nothing in the content tells these from an edge list for certain.
const EXTENSIONS: [(&str, &str); 4] =
    [("adjlist", "an adjacency list"), ("metis", "METIS"), ("lgl", "LGL"), ("tgf", "the Trivial Graph Format")];

/// The name of the file's format, if it is one of these.
pub fn recognised(name: &str, text: &str) -> Option<&'static str> {
    let opening = text[..text.floor_char_boundary(OPENING)].trim().to_ascii_lowercase();
    if opening.starts_with("%%matrixmarket") {
        return Some("Matrix Market");
    }
    let lines: Vec<&str> = content(&opening).collect();
    let first = *lines.first()?;
    let signed = SIGNATURES.into_iter().find(|(start, _)| first.starts_with(start));
    let rooted = || XML_ROOTS.into_iter().find(|(root, _)| first.starts_with('<') && opening.contains(root));
    let named = || EXTENSIONS.into_iter().find(|(extension, _)| has_extension(name, &[extension]));
    (signed.or_else(rooted).or_else(named).map(|(_, format)| format))
        .or_else(|| by_first_lines(&lines))
        .or_else(|| is_trivial_graph_format(&opening).then_some("the Trivial Graph Format"))
        .or_else(|| is_matrix(text).then_some("an adjacency matrix"))
}

fn content(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', '%']))
}

fn by_first_lines(lines: &[&str]) -> Option<&'static str> {
    let first = lines[0];
    let packed = |lines: &[&str]| lines.iter().take(8).flat_map(|line| line.split_whitespace()).collect::<String>();
    let start = packed(lines);
    let is_six_bits =
        |mark| first.strip_prefix(mark).is_some_and(|rest| rest.bytes().all(|b| matches!(b, b'?'..=b'~')));
    let is_preamble = |line: &&&str| line.starts_with("creator") || line.starts_with("version");
    let words: Vec<&str> = first.split_whitespace().collect();
    let starts_with_key = |line: &&str| line.split_whitespace().next().is_some_and(|word| word.ends_with(':'));
    Some(match words[..] {
        _ if packed(&lines[lines.iter().take_while(is_preamble).count()..]).starts_with("graph[") => "GML",
        _ if start.starts_with("{\"") && lines.iter().any(|line| line.contains("\"nodes\"")) => "JSON node-link data",
        _ if ["{\"", "[[", "[{", "[("].iter().any(|opener| start.starts_with(opener))
            || start.starts_with('{') && words[0].ends_with(':') =>
        {
            "JSON or Python data"
        }
        _ if is_six_bits(':') => "sparse6",
        _ if is_six_bits('&') => "digraph6",
        ["graph" | "flowchart", "td" | "tb" | "bt" | "lr" | "rl" | "td;" | "lr;"] => "Mermaid",
        ["dl"] => "UCINET's DL",
        _ if lines.iter().any(|line| ["node_coord_section", "edge_data_section"].contains(line)) => "TSPLIB",
        _ if lines.iter().all(starts_with_key) => "an adjacency list or YAML",
        _ => return None,
    })
}

/// Lines `ID NAME`, a line `#`, and edges between those IDs.
fn is_trivial_graph_format(text: &str) -> bool {
    let Some((vertices, edges)) = text.split_once("\n#\n") else { return false };
    let ids: FxHashSet<&str> = content(vertices).filter_map(|line| line.split_whitespace().next()).collect();
    let joins_ids = |line: &str| line.split_whitespace().take(2).filter(|word| ids.contains(word)).count() == 2;
    ids.len() == content(vertices).count()
        && !content(vertices).any(joins_ids)
        && content(edges).next().is_some()
        && content(edges).all(joins_ids)
}

/// A square of numbers, perhaps below a line with its size, or with the names of its rows and columns.
fn is_matrix(text: &str) -> bool {
    fn cells(line: &str) -> Vec<&str> {
        let separator = ['\t', ';', ','].into_iter().find(|&sign| line.contains(sign)).unwrap_or(' ');
        let cells = line.split(separator).map(|cell| cell.trim_matches([' ', '"']));
        cells.filter(|cell| !cell.is_empty()).take(MOST_COLUMNS).collect()
    }
    let mut rows = content(text).map(cells).peekable();
    let stated = rows.next_if(|row| row.len() == 1).and_then(|row| natural(row[0]));
    let Some(first) = rows.peek().cloned() else { return false };
    let size = first.len();
    // Two numbers above weighted edges are their sizes.
    let may_be_names = size > 2 || size == 2 && natural(first[0]).is_none();
    let has_names = may_be_names && rows.clone().nth(1).is_some_and(|row| row.len() == size + 1 && row[0] == first[0]);
    let rows = rows.skip(usize::from(has_names));
    let is_row = |(at, row): (usize, Vec<&str>)| {
        row.len() == size + usize::from(has_names)
            && (!has_names || first.get(at) == row.first())
            && row[usize::from(has_names)..].iter().all(|cell| cell.parse::<f64>().is_ok())
    };
    if stated.is_some_and(|stated| stated != size as u64)
        || rows.clone().take(size + 1).count() != size
        || !rows.clone().enumerate().all(is_row)
    {
        return false;
    }
    // Two columns are edges, and three may be weighted ones.
    let is = |cell: &str, number: f64| cell.parse() == Ok(number);
    let is_binary = || rows.clone().flatten().all(|cell| is(cell, 0.0) || is(cell, 1.0));
    let has_no_loops = || rows.clone().enumerate().all(|(at, row)| is(row[at], 0.0));
    size > 3 || size > 1 && (has_names || stated.is_some()) || size == 3 && (is_binary() || has_no_loops())
}
