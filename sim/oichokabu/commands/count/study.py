"""`count`: what a deck that is played on gives away, by the player's skill and by the round."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from oichokabu.commands.count.first_round import FirstRound, first_round
from oichokabu.engine import Runner, Tally
from oichokabu.execution.sampler import Sampler
from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.rules import Rules
from oichokabu.game.table import allowed_stake, stake_bounds
from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.memory import give_back_freed_memory
from oichokabu.inputs.typed import count
from oichokabu.solvers.exact.any_deck import AnyDeck
from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.solvers.perfect_count import perfect
from oichokabu.solvers.simple_count import SimpleCount, find_simple
from oichokabu.solvers.solver import Solver
from oichokabu.stats.estimate import Estimate
from oichokabu.stats.groups import results_by
from oichokabu.stats.ratio import Ratio
from oichokabu.stats.summary import Summary
from oichokabu.stats.verdicts import is_real
from oichokabu.strategy.counts import COUNTING
from oichokabu.strategy.draw import BEST_RESPONSE
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.staking import FLAT, Staking, staking_rule
from oichokabu.studies.result import Result
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table
from oichokabu.table.support import COUNT

SKILLS = ("none", "simple", "counting", "perfect")
FEWEST_ROUNDS, MAX_ROUNDS = 10**5, 10**11
# The perfect counter is a hundred times slower than the others.
PER_PERFECT_ROUND = 10
_USUAL_SPREAD = 30
_FEWEST_FRESH = 10**6  # rounds for the first of a deck, on which the advice to the dealer turns


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class CountStudy(Result):
    """`rows` has one flat bet's `ev` by `skill` and `round_of_deck`, which is missing for all.

    `variations` has the counter with a `spread`, and against a `counting_dealer`. The shares are
    of what `perfect` gains over `none`. `safe_rounds` is how many a deck can serve with the dealer
    shown to be ahead of a flat counter.
    """

    _ALSO_IN_JSON = ("rule", "answers")
    _TABLES = ("rows", "variations", "removal", "summary")
    _FIGURES = ("rounds", "removal")

    rounds: int
    seed: int
    reshuffle_below: int
    spread: str
    simple_share: float
    simple_share_se: float
    counting_share: float
    counting_share_se: float
    safe_rounds: int
    rows: pd.DataFrame
    variations: pd.DataFrame
    removal: pd.DataFrame
    _simple: SimpleCount
    _spread_per_round: Estimate
    _taken_back: Estimate
    # The exact ev from a fresh deck, without counting. NaN after a hand shuffle.
    _fresh_flat: float
    _fresh_spread: float
    # The counter's ev if the deck is shuffled after one round, after two, and so on.
    _flat_up_to: list[Estimate]
    _spread_up_to: list[Estimate]
    _seating: Seating

    @cached_property
    def rule(self) -> list[str]:
        """The `simple` count, in three lines."""
        return list(self._beside("text").rule(self, self._text))

    @cached_property
    def answers(self) -> list[str]:
        return list(self._beside("text").answers(self, self._text))

    def __repr__(self) -> str:
        return "\n".join(self.answers)

    def _setting(self) -> dict[str, Any]:
        return super()._setting() | {"anyone_counts": True}

    def _summary(self) -> pd.DataFrame:
        sentences = {"rule": self.rule, "answers": self.answers}
        return super()._summary().assign(**{k: self._text.joined(v) for k, v in sentences.items()})


def count_study(
    options: Options, rounds: float | str, longer: Mapping[str, Tally] | None = None
) -> CountStudy:
    """`longer` has runs that were dealt already, by skill. Those skills' figures are theirs."""
    if options.reshuffle_below is None and not options.read_rules().deck.played_on:
        options = replace(options, reshuffle_below=0)
    request = resolve_table(options, COUNT, CountStudy._files())
    own, *company = request.seats
    spread = _spread(
        own.staking if options.staking or "staking" in own.own else None, request.rules
    )
    company = [each if "staking" in each.own else each._replace(staking=FLAT) for each in company]
    request = request._replace(seats=[own._replace(staking=FLAT), *company])
    with located("rounds"):
        wanted = count(rounds, MAX_ROUNDS, FEWEST_ROUNDS)
    sampler, solver = Sampler.of(options), Solver(request.rules, options.bars)
    if (plain := solver.seat(request)).dealer.field_aware:
        raise InputError(
            "dealer: the perfect counter cannot allow for a dealer who looks at the other field "
            "cards. Give another, or use simulate --player counting --bet counting."
        )

    # Every row faces one dealer, so a best response is not learnt afresh against each counter.
    faced = plain.dealer if request.dealer == BEST_RESPONSE else request.dealer

    def counter(staking: Staking = FLAT, dealer: Any = faced) -> Seating:
        seat = request.seats[0]._replace(bet=COUNTING, draw=COUNTING, staking=staking)
        return solver.seat(request._replace(seats=[seat, *company], dealer=dealer))

    sampler.warm_up(Runner(plain, sampler.seed).job)
    values, fewer = AnyDeck(solver.game, plain.dealer.chances), wanted // PER_PERFECT_ROUND
    simple, flat = find_simple(solver.game, plain, values, sampler), counter()
    tables = {
        "none": (plain, wanted),
        "simple": (simple.seated(plain), wanted),
        "counting": (flat, wanted),
        "spread": (counter(spread), wanted),
        "counting_dealer": (counter(dealer=COUNTING), wanted),
        "beside_perfect": (flat, fewer),
        "perfect": (perfect(plain, values), fewer),
    }
    dealt, evs, per_round = {}, {}, {}
    with sampler.bars.bar("trying_skills", len(tables) + 1) as advance:
        for name, (seating, size) in tables.items():
            give_back_freed_memory()
            tally = sampler.edges(seating, size).tally
            summary = Summary(tally, seat=0)
            evs[name], per_round[name] = summary.paired(), summary.paired(per_round=True)
            dealt[name] = _by_round_alone(tally)
            del tally, summary  # or two would be held at once
            advance(1)
        give_back_freed_memory()
        spreading = request._replace(seats=[own._replace(staking=spread), *company])
        fresh = {
            name: first_round(
                solver, table, tables[name][0], sampler, max(wanted // 4, _FEWEST_FRESH)
            )
            for name, table in (("counting", plain), ("spread", solver.seat(spreading)))
        }
        advance(1)

    paired, longer = dealt | {"beside_longer": dealt["counting"]}, longer or {}
    shares, taken_back = _shares(_by_skill(evs)), evs["counting"] - evs["counting_dealer"]
    if longer:
        evs |= {"beside_longer": evs["counting"]} | {
            k: Summary(v).paired() for k, v in longer.items()
        }
        evs["counting_dealer"], dealt = evs["counting"] - taken_back, paired | dict(longer)
    rows = _rows(evs, dealt, fresh["counting"], longer, plain.names)
    varied = {name: evs[name] for name in ("spread", "counting_dealer")}
    depths = range(1, rows["round_of_deck"].max() + 1)
    flat_up_to, spread_up_to = (
        [
            first.counted
            if last == 1 and first
            else Summary(dealt[name], 0).paired_in(1, last).estimate()
            for last in depths
        ]
        for name, first in fresh.items()
    )
    result = CountStudy(
        rounds=wanted,
        seed=sampler.seed,
        reshuffle_below=request.rules.deck.reshuffle_below,
        spread=spread.label,
        **shares,
        safe_rounds=rounds_ahead(flat_up_to),
        rows=rows,
        variations=pd.DataFrame(
            {"variation": name, **each.estimate().as_ev()}
            | per_round[name].estimate().columns("ev_per_round")
            for name, each in varied.items()
        ),
        removal=_removal(solver.game, plain),
        _simple=simple,
        _spread_per_round=per_round["spread"].estimate(),
        _taken_back=taken_back.estimate(),
        _fresh_flat=fresh["counting"].exact if fresh["counting"] else math.nan,
        _fresh_spread=fresh["spread"].exact if fresh["spread"] else math.nan,
        _flat_up_to=flat_up_to,
        _spread_up_to=spread_up_to,
        _seating=plain,
        _lang=options.text.lang,
    )
    return result._saved_if_asked(options)


def rounds_ahead(up_to: list[Estimate]) -> int:
    return [*(each.high < 0 for each in up_to), False].index(False)


def _spread(given: Staking | None, rules: Rules) -> Staking:
    """Within the table's stakes."""
    least = stake_bounds(rules)[0]
    most = rules.table.max_stake or rules.table.limit or _USUAL_SPREAD * least
    if given and given.kind != "spread":
        raise COUNT.refusal(given.kind, f"staking {given.label}")
    wished = (
        (given.at_the_start.on_bad[0], given.at_the_start.on_good[0]) if given else (least, most)
    )
    low, high = (
        min(allowed_stake(rules, each), rules.table.limit or math.inf)
        if each or rules.table.min_stake
        else 0
        for each in wished
    )
    return staking_rule(f"spread:{low}-{high}")


def _by_round_alone(tally: Tally) -> Tally:
    """Without the counts of each outcome, which take 30 MB where stakes vary."""
    kept = {name: each for name, each in tally.parts.items() if name.startswith("link")}
    return replace(tally, parts=kept) if kept else tally


def _by_skill(evs: dict[str, Ratio]) -> dict[str, Ratio]:
    """The perfect counter mostly plays as `counting` does. So the gap between them, on the same
    decks, is measured far better than his own few rounds would measure him.
    """
    found = {skill: evs[skill] for skill in SKILLS}
    if "beside_longer" in evs:
        found["simple"] = found["counting"] - (evs["beside_longer"] - found["simple"])
    return found | {"perfect": found["counting"] - (evs["beside_perfect"] - found["perfect"])}


def _rows(
    evs: dict[str, Ratio],
    dealt: dict[str, Tally],
    first: FirstRound | None,
    longer: Mapping[str, Tally],
    names: list[str],
) -> pd.DataFrame:
    by_depth: dict[int | None, dict[str, Ratio]] = {None: _by_skill(evs)}
    for depth in results_by(dealt["counting"], names, ["round_of_deck"])["round_of_deck"]:
        by_depth[depth] = _by_skill(
            {name: Summary(each, 0).paired_in(depth, depth) for name, each in dealt.items()}
        )
    whole = {skill: Summary(each).ev.estimate() for skill, each in longer.items()}
    rows = pd.DataFrame(
        {"skill": skill, "round_of_deck": depth, "bets": found[skill].cases}
        | (whole[skill] if depth is None and skill in whole else found[skill].estimate()).as_ev()
        | {"exact": first.exact if first and (skill, depth) == ("none", 1) else math.nan}
        for skill in SKILLS
        for depth, found in by_depth.items()
    )
    return rows.astype({"round_of_deck": "Int64"}).dropna(subset="ev", ignore_index=True)


def _shares(overall: dict[str, Ratio]) -> dict[str, Any]:
    """There are none unless the perfect counter is shown to gain."""
    whole, found = overall["perfect"] - overall["none"], dict[str, Any]()
    for skill in ("simple", "counting"):
        gain = overall[skill] - overall["none"]
        share = (gain / whole).estimate() if is_real(whole.estimate()) else Estimate()
        found |= {f"{skill}_share": share.value, f"{skill}_share_se": share.se}
    return found


def _removal(game: OneBetGame, seating: Seating) -> pd.DataFrame:
    """What one `card` less in a full deck does to a bet on each field card."""

    def by_card(deck: OneBetGame) -> Any:
        worth = deck.bet_values(seating.players[0].draw.chances, seating.dealer.chances)
        return worth.values(0, 1).ravel()

    whole = by_card(game)
    tables = (
        pd.DataFrame({"field_card": CARD_VALUES, "card": card, "full_deck_ev": whole}).assign(
            effect=by_card(game.without(card)) - whole
        )
        for card in (np.flatnonzero(game.stock) + 1).tolist()
    )
    return pd.concat(tables).dropna().sort_values(["field_card", "card"], ignore_index=True)
