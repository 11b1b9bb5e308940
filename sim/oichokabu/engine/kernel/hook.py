"""The points between the round's steps at which Python can have its say.

The loops stay compiled, and call back. With tables alone there is no address, and nothing happens.
"""

from oichokabu.engine.compile.intrinsics import call_back
from oichokabu.engine.compile.jit import stepping
from oichokabu.engine.lanes import I64

# What is about to happen, or just has.
NEW_TABLES, BET, HAND, VACANT_HAND, DEALER, ROUND_OVER = range(6)
# The entries of `Given.hook`. FAILED is set by Python, and ends the loop.
ADDRESS, STEP, COLUMN, SLOT, LANES_IN_PLAY, FAILED = range(6)


@stepping
def ask(hook: I64, step: int, column: int, slot: int) -> None:
    if hook[ADDRESS] and not hook[FAILED]:
        hook[STEP], hook[COLUMN], hook[SLOT] = step, column, slot
        call_back(hook[ADDRESS])
