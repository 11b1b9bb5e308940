"""Whether a checkpoint is of the run that is asked for now."""

import json
import shlex
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oichokabu.execution.checkpoint.tables import stored, stored_picks
from oichokabu.game.rulebook import changed, differences, load_rules
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError
from oichokabu.inputs.messages import say
from oichokabu.strategy.bets import (
    NO_BET,
    RELUCTANT,
    BetRule,
    CountedBet,
    FixedBet,
    PickedBet,
    StakedBet,
)
from oichokabu.strategy.outcomes import Outcomes
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import DrawPolicy
from oichokabu.versions import STREAM_VERSION

_NO_PART_IN_A_RUN = {"name", "description", "match"}


def check_same_run(header: Mapping[str, Any], seating: Seating, seed: int) -> None:
    # Through the rules' own reader, so that a key which a later release adds gets its default.
    unplayed = seating.rules.model_dump(include=_NO_PART_IN_A_RUN)
    rules = load_rules({"base": "plain"} | header["rules"] | unplayed)
    if changes := [each for each in differences(seating.rules, rules) if _bears_on(each, seating)]:
        whole_keys = all("=" in each for each in changes)
        again = shlex.join(word for each in changes for word in ("--set", each))
        remedy = (
            say("Go on with {again}", again=again)
            if whole_keys
            else say("Give the options that made it")
        )
        raise InputError(
            "it is of another run: its rules ({changes}) and yours differ. {remedy}, or name "
            "a new file.",
            changes=", ".join(changes),
            remedy=remedy,
        )
    if list(rules.special) != list(seating.rules.special):  # the order settles a hand's name
        raise InputError("it is of another run: its special hands are in another order.")
    for key, value in run_settings(seating, seed).items():
        if key != "rules" and json.dumps(header[key]) != json.dumps(value):
            _check_not_unaware(header, seating, key)
            had = f" ({header[key]})" if key in ("seed", "stakes", "stakings") else ""
            raise InputError(
                "it is of another run: its {key}{had} and yours differ. Give the options that "
                "made it, or name a new file.",
                key=key.replace("_", " "),
                had=had,
            )


def _check_not_unaware(header: Mapping[str, Any], seating: Seating, key: str) -> None:
    """Before format 3, a function drew on a special hand without knowing of it."""
    policies = {
        "player_policies": [each.draw for each in seating.players],
        "dealer_policy": [seating.dealer],
    }
    for policy in policies.get(key, ()):
        if header["version"] < 3 and policy.kept_for_it:
            raise InputError(
                "it is of another run: {label} now keeps its special hands, and drew on them "
                "when this was saved. To go on as it was, let the function read view.special, "
                "as in a first line `view.special`. Or name a new file.",
                label=policy.label,
            )


def run_settings(seating: Seating, seed: int) -> dict[str, Any]:
    """All that decides the rounds. A solved policy goes by its name, and any other by its table."""

    def policy(table: DrawPolicy) -> str:
        return table.label if table.solved else _digest(stored(table.chances, table))

    def bet(rule: BetRule) -> object:
        if rule.solved:
            return rule.label
        if isinstance(rule, FixedBet):
            return list(rule.columns)
        return _digest(stored_picks(rule) if isinstance(rule, PickedBet) else np.array(rule.slots))

    return {
        "rules": _rule_keys(seating.rules),
        "stakes": [seating.stake_of(seat) for seat in range(len(seating.players))],
        "stakings": [each.staking.label for each in seating.players],
        "bets": [bet(each.bet) for each in seating.players],
        "player_policies": [policy(each.draw) for each in seating.players],
        "dealer_policy": policy(seating.dealer),
        "seed": seed,
        "random_stream": STREAM_VERSION,
    }


def _bears_on(change: str, seating: Seating) -> bool:
    """Whether the rounds at this table could differ under one `KEY=VALUE`."""
    key = change.partition("=")[0]
    if key == "special_ties":
        own, other = (
            Outcomes(each).payoffs for each in (seating.rules, changed(seating.rules, change))
        )
        return not np.array_equal(own, other)
    if key == "table.shared_columns":
        bets = [each.bet for each in seating.players]
        fixed = [column for bet in bets if isinstance(bet, FixedBet) for column in bet.columns]
        apart = all(isinstance(bet, FixedBet) for bet in bets) and len({*fixed}) == len(fixed)
        return len(bets) > 1 and not apart
    if any(
        each.prices or each.staking.progresses or isinstance(each.bet, StakedBet | CountedBet)
        for each in seating.players
    ):
        return True
    if key == "table.min_stake":  # the stakes are compared apart, so only a pass can differ
        picked = (each.bet for each in seating.players if isinstance(each.bet, PickedBet))
        passes = (bet.picks[:, bet.space.possible] for bet in picked)
        return any(((each == NO_BET) | (each > RELUCTANT)).any() for each in passes)
    return key != "table.max_stake"


def _rule_keys(rules: Rules) -> Mapping[str, Any]:
    return rules.model_dump(mode="json", exclude=_NO_PART_IN_A_RUN)


def _digest(table: NDArray[Any]) -> str:
    return sha256(repr(table.shape).encode() + table.astype("<f8").tobytes()).hexdigest()
