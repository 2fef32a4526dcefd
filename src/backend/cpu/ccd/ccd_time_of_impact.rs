use glam::{Mat3, Vec3};

use crate::backend::cpu::hierarchy::ancestors::are_fixed_together;
use crate::backend::cpu::geometry::shape_cast::{Cast, Goals, Motion};
use crate::backend::cpu::geometry::solid::Solid;
use crate::pipeline::math::vectors::{rotate, rotation_by, saturate};
use crate::backend::cpu::{each, has};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::*;
use crate::pipeline::records::{Call, Collider, Impact, Pair, Progress};

pub fn run(memory: &mut Memory, call: &Call) {
    let mut impacts = std::mem::take(&mut memory.impacts);
    impacts.resize(memory.pairs.len(), Impact::default());
    each((&memory.pairs, &mut impacts), |_, (pair, impact)| {
        *impact = impact_of(pair, memory, call).unwrap_or(Impact { ride: Vec3::ZERO, share: FAR });
    });
    memory.impacts = impacts;
}

fn impact_of(pair: &Pair, memory: &Memory, call: &Call) -> Option<Impact> {
    let [a, b] = [pair.body_a, pair.body_b].map(|body| memory.bodies[body as usize].flags);
    let (ids, is_mutual) = match (has(a, CONTINUOUS), has(b, CONTINUOUS)) {
        (false, false) => return None,
        _ if pair.is_link() || has(pair.part, EXEMPT) => return None,
        _ if pair.part_number() != 0 || are_fixed_together(pair, &memory.bodies) => return None,
        (true, both) => ([pair.a, pair.b], both),
        (false, true) => ([pair.b, pair.a], false),
    };
    let [own, other] = ids.map(|index| &memory.colliders[index as usize]);
    let share = share_until_impact(own, other, memory)?;
    let [own, other] = [own, other].map(|collider| &memory.progress[collider.body as usize]);
    let rides = call.round < IMPACT_ROUNDS || !has(a & b, DYNAMIC);
    let ride = if rides { ride_from(share, own, other, is_mutual) } else { Vec3::ZERO };
    Some(Impact { ride, share })
}

fn share_until_impact(own: &Collider, other: &Collider, memory: &Memory) -> Option<f32> {
    let Memory { bodies, states, progress, cells, .. } = memory;
    let (i, j) = (own.body as usize, other.body as usize);
    let (moved, carried) = (&progress[i], &progress[j]);
    let arm = rotate(states[i].rotation, own.center - bodies[i].center);
    let back = (states[j].rotation * other.rotation).conjugate();
    let apart = moved.start - carried.start;
    let end = rotate(rotation_by(-carried.turn), apart + (moved.translation - carried.translation));
    let [travel, turn, lever] =
        [end - apart, moved.turn - carried.turn, arm].map(|own| rotate(back, own));

    let thickness = bodies[i].thickness.min(2.0 * own.bounding_radius);
    let (sink, graze) = (SINK_SHARE * thickness, GRAZE.min(0.05 * thickness));
    if travel.length() + turn.length() * (arm.length() + own.half.length()) < sink {
        return None;
    }
    let is_trigger = has(own.flags | other.flags, TRIGGER);
    let deep = if moved.is_held != 0 { -sink } else { -graze };
    let goals = if is_trigger {
        Goals { flags: MEETS_BACKS, ..Goals::default() }
    } else {
        Goals { touch: -0.5 * graze, deep, flags: FROM_WITHIN }
    };
    let origin = rotate(back, apart + arm)
        - rotate(other.rotation.conjugate(), other.center - bodies[j].center);
    let solid = Solid::of(
        own,
        cells,
        Vec3::ZERO,
        Mat3::from_quat(back * (states[i].rotation * own.rotation)),
    );
    let cast = Cast { solid, motion: Motion { travel, turn, arm: lever }, goals };
    cast.against(other, cells, origin, 1.0).map(|stop| match stop.touched {
        _ if is_trigger => -1.0 - stop.sunk,
        0.0 => stop.sunk,
        touched => touched,
    })
}

fn ride_from(share: f32, own: &Progress, other: &Progress, is_mutual: bool) -> Vec3 {
    if is_mutual {
        let between = other.translation - own.translation;
        let blend = saturate(-own.translation.dot(between) / between.length_squared().max(1e-20));
        return (own.translation + between * blend) * (1.0 - share);
    }
    let arm = (own.start - other.start) + (own.translation - other.translation) * share;
    other.translation * (1.0 - share) + (rotate(rotation_by(other.turn * (1.0 - share)), arm) - arm)
}
