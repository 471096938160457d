#!/usr/bin/env python3
"""Time `sprague solve --batch` on long sums and on many lines, after `cargo build --release`.

The peer is the C++ program that `sprague export` writes for the same game. Times are processor time on one thread.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from octal import print_header, print_row

HUGE = 10**18
# Its Grundy values are those of an automaton.
PAIRS = "(a, b) -> (a - 1, b) if a > 0; (a, b) -> (a / 2, b) if a > 0; (a, b) -> (a, b - k) for k in 1..2"


class Case(NamedTuple):
    name: str
    game: str
    items: int
    largest: int
    separator: str
    options: str = "--moves 0"
    numbers_per_item: int = 1
    has_peer: bool = True


CASES = [
    Case("Kayles, one sum", "kayles", 10**6, HUGE, " "),
    Case("Kayles, a heap on each line", "kayles", 10**6, HUGE, "\n"),
    Case("Kayles, one sum, JSON", "kayles", 10**6, HUGE, " ", "--format json"),
    Case("Kayles, a heap on each line, JSON", "kayles", 10**6, HUGE, "\n", "--moves 0 --format json"),
    Case("Nim, one sum", "nim", 10**6, HUGE, " "),
    Case("Grundy's game, one sum, JSON", "grundy", 10**6, 10**4, " ", "--format json", has_peer=False),
    Case("Pairs under an automaton, JSON", PAIRS, 10**4, HUGE, " ", "--format json", 2, has_peer=False),
    Case("Welter's game, JSON", "welter", 10**4, HUGE, " ", "--format json", has_peer=False),
]


class Run(NamedTuple):
    seconds: float
    megabytes: float


def run(command: list[str], given: Path, answers: Path) -> Run:
    """The peak memory reads no lower than this script's, so the script never holds the input or the answers."""
    with given.open("rb") as stdin, answers.open("wb") as stdout:
        process = subprocess.Popen(command, stdin=stdin, stdout=stdout)
        _, status, usage = os.wait4(process.pid, 0)
    if code := os.waitstatus_to_exitcode(status):
        sys.exit(f"`{' '.join(command)}` exited with {code}")
    return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))


def write_input(case: Case, items: int, path: Path) -> None:
    draw = random.Random(1).randrange
    with path.open("w", encoding="utf-8") as file:
        for left in reversed(range(items)):
            file.write(",".join([str(draw(case.largest)) for _ in range(case.numbers_per_item)]))
            file.write(case.separator if left else "\n")


def outcome(line: str) -> str:
    return str(json.loads(line)["outcome"]) if line.startswith("{") else line.split()[0]


def compare(args: argparse.Namespace, case: Case, items: int, folder: Path) -> None:
    given, answers, expected, peer = (folder / name for name in ("input", "answers", "expected", "peer"))
    write_input(case, items, given)
    solve = [args.sprague, "solve", case.game, "--batch", "--threads", "1", *case.options.split()]
    own = min(run(solve, given, answers) for _ in range(args.repeats))
    beside = ["", ""]
    if case.has_peer:
        source = subprocess.check_output([args.sprague, "export", case.game, "--lang", "cpp"])
        subprocess.run([args.compiler, "-O2", "-x", "c++", "-", "-o", peer], input=source, check=True)
        seconds = min(run([str(peer)], given, expected) for _ in range(args.repeats)).seconds
        with answers.open(encoding="utf-8") as ours, expected.open(encoding="utf-8") as theirs:
            if any(outcome(one) != outcome(other) for one, other in zip(ours, theirs, strict=True)):
                sys.exit(f"the programs disagree on {case.name}")
        beside = [f"{seconds:.2f} s", f"{own.seconds / seconds:.1f}"]
    print_row(case.name, f"{items:,}", f"{own.seconds:.2f} s", f"{own.megabytes:.0f} MB", *beside)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sprague", default=str(Path(__file__).resolve().parent.parent / "target/release/sprague"))
    parser.add_argument("--compiler", default="g++")
    parser.add_argument("--repeats", type=int, default=3, help="the best run counts")
    parser.add_argument("--large", action="store_true", help="also at ten times the size")
    args = parser.parse_args()
    for program in (args.sprague, args.compiler):
        if not shutil.which(program):
            parser.error(f"{program} is missing: see --help")
    print_header("Work", "Items", "sprague", "Memory", "Exported C++", "Times as long")
    with tempfile.TemporaryDirectory() as folder:
        for case in CASES:
            for factor in (1, 10) if args.large else (1,):
                compare(args, case, factor * case.items, Path(folder))


if __name__ == "__main__":
    main()
