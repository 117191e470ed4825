"""A table as it is shown to its people, listed in the lobby, and stored."""

from collections.abc import Iterable
from functools import cache

from msgspec import structs

from eights_protocol.game.rules.parsing import title_in_a_list
from eights_protocol.messages.codec import Translatable
from eights_protocol.messages.replies import Listing, TableInfo
from eights_server.storage.formats import StoredTable
from eights_server.table.claims import Claims
from eights_server.table.hosting import Hosting
from eights_server.table.line_up import LineUp, plan_line_up
from eights_server.table.match_flow import MatchFlow
from eights_server.table.people import People
from eights_server.table.result_notes import note_in_words
from eights_server.table.seating import Seating
from eights_server.table.splitting import Splitting


class Snapshots:
    def __init__(
        self,
        seating: Seating,
        people: People,
        claims: Claims,
        hosting: Hosting,
        flow: MatchFlow,
        splitting: Splitting,
    ) -> None:
        self._splitting = splitting
        self._hosting = hosting
        self._seating = seating
        self._people = people
        self._claims = claims
        self._flow = flow

    def line_up(self, *, with_away: bool = False) -> LineUp:
        flow, people = self._flow, self._people
        waiting = people.line.expected() if with_away else people.wanting_seats()
        return plan_line_up(flow.state, flow.settings, self._seating, waiting, with_away=with_away)

    def table_messages(self, code: str, keys: Iterable[str], now: float) -> list[tuple[str, bytes]]:
        seating, line, barring = self._seating, self._people.line, self._people.barring
        is_playing = self._flow.state == "playing"
        free_seats = 0 if is_playing else self._people.free_seats(self._flow.settings.seats)
        half = self._splitting.half(self._flow.state)
        present = seating.answering_spectators
        is_anyone_away = any(seat.owner and not seat.is_there for seat in seating.seats) or any(
            key not in present for key in line.keys
        )
        with_away = self.line_up(with_away=True) if is_anyone_away else None
        info = TableInfo(
            code=code,
            seat=None,
            players=tuple(seat.shown() for seat in seating.seats),
            host=seating.host_index,
            state=self._flow.state,
            match=self._flow.dealer.match_count,
            watchers=tuple(spectator.name for spectator in seating.spectators.values()),
            screens=tuple(each.name for each in seating.spectators.values() if each.is_screen),
            barred=barring.barred_names,
            asking=barring.asking_names,
            line=line.shown(present, seating.seats),
            paused=self._flow.timers.is_paused,
            claims=self._claims.shown(),
            next_deal=self.line_up().shown(free_seats, with_away),
            acting_for=self._hosting.acting_for,
            deserted=self._hosting.is_deserted,
            time_left=self._flow.time_left(now),
            last_hand=self._flow.last_hand_caller is not None,
            result_notes=tuple(map(note_in_words, self._flow.result_notes)),
            split=tuple(visitor.name for visitor in half),
            crowded=bool(half) and self._splitting.is_crowded(self._flow.settings),
            **structs.asdict(self._flow.settings),
        )
        frame = cache(
            lambda seat, place: Translatable.of(structs.replace(info, seat=seat, place=place))
        )
        seats, places = seating.connected(), {key: place for place, key in enumerate(line.keys)}
        return [(key, frame(seats[key], places.get(key))) for key in keys]

    def listing(self, code: str, *, is_attended: bool) -> Listing:
        seats, state, settings = self._seating.staying, self._flow.state, self._flow.settings
        # A person whose phone has locked still expects guests. Last week's players don't.
        expects_guests = is_attended or any(s.is_person and not s.is_restored for s in seats)
        return Listing(
            code,
            state,
            settings.rules.preset,
            players=tuple(seat.name for seat in seats),
            seats=settings.seats,
            open=state != "playing" and len(seats) < settings.seats and expects_guests,
            title=title_in_a_list(settings.rules),
            present=sum(1 for seat in seats if seat.occupant),
            people=sum(1 for seat in seats if seat.occupant and seat.is_person),
            waiting=len(self._people.line.keys),
        )

    def stored(self, code: str, opened_from: str) -> StoredTable:
        seating, dealer = self._seating, self._flow.dealer
        return StoredTable(
            code=code,
            opened_from=opened_from,
            settings=self._flow.settings,
            seats=[seat.stored() for seat in seating.seats],
            host=seating.host_index,
            host_inherited=seating.is_host_acting,
            matches=dealer.match_count,
            match_id=dealer.match_id,
            waiting=dealer.match is None,
            seq=dealer.seq,
            barring=self._people.barring.stored(),
            line=self._people.line.stored(),
            usual_host=seating.host_key,
            is_paused=self._flow.timers.is_paused,
            stints=self._flow.credits.stints,
            latest_finished=dealer.latest_finished,
            last_hand_caller=self._flow.last_hand_caller,
            result_notes=self._flow.result_notes,
            has_hint=dealer.has_hint,
        )
