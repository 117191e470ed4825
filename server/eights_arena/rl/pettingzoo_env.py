"""The PettingZoo environment, in which every seat is an agent."""

from operator import index
from random import Random
from typing import Any, SupportsIndex

from gymnasium.spaces import Space
from pettingzoo import AECEnv

from eights_arena.rl.encoding import Encoding, Observation
from eights_arena.rl.episode import Episode
from eights_arena.rl.rendering import RENDER_MODES, checked_render_mode, render
from eights_protocol.errors import GameError
from eights_protocol.game.rules.parsing import GivenRules
from eights_protocol.game.view import View


class PettingZooEnv(AECEnv[str, Observation, SupportsIndex | None]):
    """An episode is a match, and `player_0` has seat 0."""

    metadata = {  # noqa: RUF012
        "name": "crazy_eights_v0",
        "render_modes": RENDER_MODES,
        "is_parallelizable": False,
    }

    def __init__(
        self, rules: GivenRules = "classic", players: int = 2, render_mode: str | None = None
    ) -> None:
        self.encoding = Encoding(rules, players)
        self.render_mode = checked_render_mode(render_mode)
        self._seats = {f"player_{seat}": seat for seat in range(players)}
        self.possible_agents = list(self._seats)
        self.action_spaces = {agent: self.encoding.action_space() for agent in self._seats}
        self.observation_spaces = {
            agent: self.encoding.observation_space() for agent in self._seats
        }
        self._rng = Random()
        self._begin()

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = Random(index(seed))
        self._begin()
        self._show()

    def view(self, agent: str) -> View:
        """What the agent knows, so that an ordinary bot can play for it."""
        return self._episode.match.view(self._seats[agent])

    def observe(self, agent: str) -> Observation:
        return self._episode.observe(self._seats[agent])

    def step(self, action: SupportsIndex | None) -> None:
        episode = self._episode
        if not self.agents:
            raise GameError("the match is over; call reset")
        if episode.over:
            self._was_dead_step(action)
            return
        if action is None:
            raise GameError(f"{self.agent_selection} must act, as the match is not over")
        episode.play(self.encoding.move(action))
        self.agent_selection = self.possible_agents[episode.turn]
        if episode.over:
            self.rewards = dict(zip(self.agents, episode.rewards, strict=True))
            self._accumulate_rewards()
            self.terminations = dict.fromkeys(self.agents, True)
            self.infos = {agent: dict(episode.info) for agent in self.agents}
        self._show()

    def render(self) -> Any:
        return render(self.view(self.agent_selection), self.render_mode)

    def close(self) -> None:
        """There is nothing to release, but PettingZoo asks for this wherever there is `render`."""

    def _begin(self) -> None:
        self._episode = Episode(self.encoding, self._rng)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[self._episode.turn]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()
