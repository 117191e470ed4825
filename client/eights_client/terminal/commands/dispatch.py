"""Decides which command a line is, and runs it.

Commands match whole words only, and a line that is neither a command nor a card is never sent
anywhere, so a slip of the fingers costs nothing.
"""

from eights_client.terminal import notation
from eights_client.terminal.commands.catalog import (
    BY_WORD,
    COMMANDS,
    EMPTY_LINE,
    PICKER_ANSWER,
    PLAY,
    QUIT,
)
from eights_client.terminal.commands.command import Call, Command
from eights_client.terminal.console import Entry, Objection
from eights_client.terminal.scene import Scene
from eights_client.terminal.session import Session
from eights_client.text.english import listed, typed
from eights_protocol.game.cards import DRAW, WILD_RANK
from eights_protocol.game.options import nearest
from eights_protocol.safe_text import printable

CANCEL = "cancel"


async def obey(session: Session, entry: Entry) -> None:
    scene = session.scene
    line_before, session.last_line = session.last_line, entry.text.strip().lower()
    # A line begun for the picker stays its own: that "d" meant diamonds, and must not draw.
    command, argument = parse(scene, entry.text, was_picking=entry.begun.picking is not None)
    if command is BY_WORD["draw"] and session.last_line == "d" and _is_a_bare_eight(line_before):
        raise Objection("no eight is waiting for its suit. To draw, type draw")
    if obstacle := command.obstacle(scene):
        raise Objection(obstacle)
    if not command.offline and not session.client.connected:
        raise Objection("not connected, so that was not sent. Wait for the link, or quit")
    await command.run(Call(session, entry, argument, is_repeated=line_before == session.last_line))


def parse(scene: Scene, text: str, *, was_picking: bool = False) -> tuple[Command, str]:
    """A line's command and argument. Raises Objection if it is unclear."""
    text = printable(text).removeprefix("/").lstrip()
    word, _, argument = text.partition(" ")
    word = notation.tidy(word)
    is_answer = not text or notation.read_suit(text) or text.isdecimal()
    if notation.tidy(text) == CANCEL or (is_answer and (scene.picking or was_picking)):
        return PICKER_ANSWER, text
    if not text:
        return EMPTY_LINE, ""
    # "d 7" is a card, although "d" draws; but "d 2" may well be meant to draw two.
    if word == "d" and argument.isdecimal() and DRAW in scene.legal:
        raise Objection(f"do you mean to draw, or to play {argument}♦? Type draw or {argument}d")
    if (command := BY_WORD.get(word)) and not notation.read_card(text):
        if argument and not command.usage:
            raise Objection(_takes_nothing(scene, command))
        return command, argument
    if scene.table is None and text.upper() in (listing.code for listing in scene.listings):
        return BY_WORD["join"], text
    if notation.is_about_a_card(text):
        _rule_out_commands(scene, notation.tidy(text))
        return PLAY, text
    raise Objection(_unknown(scene, word))


def waits_for_turn(scene: Scene, text: str) -> bool:
    """Whether a script's line is held until the user's turn."""
    try:
        command, _ = parse(scene, text)
    except Objection:
        return scene.solo
    if command is QUIT:
        # Without pauses the bots' moves are as good as made, and the output should not vary.
        return scene.solo and scene.table is not None and not scene.table.pace
    if command is EMPTY_LINE:
        return scene.is_playing
    return scene.solo or command.on_turn


def _is_a_bare_eight(line: str) -> bool:
    choice = notation.read_card(line)
    return choice is not None and choice.card.rank == WILD_RANK and not choice.named


def _usable(scene: Scene) -> list[str]:
    return [command.name for command in COMMANDS if not command.obstacle(scene)]


def _rule_out_commands(scene: Scene, text: str) -> None:
    """Asks, since "ha" is the ace of hearts or `hand` cut short, and "q" a queen or `quit`."""
    words = [name for name in (*_usable(scene), CANCEL) if name.startswith(text)]
    choice = notation.read_card(text)
    if not words or (choice and text == typed(choice.card)):
        return
    if choice and choice.card in scene.playable:
        words.insert(0, f"{typed(choice.card)} ({choice.card.label})")
    elif not choice:
        half = text.upper()
        cards = dict.fromkeys(card for card in scene.playable if half in (card.rank, card.suit))
        words[:0] = [f"{typed(card)} ({card.label})" for card in cards]
    raise Objection(f"do you mean {listed(words, 'or')}? Type it in full")


def _takes_nothing(scene: Scene, command: Command) -> str:
    if command.name == "rules" and scene.is_host:
        return "to change the rules, use set, as in: set hollywood"
    return f"type {command.name} with nothing after it"


def _unknown(scene: Scene, word: str) -> str:
    if scene.picking:
        return f"which suit does {scene.picking.label} name? Type c, d, h or s; or cancel"
    usable = _usable(scene)
    begun = [name for name in usable if name.startswith(word)]
    guess = f" (did you mean {listed(begun, 'or')}?)" if begun else nearest(word, usable)
    if notation.is_about_a_card(word) and scene.is_playing:
        problem = "that is not one card; type one like 7h, or 8s h for an eight"
    else:
        problem = f"there is no command{' or card' * scene.is_playing} {word[:20]!r}{guess}"
    chat = ", or say and a message to chat" if "say" in usable else ""
    return f"{problem}. Type help for the commands{chat}"
