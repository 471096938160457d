//! Compares `--method auto` and `law` with `brute` on random rules. A conjecture may be wrong and a question may
//! stay undecided, but what is computed or proved must agree. `.fuzz/README.md` says how to run it for longer.
#![cfg(feature = "cli")]

mod constructs;
mod expressions;
mod formulas;
mod games;
mod program;
mod starts;
mod trial;

use std::time::Instant;

/// Of each kind of answer, at least one must be compared for every so many games.
const GAMES_PER_ANSWER: [(&str, u64); 8] = [
    ("computed tables", 1),
    ("computed sums", 1),
    ("computed counts", 2),
    ("proved tables", 10),
    ("proved sums", 2),
    ("proved counts", 30),
    ("claims", 5),
    ("certificates", 10),
];

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

#[test]
fn every_method_agrees_with_brute_force() {
    let (first, seconds) = (setting("DIFFERENTIAL_SEED").unwrap_or(0), setting("DIFFERENTIAL_SECONDS"));
    let most_games = setting("DIFFERENTIAL_GAMES").unwrap_or(if seconds.is_some() { u64::MAX } else { 30 });
    let (started, mut games, mut tally, mut faults) = (Instant::now(), 0, trial::Tally::new(), 0);
    while games < most_games && seconds.is_none_or(|seconds| started.elapsed().as_secs() < seconds) {
        if let Err(fault) = trial::run(first + games, &mut tally) {
            println!("seed {}: {fault}\n", first + games);
            faults += 1;
        }
        games += 1;
    }
    println!("{games} games from seed {first}, {faults} faults, compared {tally:?}");
    assert_eq!(faults, 0);
    for (kind, share) in GAMES_PER_ANSWER {
        assert!(tally.get(kind).copied().unwrap_or(0) >= games / share, "too few {kind} were compared");
    }
}
