// The kinematic character controller. For each character, it
//
// 1. pushes the capsule out of whatever it overlaps,
// 2. follows the desired move by collide and slide, climbing stairs on the way, and
// 3. follows the motion of the platform under it, again by collide and slide.
//
// Steps 2 and 3 are one loop over a state machine, with one shape cast in each iteration.
//
// The pass gives the body the velocity for the move, and `finalize_links` moves it. So running the
// pass twice changes nothing, and a step can be redone.
//
// Several tests compare a normal's y with 0.7, which means within about 45° of straight up.

#import links/character/slide
#import query/search

// The phases of the state machine. Their order matters: walking comes before the platform.

// Follows the desired move, along any planes that the capsule touches.
const PHASE_SLIDE = 0u;
// Rises in front of a stair.
const PHASE_STAIR_UP = 1u;
// Moves horizontally over the stair's edge.
const PHASE_STAIR_FORWARD = 2u;
// The walk has ended, and the platform's motion is still to be computed.
const PHASE_PLATFORM_START = 3u;
// Follows the platform's motion.
const PHASE_PLATFORM_SLIDE = 4u;
const PHASE_DONE = 5u;

// The state of one character's move.
struct Mover {
    // The capsule, at its position before the move.
    capsule: Query,
    // The displacement so far.
    translation: vec3f,
    // The fraction of the desired move that is still to be made.
    remaining: f32,
    phase: u32,
    // The planes that the capsule has hit since it last made progress.
    planes: Planes,
    // The normal of the walkable plane among them, or zero.
    ground_normal: vec3f,
    // How far to rise for the current stair, or −1 once climbing a stair has failed.
    stair_lift: f32,
    // The body that the character stands on, or NONE.
    platform: u32,
    // The part of the platform's motion that is still to be made.
    platform_move: vec3f,
    // The CHARACTER_ flags of the hits so far.
    flags: u32,
}

var<private> character: Character;
var<private> mover: Mover;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.character_count) {
        return;
    }
    character = characters[i];
    character_moves[i] = CharacterMove();
    character_moves[i].colliders = vec4u(NONE);
    if !is_live(character) {
        return;
    }
    let capsule = capsule_query(character.body);
    mover = Mover(capsule, vec3f(), 1.0, PHASE_SLIDE, Planes(), vec3f(), 0.0, NONE, vec3f(), 0u);
    depenetrate();
    let walk_start = mover.translation;
    var walk_end = walk_start;
    for (
        var iteration = 0u;
        iteration < MAX_SLIDE_ITERATIONS + PLATFORM_SLIDE_ITERATIONS && mover.phase != PHASE_DONE;
        iteration++
    ) {
        // End a walk that has used up its iterations, so that the platform still gets some.
        let must_end_walk = iteration + 1u == MAX_SLIDE_ITERATIONS;
        mover.phase = select(mover.phase, max(mover.phase, PHASE_PLATFORM_START), must_end_walk);
        if mover.phase == PHASE_PLATFORM_START {
            walk_end = mover.translation;
            mover.platform_move = platform_displacement();
            mover.planes = Planes();
            mover.phase = PHASE_PLATFORM_SLIDE;
        }
        cast_and_advance(i, iteration);
    }
    // A character that stands still hits nothing, but is grounded all the same.
    let is_standing = all(character.desired_move == vec3f()) && mover.platform != NONE;
    character_moves[i].translation = mover.translation;
    character_moves[i].platform_delta = mover.translation - walk_end;
    character_moves[i].blocked_move = character.desired_move - (walk_end - walk_start);
    character_moves[i].flags = mover.flags | select(0u, CHARACTER_GROUNDED, is_standing);
}

// A kernel of its own, because in `main` other characters read these states.
@compute @workgroup_size(WORKGROUP)
fn set_velocities(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.character_count) || !is_live(characters[i]) {
        return;
    }
    let body = characters[i].body;
    states[body].velocity = character_moves[i].translation / params.timestep;
    states[body].angular_velocity = vec3f();
    // Counting as edited wakes the body that the character pushes, even if that body blocks it
    // fully.
    let pushes = characters[i].push_force > 0.0 && has(character_moves[i].flags, CHARACTER_HIT_SIDES);
    states[body].flags |= select(0u, STATE_EDITED, pushes);
}

