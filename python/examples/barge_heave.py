"""A barge's heave in regular head seas, against the waves' period.

The barge is 10 m long and 4 m wide, and weighs 20 tonnes. Each period is a world of one batch.
"""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

import flotsam

GRAVITY = 9.81
WAVE_AMPLITUDE = 0.05
#: The waves grow during the first half of this time, and the start's free motion dies away.
SETTLING_SECONDS = 20
MEASURED_SECONDS = 20
SAMPLE_SECONDS = 0.1

SCENE = {
    "world": {"sleep": False},
    "water": {"model": "marine", "ramp": SETTLING_SECONDS / 2},
    "body": [
        {
            "name": "barge",
            "mass": 20_000,
            "angular_drag": 0,
            "collider": {"shape": "box", "size": [10, 1, 4]},
        }
    ],
}


def heave_response(periods: ArrayLike) -> NDArray[np.float64]:
    """Return the heave's amplitude over the wave's, for each period in seconds."""
    frequencies = 2 * np.pi / np.asarray(periods, dtype=float)
    wavelengths = 2 * np.pi * GRAVITY / frequencies**2
    seas = [
        {"water.waves": [{"amplitude": WAVE_AMPLITUDE, "wavelength": wavelength}]}
        for wavelength in wavelengths
    ]
    sim = flotsam.load(SCENE, set=seas)
    barges = sim.bodies("barge")[:, 0]
    sim.run(SETTLING_SECONDS)

    times = np.arange(0, MEASURED_SECONDS, SAMPLE_SECONDS)
    heights = np.empty((len(times), len(frequencies)))
    for sample in range(len(times)):
        heights[sample] = barges.position[:, 1]
        sim.run(SAMPLE_SECONDS)
    amplitudes = [amplitude(heights[:, k], times * rate) for k, rate in enumerate(frequencies)]
    return np.array([heave / WAVE_AMPLITUDE for heave in amplitudes])


def amplitude(values: NDArray[np.floating], phases: NDArray[np.floating]) -> float:
    """Fit a sine of these phases to the values, and return its amplitude."""
    terms = np.stack([np.sin(phases), np.cos(phases), np.ones_like(phases)], axis=1)
    sine, cosine, _ = np.linalg.lstsq(terms, values, rcond=None)[0]
    return float(np.hypot(sine, cosine))


def plot(periods: ArrayLike, response: ArrayLike, path: Path) -> None:
    """Draw the response amplitude operator."""
    figure = Figure(figsize=(5, 3.5), layout="constrained")
    axes = figure.subplots()
    axes.plot(periods, response, marker=".")
    axes.set(xlabel="wave period, s", ylabel="heave ÷ wave amplitude", ylim=(0, None))
    figure.savefig(path)


def main() -> None:
    """Print the response, and write the plot."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plot", type=Path, nargs="?", default=Path("barge_heave.svg"))
    path = parser.parse_args().plot
    periods = np.arange(2, 10.1, 0.25)
    response = heave_response(periods)
    for period, ratio in zip(periods, response, strict=True):
        print(f"{period:5.2f} s  {ratio:.2f}")
    plot(periods, response, path)


if __name__ == "__main__":
    main()
