//! Named games. Each is only its rules: the same rules typed by hand get the same speed and the same proof.

mod load;
mod notation;

pub use load::{
    GraphSource, LoadOptions, check_overrides, load_file_text, load_game, load_game_from, played_misere,
    read_graph_file, read_rule_file, unknown_game,
};
pub use notation::{batch_words, read_positions, rectangle_rows};

use sprague_proof::theorem::rules;

pub struct Entry {
    pub name: &'static str,
    pub description: &'static str,
    /// Rules, or any other form of GAME. It is empty for Cram, whose boards the rule language cannot draw.
    pub definition: &'static str,
    /// What is known of the game.
    pub theory: &'static str,
    /// Positions to try.
    pub example: &'static str,
}

pub const CATALOG: &[Entry] = &[
    Entry {
        name: "nim",
        description: "Take any number of tokens from one heap.",
        definition: "n -> n - k for k in 1..n",
        theory: "A sum loses when the xor of its heaps is 0 (Bouton, 1901).",
        example: "7 11 13",
    },
    Entry {
        name: "wythoff",
        description: "Take any number from one of two heaps, or the same number from both.",
        definition: "(a, b) -> (a - k, b) for k in 1..a\n\
                     (a, b) -> (a, b - k) for k in 1..b\n\
                     (a, b) -> (a - k, b - k) for k in 1..min(a, b)",
        theory: "The losing pairs are (floor(k phi), floor(k phi) + k) (Wythoff, 1907).",
        example: "1e18,1e17",
    },
    Entry {
        name: "kayles",
        description: "Knock down one pin, or two adjacent pins, of a row (octal 0.77).",
        definition: "0.77",
        theory: "The Grundy values have period 12 from heap 71 (Guy and Smith, 1956).",
        example: "1e18",
    },
    Entry {
        name: "dawsons-chess",
        description: "Mark a cell of a row that is not next to a marked one (octal 0.137).",
        definition: "0.137",
        theory: "The Grundy values have period 34 from heap 52 (Guy and Smith, 1956).",
        example: "1e18",
    },
    Entry {
        name: "dawsons-kayles",
        description: "Knock down two adjacent pins of a row (octal 0.07).",
        definition: "0.07",
        theory: "The Grundy values have period 34 from heap 53 (Guy and Smith, 1956).",
        example: "1e18",
    },
    Entry {
        name: "treblecross",
        description: "Knock down three adjacent pins of a row (octal 0.007); a Treblecross strip of n cells is heap n + 2.",
        definition: "0.007",
        theory: "No period is known.",
        example: "1000",
    },
    Entry {
        name: "grundy",
        description: "Split a heap into two unequal heaps.",
        definition: "n -> split(i, n - i) for i in 1..n-1 if i != n - i",
        theory: "No period is known.",
        example: "1000",
    },
    Entry {
        name: "lasker",
        description: "Take any number from a heap, or split it in two.",
        definition: rules::LASKER,
        theory: "The Grundy values are 0, 1, 2, 4, 3, 5, 6, 8, 7, ...: each heap 4k + 3 swaps with the next.",
        example: "3 5 7",
    },
    Entry {
        name: "subtract-a-square",
        description: "Take a square number of tokens.",
        definition: "n -> n - k*k for k in 1..isqrt(n)",
        theory: "No law is known.",
        example: "100000",
    },
    Entry {
        name: "staircase-nim",
        description: "Move any number of coins down one step; the list counts the coins on each step, from the \
            ground up.",
        definition: rules::STAIRCASE_NIM,
        theory: "The Grundy value is the xor of steps 1, 3, 5, and so on.",
        example: "2,1e18,7,5",
    },
    Entry {
        name: "moores-nim",
        description: "Take any positive number from each of 1 to k heaps of a list.",
        definition: rules::MOORE_NIM,
        theory: "A list loses when the 1s in each binary column number a multiple of k + 1 (Moore, 1910).",
        example: "1e18,1e17,1e16,5 -p k=3",
    },
    Entry {
        name: "silver-dollar",
        description: "Slide a coin down a strip without jumping or landing on another; the list holds the coins' \
            squares, ascending from `first`.",
        definition: rules::SILVER_DOLLAR,
        theory: "The Grundy value is the xor of every other gap, from the last coin back.",
        example: "2,5,9,1e18",
    },
    Entry {
        name: "fibonacci-nim",
        description: "Take from 1 to q of n tokens, after which q is twice what was taken; play starts at (n, n - \
            1).",
        definition: rules::FIBONACCI_NIM,
        theory: "The player to move wins when q reaches the smallest term of n's Zeckendorf sum (Whinihan, \
            1963).",
        example: "1e18,1e18-1",
    },
    Entry {
        name: "euclid",
        description: "Take a positive multiple of one number from the other; whoever makes a 0 wins.",
        definition: rules::EUCLID,
        theory: "The Grundy value follows from the continued fraction of the ratio (Cairns, Ho and Lengyel, \
            2011).",
        example: "1e18,1e9+7",
    },
    Entry {
        name: "welter",
        description: "Move a coin to any lower empty square; the list holds the coins' squares.",
        definition: rules::WELTER,
        theory: "The Grundy value is the xor of the squares and of d xor (d - 1) for each distance d (Welter, \
            1954).",
        example: "1,2,3,5,8,1e18",
    },
    Entry {
        name: "turning-turtles",
        description: "Turn a head to a tail, and at most one coin to its left. Each head's place, from 1, is a \
            component.",
        definition: rules::TURNING_TURTLES,
        theory: "A head at n is a Nim heap of n (Lenstra).",
        example: "3 4 6 8 1e18",
    },
    Entry {
        name: "mock-turtles",
        description: "Turn a head to a tail, and at most two coins to its left. Each head's place, from 0, is a \
            component.",
        definition: rules::MOCK_TURTLES,
        theory: "A head at n has the value 2n or 2n + 1, whichever has an odd number of 1s.",
        example: "2 5 1e18",
    },
    Entry {
        name: "ruler",
        description: "Turn a run of neighbouring coins whose last is a head. Each head's place, from 1, is a \
            component.",
        definition: rules::RULER,
        theory: "A head at n has the value of the largest power of 2 that divides n.",
        example: "6 12 1e18+4",
    },
    Entry {
        name: "turning-corners",
        description: "Turn the four corners of a rectangle whose far corner is a head. Each head's place, from (0, \
            0), is a component.",
        definition: rules::TURNING_CORNERS,
        theory: "A head at (x, y) has the nim product of x and y as its value (Lenstra).",
        example: "1e18,1e17 5,9",
    },
    Entry {
        name: "chomp",
        description: "Eat a cell with all those to its right and below, but never the corner. A position is \
            ROWSxCOLUMNS, or the rows' lengths.",
        definition: rules::CHOMP,
        theory: "The first player wins every rectangle but 1x1 (Gale, 1974). Squares and two rows have simple \
            winning moves.",
        example: "8x10",
    },
    Entry {
        name: "cram",
        description: "Cover two neighbouring free cells. A position is ROWSxCOLUMNS, or rows such as ..#/... with \
            . for a free cell.",
        definition: "",
        theory: "By symmetry, even by even loses and even by odd wins. A strip is Dawson's Kayles.",
        example: "4x7",
    },
];

const ALIASES: [(&str, &str); 9] = [
    ("staircase", "staircase-nim"),
    ("moore", "moores-nim"),
    ("moore-nim", "moores-nim"),
    ("coins-on-a-strip", "silver-dollar"),
    ("fibonacci", "fibonacci-nim"),
    ("laskers-nim", "lasker"),
    ("lasker-nim", "lasker"),
    ("euclids-game", "euclid"),
    ("welters-game", "welter"),
];

/// Letter case, apostrophes and the sign between words do not matter.
pub fn find_entry(name: &str) -> Option<&'static Entry> {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|c| !"-_ '’".contains(*c)).map(|c| c.to_ascii_lowercase())
    }
    let name = ALIASES.iter().find(|(alias, _)| letters(alias).eq(letters(name))).map_or(name, |(_, name)| name);
    CATALOG.iter().find(|entry| letters(entry.name).eq(letters(name)))
}
