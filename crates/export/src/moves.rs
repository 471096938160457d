//! The rules as statements: which positions are special, and the value of a position from those of its options.

use sprague_core::game::{
    Clause, Collection, Comparison, Comprehension, Effect, Expr, ExprKind, Int, Program, Rule, Shape,
};
use sprague_proof::law::Measure;

use super::bounds::Bounds;
use super::language::Lines;
use super::laws::Writer;
use super::outline::Falls;
use super::term::{Binding, Kind, Term, compared};
use super::translate::{Translated, Translator};

/// The functions for `illegal`, `win` and `end`, in the order in which those count.
pub const ILLEGAL: &str = "is_illegal";
pub const WON: &str = "wins_at_once";
const OVER: &str = "is_over";

fn status_name(rule: &Rule) -> Option<&'static str> {
    match rule.effect {
        Effect::Illegal => Some(ILLEGAL),
        Effect::Win => Some(WON),
        Effect::End => Some(OVER),
        Effect::Move(_) | Effect::MoveToEach(_) => None,
    }
}

/// A call of one of those functions, if the rules have it.
pub fn status(code: &Translator, program: &Program, name: &str, position: &[Term]) -> Option<Term> {
    let exists = program.rules.iter().any(|rule| status_name(rule) == Some(name));
    exists.then(|| Term::truth(code.language.call(name, position), Binding::Atom))
}

impl Writer<'_, '_> {
    /// Defines one of those functions, for coordinates up to `most`.
    pub fn define_status(&mut self, name: &str, most: &[Int]) -> Translated<()> {
        let rules: Vec<&Rule> = self.program.rules.iter().filter(|rule| status_name(rule) == Some(name)).collect();
        self.code.source = self.program.source.clone();
        self.code.inside(&self.position(most), |code, variables| {
            let (language, mut body) = (code.language, Vec::new());
            let yes = vec![language.returning(&language.boolean(true))];
            let mut last = vec![language.returning(&language.boolean(false))];
            for (at, rule) in rules.iter().enumerate() {
                match &rule.clauses[..] {
                    [Clause::If(condition)] if at + 1 == rules.len() => {
                        last = code.returned(condition, &Kind::Truth)?
                    }
                    clauses if clauses.iter().all(|clause| matches!(clause, Clause::Let(..))) => {
                        (body, last) = (Vec::new(), yes);
                        break;
                    }
                    clauses => body.extend(code.clauses(clauses, None, &mut |_| Ok(yes.clone()))?),
                }
            }
            code.define(name, variables, &Kind::Truth, [body, last].concat());
            Ok(())
        })
    }

    pub fn define_statuses(&mut self, most: &[Int]) -> Translated<()> {
        [ILLEGAL, WON, OVER].into_iter().try_for_each(|name| self.define_status(name, most))
    }
}

/// Writes the body of the function that evaluates one position.
pub struct Evaluation<'e> {
    pub program: &'e Program,
    pub measure: Measure,
    pub misere: bool,
    /// The code for the value of an option.
    pub lookup: &'e dyn Fn(&[Term]) -> String,
    /// Whether the function gives what was looked up for each option, instead of the mex of that.
    pub lists_options: bool,
    /// What was learnt on the way: how each move changes the coordinates, and the most that each then is.
    pub falls: Vec<Falls>,
    pub reach: Vec<Int>,
}

/// One component that a move leaves.
struct Part {
    /// Statements that go before the rest.
    setup: Lines,
    numbers: Vec<Term>,
    /// When it is a position to move to.
    conditions: Vec<Term>,
}

