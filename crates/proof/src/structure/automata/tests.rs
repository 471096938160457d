//! Random formulas, lowered and compiled, against the interpreter.

use fastrand::Rng;
use sprague_core::budget::{Budget, Work};
use sprague_core::eval::evaluate_formula;
use sprague_core::game::{Definitions, Int, Position, Source};
use sprague_core::syntax::parse_formula;

use super::{Compiler, Numeration, Words, suitable_numerations};
use crate::structure::{Question, lower_formula};

fn number(rng: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return ["x", "y", "x", "y", "1", "2", "7", "230"][rng.usize(..8)].to_owned();
    }
    let shallower = rng.u32(..depth);
    let (a, b, c) = (number(rng, depth - 1), number(rng, shallower), rng.i32(2..5));
    match rng.u8(..14) {
        0 | 1 => format!("({a} + {b})"),
        2 | 3 => format!("({a} - {b})"),
        4 => format!("({c} * {a})"),
        5 => format!("({a} / {})", [c, c, -c][rng.usize(..3)]),
        6 => format!("({a} % {})", [c, c, -c][rng.usize(..3)]),
        7 => format!("{}({a}, {b})", ["min", "max"][rng.usize(..2)]),
        8 => format!("abs({a})"),
        9 => format!("({a} {} {b})", ["&", "|", "xor"][rng.usize(..3)]),
        10 => format!("(if {} then {a} else {b})", condition(rng, 0)),
        11 => format!("[3, 0, {b}][{a} % 3]"),
        12 => format!("({a} >> 1)"),
        _ => a,
    }
}

fn condition(rng: &mut Rng, depth: u32) -> String {
    let (a, b) = (number(rng, depth), number(rng, depth.min(1)));
    match rng.u8(..if depth == 0 { 4 } else { 12 }) {
        0..=3 | 11 => format!("{a} {} {b}", ["<", "<=", "==", "!=", ">", ">="][rng.usize(..6)]),
        4 => format!("({} {} not {})", condition(rng, depth - 1), ["and", "or"][rng.usize(..2)], condition(rng, 1)),
        5 => format!("{a} in {}", ["{0, 3}", "{-2, 1, 2, 3, 9, 11}", "{1, 4, 5, 6, 13}", "2..y"][rng.usize(..4)]),
        6 => format!("{a} in {}", ["powers(2, y)", "powers(9, 99 + x)", "fibonacci(x + y)"][rng.usize(..3)]),
        7 => format!("{}(x + 1) % 2 == {}", ["popcount", "bit_length", "trailing_zeros"][rng.usize(..3)], rng.u8(..2)),
        8 => format!("any({a} == 3*k for k in -2..y)"),
        9 => format!("all((k + {b}) % 5 != 0 for k in x..y)"),
        _ => format!("any(x - 2**k == {b} % 3 for k in 0..x)"),
    }
}

#[test]
fn automata_agree_with_the_interpreter() {
    let (mut rng, budget, mut compared) = (Rng::with_seed(1), Budget::unlimited(), 0);
    let wanted = [
        Numeration::BINARY,
        Numeration::Base(3),
        Numeration::ZECKENDORF,
        Numeration::Recurrent { a: 2, b: 2 },
        Numeration::Tribonacci,
    ];
    for _ in 0..300 {
        let text = condition(&mut rng, 2);
        let formula =
            parse_formula(Source::new("test", &text), &["x".into(), "y".into()], &Definitions::default()).unwrap();
        let Ok(predicate) = lower_formula(&formula, 2, Question::Holds, &budget) else { continue };
        let suitable = suitable_numerations(&[&predicate], wanted);
        let Some(&numeration) = rng.choice(&suitable) else { continue };
        let brief = budget.allowing(Work::millis(if numeration == Numeration::Tribonacci { 60 } else { 500 }));
        let Ok(dfa) = Compiler::new(numeration, &brief).compile(&predicate) else { continue };
        compared += 1;
        let far: Vec<[u32; 2]> = (0..60).map(|_| [rng.u32(..700), rng.u32(..700)]).collect();
        for pair in (0..144).map(|cell| [cell / 12, cell % 12]).chain(far) {
            let position = Position::at(pair);
            let expected = evaluate_formula(&formula, &position, &mut budget.meter()).unwrap();
            assert_eq!(Int::from(dfa.run(position.numbers())), expected, "{text} at {position} in {numeration}");
        }
    }
    assert!(compared > 200, "only {compared} formulas were compared");
}

