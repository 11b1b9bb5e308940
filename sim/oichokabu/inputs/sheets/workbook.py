"""The filled cells of a workbook's first sheet."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any

from oichokabu.inputs.errors import InputError, shown, warn
from oichokabu.inputs.files import read_bytes

MAX_WORKBOOK_MEGABYTES = 8
MAX_UNPACKED_MEGABYTES = 256
MAX_WORKBOOK_CELLS = 2_000_000

_VALUE = re.compile(rb"</(?:\w+:)?(?:v|is)>")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_NEVER_WORKED_OUT = re.compile(rb'fullCalcOnLoad="(?:1|true)"')

Cells = dict[tuple[int, int], str]  # by row and column, from 1


def workbook_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row that has a filled cell, with its number."""
    content = read_bytes(path, megabytes=MAX_WORKBOOK_MEGABYTES)
    with _as_workbook():
        has_formulas, by_script = _glance(content)
        sheet, *others = _sheets(content, values=True)
        typed = _sheets(content, values=False)[0] if has_formulas else None
    if typed is not None:
        _check_formulas(typed, sheet, zero_is_none=by_script)
    if any(_filled(each) for each in others):
        warn("{path}: only the first sheet, {title}, is read.", path=path, title=shown(sheet.title))
    rows: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), text in _with_merged(_filled(sheet), sheet).items():
        rows[row][column] = text
    for row, cells in sorted(rows.items()):
        yield row, [cells.get(column, "") for column in range(1, max(cells) + 1)]


@contextmanager
def _as_workbook() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception:  # openpyxl raises whatever its zip and XML readers do
        raise InputError("the file is not an Excel workbook. Save it as .xlsx or CSV.") from None


def _glance(content: bytes) -> tuple[bool, bool]:
    """Whether it has formulas, and whether no spreadsheet has worked them out.

    The size is checked here, because to load a large workbook takes a minute and a gigabyte.
    """
    archive, cells, has_formulas = zipfile.ZipFile(io.BytesIO(content)), 0, False
    unpacked = sum(each.file_size for each in archive.infolist())
    _check_size(unpacked > MAX_UNPACKED_MEGABYTES * 2**20)
    for name in filter(lambda name: "worksheets/" in name, archive.namelist()):
        with archive.open(name) as part:
            while block := part.read(2**22):
                cells += len(_VALUE.findall(block))
                has_formulas |= bool(_FORMULA.search(block))
                _check_size(cells > MAX_WORKBOOK_CELLS)
    books = (archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml"))
    return has_formulas, any(map(_NEVER_WORKED_OUT.search, books))


def _check_size(too_large: bool) -> None:
    if too_large:
        raise InputError(
            "the workbook is past the limit of {cells:,} filled cells, or {megabytes} MB unpacked. "
            "Use CSV.",
            cells=MAX_WORKBOOK_CELLS,
            megabytes=MAX_UNPACKED_MEGABYTES,
        )


def _sheets(content: bytes, *, values: bool) -> list[Any]:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # about styles and the like, never read here
        return list(load_workbook(io.BytesIO(content), data_only=values).worksheets)


def _stored_cells(sheet: Any) -> list[Any]:
    """Every public way would make each cell up to the last coloured one, and there can be 10¹⁰."""
    return list(sheet._cells.values())


def _filled(sheet: Any) -> Cells:
    cells = (each for each in _stored_cells(sheet) if each.value is not None)
    return {(each.row, each.column): str(each.value) for each in cells}


def _check_formulas(typed: Any, worked_out: Any, *, zero_is_none: bool) -> None:
    """A script stores no value for a formula, or stores 0. An empty text has the type `str`."""
    for formula in (each for each in _stored_cells(typed) if each.data_type == "f"):
        cell = worked_out[formula.coordinate]
        if (cell.value is None and cell.data_type != "str") or (zero_is_none and cell.value == 0):
            raise InputError(
                "cell {cell}: its formula has no stored value. Open the workbook in a spreadsheet "
                "and save it, or type the value.",
                cell=formula.coordinate,
            )


def _with_merged(cells: Cells, sheet: Any) -> Cells:
    """An empty cell matches anything, so a merged one must speak for all that it covers."""
    for area in sheet.merged_cells.ranges:
        if text := cells.get((area.min_row, area.min_col)):
            rows, columns = (
                range(area.min_row, area.max_row + 1),
                range(area.min_col, area.max_col + 1),
            )
            cells |= dict.fromkeys(product(rows, columns), text)
    return cells
