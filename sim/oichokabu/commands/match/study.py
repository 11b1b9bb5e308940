"""`match`: whole matches, with a shared limit and a deal that passes."""

import time
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

import pandas as pd

from oichokabu.commands.match import tables
from oichokabu.running.match_table import seatings_by_dealer, usual_seats
from oichokabu.commands.match.story import tell_match
from oichokabu.game.match import MatchRound, TurnedCard
from oichokabu.game.rules import Rules
from oichokabu.game.table import allowed_stake
from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.typed import count
from oichokabu.montecarlo.executor import Job
from oichokabu.montecarlo.loops.match import MatchSetup
from oichokabu.montecarlo.loops.match_tally import MatchTally
from oichokabu.output.setting import policy_label
from oichokabu.policy.bets import BEST_FREE
from oichokabu.policy.seating import Seating
from oichokabu.policy.seats import MAX_SEATS
from oichokabu.running.options import MAX_ROUNDS, MOST_USUAL_ROUNDS, Options
from oichokabu.running.records import rules_of
from oichokabu.running.request import read_request
from oichokabu.running.result import Plotted
from oichokabu.running.sampler import Sampler

DEFAULT_MATCHES, MAX_ROUNDS_SHOWN = 1_000_000, 1000


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Matches(Plotted):
    """What `match` found, in points. `story` tells the first match, if `show` asked for it."""

    _ALSO_IN_JSON = ("story",)
    _TABLES = (
        "seats",
        "by_start",
        "by_seat_and_start",
        "by_place",
        "terms",
        "term_lengths",
        "scores",
        "summary",
    )
    _FIGURES = ("seats", "places", "terms")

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
    _shown: tuple[list[dict[int, TurnedCard]], list[MatchRound]] | None
    _seatings: list[Seating]

    @property
    def rules(self) -> Rules:
        return self._seatings[0].rules

    @cached_property
    def story(self) -> str | None:
        names = self.seats["name"].tolist()
        return self._shown and tell_match(*self._shown, self.rules, names, self._text)

    def _setting(self) -> dict[str, Any]:
        return rules_of(self.rules)

    def _summary(self) -> pd.DataFrame:
        return super()._summary().drop(columns="story")

    def __repr__(self) -> str:
        return f"Matches(matches={self.matches}, seats={len(self.seats)}, seed={self.seed})"


def match_study(options: Options, matches: float | str | None, *, show: bool) -> Matches:
    players = options.read_players(MAX_SEATS - 1)
    if players and players > 1 and options.bet is None:
        options = replace(options, bet=BEST_FREE)
    if options.seats is None:
        seats = usual_seats(
            options.read_rules(), players, own_columns=options.bet is None, staking=options.staking
        )
        options = replace(options, players=None, seats=seats)
    options = replace(options, bet=Options.bet) if options.bet is None else options
    request = read_request(options, Matches._files(), dealing=True, asks=True)
    length, names = request.rules.match.rounds, [seat.name for seat in request.seats]
    with located(f"matches, of {length:,} rounds each"):
        usual = 1 if show else min(DEFAULT_MATCHES, MOST_USUAL_ROUNDS // length)
        wanted = count(usual if matches is None else matches, MAX_ROUNDS // length)
    if show and length > MAX_ROUNDS_SHOWN:
        raise InputError(
            f"show: that is too long to tell. Set match.rounds to {MAX_ROUNDS_SHOWN:,} at most."
        )
    sampler = Sampler.of(options, request)
    seatings = seatings_by_dealer(request, sampler.bars)
    setup = MatchSetup(seatings, sampler.seed)

    sampler.warm_up(job := Job("match", setup.worker))
    started = time.perf_counter()
    tally = reduce(MatchTally.plus, sampler.each(job, wanted, setup.chunk_size))
    seconds = time.perf_counter() - started

    by_start, by_seat_and_start = tables.start_tables(tally, names)
    described = pd.DataFrame(
        {
            "name": seat.name,
            "bet": policy_label(seat.bet),
            "stake": allowed_stake(request.rules, seat.stake * seat.staking.multiple),
        }
        | {
            "player": policy_label(seat.draw),
            "dealer": policy_label(seat.dealer),
            "staking": seat.staking.label,
        }
        for seat in request.seats
    )
    result = Matches(
        matches=wanted,
        rounds=round(tally.rounds[0]),
        seed=sampler.seed,
        threads=sampler.executor.threads,
        seconds=seconds,
        seats=pd.concat([described, tables.seat_table(tally)], axis=1),
        by_start=by_start,
        by_seat_and_start=by_seat_and_start,
        by_place=tables.place_table(tally),
        terms=tables.term_table(tally, request.rules),
        term_lengths=tables.length_table(tally),
        scores=tables.score_table(tally, names, setup.bin_width),
        _shown=setup.worker().retell(0) if show else None,
        _seatings=seatings,
        _lang=options.text.lang,
    )
    return result._delivered(options)
