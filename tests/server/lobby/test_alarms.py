from eights_server.lobby.alarms import Alarms


def test_an_alarm_rings_once_at_the_earliest_time_asked_for():
    alarms = Alarms()
    for table_id, when in [(1, 5), (1, 3), (1, 9), (2, 4), (3, 1)]:
        alarms.ring_by(table_id, when)
    alarms.cancel(3)
    assert [alarms.take_due(now) for now in (2, 4, 10)] == [[], [1, 2], []]


def test_distant_alarms_that_were_replaced_do_not_pile_up():
    alarms = Alarms()
    for now in range(10_000):
        alarms.ring_by(1, now + 10**6)
        alarms.ring_by(1, now)
        assert alarms.take_due(now) == [1]
    assert len(alarms._heap) < 100
