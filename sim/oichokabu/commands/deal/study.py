"""`deal`: one round, card by card."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from oichokabu.commands.deal.text import narrate
from oichokabu.game.cards import Cards, check_copies
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.round import CERTAIN, Coins, play_round
from oichokabu.game.rules import Rules
from oichokabu.game.table import dealt_cards
from oichokabu.inputs.errors import located
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import numbers
from oichokabu.solvers.solver import Solver
from oichokabu.strategy.agents import TableAgents
from oichokabu.studies.story import Story
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table, warn_if_carried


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
    """One round. `print` it to have it told; `deck` is top first, less any fixed field."""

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


def deal_study(options: Options, deck: Sequence[int] | str) -> Deal:
    request = resolve_table(options, asks=True)
    warn_if_carried(request.rules)
    seed, text = options.read_seed(), options.text
    chance = random.Random(seed)
    cards = _whole_deck(numbers("deck", deck, 10), request.rules, chance)
    seating = Solver(request.rules, options.bars).seat(request)
    coins = Coins(lambda _seat, _column: chance.randrange(CERTAIN), chance.randrange(CERTAIN))
    played = play_round(
        request.rules,
        seating.players,
        seating.dealer,
        cards,
        coins,
        agents=TableAgents([seating], 1),
    )
    bets = tuple(
        DealtBet(seating.names[each.bet.seat], *each.bet[1:], each.cards, _points(each.net))
        for each in played.showdowns
    )
    return Deal(
        bets=bets,
        dealer=DealtDealer(played.dealer_cards, _points(played.nets[0])),
        field=played.field,
        deck=cards,
        seed=seed,
        story=narrate(played, seating, cards, seed, text),
    )


def _whole_deck(top: Cards, rules: Rules, chance: random.Random) -> Cards:
    with located(say("deck, with the fixed field") if rules.table.field else "deck"):
        check_copies(Counter(top + rules.table.field))
    rest = list((Counter(dealt_cards(rules)) - Counter(top)).elements())
    chance.shuffle(rest)
    return (*top, *rest)


def _points(hundredths: int) -> float:
    return hundredths / HUNDREDTHS if hundredths % HUNDREDTHS else hundredths // HUNDREDTHS
