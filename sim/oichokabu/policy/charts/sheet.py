"""A chart's file as lines of cells: text as spreadsheets save it, or a workbook."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from oichokabu.inputs.errors import InputError, on_line, shown, warn
from oichokabu.inputs.files import read_bytes, read_text
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import keyword

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
MAX_CHART_MEGABYTES = 64
MAX_WORKBOOK_MEGABYTES = 8
MAX_WORKBOOK_CELLS = 2_000_000
HEADER_WITHIN_ROWS = 30

_DELIMITERS = ",;\t|"
_ENCODING_REMEDY = (
    "Save it as CSV UTF-8 or .xlsx, or name its encoding with --encoding "
    "(cp932 for Japanese Excel, cp1252 for Western Excel, utf-16 for Unicode Text)."
)


class Record(NamedTuple):
    """The line that it starts on, and its cells, folded as keywords."""

    line: int
    cells: list[str]


class Reading(NamedTuple):
    """One way to part a file into cells. Which is right depends on where a header shows."""

    records: Callable[[], Iterator[Record]]
    glance: Callable[[], Iterator[Record]]  # the same, but takes no offence at quotes
    spaced: bool = False


class Row(NamedTuple):
    """One choice, and the filled cells that say when, by column."""

    line: int
    cells: dict[str, str]


class Chart(NamedTuple):
    columns: list[str]
    rows: Iterable[Row]


def readings(path: Path, encoding: str) -> list[Reading]:
    if path.suffix.casefold() == ".xlsx":
        records = partial(iter, list(_kept(_workbook(path))))
        return [Reading(records, records)]
    text = read_text(
        path, megabytes=MAX_CHART_MEGABYTES, encoding=encoding, remedy=say(_ENCODING_REMEDY)
    )
    # A Japanese keyboard's commas and semicolons separate cells like any others.
    text = text.translate(str.maketrans("，、；", ",,;"))

    def delimited(delimiter: str, *, strict: bool) -> Iterator[Record]:
        return _kept(_delimited(text, delimiter, strict=strict))

    def spaced() -> Iterator[Record]:
        return _kept(
            (line, re.sub(" ?= ?", "=", each).split())
            for line, each in enumerate(io.StringIO(text), 1)
        )

    return [
        Reading(partial(delimited, each, strict=True), partial(delimited, each, strict=False))
        for each in _DELIMITERS
    ] + [Reading(spaced, spaced, spaced=True)]


def _kept(records: Iterable[tuple[int, list[str]]]) -> Iterator[Record]:
    """Those that are neither blank, nor comments, nor lines ruled under a header."""
    for line, record in records:
        cells = [keyword(cell) for cell in record]
        ruled = re.fullmatch(r"[-─━=:+|]{3,}|", "".join(cells))
        if not ruled and not re.match(r"#(?![a-z/0]+[!?]|n/a)", cells[0]):
            yield Record(line, cells)


def _delimited(text: str, delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line, lines = 1, text.split("\n") if strict else []
    try:
        for record in reader:
            if reader.line_num > line and "".join(lines[line - 1 : reader.line_num]).count('"') % 2:
                with on_line(line):
                    raise InputError("a quote is never closed. Close it or take it out.")
            yield line, record
            line = reader.line_num + 1
    except csv.Error as error:
        with on_line(line):
            raise InputError("not CSV ({error}). Save the chart as CSV.", error=error) from None


def _workbook(path: Path) -> Iterator[tuple[int, list[str]]]:
    from openpyxl import load_workbook

    content = io.BytesIO(read_bytes(path, megabytes=MAX_WORKBOOK_MEGABYTES))
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and the like, never read here
            sheet, *others = load_workbook(content, data_only=True).worksheets
    except Exception:  # it raises whatever its zip and XML readers do
        raise InputError("the file is not an Excel workbook. Save it as .xlsx or CSV.") from None
    if sheet.max_row * sheet.max_column > MAX_WORKBOOK_CELLS:
        raise InputError(
            "the sheet is past the limit of {max_workbook_cells:,} cells. Use CSV.",
            max_workbook_cells=MAX_WORKBOOK_CELLS,
        )
    if any(each.max_row > 1 for each in others):
        warn("{path}: only the first sheet, {title}, is read.", path=path, title=shown(sheet.title))
    rows = [["" if cell is None else str(cell) for cell in row] for row in sheet.values]
    # An empty cell matches anything, so a merged one must speak for all that it covers.
    for area in sheet.merged_cells.ranges:
        top, left = area.min_row - 1, area.min_col - 1
        for row, column in product(range(top, area.max_row), range(left, area.max_col)):
            rows[row][column] = rows[top][left]
    return enumerate(rows, 1)
