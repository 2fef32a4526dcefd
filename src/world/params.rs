//! Derives `Params`, the uniform that every pass reads, from a world's settings and contents.

use super::store::body_set::BodySet;
use super::tables::WorldTables;
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::broadphase::BYTES_PER_PAIR;
use crate::pipeline::constants::effort::{LEVEL_DECAY_TIME, LEVEL_UNITS};
use crate::pipeline::constants::solver::PUSH_OUT_RATE;
use crate::pipeline::constants::warnings::LASTING_TIME;
use crate::pipeline::flags::{Features, flags_where};
use crate::pipeline::records::Params;

/// The contact stiffness is κ = STIFFNESS · (1 + 1/N), for N solver iterations. Above 2/3, columns
/// of bodies become unstable. See `docs/solver.md`.
const STIFFNESS: f32 = 0.56;
/// Above this many colliders, the sort key gets a fourth digit, so that strips seldom share a
/// bucket.
const MANY_COLLIDERS: u32 = 150_000;
/// How long an island must be still before it sleeps, in seconds.
const TIME_TO_SLEEP: f64 = 0.5;

/// Every parameter but those that belong to a single job.
pub fn for_world(body_set: &BodySet, worlds: &WorldTables) -> Params {
    // Each setting that is read here is the same in all worlds.
    let settings = &body_set.worlds[0].settings;
    let substep = settings.timestep / settings.substeps as f32;
    // Only a step can tell whether the device fuses islands.
    let features = body_set.features()
        | (worlds.features - Features::FUSED_ISLANDS)
        | flags_where([
            (settings.recycle_contacts, Features::CONTACT_RECYCLING),
            (settings.cache_pairs, Features::PAIR_CACHING),
            (settings.adaptive, Features::ADAPTIVE_EFFORT),
            (settings.sleep, Features::SLEEP),
            (settings.events, Features::ALL_BODIES_REPORT),
        ]);
    let reporting_bodies =
        if settings.events { body_set.body_extent() } else { worlds.reporting_bodies };
    // In one step a body can fall asleep or wake, and also enter or leave the water.
    let events_per_body = if features.contains(Features::WATER) { 2 } else { 1 };
    Params {
        timestep: settings.timestep,
        substep,
        substeps: settings.substeps,
        iterations: settings.sweeps,
        // The softness is b h / (κ N²), for the push-out rate b and the substep h.
        softness_scale: PUSH_OUT_RATE * substep / STIFFNESS,
        effort_decay: (LEVEL_UNITS as f32 * settings.timestep / LEVEL_DECAY_TIME).ceil() as u32,
        bounce_threshold: settings.bounce_threshold,
        features,
        body_count: body_set.body_extent(),
        collider_count: body_set.collider_extent(),
        attractor_count: body_set.attractors.len(),
        floater_count: body_set.floaters.len(),
        piece_count: body_set.piece_set.pieces.len(),
        given_coefficient_count: body_set.piece_set.given_coefficients.len(),
        joint_count: body_set.link_buffers.joints.len(),
        wheel_count: body_set.link_buffers.wheels.len(),
        character_count: body_set.link_buffers.characters.len(),
        world_body: worlds.any_world_body.unwrap_or(NONE),
        geometry_word_count: body_set.geometry_pool.extent,
        bucket_bits: if body_set.collider_extent() > MANY_COLLIDERS { 20 } else { 12 },
        sleep_speed: settings.sleep_velocity,
        sleep_angular_speed: settings.sleep_angular_velocity,
        sleep_steps: (settings.steps_in(TIME_TO_SLEEP) as u32).max(2),
        lasting_steps: (settings.steps_in(LASTING_TIME.into()) as u32).max(2),
        max_body_events: reporting_bodies * events_per_body,
        hierarchy_depth: body_set.max_depth(),
        budgeted_pairs: settings.memory_budget.map_or(0, |megabytes| {
            (u64::from(megabytes) * 1_000_000 / u64::from(BYTES_PER_PAIR)) as u32
        }),
        lower_bounds: settings.bounds[0],
        upper_bounds: settings.bounds[1],
        world_count: body_set.worlds.len() as u32,
        total_wave_count: worlds.tables.waves.len() as u32,
        slot_run_count: worlds.tables.slot_runs.len() as u32 / 2,
        total_pool_count: worlds.tables.pools.len() as u32,
        ..Params::default()
    }
}
