use glam::Vec3;

use super::path_margin::leeway_of;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::ccd::CCD_ITERATIONS;
use crate::pipeline::constants::narrowphase::CONTACT_MARGIN;
use crate::pipeline::flags::{BodyFlags, ManifoldFlags};
use crate::pipeline::math::{first_best, quat_from_angles, signs_nonzero};
use crate::pipeline::records::{DispatchParams, Params, TimeOfImpact};

pub fn run(memory: &mut Memory, params: &Params, dispatch: &DispatchParams) {
    let Memory {
        bodies,
        states,
        body_pairs,
        body_pair_offsets,
        times_of_impact,
        body_deltas,
        manifolds,
        ..
    } = memory;
    for (i, body) in
        bodies.iter().enumerate().filter(|(_, body)| body.flags.contains(BodyFlags::CCD))
    {
        let own =
            body_pairs[body_pair_offsets[i] as usize..body_pair_offsets[i + 1] as usize].iter();
        let (own, moved) = (own.map(|side| side.value as usize / 2), &mut body_deltas[i]);
        if dispatch.iteration == 0 && moved.is_constrained == 0 {
            continue;
        }
        let TimeOfImpact { ride, toi: share } = if dispatch.iteration == 0 {
            let ahead = states[i].velocity * signs_nonzero(moved.translation) * params.timestep;
            let room = ahead.max(Vec3::ZERO) + (0.5 * CONTACT_MARGIN + leeway_of(body, params));
            TimeOfImpact {
                ride: Vec3::ZERO,
                toi: (room / moved.translation.abs().max(room)).min_element(),
            }
        } else {
            let stops = |&k: &usize| times_of_impact[k].toi >= 0.0;
            first_best(own.clone().filter(stops).map(|k| times_of_impact[k]), |impact| -impact.toi)
                .unwrap_or(TimeOfImpact { ride: Vec3::ZERO, toi: FAR })
        };
        if dispatch.iteration == CCD_ITERATIONS {
            let crossed = own.filter(|&k| {
                times_of_impact[k].toi < 0.0 && -1.0 - times_of_impact[k].toi <= share
            });
            crossed.for_each(|k| manifolds[k].flags |= ManifoldFlags::TRIGGER_OVERLAP);
        }
        if share < 1.0 {
            moved.translation = moved.translation * share + ride;
            moved.angular_displacement *= share;
            moved.rotation =
                (quat_from_angles(moved.angular_displacement) * states[i].rotation).normalize();
        }
    }
}
