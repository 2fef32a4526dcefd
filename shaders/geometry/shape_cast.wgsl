// Moves a convex solid against a collider, by conservative advancement (Mirtich 1996): in each round
// it goes on for as long as the gap is sure to last. All is in the collider's axes, and measured from
// where the solid's centre starts.

#import geometry/gjk
#import geometry/pieces

struct Motion {
    travel: vec3f,
    turn: vec3f,
    // From what it turns about to its centre.
    arm: vec3f,
}

// A cast hits only if the gap falls to `deep`, or from the start falls any further than it is.
// It then reports where the gap was `touch`.
struct CastOptions {
    touch: f32,
    deep: f32,
    flags: u32,
}

struct Stop {
    // The share of the motion until it touched, and until it was deep. FAR for a miss.
    touched: f32,
    sunk: f32,
    gap: Gap,
}

// `origin` is the solid's centre, from the collider's.
fn cast_solid(solid: Solid, collider: Collider, origin: vec3f, motion: Motion, goals: CastOptions, limit: f32) -> Stop {
    let swing = min(length(motion.turn), 2.0) * (length(motion.arm) + length(solid.half));
    var walk = pieces_near(collider, origin, motion.travel, extent_of(solid) + (swing + max(goals.touch, 0.0)));
    var first = Stop(FAR, FAR, Gap());
    loop {
        let index = next_piece(&walk, collider, min(limit, first.sunk), WHOLE);
        if index == NONE {
            break;
        }
        let piece = piece_of(collider, index, origin);
        if (has(goals.flags, CAST_HITS_BACK_FACES) || !faces_away(piece)) && !skims(solid, piece, motion, goals.deep) {
            let stop = advance(solid, piece, motion, goals, min(limit, first.sunk));
            if stop.sunk < first.sunk {
                first = stop;
            }
        }
    }
    return first;
}

// What glides along a triangle's plane must not catch on its edges.
fn skims(solid: Solid, piece: Solid, motion: Motion, deep: f32) -> bool {
    if piece.geometry_offset != TRIANGLE || any(motion.turn != vec3f()) {
        return false;
    }
    let normal = first_guess(solid, piece);
    var summit = foot_of(solid);
    let width = dot(normal, piece.axes[0] - support(solid, normal, &summit)) - solid.radius;
    return width > deep - GRAZING_OVERLAP && dot(normal, motion.travel) <= 1e-5 * length(motion.travel);
}

fn advance(start: Solid, piece: Solid, motion: Motion, goals: CastOptions, limit: f32) -> Stop {
    var solid = start;
    var stop = Stop(FAR, FAR, Gap());
    var normal = first_guess(start, piece);
    var goal = goals.touch;
    var deep = goals.deep;
    var t = 0.0;
    var arm = motion.arm;
    let curving = length(motion.turn) * length(cross(motion.turn, arm));
    for (var round = 0u; round < MAX_GJK_ITERATIONS; round++) {
        let gap = gap_between(solid, piece, normal, FAR, CAST_TOLERANCE);
        normal = gap.normal;
        if round == 0u {
            if gap.width < -CAST_TOLERANCE && !has(goals.flags, CAST_HITS_FROM_INSIDE) {
                return stop;
            }
            deep = min(deep, gap.width - 2.0 * CAST_TOLERANCE);
        }
        if stop.touched == FAR {
            stop.gap = gap;
            if gap.width - goal < CAST_TOLERANCE {
                stop.touched = t;
                goal = deep;
            }
        }
        if gap.width - deep < CAST_TOLERANCE {
            break;
        }
        // In a time δ the gap shrinks by at most closing · δ + curving · δ² / 2. A spin that skims along
        // could use up the rounds, so the last third go by its centre alone.
        let swing = select(0.0, length(cross(motion.turn, normal)) * length(start.half), 3u * round < 2u * MAX_GJK_ITERATIONS);
        let closing = dot(motion.travel + cross(motion.turn, arm), normal) + swing;
        let room = gap.width - goal;
        let pace = 0.5 * (closing + sqrt(closing * closing + 2.0 * curving * room));
        if pace * (limit - t) < room {
            return stop;
        }
        t += room / pace;
        let turn = quat_from_angles(motion.turn * t);
        arm = rotate(turn, motion.arm);
        solid.center = motion.travel * t + (arm - motion.arm);
        solid.axes = matrix_from_quat(turn) * start.axes;
    }
    return Stop(min(stop.touched, t), t, stop.gap);
}
