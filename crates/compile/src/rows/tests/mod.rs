//! Compares compiled rules on lists and texts with the interpreter under the plain search.

mod random;

use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use sprague_core::budget::Work;
use sprague_core::eval::Interpreter;
use sprague_core::game::{Game, Int, Outcome, Shape, Value};
use sprague_core::search::{Grundy, Memo, MisereOutcome, retrograde_outcome};

use self::random::{HELPERS, Writer};
use super::closures::Compiler;
use super::keys::Keys;
use super::runtime::Runtime;
use super::terms::Scope;
use super::word::{Kind, Run, Word};
use super::*;
use crate::tests::load;

fn engine(game: &Game) -> RowEngine {
    RowEngine::new(game.rules_as().unwrap(), game.misere, false).unwrap()
}

fn list(items: impl IntoIterator<Item = impl Into<Int>>) -> Position {
    Position::List(items.into_iter().map(Into::into).collect())
}

fn plain_value(game: &Game, memo: &mut Memo, position: &Position) -> Result<u32, Halt> {
    match game.misere {
        true => memo.value(&*game.rules, position, &mut MisereOutcome::default(), &Budget::unlimited()),
        false => memo.value(&*game.rules, position, &mut Grundy::default(), &Budget::unlimited()),
    }
}

fn exported(word: Word, runtime: &Runtime) -> Value {
    let Some(run) = Run::of(word) else { return Value::Small(word) };
    let words = runtime.arena[run.words()].iter();
    assert!(!run.is_flat() || words.clone().all(|&word| Run::of(word).is_none()));
    let items = || Arc::new(words.clone().map(|&item| exported(item, runtime)).collect());
    match run.kind() {
        Kind::List => Value::List(items()),
        Kind::Set => Value::Set(items()),
        Kind::Tuple => Value::Tuple(items()),
        Kind::Text => Value::text(words.map(|&letter| char::from_u32(letter as u32).unwrap())),
        _ => Value::Range(Arc::new((runtime.ends(run).0.into(), runtime.ends(run).1.map(Int::from)))),
    }
}

#[test]
fn random_expressions_have_the_value_or_the_fault_of_the_interpreter() {
    let (mut evaluated, mut faulty, mut interpreted) = (0, 0, 0);
    for seed in 0..6000 {
        let mut writer = Writer::new(seed, 30);
        writer.atoms[0].push("t");
        writer.atoms[1].extend(["xs", "xs"]);
        let expression = writer.pick("$n; $n; $c; $l; $l; $s; $w; $m", 1 + seed as usize % 3);
        let game = load(&format!("{HELPERS}; (t, xs: list) -> end let result = {expression}"));
        let (program, mut runtime) = (game.program().unwrap(), Runtime::new(Keys::new(game.shape(), false).unwrap()));
        let (expr, mut compiler) =
            (program.rules[0].clauses[0].expr(), Compiler::new(&program.definitions, &mut runtime));
        let (code, _) = compiler.within(Scope::of_position(game.shape()), |compiler| compiler.expr(expr)).unwrap();
        compiler.finish().unwrap();
        for (t, xs) in [(0, &[][..]), (1, &[2, 0]), (2, &[4, 1, 4, 3, 1])] {
            let (position, budget) = (Position::Mixed(vec![Position::heap(t), list(xs.to_vec())]), Budget::unlimited());
            let budget = &budget.allowing(Work::millis(1));
            runtime.machine.finish();
            runtime.machine.start(budget);
            runtime.keys.start_option();
            let (at, value) = (runtime.keys.words.len(), runtime.import(&(&position).into(), usize::MAX).unwrap());
            runtime.list_component(value).and_then(|()| runtime.load(at)).unwrap();
            let found = code.get(&mut runtime).map(|word| exported(word, &runtime));
            let budget = &Budget::unlimited().allowing(Work::millis(if found.is_some() { 1000 } else { 1 }));
            let plain =
                Interpreter::at(&position, &program.definitions, &program.source, &mut budget.meter()).value(expr);
            match (found, plain) {
                (None, Ok(_)) => interpreted += 1,
                (None, Err(_)) => faulty += 1,
                (Some(found), plain) => {
                    assert_eq!(Ok(found), plain, "{expression} at {position}");
                    evaluated += 1;
                }
            }
        }
    }
    assert!(evaluated > 10_000 && faulty > 2000 && interpreted < evaluated / 25, "{evaluated} {faulty} {interpreted}");
}

fn random_position(shape: Shape, rng: &mut Rng) -> Position {
    let beside = (1..shape.parts().len()).map(|_| rng.u8(..2).into()).collect();
    Position::with_row(shape, beside, (0..rng.u8(..7)).map(|_| rng.u8(..3).into()).collect(), &['b', 'a', 'é'])
}

