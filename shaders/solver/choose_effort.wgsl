// Gives each island the solver iterations that it needs. `effort.wgsl` explains levels and demands.
//
// The choice rests on the island's own constraints and bodies alone, and is made in integers. So it
// depends neither on other islands nor on the order of the threads.
//
// The kernels, in order:
//
//   begin              Makes each body an island of its own, and looks for any demand. If there is
//                      none, no body remembers a level, and islands are not fused, the other kernels
//                      do nothing.
//   union_constraints  Merges the islands of each constraint's bodies, and gives one its demand.
//   sum_islands        Points each body at its root, and adds up the island's totals there.
//   decide             Sets the iterations of each body and constraint, and counts the hard ones in
//                      `scan_counts`: first the constraints, then the bodies. A prefix sum follows.
//   write              Lists them in `hard_items`.
//   place_classes      With fused islands: finds where each class of small islands begins.
//   assign_lanes       With fused islands: gives each of their bodies a lane. See `pack_islands.wgsl`.
//   list_unfused       With fused islands: lists the other islands' items. See `unfused_items.wgsl`.
//   check_capacity     Pauses the step if the host has dispatched too little.

#import common/union_find
#import solver/effort
#import solver/pack_islands

var<storage, read_write> scan_counts: array<u32>;

// After `sum_islands`, a root's fields are those of its whole island.
struct IslandNode {
    parent: atomic<u32>,
    demand: atomic<u32>,
    body_count: atomic<u32>,
    // The number of bodies with a restless contact.
    restless_count: atomic<u32>,
    // The sum of the bodies' `SolverBody::effort`.
    effort_sum: atomic<u32>,
    // The lanes that the constraints need. It stops counting once they are too many.
    contact_lanes: atomic<u32>,
    // Only in a root, after `decide`: its place among the small islands, or NONE.
    place: atomic<u32>,
}

struct Choice {
    // The level for this step.
    level: u32,
    // What the island's bodies remember, in `LEVEL_UNITS`.
    effort: u32,
    // The island's class among the small ones, or NONE if it is not small.
    island_class: u32,
}

// Whether body i is dynamic and awake. The solver's flags are zero for a sleeping body.
fn is_awake(i: u32) -> bool {
    return i < params.body_count && has(solver_bodies[i].flags, BODY_DYNAMIC);
}

fn is_wanted() -> bool {
    return status.wants_islands != 0u && status.halted == 0u;
}

// The body through which a constraint belongs to an island.
fn owner_of(constraint: u32) -> u32 {
    let a = contact_constraints[constraint].body_a;
    return select(contact_constraints[constraint].body_b, a, is_awake(a));
}

@compute @workgroup_size(WORKGROUP)
fn begin(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if atomic_halted() {
        return;
    }
    if i == 0u {
        atomicStore(&atomic_status.has_unfused_bodies, 0u);
        atomicStore(&atomic_status.unfused_contact_count, 0u);
        atomicStore(&atomic_status.unfused_body_count, 0u);
        atomicStore(&atomic_status.island_group_count, 0u);
        atomicStore(&atomic_status.max_iterations, 0u);
        atomicStore(&atomic_status.hard_iterations, 0u);
    }
    if i < ISLAND_CLASSES {
        atomicStore(&atomic_island_classes[i].island_count, 0u);
    }
    var wants = fuses_islands()
        || (i < atomicLoad(&atomic_status.constraint_count) && has(contact_constraints[i].demand, ~DEMAND_RESTLESS));
    if is_awake(i) {
        wants = wants || solver_bodies[i].effort != 0u;
        atomicStore(&atomic_islands[i].parent, i);
        atomicStore(&atomic_islands[i].demand, 0u);
        atomicStore(&atomic_islands[i].body_count, 0u);
        atomicStore(&atomic_islands[i].restless_count, 0u);
        atomicStore(&atomic_islands[i].effort_sum, 0u);
        let can_fuse = adjacency_ranges[i].count <= MAX_SMALL_DEGREE && has(world_of(i).features, FEATURE_FUSED_ISLANDS);
        atomicStore(&atomic_islands[i].contact_lanes, select(TOO_MANY_LANES, 0u, can_fuse));
    }
    // Loading first spares most invocations a contended write.
    if wants && atomicLoad(&atomic_status.wants_islands) == 0u {
        atomicStore(&atomic_status.wants_islands, 1u);
    }
}

@compute @workgroup_size(WORKGROUP)
fn union_constraints(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if !is_wanted() || i >= status.constraint_count {
        return;
    }
    let a = contact_constraints[i].body_a;
    let b = contact_constraints[i].body_b;
    // The solver's flags are zero for a body that does not move.
    let flags = vec2u(solver_bodies[a].flags, solver_bodies[b].flags);
    let are_both_dynamic = has(flags.x & flags.y, BODY_DYNAMIC);
    if are_both_dynamic {
        merge_islands(a, b);
    }
    let owner = select(b, a, has(flags.x, BODY_DYNAMIC));
    if contact_constraints[i].demand != 0u {
        atomicOr(&atomic_islands[owner].demand, contact_constraints[i].demand);
    }
    if fuses_islands() {
        let has_moving_support = !are_both_dynamic && all(flags != vec2u());
        add_contact_lanes(owner, select(1u, TOO_MANY_LANES, i >= status.contact_count || has_moving_support));
    }
}

