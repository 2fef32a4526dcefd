//! Levels of effort, the demands for them, and the lists on which extra iterations run.
//!
//! The CPU twin of `shaders/solver/effort.wgsl`, which explains them.

use crate::pipeline::constants::effort::{
    DEMAND_HOLD_SHIFT, DEMAND_RAISE_SHIFT, DEMAND_URGENT_SHIFT, HOLD_MARGIN, MAX_LEVEL,
};
use crate::pipeline::constants::solver::FULL_SHARE;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::records::{DispatchParams, Params, SolverBody, Status};

pub fn iterations_at(level: u32) -> u32 {
    (4 + 2 * (level % 2)) << (level / 2)
}

/// N (N + 1), to which a constraint's stiffness is proportional.
#[inline]
fn stiffness_of(iterations: u32) -> f32 {
    (iterations * (iterations + 1)) as f32
}

/// A contact's compliance times its effective mass.
#[inline]
pub fn softness_of(iterations: u32, params: &Params) -> f32 {
    params.softness_scale / stiffness_of(iterations)
}

/// The level, as bits, for a constraint whose error at level 0 is `excess` times its tolerance.
#[inline]
fn level_bits(excess: f32) -> u32 {
    let needed = 2.0 * excess * stiffness_of(iterations_at(0));
    let is_too_soft = |&level: &u32| excess > 1.0 && stiffness_of(iterations_at(level)) < needed;
    (1 << (0..MAX_LEVEL).take_while(is_too_soft).count()) - 1
}

/// The demand of a constraint, from its error at level 0 over its tolerance at rest, and over its
/// tolerance in a tumbling island.
#[inline]
pub fn pack_demand(excess: f32, urgent_excess: f32) -> u32 {
    level_bits(excess) << DEMAND_RAISE_SHIFT
        | level_bits(HOLD_MARGIN * excess) << DEMAND_HOLD_SHIFT
        | level_bits(urgent_excess) << DEMAND_URGENT_SHIFT
}

/// One of the three levels of a demand.
pub fn demanded_level(demand: u32, shift: u32) -> u32 {
    (demand >> shift & ((1 << MAX_LEVEL) - 1)).count_ones()
}

/// One of a constraint's two bodies, and the constraint's share of its mass.
pub type SharedBody<'a> = (&'a SolverBody, u32);

/// The ratio of two dynamic bodies' masses, if something solid is behind the lighter one, and else
/// zero.
pub fn crushing_ratio([a, b]: [SharedBody; 2]) -> f32 {
    let ((light, share), (heavy, _)) = if a.0.mass < b.0.mass { (a, b) } else { (b, a) };
    let is_backed = (light.flags & heavy.flags).contains(BodyFlags::DYNAMIC)
        && light.share_sum.wrapping_sub(share) >= FULL_SHARE / 2;
    if is_backed { heavy.mass / light.mass } else { 0.0 }
}

/// The sections of `hard_items` that an extra iteration visits. In any other iteration each is
/// `None`, which stands for all items.
pub struct Subsets<'a> {
    pub contacts: Option<&'a [u32]>,
    pub links: Option<&'a [u32]>,
    pub bodies: Option<&'a [u32]>,
}

impl<'a> Subsets<'a> {
    pub fn of(hard_items: &'a [u32], status: &Status, dispatch: &DispatchParams) -> Self {
        let section = |first: u32, count: u32| {
            (dispatch.is_extra != 0).then(|| &hard_items[first as usize..][..count as usize])
        };
        let &Status { hard_contact_count, hard_link_count, hard_body_count, .. } = status;
        Self {
            contacts: section(0, hard_contact_count),
            links: section(hard_contact_count, hard_link_count),
            bodies: section(hard_contact_count + hard_link_count, hard_body_count),
        }
    }
}
