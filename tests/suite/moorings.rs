//! Ropes, and moorings against MoorPy's catenary.

use crate::support::*;

#[test]
fn a_rope_is_slack_and_then_holds() {
    for mut world in worlds(earth()) {
        let load = world.put(ball([0.0, -1.0, 0.0]).mass(50.0));
        let rope =
            world.add_joint(load, None, Joint::rope(3.0).connected_anchor(Vec3::ZERO)).unwrap();
        world.run(0.5);
        near(world.get(load).velocity.y, -0.5 * G, 1e-3);
        world.run(1.0);
        near(world.get(load).position.y, -3.0, 2e-3);
        near3(world.joint_states(&[rope]).unwrap()[0].force, [0.0, 50.0 * G, 0.0], 1.0);
    }
}

/// The last line is that of the OC3 spar.
#[test]
fn a_mooring_pulls_on_both_ends_as_moorpy_says() {
    // The span, the rise, the length, the weight and EA. Then the horizontal tension, and the vertical
    // one at the upper and at the lower end.
    let lines = [
        ([80.0, 30.0, 100.0, 200.0, f32::INFINITY], [1368.2, 7240.1, 0.0]),
        ([92.0, 30.0, 100.0, 200.0, f32::INFINITY], [16_975.0, 15_482.2, 0.0]),
        ([96.0, 30.0, 100.0, 200.0, 2e6], [33_615.6, 20_774.2, 774.2]),
        ([848.67, 250.0, 902.2, 698.09, 384.243e6], [736_934.4, 535_724.5, 0.0]),
        // A slack line hangs straight down.
        ([20.0, 30.0, 100.0, 200.0, f32::INFINITY], [0.0, 6000.0, 0.0]),
    ];
    for mut world in worlds(space()) {
        for ([span, rise, length, weight, stiffness], [horizontal, upper, lower]) in lines {
            for is_upper_first in [true, false] {
                let mass = 1e4 * length * weight;
                let ends = [[span, rise, 0.0], [0.0; 3]]
                    .map(|at| world.put(Body::dynamic().at(at).mass(mass)));
                let [body, other] = if is_upper_first { ends } else { [ends[1], ends[0]] };
                let line = Joint::mooring(length, weight)
                    .stiffness(stiffness)
                    .connected_anchor(Vec3::ZERO);
                let line = world.add_joint(body, Some(other), line).unwrap();
                world.step().unwrap();
                let (forces, tolerance) =
                    (ends.map(|end| world.get(end).velocity * mass / DT), 3e-3 * upper);
                near3(forces[0], [-horizontal, -upper, 0.0], tolerance);
                near3(forces[1], [horizontal, lower, 0.0], tolerance);
                near3(
                    world.joint_states(&[line]).unwrap()[0].force,
                    forces[usize::from(!is_upper_first)],
                    tolerance,
                );
            }
        }
    }
}

#[test]
fn a_taut_mooring_holds_a_heavy_load_and_never_pushes() {
    for mut world in worlds(earth()) {
        let line = Joint::mooring(10.0, 5.0).connected_anchor(Vec3::ZERO);
        let [rigid, elastic] = [f32::INFINITY, 1e6].map(|stiffness| {
            let load = world.put(Body::dynamic().at([0.0, -9.9, 0.0]).mass(1000.0).drag(4.0));
            world.add_joint(load, None, line.clone().stiffness(stiffness)).unwrap();
            load
        });
        world.run(3.0);
        near(world.get(rigid).position.y, -10.0, 3e-3);
        near(world.get(elastic).position.y, -10.0 * (1.0 + (1000.0 * G + 25.0) / 1e6), 3e-3);
        world.body(rigid).unwrap().set_drag(0.0).unwrap().set_velocity([0.0, 5.0, 0.0]).unwrap();
        world.run(0.2);
        near(world.get(rigid).velocity.y, 5.0 - 0.2 * G, 0.02);
    }
}
