// The furthest point and the nearest face of a solid's core in a direction.

#import geometry/storage
#import geometry/solid

// A polygon whose corner k is `origin` + `axes` · (its own corner k).
struct Face {
    // Zero for the segment that is a round solid's core.
    normal: vec3f,
    origin: vec3f,
    axes: mat3x3f,
    // The cell of its first corner, or NONE for the unit square.
    first: u32,
    count: u32,
}

// Walks uphill along a hull's edges, from the corner that `spoke` leads to.
fn climb(hull: u32, direction: vec3f, spoke: GeometryWord) -> GeometryWord {
    var best = spoke;
    var height = dot(best.point, direction);
    var k = 0u;
    while k < count_of(best.link) {
        let next = geometry[hull + first_of(best.link) + k];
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

// Where a climb on this solid starts.
fn foot_of(s: Solid) -> GeometryWord {
    if is_hull(s) {
        return geometry[s.geometry_offset];
    }
    return GeometryWord();
}

// `summit` is where the last climb ended, which is mostly near.
fn support(s: Solid, direction: vec3f, summit: ptr<function, GeometryWord>) -> vec3f {
    let local = direction * s.axes;
    var corner = select(signs_nonzero(local) * s.half, largest_axis(local), s.geometry_offset == TRIANGLE);
    if is_hull(s) {
        *summit = climb(s.geometry_offset, local, *summit);
        corner = (*summit).point;
    }
    return s.center + s.axes * corner;
}

fn face_count(s: Solid) -> u32 {
    if is_hull(s) {
        return face_of(geometry[s.geometry_offset].link);
    }
    return select(select(6u, 0u, s.radius > 0.0), 2u, s.geometry_offset == TRIANGLE);
}

fn face_normal(s: Solid, k: u32) -> vec3f {
    let side = select(1.0, -1.0, k % 2u == 1u);
    if is_hull(s) {
        return s.axes * face_cell(s.geometry_offset, k).point;
    } else if s.geometry_offset == TRIANGLE {
        return side * triangle_normal(s);
    }
    return s.axes * select(vec3f(), vec3f(side), vec3u(k / 2u) == vec3u(0u, 1u, 2u));
}

fn face_toward(s: Solid, direction: vec3f) -> Face {
    let local = direction * s.axes;
    if is_hull(s) {
        let face = face_cell(s.geometry_offset, highest_face(s.geometry_offset, local));
        return Face(s.axes * face.point, s.center, s.axes, s.geometry_offset + first_of(face.link), count_of(face.link));
    } else if s.geometry_offset == TRIANGLE {
        let sides = mat3x3f(s.axes[1] - s.axes[0], s.axes[2] - s.axes[1], vec3f());
        return Face(triangle_normal(s), s.axes[0], sides, NONE, 3u);
    } else if s.radius > 0.0 {
        let reach = s.axes[1] * s.half.y;
        return Face(vec3f(), s.center - reach, mat3x3f(2.0 * reach, vec3f(), vec3f()), NONE, 2u);
    }
    let axis = largest_axis(abs(local));
    let side = sign_nonzero(dot(local, axis));
    let u = s.axes * (axis.zxy * s.half);
    let v = s.axes * (axis.yzx * s.half) * side;
    let middle = s.center + s.axes * (axis * s.half) * side;
    return Face(s.axes * axis * side, middle - u - v, mat3x3f(2.0 * u, 2.0 * v, vec3f()), NONE, 4u);
}

// The better of the two faces at the summit's most level edge. The best of all faces need not hold
// that edge, and a hull that lay on it would rock.
fn highest_face(hull: u32, direction: vec3f) -> u32 {
    let summit = climb(hull, direction, geometry[hull]);
    let first = hull + first_of(summit.link);
    var level = 0u;
    var best = -FAR;
    for (var k = 0u; k < count_of(summit.link); k++) {
        let slope = dot(normalize(geometry[first + k].point - summit.point), direction);
        level = select(level, k, slope > best);
        best = max(best, slope);
    }
    let left = face_of(geometry[first + level].link);
    let right = face_of(geometry[first + (level + 1u) % count_of(summit.link)].link);
    return select(left, right, dot(face_cell(hull, right).point - face_cell(hull, left).point, direction) > 0.0);
}

fn corner_on(face: Face, k: u32) -> vec3f {
    var own = vec3f(f32(k == 1u || k == 2u), f32(k >= 2u), 0.0);
    if face.first != NONE {
        own = geometry[face.first + k].point;
    }
    return face.origin + face.axes * own;
}
