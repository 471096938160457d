#!/usr/bin/env python3
"""Time sprague on octal games, after `cargo build --release`.

peer      against ogsolve's best method, on one thread, checking that the two agree
threads   one thread against several
scaling   time and peak memory at N and at 10 N heaps
memory    time and peak memory of 0.106 to 10^8, 10^9 and 10^10 heaps, each within 100 MB
records   the three published periods that start past 10^8 heaps, each within 100 MB
resume    0.167 to 2^35 heaps, killed once and resumed, within 100 MB (some ten minutes)
frontier  the period of 0.106, the longest known (an hour or more; the same command goes on after a stop)
"""

import argparse
import json
import os
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple


class Case(NamedTuple):
    code: str
    last_heap: int
    peer_method: str


CASES = [
    Case("0.6", 2_000_000, "rc2s"),
    Case("0.161", 2_000_000, "rc"),
    Case("0.354", 4_000_000, "rcs"),
    Case("0.104", 4_000_000, "rc2s"),
    Case("0.106", 4_000_000, "rc2s"),
    Case("0.376", 300_000, "rcs"),
    Case("0.007", 100_000, "naive"),
]
# The published period and preperiod of each game.
RECORDS = {"0.454": (60_620_715, 160_949_019), "0.054": (10_015_179, 193_235_616), "0.104": (11_770_282, 197_769_598)}
TARGET = Path(__file__).resolve().parent.parent / "target"
FRONTIER = (328_226_140_474, 465_384_263_797)
MOST_MEGABYTES = 100
UNDECIDED = 3
SECONDS_PER_UNIT = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1.0}


@dataclass(frozen=True)
class Run:
    output: str
    messages: str
    seconds: float
    processor_seconds: float
    megabytes: float


