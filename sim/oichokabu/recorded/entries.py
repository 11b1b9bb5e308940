"""A record's rows, from a sheet or a DataFrame, each read for what it says."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, product
from pathlib import Path
from typing import Any

import pandas as pd

from oichokabu.game.cards import Cards
from oichokabu.inputs.errors import InputError, listed, shown, suggestion, warn
from oichokabu.inputs.files import user_path
from oichokabu.inputs.sheets.columns import NOTE, Columns, find_list, heading, listing
from oichokabu.inputs.sheets.sheet import Headed, Line, Sheet, check_rows, lines_named
from oichokabu.output.text import Phrase
from oichokabu.recorded import cells as words
from oichokabu.recorded.cells import COLUMNS, LOG_COLUMNS, RoundError, cards_in, whole_column

MAX_ROWS = 500_000

Source = str | os.PathLike[str] | pd.DataFrame

_NUMBERED = re.compile("#[0-9]+")


@dataclass(slots=True)
class Entry:
    """One row. A card or column that it does not give is 0, or missing from its tuple."""

    line: int
    round: str = ""
    seat: str = ""
    field: Cards = ()
    column: int = 0
    taken: tuple[int, ...] = ()
    seen: Cards = ()
    hand: Cards = ()
    dealer: Cards = ()
    stake: float | None = None
    net: float | None = None
    # Of a simulation's log, which has every card of the round. The last two are by column.
    round_of_deck: int = 1
    burnt: Cards = ()
    second: Cards = ()
    third: Cards = ()
    fault: Phrase | str = ""


def source_name(source: Source) -> Path:
    return Path("DataFrame") if isinstance(source, pd.DataFrame) else user_path(source)


def read_entries(source: Source, encoding: str, columns: int) -> list[Entry]:
    """`columns` is how many the table has."""
    framed = _frame_lines(source) if isinstance(source, pd.DataFrame) else None
    sheet = Sheet(source_name(source), encoding, cells=framed, most_rows=MAX_ROWS)
    headed, known = _header(sheet)
    marks = ".," if headed.separator.startswith(";") else "."
    entries, worded, above = list[Entry](), set(), dict[str, str]()
    for line, cells, fault in listing(sheet, _with_numbered(headed), known, strict=False).rows:
        if not any(whole_column(name) in ("hand", "dealer", "field") for name in cells):
            if not cells.get("round", "").isdigit():  # such as a line of totals
                sheet.leave_unread(line, ", ".join(cells.values()))
                continue
            if len(cells) == 1:  # numbered ahead, and never played
                continue
        above = cells = {k: above.get(k, "-") if v in words.DITTO else v for k, v in cells.items()}
        if words.is_outcome_word(cells.get("net", "")):
            worded.add(line)
            del cells["net"]
        entries.append(entry_of(line, cells, columns, marks))
        entries[-1].fault = fault or entries[-1].fault
    _read_zeros(entries)
    spelled = sheet.spellings()
    for entry in entries:
        entry.seat = spelled.get(entry.seat, entry.seat).removeprefix("'")
    if worded:
        warn(
            "{path}: {lines} has a word for its net, which is not read. The net is worked out "
            "from the cards.",
            path=sheet.path,
            lines=lines_named(worded),
        )
    sheet.warn_of_unread()
    return entries


def entry_of(line: int, cells: Mapping[str, str], columns: int, decimal_marks: str = ".") -> Entry:
    label = re.sub(
        r"^(?:#|round |r|第)?([0-9]+)(?:\.0?|局目?|回[目戦]?)?$", r"\1", cells.get("round", "")
    )
    entry = Entry(line, label, cells.get("seat", ""))
    for name, cell in cells.items():
        try:
            _fill_in(entry, name, cell, columns, decimal_marks)
        except RoundError as error:
            entry.fault = entry.fault or error.what
    return entry


def _fill_in(entry: Entry, name: str, cell: str, columns: int, decimal_marks: str) -> None:
    if (whole := whole_column(name)) != name:
        at, before = int(name[len(whole) + 1 :]) - 1, getattr(entry, whole)
        if cards := cards_in(whole, cell):
            if len(cards) > 1:
                raise RoundError("not_one_card", column=name, cell=shown(cell))
            padded = before + (0,) * (at - len(before))
            setattr(entry, whole, padded[:at] + cards + padded[at + 1 :])
    elif name in ("field", "seen", "hand", "dealer", "burnt"):
        setattr(entry, name, cards_in(name, cell))
    elif name in ("stake", "net"):
        setattr(entry, name, words.points_in(name, cell, decimal_marks))
    elif name == "round_of_deck":
        entry.round_of_deck = int(words.points_in(name, cell, decimal_marks) or 1)
    elif name == "taken":
        entry.taken = words.columns_in(name, cell, columns)
    elif name == "column":
        if len(backed := words.columns_in(name, cell, columns)) > 1:
            raise RoundError("several_columns", cell=shown(cell))
        entry.column = sum(backed)


def _read_zeros(entries: Sequence[Entry]) -> None:
    """A 0 is a ten if it ever stands where a card must. Otherwise, beside a 10, it is no card."""
    names = "field", "seen", "hand", "dealer"
    having = [each for each in entries if any(words.ZERO in getattr(each, k) for k in names)]
    is_ten = any(
        words.ZERO in (*each.field, *each.seen, *each.hand[:2], *each.dealer[:2]) for each in having
    )
    is_none = having and any(10 in each.field + each.hand + each.dealer for each in entries)
    for entry, name in product(having, names):
        cards = (each if each != words.ZERO else 10 * is_ten for each in getattr(entry, name))
        setattr(entry, name, tuple(filter(None, cards)))
        if not (is_ten or is_none):
            entry.fault = entry.fault or Phrase("record.zero")


def _header(sheet: Sheet) -> tuple[Headed, Columns]:
    """People keep dates and balances beside their cards, so other columns get only a warning."""
    usual = (*COLUMNS, "hand_1", "hand_2", "dealer_1", "dealer_2")
    headed = find_list(sheet, Columns(usual, "hand", words.column_named, _read))
    if headed is None:
        raise InputError(
            "there is no header. Start with a row that names hand and dealer, and any of: "
            "{others}.",
            others=listed(each for each in COLUMNS if each not in ("hand", "dealer")),
        )
    typed = [heading(cell) for cell in headed.header.cells]
    sure = {whole_column(words.column_named(each, COLUMNS)) for each in typed}
    names = {each: words.column_named(each, sure) for each in typed}
    if "field_card" in names and "hand" in names.values():  # then it is no part of the hand
        names["field_card"] = "field"
    if "hand_2" in names.values() and "hand_1" not in names.values():
        names = {k: "hand_1" if each == "field" else each for k, each in names.items()}
    read = [
        name
        for name in names.values()
        if name in (*COLUMNS, "round_of_deck", "burnt")
        or (whole_column(name) != name and whole_column(name) in (*COLUMNS, *LOG_COLUMNS))
    ]
    unread = [k for k, name in names.items() if name not in (*read, NOTE, "")]
    wholes = set(map(whole_column, read))
    for needed in ("hand", "dealer"):
        if needed not in wholes:
            raise InputError(
                "there is no {needed} column. The headings are {headings}. Call the player's cards "
                "hand, and the dealer's cards dealer.",
                needed=needed,
                headings=listed(map(shown, headed.header.filled), "and"),
            )
    for each in unread:
        if "round_of_deck" not in wholes or each not in words.DERIVED.split():
            warn(
                "{path}: the column {name} is not read. {suggestion}",
                path=sheet.path,
                name=shown(each),
                suggestion=suggestion(each, [*COLUMNS, NOTE]),
            )
    named = {k: f"unread {k}" if k in unread else name for k, name in names.items()}
    known = [name for name in named.values() if name not in (NOTE, "")]
    answer = next(name for name in read if whole_column(name) == "hand")
    return headed, Columns(known, answer, lambda each: named.get(each, each), _read)


def _read(name: str, cell: str) -> None:
    """Whether a line is a row, as against a title or a remark."""
    entry = entry_of(0, {name: cell}, 5)
    if (
        not cell
        or entry.fault
        or name.startswith("unread")
        or (name == "round" and not entry.round.isdigit())
    ):
        raise InputError(cell)


def _with_numbered(headed: Headed) -> Headed:
    """Rounds that are numbered #1, #2 and so on from the start are no comments."""
    with suppress(StopIteration):
        lines = chain([first := next(headed.below)], headed.below)
        if not _NUMBERED.fullmatch(first.filled[0]):
            return headed._replace(below=lines)
        return headed._replace(
            below=(
                Line(number, [each[bool(_NUMBERED.fullmatch(each)) :] for each in cells])
                for number, cells in lines
            )
        )
    return headed


def _frame_lines(frame: pd.DataFrame) -> Iterator[tuple[int, list[str]]]:
    """Numbered as in its CSV file, where the header is line 1."""
    check_rows(len(frame), MAX_ROWS)
    frame = frame.reset_index(drop=not any(frame.index.names))
    yield 1, [str(each) for each in frame.columns]
    texts: dict[Any, str] = {}  # so that equal cells share their memory
    for number, row in enumerate(frame.itertuples(index=False, name=None), 2):
        yield number, [texts.setdefault(text := _as_cell(each), text) for each in row]


def _as_cell(value: Any) -> str:
    if pd.api.types.is_list_like(value):
        return " ".join(map(_as_cell, value))
    return "" if pd.isna(value) else str(value).removesuffix(".0" * isinstance(value, float))
