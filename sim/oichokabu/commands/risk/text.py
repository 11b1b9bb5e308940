"""A bankroll's prospects in words."""

import math
from collections.abc import Iterator

from oichokabu.commands.risk.study import Chance, Risk
from oichokabu.game.round import TIE
from oichokabu.game.rules import MAX_POINTS
from oichokabu.game.table import stake_bounds
from oichokabu.output.document import Block, Paragraph, Table, lines
from oichokabu.output.numbers import exact_percent, percent, plus_minus, points, share
from oichokabu.output.rule_words import stake_words
from oichokabu.output.setting import caveats, kind_in_words, seat_lines, setting_lines
from oichokabu.output.text import Phrase, Text
from oichokabu.solvers.exact_bet import has_exact_value
from oichokabu.solvers.goal import GoalPlan
from oichokabu.stats.estimate import NORMAL_QUANTILE
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.staking import FLAT, KELLY, TO_GOAL, progression_of

_ROWS_SHOWN = 5


def tell(risk: Risk, text: Text) -> Iterator[Block]:
    yield from lines(*setting_lines(risk._as_staked, text), *caveats(risk._seating, text))
    yield from lines(plan(risk, text), "")
    yield from _results(risk, text)
    if risk._plan:
        yield from _best_plan(risk, risk._plan, text)


def plan(risk: Risk, text: Text) -> str:
    seating = risk._seating
    kind, fraction = risk._staking.kind, progression_of(risk._staking).fraction
    amount = share(fraction or risk.kelly) if kind in ("fraction", KELLY) else ""
    if kind == "flat" and kind_in_words(seating, _own_seat(risk)) == "staked":
        kind = "own"
    several = len(seating.players) > 1 and risk.side == "player"
    who = text("risk_seat", name=seating.names[0]) if several else text(f"risk_{risk.side}")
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
            *([text("risk_cap", most=MAX_POINTS)] if grows and not (limit or most) else []),
            *([text("risk_goal", goal=risk.goal)] if risk.goal else []),
            text("risk_trials", trials=risk.trials, rounds=risk.rounds, seed=risk.seed),
        ]
    )


def _results(risk: Risk, text: Text) -> Iterator[Block]:
    for name in ("ruin", "reached")[: 2 if risk.goal else 1]:
        yield Paragraph(
            text(f"risk_{name}", rounds=risk.rounds, chance=chance(risk._chance(name), text)),
            strong=True,
        )
    gain = "risk_gain_unsure" if math.isnan(risk.gain_high) else "risk_gain"
    yield Paragraph(text(gain, gain=points(risk.gain, risk.gain_high - risk.gain)))
    falls = risk.drawdowns.set_index("percentile")["drawdown"]
    yield Paragraph(text("risk_drawdown", median=amount(falls[50]), bad=amount(falls[95])))
    yield Paragraph(_advantage(risk, text))
    yield from lines(*seat_lines(risk._by_seat, text))
    fan = risk.fan
    every = math.ceil((len(fan) - 1) / _ROWS_SHOWN)
    percentiles = [name for name in fan.columns if name.startswith("p")]
    ended = ["ruined", "reached"][: 2 if risk.goal else 1]
    error = min(0.5 / math.sqrt(risk.trials), risk.se or 1)
    rows = [
        [
            f"{row['round']:,}",
            *(amount(row[name]) for name in percentiles),
            *(percent(row[name], error, signed=False, digits=1) for name in ended),
        ]
        for row in fan[:0:-every][::-1].to_dict("records")
    ]
    heads = [
        text("head_round"),
        *(f"{name[1:]}%" for name in percentiles),
        *text.heads(*ended),
    ]
    yield Table(text("table_fan"), heads, rows)


