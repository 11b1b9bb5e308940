"""An approximate Nash equilibrium of a whole table, found by simulation.

The dealer adds up what drawing gains against each bet, given the seats' charts, so only those are
unknown. Each cell steps along its draw-minus-stand at the dealt table. The steps grow while they
agree and shrink when they turn, and each stage deals more rounds than the last.
"""

import hashlib
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from oichokabu.engine import DRAW, SQUARES, STAND, counterfactual_job
from oichokabu.engine.chunks import equal_chunks
from oichokabu.execution.executor import ChunkExecutor
from oichokabu.game.rulebook import UNIFORM_DECK, changed
from oichokabu.inputs.errors import InputError, warn
from oichokabu.output.progress import Bars
from oichokabu.output.text import Phrase
from oichokabu.solvers.exact.game import ActionValues, OneBetGame
from oichokabu.strategy.draw import TABLE_EQUILIBRIUM
from oichokabu.strategy.draw_policy import DrawPolicy, DrawTable, for_each_seat
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Chances, Floats, Mask

# No seat is to gain this much of its stake by another chart. The search aims at half of it.
MOST_REGRET = 5e-5
# A table that is only valued needs no closer solving than its intervals can show.
_ROUGH_REGRET = 4e-4

_SEED = 2**128  # past any that a user can give
_CHUNK = 1 << 12
# The rounds of one step in each stage, and the steps of a stage, whose later half is averaged.
_STAGES = tuple(_CHUNK * each for each in (2, 8, 24, 64, 128, 256))
_STEPS = 12
_ROUNDS_TO_CHECK = 4  # in steps
_LONGEST_STEP = 0.5
_CLEAR = 12  # standard errors, past which a cell sits out the next stage's steps
# Within this of a tie the dealer mixes, as he must to hold a bluff in check.
_NEAR_TIE = 0.01
_DECIMALS = 3


class TablePolicies(NamedTuple):
    players: tuple[DrawPolicy, ...]
    dealer: DrawPolicy

    def seated_at(self, seating: Seating) -> Seating:
        players = zip(seating.players, self.players, strict=True)
        return replace(
            seating,
            players=tuple(replace(player, draw=draw) for player, draw in players),
            dealer=self.dealer,
        )


def without_history(seating: Seating) -> Seating:
    """The table that is solved: a fresh deck, and every progression at its first stake."""
    for function in seating.functions:
        if function.memory is not None:
            raise InputError(
                "{table_equilibrium} is solved for one round, and {name} has a memory. Give a bet "
                "without one, or draw by equilibrium.",
                table_equilibrium=TABLE_EQUILIBRIUM,
                name=function.__name__,
            )
    players = (replace(each, staking=each.staking.at_the_start) for each in seating.players)
    return Seating(changed(seating.rules, UNIFORM_DECK), tuple(players), seating.dealer)


def table_equilibrium(
    game: OneBetGame, seating: Seating, threads: int, bars: Bars, *, rough: bool = False
) -> TablePolicies:
    """`seating` plays the equilibrium of one bet, from which the search starts."""
    table = without_history(seating)
    if _is_one_bet_each(table, game):
        draws = [each.draw for each in table.players]
        *players, dealer = (
            replace(each, label=TABLE_EQUILIBRIUM, solved=TABLE_EQUILIBRIUM)
            for each in (*draws, table.dealer)
        )
        return TablePolicies(tuple(players), dealer)
    found = [] if table.bets_in_play else _found(_key(table), rough)
    if not found:
        found.append(_Search(game, table, threads, bars).run(rough=rough))
    return found[0]


def free_views(seating: Seating) -> Mask:
    """As [seat, open card, pair]."""
    free = np.asarray(seating.players[0].draw.space.free.any(axis=0))
    return np.array([free.reshape(len(free), -1)] * len(seating.players))


def charts_of(seating: Seating) -> Chances:
    """Likewise. No chart may look at the other field cards."""
    shape = 1, *seating.players[0].draw.space.shape[1:]
    charts = [np.broadcast_to(each.draw.chances, shape) for each in seating.players]
    return np.reshape(charts, (len(charts), shape[1], -1))


def _is_one_bet_each(table: Seating, game: OneBetGame) -> bool:
    if max(map(len, table.books)) <= 1:
        return True
    blind = all(each.bet.blind_columns and each.prices is None for each in table.players)
    return (
        blind
        and table.rules.dealer.showdown == "per-hand"
        and not (game.showdowns.outcomes.voidable)
    )


@lru_cache(maxsize=32)
def _found(_table: str, _rough: bool) -> list[TablePolicies]:
    return []


def _key(table: Seating) -> str:
    """Names play no part, so the seatings of a match can share one solution."""
    rules = table.rules.model_dump_json(exclude={"name", "description", "match"})
    digest = hashlib.sha256(f"{rules}{len(table.players)}".encode())
    for seat, slot in table.slots:
        for each in slot:
            digest.update(f"{seat}{each.shape}".encode() + each.tobytes())
    return digest.hexdigest()


