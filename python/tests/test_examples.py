"""The programs in python/examples, against the physics that they stand for."""

import barge_heave
import falling_towers
import numpy as np
import pytest
import station_keeping
from numpy.testing import assert_allclose


def test_towers_fall_where_statics_says_so(tmp_path):
    towers = falling_towers.simulate(1000)
    fell = np.isfinite(towers.fall_time)
    is_clear = abs(towers.margin) > 0.002
    assert is_clear.mean() > 0.95
    assert (fell == (towers.margin < 0))[is_clear].all()
    assert 0.1 < towers.chance < 0.9
    falling_towers.plot(towers, tmp_path / "towers.svg")
    assert "static margin" in (tmp_path / "towers.svg").read_text()


def test_a_barge_follows_long_waves_and_spans_short_ones(tmp_path):
    periods = [2.7, 4, 10]
    short, medium, long = response = barge_heave.heave_response(periods)
    # The panel code's figures in docs/water.md are 0.22 and 0.80.
    assert short < 0.25
    assert medium == pytest.approx(0.80, abs=0.03)
    assert long == pytest.approx(1, abs=0.02)
    barge_heave.plot(periods, response, tmp_path / "heave.svg")
    assert "wave period" in (tmp_path / "heave.svg").read_text()


def test_a_controller_holds_the_boats_on_station():
    environments = station_keeping.StationKeeping(4)
    observations, _ = environments.reset(seed=0)
    actions = []
    for _ in range(station_keeping.ACTIONS_PER_EPISODE):
        actions.append(station_keeping.pd_controller(observations))
        observations, rewards, terminated, truncated, _ = environments.step(actions[-1])
        assert observations in environments.observation_space
        assert np.hypot(observations[:, 0], observations[:, 1]).max() < 1
    assert truncated.all()
    assert not terminated.any()
    assert rewards.min() > 0.4
    # On average, the thrust is against the current.
    thrust = np.mean(actions[100:], axis=0)[:, :2]
    assert ((thrust * environments.current[:, ::2]).sum(axis=1) < 0).all()


def test_a_boat_without_thrust_drifts_off_and_starts_anew():
    environments = station_keeping.StationKeeping(4)
    start, _ = environments.reset(seed=0)
    idle, terminated = np.zeros((4, 3), dtype=np.float32), np.zeros(4, dtype=bool)
    while not terminated.any():
        _, _, terminated, truncated, _ = environments.step(idle)
        assert not truncated.any()
    drift, current = environments.boats.position[terminated], environments.current[terminated]
    direction = current / np.linalg.norm(current, axis=1, keepdims=True)
    assert ((drift * direction).sum(axis=1) > 0.9 * station_keeping.WATCH_CIRCLE).all()

    observations, rewards, *_ = environments.step(idle)
    assert_allclose(observations[terminated], start[terminated])
    assert not rewards[terminated].any()
    assert abs(observations[~terminated, :2]).max(axis=1).min() > 1
