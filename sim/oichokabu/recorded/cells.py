"""The words that people put in the cells and headings of a record of rounds."""

import re
from collections.abc import Collection
from functools import lru_cache

from oichokabu.game.cards import CARD_VALUES, COLUMN_NAMES, Cards, total
from oichokabu.game.rules import MAX_CHIPS
from oichokabu.inputs.errors import InputError, shown
from oichokabu.inputs.sheets.columns import heading
from oichokabu.inputs.sheets.ranges import is_date
from oichokabu.inputs.typed import check_one_reading, keyword, number
from oichokabu.output.text import Phrase
from oichokabu.strategy.charts.cells import CARD_WORDS

COLUMNS = ("round", "seat", "field", "column", "taken", "seen", "hand", "dealer", "stake", "net")
# What `simulate --log` has besides. Its other columns only repeat what the cards say.
LOG_COLUMNS = ("round_of_deck", "burnt", "second", "third")
DERIVED = "table total final_total special dealer_final_total dealer_special dealer_net"

DEALERS_SEATS = ("dealer", "banker", "親", "おや")
OWN_SEATS = ("you", "me", "i", "myself", "あなた", "自分", "私", "わたし", "僕", "俺")


def _spellings(words: dict[str, str]) -> dict[str, str]:
    return {heading(keyword(each)): name for name, known in words.items() for each in known.split()}


_HEADINGS = _spellings(
    {
        "round": "round_no round_number no number hand_no hand_number game deal "
        "局 局目 局数 回 回目 回数 回戦 番号 ラウンド ゲーム",
        "seat": "who name player_name role 席 名前 誰 プレイヤー名 役割",
        "field": "field_cards board table_cards layout 場 場札",
        "column": "col lane pick picked backed 列 張った列 張り先 選んだ列",
        "taken": "taken_columns occupied 埋まった列 取られた列 使用済み列",
        "seen": "seen_cards cards_seen discards out 見えた札 見た札 既出札 捨て札",
        "hand": "cards card player_cards player_hand players_cards players_hand mine "
        "手 手札 札 カード 子の札 子の手 子の手札 子札",
        "dealer": "dealer_cards dealer_card dealer_hand dealers_cards dealers_hand house cpu "
        "computer 親 親の札 親の手 親の手札 親札 ディーラー",
        "stake": "bet wager bet_amount staked "
        "賭け 賭け金 賭金 掛け金 賭け点 張り 張り点 張り額 ベット",
        "net": "paid payout profit won winnings gain win/loss won/lost +/- p/l pnl net_result "
        "収支 損益 配当 支払い 払い 増減 差引",
        "hand_1": "field_card",
        "hand_2": "player_second 打ち札",
        "hand_3": "player_third 決め札",
        "dealer_1": "dealer_first 親の一枚目",
        "dealer_2": "dealer_second 親の二枚目",
        "dealer_3": "dealer_third 親の三枚目",
    }
)
# Each is the first of these columns that no other heading names.
_VAGUE = {
    **dict.fromkeys(("player", "me", "you", "子", "自分", "プレイヤ_"), ("hand", "seat")),
    **dict.fromkeys(("result", "outcome", "結果", "勝敗"), ("net",)),
}
_OWN = re.compile("^(your|my|自分|あなた|私)_")
_NOTHING = ("-", "none", "n/a", "na", "nan", "なし", "無し")
_OUTCOMES = re.compile(
    r"[wlpdt]|w[io]n|los[est]+|push|draw|tie|[勝負分][ちけ]?|引き?分け?|[○〇×△●]"
)
_COLUMN_WORDS = {name: str(column) for column, name in COLUMN_NAMES.items()}
# Some write 0 for a ten, and some for no card. Until that is known, it is this, which counts as 0.
ZERO = 20
DITTO = ("〃", '"', "″", "′′", "同", "同上", "ditto")
_CARDS = {str(card): card for card in CARD_VALUES} | CARD_WORDS | {"0": ZERO}
# The days since 1900, as a spreadsheet shows a date in a cell that is formatted as a number.
_SERIAL_DATE = re.compile(r"[34][0-9]{4}")


