"""The chance that a carelessly stacked tower of concrete blocks falls, over 1,000 seeds.

Each seed is a world of one batch. The plot sets the outcomes beside what statics predicts.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import flotsam

BLOCKS = 6
LENGTH, HEIGHT, DEPTH = 0.4, 0.2, 0.3
#: Each block is laid up to this far from the plumb line, in metres.
CARELESSNESS = 0.14
SECONDS = 3.0
SAMPLES = 30
#: A tower has fallen once one of its blocks has tilted by this many degrees.
FALLEN_TILT = 20

SCENE = {
    # Contacts give a little. At the default quality, that topples towers with a margin of 8 mm.
    "world": {"quality": "high"},
    "body": [
        {
            "kind": "static",
            "position": [0, -0.5, 0],
            "collider": {"shape": "box", "size": [20, 1, 20]},
        },
        {
            "name": "block",
            "density": 2400,
            "position": [0, HEIGHT / 2, 0],
            "collider": {"shape": "box", "size": [LENGTH, HEIGHT, DEPTH]},
            "repeat": {
                "grid": [1, BLOCKS, 1],
                "spacing": [0, HEIGHT, 0],
                "jitter": [CARELESSNESS, 0, 0],
            },
        },
    ],
}


@dataclass(frozen=True)
class Towers:
    """A value for each seed."""

    #: How far the worst-placed load is inside its support, in metres. Below zero it is outside.
    margin: NDArray[np.float64]
    #: When the tower fell, in seconds. It is infinite if the tower stood.
    fall_time: NDArray[np.float64]

    @property
    def chance(self) -> float:
        """The fraction of the towers that fell."""
        return float(np.isfinite(self.fall_time).mean())


def static_margin(x: NDArray[np.floating]) -> NDArray[np.float64]:
    """Return each tower's margin, from the x of its blocks."""
    # Each joint carries the blocks from there up, on the overlap of the two that meet in it.
    load = np.cumsum(x[:, ::-1], axis=1, dtype=float)[:, ::-1] / np.arange(BLOCKS, 0, -1)
    below = np.concatenate([x[:, :1], x[:, :-1]], axis=1)
    overhang = np.maximum(abs(load - x), abs(load - below))
    return np.asarray(LENGTH / 2 - overhang.max(axis=1))


def simulate(seeds: int = 1000) -> Towers:
    """Stack a tower for each seed, and let go."""
    sim = flotsam.load(SCENE, worlds=seeds)
    margin = static_margin(sim.bodies("block").position[..., 0])
    fall_time = np.full(seeds, np.inf)
    for time in np.linspace(0, SECONDS, SAMPLES + 1)[1:]:
        sim.run(SECONDS / SAMPLES)
        has_fallen = sim.metrics()["max_tilt"] > FALLEN_TILT
        fall_time[has_fallen] = np.minimum(fall_time[has_fallen], time)
    return Towers(margin, fall_time)


def plot(towers: Towers, path: Path) -> None:
    """Draw the chance over time, and the outcomes over the static margin."""
    figure = Figure(figsize=(9, 3.5), layout="constrained")
    over_time, over_margin = figure.subplots(1, 2)
    times = np.linspace(0, SECONDS, SAMPLES + 1)
    over_time.plot(times, [(towers.fall_time <= time).mean() for time in times], label="simulated")
    over_time.axhline((towers.margin < 0).mean(), color="grey", linestyle="--", label="statics")
    over_time.set(xlabel="time, s", ylabel="chance of having fallen")
    over_time.legend()
    fell = np.isfinite(towers.fall_time)
    margins = [100 * towers.margin[fell], 100 * towers.margin[~fell]]
    over_margin.hist(margins, bins=np.arange(-10, 19), stacked=True, label=["fell", "stood"])
    over_margin.set(xlabel="static margin, cm", ylabel="towers")
    over_margin.legend()
    figure.savefig(path)


def main() -> None:
    """Print the chance, and write the plot."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plot", type=Path, nargs="?", default=Path("falling_towers.svg"))
    path = parser.parse_args().plot
    towers = simulate()
    error = np.sqrt(towers.chance * (1 - towers.chance) / len(towers.margin))
    print(f"{towers.chance:.1%} ± {error:.1%} of the towers fell.")
    plot(towers, path)


if __name__ == "__main__":
    main()
