"""The package's exceptions."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._answers import Count, Position, Program, Solution
    from ._table import Table


class SpragueError(Exception):
    """The base of the package's exceptions."""


class InputError(SpragueError, ValueError):
    """The rules, a position or an argument are at fault. The message names the cause and the place."""


class UndecidedError(SpragueError):
    """Nothing is computed or proved within the limits. A larger `effort`, `time_limit` or `memory_limit` may help."""

    conjecture: Solution | Table | Count | Program | tuple[list[Position], Table] | None = None
    """The answer that `guess=True` would give, if there is one."""
