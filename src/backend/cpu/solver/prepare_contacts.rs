//! Turns each manifold into a contact constraint, with its effective masses, friction,
//! restitution and demand for effort. K is the inverse effective mass of the constraint's six rows.
//!
//! The CPU twin of `shaders/solver/prepare_contacts.wgsl`, which has the equations.

use glam::{Mat3A, Quat, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles, vec2, vec3a};

use super::contact_demand::contact_demand;
use super::contact_rows::{Jacobian, rows_to_points};
use super::effort::SharedBody;
use super::mass_splitting::mass_share;
use super::moving_supports::starting_slip;
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::effort::MAX_OVERLAP_FRACTION;
use crate::pipeline::constants::solver::{
    MAX_PUSH_OUT_SPEED, PUSH_OUT_RATE, REDUCED_PUSH_OUT_SPEED, SLIDE_SPEED, STICK_SPEED,
};
use crate::pipeline::flags::{
    BodyFlags, ColliderFlags, CombineMode, ContactFlags, Features, ManifoldFlags, flags_where,
};
use crate::pipeline::math::{
    FAR4, masked, off_diagonal_of, quat_from_small_angles, rotate, saturate, symmetric,
};
use crate::pipeline::records::{
    Collider, ContactConstraint, DispatchParams, Manifold, Params, SolverBody,
};

/// One body's term of K, in 3 × 3 blocks.
struct KBlocks {
    /// Normal rows against normal rows.
    normal: Mat3A,
    /// Normal rows against friction rows, with a column for each friction row.
    coupling: Mat3A,
    /// Friction rows against friction rows. The entry `y_axis.x` lacks its linear term, and is not
    /// read.
    friction: Mat3A,
    /// Roughly the size that K's linear (x) and angular (y) entries would have with no axis frozen.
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
    // A moving kinematic body's arm is rotated to where the contact is at the middle of this step.
    let lever_arm = |body: u32, arm: Vec3, built_rotation: Quat| {
        let body = body as usize;
        if solver_bodies[body].flags.is_empty()
            || solver_bodies[body].flags.contains(BodyFlags::DYNAMIC)
        {
            return arm;
        }
        let current_arm =
            rotate(memory.body_deltas[body].rotation * built_rotation.conjugate(), arm);
        rotate(
            quat_from_small_angles(velocities[body].angular * (0.5 * params.timestep)),
            current_arm,
        )
    };
    par_for_each((&*constraint_pairs, contact_constraints), |_, (&pair, contact)| {
        let (manifold, pair) = (&manifolds[pair as usize], pairs[pair as usize]);
        // A link has its own solver. This record only serves to find islands and their effort.
        if pair.is_link() {
            *contact = ContactConstraint {
                body_a: pair.body_a,
                body_b: pair.body_b,
                iterations: params.iterations,
                ..ContactConstraint::default()
            };
            return;
        }
        (contact.normal, contact.tangent) = (manifold.normal, manifold.tangent);
        contact.arm_a = lever_arm(pair.body_a, manifold.arm_a, manifold.rotation_a);
        contact.arm_b = lever_arm(pair.body_b, manifold.arm_b, manifold.rotation_b);
        (contact.body_a, contact.body_b) = (pair.body_a, pair.body_b);
        (contact.u, contact.v, contact.separation) = (manifold.u, manifold.v, manifold.separation);
        // Push out more slowly if both bodies already move along the normal.
        let [speed_a, speed_b] = [contact.body_a, contact.body_b]
            .map(|body| velocities[body as usize].linear.dot(manifold.normal).abs());
        contact.max_push_out_speed =
            (MAX_PUSH_OUT_SPEED - speed_a.min(speed_b)).max(REDUCED_PUSH_OUT_SPEED);
        let [a, b] = [pair.body_a, pair.body_b].map(|body| &solver_bodies[body as usize]);
        let share = |of: &SolverBody, other: &SolverBody| {
            mass_share(of.mass, other.mass, pair.part_count())
        };
        let bodies = [(a, share(a, b)), (b, share(b, a))];
        set_effective_masses(contact, bodies);
        if [pair.body_a, pair.body_b]
            .iter()
            .any(|&body| memory.body_deltas[body as usize].is_driven != 0)
        {
            let was_held = manifold.normal_impulse.element_sum() > 0.0
                && !manifold.flags.contains(ManifoldFlags::SLIDING);
            contact.flags |= ContactFlags::DRIVEN;
            contact.flags.set(ContactFlags::STUCK, was_held);
        }

        let mut velocity = Jacobian::of(contact).relative_motion(contact, velocities);
        // The slip of a stuck contact is only its support's jump in velocity.
        velocity.friction = if contact.flags.contains(ContactFlags::STUCK) {
            Vec3A::ZERO
        } else {
            (starting_slip(contact, velocities, &memory.body_deltas, params), velocity.friction.z)
                .into()
        };
        let [collider_a, collider_b] = [pair.a, pair.b].map(|index| &colliders[index as usize]);
        set_material(contact, manifold, collider_a, collider_b, velocity.friction);
        contact.iterations = params.iterations;
        let thickness = dynamic_thickness(a, collider_a).min(dynamic_thickness(b, collider_b));
        let depth = -contact.separation.min_element();
        let is_sunk = depth > MAX_OVERLAP_FRACTION * thickness
            && velocity.normal.x < 0.5 * (PUSH_OUT_RATE * depth).min(REDUCED_PUSH_OUT_SPEED);
        contact.flags.set(ContactFlags::SUNK, is_sunk);
        contact.demand = if params.has(Features::ADAPTIVE_EFFORT) {
            contact_demand(contact, manifold, &velocity, thickness, bodies, params)
        } else {
            0
        };
    });
}

