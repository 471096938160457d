//! The PDDL dialect of research on strategy synthesis, rewritten as rules.

mod bounds;
mod s_expression;

use std::collections::BTreeMap;
use std::sync::Arc;

use sprague_core::game::{Diagnostic, Int, Source, abridged, joined};
use sprague_core::syntax::{Parsed, within_name_limit};

use self::bounds::{Inequality, Sum, binding};
use self::s_expression::{Node, read};

/// Names that the rule language would not read as variables.
const RESERVED: [&str; 19] = [
    "true", "false", "for", "in", "if", "then", "else", "let", "and", "or", "not", "xor", "mod", "inf", "end", "win",
    "illegal", "def", "param",
];

/// What an action makes of one object. Where that is linear, it bounds the parameters, since it cannot be negative.
struct NewValue {
    text: String,
    sum: Option<Sum>,
}

struct Translator<'a> {
    source: &'a Arc<Source>,
    /// The variables in scope, with their names in the rules.
    variables: Vec<(String, String)>,
}

pub fn pddl_rules(source: &Arc<Source>) -> Parsed<String> {
    let domain = read(source)?;
    let mut this = Translator { source, variables: Vec::new() };
    let sections = this.form(&domain).and_then(|(head, sections)| match head {
        "define" => sections.iter().map(|section| Ok((section, this.form(section)?))).collect::<Parsed<Vec<_>>>(),
        _ => Err(this.fault("a PDDL file starts with `(define`", &domain)),
    })?;
    let objects = sections.iter().filter(|(_, (head, _))| *head == ":objects").flat_map(|(_, (_, objects))| *objects);
    let objects = this.declare(objects)?;
    if objects.is_empty() {
        return Err(this.fault("there are no `:objects`, so there is no position", &domain));
    }
    let pattern = tuple(&objects);
    let mut rules = String::new();
    for (section, (head, body)) in sections {
        let rule = match (head, body) {
            ("domain" | ":objects" | ":requirements", _) => continue,
            (":constraint", [condition]) => format!("illegal if not {}", this.condition(condition)?),
            (":tercondition", [condition]) => format!("end if {}", this.condition(condition)?),
            (":action", [_, fields @ ..]) => this.action(fields, &objects)?,
            (":type", [Node::Word(word, _)]) if word == "normal" => continue,
            (":type", [Node::Word(word, _)]) if word == "misere" => {
                rules += "misere\n";
                continue;
            }
            _ => {
                let fault = this.fault(format!("cannot read this `{}` section", abridged(head)), section);
                return Err(fault.help(
                    "the sections are :objects, :constraint and :tercondition with one condition each, and :action",
                ));
            }
        };
        rules += &format!("{pattern} -> {rule}\n");
    }
    Ok(rules)
}

fn tuple(items: &[String]) -> String {
    if let [only] = items { only.clone() } else { format!("({})", items.join(", ")) }
}

