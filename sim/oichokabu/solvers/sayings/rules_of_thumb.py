"""Each side's rules of thumb for drawing: the usual total, and the sayings that better it."""

from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from oichokabu.game.hands import Side
from oichokabu.game.views import VIEWS
from oichokabu.solvers.exact.game import OneBetGame
from oichokabu.solvers.sayings.candidates import Candidate, draw_candidates
from oichokabu.solvers.sayings.search import search
from oichokabu.solvers.solver import Solver, shortfall
from oichokabu.strategy.draw_policy import DrawTable
from oichokabu.strategy.sayings.entries import SayingEntry
from oichokabu.strategy.sayings.policies import draws_by
from oichokabu.strategy.space import Chances, Space

# A rule of thumb comes close if a best response takes at most this much more of the stake.
CLOSE = 0.005
# A dealer who sees the player's whole hand needs a saying for most totals.
_MOST_SAYINGS, _MOST_AGAINST_OPEN_HANDS = 5, 8
_TRIED_AGAINST_A_REPLY = 4


class Thumb(NamedTuple):
    """`cost` is against the opponent as he plays, and `exploitability` against one who adapts."""

    space: Space
    sayings: Sequence[SayingEntry]
    cost: float
    exploitability: float
    advised: bool = False

    @property
    def chances(self) -> Chances:
        return draws_by(self.sayings, self.space).chances


def rules_of_thumb(solver: Solver, known: Mapping[Side, Chances]) -> list[Thumb]:
    """Each has one more saying than the last. A side whose chart is `known` does not adapt."""
    game, thumbs = solver.game, list[Thumb]()
    charts = dict(zip(VIEWS, solver.equilibrium(field_aware=False), strict=True)) | dict(known)
    for space, other in ((game.player, game.dealer), (game.dealer, game.player)):
        ladder = _Ladder(game, space, other, charts[other.side], adapts=other.side not in known)
        sees_hands = space.side == "dealer" and game.rules.player.second_card == "open"
        most = _MOST_AGAINST_OPEN_HANDS if sees_hands else _MOST_SAYINGS
        sayings = [each.saying for each in search(ladder.proposals, most)]
        own = [ladder.thumb(sayings[:count]) for count in range(len(sayings) + 1)]
        advised = next((each for each in own if each.exploitability <= CLOSE), own[-1])
        thumbs += [each._replace(advised=each is advised) for each in own]
    return thumbs


class _Ladder:
    """Neither side heeds the other field cards."""

    def __init__(
        self, game: OneBetGame, space: Space, other: Space, opponent: Chances, *, adapts: bool
    ) -> None:
        self._game, self._space, self._other, self._adapts = game, space, other, adapts
        self._worth = game.values_against(other, opponent, field_aware=False)
        self._best = self._worth.best_value(space)

    def thumb(self, sayings: Sequence[SayingEntry]) -> Thumb:
        chances = draws_by(sayings, self._space).chances
        least = value = float(self._worth.following(chances).sum())
        if self._adapts:
            least = self._game.guarantee(self._space, chances, field_aware=False)
        return Thumb(
            self._space, sayings, shortfall(self._best - value), shortfall(self._best - least)
        )

    def proposals(self, found: Sequence[SayingEntry]) -> Iterator[Candidate]:
        """Against one who adapts, a saying's gain is what it keeps him from taking."""
        space, worth = self._space, self._worth
        candidates = draw_candidates(space, worth.draw - worth.stand, found)
        if not self._adapts:
            yield from candidates
            return
        game, now = self._game, self.thumb(found)
        theirs = game.values_against(space, now.chances, field_aware=False)
        reply = DrawTable.limited("", self._other, np.sign(theirs.gain_from_drawing).clip(0))
        answered = game.values_against(self._other, reply.chances, field_aware=False)
        for some in (candidates, draw_candidates(space, answered.draw - answered.stand, found)):
            for each in nlargest(_TRIED_AGAINST_A_REPLY, some, key=lambda each: each.score):
                after = self.thumb([*found, each.saying])
                yield each._replace(gain=now.exploitability - after.exploitability)