class _Search:
    def __init__(self, game: OneBetGame, table: Seating, threads: int, bars: Bars) -> None:
        self._game, self._table, self._bars = game, table, bars
        self._executor, self._seed = ChunkExecutor(threads), _SEED
        self._free = free_views(table)
        # [seat, seat]: how often each chooses the third card of a bet, if they share its column.
        self._decided = np.eye(len(table.players))

    def run(self, *, rough: bool) -> TablePolicies:
        most_regret = _ROUGH_REGRET if rough else MOST_REGRET
        charts, job = charts_of(self._table), counterfactual_job(self._table, _SEED, self._free)
        notice = partial(self._bars.say, "compiling", loop=Phrase(f"loop_{job.loop}"))
        self._executor.load(job, threading.Event(), notice)
        stride, planned, close = np.full(charts.shape, _LONGEST_STEP), 0, self._free
        with self._bars.bar("solving_table", 1) as advance:
            for rounds in _STAGES:
                planned += rounds * (_STEPS + _ROUNDS_TO_CHECK)
                advance(0, planned)
                charts, stride = _stage(
                    charts, stride, partial(self._weigh, close, rounds, advance)
                )
                gain, error = self._weigh(self._free, rounds * _ROUNDS_TO_CHECK, advance, charts)
                close = self._free & ((np.abs(gain) < _CLEAR * error) | (charts != (gain > 0)))
                # The first stage leaves cells at 98% that are harmless, but read as bluffs.
                aim = most_regret / (10 if rounds == _STAGES[0] and not rough else 2)
                if (regret := _likely_regret(charts, gain, error)) < aim:
                    break
        if regret > most_regret:
            warn(
                "{table_equilibrium}: a seat may still gain {regret:.3%} by another chart.",
                table_equilibrium=TABLE_EQUILIBRIUM,
                regret=regret,
            )
        return self._solution(charts)

    def _weigh(
        self, wanted: Mask, rounds: int, advance: Callable[[int], None], charts: Chances
    ) -> tuple[Floats, Floats]:
        """What always drawing in each cell gains of the seat's stakes, and its standard error."""
        self._seed += 1
        job = counterfactual_job(self._solution(charts).seated_at(self._table), self._seed, wanted)
        parts = list(chain.from_iterable(self._executor.deal(job, equal_chunks(rounds, _CHUNK))))
        advance(rounds)
        sums, decided, *_ = (np.sum(each, axis=0) for each in zip(*parts, strict=True))
        staked = decided.sum(axis=1, keepdims=True)
        self._decided = np.where(staked > 0, decided / np.maximum(staked, 1), self._decided)
        sums /= np.maximum(staked, 1)[..., None, None]
        error = np.sqrt(sums[..., SQUARES] / np.maximum(staked, 1)[..., None])
        return sums[..., DRAW] - sums[..., STAND], error

    def _solution(self, charts: Chances) -> TablePolicies:
        space = self._game.player
        charts = charts.reshape(len(charts), 1, *space.shape[1:])
        players = (DrawTable.limited(TABLE_EQUILIBRIUM, space, each) for each in charts)
        met = np.einsum("ab,b...->a...", self._decided, charts).round(_DECIMALS)
        worths = (self._game.dealer_values(space.with_slips(each)) for each in met)
        return TablePolicies(
            tuple(replace(each, solved=TABLE_EQUILIBRIUM) for each in players),
            for_each_seat([self._answer(each) for each in worths]),
        )

    def _answer(self, worth: ActionValues) -> DrawPolicy:
        space = self._game.dealer
        gains = np.where(worth.probability > 0, worth.gain_from_drawing, -_NEAR_TIE)
        gains = np.where(space.must_draw, 1.0, np.where(space.must_stand, -1.0, gains))
        chances = np.clip(0.5 + gains / _NEAR_TIE / 2, 0, 1)
        return DrawTable(
            TABLE_EQUILIBRIUM,
            space,
            chances,
            solved=TABLE_EQUILIBRIUM,
            gains=gains,
            near_tie=_NEAR_TIE,
        )


def _stage(
    charts: Chances, stride: Floats, weigh: Callable[[Chances], tuple[Floats, Floats]]
) -> tuple[Chances, Floats]:
    visited, last = [], np.zeros_like(charts)
    for _ in range(_STEPS):
        gain, error = weigh(charts)
        push = np.clip(gain / np.where(error > 0, 2 * error, 1), -1, 1)
        stride = np.minimum(stride * np.where(push * last < 0, 0.5, 1.2), _LONGEST_STEP)
        charts, last = np.clip(charts + stride * push, 0, 1), push
        visited.append(charts)
    return np.mean(visited[_STEPS // 2 :], axis=0).round(_DECIMALS), stride


def _likely_regret(charts: Chances, gain: Floats, error: Floats) -> float:
    """The worst seat's, with each true gain taken to be normal about its estimate."""
    score = gain / np.where(error > 0, error, 1)
    best = gain * ndtr(score) + error * np.exp(-(score**2) / 2) / np.sqrt(2 * np.pi)
    return float((best - charts * gain).sum(axis=(1, 2)).max())