fn is_live(slot: Character) -> bool {
    return slot.serial != 0u && !has(bodies[slot.body].flags, BODY_LOST);
}

fn capsule_query(body: u32) -> Query {
    let capsule = colliders[bodies[body].first_collider];
    var query = query_for_body(body, bodies[body].flags);
    query.origin = states[body].position;
    query.half_extents = capsule.half_extents;
    query.radius = capsule.radius;
    return query;
}

// The capsule, displaced by the move so far.
fn current_capsule() -> Query {
    var query = mover.capsule;
    query.origin += mover.translation;
    return query;
}

// Pushes the capsule out of its deepest overlap, up to four times, until it is a skin's width from
// everything. The first attempt also finds the platform: the nearest body below, within two skins.
fn depenetrate() {
    for (var attempt = 0u; attempt < 4u; attempt++) {
        let query = current_capsule();
        var correction = vec3f();
        var platform_distance = FAR;
        var traversal = begin_query(query, 2.0 * character.skin);
        loop {
            let index = next_collider(&traversal, query, 1.0);
            if index == NONE {
                break;
            }
            let obstacle = load_candidate(index, query);
            let gap = min_separation(obstacle, 2.0 * character.skin);
            var normal = -rotate(obstacle.rotation, gap.normal);
            let flags = bodies[obstacle.collider.body].flags;
            // Two characters on one vertical line would both go the same way, so their indices
            // decide.
            if has(flags, BODY_CHARACTER)
                && abs(normal.y) < 0.7
                && distance(states[obstacle.collider.body].position.xz, query.origin.xz) < 1e-4 {
                normal = vec3f(select(-1.0, 1.0, character.body > obstacle.collider.body), 0.0, 0.0);
            }
            let is_below = gap.distance < FAR && normal.y >= min(character.min_slope_normal_y, 0.7);
            if is_below && gap.distance < platform_distance && attempt == 0u {
                platform_distance = gap.distance;
                mover.platform = obstacle.collider.body;
            }
            // Of two characters, each goes half the way, and only once.
            let depth = (character.skin - gap.distance)
                * select(1.0, select(0.0, 0.5, attempt == 0u), has(flags, BODY_CHARACTER));
            // Overlaps within the casts' tolerance are left alone. A dynamic body pushes only from
            // below.
            if depth > max(length(correction), 0.02 * character.skin + 4.0 * CAST_TOLERANCE)
                && (is_below || !has(flags, BODY_DYNAMIC)) {
                correction = normal * depth;
            }
        }
        mover.translation += correction;
        if all(correction == vec3f()) {
            return;
        }
    }
}

// How far the platform moves in this step, at the character's feet. Characters do not carry each
// other.
fn platform_displacement() -> vec3f {
    let body = mover.platform;
    if body == NONE || has(bodies[body].flags, BODY_CHARACTER) {
        return vec3f();
    }
    let feet = mover.translation - UP * (mover.capsule.half_extents.y + mover.capsule.radius);
    return point_displacement(body, feet);
}

// How far a point of a body moves in this step. `point` is relative to the capsule's position
// before the move. The body must not be a character, whose velocity is still that of the last step.
fn point_displacement(body: u32, point: vec3f) -> vec3f {
    let arm = (mover.capsule.origin - states[body].position) + point
        - rotate(states[body].rotation, bodies[body].center_of_mass);
    let translation = states[body].velocity * params.timestep;
    let rotation = quat_from_small_angles(states[body].angular_velocity * params.timestep);
    return translation + (rotate(rotation, arm) - arm);
}

// How far the capsule may advance toward a hit.
fn free_distance(hit: Hit, direction: vec3f) -> f32 {
    let body = colliders[hit.collider].body;
    if has(bodies[body].flags, BODY_CHARACTER) {
        // Another character may be approaching as fast, so each takes half the gap. On a platform,
        // the other is taken to ride along.
        return select(0.5 * hit.distance, FAR, mover.phase == PHASE_PLATFORM_SLIDE);
    } else if mover.phase == PHASE_PLATFORM_SLIDE {
        // The obstacle may be riding the platform too, so add the distance by which it recedes.
        let approach = dot(point_displacement(body, hit.point - mover.capsule.origin), hit.normal);
        return hit.distance + max(approach / min(dot(direction, hit.normal), -1e-6), 0.0);
    }
    return hit.distance;
}

