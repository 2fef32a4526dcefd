"""States, forces, properties, joints and settings, changed as a simulation runs."""

import numpy as np
import pytest
from conftest import CRATE, FLOOR, GRAVITY
from numpy.testing import assert_allclose, assert_array_equal

import flotsam

QUARTER_TURN_ABOUT_Y = [0, 0.5**0.5, 0, 0.5**0.5]


def crates_in_space(backend="cpu"):
    """Return two worlds of three crates without gravity, and those crates."""
    crate = {**CRATE, "angular_drag": 0, "position": [[0, 0, 0], [5, 0, 0], [10, 0, 0]]}
    sim = flotsam.load(
        {"world": {"gravity": [0, 0, 0]}, "body": [crate]}, worlds=2, backend=backend
    )
    return sim, sim.bodies("crate")


def test_states_come_back_as_they_were_set(backend):
    _, crates = crates_in_space(backend)
    random = np.random.default_rng(0)
    for key in ("position", "velocity", "angular_velocity"):
        values = random.uniform(-9, 9, (3, 3, 2)).T
        setattr(crates, key, values)
        assert_array_equal(getattr(crates, key), values.astype(np.float32))
    crates.rotation = QUARTER_TURN_ABOUT_Y
    assert_allclose(crates.rotation[1, 2], QUARTER_TURN_ABOUT_Y, rtol=1e-6)


def test_forces_obey_newton(backend):
    sim, crates = crates_in_space(backend)
    crates.mass = [[100], [400]]
    crates.rotation = QUARTER_TURN_ABOUT_Y
    crates[:, 0].add_force([600, 0, 0])
    crates[:, 1].add_force([10, 0, 0], mode="impulse", relative=True)
    crates[:, 2].add_torque([0, 10, 0], mode="impulse")
    sim.step(2)
    assert_allclose(crates.velocity[:, 0, 0], [0.1, 0.025], rtol=1e-5)
    assert_allclose(crates.velocity[:, 1, 2], [-0.1, -0.025], rtol=1e-5)
    # A cube's moment of inertia is m a² / 6.
    assert_allclose(crates.angular_velocity[:, 2, 1], [0.6, 0.15], rtol=1e-4)


def test_a_force_off_centre_also_turns():
    _, crates = crates_in_space()
    crates.add_force([0, 0, 100], mode="impulse", point=crates.position + np.array([0.5, 0, 0]))
    assert_allclose(crates.velocity[..., 2], 0.5, rtol=1e-5)
    assert_allclose(crates.angular_velocity[..., 1], -50 / (200 / 6), rtol=1e-5)


def test_selections_are_indexed_as_arrays():
    _, crates = crates_in_space()
    assert crates[1, 1:].names == ["crate[1]", "crate[2]"]
    assert crates[0, 2].position.shape == (3,)
    assert [world.shape for world in crates] == [(3,), (3,)]
    crates[crates.position[..., 0] > 7].velocity = [0, 1, 0]
    assert_array_equal(crates.velocity[..., 1], [[0, 0, 1], [0, 0, 1]])
    nothing = crates[np.zeros(crates.shape, dtype=bool)]
    nothing.add_force([1, 0, 0])
    nothing.set(drag=1)
    assert nothing.position.shape == (0, 3)


