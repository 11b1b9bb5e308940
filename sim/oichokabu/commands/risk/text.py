"""A bankroll's prospects in words."""

import math
from collections.abc import Iterator

from oichokabu.commands.risk.chance_text import chance
from oichokabu.commands.risk.plan_text import best_plan
from oichokabu.commands.risk.study import Risk
from oichokabu.commands.risk.table_text import place_table, setting, turn_words
from oichokabu.game.round import TIE
from oichokabu.game.rules import MAX_POINTS
from oichokabu.game.table import stake_bounds
from oichokabu.output.document import Block, Paragraph, Table, lines, opening
from oichokabu.output.numbers import exact_percent, percent, plus_minus, points, share
from oichokabu.output.rule_words import stake_words
from oichokabu.output.setting import kind_in_words, seat_lines
from oichokabu.output.text import Phrase, Text
from oichokabu.stats.estimate import NORMAL_QUANTILE
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.staking import FLAT, KELLY, TO_GOAL, progression_of


def tell(risk: Risk, text: Text) -> Iterator[Block]:
    table = text.joined([risk.table, *turn_words(risk, text)])
    yield from opening(_answers(risk, text), [*setting(risk, text), table, plan(risk, text)])
    yield from _results(risk, text)
    if risk._plan:
        yield from best_plan(risk, risk._plan, text)


def plan(risk: Risk, text: Text) -> str:
    seating = risk._seating
    kind, fraction = risk._staking.kind, progression_of(risk._staking).fraction
    amount = share(fraction or risk.kelly) if kind in ("fraction", KELLY) else ""
    if kind == "flat" and kind_in_words(seating, risk._own) == "staked":
        kind = "own"
    several = risk.side == "turns" or (len(seating.players) > 1 and risk.side == "player")
    who = text(f"risk_{risk.side}" + "_named" * several, name=seating.names[risk._own or 0])
    limit, most = seating.rules.table.limit, seating.rules.table.max_stake
    grows = kind in ("double", "fraction", "kelly")
    return text.joined(
        [
            text(
                "risk_plan",
                who=who,
                bankroll=risk.bankroll,
                staking=text(f"staking_{kind}", amount=amount),
            ),
            *[text("risk_others")] * (several and risk._staking != FLAT),
            *([text("risk_limit", limit=limit)] if limit == _most_in_a_round(seating) else []),
            *stake_words(seating.rules),
            *[text("risk_last_points")] * (seating.rules.table.min_stake > 1),
            *([text("risk_cap", most=MAX_POINTS)] if grows and not (limit or most) else []),
            *([text("risk_goal", goal=risk.goal)] if risk.goal else []),
            text("risk_trials", trials=risk.trials, rounds=risk.rounds, seed=risk.seed),
        ]
    )


def _answers(risk: Risk, text: Text) -> Iterator[str]:
    for name in ("ruin", "reached")[: 2 if risk.goal else 1]:
        yield text(f"risk_{name}", rounds=risk.rounds, chance=chance(risk._chance(name), text))
    if risk.by_others is not None:
        stake, reached = risk.by_others["others"].iloc[-1], risk._outcomes[-1].reached
        yield text("risk_greatest", stake=stake, chance=chance(reached, text))
    if risk._plan and risk._staking.kind != TO_GOAL:
        yield text("best_reached", chance=chance(risk._chance("best_reached"), text))


def _results(risk: Risk, text: Text) -> Iterator[Block]:
    gain = "risk_gain_unsure" if math.isnan(risk.gain_high) else "risk_gain"
    yield Paragraph(text(gain, gain=points(risk.gain, risk.gain_high - risk.gain)))
    falls = risk.drawdowns.set_index("percentile")["drawdown"]
    yield Paragraph(text("risk_drawdown", median=amount(falls[50]), bad=amount(falls[95])))
    yield Paragraph(_advantage(risk, text))
    yield from lines(*seat_lines(risk._by_seat, text))
    if risk.by_place is not None:
        yield place_table(risk.by_place, _which_stakes(risk), text)
    fan = risk._fan_in_brief
    percentiles = [name for name in fan.columns if name.startswith("p")]
    ended = ["ruined", "reached"][: 2 if risk.goal else 1]
    error = min(0.5 / math.sqrt(risk.trials), risk.se or 1)
    rows = [
        [
            f"{row['round']:,}",
            *(amount(row[name]) for name in percentiles),
            *(percent(row[name], error, signed=False, digits=1) for name in ended),
        ]
        for row in fan.to_dict("records")
    ]
    heads = [
        text("head_round"),
        *(f"{name[1:]}%" for name in percentiles),
        *text.heads(*ended),
    ]
    yield Table(text("table_fan"), heads, rows)


def amount(value: float) -> str:
    return f"{value:,.2f}".removesuffix(".00")


def _advantage(risk: Risk, text: Text) -> str:
    exact = risk.ev_se == 0
    ev = exact_percent(risk.ev, 2) if exact else plus_minus(risk.ev, NORMAL_QUANTILE * risk.ev_se)
    kind = "unplanned" if risk._staking.charted else kind_in_words(risk._seating, risk._own)
    side, bets = text("side_dealer" if risk._own is None else "side_player"), risk._ev_of_bets
    words = [text(f"risk_ev_{kind}", ev=ev, side=side)]
    if risk.side == "turns":
        own = plus_minus(bets.value, NORMAL_QUANTILE * bets.se)
        words = [text("risk_ev_turns", ev=ev, own=own, stakes=_which_stakes(risk))]
    if risk._staking.charted and math.isnan(risk.kelly):
        return words[0]
    if risk._seating.remembers and math.isnan(risk.kelly):
        return text.joined([*words, text("kelly_not_sought")])
    if math.isnan(kelly := risk.kelly):
        known = bets.value + NORMAL_QUANTILE * bets.se <= TIE
        return text.joined([*words, text("kelly_none" if known else "kelly_unknown")])
    size = (
        share(kelly)
        if exact
        else text("about", value=plus_minus(kelly, NORMAL_QUANTILE * risk.kelly_se, signed=False))
    )
    stake = kelly * risk.bankroll
    words.append(text("kelly_stake", share=size, points=f"{stake:,.1f}"))
    if _most_in_a_round(risk._seating) < stake:
        words.append(text("kelly_over_limit"))
    return text.joined([*words, *([text("kelly_under_one")] if stake < 1 else [])])


def _which_stakes(risk: Risk) -> Phrase:
    """Those that his edges in turns are for."""
    if risk._seating.remembers:
        return Phrase("stakes_as_played")
    return Phrase("stakes_unplanned" if risk._staking.charted else "stakes_at_the_start")


def _most_in_a_round(seating: Seating) -> float:
    by_stakes = stake_bounds(seating.rules)[1] * len(seating.slots)
    return min(seating.rules.table.limit or math.inf, by_stakes)
