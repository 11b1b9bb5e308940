"""The shuffle study's two answers, each in a sentence."""

from typing import NamedTuple

import pandas as pd

from oichokabu.output.numbers import plus_minus
from oichokabu.output.text import Text


class Enough(NamedTuple):
    passes: int | None  # the fewest shown to be enough
    fewer_fail: bool  # whether one fewer (or, if None, the most) is shown not to be


def enough_answer(
    with_cut: Enough, without: Enough, step: str, most: int, margin: float, text: Text
) -> str:
    def told(enough: Enough) -> str:
        if enough.passes is None:
            return text("enough_never" if enough.fewer_fail else "enough_unknown", most=most)
        return text(
            "enough" if enough.fewer_fail or not enough.passes else "enough_at_most",
            passes=enough.passes,
        )

    answer = text(
        "enough_answer",
        step=text(f"step_{step}"),
        cut=told(with_cut),
        uncut=told(without),
        margin=f"{margin:.2%}",
    )
    unclear = [each.passes is None and not each.fewer_fail for each in (with_cut, without)]
    answer = text("enough_unclear") if all(unclear) else answer
    return text.joined([answer, text("enough_more_rounds")]) if any(unclear) else answer


def position_answer(
    positions: pd.DataFrame, routine: str, assumed: bool, margin: float, text: Text
) -> str:
    verdicts = set(positions["verdict"])
    worst = next(
        each for each in ("effect", "inconclusive", "small", "no-effect") if each in verdicts
    )
    effects = [
        text(
            "position_effect",
            custom=text(f"custom_{row['draw_from']}"),
            shift=plus_minus(row["shift"], row["shift_high"] - row["shift"]),
        )
        for row in positions.to_dict("records")
    ]
    return text(
        f"position_{worst}_answer",
        table=text("table_assumed" if assumed else "table_own", routine=routine),
        effects=text("and").join(effects),
        margin=f"{margin:.2%}",
    )
