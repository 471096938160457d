//! A vector is two AVX2 registers.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{repeated, reversal};
use crate::heap::simd::{Cell, LANES, SPAN, Sieve, Simd};

variable_shift!(left_256, "vpsllvd", __m256i, ymm_reg, "avx2");
variable_shift!(right_256, "vpsrlvd", __m256i, ymm_reg, "avx2");

const POWERS_OF_TWO: i64 = i64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]);

#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let scalar = is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2");
        (scalar && is_x86_feature_detected!("popcnt") && is_x86_feature_detected!("avx2")).then_some(Avx2(()))
    }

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
    fn drop_bytes<const COUNT: i32>(self, [low, high]: [__m256i; 2]) -> [__m256i; 2] {
        // SAFETY: `self` proves the instruction set.
        unsafe {
            let after = [_mm256_permute2x128_si256::<0x21>(low, high), _mm256_permute2x128_si256::<0x81>(high, high)];
            [_mm256_alignr_epi8::<COUNT>(after[0], low), _mm256_alignr_epi8::<COUNT>(after[1], high)]
        }
    }

    /// Compares one of the registers that `cells` fill.
    #[inline(always)]
    fn compare_part<T: Cell>(self, cells: &[T; SPAN], part: usize, value: __m256i) -> __m256i {
        assert!(part < 2 * size_of::<T>());
        // SAFETY: the array is that many registers long.
        self.same::<T>(unsafe { _mm256_loadu_si256(cells.as_ptr().cast::<__m256i>().add(part)) }, value)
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
    lanewise!(and, halves: _mm256_and_si256);
    lanewise!(xor, halves: _mm256_xor_si256);
    lanewise!(subtract, halves: _mm256_sub_epi32);
    lanewise!(shift_left, halves: left_256);
    lanewise!(shift_right, halves: right_256);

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
    fn load_bytes(self, bytes: &[u8; 4 * LANES]) -> Self::Vector {
        // SAFETY: any 64 bytes are a vector.
        unsafe { transmute(*bytes) }
    }

    #[inline(always)]
    fn bytes(self, vector: Self::Vector) -> [u8; 4 * LANES] {
        // SAFETY: a vector is 64 bytes.
        unsafe { transmute(vector) }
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
    fn drop_first_lane(self, vector: Self::Vector) -> Self::Vector {
        self.drop_bytes::<4>(vector)
    }

    #[inline(always)]
    fn drop_two_lanes(self, vector: Self::Vector) -> Self::Vector {
        self.drop_bytes::<8>(vector)
    }

    #[inline(always)]
    fn push_first_lane(self, [low, high]: Self::Vector, first: u32) -> Self::Vector {
        // SAFETY: `self` proves the instruction set.
        unsafe {
            let before_low = _mm256_permute2x128_si256::<0x21>(self.splat(first)[0], low);
            let before_high = _mm256_permute2x128_si256::<0x21>(low, high);
            [_mm256_alignr_epi8::<12>(low, before_low), _mm256_alignr_epi8::<12>(high, before_high)]
        }
    }

    #[inline(always)]
    fn all_ones(self, [low, high]: Self::Vector) -> bool {
        // SAFETY: `self` proves the instruction set.
        unsafe { _mm256_testc_si256(_mm256_and_si256(low, high), _mm256_set1_epi32(-1)) != 0 }
    }

    const ZEROES: bool = true;

    #[inline(always)]
    fn look_up(self, table: &[u8; 16], [low, high]: Self::Vector) -> Self::Vector {
        // SAFETY: `self` proves the instruction set, and the load is exactly the table.
        unsafe {
            let table = _mm256_broadcastsi128_si256(_mm_loadu_si128(table.as_ptr().cast()));
            [_mm256_shuffle_epi8(table, low), _mm256_shuffle_epi8(table, high)]
        }
    }

    #[inline(always)]
    fn or_of_bytes(self, [low, high]: Self::Vector) -> u8 {
        // SAFETY: `self` proves the instruction set.
        let word = unsafe {
            let all = _mm256_or_si256(low, high);
            let all = _mm_or_si128(_mm256_castsi256_si128(all), _mm256_extracti128_si256::<1>(all));
            _mm_cvtsi128_si64(_mm_or_si128(all, _mm_unpackhi_epi64(all, all))) as u64
        };
        let lane = word | word >> 32;
        let pair = lane | lane >> 16;
        (pair | pair >> 8) as u8
    }

    #[inline(always)]
    fn pool_bytes(self, pool: Self::Vector, [low, high]: Self::Vector) -> Self::Vector {
        // SAFETY: `self` proves the instruction set.
        unsafe { [_mm256_or_si256(pool[0], _mm256_or_si256(low, high)), pool[1]] }
    }

    #[inline(always)]
    fn equal<T: Cell>(self, cells: &[T; SPAN], value: T) -> u64 {
        let (value, parts, mut bits) = (self.splat(repeated(value))[0], 2 * size_of::<T>(), 0);
        let step = if size_of::<T>() == 2 { 2 } else { 1 };
        for turn in 0..parts / step {
            let same = self.compare_part(cells, turn * step, value);
            // SAFETY: `self` proves the instruction set.
            let found = unsafe {
                match size_of::<T>() {
                    1 => _mm256_movemask_epi8(same),
                    2 => {
                        let packed = _mm256_packs_epi16(same, self.compare_part(cells, 2 * turn + 1, value));
                        _mm256_movemask_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(packed))
                    }
                    _ => _mm256_movemask_ps(_mm256_castsi256_ps(same)),
                }
            };
            bits |= u64::from(found as u32) << (turn * step * SPAN / parts);
        }
        bits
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

    const SIFTS: bool = true;

    #[inline(always)]
    fn members(self, values: &[u16; SPAN], set: &Sieve) -> u64 {
        let mut absent = 0;
        // SAFETY: `self` proves the instruction set, and any 128 bytes are four registers or eight halves of one.
        unsafe {
            let values: [[__m256i; 2]; 2] = transmute(*values);
            let steps: [__m128i; 8] = transmute(set.steps);
            let (powers, low_bits) = (_mm256_set_epi64x(0, POWERS_OF_TWO, 0, POWERS_OF_TWO), _mm256_set1_epi16(127));
            for (half, [a, b]) in values.into_iter().enumerate() {
                let mut places = _mm256_packus_epi16(_mm256_and_si256(a, low_bits), _mm256_and_si256(b, low_bits));
                let bits = _mm256_packus_epi16(_mm256_srli_epi16::<7>(a), _mm256_srli_epi16::<7>(b));
                // A shuffle looks up 16 bytes, and gives 0 once the place has gone negative.
                let mut bytes = _mm256_setzero_si256();
                for step in steps {
                    bytes = _mm256_xor_si256(bytes, _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(step), places));
                    places = _mm256_sub_epi8(places, _mm256_set1_epi8(16));
                }
                let found = _mm256_and_si256(bytes, _mm256_shuffle_epi8(powers, bits));
                let clear = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_cmpeq_epi8(found, _mm256_setzero_si256()));
                absent |= u64::from(_mm256_movemask_epi8(clear) as u32) << (32 * half);
            }
        }
        !absent
    }
}
