"""The two kinds of draw policy: a lookup table, or one that is live."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import ClassVar, NamedTuple, cast

import numpy as np

from oichokabu.game.round import TIE
from oichokabu.strategy.counts import Weights, worth
from oichokabu.strategy.space import Chances, Floats, Space, View, heeds_field, squeezed
from oichokabu.strategy.vectorized import Vectorized


class Learnt(NamedTuple):
    """What a learnt reply gained over the equilibrium's draws, in so many fresh rounds."""

    against: tuple[str, ...]
    rounds: int
    gain: float
    se: float
    half_width: float


@dataclass(frozen=True, eq=False)
class _Draw:
    """`label` is only for printing. `solved` is the name that the solver made it for, if it did.

    A dealer who answers each seat in its own way has a policy `by_seat`, and is otherwise the
    first of them.
    """

    label: str
    space: Space
    _: KW_ONLY
    solved: str = ""
    by_seat: tuple["DrawPolicy", ...] = ()
    near_tie: float = 0.0  # as `game.round.Dealer` has it
    learnt: Learnt | None = None

    def facing(self, seat: int) -> "DrawPolicy":
        return self.by_seat[seat] if self.by_seat else cast(DrawPolicy, self)

    def together(self, gain: Floats, chance: Floats) -> Floats:
        """His chance of drawing against several bets, from the means of theirs by stake."""
        if self.near_tie:
            return np.clip(0.5 + gain / self.near_tie / 2, 0, 1)
        return np.where(np.abs(gain) > TIE, gain > 0, chance)

    def _index(self, view: View) -> tuple[int, ...]:
        return tuple(
            at[getattr(view, name)] if len(at) > 1 else 0
            for name, at in self.space.index_of.items()
        )


@dataclass(frozen=True, eq=False)
class DrawTable(_Draw):
    """The chance of drawing in each view, the rules' limits included.

    A solved dealer also has `gains`: what drawing gains him in each view, by which he weighs
    several bets.
    """

    is_live: ClassVar[bool] = False
    function: ClassVar[None] = None
    weights: ClassVar[None] = None

    chances: Chances
    gains: Floats | None = None
    stands_on: int | None = None  # the total, if it is the habit `stand-on`
    kept_for_it: bool = False  # its function would have drawn on a special hand, unaware

    @classmethod
    def limited(cls, label: str, space: Space, wishes: Chances) -> "DrawTable":
        """Lay the rules' limits over a policy's wishes. NaN marks a view that cannot arise."""
        chances = np.where(space.must_draw, 1.0, np.where(space.must_stand, 0.0, wishes))
        return cls(label, space, squeezed(space.by_pair(chances)))

    @property
    def field_aware(self) -> bool:
        return heeds_field(self.chances)

    @property
    def looked_up(self) -> "DrawTable":
        return self

    def __call__(self, view: View) -> float:
        return self._at(self.chances, view)

    def gain(self, view: View) -> float:
        return 0.0 if self.gains is None else self._at(self.gains, view)

    def acting_on(self, gains: Floats) -> "DrawTable":
        """Keep a gain only where the table acts on it, so a lone bet goes by the chances alone."""
        acted_on = self.space.has_choice & (self.chances == (gains > 0))
        return replace(self, gains=np.where(acted_on, gains, 0.0))

    def _at(self, table: Floats, view: View) -> float:
        return float(np.broadcast_to(table, self.space.shape)[self._index(view)])


@dataclass(frozen=True, eq=False)
class LiveDraw(_Draw):
    """It chooses as the rounds are played: a `function`, or a count whose `weights` give over 0."""

    is_live: ClassVar[bool] = True
    field_aware: ClassVar[bool] = False
    gains: ClassVar[None] = None

    function: Vectorized | None = None
    weights: Weights | None = None
    why_live: str = ""  # what keeps its function from being a table

    @property
    def chances(self) -> Chances:
        raise TypeError(f"{self.label} is live, and has no table. See `Solver.charted`.")

    @property
    def looked_up(self) -> DrawTable:
        """What either round reads before it asks: the rules' limits, and a coin for the rest."""
        return DrawTable.limited(self.label, self.space, np.array(0.5))

    def __call__(self, view: View) -> float:
        """`game.round` asks any policy, and `TableAgents` then overrules the answer."""
        return 0.0

    def gain(self, view: View) -> float:
        return 0.0


DrawPolicy = DrawTable | LiveDraw


def counted_worth(policy: DrawPolicy, view: View, seen: Counter[int]) -> int:
    """What drawing gains a counter."""
    assert policy.weights is not None
    return worth(policy.weights[(0, *policy._index(view)[1:])], seen)


def for_each_seat(policies: Sequence[DrawPolicy]) -> DrawPolicy:
    """One dealer, from his answer to each seat."""
    first = policies[0]
    alike = all(each is first for each in policies)
    return first if alike else replace(first, by_seat=tuple(policies))
