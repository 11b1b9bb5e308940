"""A chart that lists one choice to a row, under a header."""

from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice

from oichokabu.inputs.errors import InputError, listed, on_line, shown, suggestion
from oichokabu.policy.charts.cells import COLUMNS, DRAW, NOTE, heading, is_value
from oichokabu.policy.charts.sheet import HEADER_WITHIN_ROWS, Chart, Reading, Record, Row
from oichokabu.policy.space import Space


def listed_chart(readings: list[Reading], space: Space) -> Chart:
    """The header is the early row that names the most columns."""
    offered = [*space.view_fields, DRAW]
    best, reading, header_line, header = 0, readings[0], 0, []
    for candidate in (each for each in readings if not each.spaced):
        for line, cells in islice(candidate.glance(), HEADER_WITHIN_ROWS):
            names = [heading(cell, space.side) for cell in cells]
            # Near misses count, so that a misspelt header is still found and can be corrected.
            score = len(
                {hit for name in names for hit in get_close_matches(name, COLUMNS, 1, 0.75)}
            )
            if score > best or (score == best and line < header_line):
                best, reading, header_line, header = score, candidate, line, names
    if not best:
        raise InputError(
            "there is no header. Start with a row that names some of: {offered}. Or, for a grid, "
            "start with total and then the cards across.",
            offered=listed(offered),
        )
    with on_line(header_line):
        _check_header(header, offered)

    records = reading.records()
    for line, cells in records:
        if line == header_line:
            break
        above = {name: cell for name, cell in zip(header, cells, strict=False) if cell}
        if len(above) > 1 and DRAW in above and all(map(is_value, above, above.values())):
            with on_line(line):
                raise InputError("this row is above the header. Move the header up.")
    return Chart([name for name in header if name in COLUMNS], _rows(records, header))


def _check_header(header: list[str], offered: list[str]) -> None:
    for name in filter(None, header):
        if name not in (*COLUMNS, NOTE):
            raise InputError(
                "unknown column {name}. {suggestion}",
                name=shown(name),
                suggestion=suggestion(name, [*offered, NOTE]),
            )
        if header.count(name) > 1 and name != NOTE:
            raise InputError("the column {name} is there twice. Keep one.", name=name)
    if DRAW not in header:
        raise InputError("there is no draw column. Add one, holding draw, stand or a chance.")


def _rows(records: Iterator[Record], header: list[str]) -> Iterator[Row]:
    for line, cells in records:
        filled = {}
        for at, cell in enumerate(cells):
            name = header[at] if at < len(header) else ""
            if cell and not name:
                with on_line(line):
                    raise InputError(
                        "{cell} is under no heading. Take it out, or head its column "
                        "note. Between commas, write decimals with a point: 0.5.",
                        cell=shown(cell),
                    )
            if cell and name != NOTE:
                filled[name] = cell
        if filled:
            yield Row(line, filled)
