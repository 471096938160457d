//! Writes random rules, most of which end and have no fault.

use fastrand::Rng;

pub const HELPERS: &str = "def fact(x) = if x <= 0 then 1 else x * fact(x - 1); def tri(x) = x * (x + 1) / 2; \
                           def odd(x) = x % 2; param m = 3; param S = {1, 4, 6, 7, 11, 13}";

pub struct Writer {
    rng: Rng,
    coordinates: Vec<String>,
    /// The coordinates, and then the variables of the rule so far.
    names: Vec<String>,
    /// Whether every loop is short, whatever the position.
    pub has_few_moves: bool,
}

impl Writer {
    pub fn new(seed: u64, arity: usize) -> Self {
        let coordinates: Vec<String> = ["a", "b", "c"][..arity].iter().map(|&name| name.to_owned()).collect();
        Writer { rng: Rng::with_seed(seed), names: coordinates.clone(), coordinates, has_few_moves: false }
    }

    /// One of the templates, which `;` separates, with each `$x` replaced by something of kind `x`.
    fn pick(&mut self, templates: &str, depth: usize) -> String {
        let template = self.rng.choice(templates.split(';').collect::<Vec<_>>()).unwrap();
        let mut pieces = template.trim().split('$');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            text += &match &piece[..1] {
                "d" => self.rng.u8(1..6).to_string(),
                "v" => self.rng.choice(&self.names).unwrap().clone(),
                "k" => self.names.last().unwrap().clone(),
                "p" => self.rng.choice(&self.coordinates).unwrap().clone(),
                "l" => self.linear(),
                "n" => format!("({})", self.number(depth)),
                "s" => self.collection(depth),
                "o" => self.pick("<; <=; >; >=; ==; !=", 0),
                _ => format!("({})", self.condition(depth)),
            };
            text += &piece[1..];
        }
        text
    }

    fn linear(&mut self) -> String {
        self.pick("$k; $k; $v; $d; $d * $k; $v + $d; $v - $k; $d * $v - $d * $k + $d; $k * $p; $p / $d; m", 0)
    }

    pub fn number(&mut self, depth: usize) -> String {
        const FORMS: &str = "$n + $n; $n - $n; $n * $n; $n / $d; $n % $d; $n / (0 - $d); $n % (0 - $d); $n / $n; $n % $n; \
            $k * $k; $k ** $d; 2 ** $v; $d << $v; $n >> $d; $n & $n; $n | $n; $n xor $n; min($n, $n); max($n, $n, $d); \
            abs($n); gcd($n, $n); lcm($n, $n); isqrt($n); iroot($v, $d); popcount($v); bit_length($n); fact($v); \
            trailing_zeros($v); trailing_zeros($n, $d); tri($n); odd($n); if $c then $n else $n; len($s); sum($s); \
            max($s); gcd($s); lcm($s); ($s)[$d - 1]; $c; $n * 3074457345618258602 % 7";
        if depth == 0 { self.linear() } else { self.pick(FORMS, depth - 1) }
    }

    fn condition(&mut self, depth: usize) -> String {
        const FORMS: &str = "$n $o $n; $c and $c; $c or $c; not $c; $n $o $n $o $n; $n in $s; $n not in $s; is_prime($n); \
            any(z $o $n for z in $s); all($n % z != 0 for z in $s); any($s); $n; ($v, $v) == ($d, $v); \
            ($v, $k) in {($d, $d), ($v, $d)}";
        const PLAIN: &str = "$l $o $l; $l $o $l; $k != $p - $k; ($l) % $d == $d - 1; $k % 2 != 0; $k % 2; $p % $k == 0; \
            abs($k - $v) < $d; $k * $k <= $p";
        if depth == 0 { self.pick(PLAIN, 0) } else { self.pick(FORMS, depth - 1) }
    }

    fn collection(&mut self, depth: usize) -> String {
        const FORMS: &str = "1..$p; $d..$v; 0..min($n, 50); S; {$d, $d, $d}; {$v, min($n, 40)}; [min($n, 9), $d, $v]; {1..$d, $v}; \
            divisors($v); prime_factors($v); digits($v); digits($v, $d + 1); primes($v); squares($v); fibonacci($v); \
            powers($d + 1, $v); [z * $d for z in 1..$p if z * z < $v]; {z % $d for z in 0..$p}; \
            reversed(sorted([$v, $d, $v])); (if $c then {1, 2} else 2..$p)";
        self.pick(FORMS, depth.saturating_sub(1))
    }

    fn tuple(items: &[String]) -> String {
        format!("({})", items.join(", "))
    }

    /// One coordinate goes down, and only later ones may go up.
    fn component(&mut self, depth: usize) -> String {
        let lowered = self.rng.usize(..self.coordinates.len());
        let mut items = self.coordinates.clone();
        for (axis, item) in items.iter_mut().enumerate().skip(lowered) {
            *item = match (axis == lowered, depth) {
                (true, 0) => self.pick("@ - $k; @ - $k; @ - $k; @ - $d * $k; @ - $k - $v; $k - 1; @ - $k * $k", 0),
                (true, _) => self.pick("@ - 1 - abs($n); @ - 1 - $n; min(@ - 1, $n); @ - $k", depth),
                (false, _) => self.pick("@; @; @; @ - $k; @ - $k; $k; @ + 1; @ / 2; min(@, $k); max($v - $k, 0)", 0),
            }
            .replace('@', item);
        }
        Writer::tuple(&items)
    }

    fn rule(&mut self, splits: bool) -> String {
        self.names = self.coordinates.clone();
        let (depth, mut clauses) = (self.rng.choice([0, 0, 0, 1, 2]).unwrap(), String::new());
        for name in ["i", "j"].into_iter().take(self.rng.choice([1, 1, 1, 2]).unwrap()) {
            let ranges = "1..$p; 1..$p; 1..$p; 1..$v - 1; $d..$p / 2; 1..min($p, 30); 1..70";
            let source = match self.rng.u8(..4) {
                _ if self.has_few_moves => {
                    self.pick("1..1; 1..2; 2..3; {$d}; {1, $p / 2 + 1}; 1..min($p, 3); 2..min(2, $l)", 0)
                }
                0 => self.collection(depth),
                _ => self.pick(ranges, 0),
            };
            clauses += &format!(" for {name} in {source}");
            self.names.push(name.to_owned());
            if self.rng.u8(..6) == 0 {
                clauses += &format!(" let {name}{name} = min(60, {})", self.number(depth));
                self.names.push(name.repeat(2));
            } else if self.rng.u8(..6) == 0 {
                clauses += &format!(" let {name}{name} = {}", self.pick("$k + $d; $d * $k; $p - $k", 0));
                self.names.push(name.repeat(2));
            }
            for _ in 0..self.rng.choice([0, 0, 1, 1, 2]).unwrap() {
                clauses += &format!(" if {}", self.condition(depth));
            }
        }
        let result = match self.rng.u8(..if splits { 12 } else { 8 }) {
            0 => "split()".to_owned(),
            1..8 => self.component(depth),
            8 | 9 => format!("split({}, {})", self.component(depth), self.component(0)),
            10 => format!("split({}, {}, {})", self.component(0), self.component(0), self.component(0)),
            _ => format!("split({} for z in 1..{})", self.component(0), self.pick("$k % 4", 0)),
        };
        format!("{} -> {result}{clauses}", Writer::tuple(&self.coordinates))
    }

    /// Most of its rules have one loop, whose guards are bounds and whose results have fixed slopes.
    pub fn game_of_even_loops(&mut self, sides: &[usize]) -> String {
        let (head, misere) = (Writer::tuple(&self.coordinates), self.rng.u8(..5) == 0);
        let mut statements = vec![HELPERS.to_owned()];
        statements.extend(misere.then(|| "misere".to_owned()));
        for (name, side) in self.coordinates.iter().zip(sides) {
            statements.push(format!("{head} -> end if {name} > {side} + 3"));
        }
        if self.rng.bool() {
            let status = self.pick(if misere { "illegal; end" } else { "illegal; end; win" }, 0);
            statements.push(format!("{head} -> {status} if {}", self.pick("$p == $d; ($p + $p) % 7 == $d", 0)));
        }
        for _ in 0..self.rng.usize(1..4) {
            let (at, mut parts) = (self.rng.usize(..sides.len()), [self.coordinates.clone(), self.coordinates.clone()]);
            let own = &self.coordinates[at].clone();
            parts[0][at] =
                self.pick("@ - k; @ - k; @ - k; @ - 2 * k; k - 1; @ - j; @ - $d; min(@ - 1, k)", 0).replace('@', own);
            parts[1][at] = self.pick("k; k; k - 1; @ - k - 1; @ / 2", 0).replace('@', own);
            if at + 1 < sides.len() && self.rng.u8(..3) == 0 {
                let later = parts[0].last_mut().unwrap();
                *later = self
                    .pick("@ - k; @ + k; k; @ - $d; @ + 1; 20 / (@ - 30); @ - k * 4611686018427387904", 0)
                    .replace('@', later);
            }
            let [first, second] = parts.map(|part| Writer::tuple(&part));
            let result = if misere || self.rng.u8(..3) > 0 { first } else { format!("split({first}, {second})") };
            let outer = self.pick("; ; ; if $p > $d; for i in 1..2 if $p % 3 != i", 0);
            let range = self
                .pick("1..@ - 1; 1..@ - 1; 1..@ - 1; $d..@ / 2; 1..min(@ - 1, 30); @ / 3 + 1..@ - 1", 0)
                .replace('@', own);
            let guard = self
                .pick("; ; ; if k <= $p + $d; if 3 * k > $p; if j < 2 * $p - k; if 60 / ($p - 7) < 9; if k != $d", 0);
            statements.push(format!("{head} -> {result} {outer} for k in {range} let j = k + 1 {guard}"));
        }
        statements.join("\n")
    }

    pub fn game(&mut self, sides: &[usize]) -> String {
        let misere = self.rng.u8(..4) == 0;
        let mut statements = vec![HELPERS.to_owned()];
        statements.extend(misere.then(|| "misere".to_owned()));
        // Moves may increase numbers, so play is made to end a little beyond the box.
        for (name, side) in self.coordinates.iter().zip(sides) {
            statements.push(format!("{} -> end if {name} > {side} + 3", Writer::tuple(&self.coordinates)));
        }
        for status in ["illegal", "end", "win"].into_iter().take(if misere { 2 } else { 3 }) {
            if self.rng.u8(..5) == 0 {
                let depth = self.rng.usize(..2);
                statements.push(format!(
                    "{} -> {status} if {}",
                    Writer::tuple(&self.coordinates),
                    self.condition(depth)
                ));
            }
        }
        for _ in 0..self.rng.usize(1..4) {
            statements.push(self.rule(!misere));
        }
        statements.join("\n")
    }
}
