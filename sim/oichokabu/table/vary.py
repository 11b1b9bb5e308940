"""What `--vary` asks for."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, product
from math import prod
from typing import Any

from oichokabu.game.rulebook import parse_change
from oichokabu.inputs.errors import InputError, listed, located, shown
from oichokabu.inputs.typed import check_commas, half_width, keyword

Vary = Mapping[str, Iterable[object]] | Iterable[str] | str

Cell = dict[str, Any]  # a value for each key that is varied

MAX_CELLS = 2500
# Keys that are options, not rules.
OPTIONS = ("rules", "player", "dealer", "bet", "staking", "players", "draw_from")

_TOKEN = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|.""", re.DOTALL)
_RANGE = re.compile(r"""["']?([\w-]*:?)(?<!\d)(\d{1,7})\.\.(\d{1,7})["']?""")
# Routines and bets hold commas of their own.
_CONTINUED = re.compile(r"(hindu|riffle):\d+,cut|(prefer|column):\d+,\d+|cards:.*\d,\d+=\d+")


def grid_axes(vary: Vary) -> dict[str, list[Any]]:
    axes: dict[str, list[Any]] = {}
    with located("vary"):
        texts = [vary] if isinstance(vary, str) else vary
        for key, values in vary.items() if isinstance(vary, Mapping) else map(_parsed, texts):
            if isinstance(values, str) or not isinstance(values, Iterable):
                raise InputError(
                    "{key}: {values} is not a list. Give the values in one.",
                    key=key,
                    values=shown(values),
                )
            if key in axes:
                raise InputError("{key} is varied twice. List all its values together.", key=key)
            axes[key] = [value for value, _ in zip(values, range(MAX_CELLS + 1), strict=False)]
            if not axes[key]:
                raise InputError("{key} has no values. Write them as in {key}=[A, B].", key=key)
    return axes


def crossed(axes: Mapping[str, Sequence[Any]]) -> list[Cell]:
    if prod(map(len, axes.values())) > MAX_CELLS:
        raise InputError(
            "vary: the grid has more than {max_cells:,} cells. List fewer values.",
            max_cells=MAX_CELLS,
        )
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def side_by_side(axes: Mapping[str, Sequence[Any]]) -> list[Cell]:
    """A key with one value has it in every cell."""
    if len(lengths := {len(each) for each in axes.values()} - {1}) > 1:
        raise InputError(
            "{varied} are given different numbers of times. They are taken side by side, so give "
            "each once or all equally often.",
            varied=listed((key for key, each in axes.items() if len(each) != 1), "and"),
        )
    cells = range(max(lengths, default=1) * all(axes.values()))
    return [{key: each[at % len(each)] for key, each in axes.items()} for at in cells]


def _parsed(text: str) -> tuple[str, Iterator[object]]:
    parts = re.split("[=＝]", text, maxsplit=1)
    if len(parts) < 2:
        raise InputError(
            "{text} has no values. Write it as in 'ties=[push, dealer]'.", text=shown(text)
        )
    key = parse_change(f"{parts[0]}=0")[0]
    check_commas(re.sub(r"\"[^\"]*\"|'[^']*'", "", parts[1]))
    for item, following in pairwise(map(keyword, _items(parts[1]))):
        if _CONTINUED.fullmatch(f"{item},{following}"):
            raise InputError(
                "{item},{following} may be one value or two. Put each value in quotes, as in "
                '"{item},{following}".',
                item=item,
                following=following,
            )
    return key, (
        parse_change(f"{key}={each}")[1] for item in _items(parts[1]) for each in _expanded(item)
    )


def _items(text: str) -> list[str]:
    """Split at the commas that are in no quotes or inner brackets. The outer ones are optional."""
    items, depth, text = [""], 0, text.strip()
    if half_width(text[:1]) == "[" and half_width(text[-1:]) == "]":
        text = text[1:-1]
    for token in _TOKEN.findall(text):
        sign = half_width(token)
        depth += (sign == "[") - (sign == "]")
        if sign == "," and not depth:
            items.append("")
        else:
            items[-1] += token
    if depth:
        raise InputError("the brackets in {text} do not match.", text=shown(text))
    return [item.strip() for item in items if item.strip()]


def _expanded(item: str) -> Iterator[str]:
    """4..6 stands for 4, 5 and 6, and stand-on:4..6 for three policies."""
    if (found := _RANGE.fullmatch(half_width(item))) is None:
        yield item
    elif int(found[2]) > int(found[3]):
        raise InputError("{item} runs backwards. Put the lower number first.", item=shown(item))
    else:
        yield from (f"{found[1]}{each}" for each in range(int(found[2]), int(found[3]) + 1))