@compute @workgroup_size(WORKGROUP)
fn sum_islands(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if !is_wanted() || !is_awake(i) {
        return;
    }
    let root = find_root(i);
    atomicStore(&atomic_islands[i].parent, root);
    let rank = atomicAdd(&atomic_islands[root].body_count, 1u);
    if fuses_islands() {
        body_lanes[i] = rank;
        if root != i {
            add_contact_lanes(root, atomicLoad(&atomic_islands[i].contact_lanes));
        }
    }
    if solver_bodies[i].effort != 0u {
        atomicAdd(&atomic_islands[root].effort_sum, solver_bodies[i].effort);
    }
    // The restless bit stays with its body, or the root would count or not by the threads' order.
    let demand = atomicLoad(&atomic_islands[i].demand);
    if has(demand, DEMAND_RESTLESS) {
        atomicAdd(&atomic_islands[root].restless_count, 1u);
    }
    if has(demand, ~DEMAND_RESTLESS) {
        atomicOr(&atomic_islands[root].demand, demand & ~DEMAND_RESTLESS);
    }
}

// The choice for the island of `body`.
fn choose(body: u32) -> Choice {
    let root = atomicLoad(&atomic_islands[body].parent);
    var choice = Choice(0u, 0u, NONE);
    if has(params.features, FEATURE_ADAPTIVE_EFFORT) {
        choice = choose_level(root);
    }
    if fuses_islands() {
        choice.island_class = island_class_of(root, choice.level);
    }
    return choice;
}

// Whether `hard_items` lists the island. Restitution is never fused, so it needs the small too.
fn is_listed(choice: Choice) -> bool {
    return choice.level > 0u && (choice.island_class == NONE || has(params.features, FEATURE_RESTITUTION));
}

// An island's level rises at once and falls slowly.
//
// An island starts from the mean of what its bodies remember. So a stack keeps its level when a ball
// hits it, and a large pile does not take on that of a few bodies that fall in.
fn choose_level(root: u32) -> Choice {
    let island = &atomic_islands[root];
    let demand = atomicLoad(&(*island).demand);
    let body_count = atomicLoad(&(*island).body_count);
    let remembered = atomicLoad(&(*island).effort_sum) / body_count;
    // Where things tumble, nobody would see a small overlap.
    let tumbles = atomicLoad(&(*island).restless_count) > TUMBLING_BODIES + body_count / TUMBLING_DIVISOR;
    let urgent = demanded_level(demand, DEMAND_URGENT_SHIFT);
    let raise = select(demanded_level(demand, DEMAND_RAISE_SHIFT), 0u, tumbles);
    let needed = max(urgent, raise);
    // Only an island that is mostly in motion gives up a level that its load needs.
    let collapses = tumbles && 2u * atomicLoad(&(*island).restless_count) > body_count;
    let held = max(needed, select(demanded_level(demand, DEMAND_HOLD_SHIFT), 0u, collapses));

    var level = max(needed, remembered / LEVEL_UNITS);
    var effort = remembered - min(remembered, params.effort_decay);
    if level > 0u && needed == level {
        effort = (level + 1u) * LEVEL_UNITS - 1u;
    } else if level > 0u && held >= level {
        effort = remembered;
    }
    // A blow takes about 4 n iterations to spread evenly through a row of n bodies.
    let bounces = has(demand, DEMAND_BOUNCE) && body_count <= MAX_BOUNCE_BODIES;
    while bounces && level < MAX_LEVEL && iterations_at(level) < 20u + 4u * body_count {
        level++;
    }
    return Choice(level, effort, NONE);
}

// Invocation i handles both constraint i and body i.
@compute @workgroup_size(WORKGROUP)
fn decide(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if atomic_halted() || atomicLoad(&atomic_status.wants_islands) == 0u {
        return;
    }
    let constraint_count = atomicLoad(&atomic_status.constraint_count);
    if i < constraint_count {
        let choice = choose(owner_of(i));
        if choice.level > 0u {
            contact_constraints[i].iterations = iterations_at(choice.level);
        }
        if choice.island_class != NONE {
            contact_constraints[i].flags |= CONTACT_IN_SMALL_ISLAND;
        }
        scan_counts[i] = u32(is_listed(choice));
    }
    if i < params.body_count {
        scan_counts[constraint_count + i] = u32(is_awake(i) && decide_body(i));
    }
}

// Returns whether `hard_items` lists the body.
fn decide_body(i: u32) -> bool {
    let choice = choose(i);
    if has(params.features, FEATURE_ADAPTIVE_EFFORT) {
        solver_bodies[i].effort = choice.effort;
    }
    if fuses_islands() && atomicLoad(&atomic_islands[i].parent) == i {
        reserve_place(i, choice.island_class);
    }
    if choice.level == 0u || adjacency_ranges[i].count == 0u {
        return false;
    }
    let iterations = iterations_at(choice.level);
    adjacency_ranges[i].hard_iterations = iterations;
    // Loading first spares most invocations a contended write.
    if iterations > atomicLoad(&atomic_status.max_iterations) {
        atomicMax(&atomic_status.max_iterations, iterations);
    }
    if is_listed(choice) && iterations > atomicLoad(&atomic_status.hard_iterations) {
        atomicMax(&atomic_status.hard_iterations, iterations);
    }
    return is_listed(choice);
}

