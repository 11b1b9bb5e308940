"""A sheet that lists one thing to a row, under named columns."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import NamedTuple

from oichokabu.inputs.errors import InputError, line_name, on_line, shown, suggestion, warn
from oichokabu.inputs.sheets.sheet import SPACES, Headed, Line, Sheet

NOTE = "note"
# Any other heading could be a misspelt condition, which must not be ignored.
_NOTES = {
    NOTE,
    "notes",
    "comment",
    "comments",
    "remark",
    "remarks",
    "memo",
    "メモ",
    "備考",
    "注",
    "#",
}
# 1,000 or 0,5, typed in a file whose cells are separated by commas.
_SPILT = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}|0,[0-9]+")


class Row(NamedTuple):
    """Its filled cells, by column. `fault` says why they may not be under the right ones."""

    line: int
    cells: dict[str, str]
    fault: str = ""


class Listing(NamedTuple):
    columns: list[str]
    rows: Iterable[Row]
    separator: str = ""


class Columns(NamedTuple):
    """What one kind of sheet may hold. Every row has an `answer`, and the rest say when."""

    known: Sequence[str]
    answer: str
    named: Callable[[str], str]  # the column that a `heading` stands for
    read: Callable[[str, str], object]  # a column's cell, or an `InputError`

    def fits(self, name: str, cell: str) -> bool:
        if name in self.known:
            with suppress(InputError):
                self.read(name, cell)
                return True
        return False

    def names(self, line: Line) -> list[str]:
        return [self.named(heading(cell)) for cell in line.cells]


def heading(cell: str) -> str:
    """In one spelling: `Dealer's card?` is `dealer_card`."""
    name = re.sub(r"(['’]s)?[\s_の-]+", "_", cell.rstrip("?: "))
    return NOTE if name in _NOTES else name


def find_list(sheet: Sheet, columns: Columns) -> Headed | None:
    """The header is the early row that names the most columns."""

    def score(line: Line, separator: str) -> float:
        names = set(columns.names(line)) - {""}
        if separator == SPACES:  # or a sentence could pass for one
            return len(names) - 0.5 if columns.answer in names and names <= {*columns.known} else 0
        # Near misses count, so that a misspelt header is still found and can be corrected.
        hits = {hit for name in names for hit in get_close_matches(name, columns.known, 1, 0.75)}
        return len(hits) and len(hits) + 0.25 * (NOTE in names)

    return sheet.headed(score)


def listing(sheet: Sheet, headed: Headed, columns: Columns, *, strict: bool = True) -> Listing:
    """Unless it is `strict`, a row that does not fit the header is given with its `fault`."""
    names = columns.names(headed.header)
    with on_line(headed.header.number):
        _check_header(names, columns)
    for line in headed.above:
        number, cells = line
        sheet.remark(line)
        above = {name: cell for name, cell in zip(names, cells, strict=False) if cell}
        above.pop(NOTE, None)
        answer = above.pop(columns.answer, "")
        # A lone word may be a title, even if it could be an answer.
        if columns.fits(columns.answer, answer) and (above or not answer.isalpha()):
            if all(columns.fits(name, cell) for name, cell in above.items()):
                with on_line(number):
                    raise InputError("this row is above the header. Move the header up.")
            sheet.leave_unread(number, ", ".join(filter(None, cells)))
    used = [name for name in names if name in columns.known]
    return Listing(used, _rows(sheet, headed, columns, strict), headed.separator)


def check_all_filled(line: Line, headings: int) -> None:
    """Between spaces, nothing shows which cell was left empty."""
    if len(line.cells) != headings:
        raise InputError(
            "there are {count} cells under {headings} headings. Fill in each, with · where "
            "there is nothing to choose.",
            count=len(line.cells),
            headings=headings,
        )


def _check_header(names: list[str], columns: Columns) -> None:
    for name in filter(None, names):
        if name not in (*columns.known, NOTE):
            raise InputError(
                "unknown column {name}. {suggestion}",
                name=shown(name),
                suggestion=suggestion(name, [*columns.known, NOTE]),
            )
        if names.count(name) > 1 and name != NOTE:
            raise InputError("the column {name} is there twice. Keep one.", name=name)
    if columns.answer not in names:
        raise InputError("there is no {answer} column. Add one.", answer=columns.answer)


def _rows(sheet: Sheet, headed: Headed, columns: Columns, strict: bool) -> Iterator[Row]:
    names = columns.names(headed.header)
    for line in headed.below:
        if line.cells == headed.header.cells:  # as at the top of each printed page
            continue
        if sheet.set_aside(line):
            _warn_if_noted_row(sheet, line, names)
            continue
        if _is_remark(line, names, columns):
            sheet.remark(line)
            sheet.leave_unread(line.number, line.filled[0])
            continue
        if not strict:
            line = _without_remarks(sheet, line, names)
        try:
            if headed.separator == SPACES:
                check_all_filled(line, len(names))
            cells = dict(_named_cells(line, names))
        except InputError as error:
            if strict:
                with on_line(line.number):
                    raise
            yield Row(line.number, dict(zip(names, line.cells, strict=False)), str(error))
            continue
        for at, note in enumerate(line.cells[: len(names)]):
            if note and names[at] == NOTE:
                sheet.remarks.append((line.number, note))
                if (
                    headed.separator == ","
                    and at
                    and _SPILT.fullmatch(f"{line.cells[at - 1]},{note}")
                ):
                    _warn_of_spilt(sheet, line, at)
        if cells:
            yield Row(line.number, cells)


def _without_remarks(sheet: Sheet, line: Line, names: list[str]) -> Line:
    """Words after the last heading. A number there may be a part of the cell before."""
    last = max(at for at, name in enumerate(names) if name) + 1
    words = ", ".join(filter(None, line.cells[last:]))
    if not words or re.search("[0-9]", words):
        return line
    sheet.leave_unread(line.number, words)
    return line._replace(cells=line.cells[:last])


def _warn_if_noted_row(sheet: Sheet, line: Line, names: list[str]) -> None:
    if len({*line.filled}) > 1 and names[line.cells.index(line.filled[0]) :][:1] == [NOTE]:
        warn(
            "{path}: {line} starts with #, so all of it is a comment. If only its note was meant, "
            "take out the #.",
            path=sheet.path,
            line=line_name(line.number),
        )


def _warn_of_spilt(sheet: Sheet, line: Line, at: int) -> None:
    warn(
        "{path}: {line} is read as {number}, with the note {note}. If they are one number, write "
        "it without the comma.",
        path=sheet.path,
        line=line_name(line.number),
        number=line.cells[at - 1],
        note=line.cells[at],
    )


def _is_remark(line: Line, names: list[str], columns: Columns) -> bool:
    """Words alone on a line, which no slip in a row would look like."""
    text, *others = dict.fromkeys(line.filled)  # a merged cell is there several times
    if others or "," in text or len(re.findall(r"[a-z]{2,}|[ぁ-ヿ一-龥]{3}", text)) < 2:
        return False
    name = "".join(names[line.cells.index(text) :][:1])
    return name != NOTE and not columns.fits(name, text)


def _named_cells(line: Line, names: list[str]) -> Iterator[tuple[str, str]]:
    for at, cell in enumerate(line.cells):
        name = names[at] if at < len(names) else ""
        if cell and not name:
            raise InputError(
                "{cell} is under no heading. Take it out, or head its column note. Between "
                "commas, write numbers without one: 0.5 or 1200.",
                cell=shown(cell),
            )
        if cell not in ("", "·") and name != NOTE:
            yield name, cell
