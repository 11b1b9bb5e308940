"""The one look of every figure, applied without touching the user's matplotlib settings."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import ScalarFormatter
from PIL import Image
from rich.cells import cell_len, chop_cells

if TYPE_CHECKING:
    import pandas as pd

    from oichokabu.output.text import Text

# From the Okabe-Ito palette, which needs no telling of red from green.
BLUE, ORANGE, INK, GREY = "#0072b2", "#d55e00", "#222222", "#707070"
SKY, PALE = "#8fc5e8", "#cfcfcf"
SIZE = (8.0, 5.6)
DPI = 150

# What no line may break inside, with the space before it.
_WORD = re.compile(r" ?[（「]?(?:[^ \u3000-\uffff]+|[ァ-ヶー]+|.)[、。）」ー]*")
_NOT_STYLE = ("backend", "backend_fallback", "interactive", "toolbar")
_SETTINGS_LOCK = threading.RLock()
_CAPTION: dict[str, Any] = {"color": "#555555", "fontsize": 8, "linespacing": 1.4}


@cache
def _font_families() -> list[str]:
    # Found and not imported, because importing matplotlib_fontja changes the global font.
    package = find_spec("matplotlib_fontja")
    assert package is not None and package.origin is not None  # noqa: PT018
    fontManager.addfont(Path(package.origin).parent / "fonts" / "ipaexg.ttf")
    return ["DejaVu Sans", "IPAexGothic"]


@contextmanager
def _styled(*, from_defaults: bool = True) -> Iterator[None]:
    """matplotlib's settings are global, so one thread at a time borrows them."""
    own = {
        "font.family": _font_families(),
        "font.size": 10,
        # Users' names may hold dollar signs.
        "text.parse_math": False,
        "text.usetex": False,
    }
    defaults: Any = mpl.rcParamsDefault if from_defaults else {}
    # The others say where a figure is shown. rc_context would undo a notebook's setting of them.
    settings = {key: defaults[key] for key in defaults if key not in _NOT_STYLE} | own
    params: Any = mpl.rcParams
    with _SETTINGS_LOCK:
        before = {key: params[key] for key in settings}
        params.update(settings)
        try:
            yield
        finally:
            params.update(before)


def png_bytes(draw: Callable[[Figure], object]) -> bytes:
    """Without pyplot, which would keep the figure and look for a screen.

    `savefig` would draw it twice, and compress it more slowly.
    """
    with _styled():
        draw(figure := Figure(SIZE, DPI, layout=_layout()))
        (canvas := FigureCanvasAgg(figure)).draw()  # type: ignore[no-untyped-call]
    picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")  # type: ignore[no-untyped-call]
    picture.save(png := BytesIO(), "png", compress_level=3, dpi=(DPI, DPI))
    return png.getvalue()


def drawn(draw: Callable[[Any], object], on: Figure | Axes | None) -> Figure:
    """Draw on a new figure that pyplot can show, or on the user's, whose colours it keeps."""
    if own := on is None:
        import matplotlib.pyplot as plt

        plt.get_backend()  # a notebook's backend changes the settings as it starts
    with _styled(from_defaults=own):
        draw(on := on or plt.figure(figsize=SIZE, layout=_layout()))
    return cast(Figure, on.figure)


def axes_of(on: Figure | Axes) -> Axes:
    return on if isinstance(on, Axes) else on.add_subplot()


def interval_note(half_widths: "pd.Series[float]", text: "Text") -> str:
    if half_widths.empty:
        return text("nothing_staked")
    too_few = [text("figure_too_few")] * int(half_widths.isna().any())
    return text.joined([text("figure_intervals"), *too_few])


def _layout() -> ConstrainedLayoutEngine:
    return ConstrainedLayoutEngine(w_pad=0.12, h_pad=0.12)


def dress_figure(figure: Figure, title: str, caption: Sequence[str]) -> None:
    """A title and a caption for several panels together."""
    width = 0.95 * figure.get_figwidth() * 72
    figure.suptitle(wrapped([title], width, 13), x=0.015, ha="left", fontsize=13)
    lines = wrapped(caption, width)
    figure.supxlabel(lines, x=0.015, ha="left", ma="left", **_CAPTION)


def bare(ax: Axes, *, upright: bool = True, zero: bool = True) -> None:
    """No frame, and a pale grid across the values."""
    ax.tick_params(labelfontfamily=_font_families(), labelsize=9)
    for formatter in (ax.xaxis.get_major_formatter(), ax.yaxis.get_major_formatter()):
        if isinstance(formatter, ScalarFormatter):  # the user's axes may have been made with it
            formatter.set_useMathText(False)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis="y" if upright else "x", color="#e4e4e4")
    ax.set_axisbelow(True)
    if zero:
        (ax.axhline if upright else ax.axvline)(0, color=GREY, linewidth=0.8, zorder=1)


def legend_above(ax: Axes, columns: int) -> None:
    place: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0}
    ax.legend(frameon=False, fontsize=9, ncols=columns, **place)


def dress(
    ax: Axes,
    title: str,
    x_label: str,
    y_label: str,
    caption: Sequence[str],
    *,
    upright: bool = True,
) -> None:
    """Fonts are set on each label, so that they hold when the figure is drawn later."""
    families = _font_families()
    ax.set_title(title, loc="left", fontfamily=families, fontsize=13, parse_math=False)
    ax.set_xlabel(x_label, fontfamily=families)
    ax.set_ylabel(y_label, fontfamily=families)
    bare(ax, upright=upright)
    ax.annotate(
        wrapped(caption, ax.bbox.width / ax.figure.dpi * 72),
        (0, 0),
        xycoords=("axes fraction", ax.xaxis.label),
        xytext=(0, -8),
        textcoords="offset points",
        va="top",
        **_CAPTION,
    )


def typeset(number: str) -> str:
    return number.replace("-", "−")


def shortened(name: str, cells: int) -> str:
    return name if cell_len(name) <= cells else f"{chop_cells(name, cells - 1)[0]}…"


def abridged(labels: Iterable[object], cells: int) -> list[str]:
    """Shortened; or, if that would make two alike, broken into lines."""
    whole = [str(each) for each in labels]
    short = [shortened(each, cells) for each in whole]
    if len(set(short)) == len(set(whole)):
        return short
    return ["\n".join(chop_cells(each, cells)) for each in whole]


def wrapped(
    paragraphs: Sequence[str], points_wide: float, size: float = _CAPTION["fontsize"]
) -> str:
    """Wrap at spaces and between Japanese characters, which count as two cells."""
    lines, cells = [], max(int(points_wide / (0.53 * size)), 30)
    for paragraph in paragraphs:
        line = ""
        words = _WORD.findall(" ".join(paragraph.split()))
        for piece in (part for word in words for part in chop_cells(word, cells)):
            if line and cell_len(line + piece) > cells:
                lines.append(line)
                line = ""
            line = (line + piece).lstrip()
        lines.append(line)
    return "\n".join(lines)
