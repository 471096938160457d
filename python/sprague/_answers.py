"""The answers that a game gives. Their fields have the names that the program's JSON has."""

from __future__ import annotations

import html
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeAlias

from ._options import decimal

Evidence: TypeAlias = Literal["computed", "proved", "conjectured"]
Position: TypeAlias = int | tuple[int, ...] | list[int] | str | tuple[int | list[int] | str, ...]


def _shown(value: object) -> str:
    """Like `repr`, for integers of any size."""
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(_shown, value))}{',' * (len(value) == 1)})"
    return decimal(value) if type(value) is int else repr(value)


@dataclass(frozen=True, repr=False)
class _Fields:
    def __repr__(self) -> str:
        pairs = ((item.name, getattr(self, item.name)) for item in fields(self) if item.repr)
        listed = ", ".join(f"{name}={_shown(value)}" for name, value in pairs if value not in (None, {}))
        return f"{type(self).__name__}({listed})"


@dataclass(frozen=True, repr=False)
class Answer(_Fields):
    text: str = field(repr=False, compare=False)
    """The answer in words, which `print` and Jupyter show."""

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"


@dataclass(frozen=True, repr=False)
class Move(_Fields):
    """A move in one component of a sum."""

    component: int
    """An index into `Solution.components`."""
    to: list[Position]
    """What replaces that component: one position, or several after a split, or none."""


@dataclass(frozen=True, repr=False)
class Solution(Answer):
    """Who wins a sum, and how."""

    outcome: Literal["win", "lose", "draw"]
    """For the player to move."""
    evidence: Evidence
    """Of the outcome and the moves."""
    grundy: int | None
    """None in misère play, where play can be endless, and where only the outcome is known."""
    grundy_evidence: Evidence | None
    winning_moves: list[Move]
    """The first few. A win has one, unless the game is over."""
    winning_move_count: int | None
    """None where counting them is out of reach."""
    drawing_move: Move | None
    """In a draw, a move that keeps it."""
    checked_to: int | None
    """A conjecture fits every position with no coordinate above this."""
    components: list[Position]
    """The sum as it was read."""


@dataclass(frozen=True, repr=False)
class Law(Answer):
    """What holds for every position."""

    kind: str
    """One of periodic, arithmetic-periodic, formula, recurrence and automaton; later releases may add kinds."""
    evidence: Evidence
    formula: str | None
    """The condition for a loss, or the Grundy value, as `Game.prove` takes it; None where it is too long to read."""
    preperiod: int | None
    """The first heap from which g(n + period) = g(n) + saltus holds."""
    period: int | None
    """The least period, if there is one."""
    saltus: int | None
    checked_to: int | None
    """A conjecture fits every position with no coordinate above this."""
    reasoning: list[str] = field(repr=False)
    """How it was proved, or why it is only a conjecture."""
    params: dict[str, str] = field(default_factory=dict, hash=False)
    """The values of the parameters that it holds for, in the rule language."""

    def __str__(self) -> str:
        return f"{self.text} ({self.evidence})"


@dataclass(frozen=True, repr=False)
class Analysis(Answer):
    """The laws that were found; each is None where none was."""

    outcome_law: Law | None
    grundy_law: Law | None
    undecided: str | None
    """If a law was searched for in vain: how far the search got."""
    certificate: str | None = field(default=None, repr=False)
    """The proofs of the laws that are proved, as the text that `check` takes."""


@dataclass(frozen=True, repr=False)
class Judgement(Answer):
    """What became of a formula. It is true only if the formula is proved."""

    verdict: Literal["proved", "conjectured", "refuted"]
    counterexample: Position | None
    is_smallest: bool = field(repr=False)
    """Whether no counterexample has a smaller sum of coordinates, or the same sum and comes first."""
    checked_to: int | None
    """A conjecture fits every position with no coordinate above this."""
    params: dict[str, str] = field(default_factory=dict, hash=False)
    """The values of the parameters that the verdict is for, in the rule language."""
    certificate: str | None = field(default=None, repr=False)
    """The proof, as the text that `check` takes."""

    def __bool__(self) -> bool:
        return self.verdict == "proved"


@dataclass(frozen=True, repr=False)
class Count(Answer):
    """How many positions or sums win, lose and draw for the player to move."""

    winning: int
    losing: int
    drawn: int
    evidence: Evidence
    checked_to: int | None
    """A conjecture fits every position with no coordinate above this."""


@dataclass(frozen=True, repr=False)
class Program(Answer):
    """A program for a judge, which reads one sum on each line and prints win or lose."""

    evidence: Evidence
    sums: bool
    """Whether a line may hold several positions."""
    notes: list[str]
    """What to know before submitting it."""

    @property
    def source(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class Checked(Answer):
    """What became of a certificate. It is true only if the certificate is valid."""

    laws: list[Law]
    reason: str | None
    """Why it is invalid, if it is."""

    def __bool__(self) -> bool:
        return self.reason is None


def solution_of(found: dict[str, Any]) -> Solution:
    found["winning_moves"] = [Move(**move) for move in found["winning_moves"]]
    found["drawing_move"] = found["drawing_move"] and Move(**found["drawing_move"])
    return Solution(**found)


def analysis_of(found: dict[str, Any]) -> Analysis:
    for name in ("outcome_law", "grundy_law"):
        found[name] = found[name] and Law(**found[name])
    return Analysis(**found)
