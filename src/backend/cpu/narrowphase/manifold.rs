//! What comes before and after colliding two shapes: placing them and setting the speculative
//! margin, then turning the contact points into a warm-started manifold. The twin of
//! `shaders/narrowphase/manifold.wgsl`.

use glam::{Mat3, Vec3, Vec4, vec2};

use super::contact::Contact;
use crate::backend::cpu::geometry::convex_shape::{ConvexShape, core_radius, max_travel};
use crate::backend::cpu::hierarchy::ancestors::are_fixed_together;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::ccd::CCD_MIN_TRAVEL;
use crate::pipeline::constants::narrowphase::{
    CONTACT_MARGIN, COS_WARM_START, GRAZING_OVERLAP, MARGIN_ACCELERATION, SIN_ALIGNED,
};
use crate::pipeline::flags::{BodyFlags, ColliderFlags, ManifoldFlags, StateFlags};
use crate::pipeline::math::separation::Side;
use crate::pipeline::math::{FAR4, any_perpendicular, masked, project, rotate};
use crate::pipeline::records::{Body, Manifold, Pair, Params};

/// A pair's two shapes, in world axes and relative to A's centre of mass.
pub struct PairContext<'a> {
    pub sides: [Side<'a>; 2],
    pub a: ConvexShape<'a>,
    pub b: ConvexShape<'a>,
    /// The speculative margin: points with a larger separation are dropped. Zero for a trigger.
    pub margin: f32,
    /// From A's centre of mass to B's.
    offset: Vec3,
    /// The pair gets contact points only if the deepest has a smaller separation than this.
    max_separation: f32,
}

