"""The figures of a run."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from oichokabu.commands.simulate.run import Run
from oichokabu.commands.simulate.stand_or_draw import MOST_FORCED_ROUNDS
from oichokabu.game.cards import CARD_VALUES, TOTAL_NAMES, TOTALS
from oichokabu.output.numbers import percent
from oichokabu.output.setting import caption_lines, setting_lines
from oichokabu.output.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    axes_of,
    dress,
    interval_note,
    typeset,
)
from oichokabu.output.text import Text


def by_field_card(run: Run, text: Text, on: Figure | Axes) -> None:
    dealt = text("figure_dealt", rounds=run.rounds, seed=run.seed)
    table, caption = run.by("field_card"), [*caption_lines(run._seating, text), dealt]
    ax = axes_of(on)
    cards, gain, half_width = table["field_card"], table["ev"], table["ev_high"] - table["ev"]
    ax.bar(cards, 100 * gain, 0.6, color=[BLUE if each > 0 else ORANGE for each in gain])
    ax.errorbar(cards, 100 * gain, 100 * half_width, fmt="none", ecolor=INK, capsize=3, linewidth=1)
    if "exact" in table:
        ax.plot(cards + 0.2, 100 * table["exact"], "x", color=INK, markersize=5)
        caption = [*caption, text("figure_exact_marks")]
    for card, value, error in zip(cards, gain, half_width, strict=True):
        side = 1 if value >= 0 else -1
        ax.annotate(
            _stacked(value, error),
            (card, 100 * (value + side * np.nan_to_num(error))),
            (0, 4 * side),
            textcoords="offset points",
            ha="center",
            va="bottom" if side > 0 else "top",
            fontsize=8,
        )
    ax.use_sticky_edges = False
    ax.margins(y=0.15)
    ax.set_xticks(CARD_VALUES)
    ax.set_xlim(0.4, 10.6)
    dress(
        ax,
        text("field_title"),
        text("field_axis"),
        text("gain_axis"),
        [*caption, interval_note(half_width, text)],
    )


def shian_roppo(run: Run, text: Text, on: Figure | Axes) -> None:
    """思案六方. The values can be too close to tell apart, so their difference is written."""
    rules, *_, dealer = setting_lines(run._seating, text, brief=True)
    forced = text("figure_forced", rounds=min(run.rounds, MOST_FORCED_ROUNDS), seed=run.seed)
    table, caption = run._choices, [rules, dealer, forced]
    ax = axes_of(on)
    keys = []
    for action, colour, marker, shift in (
        ("stand", BLUE, "o", -0.08),
        ("draw", ORANGE, "s", 0.08),
    ):
        x, gain = table["total"] + shift, 100 * table[action]
        half_width = 100 * (table[f"{action}_high"] - table[action])
        ax.plot(x, gain, color=colour, linewidth=1, alpha=0.5)
        faces = [colour if allowed else "white" for allowed in table[f"may_{action}"]]
        ax.scatter(x, gain, 42, faces, marker=marker, edgecolors=colour, zorder=3)
        ax.errorbar(x, gain, half_width, fmt="none", ecolor=INK, capsize=2, linewidth=0.8, zorder=4)
        keys.append(Line2D([], [], color=colour, marker=marker, label=text(action)))
    keys.append(Line2D([], [], color=GREY, marker="o", mfc="white", ls="", label=text("forbidden")))
    ax.legend(handles=keys, loc="upper left", frameon=False, fontsize=9, ncols=3)

    # A band of its own along the bottom keeps the differences clear of the curves.
    ax.update_datalim([(0, 0)])
    ax.autoscale_view()
    low, high = ax.get_ylim()
    ax.set_ylim(low - 0.2 * (high - low), high + 0.12 * (high - low))
    band = ax.get_xaxis_transform()
    ax.axhspan(ax.get_ylim()[0], low, color="#f3f3f3", zorder=1.6, linewidth=0)
    ax.set_yticks([tick for tick in ax.get_yticks() if low <= tick <= ax.get_ylim()[1]])
    ax.text(0.01, 0.115, text("difference_axis"), transform=ax.transAxes, fontsize=8, color=INK)
    gap, free = table["stand_minus_draw"], table["may_stand"] & table["may_draw"]
    for total, value, top, chosen in zip(
        TOTALS, gap, table["stand_minus_draw_high"], free, strict=True
    ):
        label, colour = _stacked(value, top - value), INK if chosen else GREY
        ax.text(
            total,
            0.015,
            label,
            transform=band,
            ha="center",
            va="bottom",
            fontsize=8,
            color=colour,
        )
    ax.set_xticks(TOTALS, [f"{total}\n{TOTAL_NAMES[total][0]}" for total in TOTALS])
    ax.set_xlim(-0.6, 9.6)
    note = interval_note(table["stand_minus_draw_high"], text)
    dress(ax, text("choice_title"), text("total_axis"), text("gain_axis"), [*caption, note])


def _stacked(value: float, half_width: float) -> str:
    shown = typeset(percent(value, half_width).removesuffix("%"))
    return (
        shown
        if np.isnan(half_width)
        else f"{shown}\n±{percent(half_width, half_width, signed=False)[:-1]}"
    )
