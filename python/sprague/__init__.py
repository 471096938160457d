"""A solver for impartial games: who wins, how, and the proved law behind it.

>>> import sprague
>>> game = sprague.Game("n -> n - k for k in {3, 5}")
>>> game.solve(10**18, 7).outcome
'win'
>>> game.analyze().grundy_law.period
8

Every answer has its `evidence`: "computed", "proved" or "conjectured". The first two are never wrong, and a
conjecture is the answer only with `guess=True`.
"""

from ._answers import Analysis, Checked, Count, Judgement, Law, Move, Program, Solution
from ._certificate import check
from ._errors import InputError, SpragueError, UndecidedError
from ._game import Game
from ._misere import Genus, Quotient
from ._native import __version__
from ._play import BestMove, LegalMove, LegalMoves, Match
from ._plot import Plot
from ._survey import Survey, survey
from ._table import Table
from ._why import Choice, Choices, Losing, Why

__all__ = [
    "Analysis",
    "BestMove",
    "Checked",
    "Choice",
    "Choices",
    "Count",
    "Game",
    "Genus",
    "InputError",
    "Judgement",
    "Law",
    "LegalMove",
    "LegalMoves",
    "Losing",
    "Match",
    "Move",
    "Plot",
    "Program",
    "Quotient",
    "Solution",
    "SpragueError",
    "Survey",
    "Table",
    "UndecidedError",
    "Why",
    "__version__",
    "check",
    "survey",
]

# Pickles and tracebacks then use the public names, which stay when the private modules change.
for _name in set(__all__) - {"__version__"}:
    globals()[_name].__module__ = __name__
