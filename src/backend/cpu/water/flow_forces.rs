//! Turns the sums of a body in marine water or in air into the forces and masses of its record.
//!
//! The CPU twin of `shaders/water/flow_forces.wgsl`, which has the equations.

use glam::{Mat3, Vec3, vec2, vec3};

use super::added_mass::AddedMass;
use super::drag::Damper;
use crate::backend::cpu::common::symmetric_matrices::{pack, trace, unpack};
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::records::{Body, BuoyancyState, HydroSums, State};

/// Any resistance that simple water or floaters have put in the record becomes one more damper.
/// `h` is the substep.
pub fn set_flow_forces(
    b: &mut BuoyancyState,
    mut sums: HydroSums,
    added: AddedMass,
    body: &Body,
    state: &State,
    h: f32,
) {
    let simple = Damper {
        arm: b.moment / b.volume.max(1e-30),
        linear: unpack(b.resistance_diagonal, b.resistance_off_diagonal),
        angular: unpack(b.angular_resistance_diagonal, b.angular_resistance_off_diagonal),
    };
    let flow = b.water_velocity - state.velocity - state.angular_velocity.cross(simple.arm);
    sums.add_damper(&simple, flow, -state.angular_velocity, 2.0);

    let damping = unpack(sums.damping_diagonal, sums.damping_off_diagonal);
    let angular_damping = unpack(sums.angular_damping_diagonal, sums.angular_damping_off_diagonal);
    b.flags |= BodyFlags::IN_FLOW;
    b.flow_force += sums.drag_force;
    b.flow_torque += sums.drag_torque + angular_damping * state.angular_velocity;
    b.water_velocity = state.velocity;
    (b.resistance_diagonal, b.resistance_off_diagonal) = pack(damping);
    (b.angular_resistance_diagonal, b.angular_resistance_off_diagonal) = pack(angular_damping);

    // Forces that are too stiff for the substep get the mass that makes them implicit.
    let (spring_mass, waterplane) =
        (0.5 * h * h * b.force_per_volume.length(), b.waterplane_inertia);
    let righting =
        unpack(vec3(waterplane.z, 0.0, waterplane.x) + b.moment.length(), -waterplane.y * Vec3::Y);
    let stiffness = h * vec2(
        trace(damping) / body.mass,
        trace(angular_damping) * body.inverse_moments.max_element(),
    );
    let implicit = h * stiffness / (1.0 + stiffness);
    let heave_spring = Mat3::from_diagonal(Vec3::Y * (spring_mass * b.waterplane.x));
    (b.added_mass_diagonal, b.added_mass_off_diagonal) =
        pack(added.linear + damping * implicit.x + heave_spring);
    (b.added_inertia_diagonal, b.added_inertia_off_diagonal) =
        pack(added.angular + angular_damping * implicit.y + righting * spring_mass);
}
