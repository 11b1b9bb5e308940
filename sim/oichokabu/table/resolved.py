"""A table as it is asked for: all read and checked, but with names still to be solved."""

from collections.abc import Iterator
from typing import NamedTuple

from oichokabu.game.rules import Rules
from oichokabu.inputs.messages import say
from oichokabu.strategy.bet_function import BetFunction
from oichokabu.strategy.bet_policy import BetRule, LiveBet
from oichokabu.strategy.draw import BEST_RESPONSE
from oichokabu.strategy.draw_policy import DrawPolicy, LiveDraw
from oichokabu.strategy.staking import FLAT, Staking
from oichokabu.table.support import COUNTING, KEPT_DECK, LIVE, Use


class ResolvedSeat(NamedTuple):
    """A name in place of a policy is one that the solver must work out."""

    name: str
    stake: int
    bet: BetRule | str
    draw: DrawPolicy | str
    dealer: DrawPolicy | str  # when it deals a match
    staking: Staking = FLAT
    own: frozenset[str] = frozenset()  # the keys that the user gave for this seat alone
    function: BetFunction | None = None  # that its bet table was made from


class ResolvedTable(NamedTuple):
    rules: Rules
    seats: list[ResolvedSeat]
    dealer: DrawPolicy | str
    usual_draw: DrawPolicy | str  # what serves the seats that name none of their own
    usual_bet: BetRule | BetFunction | str
    usual_staking: Staking
    source: str  # of the seats, for messages
    threads: int = 1  # for a policy that is solved by simulation

    @property
    def live_functions(self) -> list[LiveBet | LiveDraw]:
        return [each for each in self._policies if isinstance(each, LiveBet | LiveDraw)]

    @property
    def counts(self) -> bool:
        return COUNTING in self._policies

    @property
    def learners(self) -> list[int]:
        """The places that are to give a best response to a live policy. The dealer's is 0."""
        wishes = [self.dealer, *(seat.draw for seat in self.seats)]
        live = [each == COUNTING or isinstance(each, LiveDraw) for each in wishes]
        return [
            place
            for place, wish in enumerate(wishes)
            if wish == BEST_RESPONSE and any(live[:1] if place else live[1:])
        ]

    @property
    def usual(self) -> dict[str, object]:
        """The policies given for the whole table, by the names of their options."""
        draws = {"player": self.usual_draw, "dealer": self.dealer}
        return draws | {"bet": self.usual_bet, "staking": self.usual_staking}

    def uses(self) -> Iterator[Use]:
        """All that it has which some command cannot play."""
        for each in self.live_functions:
            named = say("{label} fits no table, since {why}", label=each.label, why=each.why_live)
            yield Use(LIVE, named)
        if self.counts:
            yield Use(COUNTING, say("counting plays by every card that was seen"))
        if self.rules.deck.carried:
            yield Use(KEPT_DECK, "deck.shuffle, deck.reshuffle_below")
        for staking in (seat.staking for seat in self.seats):
            if staking is not FLAT:
                yield Use(staking.kind, f"staking {staking.label}")

    def all_playing(self, policy: str) -> "ResolvedTable":
        seats = [seat._replace(draw=policy, dealer=policy) for seat in self.seats]
        return self._replace(seats=seats, dealer=policy, usual_draw=policy)

    @property
    def _policies(self) -> list[object]:
        return [each for seat in self.seats for each in (seat.bet, seat.draw, seat.dealer)]
