#!/usr/bin/env python3
"""Time sprague against igsolve on Cram and Chomp, and alone on Node Kayles, on Linux, after `cargo build --release`.

The peer comes from `cargo install igsolve`. It runs each board both ways round, and its better run counts.
Times are the best processor time of a few runs on one thread; the gain from threads is by the clock.
Memory is the peak resident size, and in brackets the part of it that is data and not shared code.
"""

import argparse
import itertools
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from octal import print_header, print_row

BOARDS = {"cram": ["5x7", "4x9", "5x8", "4x11"], "chomp": ["12x12", "4x60"], "queens": ["12"]}
# Each takes some ten times the work of a board above.
LARGE_BOARDS = {"cram": ["5x9"], "chomp": ["8x20"], "queens": ["13"]}
# Node Kayles on the graph of a queen's moves, by the side of the board (OEIS A344227).
QUEENS = {"12": 0, "13": 1}
# Above this many cells, the peer's default table cannot hold a Cram position.
MOST_SUCCINCT_CELLS = 40
SECONDS_PER_LOOK = 0.004


class Run(NamedTuple):
    seconds: float
    elapsed: float
    memory: str
    output: str


def run(*command: str) -> Run:
    """Memory is sampled, because the peak that the system reports at the end is never below this script's own."""
    peaks, started = {"VmHWM": 0.0, "RssAnon": 0.0}, time.perf_counter()
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        process = subprocess.Popen(command, stdout=output)
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            status = Path(f"/proc/{process.pid}/status").read_text(encoding="utf-8")
            for name, size in re.findall(r"(VmHWM|RssAnon):\s*(\d+) kB", status):
                peaks[name] = max(peaks[name], int(size) * 1024 / 1e6)
            time.sleep(SECONDS_PER_LOOK)
        elapsed, usage = time.perf_counter() - started, ended[2]
        if code := os.waitstatus_to_exitcode(ended[1]):
            sys.exit(f"`{' '.join(command)}` exited with {code}")
        output.seek(0)
        memory = f"{peaks['VmHWM']:.1f} MB ({peaks['RssAnon']:.1f})"
        return Run(usage.ru_utime + usage.ru_stime, elapsed, memory, output.read())


def run_peer(args: argparse.Namespace, game: str, board: str) -> Run:
    rows, columns = board.split("x")
    table = ["--tt", "hash-map"] if game == "cram" and int(rows) * int(columns) > MOST_SUCCINCT_CELLS else []
    commands = [[args.igsolve, *table, game, "-r", r, "-c", c] for r, c in {(rows, columns), (columns, rows)}]
    first, command = min((run(*command), command) for command in commands)
    return min([first, *(run(*command) for _ in range(args.repeats - 1))])


def run_own(args: argparse.Namespace, *position: str) -> tuple[int, Run, str]:
    """The value, the run on one thread, and the gain from more."""
    solve = [args.sprague, "solve", *position, "--format", "json", "--threads"]
    own = min(run(*solve, "1") for _ in range(args.repeats))
    threaded = min((run(*solve, str(args.threads)) for _ in range(args.repeats)), key=lambda each: each.elapsed)
    value, other = (json.loads(each.output)["grundy"] for each in (own, threaded))
    if value != other:
        sys.exit(f"threads change the value of {' '.join(position)}")
    return value, own, f"{own.elapsed / threaded.elapsed:.1f}"


def compare(args: argparse.Namespace, game: str, board: str) -> float:
    """Print a row of the table, and return how many times as fast sprague is on one thread."""
    (value, own, gain), peer = run_own(args, game, board), run_peer(args, game, board)
    if re.findall(r"Nimber of initial position: (\d+)", peer.output) != [str(value)]:
        sys.exit(f"the programs disagree on {game} {board}")
    figures = [figure for each in (peer, own) for figure in (f"{each.seconds:.2f} s", each.memory)]
    ratio = peer.seconds / own.seconds
    print_row(f"{game} {board}", value, *figures, f"{ratio:.1f}", gain)
    return ratio


def time_queens(args: argparse.Namespace, side: str) -> None:
    pairs = itertools.combinations(itertools.product(range(int(side)), repeat=2), 2)
    edges = [f"{a}_{b} {c}_{d}\n" for (a, b), (c, d) in pairs if a == c or b == d or abs(a - c) == abs(b - d)]
    with tempfile.TemporaryDirectory() as folder:
        graph = Path(folder) / "queens.txt"
        graph.write_text("".join(edges), encoding="utf-8")
        value, own, gain = run_own(args, f"node-kayles:{graph}")
    if value != QUEENS[side]:
        sys.exit(f"{side} queens have the value {QUEENS[side]}, not {value}")
    print_row(f"node-kayles, {side} queens", value, "", "", f"{own.seconds:.2f} s", own.memory, "", gain)


def main() -> None:
    usual, large = ([board for boards in kind.values() for board in boards] for kind in (BOARDS, LARGE_BOARDS))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("boards", nargs="*", default=usual, help=f"only these of {', '.join(usual + large)}")
    parser.add_argument("--large", action="store_true", help=f"also {', '.join(large)}")
    parser.add_argument("--sprague", default=str(Path(__file__).resolve().parent.parent / "target/release/sprague"))
    parser.add_argument("--igsolve", default="igsolve", help="the peer, if it is not on PATH")
    parser.add_argument("--threads", type=int, default=2, help="for the last column")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each program, of which the best counts")
    args = parser.parse_args()
    if args.repeats < 1:
        parser.error("--repeats must be at least 1")
    if not set(args.boards) <= set(usual + large):
        parser.error(f"the boards are {', '.join(usual + large)}")
    for program in (args.sprague, args.igsolve):
        if not shutil.which(program):
            parser.error(f"{program} is missing: see --help")
    wanted = args.boards + (large if args.large else [])
    chosen = {game: [board for board in BOARDS[game] + LARGE_BOARDS[game] if board in wanted] for game in BOARDS}
    print_header("Board", "Value", "igsolve", "Memory", "sprague", "Memory", "Ratio", f"Gain, {args.threads} threads")
    ratios = {game: [compare(args, game, board) for board in chosen[game]] for game in ("cram", "chomp")}
    for side in chosen["queens"]:
        time_queens(args, side)
    for game in filter(ratios.get, ratios):
        print(f"\n{game}: geometric mean {statistics.geometric_mean(ratios[game]):.1f}, least {min(ratios[game]):.1f}")


if __name__ == "__main__":
    main()
