//! What is tried, in which order, and with how much of the budget.

pub mod lists;
pub mod misere;

use sprague_core::budget::{Budget, Work};
use sprague_core::game::{Int, IntExt, Shape};
use sprague_games::graph::{Hackenbush, NodeKayles};
use sprague_proof::Induction;

use crate::Method;
use crate::knowledge::{Board, Knowledge};
use crate::strategies::*;
use crate::sums::{EndlessPlay, MisereNim, SinglePosition, SumTheory, WholeSum, Xor};

/// The strategies for one position, best first: the quick ones, and then those that may take all the patience.
pub fn strategies(known: &Knowledge) -> [Vec<Box<dyn Strategy>>; 2] {
    let (game, method) = (&known.game, known.options.method);
    let [mut quick, mut slow]: [Vec<Box<dyn Strategy>>; 2] = [vec![Box::new(FromArena)], vec![]];
    if method == Method::Brute {
        quick.push(Box::new(BruteForce));
        return [quick, slow];
    }
    let computes = method == Method::Auto;
    if !game.misere {
        if known.board == Some(Board::Cram) {
            quick.push(Box::new(CramBoards::new(computes)));
        }
        if known.board == Some(Board::Chomp) {
            quick.push(Box::new(ChompBoards::new(computes)));
        }
        if let Some(rules) = game.rules_as::<Hackenbush>() {
            quick.push(Box::new(Fused(rules)));
        }
        if let Some(rules) = game.rules_as::<NodeKayles>().filter(|_| computes) {
            quick.push(Box::new(KaylesGraphs::new(rules)));
        }
    }
    if known.items.is_some() {
        quick.push(Box::new(IndependentItems));
    }
    quick.push(Box::new(ProvedLaw));
    let has_lengths = game.shape() == Shape::List && known.board.is_none();
    // Where automata read the rules, a law is likely, and tells more.
    let has_automata = known.prover.as_ref().is_some_and(|it| it.induction.as_ref().is_ok_and(Induction::has_automata));
    if computes && !has_automata && known.tables.is_none() {
        slow.push(Box::new(ShortWin::above(TABLED_BITS)));
    }
    slow.push(Box::new(LawSearch(if computes || has_lengths { LAW_BEFORE_COMPUTING } else { LAW_ALONE })));
    if has_lengths && computes {
        quick.push(Box::new(QuickComputation::new(SPARSE_LENGTH..usize::MAX)));
        quick.push(Box::new(SearchFirst::from_length(SPARSE_LENGTH)));
    }
    if has_lengths {
        quick.push(Box::new(FixedLengths::new(Turn::BeforeAllLengths)));
        slow.push(Box::new(FixedLengths::new(Turn::AfterAllLengths)));
    }
    if computes {
        quick.push(Box::new(QuickComputation::new(0..if has_lengths { SPARSE_LENGTH } else { usize::MAX })));
        if !has_lengths && known.board.is_none() {
            quick.push(Box::new(SearchFirst::from_length(0)));
        }
        slow.push(Box::new(LongComputation::default()));
        slow.push(Box::new(ShortWin::above(0)));
    }
    slow.push(Box::new(Conjecture));
    [quick, slow]
}

/// The theories of sums, best first.
pub fn sum_theories(misere: bool) -> Vec<Box<dyn SumTheory>> {
    match misere {
        false => vec![Box::new(SinglePosition), Box::new(Xor), Box::new(EndlessPlay)],
        true => vec![
            Box::new(SinglePosition),
            Box::new(MisereNim::default()),
            Box::new(WholeSum::default()),
            Box::new(EndlessPlay),
        ],
    }
}

/// A share of what is left of a budget, and no more than some work.
#[derive(Clone, Copy)]
pub struct Allowance(f32, Work);

impl Allowance {
    const fn share(share: f32) -> Self {
        Allowance(share, Work::ENDLESS)
    }

    const fn millis(millis: u64) -> Self {
        Allowance(1.0, Work::millis(millis))
    }

