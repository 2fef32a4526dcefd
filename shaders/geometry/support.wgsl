// Support mappings of a convex shape's core: its furthest vertex in a direction, for GJK, and the
// face that looks most that way, for clipping.

#import geometry/storage
#import geometry/cylinder

// A convex polygon, whose vertex k is `origin` + `axes` · (local vertex k), or a cylinder's cap.
struct Face {
    // The outward normal, or zero for a segment: a sphere's or a capsule's core, or a line along a
    // cylinder's side.
    normal: vec3f,
    origin: vec3f,
    axes: mat3x3f,
    // The index in `geometry` of the first local vertex, or NONE for the unit square's vertices. A
    // triangle uses the first three of those, and a segment two. CYLINDER marks a cap, whose local
    // outline is the unit circle, with `count` vertices spaced evenly on it.
    first: u32,
    count: u32,
}

// A hull's support vertex, by hill climbing along its edges from the given vertex. On a convex
// hull, a vertex with no higher neighbour is the highest.
fn hill_climb(hull: u32, direction: vec3f, start: GeometryWord) -> GeometryWord {
    var best = start;
    var height = dot(best.point, direction);
    var k = 0u;
    while k < link_length(best.link) {
        let next = geometry[hull + link_start(best.link) + k];
        let next_height = dot(next.point, direction);
        k++;
        if next_height > height {
            best = next;
            height = next_height;
            k = 0u;
        }
    }
    return best;
}

// The vertex at which the first hill climb starts. Only hulls use it.
fn initial_hint(shape: ConvexShape) -> GeometryWord {
    if is_hull(shape) {
        return geometry[shape.geometry_offset];
    }
    return GeometryWord();
}

// The point of the core that is furthest along `direction`. `hint` holds the vertex at which the
// last hill climb ended, which is usually close to the next.
fn support(shape: ConvexShape, direction: vec3f, hint: ptr<function, GeometryWord>) -> vec3f {
    let local = direction * shape.axes;
    var vertex = select(
        signs_nonzero(local) * shape.half,
        largest_axis(local),
        shape.geometry_offset == TRIANGLE,
    );
    if is_hull(shape) {
        *hint = hill_climb(shape.geometry_offset, local, *hint);
        vertex = (*hint).point;
    }
    if is_cylinder(shape) {
        return shape.center + shape.axes[1] * vertex.y + rim_offset(shape, direction);
    }
    return shape.center + shape.axes * vertex;
}

// The number of axes for SAT. A triangle has two, and a sphere or a capsule none.
fn face_count(shape: ConvexShape) -> u32 {
    if is_hull(shape) {
        return link_face(geometry[shape.geometry_offset].link);
    } else if is_cylinder(shape) {
        return 9u;
    }
    return select(select(6u, 0u, shape.radius > 0.0), 2u, shape.geometry_offset == TRIANGLE);
}

// The outward normal of face k. The faces of a box or a triangle come in opposite pairs. A
// cylinder's normals depend on the `other` shape.
fn face_normal(shape: ConvexShape, k: u32, other: ConvexShape) -> vec3f {
    let side = select(1.0, -1.0, k % 2u == 1u);
    var normal = shape.axes * select(vec3f(), vec3f(side), vec3u(k / 2u) == vec3u(0u, 1u, 2u));
    if is_hull(shape) {
        normal = shape.axes * hull_face(shape.geometry_offset, k).point;
    } else if shape.geometry_offset == TRIANGLE {
        normal = side * triangle_normal(shape);
    } else if is_cylinder(shape) {
        normal = cylinder_normal(shape, k, other);
    }
    return normal;
}

// A cylinder's axes for SAT. Six are perpendicular to its axis and to an axis or an edge of the
// `other` shape, two are its caps' normals, and the last is its side's, toward the other shape.
fn cylinder_normal(shape: ConvexShape, k: u32, other: ConvexShape) -> vec3f {
    let side = select(1.0, -1.0, k % 2u == 1u);
    let column = vec3f(vec3u(k / 2u) == vec3u(0u, 1u, 2u));
    let edge = other.axes * select(column, column.zxy - column, other.geometry_offset == TRIANGLE);
    let perpendicular = cross(shape.axes[1], edge);
    if length(perpendicular) > SIN_ALIGNED * length(edge) {
        return side * normalize(perpendicular);
    }
    return select(side_normal(shape, other.center), side * shape.axes[1], k / 2u == 3u);
}

