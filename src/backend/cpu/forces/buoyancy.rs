//! Computes each body's `BuoyancyState` once in a step, from its displaced volume or from its
//! floaters, and flags the bodies that enter or leave the water.
//!
//! The CPU twin of `shaders/forces/buoyancy.wgsl`, which has the equations.

use glam::{Vec3, Vec3Swizzles, Vec4, vec2, vec3};

use super::displacement::Displacement;
use super::hydrodynamics::HydroSums;
use crate::backend::cpu::common::{colliders_of, par_for_each};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::forces::WAVE_MAKING_SPEED;
use crate::pipeline::flags::{BodyFlags, ColliderFlags, StateFlags};
use crate::pipeline::math::waves::sample_water;
use crate::pipeline::math::{rotate, saturate};
use crate::pipeline::records::{Body, BuoyancyState, DispatchParams, Floater, Params, State};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { bodies, states, colliders, geometry, floaters, buoyancy_states, .. } = memory;
    let water_moves = params.wave_count > 0 || params.current != Vec3::ZERO;
    par_for_each((&*bodies, states, buoyancy_states), |i, (body, state, stored)| {
        // The centre of mass, with its height measured from the mean water level.
        let origin = (state.position - params.water_height * Vec3::Y)
            + rotate(state.rotation, body.center_of_mass);
        let can_move = body.flags.intersects(BodyFlags::DYNAMIC | BodyFlags::KINEMATIC);
        let mut below_crests = can_move && origin.y - body.radius < params.highest_crest;
        let mut sums = HydroSums::default();
        if below_crests {
            for collider in colliders_of(body, colliders).filter(|collider| {
                !collider.flags.intersects(ColliderFlags::TRIGGER | ColliderFlags::MESH)
            }) {
                sums.add_collider(collider, geometry, body, state, origin, params);
            }
        }

        let mut buoyancy =
            BuoyancyState { drag: vec2(body.drag, body.angular_drag), ..BuoyancyState::default() };
        if sums.displacement.volume > 0.0 {
            (buoyancy.submerged_fraction, buoyancy.flags) =
                (saturate(sums.displacement.volume / body.volume), BodyFlags::WET);
        }
        if can_move && body.flags.contains(BodyFlags::HAS_FLOATERS) {
            let first_floater =
                |body: usize| floaters.partition_point(|floater| (floater.body as usize) < body);
            let body_floaters = &floaters[first_floater(i)..first_floater(i + 1)];
            below_crests =
                float_on_floaters(&mut buoyancy, body_floaters, body, state, origin, params);
        } else if body.flags.contains(BodyFlags::BUOYANT) && sums.displacement.volume > 0.0 {
            float_by_volume(&mut buoyancy, &sums, body, state, params);
        }
        if water_moves && below_crests && body.flags.contains(BodyFlags::BUOYANT) {
            buoyancy.flags |= BodyFlags::NEVER_SLEEPS;
        }
        buoyancy.inverse_mass_scale = inverse_mass_scale(&buoyancy, body, params.substep);
        if (stored.flags ^ buoyancy.flags).contains(BodyFlags::WET) {
            state.flags |= if buoyancy.flags.contains(BodyFlags::WET) {
                StateFlags::ENTERED_WATER
            } else {
                StateFlags::LEFT_WATER
            };
        }
        *stored = buoyancy;
    });
}

/// Fills in the buoyancy, wave forces and resistance of a body that floats by its displaced volume.
fn float_by_volume(
    buoyancy: &mut BuoyancyState,
    sums: &HydroSums,
    body: &Body,
    state: &State,
    params: &Params,
) {
    set_hydrostatics(
        buoyancy,
        &sums.displacement,
        sums.displacement_rate,
        -params.water_density * params.gravity,
        body.volume,
    );
    buoyancy.wave_force = params.water_density * sums.acceleration;
    buoyancy.wave_torque = params.water_density * sums.acceleration_moment;
    buoyancy.water_velocity = sums.velocity / sums.displacement.volume;
    let resistance_per_area = params.water_drag
        * params.water_density
        * (WAVE_MAKING_SPEED + 0.5 * state.velocity.distance(buoyancy.water_velocity));
    buoyancy.resistance_diagonal = resistance_per_area * sums.area_diagonal;
    buoyancy.resistance_off_diagonal = resistance_per_area * sums.area_off_diagonal;
    buoyancy.angular_resistance_diagonal = resistance_per_area * sums.area_moment_diagonal;
    buoyancy.angular_resistance_off_diagonal = resistance_per_area * sums.area_moment_off_diagonal;
}

