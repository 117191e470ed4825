"""Every screen and sheet of the page: how to stage it, and what must be seen on it."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from msgspec import structs

from eights_protocol.game.rules import Rules
from eights_protocol.game.rules.parsing import apply_options
from eights_protocol.game.rules.presets import DECLARED_PRESETS
from eights_protocol.messages.replies import (
    AreYou,
    Device,
    KeptRules,
    Listing,
    NamedRules,
    PastMatch,
    PastMatches,
    Standing,
    Standings,
    Tables,
    Waiter,
)
from eights_protocol.messages.requests import AskStandings
from eights_text.devices import describe_device
from eights_text.guide import OFFER
from eights_web.channel import WrongInvitation
from eights_web.page_replays import past_matches_view
from eights_web.views.card_rules import card_form
from eights_web.views.guide import ReplayedGuide
from eights_web.views.parts import refusal_view
from eights_web.views.replay import Reel, Replay
from eights_web.views.returning import own_question_view
from eights_web.views.review import review_view
from eights_web.views.rules import games_view
from eights_web.views.scores import standings_view
from eights_web.views.table import lobby_view
from tests.client.positions import LaidOutHand, table_of
from tests.support.endings import end_of
from tests.support.made_up_review import REVIEW
from tests.support.replays import random_record

SEATS = (2, 4, 8)
NAMES = ("Ada", "Christopher", "Christina", "Bo", "Grandma Josephine", "🇳🇴 Åse", "דוד", "West")
SAME_IN_ANY_LANGUAGE = (
    *NAMES,
    "Ann",
    "KQZT",
    "MRWD",
    "local",
    *(each.title for each in DECLARED_PRESETS.values()),
)
HELD = ("9H 9D 9C", "KS QS JS 7S 6S", "3C", "TD 5D 4D 3D 2D AD 7D", "6C 7C", "KC QC", "JC TC 4C")
MANY = " ".join(rank + suit for suit in "CDS" for rank in "A2345679TJQK") + " KH"


def hand(seats, held, **rules):
    return LaidOutHand(held, *HELD[: seats - 1], names=NAMES, **rules)


def waiting(seats):
    return table_of(NAMES[:seats], {"preset": "black-jack"}, state="waiting", match=0), None


def crowded(seats):
    line = tuple(Waiter(name, present=True) for name in NAMES[3:5])
    others = {"line": line, "watchers": NAMES[5:6], "asking": NAMES[6:7], "barred": NAMES[7:]}
    return table_of(NAMES[:3], state="waiting", match=0, **others), None


def playing(seats, held="2H 8C JD QH 5S 7C KS"):
    """With a clock, many special cards, and someone away."""
    game = hand(seats, held, preset="black-jack", target=100)
    *present, last = game.table.players
    players = (*present, structs.replace(last, present=False))
    table = structs.replace(game.table, players=players, turn_clock=30)
    return table, structs.replace(game.progress, table=table, time_left=30)


def calling(seats):
    game = hand(seats, "8C 5S", last_card_call=2)
    table = structs.replace(game.table, turn_clock=30)
    return table, structs.replace(game.progress, table=table, time_left=30)


@cache
def recorded(seats, most_hands=4, **options):
    return random_record(apply_options(options), NAMES[:seats], most_hands=most_hands)


def ended(stops=True, **options):
    return lambda seats: end_of(recorded(seats, **options), 0, stops=stops)


def watching(side):
    def messages(seats):
        replay, reel = Replay(recorded(seats)), Reel(side, 1, 0)
        frames = {"number": 1, "name": str(reel), "frames": replay.job(reel, "suit")()}
        return {"replay": replay.view(side)}, {"reel": frames}

    return messages


def past_matches(seats):
    match = PastMatch(
        1, 9000, "hollywood", "hollywood", NAMES[:seats], (1,), 0, (1,), (0,) * seats, 12
    )
    return [{"past_matches": past_matches_view(PastMatches((match,) * 3, 1), None)}]


def lobby(seats):
    tables = (
        Listing("KQZT", "playing", "pesten", NAMES[:seats], seats=8, open=False),
        Listing("MRWD", "waiting", "classic", NAMES[:2], seats=8, open=True),
    )
    return [{"table": None, "lobby": lobby_view(Tables(tables, 2), None, is_screen=False)}]


def standings(seats):
    rows = tuple(Standing(name, 120, 45, 12.5, True, name == "Ada") for name in NAMES[:seats])
    return [{"standings": standings_view(AskStandings(), Standings(rows, seats, 120))}]


def kept_games(seats):
    rules = Rules(jokers=2)
    return [{"games": games_view(Rules(), KeptRules(rules, (NamedRules("Bo", rules),)))}]


def devices(seats):
    found = Device("browser", True, None, 0), Device("terminal", False, 200_000, 4000)
    return [{"devices": [*map(describe_device, found)]}]


def refused(**changes):
    return lambda seats: [{"refused": refusal_view(WrongInvitation()) | changes}]


class Screen(NamedTuple):
    """Each list holds selectors. Everything that one matches is checked, and something must."""

    stage: Callable  # From a number of seats to a table, and its progress if it has a match.
    for_all: tuple = ()
    for_players: tuple = ()
    in_reach: tuple = ()  # A player may have to scroll to these. On a TV nobody can.
    for_tv: tuple | None = ()  # None if a TV never shows this screen.
    seats: tuple = SEATS  # Fewer, if they change nothing on this screen.
    taps: tuple = ()  # What leads to it from the staged state.
    answers: Callable = lambda seats: ()  # From a number of seats to what the taps are sent back.

    def wanted(self):
        """What must be in view and in reach, by whether the page is a table screen."""
        wanted = {False: (self.for_all + self.for_players, self.in_reach)}
        if self.for_tv is not None:
            wanted[True] = (self.for_all + self.in_reach + self.for_tv, ())
        return wanted


TABLE = ("#seats .name", "#seats .score", "#seats .figure", "#seats .count", "#stock", "#pile")
TURN = ("#prompt", "#clock", "#hand .card", "#own .figure", "#reactions button", "#open-menu")
INVITATION = ("#side .qr", "#side .link span")
HOLLYWOOD = {"preset": "hollywood", "games": 5, "target": 60, "most_hands": 30}
SCORES = ("#result tbody bdi", "#result tbody td:last-child")
VIEWER = (
    "#replay :is(header button, select, input)",
    "#replay-keys > *",
    "#replay-where",
    "#pile",
)


def replay_screen(side, cards):
    parts, taps = (*VIEWER, "#seats .name", cards), ("[data-key=replay]",)
    return Screen(ended(target=5000), parts, for_tv=None, taps=taps, answers=watching(side))


def small_screen(stage, taps, *in_reach, seats=(), **more):
    """One that only players see. Without `seats`, the made-up language is test enough."""
    return Screen(stage, in_reach=in_reach, for_tv=None, seats=seats, taps=taps, **more)


SCREENS = {
    "the lobby": Screen(
        waiting,
        in_reach=("#lobby h3", "#lobby .who > span", "#lobby button", "#lobby input", "#lobby .qr"),
        seats=(8,),
        answers=lobby,
    ),
    "waiting": Screen(
        waiting,
        for_players=("#room footer button", "#subheading"),
        in_reach=(
            "#room .qr",
            "#room .portrait",
            "#room .person bdi",
            "#game .card-row + span",
            "#game p",
        ),
    ),
    **{
        sheet: Screen(
            waiting,
            for_players=seen,
            in_reach=in_reach,
            for_tv=None,
            seats=(8,),
            taps=(f"[data-opens={sheet}]",),
        )
        for sheet, seen, in_reach in (
            ("house", ("#house h2",), ("#ranks button", "#rule-groups button", "#house-done")),
            ("settings", ("#settings h2",), ("#setting-list button", "#setting-list label")),
            ("rules", ("#rules h2",), ("#specials li", "#rules summary")),
            ("menu", ("#menu .language",), ("#menu .sheet button:not([hidden])",)),
        )
    },
    "games": small_screen(
        waiting,
        ("[data-opens=games]",),
        ".game bdi",
        ".game > span:last-child",
        ".game + button",
        answers=kept_games,
        seats=(8,),
    ),
    "the invitation": small_screen(waiting, ("[data-opens=invite]",), "#invite :is(.qr, .link)"),
    "the chat": small_screen(waiting, ("#open-talk",), "#talk :is(.line, form > *)"),
    "linking": small_screen(waiting, ("#open-link",), "#link :is(h2, p, button, input)"),
    "a card's rules": small_screen(
        waiting,
        ("#ranks [data-key='2']",),
        "#card-form button",
        answers=lambda seats: [{"card_form": card_form(Rules(specials=True, jokers=2), "2")}],
    ),
    "the people": small_screen(crowded, ("#open-people",), "#people :is(h2, button)"),
    "a person": small_screen(crowded, ("#room [data-key=Christopher]",), "#person button"),
    "a bot's level": small_screen(crowded, ("#room [data-key='add a bot']",), "#bots button"),
    "a question": small_screen(
        playing, ("#menu-buttons button:last-child",), "#question :is(h2, button)"
    ),
    "devices": small_screen(
        waiting, ("#open-devices",), "#devices :is(li, button)", answers=devices
    ),
    "other tables": small_screen(
        waiting,
        ("#open-tables",),
        "#tables :is(.who, button, input)",
        answers=lambda seats: [{"lobby": lobby(seats)[0]["lobby"]}],
    ),
    "the offer": small_screen(
        waiting, (), answers=lambda seats: [{"guide_offer": OFFER}], for_players=("#offer > *",)
    ),
    "who is who": small_screen(
        waiting,
        (),
        answers=lambda seats: [{"are_you": own_question_view(AreYou("Ada", "asked"))}],
        for_players=("#who > *", "#room footer button"),
    ),
    "play": Screen(
        playing,
        (*TABLE, "#seats .status"),
        (*TURN, "#hint"),
        for_tv=(*INVITATION, "#side td", "#side-rules .card-row + span"),
    ),
    "27 cards": Screen(lambda seats: playing(seats, MANY[-80:]), TABLE, TURN, for_tv=None),
    "naming a suit": Screen(
        calling,
        for_players=(".way", "#keep-card", "#call", "#call-advice", "#clock", "#hand .card"),
        for_tv=None,
        taps=("[data-card='8C']",),
    ),
    "a hand's result": Screen(
        ended(stops=False, target=5000),
        ("#result header .line", ".winning-card", "#result tbody tr:first-child td:last-child"),
        ("#result footer button",),
        (*SCORES, ".cards-left"),
        INVITATION,
    ),
    "a match's end": Screen(
        ended(target=5000),
        ("#result header .line", ".podium bdi", ".podium .step"),
        ("#result footer button",),
        (*SCORES, ".plot"),
    ),
    "a Hollywood match's end": Screen(
        ended(**HOLLYWOOD), in_reach=("#result .wide tr", "#result .faint", ".plot")
    ),
    "the score sheet": Screen(
        ended(**HOLLYWOOD),
        in_reach=("#scores tbody bdi", "#scores tbody td"),
        for_tv=None,
        taps=("#open-scores",),
    ),
    "the standings": Screen(
        waiting,
        in_reach=("#standings tbody bdi", "#standings td", "#standings .sheet button"),
        for_tv=None,
        taps=("#open-standings",),
        answers=standings,
    ),
    "the review": Screen(
        ended(stops=False, target=5000),
        for_players=("#review-title", "#review-steps button"),
        in_reach=("#review .position", "#review .move"),
        for_tv=None,
        taps=("[data-key=review]",),
        answers=lambda seats: [{"review": review_view(REVIEW, "suit")}],
    ),
    "past matches": Screen(
        waiting,
        in_reach=("#past-list b", "#past-list bdi", "#older-matches"),
        for_tv=None,
        taps=("#open-past",),
        answers=past_matches,
    ),
    "a replay": replay_screen(1, "#hand .card"),
    "all cards shown": replay_screen(None, ".shown"),
    # No other table can be staged on a page after these.
    "the guided hand": small_screen(
        waiting,
        ("#open-guide",),
        answers=lambda seats: [{"guide": ReplayedGuide("Ada", []).view("suit")}],
        for_players=("#lesson .line", "#leave-guide", "#hand .card", "#stock", "#pile"),
    ),
    "a refusal": small_screen(waiting, (), "#halt-text", "#retry", answers=refused(code="full")),
    "the first screen": Screen(
        waiting,
        for_players=("#welcome .emblem", "#welcome h1", "#name", "#play", "#welcome select"),
        in_reach=("#welcome summary", "#be-screen"),
        for_tv=None,
        seats=(2,),
        answers=refused(code="bad_name", text=""),
    ),
}
