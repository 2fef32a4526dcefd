//! Finds the force and the stiffness of each mooring line in this substep.
//!
//! The CPU twin of `shaders/links/joints/solve_catenaries.wgsl`.

use glam::{Vec3, Vec3Swizzles, vec2, vec3};

use super::catenary::Catenary;
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::links::CHORD_PROBE;
use crate::pipeline::flags::JointFlags;
use crate::pipeline::math::rotate;
use crate::pipeline::records::{DispatchParams, Joint, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let Memory { joints, link_constraints, body_deltas, joint_constraints, .. } = memory;
    par_for_each((&*joints, joint_constraints), |i, (joint, constraint)| {
        if link_constraints[i].constraint == NONE || !joint.flags.contains(JointFlags::MOORING) {
            return;
        }
        let [a, b] = [joint.body_a, joint.body_b].map(|body| &body_deltas[body as usize]);
        let chord = (b.start_center - a.start_center)
            + (b.translation - a.translation)
            + rotate(b.rotation, joint.anchor_b)
            - rotate(a.rotation, joint.anchor_a);
        let (force, hanging_weight) = line_pull(joint, chord);
        let (stretched, _) = line_pull(joint, chord * (1.0 + CHORD_PROBE));
        let chord_length = chord.length().max(1e-3 * joint.line_length);
        let along = (force - stretched).dot(chord) / (CHORD_PROBE * chord_length * chord_length);
        (constraint.line_force, constraint.hanging_weight) = (force, hanging_weight);
        constraint.line_stiffness = vec2(along.max(0.0), force.length() / chord_length)
            + joint.line_weight / joint.line_length;
    });
}

/// The force on B and the weight that hangs, when B's anchor is at `chord` from A's.
fn line_pull(joint: &Joint, chord: Vec3) -> (Vec3, f32) {
    let (span, rise) = (chord.xz().length(), chord.y.abs());
    let line =
        Catenary::solve(span / joint.line_length, rise / joint.line_length, joint.line_compliance);
    let horizontal = chord.xz() * (-line.horizontal / span.max(1e-9));
    let vertical = if chord.y >= 0.0 { -(line.uplift + line.hanging) } else { line.uplift };
    (
        vec3(horizontal.x, vertical, horizontal.y) * joint.line_weight,
        line.hanging * joint.line_weight,
    )
}