def with_nan(shape):
    values = np.ones(shape)
    values.flat[-1] = np.nan
    return values


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        (lambda _, c: setattr(c, "position", with_nan((2, 3, 3))), ValueError, "position"),
        (lambda _, c: setattr(c, "position", np.ones((4, 3))), ValueError, r"\(2, 3, 3\)"),
        (lambda _, c: setattr(c, "position", 1), ValueError, "last axis of 3"),
        (lambda _, c: setattr(c, "velocity", [1e300, 0, 0]), ValueError, "velocity"),
        (lambda _, c: setattr(c, "rotation", [0, 0, 0, 0]), ValueError, "rotation"),
        (lambda _, c: setattr(c, "mass", [1, 1, -1]), ValueError, "mass"),
        (lambda _, c: setattr(c, "mass", "heavy"), TypeError, "real numbers"),
        (lambda _, c: setattr(c, "positon", [0, 0, 0]), AttributeError, "positon"),
        (lambda _, c: c.position.fill(0), ValueError, "read-only"),
        (lambda _, c: c.add_force(with_nan((2, 3, 3))), ValueError, "force"),
        (lambda _, c: c.add_force([1, 0, 0], point=with_nan((2, 3, 3))), ValueError, "point"),
        (lambda _, c: c.add_torque([1, 0, 0], mode="kick"), ValueError, "kick"),
        (lambda _, c: c[0, [0, 0]], ValueError, "twice"),
        (lambda _, c: c.set(mass=5, drag=-1), ValueError, "^drag"),
        (lambda _, c: c.set(velocity=[1, 0, 0], parent="crate[2]"), ValueError, "ancestor"),
        (lambda _, c: c.set(drg=1), ValueError, "`drag`"),
        (lambda _, c: c.drive(100), ValueError, "wheels"),
        (lambda _, c: c.join(c[:, :1], kind="fixed"), ValueError, "itself"),
        (lambda _, c: c.join(crates_in_space()[1], kind="fixed"), ValueError, "two simulations"),
        (lambda _, c: c[0].join(c[1], kind="fixed"), ValueError, "world"),
        (lambda _, c: c.join(), ValueError, "^needs the key `kind`"),
        (lambda s, _: s.add("crate"), ValueError, "taken"),
        (lambda s, _: s.add("keg", position=with_nan((2, 3))), ValueError, "copy 1"),
        (
            lambda s, _: s.set(gravity=[0, -1, 0], water={"density": -1}),
            ValueError,
            "water.density",
        ),
        (lambda s, _: s.set(timestep=1), ValueError, "timestep"),
        (lambda s, _: s.reset([True]), ValueError, "mask"),
        (lambda s, _: s.reset([0.5, 1]), TypeError, "mask"),
        (lambda s, _: s.reset(2), IndexError, "last world is 1"),
        (lambda s, _: s.reset([0, 0]), ValueError, "bool"),
        (lambda s, _: s.bodies("crat"), LookupError, "`crate`"),
        (lambda s, _: s.step(-1), ValueError, "count"),
        (lambda s, _: s.run(np.nan), ValueError, "seconds"),
        (lambda s, _: s.restore(b"nonsense"), ValueError, "snapshot"),
    ],
)
def test_bad_input_raises_and_changes_nothing(change, error, message):
    def outcome(sim, crates):
        sim.step(2)
        return sim.summary()["state_hashes"], crates.mass.tolist(), sim.bodies().shape

    sim, crates = crates_in_space()
    with pytest.raises(error, match=message):
        change(sim, crates)
    assert outcome(sim, crates) == outcome(*crates_in_space())


def test_added_bodies_land_and_removed_ones_go_stale(backend):
    sim = flotsam.load({"body": [FLOOR]}, worlds=2, backend=backend)
    positions = np.array([[0, 1, 0], [3, 1, 0]])
    kegs = sim.add("keg", position=positions, mass=60, collider={"shape": "sphere", "radius": 0.3})
    sim.run(1)
    assert sim.bodies("keg*").names == kegs.names == ["keg[0]", "keg[1]"]
    assert_allclose(kegs.position[..., 1], 0.3, atol=0.005)

    kegs[1, 0].remove()
    with pytest.raises(LookupError, match="removed"):
        kegs.add_force([1, 0, 0])
    with pytest.raises(ValueError, match="other names in world 1"):
        sim.bodies("keg")
    assert sim.bodies("keg", world=1).names == ["keg[1]"]


def test_set_changes_properties():
    sim, crates = crates_in_space()
    crates[0].set(drag=2, velocity=[0, 1, 0])
    crates[1, 0].set(kind="kinematic", velocity=[0, 0, 1])
    crates[1, 1].set(kind="kinematic", parent="crate[0]")
    sim.run(1)
    assert_allclose(crates.velocity[0, :, 1], np.exp(-2), rtol=1e-3)
    assert_allclose(crates.position[1, :, 2], [1, 1, 0], atol=1e-4)


def test_each_world_has_its_own_materials():
    frictions = np.array([0.2, 0.5])
    sets = [{"materials.wood.dynamic_friction": friction} for friction in frictions]
    floor = {**FLOOR, "collider": {**FLOOR["collider"], "material": "wood"}}
    sim = flotsam.load({"body": [floor]}, set=sets, backend="cpu")
    collider = {"shape": "box", "size": [1, 0.2, 1], "material": "wood"}
    sled = sim.add("sled", position=[0, 0.1, 0], velocity=[4, 0, 0], mass=30, collider=collider)
    sim.run(0.5)
    assert_allclose(sled.velocity[:, 0, 0], 4 - 0.5 * GRAVITY * frictions, rtol=0.02)


