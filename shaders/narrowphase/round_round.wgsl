// Contacts between spheres and capsules: the distance between their two core segments, less the
// radii. A sphere's segment has zero length.

#import narrowphase/manifold

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !is_idle(item_index(id), status.round_round_count) {
        let i = worklists[item_index(id)];
        let context = load_pair(i);
        store_manifold(i, context, collide(context.a, context.b, context.margin));
    }
}

fn collide(a: ConvexShape, b: ConvexShape, margin: f32) -> Contact {
    let axis_a = a.axes[1];
    let axis_b = b.axes[1];
    let offset = b.center - a.center;
    let closest = closest_on_segments(axis_a, axis_b, offset, vec2f(a.half.y, b.half.y));
    let between = offset + axis_b * closest.y - axis_a * closest.x;
    let radii = a.radius + b.radius;
    let core_distance = length(between);

    var normal = between / max(core_distance, 1e-20);
    if core_distance < 1e-4 * radii {
        // If the cores intersect, the shortest way out is perpendicular to both.
        let perpendicular = cross(axis_a, axis_b);
        normal = any_perpendicular(axis_a);
        if length(perpendicular) > SIN_ALIGNED {
            normal = normalize(perpendicular);
        }
    }
    let surface = a.center + normal * a.radius;

    // Parallel capsules get a point at each end of their overlap. `s` is the range of A's core that
    // B's core projects onto, and `skew` is how far B's strays sideways over that range.
    let projected_center = dot(offset, axis_a);
    let cosine = dot(axis_a, axis_b);
    let projected_half = abs(cosine) * b.half.y;
    let s = vec2f(
        max(projected_center - projected_half, -a.half.y),
        min(projected_center + projected_half, a.half.y),
    );
    let min_length = LINE_CONTACT_FRACTION * min(a.radius, b.radius);
    let skew = abs(dot(cross(normal, axis_a), axis_b)) * (s.y - s.x);
    if s.y - s.x > min_length && skew < min_length && abs(cosine) > COS_ALIGNED
        && abs(dot(normal, axis_a)) < SIN_ALIGNED {
        let t = (s - projected_center) / cosine;
        let gaps = dot(normal, offset) + t * dot(normal, axis_b) - s * dot(normal, axis_a) - radii;
        return two_points(normal, surface + axis_a * s.x, surface + axis_a * s.y, gaps);
    }
    return one_point(normal, surface + axis_a * closest.x, core_distance - radii);
}
