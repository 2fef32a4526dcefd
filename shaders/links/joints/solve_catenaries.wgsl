// Finds the force of each mooring line in this substep. `prepare_joints` turns it into springs,
// because a line that is nearly taut is too stiff to act as a plain force.

#import common/math
#import links/joints/catenary

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.joint_count) || link_constraints[i].constraint == NONE || !has(joints[i].flags, JOINT_MOORING) {
        return;
    }
    let a = body_deltas[joints[i].body_a];
    let b = body_deltas[joints[i].body_b];
    let chord = (b.start_center - a.start_center) + (b.translation - a.translation)
        + rotate(b.rotation, joints[i].anchor_b) - rotate(a.rotation, joints[i].anchor_a);
    let pull = line_pull(i, chord);
    let stretched = line_pull(i, chord * (1.0 + CHORD_PROBE));
    let chord_length = max(length(chord), 1e-3 * joints[i].line_length);
    let along = dot(pull.xyz - stretched.xyz, chord) / (CHORD_PROBE * chord_length * chord_length);
    // A slack line still has the stiffness of the weight that it picks up from the seabed.
    let weight_per_metre = joints[i].line_weight / joints[i].line_length;
    joint_constraints[i].line_force = pull.xyz;
    joint_constraints[i].hanging_weight = pull.w;
    joint_constraints[i].line_stiffness = vec2f(max(along, 0.0), length(pull.xyz) / chord_length) + weight_per_metre;
}

// The force on B (xyz) and the weight that hangs (w), when B's anchor is at `chord` from A's.
fn line_pull(i: u32, chord: vec3f) -> vec4f {
    let span = length(chord.xz);
    let line = solve_catenary(span / joints[i].line_length, abs(chord.y) / joints[i].line_length, joints[i].line_compliance);
    let horizontal = chord.xz * (-line.horizontal / max(span, 1e-9));
    let vertical = select(line.uplift, -(line.uplift + line.hanging), chord.y >= 0.0);
    return vec4f(horizontal.x, vertical, horizontal.y, line.hanging) * joints[i].line_weight;
}
