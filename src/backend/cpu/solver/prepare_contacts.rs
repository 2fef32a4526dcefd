use glam::{Mat3A, Quat, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles, vec2, vec3a};

use super::contact_rows::{Rows, at_points};
use super::mass_splitting::mass_share;
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::solver::{
    GENTLE_PUSH_OUT_SPEED, MAX_PUSH_OUT_SPEED, SLIDE_SPEED, STICK_SPEED,
};
use crate::pipeline::flags::{BodyFlags, ColliderFlags, CombineMode};
use crate::pipeline::math::{
    FAR4, masked, off_diagonal_of, quat_from_small_angles, rotate, saturate, symmetric,
};
use crate::pipeline::records::{
    Collider, ContactConstraint, DispatchParams, Manifold, Params, SolverBody, Velocity,
};

/// K's three blocks.
struct Response {
    press: Mat3A,
    mixed: Mat3A,
    grip: Mat3A,
    scale: Vec2,
}

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory {
        constraint_pairs,
        pairs,
        manifolds,
        colliders,
        solver_bodies,
        velocities,
        contact_constraints,
        ..
    } = memory;
    let arm_of = |body: u32, arm: Vec3, built_rotation: Quat| {
        let body = body as usize;
        if solver_bodies[body].flags.is_empty()
            || solver_bodies[body].flags.contains(BodyFlags::DYNAMIC)
        {
            return arm;
        }
        let now = rotate(memory.body_deltas[body].rotation * built_rotation.conjugate(), arm);
        rotate(quat_from_small_angles(velocities[body].angular * (0.5 * params.timestep)), now)
    };
    par_for_each((&*constraint_pairs, contact_constraints), |_, (&pair, c)| {
        let (m, pair) = (&manifolds[pair as usize], pairs[pair as usize]);
        if pair.is_link() {
            *c = ContactConstraint {
                body_a: pair.body_a,
                body_b: pair.body_b,
                ..ContactConstraint::default()
            };
            return;
        }
        (c.normal, c.tangent) = (m.normal, m.tangent);
        c.arm_a = arm_of(pair.body_a, m.arm_a, m.rotation_a);
        c.arm_b = arm_of(pair.body_b, m.arm_b, m.rotation_b);
        (c.body_a, c.body_b) = (pair.body_a, pair.body_b);
        (c.u, c.v, c.separation) = (m.u, m.v, m.separation);
        let [a, b] =
            [c.body_a, c.body_b].map(|body| velocities[body as usize].linear.dot(m.normal).abs());
        c.push_out = (MAX_PUSH_OUT_SPEED - a.min(b)).max(GENTLE_PUSH_OUT_SPEED);
        set_masses(
            c,
            &solver_bodies[pair.body_a as usize],
            &solver_bodies[pair.body_b as usize],
            pair.part_count(),
        );
        set_surface(c, m, &colliders[pair.a as usize], &colliders[pair.b as usize], velocities);
    });
}

fn response(c: &ContactConstraint, arm: Vec3, body: &SolverBody, share: u32) -> Response {
    let split = body.share_sum as f32 / share as f32;
    let linear = Vec3A::from(body.inverse_mass * split);
    let angular =
        symmetric(body.inverse_inertia_diagonal * split, body.inverse_inertia_off_diagonal * split);
    let [arm, n, t] = [arm, c.normal, c.tangent].map(Vec3A::from);
    let b = n.cross(t);
    let press_turn = Mat3A::from_cols(arm.cross(n), t, b);
    let grip_turn = Mat3A::from_cols(arm.cross(t), arm.cross(b), n);
    let turned = angular * grip_turn;

    let turn_scale = split * body.inverse_inertia_diagonal.max_element();
    let mut k = Response {
        press: press_turn.transpose() * (angular * press_turn),
        mixed: press_turn.transpose() * turned,
        grip: grip_turn.transpose() * turned,
        scale: vec2(linear.max_element() + turn_scale * arm.length_squared(), turn_scale),
    };
    k.press.x_axis.x += (n * linear).dot(n);
    k.mixed.x_axis.x += (n * linear).dot(t);
    k.mixed.y_axis.x += (n * linear).dot(b);
    k.grip.x_axis.x += (t * linear).dot(t);
    k.grip.x_axis.y += (t * linear).dot(b);
    k.grip.y_axis.y += (b * linear).dot(b);
    k
}

