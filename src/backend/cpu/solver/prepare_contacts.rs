//! Turns each manifold into a contact constraint, with its effective masses, friction,
//! restitution and demand for effort.
//!
//! The CPU twin of `shaders/solver/prepare_contacts.wgsl`, which has the equations.

use glam::{Quat, Vec3, Vec4, Vec4Swizzles};

use super::contact_demand::Loads;
use super::contact_masses::KBlocks;
use super::contact_rows::{Jacobian, motions_of};
use super::effort::SharedBody;
use super::mass_splitting::mass_share;
use super::moving_supports::Supports;
use crate::backend::cpu::common::par_for_each;
use crate::backend::cpu::common::tasks::{Items, Window};
use crate::backend::cpu::simd::{Batch, FloatW, Vec3W, par_for_each_batch};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::effort::MAX_OVERLAP_FRACTION;
use crate::pipeline::constants::solver::{
    MAX_PUSH_OUT_SPEED, PUSH_OUT_RATE, REDUCED_PUSH_OUT_SPEED, SLIDE_SPEED, STICK_SPEED,
};
use crate::pipeline::flags::{
    BodyFlags, ColliderFlags, CombineMode, ContactFlags, Features, ManifoldFlags,
};
use crate::pipeline::math::{quat_from_small_angles, rotate};
use crate::pipeline::records::{
    Collider, ContactConstraint, DispatchParams, Manifold, Pair, Params, SolverBody,
};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let mut constraints = std::mem::take(&mut memory.contact_constraints);
    let (contacts, links) = constraints.split_at_mut(memory.status[0].contact_count as usize);
    par_for_each_batch(
        Items::all(contacts.len()),
        Window::new(contacts),
        |_, _| true,
        |batch, contacts| prepare_batch(batch, contacts, memory, params),
    );
    // A link has its own solver. This record only serves to find islands and their effort.
    par_for_each((&memory.constraint_pairs[contacts.len()..], links), |_, (&pair, link)| {
        let Pair { body_a, body_b, .. } = memory.pairs[pair as usize];
        let iterations = params.iterations;
        *link = ContactConstraint { body_a, body_b, iterations, ..ContactConstraint::default() };
    });
    memory.contact_constraints = constraints;
}

fn prepare_batch(
    batch: &Batch,
    out: &mut Window<ContactConstraint>,
    memory: &Memory,
    params: &Params,
) {
    let pairs = batch.of(&memory.constraint_pairs).look_up(&memory.pairs, |&pair| pair);
    let manifolds = batch.of(&memory.constraint_pairs).look_up(&memory.manifolds, |&pair| pair);
    for (lane, i) in batch.items() {
        set_geometry(&mut out[i], pairs.0[lane], manifolds.0[lane], memory, params);
    }
    let contacts = batch.of(out);
    let bodies = pairs.map(|pair| shared_bodies(pair, memory));
    let colliders =
        pairs.map(|pair| [&memory.colliders[pair.a as usize], &memory.colliders[pair.b as usize]]);
    let (jacobian, separation) = (Jacobian::of(contacts), contacts.load(|c| &c.separation));

    let velocities @ [velocity_a, velocity_b] = motions_of(contacts, &memory.velocities);
    // Push out more slowly if both bodies already move along the normal.
    let common_speed = (velocity_a.linear.dot(jacobian.normal).abs())
        .min(velocity_b.linear.dot(jacobian.normal).abs());
    let max_push_out_speed = (MAX_PUSH_OUT_SPEED - common_speed).max(REDUCED_PUSH_OUT_SPEED);

    let mut velocity = jacobian.relative_motion(velocities);
    let supports =
        Supports { contacts, jacobian: &jacobian, body_deltas: &memory.body_deltas, params };
    // The slip of a stuck contact is only its support's jump in velocity.
    velocity.friction = contacts
        .mask(|c| c.flags.contains(ContactFlags::STUCK))
        .select(Vec3W::ZERO, supports.starting_slip(velocities).extend(velocity.friction.z));
    let dynamic_weight = dynamic_friction_weight(&jacobian, velocity.friction);

    let thickness = bodies.zip(colliders).float(|([(a, _), (b, _)], [collider_a, collider_b])| {
        dynamic_thickness(a, collider_a).min(dynamic_thickness(b, collider_b))
    });
    let depth = -separation.min_element();
    let is_sunk = depth.gt(MAX_OVERLAP_FRACTION * thickness)
        & velocity.normal.x.lt(0.5 * (PUSH_OUT_RATE * depth).min(REDUCED_PUSH_OUT_SPEED));

    let k = KBlocks::new(&jacobian, bodies);
    let normal_mass = k.normal_mass(&jacobian, separation);
    k.store(normal_mass, batch, out);
    let loads = Loads::new(manifolds, &jacobian, normal_mass, velocity, thickness, params);
    for (lane, i) in batch.items() {
        let (contact, bodies) = (&mut out[i], bodies.0[lane]);
        set_material(contact, manifolds.0[lane], colliders.0[lane], dynamic_weight.lane(lane));
        let is_isolated = bodies.iter().all(|&(body, share)| body.share_sum <= share);
        contact.flags.set(ContactFlags::ISOLATED, is_isolated);
        contact.flags.set(ContactFlags::SUNK, is_sunk.lane(lane));
        contact.iterations = params.iterations;
        contact.max_push_out_speed = max_push_out_speed.lane(lane);
        contact.demand = if params.has(Features::ADAPTIVE_EFFORT) {
            loads.demand(lane, contact, bodies, params)
        } else {
            0
        };
    }
}

