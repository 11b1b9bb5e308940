"""`deal`: one round, card by card."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from oichokabu.analysis.solver import Solver
from oichokabu.commands.deal.text import narrate
from oichokabu.game.cards import DECK, Cards
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.round import CERTAIN, Coins, play_round
from oichokabu.game.rulebook import DEFAULT_PRESET, Changes, RulesSource
from oichokabu.inputs.errors import located
from oichokabu.output.progress import Bars
from oichokabu.output.text import Text
from oichokabu.policy.bets import BetPolicy
from oichokabu.policy.draw import DealerPolicy, PlayerPolicy
from oichokabu.policy.seats import Seats
from oichokabu.running import options
from oichokabu.running.request import requested, warn_if_carried
from oichokabu.running.result import Story


@dataclass(frozen=True)
class DealtBet:
    """A seat's stake on a column (from 1), its cards as dealt, and its net gain in points."""

    seat: str
    column: int
    stake: int
    cards: Cards
    net: float


@dataclass(frozen=True)
class DealtDealer:
    cards: Cards
    net: float


@dataclass(frozen=True, kw_only=True)
class Deal(Story):
    """One round. `print` it to have it told; `deck` is all 40 cards, top first."""

    bets: tuple[DealtBet, ...]
    dealer: DealtDealer
    field: Cards
    deck: Cards
    seed: int
    story: str

    def to_dict(self) -> dict[str, Any]:
        """What `deal --json` prints."""
        return {
            "bets": [vars(bet) | {"cards": list(bet.cards)} for bet in self.bets],
            "dealer": {"cards": list(self.dealer.cards), "net": self.dealer.net},
            "field": list(self.field),
            "deck": list(self.deck),
            "seed": self.seed,
        }


def deal(
    *,
    deck: Sequence[int] | str = (),
    rules: RulesSource = DEFAULT_PRESET,
    set: Changes = (),
    player: PlayerPolicy = options.DEFAULT_POLICY,
    dealer: DealerPolicy = options.DEFAULT_POLICY,
    bet: BetPolicy = options.DEFAULT_BET,
    seats: Seats | None = None,
    draw_from: str | int | None = None,
    shuffle: str | None = None,
    reshuffle_below: int | str | None = None,
    seed: int | str | None = None,
    lang: str = "en",
    encoding: str = "utf-8",
    progress: bool = False,
) -> Deal:
    """Play one round. `deck` is top first; if it is short, the rest is shuffled below it.

    The other options are those of `oichokabu deal`.
    """
    request = requested(locals())
    warn_if_carried(request.rules)
    seed, text = options.seed_or_fresh(seed), Text(lang)
    chance = random.Random(seed)
    cards = _whole_deck(options.numbers("deck", deck, 10), chance)
    seating = Solver(request.rules, Bars(text, shown=progress)).seat(request)
    coins = Coins(lambda _seat, _column: chance.randrange(CERTAIN), chance.randrange(CERTAIN))
    played = play_round(request.rules, seating.players, seating.dealer, cards, coins)
    bets = tuple(
        DealtBet(seating.names[each.bet.seat], *each.bet[1:], each.cards, _points(each.net))
        for each in played.showdowns
    )
    return Deal(
        bets=bets,
        dealer=DealtDealer(played.dealer_cards, _points(played.dealer_net)),
        field=played.field,
        deck=cards,
        seed=seed,
        story=narrate(played, seating, cards, seed, text),
    )


def _whole_deck(top: Cards, chance: random.Random) -> Cards:
    with located("deck"):
        options.check_copies(Counter(top))
    rest = list((Counter(DECK) - Counter(top)).elements())
    chance.shuffle(rest)
    return (*top, *rest)


def _points(hundredths: int) -> float:
    return hundredths / HUNDREDTHS if hundredths % HUNDREDTHS else hundredths // HUNDREDTHS
