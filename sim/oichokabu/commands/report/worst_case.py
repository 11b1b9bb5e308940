"""The cases that a math sheet weighs, in words."""

from oichokabu.commands.report.findings import Findings
from oichokabu.game.rules import MAX_POINTS
from oichokabu.output.numbers import exact_percent, plus_minus
from oichokabu.output.text import Phrase
from oichokabu.stats.estimate import Estimate


def case_words(name: str, found: Findings) -> Phrase:
    least, greatest = found.spread
    if least:
        key = "flat" if least == greatest else "unbounded" if greatest == MAX_POINTS else "spread"
    else:
        key = "passing"
    run = found.tables.get(name)
    return Phrase(
        f"case_{name}",
        stakes=Phrase(f"case_{key}", least=least, greatest=greatest),
        players=len(run._seating.players) if run else 1,
    )


def edge_words(ev: Estimate) -> str:
    return plus_minus(-ev.value, ev.half_width) if ev.se else exact_percent(-ev.value, 2)


def return_words(ev: Estimate) -> str:
    if ev.se:
        return plus_minus(1 + ev.value, ev.half_width, signed=False)
    return exact_percent(1 + ev.value, 2, signed=False)
