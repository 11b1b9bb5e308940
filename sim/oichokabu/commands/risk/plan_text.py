"""A plan for a goal in words: a few sentences to follow, and the whole plan's first stakes."""

import math
from collections.abc import Iterator

import numpy as np

from oichokabu.commands.risk.chance_text import in_brief
from oichokabu.commands.risk.study import Risk
from oichokabu.output.document import Block, Table, lines
from oichokabu.output.numbers import exact_percent
from oichokabu.output.text import Phrase, Text, series
from oichokabu.solvers.best_stakes import Spread
from oichokabu.solvers.goal import GoalPlan
from oichokabu.solvers.simple_plan import SimplePlan
from oichokabu.strategy.space import Mask


def best_plan(risk: Risk, plan: GoalPlan, text: Text) -> Iterator[Block]:
    grades, places = len(plan.chart.grades), plan.table["place"].unique()
    notes = [text("goal_near_best")] * (not plan.optimal)
    notes += [text("goal_grades", grades=grades + 1)] * bool(grades)
    if not plan.prospects.exact:
        notes.append(text("goal_dealt" if plan.prospects.dealt else "goal_alone"))
    notes += [text("goal_first_place")] * (len(places) > 1)
    yield from lines(plan_words(risk, text), *[text.joined(notes)] * bool(notes))
    if plan.hopeless:
        return
    table = plan.table[plan.table["place"] == places[0]].fillna({"worth_to": math.inf})
    if grades:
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
        return text("goal_out_of_reach" if plan.prospects.exact else "goal_none_found")
    here, *greatest = (
        {"simple": in_brief(each.simple_reached, text), "best": in_brief(each.best_reached, text)}
        for each in risk._outcomes
    )
    said = [_rule(plan.simple), Phrase("goal_simple", **here)]
    stake = Spread.allowed(risk.rules).greatest
    said += [Phrase("goal_greatest", stake=stake, **each) for each in greatest]
    return text.joined(said)


def _rule(simple: SimplePlan) -> Phrase:
    kind = "timid" if simple.most == simple.least else "bold" if simple.good.all() else "picky"
    when = [
        _among(name, cards)
        for name, cards in (("field", simple.field_cards), ("open", simple.open_cards))
        if not cards.all()
    ]
    return Phrase(
        f"goal_{kind}",
        late=Phrase("goal_last" if simple.last == 1 else "goal_late", rounds=simple.last)
        if simple.last
        else "",
        least=simple.least,
        stake=Phrase(
            "goal_all" if simple.parts == 1 else "goal_part", most=simple.most, parts=simple.parts
        ),
        when=Phrase("when_both", first=when[0], second=when[1]) if len(when) > 1 else when,
    )


def _among(name: str, cards: Mask) -> Phrase:
    """It names the good cards or the others, whichever are fewer."""
    by_the_others = cards.sum() > len(cards) / 2
    named = (np.flatnonzero(cards != by_the_others) + 1).tolist()
    key = ("none_of" if len(named) > 1 else "not") if by_the_others else "one_of"
    listed = series(named, "nor" if by_the_others else "or")
    return Phrase(f"when_{name}", which=Phrase(f"cards_{key}", cards=listed))
