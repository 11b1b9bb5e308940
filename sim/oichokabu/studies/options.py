"""The options that mean the same in every command."""

import os
import secrets

from oichokabu.game.rulebook import DEFAULT_PRESET, Changes, RulesSource, changed, load_rules
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import located
from oichokabu.inputs.typed import whole_number

DEFAULT_ROUNDS = 1_000_000
DEFAULT_POLICY = "stand-on:6"
DEFAULT_BET = "column:1"
MAX_THREADS = 1024
MAX_SEED = 2**128 - 1


def rules(
    name: RulesSource = DEFAULT_PRESET,
    *,
    set: Changes = (),
    draw_from: str | int | None = None,
    shuffle: str | None = None,
    reshuffle_below: int | str | None = None,
) -> Rules:
    """A rule set, from a preset's name, a TOML file or other `Rules`.

    `set` changes keys: `{"special.kuppin.pays": 2}`, or texts such as `["ties=dealer"]`.
    The other options are short for the `deck` keys of the same names, and are applied last.
    """
    chosen = load_rules(name)
    with located("--set"):
        chosen = changed(chosen, set)
    short = {"draw_from": draw_from, "shuffle": shuffle, "reshuffle_below": reshuffle_below}
    return changed(chosen, {f"deck.{key}": each for key, each in short.items() if each is not None})


def seed_or_fresh(seed: int | str | None) -> int:
    if seed is None:
        # Short enough to type again, and for a spreadsheet to keep whole.
        return secrets.randbelow(10**12)
    with located("seed"):
        return whole_number(seed, 0, MAX_SEED)


def thread_count(threads: int | str | None) -> int:
    if threads is not None:
        with located("threads"):
            return whole_number(threads, 1, MAX_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