// An item was counted if the prefix sum changes across it.
@compute @workgroup_size(WORKGROUP)
fn write(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_wanted() || status.hard_iterations == 0u {
        return;
    }
    if i < status.constraint_count && scan_counts[i + 1u] != scan_counts[i] {
        var item = i;
        if i >= status.contact_count {
            item = constraint_pairs[i] - (status.pair_count - link_count());
            link_constraints[item].iterations = contact_constraints[i].iterations;
        }
        hard_items[scan_counts[i]] = item;
    }
    let entry = status.constraint_count + i;
    if i < params.body_count && scan_counts[entry + 1u] != scan_counts[entry] {
        hard_items[scan_counts[entry]] = i;
    }
}

// One invocation for each class. The last classes get the first workgroups, so that the hard and
// large islands do not start when all others have finished.
@compute @workgroup_size(WORKGROUP)
fn place_classes(@builtin(global_invocation_id) id: vec3u) {
    let island_class = item_index(id);
    if island_class >= ISLAND_CLASSES || atomic_halted() {
        return;
    }
    var first_group = 0u;
    for (var later = island_class + 1u; later < ISLAND_CLASSES; later++) {
        first_group += group_count_of(later);
    }
    atomicStore(&atomic_island_classes[island_class].first_group, first_group);
    if island_class == 0u {
        atomicStore(&atomic_status.island_group_count, first_group + group_count_of(0u));
    }
}

@compute @workgroup_size(WORKGROUP)
fn assign_lanes(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if i >= params.body_count || atomic_halted() {
        return;
    }
    let flags = solver_bodies[i].flags;
    var place = NONE;
    if has(flags, BODY_DYNAMIC) {
        place = atomicLoad(&atomic_islands[atomicLoad(&atomic_islands[i].parent)].place);
    }
    if place == NONE {
        body_lanes[i] = NONE;
        if flags != 0u && atomicLoad(&atomic_status.has_unfused_bodies) == 0u {
            atomicStore(&atomic_status.has_unfused_bodies, 1u);
        }
        return;
    }
    let index = place / ISLAND_CLASSES;
    let per_group = islands_per_group(place % ISLAND_CLASSES);
    let group = atomicLoad(&atomic_island_classes[place % ISLAND_CLASSES].first_group) + index / per_group;
    body_lanes[i] += group * ISLAND_LANES + index % per_group * (ISLAND_LANES / per_group);
    solver_bodies[i].flags = flags | BODY_IN_SMALL_ISLAND;
}

// Invocation i handles both contact i and body i.
@compute @workgroup_size(WORKGROUP)
fn list_unfused(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if atomic_halted() || atomicLoad(&atomic_status.has_unfused_bodies) == 0u
        || !lists_unfused_items(atomicLoad(&atomic_status.island_group_count)) {
        return;
    }
    if i < atomicLoad(&atomic_status.contact_count) && !has(contact_constraints[i].flags, CONTACT_IN_SMALL_ISLAND) {
        atomicStore(&atomic_unfused_items[params.body_count + atomicAdd(&atomic_status.unfused_contact_count, 1u)], i);
    }
    if i < params.body_count && solver_bodies[i].flags != 0u && body_lanes[i] == NONE {
        atomicStore(&atomic_unfused_items[atomicAdd(&atomic_status.unfused_body_count, 1u)], i);
    }
}

@compute @workgroup_size(WORKGROUP)
fn check_capacity(@builtin(global_invocation_id) id: vec3u) {
    if item_index(id) != 0u || atomic_halted() {
        return;
    }
    let iterations = atomicLoad(&atomic_status.hard_iterations);
    // The numbers of hard contacts, links and bodies.
    var counts = vec3u();
    if iterations != 0u {
        let constraint_count = atomicLoad(&atomic_status.constraint_count);
        let ends = vec3u(
            scan_counts[atomicLoad(&atomic_status.contact_count)],
            scan_counts[constraint_count],
            scan_counts[constraint_count + params.body_count],
        );
        counts = ends - vec3u(0u, ends.xy);
    }
    atomicStore(&atomic_status.wants_islands, 0u);
    atomicStore(&atomic_status.hard_contact_count, counts.x);
    atomicStore(&atomic_status.hard_link_count, counts.y);
    atomicStore(&atomic_status.hard_body_count, counts.z);
    let threads = vec3u(capacities.hard_contacts, capacities.hard_links, capacities.hard_bodies);
    if iterations > capacities.iterations || any(counts > threads)
        || (atomicLoad(&atomic_status.has_unfused_bodies) != 0u && capacities.substep_passes == 0u)
        || atomicLoad(&atomic_status.island_group_count) > capacities.island_groups {
        atomicStore(&atomic_status.halted, PAUSED);
    }
}
