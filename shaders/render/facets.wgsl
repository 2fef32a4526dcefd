// The triangles of hulls and meshes, read from the simulation's own cells.

#import geometry/pieces
#import render/placing

// In the collider's frame. A hull has one for each edge of each face, which reaches to the face's first corner.
struct Facet {
    corners: mat3x3f,
    normal: vec3f,
    is_absent: bool,
}

fn facet_of(instance: u32, index: u32) -> Facet {
    let collider = colliders[instances[instance]];
    if has(collider.flags, COLLIDER_MESH) {
        let triangle = piece_of(collider, index, vec3f());
        return Facet(triangle.axes, triangle_normal(triangle), false);
    }
    let hull = collider.geometry_offset;
    let faces = face_of(geometry[hull].link);
    let last = face_cell(hull, faces - 1u).link;
    let own = 1u + faces + index;
    let link = geometry[hull + own].link;
    let next = first_of(link) + (own + 1u - first_of(link)) % max(count_of(link), 1u);
    let corners = mat3x3f(geometry[hull + own].point, geometry[hull + next].point, geometry[hull + first_of(link)].point);
    return Facet(corners, face_cell(hull, face_of(link)).point, own >= first_of(last) + count_of(last));
}

fn corner_at(facet: Facet, k: u32) -> vec3f {
    return facet.corners * vec3f(vec3u(k % 3u) == vec3u(0u, 1u, 2u));
}
