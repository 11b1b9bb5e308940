"""`compare`: policies, bet rules, stakings or draw positions on the same decks."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from oichokabu.execution.sampler import Sampler
from oichokabu.inputs.errors import InputError, listed, located
from oichokabu.inputs.typed import count
from oichokabu.output.labels import told_apart
from oichokabu.output.setting import edge_kind, policy_label, setting_lines
from oichokabu.solvers.exact_bet import seat_and_value
from oichokabu.stats.batches import batched_ev
from oichokabu.stats.ratio import Ratio
from oichokabu.stats.totals import totals
from oichokabu.strategy.seating import Seating
from oichokabu.studies.by_seat import seat_edges
from oichokabu.studies.records import setting_of
from oichokabu.studies.result import Saved
from oichokabu.table.options import MAX_ROUNDS, Options
from oichokabu.table.resolved import ResolvedTable
from oichokabu.table.resolving import resolve_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_VARIANTS = 24

_VARIABLE = ("player", "dealer", "bet", "staking", "draw_from")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Comparison(Saved):
    """`variants` has the player's ev in each; `differences` has each later one minus the first."""

    _TABLES = ("variants", "differences")
    _FIGURES = ("differences",)

    rounds: int
    seed: int
    variants: pd.DataFrame
    differences: pd.DataFrame
    _seatings: tuple[Seating, ...]
    _by_seat: list[pd.DataFrame | None]

    def to_dict(self) -> dict[str, Any]:
        """What `compare --json` prints."""
        record = super().to_dict()
        for variant, seating, edges in zip(
            record["variants"], self._seatings, self._by_seat, strict=True
        ):
            variant |= setting_of(seating, edges)
        return record

    def plot(self, *, ax: "Axes | None" = None, lang: str | None = None) -> "Axes":
        """Draw the differences with their intervals, on `ax` or a new figure."""
        figure = self._draw("differences", ax, lang)
        return ax or figure.axes[0]

    def _table(self, name: str) -> pd.DataFrame:
        table = self.differences
        if name == "variants":
            settings = ["; ".join(setting_lines(each, self._text)) for each in self._seatings]
            table = self.variants.assign(setting=settings)
        return table.assign(rounds=self.rounds, seed=self.seed)

    def __repr__(self) -> str:
        return f"Comparison(rounds={self.rounds}, seed={self.seed})\n{self.differences}"


def compare_study(options: Options, rounds: float | str) -> Comparison:
    variants, varied = _variants(options)
    with located("rounds"):
        wanted = count(rounds, MAX_ROUNDS)
    requests = [resolve_table(each, Comparison._files(), asks=True) for each in variants]
    labels = [
        ", ".join(dict.fromkeys(each))
        for each in zip(
            *(_labels(name, options, variants, requests) for name in varied), strict=True
        )
    ]
    sampler = Sampler.of(options, *requests)
    seatings, exacts = zip(
        *(seat_and_value(request, sampler.bars) for request in requests), strict=True
    )

    if any(each.has_history for each in seatings):  # so that all are dealt the same decks
        seatings = tuple(replace(each, remembers=True) for each in seatings)

    rows: list[dict[str, Any]] = []
    batches, by_seat = [], []
    for label, exact, seating in zip(labels, exacts, seatings, strict=True):
        tally = sampler.tally(seating, wanted)
        found = totals(tally)
        by_seat.append(seat_edges(tally, seating))
        rows.append(
            {"variant": label, "edge_kind": edge_kind(seating), "bets": found.bets}
            | found.ev.estimate().as_ev()
            | {"exact": exact.ev if exact else math.nan}
            | {"ev_per_round": found.ev_per_round.value, "ev_per_round_se": found.ev_per_round.se}
            | {"staked": found.staked, "sd": found.sd, "sd_per_round": found.sd_per_round}
        )
        batches.append((batched_ev(tally), batched_ev(tally, per_round=True)))
    differences = [
        {"variant": row["variant"], "minus": labels[0]}
        | _difference(later, batches[0])
        | {"exact": round(row["exact"] - rows[0]["exact"], 14) + 0.0}
        for row, later in zip(rows[1:], batches[1:], strict=True)
    ]
    result = Comparison(
        rounds=wanted,
        seed=sampler.seed,
        variants=pd.DataFrame(rows),
        differences=pd.DataFrame(differences),
        _seatings=seatings,
        _by_seat=by_seat,
        _lang=options.text.lang,
    )
    return result._saved_if_asked(options)


def _variants(options: Options) -> tuple[list[Options], list[str]]:
    """Each variant's options, and the names of those that vary."""
    given = {name: getattr(options, name) for name in _VARIABLE}
    lists = {
        name: list(each.values() if isinstance(each, Mapping) else each)
        for name, each in given.items()
        if isinstance(each, list | tuple | Mapping)
    }
    varied = [name for name, values in lists.items() if len(values) != 1]
    lengths = {len(lists[name]) for name in varied}
    if len(lengths) > 1:
        raise InputError(
            "{varied} are given different numbers of times. They are taken side by side, so give "
            "each once or all equally often.",
            varied=listed(varied, "and"),
        )
    if not lengths or not 2 <= (size := lengths.pop()) <= MAX_VARIANTS:
        raise InputError(
            "give 2 to {max_variants} of --player, --dealer, --bet, --staking or --draw-from to "
            "compare, as in --player goke --player stand-on:6.",
            max_variants=MAX_VARIANTS,
        )
    return [
        replace(options, **{name: values[at % len(values)] for name, values in lists.items()})
        for at in range(size)
    ], varied


def _labels(
    varied: str, options: Options, variants: list[Options], requests: list[ResolvedTable]
) -> list[str]:
    labels = [_label(request, varied) for request in requests]
    if isinstance(named := getattr(options, varied), Mapping):
        return list(map(str, named))
    apart = told_apart(labels, [getattr(each, varied) for each in variants])
    return [f"{varied.replace('_', '-')} {each}" for each in apart]


def _label(request: ResolvedTable, varied: str) -> str:
    if varied == "draw_from":
        return str(request.rules.deck.draw_from)
    usual = request.usual_staking if varied == "staking" else request.usual[varied]
    own = [getattr(seat, "draw" if varied == "player" else varied) for seat in request.seats]
    if varied != "dealer" and not any(each is usual for each in own):
        raise InputError(
            "{varied}: every seat names its own, so there is nothing to compare. Leave {varied} "
            "out of the seats that should vary.",
            varied=varied,
        )
    return policy_label(usual)


def _difference(later: Sequence[Ratio], first: Sequence[Ratio]) -> dict[str, float]:
    by_stake, by_round = ((own - other).estimate() for own, other in zip(later, first, strict=True))
    return by_stake.as_ev() | by_round.columns("ev_per_round")
