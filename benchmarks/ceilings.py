"""How fast a round could be if it were only its random bits, or only its dealing."""

import json
import sys
import time

from oichokabu.engine.compile.jit import compiled, kernel
from oichokabu.engine.lanes import LANES, U8, U64
from oichokabu.engine.loops.sources import seed_chance
from oichokabu.engine.loops.uniform import UniformWorker
from oichokabu.engine.random.decks import UniformDecks, shuffle
from oichokabu.engine.random.streams import random_words
from oichokabu.engine.runner import Runner
from oichokabu.output.progress import SILENT
from oichokabu.solvers.solver import Solver
from oichokabu.table.options import Options
from oichokabu.table.resolving import resolve_table

BLOCKS, TURNS = 20_000, 5


@kernel
def draw_bits(_cards: U8, decks: UniformDecks, words: U64) -> None:
    for _ in range(BLOCKS):
        _draw_block(decks, words)


@compiled
def _draw_block(decks: UniformDecks, words: U64) -> None:
    for digit in range(len(decks.positions)):
        random_words(words, decks.streams[digit], LANES // 4)


@kernel
def deal_cards(cards: U8, decks: UniformDecks, words: U64) -> None:
    for _ in range(BLOCKS):
        shuffle(cards, decks, words)


def seconds_per_round(bet: str) -> dict[str, float]:
    request = resolve_table(Options(player="goke", dealer="goke", bet=bet))
    worker = Runner(Solver(request.rules, SILENT).seat(request), 1).worker()
    assert isinstance(worker, UniformWorker)
    seed_chance(worker.chance, 1, 0)
    times: dict[str, list[float]] = {"dealing alone": [], "random bits alone": []}
    for _ in range(TURNS + 1):  # the first turn may compile
        for own, part in zip(times.values(), (deal_cards, draw_bits), strict=True):
            started = time.perf_counter()
            part(worker.rows.given.cards, worker.chance.decks, worker.chance.words)
            own.append(time.perf_counter() - started)
    return {name: min(own) / (BLOCKS * LANES) for name, own in times.items()}


if __name__ == "__main__":
    print(json.dumps(seconds_per_round(sys.argv[1])))
