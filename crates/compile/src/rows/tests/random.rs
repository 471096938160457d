//! Writes random expressions and rules on lists and texts. Now and then an operand is of the wrong kind.

use fastrand::Rng;

pub const HELPERS: &str = "param P = [3, 0, 2]; param E = [(0, 1), (2, 2), (1, 0)]; param W = \"abba\"; \
    def drop(ys, k) = if k <= 0 or len(ys) == 0 then ys else drop(ys[1..], k - 1); \
    def lowered(ys) = [replace(ys, i, ys[i] - 1) for i in 0..len(ys)-1]; \
    def tails(ys) = if len(ys) == 0 then [ys] else [ys] + [z for z in tails(ys[1..])]; \
    def total(ys) = if len(ys) == 0 then 0 else sum(y for y in ys[0..0]) + total(ys[1..]); \
    def wrap(y, k) = if k == 0 then y else wrap([y], k - 1); \
    def weight(ys) = sum(ys) + len(ys)";

/// In a template, `$` and a letter stand for something of that kind, and `@` for a variable that the template binds.
const NUMBERS: &str = "$n + $n; $n - $n; $l[$i + 1]; $l[$n - 1]; len($l) - $d; $n * $n; $n / $n; $n % $d; $n xor $n; $n << $d; $n ** $d; $l[$i]; $l[$i]; $s[$i]; \
    ($r)[$i]; len($k); len($w); len($m); sum($k); min($k); max($k); min($n, $n); max($n, $n); max($n, $n, $d); gcd($k); \
    lcm($k); gcd($n, $n); nim_sum($k); nim_sum($n, $n); bit_or($k); bit_and($k); bit_and($n, $n, $n); mex($k); \
    count($k, $n); count($w, $e); count($m, $l); index($l + [$d], $d); index($w + \"a\", $e); index($m, $l); \
    inversions($k); inversions($w); inversions($m); abs($n); isqrt($n); iroot($n, $d); popcount($n); bit_length($n); \
    trailing_zeros($n); trailing_zeros($n, $d); total($l); $c; if $c then $n else $n; $n * 2305843009213693951; \
    ($n + 10 ** 20) % 7; len(wrap($n, 11 * $d)); sum(@ * $n for @ in $k); sum(@ * y for (@, y) in enumerate($l)); \
    sum(count($w, @) for @ in $w); max(len(@) for @ in $m); sum(y for @ in $k let (y, z) = (@, $n) if y != z)";
const CONDITIONS: &str = "$l[$i] $o $n; $w[$i] $o $w[$i]; $w[$i] $o $e; $n $o $n; $n $o $n $o $n; $l $o $l; $w $o $w; $e $o $e; $m $o $m; $s $o $s; ($r) $o ($r); \
    ($n, $l) $o ($n, $l); $n in $k; $n not in $k; $w in $w; $e in $w; $l in $m; ($n, $n) in E; $c and $c; $c or $c; not $c; \
    is_prime($n); any($k); all($k); any(@ $o $n for @ in $k); all(@ $o $e for @ in $w); any(@ > $n for @ in $d..inf)";
const LISTS: &str = "$l + $l; $l * $d; ($n % 3) * $l; [$n]; [$n, $n]; []; $l[$i..]; $l[$i..$i]; $s[0..$i]; $l[($r)]; \
    replace($k, $i, $n); replace($l, $i, $n); remove($k, $i); sorted($k); reversed($k); distinct($k); multiplicities($k); \
    multiplicities($w); multiplicities($m); digits($n); digits($n, $d); divisors($n % 99); prime_factors($n % 99); \
    primes($n % 30); squares($n % 30); fibonacci($n); powers($d, $n); $m[$i]; min($m); max($l, $l); drop($l, $d); \
    [@ - $n for @ in $k]; [@ for @ in $k if @ $o $n]; [y for @ in $m for y in @]; if $c then $l else $l";
const SETS: &str = "{$n, $n, $d}; {$r, $n}; {@ % $d for @ in $k}; $s + $s; $s | $s; {0..@ % 4 for @ in $l}";
const TEXTS: &str = "$w + $w; $w * $d; $e; $w[$i..]; $w[$i..$i]; replace($w, $i, $w); replace($w, $i, $e); remove($w, $i); \
    sorted($w); reversed($w); distinct($w); drop($w, $d); if $c then $w else $w; [@ + $e for @ in $w][$i]; min($w, $w)";
const NESTED: &str = "subsets($l[0..min(2, $i)]); subsets(0..$d); subsets($l, $d); subsets($w, 2); partitions($d + 2); \
    enumerate($k); enumerate($w); lowered($l); tails($l); [$l, $l]; {$l, $l, $l}; {$l, $w, $n, ($n, $n), $s}; $m + $m; \
    sorted($m); reversed($m); distinct($m); remove($m, $i); replace($m, $i, $l); replace($l, $i, $l); $m[1..]; \
    [[@, $n] for @ in $k]; {[y for y in @ if y > 0] for @ in $m}; [$l + [@] for @ in $l for y in 1..2]; sorted([$r, $r, $d..inf])";

const MOVES_ON_LISTS: &str = "remove(xs, i); replace(xs, i, xs[i] - $d); xs[i+1..]; [x - i for x in xs]; replace(xs, i, $n); \
    remove(replace(xs, 0, xs[i] + 1), i); replace(remove(xs, i), $i, $n); replace(replace(xs, i, xs[i] / 2), 0, $n)";
