"""Where a worker's uniform decks and coins come from."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from oichokabu.engine.compile.jit import compiled
from oichokabu.engine.kernel.plan import Plan
from oichokabu.engine.kernel.rows import DEALER_COIN, FIRST_VACANT_COIN
from oichokabu.engine.lanes import I32, I64, U64, aligned
from oichokabu.engine.random.coins import CoinRows, toss
from oichokabu.engine.random.decks import UniformDecks, uniform_decks
from oichokabu.engine.random.streams import (
    SCRATCH_WORDS,
    STATE_WORDS,
    Purpose,
    seed_streams,
)
from oichokabu.game.round import CERTAIN


class Chance(NamedTuple):
    decks: UniformDecks
    mixed: I64  # the coin rows that a choice can depend on
    coin_streams: U64  # [coin row]
    words: U64


def new_chance(plan: Plan, positions: Iterable[int]) -> Chance:
    mixed = _mixed_coin_rows(plan)
    return Chance(
        uniform_decks(positions, plan.positions.fixed_field.tolist()),
        np.array(mixed, np.int64),
        aligned(np.uint64, max(mixed, default=-1) + 1, STATE_WORDS),
        aligned(np.uint64, SCRATCH_WORDS),
    )


def seed_chance(chance: Chance, seed: int, chunk: int) -> None:
    seed_streams(chance.decks.streams, seed, chunk, Purpose.DECKS)
    seed_streams(chance.coin_streams, seed, chunk, Purpose.COINS)


@compiled
def toss_mixed_coins(coins: CoinRows, chance: Chance) -> None:
    for row in chance.mixed:
        toss(coins, row, chance.coin_streams[row], chance.words)


def _mixed_coin_rows(plan: Plan) -> list[int]:
    def mixes(chances: I32) -> bool:
        return bool(((chances > 0) & (chances < CERTAIN)).any())

    policies = plan.player.chances.exact.reshape(-1, plan.player.policy_stride)
    rows = [
        int(coin)
        for coin, own in zip(plan.slots.coin, plan.slots.policy, strict=True)
        if mixes(policies[own])
    ]
    if rows:
        rows += (FIRST_VACANT_COIN + np.flatnonzero(plan.player.plays_vacant)).tolist()
    # Sure choices that differ from bet to bet have a mixed mean.
    if mixes(plan.dealer.chances.exact) or (len(plan.slots.seat) > 1 and plan.dealer.sees_bets):
        rows.append(DEALER_COIN)
    return rows