#[test]
fn random_games_have_the_values_faults_and_cycles_of_the_plain_search() {
    let (budget, [mut solved, mut faulty, mut endless, mut huge]) = (&Budget::unlimited(), [0; 4]);
    for seed in 0..500 {
        let mut writer = Writer::new(seed, 300);
        let pattern = writer.rng.choice(["#", "#", "(t, #)", "(#, t)"]).unwrap();
        let rules = writer.game(pattern, seed % 3 == 0, seed % 4 == 0);
        let game = load(&rules);
        let (mut engine, mut memo) = (engine(&game), Memo::default());
        for position in (0..8).map(|_| random_position(game.shape(), &mut writer.rng)) {
            if !matches!(game.rules.status(&position, &mut budget.meter()), Ok(Status::Open | Status::End)) {
                continue;
            }
            let (plain, outcome) =
                (plain_value(&game, &mut memo, &position), engine.value(&position, Extent::Outcome, budget));
            let whole = engine.value(&position, Extent::Whole, budget);
            if outcome == Ok(None) || whole == Ok(None) {
                huge += 1;
                continue;
            }
            let wins = match &plain {
                Ok(value) => Some(*value > 0),
                // A cycle or a fault need not keep the outcome from being found.
                Err(_) if outcome.is_err() || !engine.prunes() => None,
                Err(_) => retrograde_outcome(&*game.rules, &position, game.misere, budget).ok().map(|outcome| {
                    assert_ne!(outcome, Outcome::Draw, "{rules} at {position}");
                    outcome == Outcome::Win
                }),
            };
            if wins.is_some() {
                assert_eq!(outcome.map(|value| value.map(|it| it > 0)), Ok(wins), "{rules} at {position}");
            }
            match plain {
                Ok(value) => solved += usize::from(value > 0),
                Err(Halt::Fault(_)) => faulty += 1,
                Err(Halt::Stop(_)) => endless += 1,
            }
            assert_eq!(whole, plain.map(Some), "{rules} at {position}");
        }
    }
    assert!(solved > 800 && faulty > 200 && endless > 50 && huge < 20, "{solved} {faulty} {endless} {huge}");
}

#[test]
fn random_rules_list_the_keys_of_the_interpreter_s_options() {
    let (budget, mut compared) = (&Budget::unlimited(), 0);
    for seed in 0..400 {
        let mut writer = Writer::new(seed, 300);
        let pattern = writer.rng.choice(["#", "#", "(t, #)", "(#, t)"]).unwrap();
        let text = writer.game(pattern, seed % 3 == 0, false).replace(" if weight(ys) < weight(xs)", "");
        let game = load(&text);
        let mut rules = Rules::new(game.rules_as().unwrap(), seed % 5 < 2).unwrap();
        for _ in 0..10 {
            let (rng, shape) = (&mut writer.rng, game.shape());
            let (len, end) = (rng.choice([3, 6, 30]).unwrap(), if shape.has_text() { 3 } else { 2 << rng.u32(..5) });
            let beside = (1..shape.parts().len()).map(|_| rng.u8(..3).into()).collect();
            let items = (0..rng.u8(..len)).map(|_| rng.u8(..end).into()).collect();
            rules.runtime.machine.start(budget);
            rules.runtime.keys.words.clear();
            assert!(rules.list(&[Position::with_row(shape, beside, items, &['b', 'a', 'é'])]).is_ok());
            let (position, own) = (rules.runtime.keys.position(0), rules.runtime.keys.words.len());
            let fault = match rules.list_options(0, budget) {
                Ok(()) => None,
                Err(Failure::Halted(halt)) => Some(halt),
                Err(Failure::TooLarge) => continue,
            };
            let compiled = rules.runtime.keys.words.split_off(own);
            let listed = game.rules.each_option(&position, &mut budget.meter(), &mut |parts| {
                assert!(rules.list(parts).is_ok());
                Ok(())
            });
            assert_eq!(
                (fault, &compiled[..]),
                (listed.err(), &rules.runtime.keys.words[own..]),
                "{text} at {position}"
            );
            compared += compiled.len();
        }
    }
    assert!(compared > 10_000, "{compared}");
}

#[test]
fn keys_keep_their_positions_and_their_order() {
    let rng = &mut Rng::with_seed(1);
    for head in ["xs: list", "xs: text", "(a, xs: list, b)", "(xs: text, a)", "(a, b, xs: text)"] {
        let game = load(&format!("{head} -> end"));
        let (mut rules, mut listed) = (Rules::new(game.rules_as().unwrap(), false).unwrap(), Vec::new());
        for _ in 0..300 {
            let (bits, len) =
                (rng.choice([1, 1, 2, 7, 8, 31, 32, 55, 56, 62]).unwrap(), rng.choice([3, 9, 70]).unwrap());
            let mut numbers = |len, end: u64| (0..len).map(|_| rng.u64(..end).into()).collect();
            let beside = numbers(game.shape().parts().len() - 1, 1 << bits);
            let items = numbers(listed.len() % len, if game.shape().has_text() { bits.min(4) + 1 } else { 1 << bits });
            let position = Position::with_row(game.shape(), beside, items, &['b', 'a', '\0', 'é', char::MAX]);
            listed.push((rules.runtime.keys.words.len(), position.clone()));
            assert!(rules.list(&[position]).is_ok());
        }
        let keys = &rules.runtime.keys;
        listed.sort_by(|a, b| a.1.cmp(&b.1));
        for ((a, first), (b, second)) in [1, 2, 9, 50].into_iter().flat_map(|far| listed.iter().zip(&listed[far..])) {
            assert_eq!(keys.position(*a), *first);
            assert_eq!(keys.order(*a, *b, &mut Vec::new()), first.cmp(second));
            assert_eq!(keys.order(*b, *a, &mut Vec::new()), second.cmp(first));
            assert_eq!(keys.at(*a) == keys.at(*b), first == second);
        }
    }
}

