"""A figure for each proverb, from the tables that it asked for, and one for them all."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from oichokabu.commands.proverbs.atlas.figure import atlas_figure
from oichokabu.commands.proverbs.study import ProverbStudy
from oichokabu.commands.proverbs.text import (
    Row,
    effect_words,
    name_of,
    setting,
    setting_name,
    verdict_words,
)
from oichokabu.output.numbers import percent, share
from oichokabu.output.plain_words import policy_name
from oichokabu.output.setting import rules_label, who_counts
from oichokabu.output.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE,
    SKY,
    bare,
    dress_figure,
    typeset,
    wrapped,
)
from oichokabu.output.text import Text

_WIDTH = 8.0
# A shape as well as a colour for each verdict.
_MARKS = {
    "holds": ("o", BLUE),
    "fails": ("X", ORANGE),
    "depends": ("^", "#b07d00"),
    "no-effect": ("s", GREY),
    "inconclusive": ("d", GREY),
    "not-a-claim": (".", GREY),
    "not-applicable": ("_", GREY),
}
_SIMULATED: dict[str, Any] = {"color": INK, "marker": "o", "markersize": 3, "linestyle": ""}
_THRESHOLD: dict[str, Any] = {"color": ORANGE, "linestyle": "--", "linewidth": 1.2}


def one_proverb(study: ProverbStudy, id: str, text: Text, figure: Figure) -> None:
    """Bars are exact values, and dots with intervals are the simulation's."""
    verdict = study.proverbs[study.proverbs["id"] == id].iloc[0]
    details = study.details[study.details["id"] == id]
    row, panels = verdict.to_dict(), [each for _, each in details.groupby("table", sort=False)]
    # A panel of exact zeros has nothing to show that its table does not.
    panels = [each for each in panels if np.nan_to_num(each[["exact", "estimate"]]).any()]
    heights = [2.5 if each["by"].iloc[0] else 0.85 + 0.4 * len(each) for each in panels]
    figure.set_size_inches(_WIDTH, 1.75 + sum(heights))
    notes = [row["claim"], row["finding"]]
    if panels:
        notes[1] = f"{text('label_effect')} {effect_words(row, text)}"
        # Subfigures, so that one panel's long labels do not narrow the others.
        *parts, key = figure.subfigures(
            len(panels) + 1, squeeze=False, height_ratios=[*heights, 0.25], hspace=0
        ).flat
        for part, panel in zip(parts, panels, strict=True):
            heading = wrapped([panel["title"].iloc[0]], 0.97 * _WIDTH * 72, 10)
            part.suptitle(heading, x=0.015, ha="left", fontsize=10)
            _draw_panel(part.add_subplot(), panel, text)
        key.legend(handles=_keys(details, text), loc="center", ncols=4, frameon=False, fontsize=8)
    heading = text("figure_verdict", proverb=name_of(row, text), verdict=verdict_words(row, text))
    dress_figure(figure, heading, [*notes, _caption(study, text)])


def summary(study: ProverbStudy, text: Text, figure: Figure) -> None:
    """Each effect beside what it is held against, and the verdicts at this table and others.

    Gains and chances each have an axis of their own.
    """
    verdicts = study.proverbs
    settings = study.elsewhere[["varies", "name"]].drop_duplicates()
    elsewhere = study.elsewhere["verdict"].to_numpy().reshape(len(verdicts), -1)
    marks = np.column_stack([verdicts["verdict"], elsewhere])
    units = [each for _, each in verdicts.groupby("unit", sort=False)]
    figure.set_size_inches(11, 3.9 + 0.6 * len(units) + 0.36 * len(verdicts))
    axes = figure.subplots(
        len(units),
        2,
        sharey="row",
        squeeze=False,
        width_ratios=[3, 2],
        height_ratios=[*map(len, units)],
    )
    kinds = np.concatenate([["here"], settings["varies"]])
    places = np.arange(len(kinds)) + 0.5 * np.cumsum([0, *(kinds[1:] != kinds[:-1])])
    found: dict[str, Artist] = {}
    for (effects, grid), rows in zip(axes, units, strict=True):
        _draw_effects(effects, rows, text)
        found |= _draw_verdicts(grid, marks[rows.index], places, text)
    labels = [
        text("this_table"),
        *(setting_name(each, text) for each in settings.to_dict("records")),
    ]
    axes[0, 1].set_xticks(places, labels, rotation=45, ha="left", rotation_mode="anchor")
    axes[0, 1].tick_params(labeltop=True)
    keys = [
        *(found[name] for name in _MARKS if name in found),
        Line2D([], [], color=ORANGE, marker="|", mew=2, ms=10, ls="", label=text("threshold")),
        *[Patch(color=SKY, label=text("head_exact"))] * any(verdicts["exact"].fillna(0)),
        *[Patch(color=PALE, label=text("head_beside"))] * any(verdicts["beside_value"].notna()),
        Line2D([], [], label=text("simulated_interval"), **_SIMULATED),
    ]
    axes[-1, 1].legend(
        handles=keys,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=2,
        frameon=False,
        fontsize=8,
    )
    dress_figure(figure, text("proverbs_overview"), [_caption(study, text), text("summary_key")])


