//! Cram: a move covers two neighbouring free cells. A position is `5x7`, or rows such as `..#/...`.

use std::fmt;

use sprague_core::budget::{Budget, Meter, Stop};
use sprague_core::game::{
    Diagnostic, Halt, Int, IntExt, Notation, Position, Ruleset, Shape, Status, Visitor, abridged, joined,
};
use sprague_core::syntax::{parse_rectangle, plain_text, unquoted};

const FREE: &str = ".oO";
const COVERED: &str = "#xX ";
const ROW_ENDS: &str = "/\n";
/// Larger boards are known only by their sides.
const MOST_DRAWN_CELLS: usize = 1 << 16;

/// A row and a column.
pub type Cell = (usize, usize);

pub struct Cram;

/// Whether a word could be nothing but a drawn board.
pub fn is_drawing(word: &str) -> bool {
    word.contains(['.', '/'])
        && word.chars().all(|sign| [FREE, COVERED, ROW_ENDS].iter().any(|signs| signs.contains(sign)))
}

/// The cell that is written as `r2c3`, counted from 1.
pub fn parse_cell(word: &str) -> Option<Cell> {
    let (row, column) = word.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
    let index = |number: &str| number.parse::<usize>().ok()?.checked_sub(1);
    index(row).zip(index(column))
}

#[derive(Clone, PartialEq, Eq)]
pub struct Drawing {
    pub rows: usize,
    pub columns: usize,
    is_free: Vec<bool>,
}

pub enum Layout {
    Drawn(Drawing),
    /// A rectangle that is too large to draw.
    Sides(Int, Int),
}

impl Layout {
    pub fn of(position: &Position) -> Result<Layout, Diagnostic> {
        let text = if let Position::Text(text) = position { text.as_str() } else { "" };
        if let Some((rows, columns)) = parse_rectangle(text)? {
            let (rows, columns) = if (&rows * &columns).is_zero() { (Int::ZERO, Int::ZERO) } else { (rows, columns) };
            let sides = rows.to_usize().zip(columns.to_usize());
            return Ok(match sides.filter(|(rows, columns)| rows.saturating_mul(*columns) <= MOST_DRAWN_CELLS) {
                Some((rows, columns)) => Layout::Drawn(Drawing { rows, columns, is_free: vec![true; rows * columns] }),
                None => Layout::Sides(rows, columns),
            });
        }
        let lines: Vec<&str> = text.split(|sign| ROW_ENDS.contains(sign)).collect();
        let (rows, columns) = (lines.len(), lines.iter().map(|line| line.len()).max().unwrap_or(0));
        if rows.saturating_mul(columns) > MOST_DRAWN_CELLS {
            return Err(Diagnostic::new(format!("a drawn board may have at most {MOST_DRAWN_CELLS} cells")));
        }
        let mut is_free = vec![false; rows * columns];
        for (row, line) in lines.iter().enumerate() {
            for (column, sign) in line.chars().enumerate() {
                if !FREE.contains(sign) && !COVERED.contains(sign) {
                    let message = format!("`{}` is no board: row {} has `{sign}`", abridged(text), row + 1);
                    return Err(Diagnostic::new(message).help(Cram.description()));
                }
                is_free[row * columns + column] = FREE.contains(sign);
            }
        }
        Ok(Layout::Drawn(Drawing { rows, columns, is_free }))
    }
}

impl Drawing {
    fn is_free(&self, (row, column): Cell) -> bool {
        row < self.rows && column < self.columns && self.is_free[row * self.columns + column]
    }

    fn free_cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.is_free.len()).filter(|&at| self.is_free[at]).map(|at| (at / self.columns, at % self.columns))
    }

    pub fn neighbours(&self, (row, column): Cell) -> impl Iterator<Item = Cell> {
        let around =
            [(row.wrapping_sub(1), column), (row, column.wrapping_sub(1)), (row, column + 1), (row + 1, column)];
        around.into_iter().filter(|&cell| self.is_free(cell))
    }

    fn dominoes(&self) -> impl Iterator<Item = [Cell; 2]> {
        self.free_cells()
            .flat_map(|cell| self.neighbours(cell).filter(move |&next| next > cell).map(move |next| [cell, next]))
    }

    pub fn covering(&self, domino: [Cell; 2]) -> Position {
        let mut after = self.clone();
        domino.into_iter().for_each(|(row, column)| after.is_free[row * self.columns + column] = false);
        Position::Text(after.to_string())
    }

    /// The cells of each connected region that has room for a domino. A path comes in order from one end.
    pub fn regions(&self) -> Vec<Vec<Cell>> {
        let (mut is_seen, mut regions) = (vec![false; self.is_free.len()], Vec::new());
        let mut is_new = |(row, column): Cell| !std::mem::replace(&mut is_seen[row * self.columns + column], true);
        let ends = self.free_cells().filter(|&cell| self.neighbours(cell).count() == 1);
        for root in ends.chain(self.free_cells()) {
            let (mut cells, mut done) = (Vec::from_iter(is_new(root).then_some(root)), 0);
            while let Some(&cell) = cells.get(done) {
                done += 1;
                cells.extend(self.neighbours(cell).filter(|&next| is_new(next)));
            }
            regions.extend((cells.len() > 1).then_some(cells));
        }
        regions
    }

    /// If a half turn maps the free cells to themselves: the free cells that it fixes or takes to a neighbour.
    pub fn centre(&self) -> Option<Vec<Cell>> {
        let rows = self.free_cells().map(|cell| cell.0).min()? + self.free_cells().map(|cell| cell.0).max()?;
        let columns = self.free_cells().map(|cell| cell.1).min()? + self.free_cells().map(|cell| cell.1).max()?;
        let is_central = |&(row, column): &Cell| (2 * row).abs_diff(rows) + (2 * column).abs_diff(columns) <= 1;
        let is_symmetric = self.free_cells().all(|(row, column)| self.is_free((rows - row, columns - column)));
        is_symmetric.then(|| self.free_cells().filter(is_central).collect())
    }
}

