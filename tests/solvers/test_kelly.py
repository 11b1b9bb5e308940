import numpy as np
import pytest

from oichokabu.solvers.exact.kelly import kelly_fraction


@pytest.mark.parametrize(
    ("nets", "chances", "fraction"),
    [
        ([1, -1], [0.6, 0.4], 0.2),
        ([3, -1], [0.5, 0.5], 1 / 3),
        ([1, -2, -9], [0.8, 0.2, 0], 0.2),
        ([1, -1], [0.5, 0.5], 0),
        ([1, 0], [0.1, 0.9], 1),
    ],
)
def test_known_stakes(nets, chances, fraction):
    assert kelly_fraction(np.array(nets, float), np.array(chances)) == pytest.approx(fraction)
