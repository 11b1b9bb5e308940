"""The result of a simulation."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from oichokabu.analysis.exact_bet import KnownValue
from oichokabu.commands.simulate import stand_or_draw as forced
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError, located, shown
from oichokabu.inputs.typed import one_of
from oichokabu.montecarlo.executor import ChunkExecutor
from oichokabu.montecarlo.tally import Tally
from oichokabu.output.document import Block
from oichokabu.output.folders import write_folder
from oichokabu.output.paths import Folder
from oichokabu.output.progress import Bars
from oichokabu.output.setting import edge_kind, setting_lines
from oichokabu.output.text import Text
from oichokabu.policy.seating import Seating
from oichokabu.running.long_run import RunSoFar
from oichokabu.running.records import as_record, figures_of, setting_of, summary_row
from oichokabu.running.result import Result
from oichokabu.running.sampler import Sampler
from oichokabu.stats.estimate import CONFIDENCE
from oichokabu.stats.groups import KEYS, PREVIOUS_KEYS, exact_by, results_by
from oichokabu.stats.totals import totals

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SAVED_TABLES = {
    "by_seat_and_column": ("seat", "column"),
    "by_field_card": ("field_card",),
    "by_cards": ("field_card", "player_second", "player_third"),
    "by_total": ("total",),
    "by_final_total": ("special", "final_total"),
    "by_special": ("special",),
    "by_dealer_hand": ("dealer_special", "dealer_final_total"),
}
SAVED_FILES = (
    *(f"{name}.csv" for name in ("summary", *_SAVED_TABLES, "by_previous_round", "shian_roppo")),
    "by_field_card.png",
    "shian_roppo.png",
)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Run(Result):
    """What `simulate` found. Shares and values are fractions; NaN if nothing was staked.

    `ev` is the players' net gain over their stakes, and `se` its standard error. `ev_per_round`
    is their net gain in points over all rounds, those without a bet included. `exact` is the
    true `ev`, where the table has one bet; otherwise NaN.
    """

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
    seed: int
    threads: int
    seconds: float
    interrupted: bool
    precision_met: bool | None
    _seating: Seating
    _tally: Tally
    _exact: KnownValue | None
    _lang: str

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
            **totals(tally).figures(),
            exact=math.nan if exact is None else exact.ev,
            seed=sampler.seed,
            threads=sampler.executor.threads,
            seconds=dealt.seconds,
            interrupted=dealt.interrupted,
            precision_met=dealt.precision_met,
            _seating=seating,
            _tally=tally,
            _exact=exact,
            _lang=lang,
        )

    @property
    def rules(self) -> Rules:
        return self._seating.rules

    @property
    def house_edge(self) -> float:
        """Minus `ev`. `edge_kind` says which house edge it is."""
        return 0.0 - self.ev

    @property
    def edge_kind(self) -> str:
        """`blind` for fixed columns, `picked` if chosen from the field, `mixed` for both."""
        return edge_kind(self._seating)

    @property
    def ev_low(self) -> float:
        return self.interval()[0]

    @property
    def ev_high(self) -> float:
        return self.interval()[1]

    def interval(self, confidence: float = CONFIDENCE) -> tuple[float, float]:
        """A confidence interval for `ev`. NaN below 30 bets or tables, or if all ended alike."""
        if not 0 < confidence < 1:
            raise InputError(f"confidence: {shown(confidence)} will not do. Write it as in 0.95.")
        estimate = totals(self._tally).ev.estimate(confidence)
        return estimate.low, estimate.high

    def by(self, *keys: str | list[str]) -> pd.DataFrame:
        """The players' results, one row for each combination of the keys that occurred.

        The keys are `seat`, `column`, `field_card`, `player_second`, `player_third`, `total` (of
        two cards), `final_total`, `special`, `dealer_final_total` and `dealer_special`.
        Where decks are carried, `previous_result`, `previous_special` and `previous_total` tell
        of the dealer in the round before.
        """
        listed = [key for each in keys for key in ([each] if isinstance(each, str) else each)]
        with located("by"):
            names = list(dict.fromkeys(one_of(key, KEYS + PREVIOUS_KEYS) for key in listed))
            self._check_looking_back(names)
        table = results_by(self._tally, self._seating.names, names)
        if self._exact is None or ("column" in names and self.edge_kind != "blind"):
            return table
        hands = [name for name in names if name not in ("seat", "column")]
        exact = exact_by(self._tally.cells.outcomes, self._exact.outcome_chances, hands)
        return table.assign(all=0).merge(exact, "left", ["all", *hands]).drop(columns="all")

    def stand_or_draw(self, *, progress: bool = False) -> pd.DataFrame:
        """思案六方: what standing and drawing are worth on each plain two-card total.

        This deals again: one blind bet against this run's dealer, forced each way on the same
        decks, for as many rounds as the run had, up to 100 million.
        """
        return self._stand_or_draw(Bars(self._text(), shown=progress))

    def plot(
        self, kind: str = "field_card", *, ax: "Axes | None" = None, lang: str | None = None
    ) -> "Axes":
        """Draw `field_card` (the value of each) or `stand_or_draw`, on `ax` or a new figure."""
        from oichokabu.commands.simulate import figures

        text = self._text(lang)
        with located("kind"):
            kind = one_of(kind, ("field_card", "stand_or_draw"))
        if kind == "field_card":
            return figures.field_cards(self.by("field_card"), self._caption(text), text, ax)
        return figures.stand_or_draw(self.stand_or_draw(), self._forced_caption(text), text, ax)

    def save(self, out: Folder, *, lang: str | None = None, progress: bool = False) -> None:
        """Write the tables as CSV and the figures as PNG into a folder."""
        from oichokabu.commands.simulate import figures

        text = self._text(lang)
        choices = self._stand_or_draw(Bars(text, shown=progress))
        tables = {name: self.by(*keys) for name, keys in _SAVED_TABLES.items()}
        tables["summary"] = summary_row(self.to_dict(), seating=self._seating)
        tables["shian_roppo"] = choices
        if self.rules.deck.carried:
            tables["by_previous_round"] = self.by("previous_result", "previous_special")
        drawings = {
            "by_field_card": lambda figure: self.plot(ax=figure.add_subplot(), lang=lang),
            "shian_roppo": lambda figure: figures.stand_or_draw(
                choices, self._forced_caption(text), text, figure.add_subplot()
            ),
        }
        write_folder(out, tables, drawings)

    def to_dict(self) -> dict[str, Any]:
        """What `simulate --json` prints. NaN becomes None."""
        figures = figures_of(self, "house_edge", "edge_kind", "ev_low", "ev_high")
        return as_record(figures | setting_of(self._seating))

    def _blocks(self, text: Text) -> Iterable[Block]:
        from oichokabu.commands.simulate.text import tell_run

        return tell_run(self, text)

    def __repr__(self) -> str:
        return (
            f"Run(rounds={self.rounds}, ev={self.ev:.6f}, se={self.se:.6f}, "
            f"edge_kind={self.edge_kind!r}, seed={self.seed})"
        )

    def _check_looking_back(self, keys: list[str]) -> None:
        if not {*keys} & {*PREVIOUS_KEYS}:
            return
        if not self.rules.deck.carried:
            raise InputError(
                "after a uniform shuffle the round before changes nothing, and is not kept. "
                "Simulate with a shuffle routine or reshuffle_below."
            )
        if {*keys} - {*PREVIOUS_KEYS, "seat", "column"}:
            raise InputError(
                "the round before goes with seat and column only. For more, use the log."
            )

    def _stand_or_draw(self, bars: Bars) -> pd.DataFrame:
        rounds = min(self.rounds, forced.MOST_ROUNDS)
        return forced.stand_or_draw(
            self._seating, rounds, Sampler(self.seed, ChunkExecutor(self.threads), bars)
        )

    def _caption(self, text: Text) -> list[str]:
        dealt = text("figure_dealt", rounds=self.rounds, seed=self.seed)
        return [*setting_lines(self._seating, text, brief=True), dealt]

    def _forced_caption(self, text: Text) -> list[str]:
        rules, *_, dealer = setting_lines(self._seating, text, brief=True)
        rounds = min(self.rounds, forced.MOST_ROUNDS)
        return [rules, dealer, text("figure_forced", rounds=rounds, seed=self.seed)]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during `simulate`. `run` holds the rounds that were finished."""

    def __init__(self, run: Run) -> None:
        super().__init__(f"stopped after {run.rounds:,} rounds")
        self.run = run
