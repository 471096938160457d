//! Where the two ends of an edge stand in a row.

use sprague_core::syntax::{Field, plain};

use super::rows::{Row, SEPARATING_SIGNS, SEPARATORS, Separator, made_plain};
use crate::graph::file::natural;

/// Of several layouts that fit the first row, the one is taken that fits most of this many.
const ROWS_TRIED: usize = 256;

pub type Ends<'a> = [Field<'a>; 2];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Columns {
    /// Two labels, and perhaps the attributes that NetworkX writes.
    Pair,
    /// Two labels and a number.
    Weighted,
    /// Where a header puts the two ends, and how many columns it has.
    Named([usize; 2], usize),
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub separator: Separator,
    pub columns: Columns,
}

/// With a decimal point or a decimal comma.
pub fn is_number(field: &Field) -> bool {
    let text = made_plain(&field.text);
    text.parse::<f64>().is_ok() || text.replacen(',', ".", 1).parse::<f64>().is_ok()
}

impl Layout {
    /// The layout of rows that have no header. `is_csv` says that the file's name calls it so.
    pub fn of_edges<'a>(rows: impl Iterator<Item = Row<'a>> + Clone, is_csv: bool) -> Option<Layout> {
        let (_, first) = rows.clone().next()?;
        let layouts = SEPARATORS
            .into_iter()
            .flat_map(|separator| [Columns::Pair, Columns::Weighted].map(|columns| Layout { separator, columns }));
        let ranked = layouts.filter_map(|layout| {
            let ends = layout.strict_edge(first).filter(|ends| ends.iter().all(is_whole))?;
            let edges: Vec<Ends> = rows.clone().take(ROWS_TRIED).map_while(|(_, row)| layout.edge(row)).collect();
            if layout.columns == Columns::Weighted && has_filler(&edges) {
                return None;
            }
            // In `0,0 0,1`, `0 1 2,5` and `a b {'x': 1, 'y': 2}`, the commas divide no columns.
            let marks = ends.map(|end| end.text.matches(|sign| matches!(plain(sign), ',' | ';')).count());
            let is_evident = match layout.separator {
                Separator::Csv(delimiter) => delimiter.sign() == '\t',
                Separator::Blanks => marks[0] == marks[1] && !(is_csv && first.contains([',', ';'])),
            };
            Some((layout, (edges.len(), is_evident)))
        });
        ranked.min_by_key(|&(_, rank)| std::cmp::Reverse(rank)).map(|(layout, _)| layout)
    }

    pub fn edge(self, row: &str) -> Option<Ends<'_>> {
        self.strict_edge(row).or_else(|| {
            // Two numbers are an edge whatever stands between them.
            let mut parts = row.split(|sign| SEPARATING_SIGNS.contains(&plain(sign))).filter(|part| !part.is_empty());
            let ends = [parts.next()?, parts.next()?];
            let is_edge = parts.next().is_none() && ends.iter().all(|end| natural(end).is_some());
            (is_edge && self.columns == Columns::Pair)
                .then(|| ends.map(|end| Field { text: end.into(), is_quoted: false }))
        })
    }

    fn strict_edge(self, row: &str) -> Option<Ends<'_>> {
        let mut fields = self.separator.fields(row)?;
        let first = fields.iter().take_while(|field| field.text.is_empty()).count();
        let (columns, width) = match self.columns {
            Columns::Named(ends, width) => (ends, width),
            Columns::Pair => ([first, first + 1], first + 2),
            Columns::Weighted => {
                ([first, first + 1], fields.get(first + 2).is_some_and(is_number).then_some(first + 3)?)
            }
        };
        // Only attributes or a comment may follow.
        if fields.get(width).is_some_and(|extra| !extra.text.starts_with('{') && !extra.text.starts_with("# ")) {
            return None;
        }
        // A line end comes from a quote that was not closed, and `1, 2` from a list of neighbours.
        let is_list = |field: &Field| {
            self.separator == Separator::Blanks
                && !field.is_quoted
                && field.text.contains(' ')
                && !field.text.contains(['(', '[', '{'])
        };
        let is_label = |field: &Field| !field.text.is_empty() && !field.text.contains('\n') && !is_list(field);
        let [from, to] = columns.map(|column| fields.get_mut(column).map(std::mem::take).filter(is_label));
        Some([from?, to?])
    }
}

/// Whether one word stands before or between two numbers on every row, as in `edge 1 2`, `1 -- 2` or `1 to 2`.
/// The last of those numbers is no weight.
fn has_filler(edges: &[Ends]) -> bool {
    [(0, 1), (1, 0)].into_iter().any(|(filler, other)| {
        let fills = |ends: &Ends| ends[filler] == edges[0][filler] && !is_number(&ends[filler]);
        edges.iter().all(|ends| fills(ends) && natural(&ends[other].text).is_some())
    })
}

/// Whether a label is no piece of something that the separator should not have cut.
fn is_whole(label: &Field) -> bool {
    let text = made_plain(&label.text);
    let count = |sign: char| text.matches(sign).count();
    label.is_quoted
        || !text.starts_with([',', ';'])
            && !text.ends_with([',', ';'])
            && !text.contains(" -> ")
            && !text.starts_with("# ")
            && (count('"') % 2 == 0 || !text.starts_with('"'))
}
