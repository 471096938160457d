//! Sets of points as words of bits.

/// How many members two sets share.
#[multiversion::multiversion(targets("x86_64+avx2+popcnt"))]
pub fn shared_members(one: &[u64], other: &[u64]) -> u32 {
    let mut count = 0;
    for (a, b) in one.iter().zip(other) {
        count += (a & b).count_ones();
    }
    count
}
