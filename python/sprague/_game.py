"""A game, and the questions that it answers."""

from __future__ import annotations

import html
import operator
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, TypeAlias, TypeVar

import numpy as np

from . import _native
from ._answers import Analysis, Count, Judgement, Position, Program, Solution, analysis_of, solution_of
from ._errors import InputError, UndecidedError
from ._function import FunctionRules
from ._judge import ExportOptions, taken_apart
from ._misere import Genus, Quotient
from ._options import Options, ParamValue, Ranges, checked, count, settings, written
from ._play import Match
from ._plot import Plot
from ._table import Table, table_of
from ._why import Losing, Why, why_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

# Of a pickled game.
_STATE_VERSION = 2

Given: TypeAlias = (
    SupportsIndex | Sequence[SupportsIndex] | str | tuple[SupportsIndex | Sequence[SupportsIndex] | str, ...]
)
_Answer = TypeVar("_Answer", Solution, Table, Count, Program, tuple[list[Position], Table])


def _withhold(found: dict[str, Any], conjecture_of: Callable[[dict[str, Any]], _Answer]) -> None:
    """Raises a conjecture that was not asked for."""
    if (withheld := found.pop("withheld")) is not None:
        error = UndecidedError(f"{withheld}; guess=True accepts it")
        error.conjecture = conjecture_of(found)
        raise error


def _answered(found: dict[str, Any], answer_of: Callable[[dict[str, Any]], _Answer]) -> _Answer:
    _withhold(found, answer_of)
    return answer_of(found)


def _is_mixed(parts: tuple[object, ...]) -> bool:
    return len(parts) > 1 and sum(isinstance(part, list | tuple | str) for part in parts) == 1


def _components(positions: Sequence[object], has_rules: bool) -> Sequence[object]:
    """A sum may also come as one list of pairs or texts, as the `to` of a move does."""
    positions = [it.tolist() if isinstance(it, np.ndarray) else it for it in positions]
    match positions:
        case [tuple() as parts] if has_rules and _is_mixed(parts):
            return positions
        case [[list() | tuple() | str(), *_] as parts]:
            return parts
    return positions


