"""A saying that the search has found, as a sentence."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np

from oichokabu.game.cards import CARD_VALUES, Cards, total
from oichokabu.game.views import OWN_CARDS
from oichokabu.output.text import Phrase, series
from oichokabu.strategy.sayings.entries import SayingEntry
from oichokabu.strategy.sayings.policies import USUAL_TOTAL
from oichokabu.strategy.space import PAIR_TOTALS, Space


def saying_words(saying: SayingEntry, earlier: Sequence[SayingEntry] = ()) -> Phrase:
    """A bet comes after those that `earlier` sayings back."""
    when: dict[str, list[Any]] = dict(*saying.when)
    own = OWN_CARDS[saying.side]
    if saying.about_betting:
        later = any(each.about_betting for each in earlier)
        deed = Phrase("say_back" + "_next" * later, cards=runs(when.pop("field_card")))
    elif "total" in when:
        deed = Phrase(f"say_{saying.action}_on", hand=runs(when.pop("total")))
    else:
        deed = Phrase(f"say_{saying.action}_on", hand="-".join(str(*when.pop(k)) for k in own))
    cases = [case_words(name, values, own) for name, values in when.items()]
    return Phrase("say_when", deed=deed, when=cases) if cases else Phrase("say_always", deed=deed)


def case_words(name: str, values: list[Any], own: Sequence[str] = ()) -> Phrase:
    if name == "player_third":
        cards = [each for each in values if each]
        if len(cards) in (0, len(CARD_VALUES)):
            return Phrase("if_drew" if cards else "if_stood")
        return Phrase("if_stood_or_third" if None in values else "if_third", cards=runs(cards))
    key = f"if_own_{name}" if name in own else f"if_{name}"
    return Phrase(key, cards=runs(values))


def runs(cards: Sequence[int]) -> object:
    """Such as "1 to 7, 9 or 10"."""
    words: list[object] = []
    for _, group in groupby(enumerate(sorted(cards)), lambda each: each[1] - each[0]):
        run = [card for _, card in group]
        words += [Phrase("cards_range", low=run[0], high=run[-1])] if len(run) > 2 else run
    return series(words, "or")


def thumb_words(space: Space, sayings: Sequence[SayingEntry]) -> tuple[Phrase, ...]:
    """The total that he stands from where no saying speaks, and then the sayings."""
    plain = ~space.special
    least = min(USUAL_TOTAL, PAIR_TOTALS[plain & space.must_stand].min(initial=USUAL_TOTAL))
    least = max(least, PAIR_TOTALS[plain & ~space.must_draw].min(initial=10))
    usual = Phrase({0: "thumb_never", 10: "thumb_always"}.get(least, "thumb_total"), total=least)
    return usual, *map(saying_words, sayings)


def hands_words(pairs: Sequence[Cards]) -> object:
    """Such as "a total of 0", "4-1 in either order" or "2-2 or 9-1"."""
    totals = sorted({total(each) for each in pairs})
    if len(pairs) == np.isin(PAIR_TOTALS, totals).sum():
        return Phrase("any_total", totals=runs(totals))
    either = all(each[::-1] in pairs for each in pairs) and any(a != b for a, b in pairs)
    shown = series([f"{a}-{b}" for a, b in pairs if a >= b or not either], "or")
    return Phrase("either_order", hands=shown) if either else shown
