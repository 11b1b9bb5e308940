"""Rules of thumb: a few totals to stand from, and what they give up."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.round import TIE
from oichokabu.solvers.exact.game import ActionValues
from oichokabu.strategy.draw_policy import DrawTable
from oichokabu.strategy.space import PAIR_TOTALS, Chances, Floats, Space

_THRESHOLDS = np.arange(11.0)


@dataclass(frozen=True)
class Thumb:
    """Stand from `thresholds[group]`. A threshold of 5.3 draws on 5 three times in ten.

    `kind` says what the groups are: `total` and `mixed` have one; `stood` has two, by whether the
    player stood or drew; `player_third` and `dealer_first` have one for each value of that card;
    `player_total` has one for each total of a hand that lies open.
    """

    kind: str
    thresholds: tuple[float, ...]
    guarantee: float  # the side's least expected gain: against a best response, or a known opponent
    value: float  # and against the opponent as he plays
    chances: Chances


def rules_of_thumb(
    space: Space, worth: ActionValues, guarantee: Callable[[Chances], float]
) -> list[Thumb]:
    """From the simplest up, each with a better `guarantee`. `worth` is against the opponent."""
    groupings = {"total": np.zeros((1, 1, 1), int), "mixed": np.zeros((1, 1, 1), int)}
    if space.side == "dealer":
        thirds = space.along("player_third", range(len(space.axes["player_third"])))
        groupings = {
            "total": groupings["total"],
            "stood": np.minimum(thirds, 1),
            "player_third": thirds,
        }
        if len(space.axes["player_second"]) > 1:
            pair = space.along("field_card", CARD_VALUES) + space.along(
                "player_second", CARD_VALUES
            )
            groupings = {"total": groupings["total"], "player_total": (pair + thirds) % 10}
    elif (open_cards := len(space.axes["dealer_first"])) > 1:
        groupings["dealer_first"] = space.along("dealer_first", range(open_cards))
    thumbs: list[Thumb] = []
    for kind, groups in groupings.items():
        thumb = _best(space, worth, guarantee, kind, groups)
        if not thumbs or thumb.guarantee > thumbs[-1].guarantee + TIE:
            thumbs.append(thumb)
    return thumbs


def _best(
    space: Space,
    worth: ActionValues,
    least: Callable[[Chances], float],
    kind: str,
    groups: NDArray[np.int_],
) -> Thumb:
    """From the best thresholds against the opponent, move one at a time while that helps."""

    def chances(thresholds: Floats) -> Chances:
        wishes = np.clip(thresholds[groups] - PAIR_TOTALS, 0, 1) * ~space.special
        return DrawTable.limited(kind, space, wishes).chances

    def guarantee(thresholds: Floats) -> float:
        return least(chances(thresholds))

    count = int(groups.max()) + 1
    parts = [worth.following(chances(np.full(count, each))) for each in _THRESHOLDS]
    by_group = [[(part * (groups == group)).sum() for part in parts] for group in range(count)]
    # Rounded, so that of thresholds which the rules make equal the lowest is taken.
    best = _THRESHOLDS[np.round(by_group, 12).argmax(axis=1)]
    steps = [1, -1, 0.1, -0.1] if kind == "mixed" else [1, -1]
    safest, improved = guarantee(best), True
    while improved:
        improved = False
        for move in (step * row for step in steps for row in np.eye(count)):
            trial = np.clip(np.round(best + move, 1), 0, 10)
            if (safety := guarantee(trial)) > safest + TIE:
                best, safest, improved = trial, safety, True
    # Where the rules force a draw anyway, say so: of equal thresholds the lowest was found.
    best = np.maximum(best, PAIR_TOTALS[~space.must_draw & ~space.special].min(initial=10))
    value = float(worth.following(chances(best)).sum())
    return Thumb(kind, tuple(best.tolist()), safest, value, chances(best))
