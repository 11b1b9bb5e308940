"""`deal`: one round, card by card."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from oichokabu.game.cards import COPIES, DECK, Cards
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.round import CERTAIN, Coins, play_round
from oichokabu.game.rulebook import DEFAULT_PRESET, Changes, RulesSource
from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.typed import items, whole_number
from oichokabu.policy.bets import BetPolicy
from oichokabu.policy.draw import DealerPolicy, PlayerPolicy
from oichokabu.policy.seating import seat_players
from oichokabu.policy.seats import Seats
from oichokabu.report.narration import narrate
from oichokabu.report.text import Text
from oichokabu.studies import options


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
class Deal:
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

    def __str__(self) -> str:
        return self.story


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
) -> Deal:
    """Play one round. `deck` is top first; if it is short, the rest is shuffled below it.

    The other options are those of `oichokabu deal`.
    """
    seed, text = options.seed_or_fresh(seed), Text(lang)
    chance = random.Random(seed)
    with located("deck"):
        cards = _whole_deck(deck, chance)
    chosen = options.rules(
        rules, set=set, draw_from=draw_from, shuffle=shuffle, reshuffle_below=reshuffle_below
    )
    seating = seat_players(
        chosen, player=player, dealer=dealer, bet=bet, seats=seats, encoding=encoding
    )
    coins = Coins(lambda _seat, _column: chance.randrange(CERTAIN), chance.randrange(CERTAIN))
    played = play_round(chosen, seating.players, seating.dealer, cards, coins)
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


def _whole_deck(given: Sequence[int] | str, chance: random.Random) -> Cards:
    listed = (
        (items(given.strip("[] ")) if given.strip() else []) if isinstance(given, str) else given
    )
    top = [whole_number(card, 1, 10) for card in listed]
    for card, copies in Counter(top).items():
        if copies > COPIES:
            raise InputError(
                f"{card} is there {copies} times. Write each card at most {COPIES} times."
            )
    rest = list((Counter(DECK) - Counter(top)).elements())
    chance.shuffle(rest)
    return (*top, *rest)


def _points(hundredths: int) -> float:
    return hundredths / HUNDREDTHS if hundredths % HUNDREDTHS else hundredths // HUNDREDTHS
