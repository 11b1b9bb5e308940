"""The forms in which users give policies. Signatures name these, so they load quickly."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, SupportsFloat, runtime_checkable

from oichokabu.game.views import BetView, DealerView, PlayerView


@runtime_checkable
class Solved(Protocol):
    """What `solve` gives."""

    def _as_policy(self, space: Any) -> Any:
        """Its `DrawPolicy` in that space, or the name under which the solver would find it."""


PlayerPolicy = Solved | str | os.PathLike[str] | Callable[[PlayerView], SupportsFloat]
DealerPolicy = Solved | str | os.PathLike[str] | Callable[[DealerView], SupportsFloat]

BetPolicy = str | os.PathLike[str] | Callable[[BetView], int | Mapping[int, int] | None]

Seats = str | os.PathLike[str] | Sequence[Mapping[str, object]]
