"""`proverbs`: its arguments and flags."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from oichokabu.game.rulebook import Changes, RulesSource
from oichokabu.output.paths import Folder
from oichokabu.strategy.forms import BetPolicy, DealerPolicy, PlayerPolicy, Seats
from oichokabu.table.options import Cluster, Command, Flag, Options
from oichokabu.table.vary import Vary

if TYPE_CHECKING:
    from oichokabu.commands.proverbs.study import ProverbStudy


def proverbs(
    ids: Sequence[str] | str = (),
    *,
    file: str | os.PathLike[str] | None = None,
    sayings: Sequence[Mapping[str, object]] | None = None,
    discover: int | str | None = None,
    atlas: bool = False,
    vary: Vary = (),
    rounds: float | str = 100_000_000,
    margin: float | str = Options.margin,
    rules: RulesSource = Options.rules,
    set: Changes = (),
    player: PlayerPolicy = Options.player,
    dealer: DealerPolicy = Options.dealer,
    bet: BetPolicy | None = None,
    staking: str | None = None,
    players: int | str | None = None,
    seats: Seats | None = None,
    draw_from: str | int | None = None,
    shuffle: str | None = None,
    reshuffle_below: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    cluster: Cluster | None = None,
    out: Folder | None = None,
    lang: str = Options.lang,
    encoding: str = Options.encoding,
    progress: bool = False,
) -> "ProverbStudy":
    """Put the folk proverbs on trial, or sayings of your own.

    It tests those that `ids` names, and your own from `file` or `sayings`; with none, all.
    The id `all` names the whole catalogue, to test it together with your own.
    `sayings` is a list of mappings laid out like the file's entries, in which `when` may also be a
    function of a view.

    It also plays the proverbs as a strategy, and searches for up to `discover` better sayings for
    each side. `atlas` or `vary` judges them at every table of a grid.
    """
    from oichokabu.commands.proverbs.study import proverbs_study

    options = Options.among(locals())
    return proverbs_study(
        options, ids, file, sayings, rounds, discover=discover, atlas=atlas, vary=vary
    )


COMMAND = Command(
    proverbs,
    ids=Flag(
        "ID",
        "Ids or Japanese texts, as in kata-pin or 思案六方, or all. All by default.",
        repeats=True,
    ),
    file=Flag("FILE", "A TOML file with one [[saying]] for each of your own."),
    discover=Flag("N", "Search for up to so many sayings for each side. 5 by default."),
    atlas=Flag("", "Judge them at 1,080 tables, over the rules on which accounts differ."),
    vary=Flag(
        "KEY=[A, B]",
        "Your own atlas: a rule key, rules, player or dealer, and its values. Repeatable.",
        repeats=True,
    ),
    rounds=Flag("N", "How many for each forced choice. Rare situations get more."),
    out=Flag("DIR", "Write an article, index.html, and its tables and figures.", wrote="wrote_out"),
)
