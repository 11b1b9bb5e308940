"""The key that people write beside a chart, such as `H = hit, S = stand`."""

import re
from collections.abc import Collection, Iterable

from oichokabu.inputs.errors import InputError, on_line, shown
from oichokabu.inputs.sheets.sheet import Line
from oichokabu.strategy.charts.cells import DRAW, chance, is_choice_word, is_value

_TITLE = re.compile(r"^(key|legend|凡例|記号)\b[:, ]*")
_ENTRY = re.compile(r"(?<![^ ,.;/])([^\d\s,.;:=-]|ヒット|勝負) ?(?:[=:,-] ?| )([^\s,.;/(]{2,})")
# A letter or digit is a mark only beside an equals sign or the like.
_MARK = r"[○◯〇×✕✗✓]|(?<![\w'’-])[a-z01](?= ?[=:→,])|(?<=[=:→] )[a-z01](?![\w-])"
_STANDS = (
    r"引か[なず]|止め|とめ|やめ|勝負|そのまま"
    r"|\b(?:stand|stay|keep|hold|(?:don.t|not|no) (?:draw|hit))"
)
_DRAWS = r"引[くき]|もう[一1]枚|ヒット|\b(?:draw|hit)"
_TOKEN = re.compile(f"({_MARK})|({_STANDS})|({_DRAWS})")


def is_key(line: Line) -> bool:
    text = _TITLE.sub("", ", ".join(dict.fromkeys(line.filled)))
    if not (first := _ENTRY.match(text)) or not is_choice_word(first[2]):
        return False
    entries = [each for each in _ENTRY.finditer(text) if is_choice_word(each[2])]
    # Or it is a row whose heading is a letter, as in `Q, hit, hit, stand`.
    return len(line.filled) <= 2 * len(entries) or not all(
        is_value(DRAW, each) for each in line.filled[1:]
    )


def check_keys(remarks: Iterable[tuple[int, str]], marks: Collection[str]) -> None:
    """Refuse a chart beside which some text gives one of its marks the opposite meaning."""
    for line, text in remarks:
        tokens = list(_TOKEN.finditer(text))
        # A mark goes with the word after it, or with the one before if the text starts with a word.
        for pair in zip(tokens[::2], tokens[1::2], strict=False):
            mark, word = sorted(pair, key=lambda token: not token[1])
            if mark[1] not in marks or word[1] or not is_value(DRAW, mark[1]):
                continue
            # A lone digit is more likely a card or a total.
            if chance(mark[1]) != bool(word[3]) and (len(tokens) > 2 or not mark[1].isdigit()):
                with on_line(line):
                    raise InputError(
                        "the key says that {mark} is {word}, and it is read as the opposite. Write "
                        "draw and stand in the cells.",
                        mark=shown(mark[1]),
                        word=shown(word[0]),
                    )
