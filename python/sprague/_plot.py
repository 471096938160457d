"""Pictures of tables."""

from __future__ import annotations

import os

from . import _native


class Plot:
    """A picture, which Jupyter shows. `svg` and `png` hold it in both forms."""

    def __init__(self, svg: str, png: bytes) -> None:
        self.svg, self.png = svg, png

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the picture to a file whose name ends in .svg or .png. It replaces only an earlier picture."""
        _native.save_picture(os.fspath(path), self.svg, self.png)

    def _repr_png_(self) -> bytes:
        return self.png

    def __repr__(self) -> str:
        return "<sprague.Plot>"
