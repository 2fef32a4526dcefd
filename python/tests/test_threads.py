"""The GIL, threads, signals and forks."""

import multiprocessing
import signal
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from conftest import CRATE, GRAVITY

import flotsam

#: More steps than any test has time for.
FOREVER = 10**12


def falling_crate():
    scene = {"world": {"timestep": 1e-4}, "body": [CRATE]}
    return flotsam.load(scene, backend="cpu")


@contextmanager
def ctrl_c_when(condition):
    """Expect the block to be interrupted. The thread that does it needs the GIL meanwhile."""

    def interrupt():
        while not condition():
            pass
        signal.raise_signal(signal.SIGINT)

    # A shell starts its background jobs with SIGINT ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        yield
    signal.signal(signal.SIGINT, previous)


def test_step_lets_other_threads_run_and_obeys_ctrl_c():
    sim = falling_crate()
    with ctrl_c_when(lambda: sim.steps > 0):
        sim.step(FOREVER)
    sim.step()
    speed = -sim.bodies().velocity[0, 1]
    assert speed == pytest.approx(GRAVITY * sim.steps * sim.timestep, rel=0.01)


def test_a_study_obeys_ctrl_c():
    scene = {"world": {"sleep": False, "gravity": [0, 0, 0]}, "body": [CRATE]}
    with ctrl_c_when(lambda: not threading.Event().wait(0.3)):
        flotsam.study(scene, {"world.seed": range(2)}, steps=10**9, backend="cpu")


def test_threads_share_a_simulation():
    sim = falling_crate()
    crate = sim.bodies()

    def work(_):
        for _ in range(200):
            crate.add_force([1, 0, 0], mode="velocity_change")
            sim.step()
            assert crate.position.shape == (1, 3)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4), timeout=60))
    assert (sim.steps, crate.velocity[0, 0]) == (800, 800)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_gets_an_error_instead_of_hanging():
    falling_crate().step()
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        future = pool.submit(flotsam.load, "tower")
        with pytest.raises(RuntimeError, match="spawn"):
            future.result(timeout=60)
