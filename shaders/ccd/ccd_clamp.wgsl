// Cuts a continuous body's progress short at its first impact. It keeps its velocities.
// Round 0 only keeps contacts from taking it out of its bounds, beyond which no pairs have been looked for.

#import broadphase/manifold_slots
#import common/math
#import ccd/path_margin

var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read> pairs: array<Pair>;
var<storage, read> sides: array<Entry>;
var<storage, read> side_starts: array<u32>;
var<storage, read> impacts: array<Impact>;
var<storage, read_write> progress: array<Progress>;
var<storage, read_write> manifolds: array<Manifold>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, params.body_count) || !has(bodies[i].flags, CONTINUOUS) {
        return;
    }
    var first = Impact(vec3f(), share_within_bounds(i));
    if call.round > 0u {
        first = first_impact(i);
    }
    if call.round == IMPACT_ROUNDS {
        cross_triggers(i, first.share);
    }
    if first.share < 1.0 {
        progress[i].translation = progress[i].translation * first.share + first.ride;
        progress[i].turn *= first.share;
        progress[i].rotation = normalize(multiply(rotation_by(progress[i].turn), states[i].rotation));
    }
}

fn share_within_bounds(i: u32) -> f32 {
    let moved = progress[i].translation;
    let room = max(states[i].velocity * sides_of(moved) * params.timestep, vec3f()) + (0.5 * MARGIN + leeway_of(bodies[i]));
    return select(1.0, min3(room / max(abs(moved), room)), progress[i].is_held != 0u && any(abs(moved) > room));
}

fn first_impact(i: u32) -> Impact {
    var first = Impact(vec3f(), FAR);
    for (var k = side_starts[i]; k < side_starts[i + 1u]; k++) {
        let impact = impacts[sides[k].value / 2u];
        if impact.share >= 0.0 && impact.share < first.share {
            first = impact;
        }
    }
    return first;
}

fn cross_triggers(i: u32, share: f32) {
    for (var k = side_starts[i]; k < side_starts[i + 1u]; k++) {
        let index = sides[k].value / 2u;
        if impacts[index].share < 0.0 && -1.0 - impacts[index].share <= share {
            manifolds[slot_of(index)].flags |= TRIGGERED;
        }
    }
}
