"""The commands for coming back another day: saying who you are, and using your rules again."""

from pathlib import Path

from eights_client.data_folder import read_saved, save
from eights_protocol.game.rules.parsing import rules_title
from eights_protocol.language import tr
from eights_protocol.messages.replies import KeptRules, NamedRules
from eights_protocol.rule_names import LAST, name_to_keep, rules_called
from eights_protocol.text import listed
from eights_terminal.commands import hosting
from eights_terminal.commands.command import ActionCommand, Call, Command
from eights_terminal.commands.conditions import at_table, in_earnest, on_a_server
from eights_terminal.console.interface import CommandError
from eights_terminal.preferences import last_game
from eights_terminal.screen_state import ScreenState
from eights_text.table.actions import possible

SOLO_FILE = "kept_rules.json"  # A solo game's server lasts no longer than the game.


def _asked(screen: ScreenState) -> str | None:
    return None if screen.is_asked_who else tr("nothing has been asked. To chat, type {=say} first")


async def _answer(call: Call) -> None:
    await call.session.client.claim(call.command == "yes")


async def _judge(call: Call) -> None:
    """With no name, it is for the one person whom the user saw asking."""
    offered, seen = possible(call.screen.actions, call.command), call.typed.at_first_key
    if not call.argument and len(offered) == 1 and offered == possible(seen.actions, call.command):
        await call.send(offered[0])
    else:
        await hosting.for_someone(call)


async def _use(call: Call) -> None:
    kept, name = await _kept(call), _name(call)
    if name and name.casefold() != LAST:
        rules = rules_called(kept.named, name).rules
    elif kept.last:
        rules = kept.last
    elif kept.named:
        raise CommandError(
            tr(
                "which rules? Type {=use} {names}",
                names=listed([each.name for each in kept.named], "or"),
            )
        )
    else:
        raise CommandError(
            tr("you have no earlier rules here. To keep these, type {=keep} and a name")
        )
    if rules == call.table.rules:
        call.tell(tr("That is how it is set already."))
    else:
        await call.session.client.configure(rules)


async def _keep(call: Call) -> None:
    kept = await _kept(call)
    if not call.argument:
        rows = [(LAST, kept.last)] if kept.last else []
        rows += [(each.name, each.rules) for each in kept.named]
        call.session.console.tell_definitions([(n, rules_title(r)) for n, r in rows])
        call.tell(
            tr(
                "Type {=keep} and a name to keep this table's rules, and {=use} or "
                "{=forget} with it."
            )
        )
        return
    name, rules = name_to_keep(kept.named, _name(call)), call.table.rules
    others = [each for each in kept.named if each.name.casefold() != name.casefold()]
    if any(each.rules != rules for each in kept.named if each not in others):
        # Translators: Use your own word for yes, which is understood when it is typed.
        call.confirm(tr("You keep other rules as {name}. To replace them, type yes.", name=name))
    if call.screen.solo:
        save(_solo_folder(call) / SOLO_FILE, KeptRules(None, (NamedRules(name, rules), *others)))
    else:
        await call.session.client.keep_rules(name)
    call.tell(tr("These rules are kept. To have them again, type {=use} {name}", name=name))


async def _forget(call: Call) -> None:
    if not call.argument:
        raise CommandError(tr("forget which rules? Type {=keep} to list them"))
    kept = (await _kept(call)).named
    gone = rules_called(kept, _name(call))
    if call.screen.solo:
        others = tuple(each for each in kept if each is not gone)
        save(_solo_folder(call) / SOLO_FILE, KeptRules(None, others))
    else:
        await call.session.client.forget_rules(gone.name)
    call.tell(tr("The rules called {name} are forgotten.", name=gone.name))


def _name(call: Call) -> str:
    return call.argument.strip('"')


async def _kept(call: Call) -> KeptRules:
    if call.screen.solo:
        folder = _solo_folder(call)
        kept = read_saved(folder / SOLO_FILE, KeptRules)
        return KeptRules(last_game(folder).rules, kept.named if kept else ())
    return await call.session.client.kept_rules()


def _solo_folder(call: Call) -> Path:
    if call.screen.preferences_folder is None:
        raise CommandError(
            tr("a piped solo game remembers nothing; type {=set save FILE} or {=set load FILE}")
        )
    return call.screen.preferences_folder


RULE_COMMANDS: tuple[Command[Call], ...] = (
    Command(
        "use",
        tr("play by your last rules, or by some that you keep"),
        _use,
        usage="[NAME]",
        needs=(in_earnest, at_table),
    ),
    Command(
        "keep",
        tr("keep these rules under a name, or list yours"),
        _keep,
        usage="[NAME]",
        aliases=("kept",),
        needs=(in_earnest,),
        is_valid=lambda screen: not screen.is_playing,  # Then a k is more likely a king.
    ),
    Command("forget", tr("forget rules that you keep"), _forget, usage="NAME", needs=(in_earnest,)),
)
CLAIM_COMMANDS: tuple[Command[Call], ...] = (
    Command(
        "yes", tr("you are that player, on a new device"), _answer, needs=(on_a_server, _asked)
    ),
    Command("no", tr("you are someone else of that name"), _answer, needs=(on_a_server, _asked)),
    *(
        ActionCommand(
            word, summary, _judge, "[WHO]", needs=(on_a_server,), arguments=hosting.targets(word)
        )
        for word, summary in (
            ("confirm", tr("someone on a new device is who they say")),
            ("deny", tr("someone on a new device is not who they say")),
        )
    ),
)
