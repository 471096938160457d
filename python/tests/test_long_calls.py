import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import sprague
from sprague import Game, UndecidedError

# No call would end before this, so one that ignores Ctrl-C hangs.
YEARS = 1e8


@pytest.fixture(autouse=True)
def ctrl_c_is_heard():
    """A job in the background starts with the signal ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def dawdles(n):
    while True:
        time.sleep(0.01)


@pytest.mark.parametrize(
    "long_call",
    [
        lambda: Game("0.6").table(10**8, time_limit=YEARS),
        lambda: Game("0.007").analyze(time_limit=YEARS),
        lambda: Game("cram").solve("7x9", time_limit=YEARS),
        lambda: Game("nim").solve(10**18, method="brute", time_limit=YEARS),
        lambda: Game.from_function(range).solve(10**18, time_limit=YEARS),
        lambda: Game.from_function(dawdles).solve(1),
        lambda: sprague.survey("0.00[67]", time_per_game=YEARS),
    ],
)
def test_ctrl_c_ends_a_long_call(long_call):
    # The timer's thread can send the signal only if the call has released the GIL.
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        long_call()
    assert Game("nim").solve(1).outcome == "win"


def test_threads_share_a_game_without_waiting_for_each_other():
    game = Game("0.6")
    with ThreadPoolExecutor(4) as pool:
        slow = pool.submit(game.solve, 10**18, strict=True, time_limit=1)
        values = list(pool.map(lambda n: game.solve(n).grundy, range(100)))
        assert values == game.table(99).tolist()
        assert isinstance(slow.exception(), UndecidedError)
