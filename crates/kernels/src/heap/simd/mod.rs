//! The vector operations that the kernels need, with one back end per instruction set.
//!
//! A kernel is written once, generic over [`Simd`], and wraps its hot loops in [`Simd::vectorize`].

#[cfg(not(target_feature = "simd128"))]
mod portable;
#[cfg(target_feature = "simd128")]
pub mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::sync::LazyLock;

#[cfg(not(target_feature = "simd128"))]
pub use portable::Portable;
// A WebAssembly module with vector instructions runs only where they exist, so it needs no plainer back end.
#[cfg(target_feature = "simd128")]
pub use wasm::Simd128 as Portable;
#[cfg(target_arch = "x86_64")]
pub use x86::{Avx2, Avx512};

use sprague_core::game::{Diagnostic, abridged};
use sprague_core::table::Cell;

/// The 32-bit lanes in a vector.
pub const LANES: usize = 16;
/// The cells that one comparison covers.
pub const SPAN: usize = 64;

/// A vector in memory, on a cache line of its own.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Lanes(pub [u32; LANES]);

/// A set of values below [`Sieve::VALUES`], in a form for each way of looking them up.
#[repr(C, align(64))]
pub struct Sieve {
    /// Value `v` has bit `v / 64` of word `v % 64`.
    words: [u16; 64],
    /// Value `v` has bit `v / 128` in the xor of byte `v % 128` with the bytes 16, 32, ... before it.
    steps: [u8; 128],
}

impl Sieve {
    pub const VALUES: usize = 1024;
    pub const EMPTY: Sieve = Sieve { words: [0; 64], steps: [0; 128] };

    /// The values whose flag is 0. The others have the flag 1.
    #[inline(always)]
    pub fn of_clear(flags: &[u8; Sieve::VALUES]) -> Self {
        let mut bytes = [[0u8; 64]; 2];
        for (bytes, rows) in bytes.iter_mut().zip(flags.as_chunks::<64>().0.chunks_exact(8)) {
            for row in rows.iter().rev() {
                bytes.iter_mut().zip(row).for_each(|(byte, flag)| *byte = *byte << 1 | flag);
            }
        }
        let mut words = [0; 64];
        for at in 0..64 {
            words[at] = !u16::from_le_bytes([bytes[0][at], bytes[1][at]]);
        }
        let mut bytes = [0u8; 128];
        for row in flags.as_chunks::<128>().0.iter().rev() {
            bytes.iter_mut().zip(row).for_each(|(byte, flag)| *byte = *byte << 1 | flag ^ 1);
        }
        let mut steps = bytes;
        steps[16..].iter_mut().zip(&bytes).for_each(|(step, before)| *step ^= before);
        Sieve { words, steps }
    }
}

/// An instruction set. A value of the type is proof that the processor has it.
pub trait Simd: Copy + Send + Sync {
    type Vector: Copy;

    /// Runs `work` with the instruction set enabled, which needs `work` to be `#[inline(always)]`.
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R;

