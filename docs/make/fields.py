"""Every key, column and file of each command's result, from small runs of them all.

What they mean is in `fields.toml`. A key that has no meaning there is an error, and so is a
meaning that has no key.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tables import table, typed

import oichokabu as ok
from oichokabu.commands.proverbs.catalogue import CATALOGUE

INTRO = """\
# Result fields

This page is made from the results of the commands themselves. A key is in the JSON that `--json`
prints, and is an attribute of the result in [Python](python.md). A key that holds a table is a
DataFrame there, and a CSV file in `--out`. `summary.csv` has the single figures as one row.

Shares are fractions, so 0.02 is 2%. A figure that does not exist is null, or NaN in Python.

Where a name has ± after it, the result also has its error. `NAME_se` is the standard error, and
`NAME_low` and `NAME_high` bound the 95% interval. Plain `se`, `low` and `high` belong to the main
figure of their row. Some figures have only the standard error."""
MEANINGS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_ERROR = re.compile(r"(.+)_(se|low|high)")


def page() -> str:
    shared, parts, used = MEANINGS["shared"], list[str](), set[str]()
    with TemporaryDirectory() as folder:
        examples = dict(_examples(folder))
    for name, results in examples.items():
        own, keys = MEANINGS[name], _keys(each.to_dict() for each in results)
        if odd := ({*keys} - {*own, *shared}) | ({*own} - {*keys}):
            raise KeyError(f"fields.toml and {name} differ on {sorted(odd)}")
        rows = [[keys[key][0], f"{own[key]}{keys[key][1]}"] for key in own]
        used |= {*(usual := [key for key in keys if key not in own])}
        parts += [f"## {name}", table(["Key", "Meaning"], rows)]
        said = f"It also has these [shared keys](#shared-keys): {typed(usual)}."
        parts.append(said + _files(name, results[0]))
    if unused := {*shared} - used:
        raise KeyError(f"no result has {sorted(unused)}")
    first = table(["Key", "Meaning"], ([typed([key]), each] for key, each in shared.items()))
    return "\n\n".join([INTRO, "## Shared keys", first, *parts]) + "\n"


def _keys(records: Iterable[Mapping[str, Any]]) -> dict[str, tuple[str, str]]:
    """Each one's name as it is shown, and a sentence on its columns if it is a table."""
    columns: dict[str, dict[str, None]] = {}
    for key, value in (each for record in records for each in record.items()):
        rows = value if isinstance(value, list) else []
        names = (name for row in rows if isinstance(row, dict) for name in row)
        columns.setdefault(key, {}).update(dict.fromkeys(names))
    return {
        key: (shown, f" Columns: {', '.join(_shown(columns[key]).values())}." * bool(columns[key]))
        for key, shown in _shown(columns).items()
    }


def _shown(names: Mapping[str, object]) -> dict[str, str]:
    """An error is folded into the name of its figure."""
    errors = {each: found[1] for each in names if (found := _ERROR.fullmatch(each))}
    errors = {each: figure for each, figure in errors.items() if figure in names}
    return {k: typed([k]) + " ±" * (k in errors.values()) for k in names if k not in errors}


def _files(name: str, result: Any) -> str:
    if name in ("deal", "advise", "card", "report"):
        return ""
    own = {f"{each.id}.png" for each in CATALOGUE}
    files = dict.fromkeys("ID.png" if each in own else each for each in result._files())
    return f"\n\n`--out` writes those of these files that apply: {typed(files)}."


def _examples(out: str) -> Iterator[tuple[str, list[Any]]]:
    """Between them, the runs of each command fill every table that it can have."""
    two, seeded = ["goke", "stand-on:6"], {"seed": 1}
    live = {"player": ok.vectorized(lambda t: t.seen[:, 0] > 0), "dealer": "best-response"}
    yield "simulate", [ok.simulate(rounds=1e4, players=2), ok.simulate(rounds=1e4, **live)]
    yield "deal", [ok.deal()]
    yield "edge", [ok.edge(removal=True, player="goke"), ok.edge(glimpse=True)]
    yield "solve", [ok.solve(rules="yakuza")]
    yield "solve --players", [ok.solve(players=2, rounds=1e5)]
    field = {"field": "1,4,7,7"}
    dealing = ok.advise(as_="dealer", hand="2,3", player_third="none,7", **field)
    yield "advise", [dealing, ok.advise(scores="5,-5", deals="A", rounds_left=1, seat="B", **field)]
    yield "compare", [ok.compare(player=two, rounds=1e4)]
    grid = ok.sweep(vary={"player": two, "dealer": two})
    yield "sweep", [grid, ok.sweep(fairest=True, against="stakes")]
    ties = {"ties": ["push", "dealer"]}
    yield "proverbs", [ok.proverbs("kata-pin", rounds=1e4, vary=ties, **seeded)]
    yield "shuffles", [ok.shuffles(rounds=6400, passes="0", **seeded)]
    yield "count", [ok.count(rounds=1e5, **seeded)]
    yield "match", [ok.match(players=1, staking="to-win", rounds_left=1, matches=1000, **seeded)]
    limits = {"rules": "yakuza", "set": ["table.min_stake=1", "table.max_stake=10"]}
    yield "risk", [ok.risk(bankroll=10, goal=20, rounds=5, trials=1000, **limits, **seeded)]
    log = ok.simulate(rounds=200, log=True, **seeded).log
    yield "review", [ok.review(log), ok.review(log, set="ties=dealer")]
    yield "card", [ok.card(out=out)]
    yield "report", [ok.report(out=out, rounds=1e5, reshuffle_below=14, players=2, **seeded)]