class RoundError(Exception):
    """Why one round is left out. The others are still reviewed."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.what = Phrase(f"record.{key}", **values)


def column_named(name: str, others: Collection[str] = ()) -> str:
    """The column that a heading names, or the heading if it names none. `others` are named too."""
    name = _OWN.sub("", re.sub(r"_?\(.*\)$|[._]$|_#$", "", name).replace("banker", "dealer"))
    if name in _VAGUE:
        return next((each for each in _VAGUE[name] if each not in others), name)
    if name not in _HEADINGS and (part := re.fullmatch(r"(.+?)_?([0-9]{1,2})", name)):
        return f"{_HEADINGS.get(part[1], part[1])}_{int(part[2])}"
    return _HEADINGS.get(name, name)


@lru_cache(maxsize=2**10)
def whole_column(name: str) -> str:
    """`hand_2` is one card of `hand`."""
    return re.sub(r"^(field|hand|dealer|burnt|second|third)_[0-9]+$", r"\1", name)


@lru_cache(maxsize=2**16)
def cards_in(column: str, cell: str) -> Cards:
    typed = cell.strip("'[]() ") if cell[:1] in "'[(" else cell
    if typed in _NOTHING:
        return ()
    stated = re.fullmatch(r"(.+?) ?(?:= ?|\()([0-9])\)?", typed)
    listed = re.sub(r"^(10|[0-9])\.0$", r"\1", stated[1] if stated else typed)
    words = re.findall(r"[^\s,;・+/&→|-]+", listed)
    in_hand = column in ("hand", "dealer")
    as_date = is_date(listed) or (in_hand and _SERIAL_DATE.fullmatch(listed))
    if as_date and ("/" in listed or not all(each in _CARDS for each in words)):
        raise RoundError("date", column=column, cell=shown(cell))
    if len(words) == 1 and re.fullmatch(r"(10|[1-9at一二三四五六七八九十])+", words[0]):
        words = re.findall("10|.", words[0])
    if not all(each in _CARDS for each in words):
        raise RoundError("not_cards", column=column, cell=shown(cell))
    cards = tuple(int(str(_CARDS[each])) for each in words)
    if stated and int(stated[2]) != total(cards):
        raise RoundError("wrong_total", column=column, cell=shown(cell), total=total(cards))
    return cards


@lru_cache(maxsize=2**10)
def columns_in(column: str, cell: str, count: int) -> tuple[int, ...]:
    if cell in _NOTHING:
        return ()
    if is_date(cell) and not re.fullmatch(r"[1-5](-[1-5])+", cell):
        raise RoundError("date", column=column, cell=shown(cell))
    bare = re.sub(r"col(umn)?:?|列目?|\.0$|['\[\]()]", "", cell)
    words = [_COLUMN_WORDS.get(each, each) for each in re.findall(r"[^\s,;・/-]+", bare)]
    if not {*words} <= {str(each) for each in range(1, count + 1)}:
        raise RoundError("not_columns", column=column, cell=shown(cell), count=count)
    return tuple(map(int, words))


def is_outcome_word(cell: str) -> bool:
    return bool(_OUTCOMES.fullmatch(cell))


@lru_cache(maxsize=2**14)
def points_in(column: str, cell: str, decimal_marks: str) -> float | None:
    """With any currency, and a loss as accounts write it: (100), △100 or 100-."""
    if cell in _NOTHING:
        return None
    bare = re.sub(r"^'|[¥$€£\\]|\s?(pts?|points?|chips?|yen|円|点|枚)$", "", cell).strip()
    if loss := re.fullmatch(r"\((.+)\)|[△▲](.+)|(.+)-", bare):
        bare = "-" + "".join(filter(None, loss.groups()))
    bare = re.sub(r"^([-+]) ", r"\1", bare.removeprefix("±"))
    try:
        check_one_reading(bare, MAX_CHIPS, decimal_marks)
    except InputError:
        raise RoundError("two_readings", column=column, cell=shown(cell)) from None
    if (
        (found := number(bare)) is None
        or abs(found) > MAX_CHIPS
        or (column == "stake" and found < 0)
    ):
        raise RoundError("not_points", column=column, cell=shown(cell), most=MAX_CHIPS)
    return float(found)
