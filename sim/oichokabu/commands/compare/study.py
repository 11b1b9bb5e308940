"""`compare`: policies, bet rules or draw positions on the same decks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from oichokabu.analysis.exact_bet import seat_and_value
from oichokabu.commands.simulate.run import Run
from oichokabu.game.rulebook import DEFAULT_PRESET, Changes, RulesSource
from oichokabu.inputs.errors import InputError, listed, located
from oichokabu.inputs.typed import count
from oichokabu.output.document import Block
from oichokabu.output.folders import write_folder
from oichokabu.output.paths import Folder
from oichokabu.output.setting import policy_label, setting_lines
from oichokabu.output.text import Text
from oichokabu.policy.bets import BetPolicy
from oichokabu.policy.draw import DealerPolicy, PlayerPolicy
from oichokabu.policy.seating import Seating, SeatingRequest
from oichokabu.policy.seats import Seats
from oichokabu.running import options
from oichokabu.running.cluster import Cluster
from oichokabu.running.long_run import RunSoFar
from oichokabu.running.records import as_record, figures_of, setting_of
from oichokabu.running.request import files_in, requested
from oichokabu.running.result import Result
from oichokabu.running.sampler import sampler_for
from oichokabu.stats.batches import batched_ev
from oichokabu.stats.ratio import Ratio

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_VARIANTS = 24
SAVED_FILES = ("variants.csv", "differences.csv", "differences.png")

_VARIABLE = ("player", "dealer", "bet", "draw_from")
_FIGURES = (
    "edge_kind",
    "bets",
    "ev",
    "se",
    "ev_low",
    "ev_high",
    "exact",
    "ev_per_round",
    "ev_per_round_se",
)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Comparison(Result):
    """`variants` has the player's ev in each; `differences` has each later one minus the first."""

    rounds: int
    seed: int
    variants: pd.DataFrame
    differences: pd.DataFrame
    _seatings: tuple[Seating, ...]
    _lang: str

    def to_dict(self) -> dict[str, Any]:
        """What `compare --json` prints."""
        record = as_record(figures_of(self))
        for variant, seating in zip(record["variants"], self._seatings, strict=True):
            variant |= setting_of(seating)
        return record

    def plot(self, *, ax: "Axes | None" = None, lang: str | None = None) -> "Axes":
        """Draw the differences with their intervals, on `ax` or a new figure."""
        from oichokabu.commands.simulate import figures

        text = self._text(lang)
        dealt = "compare_carried" if self._seatings[0].rules.deck.carried else "compare_dealt"
        caption = [
            text("compare_first", variant=self.variants["variant"][0]),
            *setting_lines(self._seatings[0], text, brief=True),
            text(dealt, rounds=self.rounds, seed=self.seed),
        ]
        if self.variants["bets"].nunique() > 1:
            caption.append(text("compare_bets_differ"))
        return figures.differences(self.differences, caption, text, ax)

    def save(self, out: Folder, *, lang: str | None = None) -> None:
        """Write the tables as CSV and the figure as PNG into a folder."""

        def draw(figure: "Figure") -> None:
            figure.set_figheight(2.8 + 0.55 * len(self.differences))
            self.plot(ax=figure.add_subplot(), lang=lang)

        dealt = {"rounds": self.rounds, "seed": self.seed}
        settings = ["; ".join(setting_lines(each, Text("en"))) for each in self._seatings]
        tables = {
            "variants": self.variants.assign(setting=settings, **dealt),
            "differences": self.differences.assign(**dealt),
        }
        write_folder(out, tables, {"differences": draw})

    def _blocks(self, text: Text) -> Iterable[Block]:
        from oichokabu.commands.compare.text import tell_comparison

        return tell_comparison(self, text)

    def __repr__(self) -> str:
        return f"Comparison(rounds={self.rounds}, seed={self.seed})\n{self.differences}"


