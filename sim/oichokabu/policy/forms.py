"""The forms in which users give policies. Signatures name these, so they load quickly."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import SupportsFloat

from oichokabu.game.views import BetView, DealerView, PlayerView

PlayerPolicy = str | os.PathLike[str] | Callable[[PlayerView], SupportsFloat]
DealerPolicy = str | os.PathLike[str] | Callable[[DealerView], SupportsFloat]

BetPolicy = str | Callable[[BetView], int | None]

Seats = str | os.PathLike[str] | Sequence[Mapping[str, object]]
