//! The AVX-512 and AVX2 back ends.
//!
//! Each `unsafe` block rests on the same two facts. `self` comes only from `detect`, so the processor has the
//! instructions. Every load lies inside the array that it is given, whose cells are integers of 1, 2 or 4 bytes.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Cell, LANES, SPAN, Simd};

#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

#[derive(Clone, Copy, Debug)]
pub struct Avx512(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let scalar = is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2");
        (scalar && is_x86_feature_detected!("popcnt") && is_x86_feature_detected!("avx2")).then_some(Avx2(()))
    }
}

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let extensions = is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl");
        Avx2::detect().filter(|_| extensions && is_x86_feature_detected!("avx512f")).map(|_| Avx512(()))
    }
}

/// A lane filled with copies of `cell`.
#[inline(always)]
fn repeated<T: Cell>(cell: T) -> u32 {
    cell.into() * (u32::MAX / T::MAX)
}

/// The byte shuffle that reverses the cells in 16 bytes.
#[inline(always)]
fn reversal<T: Cell>() -> __m128i {
    // SAFETY: any 16 bytes are a vector.
    unsafe { transmute::<[u8; 16], __m128i>(std::array::from_fn(|byte| (byte ^ (16 - size_of::<T>())) as u8)) }
}

/// Defines an operation on two vectors by its intrinsic, for a vector in one register or in two.
macro_rules! lanewise {
    ($name:ident, $intrinsic:ident) => {
        #[inline(always)]
        fn $name(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
            // SAFETY: `self` proves the instruction set.
            unsafe { $intrinsic(a, b) }
        }
    };
    ($name:ident, halves: $intrinsic:ident) => {
        #[inline(always)]
        fn $name(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
            // SAFETY: `self` proves the instruction set.
            unsafe { [$intrinsic(a[0], b[0]), $intrinsic(a[1], b[1])] }
        }
    };
}