impl Translator<'_> {
    fn fault(&self, message: impl Into<String>, node: &Node) -> Diagnostic {
        Diagnostic::new(message).at(self.source, node.span())
    }

    /// The first word of a list, and the rest. An empty list is an empty `and`.
    fn form<'n>(&self, node: &'n Node) -> Parsed<(&'n str, &'n [Node])> {
        match node {
            Node::List(items, _) => match &items[..] {
                [] => Ok(("and", &[])),
                [Node::Word(head, _), rest @ ..] => Ok((head, rest)),
                _ => Err(self.fault("this list must start with an operator", node)),
            },
            Node::Word(word, _) => {
                Err(self.fault(format!("expected a list in brackets, but found `{}`", abridged(word)), node))
            }
        }
    }

    fn declare<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) -> Parsed<Vec<String>> {
        let mut names = Vec::new();
        for node in nodes {
            let word = match node {
                Node::Word(word, _) if word.starts_with('?') => word,
                _ => return Err(self.fault("expected a variable, such as ?v1", node)),
            };
            if self.variables.iter().any(|known| known.0 == *word) {
                return Err(self.fault(format!("`{word}` is declared twice"), node));
            }
            let mut name: String = word[1..].chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
            while !name.starts_with(char::is_alphabetic)
                || RESERVED.contains(&&*name)
                || self.variables.iter().any(|known| known.1 == name)
            {
                name.insert(0, 'v');
            }
            self.variables.push((word.clone(), name.clone()));
            names.push(name);
            within_name_limit(self.variables.len()).map_err(|fault| fault.at(self.source, node.span()))?;
        }
        Ok(names)
    }

    fn variable(&self, node: &Node) -> Parsed<String> {
        let Node::Word(word, _) = node else { return Err(self.fault("expected a variable", node)) };
        let known = self.variables.iter().find(|known| known.0 == *word);
        known.map(|known| known.1.clone()).ok_or_else(|| {
            self.fault(format!("`{}` is not declared", abridged(word)), node)
                .help("list it under :objects or :parameters")
        })
    }

    fn action(&mut self, fields: &[Node], objects: &[String]) -> Parsed<String> {
        let mut parts = BTreeMap::new();
        for field in fields.chunks(2) {
            match field {
                [Node::Word(key, _), value]
                    if [":parameters", ":precondition", ":effect"].contains(&&**key)
                        && parts.insert(&**key, value).is_none() => {}
                _ => {
                    return Err(self.fault(
                        "expected :parameters, :precondition or :effect, each once and with a value",
                        &field[0],
                    ));
                }
            }
        }
        let parameters = match parts.get(":parameters") {
            Some(Node::List(items, _)) => self.declare(items)?,
            other => self.declare(other.copied())?,
        };
        let mut results: Vec<_> = objects.iter().map(|name| NewValue { text: name.clone(), sum: None }).collect();
        if let Some(effect) = parts.get(":effect") {
            self.effect(effect, None, objects, &mut results)?;
        }
        let mut rule = tuple(&results.iter().map(|result| result.text.clone()).collect::<Vec<_>>());
        let precondition = parts.get(":precondition");
        let guard = precondition.map(|condition| self.condition(condition)).transpose()?;
        let mut known = precondition.map_or(Vec::new(), |condition| self.inequalities(condition));
        known.extend(results.into_iter().filter_map(|result| result.sum).map(Inequality::Natural));
        for (at, parameter) in parameters.iter().enumerate() {
            rule += &format!(" {}", binding(parameter, &parameters[at + 1..], &known));
        }
        self.variables.truncate(objects.len());
        Ok(guard.map_or(rule.clone(), |guard| format!("{rule} if {guard}")))
    }

    /// Effects read the old position; of two that apply to one object, the later counts.
    fn effect(&self, node: &Node, guard: Option<&str>, objects: &[String], results: &mut [NewValue]) -> Parsed<()> {
        match self.form(node)? {
            ("and", effects) => effects.iter().try_for_each(|effect| self.effect(effect, guard, objects, results)),
            ("when", [condition, effects @ ..]) => {
                let condition = joined(guard.into_iter().chain([&*self.condition(condition)?]), " and ");
                effects.iter().try_for_each(|effect| self.effect(effect, Some(&condition), objects, results))
            }
            (kind @ ("assign" | "increase" | "decrease"), [object, value]) => {
                let sum = self.sum(value).filter(|_| kind == "assign" && guard.is_none());
                let (name, value) = (self.variable(object)?, self.number(value)?);
                let at = objects
                    .iter()
                    .position(|other| *other == name)
                    .ok_or_else(|| self.fault("only an object can change", object))?;
                let value = match kind {
                    "increase" => format!("{name} + {value}"),
                    "decrease" => format!("{name} - {value}"),
                    _ => value,
                };
                let text =
                    guard.map_or(value.clone(), |guard| format!("(if {guard} then {value} else {})", results[at].text));
                results[at] = NewValue { text, sum };
                Ok(())
            }
            _ => Err(self.fault("expected an effect: (assign ?v value), (when condition effect) or (and ...)", node)),
        }
    }

    fn condition(&self, node: &Node) -> Parsed<String> {
        let all = |nodes: &[Node]| nodes.iter().map(|node| self.condition(node)).collect::<Parsed<Vec<_>>>();
        Ok(match self.form(node)? {
            (word @ ("and" | "or"), []) => (word == "and").to_string(),
            (word @ ("and" | "or"), parts) => format!("({})", all(parts)?.join(&format!(" {word} "))),
            ("not", [inner]) => format!("(not {})", self.condition(inner)?),
            ("imply", [a, b]) => format!("(not {} or {})", self.condition(a)?, self.condition(b)?),
            ("%=", [x, modulus, residue]) => {
                format!("{} % {} == {}", self.number(x)?, self.number(modulus)?, self.number(residue)?)
            }
            (sign @ ("=" | "==" | "!=" | "<" | "<=" | ">" | ">="), [a, b]) => {
                format!("{} {} {}", self.number(a)?, if sign == "=" { "==" } else { sign }, self.number(b)?)
            }
            (head, parts) => {
                return Err(
                    self.fault(format!("`{}` with {} operands is no condition", abridged(head), parts.len()), node)
                );
            }
        })
    }

    fn number(&self, node: &Node) -> Parsed<String> {
        if let Node::Word(word, _) = node {
            return word.parse::<Int>().map_or_else(|_| self.variable(node), |number| Ok(number.to_string()));
        }
        let (head, operands) = self.form(node)?;
        let operands = operands.iter().map(|operand| self.number(operand)).collect::<Parsed<Vec<_>>>()?;
        match (head, &operands[..]) {
            ("-", [only]) => Ok(format!("(-{only})")),
            ("+" | "-" | "*", [_, _, ..]) | ("/" | "%" | "mod", [_, _]) => Ok(match self.sum(node) {
                Some(sum) => format!("({sum})"),
                None => format!("({})", operands.join(&format!(" {head} "))),
            }),
            _ => Err(self.fault(format!("`{}` with {} operands is no number", abridged(head), operands.len()), node)),
        }
    }

    /// The number as a linear form, if it is one.
    fn sum(&self, node: &Node) -> Option<Sum> {
        if let Node::Word(word, _) = node {
            return word.parse().map(Sum::constant).ok().or_else(|| self.variable(node).ok().map(Sum::variable));
        }
        let (head, operands) = self.form(node).ok()?;
        let mut operands = operands.iter().map(|operand| self.sum(operand)).collect::<Option<Vec<_>>>()?.into_iter();
        let first = operands.next()?;
        match head {
            "+" => Some(operands.fold(first, |sum, next| sum.plus(&next, &Int::ONE))),
            "-" if operands.len() > 0 => Some(operands.fold(first, |sum, next| sum.plus(&next, &Int::NEG_ONE))),
            "*" => operands.try_fold(first, |product, next| product.times(&next)),
            _ => None,
        }
    }

    /// Linear facts that a precondition implies.
    fn inequalities(&self, node: &Node) -> Vec<Inequality> {
        let gap = |larger: &Node, smaller: &Node, least: i8| {
            Some(Inequality::Natural(
                self.sum(larger)?
                    .plus(&self.sum(smaller)?, &Int::NEG_ONE)
                    .plus(&Sum::constant(least.into()), &Int::NEG_ONE),
            ))
        };
        let found = match self.form(node) {
            Ok(("and", parts)) => return parts.iter().flat_map(|part| self.inequalities(part)).collect(),
            Ok(("or", parts)) => {
                [Some(Inequality::Either(parts.iter().map(|part| self.inequalities(part)).collect())), None]
            }
            Ok((">=", [a, b]) | ("<=", [b, a])) => [gap(a, b, 0), None],
            Ok((">", [a, b]) | ("<", [b, a])) => [gap(a, b, 1), None],
            Ok(("=" | "==", [a, b])) => [gap(a, b, 0), gap(b, a, 0)],
            _ => [None, None],
        };
        found.into_iter().flatten().collect()
    }
}
