"""`shuffles`: how many are enough, and whether the draw position matters."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

import pandas as pd

from oichokabu.commands.shuffles.answers import enough_answer, fewest_passes, position_answer
from oichokabu.engine import Runner, Tally
from oichokabu.engine.chunks import BATCHES, TABLE_ROUNDS
from oichokabu.execution.sampler import Sampler
from oichokabu.game.routine import LIKELY_ROUTINE, MAX_PASSES, routine_passes
from oichokabu.game.rulebook import UNIFORM_DECK, changed
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.typed import count, numbers, one_of
from oichokabu.output.setting import edge_kind
from oichokabu.solvers.exact_bet import seat_and_value
from oichokabu.stats.estimate import CONFIDENCE, Estimate
from oichokabu.stats.summary import Summary
from oichokabu.stats.verdicts import verdict
from oichokabu.strategy.seating import Seating
from oichokabu.studies.result import Result
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table
from oichokabu.table.support import SHUFFLES

POSITIONS = ("top", "fourth", "bottom")
GATHERS = ("by-result", "columns")
FEWEST_ROUNDS = BATCHES * TABLE_ROUNDS
MAX_ROUNDS = 10**11
MAX_PASS_COUNTS = 20

# How many times `rounds` go to the table's own routine, and to the uniform deck behind every row.
OWN_TABLE, _UNIFORM = 4, 25


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ShuffleStudy(Result):
    """`rows` has every routine, gathering and draw position; `positions` the table's own routine.

    `enough` and `enough_with_cut` are the fewest passes shown to be enough, or None.
    """

    _ALSO_IN_JSON = ("enough_answer", "position_answer")
    _TABLES = ("rows", "positions", "summary")
    _FIGURES = ("edge", "link")

    rounds: int
    seed: int
    margin: float
    edge_kind: str
    uniform_ev: float
    uniform_se: float
    enough: int | None
    enough_with_cut: int | None
    rows: pd.DataFrame
    positions: pd.DataFrame
    _seating: Seating

    @cached_property
    def enough_answer(self) -> str:
        return enough_answer(self.rows, self.rules.deck.gather, self.margin, self._text)

    @cached_property
    def position_answer(self) -> str:
        return position_answer(self.positions, not self.rules.deck.carried, self.margin, self._text)

    def __repr__(self) -> str:
        return f"{self.enough_answer}\n{self.position_answer}"


def shuffles_study(
    options: Options,
    rounds: float | str,
    step: str | None,
    passes: Sequence[int] | str,
    gather: str | None,
    *,
    positions: bool = True,
) -> ShuffleStudy:
    """Without `positions` they are left for `with_positions`."""
    request = resolve_table(options, SHUFFLES, ShuffleStudy._files())
    if gather is not None:
        request = request._replace(rules=changed(request.rules, {"deck.gather": gather}))
    deck = request.rules.deck
    with located("rounds"):
        wanted = count(rounds, MAX_ROUNDS, FEWEST_ROUNDS)
    counts, allowed = _pass_counts(passes), options.read_margin()
    with located("step"):
        usual = "riffle" if routine_passes(deck.shuffle)[:1] == ["riffle"] else "hindu"
        step = one_of(step or usual, ("hindu", "riffle"))
    sampler = Sampler.of(options, request)
    uniform, exact = seat_and_value(
        request._replace(rules=changed(request.rules, UNIFORM_DECK)), sampler.bars
    )
    if not any(uniform.books):
        raise InputError("bet: nobody ever bets at this table. Give a rule that does, such as all.")

    def table(routine: str, gather: str, position: str) -> Seating:
        keys = {"deck.shuffle": routine, "deck.gather": gather, "deck.draw_from": position}
        return replace(uniform, rules=changed(request.rules, keys))

    own_routine = _own_routine(request.rules)
    own = {each: table(own_routine, deck.gather, each) for each in POSITIONS if positions}
    gathers = GATHERS if gather is None else [deck.gather]
    drawn_from = POSITIONS if options.draw_from is None else [str(deck.draw_from)]
    grid = list(product(gathers, (False, True), counts, drawn_from))
    sampler.warm_up(Runner(table(own_routine, deck.gather, "top"), sampler.seed).job)
    with sampler.bars.bar("dealing", wanted * (len(grid) + len(own) * OWN_TABLE)) as advance:

        def deal(seating: Seating, times: int = 1) -> Tally:
            runner = Runner(seating, sampler.seed, by_hand=False)
            return sampler.executor.tally(runner, times * wanted, advance)

        if exact:
            base, by_seat = Estimate(exact.ev, 0.0, 0.0), None
        else:  # on another seed, so that its error is independent of every row's
            plain = sampler.independent.edges(uniform, _UNIFORM * wanted)
            base, by_seat = plain.ev.estimate(), plain.by_seat(uniform.names)
        rows = []
        for order, cut, times, position in grid:
            routine = ",".join([f"{step}:{times}"] * (times > 0) + ["cut"] * cut) or "none"
            setting = {
                "shuffle": routine,
                "step": step,
                "passes": times,
                "cut": cut,
                "gather": order,
            }
            rows.append(
                setting
                | {"draw_from": position}
                | _row(deal(table(routine, order, position)), base)
            )
        tallies = {name: deal(each, OWN_TABLE) for name, each in own.items()}

    found = pd.DataFrame(rows)
    enough = {cut: fewest_passes(found, deck.gather, cut, allowed) for cut in (False, True)}
    result = ShuffleStudy(
        rounds=wanted,
        seed=sampler.seed,
        margin=allowed,
        edge_kind=edge_kind(uniform),
        uniform_ev=base.value,
        uniform_se=base.se,
        enough=enough[False].passes,
        enough_with_cut=enough[True].passes,
        rows=found,
        positions=pd.DataFrame(),
        _by_seat=by_seat,
        _seating=replace(uniform, rules=request.rules),
        _lang=options.text.lang,
    )
    if positions:
        result = with_positions(result, _positions(tallies, allowed))
    return result._saved_if_asked(options)


def with_positions(study: ShuffleStudy, positions: pd.DataFrame) -> ShuffleStudy:
    rules, rounds = study._seating.rules, OWN_TABLE * study.rounds
    told = positions.assign(shuffle=_own_routine(rules), gather=rules.deck.gather, rounds=rounds)
    return replace(study, positions=told)


def _own_routine(rules: Rules) -> str:
    return rules.deck.shuffle if rules.deck.carried else LIKELY_ROUTINE


def _pass_counts(given: Sequence[int] | str) -> list[int]:
    counts = sorted({*numbers("passes", given, MAX_PASSES - 1, lowest=0)})
    if not 1 <= len(counts) <= MAX_PASS_COUNTS:
        raise InputError(
            "passes: list 1 to {max_pass_counts} numbers, as in 0,1,2,4.",
            max_pass_counts=MAX_PASS_COUNTS,
        )
    return counts


def _row(tally: Tally, uniform: Estimate) -> dict[str, Any]:
    ev = (summary := Summary(tally)).ev.estimate()
    shift_se = math.hypot(ev.se, uniform.se)
    shift = Estimate(
        uniform.value - ev.value, shift_se, ev.half_width * shift_se / (ev.se or math.nan)
    )
    lost = summary.paired_after(lambda _, result: result == "lost")
    link = (lost - summary.paired_after(lambda _, result: result == "won")).estimate()
    edge = {"ev": ev.value, "se": ev.se, "house_edge": -ev.value}
    return edge | shift.columns("shift") | link.columns("link")


def _positions(tallies: dict[str, Tally], margin: float) -> pd.DataFrame:
    """How each custom moves the house edge from the top card's. The intervals hold together."""
    top, customs = Summary(tallies["top"]).paired(), POSITIONS[1:]
    together = 1 - (1 - CONFIDENCE) / len(customs)
    rows = []
    for position in customs:
        shift = (top - Summary(tallies[position]).paired()).estimate(together)
        rows.append(
            {"draw_from": position, **shift.columns("shift"), "verdict": verdict(shift, margin)}
        )
    return pd.DataFrame(rows)