    fn splat(self, lane: u32) -> Self::Vector;
    /// Zero-extends each cell to a lane.
    fn load<T: Cell>(self, cells: &[T; LANES]) -> Self::Vector;
    /// Four bytes make a lane, the lowest first.
    fn load_bytes(self, bytes: &[u8; 4 * LANES]) -> Self::Vector;
    fn bytes(self, vector: Self::Vector) -> [u8; 4 * LANES];
    fn lanes(self, vector: Self::Vector) -> [u32; LANES];
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Wraps around.
    fn subtract(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// A count of 32 or more gives 0.
    fn shift_left(self, vector: Self::Vector, counts: Self::Vector) -> Self::Vector;
    /// A count of 32 or more gives 0.
    fn shift_right(self, vector: Self::Vector, counts: Self::Vector) -> Self::Vector;
    fn first_lane(self, vector: Self::Vector) -> u32;
    /// Moves every lane one place towards the first, and clears the last.
    fn drop_first_lane(self, vector: Self::Vector) -> Self::Vector;
    /// Like [`Simd::drop_first_lane`], twice over.
    #[inline(always)]
    fn drop_two_lanes(self, vector: Self::Vector) -> Self::Vector {
        self.drop_first_lane(self.drop_first_lane(vector))
    }
    /// Moves every lane one place towards the last, and makes `first` the first.
    fn push_first_lane(self, vector: Self::Vector, first: u32) -> Self::Vector;
    fn all_ones(self, vector: Self::Vector) -> bool;
    /// Whether [`Simd::look_up`] is quick, and also takes the bytes from 128 on, for which it gives 0.
    const ZEROES: bool = false;
    /// Replaces each byte, which is below 128, by the entry of `table` that its low four bits name.
    #[inline(always)]
    fn look_up(self, table: &[u8; 16], bytes: Self::Vector) -> Self::Vector {
        self.load_bytes(&self.bytes(bytes).map(|byte| table[usize::from(byte % 16)]))
    }
    #[inline(always)]
    fn or_of_bytes(self, vector: Self::Vector) -> u8 {
        let lane = self.lanes(vector).into_iter().fold(0, |all, lane| all | lane);
        let pair = lane | lane >> 16;
        (pair | pair >> 8) as u8
    }
    /// An or that keeps only [`Simd::or_of_bytes`] right, so that a running one may take fewer registers.
    #[inline(always)]
    fn pool_bytes(self, pool: Self::Vector, more: Self::Vector) -> Self::Vector {
        self.or(pool, more)
    }

    /// Bit `i` says whether `cells[i] == value`.
    fn equal<T: Cell>(self, cells: &[T; SPAN], value: T) -> u64;
    /// Whether `front[i] ^ back[SPAN - 1 - i] == xor` for some `i`.
    fn any_mirrored_xor<T: Cell>(self, front: &[T; SPAN], back: &[T; SPAN], xor: T) -> bool;

    /// Whether [`Simd::members`] and [`Simd::look_up`] are faster than taking the values one by one.
    const SIFTS: bool = false;

    /// Bit `i` says whether `values[i]`, which is at most [`Sieve::VALUES`], is in `set`.
    #[inline(always)]
    fn members(self, values: &[u16; SPAN], set: &Sieve) -> u64 {
        let member = |value: u16| set.words[value.index() % 64].unbounded_shr((value / 64).into()) & 1;
        values.iter().rfold(0, |bits, &value| bits << 1 | u64::from(member(value)))
    }
}

/// The `N` items from `start` on.
#[inline(always)]
pub fn array_at<T, const N: usize>(items: &[T], start: usize) -> &[T; N] {
    items[start..start + N].try_into().expect("the range has N items")
}

/// An instruction set chosen at run time.
#[derive(Clone, Copy, Debug)]
pub enum Backend {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
}

/// How many of the back ends may be used: `SPRAGUE_SIMD` names the last, so that one machine can test as a lesser one.
pub fn allowed_backends() -> Result<usize, Diagnostic> {
    static ALLOWED: LazyLock<Result<usize, Diagnostic>> = LazyLock::new(|| {
        let Some(mask) = std::env::var_os("SPRAGUE_SIMD").filter(|mask| !mask.is_empty()) else {
            return Ok(Backend::NAMES.len());
        };
        Backend::NAMES.iter().position(|&name| mask == name).map(|last| last + 1).ok_or_else(|| {
            Diagnostic::new(format!("SPRAGUE_SIMD: unknown back end `{}`", abridged(&mask.to_string_lossy())))
                .help(format!("the back ends are {}", Backend::NAMES.join(", ")))
        })
    });
    ALLOWED.clone()
}

impl Backend {
    /// Of all back ends on any processor, slowest first.
    pub const NAMES: [&str; 3] = ["portable", "avx2", "avx512"];

    /// Those that this processor runs and the mask allows, slowest first.
    pub fn available() -> impl Iterator<Item = Backend> {
        [
            Some(Backend::Portable(Portable)),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Backend::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Backend::Avx512),
        ]
        .into_iter()
        .take(allowed_backends().unwrap_or(1))
        .flatten()
    }

    pub fn fastest() -> Backend {
        Backend::available().last().unwrap_or(Backend::Portable(Portable))
    }
}

/// Evaluates an expression with `$simd` bound to the back end's [`Simd`] value.
macro_rules! with_simd {
    ($backend:expr, $simd:ident => $body:expr) => {
        match $backend {
            $crate::heap::simd::Backend::Portable($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::heap::simd::Backend::Avx2($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::heap::simd::Backend::Avx512($simd) => $body,
        }
    };
}
pub(super) use with_simd;
