"""The wording of `deck.shuffle`: `uniform`, or a routine such as `hindu:4,cut`."""

import re

from oichokabu.inputs.errors import InputError, located, shown
from oichokabu.inputs.typed import items, keyword, whole_number

UNIFORM = "uniform"
MAX_PASSES = 1000
MAX_STEPS = 100


def canonical_routine(value: object) -> str:
    """Check a routine, and spell it the one way."""
    steps = items(re.sub(r"\s*:\s*", ":", keyword(str(value))))
    if steps in ([UNIFORM], ["none"]):
        return steps[0]
    if len(steps) > MAX_STEPS:
        raise InputError(f"the routine has {len(steps)} steps. Write at most {MAX_STEPS}.")
    return ",".join(map(_canonical_step, steps))


def _canonical_step(step: str) -> str:
    kind, colon, passes = step.partition(":")
    with located(f"step {shown(step)}"):
        if step == "cut":
            return step
        if kind in ("hindu", "riffle") and colon:
            return f"{kind}:{whole_number(passes, 0, MAX_PASSES)}"
        raise InputError(
            "not a step. Write uniform or none alone, or join hindu:K, riffle:K and cut "
            "with commas, as in hindu:4,cut."
        )
