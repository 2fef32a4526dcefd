// The contacts of a mesh batch while they are being collected, and how a triangle's points join them.
//
// Four contacts do not fit in a thread's registers beside GJK or clipping. So each waits in one of
// the batch's manifolds, in fields that warm starting does not read and `store_manifold` replaces.
// They are in the mesh's axes, with their points on the shape's core and relative to its centre.

#import broadphase/manifold_slots
#import narrowphase/faces

// What `merge_contact` compares of the four contacts, one in each column or lane.
struct BatchSummary {
    normals: mat4x3f,
    // The separation of the deepest point, or `FAR` for an empty contact.
    gaps: vec4f,
}

const BATCH_LANES = vec4u(0u, 1u, 2u, 3u);
const_assert MESH_BATCH_SIZE == 4u;

fn stage_contact(pair: u32, contact: Contact) {
    let m = &manifolds[manifold_slot(pair)];
    (*m).arm_b = contact.normal;
    (*m).built_separation = contact.x;
    (*m).rotation_a = contact.y;
    (*m).rotation_b = contact.z;
    (*m).separation = contact.separation;
}

fn stage_no_contact(pair: u32) {
    manifolds[manifold_slot(pair)].separation = vec4f(FAR);
}

fn staged_contact(pair: u32) -> Contact {
    let m = &manifolds[manifold_slot(pair)];
    let separation = (*m).separation;
    var contact = no_contact();
    if min4(separation) < FAR {
        contact = Contact((*m).arm_b, (*m).built_separation, (*m).rotation_a, (*m).rotation_b, separation);
    }
    return contact;
}

// Adds a triangle's points to the batch that starts at the pair `first`. They join a contact with
// the same normal, to within 1°. Otherwise they take a free slot or replace the shallowest contact,
// if they are deeper. Failing that, or rather than replace a contact that touches, they join one
// within 25°, or else are dropped.
fn merge_contact(summary: ptr<private, BatchSummary>, first: u32, incoming: FaceOverlap, margin: f32, slack: f32) {
    let new_gap = min_separation(incoming);
    let cosines = select(vec4f(-1.0), incoming.frame[2] * (*summary).normals, (*summary).gaps < vec4f(FAR));
    let most_aligned = first_largest(cosines);
    let max_cosine = -min4(-cosines);
    let max_gap = -min4(-(*summary).gaps);
    let can_join = max_cosine > COS_WARM_START;
    let replaces = max_cosine < COS_COPLANAR && new_gap < max_gap && (max_gap > GRAZING_OVERLAP || !can_join);
    if new_gap == FAR || (!replaces && !can_join) {
        return;
    }
    var overlap = incoming;
    var old = no_contact();
    if !replaces {
        old = staged_contact(first + most_aligned);
        var u = mat3x4f(old.x, old.y, old.z) * overlap.frame[0];
        var v = mat3x4f(old.x, old.y, old.z) * overlap.frame[1];
        var gaps = old.separation;
        for (var k = 0u; k < 4u; k++) {
            overlap.candidates = add_candidate(overlap.candidates, vec3f(u.x, v.x, gaps.x), margin);
            u = u.yzwx;
            v = v.yzwx;
            gaps = gaps.yzwx;
        }
    }
    var contact = overlap_contact(overlap, margin, slack);
    // The deeper of the two contacts gives the normal.
    contact.normal = select(contact.normal, old.normal, min4(old.separation) < new_gap + CAST_TOLERANCE);
    let k = select(most_aligned, first_largest((*summary).gaps), replaces);
    stage_contact(first + k, contact);
    (*summary).normals = with_column((*summary).normals, k, contact.normal);
    (*summary).gaps = select((*summary).gaps, vec4f(min4(contact.separation)), BATCH_LANES == vec4u(k));
}

// The first lane that holds the largest value.
fn first_largest(v: vec4f) -> u32 {
    return select(u32(v.y > v.x), 2u + u32(v.w > v.z), max(v.z, v.w) > max(v.x, v.y));
}

// `m` with column k replaced. Indexing by a variable would put the matrix in scratch.
fn with_column(m: mat4x3f, k: u32, column: vec3f) -> mat4x3f {
    return mat4x3f(
        select(m[0], column, k == 0u),
        select(m[1], column, k == 1u),
        select(m[2], column, k == 2u),
        select(m[3], column, k == 3u),
    );
}
