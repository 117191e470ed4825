"""A seeded card night in which everything goes wrong, on the real hall and store.

Faults come first. Then all is healed, every match must finish, and the audit must hold.
"""

import itertools
import logging
from logging.handlers import BufferingHandler
from random import Random

from eights_client.match_progress import Tracker
from eights_protocol import limits
from eights_protocol.codec import decode_reply
from eights_server.core import STORAGE_RETRY
from tests.simulation.audit import Sighting, audit
from tests.support.rig import Peer, Rig

PEOPLE = 7
STEPS = 250


class Link(Peer):
    """One connection of a person. It reads as the client library does."""

    def __init__(self, world, person):
        self.world = world
        self.person = person
        self.tracker = Tracker()
        self.asked = set()
        super().__init__(world.rig, "192.0.2.1")

    def request(self, kind, **fields):
        if self.session.is_open:
            number = next(self.world.request_ids)
            self.asked.add(number)
            self.queue(kind, id=number, **fields)

    def take(self, message):
        super().take(message)
        reply = decode_reply(dict(message))
        if message.get("id"):
            self.asked.remove(message["id"])  # Raises if it is answered twice.
        match message["type"]:
            case "welcome":
                self.person.token = reply.token
            case "table":
                self.tracker.take_table(reply)
            case "left":
                self.tracker.leave()
            case "update":
                progress = self.tracker.take_update(reply)
                self.world.sightings.append(Sighting(self.person.name, progress, message))
            case "error":
                assert reply.code != "internal_error"


class Person:
    def __init__(self, name):
        self.name = name
        self.token = None
        self.link = None
        self.stalled_until = 0
        self.last_move = None

    @property
    def is_connected(self):
        return self.link and not self.link.is_closed


class World:
    def __init__(self, folder, seed):
        self.rng = Random(seed)
        self.rig = Rig(folder, seed=seed)
        self.people = [Person(f"P{number}") for number in range(PEOPLE)]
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
            self.heal()
            assert not faults.buffer, logging.Formatter().format(faults.buffer[0])
            audit(self.rig.store.path, self.sightings)
        finally:
            logger.removeHandler(faults)
            self.rig.store.close()
        return len(self.sightings)

    def step(self):
        rng, rig = self.rng, self.rig
        for person in self.people:
            if person.stalled_until <= rig.now and rng.random() < 0.5:
                self.act(person)
        luck = rng.random()
        if luck < 0.015:
            rig.crash()  # With this batch not yet committed.
        elif luck < 0.03:
            rig.set_disk_full(True)
        elif luck < 0.3:
            rig.set_disk_full(False)
        if rng.random() < 0.3:
            self.finish_thoughts()
        rig.advance(rng.choice([0, 0, 0.3, 0.3, 2]) if luck < 0.98 else limits.GRACE_PERIOD + 2)
        rig.turn()

    def act(self, person):
        rng, link = self.rng, person.link
        luck = rng.random()
        if not person.is_connected or luck < 0.005:
            if luck < 0.3:
                self.connect(person)
        elif luck < 0.015:
            link.is_closed = True
            self.rig.hall.door.part(link.session)
        elif luck < 0.02:
            person.stalled_until = self.rig.now + rng.uniform(5, 60)
        elif luck < 0.03:
            link.request("leave")
        elif link.table is None or (link.table["seat"] is None and luck < 0.1):
            self.find_a_table(link)
        elif luck < 0.08 and person.last_move:
            link.request("move", **person.last_move)
        elif luck < 0.1:
            link.request(rng.choice(["hint", "record", "ping"]))
        elif link.is_host and (luck < 0.2 or link.table["state"] != "playing"):
            self.run_the_table(link)
        else:
            self.move(person)

    def connect(self, person):
        person.link = Link(self, person)
        hello = {"versions": [1], "name": person.name, "token": person.token}
        person.link.queue("hello", **hello, heartbeat=self.rng.random() < 0.3, person=True)

    def find_a_table(self, link):
        rng = self.rng
        codes = [table.code for table in self.rig.hall.lobby.tables.values()]
        if codes and rng.random() < 0.9:
            link.request(rng.choice(["join", "join", "watch"]), code=rng.choice(codes))
            return
        rules = {
            "preset": rng.choice(["classic", "deckhand", "hollywood"]),
            "target": rng.choice([1, 20, 40]),
            "hand_size": rng.choice([2, 3, None, 10]),
            **{name: rng.random() < 0.5 for name in ("specials", "reshuffle", "free_draw")},
        }
        link.request(
            "create", rules=rules, pace=rng.choice([0, 0.2]), turn_clock=rng.choice([0, 5])
        )

    def run_the_table(self, link):
        rng, size = self.rng, len(link.names)
        name = rng.choice([*link.names, *link.table["watchers"]])
        kind, fields = rng.choice(
            [
                *[("start", {})] * 3,
                *[("give_seat", {"seat": rng.randrange(size), "watcher": name})] * 6,
                ("add_bot", {"level": rng.choice(["random", "easy", "normal"])}),
                ("add_bot", {"level": "expert"}),
                ("arrange", {"order": rng.sample(range(size), size)}),
                ("configure", {"rules": {"partners": size == 4}}),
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
        else:
            person.link.queue("ping")

    def finish_thoughts(self):
        """Real thinking is too slow for so many seeds, so every job fails, and `hard` steps in."""
        thoughts, self.rig.thoughts = self.rig.thoughts, []
        for _, done in thoughts:
            done(None)

    def heal(self):
        rig = self.rig
        rig.set_disk_full(False)
        rig.advance(STORAGE_RETRY)
        for _ in range(20_000):
            for person in self.people:
                if not person.is_connected:
                    self.connect(person)
                elif person.link.update and person.link.update["legal"]:
                    self.move(person)
            self.finish_thoughts()
            rig.leap(0.2)
            if all(table.state != "playing" for table in rig.hall.lobby.tables.values()):
                break
        else:
            raise AssertionError("a match did not finish")
        self.finish_thoughts()
        rig.turn()
        assert not any(person.link.asked for person in self.people if person.is_connected)
