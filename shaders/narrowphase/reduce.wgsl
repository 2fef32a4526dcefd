// Manifold reduction: picks the four of twelve candidate points that best support the contact.

// Four candidates, one in each lane, with (u, v) across the contact normal.
struct Points {
    u: vec4f,
    v: vec4f,
    // The separation along the normal. `FAR` marks an absent point.
    height: vec4f,
}

struct Candidates {
    first: Points,
    second: Points,
    third: Points,
}

// A point as (u, v, height), and its score.
struct Pick {
    point: vec3f,
    score: f32,
}

// Keeps the deepest point, the one furthest from it, and the two that add the most area. A point
// that is within `slack` of what the earlier ones span is left out.
fn reduce_to_four(c: Candidates, margin: f32, slack: f32) -> Points {
    let weights = mat3x4f(weight(c.first, margin), weight(c.second, margin), weight(c.third, margin));
    let a = pick(c, weights, depth_score(c.first), depth_score(c.second), depth_score(c.third), -FAR);
    let b = pick(
        c,
        weights,
        squared_distance(c.first, a),
        squared_distance(c.second, a),
        squared_distance(c.third, a),
        slack * slack,
    );
    let min_area = slack * distance(a.xy, b.xy);
    let apex = pick(
        c,
        weights,
        abs(signed_area(c.first, a, b)),
        abs(signed_area(c.second, a, b)),
        abs(signed_area(c.third, a, b)),
        min_area,
    );
    let fourth = pick(
        c,
        weights,
        added_area(c.first, a, b, apex),
        added_area(c.second, a, b, apex),
        added_area(c.third, a, b, apex),
        min_area,
    );
    let kept = transpose(mat4x3f(a, b, apex, fourth));
    let present = vec4(true, true, b.z < FAR, b.z < FAR && apex.z < FAR);
    return Points(kept[0], kept[1], select(vec4f(FAR), kept[2], present));
}

// Touching points count for more than speculative ones, and those past the margin for nothing.
fn weight(p: Points, margin: f32) -> vec4f {
    return select(
        vec4f(),
        clamp(2.0 - p.height / GRAZING_OVERLAP, vec4f(0.01), vec4f(1.0)),
        p.height < vec4f(margin),
    );
}

// The penetration, with a slight slope that breaks the tie between the points of a flat contact.
fn depth_score(p: Points) -> vec4f {
    return 0.0016 * p.u + 0.0012 * p.v - p.height;
}

// The squared distance from `a`, across the normal.
fn squared_distance(p: Points, a: vec3f) -> vec4f {
    return (p.u - a.x) * (p.u - a.x) + (p.v - a.y) * (p.v - a.y);
}

// Twice the signed area of the triangle that each point forms with `a` and `b`.
fn signed_area(p: Points, a: vec3f, b: vec3f) -> vec4f {
    return (b.x - a.x) * (p.v - a.y) - (b.y - a.y) * (p.u - a.x);
}

// Twice the area that each point would add to the triangle (a, b, c).
fn added_area(p: Points, a: vec3f, b: vec3f, c: vec3f) -> vec4f {
    let outward = -sign_nonzero((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
    return max(
        max(outward * signed_area(p, a, b), outward * signed_area(p, b, c)),
        outward * signed_area(p, c, a),
    );
}

// The candidate with the best weighted score, as (u, v, height). It is absent if no score exceeds
// `min_score`.
fn pick(c: Candidates, weights: mat3x4f, first: vec4f, second: vec4f, third: vec4f, min_score: f32) -> vec3f {
    var best = Pick(vec3f(0.0, 0.0, FAR), -FAR);
    best = best_of(best, c.first, weights[0], first, min_score);
    best = best_of(best, c.second, weights[1], second, min_score);
    return best_of(best, c.third, weights[2], third, min_score).point;
}

// The best of `so_far` and four more candidates.
fn best_of(so_far: Pick, p: Points, weights: vec4f, scores: vec4f, min_score: f32) -> Pick {
    let weighted = select(scores, scores * weights, scores > vec4f());
    let s = select(vec4f(-FAR), weighted, (weights > vec4f()) & (scores > vec4f(min_score)));
    var best = better(so_far, Pick(vec3f(p.u.x, p.v.x, p.height.x), s.x));
    best = better(best, Pick(vec3f(p.u.y, p.v.y, p.height.y), s.y));
    best = better(best, Pick(vec3f(p.u.z, p.v.z, p.height.z), s.z));
    return better(best, Pick(vec3f(p.u.w, p.v.w, p.height.w), s.w));
}

// A later point must be clearly better, so that rounding does not choose between mirror images.
fn better(first: Pick, second: Pick) -> Pick {
    let wins = second.score > first.score + 1e-3 * abs(second.score);
    return Pick(select(first.point, second.point, wins), select(first.score, second.score, wins));
}