def compare(
    *,
    rounds: float | str = options.DEFAULT_COMPARED_ROUNDS,
    rules: RulesSource = DEFAULT_PRESET,
    set: Changes = (),
    player: PlayerPolicy | Sequence[PlayerPolicy] = options.DEFAULT_POLICY,
    dealer: DealerPolicy | Sequence[DealerPolicy] = options.DEFAULT_POLICY,
    bet: BetPolicy | Sequence[BetPolicy] = options.DEFAULT_BET,
    seats: Seats | None = None,
    draw_from: str | int | Sequence[str | int] | None = None,
    shuffle: str | None = None,
    reshuffle_below: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    cluster: Cluster | None = None,
    out: Folder | None = None,
    lang: str = "en",
    encoding: str = "utf-8",
    progress: bool = False,
) -> Comparison:
    """Deal the same decks to each variant. List `player`, `dealer`, `bet` or `draw_from`.

    Several lists are taken side by side. The other options are those of `oichokabu compare`.
    """
    given = dict(locals())
    variants, varied = _variants(given)
    with located("rounds"):
        wanted = count(rounds, options.MAX_ROUNDS)
    requests = [requested(each, files_in(out, SAVED_FILES)) for each in variants]
    labels = [_label(request, varied) for request in requests]
    sampler = sampler_for(given, Text(lang))
    seatings, exacts = zip(
        *(seat_and_value(request, sampler.bars) for request in requests), strict=True
    )

    rows: list[dict[str, Any]] = []
    batches = []
    for label, exact, seating in zip(labels, exacts, seatings, strict=True):
        tally = sampler.tally(seating, wanted)
        run = Run._of(seating, RunSoFar(tally), exact, sampler, lang)
        rows.append({"variant": label} | {name: getattr(run, name) for name in _FIGURES})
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
        _lang=lang,
    )
    if out is not None:
        result.save(out, lang=lang)
    return result


def _variants(given: Mapping[str, Any]) -> tuple[list[dict[str, Any]], list[str]]:
    """Each variant's options, and the names of those that vary."""
    lists = {name: given[name] for name in _VARIABLE if isinstance(given[name], list | tuple)}
    varied = [name for name, values in lists.items() if len(values) != 1]
    lengths = {len(lists[name]) for name in varied}
    if len(lengths) > 1:
        raise InputError(
            f"{listed(varied, 'and')} are given different numbers of times. They are taken side "
            "by side, so give each once or all equally often."
        )
    if not lengths or not 2 <= (size := lengths.pop()) <= MAX_VARIANTS:
        raise InputError(
            f"give 2 to {MAX_VARIANTS} of --player, --dealer, --bet or --draw-from to compare, "
            "as in --player goke --player stand-on:6."
        )
    return [
        {**given, **{name: values[at % len(values)] for name, values in lists.items()}}
        for at in range(size)
    ], varied


def _label(request: SeatingRequest, varied: Sequence[str]) -> str:
    usual = {"player": request.usual_draw, "bet": request.usual_bet, "dealer": request.dealer}
    used: dict[str, list[object]] = {
        "player": [seat.draw for seat in request.seats],
        "bet": [seat.bet for seat in request.seats],
    }
    for name in varied:
        if name in used and not any(each is usual[name] for each in used[name]):
            raise InputError(
                f"{name}: every seat names its own, so there is nothing to compare. "
                f"Leave {name} out of the seats that should vary."
            )
    words = {name: policy_label(each) for name, each in usual.items()}
    words["draw_from"] = str(request.rules.deck.draw_from)
    return ", ".join(f"{name.replace('_', '-')} {words[name]}" for name in varied)


def _difference(later: Sequence[Ratio], first: Sequence[Ratio]) -> dict[str, float]:
    by_stake, by_round = ((own - other).estimate() for own, other in zip(later, first, strict=True))
    return by_stake.as_ev() | by_round.columns("ev_per_round")
