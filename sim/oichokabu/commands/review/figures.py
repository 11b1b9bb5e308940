"""The figure of a review."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from oichokabu.commands.review.study import Review
from oichokabu.output.style import BLUE, INK, ORANGE, bare, dress_figure, legend_above
from oichokabu.output.text import Text


def running(review: Review, text: Text, figure: Figure) -> None:
    """It is narrow, so that its words can be read on a phone."""
    figure.set_size_inches(4.1, 4.1)
    ax, table = figure.add_subplot(), review.running
    lines = (
        ("net", table["net"], INK, "-", 1.1),
        ("no_luck", table["expected"] - table["mistakes"], ORANGE, "-", 2.0),
        ("best", table["expected"], BLUE, "--", 1.4),
    )
    for name, sums, colour, dashes, width in lines:
        label = text(f"review.line_{name}")
        ax.plot(np.append(0, sums), dashes, color=colour, linewidth=width, label=label)
    ax.set(xlabel=text("review.round_axis"), ylabel=text("review.points_axis"))
    ax.set_xlim(0, max(len(table), 1))
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:,.15g}"))
    bare(ax)
    legend_above(ax, 1)
    dress_figure(figure, text("review.figure_title"), [text("review.figure_key")])