impl fmt::Display for Drawing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |cells: &[bool]| cells.iter().map(|&is_free| if is_free { '.' } else { '#' }).collect::<String>();
        f.write_str(&self.is_free.chunks(self.columns.max(1)).map(row).collect::<Vec<_>>().join("/"))
    }
}

impl Ruleset for Cram {
    fn shape(&self) -> Shape {
        Shape::Text
    }

    fn status(&self, _: &Position, _: &mut Meter) -> Result<Status, Halt> {
        Ok(Status::Open)
    }

    fn each_option(&self, position: &Position, meter: &mut Meter, visit: &mut Visitor) -> Result<(), Halt> {
        let Layout::Drawn(board) = Layout::of(position)? else { return Err(Stop::Memory.into()) };
        board.dominoes().try_for_each(|domino| {
            meter.spend(board.is_free.len() as u64)?;
            visit(&[board.covering(domino)])
        })
    }

    fn notation(&self) -> Option<&dyn Notation> {
        Some(self)
    }
}

impl Notation for Cram {
    fn description(&self) -> &'static str {
        "a board such as 5x7, or rows such as ..#/... with `.` for a free cell and `#` for a covered one"
    }

    fn move_description(&self) -> &'static str {
        "A move covers two neighbouring free cells with a domino."
    }

    fn may_name_file(&self, word: &str) -> bool {
        !is_drawing(word)
    }

    fn read(&self, word: &str) -> Result<Vec<Position>, Halt> {
        if let Some((rows, columns)) = parse_rectangle(unquoted(word))? {
            return Ok(vec![Position::Text(format!("{rows}x{columns}"))]);
        }
        let plain = joined(plain_text(unquoted(word)).lines().map(str::trim_end), "\n");
        let drawn = plain.trim_matches('\n');
        let rows = drawn.split(|sign| ROW_ENDS.contains(sign));
        let is_spaced = |row: &str| row.trim().chars().skip(1).step_by(2).all(|sign| sign == ' ');
        if rows.clone().any(|row| row.trim().contains(' ')) && rows.clone().all(is_spaced) {
            let fault = Diagnostic::new("the spaces in this board could be covered cells or only spacing");
            return Err(fault.help("leave them out, or write `#` for a covered cell").into());
        }
        match Layout::of(&Position::Text(drawn.to_owned()))? {
            // The other convention draws a shape in `#`, which must not pass for a full board.
            Layout::Drawn(board) if board.is_free.contains(&true) => Ok(vec![Position::Text(board.to_string())]),
            _ => Err(Diagnostic::new(format!("`{}` has no free cell", abridged(word))).help(self.description()).into()),
        }
    }

    fn after(&self, from: &Position, action: &str, _: &Budget) -> Result<Option<Vec<Position>>, Halt> {
        let cells: Vec<Cell> = action.split([' ', ',', '-']).filter_map(parse_cell).collect();
        let Layout::Drawn(board) = Layout::of(from)? else { return Err(Stop::Memory.into()) };
        let cause = match (&cells[..], cells.iter().find(|&&cell| !board.is_free(cell))) {
            ([], _) => return Ok(None),
            (_, Some((row, column))) => format!("r{}c{} is no free cell", row + 1, column + 1),
            (&[first, second], _) if board.neighbours(first).any(|cell| cell == second) => {
                return Ok(Some(vec![board.covering([first, second])]));
            }
            _ => "a domino covers two neighbouring cells".to_owned(),
        };
        Err(Diagnostic::new(cause).help("write a move as in `cover r1c1 r1c2`").into())
    }

    fn action(&self, from: &Position, to: &[Position]) -> Option<String> {
        let ([to], Layout::Drawn(before)) = (to, Layout::of(from).ok()?) else { return None };
        let Layout::Drawn(after) = Layout::of(to).ok()? else { return None };
        let covered = before.free_cells().filter(|&cell| !after.is_free(cell));
        let names: Vec<String> = covered.map(|(row, column)| format!("r{}c{}", row + 1, column + 1)).collect();
        Some(format!("cover {}", names.join(" and ")))
    }
}
