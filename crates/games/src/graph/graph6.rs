//! nauty's graph6: the size, and the upper triangle of the adjacency matrix, at six bits a character.

use sprague_core::budget::Budget;
use sprague_core::game::Halt;

use super::file::{GraphFile, has_extension};

const MARK: &str = ">>graph6<<";
const FIRST: u8 = b'?';
const LAST: u8 = b'~';

/// The number of vertices, and the characters of the matrix, if there are as many as it needs.
fn sized(line: &str) -> Option<(u32, &[u8])> {
    let bytes = Some(line.as_bytes()).filter(|bytes| bytes.iter().all(|byte| (FIRST..=LAST).contains(byte)))?;
    let (size, matrix) = match bytes {
        [LAST, LAST, rest @ ..] => rest.split_at_checked(6)?,
        [LAST, rest @ ..] => rest.split_at_checked(3)?,
        _ => bytes.split_at_checked(1)?,
    };
    let vertices = u32::try_from(size.iter().fold(0, |size, byte| size << 6 | u64::from(byte - FIRST))).ok()?;
    let pairs = u64::from(vertices) * u64::from(vertices.saturating_sub(1)) / 2;
    (matrix.len() as u64 == pairs.div_ceil(6)).then_some((vertices, matrix))
}

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

pub fn is_graph6(name: &str, text: &str) -> bool {
    has_extension(name, &["g6", "graph6"])
        || lines(text).next().is_some_and(|(_, line)| line.starts_with(MARK) || sized(line).is_some())
}

/// Vertices are labelled from 0.
pub fn read(text: &str, file: &mut GraphFile, budget: &Budget) -> Result<(), Halt> {
    let mut lines = lines(text);
    let Some((number, line)) = lines.next() else { return Ok(()) };
    let Some((vertices, matrix)) = sized(line.strip_prefix(MARK).unwrap_or(line)) else {
        let fault = file.fault(number, "this is not graph6");
        return Err(fault.help("it has a character outside `?` to `~`, or the wrong length for its size").into());
    };
    if let Some((number, _)) = lines.next() {
        return Err(file.fault(number, "a graph6 file must hold one graph, but more follows").into());
    }
    file.is_undirected = true;
    let mut bits = matrix.iter().flat_map(|byte| (0..6).rev().map(move |bit| (byte - FIRST) >> bit & 1 == 1));
    for later in 0..vertices {
        budget.check()?;
        file.labels.add(itoa::Buffer::new().format(later), budget)?;
        for (earlier, _) in (0..later).zip(&mut bits).filter(|(_, is_edge)| *is_edge) {
            file.edge(earlier, later, budget)?;
        }
    }
    Ok(())
}
