// The most that a point within `radius` of a body's origin lies apart in two poses.
fn pose_difference(a: Pose, b: Pose, radius: f32) -> f32 {
    return distance(a.position, b.position) + 2.0 * radius * min(distance(a.rotation, b.rotation), distance(a.rotation, -b.rotation));
}
