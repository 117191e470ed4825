"""Every command, in the order in which `help` lists them."""

from eights_protocol.game.cards import DRAW, PASS
from eights_protocol.game.rules import OPTIONS, PRESETS
from eights_protocol.language import tr
from eights_protocol.text import listed, nearest
from eights_terminal import instructions
from eights_terminal.commands import (
    hosting,
    learning,
    lobby,
    past_matches,
    playing,
    preferences,
    returning,
    set_command,
)
from eights_terminal.commands.command import (
    ActionCommand,
    Call,
    Command,
    by_word,
    in_background,
    perform,
)
from eights_terminal.commands.conditions import (
    at_table,
    drawing_the_table,
    free_to_learn,
    in_earnest,
    in_match,
    on_a_server,
    playing_solo,
    practising,
    retrying,
    reviewable,
    scored,
    seated,
    undoable,
)
from eights_terminal.console.interface import CommandError, Quit
from eights_terminal.parsing.cards import tidy
from eights_terminal.screen_state import ScreenState
from eights_text.sentences import sentence


def usable_commands(screen: ScreenState) -> dict[str, Command[Call]]:
    return {command.name: command for command in COMMANDS if not command.obstacle(screen)}


async def _help(call: Call) -> None:
    console = call.session.console
    if not call.argument:
        usable = usable_commands(call.screen).values()
        if PLAY in usable:
            _explain_moves(call)
        console.tell_definitions([command.help_row for command in usable])
        return
    word = call.argument.lower()
    command = BY_WORD.get(word)
    # `skip` is an option, and a command only in practice.
    is_topic = command is None or (command.obstacle(call.screen) and word in OPTIONS)
    if is_topic and await set_command.explain(call, word.removeprefix("set ")):
        return
    if command is None:
        guess = nearest(word, [*BY_WORD, *OPTIONS, *PRESETS])
        # Translators: {guess} is empty, or a question in brackets after a space.
        raise CommandError(
            tr(
                "there is no command, game or option {text}{guess}",
                text=repr(word[:20]),
                guess=guess,
            )
        )
    console.tell_definitions([command.help_row])
    if command is PLAY:
        _explain_moves(call)
    if command.details:
        call.tell(command.details)
    if command.aliases:
        call.tell(tr("Also typed as {words}.", words=listed(command.aliases, "or")))
    if obstacle := command.obstacle(call.screen):
        call.tell(sentence(tr("not now: {reason}", reason=obstacle)))
    if command.arguments is set_command.option_words:
        set_command.list_options(call)
    if word in OPTIONS:
        await set_command.explain(call, word)


def _explain_moves(call: Call) -> None:
    if not call.screen.plain:
        call.tell(tr("Left and Right choose a raised card, and Enter then plays it."))
    call.tell(*instructions.how_to_type(call.screen.rules))


def _help_topics(screen: ScreenState, argument: str) -> dict[str, str]:
    return {name: command.summary for name, command in usable_commands(screen).items()}


async def _quit(call: Call) -> None:
    raise Quit


