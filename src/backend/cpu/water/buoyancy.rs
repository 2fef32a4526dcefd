//! Computes each body's `BuoyancyState` once in a step, from its displaced volume or from its
//! floaters, and flags the bodies that enter or leave the water.
//!
//! The CPU twin of `shaders/water/buoyancy.wgsl`, which has the equations.

use glam::{Vec3, Vec3Swizzles, Vec4, vec3};

use super::added_mass::AddedMass;
use super::basins::{Basin, Basins, Waters};
use super::body_lists::records_of;
use super::clipped_triangles::Displacement;
use super::flow_forces::set_flow_forces;
use super::marine::MarineBody;
use crate::backend::cpu::common::{colliders_of, par_for_each};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::water::WAVE_MAKING_SPEED;
use crate::pipeline::flags::{BodyFlags, ColliderFlags, StateFlags};
use crate::pipeline::math::collider_pieces::{collider_piece, piece_counts};
use crate::pipeline::math::waves::surface_at;
use crate::pipeline::math::{rotate, saturate};
use crate::pipeline::records::{
    Body, BuoyancyState, DispatchParams, Floater, HydroSums, Params, State, WorldParams, Worlds,
};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let worlds = Worlds { params: &memory.worlds, by_body: &memory.body_worlds };
    let Memory { bodies, states, colliders, geometry, floaters, buoyancy_states, .. } = memory;
    let waters = Waters::new(worlds, &memory.waves, &memory.pools);
    par_for_each((&*bodies, states, buoyancy_states), |i, (body, state, stored)| {
        let basins @ Basins { world, .. } = waters.around(i as u32);
        let can_move = body.flags.intersects(BodyFlags::DYNAMIC | BodyFlags::KINEMATIC);
        let is_buoyant = body.flags.contains(BodyFlags::BUOYANT);
        let has_air = world.air_density > 0.0 && body.flags.contains(BodyFlags::DYNAMIC);
        let near =
            basins.near(state.position + rotate(state.rotation, body.center_of_mass), body.radius);
        let mut sums = HydroSums::default();
        let listed = records_of(i, &memory.piece_sums, |piece| piece.body);
        listed.iter().for_each(|piece| sums.add(piece));
        if can_move && listed.is_empty() && (near.is_any || has_air) {
            for collider in colliders_of(body, colliders).filter(|collider| {
                !collider.flags.intersects(ColliderFlags::TRIGGER | ColliderFlags::MESH)
            }) {
                let counts = piece_counts(collider, world.longest_piece, near.has_edge);
                for n in 0..counts.element_product() {
                    let piece = collider_piece(collider, body.center_of_mass, counts, n);
                    sums.add_piece(&piece, body, state, basins, geometry);
                }
            }
        }

        let mut buoyancy = BuoyancyState {
            drag: body.drag,
            angular_drag: body.angular_drag,
            ..BuoyancyState::default()
        };
        if sums.volume > 0.0 {
            (buoyancy.submerged_fraction, buoyancy.flags) =
                (saturate(sums.volume / body.volume), BodyFlags::WET);
        }
        let (mut is_in_moving_water, mut added) = (can_move && near.is_moving, None);
        if can_move && body.flags.contains(BodyFlags::HAS_FLOATERS) {
            let floaters = records_of(i, floaters, |floater| floater.body);
            is_in_moving_water =
                float_on_floaters(&mut buoyancy, floaters, body, state, basins, params.timestep);
        } else if is_buoyant && sums.volume > 0.0 {
            let basin = basins.get(sums.basin);
            float_by_volume(&mut buoyancy, &sums, &basin, body, world);
            if basin.is_marine {
                let given = records_of(i, &memory.given_coefficients, |given| given.body);
                let marine = MarineBody {
                    body,
                    state,
                    given: given.first().copied().unwrap_or_default(),
                    density: basin.density,
                    last_heave_added_mass: last_heave_added_mass(stored, state),
                };
                buoyancy.heave_added_mass = added
                    .insert(marine.add_forces(&mut sums, world, params))
                    .linear
                    .y_axis
                    .y
                    .max(0.0);
            } else {
                set_simple_resistance(&mut buoyancy, &sums, &basin, state);
            }
        }
        let is_afloat_in_wind =
            has_air && world.air_velocity != Vec3::ZERO && buoyancy.volume > 0.0;
        if is_in_moving_water && is_buoyant || is_afloat_in_wind {
            buoyancy.flags |= BodyFlags::NEVER_SLEEPS;
        }
        match added.or(has_air.then_some(AddedMass::ZERO)) {
            Some(added) => set_flow_forces(&mut buoyancy, sums, added, body, state, params.substep),
            None => {
                buoyancy.inverse_mass_scale = inverse_mass_scale(&buoyancy, body, params.substep)
            }
        }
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

/// `FAR` for a body that has been put in the water, or whose water has just become marine.
fn last_heave_added_mass(last: &BuoyancyState, state: &State) -> f32 {
    let was_in_other_water = last.heave_added_mass == 0.0 && last.submerged_fraction > 0.0;
    if was_in_other_water || state.flags.contains(StateFlags::TELEPORTED) {
        FAR
    } else {
        last.heave_added_mass
    }
}

/// Fills in the buoyancy and the Froude–Krylov force of a body that floats by its displaced volume.
fn float_by_volume(
    buoyancy: &mut BuoyancyState,
    sums: &HydroSums,
    basin: &Basin,
    body: &Body,
    world: &WorldParams,
) {
    set_hydrostatics(buoyancy, sums, -basin.density * world.gravity, body.volume);
    // A body across two waters displaces this much more than one of `basin`'s density would.
    let excess_density = basin.density - world.water_density;
    let extra_mass = sums.excess_mass - excess_density * sums.volume;
    let extra_moment = sums.excess_mass_moment - excess_density * sums.moment;
    buoyancy.flow_force = basin.density * sums.acceleration - extra_mass * world.gravity;
    buoyancy.flow_torque =
        basin.density * sums.acceleration_moment - extra_moment.cross(world.gravity);
}

fn set_simple_resistance(
    buoyancy: &mut BuoyancyState,
    sums: &HydroSums,
    basin: &Basin,
    state: &State,
) {
    buoyancy.water_velocity = sums.velocity / sums.volume;
    let resistance_per_area = basin.drag
        * basin.density
        * (WAVE_MAKING_SPEED + 0.5 * state.velocity.distance(buoyancy.water_velocity));
    buoyancy.resistance_diagonal = resistance_per_area * sums.area_diagonal;
    buoyancy.resistance_off_diagonal = resistance_per_area * sums.area_off_diagonal;
    buoyancy.angular_resistance_diagonal = resistance_per_area * sums.area_moment_diagonal;
    buoyancy.angular_resistance_off_diagonal = resistance_per_area * sums.area_moment_off_diagonal;
}

/// Fills in a body's record from its floaters, and returns whether moving water could reach any.
///
/// A floater is modelled as a thin vertical column with the cross-section `power`, in a liquid that
/// lifts 1 N for each m³.
fn float_on_floaters(
    buoyancy: &mut BuoyancyState,
    floaters: &[Floater],
    body: &Body,
    state: &State,
    basins: Basins,
    timestep: f32,
) -> bool {
    let to_center_of_mass = rotate(state.rotation, body.center_of_mass);
    let (mut columns, mut is_in_moving_water) = (HydroSums::default(), false);
    for floater in floaters {
        let arm = rotate(state.rotation, floater.offset);
        let basin = basins.at(state.position + to_center_of_mass + arm, 0.0);
        let origin = (state.position - basin.level * Vec3::Y) + to_center_of_mass;
        let surface = surface_at(origin.xz() + arm.xz(), basin.waves);
        let depth = surface.height - origin.y - arm.y;
        is_in_moving_water |= basin.is_moving() && origin.y + arm.y < basin.highest_crest;
        buoyancy.wet_floaters += u32::from(depth > 0.0);
        if depth > 0.0 && body.flags.contains(BodyFlags::BUOYANT) {
            let column = Displacement {
                volume: floater.power * depth,
                waterplane: floater.power * Vec3::X,
                ..Displacement::default()
            };
            columns.add_displacement(&column.shifted(arm), &surface, state);
            (buoyancy.drag, buoyancy.angular_drag) = floater.drag.into();
            buoyancy.drag_target = basin.current;
        }
    }
    buoyancy.flags = if buoyancy.wet_floaters > 0 { BodyFlags::WET } else { BodyFlags::empty() };
    set_hydrostatics(buoyancy, &columns, Vec3::Y, FAR);

    // This vertical damper removes the energy that stiff floaters would gain in each step.
    let HydroSums { waterplane, waterplane_inertia, displacement_rate, .. } = columns;
    let frequency_squared = (waterplane.x / body.mass)
        .max((waterplane_inertia.x + waterplane_inertia.z) * body.inverse_moments.max_element());
    let damping = timestep * (frequency_squared.sqrt() * timestep).min(1.0);
    buoyancy.resistance_diagonal = Vec3::Y * (damping * waterplane.x);
    buoyancy.angular_resistance_diagonal =
        damping * vec3(waterplane_inertia.z, 0.0, waterplane_inertia.x);
    buoyancy.angular_resistance_off_diagonal = Vec3::Y * (-damping * waterplane_inertia.y);
    buoyancy.water_velocity = Vec3::Y * (displacement_rate.x / waterplane.x.max(1e-20));
    is_in_moving_water
}

/// Stores the fields from which `integrate_velocities` computes the buoyant force and torque.
fn set_hydrostatics(
    buoyancy: &mut BuoyancyState,
    sums: &HydroSums,
    force_per_volume: Vec3,
    max_volume: f32,
) {
    let &HydroSums { volume, moment, waterplane, waterplane_inertia, displacement_rate, .. } = sums;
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
