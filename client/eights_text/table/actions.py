"""What one person may do at a table now, and why they may not do the rest.

The page draws this list as buttons. The terminal draws it as help, completion, refusals and the
line that says what to type next. To add an action, write one `@_action` function here, and give
the terminal a command of the same name. The server still checks every request.
"""

from collections.abc import Callable, Iterator

from msgspec import Struct, structs

from eights_protocol.language import tr
from eights_protocol.messages import requests
from eights_protocol.messages.progress import Progress
from eights_protocol.messages.replies import Claim, TableInfo
from eights_protocol.messages.requests import Request
from eights_protocol.names import level_name
from eights_protocol.text import listed
from eights_text.match.scores import finished_hands
from eights_text.player_names import PlayerNames
from eights_text.table import waiting
from eights_text.table.waiting import is_host


class Action(Struct, frozen=True):
    label: str = ""
    requests: tuple[Request, ...] = ()
    about: str | None = None  # The name of the person whom it concerns.
    question: str = ""  # The person must confirm this before the requests are sent.
    is_next_step: bool = False  # It is what this person most likely wants to do now.
    why_not: str = ""  # Empty if it can be done.
    is_ruled_out: bool = False  # This person's role or the state of the match forbids its kind.
    name: str = ""  # Of its kind. The terminal's command has the same name.


_Condition = Callable[[TableInfo], str]  # Says what stands in the way, or nothing.
_Choices = Callable[[TableInfo, Progress | None], Iterator[Action]]
_KINDS: dict[str, tuple[tuple[_Condition, ...], _Choices, str]] = {}
_CONDITIONS: set[_Condition] = set()


def actions_at(table: TableInfo, progress: Progress | None) -> list[Action]:
    """At least one action of every kind, in the order in which to offer them."""
    actions = []
    for name, (needs, choices, otherwise) in _KINDS.items():
        if why_not := next(filter(None, (need(table) for need in needs)), ""):
            actions.append(Action(name=name, why_not=why_not, is_ruled_out=True))
            continue
        found = [structs.replace(each, name=name) for each in choices(table, progress)]
        if otherwise and not possible(found):
            actions.append(Action(name=name, why_not=otherwise))
        actions += found
    return actions


def possible_at(table: TableInfo, progress: Progress | None) -> list[Action]:
    """Only those that can be done, which is much quicker than giving reasons for the rest."""
    met = {need for need in _CONDITIONS if not need(table)}
    return [
        structs.replace(action, name=name)
        for name, (needs, choices, _) in _KINDS.items()
        if met.issuperset(needs)
        for action in choices(table, progress)
        if not action.why_not
    ]


def possible(actions: list[Action], name: str | None = None) -> list[Action]:
    """Those that can be done, of one kind or of all."""
    return [each for each in actions if not each.why_not and name in (None, each.name)]


def question_before_change(table: TableInfo | None, progress: Progress | None, code: str) -> str:
    """What to confirm before going to the table with that code, or with "" to a new one."""
    if table is None or table.code == code.strip().upper():
        return ""
    return next(_leave(table, progress)).question


def _action(name: str, *needs: _Condition, otherwise: str = "") -> Callable[[_Choices], _Choices]:
    """Declare a kind. `otherwise` is why not, if its function yields nothing possible."""

    def register(choices: _Choices) -> _Choices:
        _KINDS[name] = needs, choices, otherwise
        _CONDITIONS.update(needs)
        return choices

    return register


# The conditions.


def seated(table: TableInfo) -> str:
    return tr("you are only watching") if table.seat is None else ""


def _unseated(table: TableInfo) -> str:
    return "" if table.seat is None else tr("you have a seat at table {code}", code=table.code)


def in_match(table: TableInfo) -> str:
    reasons = {"waiting": tr("the match has not started"), "over": tr("the match is over")}
    return reasons.get(table.state, "")


def _between_matches(table: TableInfo) -> str:
    return tr("a match is running; finish it or stop it first") if table.state == "playing" else ""


def _hosting(table: TableInfo) -> str:
    if table.host is None:
        return tr("only a host can do that")
    if is_host(table):
        return ""
    return tr("only the host, {name}, can do that", name=PlayerNames.at(table).of(table.host))


def _paused(table: TableInfo) -> str:
    return "" if table.paused else tr("the match is not paused")


def _not_paused(table: TableInfo) -> str:
    return tr("the match is paused already") if table.paused else ""


def _hints_on(table: TableInfo) -> str:
    return "" if table.hints else tr("the host has turned hints off")


def _anyone_kept_out(table: TableInfo) -> str:
    return "" if table.asking or table.barred else tr("nobody is being kept out")


def _anyone_asking(table: TableInfo) -> str:
    return "" if table.asking else tr("nobody asks to come in")


# Playing.


