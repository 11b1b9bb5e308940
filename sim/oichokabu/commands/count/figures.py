"""A counter's gain by the round of the deck, and the effects of removal."""

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from oichokabu.commands.count.study import SKILLS, CountStudy
from oichokabu.commands.count.text import removal_grid, setting
from oichokabu.output.plain_words import policy_name
from oichokabu.output.setting import setting_lines
from oichokabu.output.style import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE,
    SKY,
    bare,
    dress_figure,
    legend_above,
    typeset,
)
from oichokabu.output.text import Text

_COLOURS = dict(zip(SKILLS, (PALE, SKY, BLUE, ORANGE), strict=True))
_BAR = 0.2


def rounds(study: CountStudy, text: Text, figure: Figure) -> None:
    ax, rows = figure.add_subplot(), study.rows.dropna(subset="ev_high")
    depths = sorted(rows["round_of_deck"].dropna().unique())
    place = rows["round_of_deck"].fillna(len(depths) + 1).astype(float)
    for at, skill in enumerate(SKILLS):
        own = rows[rows["skill"] == skill]
        ax.bar(
            place[own.index] + _BAR * (at - 1.5),
            100 * own["ev"],
            _BAR,
            yerr=100 * (own["ev_high"] - own["ev"]),
            color=_COLOURS[skill],
            error_kw={"ecolor": INK, "capsize": 2, "linewidth": 0.8},
            label=text(f"skill_{skill}"),
        )
    ax.axvline(len(depths) + 0.5, color=GREY, linewidth=0.8, linestyle=":")
    ax.set_xticks(range(1, len(depths) + 2), [*map(str, depths), text("all_rounds")])
    ax.set(xlabel=text("depth_axis"), ylabel=text("gain_axis"))
    bare(ax)
    legend_above(ax, len(SKILLS))
    caption = [*setting(study, text, brief=True), text("figure_intervals")]
    dress_figure(figure, text("skills_title"), caption)


def removal(study: CountStudy, text: Text, figure: Figure) -> None:
    ax, grid = figure.add_subplot(), 100 * removal_grid(study)
    most = max(np.nanmax(grid.abs()), 0.01)
    colours = LinearSegmentedColormap.from_list("", [ORANGE, "white", BLUE])
    ax.imshow(grid, cmap=colours, vmin=-most, vmax=most, aspect="auto")
    for (row, column), effect in np.ndenumerate(grid.to_numpy()):
        ink = "white" if abs(effect) > 0.7 * most else INK
        ax.text(column, row, typeset(f"{effect:+z.1f}"), ha="center", va="center", color=ink)
    ax.set_xticks(range(len(grid.columns)), map(str, grid.columns))
    ax.set_yticks(range(len(grid)), map(str, grid.index))
    ax.set(xlabel=text("card_out_axis"), ylabel=text("field_axis"))
    ax.tick_params(length=0, labelfontfamily=ax.title.get_fontfamily())
    ax.spines[:].set_visible(False)
    rules, _, dealer = setting_lines(study._seating, text, brief=True)
    key = text("removal_key", player=policy_name(study._seating.players[0].draw.label))
    dress_figure(figure, text("removal_title"), [rules, dealer, key])
