"""Each proverb's exact effect and verdict at each table of a grid."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oichokabu.commands.proverbs.atlas.grid import Axis, Grid
from oichokabu.commands.proverbs.entry import HOLDS, INCONCLUSIVE, NOT_APPLICABLE, Proverb
from oichokabu.commands.proverbs.enumerated import Enumerated
from oichokabu.commands.proverbs.evidence import Evidence
from oichokabu.output.progress import SILENT
from oichokabu.solvers.solver import Solver
from oichokabu.strategy.space import Floats, Mask, Wholes
from oichokabu.table.resolved import ResolvedTable


@dataclass(frozen=True, eq=False)
class Atlas:
    proverbs: Sequence[Proverb]
    axes: list[Axis]
    ways: Wholes  # [table, axis]
    keys: pd.DataFrame  # [table]
    effects: Floats  # [table, proverb]
    verdicts: NDArray[np.str_]

    @property
    def holds(self) -> Mask:
        return np.asarray(self.verdicts == HOLDS)

    def table(self) -> pd.DataFrame:
        tables, proverbs = self.effects.shape
        keys = self.keys.iloc[np.repeat(range(tables), proverbs)].reset_index(drop=True)
        ids = [each.id for each in self.proverbs] * tables
        return keys.assign(
            id=ids, exact=self.effects.ravel(), verdict=self.verdicts.ravel().tolist()
        )


def judged_everywhere(grid: Grid, proverbs: Sequence[Proverb], margin: float) -> Atlas:
    solvers: dict[str, Solver] = {}

    def at_table(_: int, request: ResolvedTable) -> list[tuple[float, str]]:
        if (key := request.rules.model_dump_json()) not in solvers:
            solvers.clear()
            solvers[key] = Solver(request.rules, SILENT)
        table = Evidence(Enumerated(solvers[key], solvers[key].seat(request)), margin)
        return [_judged(each, table) for each in proverbs]

    found = grid.variants.each(at_table, "mapping")
    effects, verdicts = (np.array([[cell[at] for cell in row] for row in found]) for at in (0, 1))
    return Atlas(proverbs, grid.axes, grid.ways, grid.keys, effects, verdicts)


def _judged(proverb: Proverb, table: Evidence) -> tuple[float, str]:
    """Nothing is dealt, so a claim about a hand shuffle is left open."""
    if not (effect := proverb.effect(table)).arises:
        return math.nan, NOT_APPLICABLE
    return effect.exact, INCONCLUSIVE if math.isnan(effect.exact) else proverb.verdict(
        table, effect
    )
