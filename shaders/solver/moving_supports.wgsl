// Corrections to the slip of a contact whose support turns or accelerates.
//
// Within a step, a contact's lever arms and a kinematic body's velocity are constant. So the
// support's surface would seem to move in jerks, one to a step. Friction would lag behind each jerk,
// and a load would creep however well it is held.

#import solver/contact_rows

// The slip that turning adds, along the tangent and the bitangent. `shift` is how far B's centre of
// mass has moved against A's since the step began.
//
// The two lever arms ought to end at one point. If their ends are d apart, two bodies that turn as
// one seem to slip at ω × d. The slower body's ω is used: the other may be rolling on it.
fn turning_slip(contact: ContactConstraint, angular_a: vec3f, angular_b: vec3f, shift: vec3f) -> vec2f {
    let rate_a = dot(angular_a, contact.normal);
    let rate = clamp(dot(angular_b, contact.normal), min(rate_a, 0.0), max(rate_a, 0.0));
    let offset = body_deltas[contact.body_b].start_center - body_deltas[contact.body_a].start_center;
    let d = (offset + (contact.arm_b - contact.arm_a)) + shift;
    return rate * vec2f(dot(d, cross(contact.normal, contact.tangent)), -dot(d, contact.tangent));
}

// The slip when the step began, from the velocities of that time. They are those of the middle of
// the substep before.
fn starting_slip(contact: ContactConstraint, a: Velocity, b: Velocity) -> vec2f {
    return relative_motion(contact, a.linear, a.angular, b.linear, b.angular).friction.xy
        + turning_slip(contact, a.angular, b.angular, (a.linear - b.linear) * (0.5 * params.substep));
}

// Friction drives the slip to the negative of this, in the substep that begins.
//
// A velocity that is set in every step means a smooth motion, whose mean over the step it is. So a
// stuck contact does not take up the jump at once. Its slip runs evenly from the starting slip,
// through zero at the middle of the step, and adds up to nothing.
fn slip_bias(contact: ContactConstraint, a: Velocity, b: Velocity, substep: u32) -> vec2f {
    let shift = (body_deltas[contact.body_b].translation - body_deltas[contact.body_a].translation)
        + (b.linear - a.linear) * (0.5 * params.substep);
    var bias = turning_slip(contact, a.angular, b.angular, shift);
    if has(contact.flags, CONTACT_STUCK) {
        let ramp = 1.0 - 2.0 * f32(substep + 1u) / f32(params.substeps + 1u);
        bias -= ramp * starting_slip(contact, start_velocity(contact.body_a), start_velocity(contact.body_b));
    }
    return bias;
}

fn start_velocity(body: u32) -> Velocity {
    return Velocity(states[body].velocity, 0u, states[body].angular_velocity, 0u);
}
