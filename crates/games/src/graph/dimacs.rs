//! DIMACS: a line `p edge VERTICES EDGES`, and then `e u v` for each edge or `a u v` for each arc.
//! The PACE challenges write the same without the letters. Weights and the lines about vertices are dropped.

use sprague_core::budget::Budget;
use sprague_core::game::{Halt, abridged};

use super::file::{GraphFile, natural};

const PROBLEM: &str = "`p edge VERTICES EDGES`";

/// The lines that are neither empty nor comments, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_comment = |word: &str| {
        word.strip_prefix('c').is_some_and(|rest| rest.chars().all(|sign| "-=*".contains(sign)))
            || word.starts_with(['#', '%'])
    };
    (1..).zip(text.lines()).filter(move |(_, line)| !line.split_whitespace().next().is_none_or(is_comment))
}

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().take(5).collect()
}

fn sizes(line: &str) -> Option<(u64, u64)> {
    match words(line)[..] {
        ["p", problem, vertices, edges, ..] if natural(problem).is_none() => natural(vertices).zip(natural(edges)),
        _ => None,
    }
}

/// Without its first line, such a file could pass for weighted edges that all start at the vertex `e`.
pub fn is_dimacs(text: &str) -> bool {
    let is_edge = |line| matches!(words(line)[..], ["e", from, to] if natural(from).and(natural(to)).is_some());
    lines(text).next().is_some_and(|(_, first)| sizes(first).is_some() || lines(text).all(|(_, line)| is_edge(line)))
}

/// Vertices are labelled from 1.
pub fn read(text: &str, file: &mut GraphFile, budget: &Budget) -> Result<(), Halt> {
    let (mut lines, mut meter) = (lines(text), budget.meter());
    let Some((first_number, first)) = lines.next() else { return Ok(()) };
    let (vertices, edges) =
        sizes(first).ok_or_else(|| file.fault(first_number, format!("DIMACS needs a line {PROBLEM} before this")))?;
    file.numbered_vertices(1, vertices, budget)?;
    for (number, line) in lines {
        meter.spend(16)?;
        let fault = |cause: &str| file.fault(number, format!("`{}` {cause}", abridged(line.trim())));
        let (is_undirected, ends) = match words(line)[..] {
            ["n" | "v" | "d" | "x", ..] => continue,
            ["a", from, to, ..] => (false, [from, to]),
            ["e", from, to, ..] => (true, [from, to]),
            [from, to] | [from, to, _] if natural(from).is_some() => (true, [from, to]),
            _ => return Err(fault("is no line of DIMACS").help("an edge is `e u v`, and an arc `a u v`").into()),
        };
        let vertex = |end| natural(end).filter(|end| (1..=vertices).contains(end)).map(|end| end as u32 - 1);
        let [Some(from), Some(to)] = ends.map(vertex) else {
            return Err(fault(&format!("names a vertex outside 1 to {vertices}")).into());
        };
        if !file.edges.is_empty() && is_undirected != file.is_undirected {
            return Err(fault("mixes edges and arcs").into());
        }
        file.is_undirected = is_undirected;
        file.edge(from, to, budget)?;
    }
    let listed = file.edges.len() as u64;
    if file.is_undirected && lists_both_ways(&file.edges, budget)? {
        file.edges.retain(|(from, to)| from < to);
        file.remark(first_number, "every edge is listed from both its ends, and is read as one");
    }
    if listed != edges && file.edges.len() as u64 != edges {
        let fault = file.fault(first_number, format!("this announces {edges} edges, but {listed} follow"));
        return Err(fault.help("the file may be cut off; if it is whole, correct the number").into());
    }
    Ok(())
}

/// Many of the colouring benchmarks do.
fn lists_both_ways(edges: &[(u32, u32)], budget: &Budget) -> Result<bool, Halt> {
    budget.admit(size_of_val(edges) as u64)?;
    let (mut rising, mut falling): (Vec<_>, Vec<_>) = edges.iter().partition(|(from, to)| from < to);
    falling.iter_mut().for_each(|edge: &mut (u32, u32)| *edge = (edge.1, edge.0));
    rising.sort_unstable();
    falling.sort_unstable();
    Ok(!edges.is_empty() && rising == falling)
}