def _best_plan(risk: Risk, plan: GoalPlan, text: Text) -> Iterator[Block]:
    if risk._staking.kind != TO_GOAL:
        yield Paragraph(
            text("best_reached", chance=chance(risk._chance("best_reached"), text)), strong=True
        )
    notes = [text("goal_near_best")] * (not plan.optimal)
    notes += [text("goal_grades", grades=len(plan.chart.grades) + 1)] * bool(len(plan.chart.grades))
    notes += [text("goal_alone")] * (not has_exact_value(risk._seating))
    yield from lines(plan_words(risk, text), *[text.joined(notes)] * bool(notes))
    if plan.hopeless:
        return
    table = plan.table.fillna({"worth_to": math.inf})
    if len(plan.chart.grades):
        grid = table[table["rounds_left"] == risk.rounds].pivot(
            index="bankroll", columns="worth_to", values="stake"
        )
        heads = [
            f"≤ {exact_percent(each, 1)}" if each < math.inf else text("head_more")
            for each in grid.columns.to_numpy(float)
        ]
        title = text("table_goal_by_worth", rounds=risk.rounds)
    else:
        grid = table.pivot(index="bankroll", columns="rounds_left", values="stake").iloc[:, ::-1]
        heads, title = [f"{each:,}" for each in grid.columns], text("table_goal")
    rows = [[f"{each:,}" for each in row] for row in grid.reset_index().to_numpy()]
    yield Table(title, [text("head_bankroll"), *heads], rows, grid=True)


def plan_words(risk: Risk, text: Text) -> str:
    plan = risk._plan
    assert plan
    if plan.hopeless:
        return text("goal_out_of_reach")
    above, most, least = plan.simple.above, plan.simple.most, plan.bets.least
    kind = "timid" if most == least else "bold" if math.isinf(above) else "picky"
    words = text(
        f"goal_{kind}",
        least=least,
        stake=Phrase(
            "goal_all" if plan.simple.parts == 1 else "goal_part",
            most=most,
            parts=plan.simple.parts,
        ),
        worth=share(above, signed=True) if kind == "picky" else "",
    )
    simple, best = (
        in_brief(each, text) for each in (risk._simple_reached, risk._chance("best_reached"))
    )
    return text.joined([words, text("goal_simple", simple=simple, best=best)])


def in_brief(found: Chance, text: Text) -> str:
    """The exact chance if there is one, and otherwise the one that was played."""
    if not math.isnan(found.exact):
        return percent(found.exact, min(found.exact, 1 - found.exact, 0.05), signed=False)
    if not found.value:
        return text("goal_under", share=share(found.high))
    return plus_minus(
        found.value, max(found.high - found.value, found.value - found.low), signed=False
    )


def chance(found: Chance, text: Text) -> str:
    value, _, low, high, exact = found
    if math.isnan(low):
        return exact_percent(exact, signed=False)
    shown = {
        key: percent(each, (high - low) / 2, signed=False)
        for key, each in (("value", value), ("low", low), ("high", high))
    }
    words = text("with_interval", **shown)
    if math.isnan(exact):
        return words
    return text("with_exact", estimate=words, exact=exact_percent(exact, signed=False))


def amount(value: float) -> str:
    return f"{value:,.2f}".removesuffix(".00")


def _advantage(risk: Risk, text: Text) -> str:
    exact = risk.ev_se == 0
    ev = exact_percent(risk.ev, 2) if exact else plus_minus(risk.ev, NORMAL_QUANTILE * risk.ev_se)
    kind = "unplanned" if risk._staking.charted else kind_in_words(risk._seating, _own_seat(risk))
    words = [
        text(
            f"risk_ev_{kind}",
            ev=ev,
            side=text(f"side_{risk.side}"),
        )
    ]
    if risk._staking.charted and math.isnan(risk.kelly):
        return words[0]
    if risk._seating.functions and math.isnan(risk.kelly):
        return text.joined([*words, text("kelly_not_sought")])
    if math.isnan(kelly := risk.kelly):
        known = risk.ev + NORMAL_QUANTILE * risk.ev_se <= TIE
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


def _most_in_a_round(seating: Seating) -> float:
    by_stakes = stake_bounds(seating.rules)[1] * len(seating.slots)
    return min(seating.rules.table.limit or math.inf, by_stakes)


def _own_seat(risk: Risk) -> int | None:
    return None if risk.side == "dealer" else 0
