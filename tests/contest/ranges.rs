//! An exported program answers all of the range that it states, or else there is no program.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use serde_json::Value;

use crate::export::{Sample, build, exported, run};
use crate::{Printed, command, python, sprague};

/// Rules, the options of their export, a piece of the C++ program, and sums as `solve` reads them.
type Trial<'a> = (&'a str, &'a str, &'a str, Vec<String>);

fn by_brute_force(folder: &Path, rules: &str, sums: &[String]) -> String {
    fs::write(folder.join("sums"), sums.join("\n")).unwrap();
    let mut solve = command(folder, &["solve", rules, "--batch", "--method", "brute", "--format", "json"]);
    solve.stdin(fs::File::open(folder.join("sums")).unwrap());
    let printed = Printed::from(solve.output().unwrap());
    assert_eq!(printed.status, 0, "{rules}: {}", printed.errors);
    let outcome = |line: &str| serde_json::from_str::<Value>(line).unwrap()["outcome"].as_str().unwrap().to_owned();
    printed.out.lines().map(|line| outcome(line) + "\n").collect()
}

/// Gives all the answers.
fn agree(trials: &[Trial]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let options: Vec<String> = trials.iter().map(|trial| format!("--method brute {}", trial.1)).collect();
    let samples: Vec<Sample> = trials.iter().zip(&options).map(|(it, options)| (it.0, "", &**options, it.2)).collect();
    build(folder, &samples);
    let check = |(at, (rules, _, _, sums)): (usize, &Trial)| {
        let (name, script, expected) = (at.to_string(), format!("{at}.py"), by_brute_force(folder, rules, sums));
        let input = sums.join("\n").replace(['(', ')', '[', ']'], "").replace(',', " ");
        for program in [["./cpp", &name], ["./rust", &name], [python(), &script]] {
            let printed = run(folder, &program, &input);
            assert_eq!((printed.status, &printed.out), (0, &expected), "{rules}: {program:?}: {}", printed.errors);
        }
        expected
    };
    trials.iter().enumerate().map(check).collect()
}

fn sums(text: &str) -> Vec<String> {
    text.split("; ").map(str::to_owned).collect()
}

const DISTINCT_AMOUNTS: &str = "(n, used) -> (n - k, used | (1 << k)) for k in 1..n if used & (1 << k) == 0";
const FROGS: &str =
    "(n, a, b) -> illegal if a == b or a < 1 or b < 1 or a > n or b > n; (n, a, b) -> (n, b, a + d) for d in {-1, 1}";

#[test]
fn play_that_bounds_do_not_show_to_end_is_followed_as_a_graph() {
    let answers = agree(&[
        ("n -> n / p for p in prime_factors(n)", "--to 1e9", "", sums("1000000000; 735134400 6; 999999937")),
        ("n -> n * k for k in 2..9 if 0 < n < 1e9", "--to 1e9", "", sums("1; 17 5; 999999999")),
        ("n -> n / 2 if n > 0; n -> n if n == 123456790", "--to 1e9", "", sums("123456790; 123456790 9; 7")),
    ]);
    assert!(answers.contains("win") && answers.contains("lose"));
}

#[test]
fn numbers_may_grow_past_the_range_and_past_a_word() {
    agree(&[
        (DISTINCT_AMOUNTS, "--to 60", "using Int = long long", sums("(60,0); (60,60); (59,1) (60,2); (3,6); (0,0)")),
        ("(n, m) -> (n - 1, m * 1000 + n) if m % 7 != 3", "--to 11", "__int128_t", sums("(11,11); (11,0); (10,9)")),
        ("p -> end if p >= 1e30 or p == 0; p -> p * k for k in {7, 9}", "--to 20", "__int128_t", sums("1; 2; 20 3")),
        ("n -> n - 1 - (n / 99 << n * n) % 3", "--to 98", "shifted(", sums("98; 97; 1 2")),
        ("(a, b) -> end if b == 0; (a, b) -> (b, a % b)", "--to 1e18", "search()", sums("(999999999999999989,1000)")),
        (
            "xs: list -> remove(xs, 0) + [xs[0] * 2] if len(xs) > 0 and 0 < xs[0] < 99",
            "--to 9",
            "up to 4 items",
            sums("[9,1]"),
        ),
    ]);
}

#[test]
fn helpers_may_recurse_as_deeply_as_the_export_allows() {
    let plain = "def f(n) = if n == 0 then 1 else f(n - 1); n -> n - f(n * 1000)";
    let in_loop = "def f(n) = n == 0 or any(f(n - k) for k in 1..1); n -> n - 1 if f(n * 1000)";
    agree(&[plain, in_loop].map(|rules| (rules, "--to 10", "table[", sums("10; 9; 10 1"))));
}

