use glam::{Mat3, Vec3, Vec4, vec2};

use super::contact::Contact;
use crate::backend::cpu::geometry::solid::{Solid, core_radius};
use crate::backend::cpu::hierarchy::ancestors::are_fixed_together;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::ccd::CCD_MIN_TRAVEL;
use crate::pipeline::constants::narrowphase::{
    CONTACT_MARGIN, GRAZING_OVERLAP, SIN_ALIGNED, WARM_START_TURN,
};
use crate::pipeline::flags::{BodyFlags, ColliderFlags, ManifoldFlags, StateFlags};
use crate::pipeline::math::separation::Side;
use crate::pipeline::math::{FAR4, any_perpendicular, masked, project, rotate};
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
        let size_b = if b.collider.flags.contains(ColliderFlags::MESH) {
            FAR
        } else {
            b.collider.bounding_radius
        };
        let travel = speed * params.timestep;
        let margin = if (a.collider.flags | b.collider.flags).contains(ColliderFlags::TRIGGER) {
            0.0
        } else {
            CONTACT_MARGIN + travel.min(a.collider.bounding_radius.min(size_b))
        };
        let fast = a.body.thickness.min(b.body.thickness).max(CCD_MIN_TRAVEL);
        let reach = match (a.body.flags | b.body.flags).contains(BodyFlags::CCD) && travel > fast {
            _ if are_fixed_together(pair, &memory.bodies) => -FAR,
            true => margin.min(0.2 * GRAZING_OVERLAP),
            false => margin,
        };
        let place = |Side { collider, body, state }: Side, origin: Vec3| {
            let center = origin + rotate(state.rotation, collider.center - body.center);
            Solid::of(
                collider,
                &memory.geometry,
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
        if (a.collider.flags | b.collider.flags) & (ColliderFlags::HULL | ColliderFlags::MESH)
            == ColliderFlags::HULL
        {
            m.normal = contact.normal;
        }
        if contact.depth() < self.reach && self.margin == 0.0 {
            m.flags = ManifoldFlags::TRIGGER_OVERLAP;
        } else if contact.depth() < self.reach {
            let grained = if a.collider.flags.contains(ColliderFlags::ANISOTROPIC) { a } else { b };
            let grain = rotate(grained.state.rotation, grained.collider.friction_direction);
            m = lay_out(&contact, grain, offset);
            if !(a.state.flags | b.state.flags).contains(StateFlags::MASS_CHANGED) {
                inherit(&mut m, manifold);
            }
        }
        let flags = m.flags | ManifoldFlags::BUILT | manifold.flags & ManifoldFlags::EVENT_STATE;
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
    let closeness =
        masked(present, (2.0 - separation / CONTACT_MARGIN).clamp(Vec4::splat(1e-6), Vec4::ONE));
    let weight = closeness / closeness.element_sum();
    let center = Vec3::from(points.map(|lanes| weight.dot(lanes)));
    let gap = weight.dot(masked(present, separation));

    let flat_grain = grain.reject_from_normalized(normal);
    let tangent = if flat_grain.length() > SIN_ALIGNED {
        flat_grain.normalize()
    } else {
        any_perpendicular(normal)
    };
    let arms = [0, 1, 2].map(|k| points[k] - center[k]);
    Manifold {
        flags: ManifoldFlags::HAS_POINTS,
        normal,
        tangent,
        arm_a: center,
        arm_b: center + normal * gap - offset,
        u: masked(present, project(arms, tangent)),
        v: masked(present, project(arms, normal.cross(tangent))),
        built_separation: separation,
        separation,
        ..Manifold::default()
    }
}

fn inherit(m: &mut Manifold, old: &Manifold) {
    if !old.flags.contains(ManifoldFlags::HAS_POINTS) || old.normal.dot(m.normal) < WARM_START_TURN
    {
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
    let heirs = masked(apart.cmple(Vec4::splat(1.01 * apart.min_element())), Vec4::ONE);
    heirs / heirs.element_sum().max(1.0)
}
