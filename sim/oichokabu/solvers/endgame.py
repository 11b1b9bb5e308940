"""The column and stake that give the best chance of winning a match from here."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from oichokabu.engine import MatchSetup
from oichokabu.execution.sampler import Sampler
from oichokabu.game.cards import Cards
from oichokabu.game.match import Start
from oichokabu.game.views import BetView
from oichokabu.inputs.errors import InputError
from oichokabu.solvers.to_win import learn, pace, played
from oichokabu.stats.estimate import Estimate
from oichokabu.stats.ratio import Ratio
from oichokabu.strategy.bet_policy import BetTable
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.stake_chart import StakeChart

_ROUNDS_FOR_A_CHOICE, _MOST_MATCHES = 800_000, 160_000


class Choice(NamedTuple):
    """A pass has the stake 0, and no column."""

    column: int | None
    stake: int
    chance: Estimate


def endgame_choices(
    seatings: list[Seating],
    start: Start,
    seat: int,
    learning: list[int],
    field: Cards,
    dealer_card: Cards,
    sampler: Sampler,
) -> Iterator[Choice]:
    """Each is played on the same cards, and then the seat stakes to win."""
    setup = MatchSetup(seatings, sampler.seed, start)
    charts = {at: each.chart for at, each in learn(setup, learning, sampler, effort=0.4).items()}
    own, table, rules = charts[seat], seatings[start.dealer], setup.rules
    at, view = (seat - start.dealer) % len(seatings) - 1, BetView(field, sum(dealer_card) or None)
    matches = round(min(_ROUNDS_FOR_A_CHOICE / rules.match.rounds, _MOST_MATCHES) * pace(setup))
    taken = _taken(setup, charts, start, at, field, dealer_card)
    columns = [
        each for each in range(1, len(field) + 1) if rules.table.shared_columns or each not in taken
    ]
    if not columns:
        raise InputError("the earlier seats take every column, so this one has no bet to make.")
    chips = rules.match.chips and rules.match.chips + start.scores[seat]
    with sampler.bars.bar("dealing", len(columns) * len(own.amounts)) as advance:
        for column in columns:
            tables = [*seatings]
            tables[start.dealer] = _backing(table, at, view, column)
            known = MatchSetup(tables, sampler.seed, start, field, dealer_card)
            for choice, stake in enumerate(own.amounts.tolist()):
                if (stake or column == columns[0]) and not (
                    chips and choice and own.amounts[choice - 1] >= chips
                ):
                    choices = own.choices.copy()
                    choices[-1] = choice
                    tally = played(
                        known.playing(charts | {seat: replace(own, choices=choices)}),
                        sampler,
                        matches,
                    )
                    chance = Ratio.mean(tally.wins[..., seat].sum(axis=1), matches).estimate()
                    yield Choice(column if stake else None, min(stake, chips or stake), chance)
                advance(1)


def _taken(
    setup: MatchSetup,
    charts: dict[int, StakeChart],
    start: Start,
    at: int,
    field: Cards,
    dealer_card: Cards,
) -> set[int]:
    """The columns that the earlier seats back, by their own rules."""
    known = MatchSetup(setup.seatings, setup.seed, start, field, dealer_card).playing(charts)
    return {bet.column for bet in known.worker().retell(0)[1][0].played.wanted if bet.seat < at}


def _backing(table: Seating, at: int, view: BetView, column: int) -> Seating:
    """His own rule, but for these very cards, which a later round all but never deals again."""
    space, player = BetSpace(table.rules, several_seats=True), table.players[at]
    picks = np.broadcast_to(
        player.bet.slots[0].columns, (len(space.is_taken), space.cards.shape[1])
    ).copy()
    shown = replace(
        view, dealer_first=view.dealer_first if table.rules.dealer.first_card == "open" else None
    )
    picks[:, space.numbers(shown)[1]] = column
    players = [*table.players]
    players[at] = replace(player, bet=BetTable.picking(player.bet.label, space, picks))
    return replace(table, players=tuple(players))
