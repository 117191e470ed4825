"""Every option of the rules, declared once with its type, its default and its meaning.

A declaration serves the wire, records, rule files, `set`, its help and the page. This is also a
stored format, so a new option's default must be what older matches did. That default must also be
None, False, 0 or empty, which is how an older client can tell that the option is not in use.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Literal, get_args

from msgspec import Meta, Struct, structs

from eights_protocol.game.rules.card_names import NAME_PATTERN, in_order
from eights_protocol.game.rules.option_kinds import (
    CardList,
    CardNumbers,
    Control,
    FrozenNumbers,
    Group,
    Needs,
    Option,
)
from eights_protocol.game.rules.presets import DECLARED_PRESETS
from eights_protocol.language import tr

MAX_TARGET = 10_000
MAX_COUNT = 1_000_000  # Far past any game, and small enough for every language's integers.

Count = Annotated[int, Meta(ge=1, le=MAX_COUNT)]
Penalty = Annotated[int, Meta(ge=1, le=10)]
CardName = Annotated[str, Meta(pattern=NAME_PATTERN)]
Cards = tuple[CardName, ...]
if TYPE_CHECKING:
    PresetName = str
else:
    PresetName = Literal[tuple(DECLARED_PRESETS)]

_TEAM_SCORINGS = ("winner", "penalty", "hollywood", "wins")
_BY_HANDS = ("winner", "penalty", "wins", "places", "knockout")
_NEEDS_HOLLYWOOD = Needs(
    "has_columns",
    tr(
        "only a Hollywood match has several games; {=set hands} for a number of hands, or "
        "{=set scoring hollywood}"
    ),
)
_NEEDS_COUNTS = Needs(
    "scoring",
    tr("Countdown never counts the cards; set another {=scoring}"),
    (*_BY_HANDS, "hollywood"),
)
_NEEDS_PICKUPS = Needs(
    "has_pickups", tr("no card makes anyone pick up; {=set pickup} to some cards")
)


class OptionValues(Struct, frozen=True, kw_only=True, cache_hash=True):
    """The fields of `Rules`."""

    preset: Annotated[
        PresetName,
        Option(
            tr("the game to start from"),
            aliases=("rules",),
            values={name: preset.summary for name, preset in DECLARED_PRESETS.items()},
        ),
    ] = "classic"
    hand_size: Annotated[
        Count | None,
        Option(
            tr("the cards dealt to each; {=auto} is 7 between two, else 5"),
            values={"auto": tr("7 between two players, otherwise 5, and 8 in Countdown")},
            control=Control(
                # Translators: How many cards are dealt. Elsewhere a "hand" is mostly one deal of a
                # match.
                tr("Hand size"),
                Group.DEAL,
                "1 2 3 4 5 auto 6 7 8 9 10 11 12 13 14 15 17 20",
            ),
        ),
    ] = None
    decks: Annotated[
        Literal[1, 2] | None,
        Option(
            tr("how many decks; {=auto} adds one for a large table"),
            values={"auto": tr("two from six players, or from five with a short pack")},
            control=Control(tr("Decks"), steps="auto 1 2", names={"auto": tr("As needed")}),
        ),
    ] = None
    draw_limit: Annotated[
        Count | None,
        Option(
            tr("the most cards that you draw in a turn"),
            null="none",
            values={"none": tr("you draw until you can play")},
            control=Control(
                tr("Most cards to draw"),
                Group.TURN,
                "1 2 3 4 5 10 none",
                {"none": tr("No limit")},
                brings={"none": {"after_draw": "play"}},
            ),
        ),
    ] = None
    free_draw: Annotated[
        bool,
        Option(
            tr("you may draw although you could play"),
            control=Control(tr("Draw at will"), Group.TURN),
        ),
    ] = False
    reshuffle: Annotated[
        bool, Option(tr("the discards refill an empty stock"), control=Control(tr("Reshuffle")))
    ] = False
    specials: Annotated[
        bool,
        Option(
            tr("twos pick up 2, queens skip and aces reverse"),
            control=Control(tr("The usual special cards")),
        ),
    ] = False
    partners: Annotated[
        bool,
        Option(
            tr("four play as two pairs"),
            needs=Needs(
                "scoring", tr("this scoring is for single players; set another"), _TEAM_SCORINGS
            ),
            control=Control(tr("Partners"), Group.DEAL),
        ),
    ] = False
    values: Annotated[
        Literal["classic", "hollywood"],
        Option(
            tr("a wild card counts 50 and an ace 1, or 20 and 15"),
            values={
                "classic": tr("a wild card counts 50 and an ace 1"),
                "hollywood": tr("a wild card counts 20 and an ace 15"),
            },
            needs=_NEEDS_COUNTS,
            control=Control(
                tr("What cards count"),
                names={"classic": tr("Classic"), "hollywood": tr("Hollywood")},
            ),
        ),
    ] = "classic"
    scoring: Annotated[
        Literal["winner", "penalty", "hollywood", "countdown", "wins", "places", "knockout"],
        Option(
            tr("who scores what, and who wins the match"),
            values={
                "winner": tr("the winner of a hand scores the others' cards, and the highest wins"),
                "penalty": tr("the losers of a hand score their own cards, and the lowest wins"),
                "hollywood": tr("the winner of a hand scores in up to three games at once"),
                "countdown": tr("you go down a level each time you go out, and win from level 1"),
                "wins": tr("the winner of a hand scores 1, and the highest wins"),
                "places": tr(
                    "all play on, and you score 1 for each player who finishes behind you"
                ),
                "knockout": tr("you score your own cards, and are out when you reach the target"),
            },
            control=Control(
                tr("Who scores"),
                names={
                    "winner": tr("The winner"),
                    "penalty": tr("The losers"),
                    "wins": tr("1 for a win"),
                    "places": tr("By place"),
                },
            ),
        ),
    ] = "winner"
    blocked: Annotated[
        Literal["difference", "total"],
        Option(
            tr("what a blocked hand is worth"),
            values={
                "difference": tr("the winner scores the difference from each other count"),
                "total": tr("the winner scores the other counts in full"),
            },
            needs=Needs(
                "scoring",
                tr("the winner of a hand does not score the others' cards; {=set scoring winner}"),
                ("winner", "hollywood"),
            ),
            control=Control(
                # Translators: A hand is blocked when nobody can play or draw. A choice follows this
                # label.
                tr("A blocked hand scores"),
                names={"difference": tr("The difference"), "total": tr("In full")},
            ),
        ),
    ] = "difference"
    target: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_TARGET)] | None,
        Option(
            tr("the score that ends a game"),
            null="none",
            values={"none": tr("the match is one hand, or as many as the option {=hands} says")},
            needs=Needs(
                "has_levels",
                tr("Countdown ends at level 1; {=set hand_size} for its length"),
                (False,),
            ),
            control=Control(
                tr("Score to reach"), steps="10 25 50 75 100 150 200 250 300 400 500 1000"
            ),
        ),
    ] = 100
    hands: Annotated[
        Count | None,
        Option(
            tr("the most hands in a match"),
            null="none",
            values={"none": tr("the match goes on to its target, or is one hand if there is none")},
            needs=Needs(
                "scoring", tr("this scoring ends a match in its own way; set another"), _BY_HANDS
            ),
            control=Control(
                tr("Most hands"),
                steps="none 1 2 3 4 5 6 7 8 9 10 12 15 20",
                names={"none": tr("No limit")},
            ),
        ),
    ] = None
    games: Annotated[
        Count | None,
        Option(
            tr("the games in a Hollywood match"),
            null="endless",
            values={"endless": tr("the match runs until the host stops it")},
            needs=_NEEDS_HOLLYWOOD,
            control=Control(
                tr("Games", context="how many a Hollywood match has"),
                Group.ENDING,
                "1 2 3 4 5 6 7 8 9 10 endless",
                {"endless": tr("Endless")},
            ),
        ),
    ] = 3
    match_winner: Annotated[
        Literal["games", "points"],
        Option(
            tr("what decides a Hollywood match"),
            values={
                "games": tr("the most games win, and points break a tie"),
                "points": tr("the most points over all games win"),
            },
            needs=_NEEDS_HOLLYWOOD,
            control=Control(
                tr("The match goes to"),
                names={"games": tr("Most games"), "points": tr("Most points")},
            ),
        ),
    ] = "games"
    pack: Annotated[
        Literal[52, 36, 32],
        Option(
            tr("the cards in a deck; 36 is six to ace, 32 seven to ace"),
            values={"52": tr("the full pack"), "36": tr("six to ace"), "32": tr("seven to ace")},
            control=Control(tr("Cards in the pack"), Group.DEAL),
        ),
    ] = 52
    jokers: Annotated[
        Literal[0, 1, 2, 3],
        Option(
            tr("the jokers in each deck, which are always wild"),
            switch=(2, 0),
            aliases=("joker",),
            control=Control(tr("Jokers"), Group.DEAL, names={"0": tr("None", context="jokers")}),
        ),
    ] = 0
    wild: Annotated[
        Cards | None,
        CardList(
            tr("the cards that are wild and name a suit; {=auto} is eights"),
            example="jacks",
            aliases=("wilds", "wild_card", "wild_cards"),
            values={"auto": tr("eights, or in Countdown the rank of your level")},
            # Translators: "Wild", "Pick up", "Skip" and "Reverse" are short labels for what a card
            # does.
            control=Control(tr("Wild")),
        ),
    ] = None
    pickup: Annotated[
        Mapping[CardName, Penalty] | None,
        CardNumbers(
            tr("the cards that make the next player pick up so many"),
            example="twos=2, jokers=5",
            values={"auto": tr("twos pick up 2 if {=specials} is on")},
            control=Control(tr("Pick up"), steps="1 2 3 4 5 6 7 8 9 10"),
        ),
    ] = None
    skip: Annotated[
        Cards | None,
        CardList(
            tr("the cards that skip the next player"),
            example="queens",
            values={"auto": tr("queens skip if {=specials} is on")},
            control=Control(tr("Skip")),
        ),
    ] = None
    reverse: Annotated[
        Cards | None,
        CardList(
            tr("the cards that reverse the direction of play"),
            example="aces",
            values={"auto": tr("aces reverse if {=specials} is on")},
            control=Control(tr("Reverse")),
        ),
    ] = None
    again: Annotated[
        Cards,
        CardList(
            tr("the cards after which you play again"),
            example="sevens and kings",
            aliases=("play_again", "go_again"),
            control=Control(tr("Play again")),
        ),
    ] = ()
    cancel: Annotated[
        Cards,
        CardList(
            tr("the cards that cancel a debt"),
            example="red jacks",
            needs=_NEEDS_PICKUPS,
            control=Control(tr("Cancel a pickup")),
        ),
    ] = ()
    stacking: Annotated[
        Literal["match", "any", "rank", "off"],
        Option(
            tr("which pickup cards pass a debt on"),
            switch=("match", "off"),
            values={
                "match": tr(
                    "a pickup card that fits, or has the top card's rank, passes a debt on"
                ),
                "any": tr("any pickup card passes a debt on"),
                "rank": tr("only a pickup card of the top card's rank passes a debt on"),
                "off": tr("no card passes a debt on"),
            },
            needs=_NEEDS_PICKUPS,
            control=Control(
                tr("Passing a pickup on"),
                names={
                    "match": tr("If it fits"),
                    "any": tr("Any pickup"),
                    "rank": tr("Same rank"),
                    "off": tr("Never"),
                },
            ),
        ),
    ] = "match"
    answer_skip: Annotated[
        bool,
        Option(
            tr("you may answer a skip with a skip card of the same rank"),
            aliases=("answer_skips", "answer_a_skip"),
            needs=Needs("has_skips", tr("no card skips anyone; {=set skip} to some cards")),
            control=Control(tr("Answer a skip")),
        ),
    ] = False
    after_draw: Annotated[
        Literal["play", "choose", "end"],
        Option(
            tr("what you may do after drawing"),
            values={
                "play": tr("your turn goes on, and you may play any card that fits"),
                "choose": tr("you may play only the card that you drew, or keep it and pass"),
                "end": tr("the last card that you may draw ends your turn"),
            },
            control=Control(
                tr("After a draw"),
                names={
                    "play": tr("Play on"),
                    "choose": tr("Only that card"),
                    "end": tr("The turn ends"),
                },
                brings={"end": {"draw_limit": 1}},
            ),
        ),
    ] = "play"
    sets: Annotated[
        bool,
        Option(
            tr("you may play several cards of one rank in a turn"),
            # Translators: A set is several cards of one rank, and a run is neighbours in a suit.
            control=Control(tr("Sets"), Group.TURN),
        ),
    ] = False
    runs: Annotated[
        bool,
        Option(
            tr("a set may run up and down a suit, as in 5♣ 6♣ 6♥ 5♥"),
            needs=Needs("sets", tr("a turn is only one card; {=set sets on}")),
            control=Control(tr("Runs"), Group.TURN),
        ),
    ] = False
    last_card_call: Annotated[
        Penalty | None,
        Option(
            tr("you must call your last card, or draw this many"),
            null="none",
            switch=(2, None),
            aliases=("last_card", "call", "call_last_card", "call_your_last_card"),
            values={"none": tr("nobody has to call")},
            control=Control(
                tr("Cards for not calling your last card"),
                Group.TURN,
                "none 1 2 3 4 5 10",
                {"none": tr("No call")},
            ),
        ),
    ] = None
    plain_finish: Annotated[
        bool,
        Option(
            tr("you cannot go out on a wild card or one with an effect"),
            # Translators: The last card must be one that is not wild and has no effect.
            control=Control(tr("Plain finish")),
        ),
    ] = False
    wild_on_wild: Annotated[
        bool,
        Option(
            tr("a wild card may go on another wild card"),
            needs=Needs("has_wild_cards", tr("no card is wild; {=set wild} to some cards")),
            control=Control(tr("Wild on wild")),
        ),
    ] = True
    starter_acts: Annotated[
        bool,
        Option(
            tr("the card turned up first has its effect"),
            needs=Needs("named_effects", tr("no card has an effect; {=set specials on}")),
            control=Control(tr("The first card acts")),
        ),
    ] = False
    card_values: Annotated[
        Mapping[CardName, Annotated[int, Meta(ge=0, le=100)]],
        CardNumbers(
            tr("the cards that have a value of their own"),
            example="jacks=20, aces=11",
            needs=_NEEDS_COUNTS,
            control=Control(
                tr("Points if left in a hand"),
                steps="0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 20 25 30 40 50 100",
            ),
        ),
    ] = FrozenNumbers()

    def __post_init__(self) -> None:
        """Lists and maps of cards become hashable, and equal whatever their order."""
        for name in _CARD_OPTIONS:
            value = getattr(self, name)
            if isinstance(value, Mapping):
                numbers = FrozenNumbers({card: value[card] for card in in_order(value)})
                structs.force_setattr(self, name, numbers)
            elif value is not None:
                structs.force_setattr(self, name, in_order(value))


def _declared(field: structs.FieldInfo) -> Option:
    kind, option = get_args(field.type)
    assert isinstance(option, Option)
    return structs.replace(option, name=field.name, type=kind, default=field.default)


OPTIONS = {field.name: _declared(field) for field in structs.fields(OptionValues)}
_CARD_OPTIONS = [name for name, option in OPTIONS.items() if isinstance(option, CardList)]
