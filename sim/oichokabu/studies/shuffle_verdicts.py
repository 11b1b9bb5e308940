"""What the shuffle study's numbers allow one to say. An effect is small only if shown to be."""

import pandas as pd

from oichokabu.output.shuffle_answers import Enough
from oichokabu.studies.batches import Estimate
from oichokabu.studies.estimates import CONFIDENCE, normal_quantile


def verdict(effect: Estimate, margin: float) -> str:
    """`small` is real but within the margin; `effect` is real and may be past it."""
    real, within = abs(effect.value) > effect.reach, abs(effect.value) + effect.reach < margin
    if real:
        return "small" if within else "effect"
    return "no-effect" if within else "inconclusive"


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
    reach = normal_quantile(1 - (1 - CONFIDENCE) / (2 * len(rows)))
    past = any(
        (nearest[name].abs() - reach * nearest[f"{name}_se"] > margin).any()
        for name in ("shift", "link")
    )
    return Enough(passes, fewer_fail=past)
