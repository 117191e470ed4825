"""A seeded card night in which everything goes wrong, on the real core and store.

Faults come first. Then all is healed, every match must finish, and the audit must hold.
"""

import itertools
import logging
from logging.handlers import BufferingHandler
from random import Random
from unittest.mock import patch

import eights_bots
from eights_bots.coach import hand_review
from eights_protocol import limits
from eights_protocol.game.rules import PRESETS
from eights_protocol.messages.codec import decode_reply
from eights_protocol.messages.progress import Tracker
from eights_protocol.messages.replies import Review
from eights_server.core import STORAGE_RETRY
from eights_server.storage.database import StorageError
from eights_server.storage.journal import TableSaved
from eights_text.table.waiting import is_dealt_in
from tests.simulation.audit import Sighting, audit
from tests.simulation.standings_audit import KEEP_SEATINGS, audit_standings
from tests.support.rig import Peer, Rig

PEOPLE = 7
STEPS = 250
OVERTAKEN = ("hint", "review")  # Later answers may pass theirs.
ENDINGS = (
    {"scoring": "knockout", "target": 15},
    {"scoring": "knockout", "target": 30, "hands": 4},
    {"scoring": "places", "target": None},
    {"scoring": "places", "target": None, "hands": 2},
    {"scoring": "places", "target": 4},
    {"scoring": "wins", "target": 2},
)
REFUSED_DEALS = ("match_in_progress", "bad_request", "bad_rules")


class Link(Peer):
    """One connection of a person. It reads as the client library does."""

    def __init__(self, world, person):
        self.world = world
        self.person = person
        self.tracker = Tracker()
        self.asked = {}  # By id, in the order of asking.
        self.is_asked = False  # Whether they are a known player.
        super().__init__(world.rig, person.address)

    def request(self, kind, **fields):
        if self.session.is_open:
            number = next(self.world.request_ids)
            self.asked[number] = "start_with_away" if fields.get("with_away") else kind
            self.queue(kind, id=number, **fields)

    def take(self, message):
        super().take(message)
        if message["type"] == "pong":
            return
        reply = decode_reply(dict(message))
        if message.get("id"):
            oldest = next((n for n, kind in self.asked.items() if kind not in OVERTAKEN), None)
            kind = self.asked.pop(message["id"])  # Raises if it is answered twice.
            assert kind in OVERTAKEN or message["id"] == oldest, "an answer overtook another"
            if (kind, message["type"]) == ("start", "error") and reply.code in REFUSED_DEALS:
                assert reply.message == self.tracker.table.next_deal.refusal, "an untold refusal"
        match message["type"]:
            case "welcome":
                self.person.token = reply.token
            case "table":
                check_deal(self.tracker.table, reply)
                self.tracker.take_table(reply)
                self.person.code = reply.code
            case "are_you":
                self.is_asked = reply.state == "asked"
            case "link_code":
                self.person.link_code = reply.code
            case "left":
                assert reply.reason != "moved" or not is_dealt_in(self.tracker.table), "torn away"
                self.tracker.leave()
            case "update":
                progress = self.tracker.take_update(reply)
                table_id = self.world.table_ids[progress.table.code]
                seen = Sighting(self.person.name, self.session.key, table_id, progress, message)
                self.world.sightings.append(seen)
            case "record":
                self.world.shown_hands += reply.record.hands
            case "error":
                assert reply.code != "internal_error"


def check_deal(before, table):
    """A match begins with the very players whom the table last said that it would deal in."""
    if before and (before.code, before.match + 1) == (table.code, table.match):
        names = tuple(player.name for player in table.players)
        absent = tuple(p.name for p in table.players if p.owned and (p.silent or not p.present))
        told = before.next_deal
        is_plain = (told.refusal, told.players) == (None, names)
        assert is_plain or (absent and absent == told.with_away), "a surprise"


def run_as_worker(job):
    try:
        return job()
    except StorageError:  # Its match was undone.
        return None


class Person:
    def __init__(self, name, address):
        self.name = name
        self.address = address
        self.token = self.link_code = self.code = None
        self.link = None
        self.stalled_until = 0
        self.last_move = None

    @property
    def is_connected(self):
        return self.link and not self.link.is_closed