// The displacement that an iteration attempts (xyz), and the fraction of the desired move that it
// uses up (w).
fn plan_iteration(iteration: u32) -> vec4f {
    if mover.phase == PHASE_PLATFORM_SLIDE {
        return vec4f(clip_move(mover.platform_move, mover.planes), 0.0);
    } else if mover.phase == PHASE_STAIR_UP {
        return vec4f(UP * mover.stair_lift, 0.0);
    }
    let full_move = select(
        clip_walk(character.desired_move, mover.planes, mover.ground_normal),
        horizontal(character.desired_move),
        mover.phase == PHASE_STAIR_FORWARD,
    );
    let is_unobstructed = mover.phase == PHASE_SLIDE && all(mover.planes[0] == vec3f());
    let fraction = select(slide_fraction(full_move, iteration), mover.remaining, is_unobstructed);
    return vec4f(full_move * fraction, fraction);
}

// The fraction of `full_move` to make in one iteration along a surface. A slide is short, so that
// the character follows a curved surface as it would in many small steps. It is longer if the move
// would otherwise not end within the iterations that are left.
fn slide_fraction(full_move: vec3f, iteration: u32) -> f32 {
    let min_fraction = mover.remaining / f32(max((MAX_SLIDE_ITERATIONS - iteration) / 4u, 1u));
    let fraction = SLIDE_LENGTH_FRACTION * mover.capsule.radius / max(length(full_move), 1e-9);
    return min(max(fraction, min_fraction), mover.remaining);
}

// One iteration: casts the capsule, advances it as far as it can go, and picks the next phase.
fn cast_and_advance(i: u32, iteration: u32) {
    let plan = plan_iteration(iteration);
    let planned = length(plan.xyz);
    var query = current_capsule();
    query.direction = plan.xyz / max(planned, 1e-20);
    // The cast is twice as long as the move, as only half the gap to another character is free.
    query.distance = 2.0 * planned + 4.0 * CAST_TOLERANCE;
    query.ignored_platform = select(NONE, mover.platform, mover.phase == PHASE_PLATFORM_SLIDE);
    var hit = no_hit();
    if planned > 1e-7 {
        hit = closest_shape_hit(query, CastOptions(character.skin, character.skin, CAST_HITS_FROM_INSIDE));
    }
    var advanced = planned;
    if hit.collider != NONE {
        advanced = min(free_distance(hit, query.direction), planned);
    }
    mover.translation += query.direction * advanced;
    mover.remaining -= plan.w * select(1.0, advanced / max(planned, 1e-20), advanced < planned);
    if mover.phase == PHASE_PLATFORM_SLIDE {
        mover.platform_move *= 1.0 - advanced / max(planned, 1e-20);
        mover.planes = with_plane(mover.planes, hit.normal);
        mover.phase = select(PHASE_DONE, PHASE_PLATFORM_SLIDE, advanced < planned);
        return;
    } else if advanced > 4.0 * CAST_TOLERANCE || advanced == planned {
        // The capsule has moved on, so it may no longer touch the old planes.
        mover.planes = Planes();
        mover.ground_normal = vec3f();
    }
    if advanced < planned {
        record_hit(i, hit);
    }
    let is_walk_done = mover.remaining < 1e-6 || (planned <= 1e-7 && mover.phase == PHASE_SLIDE);
    if mover.phase == PHASE_SLIDE && advanced < planned {
        climb_or_slide(hit, iteration);
    } else if mover.phase == PHASE_STAIR_UP && advanced == planned {
        mover.phase = PHASE_STAIR_FORWARD;
    } else if mover.phase != PHASE_SLIDE && (mover.phase == PHASE_STAIR_UP || advanced == 0.0) {
        // There is no room on the stair. Undo the rise, and climb no more stairs in this move.
        mover.translation -= UP * select(mover.stair_lift, advanced, mover.phase == PHASE_STAIR_UP);
        mover.stair_lift = -1.0;
        mover.phase = PHASE_SLIDE;
    } else {
        mover.phase = select(PHASE_SLIDE, PHASE_PLATFORM_START, is_walk_done);
    }
}

