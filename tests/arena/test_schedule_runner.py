import _thread
import random
import signal
import threading
import time
from pathlib import Path

import pytest

from eights_arena import Entrant, Interrupted, Schedule, house, run
from tests.arena.playing import ONE_HAND, play
from tests.support.bots import first


def test_a_run_in_this_process_leaves_the_global_generator_as_it_was():
    before = random.getstate()
    play(house("random"), house("random"))
    assert random.getstate() == before


def test_ctrl_c_keeps_the_whole_deals_that_were_played():
    def interrupt(outcome):
        if outcome.scheduled.number == 6:
            signal.raise_signal(signal.SIGINT)

    bots = house("easy"), house("random")
    with pytest.raises(Interrupted) as interruption:
        run(Schedule(bots, ONE_HAND, 100), jobs=0, on_match=interrupt)
    cut_short, (whole, _) = interruption.value.report, play(*bots, matches=4)
    assert (cut_short.matches, cut_short.interrupted, whole.interrupted) == (4, True, False)
    assert [bot.wins for bot in cut_short.bots] == [bot.wins for bot in whole.bots]


def get_stuck(*_):
    Path("stuck").touch()
    threading.Event().wait()


def stuck_when_choosing():
    return get_stuck


def stuck_when_exiting():
    threading.Thread(target=lambda: (threading.main_thread().join(), get_stuck())).start()
    return first


@pytest.mark.timeout(60)
@pytest.mark.parametrize("make", [stuck_when_choosing, stuck_when_exiting])
def test_ctrl_c_ends_the_wait_for_a_worker_even_if_it_wakes_no_lock_as_on_windows(make):
    def press_ctrl_c():
        while not Path("stuck").exists():
            time.sleep(0.01)
        _thread.interrupt_main()

    threading.Thread(target=press_ctrl_c, daemon=True).start()
    with pytest.raises(Interrupted):
        run(Schedule((Entrant("stuck", make), house("easy")), ONE_HAND, 2), jobs=1)
