"""`match`: whole matches, with a shared limit and a deal that passes."""

import time
from dataclasses import dataclass
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

import pandas as pd

from oichokabu.commands.match import tables as match_tables
from oichokabu.commands.match import text as match_words
from oichokabu.commands.match.seats import seatings_by_dealer, usual_seats
from oichokabu.commands.match.story import tell_match
from oichokabu.game.rulebook import DEFAULT_PRESET, Changes, RulesSource
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.typed import count, one_of
from oichokabu.montecarlo.executor import Job
from oichokabu.montecarlo.loops.match import MatchSetup
from oichokabu.montecarlo.loops.match_tally import MatchTally
from oichokabu.output.document import Block, Paragraph
from oichokabu.output.folders import write_folder
from oichokabu.output.paths import Folder
from oichokabu.output.setting import policy_label
from oichokabu.output.text import Text
from oichokabu.policy.bets import BetPolicy
from oichokabu.policy.draw import DealerPolicy, PlayerPolicy
from oichokabu.policy.seating import Seating
from oichokabu.policy.seats import Seats
from oichokabu.running import options
from oichokabu.running.cluster import Cluster
from oichokabu.running.records import as_record, figures_of, rules_of, summary_row
from oichokabu.running.request import files_in, requested, requested_rules
from oichokabu.running.result import Result
from oichokabu.running.sampler import sampler_for, warm_up
from oichokabu.stats.ratio import FEWEST_FOR_INTERVAL

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_ROUNDS_SHOWN = 1000

_TABLES = ("seats", "by_start", "by_seat_and_start", "by_place", "terms", "term_lengths", "scores")
_FIGURES = ("seats", "places", "terms")
SAVED_FILES = (
    *(f"{name}.csv" for name in (*_TABLES, "summary")),
    *(f"{name}.png" for name in _FIGURES),
)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Matches(Result):
    """What `match` found, in points. `story` tells the first match, if `show` asked for it."""

    matches: int
    rounds: int
    seed: int
    threads: int
    seconds: float
    seats: pd.DataFrame
    by_start: pd.DataFrame
    by_seat_and_start: pd.DataFrame
    by_place: pd.DataFrame
    terms: pd.DataFrame
    term_lengths: pd.DataFrame
    scores: pd.DataFrame
    story: str | None
    _seatings: list[Seating]
    _lang: str

    @property
    def rules(self) -> Rules:
        return self._seatings[0].rules

    def to_dict(self) -> dict[str, Any]:
        """What `match --json` prints."""
        return as_record(figures_of(self) | rules_of(self.rules))

    def plot(
        self, kind: str = "seats", *, figure: "Figure | None" = None, lang: str | None = None
    ) -> "Figure":
        """Draw the `seats`' results, the worth of the `places`, or the dealers' `terms`."""
        from oichokabu.commands.match import figures

        with located("kind"):
            kind = one_of(kind, _FIGURES)
        text = self._text(lang)
        caption = [
            *match_words.setting(self.seats, self._seatings, text, brief=True),
            self._played(text),
        ]
        if kind == "seats":
            return figures.seats(self.seats, self.scores, caption, text, figure)
        if kind == "places":
            return figures.places(self.by_start, self.by_place, caption, text, figure)
        return figures.terms(self.terms, self.term_lengths, caption, text, figure)

    def save(self, out: Folder, *, lang: str | None = None) -> None:
        """Write the tables as CSV and the figures as PNG into a folder."""
        tables = {name: getattr(self, name) for name in _TABLES}
        tables["summary"] = summary_row(self.to_dict(), (*_TABLES, "story"))
        write_folder(out, tables, {kind: partial(self.plot, kind, lang=lang) for kind in _FIGURES})

    def __repr__(self) -> str:
        return f"Matches(matches={self.matches}, seats={len(self.seats)}, seed={self.seed})"

    def _blocks(self, text: Text) -> list[Block]:
        lines = [*match_words.setting(self.seats, self._seatings, text), self._played(text)]
        blocks: list[Block] = [Paragraph(line) for line in lines]
        if self.story is not None:
            blocks.append(Paragraph(f"\n{self.story}"))
        if self.story is None or self.matches > 1:
            blocks += match_words.results(
                self.seats, self.by_start, self.by_place, self.terms, text
            )
        return blocks

    def _played(self, text: Text) -> str:
        played = text(
            "match_played", matches=self.matches, rounds=self.rules.match.rounds, seed=self.seed
        )
        too_few = self.matches < FEWEST_FOR_INTERVAL and (self.story is None or self.matches > 1)
        return text.joined([played, *[text("match_too_few")] * too_few])


def match(
    *,
    matches: float | str | None = None,
    show: bool = False,
    rules: RulesSource = DEFAULT_PRESET,
    set: Changes = (),
    player: PlayerPolicy = options.DEFAULT_POLICY,
    dealer: DealerPolicy = options.DEFAULT_POLICY,
    bet: BetPolicy | None = None,
    seats: Seats | None = None,
    draw_from: str | int | None = None,
    shuffle: str | None = None,
    reshuffle_below: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    cluster: Cluster | None = None,
    out: Folder | None = None,
    lang: str = "en",
    encoding: str = "utf-8",
    progress: bool = False,
) -> Matches:
    """Play whole matches: a million, or one with `show`. The options are `oichokabu match`'s."""
    given = dict(locals()) | {"bet": options.DEFAULT_BET if bet is None else bet}
    if seats is None:
        given["seats"] = usual_seats(requested_rules(given), own_columns=bet is None)
    request, text = requested(given, files_in(out, SAVED_FILES), dealing=True), Text(lang)
    length, names = request.rules.match.rounds, [seat.name for seat in request.seats]
    with located(f"matches, of {length:,} rounds each"):
        usual = 1 if show else min(options.DEFAULT_MATCHES, options.MOST_USUAL_ROUNDS // length)
        wanted = count(usual if matches is None else matches, options.MAX_ROUNDS // length)
    if show and length > MAX_ROUNDS_SHOWN:
        raise InputError(
            f"show: that is too long to tell. Set match.rounds to {MAX_ROUNDS_SHOWN:,} at most."
        )
    sampler = sampler_for(given, text)
    seatings = seatings_by_dealer(request, sampler.bars)
    table = MatchSetup(seatings, sampler.seed)

    warm_up(job := Job(table.worker), sampler.executor, sampler.bars)
    started = time.perf_counter()
    tally = reduce(MatchTally.plus, sampler.each(job, wanted, table.chunk_size))
    seconds = time.perf_counter() - started

    by_start, by_seat_and_start = match_tables.start_tables(tally, names)
    described = pd.DataFrame(
        {"name": seat.name, "bet": policy_label(seat.bet), "stake": seat.stake}
        | {"player": policy_label(seat.draw), "dealer": policy_label(seat.dealer)}
        for seat in request.seats
    )
    result = Matches(
        matches=wanted,
        rounds=wanted * length,
        seed=sampler.seed,
        threads=sampler.executor.threads,
        seconds=seconds,
        seats=pd.concat([described, match_tables.seat_table(tally)], axis=1),
        by_start=by_start,
        by_seat_and_start=by_seat_and_start,
        by_place=match_tables.place_table(tally, length),
        terms=match_tables.term_table(tally),
        term_lengths=match_tables.length_table(tally),
        scores=match_tables.score_table(tally, names, table.bin_width),
        story=tell_match(*table.worker().retell(0), request.rules, names, text) if show else None,
        _seatings=seatings,
        _lang=text.lang,
    )
    if out is not None:
        result.save(out)
    return result