const MOVES_ON_TEXTS: &str = "remove(xs, i); xs[i+1..]; xs[0..i-1]; replace(xs, i, $e); xs[0..i-1] + reversed(xs[i+1..]); \
    remove(replace(xs, 0, xs[i]), i); remove(remove(xs, i), $i); replace(xs, i, $w)";

pub struct Writer {
    pub rng: Rng,
    /// What is in scope: numbers, lists and texts.
    pub atoms: [Vec<&'static str>; 3],
    /// One operand in so many is of any kind.
    pub misfits: u32,
    variables: usize,
}

impl Writer {
    pub fn new(seed: u64, misfits: u32) -> Self {
        let atoms = [vec!["0", "1", "2"], vec!["P"], vec!["W", "\"\"", "\"ab\""]];
        Writer { rng: Rng::with_seed(seed), atoms, misfits, variables: 0 }
    }

    /// One of the templates, which `;` separates.
    pub fn pick(&mut self, templates: &str, depth: usize) -> String {
        let template = self.rng.choice(templates.split(';').collect::<Vec<_>>()).unwrap();
        self.variables += 1;
        let template = template.trim().replace('@', &format!("v{}", self.variables));
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            text += &self.operand(piece.as_bytes()[0], depth);
            text += &piece[1..];
        }
        text
    }

    fn operand(&mut self, mut kind: u8, depth: usize) -> String {
        if kind != b'o' && self.rng.u32(..self.misfits) == 0 {
            kind = *self.rng.choice(b"nlswm").unwrap();
        }
        let (atoms, forms) = match kind {
            b'd' => return self.rng.u8(1..4).to_string(),
            b'o' => return self.pick("<; <=; >; >=; ==; !=", 0),
            b'i' => return self.pick("0; 0; 0; 1; 1; $n", 0),
            b'e' => return self.pick("\"a\"; \"b\"; \"é\"; ($w + \"b\")[$i]; min($w + \"c\")", depth),
            b'r' => return self.pick("$d..$n % 6; 0..$d; $n % 3..2", depth),
            b'k' => return self.pick("$l; $l; $l; $s; ($r); ($n, $n)", depth),
            b'c' => {
                return format!("({})", self.pick(if depth == 0 { "$n $o $n" } else { CONDITIONS }, depth.max(1) - 1));
            }
            b's' => return format!("({})", self.pick(if depth == 0 { "{1, $n}" } else { SETS }, depth.max(1) - 1)),
            b'm' => {
                return format!("({})", self.pick(if depth == 0 { "[$l, $l]; E" } else { NESTED }, depth.max(1) - 1));
            }
            b'n' => (0, NUMBERS),
            b'l' => (1, LISTS),
            _ => (2, TEXTS),
        };
        if depth == 0 || self.rng.u8(..4) == 0 {
            let atoms = &self.atoms[atoms];
            return atoms[self.rng.usize(..atoms.len()).max(self.rng.usize(..atoms.len()))].to_owned();
        }
        format!("({})", self.pick(forms, depth - 1))
    }

    /// In `pattern`, `#` stands for the row and `t` for a number beside it. Most moves make the row lighter.
    pub fn game(&mut self, pattern: &str, is_text: bool, misere: bool) -> String {
        let (row, kind, weight) = if is_text { ("xs: text", "$w", "len") } else { ("xs: list", "$l", "weight") };
        let usual = if is_text { MOVES_ON_TEXTS } else { MOVES_ON_LISTS };
        let head = pattern.replace('#', row);
        self.atoms[1 + usize::from(is_text)].extend(["xs", "xs", "xs"]);
        self.atoms[0].extend(pattern.contains('t').then_some("t"));
        let mut statements = vec![HELPERS.to_owned(), format!("{head} -> illegal if {weight}(xs) > 14")];
        statements.extend(misere.then(|| "misere".to_owned()));
        for status in ["illegal", "end", "win"].into_iter().take(if misere { 2 } else { 3 }) {
            if self.rng.u8(..5) == 0 {
                statements.push(format!("{head} -> {status} if len(xs) == {}", self.pick("$d and $c", 1)));
            }
        }
        self.atoms[0].extend(["i", "i"]);
        for _ in 0..self.rng.usize(2..5) {
            let (depth, is_usual) = (self.rng.usize(..3), self.rng.u8(..3) > 0);
            let moved = self.pick(if is_usual { usual } else { kind }, depth);
            let mut clauses = format!("for i in 0..len(xs)-1 let ys = {moved}");
            if self.rng.u8(..8) > 0 {
                clauses += &format!(" if {weight}(ys) < {weight}(xs)");
            }
            if self.rng.u8(..3) == 0 {
                clauses += &self.pick("if $c", depth).replacen("", " ", 1);
            }
            let beside = self.pick("t; 1 - t; i; ($n) % 3; t - 1", depth.min(1));
            let component = |row: &str| pattern.replace('t', &beside).replace('#', row);
            let result = match self.rng.u8(..if misere { 8 } else { 11 }) {
                0 => "split()".to_owned(),
                1..3 => component("ys"),
                3..8 => component(&moved),
                8 | 9 => format!("split({}, {})", component("ys"), component("xs[i+1..]")),
                _ => format!("split({} for j in 0..min(i, len(ys) - 1))", component("ys[j..]")),
            };
            statements.push(format!("{head} -> {result} {clauses}"));
        }
        statements.join("\n")
    }
}
