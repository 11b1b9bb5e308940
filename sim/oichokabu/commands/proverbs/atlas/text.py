"""An atlas's findings as sentences, and as tables that hold them."""

from collections.abc import Iterator, Sequence
from numbers import Real
from typing import Any

import pandas as pd

from oichokabu.commands.proverbs.atlas.findings import Needs, Rule, best_tables, needs
from oichokabu.commands.proverbs.atlas.judging import Atlas
from oichokabu.commands.proverbs.catalogue import named
from oichokabu.commands.proverbs.entry import DEPENDS, Proverb
from oichokabu.output.document import Block, Items, Paragraph
from oichokabu.output.text import Phrase, Text, series

_MOST_WAYS_NAMED = 3


def atlas_blocks(atlas: Atlas, text: Text) -> Iterator[Block]:
    found = [needs(atlas, at) for at in range(len(atlas.proverbs))]
    varied = [each for each in atlas.axes if len(each.ways) > 1]
    if names := [Phrase(f"axis_{each.wording}_name", key=each.name) for each in varied]:
        yield Paragraph(text("atlas_intro", tables=len(atlas.ways), axes=series(names, "and")))
    else:
        yield Paragraph(text("atlas_intro_one"))
    if varied and len(atlas.proverbs) > 1:
        yield Paragraph(best_words(atlas, text), strong=True)
    by_name = [(_name(p, text), each) for p, each in zip(atlas.proverbs, found, strict=True)]
    said = [text.spoken(_needs_words(name, each, atlas)) for name, each in by_name if each.rule]
    for key in ("atlas_always", "atlas_partly", "atlas_never", "atlas_unjudged", "atlas_scattered"):
        alike = [name for name, each in by_name if _kind(each) == key]
        said += [text(key, proverbs=series(alike, "and"))] if alike else []
    yield Items(said)


def needs_table(atlas: Atlas, text: Text) -> pd.DataFrame:
    rows = []
    for at, proverb in enumerate(atlas.proverbs):
        found = needs(atlas, at)
        rule = found.rule and atlas.axes[found.rule.axis].name
        rows.append(
            {"id": proverb.id, "proverb": proverb.text, "share": found.share, "rule": rule}
            | {"where": found.rule and text.spoken(_rules_words([found.rule], atlas))}
            | {"share_there": found.inside, "share_elsewhere": found.outside}
            | {"needs": text.spoken(_needs_words(_name(proverb, text), found, atlas))}
        )
    return pd.DataFrame(rows)


def best_table(atlas: Atlas) -> pd.DataFrame:
    best = best_tables(atlas)
    ids = [
        " ".join(each.id for each, holds in zip(atlas.proverbs, row, strict=True) if holds)
        for row in atlas.holds[best.tables]
    ]
    return atlas.keys.iloc[best.tables].reset_index(drop=True).assign(holding=best.holding, ids=ids)


def best_words(atlas: Atlas, text: Text) -> str:
    best = best_tables(atlas)
    if not best.holding:
        return text("atlas_none_hold")
    key = "atlas_best" + "_one" * (len(best.tables) == 1)
    said = [
        Phrase(key, holding=best.holding, proverbs=len(atlas.proverbs), tables=len(best.tables))
    ]
    if best.rules:
        said.append(Phrase(f"{key}_where", rules=_rules_words(best.rules, atlas)))
    return text.joined([*said, Phrase("atlas_is_a_fit")])


def _name(proverb: Proverb, text: Text) -> str:
    return named(proverb.id, proverb.text, text.lang, quoted=True)


def _kind(found: Needs) -> str:
    if found.rule:
        return "atlas_mostly" if found.outside else "atlas_only"
    if not found.judged:
        return "atlas_unjudged"
    if not found.share:
        return "atlas_partly" if DEPENDS in found.verdicts else "atlas_never"
    return "atlas_always" if found.share == 1 else "atlas_scattered"


def _needs_words(proverb: str, found: Needs, atlas: Atlas) -> Phrase:
    if not found.rule:
        return Phrase(_kind(found), proverbs=proverb)
    shares = {
        name: whole_percent(getattr(found, name)) + "%" for name in ("share", "inside", "outside")
    }
    return Phrase(_kind(found), proverb=proverb, rules=_rules_words([found.rule], atlas), **shares)


def _rules_words(rules: Sequence[Rule], atlas: Atlas) -> object:
    clauses = []
    for rule in rules:
        axis = atlas.axes[rule.axis]
        ways = _ways_words([axis.labels[at] for at in rule.ways], axis.labels)
        clauses.append(Phrase(f"axis_{axis.wording}", key=axis.name, ways=ways))
    *most, last = clauses
    return Phrase("atlas_all_of", most=most, last=last) if most else last


def _ways_words(some: list[Any], every: list[Any]) -> object:
    """Many numbers with no other between them are a range."""
    if len(some) > _MOST_WAYS_NAMED and all(isinstance(each, Real) for each in every):
        low, high = min(some), max(some)
        if sum(low <= each <= high for each in every) == len(some):
            return Phrase("ways_range", low=low, high=high)
    return series(some, "or")


def whole_percent(share: float) -> str:
    """0 and 100 are kept for none and all."""
    return str(round(100 * share) if share in (0, 1) else min(max(round(100 * share), 1), 99))
