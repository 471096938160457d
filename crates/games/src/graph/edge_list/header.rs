//! Tells a first row that names columns or sizes from one that is an edge.

use sprague_core::game::{Diagnostic, abridged};
use sprague_core::syntax::Field;

use super::layout::{Columns, Ends, Layout, is_number};
use super::rows::{Row, SEPARATING_SIGNS, SEPARATORS, Separator, made_plain, rows};
use crate::graph::file::{GraphFile, Header, has_extension, natural};

const FROM_NAMES: [&str; 6] = ["from", "source", "src", "parent", "node1", "vertex1"];
const TO_NAMES: [&str; 8] = ["to", "target", "dst", "dest", "destination", "child", "node2", "vertex2"];
/// These are likely labels too, so they name a column only if no edge has them.
const LOOSE_FROM_NAMES: [&str; 3] = ["start", "begin", "origin"];
const LOOSE_TO_NAMES: [&str; 2] = ["end", "finish"];
/// As in `source_id` and `FromNodeId`.
const NAME_ENDINGS: [&str; 6] = ["", "id", "node", "nodeid", "vertex", "name"];
/// A header may stand below this many lines of title.
const MOST_TITLE_LINES: usize = 8;
const OVERRIDE: &str = "give `-p header=no` if it is an edge";

/// What the start of a file says about the rest.
pub struct Opening<'a> {
    /// The rows before the first edge.
    pub skipped: usize,
    /// `None` if the row after those is no edge.
    pub layout: Option<Layout>,
    /// The row that names the columns. Files that were joined have it again.
    pub names: Option<&'a str>,
    pub vertices: Option<u64>,
}

impl<'a> Opening<'a> {
    pub fn of(text: &'a str, header: Header, file: &mut GraphFile) -> Result<Self, Diagnostic> {
        let is_csv = has_extension(&file.name, &["csv", "tsv"]);
        let after = |skipped| {
            let layout = Layout::of_edges(rows(text).skip(skipped), is_csv);
            Opening { skipped, layout, names: None, vertices: None }
        };
        if header != Header::Absent
            && let Some(opening) = Opening::with_names(text, file)
        {
            return Ok(opening);
        }
        // Excel's hint at the delimiter.
        let hints = rows(text).take(1).filter(|(_, row)| row.starts_with("sep=")).count();
        let Some((number, first)) = rows(text).nth(hints) else { return Ok(after(hints)) };
        let (rest, sizes) = (rows(text).skip(hints + 1), sizes(first));
        match header {
            Header::Absent => return Ok(after(hints)),
            Header::Present => {
                let (names, vertices) = (sizes.is_none().then_some(first), sizes.map(|sizes| sizes.0));
                return Ok(Opening { names, vertices, ..after(hints + 1) });
            }
            Header::Guess => {}
        }
        if let Some((vertices, edges)) = sizes.filter(|&sizes| sizes_fit(sizes, rest.clone(), after(hints + 1).layout))
        {
            file.remark(number, &format!("read as a header, for {vertices} vertices and {edges} edges; {OVERRIDE}"));
            return Ok(Opening { vertices: Some(vertices), ..after(hints + 1) });
        }
        let opening = after(hints);
        if opening.layout.is_some_and(|layout| may_be_names(first, rest, layout, is_csv)) {
            let first = abridged(first.trim());
            let cause =
                format!("`{first}` is ambiguous: its words occur nowhere else, so it could be a header or an edge");
            return Err(file
                .fault(number, cause)
                .help("give `-p header=yes` to skip it, or `-p header=no` for an edge"));
        }
        Ok(opening)
    }

    fn with_names(text: &'a str, file: &mut GraphFile) -> Option<Self> {
        let mut candidates = rows(text).take(MOST_TITLE_LINES + 1).enumerate();
        let (titles, (number, row), (layout, is_loose)) =
            candidates.find_map(|(titles, row)| Some((titles, row, named_layout(row.1)?)))?;
        if rows(text).take(titles).any(|(_, title)| layout.edge(title).is_some()) {
            return None;
        }
        let others = rows(text).skip(titles + 1).filter(|(_, other)| *other != row);
        let are_labels = recur(&layout.edge(row)?, others.clone(), layout);
        if is_loose && (are_labels || others.clone().next().is_none()) {
            return None;
        }
        if is_loose || are_labels {
            file.remark(number, &format!("read as a header; {OVERRIDE}"));
        }
        Some(Opening { skipped: titles + 1, layout: Some(layout), names: Some(row), vertices: None })
    }
}

