"""An atlas at a glance: the share of tables where each proverb holds, by each rule."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from oichokabu.commands.proverbs.atlas.findings import needs
from oichokabu.commands.proverbs.atlas.judging import Atlas
from oichokabu.commands.proverbs.atlas.text import whole_percent
from oichokabu.output.style import BLUE, INK, ORANGE, abridged, dress_figure, shortened
from oichokabu.output.text import Text
from oichokabu.strategy.space import Floats

_NEVER_TO_ALWAYS = LinearSegmentedColormap.from_list("holds", ["#f4f4f4", BLUE])
_CELL_INCHES, _MOST_LABELS = 0.37, 24


def atlas_figure(atlas: Atlas, setting: str, text: Text, figure: Figure) -> None:
    found = {at: needs(atlas, at) for at in range(len(atlas.proverbs))}
    shown = [at for at in found if found[at].judged] or list(found)
    shown.sort(key=lambda at: -found[at].share)
    holds = atlas.holds[:, shown]
    widths = [1, *(min(len(axis.ways), _MOST_LABELS) for axis in atlas.axes)]
    width = 3.4 + _CELL_INCHES * sum(widths) + 0.15 * len(widths)
    figure.set_size_inches(max(width, 8), 3.3 + 0.36 * len(shown))
    whole, *panels = figure.subplots(1, len(widths), sharey=True, width_ratios=widths)
    figure.get_layout_engine().set(w_pad=0.08, wspace=0)  # type: ignore[union-attr,call-arg]
    _shade(whole, holds.mean(axis=0)[:, None], [text("atlas_all_tables")], "")
    for number, (ax, axis) in enumerate(zip(panels, atlas.axes, strict=True)):
        shares = [holds[atlas.ways[:, number] == way].mean(axis=0) for way in range(len(axis.ways))]
        title = text(f"axis_{axis.wording}_head", key=shortened(axis.name, 40))
        _shade(ax, np.transpose(shares), [text.spoken(each) for each in axis.labels], title)
        for row, at in enumerate(shown):
            if (rule := found[at].rule) and rule.axis == number:
                _box(ax, row, rule.ways)
    if max(len(axis.ways) for axis in atlas.axes) > _MOST_LABELS:  # so some cells have no number
        scale = ScalarMappable(Normalize(0, 100), _NEVER_TO_ALWAYS)
        figure.colorbar(scale, ax=panels[-1], label=text("atlas_axis"))
    proverbs = [atlas.proverbs[at] for at in shown]
    names = [
        dict.fromkeys(shortened(name, 32) for name in (english or each.id, each.text))
        for each in proverbs
        for english in [each.english * (text.lang == "en")]
    ]
    whole.set_yticks(np.arange(len(shown)) + 0.5, ["\n".join(each) for each in names], fontsize=8)
    whole.invert_yaxis()
    caption = text("atlas_key", tables=len(atlas.ways))
    dress_figure(figure, text("atlas_title"), [caption, setting])


def _box(ax: Axes, row: int, ways: list[int]) -> None:
    for run in np.split(ways, np.flatnonzero(np.diff(ways) > 1) + 1):
        corner, width = (run[0] + 0.04, row + 0.05), len(run) - 0.08
        ax.add_patch(Rectangle(corner, width, 0.9, fill=False, ec=ORANGE, lw=2))


def _shade(ax: Axes, shares: Floats, labels: list[str], title: str) -> None:
    readable = len(labels) <= _MOST_LABELS
    ax.pcolormesh(shares, cmap=_NEVER_TO_ALWAYS, vmin=0, vmax=1, edgecolors="white", lw=readable)
    for (row, column), share in np.ndenumerate(shares) if readable else ():
        colour = "white" if share > 0.6 else INK
        place = column + 0.5, row + 0.5
        ax.text(*place, whole_percent(share), ha="center", va="center", fontsize=8, color=colour)
    every = -(-len(labels) // _MOST_LABELS)
    ax.set_xticks(np.arange(len(labels))[::every] + 0.5, abridged(labels[::every], 24), rotation=90)
    ax.set_title(title, fontsize=9)
    ax.tick_params(length=0, labelsize=8, labelfontfamily=ax.title.get_fontfamily())
    ax.spines[:].set_visible(False)
