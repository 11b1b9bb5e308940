"""The counting study in words and tables."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from oichokabu.commands.count.study import PER_PERFECT_ROUND, SKILLS, CountStudy, rounds_ahead
from oichokabu.game.cards import TOTALS
from oichokabu.game.routine import UNIFORM
from oichokabu.game.table import dealt_cards, shortest_round
from oichokabu.output.document import Block, Items, Paragraph, Table, lines, opening
from oichokabu.output.numbers import MISSING, exact_percent, plus_minus, points
from oichokabu.output.plain_words import policy_name, policy_words
from oichokabu.output.setting import setting_lines
from oichokabu.output.text import Phrase, Text, series
from oichokabu.solvers.simple_count import PAIR, SPECIAL
from oichokabu.stats.estimate import NORMAL_QUANTILE, Estimate


def tell(study: CountStudy, text: Text) -> Iterator[Block]:
    yield from opening(answers(study, text), [text("count_units"), *setting(study, text)])
    yield _skills(study, text)
    own = study._seating.players[0]
    player, bet = policy_name(own.draw.label), policy_words(own.bet.label, "bets")
    yield from lines("")
    yield Items([text(f"skill_{each}_means", player=player, bet=bet) for each in SKILLS])
    yield from lines("")
    yield Paragraph(_rule_title(study, text), strong=True)
    yield Items(list(rule(study, text)))
    grid = removal_grid(study)
    worth = study.removal.groupby("field_card")["full_deck_ev"].first()
    yield Table(
        text("table_removal_by_card"),
        [*text.heads("field_card", "full_deck"), *map(str, grid.columns)],
        [
            [str(card), *(exact_percent(each, 2)[:-1] for each in (worth[card], *row))]
            for card, row in zip(grid.index, grid.to_numpy(), strict=True)
        ],
    )


def setting(study: CountStudy, text: Text, *, brief: bool = False) -> list[str]:
    rules, _, *others, dealer = setting_lines(study._seating, text, brief=brief)
    company = len(study._seating.players) > 1
    sizes = {"rounds": study.rounds, "fewer": study.rounds // PER_PERFECT_ROUND}
    by_hand = [text("count_untracked"), text("shuffles_assumed")]
    return [
        rules,
        *others,
        dealer,
        *[text("count_company", name=study._seating.names[0])] * company,
        text("count_dealt", seed=study.seed, **sizes),
        *by_hand * (study.rules.deck.shuffle != UNIFORM),
    ]


def removal_grid(study: CountStudy) -> pd.DataFrame:
    return study.removal.pivot(index="field_card", columns="card", values="effect")


def answers(study: CountStudy, text: Text) -> Iterator[str]:
    plain, counter = (_estimates(study.rows, skill)[None] for skill in ("none", "counting"))
    spread, against_counter = map(_estimate, study.variations.to_dict("records"))
    beaten = "already" if plain.low > 0 and counter.low > 0 else _side(counter)
    yield text(f"beaten_{beaten}", gain=_shown(counter), plain=_shown(plain))
    low, high = _spread_stakes(study)
    if low == high:
        yield text("spread_none", stake=high)
    elif math.isnan(spread.value):
        yield text("spread_never_bets")
    else:
        gain = points(study._spread_per_round.value, study._spread_per_round.half_width)
        said = [
            text(f"spread_{_side(spread)}", gain=_shown(spread), points=gain, low=low, high=high)
        ]
        if not math.isnan(study._fresh_spread):
            said.append(text("spread_fresh", gain=exact_percent(study._fresh_spread, 2)))
        yield text.joined(said)
    by_round = [
        Phrase("in_round", round=depth, gain=_shown(each))
        for depth, each in _estimates(study.rows, "counting").items()
        if depth and not math.isnan(each.half_width)
    ]
    yield text("each_round", rounds=by_round)
    taken = study._taken_back
    nothing = (
        "dealer_takes_nothing" if study._seating.dealer.space.chooses else "dealer_cannot_take"
    )
    yield text(
        "dealer_takes_back" if taken.low > 0 else nothing,
        taken=plus_minus(taken.value, taken.half_width, signed=False),
        gain=_shown(against_counter),
    )
    yield text.joined(_reshuffling(study, text))


def rule(study: CountStudy, text: Text) -> Iterator[str]:
    simple, field = study._simple, study.rules.table.field
    starts = [
        Phrase("start_of", card=card, points=each)
        for card, each in enumerate(simple.start.tolist(), 1)
        if each and (card in field or not field)
    ]
    yield text("simple_start" if starts else "simple_level", starts=starts)
    made = [(each, "made_total") for each in reversed(TOTALS)]
    moves = [
        Phrase(key, total=at, points=-int(simple.points[at]))
        for at, key in (*made, (SPECIAL, "made_special"), (PAIR, "made_pair"))
        if simple.points[at]
    ]
    yield text("simple_count" if moves else "simple_no_count", moves=moves)
    yield text.joined(_drawing(study))


def _drawing(study: CountStudy) -> Iterator[Phrase]:
    simple, space = study._simple, study._seating.players[0].draw.space
    if not space.chooses:
        yield Phrase("player_no_choice")
        return
    usual = int(np.bincount(simple.stand_on).argmax())
    yield Phrase("simple_draw" if usual else "simple_never_draw", most=usual - 1)
    for total in sorted({*simple.stand_on.tolist()} - {usual}):
        cards = series((np.flatnonzero(simple.stand_on == total) + 1).tolist(), "or")
        yield Phrase("simple_against", cards=cards, total=total)
    if simple.pairs_drawn:
        yield Phrase("simple_pairs", pairs=series([f"{c}-{c}" for c in simple.pairs_drawn], "and"))
    if space.special.any():
        yield Phrase("simple_keep_or_flee" if space.flees.any() else "simple_keep")


def _rule_title(study: CountStudy, text: Text) -> str:
    if math.isnan(study.simple_share):
        return text("simple_no_gain")
    simple, counting = (
        f"{share:.0%} ± {max(NORMAL_QUANTILE * se, 0.01):.0%}"
        for share, se in (
            (study.simple_share, study.simple_share_se),
            (study.counting_share, study.counting_share_se),
        )
    )
    return text("simple_title", simple=simple, counting=counting)


def _reshuffling(study: CountStudy, text: Text) -> Iterator[str]:
    safe, flat, rules = study.safe_rounds, study._flat_up_to, study.rules
    fresh = [text("flat_fresh", gain=exact_percent(study._fresh_flat, 2))] * (
        not math.isnan(study._fresh_flat)
    )
    if not safe:
        yield text(f"reshuffle_always_{_side(flat[0])}")
        yield from fresh
        return
    if safe == len(flat):
        yield text("reshuffle_never")
    else:
        below = len(dealt_cards(rules)) - safe * shortest_round(rules, 1) + 1
        yield text("reshuffle_after", round=safe, below=below)
        yield from fresh if safe == 1 else [text("reshuffle_holds", gain=_shown(flat[safe - 1]))]
    if len({*_spread_stakes(study)}) == 1:
        return
    if not (with_spread := rounds_ahead(study._spread_up_to)):
        yield text(
            "reshuffle_spread_wins" if study._spread_up_to[0].low > 0 else "reshuffle_spread"
        )
    elif with_spread < safe:
        yield text("reshuffle_spread_after", round=with_spread)


def _spread_stakes(study: CountStudy) -> list[int]:
    return [int(each) for each in study.spread.removeprefix("spread:").split("-")]


def _skills(study: CountStudy, text: Text) -> Table:
    found = [_estimates(study.rows, skill) for skill in SKILLS]
    bets = study.rows.query("skill == 'counting'")["bets"]
    rows = [
        [
            text("all_rounds") if depth is None else str(depth),
            exact_percent(count / bets.iloc[0], 1, signed=False),
            *(_shown(each[depth]) if depth in each else MISSING for each in found),
        ]
        for depth, count in zip(found[SKILLS.index("counting")], bets, strict=True)
    ]
    heads = [*text.heads("round_of_deck", "share_of_rounds"), *(text(f"skill_{s}") for s in SKILLS)]
    return Table(text("table_skills"), heads, rows, words=1)


def _estimates(rows: pd.DataFrame, skill: str) -> dict[int | None, Estimate]:
    own = rows[rows["skill"] == skill].to_dict("records")
    return {row["round_of_deck"]: _estimate(row) for row in own}


def _estimate(row: dict[Any, Any]) -> Estimate:
    if not math.isnan(exact := row.get("exact", math.nan)):
        return Estimate(exact, 0.0, 0.0)
    return Estimate(row["ev"], row["se"], row["ev_high"] - row["ev"])


def _side(gain: Estimate) -> str:
    return "yes" if gain.low > 0 else "no" if gain.high < 0 else "close"


def _shown(gain: Estimate) -> str:
    """A round that the deck seldom reaches has too few bets to be quoted."""
    if gain.half_width == 0:
        return exact_percent(gain.value, 2)
    return MISSING if math.isnan(gain.half_width) else plus_minus(gain.value, gain.half_width)