#[test]
fn play_may_come_back_to_a_position() {
    let answers = agree(&[
        (FROGS, "--to 100", "label(", sums("(100,1,100); (100,1,99); (2,1,2); (9,3,5); (5,1,2) (6,2,5)")),
        ("n -> n - k for k in {1, 2}; n -> n if n == 900", "--to 1000", "label(", sums("899; 900; 901; 1000; 900 4")),
        ("n -> n - 1; n -> n + 2 if n == 5; n -> win if n == 9", "--to 20", "label(", sums("4; 5; 8; 9; 9 6; 20")),
        (
            "xs: list -> reversed(xs) if len(xs) > 4; xs: list -> remove(xs, 0) if len(xs) > 0 and xs[0] > 0",
            "--to 99",
            "label(",
            sums("[1,2,3,4,5]; [0,2,3,4,0]; [99]"),
        ),
    ]);
    assert!(["win", "lose", "draw"].iter().all(|word| answers.contains(word)));
}

#[test]
fn random_graphs_with_cycles_have_the_outcomes_of_brute_force() {
    const VERTICES: usize = 14;
    let mut rng = Rng::with_seed(1);
    let games: Vec<(String, &str, Vec<String>)> = (0..12)
        .map(|round| {
            let mut edges = vec!["(13, 12), (12, 13)".to_owned()];
            for _ in 0..22 {
                let (from, may_rise) = (rng.usize(2..VERTICES), rng.u8(..4) == 0);
                edges.push(format!("({from}, {})", rng.usize(..if may_rise { VERTICES } else { from })));
            }
            let (start, options, most) =
                [("misere; ", "--to 13", 1), ("", "--to 13 --outcomes", 1), ("", "--to 13", 3)][(round % 4).min(2)];
            let rules =
                format!("{start}n -> b for (a, b) in {{{}}} if a == n; n -> split() if n == 7", edges.join(", "));
            let sum =
                |_| (0..rng.usize(1..=most)).map(|_| rng.usize(..VERTICES).to_string()).collect::<Vec<_>>().join(" ");
            (rules, options, (0..60).map(sum).collect())
        })
        .collect();
    let trials: Vec<Trial> =
        games.iter().map(|(rules, options, sums)| (&**rules, *options, "label(", sums.clone())).collect();
    let answers = agree(&trials);
    assert!(["win", "lose", "draw"].iter().all(|word| answers.matches(word).count() > 30), "{answers}");
}

#[test]
fn a_range_that_no_program_would_answer_is_refused() {
    for (rules, to, language, status, reason) in [
        ("n -> n - 1 - 7 / (n - 900) % 2", "1000", "python", 2, "division by zero"),
        ("n -> n - [1, 2, 3][n / 300]", "1000", "rust", 2, "at position 900"),
        ("n -> n - 1 - 10 ** n % 7", "39", "cpp", 2, "needs more than 128 bits"),
        ("n -> n - 1 if lcm(1..n) % 11 != 3", "200", "rust", 2, "needs more than 128 bits"),
        ("n -> n - 1 if not is_prime(n ** 9)", "200", "python", 2, "primality"),
        ("n -> n - 1 if len(1..n * 1e9) > 5", "9", "cpp", 2, "more than 1e7 numbers"),
        ("def f(n) = if n == 0 then 1 else f(n - 1); n -> n - f(n * 1000)", "11", "cpp", 2, "nested calls"),
        ("(n, m) -> (n - 1, m * 1000 + n)", "20", "cpp", 2, "too large for the program"),
        ("n -> 2 * n + 1", "9", "python", 2, "too large for the program"),
        ("n -> split(n / 2, 0) if n > 0; n -> 2 * n if n == 123456789", "1e9", "cpp", 3, "may go on for ever"),
        ("n -> n / 2 if n > 0 and n ** 3 % 7 != 2", "1e18", "rust", 3, "may need more than 128 bits"),
        ("n -> n / 2 if n > 0; n -> n - 1 if 1e12 < n < 2e12", "1e18", "cpp", 3, "more positions than"),
    ] {
        let options = ["export", rules, "--to", to, "--lang", language, "--method", "brute"];
        let printed = sprague(Path::new("."), &options);
        assert_eq!((printed.status, printed.out.as_str()), (status, ""), "{rules}: {}", printed.errors);
        assert!(printed.errors.contains(reason), "{rules}: {}", printed.errors);
    }
}

#[test]
fn python_takes_numbers_of_any_size() {
    let folder = tempfile::tempdir().unwrap();
    let power = format!("1{}", "0".repeat(5000));
    for (game, options, input, answers) in [
        ("sub:1..4", "", format!("{power}\n{power}1\n"), "lose\nwin\n"),
        ("wythoff", "--outcomes", format!("{power} {power}\n"), "win\n"),
        // The two coins agree in 5,000 low bits, and each takes a call.
        ("welter", "", format!("{power} {power}0\n{power}0 {power}1\n"), "win\nlose\n"),
        ("n -> n - k for k in 1..10**5000-1", "", format!("{power}\n{power}1\n"), "lose\nwin\n"),
    ] {
        fs::write(folder.path().join("law.py"), exported(folder.path(), (game, "", options, ""), "python")).unwrap();
        let printed = run(folder.path(), &[python(), "law.py"], &input);
        assert_eq!(printed.out, answers, "{game}: {}", printed.errors);
    }
    let printing = [python(), "-c", "import law; print(law.grundy(10**5000 - 1))"];
    assert_eq!(run(folder.path(), &printing, "").out, "9".repeat(5000) + "\n");
}
