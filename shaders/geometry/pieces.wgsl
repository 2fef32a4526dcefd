// The convex pieces of a collider that are near a line: a mesh's triangles, or the collider itself.
// All is in the collider's axes, and measured from the line's origin.

#import geometry/storage
#import geometry/solid
#import geometry/bvh_traverse

// Which share of a mesh is walked: the first of so many.
const WHOLE = vec2u(0u, 1u);

// `origin` is measured from the collider's centre.
fn pieces_near(collider: Collider, origin: vec3f, direction: vec3f, reach: vec3f) -> Walk {
    if !has(collider.flags, COLLIDER_MESH) {
        return start_walk(1u, origin, direction, reach);
    }
    let scale = collider.scale;
    return start_walk(geometry[collider.geometry_offset].link, origin / scale, direction / scale, reach / abs(scale));
}

// NONE after the last. A crew takes its turn of the branches that hold about 16 triangles.
fn next_piece(walk: ptr<function, Walk>, collider: Collider, limit: f32, crew: vec2u) -> u32 {
    let branches = max((*walk).leaves / 16u, 1u);
    while (*walk).node != 0u {
        let node = (*walk).node;
        if node >= branches && node < 2u * branches && node % crew.y != crew.x {
            backtrack(walk);
        } else if node >= (*walk).leaves {
            backtrack(walk);
            return node - (*walk).leaves;
        } else {
            let first = collider.geometry_offset + 4u * node;
            let left = entry_into(*walk, geometry[first].point, geometry[first + 1u].point, limit);
            descend(walk, left, entry_into(*walk, geometry[first + 2u].point, geometry[first + 3u].point, limit));
        }
    }
    return NONE;
}

// A mirror would turn a triangle's back to the front, so its last two corners change places.
fn corner_order(mesh: Collider) -> vec3u {
    return select(vec3u(0u, 1u, 2u), vec3u(0u, 2u, 1u), mesh.scale.x * mesh.scale.y * mesh.scale.z < 0.0);
}

fn piece_of(collider: Collider, index: u32, origin: vec3f) -> Solid {
    if !has(collider.flags, COLLIDER_MESH) {
        return Solid(-origin, matrix_from_quat(vec4f(0.0, 0.0, 0.0, 1.0)), collider.half, collider.radius, collider.geometry_offset);
    }
    let at = corners_of(collider.geometry_offset) + 3u * index + corner_order(collider);
    let corners = mat3x3f(
        geometry[at.x].point * collider.scale - origin,
        geometry[at.y].point * collider.scale - origin,
        geometry[at.z].point * collider.scale - origin,
    );
    return Solid(vec3f(), corners, vec3f(), 0.0, TRIANGLE);
}

// Whether a piece is a triangle that turns its back on the origin.
fn faces_away(piece: Solid) -> bool {
    return piece.geometry_offset == TRIANGLE && dot(triangle_normal(piece), piece.axes[0]) > 0.0;
}
