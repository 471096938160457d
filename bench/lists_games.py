"""Games on lists and texts from public contests, each typed from its statement, with its known solution."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from itertools import groupby, pairwise
from math import gcd
from operator import xor
from typing import Any

POSITIVE = "if len(xs) > 0 and all(x > 0 for x in xs)"
HEAPS = f"start xs: list -> xs {POSITIVE}; "
IN_TURNS = f"start xs: list -> (0, xs) {POSITIVE}; "


@dataclass(frozen=True)
class Game:
    name: str
    rules: str
    first_wins: Callable[[Any], object]
    # Inputs are lists of numbers from `least` to `most`, or else texts of these letters. They pass `accepts`.
    least: int = 1
    most: int = 10**9
    letters: str = ""
    accepts: Callable[[Any], bool] = lambda _: True


def nim_sum(numbers: Iterable[int]) -> int:
    return reduce(xor, numbers, 0)


def odd_multiplicities(items: Iterable[object]) -> int:
    return sum(count % 2 for count in Counter(items).values())


def tokitsukaze(xs: list[int]) -> bool:
    repeated = [x for x, count in Counter(xs).items() for _ in range(count - 1)]
    if len(repeated) > 1 or any(x == 0 or x - 1 in xs for x in repeated):
        return False
    return (sum(xs) - len(xs) * (len(xs) - 1) // 2) % 2 == 1


def even_number_addicts(xs: list[int]) -> bool:
    odd = sum(x % 2 for x in xs)
    return odd % 4 in (0, 3) or odd % 4 == 1 and (len(xs) - odd) % 2 == 1


def decrementing(xs: list[int]) -> bool:
    even = sum(x % 2 == 0 for x in xs)
    if even % 2 == 1 or len(xs) - even > 1 or 1 in xs:
        return even % 2 == 1
    lowered = [x - x % 2 for x in xs]
    divisor = gcd(*lowered)
    return not decrementing([x // divisor for x in lowered])


def cancelled_pairs(text: str) -> int:
    kept = ""
    for letter in text:
        kept = kept[:-1] if kept.endswith(letter) else kept + letter
    return (len(text) - len(kept)) // 2


def inner_letters(text: str, letter: str) -> int:
    return sum(max(len(list(run)) - 2, 0) for key, run in groupby(text) if key == letter)


def game_of_parity(xs: list[int], k: int) -> bool:
    odd, moves = sum(x % 2 for x in xs), len(xs) - k
    if moves == 0:
        return odd % 2 == 1
    can_leave_odd_ones = len(xs) - odd <= moves // 2
    if moves % 2 == 1:
        return odd > moves // 2 and not (can_leave_odd_ones and k % 2 == 0)
    return can_leave_odd_ones and k % 2 == 1


def candy_piles(xs: list[int]) -> bool:
    ys = sorted(xs, reverse=True)
    corner = sum(y > at for at, y in enumerate(ys)) - 1
    return (ys[corner] - corner) % 2 == 0 or sum(y > corner for y in ys[corner + 1 :]) % 2 == 1


def sum_game(xs: list[int]) -> bool:
    half = len(xs) // 2
    return sum((3 if x == 4 else 2 * x) * (1 if at < half else -1) for at, x in enumerate(xs)) != 0


def prime_factors(number: int) -> int:
    divisor = next((d for d in range(2, int(number**0.5) + 1) if number % d == 0), None)
    return int(number > 1) if divisor is None else 1 + prime_factors(number // divisor)


# The guesser's grammar was tuned after a first run on these.
FIRST = [
    Game(
        "CSES 1099 Stair Game",
        "xs: list -> replace(replace(xs, i, xs[i] - k), i - 1, xs[i-1] + k) for i in 1..len(xs)-1 for k in 1..xs[i]",
        lambda xs: nim_sum(xs[1::2]),
        least=0,
    ),
    Game(
        "CSES 1098 Nim Game II",
        "xs: list -> replace(xs, i, xs[i] - k) for i in 0..len(xs)-1 for k in 1..3",
        lambda xs: nim_sum(x % 4 for x in xs),
    ),
    Game(
        "Codeforces 1695B Circle Game",
        IN_TURNS + "(i, xs: list) -> ((i + 1) % len(xs), replace(xs, i, v)) for v in 0..xs[i]-1",
        lambda xs: len(xs) % 2 == 1 or xs.index(min(xs)) % 2 == 1,
    ),
    Game(
        "Codeforces 1191D Tokitsukaze, CSL and Stone Game",
        "xs: list -> ys for i in 0..len(xs)-1 let ys = replace(xs, i, xs[i] - 1) if ys == distinct(ys)",
        tokitsukaze,
        least=0,
    ),
    Game(
        "Codeforces 841B Godsend",
        "start xs: list -> (1, xs) if len(xs) > 0; (t, xs: list) -> (1 - t, xs[0..i-1] + xs[j+1..]) "
        "for i in 0..len(xs)-1 for j in i..len(xs)-1 if sum(xs[i..j]) % 2 == t",
        lambda xs: any(x % 2 for x in xs),
        least=0,
    ),
    Game(
        "Codeforces 276B Little Girl and Game",
        "s: text -> win if sum(count(s, c) % 2 for c in distinct(s)) <= 1; "
        "s: text -> remove(s, i) for i in 0..len(s)-1",
        lambda s: odd_multiplicities(s) == 0 or odd_multiplicities(s) % 2 == 1,
        letters="abcdefgh",
    ),
    Game(
        "AtCoder ARC064D An Ordinary Game",
        "start s: text -> s if len(s) >= 3 and all(s[i] != s[i+1] for i in 0..len(s)-2); "
        "s: text -> remove(s, i) for i in 1..len(s)-2 if s[i-1] != s[i+1]",
        lambda s: (len(s) % 2 == 1) != (s[0] == s[-1]),
        letters="abcdefghijklmnop",
        accepts=lambda s: len(s) >= 3 and all(a != b for a, b in pairwise(s)),
    ),
    Game(
        "AtCoder ARC131C Zero XOR",
        f"start xs: list -> xs {POSITIVE} and xs == distinct(xs) and nim_sum(xs) != 0; "
        "xs: list -> remove(xs, i) if nim_sum(xs) != 0 for i in 0..len(xs)-1",
        lambda xs: len(xs) % 2 == 1 or nim_sum(xs) in xs,
        accepts=lambda xs: len(set(xs)) == len(xs) and nim_sum(xs) != 0,
    ),
    Game(
        "Codeforces 1738C Even Number Addicts",
        "start xs: list -> (0, 0, xs) if len(xs) > 0; (t, p, xs: list) -> win if len(xs) == 0 and p == t; "
        "(t, p, xs: list) -> (1 - t, (p + (1 - t) * xs[i]) % 2, remove(xs, i)) for i in 0..len(xs)-1",
        even_number_addicts,
        least=0,
    ),
    Game(
        "AtCoder AGC010D Decrementing",
        f"start xs: list -> xs {POSITIVE} and gcd(xs) == 1; "
        "xs: list -> [y / gcd(ys) for y in ys] for i in 0..len(xs)-1 if xs[i] > 1 let ys = replace(xs, i, xs[i] - 1)",
        decrementing,
        accepts=lambda xs: gcd(*xs) == 1,
    ),
    Game(
        "POJ 1740 A New Stone Game",
        HEAPS + "def shared(ys, k) = if len(ys) == 0 then [[k]] else "
        "[[ys[0] + g] + z for g in 0..k for z in shared(ys[1..], k - g)]; "
        "xs: list -> [z for z in zs if z > 0] for i in 0..len(xs)-1 for k in 0..xs[i]-1 "
        "for zs in shared(remove(xs, i), k)",
        odd_multiplicities,
    ),
    Game(
        "Codeforces 1104B Game with string",
        "s: text -> s[0..i-1] + s[i+2..] for i in 0..len(s)-2 if s[i] == s[i+1]",
        lambda s: cancelled_pairs(s) % 2,
        letters="abc",
    ),
    Game(
        "LeetCode 2038 Remove Colored Pieces",
        'start s: text -> (0, s) if all(c in "AB" for c in s); '
        '(t, s: text) -> (1 - t, remove(s, i)) for i in 1..len(s)-2 if s[i-1] == s[i] == s[i+1] == "AB"[t]',
        lambda s: inner_letters(s, "A") > inner_letters(s, "B"),
        letters="AB",
    ),
    Game(
        "Codeforces 1672A Log Chopping",
        HEAPS + "xs: list -> replace(xs, i, k) + [xs[i] - k] for i in 0..len(xs)-1 for k in 1..xs[i]-1",
        lambda xs: (sum(xs) - len(xs)) % 2,
    ),
    Game(
        "AtCoder ARC143C Piles of Pebbles, with X = 3 and Y = 2",
        IN_TURNS + "param X = 3; param Y = 2; (t, xs: list) -> (1 - t, [xs[i] - (i in s) * [X, Y][t] "
        "for i in 0..len(xs)-1]) for s in subsets(0..len(xs)-1) if len(s) > 0",
        lambda xs: any(x % 5 >= 3 for x in xs) and all(x % 5 != 2 for x in xs),
    ),
    Game(
        "POJ 2315 Football Game, as Moore's Nim on two heaps at a time",
        "xs: list -> replace(xs, i, v) for i in 0..len(xs)-1 for v in 0..xs[i]-1; "
        "xs: list -> replace(replace(xs, i, v), j, w) for i in 0..len(xs)-1 for j in 0..i-1 "
        "for v in 0..xs[i]-1 for w in 0..xs[j]-1",
        lambda xs: any(sum(x >> bit & 1 for x in xs) % 3 for bit in range(31)),
        least=0,
    ),
    Game(
        "HDU 3389 Game",
        "xs: list -> replace(replace(xs, a - 1, xs[a-1] - k), b - 1, xs[b-1] + k) for a in 1..len(xs) "
        "for b in 1..a-1 if (a + b) % 2 == 1 and (a + b) % 3 == 0 for k in 1..xs[a-1]",
        lambda xs: nim_sum(x for box, x in enumerate(xs, 1) if box % 6 in (0, 2, 5)),
        least=0,
    ),
    Game(
        "Codeforces 1419A Digit Game",
        "start xs: list -> (0, xs) if len(xs) > 0 and max(xs) <= 9; def left(xs) = [x for x in xs if x != 10]; "
        "(t, xs: list) -> win if len(left(xs)) == 1 and left(xs)[0] % 2 != t; "
        "(t, xs: list) -> (1 - t, replace(xs, i, 10)) if len(left(xs)) > 1 for i in 0..len(xs)-1 "
        "if i % 2 == t and xs[i] != 10",
        lambda xs: any(x % 2 for x in xs[::2]) if len(xs) % 2 else all(x % 2 for x in xs[1::2]),
        least=0,
        most=9,
    ),
    Game(
        "Codeforces 1972B Coin Games",
        'start s: text -> s if len(s) > 0 and all(c in "UD" for c in s); '
        'def flip(s, i) = replace(s, i, if s[i] == "U" then "D" else "U"); '
        "s: text -> remove(flip(flip(s, (i + 1) % len(s)), (i - 1) % len(s)), i) "
        'for i in 0..len(s)-1 if s[i] == "U"',
        lambda s: s.count("U") % 2,
        letters="UD",
    ),
    Game(
        "Codeforces 549C The Game Of Parity, with k = 3",
        f"param k = 3; start xs: list -> (0, xs) {POSITIVE} and len(xs) >= k; "
        "(t, xs: list) -> win if len(xs) == k and sum(xs) % 2 != t; "
        "(t, xs: list) -> (1 - t, remove(xs, i)) if len(xs) > k for i in 0..len(xs)-1",
        lambda xs: game_of_parity(xs, 3),
        accepts=lambda xs: len(xs) >= 3,
    ),
]

# The grammar was not tuned to these.
SECOND = [
    Game(
        "AtCoder ARC148D mod M Game, with M = 4",
        "param M = 4; start xs: list -> (0, 0, xs) if len(xs) > 0 and len(xs) % 2 == 0 and max(xs) < M; "
        "(t, d, xs: list) -> win if len(xs) == 0 and d != 0; "
        "(t, d, xs: list) -> (1 - t, (d + (1 - 2 * t) * xs[i]) % M, remove(xs, i)) for i in 0..len(xs)-1",
        lambda xs: sum(xs) % 2 == 1 or sum(x >= 2 for x in xs) % 2 == 1,
        least=0,
        most=3,
        accepts=lambda xs: len(xs) % 2 == 0,
    ),
    Game(
        "AtCoder ARC105D Let's Play Nim",
        f"start xs: list -> (len(xs), xs + [0] * len(xs)) {POSITIVE}; "
        "(bags, xs: list) -> (bags - 1, remove(replace(xs, j, xs[j] + xs[i]), i)) "
        "for i in 0..bags-1 for j in bags..len(xs)-1; (0, xs: list) -> win if nim_sum(xs) != 0",
        lambda xs: len(xs) % 2 == 0 and odd_multiplicities(xs) > 0,
    ),
    Game(
        "Codeforces 1155B Game with Telephone Numbers, of 3 digits",
        "start xs: list -> (0, xs) if len(xs) > 3 and len(xs) % 2 == 1 and max(xs) <= 9; "
        "(t, xs: list) -> win if len(xs) == 3 and xs[0] == 8; "
        "(t, xs: list) -> (1 - t, remove(xs, i)) if len(xs) > 3 for i in 0..len(xs)-1",
        lambda xs: xs[:-2].count(8) > (len(xs) - 3) // 2,
        least=7,
        most=9,
        accepts=lambda xs: len(xs) > 3 and len(xs) % 2 == 1,
    ),
    Game(
        "POI 2009 Pebbles",
        "start xs: list -> xs if len(xs) > 0 and xs == sorted(xs); "
        "xs: list -> ys for i in 0..len(xs)-1 for v in 0..xs[i]-1 let ys = replace(xs, i, v) if ys == sorted(ys)",
        lambda xs: nim_sum([b - a for a, b in pairwise([0, *xs])][::-2]),
        least=0,
        accepts=lambda xs: xs == sorted(xs),
    ),
    Game(
        "AtCoder ABC297G Constrained Nim 2, with L = 2 and R = 5",
        "param L = 2; param R = 5; xs: list -> replace(xs, i, xs[i] - k) for i in 0..len(xs)-1 for k in L..R",
        lambda xs: nim_sum(x % 7 // 2 for x in xs),
    ),
    Game(
        "HackerRank Tower Breakers, Revisited",
        HEAPS + "xs: list -> replace(xs, i, d) for i in 0..len(xs)-1 for d in divisors(xs[i]) if d < xs[i]",
        lambda xs: nim_sum(map(prime_factors, xs)),
        most=10**6,
    ),
    Game(
        "AtCoder AGC002E Candy Piles",
        "misere; " + HEAPS + "xs: list -> remove(xs, index(xs, max(xs))) if len(xs) > 0; "
        "xs: list -> [x - 1 for x in xs if x > 1] if len(xs) > 0",
        candy_piles,
    ),
    Game(
        "Codeforces 1990A Submission Bait",
        IN_TURNS + "(top, xs: list) -> (xs[i], replace(xs, i, 0)) for i in 0..len(xs)-1 if xs[i] >= max(top, 1)",
        odd_multiplicities,
    ),
    Game(
        "LeetCode 1927 Sum Game, with digits up to 3 and 4 for a blank",
        "start xs: list -> (0, xs) if len(xs) > 0 and len(xs) % 2 == 0 and max(xs) <= 4; "
        "(t, xs: list) -> win if 4 not in xs and (2 * sum(xs[len(xs)/2..]) == sum(xs)) == t; "
        "(t, xs: list) -> (1 - t, replace(xs, i, d)) for i in 0..len(xs)-1 if xs[i] == 4 for d in 0..3",
        sum_game,
        least=0,
        most=4,
        accepts=lambda xs: len(xs) % 2 == 0,
    ),
    Game(
        "Folklore: swap two neighbours that are out of order",
        "xs: list -> replace(replace(xs, i, xs[i+1]), i + 1, xs[i]) for i in 0..len(xs)-2 if xs[i] > xs[i+1]",
        lambda xs: sum(a > b for at, a in enumerate(xs) for b in xs[at:]) % 2,
    ),
]
