// Casts a moving and rotating convex shape against a collider, by conservative advancement (Mirtich
// 1996): each iteration measures the distance with GJK, and advances by a time in which that
// distance cannot close.
//
// Everything is in the collider's axes, relative to where the shape's centre starts.

#import geometry/gjk
#import geometry/pieces

// The shape's motion per unit of time.
struct CastMotion {
    translation: vec3f,
    // Axis times angle, in radians.
    angular_displacement: vec3f,
    // From the centre of rotation to the shape's centre.
    arm: vec3f,
}

// The two thresholds of a cast, as signed distances in metres. Having two lets a cast ignore a
// graze, and still stop a real hit at the surface.
struct CastOptions {
    // A hit is reported at the time when the distance fell to this.
    contact_distance: f32,
    // The cast hits only if the distance falls to this. A shape that starts closer hits as soon as
    // it gets any closer still.
    hit_distance: f32,
    // The CAST_ flags, which `CastFlags` describes.
    flags: u32,
}

// The result of a cast. Both times are FAR for a miss.
struct CastHit {
    // The time at which the distance fell to `contact_distance`.
    contact_time: f32,
    // The time at which the distance fell to `hit_distance`.
    hit_time: f32,
    // The separation at `contact_time`.
    closest: Separation,
}

// The earliest hit on any convex piece of a collider (a mesh's triangle, or else the collider
// itself), up to the time `limit`. `origin` is the shape's centre, relative to the collider's.
fn cast_shape(
    shape: ConvexShape,
    collider: Collider,
    origin: vec3f,
    motion: CastMotion,
    options: CastOptions,
    limit: f32,
) -> CastHit {
    // Rotation moves a point by no more than its arc, or than the diameter of its circle.
    let rotation_margin = min(length(motion.angular_displacement), 2.0)
        * (length(motion.arm) + length(shape.half));
    let inflation = aabb_half_extents(shape) + (rotation_margin + max(options.contact_distance, 0.0));
    var traversal = traverse_pieces(collider, origin, motion.translation, inflation);
    var earliest = CastHit(FAR, FAR, Separation());
    loop {
        let index = next_piece(&traversal, collider, min(limit, earliest.hit_time), WHOLE_MESH);
        if index == NONE {
            break;
        }
        let piece = piece_shape(collider, index, origin);
        if (has(options.flags, CAST_HITS_BACK_FACES) || !is_back_facing(piece))
            && !slides_along_plane(shape, piece, motion, options.hit_distance) {
            let hit = cast_against_piece(shape, piece, motion, options, min(limit, earliest.hit_time));
            if hit.hit_time < earliest.hit_time {
                earliest = hit;
            }
        }
    }
    return earliest;
}

// Whether a shape that does not rotate stays on its side of a triangle's plane, to within
// GRAZING_OVERLAP. Such a triangle is skipped, so that a sliding shape does not catch on its edges.
fn slides_along_plane(shape: ConvexShape, piece: ConvexShape, motion: CastMotion, hit_distance: f32) -> bool {
    if piece.geometry_offset != TRIANGLE || any(motion.angular_displacement != vec3f()) {
        return false;
    }
    let normal = initial_axis(shape, piece);
    var hint = initial_hint(shape);
    let gap = dot(normal, piece.axes[0] - support(shape, normal, &hint)) - shape.radius;
    return gap > hit_distance - GRAZING_OVERLAP && dot(normal, motion.translation) <= 1e-5 * length(motion.translation);
}

// Conservative advancement against one convex piece. If the iterations run out, the time reached
// counts as a hit.
fn cast_against_piece(start: ConvexShape, piece: ConvexShape, motion: CastMotion, options: CastOptions, limit: f32) -> CastHit {
    var shape = start;
    var hit = CastHit(FAR, FAR, Separation());
    var normal = initial_axis(start, piece);
    var goal = options.contact_distance;
    var hit_distance = options.hit_distance;
    var t = 0.0;
    var misses = false;
    var arm = motion.arm;
    // The centripetal acceleration of the shape's centre.
    let acceleration = length(motion.angular_displacement) * length(cross(motion.angular_displacement, arm));
    for (var iteration = 0u; iteration < MAX_GJK_ITERATIONS; iteration++) {
        let closest = gjk_separation(shape, piece, normal, FAR, CAST_TOLERANCE);
        normal = closest.normal;
        if iteration == 0u {
            if closest.distance < -CAST_TOLERANCE && !has(options.flags, CAST_HITS_FROM_INSIDE) {
                misses = true;
                break;
            }
            hit_distance = min(hit_distance, closest.distance - 2.0 * CAST_TOLERANCE);
        }
        // Advance to the contact distance first, and from there to the hit distance.
        if hit.contact_time == FAR {
            hit.closest = closest;
            if closest.distance - goal < CAST_TOLERANCE {
                hit.contact_time = t;
                goal = hit_distance;
            }
        }
        if closest.distance - hit_distance < CAST_TOLERANCE {
            break;
        }
        // In a time δ the distance shrinks by at most closing_speed · δ + acceleration · δ² / 2,
        // and δ = remaining / mean_speed solves that for the remaining distance. A spinning shape
        // that passes close by could use up the iterations, so the last third ignore its rotation
        // about its own centre.
        let rotation_speed = select(
            0.0,
            length(cross(motion.angular_displacement, normal)) * length(start.half),
            3u * iteration < 2u * MAX_GJK_ITERATIONS,
        );
        let closing_speed = dot(motion.translation + cross(motion.angular_displacement, arm), normal)
            + rotation_speed;
        let remaining = closest.distance - goal;
        let mean_speed = 0.5
            * (closing_speed + sqrt(closing_speed * closing_speed + 2.0 * acceleration * remaining));
        if mean_speed * (limit - t) < remaining {
            misses = true;
            break;
        }
        t += remaining / mean_speed;
        shape.center = motion.translation * t;
        // Where the caller gives a constant zero, this compiles to nothing.
        if any(motion.angular_displacement != vec3f()) {
            let rotation = quat_from_angles(motion.angular_displacement * t);
            arm = rotate(rotation, motion.arm);
            shape.center += arm - motion.arm;
            shape.axes = matrix_from_quat(rotation) * start.axes;
        }
    }
    return CastHit(select(min(hit.contact_time, t), FAR, misses), select(t, FAR, misses), hit.closest);
}
