#!/usr/bin/env python3
"""Time tables of rules that users write against plain C++, after `cargo build --release`.

Times are processor times on one thread. With --large, the games without a kernel also run on ten times as many
positions, which takes a minute or two more.
"""

import argparse
import json
import os
import shutil
import statistics
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from octal import Run, median_ratio, median_seconds, print_header, print_row, run

BENCH = Path(__file__).resolve().parent


class Case(NamedTuple):
    rules: str
    last: int
    options: tuple[str, ...] = ()


SQUARES = "n -> n - k*k for k in 1..n"
# The names are those in rules.cpp.
CASES = {
    "divisors": Case("n -> n - d for d in divisors(n) if d < n", 2_000_000),
    "rectangles": Case(
        "(w, h) -> win if w == 1 or h == 1; (w, h) -> split((i, h), (w - i, h)) for i in 1..w-1;"
        "(w, h) -> split((w, j), (w, h - j)) for j in 1..h-1",
        700,
    ),
    "three-piles": Case(
        "(a, b, c) -> (a - k, b, c) for k in 1..a if k <= b + c; (a, b, c) -> (a, b - k, c) for k in 1..b if k <= a + c;"
        "(a, b, c) -> (a, b, c - k) for k in 1..c if k <= a + b",
        110,
    ),
    "chomp": Case(
        "(a, b, c) -> illegal if a == 0 or a < b or b < c; (a, b, c) -> (x, min(b, x), min(c, x)) for x in 1..a-1;"
        "(a, b, c) -> (a, y, min(c, y)) for y in 0..b-1; (a, b, c) -> (a, b, z) for z in 0..c-1",
        150,
    ),
    "two-moves": Case("n -> n - 1; n -> n / 2 if n > 0", 5_000_000),
    "knight": Case("(a, b) -> (a - 2, b - 1); (a, b) -> (a - 1, b - 2)", 2000),
    "half": Case("n -> n - k for k in 1..n/2", 80_000),
    "ranges": Case("n -> n - k for k in 1000..1900; n -> n - k for k in 30000..37000", 200_000),
    "squares": Case(SQUARES, 1_000_000),
    "square-outcomes": Case(SQUARES, 10_000_000, ("--outcomes",)),
    "wythoff": Case(
        "(a, b) -> (a - k, b) for k in 1..a; (a, b) -> (a, b - k) for k in 1..b;"
        "(a, b) -> (a - k, b - k) for k in 1..min(a, b)",
        1200,
    ),
}
# The games that no kernel recognises, each with the N that gives ten times as many positions.
LARGE = {
    "divisors": 20_000_000,
    "rectangles": 2216,
    "three-piles": 238,
    "chomp": 324,
    "two-moves": 50_000_000,
    "knight": 6327,
}


def timed(*command: object, also_fine: int = 0) -> Run:
    """A run whose seconds are those of the processor."""
    done = run(*command, also_fine=also_fine)
    return replace(done, seconds=done.processor_seconds)


def parse_arguments(
    description: str | None, names: list[str], repeats: int, has_large: bool = False
) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("cases", nargs="*", default=names, help=f"only these of {', '.join(names)}")
    parser.add_argument("--sprague", default=str(BENCH.parent / "target/release/sprague"))
    parser.add_argument("--compiler", default=os.environ.get("CXX", "g++"))
    parser.add_argument("--repeats", type=int, default=repeats, help="runs of each program, of which the median counts")
    if has_large:
        parser.add_argument("--large", action="store_true", help="also once at ten times the size")
    args = parser.parse_args()
    if not set(args.cases) <= set(names):
        parser.error(f"the cases are {', '.join(names)}")
    if args.repeats < 1:
        parser.error("--repeats must be at least 1")
    if not shutil.which(args.sprague):
        parser.error(f"{args.sprague} is missing: run `cargo build --release`, or give --sprague")
    if not shutil.which(args.compiler):
        parser.error(f"{args.compiler} is missing: install it, or give --compiler")
    return args


def build_peer(compiler: str, source: Path, folder: str) -> Path:
    program = Path(folder) / source.stem
    run(compiler, "-O2", "-o", program, source)
    return program


def histogram(summary: str) -> list[int]:
    """An outcome counts as the value 0 for a loss and 1 for a win."""
    fields = json.loads(summary)
    return list(fields["histogram"]) if "histogram" in fields else [fields["losing"], fields["winning"]]


def compare(sprague: str, peer: Path, name: str, last: int, repeats: int) -> float:
    """Prints a row, and returns its ratio."""
    rules, _, options = CASES[name]
    table = [sprague, "table", rules, "--to", last, "--summary", "--format", "json", "--threads", 1]
    theirs, ours = [], []
    for _ in range(repeats):
        theirs.append(timed(peer, name, last))
        ours.append(timed(*table, *options))
        if histogram(ours[-1].output) != [int(times) for times in theirs[-1].output.split()]:
            sys.exit(f"{name}: the two programs disagree on how often each value occurs")
    ratio = median_ratio(ours, theirs)
    costs = [f"{median_seconds(runs):.3f} s, {runs[-1].megabytes:.0f} MB" for runs in (theirs, ours)]
    print_row(name, f"{last:,}", *costs, f"{ratio:.3f}")
    return ratio


def main() -> None:
    args = parse_arguments(__doc__, list(CASES), repeats=3, has_large=True)
    with tempfile.TemporaryDirectory() as folder:
        peer = build_peer(args.compiler, BENCH / "rules.cpp", folder)
        print_header("Game", "N", "C++", "sprague", "sprague time / C++ time")
        ratios = {name: compare(args.sprague, peer, name, CASES[name].last, args.repeats) for name in args.cases}
        plain = [name for name in args.cases if name in LARGE]
        for name in plain if args.large else []:
            compare(args.sprague, peer, name, LARGE[name], 1)
    if plain:
        mean = statistics.geometric_mean(ratios[name] for name in plain)
        print(f"\nWithout a kernel, at the usual size: geometric mean {mean:.2f}")


if __name__ == "__main__":
    main()
