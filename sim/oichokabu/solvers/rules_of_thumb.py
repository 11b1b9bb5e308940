"""Each side's rules of thumb, in words and with their costs."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import groupby

import pandas as pd

from oichokabu.game.hands import Side
from oichokabu.game.views import VIEWS
from oichokabu.output.text import Phrase
from oichokabu.solvers.exact.game import ActionValues
from oichokabu.solvers.exact.thumb import rules_of_thumb
from oichokabu.solvers.solver import Solver, shortfall
from oichokabu.strategy.space import Chances

# A rule of thumb comes close if a best response takes at most this much more of the stake.
CLOSE = 0.005


def thumb_table(solver: Solver, known: Mapping[Side, Chances]) -> pd.DataFrame:
    """Neither side heeds the other field cards. One whose chart is `known` does not adapt."""
    game, rows = solver.game, []
    charts = dict(zip(VIEWS, solver.equilibrium(field_aware=False), strict=True)) | dict(known)
    for space, other in ((game.player, game.dealer), (game.dealer, game.player)):
        worth = game.values_against(other, charts[other.side], field_aware=False)
        fair, guarantee = worth.best_value(space), partial(game.guarantee, space, field_aware=False)
        thumbs = rules_of_thumb(
            space, worth, partial(_value, worth) if other.side in known else guarantee
        )
        advised = next((each for each in thumbs if fair - each.guarantee <= CLOSE), thumbs[-1])
        rows += [
            {
                "side": space.side,
                "rule": _words(each.kind, each.thresholds),
                "cost": shortfall(fair - each.value),
                "exploitability": shortfall(fair - each.guarantee),
                "advised": each is advised,
                "thumb": each,
            }
            for each in thumbs
        ]
    return pd.DataFrame(rows)


def _value(worth: ActionValues, chances: Chances) -> float:
    return float(worth.following(chances).sum())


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
