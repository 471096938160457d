//! Misere quotients, genera and canonical forms as text.

use std::io::{self, Write};

use sprague_core::game::{Game, Int, Shape, abridged, joined};
use sprague_misere::{Element, Quotient};
use sprague_proof::law::Domain;
use sprague_solver::{Component, Description, FoundQuotient, GenusTable};

use super::table_of_rows::csv_cells;
use super::{TableFormat, wrapped};

/// Of a longer list, the text shows only this much.
const MOST_SHOWN: usize = 200;
const PAGE_WIDTH: usize = 110;
const HEAPS_PER_ROW: usize = 10;

fn label(games: &[Game], Component { game, position }: &Component) -> String {
    let shown = abridged(&games[*game].shown(position));
    if games.len() > 1 { format!("{} {shown}", abridged(&games[*game].name)) } else { shown }
}

/// Under a title, with the spaces inside an item kept from breaking a line.
fn section(title: &str, items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().checked_sub(MOST_SHOWN).filter(|&more| more > 0);
    let more = more.map(|more| format!("and {more} more, which --format json lists"));
    let items = items.take(MOST_SHOWN).map(|item| item.replace(' ', "\u{a0}")).chain(more);
    format!("\n{title}:\n{}", wrapped(&joined(items, ", "), "  ").replace('\u{a0}', " "))
}

/// Rows of cells under their headings. Each row starts with its own.
fn grid(rows: &[Vec<String>], indent: &str) -> String {
    let width = |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max().unwrap_or(0);
    let widths = Vec::from_iter((0..rows.first().map_or(0, Vec::len)).map(width));
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate();
        let cells = cells
            .map(|(at, (cell, &width))| if at == 0 { format!("{cell:>width$}") } else { format!("{cell:<width$}") });
        format!("{indent}{}\n", joined(cells, "  ").trim_end())
    };
    rows.iter().map(line).collect()
}

fn heap_rows(first: &Int, cells: &[String], columns: usize) -> Vec<Vec<String>> {
    let header = ["n".to_owned()].into_iter().chain((0..columns.min(cells.len())).map(|offset| format!("+{offset}")));
    let row = |(at, cells): (usize, &[String])| [&[(first + at * columns).to_string()], cells].concat();
    [header.collect()].into_iter().chain(cells.chunks(columns).enumerate().map(row)).collect()
}

pub fn quotient_text(found: &FoundQuotient, games: &[Game]) -> String {
    let (quotient, monoid) = (&found.quotient, found.quotient.monoid());
    let scope = match quotient.heaps() {
        _ if !quotient.cycles().is_empty() => String::new(),
        0 => " of these positions".to_owned(),
        heaps => format!(" of the heaps up to {}", heaps - 1),
    };
    let losing = Vec::from_iter(quotient.losing().map(|element| monoid.name(element)));
    let elements = if losing.len() == 1 { "element" } else { "elements" };
    let (order, count, evidence) = (monoid.order(), losing.len(), found.evidence);
    let mut text =
        format!("The misere quotient{scope} has order {order}, with {count} losing {elements} ({evidence}).\n");
    text += &match &found.first_wild {
        Some(wild) if quotient.heaps() > 0 => {
            format!("It is wild, and the first wild heap is {}.\n", label(games, wild))
        }
        Some(wild) => format!("It is wild: play from {} can reach a wild position.\n", label(games, wild)),
        None => "It is tame: its sums play like misere Nim.\n".to_owned(),
    };
    if order > 1 {
        let relations = monoid.relations().into_iter().map(|(word, least)| format!("{word} = {least}"));
        let title = match &monoid.letters()[..] {
            [letter] => format!("The generator {letter} has the relation"),
            letters => format!("The generators {} have the relations", letters.join(", ")),
        };
        text += &section(&title, relations);
        text += &section("A sum loses exactly when the product of its images is one of", losing.into_iter());
    }
    for game in (0..games.len()).filter(|_| quotient.heaps() > 0) {
        let owner = if games.len() > 1 { format!(" of {}", abridged(&games[game].name)) } else { String::new() };
        text += &pretending_text(quotient, game, &owner);
    }
    if quotient.heaps() == 0 {
        let image = |(component, image): &(Component, Element)| {
            format!("{} -> {}", label(games, component), monoid.name(*image))
        };
        text += &section("The pretending function", found.pretending.iter().map(image));
    }
    if found.growth.len() > 1 {
        let step = |(heap, order): &(Component, usize)| format!("{order} from {}", label(games, heap));
        text += &section("The order, as heaps are added", found.growth.iter().map(step));
    }
    text
}

