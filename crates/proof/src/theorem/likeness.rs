//! Whether two programs are the same rules: up to names, spacing, the order of the rules, constants that are written
//! as parameters, and the order of operands where it does not matter.

use std::collections::BTreeSet;

use sprague_core::budget::Budget;
use sprague_core::game::{
    Builtin, Clause, Comparison, Comprehension, Effect, Expr, ExprKind, Int, Operator, Program, Rule, Source, joined,
};
use sprague_core::syntax::parse_program;

/// If the program says what the known rules say, the value that it gives their parameter, or 0 if they have none.
///
/// The known rules must use `+` on numbers only, since it is taken to commute.
pub fn says(program: &Program, known: &str, budget: &Budget) -> Option<Int> {
    let mut known = parse_program(Source::new("rules", known), &[], budget).ok()?;
    let outline = |program: &Program| (program.shape, program.rules.len(), program.definitions.helpers.len());
    if outline(&known) != outline(program) {
        return None;
    }
    let mut own = Printer { program, constants: BTreeSet::from([Int::ZERO]) };
    let text = own.program();
    own.constants.into_iter().filter(|constant| *constant >= Int::ZERO).take(16).find(|constant| {
        known.definitions.params.iter_mut().for_each(|param| param.value = constant.into());
        Printer { program: &known, constants: BTreeSet::new() }.program() == text
    })
}

/// The parser bounds the depth of expressions, and so of this recursion.
struct Printer<'a> {
    program: &'a Program,
    constants: BTreeSet<Int>,
}

impl Printer<'_> {
    fn program(&mut self) -> String {
        let program = self.program;
        let rules: BTreeSet<String> = program.rules.iter().map(|rule| self.rule(rule)).collect();
        let helpers = program.definitions.helpers.iter();
        let helpers =
            joined(helpers.map(|helper| format!("{} {}", helper.arguments.len(), self.expr(&helper.body))), ";");
        format!("{helpers};{}", joined(rules, ";"))
    }

    fn rule(&mut self, rule: &Rule) -> String {
        let effect = match &rule.effect {
            Effect::Move(parts) => self.unordered("move", parts),
            Effect::MoveToEach(each) => self.comprehension(each),
            status => format!("{status:?}"),
        };
        effect + &self.clauses(&rule.clauses)
    }

    fn clauses(&mut self, clauses: &[Clause]) -> String {
        let clause = |clause: &Clause| match clause {
            Clause::For(binder, expr) => format!(" for {} {}", binder.names.len(), self.expr(expr)),
            Clause::Let(binder, expr) => format!(" let {} {}", binder.names.len(), self.expr(expr)),
            Clause::If(expr) => format!(" if {}", self.expr(expr)),
        };
        clauses.iter().map(clause).collect()
    }

    fn comprehension(&mut self, each: &Comprehension) -> String {
        format!("each({}{})", self.expr(&each.item), self.clauses(&each.clauses))
    }

    fn ordered<'e>(&mut self, name: &str, operands: impl IntoIterator<Item = &'e Expr>) -> String {
        format!("{name}({})", joined(operands.into_iter().map(|operand| self.expr(operand)), ","))
    }

    fn unordered(&mut self, name: &str, operands: &[Expr]) -> String {
        let mut operands: Vec<String> = operands.iter().map(|operand| self.expr(operand)).collect();
        operands.sort();
        format!("{name}({})", operands.join(","))
    }

    fn expr(&mut self, expr: &Expr) -> String {
        let name = match &expr.kind {
            ExprKind::Constant(value) => {
                self.constants.extend(value.as_int());
                return format!("{value:?}");
            }
            ExprKind::Param(param) => {
                let kind = ExprKind::Constant(self.program.definitions.params[*param].value.clone());
                return self.expr(&Expr { kind, span: expr.span });
            }
            ExprKind::Binary(operator @ (Operator::Add | Operator::Multiply), pair) => {
                return self.unordered(operator.symbol(), &**pair);
            }
            ExprKind::Builtin(builtin @ (Builtin::Min | Builtin::Max), items) => {
                return self.unordered(builtin.name(), items);
            }
            ExprKind::Compare(pair, signs) if *signs == [Comparison::Equal] => return self.unordered("==", pair),
            ExprKind::Compare(pair, signs) if *signs == [Comparison::Greater] => {
                return self.ordered(&format!("{:?}", [Comparison::Less]), pair.iter().rev());
            }
            ExprKind::Comprehension(kind, each) => return format!("{kind:?} {}", self.comprehension(each)),
            ExprKind::Compare(_, signs) => format!("{signs:?}"),
            ExprKind::Binary(operator, _) => operator.symbol().to_owned(),
            ExprKind::Builtin(builtin, _) => builtin.name().to_owned(),
            ExprKind::Slot(slot) => format!("slot {slot}"),
            ExprKind::Helper(helper, _) => format!("helper {helper}"),
            ExprKind::Collection(kind, _) => format!("{kind:?}"),
            ExprKind::Name(name) | ExprKind::Apply(name, _) => format!("name {name}"),
            other => format!("{:?}", std::mem::discriminant(other)),
        };
        self.ordered(&name, expr.children())
    }
}
