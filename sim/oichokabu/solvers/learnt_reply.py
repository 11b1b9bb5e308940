"""A best response to a policy that no table holds, learnt from dealt rounds.

What is learnt is the opponent: how often he draws in each view. The reply to that is then exact,
which takes far fewer rounds than to learn each choice's worth from wins and losses. The other field
cards and the stake are told apart only if that predicts his choices better on rounds held back.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import Any, NamedTuple

import numpy as np

from oichokabu.engine import BetsSeen, Runner, bets_seen
from oichokabu.execution.cluster import executor_for
from oichokabu.execution.sampler import Sampler
from oichokabu.inputs.errors import InputError
from oichokabu.output.progress import Bars
from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.stats.summary import Summary
from oichokabu.strategy.by_stake import ByStake, StakeTables
from oichokabu.strategy.draw import BEST_RESPONSE
from oichokabu.strategy.draw_policy import DrawPolicy, DrawTable, Learnt, LiveDraw, for_each_seat
from oichokabu.strategy.outcomes import RANKS
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import PAIR_TOTALS, Floats, Mask, Space, Wholes
from oichokabu.strategy.vectorized import Vectorized

# Seeds of its own, so that the reply has met none of the rounds that it is used on or judged by.
_LEARNING_SEED, _JUDGING_SEED = 2**100 + 1, 2**100 + 2
_BETS_TO_LEARN, _BETS_TO_JUDGE = 4_000_000, 2_000_000
# A learning player takes each free choice at least this often, to see the dealer's answer to it.
_EXPLORING = 0.25
_MOST_SIZES_OF_STAKE = 4
# A finer table must leave no more than this share of a coarser one's squared error.
_CLEARLY_BETTER = 0.97


def with_learnt_replies(
    game: OneBetGame, start: Seating, learners: Sequence[int], bars: Bars
) -> Seating:
    """`learners` are places: 0 for the dealer, or else players. They `start` at the equilibrium."""
    plain = tuple(
        each.with_flat(each.bet)
        if each.staking.progresses and each.staking.kind != "double"
        else each
        for each in start.players
    )
    table = replace(start, players=plain, short_of_chips=False)
    sampler = Sampler(_JUDGING_SEED, executor_for(1, None), bars)
    with bars.bar("learning_reply", 3) as advance:
        try:
            bets = _watched(table, learners, sampler)
        except InputError:  # a function may count on the history that a match or a bankroll has
            bets = _watched(table := replace(table, remembers=True), learners, sampler)
        replies = {place: _reply(game, table, place, bets) for place in learners}
        advance(1)
        rounds, tallies = _BETS_TO_JUDGE // len(table.players), []
        for each in (table, _playing(table, replies)):
            tallies.append(sampler.tally(each, rounds))
            advance(1)
    for place, reply in replies.items():
        before, after = (Summary(each, place - 1 if place else None).paired() for each in tallies)
        gain = (after - before if place else before - after).estimate()
        opponents = [table.dealer] if place else [each.draw for each in table.players]
        against = tuple(dict.fromkeys(each.label for each in opponents if each.is_live))
        replies[place] = replace(reply, learnt=Learnt(against, rounds, *gain))
    return _playing(start, replies)


def _playing(table: Seating, policies: dict[int, DrawPolicy]) -> Seating:
    players = (
        replace(each, draw=policies.get(at, each.draw)) for at, each in enumerate(table.players, 1)
    )
    return replace(table, players=tuple(players), dealer=policies.get(0, table.dealer))


def _watched(table: Seating, learners: Sequence[int], sampler: Sampler) -> BetsSeen:
    exploring: dict[int, DrawPolicy] = {
        place: DrawTable.limited("", own.space, own.chances.clip(_EXPLORING, 1 - _EXPLORING))
        for place in learners
        if place and (own := table.players[place - 1].draw)
    }
    runner = Runner(_playing(table, exploring), _LEARNING_SEED)
    sampler.warm_up(runner.job)
    return bets_seen(runner, _BETS_TO_LEARN // len(table.players))


def _reply(game: OneBetGame, table: Seating, place: int, bets: BetsSeen) -> DrawPolicy:
    space, opponent = (game.player, game.dealer) if place else (game.dealer, game.player)
    by_seat = []
    for seat in [place - 1] if place else range(len(table.players)):
        policy = table.dealer.facing(seat) if place else table.players[seat].draw
        own = BetsSeen._make(each[bets.seat == seat] for each in bets)
        steps, charts = (
            _habits(opponent, own) if policy.is_live else (np.zeros(0, np.int64), [policy.chances])
        )
        # With slips, so that the reply is sensible in views that the learning never met.
        values = [
            game.values_against(opponent, opponent.with_slips(each), field_aware=len(each) > 1)
            for each in charts
        ]
        by_seat.append(
            StakeTables(
                steps, np.array(np.broadcast_arrays(*(each.gain_from_drawing for each in values)))
            )
        )
    if any(len(each.steps) for each in by_seat):
        function = Vectorized(ByStake.of(space, by_seat), None)
        return LiveDraw(BEST_RESPONSE, space, function, solved=BEST_RESPONSE)
    tables = []
    for _, (gains,) in by_seat:
        own_table = replace(
            DrawTable.limited(BEST_RESPONSE, space, 1.0 * (gains > 0)), solved=BEST_RESPONSE
        )
        tables.append(own_table if place else own_table.acting_on(gains))
    return for_each_seat(tables)


class _Choices(NamedTuple):
    """An opponent's free ones. `view` numbers the cells of his table, but for the other field."""

    view: Wholes
    other_field: Wholes
    size_of_stake: Wholes
    drew: Mask