fn pretending_text(quotient: &Quotient, game: usize, owner: &str) -> String {
    let cycle = quotient.cycles().get(game);
    let period = cycle.map_or(String::new(), |it| format!(", with period {} from heap {}", it.period, it.preperiod));
    let names = Vec::from_iter(quotient.pretending(game).take(MOST_SHOWN).map(|image| quotient.monoid().name(image)));
    let fitting = PAGE_WIDTH / (names.iter().map(String::len).max().unwrap_or(0) + 2);
    let columns = if fitting >= HEAPS_PER_ROW { HEAPS_PER_ROW } else { HEAPS_PER_ROW / 2 };
    let mut text =
        format!("\nThe pretending function{owner}{period}:\n{}", grid(&heap_rows(&0.into(), &names, columns), "  "));
    if quotient.pretending(game).nth(MOST_SHOWN).is_some() {
        text += "  --format json lists the later heaps.\n";
    }
    text + &quotient.reasons().get(game).map_or(String::new(), |reason| wrapped(reason, "  "))
}

/// Why a sum wins or loses. There is one label and one image for each component.
pub(super) fn product_text(quotient: &Quotient, images: &[Element], labels: impl Iterator<Item = String>) -> String {
    const MOST_ROWS: usize = 32;
    let (monoid, product) = (quotient.monoid(), quotient.product(images));
    let verdict = if quotient.loses(product) { "losing" } else { "not losing" };
    let rows =
        labels.zip(images).filter(|_| images.len() <= MOST_ROWS).map(|(label, &image)| vec![label, monoid.name(image)]);
    let rows = Vec::from_iter(
        rows.chain([vec!["product".to_owned(), format!("{}, which is {verdict}", monoid.name(product))]]),
    );
    format!("In the misere quotient, of order {}, the images multiply:\n{}", monoid.order(), grid(&rows, "  "))
}

pub fn description_text(described: &Description) -> String {
    let Description { grundy, misere, evidence, is_tame, canonical } = described;
    let mut text = format!("Genus {described} ({evidence}).\n");
    let fate = if misere[0].is_zero() { "loses" } else { "wins" };
    text += &format!("The Grundy value is {grundy}, and the misere Grundy value {}: ", misere[0]);
    text += &format!("in misere play, the player to move {fate}.\n");
    text += match is_tame {
        Some(true) => "It is tame.\n",
        Some(false) => "It is wild.\n",
        None => "Whether it is tame is undecided.\n",
    };
    text + &match canonical {
        Some(form) => {
            let written = form.text.as_deref().unwrap_or("too long to show");
            format!("Its canonical form, with birthday {}, is {written}.\n", form.birthday)
        }
        None => "Its canonical form is out of reach.\n".to_owned(),
    }
}

/// Heaps go in rows, and tuples in rows of their last coordinate.
pub fn write_genus_table(out: &mut dyn Write, table: &GenusTable, game: &Game, format: TableFormat) -> io::Result<()> {
    let is_board = game.shape().arity().is_none();
    let axes = if is_board { vec!["rows".to_owned(), "columns".to_owned()] } else { Domain::of(game).coordinates };
    let TableFormat::Text(style) = format else {
        writeln!(out, "{},genus", axes.join(","))?;
        return (0..).zip(&table.cells).try_for_each(|(at, cell)| {
            writeln!(
                out,
                "{},{}",
                csv_cells(&table.position(at)),
                cell.as_ref().map_or(String::new(), ToString::to_string)
            )
        });
    };
    let last = &table.from + (table.side - 1);
    writeln!(out, "Genera for {} from {} to {last} ({})", axes.join(", "), table.from, table.evidence)?;
    let cells =
        Vec::from_iter(table.cells.iter().map(|cell| cell.as_ref().map_or("-".to_owned(), ToString::to_string)));
    let mut rows = match game.shape() {
        Shape::Heap => {
            heap_rows(&table.from, &cells, style.wrap.map_or(HEAPS_PER_ROW, |wrap| wrap.min(table.side) as usize))
        }
        _ => {
            let header = [String::new()].into_iter().chain((0..table.side).map(|at| (&table.from + at).to_string()));
            let row = |(at, cells): (u64, &[String])| {
                let first = table.position(at * table.side);
                [&[joined(&first.numbers()[..table.arity - 1], ",")], cells].concat()
            };
            [header.collect()].into_iter().chain((0..).zip(cells.chunks(table.side as usize)).map(row)).collect()
        }
    };
    rows[0][0] = axes.join(",");
    write!(out, "{}", grid(&rows, ""))
}
