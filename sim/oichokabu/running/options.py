"""The options that mean the same in every command."""

import os
import secrets
from collections import Counter
from collections.abc import Iterable

from oichokabu.game.cards import COPIES
from oichokabu.game.rulebook import DEFAULT_PRESET, Changes, RulesSource, changed, load_rules
from oichokabu.game.rules import Rules
from oichokabu.inputs.errors import InputError, located, shown
from oichokabu.inputs.typed import items, share, whole_number

DEFAULT_ROUNDS = 1_000_000
DEFAULT_COMPARED_ROUNDS = 10_000_000
DEFAULT_SHUFFLE_ROUNDS = 3_000_000
DEFAULT_PROVERB_ROUNDS = 100_000_000
DEFAULT_REPORT_ROUNDS, DEFAULT_REPORT_FOLDER = 50_000_000, "report"
DEFAULT_MATCHES = 1_000_000
DEFAULT_BANKROLL, DEFAULT_RISK_ROUNDS, DEFAULT_TRIALS = 100, 1000, 100_000
# Long matches and trials are fewer by default, to keep within this.
MOST_USUAL_ROUNDS = 10**9
DEFAULT_PASSES = "0,1,2,3,4,6"
DEFAULT_MARGIN = 0.005
DEFAULT_POLICY = "equilibrium"
DEFAULT_BET = "column:1"
MAX_ROUNDS = 10**13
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
    """A rule set, from a preset's name, a TOML file, a mapping like such a file, or `Rules`.

    `set` changes keys: `{"special.kuppin.pays": 2}`, or texts such as `["ties=dealer"]`.
    The other options are short for the `deck` keys of the same names, and are applied last.
    """
    chosen = load_rules(name)
    with located("set"):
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


def margin(given: float | str) -> float:
    if not 0 < (found := share(given)) <= 0.1:
        raise InputError(
            f"margin: {shown(given)} will not do. Write up to 0.1 of the stake, "
            "as in 0.005 or 0.5%."
        )
    return found


def numbers(
    option: str, given: Iterable[object] | int | None, highest: int, lowest: int = 1
) -> tuple[int, ...]:
    """Cards or columns, as a list, a single one, or texts such as "7,8,3"."""
    if given is None:
        return ()
    listed: list[object] = []
    for part in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        if not isinstance(part, str):
            listed.append(part)
        elif part.strip():
            listed += items(part.strip("[] "))
    try:
        return tuple(whole_number(each, lowest, highest) for each in listed)
    except InputError as error:
        raise InputError(f"{option}: {error} Join several with commas.") from None


def check_copies(cards: Counter[int]) -> None:
    for card, copies in cards.items():
        if copies > COPIES:
            raise InputError(
                f"{card} is there {copies} times, and the deck has {COPIES}. List each card once."
            )
