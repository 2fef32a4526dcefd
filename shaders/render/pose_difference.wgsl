// Measures how far a body is from the same body in the CPU reference.

// An upper bound, in metres, on how far any point within `radius` of the body's origin moves
// between two poses. For unit quaternions 2 |a − b| is about the angle between them, and q and −q
// are the same rotation.
fn pose_difference(a: Pose, b: Pose, radius: f32) -> f32 {
    return distance(a.position, b.position)
        + 2.0 * radius * min(distance(a.rotation, b.rotation), distance(a.rotation, -b.rotation));
}
