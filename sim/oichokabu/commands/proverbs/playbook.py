"""The proverbs as a strategy, beside a beginner, the sayings that a search finds, and best play."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd
import tomli_w

from oichokabu.commands.proverbs.catalogue import CATALOGUE
from oichokabu.commands.proverbs.enumerated import Enumerated
from oichokabu.game.cards import CARD_VALUES
from oichokabu.game.round import TIE
from oichokabu.output.saying_words import saying_words
from oichokabu.output.text import Phrase, Text
from oichokabu.solvers.sayings.playbook import Play, Sayings, both_plays
from oichokabu.solvers.sayings.search import search
from oichokabu.solvers.solver import shortfall
from oichokabu.strategy.sayings.entries import MAX_SAYINGS, SayingEntry
from oichokabu.strategy.sayings.policies import proverbs
from oichokabu.strategy.sayings.situations import views_of
from oichokabu.strategy.space import Mask, Space

USUAL_DISCOVERED, MOST_DISCOVERED = 5, MAX_SAYINGS // 2
DISCOVERED_FILE = "discovered.toml"

_COLUMNS = ["side", "id", "text", "gain", "share", "source", "known", "proverb"]


class Found(NamedTuple):
    """`proverb` says the same if it is `known`, and otherwise a part of it."""

    saying: SayingEntry
    words: Phrase
    gain: float
    share: float
    known: bool
    proverb: str | None


class Playbook(NamedTuple):
    strategies: pd.DataFrame
    worth: pd.DataFrame
    found: list[Found]

    def discovered(self, text: Text) -> pd.DataFrame:
        rows = [
            (saying.side, saying.id, text.spoken(words), gain, share, "search", known, proverb)
            for saying, words, gain, share, known, proverb in self.found
        ]
        return pd.DataFrame(rows, columns=_COLUMNS)

    def file(self, text: Text) -> str:
        """It is both a policy and a file of sayings to put on trial."""
        entries = []
        for saying, words, *_ in self.found:
            said = {"id": saying.id, "text": text.spoken(words), "meaning": text("found_by_search")}
            when = ", ".join(f"{k} = {_typed(values)}" for k, values in dict(*saying.when).items())
            deed = {"side": saying.side, "action": saying.action}
            entries.append(f"[[saying]]\n{tomli_w.dumps(said | deed)}when = {{ {when} }}\n")
        return "\n".join(entries)


def _typed(values: Sequence[object]) -> str:
    words = ", ".join('"none"' if each is None else str(each) for each in values)
    return words if len(values) == 1 else f"[{words}]"


def playbook(table: Enumerated, own: Sayings, discover: int) -> Playbook:
    """`own` are the user's sayings, which get a row of their own."""
    strategies, worth, found = [], list[dict[str, Any]](), list[Found]()
    for play in both_plays(table.solver, table.player, table.dealer):
        side = _Side(play)
        discovered = [each.saying for each in search(play.proposals, discover)]
        books = {"beginner": (), "proverbs": proverbs(), "discovered": discovered}
        books |= {"own": own} if any(each.side == play.side for each in own) else {}
        evs = {name: (play.ev(each), play.ev_answered(each)) for name, each in books.items()}
        strategies += [side.row(name, *each) for name, each in (evs | {"best": side.best}).items()]
        worth += side.worth()
        found += side.found(discovered)
    return Playbook(pd.DataFrame(strategies), pd.DataFrame(worth), found)


class _Side:
    def __init__(self, play: Play) -> None:
        self._play, self._start, self.best = play, play.ev(()), play.best()
        self._proverbs = [each for each in proverbs() if each.side == play.side]

    def row(self, strategy: str, ev: float, answered: float) -> dict[str, Any]:
        return {
            "side": self._play.side,
            "strategy": strategy,
            "ev": ev,
            "share": self._share(self._play.sign * (ev - self._start)),
            "opponent_gain": shortfall(self._play.sign * (ev - answered)),
        }

    def worth(self) -> Iterator[dict[str, Any]]:
        texts, space = {each.id: each.text for each in CATALOGUE}, self._play.space
        for saying, gain in zip(self._proverbs, self._play.parts(self._proverbs), strict=True):
            named = {"side": saying.side, "id": saying.id, "proverb": texts[saying.id]}
            applies = bool((views_of(saying, space) & _dealt(space)).any())
            yield named | {"gain": gain + 0.0, "share": self._share(gain), "applies": applies}

    def found(self, sayings: Sayings) -> Iterator[Found]:
        gains = [
            self._play.sign * (self._play.ev(sayings[:n]) - self._start)
            for n in range(len(sayings) + 1)
        ]
        for at, saying in enumerate(sayings):
            words, gain = saying_words(saying, sayings[:at]), gains[at + 1] - gains[at]
            told = _told_before(saying, self._proverbs, self._play.space)
            yield Found(saying, words, gain, self._share(gains[at + 1]), *told)

    def _share(self, gain: float) -> float:
        """Of the way from a beginner to the best play. NaN where that is no way at all."""
        way = self._play.sign * (self.best[0] - self._start)
        return gain / way + 0.0 if way > TIE else math.nan


def _told_before(saying: SayingEntry, known: Sayings, space: Space) -> tuple[bool, str | None]:
    own = views_of(saying, space) & _dealt(space)
    for proverb in (each for each in known if each.action == saying.action):
        theirs = views_of(proverb, space) & _dealt(space)
        if (own & theirs).any():
            return not (own & ~theirs).any(), proverb.id
    return False, None


def _dealt(space: Space) -> Mask:
    """Enough of `Space.possible` for sayings that ignore the other field cards, and far smaller."""
    return space.holding("field_card", *space.rules.table.field or CARD_VALUES)
