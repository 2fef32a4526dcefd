// Packs the small islands into the workgroups of `solve_islands`. These are helpers of
// `choose_effort`, which finds the islands.
//
// An island is *small* if one workgroup has a lane for each of its bodies, and for each of its
// contacts. It must also need nothing from outside during the substeps, so it has no link and no
// moving support.
//
// Islands of one *class* get the same number of lanes, and fill workgroups side by side. A workgroup
// iterates for as long as its hardest island does, so hard islands have classes of their own, and
// so have free bodies, which need no iteration. Which lanes an island gets depends on the order of
// the threads, but changes no result.

#import solver/unfused_items

struct IslandClass {
    island_count: atomic<u32>,
    first_group: atomic<u32>,
}

var<storage, read_write> atomic_island_classes: array<IslandClass>;
// Each body's lane, counted through all workgroups, or NONE. Until `assign_lanes`, it is the body's
// rank within its island.
var<storage, read_write> body_lanes: array<u32>;
var<storage, read_write> atomic_unfused_items: array<atomic<u32>>;

// More lanes than a small island may have.
const TOO_MANY_LANES = ISLAND_LANES + 1u;
// Up to this many lanes, each size is a class. Larger islands are classed by how many fit in a
// workgroup, which is fewer than this.
const EXACT_SIZES = (SIZE_CLASSES + 1u) / 2u;
const FREE_BODY_CLASS = 2u * SIZE_CLASSES;

fn fuses_islands() -> bool {
    return has(params.features, FEATURE_FUSED_ISLANDS);
}

// Loading first keeps a large island from overflowing the count, and from contending for it.
fn add_contact_lanes(body: u32, lanes: u32) {
    if lanes > 0u && atomicLoad(&atomic_islands[body].contact_lanes) < TOO_MANY_LANES {
        atomicAdd(&atomic_islands[body].contact_lanes, min(lanes, TOO_MANY_LANES));
    }
}

// The class of the island with this root and level of effort, or NONE if it is not small.
fn island_class_of(root: u32, level: u32) -> u32 {
    let contact_lanes = atomicLoad(&atomic_islands[root].contact_lanes);
    let lanes = max(atomicLoad(&atomic_islands[root].body_count), contact_lanes);
    let iterations = select(params.iterations, iterations_at(level), level > 0u);
    if lanes > ISLAND_LANES || params.substeps * iterations > MAX_SMALL_ITERATIONS {
        return NONE;
    } else if contact_lanes == 0u {
        return FREE_BODY_CLASS;
    }
    let size_class = select(lanes - 1u, SIZE_CLASSES - ISLAND_LANES / lanes, lanes > EXACT_SIZES);
    return size_class + select(0u, SIZE_CLASSES, level > 0u);
}

fn islands_per_group(island_class: u32) -> u32 {
    let size_class = island_class % SIZE_CLASSES;
    return select(ISLAND_LANES / (size_class + 1u), SIZE_CLASSES - size_class, size_class >= EXACT_SIZES);
}

// An island's place is its index within its class, times `ISLAND_CLASSES`, plus the class.
fn reserve_place(root: u32, island_class: u32) {
    var place = NONE;
    if island_class != NONE {
        place = atomicAdd(&atomic_island_classes[island_class].island_count, 1u) * ISLAND_CLASSES + island_class;
    }
    atomicStore(&atomic_islands[root].place, place);
}

fn group_count_of(island_class: u32) -> u32 {
    let per_group = islands_per_group(island_class);
    return (atomicLoad(&atomic_island_classes[island_class].island_count) + per_group - 1u) / per_group;
}
