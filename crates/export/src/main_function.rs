//! The `main` of an exported program, which answers line by line.

use sprague_core::game::{Comparison, Program, Shape, joined};

use super::bounds::Bounds;
use super::graph::NODE;
use super::language::{Language, Lines};
use super::laws::{Writer, function_name};
use super::library;
use super::moves::{WON, status};
use super::plan::Sums;
use super::tables::{Storage, Store};
use super::term::{Binding, Kind, Term, compared};
use super::translate::{Translated, Translator};

fn variable(name: impl Into<String>) -> Term {
    Term::number(name, Bounds::up_to(0))
}

fn numbers() -> Term {
    Term::new("numbers", Binding::Atom, Kind::STORED_LIST, Bounds::up_to(0))
}

impl Writer<'_, '_> {
    /// `is_bounded` says that the program refuses numbers above its limit.
    pub fn main(&mut self, sums: Sums, (store, setup): Storage, is_bounded: bool) -> Translated<()> {
        let (language, program) = (self.code.language, self.program);
        let is_single = sums == Sums::None || program.shape == Shape::List;
        let mut each_line = self.code.inside(&self.input(), |code, names| {
            let line = Line::new(code, names, is_single);
            let (lines, wins) = match store {
                Store::Graph => return Ok(with_draws(code, program, &line)),
                _ if is_single => one_position(code, program, sums, store, &line),
                _ => sum(code, program, sums, store, &line),
            };
            Ok([lines, vec![printed(language, wins)]].concat())
        })?;
        if language == Language::Python {
            let checks = ["assert min(numbers) >= 0", "assert min(numbers) >= 0 and max(numbers) <= LIMIT"];
            each_line.insert(0, checks[usize::from(is_bounded)].to_owned());
            if !is_bounded && self.recurses() {
                each_line.insert(1, "sys.setrecursionlimit(10**5 + 20 * max(numbers).bit_length())".to_owned());
            }
        }
        let start: &[&str] = language.pick([
            &["std::ios::sync_with_stdio(false);", "std::cin.tie(nullptr);"],
            &[],
            &["let mut out = BufWriter::new(io::stdout());"],
        ]);
        let head =
            ["for (List numbers; read_line(numbers);)", "for numbers in read_lines()", "for numbers in read_lines()"];
        let start = start.iter().map(ToString::to_string);
        let body: Lines = start.chain(setup).chain(language.block(language.pick(head), each_line)).collect();
        self.code.items.insert("main".into(), language.function("main", &[], language.pick(["int", "None", ""]), body));
        Ok(())
    }

    /// Whether a function of the law, or one of the library that it uses, calls itself.
    fn recurses(&self) -> bool {
        let language = self.code.language;
        let in_library = |name: &str| library::text(name, language).is_some_and(|it| language.calls_itself(name, &it));
        let recurses = |(name, text): (&String, &String)| {
            language.calls_itself(name, text) || language.names_in(text).into_iter().any(in_library)
        };
        self.code.items.iter().any(recurses)
    }
}

fn printed(language: Language, wins: Term) -> String {
    let (wins, [then, otherwise]) = match wins.text.strip_prefix(language.pick(["!", "not ", "!"])) {
        Some(loses) => (variable(loses), ["lose", "win"]),
        None => (wins, ["win", "lose"]),
    };
    let wins = wins.within(language.pick([Binding::Comparison, Binding::Connective, Binding::Choice]));
    let printing = [
        "std::cout << ($0 ? \"$1\\n\" : \"$2\\n\");",
        "print(\"$1\" if $0 else \"$2\")",
        "writeln!(out, \"{}\", if $0 { \"$1\" } else { \"$2\" }).unwrap();",
    ];
    language.fill(printing, &[&wins, then, otherwise])
}

/// How the numbers of a line make positions.
struct Line {
    language: Language,
    /// Of the count of numbers.
    check: Lines,
    /// The head of the loop through the positions, if there may be several.
    head: Option<String>,
    position: Vec<Term>,
}

impl Line {
    fn new(code: &mut Translator, names: &[Term], is_single: bool) -> Line {
        let (language, arity, at) = (code.language, names.len(), code.variable("at"));
        let count = language.pick(["numbers.size()", "len(numbers)", "numbers.len()"]);
        let check = |fits: String, what: &str| vec![language.assertion(&Term::truth(fits, Binding::Comparison), what)];
        let items = |item: &dyn Fn(usize) -> String| (0..arity).map(item).map(variable).collect();
        if names[0].is_list() {
            return Line { language, check: Vec::new(), head: None, position: vec![numbers()] };
        }
        if is_single {
            let check = check(format!("{count} == {arity}"), "one position per line");
            return Line { language, check, head: None, position: items(&|axis| format!("numbers[{axis}]")) };
        }
        if arity == 1 {
            let heads = ["for (Int $0 : numbers)", "for $0 in numbers", "for &$0 in numbers.iter()"];
            let head = Some(language.fill(heads, &[&names[0].text]));
            return Line { language, check: Vec::new(), head, position: names.to_vec() };
        }
        let position = match language {
            Language::Cpp => items(&|axis| format!("numbers[{at} + {axis}]").replace(" + 0]", "]")),
            Language::Python => names.to_vec(),
            Language::Rust => items(&|axis| format!("{at}[{axis}]")),
        };
        let columns = joined((0..arity).map(|axis| format!("numbers[{axis}::{arity}]")), ", ");
        let heads = [
            "for (std::size_t $0 = 0; $0 < numbers.size(); $0 += $1)",
            "for $2 in zip($3)",
            "for $0 in numbers.chunks($1)",
        ];
        let head = Some(language.fill(heads, &[&at, &arity.to_string(), &joined(names, ", "), &columns]));
        let check = check(format!("{count} % {arity} == 0"), &format!("{arity} numbers for each position"));
        Line { language, check, head, position }
    }

