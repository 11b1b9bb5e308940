"""A tally that does not tell hands apart gives the figures of one that does."""

import pandas as pd
import pytest

from helpers import seating
from oichokabu.execution.executor import ChunkExecutor
from oichokabu.execution.sampler import Sampler
from oichokabu.output.progress import SILENT
from oichokabu.stats.summary import Summary


@pytest.mark.parametrize(
    "table",
    [
        {},
        {"players": 3, "rules": "yakuza"},
        {"players": 2, "shuffle": "hindu:2", "reshuffle_below": 20},
        {"staking": "double"},
    ],
)
def test_it_gives_the_same_figures(table):
    sampler, seated = Sampler(1, ChunkExecutor(2), SILENT), seating(**table)
    whole, edges = Summary(sampler.tally(seated, 50_000)), sampler.edges(seated, 50_000)
    assert edges.figures() == whole.figures()
    assert edges.paired_in(1, 1).estimate() == whole.paired_in(1, 1).estimate()
    if len(seated.names) > 1:
        pd.testing.assert_frame_equal(*(each.by_seat(seated.names) for each in (edges, whole)))
    assert (edges.tally.counts.shape[-1] < 20) == ("staking" not in table)
