//! The effort that a contact asks of its island, for its load and for an impact.
//!
//! The CPU twin of `shaders/solver/contact_demand.wgsl`, which has the equations.

use glam::{Vec3Swizzles, Vec4};

use super::contact_rows::{RowValues, rows_to_points};
use super::effort::{SharedBody, crushing_ratio, pack_demand, softness_of};
use crate::pipeline::constants::effort::{
    DEMAND_BOUNCE, DEMAND_RESTLESS, IMPACT_EXCESS, IMPACT_SPEED, MAX_OVERLAP_FRACTION,
    RESTING_OVERLAP, RESTLESS_SPEED, URGENT_MASS_RATIO,
};
use crate::pipeline::constants::solver::PUSH_OUT_RATE;
use crate::pipeline::flags::{BodyFlags, ContactFlags};
use crate::pipeline::math::masked;
use crate::pipeline::records::{ContactConstraint, Manifold, Params};

/// `velocity` is the relative velocity at the start of the step, and `thickness` that of the
/// thinner dynamic collider.
pub fn contact_demand(
    contact: &ContactConstraint,
    manifold: &Manifold,
    velocity: &RowValues,
    thickness: f32,
    bodies: [SharedBody; 2],
    params: &Params,
) -> u32 {
    // An impact in the last substep is no load, so the impulse is capped at its mean over the step.
    let last = manifold.normal_impulse.element_sum();
    let total = manifold.total_impulse;
    let mean = if total > 0.0 { total / params.substeps as f32 } else { last };
    let speeds = masked(
        contact.normal_mass.cmpgt(Vec4::ZERO),
        manifold.normal_impulse / contact.normal_mass.max(Vec4::splat(1e-30)),
    );
    let overlap = softness_of(params.iterations, params) / PUSH_OUT_RATE
        * speeds.max_element()
        * (mean / last.max(1e-30)).min(1.0);
    let max_overlap = MAX_OVERLAP_FRACTION * thickness;
    let mut excess = overlap / (RESTING_OVERLAP * thickness.sqrt()).min(max_overlap);
    let mut urgent_excess = overlap / max_overlap;

    // The fastest approach among the points that will touch in this step.
    let approach = -rows_to_points(contact.u, contact.v, velocity.normal);
    let impact_speed =
        masked(contact.separation.cmplt(approach * params.timestep), approach).max_element();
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
    let rolling_speed = 0.5 * thickness * velocity.normal.with_x(velocity.friction.z).length();
    let is_restless =
        last > 0.0 && velocity.friction.xy().length() + rolling_speed > RESTLESS_SPEED;
    pack_demand(excess, urgent_excess)
        | if bounces { DEMAND_BOUNCE } else { 0 }
        | if is_restless { DEMAND_RESTLESS } else { 0 }
}
