//! The effort that a contact asks of its island, for its load and for an impact.
//!
//! The CPU twin of `shaders/solver/contact_demand.wgsl`, which has the equations.

use super::contact_rows::{Jacobian, RowValues};
use super::effort::{SharedBody, crushing_ratio, pack_demand, softness_of};
use crate::backend::cpu::simd::{FloatW, Lanes, MaskW, Vec4W};
use crate::pipeline::constants::effort::{
    DEMAND_BOUNCE, DEMAND_RESTLESS, IMPACT_EXCESS, IMPACT_SPEED, MAX_OVERLAP_FRACTION,
    RESTING_OVERLAP, RESTLESS_SPEED, URGENT_MASS_RATIO,
};
use crate::pipeline::constants::solver::PUSH_OUT_RATE;
use crate::pipeline::flags::{BodyFlags, ContactFlags};
use crate::pipeline::records::{ContactConstraint, Manifold, Params};

/// What a batch of contacts has to bear.
pub struct Loads {
    /// The overlap at the lowest level, over its tolerance at rest and in a tumbling island.
    excess: FloatW,
    urgent_excess: FloatW,
    /// The fastest approach among the points that will touch in this step.
    impact_speed: FloatW,
    is_restless: MaskW,
}

impl Loads {
    /// `velocity` is the relative velocity at the start of the step, and `thickness` that of the
    /// thinner dynamic collider.
    #[inline(always)]
    pub fn new(
        manifolds: Lanes<&Manifold>,
        jacobian: &Jacobian,
        normal_mass: Vec4W,
        velocity: RowValues,
        thickness: FloatW,
        params: &Params,
    ) -> Self {
        // An impact in the last substep is no load, so the impulse is capped at the step's mean.
        let impulse = manifolds.load(|m| &m.normal_impulse);
        let (last, total) = (impulse.element_sum(), manifolds.load(|m| &m.total_impulse));
        let mean = total.gt(0.0).select(total / params.substeps as f32, last);
        let speeds = Vec4W::masked(normal_mass.cmpgt(0.0), impulse / normal_mass.max(1e-30));
        let overlap = softness_of(params.iterations, params) / PUSH_OUT_RATE
            * speeds.max_element()
            * (mean / last.max(1e-30)).min(1.0);
        let max_overlap = MAX_OVERLAP_FRACTION * thickness;

        let approach = -jacobian.rows_to_points(velocity.normal);
        let will_touch = manifolds.load(|m| &m.separation).cmplt(approach * params.timestep);
        let rolling_speed = 0.5 * thickness * velocity.normal.with_x(velocity.friction.z).length();
        let speed = velocity.friction.xy().length() + rolling_speed;
        Self {
            excess: overlap / (RESTING_OVERLAP * thickness.sqrt()).min(max_overlap),
            urgent_excess: overlap / max_overlap,
            impact_speed: Vec4W::masked(will_touch, approach).max_element(),
            is_restless: last.gt(0.0) & speed.gt(RESTLESS_SPEED),
        }
    }

    /// The demand of the `contact` in this `lane`.
    #[inline(always)]
    pub fn demand(
        &self,
        lane: usize,
        contact: &ContactConstraint,
        bodies: [SharedBody; 2],
        params: &Params,
    ) -> u32 {
        let (mut excess, mut urgent_excess) =
            (self.excess.lane(lane), self.urgent_excess.lane(lane));
        let impact_speed = self.impact_speed.lane(lane);
        if impact_speed > IMPACT_SPEED {
            let ratio = crushing_ratio(bodies);
            // What floats gives way, and the water damps the little that rebounds.
            if !bodies.iter().any(|(body, _)| body.flags.contains(BodyFlags::WET)) {
                excess = excess.max(ratio * IMPACT_EXCESS);
            }
            urgent_excess = urgent_excess.max(ratio / URGENT_MASS_RATIO);
        }
        let bounces = contact.restitution > 0.0
            && impact_speed > params.bounce_threshold
            && !contact.flags.contains(ContactFlags::ISOLATED);
        pack_demand(excess, urgent_excess)
            | if bounces { DEMAND_BOUNCE } else { 0 }
            | if self.is_restless.lane(lane) { DEMAND_RESTLESS } else { 0 }
    }
}
