// Works out each character's move, and gives its body the velocity for it. It gets out of what it overlaps,
// sweeps and slides in legs, and last rides its platform. A second run changes nothing.

#import links/character/slide
#import query/search

// What a leg is for.
const SLIDING = 0u;
const LIFTING = 1u;
const STEPPING = 2u;
const RIDING = 3u;
const GLIDING = 4u;
const DONE = 5u;

struct Walker {
    // Its capsule, where it started.
    query: Query,
    travel: vec3f,
    // The share of its wish that it has yet to follow.
    left: f32,
    phase: u32,
    planes: Planes,
    // The normal of the one that it can walk on, or zero.
    ground: vec3f,
    // How high it lifts itself for a step, or −1 once a step has failed.
    lift: f32,
    platform: u32,
    // What is left of its ride.
    drift: vec3f,
    flags: u32,
}

var<private> own: Character;
var<private> walker: Walker;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.character_count) {
        return;
    }
    own = characters[i];
    character_moves[i] = CharacterMove();
    character_moves[i].colliders = vec4u(NONE);
    if own.serial == 0u || has(bodies[own.body].flags, BODY_LOST) {
        return;
    }
    walker = Walker(capsule_of(own.body), vec3f(), 1.0, SLIDING, Planes(), vec3f(), 0.0, NONE, vec3f(), 0u);
    recover();
    let recovered = walker.travel;
    var walked = recovered;
    for (var leg = 0u; leg < MAX_SLIDE_ITERATIONS + GLIDING_LEGS && walker.phase != DONE; leg++) {
        walker.phase = select(walker.phase, max(walker.phase, RIDING), leg + 1u == MAX_SLIDE_ITERATIONS);
        if walker.phase == RIDING {
            walked = walker.travel;
            walker.drift = ride();
            walker.planes = Planes();
            walker.phase = GLIDING;
        }
        take_leg(i, leg);
    }
    let rests = all(own.desired_move == vec3f()) && walker.platform != NONE;
    character_moves[i].travel = walker.travel;
    character_moves[i].platform_delta = walker.travel - walked;
    character_moves[i].blocked_move = own.desired_move - (walked - recovered);
    character_moves[i].flags = walker.flags | select(0u, CHARACTER_GROUNDED, rests);
    states[own.body].velocity = walker.travel / params.timestep;
    states[own.body].angular_velocity = vec3f();
    // It wakes what it pushes, even when that keeps it from moving.
    states[own.body].flags |= select(0u, STATE_EDITED, own.push_force > 0.0 && has(walker.flags, CHARACTER_HIT_SIDES));
}

fn capsule_of(body: u32) -> Query {
    let capsule = colliders[bodies[body].first_collider];
    var query = query_from(body, bodies[body].flags);
    query.origin = states[body].position;
    query.half = capsule.half;
    query.radius = capsule.radius;
    return query;
}

fn where_it_is() -> Query {
    var query = walker.query;
    query.origin += walker.travel;
    return query;
}

// Takes the shortest way out of the deepest overlap, a few times over, and notes what it stands on.
// A dynamic body moves it only from below, and of two characters each goes half the way.
fn recover() {
    for (var round = 0u; round < 4u; round++) {
        let query = where_it_is();
        var way_out = vec3f();
        var nearest = FAR;
        var walk = colliders_near(query, 2.0 * own.skin);
        loop {
            let index = next_collider(&walk, query, 1.0);
            if index == NONE {
                break;
            }
            let met = encounter(index, query);
            let gap = least_gap(met, 2.0 * own.skin);
            var normal = -rotate(met.rotation, gap.normal);
            let flags = bodies[met.collider.body].flags;
            // Two on one vertical line would both go the same way.
            if has(flags, BODY_CHARACTER) && abs(normal.y) < 0.7 && distance(states[met.collider.body].position.xz, query.origin.xz) < 1e-4 {
                normal = vec3f(select(-1.0, 1.0, own.body > met.collider.body), 0.0, 0.0);
            }
            let is_below = gap.width < FAR && normal.y >= min(own.min_slope_normal_y, 0.7);
            if is_below && gap.width < nearest && round == 0u {
                nearest = gap.width;
                walker.platform = met.collider.body;
            }
            let depth = (own.skin - gap.width) * select(1.0, select(0.0, 0.5, round == 0u), has(flags, BODY_CHARACTER));
            if depth > max(length(way_out), 0.02 * own.skin + 4.0 * CAST_TOLERANCE) && (is_below || !has(flags, BODY_DYNAMIC)) {
                way_out = normal * depth;
            }
        }
        walker.travel += way_out;
        if all(way_out == vec3f()) {
            return;
        }
    }
}

