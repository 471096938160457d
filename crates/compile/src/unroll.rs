//! Turns short loops into straight steps, which a batch can run.

use super::code::{Node, Source, Step};
use super::op::Op;

/// The most ways through the loops of one rule.
pub const MOST_WAYS: usize = 24;

/// The steps once for each way through their loops, if those are short whatever the position.
pub fn unrolled(steps: &[Step]) -> Option<Vec<Vec<Step>>> {
    let mut ways = vec![Vec::new()];
    for step in steps {
        let Step::For(register, source) = step else {
            ways.iter_mut().for_each(|way| way.push(step.clone()));
            continue;
        };
        let (members, last) = short_list(source).filter(|(members, _)| ways.len() * members.len() <= MOST_WAYS)?;
        let turn = |member: &Node| {
            let within = last.map(|last| Step::If(Node::binary(Op::AtMost, member.clone(), last.clone())));
            within.into_iter().chain([Step::Let(*register, member.clone())]).collect::<Vec<_>>()
        };
        ways = ways.iter().flat_map(|way| members.iter().map(|member| [&way[..], &turn(member)].concat())).collect();
    }
    Some(ways)
}

/// All that may be members, of which there is one at least, and a bound that the true ones do not pass.
fn short_list(source: &Source) -> Option<(Vec<Node>, Option<&Node>)> {
    let (members, last): (Vec<Node>, _) = match source {
        Source::Range(Node::Constant(first), last) => {
            let (most, last) = match last {
                Node::Binary(Op::Min, pair) => (pair.iter().find_map(Node::constant)?, Some(last)),
                _ => (last.constant()?, None),
            };
            ((*first..=most).take(MOST_WAYS + 1).map(Node::Constant).collect(), last)
        }
        Source::Constants(members) => (members.iter().take(MOST_WAYS + 1).copied().map(Node::Constant).collect(), None),
        _ => return None,
    };
    (!members.is_empty()).then_some((members, last))
}
