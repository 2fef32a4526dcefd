// Evaluates a prescribed motion within a step. Times are in seconds since the step began.
//
// The host has expanded each piece about a time within this step, in double precision. Velocities
// come from closed forms of a difference, in which nothing cancels. So they are as precise after a
// day or a kilometre as at the start.

#import common/math

// The mean velocities from time t0 to t1 of a body whose centre of mass is at `arm` from its origin.
// At those velocities it reaches the curve's pose at t1.
fn mean_velocity(curve: MotionCurve, t0: f32, t1: f32, arm: vec3f) -> Velocity {
    let angular_pieces = vec2u(curve.first_angular_piece, curve.end_piece);
    let middle = curve.angles + change_over(angular_pieces, 0.0, 0.5 * (t0 + t1));
    let turn = euler_axes(middle) * change_over(angular_pieces, t0, t1);
    let translation = change_over(vec2u(curve.first_piece, curve.first_angular_piece), t0, t1)
        + rotation_chord(quat_from_small_angles(turn), arm);
    return Velocity(translation / (t1 - t0), 0u, turn / (t1 - t0), 0u);
}

// By how much the curve made of this range of pieces changes from t0 to t1.
fn change_over(pieces: vec2u, t0: f32, t1: f32) -> vec3f {
    var change = vec3f();
    for (var k = pieces.x; k < pieces.y; k++) {
        let piece = motion_pieces[k];
        let times = clamp(vec2f(t0, t1), vec2f(piece.start), vec2f(piece.end));
        let span = times.y - times.x;
        let middle = 0.5 * (times.x + times.y) - piece.start;
        let mean_rate = piece.rate + piece.acceleration * middle
            + piece.jerk * (middle * middle / 2.0 + span * span / 24.0);
        // sin b − sin a = 2 cos((a + b) / 2) sin((b − a) / 2)
        let sine_change =
            2.0 * sin_cos(piece.phase + piece.frequency * middle).y * sin_cos(0.5 * piece.frequency * span).x;
        change += mean_rate * span + piece.amplitude * sine_change;
    }
    return change;
}

// The rotation by Euler angles about the fixed axes: Z first, then X, then Y.
fn quat_from_euler(angles: vec3f) -> vec4f {
    let about_x = quat_from_angles(vec3f(angles.x, 0.0, 0.0));
    let about_y = quat_from_angles(vec3f(0.0, angles.y, 0.0));
    let about_z = quat_from_angles(vec3f(0.0, 0.0, angles.z));
    return normalize(multiply(about_y, multiply(about_x, about_z)));
}

// The axis about which each of those angles turns the body, when it has these angles.
fn euler_axes(angles: vec3f) -> mat3x3f {
    let x = sin_cos(angles.x / (2.0 * PI));
    let y = sin_cos(angles.y / (2.0 * PI));
    return mat3x3f(vec3f(y.y, 0.0, -y.x), UP, vec3f(y.x * x.y, -x.x, y.y * x.y));
}
