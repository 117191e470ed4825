"""A finished match in a few words, for a list of them."""

from eights_protocol.language import tr
from eights_protocol.messages.replies import PastMatch
from eights_protocol.text import listed
from eights_text.rules import title_of
from eights_text.sentences import time_ago


def who_won(match: PastMatch) -> str:
    others = [match.players[seat] for seat in match.winners if seat != match.seat]
    names = listed(others)
    if match.seat in match.winners:
        return tr("You and {others} won", others=names) if others else tr("You won")
    if not others:
        return tr("Nobody won")
    return tr("{names} won", "{names} won", names=names, count=len(others))


def match_notes(match: PastMatch) -> list[str]:
    hands = tr("{count} hand", "{count} hands", count=match.hands)
    return [title_of(match), hands, time_ago(match.ended_ago)]
