// Contacts between a convex shape and a triangle mesh.
//
// A thread handles one mesh batch: a share of the triangles near the shape, and MESH_BATCH_SIZE
// manifolds. It collides the shape with each triangle, corrects the normals at internal edges, and
// merges the contacts by normal. It works in the mesh's axes, relative to the shape's centre.
// `store_batch` then turns the contacts into manifolds. It is a kernel of its own, so that the
// pair's poses need no registers during the search.

#import geometry/raycast
#import narrowphase/manifold
#import narrowphase/mesh_batch

// The batch's first pair, and its contacts so far.
var<private> first_pair: u32;
var<private> merged: BatchSummary;
// The normals of the batch's old manifolds, or zero for those that had no points.
var<private> old_normals: mat4x3f;
// The shape's rotation against the mesh in this step.
var<private> shape_turn: vec3f;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if is_idle(item_index(id), status.mesh_count) {
        return;
    }
    let i = worklists[4u * capacities.pairs + item_index(id)];
    let context = load_pair(i);
    let mesh = colliders[pairs[i].b];
    let axes = context.b.axes;
    let origin = (context.a.center - context.b.center) * axes;
    let shape = ConvexShape(
        vec3f(),
        transpose(axes) * context.a.axes,
        context.a.half,
        context.a.radius,
        context.a.geometry_offset,
    );
    shape_turn = relative_turn(pairs[i]) * axes;
    first_pair = i;
    merged.gaps = vec4f(FAR);

    // The search widens by the old penetration, so that a shape that has sunk in still finds the
    // triangles that hold it.
    var old_depth = 0.0;
    for (var k = 0u; k < MESH_BATCH_SIZE; k++) {
        let has_points = has(manifolds[manifold_slot(i + k)].flags, MANIFOLD_HAS_POINTS);
        old_normals = with_column(old_normals, k, old_normal(i + k, axes));
        let depth = CONTACT_MARGIN - min4(manifolds[manifold_slot(i + k)].separation);
        old_depth = max(old_depth, select(0.0, depth, has_points));
        stage_no_contact(i + k);
    }
    let batch = vec2u(part_number(pairs[i]), part_count(pairs[i])) / MESH_BATCH_SIZE;
    collide_batch(shape, mesh, origin, context.margin, old_depth, batch);
    // A trigger also overlaps when the shape is wholly inside a closed mesh.
    if context.margin == 0.0 && mesh_contains(mesh, origin) {
        stage_contact(i, one_point(UP, vec3f(), -1.0));
    }
}

// Each manifold takes the contact whose normal is most like its old one, to keep its impulses. One
// that had no points, or finds no similar normal, prefers an empty contact.
@compute @workgroup_size(WORKGROUP)
fn store_batch(@builtin(global_invocation_id) id: vec3u) {
    if is_idle(item_index(id), status.mesh_count) {
        return;
    }
    let i = worklists[4u * capacities.pairs + item_index(id)];
    let context = load_pair(i);
    let axes = context.b.axes;
    // All are read first, since storing a manifold overwrites the contact that waits in it.
    let staged = array(staged_contact(i), staged_contact(i + 1u), staged_contact(i + 2u), staged_contact(i + 3u));
    let normals = mat4x3f(staged[0].normal, staged[1].normal, staged[2].normal, staged[3].normal);
    let gaps = vec4f(
        min4(staged[0].separation),
        min4(staged[1].separation),
        min4(staged[2].separation),
        min4(staged[3].separation),
    );
    var is_taken = vec4(false);
    for (var k = 0u; k < MESH_BATCH_SIZE; k++) {
        let scores = select(vec4f(COS_WARM_START), old_normal(i + k, axes) * normals, gaps < vec4f(FAR));
        let is_best = BATCH_LANES == vec4u(first_largest(select(scores, vec4f(-FAR), is_taken)));
        is_taken |= is_best;
        let best = select_contact(
            select_contact(staged[0], staged[1], is_best.y),
            select_contact(staged[2], staged[3], is_best.w),
            any(is_best.zw),
        );
        let c = offset_to_surface(best, context.a.radius);
        let points = mat3x4f(c.x, c.y, c.z) * transpose(axes);
        let center = context.a.center;
        let contact = Contact(
            axes * c.normal,
            points[0] + center.x,
            points[1] + center.y,
            points[2] + center.z,
            c.separation,
        );
        store_manifold(i + k, context, contact);
    }
}

