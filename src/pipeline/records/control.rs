//! Records that pass between the host and the device: parameters, edits and the status.

use glam::{Vec2, Vec3, Vec4};

use crate::pipeline::flags::{EditKind, Features, ForceFlags, ListId};
use crate::pipeline::layout::records;

records! {
    /// The settings and counts that every pass gets, as the uniform `params`. What can differ between
    /// the worlds of a batch is in `WorldParams`.
    struct Params {
        /// A body whose centre moves outside these bounds is lost.
        lower_bounds: Vec3 as Exact,
        /// A hidden static body, which inactive links join to itself.
        world_body: u32 as Exact,
        upper_bounds: Vec3 as Exact,
        /// 1 if every body is drawn between steps, as if it had `BodyFlags::INTERPOLATES`.
        interpolates_all: u32 as Exact,
        timestep: f32 as Exact,
        /// The length h of a substep, in seconds.
        substep: f32 as Exact,
        substeps: u32 as Exact,
        /// The number of Jacobi iterations that every island gets in each substep.
        iterations: u32 as Exact,
        /// The contacts' softness times N (N + 1), for N iterations. `docs/solver.md` derives it.
        softness_scale: f32 as Exact,
        /// The approach speed, in m/s, below which a contact does not bounce.
        bounce_threshold: f32 as Exact,
        features: Features as Exact,
        /// This and the other counts of slots include the empty ones.
        body_count: u32 as Exact,
        collider_count: u32 as Exact,
        attractor_count: u32 as Exact,
        edit_count: u32 as Exact,
        /// The pairs that fit in the user's memory budget, or zero if there is none.
        budgeted_pairs: u32 as Exact,
        /// The base-2 logarithm of the number of buckets into which the grid's strips wrap.
        bucket_bits: u32 as Exact,
        /// A body may sleep after `sleep_steps` steps below this speed and this angular speed.
        sleep_speed: f32 as Exact,
        sleep_angular_speed: f32 as Exact,
        sleep_steps: u32 as Exact,
        /// 1 if any world's settings have changed since the last step, which rebuilds the pair list.
        settings_changed: u32 as Exact,
        /// An upper bound on the events of a step that concern one body, such as sleeping.
        max_body_events: u32 as Exact,
        /// The greatest number of ancestors that any body has had.
        hierarchy_depth: u32 as Exact,
        /// The fractions of a step by which extrapolated poses lead the states, and interpolated
        /// ones lag.
        lead: f32 as Exact,
        lag: f32 as Exact,
        floater_count: u32 as Exact,
        geometry_word_count: u32 as Exact,
        query_count: u32 as Exact,
        match_count: u32 as Exact,
        link_edit_count: u32 as Exact,
        joint_count: u32 as Exact,
        wheel_count: u32 as Exact,
        character_count: u32 as Exact,
        /// By how many `LEVEL_UNITS` an effort that is no longer needed falls in each step.
        effort_decay: u32 as Exact,
        /// `LASTING_TIME`, in steps.
        lasting_steps: u32 as Exact,
        prescribed_count: u32 as Exact,
        motion_curve_count: u32 as Exact,
        motion_piece_count: u32 as Exact,
        /// The curves that change in this step. When one starts, an idle world must be stepped again.
        moving_curve_count: u32 as Exact,
        /// Zero, unless the job reduces the metrics.
        metric_group_count: u32 as Exact,
        piece_count: u32 as Exact,
        given_coefficient_count: u32 as Exact,
        world_count: u32 as Exact,
        /// This and the next count those of all worlds.
        total_wave_count: u32 as Exact,
        total_pool_count: u32 as Exact,
        /// The bodies of an array, and the floats that it has for each.
        array_length: u32 as Exact,
        array_width: u32 as Exact,
        /// The edit that each value of an array makes. A read gets what that edit would set.
        array_edit: EditKind as Exact,
        array_force_flags: ForceFlags as Exact,
        /// The worlds of a batch are drawn side by side, in rows of this many tiles.
        tile_columns: u32 as Exact,
        /// A tile's size along x and z, and the first one's centre.
        tile_size: Vec2 as Exact,
        tile_center: Vec2 as Exact,
        slot_run_count: u32 as Exact,
        _pad0: u32 as Private,
    }

    /// What differs between the dispatches of one kernel within a step, as the uniform `dispatch`.
    struct DispatchParams {
        substep: u32 as Exact,
        /// The index of a solver or CCD iteration, of a radix sort's digit, or of a level of the
        /// hierarchy or the BVH.
        iteration: u32 as Exact,
        /// Which of a constraint's two `ContactImpulse` records an iteration writes. The last one
        /// writes slot 0.
        slot: u32 as Exact,
        /// Which list a scan or a sort works on, and how many chunks it is cut into.
        list: ListId as Exact,
        chunk_count: u32 as Exact,
        /// The coefficients μ and α of this iteration's Chebyshev acceleration.
        momentum: f32 as Exact,
        gain: f32 as Exact,
        /// 1 in an iteration that only hard islands run. Its threads work on `hard_items`.
        is_extra: u32 as Exact,
        /// 1 in the separate passes of the substeps, which skip the small islands.
        skips_small_islands: u32 as Exact,
        /// A gather that only some worlds need leaves out those without these features.
        world_needs: Features as Exact,
    }

    /// Counts and flags that stay on the device. The host reads them after each step.
    struct Status {
        /// 1 if a buffer has overflowed. Every kernel then returns at once, until the host has
        /// grown it. `PAUSED` has the same effect.
        halted: u32 as Exact,
        /// 1 if the pair list must be rebuilt in this step.
        rebuild: u32 as Exact,
        entry_count: u32 as Exact,
        new_pair_count: u32 as Exact,
        pair_count: u32 as Exact,
        constraint_count: u32 as Exact,
        /// How many of the constraints are contacts. Those of links follow them.
        contact_count: u32 as Exact,
        /// How many of the contacts have one point. They come first.
        one_point_count: u32 as Exact,
        adjacent_count: u32 as Exact,
        hub_count: u32 as Private,
        /// This and the next six are the lengths of the narrowphase's work lists.
        round_round_count: u32 as Private,
        box_round_count: u32 as Private,
        box_box_count: u32 as Private,
        convex_count: u32 as Private,
        gjk_count: u32 as Private,
        mesh_count: u32 as Private,
        cast_count: u32 as Private,
        /// Counts, in batches, the overlaps that the sweep has met again in another strip. It shows
        /// early that there are too many pairs.
        duplicate_batches: u32 as Private,
        /// 1 once a collider has been A in more than `MAX_RANKED_PAIRS` pairs.
        has_large_group: u32 as Private,
        /// 1 if a thread of the sweep has given up after `MAX_SWEEP_LENGTH` entries.
        sweep_gave_up: u32 as Private,
        /// The manifold slots that `commit_pairs` has freed and not yet reused.
        released_count: u32 as Private,
        /// 1 if any body moved or was edited in this step.
        any_active: u32 as Exact,
        /// 1 if an attractor of any world moves in this step.
        any_attractor_moves: u32 as Exact,
        /// The exit events of pairs that have left the pair list. They come first among the events.
        exit_event_count: u32 as Exact,
        event_count: u32 as Exact,
        /// An upper bound on the events of a step with this pair list.
        max_events: u32 as Exact,
        /// The length of `contact_forces`.
        listed_contact_count: u32 as Exact,
        /// The items in the active blocks. Zero if they are most items, or their list was dropped.
        active_item_count: u32 as Private,
        /// 1 if `adjacency` must be built again in this step.
        adjacency_is_stale: u32 as Private,
        /// 1 if the last step rebuilt the pair list.
        has_rebuilt: u32 as Private,
        /// 1 if the last step made more events than came back with its status.
        has_unread_events: u32 as Private,
        /// 1 while `choose_effort` runs, if it has to find the islands.
        wants_islands: u32 as Private,
        /// With `Features::FUSED_ISLANDS`: 1 if any body that moves is in no small island.
        has_unfused_bodies: u32 as Exact,
        /// This and the next are the lengths of the two sections of `unfused_items`.
        unfused_contact_count: u32 as Private,
        unfused_body_count: u32 as Private,
        /// The workgroups that the small islands fill.
        island_group_count: u32 as Private,
        /// The most iterations that any hard island runs in this step. Zero if there is none.
        max_iterations: u32 as Exact,
        /// The same for the hard islands that `hard_items` lists.
        hard_iterations: u32 as Exact,
        /// This and the next two are the lengths of the three sections of `hard_items`.
        hard_contact_count: u32 as Exact,
        hard_link_count: u32 as Exact,
        hard_body_count: u32 as Exact,
    }

    /// The capacities of the buffers that a step can overflow, as the uniform `capacities`.
    struct Capacities {
        entries: u32 as Exact,
        pairs: u32 as Exact,
        hubs: u32 as Exact,
        /// The most pairs that the device and the memory budget allow. The sweep stops counting there.
        max_pairs: u32 as Exact,
        /// 1 if the sweep's pairs go through the radix sort, which takes groups of any size.
        sorts_pairs: u32 as Exact,
        events: u32 as Exact,
        /// The events that come back with a step's status.
        events_read: u32 as Exact,
        /// 1 if the passes that rebuild the pair list are dispatched.
        rebuilds: u32 as Exact,
        /// 1 if the separate passes of the substeps are dispatched.
        substep_passes: u32 as Exact,
        /// 1 if kernels are dispatched indirectly, over the active blocks.
        skips_sleepers: u32 as Exact,
        /// The workgroups that `solve_islands` is dispatched with.
        island_groups: u32 as Exact,
        /// The iterations that are dispatched, and the items that the extra ones have threads for.
        iterations: u32 as Exact,
        hard_contacts: u32 as Exact,
        hard_links: u32 as Exact,
        hard_bodies: u32 as Exact,
    }

    /// One change to a body. A batch is sorted by body, and otherwise in the order of the calls.
    struct Edit {
        body: u32 as Exact,
        kind: EditKind as Exact,
        /// Depends on the kind: an index into the batch's new records, another body, or
        /// `ForceFlags`.
        payload: u32 as Exact,
        /// The slot that `SET_COLLIDER` writes.
        collider: u32 as Exact,
        /// The operands, such as a position and a rotation, or a force and its point.
        first: Vec4 as Exact,
        second: Vec4 as Exact,
    }
}

impl Params {
    /// One link for each joint and each wheel, and four for each character's hits.
    pub fn link_count(&self) -> u32 {
        self.joint_count + self.wheel_count + 4 * self.character_count
    }

    /// Where the world of this index is drawn. The first is where it is, and rows run along x.
    pub fn tile_offset(&self, world: u32) -> Vec3 {
        let columns = self.tile_columns.max(1);
        Vec3::new((world % columns) as f32, 0.0, (world / columns) as f32)
            * Vec3::new(self.tile_size.x, 0.0, self.tile_size.y)
    }

    pub fn is_batch(&self) -> bool {
        self.world_count > 1
    }

    /// Whether any world uses all of these features.
    pub fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }
}
