"""Who sits at the table, what they stake, and how many cards that can take."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from oichokabu.game.cards import CARD_VALUES, DECK, Cards
from oichokabu.game.hands import Side, forced_draw
from oichokabu.game.rules import MAX_POINTS, Rules
from oichokabu.game.views import BetView, PlayerView

# The stake that a seat wishes on each column. OWN_STAKE leaves the amount to the seat, and 0 names
# the column that he would take if he had to bet.
Wishes = Mapping[int, int]
OWN_STAKE = -1


@dataclass(frozen=True)
class Player:
    """A player (子): the bets he wishes, and his chance of drawing when the choice is his."""

    name: str
    stake: int
    bet: Callable[[BetView], Wishes]
    draw: Callable[[PlayerView], float]

    def stake_on(self, view: BetView, column: int, wished: int) -> int:
        """In points, before the table has its say."""
        return self.stake if wished == OWN_STAKE else wished


class Bet(NamedTuple):
    """A stake on a column. Seats count from 0 and columns from 1."""

    seat: int
    column: int
    stake: int


def wanted_stakes(
    rules: Rules, player: Player, view: BetView, wishes: Wishes, multiple: float
) -> dict[int, int]:
    """What the table makes of one seat's wishes, by column. A progression gives the `multiple`."""
    free = [each for each in range(1, rules.table.columns + 1) if each not in view.taken]
    wishes = dict(sorted(wishes.items()))
    if wishes and not rules.table.shared_columns:
        moved = dict(zip(free[:1], wishes.values(), strict=False))
        wishes = {column: each for column, each in wishes.items() if column in free} or moved
    stakes = {
        column: _scaled_stake(rules, allowed_stake(rules, stake), multiple)
        for column, wished in wishes.items()
        if (stake := player.stake_on(view, column, wished))
    }
    if not stakes and rules.table.min_stake:
        columns = [*wishes, *free, *[1] * rules.table.shared_columns]
        return dict.fromkeys(columns[:1], rules.table.min_stake)
    return stakes


def _scaled_stake(rules: Rules, stake: int, multiple: float) -> int:
    """Rounded down. The nudge makes 29% of 100 points 29."""
    return allowed_stake(rules, int(stake * multiple + 1e-9))


def within_chips(seat: int, stakes: Mapping[int, int], chips: int | None) -> Iterator[Bet]:
    left = sum(stakes.values()) if chips is None else chips
    for column, stake in stakes.items():
        if left > 0:
            yield Bet(seat, column, min(stake, left))
            left -= stake


def stake_bounds(rules: Rules) -> tuple[int, int]:
    return max(rules.table.min_stake, 1), rules.table.max_stake or MAX_POINTS


def allowed_stake(rules: Rules, wished: int) -> int:
    least, most = stake_bounds(rules)
    return min(max(wished, least), most)


def within_limit(rules: Rules, wanted: Iterable[Bet]) -> list[Bet]:
    """Cut each stake, in turn, to what the limit (胴前) has left."""
    if not rules.table.limit:
        return list(wanted)
    bets, left = [], rules.table.limit
    for seat, column, stake in wanted:
        if left:
            bets.append(Bet(seat, column, min(stake, left)))
            left -= bets[-1].stake
    return bets


def burn_count(rules: Rules, players: int) -> int:
    return 0 if rules.table.burn == "none" else rules.table.burn_count or players


def deciding_seats(rules: Rules, bets: Sequence[Bet], column: int) -> list[int]:
    """The seats that each decide on a third card for this column, in turn."""
    bettors = [bet.seat for bet in bets if bet.column == column]
    if bettors:
        return bettors if rules.table.third_card == "per-bettor" else bettors[:1]
    later = [(bet.column, bet.seat) for bet in bets if bet.column > column]
    return [min(later)[1]] if later and rules.table.vacant == "played" else []


def gets_second_card(rules: Rules, bets: Sequence[Bet], column: int) -> bool:
    return rules.table.vacant != "none" or any(bet.column == column for bet in bets)


def vacant_way(rules: Rules) -> str:
    """Open second cards are open on a vacant column too."""
    shown = rules.table.vacant == "hidden" and rules.player.second_card == "open"
    return "open" if shown else rules.table.vacant


def dealt_cards(rules: Rules) -> Cards:
    """The deck that is shuffled and dealt: all but a fixed field."""
    return tuple((Counter(DECK) - Counter(rules.table.field)).elements())


def most_column_cards(rules: Rules, books: Iterable[Sequence[Bet]]) -> int:
    """The most second and third cards that the columns can take, over these lists of bets."""
    columns, draws = range(1, rules.table.columns + 1), _can_draw(rules, "player")
    return max(
        sum(
            gets_second_card(rules, bets, each) + draws * len(deciding_seats(rules, bets, each))
            for each in columns
        )
        for bets in books
    )


def longest_round(rules: Rules, players: int, column_cards: int) -> int:
    """The cards that a round can need, counting those that lie above the draw position."""
    depth = max(rules.deck.draw_index + 1, 1)
    before_dealer = burn_count(rules, players) + rules.table.columns - len(rules.table.field)
    dealer_draws = 2 if _can_draw(rules, "dealer") else 1
    if rules.dealer.second_card == "position":
        dealer_draws = max(dealer_draws, depth)
    return before_dealer + max(depth, 1 + column_cards + dealer_draws)


def shortest_round(rules: Rules, players: int) -> int:
    """The cards that a round takes if nobody bets or draws."""
    rows = (not rules.table.field) + (rules.table.vacant != "none")
    return burn_count(rules, players) + rows * rules.table.columns + 2


def _can_draw(rules: Rules, side: Side) -> bool:
    pairs = product(CARD_VALUES, repeat=2)
    return any(forced_draw(rules, side, pair) is not False for pair in pairs)
