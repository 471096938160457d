use super::*;
use crate::heap::simd::{LANES, Lanes, SPAN, Simd, with_simd};
use crate::heap::stencil::{ABSENT, CHUNK, Narrow, Nibbles, Scratch, Tap, WORD_COUNTS, gather};

#[test]
fn taps_gathered_together_give_what_single_ones_do() {
    fn compare<S: Simd>(simd: S, rng: &mut Rng) -> bool {
        let (words, usual, span) = (WORD_COUNTS[rng.usize(..8)], rng.u16(..600), rng.usize(1..5000));
        let code = |rng: &mut Rng| match rng.u16(..4000) {
            0 => rng.u16(..2048),
            1..200 => ABSENT,
            _ => rng.u16(..=usual),
        };
        let codes = Vec::from_iter((0..span + SPAN + CHUNK).map(|_| code(rng)));
        let tap = |rng: &mut Rng| Tap { offset: rng.usize(CHUNK..CHUNK + span), xor: rng.u32(..=u32::from(usual)) };
        let mut taps = Vec::from_iter((0..rng.usize(..300)).map(|_| tap(rng)));
        taps.sort_unstable();
        let [mut single, mut together] = [(); 2].map(|()| vec![Lanes::default(); CHUNK / LANES * words]);
        gather(simd, words, &codes, codes.len(), &taps, &mut single);
        let (nibbles, others) = Nibbles::new::<S>(words, usual.into(), &taps);
        nibbles.gather(simd, &codes, codes.len(), &mut Scratch::default(), &mut together);
        gather(simd, words, &codes, codes.len(), &others, &mut together);
        assert!(single.iter().zip(&together).all(|(a, b)| a.0 == b.0));
        others.len() < taps.len() || !S::ZEROES
    }
    for (backend, ref mut rng) in backends(&mut Rng::with_seed(19)) {
        let batched = (0..200).filter(|_| with_simd!(backend, simd => compare(simd, rng)));
        assert!(batched.count() > 50);
    }
}

#[test]
fn a_narrow_stencil_gives_the_mex_of_its_taps_until_one_is_too_large() {
    /// Whether it gave up, if the back end has one.
    fn compare<S: Simd>(simd: S, rng: &mut Rng) -> Option<bool> {
        let span = [8, 40, 700][rng.usize(..3)];
        let tap = |rng: &mut Rng| Tap { offset: rng.usize(4..span), xor: rng.u32(..16) };
        let taps = Vec::from_iter((0..rng.usize(..28)).map(|_| tap(rng)));
        let mut codes = Vec::from_iter((0..span + 32).map(|_| if rng.u8(..9) == 0 { ABSENT } else { rng.u16(..16) }));
        let mut narrow = Narrow::new(simd, taps.iter().copied(), &codes);
        assert_eq!(narrow.is_some(), S::ZEROES);
        for _ in 0..40 {
            for heap in codes.len()..codes.len() + CHUNK {
                let is_option = |code: &u16| taps.iter().any(|tap| codes[heap - tap.offset] ^ tap.xor as u16 == *code);
                codes.push((0..=u16::MAX).find(|code| !is_option(code)).unwrap());
            }
            let expected = codes.last_chunk::<CHUNK>().filter(|codes| codes.iter().all(|&code| code < 16));
            assert_eq!(narrow.as_mut()?.settle(simd).as_ref(), expected, "{taps:?}");
            if expected.is_none() {
                return Some(true);
            }
        }
        Some(false)
    }
    for (backend, ref mut rng) in backends(&mut Rng::with_seed(20)) {
        let ends = Vec::from_iter((0..150).filter_map(|_| with_simd!(backend, simd => compare(simd, rng))));
        let given_up = ends.iter().filter(|&&gave_up| gave_up).count();
        assert!(ends.is_empty() || (3..100).contains(&given_up), "{given_up}");
    }
}
