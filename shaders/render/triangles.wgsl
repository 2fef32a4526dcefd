// Reads the triangles of convex hulls and meshes straight from the simulation's geometry buffer,
// so drawing needs no vertex buffers. `geometry/storage.wgsl` has the layout.

#import geometry/pieces
#import render/placement

// A triangle in its collider's frame.
struct DrawnTriangle {
    corners: mat3x3f,
    normal: vec3f,
    // The index is past the hull's last triangle, as hulls of similar sizes share a draw.
    is_padding: bool,
}

// A hull's faces are drawn as fans, with one triangle for each edge: corners 0 and 1 are the edge,
// and corner 2 is the face's first vertex. Two triangles of each fan are degenerate, but the
// wireframe needs their edges.
fn drawn_triangle(instance: u32, index: u32) -> DrawnTriangle {
    let collider = colliders[instances[instance].collider];
    if has(collider.flags, COLLIDER_MESH) {
        let triangle = piece_shape(collider, index, vec3f());
        return DrawnTriangle(triangle.axes, triangle_normal(triangle), false);
    }
    let hull = collider.geometry_offset;
    let face_count = link_face(geometry[hull].link);
    let last_face = hull_face(hull, face_count - 1u).link;
    // The faces' vertices follow the hull's header and its faces.
    let vertex = 1u + face_count + index;
    let link = geometry[hull + vertex].link;
    let next_vertex = link_start(link) + (vertex + 1u - link_start(link)) % max(link_length(link), 1u);
    let corners = mat3x3f(
        geometry[hull + vertex].point,
        geometry[hull + next_vertex].point,
        geometry[hull + link_start(link)].point,
    );
    let normal = hull_face(hull, link_face(link)).point;
    return DrawnTriangle(corners, normal, vertex >= link_start(last_face) + link_length(last_face));
}

// Corner k modulo 3.
fn drawn_corner(triangle: DrawnTriangle, k: u32) -> vec3f {
    return triangle.corners * vec3f(vec3u(k % 3u) == vec3u(0u, 1u, 2u));
}
