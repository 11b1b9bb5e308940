"""Where a rule of thumb is far from the best choice, and how far it is elsewhere."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from oichokabu.commands.solve.grids import against_words, dealers_cases
from oichokabu.commands.solve.study import Solution
from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.round import TIE
from oichokabu.output.numbers import share
from oichokabu.output.saying_words import runs
from oichokabu.output.text import Phrase
from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.solvers.sayings.rules_of_thumb import Thumb

# A hand is named if the rule can give up this share of the stake on it. The dealer has a hundred
# times the player's views, so only his large ones fit on a sheet.
CLOSE_CALL, DEALERS_LARGE = 0.03, 0.2
_MOST_NAMED = 6
LEAST_GAP = 0.01  # a smaller one is too close to matter
_CASE = "rule", "hand", "against"


class Exceptions(NamedTuple):
    named: list[Phrase]
    rest: list[Phrase]  # how far the rule can be from the best choice on the other hands


def best_thumb(solution: Solution, side: str) -> Thumb:
    return [each for each in solution._thumbs if each.space.side == side][-1]


def players_exceptions(solution: Solution, game: OneBetGame) -> Exceptions:
    views = _free(solution.player_values)
    shown = views.get("dealer_first", 1)
    cell = shown - 1, views["field_card"] - 1, views["player_second"] - 1
    draws = np.broadcast_to(best_thumb(solution, "player").chances[0], (10, 10, 10))[cell]
    hands = [f"{a}-{b}" for a, b in views[["field_card", "player_second"]].to_numpy()]
    views = views.assign(hand=hands, against=shown, rule=draws)
    named, views = _named(views, CLOSE_CALL, "cost")
    said = [
        Phrase(
            f"except_{action}" + "_against" * ("dealer_first" in views and cards != [*CARD_VALUES]),
            hand=hand,
            cards=runs(cards),
        )
        for action, hand, cards in named
    ]

    # The sheet averages over the other field cards, and the adviser does not.
    worth = game.player_values(solution._faced["dealer"], by_field=True)
    gains = worth.as_seen(game.player, field_aware=True).gain_from_drawing[:, *cell]
    widest = np.where(views["advised"] > 0, -gains, gains).max(initial=0)
    usual = _loss(views, "advised").max()
    key = "sheet_rest" if usual > TIE else "sheet_best"
    rest = [Phrase(key + "_else" * bool(said), gap=share(usual))]
    rest += [Phrase("sheet_rest_field", gap=share(widest))] * int(widest > max(usual, 0) + 0.0005)
    return Exceptions([Phrase("sheet_exceptions")] * bool(said) + said, rest)


def dealers_exceptions(solution: Solution, game: OneBetGame) -> Exceptions:
    """By his own pair and the player's third card or total; and by the field card if need be."""
    views = dealers_cases(_free(solution.dealer_values))
    second, third = views.get("player_second", 1), views["player_third"].fillna(0).astype(int)
    own = views[["dealer_first", "dealer_second"]].to_numpy(int)
    rule = np.broadcast_to(best_thumb(solution, "dealer").chances, game.dealer.shape)[0]
    draws = rule[second - 1, views["field_card"] - 1, third, *(own.T - 1)]
    views = views.assign(hand=[f"{a}-{b}" for a, b in np.sort(own)], rule=draws)
    # The field card is left unsaid (0) where the exception is right on every one.
    least = _loss(views, "rule").groupby([views[k] for k in _CASE]).transform("min")
    views = views.assign(field=views["field_card"].where(least < -LEAST_GAP, 0))
    named, views = _named(views, DEALERS_LARGE, "worst", "field")
    said = []
    for action, hand, field, cases in named:
        when = against_words(views, cases)
        when = Phrase("except_field", when=when, card=field) if field else when
        said.append(Phrase("say_when", deed=Phrase(f"say_{action}_on", hand=hand), when=when))
    worst = _loss(views, "advised").max()
    rest = [Phrase("sheet_dealer_rest", gap=f"{np.ceil(100 * worst):.0f}%")] * int(worst > TIE)
    return Exceptions([Phrase("sheet_dealer_exceptions")] * bool(said) + said, rest)


def _free(values: pd.DataFrame) -> pd.DataFrame:
    return values[values["free"] & ~values["flees"] & (values["probability"] > 0)]


def _loss(views: pd.DataFrame, draws: str) -> "pd.Series[float]":
    """Of that choice beside the other one. It is below 0 where the choice is the better."""
    return (views["draw_ev"] - views["stand_ev"]) * (1 - 2 * views[draws])


def _named(
    views: pd.DataFrame, least: float, by: str, *more: str
) -> tuple[list[tuple[Any, ...]], pd.DataFrame]:
    """Each exception's action, `hand`, any `more` columns, and all that it is `against`.

    The views come back with what is then `advised`.
    """
    loss, heads = _loss(views, "rule"), ["rule", "hand", *more]
    cases = views.assign(worst=loss, best=loss, cost=loss * views["probability"])
    sums: dict[str, Any] = {"worst": "max", "best": "min", "cost": "sum"}
    large = cases.groupby([*heads, "against"]).agg(sums)
    large = large[(large["worst"] >= least) & (large["best"] >= -LEAST_GAP)]
    first = large.groupby(heads).agg(sums)[by].nlargest(_MOST_NAMED).index
    chosen = [case for case in large.index if case[:-1] in first]
    named = [
        ("stand" if head[0] else "draw", *head[1:], [c[-1] for c in chosen if c[:-1] == head])
        for head in first
    ]
    turned = pd.MultiIndex.from_frame(views[[*heads, "against"]]).isin(chosen)
    return named, views.assign(advised=views["rule"].mask(turned, 1 - views["rule"]))
