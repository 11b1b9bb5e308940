"""The file of his rounds. Nobody can play them again, so it is added to and never replaced."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.files import read_text
from oichokabu.inputs.sheets.sheet import MAX_TEXT_MEGABYTES
from oichokabu.output.csv_files import kept_as_text
from oichokabu.output.paths import writing
from oichokabu.recorded.writing import COLUMNS, Cells

_HEADER = ",".join(COLUMNS)


class Log:
    def __init__(self, path: Path) -> None:
        self._path, self._rounds, old = path, 0, ""
        if path.is_file():
            with located(path):
                old = read_text(path, megabytes=MAX_TEXT_MEGABYTES, remedy="")
                if old and old.splitlines()[0] != _HEADER:
                    raise InputError(
                        "that file is there already, and is no log of play's. Name another."
                    )
        numbers = (line.partition(",")[0] for line in old.splitlines())
        self._rounds = max((int(each) for each in numbers if each.isdecimal()), default=0)
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        self._opening = "\n" * (not old.endswith("\n")) if old else f"{_HEADER}\n"
        self._is_new = not old

    def add(self, rows: Iterable[Cells]) -> None:
        """One round, numbered on from those that the file has."""
        self._rounds += 1
        lines = io.StringIO()
        csv.DictWriter(lines, COLUMNS, lineterminator="\n").writerows(
            row | {"round": str(self._rounds), "seat": kept_as_text(row["seat"])} for row in rows
        )
        added = self._opening + lines.getvalue()
        # Excel reads UTF-8 only after a byte-order mark, which plain ASCII does better without.
        encoding = "utf-8-sig" if self._is_new and not added.isascii() else "utf-8"
        with writing(self._path), self._path.open("ab") as file:
            file.write(added.encode(encoding))
        self._opening, self._is_new = "", False