fn set_masses(c: &mut ContactConstraint, a: &SolverBody, b: &SolverBody, parts: usize) {
    let (share_a, share_b) = (mass_share(a.mass, b.mass, parts), mass_share(b.mass, a.mass, parts));
    let (of_a, of_b) = (response(c, c.arm_a, a, share_a), response(c, c.arm_b, b, share_b));
    let (press, mixed, grip) =
        (of_a.press + of_b.press, of_a.mixed + of_b.mixed, of_a.grip + of_b.grip);
    let least = 1e-6 * (of_a.scale + of_b.scale);

    let present = masked(c.separation.cmplt(FAR4), Vec4::ONE);
    let column =
        |k: usize| at_points(c.u, c.v, press * vec3a(1.0, c.v[k], -c.u[k])).abs() * present[k];
    let sums: Vec4 = (0..4).map(column).sum();
    c.point_mass = masked(sums.cmpgt(Vec4::splat(least.x)), present / sums.max(Vec4::splat(1e-36)));

    let mean = 0.5 * (grip.x_axis.x + grip.y_axis.y);
    let skew = vec2(0.5 * (grip.x_axis.x - grip.y_axis.y), grip.x_axis.y) / mean.max(1e-36);
    c.slide_mass = inverse_above(mean * (1.0 + skew.length()), least.x);
    c.twist_mass = inverse_above(grip.z_axis.z, least.y);

    c.is_isolated = u32::from(a.share_sum <= share_a && b.share_sum <= share_b);
    (c.press_diagonal, c.press_off_diagonal) = (press.diagonal().into(), off_diagonal_of(&press));
    [c.tangent_press, c.bitangent_press, c.twist_press] = [0, 1, 2].map(|k| mixed.col(k).into());
    (c.tangent_twist, c.bitangent_twist) = grip.z_axis.xy().into();
}

fn inverse_above(k: f32, least: f32) -> f32 {
    if k > least { 1.0 / k.max(1e-36) } else { 0.0 }
}

fn set_surface(
    c: &mut ContactConstraint,
    m: &Manifold,
    a: &Collider,
    b: &Collider,
    velocities: &[Velocity],
) {
    let grip = Rows::of(c).rates(c, velocities).grip;
    let slip = grip.xy().length() + grip.z.abs() * (0.25 * (m.u.dot(m.u) + m.v.dot(m.v))).sqrt();
    let sliding = saturate((slip - STICK_SPEED) / (SLIDE_SPEED - STICK_SPEED));

    let both = combine(
        friction_of(a, m.rotation_a, m),
        friction_of(b, m.rotation_b, m),
        a.flags.friction_combine(b.flags),
    );
    (c.tangent_friction, c.bitangent_friction) =
        (both.xz() + (both.yw() - both.xz()) * sliding).into();
    c.bounciness = combine(
        Vec4::splat(a.bounciness),
        Vec4::splat(b.bounciness),
        a.flags.restitution_combine(b.flags),
    )
    .x;
}

fn friction_of(collider: &Collider, rotation: Quat, m: &Manifold) -> Vec4 {
    if !collider.flags.contains(ColliderFlags::ANISOTROPIC) {
        return collider.friction;
    }
    let grain = rotate(rotation, collider.friction_direction);
    let (u, v) = (grain.dot(m.tangent), grain.dot(m.normal.cross(m.tangent)));
    let (along, across) = (collider.friction.xyxy(), collider.friction.zwzw());
    across + (along - across) * Vec4::new(u * u, u * u, v * v, v * v)
}

fn combine(a: Vec4, b: Vec4, mode: CombineMode) -> Vec4 {
    match mode {
        CombineMode::MIN => a.min(b),
        CombineMode::MULTIPLY => a * b,
        CombineMode::MAX => a.max(b),
        _ => 0.5 * (a + b),
    }
}
