//! The names and arities of the built-in functions.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Min,
    Max,
    Abs,
    Gcd,
    Lcm,
    Isqrt,
    Iroot,
    Popcount,
    BitLength,
    TrailingZeros,
    IsPrime,
    Len,
    Sum,
    All,
    Any,
    Sorted,
    Reversed,
    Digits,
    Divisors,
    PrimeFactors,
    Replace,
    Remove,
    Subsets,
    Primes,
    Squares,
    Fibonacci,
    Powers,
    NimSum,
    BitOr,
    BitAnd,
    Mex,
    Count,
    Index,
    Distinct,
    Enumerate,
    Partitions,
    Inversions,
    Multiplicities,
}

pub struct Signature {
    pub builtin: Builtin,
    pub name: &'static str,
    pub arity: RangeInclusive<usize>,
    pub usage: &'static str,
}

const fn signature(
    builtin: Builtin,
    name: &'static str,
    arity: RangeInclusive<usize>,
    usage: &'static str,
) -> Signature {
    Signature { builtin, name, arity, usage }
}

pub const BUILTINS: [Signature; 38] = [
    signature(Builtin::Min, "min", 1..=usize::MAX, "min(a, b, ...) or min(collection)"),
    signature(Builtin::Max, "max", 1..=usize::MAX, "max(a, b, ...) or max(collection)"),
    signature(Builtin::Abs, "abs", 1..=1, "abs(n)"),
    signature(Builtin::Gcd, "gcd", 1..=usize::MAX, "gcd(a, b, ...)"),
    signature(Builtin::Lcm, "lcm", 1..=usize::MAX, "lcm(a, b, ...)"),
    signature(Builtin::Isqrt, "isqrt", 1..=1, "isqrt(n)"),
    signature(Builtin::Iroot, "iroot", 2..=2, "iroot(n, k)"),
    signature(Builtin::Popcount, "popcount", 1..=1, "popcount(n)"),
    signature(Builtin::BitLength, "bit_length", 1..=1, "bit_length(n)"),
    signature(Builtin::TrailingZeros, "trailing_zeros", 1..=2, "trailing_zeros(n) or trailing_zeros(n, base)"),
    signature(Builtin::IsPrime, "is_prime", 1..=1, "is_prime(n)"),
    signature(Builtin::Len, "len", 1..=1, "len(collection)"),
    signature(Builtin::Sum, "sum", 1..=1, "sum(collection) or sum(x for x in ...)"),
    signature(Builtin::All, "all", 1..=1, "all(condition for x in ...)"),
    signature(Builtin::Any, "any", 1..=1, "any(condition for x in ...)"),
    signature(Builtin::Sorted, "sorted", 1..=1, "sorted(collection)"),
    signature(Builtin::Reversed, "reversed", 1..=1, "reversed(collection)"),
    signature(Builtin::Digits, "digits", 1..=2, "digits(n) or digits(n, base)"),
    signature(Builtin::Divisors, "divisors", 1..=1, "divisors(n)"),
    signature(Builtin::PrimeFactors, "prime_factors", 1..=1, "prime_factors(n)"),
    signature(Builtin::Replace, "replace", 3..=3, "replace(xs, index, value)"),
    signature(Builtin::Remove, "remove", 2..=2, "remove(xs, index)"),
    signature(Builtin::Subsets, "subsets", 1..=2, "subsets(collection) or subsets(collection, size)"),
    signature(Builtin::Primes, "primes", 1..=1, "primes(n), the primes up to n"),
    signature(Builtin::Squares, "squares", 1..=1, "squares(n), the squares up to n"),
    signature(Builtin::Fibonacci, "fibonacci", 1..=1, "fibonacci(n), the Fibonacci numbers up to n"),
    signature(Builtin::Powers, "powers", 2..=2, "powers(base, n), the powers of base up to n"),
    signature(Builtin::NimSum, "nim_sum", 1..=usize::MAX, "nim_sum(a, b, ...) or nim_sum(collection)"),
    signature(Builtin::BitOr, "bit_or", 1..=usize::MAX, "bit_or(a, b, ...) or bit_or(collection)"),
    signature(Builtin::BitAnd, "bit_and", 1..=usize::MAX, "bit_and(a, b, ...) or bit_and(collection)"),
    signature(Builtin::Mex, "mex", 1..=1, "mex(collection)"),
    signature(Builtin::Count, "count", 2..=2, "count(xs, value)"),
    signature(Builtin::Index, "index", 2..=2, "index(xs, value)"),
    signature(Builtin::Distinct, "distinct", 1..=1, "distinct(collection)"),
    signature(Builtin::Enumerate, "enumerate", 1..=1, "enumerate(collection)"),
    signature(Builtin::Partitions, "partitions", 1..=1, "partitions(n)"),
    signature(Builtin::Inversions, "inversions", 1..=1, "inversions(collection)"),
    signature(Builtin::Multiplicities, "multiplicities", 1..=1, "multiplicities(collection)"),
];

impl Builtin {
    pub fn name(self) -> &'static str {
        BUILTINS.iter().find(|signature| signature.builtin == self).map_or("", |signature| signature.name)
    }
}
