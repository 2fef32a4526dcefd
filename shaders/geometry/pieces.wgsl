// Visits the convex pieces of a collider that are near a ray: a mesh's triangles, or else the
// collider itself. Pieces are given in the collider's axes, relative to the ray's origin.

#import geometry/storage
#import geometry/convex_shape
#import geometry/bvh_traverse

// The mesh batch that has every triangle: index 0 of 1.
const WHOLE_MESH = vec2u(0u, 1u);

// Starts a traversal of the pieces within `inflation` of a ray. `origin` is relative to the
// collider's centre. A mesh's BVH is stored unscaled, so the ray is divided by the scale.
fn traverse_pieces(collider: Collider, origin: vec3f, direction: vec3f, inflation: vec3f) -> BvhTraversal {
    if !has(collider.flags, COLLIDER_MESH) {
        return begin_traversal(1u, origin, direction, inflation);
    }
    let scale = collider.scale;
    return begin_traversal(
        geometry[collider.geometry_offset].link,
        origin / scale,
        direction / scale,
        inflation / abs(scale),
    );
}

// The index of the next piece whose AABB the ray enters within `limit`, or NONE after the last.
//
// `batch` is (index, count). Subtrees of about 16 triangles are dealt to the batches in turn, and
// those of other batches are skipped.
fn next_piece(traversal: ptr<function, BvhTraversal>, collider: Collider, limit: f32, batch: vec2u) -> u32 {
    let subtree_count = max((*traversal).leaf_count / 16u, 1u);
    var piece = NONE;
    while (*traversal).node != 0u {
        let node = (*traversal).node;
        if node >= subtree_count && node < 2u * subtree_count && node % batch.y != batch.x {
            backtrack(traversal);
        } else if node >= (*traversal).leaf_count {
            backtrack(traversal);
            piece = node - (*traversal).leaf_count;
            break;
        } else {
            // The two children's AABBs are four consecutive words.
            let first = collider.geometry_offset + 4u * node;
            let left = aabb_entry(*traversal, geometry[first].point, geometry[first + 1u].point, limit);
            let right = aabb_entry(*traversal, geometry[first + 2u].point, geometry[first + 3u].point, limit);
            descend(traversal, left, right);
        }
    }
    return piece;
}

// The order in which to read a triangle's vertices. A mirroring scale would reverse the winding, so
// it swaps the last two.
fn vertex_order(mesh: Collider) -> vec3u {
    return select(vec3u(0u, 1u, 2u), vec3u(0u, 2u, 1u), mesh.scale.x * mesh.scale.y * mesh.scale.z < 0.0);
}

// A piece as a convex shape, relative to `origin`.
fn piece_shape(collider: Collider, index: u32, origin: vec3f) -> ConvexShape {
    if !has(collider.flags, COLLIDER_MESH) {
        let identity = matrix_from_quat(vec4f(0.0, 0.0, 0.0, 1.0));
        return ConvexShape(-origin, identity, collider.half_extents, collider.radius, collider.geometry_offset);
    }
    return triangle_shape(triangle_vertices(collider, index, origin));
}

// A mesh's triangle, relative to `origin`, with a vertex in each column.
fn triangle_vertices(mesh: Collider, index: u32, origin: vec3f) -> mat3x3f {
    let words = mesh_vertex_offset(mesh.geometry_offset) + 3u * index + vertex_order(mesh);
    return mat3x3f(
        geometry[words.x].point * mesh.scale - origin,
        geometry[words.y].point * mesh.scale - origin,
        geometry[words.z].point * mesh.scale - origin,
    );
}

// Where this is called directly, the compiler drops the code for every other kind of shape.
fn triangle_shape(vertices: mat3x3f) -> ConvexShape {
    return ConvexShape(vec3f(), vertices, vec3f(), 0.0, TRIANGLE);
}

// Whether a piece is a triangle whose back is toward the ray's origin.
fn is_back_facing(piece: ConvexShape) -> bool {
    return piece.geometry_offset == TRIANGLE && dot(triangle_normal(piece), piece.axes[0]) > 0.0;
}
