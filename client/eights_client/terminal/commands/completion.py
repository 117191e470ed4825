"""What Tab offers: only what would be accepted now."""

from collections.abc import Mapping
from typing import NamedTuple

from eights_client.terminal.commands.catalog import BY_WORD, COMMANDS
from eights_client.terminal.commands.command import Command
from eights_client.terminal.commands.dispatch import CANCEL
from eights_client.terminal.commands.playing import playable_cards, suit_words
from eights_client.terminal.scene import Scene


class Offer(NamedTuple):
    text: str
    replaces: int  # How many characters before the cursor.
    note: str


def complete(scene: Scene, line: str) -> list[Offer]:
    line = line.lstrip().removeprefix("/")
    word, space, argument = line.partition(" ")
    command = BY_WORD.get(word.lower())
    if space and command:
        is_open = command.arguments and _is_valid(command, scene)
        offers = command.arguments(scene, argument) if command.arguments and is_open else {}
        return _matching(offers, argument)
    if scene.picking:
        return _matching(suit_words() | {CANCEL: "keep the eight"}, line)
    commands = {each.name: each.summary for each in COMMANDS if _is_valid(each, scene)}
    if "start" in commands and scene.table and scene.table.state == "over":
        commands = {"rematch": commands["start"]} | commands
    cards = playable_cards(scene, line) if scene.connected else {}
    return _matching(cards | commands, line)


def _is_valid(command: Command, scene: Scene) -> bool:
    if command.obstacle(scene) or not (scene.connected or command.offline):
        return False
    return command.is_valid is None or command.is_valid(scene)


def _matching(offers: Mapping[str, str], begun: str) -> list[Offer]:
    """The offers that go on from `begun`, less the words that are already complete."""
    done = begun.rfind(" ") + 1
    return [
        Offer(text[done:], len(begun) - done, note)
        for text, note in offers.items()
        if text.lower().startswith(begun.lower())
    ]
