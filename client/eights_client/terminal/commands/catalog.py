"""Every command, in the order in which `help` lists them."""

from eights_client.terminal import instructions
from eights_client.terminal.commands import hosting as host
from eights_client.terminal.commands import lobby, option_help, playing, table_options
from eights_client.terminal.commands.command import Call, Command
from eights_client.terminal.commands.conditions import (
    at_table,
    between_matches,
    dealt,
    hints_on,
    hosting,
    in_match,
    on_a_server,
    seated,
    unseated,
)
from eights_client.terminal.commands.option_input import find_name
from eights_client.terminal.console import CommandError, Quit
from eights_client.terminal.screen_state import ScreenState
from eights_client.text.card_display import CARD_ORDERS
from eights_client.text.english import listed, sentence
from eights_protocol.game.cards import DRAW, PASS
from eights_protocol.game.options import nearest


async def _help(call: Call) -> None:
    console = call.session.console
    if not call.argument:
        usable = [command for command in COMMANDS if not command.obstacle(call.screen)]
        if PLAY in usable:
            call.tell(*instructions.how_to_type(call.screen.rules))
        console.tell_definitions([_help_row(command) for command in usable])
        return
    word = call.argument.lower()
    if (command := BY_WORD.get(word)) is None:
        if name := find_name(word.removeprefix("set ")):
            call.tell(*option_help.explain_option(call.screen, name))
            return
        raise CommandError(f"there is no command {word[:20]!r}{nearest(word, BY_WORD)}")
    console.tell_definitions([_help_row(command)])
    if command is PLAY:
        call.tell(*instructions.how_to_type(call.screen.rules))
    if command.aliases:
        call.tell(f"Also typed as {listed(command.aliases, 'or')}.")
    if obstacle := command.obstacle(call.screen):
        call.tell(sentence(f"not now: {obstacle}"))
    if command.arguments is option_help.option_words:
        table_options.list_options(call)


def _help_row(command: Command) -> tuple[str, str]:
    return f"{command.name} {command.usage}".strip(), command.summary


def _help_topics(screen: ScreenState, argument: str) -> dict[str, str]:
    return {command.name: command.summary for command in COMMANDS if not command.obstacle(screen)}


async def _quit(call: Call) -> None:
    raise Quit


