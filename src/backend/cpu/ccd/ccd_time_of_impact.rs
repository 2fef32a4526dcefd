use glam::{Mat3, Vec3};

use crate::backend::cpu::common::par_for_each;
use crate::backend::cpu::geometry::shape_cast::{Cast, CastOptions, Motion};
use crate::backend::cpu::geometry::solid::Solid;
use crate::backend::cpu::hierarchy::ancestors::are_fixed_together;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::FAR;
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
            .unwrap_or(TimeOfImpact { ride: Vec3::ZERO, toi: FAR });
    });
    memory.times_of_impact = times_of_impact;
}

fn impact_of(pair: &Pair, memory: &Memory, dispatch: &DispatchParams) -> Option<TimeOfImpact> {
    let [a, b] = [pair.body_a, pair.body_b].map(|body| memory.bodies[body as usize].flags);
    let (ids, is_mutual) = match (a.contains(BodyFlags::CCD), b.contains(BodyFlags::CCD)) {
        (false, false) => return None,
        _ if pair.is_link() || pair.is_filtered() => return None,
        _ if pair.part_number() != 0 || are_fixed_together(pair, &memory.bodies) => return None,
        (true, both) => ([pair.a, pair.b], both),
        (false, true) => ([pair.b, pair.a], false),
    };
    let [own, other] = ids.map(|index| &memory.colliders[index as usize]);
    let share = share_until_impact(own, other, memory)?;
    let [own, other] = [own, other].map(|collider| &memory.body_deltas[collider.body as usize]);
    let rides = dispatch.iteration < CCD_ITERATIONS || !(a & b).contains(BodyFlags::DYNAMIC);
    let ride = if rides { ride_from(share, own, other, is_mutual) } else { Vec3::ZERO };
    Some(TimeOfImpact { ride, toi: share })
}

fn share_until_impact(own: &Collider, other: &Collider, memory: &Memory) -> Option<f32> {
    let Memory { bodies, states, body_deltas, geometry, .. } = memory;
    let (i, j) = (own.body as usize, other.body as usize);
    let (moved, carried) = (&body_deltas[i], &body_deltas[j]);
    let arm = rotate(states[i].rotation, own.center - bodies[i].center);
    let back = (states[j].rotation * other.rotation).conjugate();
    let apart = moved.start_center - carried.start_center;
    let end = rotate(
        quat_from_angles(-carried.angular_displacement),
        apart + (moved.translation - carried.translation),
    );
    let [travel, turn, lever] =
        [end - apart, moved.angular_displacement - carried.angular_displacement, arm]
            .map(|own| rotate(back, own));

    let thickness = bodies[i].thickness.min(2.0 * own.bounding_radius);
    let (sink, graze) =
        (CCD_PENETRATION_FRACTION * thickness, GRAZING_OVERLAP.min(0.05 * thickness));
    if travel.length() + turn.length() * (arm.length() + own.half.length()) < sink {
        return None;
    }
    let is_trigger = (own.flags | other.flags).contains(ColliderFlags::TRIGGER);
    let deep = if moved.is_constrained != 0 { -sink } else { -graze };
    let goals = if is_trigger {
        CastOptions { flags: CastFlags::HITS_BACK_FACES, ..CastOptions::default() }
    } else {
        CastOptions { touch: -0.5 * graze, deep, flags: CastFlags::HITS_FROM_INSIDE }
    };
    let origin = rotate(back, apart + arm)
        - rotate(other.rotation.conjugate(), other.center - bodies[j].center);
    let solid = Solid::of(
        own,
        geometry,
        Vec3::ZERO,
        Mat3::from_quat(back * (states[i].rotation * own.rotation)),
    );
    let cast = Cast { solid, motion: Motion { travel, turn, arm: lever }, goals };
    cast.against(other, geometry, origin, 1.0).map(|stop| match stop.touched {
        _ if is_trigger => -1.0 - stop.sunk,
        0.0 => stop.sunk,
        touched => touched,
    })
}

fn ride_from(share: f32, own: &BodyDelta, other: &BodyDelta, is_mutual: bool) -> Vec3 {
    if is_mutual {
        let between = other.translation - own.translation;
        let blend = saturate(-own.translation.dot(between) / between.length_squared().max(1e-20));
        return (own.translation + between * blend) * (1.0 - share);
    }
    let arm =
        (own.start_center - other.start_center) + (own.translation - other.translation) * share;
    other.translation * (1.0 - share)
        + (rotate(quat_from_angles(other.angular_displacement * (1.0 - share)), arm) - arm)
}
