"""One thread's matches. Each starts from a uniform deck, and keeps it as the rules say."""

from collections.abc import Mapping, Sequence
from copy import copy

import numpy as np
from numpy.typing import NDArray

from oichokabu.engine.chunks import Chunk
from oichokabu.engine.compile.jit import kernel
from oichokabu.engine.kernel.hook import FAILED
from oichokabu.engine.kernel.ledger import (
    new_ledger,
    seat_accounts,
)
from oichokabu.engine.kernel.plan import make_plan
from oichokabu.engine.kernel.rows import coins_in, new_rows
from oichokabu.engine.kernel.stake_charts import (
    NOT_LEARNING,
    make_charts,
    new_charted,
)
from oichokabu.engine.lanes import LANES
from oichokabu.engine.loops.carrying import (
    new_carrying,
    seed_carrying,
)
from oichokabu.engine.loops.match_scoring import (
    Scorer,
    new_scorer,
    score,
    start_matches,
)
from oichokabu.engine.loops.match_tally import MatchTally, bin_width, count_matches
from oichokabu.engine.loops.passing import STAYS
from oichokabu.engine.loops.step import Sitting, hooked_asker, sit_down, step
from oichokabu.engine.random.streams import Purpose, seed_streams
from oichokabu.game.cards import Cards
from oichokabu.game.match import (
    TURNED_CARDS,
    MatchRound,
    Start,
    TurnedCard,
    draw_for_dealer,
    play_match,
)
from oichokabu.game.round import play_round
from oichokabu.game.state import State
from oichokabu.strategy.agents import TableAgents, staking_of
from oichokabu.strategy.outcomes import Outcomes
from oichokabu.strategy.seating import Seating
from oichokabu.strategy.stake_chart import StakeChart

_ROUNDS_IN_CHUNK = 1 << 20


class MatchSetup:
    """What all the threads share. `seatings` has one for each seat as the dealer.

    `field` and `dealer_first` are cards that the first round is known to deal, from a fresh deck.
    """

    def __init__(
        self,
        seatings: Sequence[Seating],
        seed: int,
        start: Start | None = None,
        field: Cards = (),
        dealer_first: Cards = (),
    ) -> None:
        self.seatings, self.seed, self.rules, self.start = seatings, seed, seatings[0].rules, start
        self.scores = start.scores if start else (0,) * len(seatings)
        self.outcomes, self.bin_width = Outcomes(self.rules), bin_width(seatings, self.scores)
        self.plan = make_plan(seatings, self.outcomes)
        blocks = _ROUNDS_IN_CHUNK // (LANES * self.rules.match.rounds)
        self.chunk_size = LANES * max(blocks, 1)
        self.charts = [staking_of(seatings, seat).chart for seat in range(len(seatings))]
        self.lookup, self.q_table = make_charts(seatings, self.charts), NOT_LEARNING
        positions = self.plan.positions
        self.shown = dict(zip([positions.dealer_first], dealer_first, strict=False))
        if not self.rules.table.field:
            self.shown |= zip(positions.field.tolist(), field, strict=False)

    def playing(
        self,
        charts: Mapping[int, StakeChart | None],
        seed: int | None = None,
    ) -> "MatchSetup":
        """With other charts for these seats, whose stakings are charted. None is a flat stake."""
        other = copy(self)
        other.charts = [charts.get(seat, each) for seat, each in enumerate(self.charts)]
        other.seed = self.seed if seed is None else seed
        other.lookup = make_charts(self.seatings, other.charts)
        return other

    def worker(self) -> "MatchWorker":
        return MatchWorker(self)


