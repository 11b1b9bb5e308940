"""`OichoKabu-v0`: one seat's game as a Gymnasium environment, on the stepped round."""

from typing import Any

import gymnasium

from oichokabu.environments.episode import Episode
from oichokabu.environments.rendering import rendered, shown_as
from oichokabu.environments.setup import RENDER_MODES, one_seat, read_render_mode

Observation = dict[str, Any]


class OneSeatEnv(gymnasium.Env[Observation, Any]):
    """He is asked only where he has a choice. An episode that has none still takes one step."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012 (Gymnasium's)

    def __init__(self, render_mode: str | None = None, **table: Any) -> None:
        self.render_mode = read_render_mode(render_mode)
        self._setup, self._seat = one_seat(**table)
        self.observation_space = self._setup.observation_space()
        self.action_space = self._setup.action_space()
        self._last_reward: float | None = None  # once the episode is over

    def reset(
        self, *, seed: int | None = None, options: Any = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._episode = Episode(self._setup, [self._seat], int(self.np_random.integers(2**62)))
        self._last_reward = None
        return self._observed(), {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode = self._episode
        episode.act(action)
        reward, episode.owed[self._seat] = episode.owed[self._seat], 0.0
        self._last_reward = reward if episode.table.over else None
        return self._observed(), reward, episode.table.over, False, {}

    def render(self) -> Any:
        seen = self._episode.observation(self._seat)
        words = rendered(seen, self._setup, self._last_reward, self._episode.dealers_third)
        return shown_as(self.render_mode, words)

    def _observed(self) -> Observation:
        if self.render_mode == "human":
            self.render()
        return self._episode.observation(self._seat)
