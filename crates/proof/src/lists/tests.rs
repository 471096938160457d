use fastrand::Rng;
use sprague_core::budget::{Budget, Work};
use sprague_core::eval::evaluate_formula;
use sprague_core::game::{Formula, Int, Position, Program, Shape, Source};
use sprague_core::syntax::{parse_formula, parse_program};

use super::play::Play;
use super::terms::{Fact, Function};
use crate::structure::Linear;

fn rules() -> Program {
    parse_program(Source::new("test", "(k, xs: list) -> end"), &[], &Budget::unlimited()).unwrap()
}

fn formula(text: &str, program: &Program) -> Formula {
    parse_formula(Source::new("test", text), &program.coordinates, &program.definitions).unwrap()
}

fn is_shown(claim: &str) -> bool {
    let (program, budget) = (&rules(), &Budget::unlimited());
    let (claim, mut play) = (&formula(claim, program), Play::new(program, budget));
    let state = play.any_position(program.shape);
    let holds = play.truth(claim, &state).ok().expect("the claim has a term");
    play.is_faultless(Fact::TRUE).unwrap() && play.excludes([!holds]).unwrap()
}

#[test]
fn what_holds_of_every_list_is_shown_and_its_near_misses_are_not() {
    for (truth, near_miss) in [
        ("len(xs) == 0 or max(xs) <= sum(xs)", "len(xs) == 0 or max(xs) < sum(xs)"),
        ("len(xs) == 0 or min(xs) <= xs[-1]", "min(xs) <= xs[-1]"),
        ("count(xs, k) <= len(xs)", "count(xs, k) < 1000000"),
        ("(k in xs) == (count(xs, k) > 0)", "(k in xs) == (count(xs, k) == 1)"),
        ("sum(xs) % 2 == sum(x % 2 for x in xs) % 2", "sum(xs) % 3 == sum(x % 2 for x in xs) % 3"),
        ("sum(x > 0 for x in xs) + count(xs, 0) == len(xs)", "sum(x > 1 for x in xs) + count(xs, 0) == len(xs)"),
        ("k >= len(xs) or sum(remove(xs, k)) + xs[k] == sum(xs)", "k > len(xs) or sum(remove(xs, k)) <= sum(xs)"),
        (
            "k >= len(xs) or nim_sum(replace(xs, k, 0)) xor xs[k] == nim_sum(xs)",
            "k >= len(xs) or nim_sum(remove(xs, k)) <= nim_sum(xs)",
        ),
        (
            "nim_sum(xs) == 0 or any(x xor nim_sum(xs) < x for x in xs)",
            "any(x xor nim_sum(xs) < x for x in xs) or len(xs) == 0",
        ),
        ("len(xs) == 0 or sum(xs[1..]) + xs[0] == sum(xs)", "len(xs) < 2 or sum(xs[2..]) + xs[0] == sum(xs)"),
        ("k not in xs or xs[index(xs, k)] == k", "k not in xs or k not in remove(xs, index(xs, k))"),
    ] {
        assert!(is_shown(truth), "{truth}");
        assert!(!is_shown(near_miss), "{near_miss}");
    }
}

struct Writer(Rng, usize);

impl Writer {
    /// Fills the holes of one of the patterns: `N` with a number, `L` with a list, and `X` with a name for a loop.
    fn any(&mut self, patterns: &[&str], depth: usize, names: &[String]) -> String {
        self.1 += 1;
        let (pattern, name) = (*self.0.choice(patterns).unwrap(), format!("x{}", self.1));
        let inner = [names, std::slice::from_ref(&name)].concat();
        let fill = |sign| match sign {
            'N' => self.number(depth - 1, names),
            'I' => self.number(depth - 1, &inner),
            'L' => self.list(depth - 1, names),
            'X' => name.clone(),
            other => other.to_string(),
        };
        format!("({})", pattern.chars().map(fill).collect::<String>())
    }

    fn number(&mut self, depth: usize, names: &[String]) -> String {
        if depth == 0 || self.0.u8(..5) == 0 {
            let leaves =
                ["0", "1", "2", "k", "len(xs)"].into_iter().chain(names.iter().chain(names).map(String::as_str));
            return self.0.choice(leaves.collect::<Vec<_>>()).unwrap().to_owned();
        }
        let patterns = "N + N; N - N; N * N; N / 2; N % 3; N % N; N xor N; N & 1; N >> 1; abs(N); N < N <= N; N == N; not N; \
            N and N; N or N; if N then N else N; min(N, N); L[N]; L[-1]; len(L); sum(L); min(L); max(L); nim_sum(L); count(L, N); \
            index(L, N); N in L; L == L; any(I for X in L); all(I for X in N..N); sum(I for X in {N, N}); sum({I for X in L}); \
            sum(i - X for (i, X) in enumerate(L)); sorted(L)[0]; max(I for X in L if I); N in {N, N}; popcount(N)";
        self.any(&patterns.split("; ").collect::<Vec<_>>(), depth, names)
    }

    fn list(&mut self, depth: usize, names: &[String]) -> String {
        if depth == 0 || self.0.u8(..3) == 0 {
            return "xs".to_owned();
        }
        let patterns = "replace(L, N, N); remove(L, N); L + L; L + [N]; L[N..N]; L[N..]; reversed(L); sorted(L); [N, N]; \
            if N then L else L; [I for X in L]; [X for X in L if I]; [I for X in N..N]";
        self.any(&patterns.split("; ").collect::<Vec<_>>(), depth, names)
    }
}

/// The interpreter's value, or its fault, must never be ruled out. Most other values are.
#[test]
fn terms_agree_with_the_interpreter_at_known_positions() {
    let (program, mut writer, mut exact) = (&rules(), Writer(Rng::with_seed(1), 0), 0);
    for _ in 0..2000 {
        let (text, budget) = (writer.number(3, &[]), &Budget::unlimited().allowing(Work::millis(30)));
        let (claim, mut play) = (&formula(&text, program), Play::new(program, budget));
        let state = play.any_position(program.shape);
        let Ok(value) = play.value(claim, &state).and_then(|value| value.number(play.terms())) else { continue };
        let (k, items) = (writer.0.i32(0..3), Vec::from_iter((0..writer.0.usize(..5)).map(|_| writer.0.i32(0..4))));
        let known = items.iter().enumerate().map(|(at, &item)| (Function::Item, vec![Linear::constant(at)], item));
        let known = known.chain([(Function::Length, vec![], items.len() as i32), (Function::Coordinate(0), vec![], k)]);
        let mut facts = Vec::new();
        for (function, arguments, number) in known {
            let term = play.terms().apply(function, arguments);
            facts.push(play.terms().equal(&term, &Linear::constant(number)));
        }
        let shape = Shape::Mixed { coordinates: 2, row: 1, is_text: false };
        let position = Position::with_row(shape, vec![k.into()], items.into_iter().map(Int::from).collect(), &[]);
        let (is_here, faults) = (play.terms().all(facts), play.meaning.faults.clone());
        let seen = match evaluate_formula(claim, &position, &mut Budget::unlimited().meter()) {
            Ok(number) => play.terms().equal(&value, &Linear::constant(number)),
            Err(_) => play.terms().any(faults),
        };
        assert_ne!(play.excludes([is_here, seen]), Ok(true), "{text} at {position}");
        exact += usize::from(play.excludes([is_here, !seen]) == Ok(true));
    }
    assert!(exact > 1200, "{exact}");
}
