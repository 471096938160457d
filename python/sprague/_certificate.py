"""Checks stored proofs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _native
from ._answers import Checked, Law
from ._options import Options, checked

if TYPE_CHECKING:
    from typing_extensions import Unpack


def check(certificate: str, **options: Unpack[Options]) -> Checked:
    """Proves the laws in a certificate's text again, without any guesser or tuned kernel.

    >>> import sprague
    >>> check(sprague.Game("kayles").analyze().certificate).laws[0].period
    12
    """
    found = _native.check(certificate, checked(options))
    return Checked(found["text"], [Law(**law) for law in found["laws"]], found["reason"])
