"""What a page's bar charts show, and figures that are compared in a sentence."""

import math

import pytest

from oichokabu.output.bars import layout
from oichokabu.output.document import Chart, Paragraph
from oichokabu.output.html import fragment
from oichokabu.output.numbers import compared
from oichokabu.output.text import Text


def test_noise_is_short_and_pale_and_has_its_interval():
    drawn = layout(Chart([0.0004, -0.0002], "edge", [(-0.0006, 0.0014), (math.nan, math.nan)]))
    assert drawn.axis == ("-1%", "+1%")
    assert drawn.bars[0] == ((50, 2), (47, 10), "pale")
    assert drawn.bars[1].interval is None


def test_a_colour_means_the_same_in_a_chart_of_gains_and_one_of_house_edges():
    gains, edges = (layout(Chart([s * 0.05, s * -0.02], k)) for s, k in ((1, "gain"), (-1, "edge")))
    assert [bar.colour for bar in gains.bars] == [bar.colour for bar in edges.bars]
    assert [bar.colour for bar in gains.bars] == ["gain", "loss"]


def test_only_hands_are_kept_from_breaking():
    said = fragment([Paragraph("8-8, 1-2-3, <b> and 10-10. Not -3.4%, 2-3% or 2024-10-01.")])
    assert said.count('class="hand"') == 3
    assert "<b>" not in said


@pytest.mark.parametrize(
    ("other", "said"),
    [(0.5, "42.4%, 50.0%"), (0.4243, "42.40%, 42.43%"), (0.424, "42.4%, just the same")],
)
def test_figures_that_are_compared_are_told_apart(other, said):
    assert Text("en").spoken([*compared(0.424, other)]) == said
