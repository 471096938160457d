//! Primes and factors of machine words. Both are exact, and use no source of randomness.

pub fn is_prime(number: u64) -> bool {
    machine_prime::is_prime(number)
}

/// Ascending primes with their exponents; empty for 0 and 1.
pub fn prime_powers(number: u64) -> Vec<(u64, usize)> {
    let found = machine_factor::factorize(number);
    let all = found.factors.into_iter().zip(found.powers.map(usize::from));
    let mut powers: Vec<_> = all.take(if number > 1 { found.len } else { 0 }).collect();
    powers.sort_unstable();
    powers
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn products_of_primes_of_every_size_come_apart() {
        let by_trial = |number: u64| (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor));
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let (bits, mut product, mut powers, mut prime) = (random.u32(2..32), 1u64, BTreeMap::new(), 0);
            while random.u8(..8) > 0 {
                if prime == 0 || random.bool() {
                    prime = (random.u64(2..1 << bits)..).find(|&number| by_trial(number)).unwrap();
                }
                let Some(larger) = product.checked_mul(prime) else { break };
                *powers.entry(prime).or_insert(0) += 1;
                product = larger;
            }
            assert_eq!(is_prime(product), powers.values().sum::<usize>() == 1, "{product}");
            assert_eq!(prime_powers(product), Vec::from_iter(powers), "{product}");
        }
        assert_eq!(prime_powers(0), []);
    }
}
