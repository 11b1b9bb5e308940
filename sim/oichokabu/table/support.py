"""What each command supports. It gives the refusals, the manual's table, and a test of every pair.

A command takes all that is not listed against it. A key is a shared option, or one of `FEATURES`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from oichokabu.inputs.errors import InputError, listed, warn
from oichokabu.inputs.messages import say

LIVE, COUNTING, KEPT_DECK = "live", "counting", "kept-deck"
STAKINGS = "flat", "cards", "spread", "double", "fraction", "kelly", "chart", "to-win", "to-goal"
FEATURES = LIVE, COUNTING, KEPT_DECK, *STAKINGS


class Refused(str):
    """Why a command does not take something."""


class Warned(str):
    """Why something that it is given plays no part. It goes on all the same."""


class Partly(str):
    """What a command takes only under a condition, which its study checks."""


class Use(NamedTuple):
    """A feature that a table has, and the words that name it there."""

    feature: str
    named: str


@dataclass(frozen=True)
class Support:
    """`name` is the command, with any option that puts it into another mode."""

    name: str
    limits: Mapping[str, Refused | Warned | Partly] = field(default_factory=dict)
    usual_bet: str = "column:1"  # of a lone player
    takes_turns: bool = False  # whether the seats deal in turn
    is_match: bool = False  # whether they do so for a score, with a match's stakes and chips
    # The options that act only through the seats, and so not at all if each names its own.
    for_seats: tuple[str, ...] = ("player", "bet", "staking")

    def refuses(self, key: str) -> bool:
        return isinstance(self.limits.get(key), Refused)

    def check(self, *uses: Use) -> None:
        for feature, named in dict.fromkeys(uses):
            if self.refuses(feature):
                raise self.refusal(feature, named)
            if isinstance(reason := self.limits.get(feature), Warned):
                warn(f"{named}: {say(reason)}")

    def refusal(self, key: str, named: str) -> InputError:
        takers = [each.name for each in SUPPORT if key not in each.limits]
        commands = [each for each in takers if " " not in each or each.split()[0] not in takers]
        return InputError(
            "{named}: {reason} It works in {commands}.",
            named=named,
            reason=say(self.limits[key]),
            commands=listed(commands, "and"),
        )


def _each(keys: str, reason: Refused | Warned | Partly) -> dict[str, Refused | Warned | Partly]:
    return dict.fromkeys(keys.split(), reason)


_NO_MARGIN = _each("margin", Refused("this command judges no effect to be large or small."))
_NO_BANKROLL = _each("kelly", Refused("it stakes a share of a bankroll, and there is none here."))
_NO_GOAL = _each("to-goal", Refused("it plays to a bankroll's goal, and there is none here."))
_NO_MATCH = _each("to-win", Refused("it plays to win a match, and there is none here."))
_NO_SCORE = (
    _NO_BANKROLL
    | _NO_GOAL
    | _NO_MATCH
    | {"fraction": _NO_BANKROLL["kelly"]}
    | _each("chart", Refused("a stake chart plays to a score, and none is kept here."))
)
_DEALT = _NO_MARGIN | _NO_SCORE
_TABLES_ONLY = _each(
    f"{LIVE} {COUNTING}", Refused("this command needs exact values, which only a lookup table has.")
)
_FRESH_DECK = _each(
    KEPT_DECK, Warned("that plays no part here, so the shuffle is taken as perfect.")
)
_NOTHING_DEALT = Refused("every figure here is exact, so no rounds are dealt.")
_ONE_ROUND = _each("double", Warned("one round is played here, so it stays at its first stake."))
_FINDS_POLICIES = _each(
    "player dealer", Refused("this command works out both sides' draws itself.")
)
_NO_CLUSTER = _each("cluster", Refused("too few rounds are dealt here to need a cluster."))
_NO_FILES = _each("out", Refused("the whole result is printed, and --json gives it as data."))
_WITH_CHIPS = _each(
    "fraction", Partly("it stakes a share of the seat's chips, so set match.chips.")
)
_AT_A_MATCH = _NO_MARGIN | _NO_BANKROLL | _NO_GOAL | _WITH_CHIPS
_ADVISED = _NO_FILES | _NO_CLUSTER
_ADVISED |= _each("bet staking", Refused("the bet is what this command advises on."))
_ADVISED |= _each("players", Refused("it goes by the bets or scores that you give."))

SIMULATE = Support("simulate", _DEALT)
COMPARE = Support("compare", _DEALT)
SWEEP = Support("sweep", _DEALT)
FAIREST = Support("sweep --fairest", _DEALT | _TABLES_ONLY | _FRESH_DECK)
SHUFFLES = Support("shuffles", _NO_SCORE, usual_bet="all")
DEAL = Support(
    "deal",
    _DEALT
    | _FRESH_DECK
    | _ONE_ROUND
    | _NO_FILES
    | _NO_CLUSTER
    | _each("threads", Refused("one round needs only one thread.")),
)
EDGE = Support(
    "edge",
    _DEALT
    | _TABLES_ONLY
    | _each("seed threads cluster", _NOTHING_DEALT)
    | _each("double", Partly("there is no exact value for stakes that follow earlier rounds."))
    | _each("players seats", Partly("there is no exact value for a table with several bets."))
    | _each(
        KEPT_DECK,
        Partly(
            "there is no exact value for a hand shuffle or a deck played on. For a perfect "
            "shuffle, add --shuffle uniform --reshuffle-below 40, or name the cards that are out "
            "with --seen."
        ),
    ),
)
SOLVE_TABLE = Support(
    "solve --players",
    _DEALT | _FRESH_DECK | _ONE_ROUND | _FINDS_POLICIES,
    for_seats=("bet", "staking"),
)
SOLVE = Support(
    "solve",
    {**SOLVE_TABLE.limits}
    | _each(
        "seed cluster rounds",
        Refused("one bet is solved exactly, so no rounds are dealt. Add --players for a table."),
    ),
    for_seats=(),
)
ADVISE = Support(
    "advise",
    _DEALT
    | _TABLES_ONLY
    | _FRESH_DECK
    | _ADVISED
    | dict.fromkeys(STAKINGS, _ADVISED["bet"])
    | _each("seed", _NOTHING_DEALT)
    | _each("seats", Partly("a seat file is for an endgame, with --scores.")),
)
ENDGAME = Support(
    "advise --scores",
    _AT_A_MATCH | _FRESH_DECK | _ADVISED,
    usual_bet="best-free",
    takes_turns=True,
    is_match=True,
)
PROVERBS = Support("proverbs", _NO_SCORE | _TABLES_ONLY)
COUNT = Support(
    "count",
    _DEALT
    | _each(LIVE, Refused("the perfect counter needs lookup tables to play against."))
    | _each(COUNTING, Refused("this command tries counting itself, for both sides."))
    | _each(
        "flat cards double",
        Partly("count always tries a flat stake. Give a spread to try, as in spread:1-30."),
    ),
    usual_bet="best",
    for_seats=("player", "bet"),
)
MATCH = Support("match", _AT_A_MATCH, takes_turns=True, is_match=True)
RISK = Support("risk", _NO_MARGIN | _NO_MATCH, for_seats=("player", "bet"))
TURNS = replace(RISK, name="risk --as turns", takes_turns=True)
REPORT = Support("report", _DEALT | _TABLES_ONLY, for_seats=("bet", "staking"))
CARD = Support(
    "card",
    _DEALT
    | _NO_CLUSTER
    | _each(KEPT_DECK, Partly("the card is for a well shuffled deck, and says so.")),
    for_seats=("bet", "staking"),
)
PLAY = Support(
    "play", _AT_A_MATCH | _NO_CLUSTER, usual_bet="best-free", takes_turns=True, is_match=True
)
_RECORDED = Refused("the record says who bet, on what, and how much.")
REVIEW = Support(
    "review",
    _DEALT
    | _TABLES_ONLY
    | _each("seed threads cluster", _NOTHING_DEALT)
    | _each(f"bet staking players seats {' '.join(STAKINGS)}", _RECORDED)
    | _each(
        KEPT_DECK, Partly("only the record can say which cards were out, as its seen column does.")
    ),
)

SUPPORT = (
    *(SIMULATE, COMPARE, SWEEP, FAIREST, DEAL, EDGE, SOLVE, SOLVE_TABLE, ADVISE, ENDGAME),
    *(PROVERBS, SHUFFLES, COUNT, MATCH, RISK, TURNS, REPORT, CARD, PLAY, REVIEW),
)
