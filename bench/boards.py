#!/usr/bin/env python3
"""Time sprague against igsolve on Cram and Chomp, on one thread, after `cargo build --release`.

The peer comes from `cargo install igsolve`. It runs each board both ways round, and its better run counts.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
from dataclasses import dataclass

BOARDS = {"cram": ["5x7", "4x9", "5x8", "4x11"], "chomp": ["12x12", "4x60", "8x20"]}
# Above this many cells, the peer's default table cannot hold a Cram position.
MOST_SUCCINCT_CELLS = 40


@dataclass(frozen=True, order=True)
class Run:
    seconds: float
    megabytes: float
    output: str


def run(command: list[str]) -> Run:
    """Measure CPU time, and peak memory, which reads no lower than that of this script."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if code := os.waitstatus_to_exitcode(status):
        sys.exit(f"`{' '.join(command)}` exited with {code}")
    megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return Run(usage.ru_utime + usage.ru_stime, megabytes, output)


def run_peer(program: str, game: str, board: str) -> Run:
    rows, columns = board.split("x")
    table = ["--tt", "hash-map"] if game == "cram" and int(rows) * int(columns) > MOST_SUCCINCT_CELLS else []
    return min(run([program, *table, game, "-r", r, "-c", c]) for r, c in {(rows, columns), (columns, rows)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("boards", nargs="*", help="only these boards, as in 5x7")
    parser.add_argument("--sprague", default="target/release/sprague")
    parser.add_argument("--igsolve", default="igsolve")
    parser.add_argument("--no-peer", action="store_true", help="time sprague alone")
    options = parser.parse_args()
    for game, boards in BOARDS.items():
        ratios = []
        for board in (board for board in boards if board in (options.boards or boards)):
            own = run([options.sprague, "solve", game, board, "--threads", "1", "--format", "json"])
            value = json.loads(own.output)["grundy"]
            line = f"{game} {board:>5}  value {value:>3}  sprague {own.seconds:6.2f} s {own.megabytes:6.1f} MB"
            if not options.no_peer:
                peer = run_peer(options.igsolve, game, board)
                if re.findall(r"Nimber of initial position: (\d+)", peer.output) != [str(value)]:
                    sys.exit(f"the programs disagree on {game} {board}:\n{own.output}{peer.output}")
                ratios.append(peer.seconds / own.seconds)
                line += f"  igsolve {peer.seconds:6.2f} s {peer.megabytes:6.1f} MB  {ratios[-1]:5.1f} times"
            print(line, flush=True)
        if ratios:
            print(f"{game}: {statistics.geometric_mean(ratios):.1f} times as fast, in geometric mean")


if __name__ == "__main__":
    try:
        main()
    except FileNotFoundError as error:
        sys.exit(f"{error.filename} was not found: see --help")
