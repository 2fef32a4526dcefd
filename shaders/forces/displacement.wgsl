// The part of a shape that lies below a level: exact for boxes, hulls and spheres, and by Gauss's rule
// along a capsule.

#import geometry/storage

// Integrals over the wet part, about the shape's centre.
struct Wet {
    volume: f32,
    // ∫ r dV
    moment: vec3f,
    // ∫ (1, x, z) dA and ∫ (x², x z, z²) dA over the cut that the level makes.
    plane: vec3f,
    inertia: vec3f,
}

// Adds a part whose centre is at `center`.
fn plus_shifted(sum: Wet, part: Wet, center: vec3f) -> Wet {
    let c = center.xz;
    let first = part.plane.yz;
    return Wet(
        sum.volume + part.volume,
        sum.moment + (part.moment + part.volume * center),
        sum.plane + (part.plane + part.plane.x * vec3f(0.0, c)),
        sum.inertia + (part.inertia + c.xxy * first.xyy + first.xxy * c.xyy + part.plane.x * c.xxy * c.xyy),
    );
}

// A piece of the size `half`. One of a box is taken about its own centre. One of a capsule lies `along`
// the axis, and is taken about the capsule's.
fn displace(collider: Collider, axes: mat3x3f, half: vec3f, along: f32, level: f32) -> Wet {
    if has(collider.flags, COLLIDER_HULL) {
        return wet_hull(collider.geometry_offset, axes, min(level, collider.bounding_radius));
    } else if collider.radius == 0.0 {
        return wet_box(scale_columns(axes, half), half, level);
    } else if collider.half.y == 0.0 {
        return wet_sphere(collider.radius, level);
    }
    return wet_capsule(axes[1], collider.half.y, collider.radius, level, along * sign_nonzero(axes[1].y) + vec2f(-half.y, half.y));
}

fn wet_sphere(r: f32, level: f32) -> Wet {
    let draft = clamp(level + r, 0.0, 2.0 * r);
    let cut = PI * draft * (2.0 * r - draft);
    let second = cut * cut / (4.0 * PI);
    let volume = PI * draft * draft * (r - draft / 3.0);
    return Wet(volume, -second * UP, vec3f(cut, 0.0, 0.0), vec3f(second, 0.0, second));
}

// The divergence theorem, with fields that vanish at the level, needs only the wet faces.
fn wet_box(arms: mat3x3f, half: vec3f, level: f32) -> Wet {
    let height = abs(arms[0].y) + abs(arms[1].y) + abs(arms[2].y);
    var wet = Wet();
    if level >= height {
        wet.volume = 8.0 * half.x * half.y * half.z;
    } else if level > -height {
        for (var k = 0u; k < 12u; k++) {
            let axis = select(vec3f(), vec3f(1.0), vec3u(k / 4u) == vec3u(0u, 1u, 2u));
            let side = select(-1.0, 1.0, has(k, 1u));
            let flip = select(-1.0, 1.0, has(k, 2u));
            let middle = arms * axis * side - level * UP;
            let u = arms * axis.zxy * flip;
            let v = arms * axis.yzx * (flip * side);
            add_wet_part(&wet, middle + u + v, middle - u + v, middle - u - v);
        }
        wet.moment.y += level * wet.volume;
    }
    return wet;
}

// Each face is a fan of triangles.
fn wet_hull(hull: u32, axes: mat3x3f, level: f32) -> Wet {
    var wet = Wet();
    for (var k = 0u; k < face_of(geometry[hull].link); k++) {
        let link = face_cell(hull, k).link;
        let first = hull + first_of(link);
        let apex = axes * geometry[first].point - level * UP;
        for (var j = first + 1u; j + 1u < first + count_of(link); j++) {
            add_wet_part(&wet, apex, axes * geometry[j].point - level * UP, axes * geometry[j + 1u].point - level * UP);
        }
    }
    wet.moment.y += level * wet.volume;
    return wet;
}

// The corners' y are heights above the level. A cut triangle's wet part is its tip, or all but its tip.
fn add_wet_part(wet: ptr<function, Wet>, a: vec3f, b: vec3f, c: vec3f) {
    let under = vec3f(a.y, b.y, c.y) < vec3f();
    let count = u32(under.x) + u32(under.y) + u32(under.z);
    let shadow = 0.5 * cross(b - a, c - a).y;
    if count >= 2u {
        add_triangle(wet, a, b, c, shadow);
    }
    if count == 1u || count == 2u {
        let alone = under == vec3(count == 1u);
        let tip = select(select(c, b, alone.y), a, alone.x);
        let p = select(a, b, alone.x) - tip;
        let q = select(c, b, alone.z) - tip;
        let t = -tip.y / vec2f(p.y, q.y);
        let part = t.x * t.y * select(-1.0, 1.0, count == 1u);
        add_triangle(wet, tip, tip + p * t.x, tip + q * t.y, part * shadow);
    }
}

