//! The thresholds that choose between methods. None changes a value; tests lower them to reach every path.

use super::simd::Backend;

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub backend: Backend,
    /// Whether a table that has proved its own period goes on by copying.
    pub copy_periods: bool,
    /// The dense kernel marks this many splits per possible value before it searches for single values.
    pub marked_per_value: usize,
    /// Whether the dense kernel looks ahead even where single heaps should be faster.
    pub always_ahead: bool,
    /// The dense kernel's most probes for one value, in square roots of the table's length per splitting amount.
    pub probes_per_root: usize,
    /// The most heaps in a plane that those probes read. A plane that long about fills the first-level cache.
    pub tile: usize,
    /// The sparse kernel starts at this heap or later.
    pub sparse_from: usize,
    /// The sparse kernel starts after this many common heaps in a row, or fewer if dense heaps are slow.
    pub calm: usize,
    /// Whether the sparse kernel runs even where the dense one should be faster.
    pub always_sparse: bool,
    /// The sparse kernel keeps this many recent heaps encoded, and encodes older ones as it needs them.
    pub encoded_heaps: usize,
    /// A table stays whole below this many heaps,
    pub window_from: usize,
    /// and while it takes less than this many bytes and a third of the memory,
    pub whole_bytes: u64,
    /// and until it is this many times as long as up to its last rare heap.
    pub calm_ratio: usize,
    /// The depth of a window until some heap needs more.
    pub first_depth: usize,
    /// The heaps between two marks, until there are too many. It is a power of two.
    pub first_spacing: usize,
    pub most_marks: usize,
    /// The most words in a set of options.
    pub most_words: usize,
    /// Subtraction games are sieved by planes once they have this many amounts.
    pub amounts_for_planes: usize,
    /// The most heaps that planes settle at a time. A kill loses that work.
    pub longest_range: usize,
    /// A search for a split is remembered if it passed this many.
    pub long_search: usize,
    /// The most such splits that are remembered for one value.
    pub remembered: usize,
    /// Threads start only for this many cycles of work.
    pub threaded_cycles: usize,
    /// The least work that is worth handing to another thread.
    pub job_cycles: usize,
    /// The most heaps that the sieve of outcomes settles at a time.
    pub segment: usize,
    /// The sieve goes by its list of losing heaps when at most one heap in this many loses.
    pub sparse_losers: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Tuning {
            backend: Backend::fastest(),
            copy_periods: true,
            marked_per_value: 2,
            always_ahead: false,
            probes_per_root: 8,
            tile: 36_000,
            sparse_from: 1024,
            calm: 96,
            always_sparse: false,
            encoded_heaps: 1 << 17,
            window_from: 1 << 20,
            whole_bytes: 1 << 25,
            calm_ratio: 32,
            first_depth: 1 << 18,
            first_spacing: 1 << 14,
            most_marks: usize::MAX,
            most_words: 32,
            amounts_for_planes: 64,
            longest_range: 1 << 22,
            long_search: 1 << 13,
            remembered: 1 << 10,
            threaded_cycles: 1 << 19,
            job_cycles: 1 << 11,
            segment: 1 << 18,
            sparse_losers: 48,
        }
    }
}
