//! Named games. Each is only its rules: the same rules typed by hand get the same speed and the same proof.

mod load;

pub use load::{LoadOptions, check_overrides, load_game, unknown_game};

pub struct Entry {
    pub name: &'static str,
    pub description: &'static str,
    /// Rules, or any other form of GAME.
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
        definition: "n -> n - k for k in 1..n\nn -> split(i, n - i) for i in 1..n-1",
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
];

/// Letter case, apostrophes and the sign between words do not matter.
pub fn find_entry(name: &str) -> Option<&'static Entry> {
    let letters = |name: &str| name.chars().filter(|c| !"-_ '’".contains(*c)).collect::<String>().to_lowercase();
    CATALOG.iter().find(|entry| letters(entry.name) == letters(name))
}
