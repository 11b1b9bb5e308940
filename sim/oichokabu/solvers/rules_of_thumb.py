"""Each side's rules of thumb, in words and with their costs."""

from collections.abc import Sequence
from itertools import groupby

import pandas as pd

from oichokabu.output.text import Phrase
from oichokabu.solvers.exact.thumb import rules_of_thumb
from oichokabu.solvers.solver import Solver, shortfall

# A rule of thumb comes close if a best response takes at most this much more of the stake.
CLOSE = 0.005


def thumb_table(solver: Solver) -> pd.DataFrame:
    """Judged in the game where neither side heeds the other field cards."""
    game, rows = solver.game, []
    player, dealer = solver.equilibrium(field_aware=False)
    value = solver.game_value(field_aware=False)
    for space, fair, worth in (
        (game.player, value, game.values_against(game.dealer, dealer, field_aware=False)),
        (game.dealer, -value, game.values_against(game.player, player, field_aware=False)),
    ):
        amounts = rules_of_thumb(game, space, worth)
        advised = next((each for each in amounts if fair - each.guarantee <= CLOSE), amounts[-1])
        rows += [
            {
                "side": space.side,
                "rule": _words(each.kind, each.thresholds),
                "cost": shortfall(fair - each.value),
                "exploitability": shortfall(fair - each.guarantee),
                "advised": each is advised,
                "thumb": each,
            }
            for each in amounts
        ]
    return pd.DataFrame(rows)


def _words(kind: str, thresholds: Sequence[float]) -> Phrase:
    first, *rest = (int(each) for each in thresholds)
    if tenths := round(10 * (thresholds[0] - first)):
        return Phrase("thumb_mixed", most=first - 1, total=first, least=first + 1, tenths=tenths)
    if kind == "stood":
        return Phrase("thumb_stood", stood=first, drew=rest[0])
    if kind == "player_third":
        return Phrase("thumb_player_third", stood=first, cases=_cases(rest))
    if kind == "player_total":
        return Phrase("thumb_player_total", cases=_cases([first, *rest], start=0))
    if kind == "dealer_first":
        return Phrase("thumb_dealer_first", cases=_cases([first, *rest]))
    return Phrase({0: "thumb_never", 10: "thumb_always"}.get(first, "thumb_total"), total=first)


def _cases(by_card: Sequence[int], start: int = 1) -> list[Phrase]:
    """Such as "5 against 1-3, 6 against 4"."""
    cases = []
    for total, run in groupby(enumerate(by_card, start), key=lambda each: each[1]):
        low, *others = (card for card, _ in run)
        cards = Phrase("range", low=low, high=others[-1]) if others else low
        cases.append(Phrase("thumb_case", total=total, cards=cards))
    return cases