def atlas(study: ProverbStudy, text: Text, figure: Figure) -> None:
    assert study._atlas
    varied, seating = study._atlas.keys.columns, study._seating
    held = {
        "rules": rules_label(study.rules, text, brief=True),
        "player": policy_name(seating.players[0].draw.label),
        "dealer": policy_name(seating.dealer.label),
    }
    said = [text(f"held_{name}", value=each) for name, each in held.items() if name not in varied]
    atlas_figure(study._atlas, text.joined([text("atlas_otherwise"), *said]), text, figure)


def _draw_effects(effects: Axes, verdicts: pd.DataFrame, text: Text) -> None:
    rows = np.arange(len(verdicts))
    effects.barh(rows, 100 * verdicts["beside_value"], 0.8, color=PALE)
    effects.barh(rows, 100 * verdicts["exact"], 0.55, color=SKY)
    half_width = 100 * (verdicts["high"] - verdicts["estimate"])
    effects.errorbar(100 * verdicts["estimate"], rows, xerr=half_width, capsize=2, **_SIMULATED)
    against = verdicts["threshold"].where(verdicts["threshold"] != 0)
    effects.vlines(100 * against, rows - 0.42, rows + 0.42, ORANGE, linewidth=2)
    longest = np.nan_to_num(verdicts[["exact", "high", "beside_value"]].to_numpy(float)).max()
    for place, row in enumerate(verdicts.to_dict("records")):
        if row["beside"]:
            # Clear of the interval, the threshold's mark and the lines of the grid.
            ends = np.nan_to_num([row[k] for k in ("exact", "high", "beside_value", "threshold")])
            inside = ends.max() > 0.8 * longest
            marks = [each for each in ends if each > 0.8 * ends.max()]
            effects.annotate(
                row["beside"],
                (100 * (min(marks) if inside else max(ends.max(), 0)), place),
                (-6 if inside else 6, 0),
                textcoords="offset points",
                ha="right" if inside else "left",
                va="center",
                fontsize=7,
                bbox=None if inside else {"facecolor": "white", "linewidth": 0, "pad": 1},
            )
        effects.text(
            1.16,
            place,
            _label(row, text),
            transform=effects.get_yaxis_transform(),
            ha="right",
            va="center",
            fontsize=8,
        )
    effects.use_sticky_edges = False
    names = [
        wrapped(
            [*[row["english"]] * (text.lang == "en" and bool(row["english"])), row["proverb"]],
            165,
            9,
        )
        for row in verdicts.to_dict("records")
    ]
    effects.set_yticks(rows, names)
    effects.set(ylim=(len(rows) - 0.4, -0.6), xlabel=text(f"axis_{verdicts['unit'].iloc[0]}"))
    bare(effects, upright=False)


def _draw_verdicts(
    grid: Axes, marks: np.ndarray, places: np.ndarray, text: Text
) -> dict[str, Artist]:
    keys: dict[str, Artist] = {}
    for name, (marker, colour) in _MARKS.items():
        down, across = np.nonzero(marks == name)
        if len(down):
            label = text(f"verdict_{name}")
            [keys[name]] = grid.plot(
                places[across], down, marker, color=colour, markersize=8, label=label
            )
    grid.set_xticks(places)
    grid.axvspan(-0.5, 0.5, color="#efefef", linewidth=0, zorder=0)
    grid.set_xlim(-0.5, places[-1] + 0.5)
    bare(grid, upright=True, zero=False)
    grid.spines[:].set_visible(False)
    grid.tick_params(length=0, labelbottom=False)
    return keys


