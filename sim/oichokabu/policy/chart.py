"""A draw policy written as a CSV chart."""

from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from oichokabu.game.views import OWN_CARDS, VIEW_FIELDS
from oichokabu.inputs.errors import InputError, located, shown, warn
from oichokabu.inputs.typed import items, number, whole_number
from oichokabu.policy.sheet import Sheet, read_sheet
from oichokabu.policy.space import PAIR_TOTALS, Chances, Mask, Space

_SURE = {"draw": 1.0, "引く": 1.0, "true": 1.0, "stand": 0.0, "止める": 0.0, "false": 0.0}
_ALL_COLUMNS = [*VIEW_FIELDS, "total", "draw"]


def read_chart(path: Path, space: Space, encoding: str) -> Chances:
    """The chart's chance of drawing in each view. Later rows win; empty cells match anything."""
    sheet = read_sheet(path, encoding, _ALL_COLUMNS, [*space.view_fields, "draw"])
    _check_layout(sheet, space)
    shape = [len(values) if name in sheet.columns else 1 for name, values in space.axes.items()]
    chances = np.full((*shape[:-2], *PAIR_TOTALS.shape), np.nan)
    chances[..., space.special] = 0.0

    unmatched, overruled = [], []
    for line, cells in sheet.rows:
        with located(f"line {line}"):
            chance = _chance(cells.pop("draw", ""))
            wanted = {name: _value(name, cell) for name, cell in cells.items()}
            index = _index(space, wanted)
        if index is None:
            unmatched.append(line)
            continue
        context, pairs = index
        chances[context][..., pairs] = chance
        forbidden = (space.must_draw & (chance < 1)) | (space.must_stand & (chance > 0))
        if pairs.any() and forbidden[pairs].all():
            overruled.append(line)
    _check_no_gap(chances, space, sheet.columns, unmatched)
    if unmatched:
        warn(f"{path}: {_never_applies(unmatched)}")
    if overruled:
        reason = f"the rules leave no choice there ({space.side}.must_draw_below, must_stand_from)."
        warn(f"{path}: {_lines(overruled)} can never apply: {reason}")
    return chances


def _check_layout(sheet: Sheet, space: Space) -> None:
    if "draw" not in sheet.columns:
        raise InputError("there is no draw column. Add one, holding draw, stand or a chance.")
    for name in sheet.columns:
        if name not in (*space.view_fields, "draw"):
            raise InputError(
                f"column {name}: the {space.side} cannot see that card when he decides. "
                f"His chart may have: {', '.join(space.view_fields)}."
            )
    for line, cells in sheet.above_header:
        if _is_chart_row(cells):
            raise InputError(f"line {line}: this row is above the header. Move the header up.")


def _is_chart_row(cells: dict[str, str]) -> bool:
    with suppress(InputError):
        _chance(cells.get("draw", ""))
        return bool([_value(name, cell) for name, cell in cells.items() if cell and name != "draw"])
    return False


@cache
def _chance(cell: str) -> float:
    if cell in _SURE:
        return _SURE[cell]
    found = number(cell.removesuffix("%").replace(",", "."))
    if found is not None and cell.endswith("%"):
        found /= 100
    if found is None or not 0 <= found <= 1:
        raise InputError(
            f"draw: {shown(cell) if cell else 'an empty cell'} will not do. "
            "Write draw, stand, a chance from 0 to 1 such as 0.5, or a percentage such as 50%."
        )
    return float(found)


@cache
def _value(name: str, cell: str) -> object:
    if cell == "none" and name in ("player_third", "dealer_first"):
        return None
    with located(name):
        if name == "other_field":
            return tuple(sorted(whole_number(card, 1, 10) for card in items(cell)))
        lowest, highest = (0, 9) if name == "total" else (1, 10)
        try:
            return whole_number(cell.replace(",", "."), lowest, highest)
        except InputError as error:
            stood = " Write none for a player who stood." if name == "player_third" else ""
            raise InputError(f"{error}{stood} An empty cell matches anything.") from None


def _index(space: Space, wanted: dict[str, object]) -> tuple[tuple[int | slice, ...], Mask] | None:
    """Where a row goes: its context and its pairs. None if it asks about a card that is hidden."""
    index: list[int | slice] = []
    for name, index_of in space.index_of.items():
        if name not in wanted:
            index.append(slice(None))
        elif wanted[name] in index_of:
            index.append(index_of[wanted[name]])
        elif name == "other_field":
            count = space.rules.table.columns - 1
            raise InputError(f"other_field: write the {count} other field cards, or nothing.")
        elif space.side == "player":
            return None
        else:
            raise InputError("dealer_first: the dealer sees his own card. Write 1 to 10.")

    *context, first, second = index
    pairs = np.zeros_like(space.special)
    pairs[first, second] = True
    if isinstance(first, int) and isinstance(second, int):
        total = PAIR_TOTALS[first, second]
        if wanted.get("total", total) != total:
            raise InputError(f"total: these two cards make {total}. Write that, or nothing.")
        return tuple(context), pairs
    if "total" in wanted:
        pairs &= wanted["total"] == PAIR_TOTALS
    return tuple(context), pairs & ~space.special


def _check_no_gap(chances: Chances, space: Space, columns: list[str], unmatched: list[int]) -> None:
    gaps = np.isnan(chances) & space.has_choice
    if not gaps.any() or not (gaps := gaps & space.free).any():
        return
    view = space.view([int(at) for at in np.unravel_index(gaps.argmax(), gaps.shape)])
    named = [
        name for name in space.view_fields if name in ("total", *OWN_CARDS[space.side], *columns)
    ]
    named.sort(key=lambda name: name != "total")
    decision = ", ".join(f"{name} {spelled(getattr(view, name))}" for name in named)
    hint = f" Note that {_never_applies(unmatched)}" if unmatched else ""
    raise InputError(
        f"no row covers the {space.side}'s free decision on {decision}. Add a row for it, or a "
        f"first row with only draw filled in, to serve wherever no other does.{hint}"
    )


def spelled(value: object) -> str:
    """A view's field, as a chart or saying has it."""
    return " ".join(map(str, value)) if isinstance(value, tuple) else str(value).lower()


def _never_applies(lines: list[int]) -> str:
    return f"{_lines(lines)} can never apply: dealer_first is not as these rules show it."


def _lines(lines: list[int]) -> str:
    return f"line {lines[0]}" + (f" and {len(lines) - 1} more" if len(lines) > 1 else "")
