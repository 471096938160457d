//! Random games, small enough for brute force and plain enough that many have a law.

use fastrand::Rng;

use crate::expressions::{Expressions, PRELUDE};
use crate::formulas::{condition, names, term};

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// A heap is a tuple of one.
    Tuple(usize),
    List(usize),
}

pub struct Game {
    /// GAME, and the options that belong to it.
    pub arguments: Vec<String>,
    pub shape: Shape,
    pub misere: bool,
    pub splits: bool,
    /// Coordinates up to here take brute force a few milliseconds.
    pub near: u64,
    /// Coordinates up to here lie well beyond the first tables of the law finder.
    pub far: u64,
}

impl Game {
    pub fn random(rng: &mut Rng) -> Game {
        let mut writer = Writer { rng, arity: 1, loops: 0, splits: false, prelude: Vec::new(), options: Vec::new() };
        let (text, shape) = match writer.rng.u8(0..20) {
            0..=1 => (writer.code(), Shape::Tuple(1)),
            2 => (writer.set(), Shape::Tuple(1)),
            3..=9 => writer.tuple_game(1),
            10..=15 => writer.tuple_game(2),
            16..=17 => writer.tuple_game(3),
            _ => writer.list_game(),
        };
        let misere = !text.contains("-> win") && writer.rng.u8(0..5) == 0;
        let is_written = text.contains("->");
        let text = match writer.rng.u8(0..8) {
            0 if is_written && !text.contains("-> win") => format!("cancel; {text}"),
            1 if is_written && misere => format!("version 1; misere; {text}"),
            _ => text,
        };
        let (near, far) = match (writer.arity, writer.loops) {
            (1, _) if misere && writer.splits => (9, 14),
            _ if misere && writer.splits => (3, 4),
            (1, 0) => (200, 20_000),
            (1, 1) => (80, 700),
            (1, _) => (30, 110),
            (2, 0) => (20, 140),
            (2, 1) => (14, 70),
            (2, _) => (8, 24),
            (_, 0) => (7, 28),
            _ => (5, 17),
        };
        let arguments = [text].into_iter().chain(writer.options).chain(misere.then(|| "--misere".into())).collect();
        Game { arguments, shape, misere, splits: writer.splits, near, far }
    }

    /// A position as it is typed.
    pub fn position(&self, rng: &mut Rng, most: u64) -> String {
        let (Shape::Tuple(length) | Shape::List(length)) = self.shape;
        format!("[{}]", (0..length).map(|_| rng.u64(0..=most).to_string()).collect::<Vec<_>>().join(", "))
    }
}

struct Writer<'a> {
    rng: &'a mut Rng,
    arity: usize,
    /// The deepest nesting of loops that grow with the position.
    loops: u8,
    splits: bool,
    prelude: Vec<String>,
    options: Vec<String>,
}