@_action("hint", seated, in_match, _hints_on)
def _hint(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    is_on_turn = progress and progress.legal and not table.paused
    why_not = "" if is_on_turn else tr("a hint is for your own turn")
    yield Action(tr("Hint", context="button"), (requests.AskHint(),), why_not=why_not)


@_action("resume", seated, in_match, _paused)
def _resume(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    """Any player may, and it is their next step if the host is not there to do it."""
    is_due = is_host(table) or table.host is None or table.players[table.host].is_away
    yield Action(tr("Resume", context="button"), (requests.Resume(),), is_next_step=is_due)


@_action("go on", seated, in_match, otherwise=tr("no deal is waiting for you"))
def _go_on(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    if table.seat in waiting.reading_seats(table):
        yield Action(tr("Next hand"), (requests.GoOn(),), is_next_step=True)


@_action("review", otherwise=tr("no hand has been finished yet"))
def _review(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    is_latest_match_known = progress is not None or table.state == "playing"
    earlier_matches = table.match - 1 if is_latest_match_known else table.match
    if earlier_matches or finished_hands(progress):
        yield Action(tr("Review my play"), (requests.AskReview(),))


# Taking part in the next match.


@_action("join", _unseated, otherwise=tr("you are in line already"))
def _join(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    if table.place is None:
        label = (
            tr("Sit down", context="button") if table.next_deal.free_seats else tr("Get in line")
        )
        yield Action(label, (requests.Join(table.code, wait=True),), is_next_step=True)


@_action("take over", otherwise=tr("that is for those in line when the players have gone"))
def _take_over(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    if table.deserted and table.place is not None:
        question = tr("End their match for good, and sit down?") if table.state == "playing" else ""
        request = requests.TakeOver()
        yield Action(tr("Take the table over"), (request,), question=question, is_next_step=True)


@_action("ready", otherwise=tr("you are ready already"))
def _ready(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    if waiting.own_intent(table) != "ready":
        is_due = _waits_for_host(table)
        label = tr("I'm ready") if is_due else tr("Ready for the next match")
        yield Action(label, (requests.Ready(),), is_next_step=is_due)


@_action("sit out", otherwise=tr("you are sitting the next match out already"))
def _sit_out(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    if waiting.own_intent(table) != "sitting_out":
        # Translators: You stay at the table, but do not play the next match.
        yield Action(tr("Sit one out"), (requests.SitOut(),), is_next_step=_waits_for_host(table))


def _waits_for_host(table: TableInfo) -> bool:
    has_place = table.seat is not None or table.place is not None
    return has_place and table.state != "playing" and not (is_host(table) or table.deserted)


# Knowing someone again.


def _claims_to_judge(table: TableInfo) -> list[Claim]:
    if table.seat is not None:
        own = table.players[table.seat].name
    elif table.place is not None:
        own = table.line[table.place].name
    else:
        return []
    return [claim for claim in table.claims if claim.name != own and claim.judge in (None, own)]


def _anyone_to_confirm(table: TableInfo) -> str:
    return "" if _claims_to_judge(table) else tr("nobody waits for you to confirm who they are")


@_action("confirm", _anyone_to_confirm)
def _confirm(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    for claim in _claims_to_judge(table):
        yield Action(
            tr("It is {name}", name=claim.known_as),
            (requests.Confirm(claim.name, yes=True),),
            claim.name,
        )


@_action("deny", _anyone_to_confirm)
def _deny(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    for claim in _claims_to_judge(table):
        yield Action(tr("Someone else"), (requests.Confirm(claim.name, yes=False),), claim.name)


# Hosting.


@_action("start", _hosting, _between_matches)
def _start(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    """The first leaves out those who are away, and any second deals them in."""
    deal, label = (
        table.next_deal,
        tr("Rematch", context="button") if table.state == "over" else tr("Deal", context="button"),
    )
    if away := waiting.away_at_deal(table):
        label = tr("Deal without {names}", names=listed(away))
    yield Action(label, (requests.Start(),), is_next_step=True, why_not=deal.refusal or "")
    if deal.with_away:
        # Translators: A button that starts the match with these players, who are away.
        label = tr("Deal {names} in", names=listed(deal.with_away))
        yield Action(label, (requests.Start(with_away=True),), is_next_step=True)


@_action("add", _hosting, _between_matches)
def _add(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    """One for each level, and one that fills the table up and deals."""
    free, missing = table.next_deal.free_seats, waiting.missing_players(table)
    why_not = "" if free else tr("every seat is taken, or kept for someone in line")
    for level in requests.BOT_LEVELS:
        yield Action(level_name(level), (requests.AddBot(level),), why_not=why_not)
    if 0 < missing <= free:
        label = tr("Play with a house bot", "Play with {count} house bots", count=missing)
        bots = [requests.AddBot("normal")] * missing
        yield Action(label, (*bots, requests.Start()), is_next_step=True)


@_action("set", _hosting)
def _set(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    """The request is made from what the host types."""
    yield Action(tr("Rules and settings"))


@_action("swap", _hosting, _between_matches, otherwise=tr("you are alone here"))
def _swap(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    for seat, player in enumerate(table.players):
        if seat and not player.left:
            # Translators: It moves a player one seat up the list.
            yield Action(
                tr("Move up", context="button"), (swap_seats(table, seat - 1, seat),), player.name
            )


def swap_seats(table: TableInfo, first: int, second: int) -> requests.Arrange:
    order = list(range(len(table.players)))
    order[first], order[second] = second, first
    return requests.Arrange(order)


@_action("host", _hosting, otherwise=tr("no other player is here"))
def _host(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    for seat, player in enumerate(table.players):
        if seat == table.seat:
            yield Action(about=player.name, why_not=tr("you are the host already"))
        elif player.owned:
            why_not = tr("{name} is away", name=player.name) if player.is_away else ""
            request = requests.MakeHost(player.name)
            label = tr("Let them act as the host") if table.acting_for else tr("Make host")
            yield Action(label, (request,), player.name, why_not=why_not)


@_action("standin", seated, in_match, otherwise=tr("nobody needs a stand-in"))
def _stand_in(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    absent, turn = waiting.absent_seats(table), progress.position.turn if progress else None
    for seat, player in enumerate(table.players):
        yield Action(
            tr("Bring in a stand-in"),
            (requests.StandIn(player.name),),
            player.name,
            is_next_step=seat == turn,
            why_not="" if seat in absent else tr("{name} needs no stand-in", name=player.name),
        )


@_action(
    "give",
    _hosting,
    in_match,
    otherwise=tr(
        "that takes a person who is watching, and the seat of a house bot or of someone away"
    ),
)
def _give(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    promised = {each.name: each.promised_seat for each in table.line}
    takers = [name for name in table.watchers if name not in table.screens]
    for seat, player in enumerate(table.players):
        if not player.out and (not player.owned or player.is_away):
            for name in (name for name in takers if promised.get(name) != seat):
                yield Action(
                    tr("Give {name}'s seat", name=player.name),
                    (requests.GiveSeat(seat, name),),
                    name,
                )


@_action("remove", _hosting, otherwise=tr("there is nobody whom you could remove"))
def _remove(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    def remove(name: str, *, is_person: bool = True, why_not: str = "") -> Action:
        question = (
            tr("Remove {name}? They stay out until you let them in.", name=name)
            if is_person
            else ""
        )
        if name == table.acting_for:
            why_not = tr("{name} is the host, and can't be removed", name=name)
        return Action(
            tr("Remove", context="button"),
            (requests.Remove(name),),
            name,
            question,
            why_not=why_not,
        )

    for seat, player in enumerate(table.players):
        if seat == table.seat:
            yield remove(player.name, why_not=tr("you can't remove yourself; leave instead"))
        elif not (player.owned or player.left) and table.state == "playing":
            yield remove(player.name, why_not=tr("a house bot stays to the end of the match"))
        elif not player.left:
            yield remove(player.name, is_person=player.owned)
    yield from map(remove, dict.fromkeys([*table.watchers, *(each.name for each in table.line)]))


@_action("admit", _hosting, _anyone_kept_out)
def _admit(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    for name in (*table.asking, *table.barred):
        yield Action(tr("Let in", context="button"), (requests.Admit(name),), name)


@_action("refuse", _hosting, _anyone_asking)
def _refuse(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    for name in table.asking:
        yield Action(tr("Say no", context="button"), (requests.TurnAway(name),), name)


@_action("split", _hosting, otherwise=tr("too few people are free to go to a second table"))
def _split(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    if table.split:
        yield Action(tr("Split into two tables"), (requests.Split(),), is_next_step=table.crowded)


@_action("pause", _hosting, in_match, _not_paused)
def _pause(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    yield Action(tr("Pause", context="button"), (requests.Pause(),))


@_action("last hand", _hosting, in_match, otherwise=tr("last hand has been called already"))
def _last_hand(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    if not table.last_hand:
        # Translators: The host announces that the match ends after this hand.
        yield Action(tr("Call last hand"), (requests.LastHand(),))


@_action("keep playing", _hosting, in_match, otherwise=tr("last hand has not been called"))
def _keep_playing(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    if table.last_hand:
        yield Action(tr("Take back last hand"), (requests.LastHand(cancel=True),))


@_action("stop", _hosting, in_match)
def _stop(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    question = tr("End the match now? The score so far decides it.")
    yield Action(tr("Stop the match"), (requests.Stop(),), question=question)


@_action("leave")
def _leave(table: TableInfo, progress: Progress | None) -> Iterator[Action]:
    others = [each for seat, each in enumerate(table.players) if each.owned and seat != table.seat]
    has_final_places = table.rules.plays_for_places and any(each.out for each in table.players)
    if not waiting.is_dealt_in(table):
        question = ""
    elif waiting.is_out(table):
        question = tr("Leave? You are out already, so you keep the result that you earned.")
    elif has_final_places and not others:
        question = tr("Leave? House bots finish this hand, and the match ends with it.")
    elif not has_final_places and all(each.out for each in others):
        question = tr("Leave? The match ends, and the score so far decides it.")
    else:
        question = tr(
            "Leave? A house bot takes your seat for good. "
            "If the others go on to finish a hand, the match counts as a loss for you."
        )
    yield Action(tr("Leave the table"), (requests.Leave(),), question=question)