// The normal of a pair's old manifold in the mesh's `axes`, or zero if it had no points.
fn old_normal(pair: u32, axes: mat3x3f) -> vec3f {
    let m = &manifolds[manifold_slot(pair)];
    return select(vec3f(), (*m).normal * axes, has((*m).flags, MANIFOLD_HAS_POINTS));
}

fn select_contact(a: Contact, b: Contact, takes_b: bool) -> Contact {
    return Contact(
        select(a.normal, b.normal, takes_b),
        select(a.x, b.x, takes_b),
        select(a.y, b.y, takes_b),
        select(a.z, b.z, takes_b),
        select(a.separation, b.separation, takes_b),
    );
}

// Collides the shape with each triangle of the batch whose plane is within the margin.
fn collide_batch(shape: ConvexShape, mesh: Collider, origin: vec3f, margin: f32, old_depth: f32, batch: vec2u) {
    var traversal = traverse_pieces(mesh, origin, vec3f(), aabb_half_extents(shape) + max(margin, old_depth));
    var hint = initial_hint(shape);
    loop {
        // The cheap tests have a loop of their own, so that neighbouring threads reach the costly
        // part together.
        var index = NONE;
        var vertices = mat3x3f();
        var closest = Separation();
        loop {
            index = next_piece(&traversal, mesh, 1.0, batch);
            if index == NONE {
                break;
            }
            vertices = triangle_vertices(mesh, index, origin);
            let triangle = triangle_shape(vertices);
            closest.normal = -triangle_normal(triangle);
            closest.point = support(shape, closest.normal, &hint);
            closest.distance = dot(closest.normal, triangle.axes[0] - closest.point) - shape.radius;
            // Back faces are skipped, except by a trigger.
            if closest.distance < margin
                && (margin == 0.0 || !is_back_facing(triangle) || matches_old_normal(closest.normal)) {
                break;
            }
        }
        if index == NONE {
            break;
        }
        collide_triangle(shape, triangle_shape(vertices), closest, mesh, index, origin, margin);
    }
}

// Whether an old manifold had about this normal. A thin body can be pressed in past its centre, so
// that it sees the triangle's back, and must not then fall through.
fn matches_old_normal(normal: vec3f) -> bool {
    return any(normal * old_normals > vec4f(COS_WARM_START));
}

// Collides the shape with one triangle. `plane` is the separation from the triangle's plane. Only
// an active edge, which is a convex or a boundary one, can give another normal than the face's.
fn collide_triangle(
    shape: ConvexShape,
    triangle: ConvexShape,
    plane: Separation,
    mesh: Collider,
    index: u32,
    origin: vec3f,
    margin: f32,
) {
    let first = mesh_vertex_offset(mesh.geometry_offset) + 3u * index;
    let stored = vec3u(geometry[first].link, geometry[first + 1u].link, geometry[first + 2u].link);
    // Mirroring reverses the order of the edges.
    let neighbours = select(stored, stored.zyx, vertex_order(mesh).y == 2u);
    let is_over_face = min3(edge_distances(triangle, -plane.normal, plane.point)) >= 0.0
        && plane.distance > -GRAZING_OVERLAP;

    // `is_exact` says that `closest` is the separation from the triangle itself, not just its
    // plane.
    var closest = plane;
    var is_exact = is_over_face;
    if margin == 0.0 || (!is_over_face && !is_back_facing(triangle) && any(neighbours != vec3u(INACTIVE_EDGE))) {
        closest = gjk_separation(shape, triangle, initial_axis(shape, triangle), margin, GRAZING_OVERLAP);
        if closest.distance >= margin {
            return;
        } else if margin == 0.0 {
            stage_contact(first_pair, one_point(UP, vec3f(), closest.distance));
            return;
        }
        is_exact = is_valid_normal(triangle, neighbours, -closest.normal, mesh, origin);
        if !is_exact {
            // Fall back to the face normal. A shape beside a step can reach far under the plane of
            // its top while barely touching it, so limit the depth to twice the true one.
            closest = Separation(
                plane.normal,
                max(plane.distance, min(closest.distance, 2.0 * closest.distance)),
                plane.point,
            );
        }
    }
    var overlap = face_overlap(shape, triangle, closest, shape_turn, margin, clip_slack(shape, triangle));
    if is_exact {
        overlap = add_witness(overlap, closest, margin, witness_tolerance(shape, triangle));
    } else if closest.distance > plane.distance + CONTACT_MARGIN {
        // The shape is far under the plane without being as deep in the triangle: it is beside it.
        return;
    }
    // Only a sphere is smoothed, and only within 40° of the face normal.
    if has(mesh.flags, COLLIDER_SMOOTH) && all(shape.half == vec3f())
        && dot(closest.normal, plane.normal) > COS_CREASE {
        overlap = smooth_normal(overlap, triangle, mesh, index);
    }
    merge_contact(&merged, first_pair, overlap, margin, clip_slack(shape, triangle));
}

