//! Edge lists: two labels on each line, as contests, spreadsheets and graph libraries write them.

mod header;
mod layout;
mod rows;

use sprague_core::budget::Budget;
use sprague_core::game::{Diagnostic, Halt, abridged};
use sprague_core::syntax::refuse_error_cell;

use self::header::Opening;
use self::layout::{Columns, Ends, Layout};
use self::rows::{Row, SEPARATORS, all_rows, is_comment, rows};
use super::file::{GraphFile, Header, natural};

/// These start a comment, or else a label.
const MARKS: [char; 2] = ['#', '%'];

pub fn read(text: &str, header: Header, file: &mut GraphFile, budget: &Budget) -> Result<(), Halt> {
    let opening = Opening::of(text, header, file)?;
    let mut meter = budget.meter();
    let edges = rows(text).skip(opening.skipped).filter(|(_, row)| Some(*row) != opening.names);
    for (index, (number, row)) in edges.enumerate() {
        meter.spend(16)?;
        let Some(ends) = opening.layout.and_then(|layout| layout.edge(row)) else {
            let may_be_header = header == Header::Guess && opening.skipped == 0 && index <= 1;
            return Err(no_edge((number, row), opening.layout, may_be_header, file).into());
        };
        add_edge(&ends, number, file, budget)?;
        if index == 0 && opening.layout.is_some_and(|layout| layout.columns == Columns::Weighted) {
            file.remark(number, "the third column is read as a weight, and ignored");
        }
    }
    if text.contains(MARKS) {
        review_comments(text, &opening, file, budget)?;
    }
    remark_on_equal_numbers(file);
    if let Some(vertices) = opening.vertices {
        // Vertices that no edge touches exist too.
        file.numbered_vertices(file.labels.find("0").is_none().into(), vertices, budget)?;
    }
    Ok(())
}

fn add_edge([from, to]: &Ends, number: usize, file: &mut GraphFile, budget: &Budget) -> Result<(), Halt> {
    for end in [from, to].into_iter().filter(|end| end.text.starts_with('#')) {
        // Another cell follows, as far as `#####` is concerned.
        refuse_error_cell(&format!("{},", end.text), 0).map_err(|fault| file.placed(number, fault))?;
    }
    let (from, to) = (file.vertex(from, number, budget)?, file.vertex(to, number, budget)?);
    Ok(file.edge(from, to, budget)?)
}

/// A spreadsheet or a data frame may write one column's whole numbers as `7.0` or `7.00E+00`.
fn remark_on_equal_numbers(file: &mut GraphFile) {
    let labels = (0..file.labels.len() as u32).map(|vertex| file.labels.name(vertex));
    let twins = labels.filter(|label| label.contains('.')).find_map(|label| {
        let whole = label.parse::<f64>().ok().filter(|number| number.fract() == 0.0)?.to_string();
        file.labels.find(&whole).map(|_| format!("`{whole}` and `{}`", abridged(label)))
    });
    file.remarks.extend(twins.map(|twins| format!("{}: {twins} are two vertices, since labels are text", file.name)));
}

/// Once the other labels are known, they tell a marked label from a comment.
fn review_comments(text: &str, opening: &Opening, file: &mut GraphFile, budget: &Budget) -> Result<(), Halt> {
    let mut has_marked_labels = (0..file.labels.len() as u32).any(|vertex| file.labels.name(vertex).starts_with(MARKS));
    // Otherwise `#from #to` is a header that was made a comment.
    let has_no_such_header = opening.names.is_some() || file.edges.is_empty();
    let (mut meter, mut has_remarked) = (budget.meter(), false);
    for (number, row) in all_rows(text).filter(|(_, row)| row.contains(MARKS)) {
        meter.spend(16)?;
        let layout = opening.layout.or_else(|| Layout::of_edges([(number, row)].into_iter(), false));
        let ends = layout.and_then(|layout| layout.edge(row));
        if !is_comment(row) {
            if let Some(ends) = ends.filter(|_| opening.names.is_none()) {
                refuse_trailing_comment(&ends, number, file)?;
            }
            continue;
        }
        refuse_error_cell(row.trim_start(), 0).map_err(|fault| file.placed(number, fault))?;
        let is_marked =
            |label: &str| label.strip_prefix(MARKS).is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        let Some(ends) = ends.filter(|[from, _]| is_marked(&from.text)) else { continue };
        let [from_is_known, to_is_known] = ends.each_ref().map(|end| file.labels.find(&end.text).is_some());
        let to_is_marked = is_marked(&ends[1].text);
        if from_is_known || has_marked_labels && (to_is_known || to_is_marked) || has_no_such_header && to_is_marked {
            add_edge(&ends, number, file, budget)?;
            has_marked_labels = true;
        } else if (opening.names.is_some() || has_marked_labels || to_is_marked || to_is_known)
            && !std::mem::replace(&mut has_remarked, true)
        {
            file.remark(number, "read as a comment; if it is an edge, put its first label in quotes");
        }
    }
    Ok(())
}

/// CSV has no comments after a cell, but `1,2 # note` hardly means a vertex `2 # note`.
fn refuse_trailing_comment([_, to]: &Ends, number: usize, file: &GraphFile) -> Result<(), Diagnostic> {
    let before = to.text.split_once(" #").map(|(before, _)| before.trim_end()).filter(|_| !to.is_quoted);
    if before.is_some_and(|label| natural(label).is_some() || file.labels.find(label).is_some()) {
        let fault = file.fault(number, format!("`{}` could be a label, or a label and a comment", abridged(&to.text)));
        return Err(fault.help("put such a label in quotes, or the comment on a line of its own"));
    }
    Ok(())
}

fn no_edge((number, row): Row, layout: Option<Layout>, may_be_header: bool, file: &GraphFile) -> Diagnostic {
    if let Err(fault) = row.match_indices('#').try_for_each(|(at, _)| refuse_error_cell(row, at)) {
        return file.placed(number, fault);
    }
    let separators = layout.as_ref().map_or(&SEPARATORS[..], |layout| std::slice::from_ref(&layout.separator));
    let fields = separators.iter().filter_map(|separator| separator.fields(row)).map(|fields| fields.len()).max();
    let advice = match (fields.filter(|_| !row.contains('\n')), layout.map(|layout| layout.columns)) {
        (None, _) => "a quote is not closed",
        (_, Some(Columns::Named(..))) => "a row needs both labels, and no more cells than the header has",
        (Some(3..), _) | (_, Some(Columns::Weighted)) => {
            "an edge is two labels, with a weight on every line or on none, and an adjacency list is not read; a \
             header such as `from,to,note` can name other columns"
        }
        _ => "an edge is two labels, separated as on the lines above; DOT can also give a vertex that has no edge",
    };
    let skipping = if may_be_header { "; `-p header=yes` skips the first line" } else { "" };
    file.fault(number, format!("`{}` is not an edge", abridged(row.trim()))).help(format!("{advice}{skipping}"))
}
