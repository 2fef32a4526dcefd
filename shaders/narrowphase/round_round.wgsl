// Spheres and capsules against each other: the distance between two segments, less the radii.

#import narrowphase/manifold

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !is_idle(item_index(id), status.round_round_count) {
        let i = worklists[item_index(id)];
        let meeting = meet(i);
        store(i, meeting, collide(meeting.a, meeting.b, meeting.margin));
    }
}

fn collide(a: Solid, b: Solid, margin: f32) -> Contact {
    let along_a = a.axes[1];
    let along_b = b.axes[1];
    let offset = b.center - a.center;
    let at = nearest_on_segments(along_a, along_b, offset, vec2f(a.half.y, b.half.y));
    let between = offset + along_b * at.y - along_a * at.x;
    let radii = a.radius + b.radius;
    let apart = length(between);

    var normal = between / max(apart, 1e-20);
    if apart < 1e-4 * radii {
        // The cores cross, so they part soonest across both.
        let across = cross(along_a, along_b);
        normal = any_perpendicular(along_a);
        if length(across) > SIN_ALIGNED {
            normal = normalize(across);
        }
    }
    let surface = a.center + normal * a.radius;

    // Capsules that lie along each other touch at both ends of the stretch that they share.
    let middle = dot(offset, along_a);
    let cosine = dot(along_a, along_b);
    let shadow = abs(cosine) * b.half.y;
    let s = vec2f(max(middle - shadow, -a.half.y), min(middle + shadow, a.half.y));
    let least_length = LINE_CONTACT * min(a.radius, b.radius);
    let stray = abs(dot(cross(normal, along_a), along_b)) * (s.y - s.x);
    if s.y - s.x > least_length && stray < least_length && abs(cosine) > COS_ALIGNED && abs(dot(normal, along_a)) < SIN_ALIGNED {
        let t = (s - middle) / cosine;
        let gaps = dot(normal, offset) + t * dot(normal, along_b) - s * dot(normal, along_a) - radii;
        return two_points(normal, surface + along_a * s.x, surface + along_a * s.y, gaps);
    }
    return one_point(normal, surface + along_a * at.x, apart - radii);
}