/// The layout that a row of known names gives, and whether one of them is a loose one.
fn named_layout(row: &str) -> Option<(Layout, bool)> {
    SEPARATORS.into_iter().find_map(|separator| {
        let letters = |field: &Field| made_plain(&field.text).to_lowercase().replace([' ', '_', '-', '.'], "");
        // Only an edge has attributes.
        let fields = separator.fields(row).filter(|fields| fields.iter().all(|field| !field.text.starts_with('{')))?;
        let names: Vec<String> = fields.iter().map(letters).collect();
        let position = |known: &[&str]| {
            let with = |ending| {
                names.iter().position(|name| name.strip_suffix(ending).is_some_and(|stem| known.contains(&stem)))
            };
            NAME_ENDINGS.into_iter().find_map(with)
        };
        let column = |usual, loose| position(usual).map(|at| (at, false)).or_else(|| Some((position(loose)?, true)));
        let (from, to) = (column(&FROM_NAMES, &LOOSE_FROM_NAMES)?, column(&TO_NAMES, &LOOSE_TO_NAMES)?);
        Some((Layout { separator, columns: Columns::Named([from.0, to.0], names.len()) }, from.1 || to.1))
    })
}

/// Whether an edge in these rows has one of the words as a label.
fn recur<'a>(words: &Ends, mut rows: impl Iterator<Item = Row<'a>>, layout: Layout) -> bool {
    let words = words.each_ref().map(|word| made_plain(&word.text));
    let is_word = |end: &Field| words.contains(&made_plain(&end.text));
    rows.any(|(_, row)| {
        let may_have = !row.is_ascii() || row.contains('"') || words.iter().any(|word| row.contains(&**word));
        may_have && layout.edge(row).is_some_and(|ends| ends.iter().any(is_word))
    })
}

/// Whether the first row is two words that no edge has, in CSV or above edges between numbers.
fn may_be_names<'a>(first: &str, rest: impl Iterator<Item = Row<'a>> + Clone, layout: Layout, is_csv: bool) -> bool {
    let is_word = |end: &Field| end.text.contains(char::is_alphabetic) && !is_number(end);
    let has = |row, test: fn(&Ends) -> bool| layout.edge(row).is_some_and(|ends| test(&ends));
    let is_table = is_csv || layout.separator != Separator::Blanks;
    // A data frame numbers its columns from 0.
    let are_names = |ends: &Ends| {
        layout.columns == Columns::Pair && ends.iter().all(is_word)
            || is_table
                && ends.each_ref().map(|end| &*end.text) == ["0", "1"]
                && rest.clone().all(|(_, row)| has(row, |ends| !ends.iter().any(is_number)))
    };
    !first.contains('{')
        && layout.edge(first).is_some_and(|ends| are_names(&ends) && !recur(&ends, rest.clone(), layout))
        && rest.clone().next().is_some()
        && rest
            .into_iter()
            .all(|(_, row)| if is_table { has(row, |_| true) } else { has(row, |ends| ends.iter().all(is_number)) })
}

/// The numbers of vertices and edges in a first row `n m`, or `n` for a tree.
fn sizes(row: &str) -> Option<(u64, u64)> {
    if let Some(vertices) =
        natural(row.trim_matches(|sign: char| sign.is_whitespace() || SEPARATING_SIGNS.contains(&sign)))
    {
        return Some((vertices, vertices.checked_sub(1)?));
    }
    let layout = Layout::of_edges([(0, row)].into_iter(), false).filter(|layout| layout.columns == Columns::Pair)?;
    let [vertices, edges] = layout.edge(row).filter(|_| !row.contains('{'))?;
    natural(&vertices.text).zip(natural(&edges.text))
}

fn sizes_fit<'a>(
    (vertices, edges): (u64, u64),
    rest: impl Iterator<Item = Row<'a>> + Clone,
    layout: Option<Layout>,
) -> bool {
    let is_vertex = |end: &Field| natural(&end.text).is_some_and(|label| label <= vertices);
    let is_edge = |(_, row)| layout.and_then(|layout| layout.edge(row)).is_some_and(|ends| ends.iter().all(is_vertex));
    rest.clone().count() as u64 == edges && rest.into_iter().all(is_edge)
}
