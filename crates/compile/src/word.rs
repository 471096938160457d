//! A quicker form of the nodes that every position evaluates, most of which are sums of registers.

use sprague_core::game::Operator::{Add, Multiply, Subtract};

use super::code::{Node, Register};
use super::machine::Machine;
use super::op::Op;

pub enum Word {
    Constant(i64),
    /// A constant plus multiples of two registers. One form for most sums spares a mispredicted branch.
    Short(i64, [(Register, i64); 2]),
    Long(Sum),
    Other(Node),
}

/// A constant plus multiples of registers.
#[derive(Default)]
pub struct Sum {
    constant: i64,
    terms: Vec<(Register, i64)>,
}

impl Word {
    pub fn new(node: &Node) -> Self {
        let mut sum = Sum::default();
        match sum.add(node, 1).map(|()| &sum.terms[..]) {
            Some([]) => Word::Constant(sum.constant),
            Some(&[only]) => Word::Short(sum.constant, [only, (only.0, 0)]),
            Some(&[first, second]) => Word::Short(sum.constant, [first, second]),
            Some(_) => Word::Long(sum),
            None => Word::Other(node.clone()),
        }
    }

    #[inline(always)]
    pub fn get(&self, machine: &mut Machine) -> Option<i64> {
        match self {
            Word::Constant(number) => Some(*number),
            Word::Short(constant, [a, b]) => term(a, machine)?.checked_add(term(b, machine)?)?.checked_add(*constant),
            _ => self.get_rare(machine),
        }
    }

    #[inline(never)]
    fn get_rare(&self, machine: &mut Machine) -> Option<i64> {
        match self {
            Word::Long(Sum { constant, terms }) => {
                terms.iter().try_fold(*constant, |sum, next| sum.checked_add(term(next, machine)?))
            }
            Word::Other(node) => machine.number(node),
            Word::Constant(_) | Word::Short(..) => self.get(machine),
        }
    }
}

#[inline(always)]
fn term(&(register, factor): &(Register, i64), machine: &Machine) -> Option<i64> {
    machine.registers[register].checked_mul(factor)
}

impl Sum {
    fn add(&mut self, node: &Node, factor: i64) -> Option<()> {
        match node {
            Node::Constant(number) => self.constant = self.constant.checked_add(number.checked_mul(factor)?)?,
            Node::Register(register) => self.terms.push((*register, factor)),
            Node::Binary(op @ Op::Infix(Add | Subtract), pair) => {
                self.add(&pair[0], factor)?;
                self.add(&pair[1], if *op == Op::Infix(Add) { factor } else { factor.checked_neg()? })?;
            }
            Node::Binary(Op::Infix(Multiply), pair)
                if let [Node::Constant(times), term] | [term, Node::Constant(times)] = &**pair =>
            {
                self.add(term, factor.checked_mul(*times)?)?;
            }
            _ => return None,
        }
        Some(())
    }
}