    /// Statements that do `step` for each position, after those of `start`.
    fn each(&self, start: Lines, step: Lines) -> Lines {
        let steps = match &self.head {
            Some(head) => self.language.block(head, step),
            None => step,
        };
        [self.check.clone(), start, steps].concat()
    }
}

/// The statements for a line, which print its answer too.
fn with_draws(code: &mut Translator, program: &Program, line: &Line) -> Lines {
    let (language, [parts, won]) = (code.language, ["parts", "won"].map(|name| code.variable(name)));
    let node = Store::Graph.call(language, NODE, &line.position, true);
    let mut start = vec![language.fill(["std::vector<int> $0;", "$0 = []", "let mut $0 = Vec::new();"], &[&parts])];
    let mut step = vec![language.fill(["$0.push_back($1);", "$0.append($1)", "$0.push($1);"], &[&parts, &node])];
    let mut answer = language.fill(["outcome($0)", "outcome($0)", "outcome(&mut memo, &$0)"], &[&parts]);
    if let Some(wins) = status(code, program, WON, &line.position) {
        start.push(language.declare(&won, "bool", &language.boolean(false).text, true));
        step.push(language.statement(format_args!("{won} |= {wins}")));
        let choices = ["($0 ? \"win\" : $1)", "\"win\" if $0 else $1", "if $0 { \"win\" } else { $1 }"];
        answer = language.fill(choices, &[&won, &answer]);
    }
    let printing = ["std::cout << $0 << '\\n';", "print($0)", "writeln!(out, \"{}\", $0).unwrap();"];
    [line.each(start, step), vec![language.fill(printing, &[&answer])]].concat()
}

/// The statements for a line, and the condition for a win.
fn one_position(code: &Translator, program: &Program, sums: Sums, store: Store, line: &Line) -> (Lines, Term) {
    let (language, lines, position) = (code.language, line.check.clone(), line.position.clone());
    let value = variable(store.call(language, function_name(sums.measure()), &position, true));
    let wins = if sums == Sums::None {
        language.negate(&value)
    } else {
        compared(&value, Comparison::NotEqual, &Term::small(0))
    };
    (lines, language.connect(status(code, program, WON, &position).into_iter().chain([wins]).collect(), false))
}

fn sum(code: &mut Translator, program: &Program, sums: Sums, store: Store, line: &Line) -> (Lines, Term) {
    let (language, position) = (code.language, line.position.clone());
    let [total, flag] = ["total", if sums == Sums::Xor { "won" } else { "above_one" }].map(|name| code.variable(name));
    let (value, won) = (store.call(language, "grundy", &position, true), status(code, program, WON, &position));
    let (flag, total) = (Term::truth(flag, Binding::Atom), variable(total));
    let raise = language.statement(format_args!("{flag} = {}", language.boolean(true)));
    let mut lines = vec![language.declare(&total.text, "Int", "0", true)];
    let mut step: Lines =
        won.iter().flat_map(|won| language.when(won, vec![raise.clone(), language.statement("continue")])).collect();
    let mut wins = compared(&total, Comparison::NotEqual, &Term::small(0));
    if sums == Sums::MisereNim {
        let is_large = compared(&variable("value"), Comparison::Greater, &Term::small(1));
        step.push(language.fill(["Int value = $0;", "value = $0", "let value = $0;"], &[&value]));
        step.extend(language.when(&is_large, vec![raise]));
        let templates = ["$0 != ($1 ? 0 : 1)", "$0 != (0 if $1 else 1)", "$0 != (if $1 { 0 } else { 1 })"];
        wins.text = language.fill(templates, &[&total.text, &flag.text]);
    } else if won.is_some() {
        wins = language.connect(vec![flag.clone(), wins], false);
    }
    step.push(language.statement(format_args!("{total} ^= {}", if sums == Sums::Xor { &value } else { "value" })));
    if language.mentions(&step, &flag.text) {
        lines.push(language.declare(&flag.text, "bool", &language.boolean(false).text, true));
    }
    (line.each(lines, step), wins)
}