PLAY = Command(
    "play",
    "or just 7h or its number; if wild, 8s h names hearts",
    playing.play,
    usage="CARD",
    needs=(seated, in_match),
    arguments=playing.playable_cards,
    is_valid=lambda screen: bool(screen.playable),
    on_turn=True,
)
QUIT = Command(
    "quit", "close the game and keep your seat", _quit, aliases=("exit", ":q"), offline=True
)
COMMANDS = (
    PLAY,
    Command(
        "draw",
        "take one card; Enter draws until you can play",
        playing.draw,
        aliases=("d",),
        needs=(seated, in_match),
        is_valid=lambda screen: DRAW in screen.legal,
        on_turn=True,
    ),
    Command(
        "pass",
        "end your turn without playing, where the rules allow",
        playing.pass_turn,
        aliases=("p",),
        needs=(seated, in_match),
        is_valid=lambda screen: PASS in screen.legal,
        on_turn=True,
    ),
    Command(
        "hint",
        "what a house bot would do, and why",
        playing.hint,
        needs=(seated, in_match, hints_on),
        is_valid=lambda screen: bool(screen.legal),
        on_turn=True,
    ),
    Command(
        "hand",
        "the pile and your cards, in words",
        playing.hand,
        aliases=("cards",),
        needs=(in_match,),
        offline=True,
    ),
    Command(
        "sort",
        "order your cards by suit, by rank or as dealt",
        playing.sort,
        usage="[ORDER]",
        needs=(seated, in_match),
        arguments=lambda screen, argument: dict.fromkeys(CARD_ORDERS, ""),
        offline=True,
    ),
    Command(
        "score",
        "the score sheet",
        playing.score,
        aliases=("scores", "sheet"),
        needs=(dealt,),
        offline=True,
    ),
    Command("rules", "how this table plays", playing.rules, needs=(at_table,), offline=True),
    Command(
        "table",
        "who is here, and the settings",
        lobby.table,
        aliases=("who", "players"),
        needs=(at_table,),
        offline=True,
    ),
    Command(
        "say",
        "talk to the table",
        lobby.say,
        usage="TEXT",
        aliases=("chat",),
        needs=(on_a_server, at_table),
    ),
    Command(
        "name",
        "change your name",
        lobby.name,
        usage="NAME",
        aliases=("nick",),
        needs=(on_a_server,),
    ),
    Command(
        "start",
        "deal a match or a rematch",
        host.start,
        aliases=("rematch", "deal"),
        needs=(hosting, between_matches),
        is_valid=host.has_opponents,
    ),
    Command(
        "add",
        "seat a house bot, from random to expert",
        host.add,
        usage="[LEVEL]",
        aliases=("bot", "addbot", "add_bot"),
        needs=(hosting, between_matches),
        arguments=host.levels,
        is_valid=host.has_room,
    ),
    Command(
        "set",
        "change a rule, as in set wild jacks; set lists them",
        table_options.set_options,
        usage="OPTION VALUE",
        needs=(hosting,),
        arguments=option_help.option_words,
    ),
    Command(
        "swap",
        "exchange two seats; partners are 1 and 3, 2 and 4",
        host.swap,
        usage="WHO WHO",
        needs=(hosting, between_matches),
        arguments=host.swaps,
        is_valid=host.has_opponents,
    ),
    Command(
        "remove",
        "send a player, a bot or a spectator away",
        host.remove,
        usage="WHO",
        aliases=("kick",),
        needs=(hosting, host.someone_to_remove),
        arguments=host.removable,
    ),
    Command(
        "give",
        "give a house bot's seat to a spectator",
        host.give,
        usage="BOT to WHO",
        needs=(on_a_server, hosting, in_match),
        arguments=host.gifts,
        is_valid=host.has_a_gift,
    ),
    Command("stop", "end the match as the score stands", host.stop, needs=(hosting, in_match)),
    Command(
        "tables", "list the tables", lobby.tables, aliases=("list", "ls"), needs=(on_a_server,)
    ),
    Command(
        "join",
        "sit down at a table",
        lobby.join,
        usage="[CODE]",
        aliases=("sit",),
        needs=(on_a_server, unseated),
        arguments=lobby.open_codes,
    ),
    Command(
        "watch",
        "look on at a table",
        lobby.watch,
        usage="[CODE]",
        needs=(on_a_server, unseated),
        arguments=lobby.all_codes,
    ),
    Command(
        "create",
        "open a table, as in: create hollywood private",
        lobby.create,
        usage="[OPTIONS]",
        aliases=("new",),
        needs=(on_a_server, unseated),
        arguments=option_help.option_words,
    ),
    Command("leave", "give up your place for good", lobby.leave, needs=(on_a_server, at_table)),
    Command(
        "bell",
        "ring when your turn comes, or not",
        playing.bell,
        usage="[on|off]",
        needs=(seated,),
        arguments=lambda screen, argument: dict.fromkeys(("on", "off"), ""),
        offline=True,
    ),
    Command(
        "help",
        "this list, or more about one command",
        _help,
        usage="[COMMAND]",
        aliases=("?",),
        arguments=_help_topics,
        offline=True,
    ),
    QUIT,
)
BY_WORD = {word: command for command in COMMANDS for word in (command.name, *command.aliases)}

# Answers rather than words, so `help` and completion leave them out.
EMPTY_LINE = Command("", "", playing.take_only_choice, on_turn=True)
SUIT_ANSWER = Command("", "", playing.name_suit, usage="SUIT", on_turn=True)
