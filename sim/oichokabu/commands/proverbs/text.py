"""The proverbs' trials, in words and tables."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from oichokabu.commands.proverbs.atlas.text import atlas_blocks
from oichokabu.commands.proverbs.catalogue import ABOUT_DECKS, CATALOGUE, named
from oichokabu.commands.proverbs.entry import (
    NARROW,
    NO_EFFECT,
    NOT_APPLICABLE,
    SIMULATED_TESTS,
    VERDICTS,
)
from oichokabu.commands.proverbs.playbook_text import discovered_blocks, playbook_blocks
from oichokabu.commands.proverbs.study import ProverbStudy
from oichokabu.output.document import Block, Heading, Paragraph, Table, lines, opening
from oichokabu.output.numbers import MISSING, decimals_for, exact_percent, plus_minus, share
from oichokabu.output.plain_words import policy_name
from oichokabu.output.setting import bet_words, caveats, rules_label
from oichokabu.output.text import Text

Row = Mapping[Any, Any]


def tell(study: ProverbStudy, text: Text) -> Iterator[Block]:
    """The statistics of the whole catalogue would fill many screens, so it is told without."""
    rows = study.proverbs.to_dict("records")
    table = setting(study, text), text("proverbs_rounds", rounds=study.rounds, seed=study.seed)
    if len(rows) == 1:
        yield from opening([headline(rows[0], text), rows[0]["advice"]], table)
    else:
        yield Paragraph(tally(study.proverbs, text), strong=True)
        yield _verdicts(rows, text)
        yield from lines(*table)
    yield from findings(study, text)
    in_full = not {*CATALOGUE} <= {each.proverb for each in study._trials}
    for row in rows:
        yield Heading(title(row, text), row["id"])
        yield from in_plain_words(row, text)
        yield from statistics(study, row, text) if in_full else ()
    yield Heading(text("proverbs_method"), "method")
    yield from [_effects(rows, text)] * (len(rows) > 1)
    yield from lines(*preface(study, text), *[text("proverbs_name_one")] * (not in_full))


def headline(row: Row, text: Text) -> str:
    return text("figure_verdict", proverb=name_of(row, text), verdict=verdict_words(row, text))


def tally(verdicts: pd.DataFrame, text: Text) -> str:
    counts = verdicts["verdict"].value_counts()
    said = [
        text("tally_part", verdict=text(f"verdict_{each}"), count=counts[each])
        for each in VERDICTS
        if each in counts
    ]
    return text("tally", count=len(verdicts), parts=said)


def findings(study: ProverbStudy, text: Text, files: Mapping[str, str] = {}) -> Iterator[Block]:
    """The answers to three questions. `files` has any that were saved beside them, by name."""
    if study._tells_playbook:
        yield Heading(text("section_playbook"), "playbook")
        yield from playbook_blocks(study._playbook, text, files)
        yield Heading(text("section_discovered"), "discovered")
        yield from discovered_blocks(study._playbook, text, files.get("discovered", ""))
    if study._atlas:
        yield Heading(text("section_atlas"), "atlas")
        yield from atlas_blocks(study._atlas, text)


def in_brief(study: ProverbStudy, text: Text) -> list[Block]:
    rows = study.proverbs.to_dict("records")
    return [_verdicts(rows, text), Paragraph(setting(study, text)), _effects(rows, text)]


def setting(study: ProverbStudy, text: Text, *, brief: bool = False) -> str:
    seating, rules = study._seating, rules_label(study.rules, text, brief=brief)
    player, dealer = (
        text.spoken(policy_name(seating.players[0].draw.label)),
        policy_name(seating.dealer.label),
    )
    if study._has_several_bets:
        own = (
            [
                policy_name(label, f"{name}s")
                for label in dict.fromkeys(getattr(each, name).label for each in seating.players)
            ]
            for name in ("draw", "bet")
        )
        player = text("proverbs_seats", count=len(seating.players), draws=next(own), bets=next(own))
    return text("proverbs_setting", rules=rules, player=player, dealer=dealer)


def preface(study: ProverbStudy, text: Text) -> list[str]:
    rules, method = study.rules, {"margin": share(study.margin), "narrow": share(NARROW)}
    at = "_in_company" * study._has_several_bets
    notes = [
        text(f"proverbs_how{at}"),
        text(f"proverbs_dealt{at}", rounds=study.rounds, seed=study.seed),
    ]
    notes.append(text("proverbs_tests", tests=SIMULATED_TESTS, **method))
    if not math.isnan(study._lone_ev):
        bets, edge = bet_words(study._seating.players[0]), exact_percent(-study._lone_ev, 2)
        notes.append(text("proverbs_lone_bet", bets=bets, edge=edge))
    notes += [text("proverbs_carried")] * rules.deck.carried
    traditional = study._has_traditional
    notes += [text("proverbs_open_card")] * (traditional and rules.dealer.first_card == "open")
    notes += dict.fromkeys([*caveats(study._seating, text), text("shuffles_assumed")])
    source = [text("proverbs_source")] * traditional
    return [text.joined(notes), *source]


def in_plain_words(row: Row, text: Text) -> Iterator[Block]:
    if row["meaning"]:
        yield Paragraph(row["meaning"])
    verdict = text("verdict_sentence", verdict=verdict_words(row, text))
    yield Paragraph(text.joined([verdict, row["reason"]]), text("label_verdict"))
    yield Paragraph(row["advice"], text("label_advice"), strong=True)


def statistics(study: ProverbStudy, row: Row, text: Text) -> Iterator[Block]:
    details, elsewhere = (
        each[each["id"] == row["id"]] for each in (study.details, study.elsewhere)
    )
    yield Paragraph(row["claim"], text("label_claim"))
    if not details.empty:
        trial = study._trial(row["id"])
        untold = [each for each in trial.ruling.findings if each not in trial.reason]
        more = Text(text.lang, trial.proverb.wording).joined(untold)
        yield Paragraph(text.joined([effect_words(row, text), more]).strip(), text("label_effect"))
    for _, panel in details.groupby("table", sort=False):
        yield _panel_table(panel, text)
    yield from _elsewhere(row, elsewhere, text)


def _verdicts(rows: Sequence[Row], text: Text) -> Table:
    cells = [[verdict_words(row, text), name_of(row, text)] for row in rows]
    return Table(text("proverbs_overview"), text.heads("verdict", "proverb"), cells, words=2)


def _effects(rows: Sequence[Row], text: Text) -> Table:
    heads = ["id", *text.heads("exact", "simulated", "beside")]
    cells = [
        [row["id"], exact(row["exact"], row["unit"]), simulated(row), row["beside"]] for row in rows
    ]
    return _without_empty_columns(Table(text("table_verdicts"), heads, cells, words=1))


def _without_empty_columns(table: Table) -> Table:
    kept = [
        at
        for at in range(len(table.heads))
        if any(row[at] not in ("", MISSING) for row in table.rows)
    ]
    return table._replace(
        heads=[table.heads[at] for at in kept],
        rows=[[row[at] for at in kept] for row in table.rows],
    )


def name_of(row: Row, text: Text) -> str:
    return named(row["id"], row["proverb"], text.lang)


def title(row: Row, text: Text) -> str:
    return str(row["id"] if row["proverb"] == row["id"] else f"{name_of(row, text)} [{row['id']}]")


def verdict_words(row: Row, text: Text) -> str:
    on = f"_{row['depends_on']}" if isinstance(row["depends_on"], str) else ""
    on = "_here" if row["verdict"] == NO_EFFECT and row.get("id") in ABOUT_DECKS else on
    words = text(f"verdict_{row['verdict']}{on}")
    return text("narrowly", verdict=words) if row["narrow"] else words


def effect_words(row: Row, text: Text) -> str:
    key = "effect_simulated" if math.isnan(row["exact"]) else "effect_both"
    words = text(
        key, exact=exact(row["exact"], row["unit"]), simulated=simulated(row), cases=row["cases"]
    )
    too_few = math.isnan(row["high"]) and row["se"] != 0
    beside = [text("beside_sentence", beside=row["beside"])] * bool(row["beside"])
    return text.joined([words, *[text("too_few_cases")] * too_few, *beside])


def setting_name(row: Row, text: Text) -> str:
    if row["varies"] == "rules":
        return text(f"title_{row['name']}")
    kind, _, total = row["name"].partition(":")
    return text(f"against_{kind}", total=total)


def exact(value: float, unit: str) -> str:
    if unit == "total" and not math.isnan(value):
        return f"{value:.3f}"
    return exact_percent(value, 3, signed=unit == "gain" and value != 0)


def simulated(row: Row) -> str:
    value, half_width = row["estimate"], row["high"] - row["estimate"]
    if math.isnan(value):
        return MISSING
    if row["unit"] != "total":
        return plus_minus(value, half_width, signed=row["unit"] == "gain")
    decimals = decimals_for(half_width)
    return (
        f"{value:.1f}"
        if math.isnan(half_width)
        else f"{value:.{decimals}f} ± {half_width:.{decimals}f}"
    )


def in_short(row: Row) -> str:
    """The exact value if there is one, and otherwise the simulated one."""
    if math.isnan(row["exact"]):
        return simulated(row)
    return share(row["exact"], signed=row["unit"] == "gain")


def _panel_table(panel: pd.DataFrame, text: Text) -> Table:
    first = panel.iloc[0]
    heads = [first["by"], text("head_exact"), text("head_simulated")]
    rows = [
        [row["label"], exact(row["exact"], row["unit"]), simulated(row)]
        for row in panel.to_dict("records")
    ]
    return _without_empty_columns(Table(first["title"], heads, rows, words=1))


def _elsewhere(own: Row, elsewhere: pd.DataFrame, text: Text) -> Iterator[Block]:
    others, rows, turned = elsewhere.to_dict("records"), [], defaultdict(list)
    for each in others:
        name, verdict = setting_name(each, text), verdict_words(each, text)
        rows.append(
            [
                name,
                verdict,
                in_short({**each, "unit": own["unit"]}),
                each["beside"],
            ]
        )
        if each["verdict"] != own["verdict"]:
            turned[verdict].append(name)
    if elsewhere["exact"].round(9).nunique() > 1:
        heads = text.heads("table", "verdict", "effect", "beside")
        table = Table(
            text("table_elsewhere"), heads, rows, words=4 if any(elsewhere["beside"]) else 2
        )
        yield _without_empty_columns(table)
    changes = (text("turned", tables=names, verdict=verdict) for verdict, names in turned.items())
    words = text("turns", tables=text("semicolon").join(changes)) if turned else text("never_turns")
    if (own["id"] in ABOUT_DECKS or math.isnan(own["exact"])) and (
        NO_EFFECT in {*elsewhere["verdict"]} <= {NO_EFFECT, NOT_APPLICABLE}
    ):
        words = text("zero_if_uniform")
    yield Paragraph(words, text("label_elsewhere"))