impl Evaluation<'_> {
    pub fn body(&mut self, code: &mut Translator, position: &[Term]) -> Translated<Lines> {
        let (language, is_grundy) = (code.language, self.measure == Measure::Grundy);
        let lists_options = self.lists_options;
        let constant = |loses: bool| match is_grundy {
            _ if lists_options => Term::number(language.pick(["{}", "set()", "Vec::new()"]), Bounds::up_to(0)),
            true => Term::small(0),
            false => language.boolean(loses),
        };
        let (mut lines, mut moves) = (Vec::new(), Vec::new());
        for (name, loses) in [(ILLEGAL, false), (WON, false), (OVER, !self.misere)] {
            let test = status(code, self.program, name, position);
            lines.extend(test.iter().flat_map(|test| language.when(test, vec![language.returning(&constant(loses))])));
        }
        for rule in self.program.rules.iter().filter(|rule| status_name(rule).is_some()) {
            if let [Clause::If(condition)] = &rule.clauses[..] {
                code.assume(condition, false);
            }
        }
        for rule in self.program.rules.iter().filter(|rule| status_name(rule).is_none()) {
            let cutoff = code.cutoff(rule, position.len());
            moves.extend(code.clauses(&rule.clauses, cutoff, &mut |code| match &rule.effect {
                Effect::MoveToEach(each) => self.move_to_each(code, each, position),
                Effect::Move(parts) => self.move_to(code, parts, position),
                _ => Ok(Vec::new()),
            })?);
        }
        let (start, end) = match (is_grundy, self.misere) {
            _ if moves.is_empty() => (None, constant(!self.misere).text),
            (true, _) => {
                let start = language.pick([
                    "std::vector<int> options;",
                    "options: set[int] = set()",
                    "let mut options = Vec::new();",
                ]);
                let mex = language.pick(["mex(options)", "mex(options)", "mex(&options)"]);
                (Some(start.to_owned()), if lists_options { "options" } else { mex }.to_owned())
            }
            (false, true) => {
                let start = language.declare("stuck", "bool", &language.boolean(true).text, true);
                // Where some move is always there, Rust would warn that this is never read.
                let allowance = language.pick(["", "", "#[allow(unused_assignments)] "]);
                let is_certain = moves.iter().any(|line| line.starts_with("stuck"));
                (
                    Some(format!("{}{start}", if is_certain { allowance } else { "" })),
                    language.negate(&Term::truth("stuck", Binding::Atom)).text,
                )
            }
            (false, false) => (None, constant(true).text),
        };
        Ok(lines
            .into_iter()
            .chain(start)
            .chain(moves)
            .chain([language.statement(format_args!("return {end}"))])
            .collect())
    }

    fn part(&mut self, code: &mut Translator, expr: &Expr, position: &[Term]) -> Translated<Part> {
        let (language, mut setup, mut conditions) = (code.language, Vec::new(), Vec::new());
        let mut numbers = match self.program.shape {
            Shape::Heap => vec![code.number(expr)?],
            Shape::Tuple(arity) => code.numbers(expr, arity)?,
            _ => vec![code.owned_list(expr)?],
        };
        for (number, coordinate) in numbers.iter_mut().zip(position) {
            if number.is_list() || number.text.len() > 24 {
                let name = code.variable(&format!("next_{coordinate}"));
                setup.push(language.declare(&name, language.type_name(&number.kind), &number.text, false));
                *number = number.named(&name);
            }
            match number.is_list() {
                _ if number.bounds.is_natural() => {}
                true => conditions
                    .push(Term::truth(language.call("is_natural", std::slice::from_ref(number)), Binding::Atom)),
                false => conditions.push(compared(number, Comparison::AtLeast, &Term::small(0))),
            }
        }
        let special = [ILLEGAL, WON].into_iter().filter_map(|name| status(code, self.program, name, &numbers));
        conditions.extend(special.map(|holds| language.negate(&holds)));
        let items = match &expr.kind {
            ExprKind::Collection(Collection::Tuple, items) if items.len() == position.len() => &items[..],
            _ if self.program.shape == Shape::Heap => std::slice::from_ref(expr),
            _ => &[],
        };
        let lowered = numbers.iter().zip(position).enumerate().map(|(axis, (new, old))| {
            new.is_below(&old.text).or_else(|| code.never_exceeds(items.get(axis)?, axis).then_some(false))
        });
        let lowered: Falls = lowered.collect();
        for ((reach, number), _) in self.reach.iter_mut().zip(&numbers).zip(&lowered).filter(|it| it.1.is_none()) {
            *reach = (&*reach).max(&number.bounds.most).clone();
        }
        self.falls.push(lowered);
        Ok(Part { setup, numbers, conditions })
    }

    /// Takes note of an option: of its Grundy value, or whether it loses.
    fn option(&self, code: &Translator, value: Option<String>) -> Lines {
        let language = code.language;
        if self.measure == Measure::Grundy {
            let templates = ["options.push_back($0);", "options.add($0)", "options.push($0);"];
            return vec![language.fill(templates, &[value.as_deref().unwrap_or("0")])];
        }
        let loses = value.map_or(language.boolean(!self.misere), |value| Term::truth(value, Binding::Atom));
        let moved = self.misere.then(|| language.statement(format_args!("stuck = {}", language.boolean(false))));
        moved.into_iter().chain(language.when(&loses, vec![language.returning(&language.boolean(false))])).collect()
    }

    fn move_to(&mut self, code: &mut Translator, parts: &[Expr], position: &[Term]) -> Translated<Lines> {
        let (mut setup, mut conditions, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for expr in parts {
            let part = self.part(code, expr, position)?;
            values.push((self.lookup)(&part.numbers));
            setup.extend(part.setup);
            conditions.extend(part.conditions);
        }
        let noting = self.option(code, (!values.is_empty()).then(|| values.join(" ^ ")));
        Ok([setup, code.language.when_all(conditions, noting)].concat())
    }

    /// Goes through the parts twice where one of them may forbid the move.
    fn move_to_each(&mut self, code: &mut Translator, each: &Comprehension, position: &[Term]) -> Translated<Lines> {
        let (language, mut may_be_forbidden) = (code.language, false);
        let [allowed, total] = ["allowed", "total"].map(|name| code.variable(name));
        let testing = code.counted(&each.clauses, &mut |code| {
            let Part { setup, conditions, .. } = self.part(code, &each.item, position)?;
            may_be_forbidden = !conditions.is_empty();
            let refusal = vec![language.statement(format_args!("{allowed} = {}", language.boolean(false)))];
            Ok([setup, language.when(&language.negate(&language.connect(conditions, true)), refusal)].concat())
        })?;
        let adding = code.counted(&each.clauses, &mut |code| {
            let Part { setup, numbers, .. } = self.part(code, &each.item, position)?;
            Ok([setup, vec![language.statement(format_args!("{total} ^= {}", (self.lookup)(&numbers)))]].concat())
        })?;
        let lines = [vec![language.declare(&total, "int", "0", true)], adding, self.option(code, Some(total))].concat();
        if !may_be_forbidden {
            return Ok(lines);
        }
        let start = vec![language.declare(&allowed, "bool", &language.boolean(true).text, true)];
        Ok([start, testing, language.when(&Term::new(allowed, Binding::Atom, Kind::Truth, Bounds::up_to(1)), lines)]
            .concat())
    }
}
