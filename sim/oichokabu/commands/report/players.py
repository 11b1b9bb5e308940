"""Each kind of player that a math sheet has a column for, and how his bets end."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from oichokabu.commands.simulate.run import Run
from oichokabu.engine import outcome_frame
from oichokabu.game.hands import HUNDREDTHS, HandValue, flees
from oichokabu.game.rules import PLAIN
from oichokabu.solvers.best_stakes import Spread, good_bets
from oichokabu.solvers.exact.fields import picked_hand_chances
from oichokabu.solvers.solver import Solver
from oichokabu.stats.estimate import Estimate
from oichokabu.strategy.bet_policy import BLIND
from oichokabu.strategy.bets import BEST
from oichokabu.strategy.outcomes import Outcomes
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Floats, Wholes


class Kind(NamedTuple):
    """`results` is by `net` and `special`, the hand that decided the bet or fled, if any did.

    It has the `chance` of each among his bets, and its share of all that is `staked`.
    """

    ev: Estimate
    results: pd.DataFrame
    bet_share: float
    mean_stake: float
    sd_per_round: float  # in points

    @property
    def flees(self) -> bool:
        return any(special and not net for net, special in self.results.index)

    def pay_table(self, results: pd.Index) -> pd.DataFrame:
        """A row for each of the `results`. The contributions add up to his `ev`."""
        table = self.results.reindex(results, fill_value=0.0).reset_index()
        return table.assign(contribution=table["staked"] * table["net"])

    def figures(self) -> dict[str, float]:
        chance, net = self.results["chance"], self.results.index.get_level_values("net").to_numpy()
        return {
            "return_to_player": 1 + self.ev.value,
            "house_edge": 0.0 - self.ev.value,
            "sd": math.sqrt(chance @ (net - chance @ net) ** 2),
            "hit_rate": chance[net > 0].sum(),
            "push": chance[net == 0].sum(),
            "bet_share": self.bet_share,
            "mean_stake": self.mean_stake,
            "sd_per_round": self.sd_per_round,
        }


def exact_kinds(solver: Solver, seating: Seating) -> dict[str, Kind]:
    """`stakes` is left out where they would change nothing, or he would never bet."""
    game, rules, policies = solver.game, seating.rules, (seating.players[0].draw, seating.dealer)
    outcomes, blind, spread = (
        game.showdowns.outcomes,
        solver.by_field(*policies),
        Spread.allowed(rules),
    )
    best, good, flat = (
        solver.picking_weights(BEST, blind),
        good_bets(rules, blind),
        max(spread.least, 1),
    )

    def chances(weights: Floats) -> Floats:
        player, dealer = (each.chances for each in policies)
        return outcomes.chances(picked_hand_chances(game, player, dealer, weights))

    on_good, on_bad = chances(best * good), chances(best * (1 - good))
    kinds = {
        "blind": _exact(outcomes, {flat: chances(BLIND)}),
        "best": _exact(outcomes, {flat: on_good + on_bad}),
    }
    if spread.least < spread.greatest and on_good.any() and on_bad.any():
        kinds["stakes"] = _exact(outcomes, {spread.greatest: on_good, spread.least: on_bad})
    return kinds


def _exact(outcomes: Outcomes, by_stake: dict[int, Floats]) -> Kind:
    """From the chance, in a round, of each outcome with each stake."""
    bets, staked, squared = (
        np.sum([chances * stake**power for stake, chances in by_stake.items() if stake], axis=0)
        for power in range(3)
    )
    net = outcomes.payoffs / HUNDREDTHS
    gain, numbers = float((staked * net).sum()), np.flatnonzero(bets > 0)
    return Kind(
        Estimate(gain / float(staked.sum()), 0.0, 0.0),
        _results(outcomes, numbers, bets[numbers], staked[numbers]),
        min(float(bets.sum()), 1.0),
        float(staked.sum() / bets.sum()),
        math.sqrt(max(squared @ net**2 - gain**2, 0)),
    )


def ev_of(run: Run) -> Estimate:
    return Estimate(run.ev, run.se, run.ev_high - run.ev)


def dealt_kind(run: Run) -> Kind:
    tally = run._tally
    bets, staked = (
        each.sum(axis=(0, 1)) for each in (tally.counts, tally.stakes("counts", lambda own: own))
    )
    met = np.flatnonzero(bets)
    results = _results(tally.cells.outcomes, tally.cells.reachable[met], bets[met], staked[met])
    return Kind(ev_of(run), results, run.bets / run.rounds, run.staked / run.bets, run.sd_per_round)


def _results(outcomes: Outcomes, numbers: Wholes, bets: Floats, staked: Floats) -> pd.DataFrame:
    hands = outcome_frame(outcomes, numbers)
    net, specials = (
        hands["payoff"] / HUNDREDTHS,
        hands[["special", "dealer_special"]].astype(object),
    )
    winners = specials["special"].where(net > 0, specials["dealer_special"].where(net < 0))
    fleeing = [each for each in outcomes.rules.special if flees(outcomes.rules, HandValue(0, each))]
    for held in (specials["special"], specials["dealer_special"]):
        winners = winners.fillna(held.where(held.isin(fleeing)))
    shares = pd.DataFrame({"chance": bets / bets.sum(), "staked": staked / staked.sum()})
    return shares.groupby(
        [net.rename("net"), winners.fillna(PLAIN).replace(PLAIN, "").rename("special")]
    ).sum()
