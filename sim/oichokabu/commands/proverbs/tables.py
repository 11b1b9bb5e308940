"""Trials as tidy tables, in one language."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd

from oichokabu.commands.proverbs.entry import estimate_of
from oichokabu.commands.proverbs.evidence import Quantity
from oichokabu.commands.proverbs.trial import Trial
from oichokabu.output.text import Text

_FIGURES = ["exact", "estimate", "se", "low", "high", "cases"]


def verdict_table(trials: Sequence[Trial], lang: str) -> pd.DataFrame:
    rows = []
    for trial in trials:
        proverb, ruling, text = trial.proverb, trial.ruling, Text(lang, trial.proverb.wording)
        rows.append(
            {"id": proverb.id, "proverb": proverb.text, "english": proverb.english}
            | {"verdict": ruling.verdict}
            | {"depends_on": ruling.depends_on, "narrow": ruling.narrow, "unit": proverb.unit}
            | _figures(trial.effect)
            | {"threshold": ruling.threshold}
            | {"meaning": text.spoken(proverb.meaning), "claim": text.spoken(proverb.claim)}
            | {"finding": text.joined(ruling.findings), "advice": text.spoken(ruling.advice)}
            | {"beside": text.spoken(ruling.beside or ""), "beside_value": ruling.beside_value}
            | {"reason": text.joined(trial.reason)}
        )
    return pd.DataFrame(rows).astype({"cases": "Int64"})


def detail_table(trials: Sequence[Trial], lang: str) -> pd.DataFrame:
    rows = []
    for trial in trials:
        text = Text(lang, trial.proverb.wording)
        for panel in trial.panels:
            heading = {"id": trial.proverb.id, "table": panel.key, "title": text(panel.key)}
            heading |= {"by": text(panel.by) if panel.by else "", "unit": panel.unit}
            rows += [
                heading
                | {"label": text.spoken(label), "subject": label in panel.subject}
                | _figures(each)
                | {"threshold": panel.line}
                for label, each in panel.rows.items()
            ]
    columns = ["id", "table", "title", "by", "unit", "label", "subject", *_FIGURES, "threshold"]
    return pd.DataFrame(rows, columns=columns).astype({"cases": "Int64"})


def elsewhere_table(trials: Sequence[Trial], lang: str) -> pd.DataFrame:
    return pd.DataFrame(
        {"id": trial.proverb.id, **each._asdict()}
        | {"beside": Text(lang, trial.proverb.wording).spoken(each.beside or "")}
        for trial in trials
        for each in trial.elsewhere
    )


def _figures(quantity: Quantity) -> dict[str, Any]:
    cases = math.nan if quantity.sampled is None else quantity.sampled.cases
    return {
        "exact": quantity.exact,
        **estimate_of(quantity).columns("estimate", ""),
        "cases": cases,
    }
