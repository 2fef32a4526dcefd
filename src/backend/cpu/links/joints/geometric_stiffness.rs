//! Adds inertia to a light body that joints pull so hard that its rotation would be unstable. The
//! twin of `shaders/links/joints/geometric_stiffness.wgsl`, which has the equations.

use glam::{Mat3A, Vec3, vec3a};

use crate::backend::cpu::common::tasks::{Items, Window, par_for_each_item};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::links::AXIAL_STIFFNESS;
use crate::pipeline::math::world_bounds::is_bounded;
use crate::pipeline::math::{off_diagonal_of, rotate_simd, symmetric};
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { adjacency_ranges, adjacency, constraint_pairs, joints, joint_sims, .. } = memory;
    let first_link = memory.pairs.len() - memory.links.len();
    let contact_count = memory.status[0].contact_count;
    let bodies = Items::bodies(&memory.active, adjacency_ranges.len());
    let outputs =
        (Window::new(&mut memory.solver_bodies), Window::new(&mut memory.free_velocities));
    par_for_each_item(bodies, outputs, |i, (solver_bodies, free_velocities)| {
        let (range, delta) = (&adjacency_ranges[i], &memory.body_deltas[i]);
        let (body, free) = (&mut solver_bodies[i], &mut free_velocities[i]);
        // A body's links come last among its constraints.
        let sides = adjacency[range.first as usize..][..range.count as usize].iter().rev();
        let mut g = Mat3A::ZERO;
        for &side in sides.take_while(|&side| side / 2 >= contact_count) {
            let link = constraint_pairs[side as usize / 2] as usize - first_link;
            let joint = joints.get(link).zip(joint_sims.get(link));
            if let Some((joint, sim)) = joint.filter(|(joint, sim)| sim.serial == joint.serial) {
                let anchor = if side % 2 == 0 { &joint.anchor_a } else { &joint.anchor_b };
                let arm = rotate_simd(delta.rotation, (*anchor).into());
                let across =
                    Mat3A::from_diagonal(Vec3::splat((1.0 + AXIAL_STIFFNESS) * arm.dot(arm)))
                        - Mat3A::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
                let [x, y, z, ..] = sim.impulses;
                let impulse = vec3a(x.element_sum(), y.element_sum(), z.element_sum());
                // An overflow in the inertia would reach the body's other joints.
                if is_bounded(impulse * body.inverse_mass_diagonal.max_element()) {
                    g += across * (impulse.length() / arm.length().max(1e-9));
                }
            }
        }
        let inverse = symmetric(body.inverse_inertia_diagonal, body.inverse_inertia_off_diagonal);
        let ratio = inverse * g * params.substep;
        let squared_frequency = 0.5 * ratio.diagonal().element_sum();
        if squared_frequency > 1.0 {
            let scale = 1.0 / squared_frequency;
            let m = Mat3A::from_diagonal(Vec3::splat(scale)) + ratio * ((1.0 - scale) * scale);
            let slowing = m.inverse() * scale;
            let stiffened = slowing * inverse;
            free.angular = slowing * free.angular;
            body.inverse_inertia_diagonal = stiffened.diagonal().into();
            body.inverse_inertia_off_diagonal = off_diagonal_of(&stiffened);
        }
    });
}
