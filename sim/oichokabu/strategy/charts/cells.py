"""The words that people put in a chart's cells and headings."""

import re
from contextlib import suppress
from functools import cache, partial

from oichokabu.game.cards import TOTAL_NAMES
from oichokabu.game.hands import Side
from oichokabu.game.views import VIEW_FIELDS
from oichokabu.inputs.errors import InputError, located, shown
from oichokabu.inputs.messages import say
from oichokabu.inputs.sheets.ranges import spans
from oichokabu.inputs.typed import items, number, whole_number

Values = tuple[object, ...]

DRAW, PLAYER_TOTAL = "draw", "player_total"
COLUMNS = (*VIEW_FIELDS, "total", PLAYER_TOTAL, DRAW)
FLEE = ("flee", "f", "逃", "逃げ", "逃げる")


def _meanings(spellings: dict[object, str]) -> dict[str, object]:
    return {word: meaning for meaning, words in spellings.items() for word in words.split()}


_CHOICES = _meanings(
    {
        1.0: "draw d hit h yes y true o ○ ◯ 〇 ✓ 引 引く 引き ひく はい ヒット もう一枚 もう1枚",
        0.0: "stand s stay no n false x × ✕ ✗ 止 止める 止め とめる やめる 引かない "
        f"引かず ひかない いいえ 勝負 勝負する スタンド ステイ {' '.join(FLEE)}",
    }
)
CARD_WORDS = _meanings(
    dict(
        enumerate(["a ace one", "two", "three", "four", "five", "six", "seven", "eight", "nine"], 1)
    )
    | {10: "t ten 0 十"}
) | {numeral: card for card, numeral in enumerate("一二三四五六七八九", 1)}
_TOTALS = {name: total for total, names in enumerate(TOTAL_NAMES) for name in names}
_NO_CARD = ("none", "n", "-", "∅", "s", "stand", "stood", "no card", "なし", "無し", "止", "止め")
_HEADINGS = _meanings(
    {
        DRAW: "action decision choice move play hit 行動 選択 判断 アクション 引く 引くか",
        "total": "sum points 合計 合計値 目 点数",
        "field_card": "field 場札",
        "player_second": "打ち札 子_二枚目",
        "player_third": "third third_card player_third_card 決め札 子_決め札 子_三枚目",
        "dealer_first": "dealer_card dealer_open_card open_card upcard up_card dealer_upcard "
        "dealer_up_card dealer_shows dealer_showing dealer_first_card "
        "親_札 親札 表札 親_表札 親_一枚目",
        "dealer_second": "親_二枚目",
        PLAYER_TOTAL: "子_目 子_合計",
    }
)
_HEADINGS_OF_SIDE = {
    "player": _meanings(
        {
            "total": f"player 子 {PLAYER_TOTAL}",
            "dealer_first": "dealer 親",
            "player_second": "second second_card 二枚目",
        }
    ),
    "dealer": _meanings(
        {
            "total": "dealer 親 dealer_total 親_目 親_合計",
            "dealer_second": "second second_card 二枚目",
        }
    ),
}
_OWN = re.compile("^(your|my|own|自分|あなた|私)_")


def column_named(name: str, side: Side) -> str:
    """The column that a heading names, or the heading itself if it names none."""
    name = _OWN.sub("", name.replace("banker", "dealer"))
    name = str(_HEADINGS.get(name, name))
    return str(_HEADINGS_OF_SIDE[side].get(name, name))


def read_cell(name: str, cell: str) -> object:
    return chance(cell) if name == DRAW else values(name, cell)


def is_choice_word(cell: str) -> bool:
    return cell in _CHOICES


@cache
def chance(cell: str) -> float:
    """Brackets, which our own grids put round a choice that the rules make, change nothing."""
    if (word := cell.strip("()")) in _CHOICES:
        return float(_CHOICES[word])  # type: ignore[arg-type]
    check_unstarred(cell)
    found = number(cell.removesuffix("%").replace(",", "."))
    if found is not None and cell.endswith("%"):
        found /= 100
    if found is None or not 0 <= found <= 1:
        raise InputError(
            "draw: {cell} will not do. Write draw, stand, a chance from 0 to 1 such as 0.5, or a "
            "percentage such as 50%.",
            cell=shown(cell) if cell else say("an empty cell"),
        )
    return float(found)


@cache
def values(name: str, cell: str) -> Values:
    """All that a cell of this column stands for: one value, a range, or a list of them."""
    if cell in _NO_CARD and name in ("player_third", "dealer_first"):
        return (None,)
    with located(name):
        if name == "other_field":
            return (tuple(sorted(_single(name, card) for card in items(cell))),)
        lowest, highest = _bounds(name)
        if found := spans(cell, partial(_single, name), lowest, highest):
            return tuple(each for span in found for each in span)
        stood = say(" Write none for a player who stood.") if name == "player_third" else ""
        raise InputError(
            "{cell} will not do. Write a whole number from {lowest} to {highest}, or a range such "
            "as 1-5 or 7+.{stood} An empty cell matches anything.",
            cell=shown(cell),
            lowest=lowest,
            highest=highest,
            stood=stood,
        )


def check_unstarred(cell: str) -> None:
    if re.fullmatch(r"\d+ ?%? ?\*", cell):
        raise InputError(
            "{cell} has a star, which `solve` prints where it rounds a choice or leaves some hands "
            "out. For its exact play, use player.csv or dealer.csv from `solve --out`. To play "
            "this chart as it reads, take out the stars.",
            cell=shown(cell),
        )


def is_value(name: str, cell: str) -> bool:
    with suppress(InputError):
        read_cell(name, cell)
        return True
    return False


def spelled(value: object) -> str:
    """A view's field, as a chart or saying has it."""
    return " ".join(map(str, value)) if isinstance(value, tuple) else str(value).lower()


def _bounds(name: str) -> tuple[int, int]:
    return (0, 9) if name.endswith("total") else (1, 10)


def _single(name: str, cell: str) -> int:
    cell = re.sub(r"[.,]0+$", "", cell)  # only a zero is a decimal: 4,5 is two values
    words = _TOTALS if name.endswith("total") else CARD_WORDS
    return whole_number(words.get(cell, cell), *_bounds(name))
