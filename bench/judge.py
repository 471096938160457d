#!/usr/bin/env python3
"""Time `sprague judge` against the textbook C++ solutions at the largest inputs, and start-up against an empty program."""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from octal import print_header, print_row
from rules import BENCH, build_peer, parse_arguments

Lines = Iterator[list[int]]


def nim(rng: random.Random) -> Lines:
    for _ in range(200):
        yield [1000]
        yield [rng.randint(1, 10**9) for _ in range(1000)]
    yield [0]


def s_nim(rng: random.Random) -> Lines:
    for _ in range(20):
        yield [100, *rng.sample(range(1, 10_001), 100)]
        yield [100]
        for _ in range(100):
            yield [100, *(rng.randint(0, 10_000) for _ in range(100))]
    yield [0]


def tennis(rng: random.Random) -> Lines:
    """The problem bounds the games of all cases together by 200,000."""
    yield [1000]
    for _ in range(1000):
        won = rng.randint(90, 110)
        yield [won, 200 - won]


def take_a_or_b(rng: random.Random) -> Lines:
    yield [100_000]
    for _ in range(100_000):
        yield [rng.randint(1, 10 ** rng.randint(1, 9)), rng.randint(1, 10**9), rng.randint(0, 10**18)]


# Each has its peer in the folder `judge`.
INPUTS: dict[str, Callable[[random.Random], Lines]] = {
    "poj2975": nim,
    "poj2960": s_nim,
    "cf1558a": tennis,
    "take-ab": take_a_or_b,
    "empty": lambda _: iter([]),
}


def timed(command: list[str], given: Path) -> tuple[float, list[bytes]]:
    with given.open("rb") as stdin, tempfile.TemporaryFile() as stdout:
        started = time.perf_counter()
        subprocess.run(command, stdin=stdin, stdout=stdout, check=True)
        seconds = time.perf_counter() - started
        stdout.seek(0)
        return seconds, [line.strip() for line in stdout]


def main() -> None:
    args = parse_arguments(__doc__, list(INPUTS), repeats=21)
    print_header("Problem", "C++", "sprague", "C++ time / sprague time")
    with tempfile.TemporaryDirectory() as folder:
        given = Path(folder) / "input.txt"
        for name in args.cases:
            peer = build_peer(args.compiler, BENCH / "judge" / f"{name}.cpp", folder)
            given.write_text("".join(" ".join(map(str, line)) + "\n" for line in INPUTS[name](random.Random(1))))
            command = [args.sprague, *(["solve", "nim", "3", "4", "5"] if name == "empty" else ["judge", name])]
            runs = [(timed([str(peer)], given), timed(command, given)) for _ in range(args.repeats)]
            if name != "empty" and any(theirs[1] != ours[1] for theirs, ours in runs):
                sys.exit(f"{name}: the two programs disagree")
            plain, seconds = (statistics.median(pair[side][0] for pair in runs) for side in (0, 1))
            print_row(name, f"{plain * 1e3:.2f} ms", f"{seconds * 1e3:.2f} ms", f"{plain / seconds:.2f}")


if __name__ == "__main__":
    main()
