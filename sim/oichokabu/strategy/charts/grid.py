"""A chart laid out as a grid, unfolded into one row for each cell."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from oichokabu.game.views import OWN_CARDS
from oichokabu.inputs.errors import InputError, listed, located, on_line, shown, suggestion, warn
from oichokabu.inputs.messages import say
from oichokabu.inputs.sheets.columns import NOTE, Listing, Row, check_all_filled, heading
from oichokabu.inputs.sheets.ranges import is_date
from oichokabu.inputs.sheets.sheet import SPACES, Headed, Line, Sheet
from oichokabu.inputs.typed import whole_number
from oichokabu.strategy.charts.cells import (
    COLUMNS,
    DRAW,
    PLAYER_TOTAL,
    check_unstarred,
    column_named,
    is_value,
    values,
)
from oichokabu.strategy.charts.key import is_key
from oichokabu.strategy.space import Space

HAND = "hand"  # down the side: totals, or a side's own two cards
_HAND_WORDS = (HAND, "player_hand", "手", "手札", "子_手")
_BLANKS = ("", "·", "-", ".")
_BETWEEN_AXES = re.compile(r" ?(?:[\\/¥×]|\bvs\b\.?) ?")
_CARD = r"(\d+|[at])"
_PAIR = re.compile(rf"{_CARD} ?[-+] ?{_CARD}(?: ?[=(] ?(\d)\)?)?")
_STAND_FROM = re.compile(r"[2-9]|10|\d+ ?\*")


class Header(NamedTuple):
    """Positions are in the line: the corner's is `at`."""

    at: int
    corner: str
    across: dict[int, str]
    notes: set[int]


def find_grid(sheet: Sheet) -> Headed | None:
    """The header is the first line with a corner and then cards, or else mostly cards."""

    def score(line: Line, separator: str) -> float:
        if (header := _header(line, separator)) is None:
            return 0
        labels = list(filter(_is_label, header.across.values()))
        # Or a row of a list, or of a grid with no header, would pass for one.
        cards = Counter(each for each in labels if each not in ("s", "n"))
        surely_a_corner = cards and column_named(heading(header.corner), "player") in COLUMNS[:-1]
        if len(cards) <= (1 if header.corner else 2) or max(cards.values()) > 2:
            return 0.25 * bool(surely_a_corner)
        return (
            1
            if len(labels) == len(header.across)
            else 0.5 * bool(surely_a_corner or len(cards) > len(header.across) / 1.5)
        )

    return sheet.headed(score)


def grid_listing(sheet: Sheet, headed: Headed, space: Space) -> Listing:
    header = _header(headed.header, headed.separator)
    assert header is not None
    over = {*headed.above[-1].cells[1:]} - {""} if headed.above else set()
    with on_line(headed.header.number):
        down, across = _axes(header, over.pop() if len(over) == 1 else "", space)
        _check_each_once(across, list(header.across.values()))
    if not _BETWEEN_AXES.search(header.corner):
        _note_other_axes(sheet, headed.above, header, (down, across), space)
    body = _body(sheet, headed, header, "total" if down == HAND else down, space)
    rows = list(_cells(header, body, across, spaced=headed.separator == SPACES))
    own = OWN_CARDS[space.side]
    rows = _by_hand(rows, down, own) if down in (HAND, "total") else _renamed(rows, down)
    names = list(dict.fromkeys(name for row in rows for name in row.cells))
    if "total" in names or {*own} <= {*names} or not _holds_totals(rows):
        return Listing(names, rows)
    return Listing([*names, "total"], [each for row in rows for each in _standing_from(row)])


def _is_label(cell: str) -> bool:
    return not cell.endswith(",") and (is_value("player_third", cell) or is_date(cell))


