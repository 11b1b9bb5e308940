"""A CSV file as spreadsheets save it: find the header, and give the rows below it."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from oichokabu.inputs.errors import InputError, listed, located, shown, suggestion
from oichokabu.inputs.files import read_text
from oichokabu.inputs.typed import keyword

MAX_CHART_MEGABYTES = 64
# Any other heading could be a misspelt condition, and ignoring that would change the policy.
NOTE_COLUMNS = ("note", "notes", "comment", "comments", "remark", "remarks", "memo", "メモ", "備考")

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_ROWS = 30
_ENCODING_REMEDY = (
    "Save it as CSV UTF-8, or name its encoding with --encoding "
    "(cp932 for Japanese Excel, cp1252 for Western Excel, utf-16 for Unicode Text)."
)


class Row(NamedTuple):
    """A row's line in the file, and its filled cells by column name, folded as keywords."""

    line: int
    cells: dict[str, str]


class Sheet(NamedTuple):
    columns: list[str]
    above_header: list[Row]
    rows: Iterator[Row]


def read_sheet(
    path: Path, encoding: str, known: Collection[str], offered: Collection[str]
) -> Sheet:
    """Read a sheet whose header is the early row that names the most `known` columns.

    Messages name only the `offered` ones.
    """
    text = read_text(
        path, megabytes=MAX_CHART_MEGABYTES, encoding=encoding, remedy=_ENCODING_REMEDY
    )
    # A Japanese keyboard's commas and semicolons separate cells like any others.
    text = text.translate(str.maketrans("，、；", ",,;"))
    best, delimiter, header_line, header = 0, ",", 0, []
    for candidate in _DELIMITERS:
        for line, cells in islice(_records(text, candidate, strict=False), _HEADER_WITHIN_ROWS):
            names = [re.sub(r"[\s_-]+", "_", cell) for cell in cells]
            # Near misses count, so that a misspelt header is still found and can be corrected.
            score = len({hit for name in names for hit in get_close_matches(name, known, 1, 0.75)})
            if score > best or (score == best and line < header_line):
                best, delimiter, header_line, header = score, candidate, line, names
    if not best:
        raise InputError(
            f"there is no header. Start with a row that names some of: {listed(offered)}."
        )
    with located(f"line {header_line}"):
        _check_header(header, known, offered)

    records = _records(text, delimiter, strict=True)
    above = []
    for line, cells in records:
        if line == header_line:
            break
        above.append(Row(line, dict(zip(header, cells, strict=False))))
    return Sheet([name for name in header if name in known], above, _rows(records, header))


def _records(text: str, delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """The rows that are neither blank nor comments, each with the line that it starts on."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line, lines = 1, text.split("\n") if strict else []
    try:
        for record in reader:
            cells = [keyword(cell) for cell in record]
            if reader.line_num > line and "".join(lines[line - 1 : reader.line_num]).count('"') % 2:
                raise InputError(f"line {line}: a quote is never closed. Close it or take it out.")
            if any(cells) and not re.match(r"#(?![a-z/0]+[!?]|n/a)", cells[0]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: not CSV ({error}). Save the chart as CSV.") from None


def _check_header(header: list[str], known: Collection[str], offered: Collection[str]) -> None:
    for name in filter(None, header):
        if name not in known and name not in NOTE_COLUMNS:
            raise InputError(
                f"unknown column {shown(name)}. {suggestion(name, [*offered, 'note'])}"
            )
        if header.count(name) > 1:
            raise InputError(f"the column {name} is there twice. Keep one.")


def _rows(records: Iterator[tuple[int, list[str]]], header: list[str]) -> Iterator[Row]:
    for line, cells in records:
        filled = {}
        for at, cell in enumerate(cells):
            name = header[at] if at < len(header) else ""
            if cell and not name:
                raise InputError(
                    f"line {line}: {shown(cell)} is under no heading. Take it out, or head its "
                    "column note. Between commas, write decimals with a point: 0.5."
                )
            if cell and name not in NOTE_COLUMNS:
                filled[name] = cell
        if filled:
            yield Row(line, filled)