/// The least width of a collider's box, or `FAR` if its body is not dynamic.
fn dynamic_thickness(body: &SolverBody, collider: &Collider) -> f32 {
    let thickness = 2.0 * (collider.half_extents.min_element() + collider.radius);
    if body.flags.contains(BodyFlags::DYNAMIC) { thickness } else { FAR }
}

/// One body's term of K, when the contact has this `share` of its mass.
fn k_blocks(contact: &ContactConstraint, arm: Vec3, body: &SolverBody, share: u32) -> KBlocks {
    let split = body.share_sum as f32 / share as f32;
    let inverse_mass = Vec3A::from(body.inverse_mass * split);
    let inverse_inertia =
        symmetric(body.inverse_inertia_diagonal * split, body.inverse_inertia_off_diagonal * split);
    let [arm, n, t] = [arm, contact.normal, contact.tangent].map(Vec3A::from);
    let b = n.cross(t);
    // The angular parts of the Jacobian, with a column for each row of the constraint.
    let normal_jacobian = Mat3A::from_cols(arm.cross(n), t, b);
    let friction_jacobian = Mat3A::from_cols(arm.cross(t), arm.cross(b), n);
    let friction_response = inverse_inertia * friction_jacobian;

    let angular_scale = split * body.inverse_inertia_diagonal.max_element();
    let mut k = KBlocks {
        normal: normal_jacobian.transpose() * (inverse_inertia * normal_jacobian),
        coupling: normal_jacobian.transpose() * friction_response,
        friction: friction_jacobian.transpose() * friction_response,
        scale: vec2(
            inverse_mass.max_element() + angular_scale * arm.length_squared(),
            angular_scale,
        ),
    };
    // The linear parts. They couple n, t and b, as the inverse mass may differ between world axes.
    k.normal.x_axis.x += (n * inverse_mass).dot(n);
    k.coupling.x_axis.x += (n * inverse_mass).dot(t);
    k.coupling.y_axis.x += (n * inverse_mass).dot(b);
    k.friction.x_axis.x += (t * inverse_mass).dot(t);
    k.friction.x_axis.y += (t * inverse_mass).dot(b);
    k.friction.y_axis.y += (b * inverse_mass).dot(b);
    k
}

/// Stores the effective masses, and the entries of K that couple the rows.
fn set_effective_masses(
    contact: &mut ContactConstraint,
    [(a, share_a), (b, share_b)]: [SharedBody; 2],
) {
    let (k_a, k_b) = (
        k_blocks(contact, contact.arm_a, a, share_a),
        k_blocks(contact, contact.arm_b, b, share_b),
    );
    let (k_normal, k_coupling, k_friction) =
        (k_a.normal + k_b.normal, k_a.coupling + k_b.coupling, k_a.friction + k_b.friction);
    // A row that frozen axes leave almost no freedom would get a huge impulse, so it is disabled.
    let min_k = 1e-6 * (k_a.scale + k_b.scale);

    // The four points are solved at once, so point i gets the mass 1 / Σⱼ |Kᵢⱼ|.
    let point_mask = masked(contact.separation.cmplt(FAR4), Vec4::ONE);
    let column = |k: usize| {
        rows_to_points(contact.u, contact.v, k_normal * vec3a(1.0, contact.v[k], -contact.u[k]))
            .abs()
            * point_mask[k]
    };
    let row_sums: Vec4 = (0..4).map(column).sum();
    contact.normal_mass =
        masked(row_sums.cmpgt(Vec4::splat(min_k.x)), point_mask / row_sums.max(Vec4::splat(1e-36)));

    // Both tangent rows use the larger eigenvalue of their 2 × 2 block.
    let mean = 0.5 * (k_friction.x_axis.x + k_friction.y_axis.y);
    let deviation = vec2(0.5 * (k_friction.x_axis.x - k_friction.y_axis.y), k_friction.x_axis.y)
        / mean.max(1e-36);
    contact.tangent_mass = effective_mass(mean * (1.0 + deviation.length()), min_k.x);
    contact.twist_mass = effective_mass(k_friction.z_axis.z, min_k.y);

    let is_isolated = a.share_sum <= share_a && b.share_sum <= share_b;
    contact.flags = flags_where([(is_isolated, ContactFlags::ISOLATED)]);
    (contact.k_normal_diagonal, contact.k_normal_off_diagonal) =
        (k_normal.diagonal().into(), off_diagonal_of(&k_normal));
    [contact.k_tangent_normal, contact.k_bitangent_normal, contact.k_twist_normal] =
        [0, 1, 2].map(|k| k_coupling.col(k).into());
    (contact.k_tangent_twist, contact.k_bitangent_twist) = k_friction.z_axis.xy().into();
}

/// 1 / k, or zero for a row that is disabled because k is too small.
fn effective_mass(k: f32, min_k: f32) -> f32 {
    if k > min_k { 1.0 / k.max(1e-36) } else { 0.0 }
}

/// Combines the two colliders' materials. Friction blends from static to dynamic with the `slip`
/// of the friction rows at the start of the step.
fn set_material(
    contact: &mut ContactConstraint,
    manifold: &Manifold,
    a: &Collider,
    b: &Collider,
    slip: Vec3A,
) {
    // Twist counts at the points' root mean square distance from the friction centre.
    let slip_speed = slip.xy().length()
        + slip.z.abs() * (0.25 * (manifold.u.dot(manifold.u) + manifold.v.dot(manifold.v))).sqrt();
    let dynamic_weight = saturate((slip_speed - STICK_SPEED) / (SLIDE_SPEED - STICK_SPEED));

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
