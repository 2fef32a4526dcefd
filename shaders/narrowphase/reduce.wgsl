// Keeps the four contact points that matter most, out of twelve.

// Four candidates over a face. Those that are absent have a height of FAR.
struct Points {
    u: vec4f,
    v: vec4f,
    height: vec4f,
}

struct Candidates {
    first: Points,
    second: Points,
    third: Points,
}

// A point as (u, v, height), and how good it is.
struct Pick {
    point: vec3f,
    score: f32,
}

// The deepest point, the farthest from it, and the two that add the most area.
fn keep_four(c: Candidates, margin: f32, slack: f32) -> Points {
    let weights = mat3x4f(weight(c.first, margin), weight(c.second, margin), weight(c.third, margin));
    let a = pick(c, weights, depth(c.first), depth(c.second), depth(c.third), -FAR);
    let b = pick(c, weights, reach(c.first, a), reach(c.second, a), reach(c.third, a), slack * slack);
    let least_area = slack * distance(a.xy, b.xy);
    let apex = pick(c, weights, abs(area(c.first, a, b)), abs(area(c.second, a, b)), abs(area(c.third, a, b)), least_area);
    let fourth = pick(c, weights, beyond(c.first, a, b, apex), beyond(c.second, a, b, apex), beyond(c.third, a, b, apex), least_area);
    let kept = transpose(mat4x3f(a, b, apex, fourth));
    let present = vec4(true, true, b.z < FAR, b.z < FAR && apex.z < FAR);
    return Points(kept[0], kept[1], select(vec4f(FAR), kept[2], present));
}

// Points that touch count for more than speculative ones, and those past the margin for nothing.
fn weight(p: Points, margin: f32) -> vec4f {
    return select(vec4f(), clamp(2.0 - p.height / GRAZING_OVERLAP, vec4f(0.01), vec4f(1.0)), p.height < vec4f(margin));
}

// The slight lean settles which point of a flat contact comes first.
fn depth(p: Points) -> vec4f {
    return 0.0016 * p.u + 0.0012 * p.v - p.height;
}

fn reach(p: Points, a: vec3f) -> vec4f {
    return (p.u - a.x) * (p.u - a.x) + (p.v - a.y) * (p.v - a.y);
}

// Twice the signed area of (a, b, p).
fn area(p: Points, a: vec3f, b: vec3f) -> vec4f {
    return (b.x - a.x) * (p.v - a.y) - (b.y - a.y) * (p.u - a.x);
}

// Twice the area that p would add to the triangle (a, b, c).
fn beyond(p: Points, a: vec3f, b: vec3f, c: vec3f) -> vec4f {
    let outward = -sign_nonzero((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
    return max(max(outward * area(p, a, b), outward * area(p, b, c)), outward * area(p, c, a));
}

// The candidate with the best weighted score, if any scores over `least`.
fn pick(c: Candidates, weights: mat3x4f, first: vec4f, second: vec4f, third: vec4f, least: f32) -> vec3f {
    var best = Pick(vec3f(0.0, 0.0, FAR), -FAR);
    best = best_of(best, c.first, weights[0], first, least);
    best = best_of(best, c.second, weights[1], second, least);
    return best_of(best, c.third, weights[2], third, least).point;
}

fn best_of(so_far: Pick, p: Points, weights: vec4f, scores: vec4f, least: f32) -> Pick {
    let weighted = select(scores, scores * weights, scores > vec4f());
    let s = select(vec4f(-FAR), weighted, (weights > vec4f()) & (scores > vec4f(least)));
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
