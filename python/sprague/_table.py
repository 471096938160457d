"""Tables as NumPy arrays that know their evidence."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, cast

import numpy as np

if TYPE_CHECKING:
    from ._answers import Evidence

# What the compiled part writes for a position that has no value.
_GAP = -2


class Table(np.ndarray[Any, Any]):
    """A NumPy array with the `evidence` of its values. Slices keep it; arithmetic gives plain arrays."""

    evidence: Evidence | None

    def __array_finalize__(self, source: object) -> None:
        self.evidence = getattr(source, "evidence", None)

    def __array_wrap__(self, array: np.ndarray[Any, Any], context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if array.ndim == 0 else array.view(np.ndarray)

    def __reduce__(self) -> tuple[Any, ...]:
        rebuild, arguments, state = cast("tuple[Any, ...]", super().__reduce__())
        return rebuild, arguments, (state, self.evidence)

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(state[0])
        self.evidence = state[1]

    def __repr__(self) -> str:
        return f"Table({np.array2string(self, separator=', ', prefix='Table(')}, evidence={self.evidence!r})"


class MaskedTable(np.ma.MaskedArray):
    """A masked array passes on the attributes of the array that it wraps, but its own pickle drops them."""

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(MaskedTable, fill_value=self.fill_value, hard_mask=self.hardmask), (self.data, self.mask)


def table_of(found: dict[str, Any]) -> Table:
    cells, dtype = found["cells"], found["dtype"]
    flat = np.array(cells, dtype=object) if dtype == "object" else np.frombuffer(cells, dtype=dtype)
    table = flat.reshape(found["sides"]).view(Table)
    table.evidence = found["evidence"]
    if flat.min() > _GAP:
        return table
    return cast("Table", MaskedTable(table, mask=flat == _GAP, fill_value=_GAP))
