//! Random expressions that use every construct of the language. None can fail, and all are quick to work out.

use fastrand::Rng;

/// Declares what the expressions may call.
pub const PRELUDE: &str = "param S = {1, 3, 4}; param L = [2, 0, 2]; def twice(ys) = ys + ys; \
    def halves(t) = if t < 2 then 0 else 1 + halves(t / 2); def pair(t, u) = (u, t)";

pub struct Expressions<'a> {
    rng: &'a mut Rng,
    numbers: Vec<String>,
    /// The position, if it is a list.
    list: Option<&'a str>,
}

impl<'a> Expressions<'a> {
    pub fn new(rng: &'a mut Rng, numbers: &[&str], list: Option<&'a str>) -> Self {
        Expressions { rng, numbers: numbers.iter().map(|name| name.to_string()).collect(), list }
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    /// Fills each hole of a template: `N` a number, `P` one from 0 to 4, `C` a condition, `A` any finite collection of
    /// numbers, `Q` a list, and `E` an item with its clauses. Holes follow a `$`.
    fn fill(&mut self, templates: &[&'static str], depth: u8) -> String {
        let mut pieces = self.pick(templates).split('$');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let inner = depth.saturating_sub(1);
            text += &match &piece[..1] {
                "N" => self.number(inner),
                "P" => format!("({} % 5)", self.number(inner)),
                "C" => self.condition(inner),
                "A" => self.collection(inner),
                "Q" => self.sequence(inner),
                "E" => self.comprehension(inner),
                hole => panic!("no hole is called {hole}"),
            };
            text += &piece[1..];
        }
        text
    }

    pub fn number(&mut self, depth: u8) -> String {
        if depth == 0 {
            return match self.rng.u8(..4) {
                0 => self.pick(&["0", "1", "2", "3", "(-1)", "1_0", "1e1"]).to_owned(),
                _ => self.numbers[self.rng.usize(..self.numbers.len())].clone(),
            };
        }
        let templates: &[&str] = match self.rng.u8(..8) {
            0 | 1 => &[
                "($N + $N)",
                "($N - $N)",
                "($N * $N)",
                "($N / 2)",
                "($N // -3)",
                "($N % 3)",
                "($N mod -2)",
                "(-$N)",
                "($N & $N)",
                "($N | $N)",
                "($N xor $N)",
                "($N << $P)",
                "($N >> 1)",
                "($P ** 2)",
                "(2 ** $P)",
                "(if $C then $N else $N)",
                "($C)",
            ],
            2 => &[
                "abs($N)",
                "isqrt(abs($N))",
                "iroot(abs($N), 3)",
                "popcount(abs($N))",
                "bit_length(abs($N))",
                "trailing_zeros(abs($N))",
                "trailing_zeros(abs($N), 3)",
                "min($N, $N)",
                "max($N, $N, $N)",
                "gcd($N, $N)",
                "lcm($P, $P)",
                "halves($P)",
            ],
            5 => &[
                "nim_sum($A)",
                "nim_sum($N, $N)",
                "bit_or($A)",
                "bit_and($Q + [7])",
                "mex($A)",
                "count($A, $P)",
                "index($Q + [1], 1)",
                "inversions($Q)",
                "len([0] * $P)",
                "len($P * \"ab\")",
                "($Q + [$N])[-1]",
                "sum(len(s) for s in partitions($P))",
                "sum(s[0] * s[1] for s in subsets([$N, $N, 1], 2))",
                "sum(s[0] * s[1] for s in enumerate($Q))",
            ],
            3 | 4 => {
                &["sum($A)", "sum($A)", "sum($E)", "sum({$E})", "len($A)", "gcd($A)", "max($Q + [0])", "min({$N, $N})"]
            }
            6 => &["($Q + [1])[0]", "[$N, $N, $N][$N % 3]", "pair($N, $N)[1]", "sorted({$N, $N})[0]", "($P..9)[2]"],
            _ => &["len(subsets([$N, $N]))", "len(\"abcde\"[0..$P] + \"x\")", "sum(sum(s) for s in subsets({$N, $N}))"],
        };
        self.fill(templates, depth)
    }

    pub fn condition(&mut self, depth: u8) -> String {
        let templates: &[&str] = match self.rng.u8(..4) {
            _ if depth == 0 => &["$N < $N", "$N == $N", "$N % 2 != 0"],
            0 => &["$N <= $N", "$N > $N", "$N >= $N", "$N != $N", "$N < $N <= $N", "$N in $N..inf", "is_prime($N)"],
            1 => &["($C and $C)", "($C or $C)", "(not $C)", "($C && ($C || !($C)))"],
            2 => &["$N in $A", "$N not in $A", "any($E)", "all($E)", "any({$E})", "all($A)", "any($A)"],
            _ => &[
                "$Q == $Q",
                "$Q < $Q",
                "{$N, $N} == {$N}",
                "($N, $N) <= ($N, $N)",
                "($N, $N) in {(0, 1), (2, 2)}",
                "\"abab\"[$N % 4] in \"bc\"",
            ],
        };
        self.fill(templates, depth)
    }

    fn sequence(&mut self, depth: u8) -> String {
        if let Some(list) = self.list.filter(|_| depth == 0 || self.rng.u8(..3) == 0) {
            return list.to_owned();
        }
        let templates: &[&str] = match self.rng.u8(..3) {
            _ if depth == 0 => &["[$N, $N]", "[$N, $N, $N]", "L"],
            0 => &["[$E]", "[$E]", "[$N]", "($Q + $Q)", "(if $C then $Q else $Q)", "twice($Q)"],
            1 => &[
                "sorted($Q)",
                "sorted({$E})",
                "reversed($Q)",
                "replace([0] + $Q, 0, $N)",
                "remove($Q + [$N], 0)",
                "($Q + [$N, 2])[0..1]",
                "([1] + $Q)[1..inf]",
                "([1] + $Q)[1..]",
                "distinct($Q)",
                "multiplicities($Q)",
                "([$N] * $P)",
                "(2 * $Q)",
                "replace([$N, $N], $N % 2, $N)",
            ],
            _ => &[
                "digits($P + 9)",
                "digits(abs($N), 3)",
                "divisors($P * 3)",
                "prime_factors($P * 4)",
                "primes($P * 2)",
                "squares($P * 3)",
                "fibonacci($P)",
                "powers(2, $P * 2)",
            ],
        };
        self.fill(templates, depth)
    }

    pub fn collection(&mut self, depth: u8) -> String {
        let templates = [
            "$Q",
            "$Q",
            "{$N, $N}",
            "{$N, $N, $N}",
            "{$N, $P..3}",
            "($N, $N)",
            "(0..2)",
            "($P..$P)",
            "S",
            "({$N} + {$N, 1})",
        ];
        if depth > 0 && self.rng.u8(..5) == 0 { self.fill(&["{$E}"], depth) } else { self.fill(&templates, depth + 1) }
    }

    fn comprehension(&mut self, depth: u8) -> String {
        let outer = self.numbers.len();
        let mut clauses = String::new();
        for nth in 0..self.rng.u8(1..=2) {
            let name = format!("v{}", self.numbers.len());
            clauses += &match self.rng.u8(..6) {
                0 if nth > 0 => format!(" let {name} = {}", self.number(depth)),
                1 => format!(" for ({name}, _) in {}", self.fill(&["[($N, 1), ($N, 2)]", "{($N, 0), ($N, 0)}"], depth)),
                _ => format!(" for {name} in {}", self.collection(depth.saturating_sub(1))),
            };
            self.numbers.push(name);
            if self.rng.u8(..3) == 0 {
                clauses += &format!(" if {}", self.condition(0));
            }
        }
        let item = if self.rng.bool() { self.numbers.last().unwrap().clone() } else { self.number(depth) };
        self.numbers.truncate(outer);
        item + &clauses
    }
}
