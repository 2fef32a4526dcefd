"""Scenes from names, files, dicts and arrays, alone and in batches."""

import numpy as np
import pytest
from conftest import CRATE, FLOOR, GRAVITY
from numpy.testing import assert_allclose, assert_array_equal

import flotsam


def test_a_batch_has_an_axis_of_worlds(backend):
    sim = flotsam.load("crates", bodies=20, worlds=3, backend=backend, set={"world.sleep": False})
    crates = sim.bodies("light*")
    assert crates.shape == (3, 4)
    assert crates.names == [f"light[{k}]" for k in range(4)]
    masses = np.random.default_rng(0).uniform(150, 300, crates.shape)
    crates.mass = masses
    start = crates.position
    for _ in range(3):
        crates.add_force([50, 0, 0])
        sim.step(4)
    moved = crates.position
    assert (moved.shape, moved.dtype, moved.flags.writeable) == ((3, 4, 3), np.float32, False)

    sim.reset(np.array([False, True, False]))
    assert_array_equal(crates.position, [moved[0], start[1], moved[2]])
    assert_array_equal(crates.mass, masses.astype(np.float32))
    assert len(set(sim.summary()["state_hashes"])) == 3


def test_one_world_has_no_such_axis():
    sim = flotsam.load("tower", backend="cpu")
    cubes = sim.bodies("cube")
    assert (sim.worlds, cubes.shape, cubes.position.shape) == (None, (100,), (100, 3))
    assert_array_equal(cubes.rotation[0], [0, 0, 0, 1])
    assert sim.metrics().shape == ()
    assert flotsam.load("tower", worlds=1, backend="cpu").bodies("cube").shape == (1, 100)


def test_each_world_ends_as_it_does_alone(backend):
    def hashes(**options):
        sim = flotsam.load("pile", bodies=30, backend=backend, **options)
        sim.step(40)
        return sim.summary()["state_hashes"]

    assert hashes(worlds=3)[2] == hashes(set={"world.seed": 2})[0]


def test_a_list_of_overrides_makes_a_world_of_each():
    gravities = np.array([1.62, 3.71, GRAVITY])
    sets = [{"world.gravity": [0, -gravity, 0]} for gravity in gravities]
    sim = flotsam.load({"body": [CRATE]}, set=sets, backend="cpu")
    sim.run(1)
    assert_allclose(sim.bodies().velocity[:, 0, 1], -gravities, rtol=1e-4)


def test_arrays_in_a_dict_make_many_bodies():
    random = np.random.default_rng(1)
    positions, masses = random.uniform(-50, 50, (1000, 3)), random.uniform(1, 9, 1000)
    balls = {"name": "ball", "position": positions, "mass": masses, "velocity": np.array([1, 2, 3])}
    balls = flotsam.load({"body": [balls]}, backend="cpu").bodies("ball")
    assert balls.names[-1] == "ball[999]"
    assert_array_equal(balls.position, positions.astype(np.float32))
    assert_array_equal(balls.mass, masses.astype(np.float32))
    assert (balls.velocity == [1, 2, 3]).all()


def test_a_file_finds_its_meshes(scene_file):
    stones = flotsam.load(scene_file, backend="cpu").bodies("stone")
    assert_allclose(stones.mass, 2600 * 0.4**3 / 6, rtol=1e-5)


def test_a_run_is_as_long_as_the_scene_says():
    sim = flotsam.load({"world": {"seconds": 0.5}, "body": [CRATE]}, backend="cpu")
    sim.run()
    assert sim.steps * sim.timestep == pytest.approx(0.5)


def test_a_reset_restarts_the_actions():
    kick = {"at": 0.1, "body": "crate", "force": [400, 0, 0], "mode": "impulse"}
    sim = flotsam.load({"body": [CRATE], "action": [kick]}, backend="cpu")
    sim.run(0.2)
    first = sim.bodies().position
    sim.reset()
    assert not sim.bodies().velocity.any()
    sim.run(0.2)
    assert_allclose(sim.bodies().velocity[0, 0], 2)
    assert_array_equal(sim.bodies().position, first)


def test_a_reset_returns_to_the_marked_start():
    sim = flotsam.load({"body": [CRATE]}, backend="cpu")
    sim.bodies().position = [1, 2, 3]
    sim.mark_start()
    sim.step(5)
    sim.reset()
    assert_array_equal(sim.bodies().position, [[1, 2, 3]])


def test_a_doubtful_scene_warns():
    with pytest.warns(UserWarning, match="no bodies"):
        flotsam.load({}, backend="cpu")


def circular():
    table = {}
    table["world"] = table
    return table


@pytest.mark.parametrize(
    ("scene", "options", "error", "message"),
    [
        ("towr", {}, FileNotFoundError, "`tower`"),
        ({"body": [{**CRATE, "mas": 1}]}, {}, ValueError, "`mass`"),
        ({"body": [{**CRATE, "mass": np.array([1, np.nan])}]}, {}, ValueError, "mass: of copy 1"),
        ({"body": [{"position": np.zeros((2, 3)), "mass": np.ones(3)}]}, {}, ValueError, "has 3"),
        ({"body": [{"position": np.zeros((2, 2))}]}, {}, ValueError, "needs 3 numbers"),
        ({"body": [{"position": np.zeros((0, 3))}]}, {}, ValueError, "not empty"),
        ({"body": [{"mass": None}]}, {}, TypeError, "`mass`"),
        ({"body": FLOOR}, {}, ValueError, "list"),
        (circular(), {}, ValueError, "nested"),
        (5, {}, TypeError, "int"),
        ("tower", {"set": {"world.sleeep": False}}, ValueError, "`sleep`"),
        ("tower", {"set": ["world.sleep=false"]}, TypeError, "needs a dict"),
        ("tower", {"set": [{}, {"world.timestep": 0.01}]}, ValueError, "timestep"),
        ("tower", {"set": [{}, {}], "worlds": 3}, ValueError, "2 dicts"),
        ("tower", {"worlds": 0}, ValueError, "worlds"),
        ("tower", {"worlds": 10**6}, ValueError, "worlds"),
        ("tower", {"bodies": 10}, ValueError, "grows"),
        ("tower", {"backend": "cuda"}, ValueError, "cuda"),
        ("tower", {"adapter": "no such card"}, RuntimeError, "no such card"),
    ],
)
def test_bad_input_raises(scene, options, error, message):
    with pytest.raises(error, match=message):
        flotsam.load(scene, **options)
