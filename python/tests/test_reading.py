"""Events, contacts, queries, metrics, snapshots and pictures."""

import numpy as np
import pytest
from conftest import CRATE, FLOOR, GRAVITY
from numpy.testing import assert_allclose, assert_array_equal

import flotsam

DOWN = [0, -1, 0]


def crate_on_floor(backend="cpu", worlds=2, **keys):
    return flotsam.load({"body": [FLOOR, CRATE | keys]}, worlds=worlds, backend=backend)


def test_contacts_carry_the_weight(backend):
    sim = crate_on_floor(backend)
    crates = sim.bodies("crate")
    crates.mass = [[100], [300]]
    sim.run(1.5)
    contacts = np.sort(crates.contacts(), order="world")
    on_crate = np.where(contacts["b"] == "crate", 1, -1) * contacts["force"][:, 1]
    assert_allclose(on_crate, [100 * GRAVITY, 300 * GRAVITY], rtol=1e-3)
    assert crates.asleep.all()


def test_events_tell_of_an_impact(backend):
    sim = crate_on_floor(backend, events=True)
    sim.bodies("crate").position = [[[0, 100, 0]], [[0, 1.5, 0]]]
    sim.run(0.6)
    events = sim.events()
    (impact,) = events[events["event"] == "collision_enter"]
    assert (impact["a"], impact["b"], impact["world"]) == ("crate", "floor", 1)
    assert impact["step"] * sim.timestep == pytest.approx((2 / GRAVITY) ** 0.5, abs=0.03)
    assert impact["velocity"][1] == pytest.approx((2 * GRAVITY) ** 0.5, rel=0.05)
    assert len(sim.events()) == 0

    sim.bodies("crate").remove()
    sim.step()
    (leaving,) = sim.events()
    assert (leaving["event"], leaving["a"], leaving["world"]) == ("collision_exit", "crate", 1)
    assert np.isnan(leaving["point"]).all()


def test_casts_see_their_own_world(backend):
    sim = crate_on_floor(backend, layer="cargo")
    sim.bodies("crate")[1].position = [5, 0.5, 0]
    hits = sim.cast([[0, 3, 0], [5, 3, 0], [500, 3, 0]], DOWN)
    assert hits["body"].tolist() == [["crate", "floor", ""], ["floor", "crate", ""]]
    assert_allclose(hits["distance"], [[2, 3, np.inf], [3, 2, np.inf]], rtol=1e-5)
    assert_allclose(hits["normal"][hits["hit"]], [[0, 1, 0]] * 4, atol=1e-6)

    ball = {"shape": "sphere", "radius": 0.25}
    assert_allclose(
        sim.cast([0, 3, 0], DOWN, collider=ball)["distance"], [[1.75], [2.75]], atol=2e-3
    )
    assert sim.cast([0, 3, 0], DOWN, layers=["cargo"])["hit"].tolist() == [[True], [False]]
    assert sim.cast([0, 3, 0], DOWN, [[1.9], [3.1]])["hit"].tolist() == [[False], [True]]
    found = sim.overlaps(ball, [[0, 1, 0], [5, 1, 0]])
    assert found.tolist() == [(0, "crate", 0), (1, "crate", 1)]


def test_queries_of_one_world_keep_their_shape():
    sim = crate_on_floor(worlds=None)
    assert sim.cast([0, 3, 0], DOWN)["body"] == "crate"
    assert sim.cast(np.full((4, 5, 3), 3.0), DOWN).shape == (4, 5)
    assert sim.cast(np.zeros((0, 3)), DOWN).shape == (0,)
    assert sim.overlaps({"shape": "box"}, [0, 9, 0]).dtype.names == ("index", "body")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda sim: sim.cast([0, np.nan, 0], DOWN), "origin"),
        (lambda sim: sim.cast([0, 1, 0], [0, 0, 0]), "direction"),
        (lambda sim: sim.cast(np.zeros((3, 1, 3)), DOWN), "broadcast"),
        (lambda sim: sim.cast([0, 1, 0], DOWN, layers=["cargo"]), "cargo"),
        (lambda sim: sim.overlaps({"shape": "cube"}, [0, 1, 0]), "collider.shape"),
        (lambda sim: sim.water_height([np.nan, 0, 0]), "finite"),
        (lambda sim: sim.measure(only="keg"), "keg"),
        (lambda sim: sim.picture(4, 4), "16"),
        (lambda sim: sim.picture(show=["sparkles"]), "sparkles"),
        (lambda sim: sim.picture(camera={"fov": 0}), "fov"),
    ],
)
def test_bad_input_raises(call, message):
    with pytest.raises(ValueError, match=message):
        call(crate_on_floor())


