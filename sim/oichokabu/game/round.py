"""A round played to its end: each turn of a `State`, answered by a policy and a coin."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from oichokabu.game.rules import Rules
from oichokabu.game.state import Phase, State
from oichokabu.game.table import Bet, Player, Wishes, wanted_stakes
from oichokabu.game.views import DealerView

# A mixed choice draws when a coin, uniform below CERTAIN, is less than the chance on that scale.
# Whole numbers let both rounds make the same choice on the same coin.
COIN_BITS = 30
CERTAIN = 1 << COIN_BITS
# Values nearer than this are equal, but for rounding.
TIE = 1e-9


class Dealer(Protocol):
    """The dealer's (親) policy, against one bet."""

    @property
    def near_tie(self) -> float:
        """Where his gain on a point of all the bets is within this of 0, he mixes."""

    def __call__(self, view: DealerView) -> float:
        """His chance of drawing."""

    def gain(self, view: DealerView) -> float:
        """What drawing gains him, if his policy was solved; otherwise 0."""

    def facing(self, seat: int) -> "Dealer":
        """The same policy, unless he answers each seat in its own way."""


@dataclass(frozen=True)
class Coins:
    """The round's random numbers: one for each (seat, column) that decides, and the dealer's."""

    player: Callable[[int, int], int]
    dealer: int


class Agents:
    """They have the last word on each choice. These leave it as the lookup tables made it."""

    def wishes(self, state: State, tabled: Wishes) -> Wishes:
        return tabled

    def multiple(self, place: int) -> float:
        """Of his stakes."""
        return 1.0

    def players_chance(self, state: State, tabled: float) -> float:
        return tabled

    def dealers_chances(self, state: State, tabled: dict[Bet, float]) -> dict[Bet, float]:
        return tabled

    def remember(self, state: State) -> None:
        """After the showdown."""


def play_round(
    rules: Rules,
    players: Sequence[Player],
    dealer: Dealer,
    deck: Sequence[int],
    coins: Coins,
    chips: Sequence[int] | None = None,
    agents: Agents | None = None,
) -> State:
    """Play one round from a deck given top first. `chips` is all that each player may stake."""
    state, agents = State.dealt(rules, len(players), deck, chips), agents or Agents()
    while state.phase is not Phase.OVER:
        state = play_turn(state, players, dealer, coins, agents)
    agents.remember(state)
    return state


def play_turn(
    state: State, players: Sequence[Player], dealer: Dealer, coins: Coins, agents: Agents
) -> State:
    """The state after one bet, one player's draw, or all the dealer's choices."""
    if state.phase is Phase.DEALER_DRAW:
        against = _drawn_against(state, dealer, agents, coins.dealer)
        while state.facing:
            state = state.step(state.facing[0] in against)
        return state
    player = players[seat := state.place - 1]
    if state.phase is Phase.PLAYER_DRAW:
        chance = agents.players_chance(state, player.draw(state.player_view))
        return state.step(coins.player(seat, state.column) < _scaled(chance))
    view = state.bet_view
    wishes = agents.wishes(state, player.bet(view))
    return state.step(wanted_stakes(state.rules, player, view, wishes, agents.multiple(seat + 1)))


def _scaled(chance: float) -> int:
    return round(chance * CERTAIN)


def _drawn_against(state: State, dealer: Dealer, agents: Agents, coin: int) -> list[Bet]:
    """The bets that the dealer's policy takes a third card against."""
    views = {bet: state.dealer_view(bet) for bet in state.bets}
    tabled = {bet: dealer.facing(bet.seat)(view) for bet, view in views.items()}
    chances = {bet: _scaled(each) for bet, each in agents.dealers_chances(state, tabled).items()}
    if state.rules.dealer.showdown == "per-hand":
        return [bet for bet, chance in chances.items() if coin < chance]
    gain = sum(bet.stake * dealer.facing(bet.seat).gain(view) for bet, view in views.items())
    gain -= dealer.near_tie * sum(bet.stake for bet in views) * (2 * coin / CERTAIN - 1)
    if abs(gain) > TIE:
        return list(views) if gain > 0 else []
    # The coin against the stake-weighted mean of the chances, without dividing.
    margin = sum(bet.stake * (chance - coin) for bet, chance in chances.items())
    return list(views) if margin > 0 else []
