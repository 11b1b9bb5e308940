"""Dealing one blind bet. Where the field is fixed, that is an equal share on each column."""

from dataclasses import replace

import numpy as np

from oichokabu.execution.sampler import Sampler
from oichokabu.stats.cases import Cases
from oichokabu.strategy.bet_policy import BetTable
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Situation


def on_each_column(seating: Seating, sampler: Sampler) -> list[tuple[Seating, Sampler]]:
    """The first seat alone, on each column that differs, and a seed of its own for each."""
    columns = range(1, max(len(seating.rules.table.field), 1) + 1)
    players = (seating.players[0].with_flat(BetTable.blind([each])) for each in columns)
    return [
        (replace(seating, players=(player,)), replace(sampler, seed=sampler.seed + at))
        for at, player in enumerate(players)
    ]


def blind_cases(
    seating: Seating,
    sampler: Sampler,
    rounds: int,
    only: Situation | None = None,
    task: str = "dealing",
) -> Cases:
    columns = on_each_column(seating, sampler)
    share = -(-rounds // len(columns))
    parts = [Cases.counted(own.tally(table, share, only, task)) for table, own in columns]
    return Cases(
        {name: np.concatenate([each.hands[name] for each in parts]) for name in parts[0].hands},
        np.hstack([each.weights for each in parts]),
        np.sum([each.rounds for each in parts], axis=0),
    )
