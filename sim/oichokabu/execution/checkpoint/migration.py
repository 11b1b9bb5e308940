"""A checkpoint of an earlier format, rewritten as today's when it is read."""

from collections.abc import Sequence
from itertools import permutations
from typing import Any

import numpy as np

from oichokabu.engine import Cells
from oichokabu.execution.checkpoint.identity import bet_identity, draw_identity
from oichokabu.execution.checkpoint.tables import Arrays
from oichokabu.game.cards import Cards
from oichokabu.game.hands import Side, fits
from oichokabu.game.rulebook import load_rules
from oichokabu.game.rules import Rules
from oichokabu.game.views import VIEWS
from oichokabu.inputs.errors import InputError
from oichokabu.strategy.bet_function import BetFunction
from oichokabu.strategy.bet_policy import BetTable
from oichokabu.strategy.draw_policy import DrawTable
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.staking import FLAT

FORMAT_VERSION = 3

Header = dict[str, Any]


def check_not_later(header: Header) -> None:
    if header["version"] > FORMAT_VERSION:
        raise InputError("it was saved by a later release. Upgrade oichokabu to go on with it.")


def migrated(
    header: Header, arrays: Arrays, seating: Seating, functions: Sequence[BetFunction | None]
) -> tuple[Header, Arrays]:
    """`seating` is the table that is asked for now, and `functions` made its seats' bet tables."""
    if header["version"] < 2:
        header, arrays = _from_version_1(header, arrays, seating)
    if header["version"] < 3:
        header = _from_version_2(header, seating, functions)
    return header, arrays


def _from_version_1(header: Header, arrays: Arrays, seating: Seating) -> tuple[Header, Arrays]:
    """It had no stakings, and kept neither the round of the deck nor a table's single rounds."""
    header = header | {"stakings": [FLAT.label] * len(header["stakes"])}
    if not (cells := Cells(seating)).carried or not arrays["links"].size:
        return header | {"round_sums": header["sums"]}, arrays
    depths = cells.link_shape[0]
    links = np.zeros((*arrays["links"].shape[:2], depths, arrays["links"][0, 0].size), np.int64)
    links[:, :, 0] = arrays["links"].reshape(*links.shape[:2], -1)
    return header | {"round_sums": None}, arrays | {"links": links}


def _from_version_2(
    header: Header, seating: Seating, functions: Sequence[BetFunction | None]
) -> Header:
    saved = header["dealer_policy"], *header["player_policies"]
    draws = seating.dealer, *(each.draw for each in seating.players)
    for identity, policy in zip(saved, draws, strict=False):
        if (
            isinstance(policy, DrawTable)
            and policy.kept_for_it
            and identity != draw_identity(policy)
        ):
            raise InputError(
                "it is of another run: {label} now keeps its special hands, and drew on them "
                "when this was saved. To go on as it was, let the function read view.special, "
                "as in a first line `view.special`. Or name a new file.",
                label=policy.label,
            )
    bets, alike = [*header["bets"]], len({*functions}) == 1
    earlier = len(functions) - 1 if alike else seating.rules.table.columns
    for at, (player, function) in enumerate(
        zip(seating.players, functions[: len(bets)], strict=False)
    ):
        differs = function and bets[at] != bet_identity(player.bet)
        if function and differs and bets[at] == bet_identity(_as_once_asked(function, earlier)):
            bets[at] = bet_identity(player.bet)
    rules, hands = load_rules({"base": "plain"} | header["rules"]), header["rules"]["special"]
    hands = {name: hand | _without_fled_cards(rules, name) for name, hand in hands.items()}
    return header | {"bets": bets, "rules": header["rules"] | {"special": hands}}


def _as_once_asked(function: BetFunction, earlier: int) -> BetTable:
    """Before format 3, its table had any columns taken that so many seats like it could fill."""
    counts = function.space.is_taken.sum(axis=1)
    met = np.repeat(counts[:, None] == 0, function.space.cards.shape[1], axis=1)
    for count in range(1, counts.max() + 1):
        met[counts == count] = count <= earlier * function.widest(met)
    return function.table(met)


def _without_fled_cards(rules: Rules, name: str) -> dict[str, Any]:
    """Before format 3, a stronger 逃げ took the cards that it shared with a hand that pays.

    The same game is now one in which that hand does not have those cards.
    """
    hand = rules.special[name]
    stronger = [e for e in rules.special.values() if not e.pays and e.strength > hand.strength]
    orders = sorted({order for cards in hand.cards for order in permutations(cards)})

    def held(side: Side) -> list[Cards]:
        return [cards for cards in orders if fits(hand, side, cards)]

    left = {
        side: [cards for cards in held(side) if not any(fits(e, side, cards) for e in stronger)]
        for side in VIEWS
    }
    if not hand.can_win or all(left[side] == held(side) for side in VIEWS):
        return {}
    if not (holders := [side for side in VIEWS if left[side]]):
        return {"enabled": False}
    if len(holders) > 1 and left["player"] != left["dealer"]:
        raise InputError(
            "it was dealt when some hands of {name} counted as 逃げ, and they now count as {name}. "
            "Finish it with oichokabu 0.1, or name a new file.",
            name=name,
        )
    side = holders[0]
    fewer = {} if left[side] == held(side) else {"cards": left[side], "ordered": True}
    return {"holder": "both" if len(holders) > 1 else side} | fewer
