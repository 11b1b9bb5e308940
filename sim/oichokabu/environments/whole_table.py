"""All the seats as a PettingZoo AEC environment, on the stepped round."""

from typing import Any

from gymnasium.utils.seeding import np_random
from pettingzoo import AECEnv

from oichokabu.environments.episode import Episode
from oichokabu.environments.rendering import rendered, shown_as
from oichokabu.environments.setup import RENDER_MODES, all_seats, read_render_mode


class TableEnv(AECEnv):  # type: ignore[misc]
    """In a round the agents are `dealer_0`, `player_1` and so on. In a match they are `seat_0`
    and so on, and an observation's `place` says who deals.
    """

    metadata = {"name": "oichokabu_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}  # noqa: RUF012

    def __init__(
        self, *, match: bool = False, render_mode: str | None = None, **table: Any
    ) -> None:
        super().__init__()
        self.render_mode, self._setup = read_render_mode(render_mode), all_seats(match, **table)
        seats = range(len(self._setup.seatings[0].players) + 1)
        self.possible_agents = [
            f"{'seat' if match else 'player' if seat else 'dealer'}_{seat}" for seat in seats
        ]
        self.observation_spaces = {
            each: self._setup.observation_space() for each in self.possible_agents
        }
        self.action_spaces = {each: self._setup.action_space() for each in self.possible_agents}
        self.np_random = np_random()[0]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        if seed is not None:
            self.np_random = np_random(seed)[0]
        self.agents = agents = self.possible_agents.copy()
        self._episode = Episode(
            self._setup, range(len(agents)), int(self.np_random.integers(2**62))
        )
        self._cumulative_rewards = dict.fromkeys(agents, 0.0)
        self.truncations = dict.fromkeys(agents, False)
        self.infos: dict[str, dict[str, Any]] = {each: {} for each in agents}
        self._skip_agent_selection = None
        self._move_on()

    def observe(self, agent: str) -> dict[str, Any]:
        return self._episode.observation(self.possible_agents.index(agent))

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._episode.act(action)
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._move_on()

    def render(self) -> str | None:
        """As the agent whose turn it is sees the table."""
        agent = self.agent_selection
        net = self._last_rewards[agent] if self._episode.table.over else None
        words = rendered(self.observe(agent), self._setup, net, self._episode.dealers_third)
        return shown_as(self.render_mode, words)

    def close(self) -> None:
        """It holds nothing that needs closing."""

    def _move_on(self) -> None:
        episode, agents = self._episode, self.possible_agents
        self.rewards = dict(zip(agents, episode.owed, strict=True))
        self._last_rewards, episode.owed = self.rewards.copy(), [0.0] * len(agents)
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(agents, episode.table.over)
        self.agent_selection = agents[0 if episode.table.over else episode.table.seat]
        if self.render_mode == "human":
            self.render()
