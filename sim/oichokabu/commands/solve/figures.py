"""A solution's charts as pictures."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from oichokabu.commands.solve.grids import (
    choice_mark,
    dealer_shares,
    player_marks,
    sees_second,
    special_note,
)
from oichokabu.commands.solve.study import Solution
from oichokabu.commands.solve.text import chart_key, setting
from oichokabu.output.style import BLUE, INK, ORANGE, dress, dress_figure, typeset
from oichokabu.output.text import Text

_STAND_TO_DRAW = LinearSegmentedColormap.from_list("choices", ["#8fc3e4", "#fbf3d5", "#f3ac78"])


def player(solution: Solution, text: Text, figure: Figure) -> None:
    """The 10 x 10 grid; one for each of the dealer's cards where that is open."""
    values, caption = solution.player_values, setting(solution, text, brief=True)
    panels = [("", values)]
    if "dealer_first" in values:
        panels = [
            (text("dealer_shows", card=card), rows) for card, rows in values.groupby("dealer_first")
        ]
    axes = _panels(figure, len(panels), 5)
    for ax, (title, rows) in zip(axes, panels, strict=True):
        rows = rows.assign(mark=player_marks(rows, text))
        draw, free, marks = (
            rows.pivot(index="field_card", columns="player_second", values=name)
            for name in ("draw", "free", "mark")
        )
        free, marks = free.eq(True), marks.fillna("")  # the deck may have no such pair
        # What the rules force is left grey, so that the real choices stand out.
        shaded_grid(
            ax,
            draw.where(free),
            marks,
            free,
            title,
            small=len(panels) > 1,
        )
        ax.set(xlabel=text("second_axis"), ylabel=text("field_axis"))
    dress_figure(
        figure,
        text("player_chart"),
        [text.joined([chart_key(values, text), text("chart_key_pale")]), *caption],
    )


def dealer(solution: Solution, text: Text, figure: Figure) -> None:
    """A grid for each total on which the dealer's choice depends on what he sees."""
    values, caption = solution.dealer_values, setting(solution, text, brief=True)
    shares = dealer_shares(values).rename(columns={0: text("mark_stood")})
    by_total = {total: rows.droplevel(0) for total, rows in shares.groupby("total")}
    sure = {
        action: [
            total
            for total, rows in by_total.items()
            if ((rows == chance) | rows.isna()).all(axis=None)
        ]
        for action, chance in (("draw", 1), ("stand", 0))
    }
    varying = [total for total in by_total if total not in sure["draw"] + sure["stand"]]
    notes = [
        text(f"dealer_always_{action}", totals=text("comma").join(map(str, totals)))
        for action, totals in sure.items()
        if totals
    ]
    axes = _panels(figure, len(varying), 3)
    for ax, total in zip(axes, varying, strict=True):
        rows = by_total[total]
        marks = rows.map(lambda share: "" if math.isnan(share) else choice_mark(share, text))
        shaded_grid(
            ax,
            rows,
            marks,
            rows.notna(),
            text("dealer_holds", total=total),
            small=len(varying) > 1,
        )
        ax.set(
            xlabel=text("third_axis"),
            ylabel=text("head_player_total" if sees_second(values) else "field_axis"),
        )
    notes = [
        text.joined([*notes, *special_note(values, text)]),
        text("dealer_key") if varying else "",
    ]
    dress_figure(figure, text("dealer_chart"), [*notes, *caption])


def field_cards(solution: Solution, text: Text, figure: Figure) -> None:
    table = solution.by_field_card if solution.by_dealer_card is None else solution.by_dealer_card
    caption = setting(solution, text, brief=True)
    (ax,) = _panels(figure, 1, 1)
    order = table.groupby("field_card")["ev"].mean().dropna().sort_values(ascending=False).index
    if "dealer_first" in table:
        gains = (
            100 * table.pivot(index="field_card", columns="dealer_first", values="ev").loc[order]
        )
        marks = gains.map(lambda gain: typeset(f"{gain:+z.1f}"))
        shade = 0.5 - gains / (2 * float(np.nanmax(np.abs(gains.to_numpy()))) or 1)
        shaded_grid(ax, shade, marks, gains.notna(), "", small=False)
        for label, best in zip(ax.texts, (gains == gains.max()).to_numpy().flat, strict=True):
            label.set(fontfamily="DejaVu Sans", fontweight="bold" if best else "normal")
        ax.set(xlabel=text("open_card_axis"), ylabel=text("field_axis"))
        dress_figure(figure, text("field_title"), [text("ranked_key"), *caption])
    else:
        gain = 100 * table.set_index("field_card")["ev"][order]
        figure.set_size_inches(8, 5.6)
        bars = ax.bar(order.astype(str), gain, 0.6, color=np.where(gain > 0, BLUE, ORANGE))
        ax.bar_label(bars, [typeset(f"{each:+z.2f}") for each in gain], padding=3, fontsize=9)
        ax.use_sticky_edges = False
        ax.margins(y=0.12)
        dress(ax, text("field_title"), text("ranked_axis"), text("gain_axis"), caption)


def _panels(figure: Figure, count: int, across: int) -> list[Axes]:
    down = max(math.ceil(count / across), 1)
    across = max(math.ceil(count / down), 1)
    side = 3.6 if count > 1 else 6.4
    figure.set_size_inches(side * across + 0.4, side * down + 1.3 if count else 2.0)
    return [figure.add_subplot(down, across, at + 1) for at in range(count)]


def shaded_grid(
    ax: Axes,
    shade: pd.DataFrame,
    marks: pd.DataFrame,
    strong: pd.DataFrame,
    title: str,
    *,
    small: bool,
) -> None:
    ax.pcolormesh(
        shade.to_numpy(float), cmap=_STAND_TO_DRAW, vmin=0, vmax=1, edgecolors="white", linewidth=1
    )
    for (row, column), mark in np.ndenumerate(marks.to_numpy()):
        colour = INK if strong.iat[row, column] else "#555555"
        size = (6.5 if len(mark) > 1 else 8) if small else 10
        ax.text(
            column + 0.5,
            row + 0.5,
            mark,
            ha="center",
            va="center",
            fontsize=size,
            color=colour,
            in_layout=False,
        )
    ax.set_xticks(np.arange(shade.shape[1]) + 0.5, map(str, shade.columns))
    ax.set_yticks(np.arange(shade.shape[0]) + 0.5, map(str, shade.index))
    ax.set_facecolor("#f1f1f1")
    ax.invert_yaxis()
    ax.tick_params(
        length=0, labelsize=8 if small else 10, labelfontfamily=ax.title.get_fontfamily()
    )
    ax.spines[:].set_visible(False)
    ax.set_title(title, loc="left", fontsize=11)