def _habits(space: Space, bets: BetsSeen) -> tuple[Wholes, list[Floats]]:
    """Where each size of stake starts, and his chances at each."""
    field_card, second = np.divmod(bets.pair, RANKS)
    first, own = np.divmod(bets.dealer_pair, RANKS)
    cards = {"field_card": field_card, "player_second": second, "player_third": bets.third}
    cards |= {"dealer_first": first, "dealer_second": own}
    at = [cards[name] % len(values) for name, values in list(space.axes.items())[1:]]
    free = space.has_choice[at[-2], at[-1]]
    drew = bets.third if space.side == "player" else bets.dealer_drew
    steps = _steps(bets.stake)
    view = np.ravel_multi_index(at, space.shape[1:])
    size = np.searchsorted(steps, bets.stake, "right")
    choices = _Choices(
        view[free], bets.other_field[free].astype(np.int64), size[free], drew[free] > 0
    )
    halves = [_Choices._make(each[start::2] for each in choices) for start in (0, 1)]

    def error(fields: int, sizes: int) -> float:
        chances = _chances(space, halves[0], fields, sizes)
        return float(
            ((chances.ravel()[_cells(halves[1], chances.shape)] - halves[1].drew) ** 2).sum()
        )

    plain = _CLEARLY_BETTER * error(1, 1) - 1
    fields = space.shape[0] if error(space.shape[0], 1) < plain else 1
    steps = steps if error(1, len(steps) + 1) < plain else steps[:0]
    chances = _chances(space, choices, fields, len(steps) + 1)
    limited = np.where(
        space.must_draw,
        1.0,
        np.where(space.must_stand, 0.0, chances.reshape(-1, fields, *space.shape[1:])),
    )
    return steps, list(limited)


def _steps(stakes: Any) -> Wholes:
    """Every different stake if there are few, and otherwise about as many bets in each size."""
    different = np.unique(stakes)
    if len(different) > _MOST_SIZES_OF_STAKE:
        shares = np.arange(1, _MOST_SIZES_OF_STAKE) / _MOST_SIZES_OF_STAKE
        return np.unique(
            np.quantile(stakes[stakes > different[0]], [0, *shares[1:]], method="lower")
        )
    return np.asarray(different[1:], np.int64)


def _cells(choices: _Choices, shape: tuple[int, ...]) -> Wholes:
    sizes, fields, views = shape
    return (
        choices.size_of_stake % sizes * fields + choices.other_field % fields
    ) * views + choices.view


def _chances(space: Space, choices: _Choices, fields: int, sizes: int) -> Floats:
    """As [size of stake, other field, view]. A cell with few choices leans on a coarser one."""
    views = prod(space.shape[1:])
    totals = np.broadcast_to(PAIR_TOTALS, space.shape[1:]).ravel()
    drawn, met = (np.bincount(totals[choices.view], each, RANKS) for each in (choices.drew, None))
    chances = ((drawn + 0.5) / (met + 1))[totals].reshape(1, 1, views)
    for shape in dict.fromkeys([(1, 1, views), (sizes, 1, views), (sizes, fields, views)]):
        cells = _cells(choices, shape)
        drawn, met = (
            np.bincount(cells, each, prod(shape)).reshape(shape) for each in (choices.drew, None)
        )
        chances = (drawn + 0.5 * chances) / (met + 0.5)
    return np.asarray(chances)
