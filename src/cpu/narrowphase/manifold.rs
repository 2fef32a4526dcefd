use glam::{Mat3, Vec3, Vec4, vec2};

use super::contact::{Contact, Solid, any_across};
use super::{Side, box_box, box_round, round_round};
use crate::cpu::has;
use crate::cpu::math::{FAR4, only, project, rotate};
use crate::step::constants::*;
use crate::step::records::{Body, Manifold, Params};

pub fn build(
    old: &Manifold,
    a: Side,
    b: Side,
    offset: Vec3,
    bodies: &[Body],
    params: &Params,
) -> Manifold {
    let speed = a.state.velocity.distance(b.state.velocity) + swing(a) + swing(b);
    let trigger = has(a.collider.flags | b.collider.flags, TRIGGER);
    let margin = if trigger {
        0.0
    } else {
        MARGIN + (speed * params.timestep).min(a.collider.bounding_radius)
    };
    let mut contact = collide(&place(a, Vec3::ZERO), &place(b, offset), margin);
    let near = contact.separation.cmplt(Vec4::splat(margin));
    contact.separation = Vec4::select(near, contact.separation, FAR4);

    let mut m = Manifold::default();
    let (body_a, body_b) = (a.collider.body, b.collider.body);
    let near =
        near.any() && !is_fixed_to(body_a, body_b, bodies) && !is_fixed_to(body_b, body_a, bodies);
    if near && trigger {
        m.flags = TRIGGERED;
    } else if near {
        let grained = if has(a.collider.flags, ANISOTROPIC) { a } else { b };
        m = lay_out(
            &contact,
            rotate(grained.state.rotation, grained.collider.friction_direction),
            offset,
        );
        if !has(a.state.flags | b.state.flags, REWEIGHED) {
            inherit(&mut m, old);
        }
    }
    let (rotation_a, rotation_b) = (a.state.rotation, b.state.rotation);
    Manifold { flags: m.flags | BUILT | old.flags & REPORTED, offset, rotation_a, rotation_b, ..m }
}

fn is_fixed_to(mut body: u32, ancestor: u32, bodies: &[Body]) -> bool {
    while body != ancestor && bodies[body as usize].flags & (CHILD | DYNAMIC) == CHILD {
        body = bodies[body as usize].parent;
    }
    body == ancestor
}

fn collide(a: &Solid, b: &Solid, margin: f32) -> Contact {
    match (a.radius > 0.0, b.radius > 0.0) {
        (false, false) => box_box::collide(a, b, margin),
        (false, true) => box_round::collide(a, b).flipped(),
        (true, false) => box_round::collide(b, a),
        (true, true) => round_round::collide(a, b),
    }
}

fn place(Side { collider, body, state }: Side, origin: Vec3) -> Solid {
    Solid {
        center: origin + rotate(state.rotation, collider.center - body.center),
        axes: Mat3::from_quat(state.rotation * collider.rotation),
        half: collider.half,
        radius: collider.radius,
    }
}

fn swing(Side { collider, body, state }: Side) -> f32 {
    state.angular_velocity.length()
        * (collider.center.distance(body.center) + collider.half.length())
}

fn lay_out(contact: &Contact, grain: Vec3, offset: Vec3) -> Manifold {
    let &Contact { normal, points, separation } = contact;
    let present = separation.cmplt(FAR4);
    let closeness = only(present, (2.0 - separation / MARGIN).clamp(Vec4::splat(1e-6), Vec4::ONE));
    let weight = closeness / closeness.element_sum();
    let center = Vec3::from(points.map(|lanes| weight.dot(lanes)));
    let gap = weight.dot(only(present, separation));

    let flat_grain = grain.reject_from_normalized(normal);
    let tangent =
        if flat_grain.length() > ASKEW { flat_grain.normalize() } else { any_across(normal) };
    let arms = [0, 1, 2].map(|k| points[k] - center[k]);
    Manifold {
        flags: HAS_POINTS,
        normal,
        tangent,
        arm_a: center,
        arm_b: center + normal * gap - offset,
        u: only(present, project(arms, tangent)),
        v: only(present, project(arms, normal.cross(tangent))),
        built_separation: separation,
        separation,
        ..Manifold::default()
    }
}

fn inherit(m: &mut Manifold, old: &Manifold) {
    if !has(old.flags, HAS_POINTS) || old.normal.dot(m.normal) < WARM_START_TURN {
        return;
    }
    let (tangent, bitangent) = (m.tangent, m.normal.cross(m.tangent));
    let in_plane = |v: Vec3| vec2(v.dot(tangent), v.dot(bitangent));
    let (old_u, old_v) = (in_plane(old.tangent), in_plane(old.normal.cross(old.tangent)));
    let shift = in_plane(old.arm_a - m.arm_a);
    for k in 0..4 {
        let point = shift + old.u[k] * old_u + old.v[k] * old_v;
        m.normal_impulse += nearest(m, point.x, point.y) * old.normal_impulse[k];
    }
    let friction = old_u * old.tangent_impulse + old_v * old.bitangent_impulse;
    (m.tangent_impulse, m.bitangent_impulse) = friction.into();
    m.twist_impulse = old.twist_impulse;
}

fn nearest(m: &Manifold, u: f32, v: f32) -> Vec4 {
    let (du, dv) = (m.u - u, m.v - v);
    let apart = Vec4::select(m.separation.cmplt(FAR4), du * du + dv * dv, FAR4);
    let heirs = only(apart.cmple(Vec4::splat(1.01 * apart.min_element())), Vec4::ONE);
    heirs / heirs.element_sum().max(1.0)
}
