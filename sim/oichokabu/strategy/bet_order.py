"""Which columns a seat can find taken, so that its function is asked about no others."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from oichokabu.strategy.bet_function import BetFunction
from oichokabu.strategy.bet_policy import BetRule, BetTable
from oichokabu.strategy.bet_space import BetSpace
from oichokabu.strategy.bets import BEST_FREE, BEST_OR_PASS
from oichokabu.strategy.placing import placed
from oichokabu.strategy.space import Mask


class Bettor(NamedTuple):
    bet: BetRule | BetFunction | str
    may_pass: bool  # whether his staking or his chips can take a bet away


def tabled_functions(
    space: BetSpace, orders: Iterable[Sequence[Bettor]]
) -> dict[BetFunction, BetTable]:
    """`orders` has each order in which the seats can bet."""
    met: dict[BetFunction, Mask] = {}
    for order in orders:
        if not any(isinstance(each.bet, BetFunction) for each in order):
            continue
        now = np.zeros((len(space.is_taken), space.cards.shape[1]), bool)
        now[0] = True
        for place, (bet, may_pass) in enumerate(order, 1):
            if isinstance(bet, BetFunction):
                met[bet] = met.get(bet, now) | now
            if any(isinstance(later.bet, BetFunction) for later in order[place:]):
                rule = bet.table(now) if isinstance(bet, BetFunction) else bet
                now = _after(space, now, rule, may_pass)
    return {function: function.table(cells) for function, cells in met.items()}


def _after(space: BetSpace, before: Mask, bet: BetRule | str, may_pass: bool) -> Mask:
    """By [columns taken, view]. A rule that is no table may back any column."""
    takens, after = np.arange(len(before), dtype=np.uint8), np.zeros_like(before)
    if isinstance(bet, BetTable):
        taken, view = np.nonzero(before)
        backed = np.zeros_like(taken)
        for slot in placed(space.rules, bet.slots, takens[:, None], lambda wish: abs(wish.stakes)):
            backed |= 1 << np.broadcast_to(slot.columns, before.shape)[taken, view] >> 1
        for kept in takens if may_pass else takens[-1:]:
            after[taken | backed & kept, view] = True
        return after
    if not isinstance(bet, str):
        may_pass, most = True, len(bet.slots)
    else:
        may_pass, most = may_pass or bet == BEST_OR_PASS, 1
    for old in takens.tolist():
        must_be_free = (bet == BEST_FREE or not space.shared) and old != takens[-1]
        for new in takens[takens & old == old].tolist():
            if may_pass or not (new == old and (must_be_free or not old)):
                after[new] |= before[old] & ((new ^ old).bit_count() <= most)
    return after
