"""Records of one bet a round, dealt apart from the package, by honest dealers and by cheats."""

from dataclasses import dataclass
from functools import cache, partial
from random import Random

import pandas as pd

import oichokabu as ok
from oichokabu.game.cards import DECK, total
from oichokabu.game.hands import forced_draw, hand_value, is_kept, payoff
from oichokabu.recorded.entries import Entry
from oichokabu.recorded.record import record_of
from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.solvers.review.fairness import fairness

# Each gives a chance of drawing, from the side's own two cards and what it sees of the other's.
PLAYERS = {
    "six": lambda pair: total(pair) < 6,
    "timid": lambda pair: False,
    "wild": lambda pair: True,
    "coin": lambda pair: 0.5,
    "by field card": lambda pair: total(pair) < 4 + pair[0] % 4,
    "nearly six": lambda pair: 0.9 if total(pair) < 6 else 0.1,
}
DEALERS = {
    "six": lambda pair, field, third: total(pair) < 6,
    "never": lambda pair, field, third: False,
    "always": lambda pair, field, third: True,
    "coin": lambda pair, field, third: 0.5,
    "reader": lambda pair, field, third: total(pair) < (5 if third else 8),
    "adder": lambda pair, field, third: total(pair) <= (field + third) % 10,
    "by field card": lambda pair, field, third: total(pair) < field,
}
# Each gives the next stake, from the last stake, the last net and the net so far.
STAKINGS = {
    "flat": lambda stake, net, so_far, chance: 10,
    "martingale": lambda stake, net, so_far, chance: min(2 * stake, 2**20) if net < 0 else 1,
    "parlay": lambda stake, net, so_far, chance: min(2 * stake, 2**20) if net > 0 else 1,
    "chasing": lambda stake, net, so_far, chance: min(max(round(-so_far), 1), 10**6),
    "fraction": lambda stake, net, so_far, chance: min(max(round(100 + so_far / 10), 1), 10**6),
    "rare plunge": lambda stake, net, so_far, chance: 1000 if chance.random() < 0.02 else 1,
}


@dataclass
class Table:
    """A cheat `redeals` his last cards after that share of his losses, if the stake is `above`.

    One who `peeks`, in that share of rounds, draws just when he would lose by standing.
    """

    rules: ok.Rules
    player: str = "six"
    dealer: object = "six"
    staking: str = "flat"
    picks: bool = False
    redeals: float = 0
    above: int = 0
    peeks: float = 0

    def __post_init__(self):
        self._forced = cache(partial(forced_draw, self.rules))
        self._kept = cache(partial(is_kept, self.rules))
        self._value = cache(partial(hand_value, self.rules))
        self._pays = cache(partial(payoff, self.rules))

    def entries(self, rounds, seed):
        chance, stake, net, so_far, found = Random(seed), 1, 0, 0, []
        for number in range(1, rounds + 1):
            stake = STAKINGS[self.staking](stake, net, so_far, chance)
            field, hand, dealer = self._round(chance, stake)
            so_far += (net := stake * self._net(hand, dealer))
            found.append(
                Entry(
                    number + 1,
                    str(number),
                    field=field,
                    hand=hand,
                    dealer=dealer,
                    stake=stake,
                    net=net,
                )
            )
        return found

    def frame(self, rounds, seed):
        names = "round", "field", "hand", "dealer", "stake", "net"
        entries = self.entries(rounds, seed)
        return pd.DataFrame([{name: getattr(each, name) for name in names} for each in entries])

    def fairness(self, rounds, seed):
        return fairness(record_of(self.entries(rounds, seed), self.rules), OneBetGame(self.rules))

    def _round(self, chance, stake):
        deck = chance.sample(DECK, 13)
        field, first = tuple(deck[:4]), deck[4]
        backed = min(field, key=[1, 4, 10, 7, 6, 2, 5, 8, 3, 9].index) if self.picks else field[0]
        hand = backed, deck[5]
        hand += (deck[6],) * self._draws("player", hand, PLAYERS[self.player](hand), chance)
        dealer = self._dealers_hand(first, deck[7:9], hand, chance)
        if self._net(hand, dealer) > 0 and stake > self.above and chance.random() < self.redeals:
            rest = list(DECK)
            is_open = self.rules.dealer.first_card == "open"
            for card in (*field, *hand[1:], *[first] * is_open):
                rest.remove(card)
            again = chance.sample(rest, 3)
            dealer = self._dealers_hand(first if is_open else again[2], again, hand, chance)
        return field, hand, dealer

    def _dealers_hand(self, first, cards, hand, chance):
        pair, policy = (first, cards[0]), DEALERS.get(self.dealer, self.dealer)
        wish = policy(pair, hand[0], sum(hand[2:]))
        if chance.random() < self.peeks:
            wish = self._net(hand, pair) > 0
        return pair + (cards[1],) * self._draws("dealer", pair, wish, chance)

    def _draws(self, side, pair, wish, chance):
        forced = self._forced(side, pair)
        return chance.random() < wish and not self._kept(side, pair) if forced is None else forced

    def _net(self, hand, dealer):
        return self._pays(self._value("player", hand), self._value("dealer", dealer)) / 100