    pub fn of(self, budget: &Budget) -> Budget {
        budget.share(self.0).allowing(self.1)
    }
}

// The default effort, where the user sets no limit.

pub const LAW_EFFORT: Work = Work::seconds(10);
/// For one position: a search for a law, and half as much again.
pub const PATIENCE: Work = Work::seconds(15);
/// For a result that is welcome but not needed.
pub const EXTRA_EFFORT: Work = Work::seconds(1);

// One position.

pub const RECOGNITION: Allowance = Allowance(0.25, EXTRA_EFFORT);
const LAW_BEFORE_COMPUTING: Allowance = Allowance::share(2.0 / 3.0);
const LAW_ALONE: Allowance = Allowance::share(0.9);
/// For a short list or text, a brief search for a law and a longer one of the position come before the long search.
pub const LAW_BEFORE_SEARCH: Allowance = Allowance(0.1, EXTRA_EFFORT);
pub const SEARCH_BEFORE_LAW: Allowance = Allowance(0.35, Work::seconds(5));
/// A table that is on its way to a heap of no more bits is also the best search for its period.
pub const TABLED_BITS: usize = 27;
pub const LONG_COMPUTATION: Allowance = Allowance::share(0.9);
/// Play from a position of no more bits is short.
pub const SMALL_BITS: usize = 11;
/// From a position of more bits, the length of play is judged before a long computation.
pub const JUDGED_BITS: usize = 24;
pub const JUDGING_LENGTH: Allowance = Allowance::millis(50);
pub const JUDGING_BREADTH: Allowance = Allowance::millis(250);
/// The least that a position costs a kernel, and a search.
pub const TABLED_POSITION: Work = Work::nanos(2);
pub const SEARCHED_POSITION: Work = Work::nanos(100);
/// Where play seems to last far too long, or to spread far too widely.
pub const HOPELESS_COMPUTATION: Allowance = Allowance::millis(250);
/// After a computation was given up, for a position that it may have passed.
pub const LOOKING_UP: Allowance = Allowance(1.0, Work::nanos(100_000));
/// From this length on, the search of packed lists is quicker than a table of tuples.
pub const SPARSE_LENGTH: usize = 5;
/// For the solver of one length of a list, before a law of all lengths is searched for, and after that.
pub const ONE_LENGTH: [Allowance; 2] = [Allowance(0.4, EXTRA_EFFORT), Allowance::share(0.9)];
pub const SHORT_WIN: Allowance = Allowance(0.5, Work::millis(100));
/// For the Grundy value of a short win whose options are all small.
pub const TABLE_OF_OPTIONS: Allowance = Allowance(0.5, Work::seconds(2));
pub const GRUNDY_AS_EXTRA: Allowance = Allowance(0.3, EXTRA_EFFORT);

/// The larger a position, the less likely a computation is to end before a law is found.
pub fn quick_computation(size: &Int) -> Allowance {
    let millis = match size.bits() {
        ..=SMALL_BITS => 1000,
        bits if bits <= JUDGED_BITS => 250,
        _ => 40,
    };
    Allowance(0.4, Work::millis(millis))
}

// The moves that a law calls for.

/// They are tried one by one, then found by automata, then tried again, and at last only some are tried.
pub const FIRST_LISTING: Allowance = Allowance::millis(20);
pub const MOVES_BY_AUTOMATA: Allowance = Allowance::share(0.5);
pub const SECOND_LISTING: Allowance = Allowance(0.5, EXTRA_EFFORT);
/// For all of that on a list or text whose hints point to no move, where one move is wanted or the list is very long.
pub const ONE_MOVE: Allowance = Allowance(0.5, Work::millis(150));
/// Also for the other moves on a board, once one is found. They can cost more than its value did.
pub const LAST_LISTING: Allowance = Allowance(1.0, EXTRA_EFFORT);

/// For the options that the search for an outcome has left out.
pub fn other_moves(budget: &Budget) -> Budget {
    budget.share(0.5).or_allowing(EXTRA_EFFORT)
}

