//! Clamps each CCD body's motion over the step to its earliest time of impact, or in iteration 0 to
//! its swept AABB. The twin of `shaders/ccd/ccd_clamp.wgsl`.

use glam::Vec3;

use super::path_margin::ccd_path_margin;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::ccd::CCD_ITERATIONS;
use crate::pipeline::constants::narrowphase::CONTACT_MARGIN;
use crate::pipeline::flags::{BodyFlags, ManifoldFlags};
use crate::pipeline::math::{first_best, quat_from_angles, signs_nonzero};
use crate::pipeline::records::{DispatchParams, Params, TimeOfImpact, Worlds};

pub fn run(memory: &mut Memory, params: &Params, dispatch: &DispatchParams) {
    let worlds = Worlds { params: &memory.worlds, by_body: &memory.body_worlds };
    let Memory {
        bodies,
        states,
        forces,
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
        let entries =
            body_pairs[body_pair_offsets[i] as usize..body_pair_offsets[i + 1] as usize].iter();
        let pair_indices = entries.map(|entry| entry.value as usize / 2);
        let delta = &mut body_deltas[i];
        if dispatch.iteration == 0 && delta.is_constrained == 0 {
            continue;
        }
        let TimeOfImpact { carried_translation, toi } = if dispatch.iteration == 0 {
            // The fraction of the translation that stays inside the swept AABB.
            let swept = states[i].velocity * signs_nonzero(delta.translation) * params.timestep;
            let allowed = swept.max(Vec3::ZERO)
                + (0.5 * CONTACT_MARGIN
                    + ccd_path_margin(body, forces.get(i), worlds.of(i as u32), params));
            TimeOfImpact {
                carried_translation: Vec3::ZERO,
                toi: (allowed / delta.translation.abs().max(allowed)).min_element(),
            }
        } else {
            // The earliest impact among the body's pairs, triggers aside.
            let is_solid_hit = |&k: &usize| times_of_impact[k].toi >= 0.0;
            first_best(
                pair_indices.clone().filter(is_solid_hit).map(|k| times_of_impact[k]),
                |impact| -impact.toi,
            )
            .unwrap_or(TimeOfImpact { carried_translation: Vec3::ZERO, toi: FAR })
        };
        // Flag the triggers that the body enters before it stops.
        if dispatch.iteration == CCD_ITERATIONS {
            let crossed = pair_indices
                .filter(|&k| times_of_impact[k].toi < 0.0 && -1.0 - times_of_impact[k].toi <= toi);
            crossed.for_each(|k| manifolds[k].flags |= ManifoldFlags::TRIGGER_OVERLAP);
        }
        if toi < 1.0 {
            delta.translation = delta.translation * toi + carried_translation;
            delta.angular_displacement *= toi;
            delta.rotation =
                (quat_from_angles(delta.angular_displacement) * states[i].rotation).normalize();
        }
    }
}
