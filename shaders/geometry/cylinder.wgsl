// The geometry of a cylinder. Its axis is Y, its half height is `half.y`, and its cross-section is
// the ellipse with the semi-axes `half.x` and `half.z`, which differ only if it is scaled unevenly.
//
// A cylinder is the Minkowski sum of its axis and that ellipse. With E the matrix of the two
// semi-axes, the ellipse's support function is |Eᵀ n|.

#import geometry/convex_shape

// From a cap's centre to the point of its rim that is furthest along `direction`: E Eᵀ n / |Eᵀ n|.
// Zero for any other shape.
fn rim_offset(shape: ConvexShape, direction: vec3f) -> vec3f {
    let radii = select(vec3f(), shape.half * vec3f(1.0, 0.0, 1.0), is_cylinder(shape));
    let scaled = direction * shape.axes * radii;
    return shape.axes * (radii * scaled / max(length(scaled), 1e-15));
}

// The vector c for which `rim_offset` moves by c (c · δ) when its direction turns by δ. It lies
// along the rim, and c cᵀ is the Hessian of the support function. Zero for any other shape.
fn rim_curvature(shape: ConvexShape, direction: vec3f) -> vec3f {
    let radii = select(vec2f(), shape.half.xz, is_cylinder(shape));
    let extent = max(length((direction * shape.axes).xz * radii), 1e-9);
    return cross(shape.axes[1], direction) * (radii.x * radii.y / (extent * sqrt(extent)));
}

// The outward normal of the side, where it faces `point`.
fn side_normal(shape: ConvexShape, point: vec3f) -> vec3f {
    let gradient = ((point - shape.center) * shape.axes).xz * (shape.half.zx / shape.half.xz);
    let radial = select(vec2f(1.0, 0.0), gradient, length(gradient) > 1e-9);
    return shape.axes * normalize(vec3f(radial.x, 0.0, radial.y));
}

// Where a line enters a cylinder.
struct CylinderEntry {
    normal: vec3f,
    // The line's parameter there, which may be negative. FAR if the line misses.
    t: f32,
}

// Intersects the line `origin` + t · `d`, in the cylinder's axes, with the slab between the caps and
// with the infinite side. The side is scaled to the unit circle, and its chord is measured from the
// closest approach, which keeps the precision for a distant origin.
fn cylinder_entry(half: vec3f, origin: vec3f, d: vec3f) -> CylinderEntry {
    let slab = (vec2f(-half.y, half.y) - origin.y * sign_nonzero(d.y)) / max(abs(d.y), 1e-9);
    let p = origin.xz / half.xz;
    let v = d.xz / half.xz;
    let speed_squared = max(dot(v, v), 1e-24);
    let t_closest = -dot(p, v) / speed_squared;
    let closest = p + v * t_closest;
    let chord_squared = 1.0 - dot(closest, closest);
    let half_chord = sqrt(max(chord_squared, 0.0) / speed_squared);

    var entry = CylinderEntry(-sign_nonzero(d.y) * UP, slab.x);
    if t_closest - half_chord > slab.x {
        let gradient = (closest - v * half_chord) / half.xz;
        entry = CylinderEntry(normalize(vec3f(gradient.x, 0.0, gradient.y)), t_closest - half_chord);
    }
    entry.t = select(FAR, entry.t, chord_squared > 0.0 && entry.t <= min(slab.y, t_closest + half_chord));
    return entry;
}
