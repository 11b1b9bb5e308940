"""A chart laid out as a grid, unfolded into one row for each cell."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.views import OWN_CARDS
from oichokabu.inputs.errors import InputError, listed, located, on_line, shown, suggestion, warn
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import whole_number
from oichokabu.policy.charts.cells import (
    COLUMNS,
    DRAW,
    NOTE,
    PLAYER_TOTAL,
    heading,
    is_value,
    values,
)
from oichokabu.policy.charts.sheet import HEADER_WITHIN_ROWS, Chart, Reading, Record, Row
from oichokabu.policy.space import Space

HAND = "hand"  # down the side: totals, or a side's own two cards
_HAND_WORDS = (HAND, "player_hand", "手", "手札", "子_手")
_BLANKS = ("", "·", "-", ".")
_BETWEEN_AXES = re.compile(r" ?(?:[\\/¥×]|\bvs\b\.?) ?")
_PAIR = re.compile(r"(\d+) ?[-+] ?(\d+)(?: ?= ?(\d))?")


class Header(NamedTuple):
    """`across` is by position in the line, and `over` is the one text in the line above."""

    line: int
    at: int
    corner: str
    across: dict[int, str]
    over: str


def grid_chart(readings: list[Reading], space: Space, path: object) -> Chart | None:
    """None if the file is no grid."""
    found = [(header, each) for each in readings if (header := _header(each))]
    if not found or any(_heads_a_list(each, space) for each in readings if not each.spaced):
        return None
    header, reading = min(found, key=lambda each: each[0].line)
    body = [
        each for each in reading.records() if each.line > header.line and not _is_note(each, header)
    ]
    with on_line(header.line):
        down, across = _axes(header, space)
        _check_each_once(across, list(header.across.values()))
    own = OWN_CARDS[space.side]
    rows = list(_cells(header, body, across, spaced=reading.spaced))
    rows = _by_hand(rows, down, own) if down in (HAND, "total") else _renamed(rows, down)
    names = list(dict.fromkeys(name for row in rows for name in row.cells))
    if "total" in names or {*own} <= {*names} or not _holds_totals(rows):
        return Chart(names, rows)
    if any(row.cells[DRAW].endswith("*") for row in rows):
        warn(
            "{path}: a starred total is played as it stands. The CSV chart has its exceptions.",
            path=path,
        )
    return Chart([*names, "total"], [each for row in rows for each in _standing_from(row)])


def _is_label(cell: str) -> bool:
    return not cell.endswith(",") and is_value("player_third", cell)


def _heads_a_list(reading: Reading, space: Space) -> bool:
    for _, cells in islice(reading.glance(), HEADER_WITHIN_ROWS):
        names = {heading(cell, space.side) for cell in cells}
        if DRAW in names and len(names & {*COLUMNS, NOTE}) > 1:
            return True
    return False


def _header(reading: Reading) -> Header | None:
    """The first line with a corner and then cards."""
    over: set[str] = set()
    for line, cells in islice(reading.glance(), HEADER_WITHIN_ROWS):
        words = list(takewhile(lambda cell: not _is_label(cell), cells))
        labels = cells[len(words) :]
        if reading.spaced:
            words = [" ".join(words)]
        across = {at: cell for at, cell in enumerate(labels, len(words)) if cell}
        # Or a row of a list, or of a grid with no header, would pass for one.
        cards = Counter(each for each in across.values() if each not in ("s", "n"))
        enough = len(cards) > (1 if any(words) else 2) and max(cards.values()) < 3
        if words and enough and all(map(_is_label, across.values())):
            title = next(iter(over)) if len(over) == 1 else ""
            return Header(line, len(words) - 1, words[-1], across, title)
        over = {*cells[1:]} - {""}
    return None


def _is_note(record: Record, header: Header) -> bool:
    """A key or a remark, and not a row with a slip in it."""
    side = "".join(record.cells[header.at : header.at + 1])
    marks = [cell for cell in record.cells[header.at + 1 :] if is_value(DRAW, cell)]
    return not (_is_label(side) or _PAIR.fullmatch(side)) and 2 * len(marks) < len(header.across)


def _axes(header: Header, space: Space) -> tuple[str, str]:
    """What runs down and across. The corner names both, or enough to leave one usual reading."""
    offered = [HAND, *(name for name in space.view_fields if name != "other_field")]
    known = [*offered, *COLUMNS[:-1]]

    def named(text: str) -> str:
        name = heading(text.strip("↓→ "), space.side)
        return HAND if name in _HAND_WORDS else name

    down, across = map(named, [*_BETWEEN_AXES.split(header.corner, 1), ""][:2])
    if across in ("", "player", "子"):
        across = named(header.over) if named(header.over) in known else ""
    for name in filter(None, (down, across)):
        if name not in known:
            raise InputError(
                "the corner cell: {name} is not known. {suggestion}",
                name=shown(name),
                suggestion=suggestion(name, offered),
            )
    if down and across and down != across:
        return down, "total" if across == HAND else across

    labels = [each for cell in header.across.values() for each in values("player_third", cell)]
    if space.side == "dealer":
        crosses = ["player_third"] + ["field_card"] * (None not in labels and down != "field_card")
        if space.rules.player.second_card == "open" and None not in labels:
            crosses.append(PLAYER_TOTAL)
        usual = [(down or "total", each) for each in crosses]
        sure = len(usual) == 1
    else:
        is_open = space.rules.dealer.first_card == "open"
        by_total = [(down or "total", "dealer_first"), (down or "total", "field_card")]
        by_card = [("field_card", "player_second"), ("field_card", "dealer_first")]
        usual = {"": [by_total[0], by_card[0]], "field_card": by_card}.get(down, by_total)
        sure = down == "field_card" if not is_open else down in ("total", HAND)
        usual = [("dealer_first", "total")] if down == "dealer_first" else usual
    if sure:
        return usual[0]
    corners = listed(f"{one}\\{other}" for one, other in usual)
    hidden = space.axes["dealer_first"] == (None,) and "dealer_first" in corners
    raise InputError(
        "this grid can be read in more than one way. Say what runs down and across, by writing "
        "{corners} in its corner cell.{hidden}",
        corners=corners,
        hidden=say(" These rules hide dealer_first. --set dealer.first_card=open shows it.")
        * hidden,
    )


def _check_each_once(name: str, labels: list[str]) -> None:
    counts = Counter(each for label in labels for each in values(name, label))
    if twice := [each for each, times in counts.items() if times > 1]:
        zero = say(" 0 is the ten: write none for a player who stood.") * (
            twice == [10] and name == "player_third"
        )
        raise InputError(
            "{name} {twice} is there twice. Keep one, and one grid to a file.{zero}",
            name=name,
            twice=twice[0],
            zero=zero,
        )


def _cells(header: Header, body: list[Record], across: str, *, spaced: bool) -> Iterator[Row]:
    """What runs down is left under the name `HAND`."""
    seen = set()
    for line, cells in body:
        with on_line(line):
            if not (side := cells[header.at]):
                raise InputError("this row has no heading. Write one in its first cell.")
            if side in seen:
                raise InputError(
                    "{side} is there twice. Keep one grid to a file.", side=shown(side)
                )
            if spaced and len(cells) != len(header.across) + 1:
                raise InputError(
                    "there are {count} cells under {headings} headings. Fill in each, with · where "
                    "there is nothing to choose.",
                    count=len(cells) - 1,
                    headings=len(header.across),
                )
            seen.add(side)
        for at, cell in enumerate(cells[header.at + 1 :], header.at + 1):
            if cell in _BLANKS:
                continue
            if at not in header.across:
                with on_line(line):
                    raise InputError(
                        "{cell} is under no heading. Take it out.",
                        cell=shown(cell),
                    )
            yield Row(line, {HAND: side, across: header.across[at], DRAW: cell})


def _renamed(rows: list[Row], down: str) -> list[Row]:
    if down != HAND:
        _check_each_once(down, list({row.cells[HAND] for row in rows}))
    return [Row(line, {down: cells.pop(HAND), **cells}) for line, cells in rows]


def _by_hand(rows: list[Row], down: str, own: tuple[str, str]) -> list[Row]:
    """Totals, and then pairs. A pair serves for both orders, unless both are there."""
    totals, pairs, mirrored = [], [], []
    for line, cells in rows:
        found = _PAIR.fullmatch(cells[HAND])
        if not found or (not found[3] and int(found[1]) < int(found[2]) < 10):
            if found and down == HAND and int(found[1]) in CARD_VALUES:
                with on_line(line):
                    raise InputError(
                        "{found} can be two cards or a range of totals. Write {found} = "
                        "{total} for the cards, or total in the corner cell for ranges.",
                        found=found[0],
                        total=(int(found[1]) + int(found[2])) % 10,
                    )
            totals.append(Row(line, cells))
        elif not found[3] and down != HAND:
            with on_line(line):
                raise InputError(
                    "{found} is no range of totals. For two cards, write {found} = {total}.",
                    found=found[0],
                    total=(int(found[1]) + int(found[2])) % 10,
                )
        else:
            del cells[HAND]
            cells |= {"total": found[3]} if found[3] else {}
            pairs.append(Row(line, cells | {own[0]: found[1], own[1]: found[2]}))
            mirrored.append(Row(line, cells | {own[0]: found[2], own[1]: found[1]}))
    return [*_renamed(totals, "total"), *mirrored, *pairs]


def _holds_totals(rows: list[Row]) -> bool:
    """Whether the cells are totals to stand from. Some must be neither a choice nor a chance."""
    return any(re.fullmatch(r"[2-9]|10|\d+ ?\*", row.cells[DRAW]) for row in rows)


def _standing_from(row: Row) -> Iterator[Row]:
    with on_line(row.line), located(say("the total to stand from")):
        total = whole_number(row.cells[DRAW].rstrip("* "), 0, 10)
    yield Row(row.line, row.cells | {DRAW: "stand"})
    if total:
        yield Row(row.line, row.cells | {DRAW: "draw", "total": f"<={total - 1}"})
