// A convex shape against a mesh. A thread walks its crew's triangles, and merges their contacts by
// normal into the crew's manifolds. It works in the mesh's axes, from the shape's centre.

#import geometry/raycast
#import narrowphase/faces
#import narrowphase/manifold

var<private> merged: array<Contact, MESH_BATCH_SIZE>;
// The normals of the manifolds as they were, or zero for those that had no points.
var<private> held: array<vec3f, MESH_BATCH_SIZE>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if is_idle(item_index(id), status.mesh_count) {
        return;
    }
    let i = worklists[4u * capacities.pairs + item_index(id)];
    let meeting = meet(i);
    let mesh = colliders[pairs[i].b];
    let axes = meeting.b.axes;
    let origin = (meeting.a.center - meeting.b.center) * axes;
    let solid = Solid(vec3f(), transpose(axes) * meeting.a.axes, meeting.a.half, meeting.a.radius, meeting.a.geometry_offset);

    var sunk = 0.0;
    for (var k = 0u; k < MESH_BATCH_SIZE; k++) {
        let has_points = has(manifolds[slot_of(i + k)].flags, MANIFOLD_HAS_POINTS);
        merged[k] = no_contact();
        held[k] = select(vec3f(), manifolds[slot_of(i + k)].normal * axes, has_points);
        sunk = max(sunk, select(0.0, CONTACT_MARGIN - min4(manifolds[slot_of(i + k)].separation), has_points));
    }
    collect(solid, mesh, origin, meeting.margin, sunk, vec2u(part_number(pairs[i]), part_count(pairs[i])) / MESH_BATCH_SIZE);
    if meeting.margin == 0.0 && encloses(mesh, origin) {
        merged[0] = one_point(UP, vec3f(), -1.0);
    }

    // Each manifold goes on with the contact that is most like it, to keep its impulses.
    var taken = 0u;
    for (var k = 0u; k < MESH_BATCH_SIZE; k++) {
        let heir = heir_of(held[k], taken);
        taken |= 1u << heir;
        let c = lifted(merged[heir], solid.radius);
        let points = mat3x4f(c.x, c.y, c.z) * transpose(axes);
        let center = meeting.a.center;
        store(i + k, meeting, Contact(axes * c.normal, points[0] + center.x, points[1] + center.y, points[2] + center.z, c.separation));
    }
}

// A manifold with no points, or none that is alike, would rather have an empty one.
fn heir_of(normal: vec3f, taken: u32) -> u32 {
    var heir = 0u;
    var best = -FAR;
    for (var k = 0u; k < MESH_BATCH_SIZE; k++) {
        let score = select(WARM_START_TURN, dot(merged[k].normal, normal), min4(merged[k].separation) < FAR);
        if !has(taken, 1u << k) && score > best {
            heir = k;
            best = score;
        }
    }
    return heir;
}

fn collect(solid: Solid, mesh: Collider, origin: vec3f, margin: f32, sunk: f32, crew: vec2u) {
    var walk = pieces_near(mesh, origin, vec3f(), extent_of(solid) + max(margin, sunk));
    var summit = foot_of(solid);
    loop {
        // The cheap tests have a loop of their own, so that neighbouring threads do the dear part together.
        var index = NONE;
        var triangle = Solid();
        var gap = Gap();
        loop {
            index = next_piece(&walk, mesh, 1.0, crew);
            if index == NONE {
                return;
            }
            triangle = piece_of(mesh, index, origin);
            gap.normal = -triangle_normal(triangle);
            gap.point = support(solid, gap.normal, &summit);
            gap.width = dot(gap.normal, triangle.axes[0] - gap.point) - solid.radius;
            if gap.width < margin && (margin == 0.0 || !faces_away(triangle) || was_held_by(gap.normal)) {
                break;
            }
        }
        touch_triangle(solid, triangle, gap, mesh, index, origin, margin);
    }
}

// A thin body can be pressed in past its centre, and must not then drop through.
fn was_held_by(normal: vec3f) -> bool {
    return any(normal * mat4x3f(held[0], held[1], held[2], held[3]) > vec4f(WARM_START_TURN));
}

