//! Finds the time of impact of each pair with a CCD body, by a shape cast along the motion that the
//! solver has produced. The twin of `shaders/ccd/ccd_time_of_impact.wgsl`.

use glam::{Mat3, Vec3};

use crate::backend::cpu::common::par_for_each;
use crate::backend::cpu::geometry::convex_shape::ConvexShape;
use crate::backend::cpu::geometry::shape_cast::{CastMotion, CastOptions, ShapeCast};
use crate::backend::cpu::hierarchy::ancestors::are_fixed_together;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::ccd::{CCD_ITERATIONS, CCD_PENETRATION_FRACTION};
use crate::pipeline::constants::narrowphase::GRAZING_OVERLAP;
use crate::pipeline::flags::{BodyFlags, CastFlags, ColliderFlags};
use crate::pipeline::math::{quat_from_angles, rotate, saturate};
use crate::pipeline::records::{BodyDelta, Collider, DispatchParams, Pair, Params, TimeOfImpact};

pub fn run(memory: &mut Memory, _: &Params, dispatch: &DispatchParams) {
    let mut times_of_impact = std::mem::take(&mut memory.times_of_impact);
    times_of_impact.resize(memory.pairs.len(), TimeOfImpact::default());
    par_for_each((&memory.pairs, &mut times_of_impact), |_, (pair, impact)| {
        *impact = impact_of(pair, memory, dispatch)
            .unwrap_or(TimeOfImpact { carried_translation: Vec3::ZERO, toi: 1.0 });
    });
    memory.times_of_impact = times_of_impact;
}

/// The impact of a pair, or `None` if it needs no cast or the cast misses.
fn impact_of(pair: &Pair, memory: &Memory, dispatch: &DispatchParams) -> Option<TimeOfImpact> {
    let [a, b] = [pair.body_a, pair.body_b].map(|body| memory.bodies[body as usize].flags);
    let (ids, is_mutual) = match (a.contains(BodyFlags::CCD), b.contains(BodyFlags::CCD)) {
        (false, false) => return None,
        _ if pair.is_link() || pair.is_filtered() => return None,
        _ if pair.part_number() != 0 || are_fixed_together(pair, &memory.bodies) => return None,
        (true, both) => ([pair.a, pair.b], both),
        (false, true) => ([pair.b, pair.a], false),
    };
    let [collider, other] = ids.map(|index| &memory.colliders[index as usize]);
    let toi = time_of_impact(collider, other, memory)?;
    let [delta, other_delta] =
        [collider, other].map(|collider| &memory.body_deltas[collider.body as usize]);
    // No later cast checks the last iteration's carried translation. So in that iteration a body is
    // carried along only by one that is not dynamic, which nothing can stop.
    let may_carry = dispatch.iteration < CCD_ITERATIONS || !(a & b).contains(BodyFlags::DYNAMIC);
    let carried_translation = if may_carry {
        translation_after_impact(toi, delta, other_delta, is_mutual)
    } else {
        Vec3::ZERO
    };
    Some(TimeOfImpact { carried_translation, toi })
}

/// The time of impact in [0, 1], or −1 − toi for a trigger. The path is taken to be straight in the
/// frame of `other`.
fn time_of_impact(collider: &Collider, other: &Collider, memory: &Memory) -> Option<f32> {
    let Memory { bodies, states, body_deltas, geometry, .. } = memory;
    let (i, j) = (collider.body as usize, other.body as usize);
    let (delta, other_delta) = (&body_deltas[i], &body_deltas[j]);
    let arm = rotate(states[i].rotation, collider.center - bodies[i].center_of_mass);
    let to_other = (states[j].rotation * other.rotation).conjugate();
    let start_offset = delta.start_center - other_delta.start_center;
    let end_offset = rotate(
        quat_from_angles(-other_delta.angular_displacement),
        start_offset + (delta.translation - other_delta.translation),
    );
    let [translation, angular_displacement, local_arm] = [
        end_offset - start_offset,
        delta.angular_displacement - other_delta.angular_displacement,
        arm,
    ]
    .map(|v| rotate(to_other, v));

    let thickness = bodies[i].thickness.min(2.0 * collider.bounding_radius);
    let (max_penetration, grazing_depth) =
        (CCD_PENETRATION_FRACTION * thickness, GRAZING_OVERLAP.min(0.05 * thickness));
    // A motion shorter than the allowed penetration cannot tunnel.
    let max_travel = translation.length()
        + angular_displacement.length() * (arm.length() + collider.half_extents.length());
    if max_travel < max_penetration {
        return None;
    }
    let is_trigger = (collider.flags | other.flags).contains(ColliderFlags::TRIGGER);
    // A body with contacts may have sunk in a little, and must not trip on a surface that is level
    // with those contacts. So it gets a deeper threshold than a body in free flight.
    let hit_distance = if delta.is_constrained != 0 { -max_penetration } else { -grazing_depth };
    let options = if is_trigger {
        CastOptions { flags: CastFlags::HITS_BACK_FACES, ..CastOptions::default() }
    } else {
        CastOptions {
            contact_distance: -0.5 * grazing_depth,
            hit_distance,
            flags: CastFlags::HITS_FROM_INSIDE,
        }
    };
    let origin = rotate(to_other, start_offset + arm)
        - rotate(other.rotation.conjugate(), other.center - bodies[j].center_of_mass);
    let shape = ConvexShape::of(
        collider,
        geometry,
        Vec3::ZERO,
        Mat3::from_quat(to_other * (states[i].rotation * collider.rotation)),
    );
    let cast = ShapeCast {
        shape,
        motion: CastMotion { translation, angular_displacement, arm: local_arm },
        options,
    };
    // A pair that touches from the start may move on until it reaches the hit distance.
    cast.against(other, geometry, origin, 1.0).map(|hit| match hit.contact_time {
        _ if is_trigger => -1.0 - hit.hit_time,
        0.0 => hit.hit_time,
        contact_time => contact_time,
    })
}

/// The translation that a stopped body makes in the rest of the step. It moves along with the point
/// that it has hit, or it would never catch up with a moving body. Two CCD bodies that stop each
/// other both take the shortest translation on the line segment between their two translations.
fn translation_after_impact(
    toi: f32,
    delta: &BodyDelta,
    other_delta: &BodyDelta,
    is_mutual: bool,
) -> Vec3 {
    if is_mutual {
        let difference = other_delta.translation - delta.translation;
        let blend =
            saturate(-delta.translation.dot(difference) / difference.length_squared().max(1e-20));
        return (delta.translation + difference * blend) * (1.0 - toi);
    }
    let arm = (delta.start_center - other_delta.start_center)
        + (delta.translation - other_delta.translation) * toi;
    other_delta.translation * (1.0 - toi)
        + (rotate(quat_from_angles(other_delta.angular_displacement * (1.0 - toi)), arm) - arm)
}
