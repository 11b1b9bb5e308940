"""Rows of a chart that a later and broader row leaves nothing of, as a last "otherwise" does."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from oichokabu.inputs.errors import line_name, warn
from oichokabu.inputs.sheets.sheet import lines_named
from oichokabu.strategy.space import Wholes


class Overwritten:
    """`lines` has the line that wrote each cell of the chart's table."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.lines, self._conditions = np.zeros(shape, np.int64), {0: 0}
        self._narrowest, self._lost = 0, dict[int, set[int]]()

    @contextmanager
    def by(self, line: int, conditions: int) -> Iterator[Wholes]:
        """Inside, a row with so many conditions writes its line into the cells that it covers."""
        before = np.unique(self.lines).tolist() if conditions < self._narrowest else []
        yield self.lines
        self._conditions[line], self._narrowest = conditions, max(self._narrowest, conditions)
        gone = {*before} - {*np.unique(self.lines).tolist()} if before else set()
        if narrower := {each for each in gone if self._conditions[each] > conditions}:
            self._lost[line] = narrower

    @property
    def lost(self) -> set[int]:
        """The lines that `warn` names."""
        return set[int]().union(*self._lost.values())

    def warn(self, path: Path) -> None:
        for line, lost in self._lost.items():
            warn(
                "{path}: {lines} can never apply, because later rows win and {line} covers the "
                "same cases. Put the more general row first.",
                path=path,
                lines=lines_named(lost),
                line=line_name(line),
            )
