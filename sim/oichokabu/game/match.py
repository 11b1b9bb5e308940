"""A whole match, written to be read: who deals first, and when the deal passes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from oichokabu.game.cards import CARD_VALUES, COPIES, total
from oichokabu.game.hands import HUNDREDTHS, HandValue, hand_value
from oichokabu.game.rules import Rules
from oichokabu.game.state import State

# Why a dealer's term ends: he has no chips, 潰れ, 立ち, he lost every bet, ゴケ下り, a set count,
# or the match is over. Where several are true, it is put down to the first.
REASONS = ("broke", "loss", "gain", "sweep", "low-total", "count", "end")


class TurnedCard(NamedTuple):
    """`copy`, from 0 to 3, tells the four cards of a hanafuda month apart."""

    value: int
    copy: int


TURNED_CARDS = [TurnedCard(value, copy) for value in CARD_VALUES for copy in range(COPIES)]


class Start(NamedTuple):
    """An endgame: each seat's net so far, in points, and who deals now. His term starts afresh."""

    scores: tuple[int, ...]
    dealer: int


@dataclass(frozen=True)
class MatchRound:
    """`scores` are the seats' nets after it, and `reason` says why the term ended, if it did."""

    dealer: int
    played: State
    scores: tuple[int, ...]
    reason: str | None


def turned_rank(rules: Rules, card: TurnedCard) -> int:
    """The lowest rank deals first."""
    if rules.match.first_dealer == "nearest-nine":
        return 9 - total([card.value])
    if rules.match.first_dealer == "lowest-month":
        return 3 * card.value + min(card.copy, 2)
    return 10 - card.value if rules.match.first_dealer == "highest" else card.value


def draw_for_dealer(
    rules: Rules, seats: int, cards: Iterator[TurnedCard]
) -> tuple[int, list[dict[int, TurnedCard]]]:
    """The first dealer, and each turn of the cards. Seats that tie for best turn again."""
    turning, turns = list(range(seats)), []
    while len(turning) > 1:
        turns.append({seat: next(cards) for seat in turning})
        ranks = {seat: turned_rank(rules, card) for seat, card in turns[-1].items()}
        turning = [seat for seat in turning if ranks[seat] == min(ranks.values())]
    return turning[0], turns


def players_round(dealer: int, seats: int) -> list[int]:
    """The other seats, in the order in which they bet."""
    return [(dealer + step) % seats for step in range(1, seats)]


def passing_amount(rules: Rules, multiple: float) -> int:
    """In hundredths. 0 means never."""
    return round(multiple * HUNDREDTHS) * rules.table.limit


def is_low(rules: Rules, hand: HandValue) -> bool:
    """Voids are for the showdown only, so a voided special hand is not low."""
    return hand.special is None and hand.total < rules.match.pass_below_total


def why_deal_passes(rules: Rules, played: State, term_net: int, term_rounds: int) -> str | None:
    if 0 < passing_amount(rules, rules.match.pass_on_loss) <= -term_net:
        return "loss"
    if 0 < passing_amount(rules, rules.match.pass_on_gain) <= term_net:
        return "gain"
    nets = [each.net for each in played.showdowns]
    if rules.match.pass_on_sweep and min(nets, default=0) > 0:
        return "sweep"
    if is_low(rules, hand_value(rules, "dealer", played.dealer_cards)):
        return "low-total"
    return "count" if term_rounds == rules.match.pass_after else None


class Match:
    """The scores and the deal, between rounds. `points` are the seats' nets at the start."""

    def __init__(self, rules: Rules, seats: int, dealer: int, points: Sequence[int] = ()) -> None:
        self._rules, self._seats, self.dealer, self.over = rules, seats, dealer, False
        self._scores = [HUNDREDTHS * each for each in points or [0] * seats]
        self._start = rules.match.chips * HUNDREDTHS
        self._rounds = self._term_net = self._term_rounds = 0

    @property
    def chips(self) -> list[int] | None:
        """What each bettor may stake in the next round, as `players_round` seats them."""
        players = players_round(self.dealer, self._seats)
        held = [(self._start + self._scores[seat]) // HUNDREDTHS for seat in players]
        return held if self._start else None

    def after(self, played: State) -> MatchRound:
        rules, dealer, scores, start = self._rules, self.dealer, self._scores, self._start
        players = players_round(dealer, self._seats)
        for seat, net in zip((dealer, *players), played.nets, strict=True):
            scores[seat] += net
        self._rounds += 1
        self._term_net, self._term_rounds = self._term_net + played.nets[0], self._term_rounds + 1
        left = [seat for seat in (*players, dealer) if not start or start + scores[seat] > 0]
        reason: str | None = "broke"
        if dealer in left:
            reason = why_deal_passes(rules, played, self._term_net, self._term_rounds)
        needed = self._seats if rules.match.ends_on_broke else 2
        self.over = self._rounds == rules.match.rounds or len(left) < needed
        if reason and not self.over:
            self.dealer, self._term_net, self._term_rounds = left[0], 0, 0
        return MatchRound(dealer, played, tuple(scores), reason or ("end" if self.over else None))


def play_match(
    rules: Rules,
    seats: int,
    dealer: int,
    next_round: Callable[[int, list[int] | None], State],
    points: Sequence[int] = (),
) -> Iterator[MatchRound]:
    """`next_round(dealer, chips)` plays one, with the others seated as `players_round` has them."""
    match = Match(rules, seats, dealer, points)
    while not match.over:
        yield match.after(next_round(match.dealer, match.chips))
