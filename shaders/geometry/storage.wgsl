// The layout of convex hulls and triangle meshes in the `geometry` buffer. Each word is a `point`
// and a 32-bit `link`. Offsets count words from the shape's first. A link here is a reference to
// other words, and has nothing to do with the links of `links/list_links`.
//
// A convex hull's links pack (start, length, face): a range of words, and a face index.
//
//     words                 point            range in the link        face in the link
//     1                     vertex 0         its half-edges           the number of faces
//     1 per face            the normal       the face's vertices      the face
//     each face's vertices  the vertex       the face's vertices      the face
//     each vertex's edges   the end vertex   the end's half-edges     the face on the edge's left
//
// The half-edges that leave a vertex are stored in order around it.
//
// A triangle mesh of n triangles:
//
//     words                 point                                     link
//     0 and 1               unused                                    n, and whether it is closed
//     2k and 2k + 1         min and max of BVH node k, 1 ≤ k < 2n     unused
//     3 per triangle        the vertices                              the edge's neighbour
//     3 per triangle        vertex normals, only if it is smooth      unused
//
// A vertex's link describes the edge that starts there. It is the index of the opposite vertex in
// the neighbouring triangle, NONE for a boundary edge, or INACTIVE_EDGE for a flat or concave one.

// The start of a hull link's range, relative to the hull's first word.
fn link_start(link: u32) -> u32 {
    return link % (1u << VERTEX_COUNT_SHIFT);
}

// The number of words in a hull link's range.
fn link_length(link: u32) -> u32 {
    return (link % (1u << FACE_SHIFT)) >> VERTEX_COUNT_SHIFT;
}

fn link_face(link: u32) -> u32 {
    return link >> FACE_SHIFT;
}

// A face's word: its normal, and a link to its vertices.
fn hull_face(hull: u32, face: u32) -> GeometryWord {
    return geometry[hull + 1u + face];
}

// The index in `geometry` of a mesh's first vertex.
fn mesh_vertex_offset(mesh: u32) -> u32 {
    return mesh + 4u * geometry[mesh].link;
}
