"""The wording of `deck.shuffle`: `uniform`, or a routine such as `hindu:4,cut`."""

import re

from oichokabu.game.japanese import JAPANESE_WORDS
from oichokabu.inputs.errors import InputError, located, shown
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import items, keyword, whole_number

UNIFORM = "uniform"
# What a table that names no routine is taken to do by hand.
LIKELY_ROUTINE = "hindu:4,cut"
MAX_PASSES = 1000
MAX_STEPS = 100


def canonical_routine(value: object) -> str:
    """Check a routine, and spell it the one way."""
    steps = items(re.sub(r"\s*:\s*", ":", keyword(str(value))))
    if steps[0] in JAPANESE_WORDS["none"]:
        steps[0] = "none"
    if steps in ([UNIFORM], ["none"]):
        return steps[0]
    if len(steps) > MAX_STEPS:
        raise InputError(
            "the routine has {count} steps. Write at most {max_steps}.",
            count=len(steps),
            max_steps=MAX_STEPS,
        )
    routine = ",".join(map(_canonical_step, steps))
    if len(routine_passes(routine)) > MAX_PASSES:
        raise InputError(
            "the routine has more than {max_passes:,} passes in all. Write fewer.",
            max_passes=MAX_PASSES,
        )
    return routine


def routine_passes(routine: str) -> list[str]:
    """`hindu`, `riffle` or `cut` for each pass of a canonical routine, in order."""
    steps = [step.partition(":") for step in routine.split(",") if step not in (UNIFORM, "none")]
    return [kind for kind, _, passes in steps for _ in range(int(passes or 1))]


def _canonical_step(step: str) -> str:
    kind, colon, passes = step.partition(":")
    with located(say("step {step}", step=shown(step))):
        if step == "cut":
            return step
        if kind in ("hindu", "riffle") and colon:
            return f"{kind}:{whole_number(passes, 0, MAX_PASSES)}"
        if kind in ("hindu", "riffle"):
            raise InputError("the number of passes is missing. Write it as in {kind}:4.", kind=kind)
        raise InputError(
            "not a step. Write uniform or none alone, or join hindu:K, riffle:K and cut with "
            "commas, as in hindu:4,cut."
        )
