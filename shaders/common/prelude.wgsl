// What every shader starts with, after the constants and records that Rust defines.
// Bindings are numbered by the composer, and a kernel is given only those that it uses.

var<uniform> params: Params;
var<uniform> dispatch: DispatchParams;
var<uniform> capacities: Capacities;
// A kernel uses one of these two views of the status, never both.
var<uniform> status: Status;
var<storage, read_write> atomic_status: AtomicStatus;

// The item that an invocation works on. See `KernelStyle::fold`.
fn item_index(id: vec3u) -> u32 {
    if INTERLEAVED_ROWS > 0u {
        return (id.x / WORKGROUP * INTERLEAVED_ROWS + id.y) * WORKGROUP + id.x % WORKGROUP;
    }
    return id.x + id.y * ROW_GROUPS * WORKGROUP;
}

// Kernels are dispatched over a buffer's capacity, so that no count has to reach the host.
fn is_idle(index: u32, count: u32) -> bool {
    return index >= count || status.halted != 0u;
}

fn rebuilding() -> bool {
    return status.rebuild != 0u && status.halted == 0u;
}

fn atomic_halted() -> bool {
    return atomicLoad(&atomic_status.halted) != 0u;
}

fn atomic_rebuilding() -> bool {
    return atomicLoad(&atomic_status.rebuild) != 0u && !atomic_halted();
}

fn halt() {
    atomicStore(&atomic_status.halted, 1u);
}

fn has(flags: u32, any_of: u32) -> bool {
    return (flags & any_of) != 0u;
}

fn part_number(pair: Pair) -> u32 {
    return pair.part % (1u << PART_COUNT_SHIFT);
}

fn part_count(pair: Pair) -> u32 {
    return ((pair.part & ~PAIR_FILTERED) >> PART_COUNT_SHIFT) + 1u;
}

fn is_link(pair: Pair) -> bool {
    return pair.a >> LINK_SHIFT != 0u;
}

fn link_count() -> u32 {
    return params.joint_count + params.wheel_count + 4u * params.character_count;
}

fn ancestor_count(lineage: u32) -> u32 {
    return lineage >> DEPTH_SHIFT;
}

fn parent_in(lineage: u32) -> u32 {
    return select(lineage % (1u << DEPTH_SHIFT), NONE, lineage == 0u);
}
