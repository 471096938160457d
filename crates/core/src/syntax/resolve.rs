//! Ties each name to its slot, parameter, helper or built-in.

use std::sync::Arc;

use super::cursor::{MAX_NESTING, Parsed, too_deep, within_name_limit};
use super::statement::UNNAMED;
use super::text::closest;
use crate::game::{
    BUILTINS, Clause, Comprehension, Diagnostic, Effect, Expr, ExprKind, Helper, Rule, Source, Value, abridged,
};

/// The names that every statement of one text can see.
pub struct Scope<'a> {
    source: &'a Arc<Source>,
    params: Vec<String>,
    /// Names with their numbers of arguments.
    helpers: Vec<(String, usize)>,
    slots: Vec<String>,
    depth: usize,
}

impl<'a> Scope<'a> {
    pub fn new(source: &'a Arc<Source>, params: Vec<String>, helpers: &[Helper]) -> Self {
        let helpers = helpers.iter().map(|helper| (helper.name.clone(), helper.arguments.len())).collect();
        Scope { source, params, helpers, slots: Vec::new(), depth: 0 }
    }

    pub fn resolve(&mut self, slots: &[String], expr: &mut Expr) -> Parsed<()> {
        self.slots = slots.to_vec();
        self.expr(expr)
    }

    pub fn resolve_rule(&mut self, coordinates: &[String], rule: &mut Rule) -> Parsed<()> {
        self.slots = coordinates.to_vec();
        within_name_limit(coordinates.len()).map_err(|fault| fault.at(self.source, rule.span))?;
        self.clauses(&mut rule.clauses)?;
        match &mut rule.effect {
            Effect::Move(parts) => self.all(parts),
            Effect::MoveToEach(each) => self.comprehension(each),
            Effect::End | Effect::Win | Effect::Illegal => Ok(()),
        }?;
        self.depth = 0;
        Ok(())
    }

    fn clauses(&mut self, clauses: &mut [Clause]) -> Parsed<()> {
        for clause in clauses {
            match clause {
                Clause::If(condition) => self.expr(condition)?,
                Clause::For(binder, expr) | Clause::Let(binder, expr) => {
                    self.expr(expr)?;
                    self.slots.extend(binder.names.iter().cloned());
                }
            }
            self.depth += 1;
        }
        Ok(())
    }

    fn comprehension(&mut self, each: &mut Comprehension) -> Parsed<()> {
        let outer = self.slots.len();
        self.clauses(&mut each.clauses)?;
        self.expr(&mut each.item)?;
        self.slots.truncate(outer);
        Ok(())
    }

    fn all(&mut self, exprs: &mut [Expr]) -> Parsed<()> {
        exprs.iter_mut().try_for_each(|expr| self.expr(expr))
    }

    /// The parser bounds each chain of operators; only here is the depth of the whole tree known.
    fn expr(&mut self, expr: &mut Expr) -> Parsed<()> {
        within_name_limit(self.slots.len()).map_err(|fault| fault.at(self.source, expr.span))?;
        let outer = self.depth;
        self.depth += 1;
        let resolved = if self.depth > MAX_NESTING { Err(too_deep()) } else { self.kind(&mut expr.kind) };
        self.depth = outer;
        resolved.map_err(|fault| fault.at(self.source, expr.span))
    }

    fn kind(&mut self, kind: &mut ExprKind) -> Parsed<()> {
        use ExprKind::*;
        match kind {
            Constant(_) | Slot(_) | Param(_) => {}
            Name(name) => *kind = self.variable(name)?,
            Apply(name, arguments) => {
                self.all(arguments)?;
                *kind = self.function(name, std::mem::take(arguments))?;
            }
            Builtin(_, items)
            | Helper(_, items)
            | Compare(items, _)
            | And(items)
            | Or(items)
            | Collection(_, items) => {
                self.all(items)?;
            }
            Binary(_, pair) | Index(pair) => self.all(&mut **pair)?,
            If(parts) => self.all(&mut **parts)?,
            Not(inner) => self.expr(inner)?,
            Range(first, last) => [first].into_iter().chain(last).try_for_each(|end| self.expr(end))?,
            Comprehension(_, each) => self.comprehension(each)?,
        }
        Ok(())
    }

    fn variable(&self, name: &str) -> Parsed<ExprKind> {
        if let Some(slot) = self.slots.iter().rposition(|slot| slot == name && name != UNNAMED) {
            return Ok(ExprKind::Slot(slot));
        }
        if let Some(param) = self.params.iter().position(|param| param == name) {
            return Ok(ExprKind::Param(param));
        }
        let name = &*abridged(name);
        let known = self.slots.iter().chain(&self.params).map(String::as_str);
        let help = match (name, closest(name, known)) {
            ("true" | "false", _) => return Ok(ExprKind::Constant(Value::from(name == "true"))),
            ("end" | "win" | "illegal", _) => {
                format!("`{name}` is a rule's whole result, as in `n -> {name} if n == 1`")
            }
            ("lose", _) => "a position with no moves is written `n -> end if ...`".to_owned(),
            (_, Some(similar)) => format!("did you mean `{similar}`?"),
            _ => format!("give it values with `for {name} in 1..3`, or declare it with `param {name} = 3`"),
        };
        Err(Diagnostic::new(format!("unknown name `{name}`")).help(help))
    }

    fn function(&self, name: &str, arguments: Vec<Expr>) -> Parsed<ExprKind> {
        let misfit = |usage: String| {
            let count = arguments.len();
            Diagnostic::new(format!("`{name}` does not take {count} argument{}", if count == 1 { "" } else { "s" }))
                .help(usage)
        };
        if let Some(helper) = self.helpers.iter().rposition(|(helper, _)| helper == name) {
            let wanted = self.helpers[helper].1;
            return if wanted == arguments.len() {
                Ok(ExprKind::Helper(helper, arguments))
            } else {
                Err(misfit(format!("its `def` has {wanted}")))
            };
        }
        if let Some(signature) = BUILTINS.iter().find(|signature| signature.name == name) {
            return if signature.arity.contains(&arguments.len()) {
                Ok(ExprKind::Builtin(signature.builtin, arguments))
            } else {
                Err(misfit(format!("write {}", signature.usage)))
            };
        }
        let name = &*abridged(name);
        let known = BUILTINS.iter().map(|signature| signature.name).chain(self.helpers.iter().map(|pair| &*pair.0));
        let help = match (name, closest(name, known)) {
            ("split", _) => "`split(...)` is a rule's whole result; write one rule for each case".to_owned(),
            ("range", _) => "write a range as `a..b`, with both ends included".to_owned(),
            ("pow", _) => "write a power as `a ** b`".to_owned(),
            ("floor" | "ceil", _) => "`a / b` rounds down, and `(a + b - 1) / b` rounds up".to_owned(),
            (_, Some(similar)) => format!("did you mean `{similar}`?"),
            _ => format!("define it with `def {name}(x) = ...`"),
        };
        Err(Diagnostic::new(format!("unknown function `{name}`")).help(help))
    }
}
