"""The one look of every figure, applied without touching the user's matplotlib settings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.font_manager import fontManager
from rich.cells import cell_len, chop_cells

# From the Okabe-Ito palette, which needs no telling of red from green.
BLUE, ORANGE, INK, GREY = "#0072b2", "#d55e00", "#222222", "#707070"
SIZE = (8.0, 5.6)
DPI = 150

_CAPTION_POINTS = 8


@cache
def _font_families() -> list[str]:
    # Found and not imported, because importing matplotlib_fontja changes the global font.
    package = find_spec("matplotlib_fontja")
    assert package is not None and package.origin is not None  # noqa: PT018
    fontManager.addfont(Path(package.origin).parent / "fonts" / "ipaexg.ttf")
    return ["DejaVu Sans", "IPAexGothic"]


@contextmanager
def styled() -> Iterator[None]:
    settings = {
        "font.family": _font_families(),
        "font.size": 10,
        # Users' names may hold dollar signs.
        "text.parse_math": False,
        "text.usetex": False,
    }
    with mpl.rc_context(settings):  # type: ignore[arg-type]
        yield


def dress(ax: Axes, title: str, x_label: str, y_label: str, caption: Sequence[str]) -> None:
    """Fonts are set on each label, so that they hold when the figure is drawn later."""
    families = _font_families()
    ax.set_title(title, loc="left", fontfamily=families, fontsize=13, parse_math=False)
    ax.set_xlabel(x_label, fontfamily=families)
    ax.set_ylabel(y_label, fontfamily=families)
    ax.tick_params(labelfontfamily=families, labelsize=9)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis="y", color="#e4e4e4")
    ax.set_axisbelow(True)
    ax.axhline(0, color=GREY, linewidth=0.8, zorder=1)
    points_wide = ax.bbox.width / ax.figure.dpi * 72
    lines = _wrapped(caption, max(int(points_wide / (0.53 * _CAPTION_POINTS)), 30))
    ax.annotate(
        "\n".join(lines),
        (0, 0),
        xycoords=("axes fraction", ax.xaxis.label),
        xytext=(0, -8),
        textcoords="offset points",
        va="top",
        color=GREY,
        fontsize=_CAPTION_POINTS,
        linespacing=1.4,
    )


def _wrapped(paragraphs: Sequence[str], cells: int) -> list[str]:
    """Wrap at spaces where there are any, counting a Japanese character as two cells."""
    lines = []
    for paragraph in paragraphs:
        line = ""
        for piece in (part for word in paragraph.split() for part in chop_cells(word, cells)):
            if line and cell_len(f"{line} {piece}") > cells:
                lines.append(line)
                line = ""
            line = f"{line} {piece}".lstrip()
        lines.append(line)
    return lines