def test_metrics_conserve_energy_in_a_fall():
    sim = crate_on_floor()
    sim.bodies("crate").position = [[[0, 10, 0]], [[0, 20, 0]]]
    sim.measure(only="crate")
    sim.run(1)
    metrics = sim.metrics()
    energy = metrics["kinetic_energy"] + metrics["potential_energy"]
    assert_allclose(energy, 200 * GRAVITY * np.array([10, 20]), rtol=0.005)
    assert_allclose(metrics["max_sink"], GRAVITY / 2, rtol=0.005)
    assert sim.summary()["max_sink"] == pytest.approx(GRAVITY / 2, rel=0.005)


def test_a_snapshot_goes_on_bit_for_bit(backend):
    def pile():
        return flotsam.load("pile", bodies=20, worlds=2, backend=backend)

    sim = pile()
    ball = sim.add("ball", position=[0, 30, 0], collider={"shape": "sphere"})
    ball.join(kind="ball", name="pivot", anchor=[2, 0, 0])
    sim.step(10)
    snapshot, position = sim.snapshot(), ball.position
    sim.step(20)
    hashes = sim.summary()["state_hashes"]

    for resumed in (sim, pile()):
        chosen_before = resumed.bodies()[:, :5]
        resumed.restore(snapshot)
        assert_array_equal(chosen_before.position, resumed.bodies().position[:, :5])
        assert_array_equal(resumed.bodies("ball").position, position)
        assert resumed.joints().names == ["pivot"]
        resumed.step(20)
        assert resumed.summary()["state_hashes"] == hashes
    sim.restore(snapshot)
    assert_array_equal(ball.position, position)
    with pytest.raises(ValueError, match="another scene"):
        crate_on_floor().restore(snapshot)


def test_a_picture_shows_the_body_where_it_is():
    def red_columns(picture):
        red, green, _ = np.moveaxis(picture.astype(int), -1, 0)
        return np.nonzero(red > 2 * green + 20)[1]

    sim = crate_on_floor(worlds=None, color="red")
    camera = {"position": [0, 1, 8], "target": [0, 0.5, 0]}
    picture = sim.picture(96, 64, camera=camera)
    assert (picture.shape, picture.dtype) == ((64, 96, 3), np.uint8)
    assert red_columns(picture).mean() == pytest.approx(47.5, abs=1)
    sim.bodies("crate").position = [2, 0.5, 0]
    assert red_columns(sim.picture(96, 64, camera=camera)).min() > 55
    assert red_columns(sim.picture(96, 64, hide=["bodies"])).size == 0


def test_metrics_take_in_added_bodies_and_follow_a_new_start():
    sim = flotsam.load({"body": [{"name": "early"}]}, backend="cpu")
    sim.run(1)
    sim.add("late", mass=10).velocity = [3, 0, 0]
    sim.run(1)
    assert sim.metrics()["max_drift"] == pytest.approx(3, rel=1e-4)
    assert sim.metrics()["max_sink"] == pytest.approx(0.5 * 9.81 * 2**2, rel=0.01)
    sim.mark_start()
    assert sim.metrics()["max_sink"] == 0


def test_worlds_of_unequal_lengths_need_a_length_to_run():
    sim = flotsam.load("tower", set=[{"world.seconds": 1}, {"world.seconds": 2}], backend="cpu")
    with pytest.raises(ValueError, match="differ in"):
        sim.run()
