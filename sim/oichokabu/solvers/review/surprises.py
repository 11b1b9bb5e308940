"""Each card's surprise: what his bets were worth after it, less the mean over the cards left.

Under a fair deck a surprise is 0 on average, whatever was drawn or staked before it. That holds for
any measure of worth that is fixed in advance, so a rough one serves: it takes the cards still to
come as independent. Only the mean over the cards left must be exact, and it is.
"""

from typing import NamedTuple

import numpy as np

from oichokabu.game.hands import HUNDREDTHS
from oichokabu.recorded.record import Bets, Record
from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.solvers.exact.layout import dealer_draws
from oichokabu.strategy.outcomes import RANKS
from oichokabu.strategy.space import Chances, Floats, Mask, Wholes


class Worth:
    """A bet's worth to the player after each card, on the axes `f s t d e g` of `exact.layout`."""

    def __init__(
        self, stands: Floats, draws: Floats, player: Chances, dealer: Chances, *, is_open: bool
    ) -> None:
        self.if_stands, self.if_draws, self.is_open = stands, draws, is_open
        self.dealer_draws = dealer_draws(dealer.mean(axis=0))
        self.after_second = stands + self.dealer_draws * (draws.mean(axis=-1) - stands)
        self.after_first = self.after_second.mean(axis=-1)
        known = self.after_first if is_open else self.after_first.mean(axis=-1, keepdims=True)
        self.of_hand = np.broadcast_to(known, self.after_first.shape)
        chance = np.broadcast_to(player.mean(axis=0), (RANKS,) * 3).transpose(1, 2, 0)
        stood, drawn = self.of_hand[:, :, 0], self.of_hand[:, :, 1:].mean(axis=2)
        self.of_pair = stood + chance * (drawn - stood)

    @classmethod
    def of(
        cls, game: OneBetGame, player: Chances, dealer: Chances, measure: np.ufunc = np.positive
    ) -> "Worth":
        """`measure` is applied to each payoff. `np.sign` counts only wins and losses."""
        payoffs = game.showdowns.if_stands, game.showdowns.if_draws
        stands, draws = (measure(each / HUNDREDTHS) for each in payoffs)
        return cls(stands, draws, player, dealer, is_open=game.rules.dealer.first_card == "open")


class Surprises(NamedTuple):
    """By card: the surprise of each rank that it could have been, their chances, and its own."""

    values: Floats
    chances: Floats
    ranks: Wholes

    @classmethod
    def of(cls, worth: Floats, counts: Floats, cards: Wholes) -> "Surprises":
        chances = counts / counts.sum(axis=1, keepdims=True)
        return cls(worth - (worth * chances).sum(axis=1, keepdims=True), chances, cards - 1)

    @property
    def total(self) -> float:
        return float(self.values[np.arange(len(self.ranks)), self.ranks].sum())

    @property
    def variance(self) -> float:
        return float((self.values**2 * self.chances).sum())

    def log_growth(self, rate: float) -> float:
        """Of a fair wager that the surprises are bad: log Π exp(-rate x) / E exp(-rate X)."""
        usual = (np.exp(-rate * self.values) * self.chances).sum(axis=1)
        return float(-rate * self.total - np.log(usual).sum())


def surprises(
    record: Record, worth: Worth, weights: Floats
) -> tuple[list[Surprises], list[Surprises]]:
    """Of the players' cards, and of the dealer's. `weights` are by bet, and 0 for other seats'."""
    bets, weights = record.bets.only(weights != 0), weights[weights != 0]
    f, s, t, d, e = indices(bets)
    drew, met_third = t > 0, bets.dealer_third > 0
    second_at = record.dealer_second_at[bets.round]

    def of_cards(places: Wholes, by_bet: Floats, which: slice | Mask = slice(None)) -> Surprises:
        cards, card = np.unique(places[which], return_inverse=True)
        summed = np.zeros((len(cards), RANKS))
        np.add.at(summed, card, (by_bet * weights[:, None])[which])
        return Surprises.of(summed, record.stock[cards].astype(float), record.cards[cards])

    players = [
        of_cards(bets.second_at, worth.of_pair[f, :, d]),
        of_cards(bets.third_at, worth.of_hand[f, s, 1:, d], drew),
    ]
    dealers = [] if worth.is_open else [of_cards(second_at - 1, worth.after_first[f, s, t])]
    dealers.append(of_cards(second_at, worth.after_second[f, s, t, d]))
    dealers.append(of_cards(second_at + 1, worth.if_draws[f, s, t, d, e], met_third))
    return players, dealers


def indices(bets: Bets) -> tuple[Wholes, Wholes, Wholes, Wholes, Wholes]:
    """Each bet's place on the axes `f s t d e`."""
    f, s, d, e = bets.field_card, bets.player_second, bets.dealer_first, bets.dealer_second
    return f - 1, s - 1, bets.player_third, d - 1, e - 1


def luck_sd(record: Record, worth: Worth) -> float:
    """The surprises in points add up to the luck of the cards, and their variances add too."""
    players, dealers = surprises(record, worth, record.bets.stake * record.bets.side)
    return float(np.sqrt(sum(each.variance for each in (*players, *dealers))))


def dealers_gift(record: Record, worth: Worth) -> float:
    """In points: what his bets gained because the dealer drew otherwise than `worth` has it."""
    bets = record.bets.only(record.bets.side > 0)
    cells, second = indices(bets), record.dealer_second_at[bets.round]
    left = record.stock[second] - np.eye(RANKS)[bets.dealer_second - 1]
    if_draws = (worth.if_draws[cells] * left).sum(axis=1) / left.sum(axis=1)
    unexpected = (bets.dealer_third > 0) - worth.dealer_draws[cells]
    return float(bets.stake @ (unexpected * (if_draws - worth.if_stands[cells])))
