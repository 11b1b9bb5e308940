"""The shuffle study's two answers, each in a sentence."""

from typing import NamedTuple

import pandas as pd

from oichokabu.output.numbers import estimate_in
from oichokabu.output.plain_words import routine_words
from oichokabu.output.text import Text
from oichokabu.stats.estimate import CONFIDENCE, quantile


class Enough(NamedTuple):
    passes: int | None  # the fewest shown to be enough
    fewer_fail: bool  # whether one fewer (or, if None, the most) is shown not to be

    @property
    def case(self) -> str:
        if self.passes is None:
            return "never" if self.fewer_fail else "unknown"
        return "none" if not self.passes else "exactly" if self.fewer_fail else "at_most"


def fewest_passes(rows: pd.DataFrame, gather: str, cut: bool, margin: float) -> Enough:
    """The fewest passes from which every shift and link has its whole interval within the margin.

    All of them must pass, so that claim needs no correction for their number. The opposite claim,
    that some effect is past the margin, does.
    """
    rows = rows[(rows["gather"] == gather) & (rows["cut"] == cut)]
    bounds = rows[["shift_low", "shift_high", "link_low", "link_high"]].abs()
    largest = bounds.fillna(float("inf")).max(axis=1).groupby(rows["passes"]).max()
    from_here_on = largest[::-1].cummax()[::-1]
    passing = from_here_on[from_here_on < margin]
    passes = None if passing.empty else int(passing.index[0])

    nearest = rows[rows["passes"] == (rows["passes"].max() if passes is None else passes - 1)]
    together = quantile(1 - (1 - CONFIDENCE) / (2 * len(rows)))
    past = any(
        (nearest[name].abs() - together * nearest[f"{name}_se"] > margin).any()
        for name in ("shift", "link")
    )
    return Enough(passes, fewer_fail=past)


def enough_answer(rows: pd.DataFrame, gather: str, margin: float, text: Text) -> str:
    step, most = text(f"step_{rows['step'].iloc[0]}"), rows["passes"].max()
    found = {
        "cut": fewest_passes(rows, gather, True, margin),
        "uncut": fewest_passes(rows, gather, False, margin),
    }
    unclear = [each.case == "unknown" for each in found.values()]
    said = [
        text("enough_answer", margin=f"{margin:.2%}"),
        *(
            text(f"enough_{each.case}_{how}", step=step, passes=each.passes, most=most)
            for how, each in found.items()
        ),
    ]
    said = [text("enough_unclear")] if all(unclear) else said
    return text.joined(said + [text("enough_more_rounds")] * any(unclear))


def position_answer(positions: pd.DataFrame, assumed: bool, margin: float, text: Text) -> str:
    verdicts = set(positions["verdict"])
    worst = next(
        each for each in ("effect", "inconclusive", "small", "no-effect") if each in verdicts
    )
    effects = [
        text(
            "position_effect",
            custom=text(f"custom_{row['draw_from']}"),
            shift=estimate_in(row, "shift"),
        )
        for row in positions.to_dict("records")
    ]
    answer = text(
        f"position_{worst}_answer",
        table=text(
            "table_assumed" if assumed else "table_own",
            routine=routine_words(positions["shuffle"].iloc[0]),
        ),
        effects=text("and").join(effects),
        margin=f"{margin:.2%}",
    )
    return text.joined([answer, *[text("position_if_perfect")] * assumed])
