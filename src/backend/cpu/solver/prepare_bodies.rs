//! Sets each body up for the substeps: its inverse mass and world inertia, its starting velocity,
//! and a `BodyDelta` with no motion in it yet.
//!
//! The CPU twin of `shaders/solver/prepare_bodies.wgsl`.

use glam::{Mat3A, Quat, Vec3};

use super::inertia::{inverse_inertia, inverse_inertia_with, inverse_mass_with};
use crate::backend::cpu::common::activity::is_moving;
use crate::backend::cpu::common::symmetric_matrices::unpack;
use crate::backend::cpu::common::tasks::{Items, Window, par_for_each_item};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::FAR;
use crate::pipeline::flags::{BodyFlags, StateFlags};
use crate::pipeline::math::{off_diagonal_of, rotate};
use crate::pipeline::records::{
    Body, BodyDelta, BuoyancyState, DispatchParams, Params, SolverBody, Velocity,
};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { bodies, states, adjacency_ranges, buoyancy_states, active, .. } = memory;
    let outputs = (
        Window::new(&mut memory.solver_bodies),
        Window::new(&mut memory.free_velocities),
        Window::new(&mut memory.velocities),
        Window::new(&mut memory.body_deltas),
    );
    let visited = Items::bodies(active, bodies.len());
    par_for_each_item(
        visited,
        outputs,
        |i, (solver_bodies, free_velocities, velocities, deltas)| {
            let (solver_body, velocity, delta) =
                (&mut solver_bodies[i], &mut velocities[i], &mut deltas[i]);
            let (body, state) = (&bodies[i], &states[i]);
            let is_dynamic = body.flags.contains(BodyFlags::DYNAMIC);
            let is_edited = state.flags.contains(StateFlags::EDITED);
            let is_prescribed =
                body.flags & (BodyFlags::PRESCRIBED | BodyFlags::CHILD) == BodyFlags::PRESCRIBED;
            let moves = if is_dynamic {
                !state.flags.contains(StateFlags::ASLEEP)
            } else {
                // A prescribed vibration may have no mean velocity.
                is_moving(state) || is_prescribed && is_edited
            };
            // A body that was already at rest in the last step still has valid records.
            if !moves
                && solver_body.flags.is_empty()
                && !is_edited
                && (is_dynamic || delta.is_driven == 0)
            {
                return;
            }
            let is_driven = body.flags & (BodyFlags::KINEMATIC | BodyFlags::CHARACTER)
                == BodyFlags::KINEMATIC
                && !is_prescribed
                && (is_edited || moves && body.flags.contains(BodyFlags::CHILD));
            // A body that was put somewhere else, or is new in its slot, starts afresh.
            let effort =
                if state.flags.contains(StateFlags::TELEPORTED) { 0 } else { solver_body.effort };
            *solver_body = SolverBody {
                mass: FAR,
                flags: if moves { body.flags } else { BodyFlags::empty() },
                ..SolverBody::default()
            };
            *velocity = Velocity {
                linear: state.velocity,
                angular: state.angular_velocity,
                ..Velocity::default()
            };
            if moves && is_dynamic {
                let mut body = *body;
                let mut inverse = [
                    Mat3A::from_diagonal(body.flags.free_position_axes() * (1.0 / body.mass)),
                    inverse_inertia(&body, state.rotation),
                ];
                if let Some(buoyancy) = buoyancy_states.get(i) {
                    (body.drag, body.angular_drag) = (buoyancy.drag, buoyancy.angular_drag);
                    body.flags |= buoyancy.flags;
                    inverse = in_water(buoyancy, &body, state.rotation, inverse[1]);
                }
                *solver_body = dynamic_solver_body(&body, state.rotation, inverse, params.substep);
                solver_body.share_sum = adjacency_ranges[i].share_sum;
                // A child keeps its parent's motion along frozen axes.
                if !body.flags.contains(BodyFlags::CHILD) {
                    velocity.linear *= body.flags.free_position_axes();
                    velocity.angular *= body.flags.free_rotation_axes();
                }
            }
            solver_body.effort = effort;
            free_velocities[i] = *velocity;
            let start_center = state.position + rotate(state.rotation, body.center_of_mass);
            *delta = BodyDelta {
                is_constrained: (solver_body.share_sum > 0).into(),
                rotation: state.rotation,
                gyro_rotation: Quat::IDENTITY,
                start_center,
                is_driven: is_driven.into(),
                ..BodyDelta::default()
            };
        },
    );
}

/// A body's inverse mass and inertia with what the water adds. `dry` is its own inverse inertia.
fn in_water(buoyancy: &BuoyancyState, body: &Body, rotation: Quat, dry: Mat3A) -> [Mat3A; 2] {
    if body.flags.contains(BodyFlags::IN_FLOW) {
        let mass = unpack(buoyancy.added_mass_diagonal, buoyancy.added_mass_off_diagonal);
        let inertia = unpack(buoyancy.added_inertia_diagonal, buoyancy.added_inertia_off_diagonal);
        return [inverse_mass_with(body, mass), inverse_inertia_with(body, rotation, inertia)];
    }
    let scale = buoyancy.inverse_mass_scale;
    let linear = body.flags.free_position_axes() * (scale.truncate() / body.mass);
    [Mat3A::from_diagonal(linear), dry * scale.w]
}

/// The record of an awake dynamic body, from its inverse mass and its `inverse` inertia.
fn dynamic_solver_body(
    body: &Body,
    rotation: Quat,
    [inverse_mass, mut inverse]: [Mat3A; 2],
    substep: f32,
) -> SolverBody {
    if body.flags.contains(BodyFlags::ALIGNS_TO_ATTRACTOR) {
        // Impulses may rotate the body only about its own Y. `align_to_attractor` alone tilts it.
        let up = rotate(rotation, Vec3::Y) * body.flags.free_rotation_axes();
        inverse = Mat3A::from_cols(up.into(), up.into(), up.into())
            .mul_diagonal_scale(up * up.dot(inverse * up));
    }
    let decay = |drag: f32| if drag >= FAR { 0.0 } else { (-(drag * substep).min(80.0)).exp() };
    SolverBody {
        inverse_mass_diagonal: inverse_mass.diagonal().into(),
        inverse_mass_off_diagonal: off_diagonal_of(&inverse_mass),
        inverse_inertia_diagonal: inverse.diagonal().into(),
        inverse_inertia_off_diagonal: off_diagonal_of(&inverse),
        linear_decay: decay(body.drag),
        angular_decay: decay(body.angular_drag),
        mass: body.mass,
        gravity_scale: body.gravity_scale,
        flags: body.flags,
        ..SolverBody::default()
    }
}
