"""The Gymnasium environment, in which one agent plays against bots."""

from collections.abc import Sequence
from random import Random
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import Env
from numpy.typing import NDArray

from eights_arena.house_bots import Choose, HouseBot
from eights_arena.rl.encoding import Encoding, Observation
from eights_arena.rl.episode import Episode
from eights_arena.rl.rendering import RENDER_MODES, checked_render_mode, render
from eights_protocol.bot_interface import checked_move
from eights_protocol.errors import GameError
from eights_protocol.game.rules.parsing import GivenRules
from eights_protocol.game.view import View

Opponent = str | Choose  # A house level, or a bot's function.

AGENT = 0  # Its seat. The first dealer is drawn for each match, so no seat is better than another.


class GymnasiumEnv(Env[Observation, SupportsIndex]):
    """An episode is a match. `opponents` is one bot for all the other seats, or one for each."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        rules: GivenRules = "classic",
        players: int = 2,
        opponents: Opponent | Sequence[Opponent] = "easy",
        render_mode: str | None = None,
    ) -> None:
        self.encoding = Encoding(rules, players)
        self.render_mode = checked_render_mode(render_mode)
        self.action_space = self.encoding.action_space()
        self.observation_space = self.encoding.observation_space()
        if isinstance(opponents, str) or callable(opponents):
            opponents = [opponents] * (players - 1)
        if len(opponents) != players - 1:
            raise GameError(f"{len(opponents)} opponents need players={len(opponents) + 1}")
        self._opponents = [HouseBot(bot) if isinstance(bot, str) else bot for bot in opponents]
        self._rng = Random()
        self._episode = Episode(self.encoding, self._rng)
        self._is_running = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._rng = Random(self.np_random.bytes(16))
        self._is_running = False
        while not self._is_running:  # With very short hands a match can end before the agent moves.
            self._episode = Episode(self.encoding, self._rng)
            self._play_opponents()
        return self._episode.observe(AGENT), {}

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._is_running:
            raise GameError("no match is being played; call reset")
        episode = self._episode
        episode.play(self.encoding.move(action))
        self._play_opponents()
        reward = episode.rewards[AGENT] if episode.over else 0.0
        return self._episode.observe(AGENT), reward, episode.over, False, dict(episode.info)

    def view(self) -> View:
        """What the agent knows."""
        return self._episode.match.view(AGENT)

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask under the name by which sb3-contrib's MaskablePPO asks for it."""
        return self.encoding.action_mask(self.view()).astype(np.bool_)

    def render(self) -> Any:
        return render(self.view(), self.render_mode)

    def _play_opponents(self) -> None:
        episode = self._episode
        while not episode.over and episode.turn != AGENT:
            bot, view = self._opponents[episode.turn - 1], episode.match.view(episode.turn)
            if isinstance(bot, HouseBot):
                episode.play(bot(view, self._rng))
            else:
                episode.play(checked_move(f"the bot in seat {view.seat}", bot(view), view))
        self._is_running = not episode.over
        if self.render_mode == "human":
            self.render()
