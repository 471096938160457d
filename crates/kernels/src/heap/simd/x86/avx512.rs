//! A vector is one AVX-512 register.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Avx2, repeated, reversal};
use crate::heap::simd::{Cell, LANES, SPAN, Sieve, Simd};

variable_shift!(left_512, "vpsllvd", __m512i, zmm_reg, "avx512f");
variable_shift!(right_512, "vpsrlvd", __m512i, zmm_reg, "avx512f");
variable_shift!(left_512_by_halves, "vpsllvw", __m512i, zmm_reg, "avx512bw");

#[derive(Clone, Copy, Debug)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let extensions = is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl");
        Avx2::detect().filter(|_| extensions && is_x86_feature_detected!("avx512f")).map(|_| Avx512(()))
    }
}

impl Simd for Avx512 {
    type Vector = __m512i;

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512vl")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found every one of these features.
        unsafe { enabled(work) }
    }

    lanewise!(or, _mm512_or_si512);
    lanewise!(and, _mm512_and_si512);
    lanewise!(xor, _mm512_xor_si512);
    lanewise!(subtract, _mm512_sub_epi32);
    lanewise!(shift_left, left_512);
    lanewise!(shift_right, right_512);

    #[inline(always)]
    fn splat(self, lane: u32) -> __m512i {
        // SAFETY: `self` proves the instruction set.
        unsafe { _mm512_set1_epi32(lane as i32) }
    }

    #[inline(always)]
    fn load<T: Cell>(self, cells: &[T; LANES]) -> __m512i {
        // SAFETY: each arm loads exactly the array.
        unsafe {
            match size_of::<T>() {
                1 => _mm512_cvtepu8_epi32(_mm_loadu_si128(cells.as_ptr().cast())),
                2 => _mm512_cvtepu16_epi32(_mm256_loadu_si256(cells.as_ptr().cast())),
                _ => _mm512_loadu_si512(cells.as_ptr().cast()),
            }
        }
    }

    #[inline(always)]
    fn load_bytes(self, bytes: &[u8; 4 * LANES]) -> __m512i {
        // SAFETY: any 64 bytes are a vector.
        unsafe { transmute(*bytes) }
    }

    #[inline(always)]
    fn bytes(self, vector: Self::Vector) -> [u8; 4 * LANES] {
        // SAFETY: a vector is 64 bytes.
        unsafe { transmute(vector) }
    }

    #[inline(always)]
    fn lanes(self, vector: __m512i) -> [u32; LANES] {
        // SAFETY: any 64 bytes are 16 integers.
        unsafe { transmute(vector) }
    }

    #[inline(always)]
    fn first_lane(self, vector: __m512i) -> u32 {
        self.lanes(vector)[0]
    }

    #[inline(always)]
    fn drop_first_lane(self, vector: __m512i) -> __m512i {
        // SAFETY: `self` proves the instruction set.
        unsafe { _mm512_alignr_epi32::<1>(self.splat(0), vector) }
    }

    #[inline(always)]
    fn drop_two_lanes(self, vector: __m512i) -> __m512i {
        // SAFETY: `self` proves the instruction set.
        unsafe { _mm512_alignr_epi32::<2>(self.splat(0), vector) }
    }

    #[inline(always)]
    fn push_first_lane(self, vector: Self::Vector, first: u32) -> Self::Vector {
        // SAFETY: `self` proves the instruction set.
        unsafe { _mm512_alignr_epi32::<15>(vector, self.splat(first)) }
    }

    #[inline(always)]
    fn all_ones(self, vector: __m512i) -> bool {
        // SAFETY: `self` proves the instruction set.
        unsafe { _mm512_cmpneq_epi32_mask(vector, self.splat(u32::MAX)) == 0 }
    }

    const ZEROES: bool = true;

    #[inline(always)]
    fn look_up(self, table: &[u8; 16], bytes: __m512i) -> __m512i {
        // SAFETY: `self` proves the instruction set, and the load is exactly the table.
        unsafe { _mm512_shuffle_epi8(_mm512_broadcast_i32x4(_mm_loadu_si128(table.as_ptr().cast())), bytes) }
    }

    #[inline(always)]
    fn equal<T: Cell>(self, cells: &[T; SPAN], value: T) -> u64 {
        let (value, mut bits) = (self.splat(repeated(value)), 0);
        for part in 0..size_of::<T>() {
            // SAFETY: the array is `size_of::<T>()` registers long.
            let found = unsafe {
                let cells = _mm512_loadu_si512(cells.as_ptr().cast::<__m512i>().add(part));
                match size_of::<T>() {
                    1 => _mm512_cmpeq_epu8_mask(cells, value),
                    2 => _mm512_cmpeq_epu16_mask(cells, value).into(),
                    _ => _mm512_cmpeq_epu32_mask(cells, value).into(),
                }
            };
            bits |= found << (part * SPAN / size_of::<T>());
        }
        bits
    }

    #[inline(always)]
    fn any_mirrored_xor<T: Cell>(self, front: &[T; SPAN], back: &[T; SPAN], xor: T) -> bool {
        let (parts, xor) = (size_of::<T>(), self.splat(repeated(xor)));
        // SAFETY: each array is `parts` registers long.
        unsafe {
            let mut least = self.splat(u32::MAX);
            for part in 0..parts {
                let front = _mm512_loadu_si512(front.as_ptr().cast::<__m512i>().add(part));
                let back = _mm512_loadu_si512(back.as_ptr().cast::<__m512i>().add(parts - 1 - part));
                let back = _mm512_shuffle_i64x2::<0b00_01_10_11>(back, back);
                let back = _mm512_shuffle_epi8(back, _mm512_broadcast_i32x4(reversal::<T>()));
                let difference = self.xor(self.xor(front, xor), back);
                least = match parts {
                    1 => difference,
                    2 => _mm512_min_epu16(least, difference),
                    _ => _mm512_min_epu32(least, difference),
                };
            }
            match parts {
                1 => _mm512_testn_epi8_mask(least, least) != 0,
                2 => _mm512_testn_epi16_mask(least, least) != 0,
                _ => _mm512_testn_epi32_mask(least, least) != 0,
            }
        }
    }

    const SIFTS: bool = true;

    #[inline(always)]
    fn members(self, values: &[u16; SPAN], set: &Sieve) -> u64 {
        let mut bits = 0;
        // SAFETY: any 128 bytes are two vectors.
        unsafe {
            let [low, high] = transmute::<[u16; 64], [__m512i; 2]>(set.words);
            for (half, values) in transmute::<[u16; SPAN], [__m512i; 2]>(*values).into_iter().enumerate() {
                let words = _mm512_permutex2var_epi16(low, values, high);
                let places = left_512_by_halves(_mm512_set1_epi16(1), _mm512_srli_epi16::<6>(values));
                bits |= u64::from(_mm512_test_epi16_mask(words, places)) << (32 * half);
            }
        }
        bits
    }
}
