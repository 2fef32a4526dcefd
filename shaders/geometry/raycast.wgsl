// Ray casts against one collider, in the collider's axes. The ray is `origin` + t · `d`, with
// `origin` relative to the collider's centre and `d` of unit length.

#import geometry/cylinder
#import geometry/pieces

struct RayHit {
    normal: vec3f,
    // The distance along the ray. FAR for a miss, and for a ray that starts inside.
    distance: f32,
}

// The first hit on a collider. `limit` only prunes a mesh's BVH, so a hit may lie beyond it.
fn cast_ray(collider: Collider, origin: vec3f, d: vec3f, limit: f32) -> RayHit {
    if has(collider.flags, COLLIDER_MESH) {
        return ray_mesh(collider, origin, d, limit, false);
    } else if collider.geometry_offset == CYLINDER {
        let entry = cylinder_entry(collider.half_extents, origin, d);
        return RayHit(entry.normal, select(FAR, entry.t, entry.t >= 0.0));
    } else if has(collider.flags, COLLIDER_HULL) {
        return ray_hull(collider.geometry_offset, origin, d);
    } else if collider.radius == 0.0 {
        return ray_box(collider.half_extents, origin, d);
    }
    return ray_round(collider.half_extents.y, collider.radius, origin, d);
}

// Whether a point is inside a closed mesh: the first triangle that a ray from there hits is then a
// back face. False for any other collider.
fn mesh_contains(mesh: Collider, point: vec3f) -> bool {
    let d = vec3f(0.48, 0.8, 0.36);
    if !has(mesh.flags, COLLIDER_MESH) || geometry[mesh.geometry_offset + 1u].link == 0u {
        return false;
    }
    let hit = ray_mesh(mesh, point, d, 1e9, true);
    return hit.distance < FAR && dot(hit.normal, d) > 0.0;
}

// The slab test.
fn ray_box(half: vec3f, origin: vec3f, d: vec3f) -> RayHit {
    let inverse_speed = 1.0 / max(abs(d), vec3f(1e-9));
    let to_center = -origin * signs_nonzero(d);
    let entry = (to_center - half) * inverse_speed;
    let hits = max3(entry) >= 0.0 && max3(entry) <= min3((to_center + half) * inverse_speed);
    return RayHit(-largest_axis(entry) * signs_nonzero(d), select(FAR, max3(entry), hits));
}

// A sphere or a capsule along Y, as a cast against the one sphere on its core that the ray hits
// first.
fn ray_round(half_length: f32, radius: f32, origin: vec3f, d: vec3f) -> RayHit {
    let from_center = origin - UP * capsule_entry_height(origin, d, half_length, radius);
    let closest_approach = from_center - d * dot(from_center, d);
    let chord_squared = radius * radius - dot(closest_approach, closest_approach);
    let half_chord = sqrt(max(chord_squared, 0.0));
    let t = -dot(from_center, d) - half_chord;
    return RayHit(
        normalize(closest_approach - d * half_chord),
        select(FAR, t, chord_squared > 0.0 && t >= 0.0),
    );
}

// Clips the ray by each face's plane: it hits if its last entry comes before its first exit.
fn ray_hull(hull: u32, origin: vec3f, d: vec3f) -> RayHit {
    var entry = RayHit(UP, -FAR);
    var exit = FAR;
    for (var k = 0u; k < link_face(geometry[hull].link); k++) {
        let face = hull_face(hull, k);
        let slope = dot(face.point, d);
        let to_face = geometry[hull + link_start(face.link)].point - origin;
        let t = dot(face.point, to_face) * sign_nonzero(slope) / max(abs(slope), 1e-9);
        if slope >= 0.0 {
            exit = min(exit, t);
        } else if t > entry.distance {
            entry = RayHit(face.point, t);
        }
    }
    return RayHit(entry.normal, select(FAR, entry.distance, entry.distance >= 0.0 && entry.distance <= exit));
}

// The closest triangle that the ray hits. Of two hits that differ only by rounding, the lower index
// wins, so the result does not depend on the order of traversal.
fn ray_mesh(mesh: Collider, origin: vec3f, d: vec3f, limit: f32, hits_back_faces: bool) -> RayHit {
    var nearest = RayHit(UP, FAR);
    var nearest_index = NONE;
    var traversal = traverse_pieces(mesh, origin, d, vec3f());
    loop {
        let max_t = min(limit, nearest.distance + 4.0 * tolerance_at(origin, nearest.distance));
        let index = next_piece(&traversal, mesh, max_t, WHOLE_MESH);
        if index == NONE {
            break;
        }
        let triangle = triangle_shape(triangle_vertices(mesh, index, origin));
        let normal = triangle_normal(triangle);
        let slope = dot(normal, d);
        let t = dot(normal, triangle.axes[0]) * sign_nonzero(slope) / max(abs(slope), 1e-9);
        let tolerance = tolerance_at(origin, t);
        let is_inside = min3(edge_distances(triangle, normal, d * t)) >= -tolerance;
        let is_nearer = t < nearest.distance + select(-tolerance, tolerance, index < nearest_index);
        if is_inside && t >= 0.0 && is_nearer && (slope < 0.0 || hits_back_faces) {
            nearest_index = index;
            nearest = RayHit(normal, t);
        }
    }
    return nearest;
}

// The rounding error of a point on the ray. Triangles are widened by this, so that no ray slips
// between two neighbours.
fn tolerance_at(origin: vec3f, t: f32) -> f32 {
    return 1e-6 * (max3(abs(origin)) + abs(t));
}

// The distance of a point from each of a triangle's edges, in its plane and positive inside.
fn edge_distances(triangle: ConvexShape, normal: vec3f, point: vec3f) -> vec3f {
    let c = triangle.axes;
    return vec3f(
        dot(point - c[0], normalize(cross(normal, c[1] - c[0]))),
        dot(point - c[1], normalize(cross(normal, c[2] - c[1]))),
        dot(point - c[2], normalize(cross(normal, c[0] - c[2]))),
    );
}