PLAY = Command(
    "play",
    # Translators: Each command has a summary like this, which stands beside it in the help. This
    # one follows "play CARD".
    tr("or just {=7h} or its number; if wild, {=8s h} names hearts"),
    playing.play,
    usage="CARD",
    needs=(seated, in_match),
    arguments=playing.playable_cards,
    is_valid=lambda screen: bool(screen.playable),
    on_turn=True,
)
QUIT = Command(
    "quit",
    tr("close the game; a table keeps your seat"),
    _quit,
    aliases=("exit", ":q"),
    offline=True,
)
COMMANDS: tuple[Command[Call], ...] = (
    PLAY,
    Command(
        "draw",
        tr("take one card; Enter draws until you can play"),
        playing.draw,
        aliases=("d",),
        needs=(seated, in_match),
        is_valid=lambda screen: DRAW in screen.legal,
        on_turn=True,
    ),
    Command(
        "pass",
        tr("end your turn without playing, where the rules allow"),
        playing.pass_turn,
        aliases=("p",),
        needs=(seated, in_match),
        is_valid=lambda screen: PASS in screen.legal,
        on_turn=True,
    ),
    ActionCommand("hint", tr("a good move, and why"), in_background(playing.hint), on_turn=True),
    Command("undo", tr("take back your move"), learning.undo, needs=(undoable,), offline=True),
    Command("answer", tr("show the better move, and why"), learning.answer, needs=(retrying,)),
    Command("skip", tr("go on to the next mistake"), learning.skip, needs=(retrying,)),
    Command(
        "done",
        tr("leave this game, and go back"),
        learning.done,
        aliases=("back",),
        needs=(practising,),
    ),
    ActionCommand(
        "review",
        tr("what the coach thinks of the last hand, and why"),
        in_background(learning.review),
        usage="[WHO] [HAND]",
        details=tr(
            "As in: {=review}, {=review West}, or {=review 2} for hand 2. The coach "
            "judges each choice only by what that player could see then."
        ),
        aliases=("coach",),
        needs=(reviewable,),
        arguments=learning.reviewable,
    ),
    *past_matches.COMMANDS,
    Command(
        "hand",
        tr("the pile and your cards, in words"),
        playing.hand,
        aliases=("cards",),
        needs=(in_match,),
        offline=True,
    ),
    Command(
        "sort",
        tr("order your cards by suit, by rank or as dealt"),
        preferences.sort,
        usage="[ORDER]",
        needs=(seated,),
        arguments=preferences.choices("sort"),
        offline=True,
    ),
    Command(
        "score",
        tr("the score sheet"),
        playing.score,
        aliases=("scores", "sheet"),
        needs=(scored,),
        offline=True,
    ),
    Command("rules", tr("how this table plays"), playing.rules, needs=(at_table,), offline=True),
    Command(
        "games",
        tr("the games to choose from, such as Black Jack or Prší"),
        set_command.list_games,
        aliases=("presets",),
        needs=(in_earnest,),
        offline=True,
    ),
    Command(
        "guide",
        tr("learn the game in a guided hand of two minutes"),
        learning.guide,
        details=tr("It counts for nothing, and a solo match waits for you meanwhile."),
        aliases=("tutorial", "lesson", "learn"),
        needs=(free_to_learn,),
        offline=True,
    ),
    Command(
        "table",
        tr("who is here, and the settings"),
        lobby.table,
        aliases=("who", "players"),
        needs=(at_table,),
        offline=True,
    ),
    Command(
        "say",
        tr("talk to the table"),
        lobby.say,
        usage="TEXT",
        aliases=("chat",),
        needs=(on_a_server, at_table),
    ),
    Command(
        "name",
        tr("change your name"),
        lobby.name,
        usage="NAME",
        aliases=("nick",),
        needs=(on_a_server,),
    ),
    ActionCommand(
        "ready", tr("say that you want to play the next match"), perform, needs=(on_a_server,)
    ),
    ActionCommand(
        "take over",
        tr("sit down at a table whose players have gone"),
        perform,
        aliases=("takeover",),
        needs=(on_a_server,),
    ),
    ActionCommand(
        "sit out",
        tr("miss the next match, and get in line for the one after"),
        perform,
        aliases=("sitout", "sit-out"),
        needs=(on_a_server,),
    ),
    ActionCommand(
        "start",
        tr("deal a match or a rematch"),
        hosting.start,
        usage="[all]",
        aliases=("rematch", "deal"),
        needs=(in_earnest,),
        details=tr("It leaves out those who are away, unless you type {=start all}."),
    ),
    Command(
        "new",
        tr("another match, as in {=new black jack against 2 hard}"),
        set_command.new_match,
        usage="[RULES] [BOTS]",
        details=tr("It takes any rules that {=set} takes. What you leave out stays as it was."),
        needs=(playing_solo, at_table),
        is_valid=lambda screen: not screen.is_playing,
    ),
    ActionCommand(
        "add",
        tr("seat a house bot, from {=random} to {=expert}"),
        hosting.add,
        usage="[LEVEL]",
        aliases=("bot", "addbot", "add_bot"),
        needs=(in_earnest,),
        arguments=hosting.levels,
    ),
    ActionCommand(
        "set",
        tr("as in {=set black jack, 5 hands}; {=set} alone says more"),
        set_command.set_options,
        usage="RULES",
        needs=(in_earnest,),
        arguments=set_command.option_words,
    ),
    *returning.RULE_COMMANDS,
    *hosting.HOST_COMMANDS,
    *lobby.TABLE_COMMANDS,
    *returning.CLAIM_COMMANDS,
    *lobby.DEVICE_COMMANDS,
    Command(
        "bell",
        tr("ring when your turn comes, or not"),
        preferences.bell,
        usage="[on|off]",
        needs=(seated,),
        arguments=preferences.choices("bell"),
        offline=True,
    ),
    Command(
        "colours",
        tr("a pack with a colour for each suit, or red and black"),
        preferences.colours,
        usage="[two|four]",
        aliases=("colors", "colour", "color"),
        needs=(drawing_the_table,),
        arguments=preferences.choices("colours"),
        offline=True,
    ),
    Command(
        "mouse",
        tr("play a card by clicking it, or not"),
        preferences.mouse,
        usage="[on|off]",
        needs=(drawing_the_table,),
        arguments=preferences.choices("mouse"),
        offline=True,
    ),
    Command(
        "language",
        tr("read the game in another language"),
        preferences.language,
        usage="[LANGUAGE|auto]",
        arguments=preferences.languages,
        offline=True,
    ),
    Command(
        "help",
        tr("this list, or more about a command, game or option"),
        _help,
        usage="[TOPIC]",
        aliases=("?",),
        arguments=_help_topics,
        offline=True,
    ),
    QUIT,
)
BY_WORD: dict[str, Command[Call]] = by_word(COMMANDS)

# Answers rather than words, so `help` and completion leave them out.
EMPTY_LINE = Command("", "", playing.take_only_choice, on_turn=True)
SUIT_ANSWER = Command("", "", playing.name_suit, usage="SUIT", on_turn=True)
# `set save`, which is not only for the host.
SAVE_RULES = Command("", "", set_command.set_options, needs=(at_table,), offline=True)


def split_command(text: str) -> tuple[str, str]:
    """A line's first word, or its first two if they are a command, and the rest."""
    first, _, rest = text.partition(" ")
    second, _, after_second = rest.partition(" ")
    both = tidy(f"{first} {second}")
    return (both, after_second) if both in BY_WORD and second else (tidy(first), rest)
