"""The result of a simulation."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from oichokabu.commands.simulate.stand_or_draw import MOST_FORCED_ROUNDS, stand_or_draw
from oichokabu.engine import Runner, Tally, round_nets_job
from oichokabu.engine.chunks import chunks
from oichokabu.execution.executor import ChunkExecutor
from oichokabu.execution.long_run import RunSoFar
from oichokabu.execution.sampler import Sampler
from oichokabu.game.hands import HUNDREDTHS
from oichokabu.game.views import PREVIOUS_KEYS
from oichokabu.inputs.errors import InputError, located, shown
from oichokabu.inputs.typed import one_of
from oichokabu.output.setting import edge_kind, names_columns
from oichokabu.solvers.exact_bet import KnownValue
from oichokabu.stats.estimate import CONFIDENCE
from oichokabu.stats.groups import KEYS, LINK_KEYS, WITH_LINK_KEYS, exact_by, results_by
from oichokabu.stats.summary import Summary
from oichokabu.strategy.seating import Seating
from oichokabu.studies.result import Result

_GROUPINGS = {
    "by_seat_and_column": ("seat", "column"),
    "by_field_card": ("field_card",),
    "by_cards": ("field_card", "player_second", "player_third"),
    "by_total": ("total",),
    "by_final_total": ("special", "final_total"),
    "by_special": ("special",),
    "by_dealer_hand": ("dealer_special", "dealer_final_total"),
    "by_net": ("net",),
    "by_round_of_deck": ("round_of_deck",),
    "by_previous_round": ("previous_result", "previous_special"),
}
MOST_ROUNDS_COUNTED = 10**8


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Run(Result):
    """What `simulate` found. Shares and values are fractions; NaN if nothing was staked.

    `ev` is the players' net gain over their stakes, and `se` its standard error. `ev_per_round`
    is their net gain in points over all rounds, those without a bet included. `exact` is the
    true `ev`, where the table has one bet; otherwise NaN. `sd` is that of one bet's net over its
    stake, and `sd_per_round` that of a round's net in points.
    """

    _ALSO_IN_JSON = ("house_edge", "edge_kind", "ev_low", "ev_high")
    _TABLES = ("summary", *_GROUPINGS, "shian_roppo")
    _KINDS: ClassVar = {"field_card": "by_field_card", "stand_or_draw": "shian_roppo"}
    _FIGURES, _ONE_PANEL = tuple(_KINDS.values()), True

    rounds: int
    bets: int
    staked: int
    ev: float
    se: float
    exact: float
    ev_per_round: float
    ev_per_round_se: float
    win: float
    push: float
    loss: float
    sd: float
    sd_per_round: float
    seed: int
    threads: int
    seconds: float
    interrupted: bool
    precision_met: bool | None
    _tally: Tally
    _exact: KnownValue | None
    _log: pd.DataFrame | None = None
    _seating: Seating

    @classmethod
    def _of(
        cls,
        seating: Seating,
        dealt: RunSoFar,
        exact: KnownValue | None,
        sampler: Sampler,
        lang: str,
    ) -> "Run":
        tally = dealt.tally
        return cls(
            rounds=tally.rounds,
            **Summary(tally).figures(),
            exact=math.nan if exact is None else exact.ev,
            seed=sampler.seed,
            threads=sampler.executor.threads,
            seconds=dealt.seconds,
            interrupted=dealt.interrupted,
            precision_met=dealt.precision_met,
            _seating=seating,
            _by_seat=Summary(tally).by_seat(seating.names),
            _tally=tally,
            _exact=exact,
            _lang=lang,
        )

    @property
    def house_edge(self) -> float:
        """Minus `ev`. `edge_kind` says which house edge it is."""
        return 0.0 - self.ev

    @property
    def edge_kind(self) -> str:
        """`blind` for fixed columns, `picked` if chosen from the field, `mixed` for both.

        A column of a fixed field is chosen, since its card is known.
        """
        return edge_kind(self._seating)

    @property
    def ev_low(self) -> float:
        return self.interval()[0]

    @property
    def ev_high(self) -> float:
        return self.interval()[1]

    @property
    def log(self) -> pd.DataFrame | None:
        """Every bet of every round, if `simulate` was given `log=True`."""
        return self._log

    def interval(self, confidence: float = CONFIDENCE) -> tuple[float, float]:
        """A confidence interval for `ev`. NaN below 30 bets or tables, or if all ended alike."""
        if not 0 < confidence < 1:
            raise InputError(
                "confidence: {confidence} will not do. Write it as in 0.95.",
                confidence=shown(confidence),
            )
        estimate = Summary(self._tally).ev.estimate(confidence)
        return estimate.low, estimate.high

    def by(self, *keys: str | list[str]) -> pd.DataFrame:
        """The players' results, one row for each combination of the keys that occurred.

        The keys are `seat`, `column`, `field_card`, `player_second`, `player_third`, `total` (of
        two cards), `final_total`, `special`, `dealer_final_total`, `dealer_special`, `net` (for
        each point staked) and `round_of_deck`. At tables with a history, `previous_result`,
        `previous_special` and `previous_total` tell of the dealer in the round before.
        """
        listed = [key for each in keys for key in ([each] if isinstance(each, str) else each)]
        with located("by"):
            names = list(dict.fromkeys(one_of(key, KEYS + LINK_KEYS) for key in listed))
            self._check_looking_back(names)
        table = results_by(self._tally, self._seating.names, names)
        if self._exact is None or ("column" in names and not names_columns(self._seating)):
            return table
        hands = [name for name in names if name not in ("seat", "column")]
        exact = exact_by(self._tally.cells.outcomes, self._exact.outcome_stakes, hands)
        return table.assign(all=0).merge(exact, "left", ["all", *hands]).drop(columns="all")

    def round_payoffs(self, *, progress: bool = False) -> pd.DataFrame:
        """The distribution of the players' net in a round: each `net` in points, the `rounds` that
        ended so, and their `probability`.

        This deals the run's rounds again, up to the first 100 million.
        """
        rounds, runner = min(self.rounds, MOST_ROUNDS_COUNTED), Runner(self._seating, self.seed)
        found, parts = Counter[int](), chunks(rounds, carried=runner.cells.carried)
        with self._retold(None, progress)._bars.bar("counting_rounds", rounds) as advance:
            for (counted,) in ChunkExecutor(self.threads).deal(round_nets_job(runner), parts):
                found.update(counted)
                advance(counted.total())
        nets, counts = np.array(sorted(found.items())).T
        if rounds == self.rounds:
            self._check_replay(float(nets @ (counts / HUNDREDTHS)))
        return pd.DataFrame(
            {"net": nets / HUNDREDTHS, "rounds": counts, "probability": counts / rounds}
        )

    def stand_or_draw(self, *, progress: bool = False) -> pd.DataFrame:
        """思案六方: what standing and drawing are worth on each plain two-card total.

        This deals again: one blind bet against this run's dealer, forced each way on the same
        decks, for as many rounds as the run had, up to 100 million.
        """
        return self._retold(None, progress)._choices

    def __repr__(self) -> str:
        return (
            f"Run(rounds={self.rounds}, ev={self.ev:.6f}, se={self.se:.6f}, "
            f"edge_kind={self.edge_kind!r}, seed={self.seed})"
        )

    def _check_looking_back(self, keys: list[str]) -> None:
        if {*keys} & {*PREVIOUS_KEYS} and not self._seating.has_history:
            raise InputError(
                "after a uniform shuffle the round before changes nothing, and is not kept. "
                "Simulate with a shuffle routine, reshuffle_below, or a policy with a memory."
            )
        linked = self._seating.has_history and {*keys} & {*LINK_KEYS}
        if linked and {*keys} - {*LINK_KEYS, *WITH_LINK_KEYS}:
            raise InputError(
                "the round before and round_of_deck go with seat, column and net only. For more, "
                "use the log."
            )

    def _check_replay(self, net: float) -> None:
        """`net` is the players' in points, when the rounds were dealt again."""
        if not math.isclose(net, self.ev_per_round * self.rounds, rel_tol=1e-9, abs_tol=1e-4):
            raise InputError(
                "a vectorized policy played otherwise when the rounds were dealt again. Let it "
                "answer from its view alone: return chances to mix, and remember in t.memory."
            )

    def _table(self, name: str) -> pd.DataFrame | None:
        if name == "by_previous_round" and not self._seating.has_history:
            return None
        if name == "by_round_of_deck" and not self.rules.deck.played_on:
            return None
        if name in _GROUPINGS:
            return self.by(*_GROUPINGS[name])
        return self._choices if name == "shian_roppo" else super()._table(name)

    @cached_property
    def _choices(self) -> pd.DataFrame:
        sampler = Sampler(self.seed, ChunkExecutor(self.threads), self._bars)
        return stand_or_draw(self._seating, min(self.rounds, MOST_FORCED_ROUNDS), sampler)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during `simulate`. `run` holds the rounds that were finished."""

    def __init__(self, run: Run) -> None:
        super().__init__(f"stopped after {run.rounds:,} rounds")
        self.run = run
