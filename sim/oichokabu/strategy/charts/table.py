"""A chart's rows, laid one over another into a table of chances."""

from collections import defaultdict
from functools import cache, partial
from itertools import product
from pathlib import Path

import numpy as np

from oichokabu.game.cards import CARD_VALUES, total
from oichokabu.game.views import OWN_CARDS
from oichokabu.inputs.errors import InputError, listed, on_line, warn
from oichokabu.inputs.messages import say
from oichokabu.inputs.sheets.columns import NOTE, Columns, Listing, find_list, listing
from oichokabu.inputs.sheets.sheet import Line, Sheet, lines_named
from oichokabu.strategy.charts.cells import (
    COLUMNS,
    DRAW,
    FLEE,
    PLAYER_TOTAL,
    Values,
    chance,
    column_named,
    read_cell,
    spelled,
    values,
)
from oichokabu.strategy.charts.grid import find_grid, grid_listing
from oichokabu.strategy.charts.key import check_keys, is_key
from oichokabu.strategy.charts.overwritten import Overwritten
from oichokabu.strategy.space import PAIR_TOTALS, Chances, Mask, Space

_HIDDEN = "can never apply: dealer_first is not as these rules show it."


def read_chart(path: Path, space: Space, encoding: str) -> Chances:
    """The chart's chance of drawing in each view. Later rows win; empty cells match anything."""
    sheet = Sheet(path, encoding)
    chart = _listing(sheet, space)
    columns = _checked_columns(chart.columns, space)
    shape = [len(axis) if name in columns else 1 for name, axis in space.axes.items()]
    chances = np.full((*shape[:-2], *PAIR_TOTALS.shape), np.nan)
    chances[..., space.special] = 0.0

    doubts: dict[str, set[int]] = defaultdict(set)
    pairs_and_doubt, tens = cache(partial(_pairs, space)), set()
    marks, overwritten = set(), Overwritten(chances.shape)
    for line, cells, _ in chart.rows:
        with on_line(line):
            marks.add(choice := cells.pop(DRAW, ""))
            wanted = {name: values(name, cell) for name, cell in cells.items()}
            own = (wanted.get(name) for name in (*OWN_CARDS[space.side], "total"))
            (pairs, doubt), contexts = pairs_and_doubt(choice, *own), _contexts(space, wanted)
            tens |= {cells.get("player_third")} & {"0", "10"}
            if len(tens) > 1:
                raise InputError("player_third: 0 and 10 are both the ten. Write none if he stood.")
        if doubt or not contexts:
            doubts[doubt if contexts else say(_HIDDEN)].add(line)
        with overwritten.by(line, len(cells)) as lines:
            for context in contexts:
                chances[context][..., pairs], lines[context][..., pairs] = chance(choice), line
    check_keys(sheet.remarks, marks)
    _check_no_gap(chances, space, columns, doubts.get(say(_HIDDEN)))
    for doubt, doubted in doubts.items():
        warn(f"{path}: {lines_named(doubted)} {doubt}")
    overwritten.warn(path)
    sheet.warn_of_unread()
    return chances


def _listing(sheet: Sheet, space: Space) -> Listing:
    """One row for each choice, whether the sheet is a list or a grid."""
    columns = Columns(COLUMNS, DRAW, partial(column_named, side=space.side), read_cell)
    listed_under = find_list(sheet, columns)
    names = set(columns.names(listed_under.header)) if listed_under else set()
    surely_a_list = DRAW in names and len(names & {*COLUMNS, NOTE}) > 1
    if not surely_a_list and (grid := find_grid(sheet)):
        return grid_listing(sheet, grid, space)
    if listed_under is None:
        raise InputError(
            "there is no header. Start with a row that names some of: {offered}. Or, for a grid, "
            "start with total and then the cards across.",
            offered=listed([*space.view_fields, DRAW]),
        )
    headings = columns.names(listed_under.header)

    def is_row(line: Line) -> bool:
        cells = zip(headings, line.cells, strict=False)
        fit = (not cell or name == NOTE or columns.fits(name, cell) for name, cell in cells)
        if all(fit) or not is_key(line):
            return True
        sheet.remark(line)
        return False

    above, below = filter(is_row, listed_under.above), filter(is_row, listed_under.below)
    return listing(sheet, listed_under._replace(above=list(above), below=below), columns)