// Over a triangle, ∫ f g = (Σ fᵢ gᵢ + Σ fᵢ Σ gᵢ) / 12 times its area. `shadow` is that area seen from above.
fn add_triangle(wet: ptr<function, Wet>, a: vec3f, b: vec3f, c: vec3f, shadow: f32) {
    let s = a + b + c;
    let squares = (a * a + b * b + c * c + s * s) * (shadow / 12.0);
    let products = (a.yzx * a.zxy + b.yzx * b.zxy + c.yzx * c.zxy + s.yzx * s.zxy) * (shadow / 12.0);
    (*wet).volume += shadow * s.y / 3.0;
    (*wet).moment += vec3f(products.z, 0.5 * squares.y, products.x);
    (*wet).plane -= shadow * vec3f(1.0, s.xz / 3.0);
    (*wet).inertia -= vec3f(squares.x, products.y, squares.z);
}

// A capsule is a stack of discs along its axis.
struct Discs {
    axis: vec3f,
    // The steepest way up within a disc, and how steep it is.
    uphill: vec3f,
    slope: f32,
    half_length: f32,
    radius: f32,
    level: f32,
}

// Each cap and the tube is split where the level starts and stops cutting its discs, so that
// Gauss's rule never meets a kink.
fn wet_capsule(direction: vec3f, half_length: f32, r: f32, level: f32, window: vec2f) -> Wet {
    let axis = direction * sign_nonzero(direction.y);
    let slope = max(length(axis.xz), 0.01);
    let discs = Discs(axis, (UP - axis * axis.y) / slope, slope, half_length, r, level);
    var wet = Wet();
    for (var part = -1.0; part <= 1.0; part += 1.0) {
        var span = vec2f(-half_length, half_length);
        var cut = (level + vec2f(-r, r) * slope) / max(axis.y, 1e-6);
        if part != 0.0 {
            let center = part * half_length;
            let height = clamp(level - center * axis.y, -r, r);
            span = center + r * vec2f(min(part, 0.0), max(part, 0.0));
            cut = center + height * axis.y + vec2f(-slope, slope) * sqrt(max(r * r - height * height, 0.0));
        }
        span = clamp(span, window.xx, window.yy);
        var ends = vec4f(span.x, clamp(cut, span.xx, span.yy), span.y);
        for (var k = 0u; k < 3u; k++) {
            if ends.y > ends.x {
                add_discs(&wet, discs, ends.x, ends.y);
            }
            ends = ends.yzww;
        }
    }
    return wet;
}

fn add_discs(wet: ptr<function, Wet>, d: Discs, start: f32, end: f32) {
    let s = mix(vec4f(start), vec4f(end), vec4f(0.06943184, 0.33000948, 0.66999052, 0.93056816));
    let ds = (end - start) * vec4f(0.17392742, 0.32607258, 0.32607258, 0.17392742);
    let into_cap = max(abs(s) - d.half_length, vec4f());
    let radius = sqrt(max(d.radius * d.radius - into_cap * into_cap, vec4f(1e-12)));
    let x = clamp((d.level - s * d.axis.y) / (d.slope * radius), vec4f(-1.0), vec4f(1.0));
    let q = x * radius;
    let half_chord = radius * sqrt((1.0 - x) * (1.0 + x));
    let angle = arc_cosine(-x);
    let volume = (radius * radius * angle + q * half_chord) * ds;
    let lean = 2.0 / 3.0 * dot(half_chord * half_chord * half_chord, ds);

    let strip = 2.0 * half_chord * ds / d.slope;
    let along_x = s * d.axis.x + q * d.uphill.x;
    let along_z = s * d.axis.z + q * d.uphill.z;
    let across = cross(d.axis, d.uphill).xz;
    (*wet).volume += sum4(volume);
    (*wet).moment += d.axis * dot(volume, s) - d.uphill * lean;
    (*wet).plane += strip * mat3x4f(vec4f(1.0), along_x, along_z);
    (*wet).inertia += strip * mat3x4f(along_x * along_x, along_x * along_z, along_z * along_z)
        + across.xxy * across.xyy * (lean / d.slope);
}

// After Abramowitz and Stegun, 4.4.45: within 2e-4, and alike on every device.
fn arc_cosine(x: vec4f) -> vec4f {
    let a = abs(x);
    let angle = sqrt(1.0 - a) * (1.5707963 + a * (-0.2121144 + a * (0.074261 - 0.0187293 * a)));
    return select(angle, PI - angle, x < vec4f());
}