#[test]
fn rules_as_users_write_them_need_no_interpreter() {
    let text = |text: &str| Position::Text(text.to_owned());
    for (rules, position) in [
        ("xs: list -> replace(xs, i, v) for i in 0..len(xs)-1 for v in 0..xs[i]-1", list([130, 3])),
        (
            "xs: list -> [xs[i] - (i in s) for i in 0..len(xs)-1] for s in subsets(0..len(xs)-1) if len(s) > 0",
            list([2, 3, 2]),
        ),
        (
            "xs: list -> remove(xs, i) + p for (i, x) in enumerate(xs) for p in partitions(x) if len(p) > 1",
            list([4, 5]),
        ),
        ("xs: list -> xs[1..]; xs: list -> xs[0..len(xs)-3] if len(xs) > 1", list((1..30).map(|it| 1i64 << (2 * it)))),
        (
            "s: text -> split(s[0..i-1], s[i+1..]) for i in 1..len(s)-2 if s[i-1] == s[i+1]",
            text(&"abaabbbaba".repeat(4)),
        ),
        ("misere; s: text -> replace(s, i, \"\") for i in 0..len(s)-1 if s[i] in \"ab\"", text("abcabcbba")),
    ] {
        let (game, budget) = (load(rules), &Budget::unlimited());
        let (mut engine, mut memo) = (engine(&game), Memo::default());
        assert_eq!(engine.value(&position, Extent::Whole, budget), plain_value(&game, &mut memo, &position).map(Some));
        assert_eq!((engine.rules.interpreted, engine.positions_known()), (0, memo.len()), "{rules}");
    }
}

#[test]
fn overflow_is_left_to_the_interpreter_and_huge_positions_to_the_plain_search() {
    let budget = &Budget::unlimited();
    let game = load("xs: list -> replace(xs, i, xs[i] - 1 - 10 ** xs[i] % 7) for i in 0..len(xs)-1");
    let (mut engine, position) = (engine(&game), list([25, 30]));
    let plain = plain_value(&game, &mut Memo::default(), &position);
    assert_eq!(engine.value(&position, Extent::Whole, budget), plain.map(Some));
    assert!((1..engine.positions_known()).contains(&engine.rules.interpreted));

    let mut engine = self::engine(&load("xs: list -> [xs[0] * 2] if xs[0] < 1e30"));
    for first in [1u64 << 55, 1 << 62, u64::MAX] {
        assert_eq!(engine.value(&list([first]), Extent::Whole, budget), Ok(None));
    }
}

#[test]
fn an_outcome_takes_fewer_positions_and_a_long_chain_no_recursion() {
    let (budget, game) =
        (&Budget::unlimited(), load("xs: list -> replace(xs, i, xs[i] - k) for i in 0..len(xs)-1 for k in 1..2"));
    let [pruned, whole] = [Extent::Outcome, Extent::Whole].map(|extent| {
        let mut engine = engine(&game);
        assert!(matches!(engine.value(&list([4; 5]), extent, budget), Ok(Some(1))));
        engine.positions_known()
    });
    assert!(whole == 3125 && pruned < whole / 2, "{pruned}");
    assert_eq!(engine(&game).value(&list([300_002]), Extent::Whole, budget), Ok(Some(2)));
}

#[test]
fn a_stopped_search_goes_on_to_the_same_value() {
    let game = load("xs: list -> replace(xs, i, xs[i] - k) + [0] * (k - 1) for i in 0..len(xs)-1 for k in 1..2");
    let (mut engine, position, unlimited) = (engine(&game), list([5, 6, 7, 4]), Budget::unlimited());
    let interrupted = unlimited.clone().with_interrupt(Arc::new(AtomicBool::new(true)));
    assert_eq!(engine.value(&position, Extent::Whole, &interrupted), Err(Stop::Interrupted.into()));
    let attempts = (0..).map(|nth| {
        let extent = if nth == 1 { Extent::Outcome } else { Extent::Whole };
        (nth, engine.value(&position, extent, &unlimited.allowing(Work::nanos(200_000))))
    });
    let (stops, value) = attempts.skip(2).find(|(_, value)| *value != Err(Stop::Effort.into())).unwrap();
    assert_eq!((stops > 3, value), (true, plain_value(&game, &mut Memo::default(), &position).map(Some)));

    let mut engine = self::engine(&load("xs: list -> [xs[0] + 1]"));
    assert_eq!(engine.value(&list([0]), Extent::Whole, &unlimited.with_memory(1 << 20)), Err(Stop::Memory.into()));
}
