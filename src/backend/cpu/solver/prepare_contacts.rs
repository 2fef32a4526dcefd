use glam::{Mat3A, Quat, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles, vec2, vec3a};

use super::contact_rows::{Rows, at_points};
use super::mass_splitting::share_of;
use crate::pipeline::math::vectors::{FAR4, off_diagonal_of, only, rotate, saturate, symmetric, turn_by};
use crate::backend::cpu::{each, has};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::*;
use crate::pipeline::records::{Collider, Constraint, Manifold, Mobility, Params, Velocity};

/// K's three blocks.
struct Response {
    press: Mat3A,
    mixed: Mat3A,
    grip: Mat3A,
    scale: Vec2,
}

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { solved, pairs, manifolds, colliders, mobilities, velocities, constraints, .. } =
        memory;
    let arm_of = |body: u32, arm: Vec3, built_rotation: Quat| {
        let body = body as usize;
        if mobilities[body].flags == 0 || has(mobilities[body].flags, DYNAMIC) {
            return arm;
        }
        let now = rotate(memory.progress[body].rotation * built_rotation.conjugate(), arm);
        rotate(turn_by(velocities[body].angular * (0.5 * params.timestep)), now)
    };
    each((&*solved, constraints), |_, (&pair, c)| {
        let (m, pair) = (&manifolds[pair as usize], pairs[pair as usize]);
        if pair.is_link() {
            *c = Constraint { body_a: pair.body_a, body_b: pair.body_b, ..Constraint::default() };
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
            &mobilities[pair.body_a as usize],
            &mobilities[pair.body_b as usize],
            pair.part_count(),
        );
        set_surface(c, m, &colliders[pair.a as usize], &colliders[pair.b as usize], velocities);
    });
}

fn response(c: &Constraint, arm: Vec3, body: &Mobility, share: u32) -> Response {
    let split = body.load as f32 / share as f32;
    let linear = Vec3A::from(body.inverse_mass * split);
    let angular = symmetric(body.diagonal * split, body.off_diagonal * split);
    let [arm, n, t] = [arm, c.normal, c.tangent].map(Vec3A::from);
    let b = n.cross(t);
    let press_turn = Mat3A::from_cols(arm.cross(n), t, b);
    let grip_turn = Mat3A::from_cols(arm.cross(t), arm.cross(b), n);
    let turned = angular * grip_turn;

    let turn_scale = split * body.diagonal.max_element();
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

fn set_masses(c: &mut Constraint, a: &Mobility, b: &Mobility, parts: usize) {
    let (share_a, share_b) = (share_of(a.mass, b.mass, parts), share_of(b.mass, a.mass, parts));
    let (of_a, of_b) = (response(c, c.arm_a, a, share_a), response(c, c.arm_b, b, share_b));
    let (press, mixed, grip) =
        (of_a.press + of_b.press, of_a.mixed + of_b.mixed, of_a.grip + of_b.grip);
    let least = 1e-6 * (of_a.scale + of_b.scale);

    let present = only(c.separation.cmplt(FAR4), Vec4::ONE);
    let column =
        |k: usize| at_points(c.u, c.v, press * vec3a(1.0, c.v[k], -c.u[k])).abs() * present[k];
    let sums: Vec4 = (0..4).map(column).sum();
    c.point_mass = only(sums.cmpgt(Vec4::splat(least.x)), present / sums.max(Vec4::splat(1e-36)));

    let mean = 0.5 * (grip.x_axis.x + grip.y_axis.y);
    let skew = vec2(0.5 * (grip.x_axis.x - grip.y_axis.y), grip.x_axis.y) / mean.max(1e-36);
    c.slide_mass = inverse_above(mean * (1.0 + skew.length()), least.x);
    c.twist_mass = inverse_above(grip.z_axis.z, least.y);

    c.alone = u32::from(a.load <= share_a && b.load <= share_b);
    (c.press_diagonal, c.press_off_diagonal) = (press.diagonal().into(), off_diagonal_of(&press));
    [c.tangent_press, c.bitangent_press, c.twist_press] = [0, 1, 2].map(|k| mixed.col(k).into());
    (c.tangent_twist, c.bitangent_twist) = grip.z_axis.xy().into();
}

fn inverse_above(k: f32, least: f32) -> f32 {
    if k > least { 1.0 / k.max(1e-36) } else { 0.0 }
}

fn set_surface(
    c: &mut Constraint,
    m: &Manifold,
    a: &Collider,
    b: &Collider,
    velocities: &[Velocity],
) {
    let grip = Rows::of(c).rates(c, velocities).grip;
    let slip = grip.xy().length() + grip.z.abs() * (0.25 * (m.u.dot(m.u) + m.v.dot(m.v))).sqrt();
    let sliding = saturate((slip - STICK_SPEED) / (SLIDE_SPEED - STICK_SPEED));

    let mode = |shift: u32| (a.flags >> shift & 31).max(b.flags >> shift & 31) & 3;
    let both = combine(friction_of(a, m.rotation_a, m), friction_of(b, m.rotation_b, m), mode(0));
    (c.tangent_friction, c.bitangent_friction) =
        (both.xz() + (both.yw() - both.xz()) * sliding).into();
    c.bounciness =
        combine(Vec4::splat(a.bounciness), Vec4::splat(b.bounciness), mode(BOUNCE_COMBINE_SHIFT)).x;
}

fn friction_of(collider: &Collider, rotation: Quat, m: &Manifold) -> Vec4 {
    if !has(collider.flags, ANISOTROPIC) {
        return collider.friction;
    }
    let grain = rotate(rotation, collider.friction_direction);
    let (u, v) = (grain.dot(m.tangent), grain.dot(m.normal.cross(m.tangent)));
    let (along, across) = (collider.friction.xyxy(), collider.friction.zwzw());
    across + (along - across) * Vec4::new(u * u, u * u, v * v, v * v)
}

fn combine(a: Vec4, b: Vec4, mode: u32) -> Vec4 {
    match mode {
        COMBINE_MIN => a.min(b),
        COMBINE_MULTIPLY => a * b,
        COMBINE_MAX => a.max(b),
        _ => 0.5 * (a + b),
    }
}
