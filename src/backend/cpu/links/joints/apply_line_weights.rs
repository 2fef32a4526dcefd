//! Gives body A of each mooring the weight of the line that hangs.
//!
//! The CPU twin of `shaders/links/joints/apply_line_weights.wgsl`, which says why.

use glam::Vec3;

use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::flags::{BodyFlags, JointFlags};
use crate::pipeline::math::{inverse_mass_of, rotate, symmetric};
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    for (i, joint) in memory.joints.iter().enumerate() {
        if memory.link_constraints[i].constraint == NONE
            || !joint.flags.contains(JointFlags::MOORING)
        {
            continue;
        }
        let a = joint.body_a as usize;
        let (body, delta) = (&memory.solver_bodies[a], &memory.body_deltas[a]);
        if body.flags.contains(BodyFlags::DYNAMIC) {
            let impulse =
                Vec3::NEG_Y * (memory.joint_constraints[i].hanging_weight * params.substep);
            let moment = rotate(delta.rotation, joint.anchor_a).cross(impulse);
            let inverse_inertia =
                symmetric(body.inverse_inertia_diagonal, body.inverse_inertia_off_diagonal);
            let free = &mut memory.free_velocities[a];
            free.linear += inverse_mass_of(body) * impulse;
            free.angular += inverse_inertia * rotate(delta.gyro_rotation.conjugate(), moment);
        }
    }
}
