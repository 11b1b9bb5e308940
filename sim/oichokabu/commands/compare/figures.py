"""The differences between variants, with their intervals."""

from textwrap import wrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oichokabu.commands.compare.study import Comparison
from oichokabu.commands.compare.text import setting
from oichokabu.output.numbers import plus_minus
from oichokabu.output.style import BLUE, ORANGE, abridged, axes_of, dress, interval_note
from oichokabu.output.text import Text


def differences(comparison: Comparison, text: Text, on: Figure | Axes) -> None:
    table, variants = comparison.differences, comparison.variants
    caption = setting(comparison, text, brief=True)
    if variants["staked"].nunique() > 1:
        caption.append(text("compare_bets_differ"))
    if isinstance(on, Figure):
        on.set_figheight(2.8 + 0.55 * len(table))
    ax = axes_of(on)
    rows, gain, half_width = range(len(table)), table["ev"], table["ev_high"] - table["ev"]
    ax.errorbar(
        100 * gain,
        rows,
        xerr=100 * half_width,
        fmt="o",
        color=BLUE,
        capsize=4,
        label=text("head_simulated"),
    )
    if table["exact"].notna().any():
        ax.plot(
            100 * table["exact"],
            rows,
            "x",
            color=ORANGE,
            markersize=9,
            zorder=3,
            label=text("head_exact"),
        )
    names = ["\n".join(wrap(name, 32)) for name in abridged(table["variant"], 60)]
    labels = [
        f"{name}\n{plus_minus(*each)}" for name, *each in zip(names, gain, half_width, strict=True)
    ]
    ax.set_yticks(rows, labels, parse_math=False)
    ax.set_ylim(len(table) - 0.5, -0.9)
    ax.legend(loc="upper right", fontsize=9, ncols=2, framealpha=1)
    caption = [*caption, interval_note(half_width, text)]
    dress(ax, text("difference_title"), text("paired_axis"), "", caption, upright=False)
