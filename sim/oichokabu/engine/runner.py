"""A seating made ready for the kernel, and its chunks added up."""

from oichokabu.engine.job import Job
from oichokabu.engine.kernel.plan import make_plan
from oichokabu.engine.loops.carried import CarriedWorker
from oichokabu.engine.loops.filter import new_filter
from oichokabu.engine.loops.uniform import UniformWorker
from oichokabu.engine.tally import Cells, Counted, packed
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.space import Situation, heeds_field


class Runner:
    """The rounds of one seating and one seed."""

    def __init__(
        self, seating: Seating, seed: int, only: Situation | None = None, *, by_hand: bool = True
    ) -> None:
        """`only` is for one fixed bet. Other rounds are dealt, not counted."""
        self.cells = Cells(seating, by_hand=by_hand)
        field_aware = only is not None and heeds_field(only.views)
        self.plan = make_plan([seating], self.cells.outcomes, field_aware=field_aware)
        self._filter = new_filter(only, seating.rules, self.plan)
        self.seating, self.seed = seating, seed

    def worker(self, *, every_card: bool = False) -> UniformWorker | CarriedWorker:
        """`every_card` deals those that no bet or policy looks at, too."""
        kind = CarriedWorker if self.cells.carried else UniformWorker
        return kind(
            self.seating, self.plan, self.cells, self.seed, self._filter, every_card=every_card
        )

    @property
    def job(self) -> Job[Counted]:
        return Job("carried" if self.cells.carried else "uniform", self.worker, packed)