class WatchedRig(Rig):
    """Never uses a code twice, and keeps every match for the audit."""

    def __init__(self, folder, seed, table_ids):
        self.table_ids = table_ids
        self.codes = (f"C{number}" for number in itertools.count())
        super().__init__(folder, seed=seed)

    def _start(self):
        super()._start()
        self.core.lobby.directory.free_code = lambda private: next(self.codes)
        self.store.delete_if_unscored = lambda match_id: None
        self.store._database.executescript(KEEP_SEATINGS)

    def _commit(self, batch, done):
        for table_id, entries in batch.items():
            saved = (entry.table for entry in entries if isinstance(entry, TableSaved))
            self.table_ids.update((table.code, table_id) for table in saved)
        super()._commit(batch, done)


def is_lone_reader(table):
    """The next deal waits for them without limit. With others there, it must come by itself."""
    readers = [player["reading"] for player in table["players"] if player["owned"]]
    return readers == [True] and not table["watchers"]


class World:
    def __init__(self, folder, seed):
        self.rng = Random(seed)
        self.table_ids = {}  # By code, of which a table may have several in turn.
        self.rig = WatchedRig(folder, seed, self.table_ids)
        self.people = [Person(f"P{n}", f"192.0.2.{n % 5}") for n in range(PEOPLE)]
        self.lost_devices = []  # Each is a Person, and turns up again sooner or later.
        self.shown_hands = []  # In records and to the coach.
        self.abandoned = set()  # The ids of matches.
        self.contested = set()
        self.request_ids = itertools.count(1)
        self.sightings = []

    def run(self):
        """Returns how many updates were audited."""
        faults = BufferingHandler(capacity=10**6)
        faults.addFilter(lambda record: record.exc_info)
        logger = logging.getLogger("eights_server")
        logger.addHandler(faults)
        try:
            for _ in range(STEPS):
                self.step()
            self.check_that_someone_can_act()
            self.heal()
            assert not faults.buffer, logging.Formatter().format(faults.buffer[0])
            audit(self.rig.store.path, self.table_ids, self.sightings, self.shown_hands)
            audit_standings(self.rig.store.path, self.abandoned, self.contested)
        finally:
            logger.removeHandler(faults)
            self.rig.store.close()
        return len(self.sightings)

    def step(self):
        rng, rig = self.rng, self.rig
        if self.lost_devices and rng.random() < 0.01:
            self.people.append(self.lost_devices.pop(0))
        for person in self.people:
            if person.stalled_until <= rig.now and rng.random() < 0.5:
                self.act(person)
        roll = rng.random()
        if roll < 0.007:
            rig.crash()  # With this batch not yet committed.
        elif roll < 0.015:
            rig.is_disk_slow = True
            rig.turn()
            rig.cut_power(rng.choice([0, rng.random(), 1]))
        elif roll < 0.03:
            rig.set_disk_full(True)
        elif roll < 0.3:
            rig.set_disk_full(False)
        if rng.random() < (0.3 if rig.is_disk_slow else 0.1):
            rig.is_disk_slow = not rig.is_disk_slow
        if rig.commit and rng.random() < 0.4:
            rig.finish_commit()
        if rng.random() < 0.3:
            self.finish_jobs()
        rig.advance(rng.choice([0, 0, 0.3, 0.3, 2]) if roll < 0.98 else limits.GRACE_PERIOD + 2)
        rig.turn()

    def act(self, person):
        rng, link = self.rng, person.link
        roll = rng.random()
        if not person.is_connected or roll < 0.005:
            if roll < 0.3:
                self.connect(person)
        elif roll < 0.015:
            link.is_closed = True
        elif roll < 0.02:
            person.stalled_until = self.rig.now + rng.uniform(5, 60)
        elif roll < 0.03:
            link.request("leave")
        elif roll < 0.036 and link.table:
            self.change_device(person)
        elif link.is_asked and roll < 0.5:
            link.is_asked = False
            link.request("claim", yes=rng.random() < 0.9)
        elif link.table and link.table["claims"] and roll < 0.3:
            name = rng.choice(link.table["claims"])["name"]
            link.request("confirm", name=name, yes=rng.random() < 0.9)
        elif link.table and link.table["deserted"] and roll < 0.2:
            self.take_over(link)
        elif link.table is None or roll < (0.1 if link.table["seat"] is None else 0.042):
            self.find_a_table(link)
        elif roll < 0.05:
            link.request(rng.choice(["ready", "sit_out", "link_code"]))
        elif roll < 0.08 and person.last_move:
            link.request("move", **person.last_move)
        elif link.is_host and link.table["paused"] and roll < 0.5:
            link.request("resume")
        elif roll < 0.1:
            link.request(rng.choice(["hint", "record", "ping", "list_tables", "chat"]), text="hi")
        elif roll < 0.11:
            player = rng.choice([None, *link.names, "P0"])
            link.request("review", hand=rng.choice([None, 1, 2]), player=player)
        elif link.is_host and (roll < 0.2 or link.table["state"] != "playing"):
            self.run_the_table(link)
        else:
            self.move(person)

    def connect(self, person):
        person.link = Link(self, person)
        hello = {"versions": [1, 2], "name": person.name, "token": person.token}
        hello["link"], person.link_code = person.link_code, None  # As if from another device.
        habits = {habit: self.rng.random() < 0.3 for habit in ("heartbeat", "reads_results")}
        person.link.queue("hello", **hello, **habits, person=True)

    def change_device(self, person):
        self.lost_devices.append(lost := Person(person.name, person.address))
        lost.token, person.token, person.link_code = person.token, None, None
        person.link.is_closed = True
        self.connect(person)
        person.link.request("join", code=person.code, wait=True)

    def find_a_table(self, link):
        rng = self.rng
        codes = [entry.code for entry in self.rig.core.lobby.tables.values()]
        if codes and rng.random() < 0.9:
            link.request(
                rng.choice(["join", "join", "watch"]),
                code=rng.choice(codes),
                wait=rng.random() < 0.5,
                leave=rng.random() < 0.9,
            )
            return
        rules = {
            "preset": rng.choice(["classic", "deckhand", "hollywood"]),
            "target": rng.choice([1, 20, 40]),
            "hand_size": rng.choice([2, 3, None, 10]),
            **{name: rng.random() < 0.5 for name in ("specials", "reshuffle", "free_draw")},
        }
        if rng.random() < 0.3:
            rules = {
                "preset": rng.choice(list(PRESETS)),
                "hand_size": 3,
                "target": None,
                "games": 1,
            }
        elif rng.random() < 0.5:
            rules = {
                "preset": rng.choice(["classic", "black-jack", "huit-americain", "prsi"]),
                "hand_size": rng.choice([2, 3]),
                "answer_skip": rng.random() < 0.5,
                **rng.choice(ENDINGS),
            }
        pace, turn_clock = rng.choice([0, 0.2]), rng.choice([0, 5])
        link.request("create", rules=rules, pace=pace, turn_clock=turn_clock, leave=True)

    def take_over(self, link):
        entry = self.rig.core.lobby.tables.get(link.session.table_id)
        if entry and entry.table.state == "playing":
            self.contested.add(entry.table.latest_match_id())
        link.request("take_over")

    def run_the_table(self, link):
        rng, size = self.rng, len(link.names)
        name = rng.choice([*link.names, *link.table["watchers"]])
        outside = [*link.table["barred"], *link.table["asking"], name]
        kind, fields = rng.choice(
            [
                *[("start", {})] * 2,
                ("start", {"with_away": True}),
                *[("give_seat", {"seat": rng.randrange(size), "watcher": name})] * 6,
                ("add_bot", {"level": rng.choice(["random", "easy", "normal"])}),
                ("add_bot", {"level": "expert"}),
                ("arrange", {"order": rng.sample(range(size), size)}),
                ("configure", {"rules": {"partners": size == 4}}),
                ("configure", {"private": rng.random() < 0.3}),
                (rng.choice(["stand_in", "make_host", "pause"]), {"name": name}),
                ("last_hand", {"cancel": link.table["last_hand"]}),
                (rng.choice(["admit", "admit", "turn_away"]), {"name": outside[0]}),
                ("split", {"names": rng.choice([[], [], [name]])}),
                rng.choice([("stop", {}), ("remove", {"name": name}), ("ping", {})]),
            ]
        )
        link.request(kind, **fields)

    def move(self, person):
        progress = person.link.tracker.progress
        if progress and progress.legal:
            plays = [move for move in progress.legal if move.card] or progress.legal
            person.last_move = {"move": str(self.rng.choice(plays)), "seq": progress.seq}
            person.link.request("move", **person.last_move)
        elif progress and progress.position.turn is None:
            person.link.request(self.rng.choice(["go_on", "go_on", "review"]))
        else:
            person.link.queue("ping")

    def finish_jobs(self, but_not=None):
        """Real thinking is too slow for so many seeds, so it fails, and `hard` steps in."""
        jobs = [each for each in self.rig.jobs if each[0].func is not but_not]
        self.rig.jobs = [each for each in self.rig.jobs if each[0].func is but_not]
        for job, done in jobs:
            with patch.object(hand_review, "review_seat", self.review_without_judging):
                done(
                    None
                    if job.func in (eights_bots.choose, eights_bots.advise)
                    else run_as_worker(job)
                )

    def review_without_judging(self, hand, seat):
        self.shown_hands.append(hand.written)
        hand.played()
        review = Review(hand.number, seat, tuple(hand.players), hand.rules, 0, 0, (), None, None)
        return hand_review.SeatReview(review, [])

    def go_home(self):
        """Nobody comes back to the matches that are running."""
        for person in self.people:
            if person.is_connected:
                person.link.is_closed = True
        self.rig.turn()
        running = self.rig.store._database.execute("SELECT id FROM matches WHERE result IS NULL")
        self.abandoned = {match_id for [match_id] in running}
        self.rig.leap(limits.PAUSED_MATCH_TIMEOUT)

    def check_that_someone_can_act(self):
        """Half go home. The rest must soon have a host who is there, or be free to take over."""
        self.mend_disk()
        for person in self.rng.sample(self.people, PEOPLE // 2):
            if person.is_connected:
                person.link.drop()
        links = [person.link for person in self.people if person.is_connected]
        for _ in range(limits.GRACE_PERIOD // 2 + 2):
            for link in links:
                link.queue("ping")
            self.rig.advance(2)
        # Whoever waits for a record has heard nothing since they asked for it.
        while any(job.func is not eights_bots.choose for job, _ in self.rig.jobs):
            self.finish_jobs(but_not=eights_bots.choose)
            self.rig.turn()
        for link in (link for link in links if link.table and not link.is_closed):
            table, entry = link.table, self.rig.core.lobby.tables[link.session.table_id]
            if table["seat"] is None and table["place"] is None:
                continue
            if entry.table._seating.are_only_heirs_there and not table["paused"]:
                continue  # House bots finish the hand, and then a new device has its seat.
            host = None if table["host"] is None else table["players"][table["host"]]
            is_hosted = host and host["present"] and not host["silent"]
            can_take_over = table["deserted"] and table["place"] is not None
            assert is_hosted or can_take_over, "nobody can act"

    def mend_disk(self):
        rig = self.rig
        rig.set_disk_full(False)
        rig.is_disk_slow = False
        rig.turn()
        rig.advance(STORAGE_RETRY)

    def heal(self):
        rig = self.rig
        if self.rng.random() < 0.1:
            self.go_home()
        self.people += self.lost_devices
        for _ in range(20_000):
            for person in self.people:
                person.link_code = None
                if not person.is_connected:
                    self.connect(person)
                elif person.link.table and person.link.is_host and person.link.table["paused"]:
                    person.link.request("resume")
                elif person.link.update and person.link.update["legal"]:
                    self.move(person)
                elif person.link.table and is_lone_reader(person.link.table):
                    person.link.request("go_on")
            self.finish_jobs()
            rig.leap(0.2)
            if all(entry.table.state != "playing" for entry in rig.core.lobby.tables.values()):
                break
        else:
            raise AssertionError("a match did not finish")
        while rig.jobs:
            self.finish_jobs()
            rig.turn()
        assert not any(person.link.asked for person in self.people if person.is_connected)