def _draw_panel(ax: Axes, panel: pd.DataFrame, text: Text) -> None:
    """Cards and totals run along the bottom; longer labels run down the side."""
    by, unit, line = panel.iloc[0][["by", "unit", "threshold"]]
    scale, places, upright = 1 if unit == "total" else 100, np.arange(len(panel)), bool(by)
    colours = [SKY if each else PALE for each in panel["subject"]]
    value, half_width = scale * panel["estimate"], scale * (panel["high"] - panel["estimate"])
    axis = text(f"unit_{unit}")
    if upright:
        ax.bar(places, scale * panel["exact"], 0.62, color=colours)
        ax.errorbar(places, value, half_width, capsize=3, **_SIMULATED)
        ax.set_xticks(places, panel["label"])
        spare = max(4 - len(panel), 0) / 2 + 0.6
        ax.set(xlabel=by, ylabel=axis, xlim=(-spare, len(panel) - 1 + spare))
    else:
        ax.barh(places, scale * panel["exact"], 0.62, color=colours)
        ax.errorbar(value, places, xerr=half_width, capsize=3, **_SIMULATED)
        ax.set_yticks(places, [wrapped([each], 190, 9) for each in panel["label"]])
        ax.set(xlabel=axis, ylim=(len(panel) - 0.4, -0.6))
    if not math.isnan(line):
        (ax.axhline if upright else ax.axvline)(scale * line, zorder=1.5, **_THRESHOLD)
    _write_values(ax, panel, text, upright=upright)
    if unit == "chance" and (ax.get_ylim() if upright else ax.get_xlim())[1] > 100:
        (ax.set_yticks if upright else ax.set_xticks)(range(0, 101, 25))
    bare(ax, upright=upright)


def _write_values(ax: Axes, table: pd.DataFrame, text: Text, *, upright: bool) -> None:
    """Each figure, clear of its bar, its interval and the threshold."""
    scale = 1 if table["unit"].iloc[0] == "total" else 100
    for place, row in enumerate(table.to_dict("records")):
        if label := _label(row, text):
            ends = scale * np.array([row[name] for name in ("exact", "estimate", "low", "high")])
            side = -1 if ends[~np.isnan(ends)][0] < 0 else 1
            end = side * np.nanmax(side * ends)
            if upright and 0 < scale * row["threshold"] - end < 0.12 * ax.get_ylim()[1]:
                end, side = np.nanmin(ends), -1
            ax.annotate(
                label,
                (place, end) if upright else (end, place),
                (0, 4 * side) if upright else (5 * side, 0),
                textcoords="offset points",
                ha="center" if upright else "left" if side > 0 else "right",
                va=("bottom" if side > 0 else "top") if upright else "center",
                fontsize=8,
            )
    ax.use_sticky_edges = bool((table["unit"] != "gain").all())
    (ax.set_ymargin if upright else ax.set_xmargin)(0.2 if upright else 0.25)


def _label(row: Row, text: Text) -> str:
    exact, estimate, signed = row["exact"], row["estimate"], row["unit"] == "gain"
    if math.isnan(exact):
        if row["unit"] == "total":
            return f"{estimate:.2f}"
        error = row["high"] - estimate
        return (
            ""
            if math.isnan(estimate)
            else typeset(percent(estimate, error, signed=signed, digits=1))
        )
    if not exact and signed and not math.isnan(estimate):
        return text("exactly_zero")
    return f"{exact:.2f}" if row["unit"] == "total" else typeset(share(exact, signed=signed))


def _keys(details: pd.DataFrame, text: Text) -> list[Artist]:
    keys: list[Artist] = []
    exact = details[details["exact"].notna() & (details["exact"] != 0)]
    for subject, colour, label in ((True, SKY, "exact_subject"), (False, PALE, "exact_others")):
        if (exact["subject"] == subject).any():
            keys.append(Patch(color=colour, label=text(label)))
    keys.append(Line2D([], [], label=text("simulated_interval"), **_SIMULATED))
    if details["threshold"].notna().any():
        keys.append(Line2D([], [], label=text("threshold"), **_THRESHOLD))
    return keys


def _caption(study: ProverbStudy, text: Text) -> str:
    return text.joined(
        [
            setting(study, text, brief=True),
            *who_counts([study._seating], text),
            text("figure_seed", seed=study.seed),
        ]
    )
