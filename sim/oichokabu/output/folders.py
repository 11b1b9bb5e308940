"""A study's tables and figures, written into one folder."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from oichokabu.output.csv_files import write_csv
from oichokabu.output.paths import Folder
from oichokabu.output.progress import SILENT, Bars

# Draws on the matplotlib figure that it is given.
Drawing = Callable[[Any], object]


def write_folder(
    out: Folder,
    tables: Mapping[str, pd.DataFrame | None],
    figures: Mapping[str, Drawing] | None = None,
    bars: Bars = SILENT,
) -> None:
    """Each table as NAME.csv, unless it is None, and each figure as NAME.png."""
    folder = Path(out).expanduser()
    for name, table in tables.items():
        if table is not None:
            write_csv(folder / f"{name}.csv", [table])
    if not figures:
        return
    from oichokabu.output.style import saved_figure  # matplotlib is slow to load

    with bars.bar("drawing", len(figures)) as advance:
        for name, draw in figures.items():
            with saved_figure(folder / f"{name}.png") as figure:
                draw(figure)
            advance(1)
