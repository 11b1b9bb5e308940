"""A study's tables and figures, written into one folder."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pandas as pd

from oichokabu.inputs.errors import warn
from oichokabu.inputs.files import user_path
from oichokabu.output.csv_files import csv_bytes
from oichokabu.output.files import write_files
from oichokabu.output.paths import Folder
from oichokabu.output.progress import SILENT, Bars

# Draws on the matplotlib figure that it is given.
Drawing = Callable[[Any], object]


def rendered(
    tables: Mapping[str, pd.DataFrame | None], figures: Mapping[str, Drawing], bars: Bars = SILENT
) -> dict[str, bytes]:
    """Each table as NAME.csv, unless it is None, and each figure as NAME.png."""
    files = {
        f"{k}.csv": b"".join(csv_bytes([each])) for k, each in tables.items() if each is not None
    }
    if figures:
        from oichokabu.output.style import png_bytes  # matplotlib is slow to load

        with bars.bar("drawing", len(figures)) as advance:
            for name, draw in figures.items():
                files[f"{name}.png"] = png_bytes(draw)
                advance(1)
    return files


def write_folder(out: Folder, files: Mapping[str, bytes], possible: Iterable[str] = ()) -> None:
    """`possible` names all that the command can write, of which some may be there already."""
    folder = user_path(out)
    write_files({folder / name: [content] for name, content in files.items()})
    if left := [name for name in possible if name not in files and (folder / name).exists()]:
        warn(
            "{folder}: left from another run, and no part of these results: {left}. Delete what "
            "you no longer want, or use a new folder.",
            folder=folder,
            left=", ".join(left),
        )
