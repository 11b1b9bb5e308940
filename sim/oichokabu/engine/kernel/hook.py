"""The points between the round's steps at which Python can have its say.

The loops stay compiled, and call back. With tables alone no step is wanted, and nothing happens.
"""

from oichokabu.engine.compile.intrinsics import call_back
from oichokabu.engine.compile.jit import stepping
from oichokabu.engine.lanes import I64

# What is about to happen, or just has.
NEW_TABLES, BET, HAND, VACANT_HAND, DEALER, ROUND_OVER = range(6)
# The entries of `Given.hook`. WANTED has a bit for each step. Python sets FAILED to end the loop.
ADDRESS, WANTED, STEP, COLUMN, SLOT, LANES_IN_PLAY, FAILED = range(7)


@stepping
def ask(hook: I64, step: int, column: int, slot: int) -> None:
    if hook[WANTED] >> step & 1 and not hook[FAILED]:
        hook[STEP], hook[COLUMN], hook[SLOT] = step, column, slot
        call_back(hook[ADDRESS])