/// Sets the contact's bodies, points and lever arms, and the flags that its supports decide.
#[inline(always)]
fn set_geometry(
    contact: &mut ContactConstraint,
    pair: &Pair,
    manifold: &Manifold,
    memory: &Memory,
    params: &Params,
) {
    let (a, b) = (pair.body_a as usize, pair.body_b as usize);
    (contact.normal, contact.body_a) = (manifold.normal, pair.body_a);
    (contact.tangent, contact.body_b) = (manifold.tangent, pair.body_b);
    contact.arm_a = lever_arm(a, manifold.arm_a, manifold.rotation_a, memory, params);
    contact.arm_b = lever_arm(b, manifold.arm_b, manifold.rotation_b, memory, params);
    (contact.u, contact.v, contact.separation) = (manifold.u, manifold.v, manifold.separation);
    contact.flags = ContactFlags::empty();
    if memory.body_deltas[a].is_driven | memory.body_deltas[b].is_driven != 0 {
        let was_held = manifold.normal_impulse.element_sum() > 0.0
            && !manifold.flags.contains(ManifoldFlags::SLIDING);
        contact.flags = ContactFlags::DRIVEN;
        contact.flags.set(ContactFlags::STUCK, was_held);
    }
}

/// A moving kinematic body's arm is rotated to where the contact is at the middle of this step.
#[inline(always)]
fn lever_arm(body: usize, arm: Vec3, built: Quat, memory: &Memory, params: &Params) -> Vec3 {
    let flags = memory.solver_bodies[body].flags;
    if flags.is_empty() || flags.contains(BodyFlags::DYNAMIC) {
        return arm;
    }
    let current_arm = rotate(memory.body_deltas[body].rotation * built.conjugate(), arm);
    let half_step = memory.velocities[body].angular * (0.5 * params.timestep);
    rotate(quat_from_small_angles(half_step), current_arm)
}

/// The pair's bodies, each with the pair's share of its mass.
#[inline(always)]
fn shared_bodies<'a>(pair: &Pair, memory: &'a Memory) -> [SharedBody<'a>; 2] {
    let a = &memory.solver_bodies[pair.body_a as usize];
    let b = &memory.solver_bodies[pair.body_b as usize];
    let parts = pair.part_count();
    [(a, mass_share(a.mass, b.mass, parts)), (b, mass_share(b.mass, a.mass, parts))]
}

/// The least width of a collider's box, or `FAR` if its body is not dynamic.
#[inline(always)]
fn dynamic_thickness(body: &SolverBody, collider: &Collider) -> f32 {
    let thickness = 2.0 * (collider.half_extents.min_element() + collider.radius);
    if body.flags.contains(BodyFlags::DYNAMIC) { thickness } else { FAR }
}

/// Friction blends from static (0) to dynamic (1) with the `slip` of the friction rows at the start
/// of the step.
#[inline(always)]
fn dynamic_friction_weight(&Jacobian { u, v, .. }: &Jacobian, slip: Vec3W) -> FloatW {
    // Twist counts at the points' root mean square distance from the friction centre.
    let slip_speed = slip.xy().length() + slip.z.abs() * (0.25 * (u.dot(u) + v.dot(v))).sqrt();
    ((slip_speed - STICK_SPEED) / (SLIDE_SPEED - STICK_SPEED)).clamp(0.0, 1.0)
}

/// Combines the two colliders' materials.
#[inline(always)]
fn set_material(
    contact: &mut ContactConstraint,
    manifold: &Manifold,
    [a, b]: [&Collider; 2],
    dynamic_weight: f32,
) {
    let coefficients = combine(
        friction_coefficients(a, manifold.rotation_a, manifold),
        friction_coefficients(b, manifold.rotation_b, manifold),
        a.flags.friction_combine(b.flags),
    );
    (contact.tangent_friction, contact.bitangent_friction) =
        (coefficients.xz() + (coefficients.yw() - coefficients.xz()) * dynamic_weight).into();
    contact.restitution = combine(
        Vec4::splat(a.restitution),
        Vec4::splat(b.restitution),
        a.flags.restitution_combine(b.flags),
    )
    .x;
}

/// A collider's static and dynamic friction along the tangent (xy) and along the bitangent (zw).
#[inline]
fn friction_coefficients(collider: &Collider, rotation: Quat, manifold: &Manifold) -> Vec4 {
    if !collider.flags.contains(ColliderFlags::ANISOTROPIC) {
        return collider.friction;
    }
    let direction = rotate(rotation, collider.friction_direction);
    let (cos_t, cos_b) =
        (direction.dot(manifold.tangent), direction.dot(manifold.normal.cross(manifold.tangent)));
    let (along, across) = (collider.friction.xyxy(), collider.friction.zwzw());
    across
        + (along - across) * Vec4::new(cos_t * cos_t, cos_t * cos_t, cos_b * cos_b, cos_b * cos_b)
}

/// Combines two colliders' coefficients. The default mode is their average.
fn combine(a: Vec4, b: Vec4, mode: CombineMode) -> Vec4 {
    match mode {
        CombineMode::MIN => a.min(b),
        CombineMode::MULTIPLY => a * b,
        CombineMode::MAX => a.max(b),
        _ => 0.5 * (a + b),
    }
}
