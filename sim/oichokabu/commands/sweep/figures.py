"""House edges over a grid, and for a list of tables."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from oichokabu.commands.sweep.study import Sweep
from oichokabu.commands.sweep.text import aimed, fairest_rows, grids, setting
from oichokabu.output.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    abridged,
    bare,
    dress_figure,
    legend_above,
    shortened,
    typeset,
    wrapped,
)
from oichokabu.output.text import Text

_PLAYER_TO_DEALER = LinearSegmentedColormap.from_list("edges", ["#5fa8d8", "#ffffff", "#ec8f52"])
_MOST_LABELS = 30


def edges(sweep: Sweep, text: Text, figure: Figure) -> None:
    caption = [text.joined(setting(sweep, text, brief=True))]
    if sweep.keys:
        _heat_maps(grids(sweep, text), caption, text, figure)
    else:
        rows = fairest_rows(sweep.rows)
        edge_pairs(
            rows, rows["words"].tolist(), aimed("title", text, sweep._aim), caption, text, figure
        )


def _heat_maps(
    grids: Mapping[str, tuple[pd.DataFrame, pd.DataFrame]],
    caption: Sequence[str],
    text: Text,
    figure: Figure,
) -> None:
    """A panel for each title, from its house edges and the half-widths of their intervals."""
    first = next(iter(grids.values()))[0]
    down, across = first.shape
    readable = max(down, across) <= _MOST_LABELS
    simulated = any(half_width.any(axis=None) for _, half_width in grids.values())
    most = 100 * max(
        np.nanmax(np.abs(edges.to_numpy(float)), initial=1e-4) for edges, _ in grids.values()
    )
    slanted = max(len(str(each)) for each in first.columns) > max(6, 60 / across)
    height = (0.42 if simulated else 0.32) * min(down, _MOST_LABELS) + 1.1 + 0.6 * slanted
    figure.set_size_inches(
        max(3.6 + 0.62 * min(across, _MOST_LABELS), 8), len(grids) * height + 1.5
    )
    axes = figure.subplots(len(grids), squeeze=False)[:, 0]
    for ax, (title, (edges, half_width)) in zip(axes, grids.items(), strict=True):
        values = 100 * edges.to_numpy(float)
        mesh = ax.pcolormesh(
            values,
            cmap=_PLAYER_TO_DEALER,
            vmin=-most,
            vmax=most,
            edgecolors="white",
            linewidth=readable,
        )
        for (row, column), value in np.ndenumerate(values) if readable else ():
            label = "–" if np.isnan(value) else typeset(f"{value:+z.2f}")
            if (error := 100 * half_width.to_numpy(float)[row, column]) > 0:
                label += f"\n±{max(error, 0.01):.2f}"
            ax.text(
                column + 0.5,
                row + 0.5,
                label,
                ha="center",
                va="center",
                fontsize=8,
                in_layout=False,
            )
        for axis, labels in ((ax.xaxis, edges.columns), (ax.yaxis, edges.index)):
            every = -(-len(labels) // _MOST_LABELS)
            axis.set_ticks(
                np.arange(len(labels))[::every] + 0.5,
                abridged(labels[::every], 30),
            )
            axis.set_label_text(shortened(str(labels.name or ""), 40), fontsize=9)
        if slanted:
            for each in ax.get_xticklabels():
                each.set(rotation=30, ha="right", rotation_mode="anchor")
        ax.invert_yaxis()
        ax.tick_params(length=0, labelsize=9, labelfontfamily=ax.title.get_fontfamily())
        ax.spines[:].set_visible(False)
        ax.set_title(title, loc="left", fontsize=11)
    figure.colorbar(mesh, ax=axes.tolist(), label=text("edge_axis"), aspect=30)
    notes = [text("edge_sign"), *[text("sweep_intervals")] * simulated]
    dress_figure(figure, text("sweep_title"), [text.joined(notes), *caption])


def edge_pairs(
    rows: pd.DataFrame,
    labels: Sequence[str],
    title: str,
    caption: Sequence[str],
    text: Text,
    figure: Figure,
) -> None:
    """Exact edges, a row for each label. Any with no `changes` is the table as it stands."""
    places = np.arange(len(rows))
    names = [wrapped([label], 235, 9) for label in labels]
    tallest = max(name.count("\n") for name in names) + 1
    figure.set_size_inches(9, 2.3 + max(0.3, 0.2 * tallest) * max(len(rows), 6))
    ax = figure.add_subplot()
    # Against a player who picks his stake, his edge takes the place of the blind bet's.
    first = "best_stakes" if "ev_best_stakes" in rows else "blind"
    edges = 100 * rows[[f"house_edge_{first}", "house_edge_best_column"]].to_numpy()
    ax.hlines(places, *edges.T, color=GREY, linewidth=0.6)
    keys = first.removeprefix("best_"), "best"
    for values, key, marker, colour in zip(edges.T, keys, "os", (ORANGE, BLUE), strict=True):
        ax.plot(values, places, marker, color=colour, label=text(f"key_{key}"))
        if "changes" in rows:
            ax.axvline(values[rows["changes"] == 0][0], color=colour, linewidth=0.8, linestyle=":")
    for place, pair in zip(places, edges, strict=True):
        for value, side in zip(sorted(pair), (-1, 1), strict=True):
            label = typeset(f"{value:+z.2f}")
            align = "left" if side > 0 else "right"
            box = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
            ax.annotate(
                label,
                (value, place),
                (6 * side, 0),
                textcoords="offset points",
                ha=align,
                va="center",
                fontsize=8,
                color=INK,
                bbox=box,
            )
    ax.set_yticks(places, names)
    ax.set(ylim=(len(rows) - 0.4, -0.6), xlabel=text("edge_axis"), xmargin=0.15)
    bare(ax, upright=False)
    legend_above(ax, 2)
    dress_figure(
        figure, title, [text.joined([text("edge_sign"), text("edges_all_exact")]), *caption]
    )
