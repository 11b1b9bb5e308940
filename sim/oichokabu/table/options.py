"""The options that mean the same in every command: each with its default, its flag and its help.

`--help` reads this, so nothing here may be slow to load.
"""

import secrets
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from oichokabu.game.rulebook import (
    DEFAULT_PRESET,
    Changes,
    RulesSource,
    as_texts,
    changed,
    load_rules,
)
from oichokabu.game.rules import MAX_SEATS, Rules
from oichokabu.inputs.errors import InputError, located, shown
from oichokabu.inputs.typed import share, whole_number
from oichokabu.output.paths import Folder
from oichokabu.output.text import Text
from oichokabu.strategy.forms import BetPolicy, DealerPolicy, PlayerPolicy, Seats

if TYPE_CHECKING:
    from oichokabu.output.progress import Bars

Cluster = str | Executor | Any

MAX_ROUNDS = 10**13
MAX_SEED = 2**128 - 1
# Long matches and trials are fewer by default, to keep within this.
MOST_USUAL_ROUNDS = 10**9


class Flag(NamedTuple):
    """How an argument looks on the command line. One with no `metavar` is a switch."""

    metavar: str
    help: str
    repeats: bool = False
    wrote: str = ""  # the key of the words that say where its output went


def _option(default: object, *flag: Any, **more: Any) -> Any:
    return field(default=default, metadata={"flag": Flag(*flag, **more)})


