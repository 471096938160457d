"""Surveys of whole families, on this machine's cores or on Dask."""

from __future__ import annotations

import html
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, cast

from . import _native
from ._errors import InputError
from ._options import Limits, Options, ParamValue, checked, count, positive, written

if TYPE_CHECKING:
    from distributed import Client
    from typing_extensions import Unpack


class Survey:
    """The results of `survey`. Iterating gives each game's record in the family's order, as its file holds it."""

    summary: dict[str, Any]
    """As `sprague survey -o FILE --format json` prints it: games, proved, conjectured, open, failed, and the periods."""

    def __init__(self, native: _native.Survey) -> None:
        summary, self._text = native.summary()
        self._native, self.summary = native, json.loads(summary)

    def __len__(self) -> int:
        return int(self.summary["games"])

    def __iter__(self) -> Iterator[dict[str, Any]]:
        lines = map(self._native.record, range(len(self)))
        return (json.loads(line) for line in lines if line is not None)

    def __str__(self) -> str:
        return self._text.rstrip()

    def __repr__(self) -> str:
        return f"<sprague.Survey of {self._text.splitlines()[0].rstrip('.')}>"

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"


def survey(
    *family: str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    params: Mapping[str, ParamValue] | None = None,
    vary: Mapping[str, Iterable[ParamValue]] | None = None,
    size: int | None = None,
    misere: bool = False,
    outcomes: bool = False,
    quotients: bool = False,
    time_per_game: float = 1,
    retry: bool = False,
    cluster: bool | str | Client = False,
    **limits: Unpack[Limits],
) -> Survey:
    """Searches for the laws of every game in a family, as `sprague survey` does.

    `family` is a code with wildcards ("0.???"), all subtraction sets within bounds ("subsets:1..20", perhaps only those
    of one `size`), a folder of rule files, or games. Each is tried with every combination of the values in `vary`.
    With `quotients`, it searches for their misère quotients instead.

    `output` gets a JSON line for each game, and the same call resumes from it; `retry` analyses again the games in it
    that are not proved. With `cluster`, Dask does the work: True starts a cluster on this machine, and a str or a
    `distributed.Client` names a scheduler. `time_limit`, `memory_limit`, `threads` and `strict` cover the whole call.
    The workers of a new cluster import the script, so with `cluster=True` call this under `if __name__ == "__main__":`.

    >>> found = survey("subsets:1..7", outcomes=True)
    >>> max(record["outcome_law"]["period"] for record in found)
    22
    """
    if "method" in limits:
        raise TypeError("unexpected keyword argument 'method'")
    keywords = checked(cast("Options", limits))
    for name, values in (vary or {}).items():
        if isinstance(values, str):
            raise TypeError(f"the values of {name!r} are a list or a range, not a str")
    request = {
        "members": [os.fspath(member) for member in family],
        "size": None if size is None else count("size", size),
        "params": [(name, written(value)) for name, value in (params or {}).items()],
        "varied": [(name, [written(value) for value in values]) for name, values in (vary or {}).items()],
        "settings": {
            "question": {
                "misere": bool(misere or quotients),
                "outcomes_only": bool(outcomes),
                "strict": keywords["strict"],
                "quotients": bool(quotients),
            },
            "seconds_per_game": positive("time_per_game", time_per_game),
        },
        "output": None if output is None else os.fspath(output),
        "retry": bool(retry),
    }
    native = _native.Survey(json.dumps(request), keywords)
    try:
        if cluster is False or cluster is None:
            native.run_here()
        else:
            run_on_dask(native, None if cluster is True else cluster)
    finally:
        native.close()
    return Survey(native)


def run_on_dask(native: _native.Survey, scheduler: str | Client | None) -> None:
    try:
        from . import _cluster  # Dask is optional, and slow to import.
    except ImportError as error:
        raise InputError("a survey on a cluster needs Dask: in a clone, pip install '.[cluster]'") from error
    _cluster.run(native, scheduler)