// `plane` is the gap to the triangle's plane. Only an edge that stands out can give another normal.
fn touch_triangle(solid: Solid, triangle: Solid, plane: Gap, mesh: Collider, index: u32, origin: vec3f, margin: f32) {
    let first = corners_of(mesh.geometry_offset) + 3u * index;
    let stored = vec3u(geometry[first].link, geometry[first + 1u].link, geometry[first + 2u].link);
    let links = select(stored, stored.zyx, corner_order(mesh).y == 2u);
    let is_over_face = min3(insets_of(triangle, -plane.normal, plane.point)) >= 0.0 && plane.width > -GRAZING_OVERLAP;

    var gap = plane;
    var is_exact = is_over_face;
    if margin == 0.0 || (!is_over_face && !faces_away(triangle) && any(links != vec3u(HIDDEN_EDGE))) {
        gap = gap_between(solid, triangle, first_guess(solid, triangle), margin, GRAZING_OVERLAP);
        if gap.width >= margin {
            return;
        } else if margin == 0.0 {
            merged[0] = one_point(UP, vec3f(), gap.width);
            return;
        }
        is_exact = stands_out(triangle, links, -gap.normal, mesh, origin);
        // Beside a step, what reaches under its top is not as deep in it as that.
        if !is_exact {
            gap = Gap(plane.normal, max(plane.width, min(gap.width, 2.0 * gap.width)), plane.point);
        }
    }
    var print = footprint_of(solid, triangle, gap, margin, slack_of(solid, triangle));
    if is_exact {
        print = with_witness(print, gap, margin);
    } else if gap.width > plane.width + CONTACT_MARGIN {
        return;
    }
    if has(mesh.flags, COLLIDER_SMOOTH) && all(solid.half == vec3f()) && dot(gap.normal, plane.normal) > 0.766 {
        print = smoothed(print, triangle, mesh, index);
    }
    merge(print, margin, slack_of(solid, triangle));
}

// Whether a normal is the triangle's own, or one of a ridge or a rim that holds its highest corners.
fn stands_out(triangle: Solid, links: vec3u, normal: vec3f, mesh: Collider, origin: vec3f) -> bool {
    let own = triangle_normal(triangle);
    let heights = normal * triangle.axes;
    var is_high = max3(heights) - heights <= vec3f(0.02 * (max3(heights) - min3(heights)));
    let is_edge = any(is_high & is_high.yzx);
    var corners = triangle.axes;
    var edges = links;
    var stands = dot(normal, own) > -EDGE_ON;
    for (var k = 0u; k < 3u; k++) {
        let along = normalize(corners[1] - corners[0]);
        let tilt = dot(normal, cross(along, own));
        let is_held = select(is_high.x || is_high.y, is_high.x && is_high.y, is_edge);
        if is_held && tilt > 1e-3 && edges.x != NONE {
            var far = cross(along, own);
            if edges.x != HIDDEN_EDGE {
                far = geometry[corners_of(mesh.geometry_offset) + edges.x].point * mesh.scale - origin - corners[0];
            }
            stands = stands && dot(normal, normalize(far - along * dot(far, along))) <= 1e-3;
        }
        corners = mat3x3f(corners[1], corners[2], corners[0]);
        edges = edges.yzx;
        is_high = is_high.yzx;
    }
    return stands;
}

// A sphere's contact, with the normal that is blended from the triangle's corners.
fn smoothed(print: Footprint, triangle: Solid, mesh: Collider, index: u32) -> Footprint {
    let at = corners_of(mesh.geometry_offset) + 3u * (geometry[mesh.geometry_offset].link + index) + corner_order(mesh);
    let c = triangle.axes;
    let areas = -print.frame[2] * mat3x3f(cross(c[1], c[2] - c[1]), cross(c[2], c[0] - c[2]), cross(c[0], c[1] - c[0]));
    let blend = mat3x3f(geometry[at.x].point, geometry[at.y].point, geometry[at.z].point) * max(areas, vec3f());
    let normal = -normalize(blend / mesh.scale);
    let tangent = any_perpendicular(normal);
    return Footprint(mat3x3f(tangent, cross(normal, tangent), normal), 0.0, print.found);
}

// It joins the contact whose normal is the same, or takes a free place. If there is none it ousts a
// shallower contact, unless that one touches and there is one near enough to join.
fn merge(fresh: Footprint, margin: f32, slack: f32) {
    let depth = deepest_of(fresh);
    if depth == FAR {
        return;
    }
    var nearest = 0u;
    var likeness = -FAR;
    var shallowest = 0u;
    var widest = -FAR;
    for (var k = 0u; k < MESH_BATCH_SIZE; k++) {
        let width = min4(merged[k].separation);
        let own = select(-1.0, dot(merged[k].normal, fresh.frame[2]), width < FAR);
        nearest = select(nearest, k, own > likeness);
        likeness = max(likeness, own);
        shallowest = select(shallowest, k, width > widest);
        widest = max(widest, width);
    }
    let can_join = likeness > WARM_START_TURN;
    let ousts = likeness < COS_COPLANAR && depth < widest && (widest > GRAZING_OVERLAP || !can_join);
    if !ousts && !can_join {
        return;
    }
    var print = fresh;
    let old = merged[nearest];
    var u = mat3x4f(old.x, old.y, old.z) * print.frame[0];
    var v = mat3x4f(old.x, old.y, old.z) * print.frame[1];
    var gaps = select(old.separation, vec4f(FAR), ousts);
    for (var k = 0u; k < 4u; k++) {
        print.found = offered(print.found, vec3f(u.x, v.x, gaps.x), margin);
        u = u.yzwx;
        v = v.yzwx;
        gaps = gaps.yzwx;
    }
    var contact = contact_of(print, margin, slack);
    contact.normal = select(contact.normal, old.normal, min4(gaps) < depth + CAST_TOLERANCE);
    merged[select(nearest, shallowest, ousts)] = contact;
}
