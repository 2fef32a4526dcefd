// The gap between two convex solids, which is negative where they overlap.
//
//     gap = max over unit n of −h(n),   with h the support function of A − B
//
// Each round probes one direction, and keeps three points of A − B. While the solids are apart this is GJK.
// When they overlap it is GJK toward the foot of the best plane so far, which lies outside A − B, so no
// polytope has to be grown. The idea is Ross Nordby's, from Bepuphysics.

#import geometry/support

struct Gap {
    // From A to B.
    normal: vec3f,
    width: f32,
    // On A's core.
    point: vec3f,
}

// Three points of A − B, and the points of A that they come from.
struct Simplex {
    corners: mat3x3f,
    on_a: mat3x3f,
    // From its nearest point to the aim, and that point on A.
    toward: vec3f,
    witness: vec3f,
}

// It gives up once the gap is known to be `enough`. A search can settle on a face that is not the
// shallowest, so an overlap past `trusted` is checked against all faces.
fn gap_between(a: Solid, b: Solid, guess: vec3f, enough: f32, trusted: f32) -> Gap {
    let radii = a.radius + b.radius;
    var gap = Gap(guess, 0.0, a.center);
    for (var attempt = 0u; attempt < 2u; attempt++) {
        gap = search_from(a, b, gap.normal, enough + radii);
        if attempt == 1u || gap.width >= -trusted {
            break;
        }
        let face = shallowest_face(a, b);
        if face.w <= gap.width + CAST_TOLERANCE {
            break;
        }
        gap.normal = face.xyz;
    }
    gap.width -= radii;
    return gap;
}

// From A's centre to the nearest point of B's box, which on a wide floor is the answer.
fn first_guess(a: Solid, b: Solid) -> vec3f {
    if b.geometry_offset == TRIANGLE {
        let normal = triangle_normal(b);
        return normal * sign_nonzero(dot(normal, b.axes[0] - a.center));
    }
    let local = (a.center - b.center) * b.axes;
    let outside = local - clamp(local, -b.half, b.half);
    if length(outside) > CAST_TOLERANCE {
        return -(b.axes * normalize(outside));
    }
    return -(b.axes * (largest_axis(abs(local) - b.half) * signs_nonzero(local)));
}

fn search_from(a: Solid, b: Solid, guess: vec3f, enough: f32) -> Gap {
    var best = Gap(guess, -FAR, a.center);
    var summit_a = foot_of(a);
    var summit_b = foot_of(b);
    var simplex = Simplex();
    var direction = guess;
    var rounding = 0.0;
    for (var round = 0u; round < MAX_GJK_ITERATIONS; round++) {
        let on_a = support(a, direction, &summit_a);
        let corner = on_a - support(b, -direction, &summit_b);
        let width = -dot(corner, direction);
        let c = simplex.corners;
        let is_stuck = width <= best.width && (all(corner == c[0]) || all(corner == c[1]) || all(corner == c[2]));
        if width > best.width {
            best = Gap(direction, width, best.point);
        } else if is_stuck && length(simplex.toward) - max(best.width, 0.0) < CAST_TOLERANCE {
            break;
        }
        if width >= enough {
            break;
        } else if round == 0u || is_stuck {
            // Rounding can stall a simplex far from its aim. It then starts afresh.
            simplex = Simplex(mat3x3f(corner, corner, corner), mat3x3f(on_a, on_a, on_a), vec3f(), vec3f());
        }
        simplex = with_corner(simplex, corner, on_a, best.normal * max(-best.width, 0.0));
        best.point = simplex.witness;
        rounding = max(rounding, 4e-7 * (max3(abs(on_a)) + max3(abs(corner))));
        let apart = length(simplex.toward);
        direction = simplex.toward / max(apart, 1e-20);
        if apart - max(best.width, 0.0) <= rounding {
            best.normal = select(best.normal, direction, apart > 100.0 * rounding);
            break;
        }
    }
    return best;
}

// Of the three triangles that hold the new corner, the one that comes nearest to `aim`.
fn with_corner(old: Simplex, corner: vec3f, on_a: vec3f, aim: vec3f) -> Simplex {
    let r = aim - corner;
    var corners = old.corners;
    var sources = old.on_a;
    var best = old;
    var least = FAR;
    for (var k = 0u; k < 3u; k++) {
        let e = corners[0] - corner;
        let f = corners[1] - corner;
        let ee = max(dot(e, e), 1e-30);
        var shares = vec2f(saturate(dot(r, e) / ee), 0.0);
        var toward = r - e * shares.x;
        // On a long edge rounding leaves a part along it, which would tilt the next probe.
        toward -= e * select(0.0, dot(toward, e) / ee, shares.x > 0.0 && shares.x < 1.0);

        // The cross product of two long sides of a thin triangle would be mostly rounding.
        let g = corners[1] - corners[0];
        let side = select(f, g, dot(g, g) < dot(f, f));
        let n = cross(e, side);
        let nn = dot(n, n);
        let inner = vec2f(dot(cross(r, f), n), dot(cross(e, r), n)) / max(nn, 1e-36);
        if nn > max(1e-10 * ee * dot(side, side), 1e-36) && min(inner.x, inner.y) >= 0.0 && inner.x + inner.y <= 1.0 {
            shares = inner;
            toward = n * (dot(r, n) / nn);
        }
        if dot(toward, toward) < least {
            least = dot(toward, toward);
            let witness = on_a + (sources[0] - on_a) * shares.x + (sources[1] - on_a) * shares.y;
            best = Simplex(mat3x3f(corner, corners[0], corners[1]), mat3x3f(on_a, sources[0], sources[1]), toward, witness);
        }
        corners = mat3x3f(corners[1], corners[2], corners[0]);
        sources = mat3x3f(sources[1], sources[2], sources[0]);
    }
    return best;
}

// The normal, and the gap along it.
fn shallowest_face(a: Solid, b: Solid) -> vec4f {
    var summit_a = foot_of(a);
    var summit_b = foot_of(b);
    var best = vec4f(UP, -FAR);
    let of_b = face_count(b);
    for (var k = 0u; k < of_b + face_count(a); k++) {
        var normal: vec3f;
        if k < of_b {
            normal = -face_normal(b, k);
        } else {
            normal = face_normal(a, k - of_b);
        }
        let width = dot(support(b, -normal, &summit_b) - support(a, normal, &summit_a), normal);
        best = select(best, vec4f(normal, width), width > best.w + CAST_TOLERANCE);
    }
    return best;
}