def test_each_world_has_its_own_gravity_and_water():
    sim = flotsam.load(
        {"body": [{**CRATE, "collider": {"shape": "sphere"}}]}, worlds=3, backend="cpu"
    )
    sim.set(worlds=0, gravity=[0, 0, 0])
    sim.set(worlds=[1, 2], water={"height": 0.5})
    sim.set(worlds=[False, False, True], water={"density": 500})
    sim.run(8)
    assert_allclose(sim.water_height([0, 0, 0]), [[np.nan], [0.5], [0.5]])
    volume = np.pi / 6
    assert_allclose(sim.bodies().submerged[:, 0], [0, 0.2 / volume, 0.4 / volume], atol=0.02)
    assert sim.bodies().position[0, 0, 1] == 0.5


def test_an_added_chain_carries_its_weight(backend):
    sim = flotsam.load(
        {"body": [{**CRATE, "position": [[0, 0, 0], [0, -2, 0]]}]}, worlds=2, backend=backend
    )
    crates = sim.bodies("crate")
    crates[:, 0].join(kind="ball", name="hook", anchor=[0, 1, 0])
    link = crates[:, 1].join(crates[:, 0], kind="ball", anchor=[0, 1, 0])
    sim.run(1)
    assert sim.joints().names == ["hook", "added1"]
    assert_allclose(
        sim.joints().states()["force"][..., 1], [[400 * GRAVITY, 200 * GRAVITY]] * 2, rtol=0.01
    )

    link[0].remove()
    sim.run(0.5)
    assert_allclose(crates.velocity[:, 1, 1], [-0.5 * GRAVITY, 0], atol=0.05)
    with pytest.raises(LookupError, match="removed"):
        link.states()


def test_motors_reach_their_velocities():
    sim, crates = crates_in_space()
    crates[:, 0].join(kind="hinge", axis=[0, 1, 0])
    crates[:, 1].join(kind="slider", axis=[0, 1, 0])
    sim.joints().set_motor([[1, 2], [-3, -4]], force=1e5)
    sim.run(0.5)
    assert_allclose(crates.angular_velocity[:, 0, 1], [1, -3], rtol=1e-3)
    assert_allclose(crates.velocity[:, 1, 1], [2, -4], rtol=1e-3)
    sim.joints()[:, 0].set(motor={"velocity": 180, "force": 1e5})
    sim.run(0.5)
    assert_allclose(crates.angular_velocity[:, 0, 1], np.pi, rtol=1e-3)


def test_vehicles_accelerate_by_their_torque():
    wheels = [
        {"center": [x, -0.1, z], "radius": 0.4, "mass": 1, "driven": True}
        for x in (-0.9, 0.9)
        for z in (-1.3, 1.3)
    ]
    hull = {"shape": "box", "size": [1.7, 0.4, 4]}
    car = {"name": "car", "mass": 1200, "position": [0, 0.7, 0], "collider": hull, "wheels": wheels}
    sim = flotsam.load({"body": [FLOOR, car]}, worlds=2, backend="cpu")
    cars = sim.bodies("car")
    sim.run(2)
    cars.drive(motor_torque=[[100], [200]])
    sim.run(2)
    assert_allclose(cars.velocity[:, 0, 2], 2 * 4 * np.array([100, 200]) / 0.4 / 1200, rtol=0.05)
    wheels = cars.wheel_states()
    assert_allclose(wheels["load"][wheels["world"] == 1].sum(), 1200 * GRAVITY, rtol=0.02)


def test_characters_walk_until_a_wall():
    wall = {**CRATE, "kind": "static", "position": [2, 1, 0], "scale": [1, 2, 4]}
    walker = {"name": "walker", "position": [0, 1.02, 0], "character": {"radius": 0.3, "height": 2}}
    sim = flotsam.load({"body": [FLOOR, wall, walker]}, worlds=2, backend="cpu")
    walkers = sim.bodies("walker")[:, 0]
    for _ in range(60):
        walkers.move([[2, -1, 0], [-2, -1, 0]])
        sim.step()
    assert_allclose(walkers.position[:, 0], [1.2, -2], atol=0.1)
    assert walkers.character_states()["sides"].tolist() == [True, False]
    assert walkers.character_states()["grounded"].all()
