// The uniforms and helpers that every shader starts with, after the constants, records and buffers
// that are generated from `src/pipeline`.
//
// Shaders declare no binding numbers. `src/backend/device/shaders.rs` adds them, and binds each
// kernel only to the buffers that it uses.

#import common/worlds

var<uniform> params: Params;
var<uniform> dispatch: DispatchParams;
var<uniform> capacities: Capacities;
// Two views of one buffer: a kernel that only reads the status uses the first, and one that writes
// it the second. No kernel may use both, so the helpers below come in both forms.
var<uniform> status: Status;
var<storage, read_write> atomic_status: AtomicStatus;

// The index of the item that an invocation works on. Dispatches are two-dimensional, and this
// undoes the folding of `KernelStyle::fold`.
fn item_index(id: vec3u) -> u32 {
    if INTERLEAVED_ROWS > 0u {
        return (id.x / WORKGROUP * INTERLEAVED_ROWS + id.y) * WORKGROUP + id.x % WORKGROUP;
    }
    return id.x + id.y * ROW_GROUPS * WORKGROUP;
}

// The blocks of items that a step must visit. See `sleep/active_blocks.wgsl`.
struct ActiveBlocks {
    // The arguments of the indirect dispatch.
    groups: vec3u,
    // 0 while every item is visited.
    is_sparse: u32,
    count: u32,
    shift: u32,
    blocks: array<vec4u, MAX_BLOCKS / 4u>,
}

var<uniform> active_blocks: ActiveBlocks;

// Like `item_index`, for a kernel that has nothing to do for a sleeping body, its colliders and its
// pairs. It may skip those. A spare thread gets NONE.
fn active_index(id: vec3u) -> u32 {
    let thread = item_index(id);
    let is_sparse = has(params.features, FEATURE_ACTIVE_BLOCKS) & (capacities.skips_sleepers != 0u)
        & (dispatch.is_extra == 0u) & (active_blocks.is_sparse != 0u);
    let n = thread >> active_blocks.shift;
    // One branch, which depends on the thread. Where a branch depends on uniforms alone, Mesa 22's
    // lavapipe may compile the kernel anew for every dispatch, and never free it.
    if n >= select(0u, active_blocks.count, is_sparse) {
        return select(thread, NONE, is_sparse);
    }
    return (active_blocks.blocks[n / 4u][n % 4u] << active_blocks.shift) + thread % (1u << active_blocks.shift);
}

// Whether this thread has nothing to do. Kernels are dispatched over a buffer's whole capacity, so
// that the host need not read any count back, and the threads past the count return at once.
fn is_idle(index: u32, count: u32) -> bool {
    return index >= count || status.halted != 0u;
}

// Whether `forces` has a record for this body. The test depends on the thread, as in `active_index`.
fn has_forces(body: u32) -> bool {
    return body < select(0u, params.body_count, has(params.features, FEATURE_FORCES));
}

// Whether the broadphase builds a new pair list in this step.
fn rebuilding() -> bool {
    return status.rebuild != 0u && status.halted == 0u;
}

fn atomic_halted() -> bool {
    return atomicLoad(&atomic_status.halted) != 0u;
}

fn atomic_rebuilding() -> bool {
    return atomicLoad(&atomic_status.rebuild) != 0u && !atomic_halted();
}

// Reports that a buffer is too small. Later kernels change nothing that lasts, until the host has
// grown the buffer and redoes the step.
fn halt() {
    atomicStore(&atomic_status.halted, 1u);
}

// Whether any of the bits in `any_of` is set.
fn has(flags: u32, any_of: u32) -> bool {
    return (flags & any_of) != 0u;
}

// A step of a binary search: the half of a range that lies after its middle item, or the half before.
fn halved(range: vec2u, is_after: bool) -> vec2u {
    let middle = (range.x + range.y) / 2u;
    return select(vec2u(range.x, middle), vec2u(middle + 1u, range.y), is_after);
}

// A pair with a mesh is listed in several consecutive parts, each with a manifold. Other pairs have
// one.
fn part_number(pair: Pair) -> u32 {
    return pair.part % (1u << PART_COUNT_SHIFT);
}

fn part_count(pair: Pair) -> u32 {
    return ((pair.part & ~PAIR_FILTERED) >> PART_COUNT_SHIFT) + 1u;
}

// Whether the pair stands for a joint, a wheel or a character's hit, and not for two colliders.
fn is_link(pair: Pair) -> bool {
    return pair.a >> LINK_SHIFT != 0u;
}

// The length of `links`: one for each joint and each wheel, and four for each character's hits.
fn link_count() -> u32 {
    return params.joint_count + params.wheel_count + 4u * params.character_count;
}

// The number of a body's ancestors, from `Body::hierarchy`.
fn hierarchy_depth(hierarchy: u32) -> u32 {
    return hierarchy >> DEPTH_SHIFT;
}

// The index of a body's parent, or NONE, from `Body::hierarchy`.
fn hierarchy_parent(hierarchy: u32) -> u32 {
    return select(hierarchy % (1u << DEPTH_SHIFT), NONE, hierarchy == 0u);
}
