"""The lanes that a policy is asked about, as a list of their numbers.

Often they are simply the first so many. A slice then spares numpy from gathering them one by one.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from oichokabu.engine.lanes import I64, LANES

_EVERY_LANE = np.arange(LANES)


def first_lanes(count: int) -> I64:
    return _EVERY_LANE[:count]


def as_index(lanes: I64) -> I64 | slice:
    return slice(len(lanes)) if lanes.base is _EVERY_LANE else lanes


def taken_from(rows: NDArray[Any], lanes: I64) -> NDArray[Any]:
    """It may be a view of the rows."""
    return rows[..., : len(lanes)] if lanes.base is _EVERY_LANE else rows.take(lanes, axis=-1)
