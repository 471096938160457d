#!/usr/bin/env python3
"""Run `sprague analyze` on a folder of PDDL files, and report by family how many outcome laws are proved."""

import argparse
import json
import statistics
import subprocess
import time
from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

VERDICTS = ("proved", "conjectured", "undecided", "refused")
BAD_INPUT = 2


@dataclass
class Result:
    file: Path
    verdict: str
    seconds: float
    remark: str


def analyze(file: Path, command: list[str]) -> Result:
    started = time.perf_counter()
    run = subprocess.run([*command, str(file)], capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - started
    if run.returncode == BAD_INPUT:
        return Result(file, "refused", seconds, run.stderr.splitlines()[0])
    if not run.stdout:
        raise SystemExit(f"{file}: exit {run.returncode}: {run.stderr}")
    answer = json.loads(run.stdout)
    law = answer["outcome_law"]
    if law is None:
        return Result(file, "undecided", seconds, answer["undecided"])
    return Result(file, law["evidence"], seconds, law["text"] if law["evidence"] == "proved" else law["reasoning"][-1])


def row(name: str, results: list[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    times = [result.seconds for result in results]
    cells = [name, len(results), *(counts[verdict] for verdict in VERDICTS)]
    return f"| {' | '.join(map(str, cells))} | {statistics.median(times):.3f} | {max(times):.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="each subfolder counts as a family")
    parser.add_argument("--program", default="target/release/sprague")
    parser.add_argument("--time-limit", default="10", help="seconds for each file")
    parser.add_argument("--misere", action="store_true")
    parser.add_argument("--outcomes", action="store_true", help="do not search for Grundy laws too")
    parser.add_argument("--each", action="store_true", help="print a line for each file")
    options = parser.parse_args()
    command = [options.program, "analyze", "--format", "json", "--threads", "1", "--time-limit", options.time_limit]
    command += [flag for flag in ("--misere", "--outcomes") if getattr(options, flag[2:])]
    results = []
    for file in sorted(options.folder.rglob("*.pddl")):
        results.append(result := analyze(file, command))
        if options.each:
            print(f"{result.verdict:11} {result.seconds:6.3f} {file.name}: {result.remark[:150]}", flush=True)
    if not results:
        raise SystemExit(f"{options.folder} holds no .pddl file")
    print(f"| Family | Files | {' | '.join(verdict.title() for verdict in VERDICTS)} | Median s | Slowest s |")
    print("|---" * (len(VERDICTS) + 4) + "|")
    for family, members in groupby(results, lambda result: result.file.parent.name):
        print(row(family, list(members)))
    print(row("All", results))


if __name__ == "__main__":
    main()
