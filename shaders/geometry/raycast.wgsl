// A ray against a collider, in the collider's axes.

#import geometry/pieces

struct RayHit {
    normal: vec3f,
    // FAR for a miss, and from inside.
    travel: f32,
}

// `start` is measured from the collider's centre, and `d` is of unit length.
fn cast_ray(collider: Collider, start: vec3f, d: vec3f, limit: f32) -> RayHit {
    if has(collider.flags, COLLIDER_MESH) {
        return ray_mesh(collider, start, d, limit, false);
    } else if has(collider.flags, COLLIDER_HULL) {
        return ray_hull(collider.geometry_offset, start, d);
    } else if collider.radius == 0.0 {
        return ray_box(collider.half, start, d);
    }
    return ray_round(collider.half.y, collider.radius, start, d);
}

// Whether a point lies within a closed mesh: the first triangle that a ray meets then shows its back.
fn encloses(mesh: Collider, point: vec3f) -> bool {
    let d = vec3f(0.48, 0.8, 0.36);
    if !has(mesh.flags, COLLIDER_MESH) || geometry[mesh.geometry_offset + 1u].link == 0u {
        return false;
    }
    let hit = ray_mesh(mesh, point, d, 1e9, true);
    return hit.travel < FAR && dot(hit.normal, d) > 0.0;
}

fn ray_box(half: vec3f, start: vec3f, d: vec3f) -> RayHit {
    let pace = 1.0 / max(abs(d), vec3f(1e-9));
    let middle = -start * signs_nonzero(d);
    let entry = (middle - half) * pace;
    let hits = max3(entry) >= 0.0 && max3(entry) <= min3((middle + half) * pace);
    return RayHit(-largest_axis(entry) * signs_nonzero(d), select(FAR, max3(entry), hits));
}

fn ray_round(half_length: f32, radius: f32, start: vec3f, d: vec3f) -> RayHit {
    let origin = start - UP * capsule_entry_height(start, d, half_length, radius);
    let miss = origin - d * dot(origin, d);
    let chord_squared = radius * radius - dot(miss, miss);
    let half_chord = sqrt(max(chord_squared, 0.0));
    let travel = -dot(origin, d) - half_chord;
    return RayHit(normalize(miss - d * half_chord), select(FAR, travel, chord_squared > 0.0 && travel >= 0.0));
}

fn ray_hull(hull: u32, start: vec3f, d: vec3f) -> RayHit {
    var entry = RayHit(UP, -FAR);
    var exit = FAR;
    for (var k = 0u; k < face_of(geometry[hull].link); k++) {
        let face = face_cell(hull, k);
        let slope = dot(face.point, d);
        let travel = dot(face.point, geometry[hull + first_of(face.link)].point - start) * sign_nonzero(slope) / max(abs(slope), 1e-9);
        if slope >= 0.0 {
            exit = min(exit, travel);
        } else if travel > entry.travel {
            entry = RayHit(face.point, travel);
        }
    }
    return RayHit(entry.normal, select(FAR, entry.travel, entry.travel >= 0.0 && entry.travel <= exit));
}

fn ray_mesh(mesh: Collider, start: vec3f, d: vec3f, limit: f32, hits_backs: bool) -> RayHit {
    var nearest = RayHit(UP, FAR);
    var winner = NONE;
    var walk = pieces_near(mesh, start, d, vec3f());
    loop {
        let index = next_piece(&walk, mesh, min(limit, nearest.travel + 4.0 * slack_at(start, nearest.travel)), WHOLE);
        if index == NONE {
            break;
        }
        let triangle = piece_of(mesh, index, start);
        let normal = triangle_normal(triangle);
        let slope = dot(normal, d);
        let travel = dot(normal, triangle.axes[0]) * sign_nonzero(slope) / max(abs(slope), 1e-9);
        let slack = slack_at(start, travel);
        let is_within = min3(insets_of(triangle, normal, d * travel)) >= -slack;
        let is_nearer = travel < nearest.travel + select(-slack, slack, index < winner);
        if is_within && travel >= 0.0 && is_nearer && (slope < 0.0 || hits_backs) {
            winner = index;
            nearest = RayHit(normal, travel);
        }
    }
    return nearest;
}

// Each triangle is a few roundings larger than it is, so that no ray slips between two. Of two that are
// as near as each other within that, the first in the mesh is hit.
fn slack_at(start: vec3f, travel: f32) -> f32 {
    return 1e-6 * (max3(abs(start)) + abs(travel));
}

// How far within each of a triangle's edges a point lies.
fn insets_of(triangle: Solid, normal: vec3f, point: vec3f) -> vec3f {
    let c = triangle.axes;
    return vec3f(
        dot(point - c[0], normalize(cross(normal, c[1] - c[0]))),
        dot(point - c[1], normalize(cross(normal, c[2] - c[1]))),
        dot(point - c[2], normalize(cross(normal, c[0] - c[2]))),
    );
}
