"""Whether a checkpoint is of the run that is asked for now."""

import json
import shlex
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oichokabu.execution.checkpoint.fingerprint import fingerprint
from oichokabu.execution.checkpoint.tables import stored, stored_picks
from oichokabu.game.rulebook import changed, differences, load_rules
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError
from oichokabu.inputs.messages import say
from oichokabu.strategy.bet_policy import NO_BET, RELUCTANT, BetRule, BetTable, LiveBet
from oichokabu.strategy.draw_policy import DrawPolicy
from oichokabu.strategy.outcomes import Outcomes
from oichokabu.strategy.seating import Seating
from oichokabu.versions import STREAM_VERSION

_NO_PART_IN_A_RUN = {"name", "description", "match"}


def check_same_run(
    header: Mapping[str, Any], settings: Mapping[str, Any], seating: Seating
) -> None:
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
    for key, value in settings.items():
        if key != "rules" and json.dumps(header[key]) != json.dumps(value):
            had = f" ({header[key]})" if key in ("seed", "stakes", "stakings") else ""
            raise InputError(
                "it is of another run: its {key}{had} and yours differ. Give the options that "
                "made it, or name a new file.",
                key=key.replace("_", " "),
                had=had,
            )


def run_settings(seating: Seating, seed: int) -> dict[str, Any]:
    """All that decides the rounds.

    A solved policy goes by its name, a live one by its fingerprint, and any other by its table.
    """
    return {
        "rules": _rule_keys(seating.rules),
        "stakes": [seating.stake_of(seat) for seat in range(len(seating.players))],
        "stakings": [each.staking.label for each in seating.players],
        "bets": [bet_identity(each.bet) for each in seating.players],
        "player_policies": [draw_identity(each.draw) for each in seating.players],
        "dealer_policy": draw_identity(seating.dealer),
        "seed": seed,
        "random_stream": STREAM_VERSION,
    }


def draw_identity(policy: DrawPolicy) -> str:
    if policy.function and not policy.solved:
        return fingerprint(policy.function)
    return policy.solved or _digest(stored(policy.chances, policy))


def bet_identity(rule: BetRule) -> object:
    if isinstance(rule, LiveBet):
        return fingerprint(rule.function) if rule.function else rule.solved
    if rule.solved or rule.blind_columns:
        return rule.solved or list(rule.blind_columns)
    return _digest(np.array(rule.slots) if rule.sets_stakes else stored_picks(rule))


def _bears_on(change: str, seating: Seating) -> bool:
    """Whether the rounds at this table could differ under one `KEY=VALUE`."""
    key = change.partition("=")[0]
    if key == "table.players":  # the seats are compared apart
        return False
    if key == "special_ties":
        own, other = (
            Outcomes(each).payoffs for each in (seating.rules, changed(seating.rules, change))
        )
        return not np.array_equal(own, other)
    if key == "table.shared_columns":
        bets = [each.bet for each in seating.players]
        fixed = [column for bet in bets for column in bet.blind_columns]
        apart = all(bet.blind_columns for bet in bets) and len({*fixed}) == len(fixed)
        return len(bets) > 1 and not apart
    if any(
        each.prices is not None
        or each.staking.progresses
        or each.bet.sets_stakes
        or each.bet.is_live
        for each in seating.players
    ):
        return True
    if key == "table.min_stake":  # the stakes are compared apart, so only a pass can differ
        bets = [each.bet for each in seating.players if isinstance(each.bet, BetTable)]
        passes = (bet.picks[:, bet.space.possible] for bet in bets if bet.space)
        return any(((each == NO_BET) | (each > RELUCTANT)).any() for each in passes)
    return key != "table.max_stake"


def _rule_keys(rules: Rules) -> Mapping[str, Any]:
    return rules.model_dump(mode="json", exclude=_NO_PART_IN_A_RUN)


def _digest(table: NDArray[Any]) -> str:
    return sha256(repr(table.shape).encode() + table.astype("<f8").tobytes()).hexdigest()