// How the point of the platform under it moves in this step.
fn ride() -> vec3f {
    let body = walker.platform;
    if body == NONE || has(bodies[body].flags, BODY_CHARACTER) {
        return vec3f();
    }
    let feet = walker.travel - UP * (walker.query.half.y + walker.query.radius);
    return motion_of(body, feet);
}

// The same for a point of any body but a character. The point is measured from where the walker started.
fn motion_of(body: u32, point: vec3f) -> vec3f {
    let arm = (walker.query.origin - states[body].position) + point - rotate(states[body].rotation, bodies[body].center);
    return states[body].velocity * params.timestep + (rotate(quat_from_small_angles(states[body].angular_velocity * params.timestep), arm) - arm);
}

// How far a leg gets. During a ride, what is in the way may be riding too.
fn room_before(hit: Hit, direction: vec3f) -> f32 {
    let body = colliders[hit.collider].body;
    if has(bodies[body].flags, BODY_CHARACTER) {
        return select(0.5 * hit.distance, FAR, walker.phase == GLIDING);
    } else if walker.phase == GLIDING {
        return hit.distance + max(dot(motion_of(body, hit.point - walker.query.origin), hit.normal) / min(dot(direction, hit.normal), -1e-6), 0.0);
    }
    return hit.distance;
}

// The way of a leg, and the share of the wish that it uses up. A leg along a surface is short, so that it
// follows a curve as it would in many small steps.
fn plan_leg(leg: u32) -> vec4f {
    if walker.phase == GLIDING {
        return vec4f(slid(walker.drift, walker.planes), 0.0);
    } else if walker.phase == LIFTING {
        return vec4f(UP * walker.lift, 0.0);
    }
    let way = select(way_among(own.desired_move, walker.planes, walker.ground), flat_part(own.desired_move), walker.phase == STEPPING);
    let is_free = walker.phase == SLIDING && all(walker.planes[0] == vec3f());
    let share = select(share_of_leg(way, leg), walker.left, is_free);
    return vec4f(way * share, share);
}

fn share_of_leg(way: vec3f, leg: u32) -> f32 {
    let least = walker.left / f32(max((MAX_SLIDE_ITERATIONS - leg) / 4u, 1u));
    return min(max(LEG_SHARE * walker.query.radius / max(length(way), 1e-9), least), walker.left);
}

fn take_leg(i: u32, leg: u32) {
    let plan = plan_leg(leg);
    let span = length(plan.xyz);
    var query = where_it_is();
    query.direction = plan.xyz / max(span, 1e-20);
    // Another character may be coming as fast, so each takes half the room.
    query.distance = 2.0 * span + 4.0 * CAST_TOLERANCE;
    query.ignored_platform = select(NONE, walker.platform, walker.phase == GLIDING);
    var hit = no_hit();
    if span > 1e-7 {
        hit = first_in_way(query, CastOptions(own.skin, own.skin, CAST_HITS_FROM_INSIDE));
    }
    var reached = span;
    if hit.collider != NONE {
        reached = min(room_before(hit, query.direction), span);
    }
    walker.travel += query.direction * reached;
    walker.left -= plan.w * select(1.0, reached / max(span, 1e-20), reached < span);
    if walker.phase == GLIDING {
        walker.drift *= 1.0 - reached / max(span, 1e-20);
        walker.planes = with_plane(walker.planes, hit.normal);
        walker.phase = select(DONE, GLIDING, reached < span);
        return;
    } else if reached > 4.0 * CAST_TOLERANCE || reached == span {
        walker.planes = Planes();
        walker.ground = vec3f();
    }
    if reached < span {
        note(i, hit);
    }
    let is_spent = walker.left < 1e-6 || (span <= 1e-7 && walker.phase == SLIDING);
    if walker.phase == SLIDING && reached < span {
        meet(hit, leg);
    } else if walker.phase == LIFTING && reached == span {
        walker.phase = STEPPING;
    } else if walker.phase != SLIDING && (walker.phase == LIFTING || reached == 0.0) {
        // There is no room on the step, which is then a wall.
        walker.travel -= UP * select(walker.lift, reached, walker.phase == LIFTING);
        walker.lift = -1.0;
        walker.phase = SLIDING;
    } else {
        walker.phase = select(SLIDING, RIDING, is_spent);
    }
}

