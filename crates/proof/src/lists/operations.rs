//! What the operators and built-ins give at an unknown position.

use sprague_core::eval::binary;
use sprague_core::game::{Builtin, Expr, ExprKind, Int, IntExt, Operator};

use super::aggregates::some;
use super::meaning::Meaning;
use super::rows::UNPLACED;
use super::terms::{Fact, Fold, Function, Terms};
use super::values::{Kind, MIXED_KINDS, Meant, Refusal, Row, Stretch, Symbol};
use crate::structure::Linear;

const BEYOND: Refusal = Refusal::Construct("is beyond the prover for lists");
const WIDEST_SHIFT: usize = 64;

impl Meaning<'_> {
    pub fn binary(&mut self, operator: Operator, left: Symbol, right: Symbol) -> Meant<Symbol> {
        let terms = &mut self.terms;
        if operator == Operator::Add && matches!(left, Symbol::Row(_) | Symbol::Letter(_)) {
            return Ok(left.row(terms)?.joined(&right.row(terms)?, terms)?.into());
        }
        let (left, right, zero) = (left.number(terms)?, right.number(terms)?, Linear::default());
        let (is_zero, is_negative) = (terms.equal(&right, &zero), terms.less(&right, &zero));
        if let Some((a, b)) = left.as_constant().zip(right.as_constant()) {
            let value = binary(operator, &a.into(), &b.into(), &mut self.budget.meter()).map_err(|_| BEYOND)?;
            return Symbol::of_value(&value, terms);
        }
        let power =
            |shift: &Int| shift.to_usize().filter(|&shift| shift <= WIDEST_SHIFT).map(|shift| Int::ONE << shift);
        let remainder = |terms: &mut Terms, by: &Int| left.clone() - terms.quotient(&left, by).times(by);
        Ok(Symbol::Number(match (operator, left.as_constant(), right.as_constant()) {
            (Operator::Add, ..) => left + right,
            (Operator::Subtract, ..) => left - right,
            (Operator::Xor, ..) => terms.apply(Function::Xor, vec![left, right]),
            (Operator::Multiply, Some(factor), _) => right.times(factor),
            (Operator::Multiply, _, Some(factor)) => left.times(factor),
            (Operator::Divide, _, Some(by)) if by.positive() => terms.quotient(&left, by),
            (Operator::Remainder, _, Some(by)) if by.positive() => remainder(terms, by),
            (Operator::BitAnd, _, Some(mask)) if power(&mask.bits().into()) == Some(mask + 1) => {
                remainder(terms, &(mask + 1))
            }
            (Operator::ShiftLeft, _, Some(shift)) if let Some(power) = power(shift) => left.times(&power),
            (Operator::ShiftRight, _, Some(shift)) if let Some(power) = power(shift) => terms.quotient(&left, &power),
            _ => {
                let opaque = terms.apply(Function::Opaque(operator.symbol()), vec![left, right]);
                match operator {
                    Operator::Divide | Operator::Remainder => self.need(!is_zero),
                    Operator::Power | Operator::ShiftLeft | Operator::ShiftRight => self.need(!is_negative),
                    _ => {}
                }
                opaque
            }
        }))
    }

    pub fn indexed(&mut self, collection: &Expr, index: &Expr) -> Meant<Symbol> {
        let collection = self.value(collection)?;
        if let Symbol::Tuple(parts) = &collection {
            let at = self.number(index)?;
            return at.as_constant().and_then(|at| parts.get(at.to_usize()?)).cloned().ok_or(BEYOND);
        }
        let row = collection.row(&mut self.terms)?;
        let (first, last) = match &index.kind {
            ExprKind::Range(first, None) => (self.number(first)?, row.length()?.plus(-1)),
            _ => match self.value(index)? {
                Symbol::Row(ref ends) if let Kind::Range(first, last) = &ends.kind => (first.clone(), last.clone()),
                at => return self.index_in(&row, &at).and_then(|at| row.get(&at, &mut self.terms)),
            },
        };
        let is_empty = self.terms.less(&last, &first);
        for end in [&first, &last] {
            self.given(!is_empty, |this| this.index_in(&row, &Symbol::Number(end.clone())))?;
        }
        if matches!(row.kind, Kind::Range(..)) {
            Err(BEYOND)
        } else {
            Ok(row.sliced(&first, &last, &mut self.terms)?.into())
        }
    }

    fn index_in(&mut self, row: &Row, index: &Symbol) -> Meant<Linear> {
        let index = index.number(&mut self.terms)?;
        let is_inside = self.terms.between(&Linear::default(), &index, &row.length()?.plus(-1));
        self.need(is_inside);
        Ok(index)
    }

    pub fn builtin(&mut self, builtin: Builtin, mut arguments: Vec<Symbol>) -> Meant<Symbol> {
        use Builtin::*;
        let terms = &mut self.terms;
        let row = match builtin {
            Min | Max | NimSum if arguments.len() > 1 => Row::written(Kind::List, arguments.split_off(0), terms),
            Abs => {
                let number = arguments[0].number(terms)?;
                let is_negative = terms.less(&number, &Linear::default());
                return Ok(Symbol::Number(terms.choice(is_negative, -number.clone(), number)));
            }
            Isqrt | Popcount | BitLength | TrailingZeros if arguments.len() == 1 => {
                let number = arguments[0].number(terms)?;
                let is_negative = terms.less(&number, &Linear::default());
                let opaque = terms.apply(Function::Opaque(builtin.name()), vec![number]);
                self.need(!is_negative);
                return Ok(Symbol::Number(opaque));
            }
            _ => arguments.remove(0).row(terms).map_err(|_| BEYOND)?,
        };
        let number = &|stretch: &Stretch, terms: &mut Terms| stretch.item.number(terms);
        Ok(match (builtin, &arguments[..]) {
            (Len, []) => Symbol::Number(row.length()?),
            (Sum, []) => Symbol::Number(row.total(Fold::Sum, number, terms)?),
            (NimSum, []) => Symbol::Number(row.total(Fold::Xor, number, terms)?),
            (Any, []) => Symbol::Truth(some(&row.stretches, &|it, terms| it.item.truth(terms), terms)?),
            (All, []) => Symbol::Truth(!some(&row.stretches, &|it, terms| Ok(!it.item.truth(terms)?), terms)?),
            (Min | Max, []) => {
                let (extreme, is_empty) = (row.extreme(builtin == Max, terms)?, row.is_empty(terms)?);
                self.need(!is_empty);
                extreme
            }
            (Count | Index, [wanted]) if row.kind == Kind::Text && !wanted.is_letter() => return Err(MIXED_KINDS),
            (Count, [wanted]) => {
                let is_it =
                    |it: &Stretch, terms: &mut Terms| it.item.equals(wanted, terms).map(|is| terms.indicator(is));
                Symbol::Number(row.total(Fold::Sum, &is_it, terms)?)
            }
            (Index, [wanted]) => {
                let (place, is_there) = (row.first_place(wanted, terms)?, row.has_member(wanted, terms)?);
                self.need(is_there);
                Symbol::Number(place)
            }
            (Sorted, []) => row.sorted().into(),
            (Reversed, []) => row.reversed(terms)?.into(),
            (Replace, [at, new]) => {
                self.index_in(&row, at).and_then(|at| row.replaced(&at, new, &mut self.terms))?.into()
            }
            (Remove, [at]) => self.index_in(&row, at).and_then(|at| row.removed(&at, &mut self.terms))?.into(),
            (Enumerate, []) if !row.is_placed => return Err(UNPLACED),
            (Enumerate, []) => {
                let paired = |it: Stretch| Stretch {
                    item: Symbol::Tuple(vec![Symbol::Number(it.place.clone()), it.item]),
                    ..it
                };
                Row::of(Kind::List, row.stretches.into_iter().map(paired).collect(), row.length, true, terms).into()
            }
            _ => return Err(BEYOND),
        })
    }

    /// The coordinates of the position that a value stands for, and that none of its numbers is negative.
    pub fn position(&mut self, value: Symbol, kinds: &[Option<Kind>]) -> Meant<(Vec<Symbol>, Fact)> {
        let (terms, zero) = (&mut self.terms, Linear::default());
        let parts = match value {
            _ if kinds.len() == 1 => vec![value],
            Symbol::Tuple(parts) if parts.len() == kinds.len() => parts,
            _ => return Err(MIXED_KINDS),
        };
        let (mut coordinates, mut negative) = (Vec::new(), Vec::new());
        for (part, kind) in parts.into_iter().zip(kinds) {
            let Some(kind) = kind else {
                let number = part.number(terms)?;
                negative.push(terms.less(&number, &zero));
                coordinates.push(Symbol::Number(number));
                continue;
            };
            let row = part.row(terms)?;
            if row.kind != *kind || row.length.is_none() {
                return Err(MIXED_KINDS);
            }
            if *kind == Kind::List {
                let is_negative =
                    |it: &Stretch, terms: &mut Terms| it.item.number(terms).map(|it| terms.less(&it, &zero));
                negative.push(some(&row.doubtful, &is_negative, terms)?);
            }
            coordinates.push(row.into());
        }
        Ok((coordinates, !terms.any(negative)))
    }
}