// The search for a law.

/// Where the outcomes are settled and no kernel applies, a law of the Grundy values is found soon or not at all.
pub const SECOND_LAW: Allowance = Allowance::share(0.1);
pub const SMALLER_CONSTANTS: Allowance = Allowance::share(0.5);
/// For a formula that was found with other constants or parameters.
pub const TRIAL_OF_GENERAL_FORMULA: Allowance = Allowance::millis(1000);
/// For constants that a long table could still reach.
pub const MODERATE_CONSTANTS: Allowance = Allowance(0.4, Work::seconds(3));
pub const TRIAL_ACROSS: Allowance = Allowance::share(0.7);
pub const SECOND_LAW_ACROSS: Allowance = Allowance::share(0.5);
/// For a formula in place of a proved law that is hard to read.
pub const RESTATING: Allowance = Allowance(0.5, Work::millis(600));
/// Where moves split, only Grundy values can be proved.
pub const GRUNDY_FOR_OUTCOMES: Allowance = Allowance::share(0.7);
/// The rest is for a conjecture about the outcomes.
pub const GROWING_TO_A_PERIOD: Allowance = Allowance::share(0.9);
pub const EXTENDING_AXES: Allowance = Allowance::share(0.1);
/// A guess gets a short trial, a long one if it fits a larger table too, and more short ones as a kernel's table grows.
pub const FIRST_TRIAL: Allowance = Allowance::share(0.15);
pub const SECOND_TRIAL: Allowance = Allowance::share(0.9);
pub const LATER_TRIAL: Allowance = Allowance::share(0.1);
/// How far to go on testing and guessing once a conjecture stands, where a proof is out of reach and where it is not.
pub const TESTING: [Allowance; 2] = [Allowance::millis(400), Allowance::millis(1500)];

// Vetting a guess.

/// For each of the walks over many positions, and for one of those positions.
pub const WALK: Allowance = Allowance::millis(80);
pub const WALKED_POSITION: Allowance = Allowance::millis(2);
/// For the position that is asked about, whose moves are all tried if this is enough.
pub const ASKED_POSITION: Allowance = Allowance(0.2, Work::millis(50));

// The inputs of a `start`.

/// With --guess, a law of the inputs is searched for once the played game has had this much.
pub const PLAYED_BEFORE_GUESS: Allowance = Allowance(0.3, Work::seconds(3));
/// Without it, some of a limit is left for that law.
pub const PLAYED_FIRST: Allowance = Allowance::share(0.75);
/// For an input like one that the played game has failed at, where that law answers.
pub const PLAYED_AGAIN: Allowance = Allowance::millis(150);
pub const LAW_OF_POSITIONS: Allowance = Allowance::share(0.6);
pub const LISTS_FIRST: Allowance = Allowance::share(0.7);
/// For a law of the positions, where the inputs have a conjecture already.
pub const PROOF_FOR_INPUTS: Allowance = Allowance::share(0.6);
pub const COMPOSING: Allowance = Allowance(0.5, EXTRA_EFFORT);
pub const SHORTER_FORMULA: Allowance = Allowance(0.5, Work::millis(500));
pub const GUESSING_INPUTS: Allowance = Allowance(0.9, Work::seconds(3));

// A user's formula.

pub const FIRST_SCAN: Allowance = Allowance(0.2, Work::millis(100));
pub const SCAN_OF_SETTINGS: Allowance = Allowance(0.3, Work::millis(500));
/// For each of induction, comparison with a law, and the long scan.
pub const STEP_OF_JUDGING: Allowance = Allowance::share(0.5);

// Counts and pictures.

pub const QUICK_TABLE: Allowance = Allowance::millis(2000);
pub const LAW_BEFORE_TABLE: Allowance = Allowance::share(0.5);
pub const PERIOD_FOR_PICTURE: Allowance = Allowance(0.2, EXTRA_EFFORT);
