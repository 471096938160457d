#!/usr/bin/env python3
"""Time searches of games on lists and texts against a contestant's C++, after `cargo build --release`.

Times are processor times on one thread. With --large, each game also runs from a position with some ten times as many
positions below it, which takes several minutes.
"""

import json
import math
import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from octal import UNDECIDED, median_ratio, median_seconds, print_header, print_row
from rules import BENCH, build_peer, parse_arguments, timed


class Case(NamedTuple):
    rules: str
    position: list[int] | str
    large: list[int] | str


NEIGHBOURS = (
    "xs: list -> replace(xs, i, xs[i] - k) for i in 0..len(xs)-1 for k in 1..2 if k < xs[i];"
    "xs: list -> remove(xs, i) for i in 0..len(xs)-1 if xs[i] <= 2;"
    "xs: list -> remove(xs, i) for i in 0..len(xs)-2 if xs[i] == xs[i+1]"
)
# The names are those in search.cpp.
CASES = {
    "neighbours": Case(NEIGHBOURS, [6, 7, 5, 8, 6, 7, 5], [9, 10, 7, 11, 9, 10, 7]),
    "misere-neighbours": Case(f"misere; {NEIGHBOURS}", [6, 7, 5, 8, 6, 7, 5], [9, 10, 7, 11, 9, 10, 7]),
    "not-again": Case(
        "start xs: list -> (len(xs), xs);"
        "(last, xs: list) -> (i, replace(xs, i, xs[i] - k)) for i in 0..len(xs)-1 if i != last for k in 1..3",
        [5, 6, 4, 7, 5, 6],
        [8, 9, 7, 10, 8, 9],
    ),
    "differences": Case(
        "xs: list -> replace(xs, i, xs[i] - xs[j]) for i in 0..len(xs)-1 for j in 0..len(xs)-1 if 0 < xs[j] < xs[i]",
        [19, 29, 41, 53, 67],
        [31, 47, 61, 83, 101],
    ),
    "letters": Case(
        "s: text -> remove(s, i) for i in 1..len(s)-2 if s[i-1] != s[i+1];"
        's: text -> split(s[0..i-1], s[i+1..]) for i in 1..len(s)-2 if s[i-1] == s[i+1] and s[i] == "a"',
        "abcacbabccabacbcabbacabcbac",
        "abcacbabccabacbcabbacabcbacabcba",
    ),
}


def value(answer: str, is_misere: bool) -> int | None:
    """As the peer prints it, or None if the default effort does not find it."""
    fields = json.loads(answer)
    return {"lose": 0, "win": 1}.get(fields["outcome"]) if is_misere else fields.get("grundy")


def compare(sprague: str, peer: Path, name: str, position: list[int] | str, repeats: int) -> float:
    """Prints a row, and returns its ratio."""
    rules, items = CASES[name].rules, [position] if isinstance(position, str) else position
    typed = json.dumps(position, separators=(",", ":"))
    theirs, ours = [], []
    for _ in range(repeats):
        theirs.append(timed(peer, name, *items))
        ours.append(timed(sprague, "solve", rules, typed, "--format", "json", "--threads", 1, also_fine=UNDECIDED))
        found = value(ours[-1].output, rules.startswith("misere"))
        if found not in (None, int(theirs[-1].output)):
            sys.exit(f"{name}: the two programs disagree")
    ratio = math.inf if found is None else median_ratio(ours, theirs)
    costs = [f"{median_seconds(runs):.2f} s, {runs[-1].megabytes:.0f} MB" for runs in (theirs, ours)]
    print_row(name, f"`{typed}`", *costs, "No value" if found is None else f"{ratio:.2f}")
    return ratio


def main() -> None:
    args = parse_arguments(__doc__, list(CASES), repeats=3, has_large=True)
    with tempfile.TemporaryDirectory() as folder:
        peer = build_peer(args.compiler, BENCH / "search.cpp", folder)
        print_header("Game", "Position", "C++", "sprague", "sprague time / C++ time")
        ratios = [compare(args.sprague, peer, name, CASES[name].position, args.repeats) for name in args.cases]
        for name in args.cases if args.large else []:
            compare(args.sprague, peer, name, CASES[name].large, 1)
    print(f"\nAt the usual size: geometric mean {statistics.geometric_mean(ratios):.2f}, greatest {max(ratios):.2f}")


if __name__ == "__main__":
    main()
