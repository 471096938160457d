#!/usr/bin/env python3
"""Count the contest games on lists and texts for which sprague finds the right law.

    python bench/lists.py target/release/sprague [NAME]

A law counts if `analyze` reports one, and `solve --method law --guess` then agrees with the known solution on every one
of some seeded inputs: short and long, with small and large items, and with as many losses as can be found.
"""

import json
import random
import subprocess
import sys

from lists_games import FIRST, SECOND, Game

UNDECIDED = 3
DRAWS = 20_000
KEPT_OF_EACH_OUTCOME = 150


def drawn(game: Game, rng: random.Random) -> list[int] | str:
    length = rng.randint(1, rng.choice([4, 8, 16, 60]))
    least, most = (0, len(game.letters) - 1) if game.letters else (game.least, game.most)
    top = min(most, least + rng.choice([1, 2, 5, 12, 100, most]))
    few = [rng.randint(least, top) for _ in range(rng.choice([2, 3, 100]))]
    items = [rng.choice(few) for _ in range(length)]
    match rng.randrange(6):
        case 0:
            items.sort()
        case 1:
            items = rng.sample(items * 2, 2 * length)
        case 2 if top - least >= length:
            items = rng.sample(range(least, top + 1), length)
    return "".join(game.letters[item] for item in items) if game.letters else items


def inputs(game: Game) -> dict[str, str]:
    """Each as it is typed, with its outcome."""
    rng = random.Random(game.name)
    found: dict[str, set[str]] = {"win": set(), "lose": set()}
    for _ in range(DRAWS):
        if game.accepts(row := drawn(game, rng)):
            found["win" if game.first_wins(row) else "lose"].add(json.dumps(row, separators=(",", ":")))
    return {
        typed: outcome
        for outcome, rows in found.items()
        for typed in rng.sample(sorted(rows), min(len(rows), KEPT_OF_EACH_OUTCOME))
    }


def verdict(program: str, game: Game) -> tuple[str, str]:
    """Whether the law is right, wrong, missing, or unused for some input, and its text."""

    def run(*arguments: str, lines: str = "") -> str:
        command = [program, *arguments, "--format", "json"]
        done = subprocess.run(command, input=lines, capture_output=True, text=True, check=False)
        if done.returncode not in (0, UNDECIDED):
            sys.exit(f"{game.name}: {done.stderr or done.stdout}")
        return done.stdout

    law = json.loads(run("analyze", game.rules, "--outcomes")).get("outcome_law")
    if not law:
        return "none", ""
    expected = inputs(game)
    answers = run(
        "solve", game.rules, "--batch", "--method", "law", "--guess", "--moves", "0", lines="\n".join(expected)
    )
    outcomes = [json.loads(answer).get("outcome") for answer in answers.splitlines()]
    misses = {outcome for outcome, known in zip(outcomes, expected.values(), strict=True) if outcome != known}
    word = "WRONG" if misses - {None} else "unused" if misses else "right"
    return word, f"{law['evidence']}: {law['text']}"


def main() -> None:
    program, wanted = sys.argv[1], "".join(sys.argv[2:])
    for title, games in [("first set", FIRST), ("second set", SECOND)]:
        verdicts = []
        for game in (game for game in games if wanted in game.name):
            word, law = verdict(program, game)
            verdicts.append(word)
            print(f"{word:6} {game.name}  {law}", flush=True)
        print(f"{title}: {verdicts.count('right')} right and {verdicts.count('WRONG')} wrong, of {len(verdicts)}\n")


if __name__ == "__main__":
    main()
