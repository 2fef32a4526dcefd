//! The calls on arrays give the same bits as the calls on single bodies.

use crate::support::*;

/// Bodies of each kind, with a child and one whose centre of mass is off its origin.
fn zoo(world: &mut World) -> Vec<BodyHandle> {
    let bodies = [
        ground(),
        cube([0.0, 0.5, 0.0]),
        ball([3.0, 2.0, 0.0]).center_of_mass([0.1, 0.2, 0.0]).density(300.0),
        Body::kinematic().at([0.0, 5.0, 3.0]),
        Body::kinematic().at([1.0, 0.0, 0.0]),
    ];
    let bodies = Vec::from(bodies.map(|body| world.put(body)));
    world.body(bodies[4]).unwrap().set_parent(Some(bodies[3])).unwrap();
    bodies
}

fn vectors(count: usize) -> Vec<Vec3> {
    (0..count).map(|k| vec3(4.0 * k as f32, 0.7 + k as f32, -0.3)).collect()
}

type SetAll = fn(&mut World, &Selection, &[Vec3]) -> Result<()>;
type SetOne = fn(&mut BodyMut, Vec3) -> Result<()>;

#[test]
fn setting_an_array_is_setting_each_body() {
    use ForceMode::*;
    let calls: [(SetAll, SetOne); 9] = [
        (World::set_positions, |body, v| body.set_position(v).map(drop)),
        (World::set_velocities, |body, v| body.set_velocity(v).map(drop)),
        (World::set_angular_velocities, |body, v| body.set_angular_velocity(v).map(drop)),
        (
            |world, bodies, v| {
                world.set_rotations(
                    bodies,
                    &Vec::from_iter(v.iter().copied().map(Quat::from_scaled_axis)),
                )
            },
            |body, v| body.set_rotation(Quat::from_scaled_axis(v)).map(drop),
        ),
        (
            |world, bodies, v| world.set_masses(bodies, &Vec::from_iter(v.iter().map(|v| v.y))),
            |body, v| body.set_mass(v.y).map(drop),
        ),
        (
            |world, bodies, v| world.add_forces(bodies, v, Force),
            |body, v| body.add_force(v, Force).map(drop),
        ),
        (
            |world, bodies, v| world.add_relative_forces(bodies, v, VelocityChange),
            |body, v| body.add_relative_force(v, VelocityChange).map(drop),
        ),
        (
            |world, bodies, v| world.add_torques(bodies, v, Impulse),
            |body, v| body.add_torque(v, Impulse).map(drop),
        ),
        (
            |world, bodies, v| world.add_relative_torques(bodies, v, Acceleration),
            |body, v| body.add_relative_torque(v, Acceleration).map(drop),
        ),
    ];
    for (mut by_array, mut by_body) in worlds(Settings::default()).zip(worlds(Settings::default()))
    {
        let (bodies, same_bodies) = (zoo(&mut by_array), zoo(&mut by_body));
        // The parent and its child are left out at first, as they take another path.
        for chosen in [&[2, 0, 1][..], &[3, 1, 4]] {
            let selection =
                by_array.select(&Vec::from_iter(chosen.iter().map(|&k| bodies[k]))).unwrap();
            let values = vectors(chosen.len());
            for (index, (set_all, set_one)) in calls.iter().enumerate() {
                set_all(&mut by_array, &selection, &values).unwrap();
                for (&k, &value) in chosen.iter().zip(&values) {
                    set_one(&mut by_body.body(same_bodies[k]).unwrap(), value).unwrap();
                }
                by_array.run(0.05);
                by_body.run(0.05);
                assert_eq!(by_array.hash(), by_body.hash(), "call {index} on {chosen:?}");
            }
        }
    }
}

#[test]
fn arrays_are_read_in_the_order_of_the_selection() {
    for mut world in worlds(earth()) {
        let mut bodies = zoo(&mut world);
        world.body(bodies[2]).unwrap().set_angular_velocity([1.0, 2.0, 3.0]).unwrap();
        world.run(0.3);
        bodies.reverse();
        let (selection, states) = (world.select(&bodies).unwrap(), world.states(&bodies).unwrap());
        let field = |get: fn(&BodyState) -> Vec3| Vec::from_iter(states.iter().map(get));
        assert_eq!(world.positions(&selection).unwrap(), field(|state| state.position));
        assert_eq!(world.velocities(&selection).unwrap(), field(|state| state.velocity));
        let spins = world.angular_velocities(&selection).unwrap();
        assert_eq!(spins, field(|state| state.angular_velocity));
        let rotations = Vec::from_iter(states.iter().map(|state| state.rotation));
        assert_eq!(world.rotations(&selection).unwrap(), rotations);
        near(world.masses(&selection).unwrap()[2], 300.0 * std::f32::consts::PI / 6.0, 0.01);
        let nothing = world.select(&[]).unwrap();
        assert_eq!(world.positions(&nothing).unwrap(), []);
    }
}

#[test]
fn a_force_wakes_only_the_bodies_for_which_it_is_not_zero() {
    for mut world in worlds(Settings::default()) {
        world.put(ground());
        let boxes = [0.0, 3.0].map(|x| world.put(cube([x, 0.5, 0.0])));
        world.run(1.5);
        let selection = world.select(&boxes).unwrap();
        world.add_forces(&selection, &[Vec3::ZERO, 3.0 * Vec3::Y], ForceMode::Impulse).unwrap();
        world.step().unwrap();
        assert_eq!(boxes.map(|body| world.get(body).asleep), [true, false]);
        near(world.get(boxes[1]).velocity.y, 3.0 - G * DT, 1e-3);
    }
}

#[test]
fn a_bad_array_is_refused_and_changes_nothing() {
    let mut world = World::new(earth(), Backend::Cpu).unwrap();
    let bodies = zoo(&mut world);
    let (selection, before) = (world.select(&bodies[1..3]).unwrap(), world.hash());
    let refusals = [
        (world.set_positions(&selection, &[Vec3::ONE, Vec3::NAN]), "item 1"),
        (world.set_velocities(&selection, &vectors(3)), "there are 2 bodies"),
        (
            world.set_rotations(&selection, &[Quat::IDENTITY, Quat::from_array([0.0; 4])]),
            "rotation",
        ),
        (world.set_masses(&selection, &[2.0, -1.0]), "mass"),
        (world.add_forces(&selection, &[Vec3::X, Vec3::INFINITY], ForceMode::Impulse), "force"),
        (world.select(&[bodies[1], bodies[1]]).map(drop), "twice"),
    ];
    for (result, cause) in refusals {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!((world.hash(), world.masses(&selection).unwrap()[0]), (before, 1.0));

    // The new body takes the slot of the old one.
    world.remove(bodies[1]).unwrap();
    world.step().unwrap();
    world.put(cube(Vec3::Y));
    assert!(matches!(world.positions(&selection), Err(Error::StaleHandle(_))));
}