class Game:
    """An impartial game.

    `game` is anything that the program takes: a name ("nim"), a code ("0.77"), a set ("sub:3,5"), rules
    ("n -> n - k*k for k in 1..n"), a file of rules, or a game on a graph file ("graph:moves.txt"). `params` gives the
    rules' parameters other values, and with `misere` the player who cannot move wins.

    >>> Game("param S = {1}; n -> n - k for k in S", params={"S": {3, 5}}).solve(10).outcome
    'lose'

    Every question takes these keywords, and raises `UndecidedError` when nothing is computed or proved within them:

    - `effort`: the work that a typical core does in so many seconds. It is counted, so the answer is the same on
      every machine. By default a law gets 10, one position 15, and a table runs to its end.
    - `time_limit`, in seconds by the clock. It takes the place of the default effort.
    - `memory_limit`: how many bytes the process may grow by. The default is 4 GB, or half the machine's memory.
    - `threads`: all cores by default.
    - `method`: "auto", "brute" for the definition alone, or "law" for a law alone.
    - `guess`: answer from a conjecture. Without it, the error holds that answer as its `conjecture`.
    - `strict`: spend no work on conjectures.
    """

    _name: str
    _params: dict[str, str]
    _rules: _native.Game | FunctionRules
    # The text of a graph's file, as it was when the game was made.
    _graph: str | None = None

    def __init__(
        self, game: str | os.PathLike[str], params: Mapping[str, ParamValue] | None = None, *, misere: bool = False
    ) -> None:
        if isinstance(game, float):
            raise TypeError(f"a code is written as a str, as in Game('{game}')")
        self._name = os.fspath(game)
        self._params = {name: written(value) for name, value in (params or {}).items()}
        self._load(self._name, bool(misere), None)

    def _load(self, game: str, misere: bool, graph: str | None) -> None:
        self._rules, self._graph = _native.Game.load(game, list(self._params.items()), misere, graph, checked({}))

    @classmethod
    def from_function(
        cls, moves: Callable[..., Iterable[Any]], *, arity: int | None = None, misere: bool = False
    ) -> Game:
        """A game for rules that the language cannot say. Its laws are at best conjectured.

        `moves` returns or yields the positions that one move can reach, always the same ones. As in the rule language,
        one with a negative number is no move. A tuple of positions is a move that splits into that sum.

        >>> Game.from_function(lambda n: [n - 3, n - 5]).solve(10).outcome
        'lose'
        >>> Game.from_function(lambda n: [(i, n - i) for i in range(1, n) if 2 * i != n]).table(7).tolist()
        [0, 0, 0, 1, 0, 2, 1, 0]

        A function of several arguments gets the coordinates of a tuple. A function of one gets whatever `solve` is
        given: an int, a str, or a list or tuple of ints whose length may change. With `arity` it gets tuples of that
        length, which have tables and laws; formulas call their coordinates x0, x1 and so on.
        """
        game = cls.__new__(cls)
        game._name, game._params = getattr(moves, "__name__", repr(moves)), {}
        game._rules = FunctionRules(moves, arity, bool(misere))
        return game

    def _compiled(self, example: object = 0) -> _native.Game:
        return self._rules.compiled(example) if isinstance(self._rules, FunctionRules) else self._rules

    def _components(self, positions: Sequence[object]) -> Sequence[object]:
        return _components(positions, not isinstance(self._rules, FunctionRules) and self.rules is not None)

    @property
    def rules(self) -> str | None:
        """The game in the rule language, with its parameters' defaults. Cram, graphs and functions have none."""
        return self._compiled().rules()

    @property
    def misere(self) -> bool:
        """Whether the player who cannot move wins."""
        return self._compiled().is_misere()

    def solve(self, *positions: Given | Sequence[Given], moves: int = 20, **options: Unpack[Options]) -> Solution:
        """Who wins the sum of these positions, its Grundy value, and at most `moves` winning moves.

        A position is an int, a tuple, a list, or a str: a text, a vertex's label, or a board such as "5x7".
        Numbers beside a list or text make a tuple, as in `(0, [1, 2])`. In Chomp, a tuple or a list holds the
        lengths of the rows.

        >>> Game("wythoff").solve((4, 10)).winning_moves
        [Move(component=0, to=[(4, 7)])]
        """
        parts = self._components(positions)
        return _answered(self._compiled(*parts[:1]).solve(parts, count("moves", moves), checked(options)), solution_of)

    def why(self, *positions: Given | Sequence[Given], **options: Unpack[Options]) -> Why:
        """Solves the sum, and gives every move with its Grundy value, or with the reply that refutes it.

        >>> [option.grundy for option in Game("sub:1,3,4").why(7).components[0].options]
        [2, 2, 1]
        """
        parts = self._components(positions)
        found = self._compiled(*parts[:1]).why(parts, checked(options))
        _withhold(found, solution_of)
        return why_of(found)

    def play(self, *positions: Given | Sequence[Given], **options: Unpack[Options]) -> Match:
        """Starts a match from the sum of these positions. The limits hold for each call of the match anew.

        >>> Game("nim").play(3, 5).reply().text
        '2: 5 -> 3'
        """
        parts = self._components(positions)
        return Match(self._compiled(*parts[:1]).play(parts, checked(options)))

    def losing(self, to: SupportsIndex, *, start: SupportsIndex = 0, **options: Unpack[Options]) -> Losing:
        """The P-positions among the heaps or tuples from `start` to `to`, both included.

        >>> Game("sub:1,3,4").losing(10)
        Losing(positions=[0, 2, 7, 9], evidence='computed')
        """
        table, first = self.table(to, start=start, outcomes=True, **options), operator.index(start)
        cells = [tuple(first + offset for offset in cell) for cell in np.argwhere(np.asarray(table) == 0).tolist()]
        assert table.evidence is not None
        return Losing([cell if len(cell) > 1 else cell[0] for cell in cells], table.evidence)

    def table(
        self, to: SupportsIndex, *, start: SupportsIndex = 0, outcomes: bool = False, **options: Unpack[Options]
    ) -> Table:
        """The Grundy values from `start` to `to`, both included, as a NumPy array with an axis for each coordinate.

        With `outcomes`, and in misère play, it holds 0 for a loss, 1 for a win and -1 for a draw. If some positions
        have no value, it is a masked array: they are illegal, won at once, or allow endless play.

        >>> Game("kayles").table(8)
        Table([0, 1, 2, 3, 1, 4, 3, 2, 1], evidence='computed')
        """
        return _answered(self._compiled().table((start, to), bool(outcomes), checked(options)), table_of)

    def table_of_lists(
        self,
        to: SupportsIndex = 3,
        *,
        start: SupportsIndex = 0,
        length: int | None = None,
        letters: str | None = None,
        outcomes: bool = False,
        **options: Unpack[Options],
    ) -> tuple[list[Position], Table]:
        """All legal lists or texts up to a `length`, the shortest first, and their values as `table` gives them.

        Items, and the numbers beside a list or text, go from `start` to `to`. A text has these `letters`, or else those
        that the rules mention.

        >>> lists, values = Game("welter").table_of_lists(1, length=2)
        >>> [xs for xs, value in zip(lists, values) if value == 0]
        [[], [0], [0, 1], [1, 0]]
        """
        rows = (None if length is None else count("length", length), letters)
        found = self._compiled("" if letters else []).table_of_lists(
            (start, to), rows, bool(outcomes), checked(options)
        )
        return _answered(found, lambda found: (found["positions"], table_of(found)))

    def analyze(
        self,
        *,
        outcomes: bool = False,
        grundy: bool = False,
        vary: Ranges | None = None,
        assume: str | None = None,
        **options: Unpack[Options],
    ) -> Analysis:
        """The laws of the outcomes and of the Grundy values; with `outcomes` or `grundy`, that one alone is sought.

        `vary` and `assume` are those of `prove`.

        >>> Game("kayles").analyze().grundy_law
        Law(kind='periodic', evidence='proved', preperiod=71, period=12, saltus=0)
        """
        if outcomes and grundy:
            raise TypeError("analyze takes outcomes= or grundy=, but not both")
        only = (bool(outcomes), bool(grundy))
        return analysis_of(self._compiled().analyze(only, settings(vary, assume), checked(options)))

    def prove(
        self,
        *,
        losing: str | None = None,
        grundy: str | None = None,
        vary: Ranges | None = None,
        assume: str | None = None,
        **options: Unpack[Options],
    ) -> Judgement:
        """Judges a formula in the rule language: a condition for the `losing` positions, or the `grundy` value.

        `vary` gives parameters their least and largest values, with None for no end. `assume` is a condition on them.

        >>> Game("sub:1,5").prove(losing="n % 6 < 1")
        Judgement(verdict='refuted', counterexample=2)
        >>> Game("param m = 3; n -> n - k for k in 1..m").prove(grundy="n % (m + 1)", vary={"m": (1, None)}).verdict
        'proved'
        """
        claim = grundy if losing is None else losing
        if claim is None or None not in (losing, grundy):
            raise TypeError("prove takes either losing= or grundy=")
        return Judgement(**self._compiled().prove(claim, losing is not None, settings(vary, assume), checked(options)))

    def count(
        self,
        start: SupportsIndex,
        to: SupportsIndex,
        *,
        heaps: SupportsIndex = 1,
        unordered: bool = False,
        mod: SupportsIndex | None = None,
        **options: Unpack[Options],
    ) -> Count:
        """How many sums of `heaps` positions from `start` to `to`, both included, win and lose.

        With `unordered`, sums that differ only in their order count once. With `mod`, the counts are modulo it.

        >>> Game("nim").count(1, 10**18, heaps=2).losing
        1000000000000000000
        """
        found = self._compiled().count((start, to), (heaps, bool(unordered), mod), checked(options))
        return _answered(found, lambda fields: Count(**fields))

    def quotient(
        self, *positions: Given | Sequence[Given], to: SupportsIndex | None = None, **options: Unpack[Options]
    ) -> Quotient:
        """The misère quotient of all heaps, of the positions with no number above `to`, or of the given ones.

        >>> Game("0.123").quotient()
        Quotient(order=20, p_portion=5, period=5, preperiod=5, evidence='proved', tame=False)
        """
        if positions and to is not None:
            raise TypeError("quotient takes either positions or to=")
        parts = self._components(positions)
        return Quotient(**self._compiled(*parts[:1]).quotient(to, parts, checked(options)))

    def genus(self, *positions: Given | Sequence[Given], **options: Unpack[Options]) -> Genus:
        """The genus of the sum of these positions in misère play, whether it is tame, and its canonical form.

        >>> found = Game("kayles").genus(5)
        >>> found.genus, found.canonical_form
        ('4^146', '*[2[2]321]')
        """
        parts = self._components(positions)
        return Genus(**self._compiled(*parts[:1]).genus(parts, checked(options)))

    def genus_table(
        self, to: SupportsIndex, *, start: SupportsIndex = 0, **options: Unpack[Options]
    ) -> dict[Position, str]:
        """The genus of each legal position whose numbers all lie from `start` to `to`, both included.

        >>> Game("kayles").genus_table(3)
        {0: '0^120', 1: '1^031', 2: '2^20', 3: '3^31'}
        """
        return dict(self._compiled().genus_table((start, to), checked(options)))

    def plot(
        self, to: SupportsIndex, *, start: SupportsIndex = 0, outcomes: bool = False, **options: Unpack[Options]
    ) -> Plot:
        """A picture of the table from `start` to `to`, which Jupyter shows and `save` writes to a file."""
        return Plot(**self._compiled().plot((start, to), bool(outcomes), checked(options)))

    def export(
        self,
        language: Literal["cpp", "python", "rust"],
        *,
        to: SupportsIndex | None = None,
        outcomes: bool = False,
        **options: Unpack[ExportOptions],
    ) -> Program:
        """The game's law as a program for a judge. Where none is proved, `to` allows a table up to that number.

        The other keywords describe the judge, as the options of `sprague export` do; `start` is `--from`.

        >>> "return n % 4" in Game("sub:1..3").export("python").source
        True
        """
        if language not in ("cpp", "python", "rust"):
            raise InputError(f"language is 'cpp', 'python' or 'rust', not {language!r}")
        judge, rest = taken_apart(options)
        found = self._compiled().export(language, to, judge, bool(outcomes), rest)
        return _answered(found, lambda fields: Program(**fields))

    def _identity(self) -> tuple[object, ...]:
        state = self.__getstate__()
        rules = state.get("rules", "").strip()
        return rules, self._graph, state.get("function"), state.get("arity"), self.misere, *sorted(self._params.items())

    def __eq__(self, other: object) -> bool:
        """Games are equal if their rules, and their graphs, are written alike."""
        return self._identity() == other._identity() if isinstance(other, Game) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        if isinstance(self._rules, FunctionRules):
            return f"Game.from_function({self._name}{', misere=True' * self.misere})"
        params = f", params={self._params!r}" if self._params else ""
        return f"Game({self._name!r}{params}{', misere=True' * self.misere})"

    def _repr_html_(self) -> str:
        rules = "" if self.rules in (None, self._name) else f"\n{self.rules}"
        return f"<pre>{html.escape(repr(self) + rules)}</pre>"

    def __getstate__(self) -> dict[str, Any]:
        """The rules or the graph go with it, so that the game also opens where its file is not."""
        state = {"version": _STATE_VERSION, "name": self._name, "params": self._params, "misere": self.misere}
        if isinstance(self._rules, FunctionRules):
            return state | {"function": self._rules.moves, "arity": self._rules.arity}
        return state | {"rules": self.rules or self._name, "graph": self._graph}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if (version := state["version"]) not in range(1, _STATE_VERSION + 1):
            raise InputError(f"this game is of version {version}, and this package reads up to {_STATE_VERSION}")
        self._name, self._params = state["name"], state["params"]
        if "function" in state:
            self._rules = FunctionRules(state["function"], state["arity"], state["misere"])
        else:
            # Version 1 has no graph, so its file is read.
            self._load(state["rules"], state["misere"], state.get("graph"))
