"""Measures what Python adds to a step and to a read.

Install a release build first, with `pip install .`. It exits with 1 if a figure misses its target.
"""

import argparse
import statistics
import sys
import timeit
from collections.abc import Callable

import numpy as np

import flotsam

MAX_EXTRA_MICROSECONDS = 20
MAX_READ_OVER_COPY = 2
STEPS = 200
POSITIONS = 100_000
SAMPLES = 101


def seconds(call: Callable[[], object]) -> float:
    """Time one call."""
    return timeit.timeit(call, number=1)


def step_times(sim: flotsam.Simulation) -> tuple[float, float]:
    """Return the time of a step in Rust's loop, and how much longer it is in Python's."""

    def loop_in_rust() -> None:
        sim.step(STEPS)
        sim.wait()

    def loop_in_python() -> None:
        for _ in range(STEPS):
            sim.step()
        sim.wait()

    loop_in_rust()
    # The two take turns, so that a change in the machine's load meets both.
    pairs = [(seconds(loop_in_rust), seconds(loop_in_python)) for _ in range(SAMPLES)]
    extra = statistics.median(python - rust for rust, python in pairs)
    return statistics.median(rust for rust, _ in pairs) / STEPS, extra / STEPS


def read_times(sim: flotsam.Simulation) -> list[float]:
    """Return the time to read all positions from Python and from Rust, and to copy their bytes."""
    bodies = sim.bodies()
    from_python, from_rust, copies = [], [], []
    for _ in range(SAMPLES):
        # The first of each kind finds the caches as another has left them.
        from_python += timeit.repeat(lambda: bodies.position, number=1, repeat=5)[1:]
        native_reads, native_copies = bodies._handles.time_reads(5)
        from_rust += native_reads[1:]
        copies += native_copies[1:]
    return [statistics.median(times) for times in (from_python, from_rust, copies)]


def main() -> int:
    """Print the figures."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--adapter", help="use the GPU adapter whose name contains this text")
    adapter = parser.parse_args().adapter
    # One body that never sleeps has the shortest step, in which the overhead shows most.
    idle = {"world": {"sleep": False, "gravity": [0, 0, 0]}, "body": [{}]}
    passed = True
    for sim in (
        flotsam.load(idle, backend="cpu"),
        flotsam.load(idle, backend="gpu", adapter=adapter),
    ):
        step, extra = (1e6 * time for time in step_times(sim))
        print(f"{sim.backend}: {step:.1f} µs a step from Rust, and {extra:+.1f} from Python.")
        passed &= extra <= MAX_EXTRA_MICROSECONDS

    positions = np.random.default_rng(0).uniform(-1000, 1000, (POSITIONS, 3))
    sim = flotsam.load({"body": [{"position": positions}]}, backend="gpu", adapter=adapter)
    read, in_rust, copy = (1e6 * time for time in read_times(sim))
    print(f"{POSITIONS:,} positions take {in_rust:.0f} µs from Rust, and {read:.0f} from Python.")
    print(f"That is {read / copy:.1f} × a bare copy of their bytes, which takes {copy:.0f} µs.")
    if sim.summary()["software_adapter"]:
        print("This is a software adapter: its times are not a GPU's.")
    return 0 if passed and read <= MAX_READ_OVER_COPY * copy else 1


if __name__ == "__main__":
    sys.exit(main())
