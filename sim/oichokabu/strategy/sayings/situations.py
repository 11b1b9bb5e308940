"""Which of a side's views a saying speaks of."""

from functools import reduce

import numpy as np

from oichokabu.game.cards import CARD_VALUES, TOTALS, total
from oichokabu.game.views import OWN_CARDS
from oichokabu.inputs.errors import InputError
from oichokabu.strategy.draw_function import tabulate
from oichokabu.strategy.sayings.entries import Condition, SayingEntry
from oichokabu.strategy.space import PAIR_TOTALS, PAIRS, Floats, Mask, Space, Wholes, squeezed


def views_of(saying: SayingEntry, space: Space) -> Mask:
    """For a draw, only those in which it has a say."""
    if callable(saying.when):
        answers = tabulate(saying.when, space, yes_or_no=True).chances
        return squeezed(decided(answers, space)) > 0
    views: Mask = reduce(np.logical_or, (matching(each, space) for each in saying.when))
    return views if saying.about_betting else decided(views.astype(np.float64), space) > 0


def cards_and_totals(space: Space) -> dict[str, Wholes]:
    """All that the side sees but the other field cards, each as a table. No third card is 0."""
    seen = {"total": space.by_pair(PAIR_TOTALS)} | {
        name: space.along(name, [each or 0 for each in values])
        for name, values in space.axes.items()
        if name != "other_field" and len(values) > 1
    }
    if space.side == "dealer" and "player_second" in seen:
        cards = seen["field_card"] + seen["player_second"] + seen["player_third"]
        seen["player_total"] = cards % 10
    return seen


def matching(condition: Condition, space: Space) -> Mask:
    if space.rules.table.field and "other_field" in condition:
        raise InputError("other_field: the field is fixed, so name the field_card instead.")
    others = space.rules.table.columns - 1
    if any(len(cards) != others for cards in condition.get("other_field", ())):  # type: ignore[arg-type]
        raise InputError(
            "other_field: write all {others} other field cards, as in a chart.", others=others
        )
    views = space.by_pair(np.isin(PAIR_TOTALS, np.array(condition.get("total", TOTALS))))
    for name in space.axes.keys() & condition:
        views = views & space.holding(name, *condition[name])
    if "player_total" in condition:
        shown = cards_and_totals(space).get("player_total", np.array(-1))
        views = views & np.isin(shown, np.array(condition["player_total"]))
    first, second = (condition.get(name, CARD_VALUES) for name in OWN_CARDS[space.side])
    if not any(
        total(pair) in condition.get("total", TOTALS)
        for pair in PAIRS
        if pair[0] in first and pair[1] in second
    ):
        raise InputError("total: those cards cannot make it. Correct it, or leave it out.")
    return views


def decided(views: Floats, space: Space) -> Floats:
    """Keep the free choices. A two-card special hand counts only where there is no other."""
    views = np.where(space.has_choice, views, 0.0)
    return np.where(space.special, 0.0, views) if (views[..., ~space.special] > 0).any() else views
