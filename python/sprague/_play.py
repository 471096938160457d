"""A match, move by move."""

from __future__ import annotations

import html
import operator
from dataclasses import dataclass
from typing import Literal, SupportsIndex

from . import _native
from ._answers import Evidence, Position, _Fields, _shown
from ._options import count
from ._why import Why, why_of


@dataclass(frozen=True, repr=False)
class LegalMove(_Fields):
    """A move in one component of a match."""

    text: str
    to: list[Position]
    """What replaces the component."""


@dataclass(frozen=True, repr=False)
class LegalMoves(_Fields):
    """The first moves in one component of a match."""

    moves: list[LegalMove]
    complete: bool


@dataclass(frozen=True, repr=False)
class BestMove(_Fields):
    """The move that the solver would make."""

    text: str
    outcome: Literal["win", "lose", "draw"] | None
    """For the player who makes it. None if the position is undecided, so that the move is a guess."""
    evidence: Evidence | None


def _text(move: str | LegalMove | BestMove) -> str:
    if not isinstance(move, str | LegalMove | BestMove):
        raise TypeError(f"a move is a str such as '7 -> 3', a LegalMove or a BestMove, not a {type(move).__name__}")
    return move if isinstance(move, str) else move.text


class Match:
    """A position in play, from `Game.play`. Either side's moves may be yours or the solver's.

    Moves are written as `sprague play` reads them: "7 -> 3", "2: take 4" or "cover r1c1 r1c2".
    """

    def __init__(self, native: _native.Match) -> None:
        self._native = native

    @property
    def components(self) -> list[Position]:
        """The sum as it stands."""
        return self._native.components()

    @property
    def ending(self) -> Literal["win", "lose"] | None:
        """Once the match is over, its outcome for the player to move."""
        return self._native.ending()

    def moves(self, component: SupportsIndex = 0, most: int = 20) -> LegalMoves:
        """About `most` of the moves in the component with this index, and whether those are all."""
        index = count("component", operator.index(component))
        moves, complete = self._native.moves(index, count("most", most, least=1))
        return LegalMoves([LegalMove(**it) for it in moves], complete)

    def best_move(self) -> BestMove:
        """A hint: a move that wins or keeps the draw, and failing that one that leaves much play."""
        return BestMove(**self._native.best_move())

    def why(self) -> Why:
        """Who wins the sum as it stands, and every move with its value or its refutation."""
        return why_of(self._native.why())

    def remark(self, move: str | LegalMove | BestMove) -> str | None:
        """If this move would throw away a win or a draw, a sentence that says so and names a better one."""
        return self._native.remark(_text(move))

    def make(self, move: str | LegalMove | BestMove) -> None:
        """Makes the move, or raises `InputError` if it is not legal."""
        self._native.make(_text(move))

    def reply(self) -> BestMove:
        """Lets the solver move."""
        best = self.best_move()
        self.make(best)
        return best

    def undo(self) -> bool:
        """Takes back the last move, whoever made it. Says whether there was one."""
        return self._native.undo()

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        return f"<Match at {_shown(self.components)}>"

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"
