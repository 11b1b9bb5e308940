"""The figures of many matches."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from oichokabu.commands.match.study import Matches
from oichokabu.commands.match.text import mean, setting, stake_grid
from oichokabu.game.match import REASONS
from oichokabu.output.numbers import plus_minus
from oichokabu.output.plain_words import place_name
from oichokabu.output.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE,
    SKY,
    abridged,
    bare,
    dress_figure,
    typeset,
)
from oichokabu.output.text import Text

_LOOKS = dict(
    zip(
        REASONS,
        [
            (INK, ""),
            (ORANGE, "//"),
            (BLUE, ""),
            ("#009e73", "xx"),
            (SKY, ".."),
            ("#e6b422", "\\\\"),
            (PALE, ""),
        ],
        strict=True,
    )
)
_SHARE_LEFT_OUT = 0.001


def seats(matches: Matches, text: Text, figure: Figure) -> None:
    table, scores = matches.seats, matches.scores
    figure.set_size_inches(11, 2.5 + 0.7 * len(table))
    spread, means, wins = figure.subplots(1, 3, sharey=True)
    pooled = scores.groupby("score")["share"].mean().cumsum()
    shown = pooled.index[
        (pooled >= _SHARE_LEFT_OUT) & (pooled.shift(fill_value=0) <= 1 - _SHARE_LEFT_OUT)
    ]
    scores = scores[scores["score"].isin(shown)]
    for row, (_, own) in enumerate(scores.groupby("name", sort=False)):
        heights = 0.68 * own["share"] / scores["share"].max()
        spread.bar(own["score"], -heights, own["bin_width"], row + 0.15, color=SKY)
    spread.set_yticks(range(len(table)), abridged(table["name"], 24))
    spread.set(xlabel=text("score_axis"), ylim=(len(table) - 0.6, -0.7))
    spread.set_title(text("spread_title"), loc="left", fontsize=10)
    bare(spread, upright=False)
    _means(means, table, text("mean_title"), text("per_match_axis"))

    share, half_width = table["win_share"], table["win_share_high"] - table["win_share"]
    labels = [plus_minus(*each, signed=False) for each in zip(share, half_width, strict=True)]
    _dots(wins, 100 * share, 100 * half_width, labels, 100 / len(table))
    wins.set_xlabel(text("wins_axis"))
    wins.set_title(text("wins_title"), loc="left", fontsize=10)
    dress_figure(figure, text("seats_title"), _caption(matches, text))


def places(matches: Matches, text: Text, figure: Figure) -> None:
    by_start, by_place = matches.by_start, matches.by_place
    figure.set_size_inches(10, 2.5 + 0.6 * len(by_start))
    start, each = figure.subplots(1, 2, sharey=True)
    _means(start, by_start, text("start_title"), text("per_match_axis"))
    _means(each, by_place, text("each_round_title"), text("per_round_axis"))
    start.set_yticks(by_start["place"], [place_name(place, text) for place in by_start["place"]])
    start.set_ylim(len(by_start) - 0.5, -0.7)
    dress_figure(figure, text("places_title"), _caption(matches, text))


def terms(matches: Matches, text: Text, figure: Figure) -> None:
    table, lengths = matches.terms, matches.term_lengths
    shares = lengths.pivot(index="rounds", columns="reason", values="share").fillna(0)
    overall, below = table.set_index("reason"), np.zeros(len(shares))
    ax = figure.add_subplot()
    for reason, (colour, hatch) in _LOOKS.items():
        if reason in shares:
            share, top = overall["share"][reason], overall["share_high"][reason]
            label = f"{text(f'reason_{reason}')}: {plus_minus(share, top - share, signed=False)}"
            heights = 100 * shares[reason].to_numpy()
            ax.bar(
                shares.index,
                heights,
                0.75,
                below,
                color=colour,
                hatch=hatch,
                edgecolor="white",
                linewidth=0,
                label=label,
            )
            below = below + heights
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), frameon=False, fontsize=9, ncols=2)
    ax.set(
        xlabel=text("term_axis_long" if shares.index.max() >= 100 else "term_axis"),
        ylabel=text("terms_axis"),
        xlim=(0.3, shares.index.max() + 0.7),
    )
    ax.xaxis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
    bare(ax)
    dress_figure(figure, text("terms_title"), _caption(matches, text))


def _means(ax: Axes, table: pd.DataFrame, title: str, axis: str) -> None:
    labels = [mean(row) for row in table.to_dict("records")]
    _dots(ax, table["mean"], table["high"] - table["mean"], labels, 0)
    ax.set_xlabel(axis)
    ax.set_title(title, loc="left", fontsize=10)


def _dots(
    ax: Axes,
    values: "pd.Series[float]",
    half_width: "pd.Series[float]",
    labels: Sequence[str],
    even: float,
) -> None:
    ax.errorbar(
        values, range(len(values)), xerr=half_width, fmt="o", color=BLUE, ecolor=INK, capsize=3
    )
    ax.axvline(even, color=GREY, linewidth=0.8)
    for row, (value, label) in enumerate(zip(values, labels, strict=True)):
        box = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
        ax.annotate(
            typeset(label),
            (value, row),
            (0, 8),
            textcoords="offset points",
            ha="center",
            fontsize=8,
            bbox=box,
        )
    ax.set_xmargin(0.25)
    ax.xaxis.set_major_locator(MaxNLocator(5))
    ax.ticklabel_format(axis="x", useOffset=False)
    bare(ax, upright=False, zero=False)


def _caption(matches: Matches, text: Text) -> list[str]:
    return [*setting(matches, text, brief=True), text("figure_intervals")]


def stakes(matches: Matches, text: Text, figure: Figure) -> None:
    name, grid = stake_grid(matches, text)
    figure.set_size_inches(8, 3.4 + 0.28 * len(grid))
    ax, most = figure.add_subplot(), np.nanmax(grid.to_numpy(float), initial=1)
    ax.pcolormesh(grid.to_numpy(float), cmap="Blues", vmin=0, vmax=2 * most, edgecolors="white")
    for (row, column), stake in np.ndenumerate(grid.to_numpy(float)):
        if not np.isnan(stake):
            ax.text(column + 0.5, row + 0.5, f"{stake:,.0f}", ha="center", va="center", fontsize=9)
    ax.set_xticks(np.arange(grid.shape[1]) + 0.5, map(typeset, grid.columns), fontsize=8)
    ax.set_yticks(np.arange(len(grid)) + 0.5, map(str, grid.index))
    ax.set(xlabel=text("lead_axis"), ylabel=text("head_rounds_left"), ylim=(len(grid), 0))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    dress_figure(
        figure,
        text("stakes_title", name=name),
        [text("stakes_key"), *setting(matches, text, brief=True)],
    )