def _header(line: Line, separator: str) -> Header | None:
    words = list(takewhile(lambda cell: not _is_label(cell), line.cells))
    labels = line.cells[len(words) :]
    if separator == SPACES:
        words = [" ".join(words)]
    notes = {at for at, cell in enumerate([*words, *labels]) if heading(cell) == NOTE}
    if not (corners := [at for at in range(len(words)) if at not in notes]):
        return None
    across = {at: cell for at, cell in enumerate(labels, len(words)) if cell and at not in notes}
    return Header(corners[-1], words[corners[-1]], across, notes)


def _body(sheet: Sheet, headed: Headed, header: Header, down: str, space: Space) -> list[Line]:
    """The grid's own rows. Whatever else lies under the header is a key, or is reported."""

    def side(line: Line) -> str:
        return "".join(line.cells[header.at : header.at + 1])

    def is_headed(line: Line) -> bool:
        return is_value(down, side(line)) or bool(_PAIR.fullmatch(side(line)))

    def holds_choices(line: Line, least: int) -> bool:
        cells = [
            e for at, e in enumerate(line.cells) if e and at > header.at and at not in header.notes
        ]
        marks = [e for e in cells if is_value(DRAW, e) or _STAND_FROM.fullmatch(e)]
        return len(marks) >= max(least, len(cells) / 2)

    below = [each for each in headed.below if not sheet.set_aside(each)]
    keys = [each for each in headed.above + below if not is_headed(each) and is_key(each)]
    body = []
    for line in keys:
        sheet.remark(line)
    for line in headed.above:
        sheet.remark(line)
        if line not in keys and holds_choices(line, 2 - is_headed(line)):
            with on_line(line.number):
                raise InputError("this row is above the header. Move the header up.")
    for line in (each for each in below if each not in keys):
        is_row = is_headed(line) or holds_choices(line, 1)
        body += [line] * is_row
        noted = (e for at, e in enumerate(line.cells) if at in header.notes or not is_row)
        sheet.remark(line._replace(cells=list(noted)))
        rest = line.cells[: header.at if is_row else None]
        for cell in (each for at, each in enumerate(rest) if each and at not in header.notes):
            if _named(cell, space) not in (HAND, *COLUMNS[:-1]):  # a title down the side
                sheet.leave_unread(
                    line.number, cell if is_row else " ".join(dict.fromkeys(line.filled))
                )
    return body


def _note_other_axes(
    sheet: Sheet, above: list[Line], header: Header, axes: tuple[str, str], space: Space
) -> None:
    """Of words over the columns that were not understood, though they may say what those are."""
    for line in above[-2:]:
        text = " ".join(dict.fromkeys(line.filled))
        over = line is above[-1] and not any(line.cells[: header.at + 1]) and not is_key(line)
        of_field = "field_card" not in axes and re.search("場札|field", text)
        if (over or of_field) and _named(text, space) not in axes:
            warn(
                "{path}: the columns are read as {across}, and {text} above them is not read. To "
                "say what they are, write {down}\\{across} or the like in the corner cell.",
                path=sheet.path,
                text=shown(text),
                down=axes[0],
                across=axes[1],
            )


def _named(text: str, space: Space) -> str:
    name = column_named(heading(text.strip("↓→ ")), space.side)
    return HAND if name in _HAND_WORDS else name


def _axes(header: Header, over: str, space: Space) -> tuple[str, str]:
    """What runs down and across. The corner names both, or enough to leave one usual reading.

    `over` is the one text in the line above, which may name what runs across.
    """
    offered = [HAND, *(name for name in space.view_fields if name != "other_field")]
    known = [*offered, *COLUMNS[:-1]]
    down, across = (
        _named(each, space) for each in [*_BETWEEN_AXES.split(header.corner, 1), ""][:2]
    )
    if across in ("", "player", "子"):
        across = _named(over, space) if _named(over, space) in known else ""
    for name in filter(None, (down, across)):
        if name not in known:
            raise InputError(
                "the corner cell: {name} is not known. {suggestion}",
                name=shown(name),
                suggestion=suggestion(name, offered),
            )
    if down and across and down != across:
        return down, "total" if across == HAND else across

    cells = filter(lambda cell: is_value("player_third", cell), header.across.values())
    labels = [each for cell in cells for each in values("player_third", cell)]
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


