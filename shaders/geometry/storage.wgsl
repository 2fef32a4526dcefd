// Hulls and meshes lie in one buffer of cells, each a point and a link.
//
// A hull:  a spoke to its first corner, then its faces' normals, each face's corners in turn, and each
//          corner's spokes in turn. A spoke is the far end of an edge, and names the face on the edge's left.
//          A link is (first cell, count, face): of a face's corners, or of the far end's own spokes.
// A mesh of n triangles:  n, whether it is closed, then the two corners of each node 1 … 2 n − 1 of its tree,
//          and three corners for each triangle. A corner's link is the far corner of the neighbour across
//          the edge that starts there: NONE at a rim. Last come three normals each, if it is smooth.

fn first_of(link: u32) -> u32 {
    return link % (1u << CORNER_COUNT_SHIFT);
}

fn count_of(link: u32) -> u32 {
    return (link % (1u << FACE_SHIFT)) >> CORNER_COUNT_SHIFT;
}

fn face_of(link: u32) -> u32 {
    return link >> FACE_SHIFT;
}

fn face_cell(hull: u32, face: u32) -> GeometryWord {
    return geometry[hull + 1u + face];
}

// The cell of a mesh's first corner.
fn corners_of(mesh: u32) -> u32 {
    return mesh + 4u * geometry[mesh].link;
}
