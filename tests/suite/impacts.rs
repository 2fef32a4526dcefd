//! Impacts: no rebound without bounciness, no energy lost with it, and no hit on a near miss.

use crate::support::*;

fn elastic() -> Material {
    Material::new(0.0, 1.0).friction_combine(Combine::Min).bounce_combine(Combine::Max)
}

#[test]
fn a_heavy_box_does_not_rebound_from_a_light_one() {
    for mut world in worlds(earth()) {
        world.put(ground());
        let dropped = [2.0, 5.0, 100.0].map(|mass| {
            world.put(cube([mass / 2.0, 0.5, mass / 2.0]));
            world.put(cube([mass / 2.0, 2.5, mass / 2.0]).mass(mass))
        });
        // They land after 0.45 s.
        world.run(0.5);
        for _ in 0..20 {
            world.step().unwrap();
            world
                .states(&dropped)
                .unwrap()
                .iter()
                .for_each(|state| near(state.position.y, 1.5, 0.005));
        }
    }
}

#[test]
fn a_ball_comes_back_out_of_a_corner() {
    for mut world in worlds(earth()) {
        world.put(ground());
        world.put(Body::fixed().at([1.1, 0.1, 0.0]).collider(Collider::cuboid([0.2, 0.2, 9.0])));
        world.put(Body::fixed().at([0.0, 0.1, 1.1]).collider(Collider::cuboid([9.0, 0.2, 0.2])));
        let ball = solid(Collider::sphere(0.03).material(elastic()), [0.513, 0.03, 0.513]);
        let ball = world.put(ball.velocity([2.0, 0.0, 2.0]));
        world.run(0.5);
        near3(world.get(ball).velocity, [-2.0, 0.0, -2.0], 0.03);
    }
}

#[test]
fn a_row_of_elastic_balls_keeps_its_energy() {
    for count in [2, 4, 12] {
        for mut world in worlds(space()) {
            let ball = |x: f32| solid(Collider::sphere(0.1).material(elastic()), [x, 0.0, 0.0]);
            world.add_bodies((0..count).map(|k| ball(0.2 * k as f32))).unwrap();
            world.put(ball(-0.36).velocity([4.0, 0.0, 0.0]));
            world.run(0.2);
            near(world.summary().unwrap().kinetic_energy as f32, 8.0, 0.2);
        }
    }
}

fn ledge() -> Body {
    Body::fixed().at([-0.1, -0.05, 0.0]).collider(Collider::cuboid([0.2, 0.1, 5.0]))
}

#[test]
fn what_clears_an_edge_by_3_mm_falls_straight() {
    let shapes = [
        Collider::sphere(0.015),
        Collider::capsule(0.015, 0.06),
        Collider::cuboid([0.03; 3]),
        Collider::cylinder(0.015, 0.03),
    ];
    for mut world in worlds(earth()) {
        world.put(ledge());
        // Each height meets the ledge at another moment of a step.
        let at = |k: usize| [0.018, 0.2 + 0.013 * k as f32, 0.1 * k as f32 - 2.0];
        let bodies =
            world.add_bodies((0..32).map(|k| solid(shapes[k % 4].clone(), at(k)))).unwrap();
        world.run(0.5);
        for state in world.states(&bodies).unwrap() {
            near3(state.velocity, [0.0, -0.5 * G, 0.0], 1e-3);
        }
    }
}

/// The edge is half a radius from the ball's path, so the normal at impact is 30° from it. A smooth,
/// dead hit takes away the speed along that normal.
#[test]
fn a_glancing_blow_acts_along_the_normal_where_it_lands() {
    let smooth = Material::new(0.0, 0.0).friction_combine(Combine::Min);
    for mut world in worlds(space()) {
        world.put(ledge());
        let ball = |k: u32| {
            let at = [0.025, 0.1 + 0.004 * k as f32, 0.3 * k as f32 - 2.0];
            solid(Collider::sphere(0.05).material(smooth), at).velocity([0.0, -2.0, 0.0])
        };
        let balls = world.add_bodies((0..8).map(ball)).unwrap();
        world.run(0.2);
        let normal = vec3(0.5, 0.75_f32.sqrt(), 0.0);
        for state in world.states(&balls).unwrap() {
            near3(state.velocity, vec3(0.0, -2.0, 0.0).reject_from(normal), 0.1);
        }
    }
}

/// A marble of 16 mm lands at 4.4 m/s, and so moves over four times its size in a step.
#[test]
fn small_things_that_are_dropped_stay_on_a_thin_table() {
    let shapes =
        [Collider::sphere(0.008), Collider::cuboid([0.016; 3]), Collider::cylinder(0.012, 0.002)];
    for mut world in worlds(earth()) {
        world.put(Body::fixed().at([0.0, -0.01, 0.0]).collider(Collider::cuboid([9.0, 0.02, 1.0])));
        let at = |k: usize| [0.1 * k as f32, 1.0 + 0.004 * k as f32, 0.0];
        let things =
            world.add_bodies((0..18).map(|k| solid(shapes[k % 3].clone(), at(k)))).unwrap();
        world.run(0.7);
        world
            .states(&things)
            .unwrap()
            .iter()
            .for_each(|state| near(state.position.y, 0.005, 0.005));
    }
}

/// A half-ball hit sends the object ball off at 30°.
#[test]
fn a_hard_pool_shot_cuts_at_the_angle_of_its_aim() {
    for mut world in worlds(space()) {
        let ball = |at: [f32; 3]| solid(Collider::sphere(0.0286).material(elastic()), at);
        world.put(ball([-0.43, 0.0, -0.0286]).velocity([10.0, 0.0, 0.0]));
        let object = world.put(ball([0.0; 3]));
        world.run(0.1);
        near3(world.get(object).velocity, [7.5, 0.0, 7.5 / 3_f32.sqrt()], 0.1);
    }
}