impl<'a> PairContext<'a> {
    /// Places a pair's shapes. The margin grows with the distance that they can close in this step,
    /// up to the smaller bounding radius.
    pub fn new(
        pair: &Pair,
        sides: [Side<'a>; 2],
        offset: Vec3,
        memory: &'a Memory,
        params: &Params,
    ) -> Self {
        let [a, b] = sides;
        let speed = a.state.velocity.distance(b.state.velocity)
            + max_rotation_speed(a)
            + max_rotation_speed(b);
        let size_b = if b.collider.flags.contains(ColliderFlags::MESH) {
            FAR
        } else {
            b.collider.bounding_radius
        };
        let size = a.collider.bounding_radius.min(size_b);
        let travel = speed * params.timestep;
        let translation = a.state.velocity.distance(b.state.velocity) * params.timestep;
        let margin = if (a.collider.flags | b.collider.flags).contains(ColliderFlags::TRIGGER) {
            0.0
        } else {
            resting_margin(a.body, params).min(resting_margin(b.body, params))
                + travel.min(size).max(translation.min(max_travel(size)))
        };
        // A fast pair that CCD will cast needs no speculative contact, which would stop a near
        // miss.
        let min_fast_travel = a.body.thickness.min(b.body.thickness).max(CCD_MIN_TRAVEL);
        let is_cast =
            (a.body.flags | b.body.flags).contains(BodyFlags::CCD) && travel > min_fast_travel;
        let max_separation = if are_fixed_together(pair, &memory.bodies) {
            -FAR
        } else if is_cast {
            margin.min(0.2 * GRAZING_OVERLAP)
        } else {
            margin
        };
        let place_shape = |Side { collider, body, state }: Side, origin: Vec3| {
            let center = origin + rotate(state.rotation, collider.center - body.center_of_mass);
            ConvexShape::of(
                collider,
                &memory.geometry,
                center,
                Mat3::from_quat(state.rotation * collider.rotation),
            )
        };
        Self {
            sides,
            a: place_shape(a, Vec3::ZERO),
            b: place_shape(b, offset),
            margin,
            offset,
            max_separation,
        }
    }

    /// Replaces the pair's manifold. Its event flags are kept, and the bodies' poses are saved for
    /// recycling.
    pub fn store_manifold(&self, mut contact: Contact, manifold: &mut Manifold) {
        let ([a, b], offset) = (self.sides, self.offset);
        let is_near = contact.separation.cmplt(Vec4::splat(self.margin));
        contact.separation = Vec4::select(is_near, contact.separation, FAR4);

        // A convex pair with a hull caches its axis even without points, as GJK's next start.
        let mut m = Manifold::default();
        if (a.collider.flags | b.collider.flags) & (ColliderFlags::HULL | ColliderFlags::MESH)
            == ColliderFlags::HULL
        {
            m.normal = contact.normal;
        }
        if contact.min_separation() < self.max_separation && self.margin == 0.0 {
            m.flags = ManifoldFlags::TRIGGER_OVERLAP;
        } else if contact.min_separation() < self.max_separation {
            let anisotropic =
                if a.collider.flags.contains(ColliderFlags::ANISOTROPIC) { a } else { b };
            let friction_axis =
                rotate(anisotropic.state.rotation, anisotropic.collider.friction_direction);
            m = build_manifold(&contact, friction_axis, offset);
            if !(a.state.flags | b.state.flags).contains(StateFlags::MASS_CHANGED) {
                transfer_impulses(&mut m, manifold);
            }
        }
        let flags = m.flags | ManifoldFlags::BUILT | manifold.flags & ManifoldFlags::EVENT_STATE;
        let (rotation_a, rotation_b) = (a.state.rotation, b.state.rotation);
        *manifold = Manifold { flags, offset, rotation_a, rotation_b, ..m };
    }
}

/// A body's speculative margin at rest, which is smaller for a thin one.
pub fn resting_margin(body: &Body, params: &Params) -> f32 {
    let fall = MARGIN_ACCELERATION * params.timestep * params.timestep;
    let thickness = if body.flags.contains(BodyFlags::DYNAMIC) { body.thickness } else { FAR };
    (0.5 * thickness).max(fall).min(CONTACT_MARGIN)
}

/// An upper bound on the speed that rotation gives to any point of a collider's core.
pub fn max_rotation_speed(Side { collider, body, state }: Side) -> f32 {
    state.angular_velocity.length()
        * (collider.center.distance(body.center_of_mass) + core_radius(collider))
}

/// Builds a manifold with zero impulses. The friction centre is a mean of the points, weighted
/// toward those that touch, and the points are stored as (u, v) from it. The tangent follows
/// `friction_axis` where that is not along the normal.
pub fn build_manifold(contact: &Contact, friction_axis: Vec3, offset: Vec3) -> Manifold {
    let &Contact { normal, points, separation } = contact;
    let present = separation.cmplt(FAR4);
    let closeness =
        masked(present, (2.0 - separation / CONTACT_MARGIN).clamp(Vec4::splat(1e-6), Vec4::ONE));
    let weight = closeness / closeness.element_sum();
    let center = Vec3::from(points.map(|lanes| weight.dot(lanes)));
    let gap = weight.dot(masked(present, separation));

    let projected_axis = friction_axis.reject_from_normalized(normal);
    let tangent = if projected_axis.length() > SIN_ALIGNED {
        projected_axis.normalize()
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

/// Warm starting: gives each old normal impulse to the nearest new point, and rotates the friction
/// impulse into the new tangent basis. Nothing is kept if the normal has turned too far.
fn transfer_impulses(m: &mut Manifold, old: &Manifold) {
    if !old.flags.contains(ManifoldFlags::HAS_POINTS) || old.normal.dot(m.normal) < COS_WARM_START {
        return;
    }
    let (tangent, bitangent) = (m.tangent, m.normal.cross(m.tangent));
    let in_plane = |v: Vec3| vec2(v.dot(tangent), v.dot(bitangent));
    let (old_u, old_v) = (in_plane(old.tangent), in_plane(old.normal.cross(old.tangent)));
    let shift = in_plane(old.arm_a - m.arm_a);
    for k in 0..4 {
        let point = shift + old.u[k] * old_u + old.v[k] * old_v;
        m.normal_impulse += nearest_point_weights(m, point.x, point.y) * old.normal_impulse[k];
    }
    let friction = old_u * old.tangent_impulse + old_v * old.bitangent_impulse;
    (m.tangent_impulse, m.bitangent_impulse) = friction.into();
    m.twist_impulse = if m.has_one_point() { 0.0 } else { old.twist_impulse };
    m.flags |= old.flags & ManifoldFlags::SLIDING;
}

/// Weights that select the point nearest to (u, v). Points that are about equally near share the
/// weight, so that rounding does not choose between them.
fn nearest_point_weights(m: &Manifold, u: f32, v: f32) -> Vec4 {
    let (du, dv) = (m.u - u, m.v - v);
    let squared = Vec4::select(m.separation.cmplt(FAR4), du * du + dv * dv, FAR4);
    let weights = masked(squared.cmple(Vec4::splat(1.01 * squared.min_element())), Vec4::ONE);
    weights / weights.element_sum().max(1.0)
}
