//! Passes over the ways to split a total in two. Each pairs a run of cells with the mirror image of another.

use std::ops::{Range, RangeInclusive};

use sprague_core::table::Cell;

use super::moves::Moves;
use super::simd::{SPAN, Sieve, Simd, array_at};

/// The groups of splits whose xors are computed before any is used.
const GROUPS: usize = 16;

#[inline(always)]
pub fn mirrored_xors<T: Cell>(front: &[T; SPAN], back: &[T; SPAN]) -> [T; SPAN] {
    let mut xors = [T::default(); SPAN];
    for at in 0..SPAN {
        xors[at] = front[at] ^ back[SPAN - 1 - at];
    }
    xors
}

/// Flags the xor of each cell of `front` with its mirror image in `back`. The last flag stands for all larger xors.
pub fn mark_splits<S: Simd, T: Cell>(simd: S, front: &[T], back: &[T], seen: &mut [u8]) {
    let last = seen.len() - 1;
    let ((groups, front_rest), (back_rest, mirrors)) = (front.as_chunks::<SPAN>(), back.as_rchunks::<SPAN>());
    front_rest.iter().zip(back_rest.iter().rev()).for_each(|(&a, &b)| seen[(a ^ b).index().min(last)] = 1);
    if groups.is_empty() {
        return;
    }
    simd.vectorize(
        #[inline(always)]
        move || {
            let (ceiling, mut xors) = (T::truncate(last.min(T::MAX as usize) as u32), [[T::default(); SPAN]; GROUPS]);
            for (groups, mirrors) in groups.chunks(GROUPS).zip(mirrors.rchunks(GROUPS)) {
                for (xors, (group, mirror)) in xors.iter_mut().zip(groups.iter().zip(mirrors.iter().rev())) {
                    for (clamped, xor) in xors.iter_mut().zip(mirrored_xors(group, mirror)) {
                        *clamped = xor.min(ceiling);
                    }
                }
                for xor in xors[..groups.len()].as_flattened() {
                    // SAFETY: the xor is at most `ceiling`, which is at most the last index.
                    unsafe { *seen.get_unchecked_mut(xor.index()) = 1 };
                }
            }
        },
    );
}

/// Like [`mark_splits`] for whole groups, and for at most [`Sieve::VALUES`] flags, from a multiple `base` of that on.
/// It passes quickly over the xors whose flags are set.
pub fn sift_splits<S: Simd, T: Cell>(simd: S, front: &[T], back: &[T], base: T, seen: &mut [u8]) {
    /// The hits of a group that are handled at a time.
    const SLOTS: usize = 3;
    simd.vectorize(
        #[inline(always)]
        move || {
            let mut flags = [1; Sieve::VALUES + 1];
            flags[..seen.len()].copy_from_slice(seen);
            let ceiling = T::truncate(T::MAX.min(Sieve::VALUES as u32));
            let (mut xors, mut queue, mut missing) = ([[0; SPAN]; GROUPS], [(0, 0); GROUPS], Sieve::EMPTY);
            let (groups, mirrors) = (front.as_chunks::<SPAN>().0, back.as_chunks::<SPAN>().0);
            let mut stale = usize::MAX;
            for (groups, mirrors) in groups.chunks(GROUPS).zip(mirrors.rchunks(GROUPS)) {
                if stale >= GROUPS {
                    (missing, stale) = (Sieve::of_clear(array_at(&flags, 0)), 0);
                }
                // Groups with hits are queued and handled without branches, which would often be mispredicted.
                let mut queued = 0;
                let count = groups.len().min(mirrors.len()).min(GROUPS);
                for number in 0..count {
                    let group = mirrored_xors(&groups[number], &mirrors[count - 1 - number]);
                    for (clamped, xor) in xors[number].iter_mut().zip(group) {
                        *clamped = (xor ^ base).min(ceiling).index() as u16;
                    }
                    let hits = simd.members(&xors[number], &missing);
                    queue[queued % GROUPS] = (number, hits);
                    queued += usize::from(hits != 0);
                }
                while queued > 0 {
                    stale += queued;
                    for turn in 0..std::mem::take(&mut queued) {
                        let (number, mut hits) = queue[turn % GROUPS];
                        for _ in 0..SLOTS {
                            // Without a hit this flags the group's first xor, which does no harm.
                            let xor = xors[number % GROUPS][hits.trailing_zeros() as usize % SPAN];
                            // SAFETY: the xor is at most `ceiling`, which is at most the last index.
                            unsafe { *flags.get_unchecked_mut(xor.index()) = 1 };
                            hits &= hits.wrapping_sub(1);
                        }
                        queue[queued % GROUPS] = (number, hits);
                        queued += usize::from(hits != 0);
                    }
                }
            }
            seen.copy_from_slice(&flags[..seen.len()]);
        },
    );
}

/// A move that takes `taken` and leaves two heaps, the smaller of size `part`.
#[derive(Clone, Copy)]
pub struct Split {
    pub taken: usize,
    pub part: usize,
}

/// A split of `heap` with the value `xor` and a smaller part among those `allowed`.
pub fn find_split<S: Simd, T: Cell>(
    simd: S,
    moves: &Moves,
    cells: &[T],
    heap: usize,
    xor: T,
    allowed: RangeInclusive<usize>,
) -> Option<Split> {
    // The amounts take turns, since a value that one of them never gives may come early with another.
    let (first, last) = allowed.into_inner();
    let mut parts = first..first + 16 * SPAN;
    while parts.start <= last.min(heap / 2) {
        for (total, smaller_parts) in moves.totals(heap) {
            let end = parts.end.min(last.min(smaller_parts) + 1);
            if let Some(part) = find_part(simd, cells, total, parts.start..end, xor) {
                return Some(Split { taken: heap - total, part });
            }
        }
        parts = parts.end..parts.end * 4;
    }
    None
}

/// The first of `parts` that leaves `xor` when it is split off `total`.
pub fn find_part<S: Simd, T: Cell>(simd: S, cells: &[T], total: usize, parts: Range<usize>, xor: T) -> Option<usize> {
    let fits = |&part: &usize| cells[part] ^ cells[total - part] == xor;
    if parts.len() < SPAN {
        return parts.into_iter().find(fits);
    }
    simd.vectorize(
        #[inline(always)]
        move || {
            let groups = cells[parts.clone()].as_chunks::<SPAN>().0;
            let mirrors = cells[total + 1 - parts.end..total + 1 - parts.start].as_rchunks::<SPAN>().1;
            let mut start = parts.start;
            for (group, mirror) in groups.iter().zip(mirrors.iter().rev()) {
                if simd.any_mirrored_xor(group, mirror, xor) {
                    break;
                }
                start += SPAN;
            }
            // This is the group with the hit, or else the last one, which may overlap those before it.
            start = start.min(parts.end - SPAN);
            let xors = mirrored_xors(array_at(cells, start), array_at(cells, total + 1 - start - SPAN));
            let hits = simd.equal(&xors, xor);
            (hits != 0).then(|| start + hits.trailing_zeros() as usize)
        },
    )
}
