"""Sayings given as a policy, and the warnings for those that cannot all be followed."""

import os
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from oichokabu.inputs.errors import listed, located, shown, warn
from oichokabu.inputs.files import read_entries, user_path
from oichokabu.inputs.messages import say
from oichokabu.inputs.typed import keyword
from oichokabu.strategy.sayings.entries import SayingEntry, parse_sayings
from oichokabu.strategy.sayings.policies import PROVERBS, for_role, proverbs
from oichokabu.strategy.sayings.situations import views_of
from oichokabu.strategy.space import Space


class Sayings(NamedTuple):
    """`path` is None for the proverbs, which are nobody's to mend, and so are never warned of."""

    entries: Sequence[SayingEntry]
    path: Path | None = None

    @property
    def label(self) -> str:
        return self.path.name if self.path else PROVERBS

    def check(self, role: str, space: Space) -> None:
        """`space` is the player's for bets too."""
        if self.path is None:
            return
        with located(self.path):
            idle, clashes = idle_and_clashing(self.entries, role, space)
        if late := [each.id for each in self.entries if each.role == role and each.looks_back]:
            warn(
                "{label}: a policy of sayings cannot see the round before, so these never apply: "
                "{ids}. A vectorized policy can follow them.",
                label=self.label,
                ids=listed(map(shown, late), "and"),
            )
        if idle:
            warn(
                "{label}: these never apply: {ids}. The rules hide the situation or leave no "
                "choice in it, or an earlier saying has already backed that bet.",
                label=self.label,
                ids=listed(map(shown, idle), "and"),
            )
        for loser, winner in clashes:
            warn(
                "{label}: {loser} and {winner} contradict each other. Where both apply, {winner} "
                "wins.",
                label=self.label,
                loser=shown(loser),
                winner=shown(winner),
            )


def sayings_named(policy: object, folder: Path = Path()) -> Sayings | None:
    """None for a policy of any other kind."""
    if not isinstance(policy, str | os.PathLike):
        return None
    if (word := keyword(text := os.fspath(policy).strip())) == PROVERBS:
        return Sayings(proverbs())
    if not word.endswith(".toml"):
        return None
    with located(path := folder / user_path(text)):
        return Sayings(parse_sayings(read_entries(path, "saying"), ()), path)


def idle_and_clashing(
    sayings: Sequence[SayingEntry], role: str, space: Space
) -> tuple[list[str], list[tuple[str, str]]]:
    """The ids of those that never apply; and of each two that contradict, with the winner last."""
    own, views = for_role(sayings, role), {}
    for number, saying in enumerate(sayings, 1):
        if saying in own:
            with located(say("saying {number}", number=number)), located("when"):
                views[saying.id] = views_of(saying, space)
    possible, idle, backed = space.possible, [], np.zeros((), bool)
    for saying in own:
        left = views[saying.id] & ~backed if saying.action == "bet" else views[saying.id]
        idle += [saying.id] * (not (left & possible).any())
        backed = backed | left if saying.action == "bet" else backed
    clashes = [
        (later.id, earlier.id) if earlier.action == "bet" else (earlier.id, later.id)
        for earlier, later in combinations(own, 2)
        if earlier.action != later.action
        and (both := views[earlier.id] & views[later.id]).any()
        and (both & possible).any()
    ]
    return idle, clashes


def warn_of_unplayed(given: Mapping[str, Sayings | None]) -> None:
    """Of one seat's policies, by role. A dealer's sayings are no loss to a player."""
    for path, sayings in {each.path: each for each in given.values() if each and each.path}.items():
        roles = {role for role, each in given.items() if each and each.path == path}
        held = {each.role for each in sayings.entries}
        if not held & roles:
            warn(
                "{label}: none of its sayings is for {options}, so it changes nothing. They are "
                "for {others}.",
                label=sayings.label,
                options=listed(f"--{each}" for each in sorted(roles)),
                others=listed((f"--{each}" for each in sorted(held)), "and"),
            )
        elif roles != {"dealer"} and (missed := held - roles - {"dealer"}):
            warn(
                "{label}: {ids} would be followed only if it were given as --{role} too.",
                label=sayings.label,
                ids=listed(
                    (shown(each.id) for each in sayings.entries if each.role in missed), "and"
                ),
                role=missed.pop(),
            )