// Responds to a hit: starts to climb it if it is a stair, and otherwise adds its plane to slide
// along.
fn climb_or_slide(hit: Hit, iteration: u32) {
    let height = stair_height(hit);
    // The horizontal part of the desired move that points into the obstacle.
    let approach = -dot(character.desired_move.xz, hit.normal.xz) / max(length(hit.normal.xz), 1e-6);
    let is_ground = hit.normal.y >= character.min_slope_normal_y || height < FAR;
    mover.flags |= select(0u, CHARACTER_GROUNDED, is_ground);
    if height < FAR && approach > 0.0 && mover.stair_lift >= 0.0 {
        // Rise just enough for the capsule's round end, of radius r, to clear the edge after the
        // forward move. The edge is then d from the capsule's axis, so
        //
        //     lift = height − r + √(r² − d²)
        let r = mover.capsule.radius + character.skin;
        let edge_distance = r * length(hit.normal.xz);
        let advance = approach * slide_fraction(horizontal(character.desired_move), iteration + 2u);
        let d = max(edge_distance - advance, 0.0);
        mover.stair_lift = max(height - r + sqrt(r * r - min(d * d, r * r)), 0.0) + 4.0 * CAST_TOLERANCE;
        mover.phase = PHASE_STAIR_UP;
        return;
    }
    mover.ground_normal = select(mover.ground_normal, hit.normal, is_ground && hit.normal.y > 0.05);
    mover.planes = with_plane(mover.planes, hit.normal);
    // A slope that is too steep also acts as a vertical wall, so that sliding cannot climb it.
    if hit.normal.y > 0.01 && hit.normal.y < character.min_slope_normal_y {
        mover.planes = with_plane(mover.planes, normalize(horizontal(hit.normal)));
    }
}

// The height of a stair's top above the character's feet, or FAR if the hit is not a climbable
// stair. A ray comes down just past the hit, from the height `step_offset`. It must find walkable
// ground that is no lower than the hit and has a different normal, as a mere slope would not.
fn stair_height(hit: Hit) -> f32 {
    if hit.normal.y > COS_COPLANAR
        || hit.normal.y < -0.01
        || has(bodies[colliders[hit.collider].body].flags, BODY_CHARACTER) {
        return FAR;
    }
    var query = current_capsule();
    let feet_y = query.origin.y - (query.half_extents.y + query.radius + character.skin);
    query.origin = horizontal(hit.point - normalize(horizontal(hit.normal)) * STAIR_PROBE_DISTANCE)
        + UP * (feet_y + character.step_offset + 0.1 * STAIR_PROBE_DISTANCE);
    let obstacle = load_candidate(hit.collider, query);
    let down = rotate(conjugate(obstacle.rotation), -UP);
    let top = cast_ray(obstacle.collider, obstacle.origin, down, character.step_offset + STAIR_PROBE_DISTANCE);
    let normal = rotate(obstacle.rotation, top.normal);
    let top_y = query.origin.y - top.distance;
    let is_edge = normal.y >= character.min_slope_normal_y
        && dot(normal, hit.normal) < COS_ALIGNED
        && top_y > hit.point.y - STAIR_PROBE_DISTANCE;
    return select(FAR, top_y - feet_y, top.distance < FAR && is_edge);
}

// Flags the side of the capsule that was hit, and stores the first hit on each of up to four
// colliders.
fn record_hit(i: u32, hit: Hit) {
    mover.flags |= select(
        select(CHARACTER_HIT_SIDES, CHARACTER_HIT_ABOVE, hit.normal.y < -0.5),
        CHARACTER_HIT_BELOW,
        hit.normal.y >= min(character.min_slope_normal_y, 0.7),
    );
    for (var k = 0u; k < 4u && character_moves[i].colliders[k] != hit.collider; k++) {
        if character_moves[i].colliders[k] == NONE {
            let is_slot = vec4u(k) == vec4u(0u, 1u, 2u, 3u);
            character_moves[i].colliders = select(character_moves[i].colliders, vec4u(hit.collider), is_slot);
            character_moves[i].bodies =
                select(character_moves[i].bodies, vec4u(colliders[hit.collider].body), is_slot);
            character_moves[i].normals[k] = vec4f(hit.normal, 0.0);
            character_moves[i].points[k] = vec4f(hit.point - mover.capsule.origin, 0.0);
            return;
        }
    }
}