impl Avx512 {
    #[inline(always)]
    fn compare<T: Cell, const RELATION: i32>(self, cells: &[T; SPAN], value: T) -> u64 {
        let (value, mut bits) = (self.splat(repeated(value)), 0);
        for part in 0..size_of::<T>() {
            // SAFETY: the array is `size_of::<T>()` registers long.
            let found = unsafe {
                let cells = _mm512_loadu_si512(cells.as_ptr().cast::<__m512i>().add(part));
                match size_of::<T>() {
                    1 => _mm512_cmp_epu8_mask::<RELATION>(cells, value),
                    2 => _mm512_cmp_epu16_mask::<RELATION>(cells, value).into(),
                    _ => _mm512_cmp_epu32_mask::<RELATION>(cells, value).into(),
                }
            };
            bits |= found << (part * SPAN / size_of::<T>());
        }
        bits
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
    lanewise!(xor, _mm512_xor_si512);
    lanewise!(shift_left, _mm512_sllv_epi32);
    lanewise!(shift_right, _mm512_srlv_epi32);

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
    fn all_ones(self, vector: __m512i) -> bool {
        // SAFETY: `self` proves the instruction set.
        unsafe { _mm512_cmpneq_epi32_mask(vector, self.splat(u32::MAX)) == 0 }
    }

    #[inline(always)]
    fn equal<T: Cell>(self, cells: &[T; SPAN], value: T) -> u64 {
        self.compare::<T, _MM_CMPINT_EQ>(cells, value)
    }

    #[inline(always)]
    fn at_most<T: Cell>(self, cells: &[T; SPAN], value: T) -> u64 {
        self.compare::<T, _MM_CMPINT_LE>(cells, value)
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
}

impl Avx2 {
    #[inline(always)]
    fn same<T: Cell>(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves the instruction set.
        unsafe {
            match size_of::<T>() {
                1 => _mm256_cmpeq_epi8(a, b),
                2 => _mm256_cmpeq_epi16(a, b),
                _ => _mm256_cmpeq_epi32(a, b),
            }
        }
    }

    #[inline(always)]
    fn compare<T: Cell, const OR_LESS: bool>(self, cells: &[T; SPAN], value: T) -> u64 {
        let (value, parts, mut bits) = (self.splat(repeated(value))[0], 2 * size_of::<T>(), 0);
        for part in 0..parts {
            // SAFETY: the array is `parts` registers long.
            let found = unsafe {
                let cells = _mm256_loadu_si256(cells.as_ptr().cast::<__m256i>().add(part));
                let cells = match size_of::<T>() {
                    _ if !OR_LESS => cells,
                    1 => _mm256_max_epu8(cells, value),
                    2 => _mm256_max_epu16(cells, value),
                    _ => _mm256_max_epu32(cells, value),
                };
                let same = self.same::<T>(cells, value);
                match size_of::<T>() {
                    1 => _mm256_movemask_epi8(same),
                    2 => _mm_movemask_epi8(_mm_packs_epi16(
                        _mm256_castsi256_si128(same),
                        _mm256_extracti128_si256::<1>(same),
                    )),
                    _ => _mm256_movemask_ps(_mm256_castsi256_ps(same)),
                }
            };
            bits |= u64::from(found as u32) << (part * SPAN / parts);
        }
        bits
    }
}

impl Simd for Avx2 {
    type Vector = [__m256i; 2];

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found every one of these features.
        unsafe { enabled(work) }
    }

    lanewise!(or, halves: _mm256_or_si256);
    lanewise!(xor, halves: _mm256_xor_si256);
    lanewise!(shift_left, halves: _mm256_sllv_epi32);
    lanewise!(shift_right, halves: _mm256_srlv_epi32);

    #[inline(always)]
    fn splat(self, lane: u32) -> Self::Vector {
        // SAFETY: `self` proves the instruction set.
        unsafe { [_mm256_set1_epi32(lane as i32); 2] }
    }

    #[inline(always)]
    fn load<T: Cell>(self, cells: &[T; LANES]) -> Self::Vector {
        let mut vector = self.splat(0);
        for (half, cells) in vector.iter_mut().zip(cells.chunks_exact(LANES / 2)) {
            // SAFETY: each arm loads exactly the eight cells.
            *half = unsafe {
                match size_of::<T>() {
                    1 => _mm256_cvtepu8_epi32(_mm_loadl_epi64(cells.as_ptr().cast())),
                    2 => _mm256_cvtepu16_epi32(_mm_loadu_si128(cells.as_ptr().cast())),
                    _ => _mm256_loadu_si256(cells.as_ptr().cast()),
                }
            };
        }
        vector
    }

    #[inline(always)]
    fn lanes(self, vector: Self::Vector) -> [u32; LANES] {
        // SAFETY: any 64 bytes are 16 integers.
        unsafe { transmute(vector) }
    }

    #[inline(always)]
    fn first_lane(self, vector: Self::Vector) -> u32 {
        self.lanes(vector)[0]
    }

    #[inline(always)]
    fn drop_first_lane(self, [low, high]: Self::Vector) -> Self::Vector {
        // SAFETY: `self` proves the instruction set.
        unsafe {
            let after_low = _mm256_permute2x128_si256::<0x21>(low, high);
            let after_high = _mm256_permute2x128_si256::<0x81>(high, high);
            [_mm256_alignr_epi8::<4>(after_low, low), _mm256_alignr_epi8::<4>(after_high, high)]
        }
    }

    #[inline(always)]
    fn all_ones(self, [low, high]: Self::Vector) -> bool {
        // SAFETY: `self` proves the instruction set.
        unsafe { _mm256_testc_si256(_mm256_and_si256(low, high), _mm256_set1_epi32(-1)) != 0 }
    }

    #[inline(always)]
    fn equal<T: Cell>(self, cells: &[T; SPAN], value: T) -> u64 {
        self.compare::<T, false>(cells, value)
    }

    #[inline(always)]
    fn at_most<T: Cell>(self, cells: &[T; SPAN], value: T) -> u64 {
        self.compare::<T, true>(cells, value)
    }

    #[inline(always)]
    fn any_mirrored_xor<T: Cell>(self, front: &[T; SPAN], back: &[T; SPAN], xor: T) -> bool {
        let (parts, xor) = (2 * size_of::<T>(), self.splat(repeated(xor))[0]);
        // SAFETY: each array is `parts` registers long.
        unsafe {
            let mut any = _mm256_setzero_si256();
            for part in 0..parts {
                let front = _mm256_loadu_si256(front.as_ptr().cast::<__m256i>().add(part));
                let back = _mm256_loadu_si256(back.as_ptr().cast::<__m256i>().add(parts - 1 - part));
                let back = _mm256_permute4x64_epi64::<0b01_00_11_10>(back);
                let back = _mm256_shuffle_epi8(back, _mm256_broadcastsi128_si256(reversal::<T>()));
                any = _mm256_or_si256(any, self.same::<T>(_mm256_xor_si256(front, xor), back));
            }
            _mm256_movemask_epi8(any) != 0
        }
    }
}