/// Fills in a body's record from its floaters, and returns whether a wave crest could reach any.
///
/// A floater is modelled as a thin vertical column with the cross-section `power`, in a liquid that
/// lifts 1 N for each m³.
fn float_on_floaters(
    buoyancy: &mut BuoyancyState,
    floaters: &[Floater],
    body: &Body,
    state: &State,
    origin: Vec3,
    params: &Params,
) -> bool {
    let (mut columns, mut displacement_rate, mut below_crests) =
        (Displacement::default(), Vec3::ZERO, false);
    for floater in floaters {
        let arm = rotate(state.rotation, floater.offset);
        let water = sample_water(origin.xz() + arm.xz(), 0.0, Vec3::ZERO, params);
        let depth = water.height - origin.y - arm.y;
        below_crests |= origin.y + arm.y < params.highest_crest;
        buoyancy.wet_floaters += u32::from(depth > 0.0);
        if depth > 0.0 && body.flags.contains(BodyFlags::BUOYANT) {
            let column = Displacement {
                volume: floater.power * depth,
                waterplane: floater.power * Vec3::X,
                ..Displacement::default()
            };
            columns.add_shifted(&column, arm);
            displacement_rate += floater.power
                * vec3(1.0, arm.x, arm.z)
                * (water.height_rate + water.slope.dot(state.velocity.xz()));
            (buoyancy.drag, buoyancy.drag_target) = (floater.drag, params.current);
        }
    }
    buoyancy.flags = if buoyancy.wet_floaters > 0 { BodyFlags::WET } else { BodyFlags::empty() };
    set_hydrostatics(buoyancy, &columns, displacement_rate, Vec3::Y, FAR);

    // This vertical damper removes the energy that stiff floaters would gain in each step.
    let Displacement { waterplane, waterplane_inertia, .. } = columns;
    let frequency_squared = (waterplane.x / body.mass)
        .max((waterplane_inertia.x + waterplane_inertia.z) * body.inverse_moments.max_element());
    let damping = params.timestep * (frequency_squared.sqrt() * params.timestep).min(1.0);
    buoyancy.resistance_diagonal = Vec3::Y * (damping * waterplane.x);
    buoyancy.angular_resistance_diagonal =
        damping * vec3(waterplane_inertia.z, 0.0, waterplane_inertia.x);
    buoyancy.angular_resistance_off_diagonal = Vec3::Y * (-damping * waterplane_inertia.y);
    buoyancy.water_velocity = Vec3::Y * (displacement_rate.x / waterplane.x.max(1e-20));
    below_crests
}

/// Stores the fields from which `integrate_velocities` computes the buoyant force and torque.
fn set_hydrostatics(
    buoyancy: &mut BuoyancyState,
    displacement: &Displacement,
    displacement_rate: Vec3,
    force_per_volume: Vec3,
    max_volume: f32,
) {
    let &Displacement { volume, moment, waterplane, waterplane_inertia } = displacement;
    *buoyancy = BuoyancyState {
        volume,
        moment,
        waterplane,
        waterplane_inertia,
        displacement_rate,
        force_per_volume,
        max_volume,
        ..*buoyancy
    };
}

/// The factors on the body's inverse mass along each world axis (xyz), and on its inverse inertia
/// (w), which keep a light body stable in the substep `h`.
fn inverse_mass_scale(buoyancy: &BuoyancyState, body: &Body, h: f32) -> Vec4 {
    if buoyancy.volume <= 0.0 {
        return Vec4::ONE;
    }
    let spring_mass = 0.5 * h * h * buoyancy.force_per_volume.abs();
    let coupling = buoyancy.resistance_off_diagonal.abs();
    let damper_mass = 2.0 * h * (buoyancy.resistance_diagonal + coupling.yzx() + coupling.zxy());
    let arm = buoyancy.moment / buoyancy.volume;
    let righting_bound =
        buoyancy.waterplane_inertia.x + buoyancy.waterplane_inertia.z + buoyancy.moment.length();
    let damper_inertia = (2.0 * h * buoyancy.angular_resistance_diagonal
        + damper_mass * (arm.yzx() * arm.yzx() + arm.zxy() * arm.zxy()))
    .element_sum();
    let inertia_ratio = (damper_inertia + spring_mass.length() * righting_bound)
        * body.inverse_moments.max_element();
    1.0 / (1.0
        + ((damper_mass + spring_mass * buoyancy.waterplane.x) / body.mass).extend(inertia_ratio))
}
