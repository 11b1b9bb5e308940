"""`OichoKabu-v0` at many tables at once, dealt by the kernel.

All the tables are at the same turn of their rounds. One at which the seat has no choice on that
turn allows only one action.
"""

from collections.abc import Generator, Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from oichokabu.engine import LANES, Runner, SteppedLanes, Turn
from oichokabu.environments.rendering import rendered, shown_as
from oichokabu.environments.setup import RENDER_MODES, one_seat, read_render_mode
from oichokabu.inputs.errors import InputError, located
from oichokabu.inputs.typed import count
from oichokabu.strategy.actions import DRAW, MASK, Reader, facing
from oichokabu.strategy.space import Floats, Mask, Wholes

MAX_TABLES = 2**17

Observations = dict[str, Any]
# It gives observations, rewards and whether the episodes ended, and is sent the actions.
Steps = Generator[tuple[Observations, Floats, bool], Wholes, Any]


class OneSeatVectorEnv(VectorEnv[Observations, Any, Any]):
    metadata = {  # noqa: RUF012 (Gymnasium's)
        "render_modes": RENDER_MODES,
        "render_fps": 1,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(self, num_envs: int = 1, render_mode: str | None = None, **table: Any) -> None:
        with located("num_envs"):
            self.num_envs = count(num_envs, MAX_TABLES)
        self.render_mode = read_render_mode(render_mode)
        setup, self._place = one_seat(**table)
        self._setup = setup
        self._steps: Steps | None = None
        self.single_observation_space = setup.observation_space()
        self.single_action_space = setup.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        runner, starts = Runner(setup.seatings[0], 0), range(0, self.num_envs, LANES)
        self._parts = [slice(each, min(each + LANES, self.num_envs)) for each in starts]
        self._blocks = [
            SteppedLanes(runner, self._place, each.stop - each.start, setup.rounds, setup.names)
            for each in self._parts
        ]
        self._hands = min(len(runner.plan.slots.seat), setup.rules.table.columns)

    def reset(
        self, *, seed: int | None = None, options: Any = None
    ) -> tuple[Observations, dict[str, Any]]:
        if not np.all((options or {}).get("reset_mask", True)):
            raise InputError(
                "reset_mask: these tables keep in step, so they can only be reset together."
            )
        super().reset(seed=seed)
        cards = int(self.np_random.integers(2**62))
        for number, block in enumerate(self._blocks):
            block.start(cards, number)
        self._steps = self._episodes()
        return self._noted(next(self._steps))[0], {}

    def step(self, actions: Any) -> tuple[Observations, Floats, Mask, Mask, dict[str, Any]]:
        if self._steps is None:
            raise ResetNeeded("call reset before step")
        allowed = self._setup.actions.allowed(actions, self._mask)
        observations, rewards, ended = self._noted(self._steps.send(allowed))
        return (
            observations,
            rewards,
            np.full(self.num_envs, ended),
            np.zeros(self.num_envs, bool),
            {},
        )

    def render(self) -> Any:
        observations, rewards, ended = self._latest
        thirds, frames = np.concatenate([each.dealers_thirds for each in self._blocks]) * ended, []
        for at in range(self.num_envs):
            seen = {name: each[at] for name, each in observations.items()}
            words = rendered(seen, self._setup, rewards[at] if ended else None, thirds[at])
            frames.append(shown_as(self.render_mode, words))
        return tuple(frames) if self.render_mode == "ansi" else None

    def _noted(self, step: tuple[Observations, Floats, bool]) -> tuple[Observations, Floats, bool]:
        self._latest, self._mask = step, step[0][MASK].copy()
        if self.render_mode == "human":
            self.render()
        return step

    def _episodes(self) -> Steps:
        setup, rewards = self._setup, np.zeros(self.num_envs)
        while True:
            if self._place:
                yield from self._bet(rewards)
                rewards = np.zeros(self.num_envs)
            draws = yield from self._draws(rewards)
            nets, showdowns = zip(
                *(
                    block.finish(draws[part])
                    for block, part in zip(self._blocks, self._parts, strict=True)
                ),
                strict=True,
            )
            rewards = np.concatenate(nets)
            if showdowns[0] is not None:
                only_declining = setup.actions.of_draw(
                    every := np.ones(self.num_envs, bool), ~every
                )
                yield setup.observations(_joined(showdowns), only_declining), rewards, True
                rewards = np.zeros(self.num_envs)

    def _bet(self, rewards: Floats) -> Steps:
        read = _joined([each.bet_turn().fields for each in self._blocks])
        actions = self._setup.actions
        mask = actions.of_bet(_backed(read))
        columns, stakes = actions.bets((yield self._setup.observations(read, mask), rewards, False))
        for block, part in zip(self._blocks, self._parts, strict=True):
            block.bet(columns[part], stakes[part])

    def _draws(self, rewards: Floats) -> Steps:
        """It returns them by [table, column], or with one column for all."""
        turns: list[Turn] = [each.draw_turn() for each in self._blocks]
        setup, read = self._setup, _joined([each.fields for each in turns])
        may_stand, may_draw = (np.concatenate([each[at] for each in turns]) for at in (1, 2))
        if self._place or setup.rules.dealer.showdown == "together":
            actions = yield (
                setup.observations(read, setup.actions.of_draw(may_stand, may_draw)),
                rewards,
                False,
            )
            return (actions == DRAW)[:, None]
        waiting, tables = _backed(read), np.arange(self.num_envs)
        draws = np.zeros_like(waiting)
        for _ in range(self._hands):
            at, asked = waiting.argmax(axis=1), waiting.any(axis=1)
            mask = setup.actions.of_draw(may_stand | ~asked, may_draw & asked)
            column = (at + 1) * asked
            actions = yield setup.observations(facing(read, column.copy), mask), rewards, False
            draws[tables, at] |= actions == DRAW
            waiting[tables, at], rewards = False, np.zeros(self.num_envs)
        return draws


def _backed(read: Reader) -> Mask:
    return np.asarray(np.einsum("rpc->rc", read("stakes")) > 0)


def _joined(blocks: Sequence[dict[str, Any]]) -> Reader:
    def read(name: str) -> Any:
        first = blocks[0][name]
        alike = len(blocks) == 1 or not np.ndim(first)
        return first if alike else np.concatenate([each[name] for each in blocks])

    return read