def run(*command: object, also_fine: int = 0, kill_after: float | None = None) -> Run:
    """Run a program to its end. Its peak memory reads no lower than this script's, which it starts as a copy of."""
    words = [str(word) for word in command]
    started = time.perf_counter()
    with (
        tempfile.TemporaryFile("w+") as errors,
        subprocess.Popen(words, stdout=subprocess.PIPE, stderr=errors, encoding="utf-8") as process,
    ):
        if kill_after is not None:
            time.sleep(kill_after)
            os.kill(process.pid, signal.SIGKILL)
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
        errors.seek(0)
        messages = errors.read()
    seconds = time.perf_counter() - started
    if (code := os.waitstatus_to_exitcode(status)) not in (0, also_fine):
        sys.exit(f"{messages}`{' '.join(words)}` exited with {code}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Run(output, messages, seconds, usage.ru_utime + usage.ru_stime, megabytes)


@dataclass(frozen=True)
class Benchmark:
    sprague: str
    games: list[str]
    repeats: int
    threads: int

    def cases(self, *default: str) -> list[Case]:
        return [case for case in CASES if case.code in (self.games or default or [case.code])]

    def table(self, code: str, last_heap: int, threads: int = 1) -> Run:
        options = ["--summary", "--format", "json", "--threads", threads]
        return run(self.sprague, "table", code, "--to", last_heap, *options)

    def against_peer(self, ogsolve: str) -> None:
        print_header("Game", "N", "ogsolve method", "ogsolve", "sprague", "Ratio")
        ratios = []
        for code, last_heap, method in self.cases():
            # sprague runs on both sides of the peer, so that the two see the same machine.
            ours = [self.table(code, last_heap) for _ in range(self.repeats // 2)]
            peer = run(ogsolve, code, "-n", last_heap, "-m", method, "--stats")
            ours += [self.table(code, last_heap) for _ in range(self.repeats - len(ours))]
            if any(our_counts(each) != peer_counts(peer.output) for each in ours):
                sys.exit(f"{code}: the two programs disagree on how often each value occurs")
            seconds = statistics.median(each.processor_seconds for each in ours)
            # The peer's own clock leaves out its start-up and its printing, but counts the time that it waited.
            theirs = min(peer_seconds(peer.output), peer.processor_seconds)
            ratios.append(theirs / seconds)
            print_row(code, f"{last_heap:,}", method, f"{theirs:.2f} s", f"{seconds:.3f} s", f"{ratios[-1]:.1f}")
        print(f"\ngeometric mean {statistics.geometric_mean(ratios):.1f}, least {min(ratios):.1f}")

    def thread_gain(self) -> None:
        print_header("Game", "N", "1 thread", f"{self.threads} threads", "Gain")
        for code, last_heap, _ in self.cases("0.6", "0.161"):
            alone, together = [], []
            for _ in range(self.repeats):
                alone.append(self.table(code, last_heap))
                together.append(self.table(code, last_heap, self.threads))
            if len({each.output for each in alone + together}) > 1:
                sys.exit(f"{code}: the table depends on the number of threads")
            one, many = median_seconds(alone), median_seconds(together)
            print_row(code, f"{last_heap:,}", f"{one:.3f} s", f"{many:.3f} s", f"{median_ratio(alone, together):.2f}")

    def scaling(self) -> None:
        print_header("Game", "N", "Time", "Memory", "Time at 10 N", "Memory at 10 N")
        for code, last_heap, _ in self.cases():
            runs = [self.table(code, last_heap), self.table(code, 10 * last_heap)]
            print_row(code, f"{last_heap:,}", *(figure for each in runs for figure in costs(each)))

    def memory(self) -> None:
        print_header("Game", "N", "Time", "Memory")
        for last_heap in (10**8, 10**9, 10**10):
            result = self.table("0.106", last_heap)
            print_row("0.106", f"{last_heap:,}", *costs(result))
            require_small(result)

    def analyze(self, code: str, *options: object, also_fine: int = 0) -> Run:
        options += ("--format", "json", "--threads", self.threads)
        return run(self.sprague, "analyze", code, *options, also_fine=also_fine)

    def records(self) -> None:
        print_header("Game", "Period", "From heap", "Evidence", "Time", "Memory")
        for code in self.games or RECORDS:
            report_period(code, self.analyze(code, "--time-limit", 600), RECORDS[code])

    def resume(self, last_heap: int, kill_after: float) -> None:
        print_header("Game", "N", "Resumed at", "Largest value", "First at", "Checkpoint", "Time", "Memory")
        with tempfile.TemporaryDirectory() as folder:
            checkpoint = Path(folder) / "0.167.ckpt"
            command = [self.sprague, "table", "0.167", "--to", last_heap, "--summary", "--format", "json"]
            command += ["--threads", self.threads, "--checkpoint", checkpoint, "--save-every", kill_after / 4]
            killed = run(*command, also_fine=-signal.SIGKILL, kill_after=kill_after)
            resumed = run(*command)
            size = f"{checkpoint.stat().st_size / 1e6:.1f} MB"
        resumed_at, summary = heaps_after("resuming with", resumed), json.loads(resumed.output)
        if killed.output or resumed_at == 0:
            sys.exit("the kill must come between the first save and the end: change --kill-after")
        if sum(summary["histogram"]) != last_heap + 1:
            sys.exit("some heap was lost or counted twice")
        both = replace(
            resumed,
            processor_seconds=killed.processor_seconds + resumed.processor_seconds,
            megabytes=max(killed.megabytes, resumed.megabytes),
        )
        largest = (summary["max"], f"{summary['max_at']:,}")
        print_row("0.167", f"{last_heap:,}", f"{resumed_at:,}", *largest, size, *costs(both))
        require_small(both)

    def frontier(self, checkpoint: Path, seconds: float | None) -> None:
        limit = ["--time-limit", seconds] if seconds else []
        result = self.analyze("0.106", "--checkpoint", checkpoint, *limit, also_fine=UNDECIDED)
        held = run(self.sprague, "table", "0.106", "--to", 0, "--checkpoint", checkpoint)
        first, last = heaps_after("resuming with", result), heaps_after("resuming with", held)
        rate, needed = (last - first) / result.processor_seconds, sum(FRONTIER)
        left = f"{max(needed - last, 0) / rate / 3600:.1f} h" if rate else "unknown"
        print_header("Game", "From heap", "To heap", "Of those needed", "Heaps a second", "Left", "Time", "Memory")
        print_row("0.106", f"{first:,}", f"{last:,}", f"{last / needed:.1%}", f"{rate:,.0f}", left, *costs(result))
        require_small(result)
        if result.output:
            print()
            print_header("Game", "Period", "From heap", "Evidence", "Time", "Memory")
            report_period("0.106", result, FRONTIER)


def costs(result: Run) -> tuple[str, str]:
    return f"{result.processor_seconds:.2f} s", f"{result.megabytes:.0f} MB"


def require_small(result: Run) -> None:
    if result.megabytes > MOST_MEGABYTES:
        sys.exit(f"that is more than {MOST_MEGABYTES} MB")


def heaps_after(words: str, result: Run) -> int:
    match = re.search(rf"{words} (\d+) heaps", result.messages)
    return int(match[1]) if match else 0


def report_period(code: str, analysis: Run, published: tuple[int, int]) -> None:
    law = json.loads(analysis.output)["grundy_law"] or {}
    found, evidence = (int(law.get("period", 0)), int(law.get("preperiod", 0))), law.get("evidence")
    print_row(code, *(f"{number:,}" for number in found), evidence, *costs(analysis))
    if found != published or evidence != "proved":
        sys.exit(f"{code}: the published period is {published[0]}, from heap {published[1]}")
    require_small(analysis)


def median_seconds(runs: list[Run]) -> float:
    return statistics.median(each.seconds for each in runs)


def median_ratio(slower: list[Run], faster: list[Run]) -> float:
    """Of runs that were made in turn, since a shared machine changes its speed from one second to the next."""
    return statistics.median(a.seconds / b.seconds for a, b in zip(slower, faster, strict=True))


def our_counts(table: Run) -> dict[int, int]:
    return {value: count for value, count in enumerate(json.loads(table.output)["histogram"]) if count}


def peer_counts(report: str) -> dict[int, int]:
    """The line after the time lists `value:count`, or `value:even+odd` with the counts at even and at odd heaps."""
    line = report.partition("calculation time:")[2].splitlines()[1]
    return {int(value): sum(map(int, counts.split("+"))) for value, counts in re.findall(r"(\d+):([\d+]+)", line)}


def peer_seconds(report: str) -> float:
    """ogsolve's own clock, which leaves out its start-up and its printing."""
    match = re.search(r"calculation time: ([\d.]+)(ns|µs|ms|s)", report)
    if not match:
        sys.exit("ogsolve reported no time")
    return float(match[1]) * SECONDS_PER_UNIT[match[2]]


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*names: str) -> None:
    print_row(*names)
    print("|" + "---|" * len(names))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parts = ["peer", "threads", "scaling", "memory", "records", "resume", "frontier"]
    parser.add_argument("part", nargs="?", choices=parts, default="peer")
    parser.add_argument("games", nargs="*", help="only these codes")
    parser.add_argument("--sprague", default=str(TARGET / "release/sprague"))
    parser.add_argument("--ogsolve", default="ogsolve", help="the peer, if it is not on PATH")
    parser.add_argument("--repeats", type=int, default=3, help="runs of sprague, of which the median counts")
    parser.add_argument("--threads", type=int, help="for threads (2), and for records, resume and frontier (1)")
    parser.add_argument("--to", type=int, default=2**35, help="the last heap, for resume")
    parser.add_argument("--kill-after", type=float, default=20, metavar="SECONDS", help="for resume")
    parser.add_argument("--checkpoint", type=Path, default=TARGET / "0.106.ckpt", help="where frontier keeps its work")
    parser.add_argument("--seconds", type=float, help="stop frontier after this long")
    args = parser.parse_args()
    if args.threads is None:
        args.threads = 2 if args.part == "threads" else 1

    known = list(RECORDS) if args.part == "records" else [case.code for case in CASES]
    if not set(args.games) <= set(known):
        parser.error(f"the games of this part are {', '.join(known)}")
    if min(args.repeats, args.threads) < 1:
        parser.error("--repeats and --threads must be at least 1")
    if not shutil.which(args.sprague):
        parser.error(f"{args.sprague} is missing: run `cargo build --release`, or give --sprague")
    benchmark = Benchmark(args.sprague, args.games, args.repeats, args.threads)
    match args.part:
        case "peer" if not shutil.which(args.ogsolve):
            parser.error(f"{args.ogsolve} is missing: run `cargo install ogsolve`, or give --ogsolve")
        case "peer":
            benchmark.against_peer(args.ogsolve)
        case "threads":
            benchmark.thread_gain()
        case "scaling":
            benchmark.scaling()
        case "records":
            benchmark.records()
        case "memory":
            benchmark.memory()
        case "resume":
            benchmark.resume(args.to, args.kill_after)
        case "frontier":
            benchmark.frontier(args.checkpoint, args.seconds)


if __name__ == "__main__":
    main()
