// Moves a convex solid against a collider, by conservative advancement (Mirtich 1996): in each round
// it goes on for as long as the gap is sure to last. All is in the collider's axes, and measured from
// where the solid's centre starts.

#import geometry/gap
#import geometry/pieces

struct Motion {
    travel: vec3f,
    turn: vec3f,
    // From what it turns about to its centre.
    arm: vec3f,
}

// A cast hits only if the gap falls to `deep`, or from the start falls any further than it is.
// It then reports where the gap was `touch`.
struct Goals {
    touch: f32,
    deep: f32,
    // Whether a piece that it starts within counts.
    from_within: bool,
}

struct Stop {
    // The share of the motion until it touched, and until it was deep. FAR for a miss.
    touched: f32,
    sunk: f32,
    gap: Gap,
}

// `origin` is the solid's centre, from the collider's.
fn cast_solid(solid: Solid, collider: Collider, origin: vec3f, motion: Motion, goals: Goals, limit: f32) -> Stop {
    let swing = min(length(motion.turn), 2.0) * (length(motion.arm) + length(solid.half));
    var walk = pieces_near(collider, origin, motion.travel, extent_of(solid) + (swing + max(goals.touch, 0.0)));
    var first = Stop(FAR, FAR, Gap());
    loop {
        let index = next_piece(&walk, collider, min(limit, first.sunk), WHOLE);
        if index == NONE {
            break;
        }
        let piece = piece_of(collider, index, origin);
        if !faces_away(piece) {
            let stop = advance(solid, piece, motion, goals, min(limit, first.sunk));
            if stop.sunk < first.sunk {
                first = stop;
            }
        }
    }
    return first;
}

fn advance(start: Solid, piece: Solid, motion: Motion, goals: Goals, limit: f32) -> Stop {
    var solid = start;
    var stop = Stop(FAR, FAR, Gap());
    var normal = first_guess(start, piece);
    var goal = goals.touch;
    var deep = goals.deep;
    var t = 0.0;
    for (var round = 0u; round < MOST_ROUNDS; round++) {
        let gap = gap_between(solid, piece, normal, FAR, CAST_TOLERANCE);
        normal = gap.normal;
        if round == 0u {
            if gap.width < -CAST_TOLERANCE && !goals.from_within {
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
        // A spin that skims along could use up the rounds, so the last third go by the travel alone.
        let swing = length(cross(motion.turn, normal)) * (length(motion.arm) + length(start.half));
        let closing = dot(motion.travel, normal) + select(0.0, swing, 3u * round < 2u * MOST_ROUNDS);
        if closing * (limit - t) < gap.width - goal {
            return stop;
        }
        t += (gap.width - goal) / closing;
        let turn = rotation_by(motion.turn * t);
        solid.center = motion.travel * t + (rotate(turn, motion.arm) - motion.arm);
        solid.axes = axes_of(turn) * start.axes;
    }
    return Stop(min(stop.touched, t), t, stop.gap);
}