@dataclass(frozen=True, kw_only=True)
class Options:
    """As they were given: each is checked where it is read."""

    rules: RulesSource = _option(
        DEFAULT_PRESET, "NAME|FILE", "A preset (see `oichokabu rules`) or a TOML file."
    )
    set: Changes = _option(
        (), "KEY=VALUE", "Change one rule, as in ties=dealer. Repeatable.", repeats=True
    )
    player: PlayerPolicy = _option(
        "equilibrium",
        "POLICY",
        "When players draw: equilibrium, table-equilibrium, field-aware, best-response, counting, "
        "stand-on:N, goke, proverbs, a chart FILE.csv, sayings in FILE.toml, or FILE.py:NAME.",
    )
    dealer: DealerPolicy = _option(
        "equilibrium", "POLICY", "When the dealer draws; as for --player."
    )
    bet: BetPolicy | None = _option(
        None,
        "RULE",
        "column:1, column:1,3, all, prefer:1,4,10, best, best-free, best-or-pass, counting, "
        "proverbs, FILE.toml or FILE.py:NAME. By default column:1, or best-free for several "
        "--players.",
    )
    staking: str | None = _option(
        None,
        "RULE",
        "flat (the default) or flat:N, cards:1=30,4=20 by the field card, spread:1-30 for more on "
        "a good bet, or double after a loss.",
    )
    players: int | str | None = _option(
        None, "N", "Seat so many players, A, B and so on, beside the dealer."
    )
    seats: Seats | None = _option(None, "FILE", "A TOML file with one [[seat]] for each player.")
    draw_from: str | int | None = _option(
        None, "POSITION", "top, fourth (三丁ぎらい), bottom (なめ) or a depth from 1 to 4."
    )
    shuffle: str | None = _option(None, "ROUTINE", "uniform, or a routine such as hindu:4,cut.")
    reshuffle_below: int | str | None = _option(
        None, "N", "Play on until fewer than N cards are left."
    )
    margin: float | str = _option(
        0.005, "SHARE", "Effects below this share of the stake are small."
    )
    seed: int | str | None = _option(
        None, "N", "Repeats a run. Without it one is chosen and printed."
    )
    threads: int | str | None = _option(
        None, "N", "All cores by default. Results do not depend on it."
    )
    cluster: Cluster | None = _option(
        None, "ADDRESS", "Deal on the workers of this Dask scheduler."
    )
    out: Folder | None = _option(
        None, "DIR", "Write CSV tables and figures here.", wrote="wrote_out"
    )
    lang: str = _option("en", "en|ja", "The language of results, figures and errors.")
    encoding: str = _option("utf-8", "NAME", "The encoding of charts, such as cp932.")
    progress: bool = False

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> "Options":
        """Those that a public function takes, from its `locals()`."""
        return cls(
            **{each.name: arguments[each.name] for each in fields(cls) if each.name in arguments}
        )

    @cached_property
    def text(self) -> Text:
        return Text(self.lang)

    @cached_property
    def bars(self) -> "Bars":
        from oichokabu.output.progress import Bars

        return Bars(self.text, shown=self.progress)

    def under(self, rules: Rules, **others: Any) -> "Options":
        """With these very rules, in place of all that was said about them."""
        others |= dict.fromkeys(_DECK_KEYS)
        return replace(self, rules=rules, set=(), **others)

    def read_players(self, most: int = MAX_SEATS) -> int | None:
        if self.players is None:
            return None
        if self.seats is not None:
            raise InputError("--players and --seats both say who plays. Give one of them.")
        table = self.read_rules().table
        with located("players"):
            table.check_room(players := whole_number(self.players, 1, most))
        return players

    def at_usual_table(self, rules: Rules) -> "Options":
        """With as many players as the rules seat, unless something else says who plays."""
        unsaid = self.players is None and self.seats is None
        return replace(self, players=rules.table.players or None) if unsaid else self

    @property
    def describes_a_table(self) -> bool:
        """Whether anything is said of who bets, or how."""
        return any(each is not None for each in (self.players, self.seats, self.bet, self.staking))

    def changes(self) -> list[str]:
        """All that is changed in the named rules, as `--set` takes it."""
        return [*as_texts(self.set), *as_texts(self._deck_keys())]

    def read_rules(self) -> Rules:
        chosen = load_rules(self.rules)
        with located("set"):
            chosen = chosen if self.set == () else changed(chosen, self.set)
        return changed(chosen, keys) if (keys := self._deck_keys()) else chosen

    def read_seed(self) -> int:
        if self.seed is None:
            # Short enough to type again, and for a spreadsheet to keep whole.
            return secrets.randbelow(10**12)
        with located("seed"):
            return whole_number(self.seed, 0, MAX_SEED)

    def read_margin(self) -> float:
        if not 0 < (found := share(self.margin)) <= 0.1:
            raise InputError(
                "margin: {margin} will not do. Write up to 0.1 of the stake, as in 0.005 or 0.5%.",
                margin=shown(self.margin),
            )
        return found

    def _deck_keys(self) -> dict[str, object]:
        given = {f"deck.{key}": getattr(self, key) for key in _DECK_KEYS}
        return {key: each for key, each in given.items() if each is not None}


# The options that are short for keys of the rules' `deck`.
_DECK_KEYS = ("draw_from", "shuffle", "reshuffle_below")


# Flags that several commands have, though they are no part of the table.
_OTHER_FLAGS = {
    "vary": Flag(
        "KEY=[A, B]",
        "A rule key, rules, player, dealer, bet, staking or players, and its values. Repeatable.",
        repeats=True,
    ),
    "bankroll": Flag("POINTS", "What the plan for a goal starts with. By default 30 least stakes."),
    "goal": Flag("POINTS", "What that plan is to reach. By default twice as much."),
    "scores": Flag("POINTS", "An endgame: each seat's gain or loss so far, as in 20,-5,0,-15."),
    "deals": Flag("SEAT", "An endgame: who deals now."),
    "rounds_left": Flag("N", "An endgame: how many are left, with this one."),
}


class Command:
    """A public function, and the flags of its own. Arguments with no flag are for Python alone.

    One that `asks` questions prints them where its result goes.
    """

    def __init__(self, function: Callable[..., Any], *, asks: bool = False, **own: Flag) -> None:
        shared = {each.name: each.metadata["flag"] for each in fields(Options) if each.metadata}
        self.function, self.asks, self.flags = function, asks, shared | _OTHER_FLAGS | own
