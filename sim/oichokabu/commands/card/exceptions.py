"""Where a rule of thumb is far from the best choice, and how far it is elsewhere."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from oichokabu.commands.solve.grids import sees_second
from oichokabu.commands.solve.study import Solution
from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.round import TIE
from oichokabu.output.numbers import share
from oichokabu.output.saying_words import case_words, runs
from oichokabu.output.text import Phrase
from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.solvers.sayings.rules_of_thumb import Thumb

# A hand is named if the rule can give up this share of the stake on it. The dealer has a hundred
# times the player's views, so only his large ones fit on a sheet.
CLOSE_CALL, DEALERS_LARGE = 0.03, 0.2
_MOST_NAMED = 6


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
    named, views = _named(views, CLOSE_CALL, by="cost")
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
    """By his own pair, and by the player's third card; or by his total, if that is seen."""
    views = _free(solution.dealer_values.fillna({"player_third": 0}))
    second, third = views.get("player_second", 1), views["player_third"].astype(int)
    own = views[["dealer_first", "dealer_second"]].to_numpy(int)
    rule = np.broadcast_to(best_thumb(solution, "dealer").chances, game.dealer.shape)[0]
    draws = rule[second - 1, views["field_card"] - 1, third, *(own.T - 1)]
    case, against = "player_third", third
    if sees_second(views):
        case, against = "player_total", (views["field_card"] + second + third) % 10
    hands = [f"{a}-{b}" for a, b in np.sort(own)]
    named, views = _named(views.assign(hand=hands, against=against, rule=draws), DEALERS_LARGE)
    said = [
        Phrase(
            "say_when",
            deed=Phrase(f"say_{action}_on", hand=hand),
            when=case_words(
                case, [each or None if case == "player_third" else each for each in cards]
            ),
        )
        for action, hand, cards in named
    ]
    worst = _loss(views, "advised").max()
    rest = [Phrase("sheet_dealer_rest", gap=f"{np.ceil(100 * worst):.0f}%")] * int(worst > TIE)
    return Exceptions([Phrase("sheet_dealer_exceptions")] * bool(said) + said, rest)


def _free(values: pd.DataFrame) -> pd.DataFrame:
    return values[values["free"] & ~values["flees"] & (values["probability"] > 0)]


def _loss(views: pd.DataFrame, draws: str) -> "pd.Series[float]":
    """Of that choice beside the other one. It is below 0 where the choice is the better."""
    return (views["draw_ev"] - views["stand_ev"]) * (1 - 2 * views[draws])


def _named(
    views: pd.DataFrame, least: float, by: str = "worst"
) -> tuple[list[tuple[str, str, list[int]]], pd.DataFrame]:
    """Each exception's action, `hand` and what it is `against`; and what is then `advised`.

    A case is one only if going against the `rule` gains over all its views together.
    """
    loss = _loss(views, "rule")
    cases = views.assign(worst=loss, cost=loss * views["probability"]).groupby(
        ["rule", "hand", "against"]
    )
    sums: dict[str, Any] = {"worst": "max", "cost": "sum"}
    large = cases.agg(sums).query(f"worst >= {least} and cost > 0")
    first = large.groupby(["rule", "hand"]).agg(sums)[by].nlargest(_MOST_NAMED).index
    large = large.loc[[case for case in large.index if case[:2] in first]]
    named = [
        ("stand" if rule else "draw", hand, large.loc[rule, hand].index.tolist())
        for rule, hand in first
    ]
    turned = pd.MultiIndex.from_frame(views[["rule", "hand", "against"]]).isin(large.index)
    return named, views.assign(advised=views["rule"].mask(turned, 1 - views["rule"]))
