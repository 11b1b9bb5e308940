"""`deal`: one round, card by card."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from oichokabu.commands.deal.text import narrate
from oichokabu.game.cards import Cards, check_copies
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.round import CERTAIN, Coins, play_round
from oichokabu.game.rules import Rules
from oichokabu.game.state import State
from oichokabu.game.table import dealt_cards
from oichokabu.inputs.errors import located
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import numbers
from oichokabu.output.document import Block, Code
from oichokabu.solvers.solver import Solver
from oichokabu.strategy.agents import TableAgents
from oichokabu.strategy.seating import Seating
from oichokabu.studies.records import as_record
from oichokabu.studies.result import Result
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table
from oichokabu.table.support import DEAL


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


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Deal(Result):
    """One round. `print` it to have it told; `deck` is top first, less any fixed field."""

    bets: tuple[DealtBet, ...]
    dealer: DealtDealer
    field: Cards
    deck: Cards
    seed: int
    _played: State
    _seating: Seating

    @cached_property
    def story(self) -> str:
        return narrate(self._played, self._seating, self.deck, self.seed, self._text)

    def to_dict(self) -> dict[str, Any]:
        """What `deal --json` prints."""
        round_ = {"bets": list(map(vars, self.bets)), "dealer": vars(self.dealer)}
        return as_record(round_ | {"field": self.field, "deck": self.deck}) | {"seed": self.seed}

    def _blocks(self) -> list[Block]:
        return [Code(self.story)]

    def __repr__(self) -> str:
        return self.story


def deal_study(options: Options, deck: Sequence[int] | str) -> Deal:
    request = resolve_table(options, DEAL)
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
        _played=played,
        _seating=seating,
        _lang=text.lang,
    )


def _whole_deck(top: Cards, rules: Rules, chance: random.Random) -> Cards:
    with located(say("deck, with the fixed field") if rules.table.field else "deck"):
        check_copies(Counter(top + rules.table.field))
    rest = list((Counter(dealt_cards(rules)) - Counter(top)).elements())
    chance.shuffle(rest)
    return (*top, *rest)


def _points(hundredths: int) -> float:
    return hundredths / HUNDREDTHS if hundredths % HUNDREDTHS else hundredths // HUNDREDTHS