#[test]
fn accepted_tuples_are_counted_and_listed_in_order() {
    let budget = Budget::unlimited();
    let names = ["x", "y", "z"].map(String::from);
    let text = "y + z <= 5*x and (y + 2*z) % 3 == 1";
    let formula = parse_formula(Source::new("test", text), &names, &Definitions::default()).unwrap();
    let predicate = lower_formula(&formula, 3, Question::Holds, &budget).unwrap();
    for numeration in [Numeration::BINARY, Numeration::ZECKENDORF] {
        let dfa = Compiler::new(numeration, &budget).compile(&predicate).unwrap();
        for x in 0..9 {
            let pairs = (0..50).flat_map(|y| (0..50).map(move |z| (y, z)));
            let plain: Vec<Vec<Int>> = pairs
                .filter(|(y, z)| y + z <= 5 * x && (y + 2 * z) % 3 == 1)
                .map(|(y, z)| vec![y.into(), z.into()])
                .collect();
            let words = Words::given(&dfa, &[x.into()]).unwrap();
            assert_eq!(words.count(&budget).unwrap(), plain.len().into());
            assert_eq!(words.first(&[1, 2], 30, &budget).unwrap(), plain[..plain.len().min(30)]);
        }
        assert!(Words::given(&dfa, &[]).is_none());
    }
}

#[test]
fn a_preimage_is_the_join_of_the_set_and_the_relation() {
    let (mut rng, budget, mut compared) = (Rng::with_seed(2), Budget::unlimited(), 0);
    let names = ["a", "b", "x", "y"].map(String::from);
    let lowered = |text: &str| {
        let formula = parse_formula(Source::new("test", text), &names, &Definitions::default()).unwrap();
        lower_formula(&formula, 4, Question::Holds, &budget).unwrap()
    };
    let sets = ["x == 2*y + C", "(x + y) % C == 1", "x == C*b", "x > y + C or y == 1", "y < C", "x % 2 == 0 and a < y"];
    let guards = [
        "a - x == b - y",
        "a - x < 2*(b - y) + C",
        "x < a",
        "y + C <= b",
        "(a - x) % C == 0",
        "x + y == a + C",
        "y > 2*a",
        "(x < a or y < b)",
    ];
    let systems =
        [Numeration::BINARY, Numeration::Base(3), Numeration::ZECKENDORF, Numeration::Recurrent { a: 2, b: 2 }];
    for numeration in systems.into_iter().cycle().take(48).chain([Numeration::Tribonacci; 3]) {
        let relation = Vec::from_iter((0..rng.usize(1..4)).map(|_| *rng.choice(&guards).unwrap())).join(" and ");
        let [set, relation] =
            [*rng.choice(&sets).unwrap(), &relation].map(|it| it.replace('C', &rng.u8(2..5).to_string()));
        let brief = budget.allowing(Work::millis(100));
        let compiler = &mut Compiler::new(numeration, &brief);
        let mut both = || {
            let (set, relation) = (compiler.compile(&lowered(&set))?, lowered(&relation));
            let plain = vec![set.clone(), compiler.compile(&relation)?];
            let (plain, direct) = (compiler.join(plain, &[2, 3])?, compiler.preimage(&set, &relation, &[2, 3])?);
            direct.map(|direct| direct.differs_from(&plain, &budget)).transpose()
        };
        if let Ok(Some(difference)) = both() {
            assert!(difference.is_empty(), "{set}; {relation}; {numeration}");
            compared += 1;
        }
    }
    assert!(compared >= 36, "only {compared} were compared");
}
