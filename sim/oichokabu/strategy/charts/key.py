"""The key that people write beside a chart, such as `H = hit, S = stand`."""

import re

from oichokabu.inputs.errors import InputError, on_line, shown
from oichokabu.inputs.sheets.sheet import Line
from oichokabu.strategy.charts.cells import DRAW, chance, is_choice_word, is_value

_TITLE = re.compile(r"^(key|legend|凡例|記号)\b[:, ]*")
_ENTRY = re.compile(r"(?<![^ ,.;/])([^\d\s,.;:=-]|ヒット|勝負) ?(?:[=:,-] ?| )([^\s,.;/(]{2,})")


def is_key(line: Line) -> bool:
    """A key is held against what its marks mean here, and refused if it says otherwise."""
    text = _TITLE.sub("", ", ".join(dict.fromkeys(line.filled)))
    if not (first := _ENTRY.match(text)) or not is_choice_word(first[2]):
        return False
    entries = [each for each in _ENTRY.finditer(text) if is_choice_word(each[2])]
    # Or it is a row whose heading is a letter, as in `Q, hit, hit, stand`.
    if len(line.filled) > 2 * len(entries) and all(is_value(DRAW, e) for e in line.filled[1:]):
        return False
    for mark, word in (each.groups() for each in entries):
        if is_choice_word(mark) and chance(mark) != chance(word):
            with on_line(line.number):
                raise InputError(
                    "the key says that {mark} is {word}, and it is read as the opposite. Write "
                    "draw and stand in the cells.",
                    mark=shown(mark),
                    word=shown(word),
                )
    return True