def _cells(header: Header, body: list[Line], across: str, *, spaced: bool) -> Iterator[Row]:
    """What runs down is left under the name `HAND`."""
    seen = set()
    for line in body:
        with on_line(line.number):
            if not (side := line.cells[header.at]):
                raise InputError("this row has no heading. Write one in its first cell.")
            if side in seen:
                raise InputError(
                    "{side} is there twice. Keep one grid to a file.", side=shown(side)
                )
            seen.add(side)
            if spaced:  # its notes may have spaces of their own
                end = min(header.notes, default=None)
                check_all_filled(line._replace(cells=line.cells[1:end]), len(header.across))
            cells = {
                at: cell
                for at, cell in enumerate(line.cells[: end if spaced else None])
                if at > header.at and at not in header.notes and cell not in _BLANKS
            }
            if stray := [cell for at, cell in cells.items() if at not in header.across]:
                raise InputError(
                    "{cell} is under no heading. Take it out, or head its column note.",
                    cell=shown(stray[0]),
                )
        for at, cell in cells.items():
            yield Row(line.number, {HAND: side, across: header.across[at], DRAW: cell})


def _renamed(rows: list[Row], down: str) -> list[Row]:
    sides = {cells[HAND]: line for line, cells, _ in rows}
    for side, line in sides.items():
        with on_line(line):
            values(down, side)
    _check_each_once(down, list(sides))
    return [Row(line, {down: cells.pop(HAND), **cells}) for line, cells, _ in rows]


def _by_hand(rows: list[Row], down: str, own: tuple[str, str]) -> list[Row]:
    """Totals, and then pairs. A pair serves for both orders, unless both are there."""
    totals, pairs, mirrored = [], [], []
    for line, cells, _ in rows:
        with on_line(line):
            found = _two_cards(cells[HAND], down)
        if found is None:
            totals.append(Row(line, cells))
            continue
        del cells[HAND]
        cells |= {"total": found[3]} if found[3] else {}
        pairs.append(Row(line, cells | {own[0]: found[1], own[1]: found[2]}))
        mirrored.append(Row(line, cells | {own[0]: found[2], own[1]: found[1]}))
    return [*_renamed(totals, "total"), *mirrored, *pairs]


def _two_cards(side: str, down: str) -> re.Match[str] | None:
    """None if a row's heading is totals. One that could be either is refused."""
    found = _PAIR.fullmatch(side)
    if not found or found[3]:
        return found
    is_range = is_value("total", side)
    if is_range and (down != HAND or found[1] == "0"):
        return None
    total = sum(values("field_card", card)[0] for card in found.group(1, 2)) % 10  # type: ignore[misc]
    if is_range:
        raise InputError(
            "{found} can be two cards or a range of totals. Write {found} = "
            "{total} for the cards, or total in the corner cell for ranges.",
            found=side,
            total=total,
        )
    if down != HAND:
        raise InputError(
            "{found} is no range of totals. For two cards, write {found} = {total}.",
            found=side,
            total=total,
        )
    return found


def _holds_totals(rows: list[Row]) -> bool:
    """Whether the cells are totals to stand from. Some must be neither a choice nor a chance."""
    return any(_STAND_FROM.fullmatch(row.cells[DRAW]) for row in rows)


def _standing_from(row: Row) -> Iterator[Row]:
    with on_line(row.line), located(say("the total to stand from")):
        check_unstarred(row.cells[DRAW])
        total = whole_number(row.cells[DRAW], 0, 10)
    yield Row(row.line, row.cells | {DRAW: "stand"})
    if total:
        yield Row(row.line, row.cells | {DRAW: "draw", "total": f"<={total - 1}"})
