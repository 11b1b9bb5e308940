"""Recorded draws that the rules' limits forbid."""

from collections.abc import Iterable, Iterator
from functools import cache, partial

from oichokabu.game.cards import total
from oichokabu.game.hands import forced_draw
from oichokabu.game.rules import Rules
from oichokabu.output.text import Phrase
from oichokabu.recorded.rounds import Problem, RecordedRound


def broken_limits(rounds: Iterable[RecordedRound], rules: Rules) -> Iterator[Problem]:
    forced = cache(partial(forced_draw, rules))
    for played in rounds:
        hands = {("player", bet.hand): bet.line for bet in played.bets if bet.decided}
        hands |= {("dealer", bet.dealer): bet.line for bet in reversed(played.bets)}
        for (side, cards), line in hands.items():
            if (must := forced(side, cards[:2])) not in (None, len(cards) == 3):
                what = Phrase(
                    "record.must_draw" if must else "record.must_stand",
                    side=Phrase(f"the_{side}"),
                    hand="-".join(map(str, cards[:2])),
                    total=total(cards[:2]),
                )
                yield Problem(played.label, line, "limit", what)
