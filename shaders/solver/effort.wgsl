// Levels of effort, and the lists on which extra iterations run.
//
// Every island runs `params.iterations` in each substep. A *hard* island runs more, and its
// constraints are stiffer to match. Its *level*, from 0 to `MAX_LEVEL`, stands for 4, 6, 8, 12, 16,
// 24 … 128 iterations, so each level about halves the overlap under a given load.
//
// Each constraint states a *demand*, from which `choose_effort` picks its island's level:
//
//     raise     the level that its load needs, if the island is at rest
//     hold      the same for a slightly greater load, so that a level does not flicker
//     urgent    the level that it needs even if the island tumbles
//
// Level n is stored as n set bits, so the bitwise OR of demands is the maximum of all three.

fn iterations_at(level: u32) -> u32 {
    return (4u + 2u * (level % 2u)) << (level / 2u);
}

// N (N + 1), to which a constraint's stiffness is proportional.
fn stiffness_of(iterations: u32) -> f32 {
    return f32(iterations * (iterations + 1u));
}

// A contact's compliance times its effective mass.
fn softness_of(iterations: u32) -> f32 {
    return params.softness_scale / stiffness_of(iterations);
}

// The level, as bits, for a constraint whose error at level 0 is `excess` times its tolerance. An
// error that is too large is brought down to half the tolerance.
fn level_bits(excess: f32) -> u32 {
    var level = 0u;
    while excess > 1.0 && level < MAX_LEVEL
        && stiffness_of(iterations_at(level)) < 2.0 * excess * stiffness_of(iterations_at(0u)) {
        level++;
    }
    return (1u << level) - 1u;
}

// The demand of a constraint, from its error at level 0 over its tolerance at rest, and over its
// tolerance in a tumbling island.
fn pack_demand(excess: f32, urgent_excess: f32) -> u32 {
    return (level_bits(excess) << DEMAND_RAISE_SHIFT)
        | (level_bits(HOLD_MARGIN * excess) << DEMAND_HOLD_SHIFT)
        | (level_bits(urgent_excess) << DEMAND_URGENT_SHIFT);
}

// One of the three levels of a demand.
fn demanded_level(demand: u32, shift: u32) -> u32 {
    return countOneBits(extractBits(demand, shift, MAX_LEVEL));
}

// The ratio of two dynamic bodies' masses, if something solid is behind the lighter one, and else
// zero. Each iteration passes on only the lighter body's momentum, so with too few of them that
// body acts as a spring, and the heavier one rebounds.
fn crushing_ratio(a: SolverBody, b: SolverBody, shares: vec2u) -> f32 {
    let other_shares = select(b.share_sum - shares.y, a.share_sum - shares.x, a.mass < b.mass);
    let is_backed = has(a.flags & b.flags, BODY_DYNAMIC) && other_shares >= FULL_SHARE / 2u;
    return select(0.0, max(a.mass, b.mass) / min(a.mass, b.mass), is_backed);
}

// The item that a thread of a solver iteration works on, or NONE. There are `count` items in all.
// An extra iteration visits only the `hard_count` that `hard_items` lists from `first` on.
fn iteration_item(thread: u32, count: u32, first: u32, hard_count: u32) -> u32 {
    if is_idle(thread, select(count, hard_count, dispatch.is_extra != 0u)) {
        return NONE;
    } else if dispatch.is_extra != 0u {
        return hard_items[first + thread];
    }
    return thread;
}

// The same for a thread that works on the links from `first_link` on, such as the wheels. Returns
// the index among those `count` links.
fn iteration_link(thread: u32, first_link: u32, count: u32) -> u32 {
    let item = iteration_item(thread, count, status.hard_contact_count, status.hard_link_count);
    if item == NONE || dispatch.is_extra == 0u {
        return item;
    }
    let has_work = item >= first_link && item < first_link + count
        && dispatch.iteration < link_constraints[item].iterations;
    return select(NONE, item - first_link, has_work);
}
