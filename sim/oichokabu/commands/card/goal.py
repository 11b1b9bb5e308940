"""The plan for a goal that a card and a report carry, for the table as it is played."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from oichokabu.commands.risk.chance_text import in_brief
from oichokabu.commands.risk.plan_text import plan_words
from oichokabu.commands.risk.study import Risk, read_amounts, risk_study
from oichokabu.commands.risk.table_text import table_sentence
from oichokabu.game.rules import Rules
from oichokabu.game.table import stake_bounds
from oichokabu.inputs.errors import InputError, quietly
from oichokabu.output.document import Block, Paragraph
from oichokabu.output.text import Text
from oichokabu.strategy.bets import BEST, BEST_FREE
from oichokabu.table.options import Options
from oichokabu.table.resolving import check_affordable

BANKROLL = 30  # in least stakes
# A lone bet is planned exactly and fast. With company it is one sitting.
ROUNDS_ALONE, ROUNDS_IN_TURN = 500, 100


class Aim(NamedTuple):
    """By default, to double a bankroll of 30 least stakes."""

    bankroll: int
    goal: int
    asked: bool

    @classmethod
    def read(cls, rules: Rules, bankroll: int | str | None, goal: int | str | None) -> "Aim":
        usual = BANKROLL * stake_bounds(rules)[0]
        start, target = read_amounts(usual if bankroll is None else bankroll, goal)
        check_affordable(rules, "--bankroll", start)
        return cls(start, target or 2 * start, (bankroll, goal) != (None, None))


def goal_study(options: Options, rules: Rules, players: int, aim: Aim, trials: int) -> Risk | None:
    """Everyone backs the best free column. None where it was not asked for, and cannot be made."""
    table = {"players": players, "bet": BEST_FREE if players > 1 else BEST}
    options = options.under(rules, out=None, seats=None, staking=None, **table)
    rounds = ROUNDS_IN_TURN if players > 1 else ROUNDS_ALONE
    with suppress(*[InputError] * (not aim.asked)), quietly():
        return risk_study(options, aim.bankroll, rounds, aim.goal, trials=trials)
    return None


def goal_blocks(risk: Risk, text: Text) -> Iterator[Block]:
    sizes = {"bankroll": risk.bankroll, "goal": risk.goal, "rounds": risk.rounds}
    flat = text("goal_flat", flat=in_brief(risk._chance("reached"), text), **sizes)
    yield Paragraph(text.joined([flat, table_sentence(risk, text)]))
    if risk._plan and risk.best_reached > risk.reached_high:
        yield Paragraph(plan_words(risk, text))