def _checked_columns(columns: list[str], space: Space) -> list[str]:
    seen = list(space.view_fields)
    if space.side == "dealer":
        is_open = space.rules.player.second_card == "open"
        seen = [*seen, PLAYER_TOTAL] if is_open else [*{*seen} - {"player_second"}]
    for name in columns:
        if name not in (*seen, DRAW):
            raise InputError(
                "column {name}: the {side} cannot see that when he decides. His chart may have: "
                "{seen}.",
                name=name,
                side=space.side,
                seen=", ".join(sorted(seen)),
            )
    if space.rules.table.field and "other_field" in columns:
        raise InputError("column other_field: the field is fixed. Name the field_card instead.")
    return columns + ["field_card", "player_second"] * (PLAYER_TOTAL in columns)


def _contexts(space: Space, wanted: dict[str, Values]) -> list[tuple[int | slice, ...]]:
    """Where a row goes, but for the side's own cards. Nowhere, if it names a hidden card."""
    if PLAYER_TOTAL in wanted:
        totals = wanted.pop(PLAYER_TOTAL)
        pairs = product(*(wanted.get(name, CARD_VALUES) for name in OWN_CARDS["player"]))
        return [
            context
            for first, second in pairs
            if total((first, second)) in totals  # type: ignore[arg-type]
            for context in _contexts(
                space, wanted | {"field_card": (first,), "player_second": (second,)}
            )
        ]
    if "other_field" in wanted and wanted["other_field"][0] not in space.index_of["other_field"]:
        count = space.rules.table.columns - 1
        raise InputError(
            "other_field: write the {count} other field cards, or nothing.", count=count
        )
    places = (
        [index[each] for each in wanted[name] if each in index] if name in wanted else [slice(None)]
        for name, index in list(space.index_of.items())[:-2]
    )
    return list(product(*places))


def _pairs(
    space: Space, choice: str, first: Values | None, second: Values | None, totals: Values | None
) -> tuple[Mask, str]:
    """The side's own pairs that a row is about, and why it may not play as it reads."""
    draws = chance(choice)
    if first and None in first:
        raise InputError("dealer_first: the dealer sees his own card. Write 1 to 10.")
    named = np.outer(
        *(np.isin(CARD_VALUES, np.array(each or CARD_VALUES)) for each in (first, second))
    )
    both_cards = named.sum() == 1
    if both_cards and totals and (made := PAIR_TOTALS[named].item()) not in totals:
        raise InputError("total: these two cards make {made}. Write that, or nothing.", made=made)
    parts = [named & (each == PAIR_TOTALS) for each in totals] if totals else [named]
    named = np.logical_or.reduce(parts)
    pairs = named if both_cards else named & ~space.special
    forbidden = (space.must_draw & (draws < 1)) | (space.must_stand & (draws > 0))
    overruled = [part for part in parts if (part & pairs).any() and forbidden[part & pairs].all()]
    kept = [part for part in parts if draws and part.any() and not (part & pairs).any()]
    limits = f"{space.side}.must_draw_below, must_stand_from"
    for dead, why in (
        (overruled, say("the rules leave no choice there ({limits}).", limits=limits)),
        (kept, say("special hands are kept, unless a row names both cards.")),
    ):
        if dead and len(overruled + kept) == sum(part.any() for part in parts):
            return pairs, say("can never apply: {why}", why=why)
        if dead:
            some = listed(PAIR_TOTALS[part][0] for part in dead)
            return pairs, say("does not apply on a total of {totals}: {why}", totals=some, why=why)
    if choice.strip("()") in FLEE and not (named & space.pays_nothing).any():
        return pairs, say("will stand, not flee: these rules have no 逃げ on that hand.")
    return pairs, ""


def _check_no_gap(
    chances: Chances, space: Space, columns: list[str], hidden: set[int] | None
) -> None:
    gaps = np.isnan(chances) & space.has_choice
    if not gaps.any() or not (gaps := gaps & space.free).any():
        return
    view = space.view([int(at) for at in np.unravel_index(gaps.argmax(), gaps.shape)])
    named = [
        name for name in space.view_fields if name in ("total", *OWN_CARDS[space.side], *columns)
    ]
    named.sort(key=lambda name: name != "total")
    decision = ", ".join(f"{name} {spelled(getattr(view, name))}" for name in named)
    hint = (
        say(" Note that {lines} {doubt}", lines=lines_named(hidden), doubt=say(_HIDDEN))
        if hidden
        else ""
    )
    raise InputError(
        "no row covers the {side}'s free decision on {decision}. Add a row for it. In a list, a "
        "first row with only draw filled in serves wherever no other does. In a grid, an empty "
        "cell or - makes no choice.{hint}",
        side=space.side,
        decision=decision,
        hint=hint,
    )
