"""A file as lines of cells, parted as its own header is."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from oichokabu.inputs.errors import InputError, line_name, on_line, shown, warn
from oichokabu.inputs.files import read_text
from oichokabu.inputs.messages import say
from oichokabu.inputs.sheets.workbook import workbook_rows
from oichokabu.inputs.typed import keyword

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
MAX_TEXT_MEGABYTES = 64
HEADER_WITHIN_ROWS = 30

SPACES, CELLS = " ", ""
# A header that was typed on a Japanese keyboard may mix its marks with plain ones.
_ALIKE = {",": ",，、", ";": ";；"}
_SEPARATORS = (*",;\t|，、；", *_ALIKE.values(), SPACES)
_ENCODING_REMEDY = (
    "Save it as CSV UTF-8 or .xlsx, or name its encoding with --encoding "
    "(cp932 for Japanese Excel, cp1252 for Western Excel, utf-16 for Unicode Text)."
)

_FILLED = re.compile(r"^[^\w\n]*\w", re.MULTILINE)

RawLines = Iterable[tuple[int, list[str]]]


class Line(NamedTuple):
    """The number of the line that it starts on, and its cells, folded as keywords."""

    number: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_comment(self) -> bool:
        """A spreadsheet's errors, such as #REF!, are not."""
        return bool(re.match(r"#(?![a-z/0]+[!?]|n/a)", self.filled[0]))


class Headed(NamedTuple):
    """A sheet whose header has been found. `separator` is `CELLS` in a workbook."""

    above: list[Line]
    header: Line
    below: Iterator[Line]
    separator: str


class Sheet:
    """It notes the cells that a reader leaves unread, so that none is lost in silence.

    `remarks` has the titles, comments and notes that were met, each with its line. Given `cells`,
    it reads no file, and `path` only names it.
    """

    def __init__(
        self, path: Path, encoding: str, *, cells: RawLines | None = None, most_rows: int = 0
    ) -> None:
        self.path, self._unread = path, list[tuple[int, str]]()
        self.remarks: list[tuple[int, str]] = []
        self._folded: dict[str, str] = {}  # a long sheet has few different cells
        self._readings: dict[str, Callable[[bool], RawLines]]
        if cells is not None or path.suffix.casefold() == ".xlsx":
            rows = list(workbook_rows(path) if cells is None else cells)
            check_rows(len(rows) - 1, most_rows)
            self._readings = {CELLS: lambda _strict: rows}
            return
        remedy = say(_ENCODING_REMEDY)
        text = read_text(path, megabytes=MAX_TEXT_MEGABYTES, encoding=encoding, remedy=remedy)
        if 0 < most_rows < text.count("\n"):
            check_rows(sum(1 for _ in islice(_FILLED.finditer(text), 1, most_rows + 2)), most_rows)
        self._readings = {
            each: partial(_spaced if each == SPACES else _separated, text, each)
            for each in _SEPARATORS
            if each == "," or any(mark in text for mark in each[len(each) > 1 :])
        }

    def headed(self, score: Callable[[Line, str], float]) -> Headed | None:
        """The header is the early line, parted by any one separator, that scores most above 0."""
        scored = [
            (
                score(line, separator) * (separator != SPACES or not line.is_comment),
                -line.number,
                -order,
                separator,
            )
            for order, (separator, read) in enumerate(self._readings.items())
            for line in islice(filter(_may_head, self._kept(read(False))), HEADER_WITHIN_ROWS)
        ]
        best, at, _, separator = max(scored, default=(0, 0, 0, ""))
        if best <= 0:
            return None
        lines, above = self._kept(self._readings[separator](True)), []
        while (header := next(lines)).number < -at:
            above.append(header)
        return Headed(
            [each for each in above if not self.set_aside(each)], header, lines, separator
        )

    def spellings(self) -> dict[str, str]:
        """How each cell that has been read was first typed."""
        return {folded: typed.strip() for typed, folded in reversed(self._folded.items())}

    def set_aside(self, line: Line) -> bool:
        """Whether it is a comment, which is then kept among the remarks."""
        if line.is_comment:
            self.remark(line)
        return line.is_comment

    def remark(self, line: Line) -> None:
        self.remarks.append((line.number, ", ".join(dict.fromkeys(line.filled))))

    def leave_unread(self, line: int, text: str) -> None:
        self._unread.append((line, text))

    def warn_of_unread(self) -> None:
        if self._unread:
            _, text = min(self._unread)
            lines = lines_named({line for line, _ in self._unread})
            warn(
                "{path}: {lines} has text that is not read: {text}. If it is a remark, start its "
                "line with #.",
                path=self.path,
                lines=lines,
                text=shown(text),
            )

    def _kept(self, lines: RawLines) -> Iterator[Line]:
        """Those that are neither blank, nor lines ruled under a header."""
        folded = self._folded
        for number, typed in lines:
            for cell in typed:
                if cell not in folded:
                    # 、 always lists. Folded to a bare comma, 1、0 would pass for a decimal.
                    folded[cell] = keyword(re.sub("、 *", ", ", cell))
            cells = [folded[cell] for cell in typed]
            if not re.fullmatch(r"[-─━=:+|`]{3,}|", "".join(cells)):
                yield Line(number, cells)


def check_rows(rows: int, most: int) -> None:
    if 0 < most < rows:
        raise InputError("there are more than the limit of {most:,} rows. Split it.", most=most)


def lines_named(lines: set[int]) -> str:
    return line_name(min(lines)) + (
        say(" and {count} more", count=len(lines) - 1) if len(lines) > 1 else ""
    )


def _may_head(line: Line) -> bool:
    """A first column of row numbers may be headed #."""
    return not line.is_comment or line.filled[0] == "#"


def _spaced(text: str, _separator: str, _strict: bool) -> RawLines:
    for number, line in enumerate(text.split("\n"), 1):
        yield number, re.sub(r" ?= ?| (?=\(\d\))", lambda found: found[0].strip(), line).split()


def _separated(text: str, marks: str, strict: bool) -> RawLines:
    """It is not `strict` while a header is looked for, since the marks may be the wrong ones."""
    mark = marks[0]
    lines = text.translate(dict.fromkeys(map(ord, marks), mark)).split("\n")
    reader = csv.reader((each + "\n" for each in lines), delimiter=mark, skipinitialspace=True)
    alike = next((each for each in _ALIKE.values() if mark in each), mark)
    line = 1
    try:
        for cells in reader:
            if strict and reader.line_num > line:
                _check_quotes_close(line, lines[line - 1 : reader.line_num])
            if strict and len(cells) == 1 and '"' not in lines[line - 1]:
                # With none of the header's marks, it was typed with the keyboard's other ones.
                cells = re.split(f"[{alike}]", cells[0])
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        with on_line(line):
            raise InputError("not CSV ({error}). Save it as CSV.", error=error) from None


def _check_quotes_close(number: int, lines: list[str]) -> None:
    if "".join(lines).count('"') % 2:
        with on_line(number):
            raise InputError("a quote is never closed. Close it or take it out.")
