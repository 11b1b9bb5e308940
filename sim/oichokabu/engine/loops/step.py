"""The one step of every loop that plays round after round: a table, a match or a bankroll."""

from collections.abc import Sequence
from typing import NamedTuple

from oichokabu.engine.compile.jit import spliced, stepping_apart
from oichokabu.engine.kernel.asking import Asker, Past
from oichokabu.engine.kernel.betting import place_bets
from oichokabu.engine.kernel.hook import NEW_TABLES, ask
from oichokabu.engine.kernel.ledger import Ledger, open_ledger, remember
from oichokabu.engine.kernel.plan import Plan
from oichokabu.engine.kernel.play import play
from oichokabu.engine.kernel.rows import Rows
from oichokabu.engine.kernel.showdown import settle
from oichokabu.engine.kernel.sizing import size_stakes
from oichokabu.engine.kernel.stake_charts import find_cells
from oichokabu.engine.lanes import any_of
from oichokabu.engine.loops.carrying import Carrying, end_round, start_round
from oichokabu.strategy.seating import Seating


class Sitting(NamedTuple):
    """All that one thread's lanes are played from, and keep between rounds."""

    plan: Plan
    rows: Rows
    carrying: Carrying
    ledger: Ledger


def hooked_asker(seatings: Sequence[Seating], sitting: Sitting, rounds: int) -> Asker:
    """For lanes that play so many rounds at most."""
    plan, rows, carrying, ledger = sitting
    return Asker(seatings, plan, rows, Past(ledger, rounds, carrying.round_of_deck))


@spliced
def sit_down(sitting: Sitting) -> None:
    open_ledger(sitting.ledger)
    ask(sitting.rows.given.hook, NEW_TABLES, 0, 0)


@stepping_apart
def step(sitting: Sitting, turn: int, turns: int, lanes: int) -> None:
    """Deal, stake, play, pay and gather. The round stays in the rows, for the loop to tally."""
    plan, rows, carrying, ledger = sitting
    charted, sized = ledger.purses.charted, any_of(ledger.accounts.sized)
    start_round(carrying, rows, turn == 0, lanes)
    if sized:
        size_stakes(ledger, rows.given.dealer)
    if len(charted.charts.choices):
        find_cells(charted, ledger.accounts.start, ledger.net, rows.given.dealer, turns - turn)
    if turn == 0 or plan.slots.vary or sized or ledger.rotates:
        place_bets(plan, rows, ledger.purses)
    play(plan, rows)
    settle(plan, rows)
    remember(ledger, plan, rows)
    end_round(carrying, plan, rows, lanes)