// Whether the mesh's surface really has `normal`, which points from the triangle to the shape.
// Where it tilts outward over an edge that supports the contact, that edge must be a boundary, or
// be convex with a neighbour that falls away at least as steeply.
fn is_valid_normal(triangle: ConvexShape, neighbours: vec3u, normal: vec3f, mesh: Collider, origin: vec3f) -> bool {
    let face_normal = triangle_normal(triangle);
    let heights = normal * triangle.axes;
    // The vertices that are furthest along the normal make up the feature in contact.
    var is_extreme = max3(heights) - heights <= vec3f(0.02 * (max3(heights) - min3(heights)));
    let is_edge = any(is_extreme & is_extreme.yzx);
    var vertices = triangle.axes;
    var edges = neighbours;
    var is_valid = dot(normal, face_normal) > -COS_EDGE_ON;
    for (var k = 0u; k < 3u; k++) {
        let edge = normalize(vertices[1] - vertices[0]);
        let tilt = dot(normal, cross(edge, face_normal));
        let supports_contact = select(is_extreme.x || is_extreme.y, is_extreme.x && is_extreme.y, is_edge);
        if supports_contact && tilt > 1e-3 && edges.x != NONE {
            var to_neighbour = cross(edge, face_normal);
            if edges.x != INACTIVE_EDGE {
                let opposite = geometry[mesh_vertex_offset(mesh.geometry_offset) + edges.x].point;
                to_neighbour = opposite * mesh.scale - origin - vertices[0];
            }
            is_valid = is_valid
                && dot(normal, normalize(to_neighbour - edge * dot(to_neighbour, edge))) <= 1e-3;
        }
        vertices = mat3x3f(vertices[1], vertices[2], vertices[0]);
        edges = edges.yzx;
        is_extreme = is_extreme.yzx;
    }
    return is_valid;
}

// Replaces a sphere's contact normal by the barycentric blend of the triangle's vertex normals.
fn smooth_normal(overlap: FaceOverlap, triangle: ConvexShape, mesh: Collider, index: u32) -> FaceOverlap {
    let words = mesh_vertex_offset(mesh.geometry_offset)
        + 3u * (geometry[mesh.geometry_offset].link + index) + vertex_order(mesh);
    let c = triangle.axes;
    let areas = -overlap.frame[2] * mat3x3f(
        cross(c[1], c[2] - c[1]),
        cross(c[2], c[0] - c[2]),
        cross(c[0], c[1] - c[0]),
    );
    let normals = mat3x3f(geometry[words.x].point, geometry[words.y].point, geometry[words.z].point);
    let blend = normals * max(areas, vec3f());
    let normal = -normalize(blend / mesh.scale);
    let tangent = any_perpendicular(normal);
    return FaceOverlap(mat3x3f(tangent, cross(normal, tangent), normal), 0.0, overlap.candidates);
}