class MatchWorker:
    def __init__(self, setup: MatchSetup) -> None:
        self.setup, self.rows = setup, new_rows(len(setup.plan.slots.seat))
        self.carrying = new_carrying(setup.seatings, setup.plan, setup.shown)
        self.scorer = new_scorer(setup.outcomes, len(setup.seatings), setup.start)
        self.tally = MatchTally.empty(self.scorer)
        self.charted = new_charted(setup.lookup, setup.q_table)
        accounts = seat_accounts(setup.seatings, setup.rules.match.chips)
        ledger = new_ledger(setup.seatings, accounts, self.charted, scores_all=True)
        self.sitting = Sitting(setup.plan, self.rows, self.carrying, ledger)
        self.asker = hooked_asker(setup.seatings, self.sitting, setup.rules.match.rounds)

    def load(self) -> None:
        self._play(0, 0, 0)

    def deal(self, chunk: Chunk) -> MatchTally:
        self._start(chunk)
        self._play(chunk.size, 0, self.setup.rules.match.rounds)
        terms, lengths = self.tally.terms[:, :, :STAYS], self.tally.lengths[:STAYS]
        return MatchTally._make(map(np.copy, self.tally._replace(terms=terms, lengths=lengths)))

    def retell(self, match: int) -> tuple[list[dict[int, TurnedCard]], list[MatchRound]]:
        """One of the first `LANES` matches, played by the readable match on the kernel's cards."""
        setup = self.setup
        given = self.rows.given
        turns = iter(range(setup.rules.match.rounds))
        points = [setup.rules.match.chips + each for each in setup.scores]
        agents = TableAgents(setup.seatings, setup.rules.match.rounds, points, setup.charts)
        self._start(Chunk(0, 0, match + 1))
        self._play(match + 1, 0, 1)
        turned = [TURNED_CARDS[card] for card in self.scorer.turned[match]]
        first, draws = (
            (setup.start.dealer, [])
            if setup.start
            else draw_for_dealer(setup.rules, len(setup.seatings), iter(turned))
        )

        def next_round(dealer: int, chips: list[int] | None) -> State:
            if turn := next(turns):
                self._play(match + 1, turn, turn + 1)
            seating, deck = (
                setup.seatings[dealer],
                (given.cards[: self.carrying.gathering.size, match] + 1).tolist(),
            )
            coins = coins_in(given, setup.plan.slots.seat[:, dealer], setup.plan.slots.coin, match)
            agents.dealer = dealer
            if self.carrying.round_of_deck[match] == 1:
                agents.shuffled()
            return play_round(
                setup.rules, seating.players, seating.dealer, deck, coins, chips, agents
            )

        return draws, list(
            play_match(setup.rules, len(setup.seatings), first, next_round, setup.scores)
        )

    def _start(self, chunk: Chunk) -> None:
        seed_carrying(self.carrying, self.setup.seed, chunk.number)
        seed_streams(self.scorer.stream, self.setup.seed, chunk.number, Purpose.FIRST_DEALER)
        seed_streams(self.charted.stream, self.setup.seed, chunk.number, Purpose.TRIAL_STAKES)
        for counts in self.tally:
            counts.fill(0)

    def _play(self, matches: int, first_turn: int, end_turn: int) -> None:
        turns = first_turn, end_turn, self.setup.rules.match.rounds
        _play_matches(self.sitting, self.scorer, self.tally, self.setup.bin_width, matches, *turns)
        self.asker.raise_failure()


class LearningWorker:
    """Gives the learners' sums in place of a tally. A chunk must be whole blocks of lanes."""

    def __init__(self, setup: MatchSetup) -> None:
        self._worker = setup.worker()

    def load(self) -> None:
        self._worker.load()

    def deal(self, chunk: Chunk) -> NDArray[np.float32]:
        (sums := self._worker.charted.q_table.sums).fill(0)
        self._worker.deal(chunk)
        return sums.copy()


@kernel
def _play_matches(
    sitting: Sitting,
    scorer: Scorer,
    tally: MatchTally,
    width: int,
    matches: int,
    first_turn: int,
    end_turn: int,
    turns: int,
) -> None:
    _, rows, _, ledger = sitting
    for first_match in range(0, matches, LANES):
        lanes = min(LANES, matches - first_match)
        for turn in range(first_turn, end_turn):
            if turn == 0:
                sit_down(sitting)
                start_matches(scorer, rows, ledger.net, lanes)
            step(sitting, turn, turns, lanes)
            score(scorer, ledger, rows, lanes, turn + 1, turn == turns - 1)
            if rows.given.hook[FAILED]:
                return
        if end_turn == turns:
            count_matches(tally, scorer, ledger, width, turns, lanes)
