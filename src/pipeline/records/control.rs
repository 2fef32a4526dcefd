//! Records of what the host and the device tell each other.

use glam::{UVec4, Vec2, Vec3, Vec4};

use super::forces::Wave;
use crate::model::limits::MAX_WAVES;
use crate::pipeline::flags::{EditKind, Features, ListId};
use crate::pipeline::layout::records;

records! {
    /// What the host tells every pass.
    struct Params {
        gravity: Vec3 as Exact,
        timestep: f32 as Exact,
        substep: f32 as Exact,
        substeps: u32 as Exact,
        iterations: u32 as Exact,
        /// γᵢ / dᵢ = b h / (κ N²)
        softness: f32 as Exact,
        bounce_threshold: f32 as Exact,
        /// −`FAR` in a world whose water has been taken away.
        water_height: f32 as Exact,
        water_density: f32 as Exact,
        water_drag: f32 as Exact,
        features: Features as Exact,
        body_count: u32 as Exact,
        collider_count: u32 as Exact,
        attractor_count: u32 as Exact,
        edit_count: u32 as Exact,
        /// The broadphase's resolution on its finest level.
        quanta_per_metre: f32 as Exact,
        bucket_bits: u32 as Exact,
        /// Keeps a huge collider's padding in scale with its small neighbours.
        max_padding: f32 as Exact,
        sleep_speed: f32 as Exact,
        sleep_spin: f32 as Exact,
        sleep_steps: u32 as Exact,
        /// The settings have changed since the last step, so all bodies wake and pair up anew.
        settings_changed: u32 as Exact,
        /// The most events of single bodies that a step can make.
        max_body_events: u32 as Exact,
        /// The most ancestors that a body has had.
        hierarchy_depth: u32 as Exact,
        /// By what part of a step extrapolated poses are ahead, and interpolated ones behind.
        lead: f32 as Exact,
        lag: f32 as Exact,
        /// For each layer, a bit for each layer that it passes through.
        ignored_layers: [UVec4; 8] as Exact,
        current: Vec3 as Exact,
        wave_count: u32 as Exact,
        /// Above the mean level.
        highest_crest: f32 as Exact,
        /// Of a hull, for the shortest wave.
        longest_piece: f32 as Exact,
        floater_count: u32 as Exact,
        geometry_word_count: u32 as Exact,
        query_count: u32 as Exact,
        match_count: u32 as Exact,
        link_edit_count: u32 as Exact,
        joint_count: u32 as Exact,
        wheel_count: u32 as Exact,
        character_count: u32 as Exact,
        _pad0: Vec2 as Private,
        lower_bounds: Vec3 as Exact,
        /// A static body at the origin, which users never see.
        world_body: u32 as Exact,
        upper_bounds: Vec3 as Exact,
        _pad1: u32 as Private,
        waves: [Wave; MAX_WAVES] as Exact,
    }

    /// What differs between the calls of one pass, or of one kernel, within a step.
    struct DispatchParams {
        substep: u32 as Exact,
        /// The number of a sweep, of the radix sort's digit, or of a generation of children.
        iteration: u32 as Exact,
        /// Which of a constraint's two `ContactImpulse` records a sweep writes. The last writes slot 0.
        slot: u32 as Exact,
        /// Which list a scan or a sort works on, and how many pieces it is cut into.
        list: ListId as Exact,
        chunk_count: u32 as Exact,
        /// Chebyshev's μ and α.
        momentum: f32 as Exact,
        gain: f32 as Exact,
        _pad: u32 as Private,
    }

    /// Counts and flags that stay on the device. The host reads them after each step.
    struct Status {
        /// A buffer was too small. Nothing lasting changes until the host has grown it.
        halted: u32 as Exact,
        /// The pair list is out of date.
        rebuild: u32 as Exact,
        entry_count: u32 as Exact,
        new_pair_count: u32 as Exact,
        pair_count: u32 as Exact,
        constraint_count: u32 as Exact,
        /// The constraints of links come after those of contacts.
        contact_count: u32 as Exact,
        adjacent_count: u32 as Exact,
        hub_count: u32 as Private,
        round_round_count: u32 as Private,
        box_round_count: u32 as Private,
        box_box_count: u32 as Private,
        convex_count: u32 as Private,
        gjk_count: u32 as Private,
        mesh_count: u32 as Private,
        /// Of meetings in strips that the pair does not belong to.
        duplicate_batches: u32 as Private,
        released_count: u32 as Private,
        /// Something moved or was edited in this step.
        any_active: u32 as Exact,
        /// The exits of pairs that have left the list, which come first among the events.
        exit_event_count: u32 as Exact,
        event_count: u32 as Exact,
        /// The most events that a step with this pair list can make.
        max_events: u32 as Exact,
    }

    /// How many records the buffers that can fill up have room for.
    struct Capacities {
        entries: u32 as Exact,
        pairs: u32 as Exact,
        hubs: u32 as Exact,
        /// The most pairs that the device could hold. The sweep gives up there.
        max_pairs: u32 as Exact,
        _pad: Vec3 as Private,
        events: u32 as Exact,
    }

    /// One change to a body. A batch is sorted by body, and otherwise in the order of the calls.
    struct Edit {
        body: u32 as Exact,
        kind: EditKind as Exact,
        /// An index into the batch's bodies or colliders, another body, or a push's flags.
        payload: u32 as Exact,
        collider: u32 as Exact,
        first: Vec4 as Exact,
        second: Vec4 as Exact,
    }
}

impl Params {
    pub fn link_count(&self) -> u32 {
        self.joint_count + self.wheel_count + 4 * self.character_count
    }

    pub fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }
}
