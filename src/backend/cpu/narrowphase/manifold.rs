use glam::{Mat3, Vec3, Vec4, vec2};

use super::Side;
use super::contact::Contact;
use crate::backend::cpu::hierarchy::ancestors::are_fixed_together;
use crate::backend::cpu::geometry::solid::{Solid, core_radius};
use crate::backend::cpu::has;
use crate::pipeline::math::vectors::{FAR4, any_across, only, project, rotate};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::*;
use crate::pipeline::records::{Manifold, Pair, Params};

pub struct Meeting<'a> {
    pub sides: [Side<'a>; 2],
    pub a: Solid<'a>,
    pub b: Solid<'a>,
    pub margin: f32,
    offset: Vec3,
    reach: f32,
}

impl<'a> Meeting<'a> {
    pub fn new(
        pair: &Pair,
        sides: [Side<'a>; 2],
        offset: Vec3,
        memory: &'a Memory,
        params: &Params,
    ) -> Self {
        let [a, b] = sides;
        let speed = a.state.velocity.distance(b.state.velocity) + swing(a) + swing(b);
        let size_b = if has(b.collider.flags, MESH) { FAR } else { b.collider.bounding_radius };
        let travel = speed * params.timestep;
        let margin = if has(a.collider.flags | b.collider.flags, TRIGGER) {
            0.0
        } else {
            MARGIN + travel.min(a.collider.bounding_radius.min(size_b))
        };
        let fast = a.body.thickness.min(b.body.thickness).max(LEAST_FAST_TRAVEL);
        let reach = match has(a.body.flags | b.body.flags, CONTINUOUS) && travel > fast {
            _ if are_fixed_together(pair, &memory.bodies) => -FAR,
            true => margin.min(0.2 * GRAZE),
            false => margin,
        };
        let place = |Side { collider, body, state }: Side, origin: Vec3| {
            let center = origin + rotate(state.rotation, collider.center - body.center);
            Solid::of(
                collider,
                &memory.cells,
                center,
                Mat3::from_quat(state.rotation * collider.rotation),
            )
        };
        Self { sides, a: place(a, Vec3::ZERO), b: place(b, offset), margin, offset, reach }
    }

    pub fn store(&self, mut contact: Contact, manifold: &mut Manifold) {
        let ([a, b], offset) = (self.sides, self.offset);
        let near = contact.separation.cmplt(Vec4::splat(self.margin));
        contact.separation = Vec4::select(near, contact.separation, FAR4);

        let mut m = Manifold::default();
        if (a.collider.flags | b.collider.flags) & (HULL | MESH) == HULL {
            m.normal = contact.normal;
        }
        if contact.depth() < self.reach && self.margin == 0.0 {
            m.flags = TRIGGERED;
        } else if contact.depth() < self.reach {
            let grained = if has(a.collider.flags, ANISOTROPIC) { a } else { b };
            let grain = rotate(grained.state.rotation, grained.collider.friction_direction);
            m = lay_out(&contact, grain, offset);
            if !has(a.state.flags | b.state.flags, REWEIGHED) {
                inherit(&mut m, manifold);
            }
        }
        let flags = m.flags | BUILT | manifold.flags & REPORTED;
        let (rotation_a, rotation_b) = (a.state.rotation, b.state.rotation);
        *manifold = Manifold { flags, offset, rotation_a, rotation_b, ..m };
    }
}

fn swing(Side { collider, body, state }: Side) -> f32 {
    state.angular_velocity.length()
        * (collider.center.distance(body.center) + core_radius(collider))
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