fn meet(hit: Hit, leg: u32) {
    let rise = rise_of_step(hit);
    let inward = -dot(own.desired_move.xz, hit.normal.xz) / max(length(hit.normal.xz), 1e-6);
    let is_ground = hit.normal.y >= own.min_slope_normal_y || rise < FAR;
    walker.flags |= select(0u, CHARACTER_GROUNDED, is_ground);
    if rise < FAR && inward > 0.0 && walker.lift >= 0.0 {
        // As high as its round end must be to clear the edge after the next leg.
        let reach = walker.query.radius + own.skin;
        let aside = max(reach * length(hit.normal.xz) - inward * share_of_leg(flat_part(own.desired_move), leg + 2u), 0.0);
        walker.lift = max(rise - reach + sqrt(reach * reach - min(aside * aside, reach * reach)), 0.0) + 4.0 * CAST_TOLERANCE;
        walker.phase = LIFTING;
        return;
    }
    walker.ground = select(walker.ground, hit.normal, is_ground && hit.normal.y > 0.05);
    walker.planes = with_plane(walker.planes, hit.normal);
    if hit.normal.y > 0.01 && hit.normal.y < own.min_slope_normal_y {
        walker.planes = with_plane(walker.planes, normalize(flat_part(hit.normal)));
    }
}

// How high over its feet the ground is just past a hit, or FAR unless that is the edge of a step.
fn rise_of_step(hit: Hit) -> f32 {
    if hit.normal.y > COS_COPLANAR || hit.normal.y < -0.01 || has(bodies[colliders[hit.collider].body].flags, BODY_CHARACTER) {
        return FAR;
    }
    var query = where_it_is();
    let feet = query.origin.y - (query.half.y + query.radius + own.skin);
    query.origin = flat_part(hit.point - normalize(flat_part(hit.normal)) * STEP_PROBE) + UP * (feet + own.step_offset + 0.1 * STEP_PROBE);
    let met = encounter(hit.collider, query);
    let top = cast_ray(met.collider, met.origin, rotate(conjugate(met.rotation), -UP), own.step_offset + STEP_PROBE);
    let normal = rotate(met.rotation, top.normal);
    let height = query.origin.y - top.travel;
    let is_edge = normal.y >= own.min_slope_normal_y && dot(normal, hit.normal) < COS_ALIGNED && height > hit.point.y - STEP_PROBE;
    return select(FAR, height - feet, top.travel < FAR && is_edge);
}

fn note(i: u32, hit: Hit) {
    walker.flags |= select(select(CHARACTER_HIT_SIDES, CHARACTER_HIT_ABOVE, hit.normal.y < -0.5), CHARACTER_HIT_BELOW, hit.normal.y >= min(own.min_slope_normal_y, 0.7));
    for (var k = 0u; k < 4u && character_moves[i].colliders[k] != hit.collider; k++) {
        if character_moves[i].colliders[k] == NONE {
            let is_it = vec4u(k) == vec4u(0u, 1u, 2u, 3u);
            character_moves[i].colliders = select(character_moves[i].colliders, vec4u(hit.collider), is_it);
            character_moves[i].bodies = select(character_moves[i].bodies, vec4u(colliders[hit.collider].body), is_it);
            character_moves[i].normals[k] = vec4f(hit.normal, 0.0);
            character_moves[i].points[k] = vec4f(hit.point - walker.query.origin, 0.0);
            return;
        }
    }
}
