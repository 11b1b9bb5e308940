"""The evidence of a table with several bets, which only the kernel can give.

A choice is one seat's, while the others play on. All seats are pooled, by stake.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from oichokabu.engine import COUNT, DRAW, STAKE, STAND, Counterfactuals
from oichokabu.execution.counterfactuals import counterfactual_sums
from oichokabu.execution.sampler import Sampler
from oichokabu.game.cards import CARD_VALUES
from oichokabu.inputs.errors import InputError
from oichokabu.solvers.whole_table import free_views, without_history
from oichokabu.stats.cases import Cases
from oichokabu.strategy.draw_policy import DrawTable
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Floats, Mask, Situation

# Of the study's rounds. Each has several bets, and a seat's choices are weighed with little noise.
_DEALT_SHARE, _CHOICES_SHARE, _FEWEST_FOR_CHOICES = 1 / 4, 1 / 100, 10_000


class SeveralBets:
    def __init__(self, seating: Seating, rounds: int, sampler: Sampler) -> None:
        if seating.dealer.field_aware:
            raise InputError(
                "dealer: {label} looks at the other field cards, and so cannot be tried against "
                "several bets. Give another policy, or leave out the seats.",
                label=seating.dealer.label,
            )
        self._table, self._rounds, self._sampler = without_history(seating), rounds, sampler
        self._stood: dict[bytes, Cases] = {}

    @cached_property
    def played(self) -> Cases:
        return self._dealt(self._table)

    @cached_property
    def drawn(self) -> Cases:
        """Only the players' cards mean anything."""
        return self._all_seats(np.array(True), 1.0)

    def stood(self, pairs: Mask) -> Cases:
        if (key := pairs.tobytes()) not in self._stood:
            self._stood[key] = self._all_seats(pairs, 0.0)
        return self._stood[key]

    def choice(self, situation: Situation) -> tuple[Cases, Cases]:
        """The dealer's goes for all the bets, unless he settles each apart."""
        sums = self._choices if situation.side == "player" else self._showdowns.dealers
        return self._cases(sums, situation, STAND), self._cases(sums, situation, DRAW)

    def backed(self, situation: Situation) -> Cases:
        return self._cases(self._showdowns.bets, situation, STAND)

    @cached_property
    def _choices(self) -> Floats:
        rounds = max(round(_CHOICES_SHARE * self._rounds), _FEWEST_FOR_CHOICES)
        every_view = np.ones_like(free_views(self._table))
        found, _ = counterfactual_sums(self._table, self._sampler, rounds, every_view)
        return np.asarray(found.choices.sum(axis=1))

    @cached_property
    def _showdowns(self) -> Counterfactuals:
        rounds, no_view = round(_DEALT_SHARE * self._rounds), np.zeros_like(free_views(self._table))
        return counterfactual_sums(self._table, self._sampler, rounds, no_view, everything=True)[0]

    def _all_seats(self, pairs: Mask, chance: float) -> Cases:
        players = (
            replace(
                each,
                draw=DrawTable.limited(
                    "", each.draw.space, np.where(pairs, chance, each.draw.chances)
                ),
            )
            for each in self._table.players
        )
        return self._dealt(replace(self._table, players=tuple(players)))

    def _dealt(self, table: Seating) -> Cases:
        return Cases.pooled(self._sampler.tally(table, round(_DEALT_SHARE * self._rounds)))

    def _cases(self, sums: Floats, situation: Situation, net: int) -> Cases:
        """By the field card, and the player's second card or, for the dealer, his third."""
        player = situation.side == "player"
        space = self._table.players[0].draw.space if player else self._table.dealer.space
        kept = {"player_second": CARD_VALUES} if player else {"player_third": (0, *CARD_VALUES)}
        by_view = np.moveaxis(sums, -1, 0).reshape(-1, len(sums), *space.shape[1:])
        others = [axis + 1 for axis in space.axes_but("other_field", "field_card", *kept)]
        counts, stakes, nets = (by_view[[COUNT, STAKE, net]] * situation.views).sum(
            axis=tuple(others)
        )
        # A row has one gain, and a cell's differs by batch. Rows of 0 and 1 can weigh out any mean.
        rows = pd.MultiIndex.from_product(
            [[0.0, 1.0], CARD_VALUES, *kept.values()], names=["gain", "field_card", *kept]
        )
        weights = np.stack([stakes - nets, nets], axis=1).reshape(len(sums), -1)
        bets = sums[..., COUNT].reshape(len(sums), -1).sum(axis=1).astype(np.int64)
        hands = {str(name): each.to_numpy() for name, each in rows.to_frame().items()}
        return Cases(hands, weights * counts.sum() / max(stakes.sum(), 1), bets)
