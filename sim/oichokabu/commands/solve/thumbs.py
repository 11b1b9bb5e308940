"""A rule of thumb in words."""

from collections.abc import Sequence
from itertools import groupby

from oichokabu.output.text import Text


def thumb_words(kind: str, thresholds: Sequence[float], text: Text) -> str:
    first, *rest = (int(each) for each in thresholds)
    if tenths := round(10 * (thresholds[0] - first)):
        return text("thumb_mixed", total=first, tenths=tenths)
    if kind == "stood":
        return text("thumb_stood", stood=first, drew=rest[0])
    if kind == "player_third":
        return text("thumb_player_third", stood=first, cases=_cases(rest, text))
    if kind == "dealer_first":
        return text("thumb_dealer_first", cases=_cases([first, *rest], text))
    return text({0: "thumb_never", 10: "thumb_always"}.get(first, "thumb_total"), total=first)


def _cases(by_card: Sequence[int], text: Text) -> str:
    """Such as "5 against 1-3, 6 against 4"."""
    cases = []
    for total, run in groupby(enumerate(by_card, 1), key=lambda each: each[1]):
        low, *others = (card for card, _ in run)
        cards = text("range", low=low, high=others[-1]) if others else low
        cases.append(text("thumb_case", total=total, cards=cards))
    return text("comma").join(cases)
