//! Asks for a new pair list if any collider has left its fat AABB, and then refits all fat AABBs.
//!
//! The CPU twin of `shaders/broadphase/fatten_aabbs.wgsl`.

use glam::Vec3;

use super::compute_aabbs::corners;
use crate::backend::cpu::common::par_for_each;
use crate::backend::cpu::common::tasks::Items;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::broadphase::{AXIS_PADDING, PADDING};
use crate::pipeline::constants::narrowphase::CONTACT_MARGIN;
use crate::pipeline::flags::{BodyFlags, Features};
use crate::pipeline::records::{DispatchParams, Params, Worlds};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let worlds = Worlds { params: &memory.worlds, by_body: &memory.body_worlds };
    let Memory { aabbs, colliders, fat_aabbs, status, active, .. } = memory;
    // Reset the parts of the status that describe one step.
    (status[0].any_active, status[0].exit_event_count, status[0].event_count) = (0, 0, 0);
    status[0].rebuild |= params.settings_changed;
    let is_still_valid = |i: usize| {
        let (aabb, fat) = (&aabbs[i], &fat_aabbs[i]);
        let ([min, max], [fat_min, fat_max]) = (corners(aabb), corners(fat));
        let is_inside = (min.cmpge(fat_min) & max.cmple(fat_max)).all();
        is_inside
            && aabb.body == fat.body
            && aabb.flags == fat.flags
            && !aabb.flags.contains(BodyFlags::SWEPT)
            && params.has(Features::PAIR_CACHING)
    };
    if status[0].rebuild == 0 && Items::colliders(active, aabbs.len()).all(is_still_valid) {
        return;
    }
    (status[0].rebuild, *active) = (1, None);
    par_for_each(fat_aabbs, |i, fat| {
        *fat = aabbs[i];
        if fat.flags.intersects(BodyFlags::DYNAMIC | BodyFlags::KINEMATIC | BodyFlags::CHILD) {
            let widths = (fat.max - fat.min - CONTACT_MARGIN).max(Vec3::ZERO);
            let max_padding =
                (PADDING * colliders[i].bounding_radius).min(worlds.of(fat.body).max_padding);
            let padding = (AXIS_PADDING * widths).min(Vec3::splat(max_padding));
            fat.min -= padding;
            fat.max += padding;
        }
    });
}