// The face of the core that looks most along `direction`. A triangle always gives its front.
//
// It has one `return`. With one in each branch, Mesa keeps the last result in registers all through
// the loops that call it, which makes the mesh contacts spill.
fn support_face(shape: ConvexShape, direction: vec3f) -> Face {
    let local = direction * shape.axes;
    var face: Face;
    if is_hull(shape) {
        let word = hull_face(shape.geometry_offset, hull_support_face(shape.geometry_offset, local));
        face = Face(
            shape.axes * word.point,
            shape.center,
            shape.axes,
            shape.geometry_offset + link_start(word.link),
            link_length(word.link),
        );
    } else if shape.geometry_offset == TRIANGLE {
        let sides = mat3x3f(shape.axes[1] - shape.axes[0], shape.axes[2] - shape.axes[1], vec3f());
        face = Face(triangle_normal(shape), shape.axes[0], sides, NONE, 3u);
    } else if is_cylinder(shape) {
        face = cylinder_face(shape, direction, vec3f());
    } else if shape.radius > 0.0 {
        let half_axis = shape.axes[1] * shape.half.y;
        face = Face(vec3f(), shape.center - half_axis, mat3x3f(2.0 * half_axis, vec3f(), vec3f()), NONE, 2u);
    } else {
        let axis = largest_axis(abs(local));
        let side = sign_nonzero(dot(local, axis));
        let u = shape.axes * (axis.zxy * shape.half);
        let v = shape.axes * (axis.yzx * shape.half) * side;
        let face_center = shape.center + shape.axes * (axis * shape.half) * side;
        face = Face(shape.axes * axis * side, face_center - u - v, mat3x3f(2.0 * u, 2.0 * v, vec3f()), NONE, 4u);
    }
    return face;
}

// A cylinder's support face: a cap within 45° of its normal, and else the furthest line along its
// side. A cap's vertex 0 is the point that will be furthest once the cylinder has turned by the
// small rotation vector `turn`. A contact point that lagged behind a cylinder which rolls on its rim
// would feed it energy, and a disc would wobble for ever.
fn cylinder_face(shape: ConvexShape, direction: vec3f, turn: vec3f) -> Face {
    let local = direction * shape.axes;
    if abs(local.y) < length(local.xz) {
        let half_axis = shape.axes[1] * shape.half.y;
        let start = shape.center - half_axis + rim_offset(shape, direction);
        return Face(vec3f(), start, mat3x3f(2.0 * half_axis, vec3f(), vec3f()), NONE, 2u);
    }
    let normal = shape.axes[1] * sign_nonzero(local.y);
    let slope = local.xz - (cross(turn, shape.axes[1]) * shape.axes).xz * local.y;
    let first = normalize(select(vec2f(1.0, 0.0), slope * shape.half.xz, length(slope) > FLAT_CAP_SLOPE));
    let u = shape.axes * (vec3f(first.x, 0.0, first.y) * shape.half);
    let v = shape.axes * (vec3f(-first.y, 0.0, first.x) * shape.half);
    return Face(normal, shape.center + normal * shape.half.y, mat3x3f(u, v, vec3f()), CYLINDER, RIM_POINTS);
}

// A hull's support face: the better aligned of the two faces at the support vertex's most level
// edge. The best aligned of all faces need not contain that edge, and a hull that lay on the edge
// would then rock.
fn hull_support_face(hull: u32, direction: vec3f) -> u32 {
    let top = hill_climb(hull, direction, geometry[hull]);
    let first = hull + link_start(top.link);
    var level_edge = 0u;
    var best = -FAR;
    for (var k = 0u; k < link_length(top.link); k++) {
        let slope = dot(normalize(geometry[first + k].point - top.point), direction);
        level_edge = select(level_edge, k, slope > best);
        best = max(best, slope);
    }
    let left = link_face(geometry[first + level_edge].link);
    let right = link_face(geometry[first + (level_edge + 1u) % link_length(top.link)].link);
    return select(
        left,
        right,
        dot(hull_face(hull, right).point - hull_face(hull, left).point, direction) > 0.0,
    );
}

// Vertex k of a face. A polygon's vertices run counter-clockwise about its normal.
fn face_vertex(face: Face, k: u32) -> vec3f {
    var local: vec3f;
    if face.first == CYLINDER {
        local = vec3f(sin_cos(f32(k) / f32(face.count)).yx, 0.0);
    } else {
        local = local_vertex(face, k);
    }
    return face.origin + face.axes * local;
}

// `face_vertex` for a face that is known not to be a cap, which compiles to much less.
fn polygon_vertex(face: Face, k: u32) -> vec3f {
    return face.origin + face.axes * local_vertex(face, k);
}

fn local_vertex(face: Face, k: u32) -> vec3f {
    var vertex = vec3f(f32(k == 1u || k == 2u), f32(k >= 2u), 0.0);
    if face.first != NONE {
        vertex = geometry[face.first + k].point;
    }
    return vertex;
}
