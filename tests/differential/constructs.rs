//! Every construct of the language, through each of the three places that work rules out in advance: the compiler, the
//! unrolling of lists, and the lowering to predicates.

use std::time::Duration;

use fastrand::Rng;
use sprague::{Cell, Game, Method, Options, Outcome, Position, Verdict};

use crate::expressions::{Expressions, PRELUDE};
use crate::setting;

pub fn seeds() -> impl Iterator<Item = Rng> {
    let first = setting("DIFFERENTIAL_SEED").unwrap_or(0);
    (first..first + setting("DIFFERENTIAL_EXPRESSIONS").unwrap_or(400)).map(Rng::with_seed)
}

pub fn game(rules: &str) -> Game {
    Game::new(&format!("{PRELUDE}; {rules}")).unwrap_or_else(|error| panic!("{rules}: {error}"))
}

pub fn by(method: Method) -> Options {
    Options::new().method(method).threads(1).strict(true).moves(1000)
}

#[test]
fn the_expressions_use_every_built_in_and_operator() {
    let written = |mut rng| {
        let mut writer = Expressions::new(&mut rng, &["a"], Some("xs"));
        writer.number(3) + &writer.condition(2)
    };
    let all: String = seeds().map(written).collect();
    let manual = std::fs::read_to_string("docs/language.md").unwrap();
    let built_ins = manual.split("| Built-in |").nth(1).unwrap().split("\n\n").next().unwrap().lines().skip(2);
    let names = built_ins.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2));
    let calls: Vec<String> = names.map(|name| format!("{}(", name.split('(').next().unwrap())).collect();
    assert!(calls.len() > 20);
    let signs = "+ - * / // % mod ** & | xor << >> == != < <= > >= in not and or if let for".split(' ');
    for wanted in calls.into_iter().chain(signs.map(|sign| format!("{sign} "))) {
        assert!(all.contains(&wanted), "no expression has `{wanted}`");
    }
}

#[test]
fn compiled_rules_agree_with_the_interpreter() {
    for mut rng in seeds() {
        let mut writer = Expressions::new(&mut rng, &["a", "b"], None);
        let (amount, amounts, guard) = (writer.number(3), writer.collection(2), writer.condition(2));
        let rules =
            format!("(a, b) -> (a - 1 - {amount} % 4, b); (a, b) -> (a, b - k) for k in {amounts} if k > 0 if {guard}");
        let [fast, plain] = [Method::Auto, Method::Brute]
            .map(|method| game(&rules).table(0..=6, &by(method)).unwrap_or_else(|error| panic!("{rules}: {error}")));
        assert!(fast.cells().eq(plain.cells()), "{rules}");
    }
}

#[test]
fn unrolled_lists_agree_with_the_interpreter() {
    for mut rng in seeds() {
        let mut writer = Expressions::new(&mut rng, &["xs[i]", "xs[0]", "i"], Some("xs"));
        let (amount, guard) = (writer.number(2), writer.condition(2));
        let rules = format!("xs: list -> replace(xs, i, xs[i] - 1 - {amount} % 3) for i in 0..len(xs)-1 if {guard}");
        let (fast, plain) = (game(&rules), game(&rules));
        for length in [1, 2, 2, 3, 3, 3] {
            let list = Position::from((0..length).map(|_| rng.u8(..5)).collect::<Vec<_>>());
            let [fast, plain] = [(&fast, Method::Auto), (&plain, Method::Brute)].map(|(game, method)| {
                let solution =
                    game.solve([list.clone()], &by(method)).unwrap_or_else(|error| panic!("{rules}: {error}"));
                (solution.grundy.map(|grundy| grundy.0), solution.winning_moves)
            });
            assert_eq!(fast, plain, "{rules} at {list}");
        }
    }
}

/// The claim lists the positions where the condition holds, so that it shares no construct with the rules.
#[test]
fn lowered_conditions_agree_with_the_interpreter() {
    let (mut proved, mut tried) = (0, 0);
    for mut rng in seeds() {
        let condition = Expressions::new(&mut rng, &["a", "b"], None).condition(2);
        let game = game(&format!("(a, b) -> (0, 0) if a < 4 and b < 4 and a + b > 0 and {condition}"));
        let table = game.outcomes(0..=3, &by(Method::Brute)).unwrap_or_else(|error| panic!("{condition}: {error}"));
        let wins = table.cells().zip(0..).filter(|(cell, _)| *cell == Cell::Outcome(Outcome::Win));
        let claim: String = wins.map(|(_, at)| format!(" and (a != {} or b != {})", at / 4, at % 4)).collect();
        let judgement =
            game.prove_losing(&format!("a >= 0{claim}"), &by(Method::Auto).effort(Duration::from_millis(20)));
        let verdict = judgement.ok().map(|judgement| judgement.verdict);
        assert_ne!(verdict, Some(Verdict::Refuted), "{condition}");
        (proved, tried) = (proved + u64::from(verdict == Some(Verdict::Proved)), tried + 1);
    }
    assert!(proved > tried / 8, "only {proved} of {tried} conditions were lowered");
}
