"""Effects of a hand shuffle against the number of passes."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from oichokabu.commands.shuffles.study import ShuffleStudy
from oichokabu.commands.shuffles.text import position_name
from oichokabu.output.setting import caption_lines
from oichokabu.output.style import BLUE, GREY, INK, ORANGE, dress_figure, typeset
from oichokabu.output.text import Text

_LOOKS = {"top": (INK, "o", -0.14), "fourth": (BLUE, "s", 0.0), "bottom": (ORANGE, "^", 0.14)}


def edge(study: ShuffleStudy, text: Text, figure: Figure) -> None:
    _against_passes(study, "shift", text, figure)


def link(study: ShuffleStudy, text: Text, figure: Figure) -> None:
    _against_passes(study, "link", text, figure)


def _against_passes(study: ShuffleStudy, name: str, text: Text, figure: Figure) -> None:
    """A panel for each way of gathering, without and with a cut."""
    rows, margin = study.rows, study.margin
    caption = [
        "; ".join(caption_lines(study._seating, text)),
        text("figure_shuffles", rounds=study.rounds, seed=study.seed, margin=f"{margin:.2%}"),
        text("shuffles_assumed"),
    ]
    counts = sorted(set(rows["passes"]))
    band = 100 * margin
    gathers = rows["gather"].nunique()
    figure.set_size_inches(11, 1.6 + 3 * gathers)
    axes = figure.subplots(gathers, 2, sharex=True, sharey=True)
    for ax, ((gather, cut), panel) in zip(axes.flat, rows.groupby(["gather", "cut"]), strict=True):
        ax.axhspan(-band, band, color="#efefef", linewidth=0)
        ax.axhline(0, color=GREY, linewidth=0.8)
        for position, some in panel.groupby("draw_from", sort=False):
            colour, marker, offset = _LOOKS.get(str(position), _LOOKS["top"])
            x = np.arange(len(counts)) + offset
            half_width = 100 * (some[f"{name}_high"] - some[name])
            ax.errorbar(
                x,
                100 * some[name],
                half_width,
                color=colour,
                marker=marker,
                markersize=4,
                linewidth=0.7,
                elinewidth=1.2,
                capsize=2,
                label=position_name(str(position), text),
            )
        title = (
            text(f"gather_{gather}") + text("comma") + text("with_cut" if cut else "without_cut")
        )
        ax.set_title(title, loc="left", fontsize=11)
        ax.spines[["top", "right"]].set_visible(False)
        ax.tick_params(labelfontfamily=ax.title.get_fontfamily())
        ax.set(
            xlabel=text("passes_axis", step=text(f"step_{rows['step'].iloc[0]}")),
            ylabel=text(f"{name}_axis"),
        )
        ax.label_outer()
    # The unshuffled deck's effects are many times the rest, which must stay visible.
    ax.set_yscale("symlog", linthresh=band, linscale=1)
    top = max(
        1.3
        * 100
        * float(np.nanmax(np.abs(rows[[f"{name}_low", f"{name}_high"]].to_numpy()), initial=0)),
        2.2 * band,
    )
    ticks = [band * times for times in (0.5, 1, 2, 4, 8, 16, 40, 100, 200) if band * times < top]
    ax.set_yticks([*(-tick for tick in ticks), 0, *ticks])
    ax.yaxis.set_major_formatter(
        FuncFormatter(lambda tick, _: typeset(f"{tick:+g}") if tick else "0")
    )
    ax.minorticks_off()
    ax.set_ylim(-top, top)
    ax.set_xticks(range(len(counts)), map(str, counts))
    keys = ax.get_legend_handles_labels()
    figure.legend(*keys, loc="outside right center", frameon=False, fontsize=9)
    dress_figure(figure, text(f"{name}_title"), caption)