impl Writer<'_> {
    fn code(&mut self) -> String {
        let base = [4, 8, 8, 16][self.rng.usize(..4)];
        let mut digits: String = (0..self.rng.u8(0..4)).map(|_| self.rng.digit(base)).collect();
        digits.extend(char::from_digit(self.rng.u32(1..base), 16));
        let lead = if base > 4 && self.rng.u8(0..8) == 0 { 4 } else { 0 };
        let repeats = self.rng.u8(0..5) == 0;
        let tail = if repeats { format!("({}{})", self.rng.u8(1..4), self.rng.u8(0..4)) } else { String::new() };
        self.splits = base > 4;
        self.loops = (u8::from(base > 4 || repeats)) + u8::from(base > 8);
        format!("{lead}.{digits}{tail}")
    }

    fn set(&mut self) -> String {
        let (members, low) = (self.members(14), self.rng.u8(1..6));
        let kind = self.rng.u8(0..5);
        self.loops = u8::from(kind < 2);
        match kind {
            0 => format!("allbut:{members}"),
            1 => format!("sub:{low}.."),
            2 => format!("sub:{low}..{}", low + self.rng.u8(0..9)),
            3 => format!("sub:{members},{},{}", self.members(250), self.members(250)),
            _ => format!("sub:{members}"),
        }
    }

    fn members(&mut self, most: u8) -> String {
        (0..self.rng.u8(1..5)).map(|_| self.rng.u8(1..=most).to_string()).collect::<Vec<_>>().join(",")
    }

    /// A small positive number, at times by way of a parameter or a helper.
    fn constant(&mut self) -> String {
        let (value, id) = (self.rng.u8(1..5), self.prelude.len());
        match self.rng.u8(0..16) {
            0 => self.prelude.push(format!("param p{id} = {value}")),
            1 => {
                self.prelude.push(format!("param p{id} = 9"));
                self.options.extend(["-p".into(), format!("p{id}={value}")]);
            }
            2 => {
                self.prelude.push(format!("def f{id}(t) = if t % 2 == 0 then {value} else 1 + t % 3"));
                return format!("f{id}({})", self.coordinate());
            }
            _ => return value.to_string(),
        }
        format!("p{id}")
    }

    fn expressions(&mut self, numbers: &[&str], list: Option<&'static str>) -> Expressions<'_> {
        if !self.prelude.iter().any(|statement| statement == PRELUDE) {
            self.prelude.push(PRELUDE.into());
        }
        Expressions::new(self.rng, numbers, list)
    }

    fn coordinate(&mut self) -> &'static str {
        names(self.arity)[self.rng.usize(..self.arity)]
    }

    /// Clauses that give `k` positive values, for a move that takes from `x`.
    fn amounts(&mut self, x: &str) -> String {
        let (c, y, kind) = (self.constant(), self.coordinate(), self.rng.u8(0..20));
        self.loops = self.loops.max(u8::from(kind < 7));
        match kind {
            0..=1 => format!("for k in 1..{x}"),
            2 => format!("for k in {c}..{x}"),
            3 => format!("for k in 1..{x}/({c} + 1)"),
            4 => format!("for k in 1..min({x}, {y} + {c})"),
            5 => format!("for k in 1..{x} if {}", condition(self.rng, &["k", "k", x])),
            6 => format!("for k in {}({x})", ["squares", "primes", "divisors", "fibonacci"][self.rng.usize(..4)]),
            7 => format!("for k in powers({}, {x})", self.rng.u8(2..5)),
            8 => format!("let k = {x} - {x} / ({c} + 1) if k > 0"),
            9 => format!("let k = 1 + {y} % ({c} + 1)"),
            10 => format!("let k = {} if k > 0", term(self.rng, names(self.arity), 2)),
            11..=12 => format!("for k in {c}..{}", self.rng.u8(2..8)),
            13..=15 => format!("let k = {c}"),
            16 => format!("for k in {} if k > 0", self.expressions(names(self.arity), None).collection(1)),
            _ => format!("for k in {{{}}}", self.members(8)),
        }
    }

    /// A position in which `x` is `changed`. Others may fall as well, or gain what `x` lost.
    fn result(&mut self, x: &str, changed: &str) -> String {
        let mut may_gain = true;
        let mut parts = Vec::new();
        for &name in names(self.arity) {
            parts.push(match self.rng.u8(0..12) {
                _ if name == x => changed.to_owned(),
                0..=1 => format!("{name} - k"),
                2 => format!("{name} - {}", self.constant()),
                // Tokens go one way only, so play ends.
                3 if name > x && std::mem::take(&mut may_gain) => format!("{name} + k / {}", self.rng.u8(1..3)),
                _ => name.to_owned(),
            });
        }
        if self.arity > 1 && self.rng.u8(0..12) == 0 && may_gain {
            parts.swap(0, 1);
        }
        format!("({})", parts.join(", "))
    }

    fn only(&self, x: &str, changed: &str) -> String {
        let parts: Vec<&str> = names(self.arity).iter().map(|&name| if name == x { changed } else { name }).collect();
        format!("({})", parts.join(", "))
    }

    fn split(&mut self) -> String {
        let taken = self.rng.u8(0..3);
        (self.splits, self.loops) = (true, self.loops.max(1));
        let least = if taken == 0 { 1 } else { self.rng.u8(0..3) };
        let pairs = format!("split(i, n - {taken} - i) for i in {least}..n - {taken} - {least}");
        match self.rng.u8(0..7) {
            0 => format!("{pairs} if i != n - {taken} - i"),
            1 => format!("{pairs} if {}", condition(self.rng, &["i"])),
            2 => format!("split(n / 2, n / {}) if n > 0", self.rng.u8(2..5)),
            3 => format!("split(n - {} for j in 1..{})", taken + 1, self.rng.u8(0..4)),
            _ => pairs,
        }
    }

    fn rule(&mut self) -> String {
        let x = self.coordinate();
        let body = match self.rng.u8(0..30) {
            0..=4 if self.arity == 1 => self.split(),
            0 if self.arity == 2 => {
                self.splits = true;
                self.loops = 2;
                format!("split({}, {}) for k in 1..{x} - 1", self.only(x, "k"), self.only(x, &format!("{x} - k")))
            }
            // Going up is bounded, so that finitely many positions can be reached.
            5 => {
                let all = names(self.arity).join(" + ");
                format!("{} let k = {} if {all} < 12", self.result(x, &format!("{x} + k")), self.rng.u8(0..3))
            }
            6 => format!("{} let k = 1 if {x} > 0", self.result(x, &format!("{x} & ({x} - 1)"))),
            7 => format!("{} {}", self.result(x, &format!("max(0, {x} - k)")), self.amounts(x) + " if " + x + " > 0"),
            _ => format!("{} {}", self.result(x, &format!("{x} - k")), self.amounts(x)),
        };
        match self.rng.u8(0..12) {
            0..=2 => format!("{body} if {}", condition(self.rng, names(self.arity))),
            3 => format!("{body} if {}", self.expressions(names(self.arity), None).condition(1)),
            _ => body,
        }
    }

    fn tuple_game(&mut self, arity: usize) -> (String, Shape) {
        self.arity = arity;
        let mut bodies: Vec<String> = (0..self.rng.usize(1..=arity + 2)).map(|_| self.rule()).collect();
        for verdict in ["end", "win", "illegal"] {
            if self.rng.u8(0..9) == 0 {
                let (first, second) = (condition(self.rng, names(arity)), condition(self.rng, names(arity)));
                bodies.push(format!("{verdict} if {first} and {second}"));
            }
        }
        let pattern = if arity == 1 { "n".to_owned() } else { format!("({})", names(arity).join(", ")) };
        let matched = (arity == 2 && self.rng.u8(0..9) == 0).then(|| format!("({}, _) -> end", self.rng.u8(0..4)));
        let rules = bodies.iter().map(|body| format!("{pattern} -> {body}")).chain(matched);
        (self.prelude.iter().cloned().chain(rules).collect::<Vec<_>>().join("; "), Shape::Tuple(arity))
    }

    fn list_game(&mut self) -> (String, Shape) {
        (self.arity, self.loops) = (self.rng.usize(2..=3), 1);
        let mut rules = Vec::new();
        for _ in 0..self.rng.u8(1..3) {
            let amounts = ["1..xs[i]", "1..2", "{1, 3}", "1..xs[i]/2"][self.rng.usize(..4)];
            let result = match self.rng.u8(0..6) {
                0 => "replace(replace(xs, i, xs[i] - k), i - 1, xs[i - 1] + k) for i in 1..len(xs)-1",
                1 => "[x - k for x in xs] for i in 0..len(xs)-1",
                2 => "remove(xs, i) for i in 0..len(xs)-1",
                _ => "replace(xs, i, xs[i] - k) for i in 0..len(xs)-1",
            };
            let guard = match self.rng.u8(0..3) {
                0 => "1".into(),
                1 => condition(self.rng, &["xs[i]", "sum(xs)", "i"]),
                _ => self.expressions(&["xs[i]", "i"], Some("xs")).condition(2),
            };
            rules.push(format!("xs: list -> {result} for k in {amounts} if {guard}"));
        }
        ([self.prelude.clone(), rules].concat().join("; "), Shape::List(self.arity))
    }
}
