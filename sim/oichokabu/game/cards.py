"""The deck, totals, and their traditional names."""

from collections import Counter
from collections.abc import Sequence

from oichokabu.inputs.errors import InputError

Cards = tuple[int, ...]

CARD_VALUES = range(1, 11)
COPIES = 4
DECK: Cards = tuple(card for card in CARD_VALUES for _ in range(COPIES))
DECK_SIZE = len(DECK)

TOTALS = range(10)
TOTAL_NAMES = (
    ("ブタ", "buta"),
    ("ピン", "pin"),
    ("ニゾウ", "nizo"),
    ("サンタ", "santa"),
    ("ヨツヤ", "yotsuya"),
    ("ゴケ", "goke"),
    ("ロッポウ", "roppo"),
    ("シチケン", "shichiken"),
    ("オイチョ", "oicho"),
    ("カブ", "kabu"),
)
COLUMN_NAMES = {1: "肩", 2: "二番", 3: "三番", 4: "引き"}
SPECIAL_NAMES = {
    "shippin": "シッピン",
    "kuppin": "クッピン",
    "arashi": "アラシ",
    "dealer-arashi": "親のアラシ",
    "oarashi": "オオアラシ",
    "shiroku": "シロク",
    "ten-ten-one": "10-10-1",
}
DRAW_CUSTOMS = {"fourth": "三丁ぎらい", "bottom": "なめ"}


def total(cards: Sequence[int]) -> int:
    """The last digit of the cards' sum. 9 is best."""
    return sum(cards) % 10


def check_copies(cards: Counter[int]) -> None:
    for card, copies in cards.items():
        if copies > COPIES:
            raise InputError(
                "{card} is there {copies} times, and the deck has only {most}. Take some out.",
                card=card,
                copies=copies,
                most=COPIES,
            )
