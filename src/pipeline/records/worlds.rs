//! Records of which each world of a batch has one. A lone world is a batch of one.

use std::ops::Range;

use glam::Vec3;

use super::events::Event;
use crate::pipeline::flags::{EventCode, Features};
use crate::pipeline::layout::records;

records! {
    /// What can differ between the worlds of a batch. Each value is what the world would have
    /// alone, apart from the indices into the lists that worlds share.
    struct WorldParams {
        gravity: Vec3 as Exact,
        /// Of the features that change a result by being on, those that this world uses.
        features: Features as Exact,
        /// The velocity of the sea's current.
        current: Vec3 as Exact,
        /// The mean level of the sea, or −`FAR` in a world without one.
        water_height: f32 as Exact,
        /// The wind.
        air_velocity: Vec3 as Exact,
        /// Zero in a world without air.
        air_density: f32 as Exact,
        water_density: f32 as Exact,
        water_drag: f32 as Exact,
        /// The depth of the sea, as the waves feel it.
        water_depth: f32 as Exact,
        is_sea_marine: u32 as Exact,
        /// The height above the mean level to which the sea's surface can rise.
        highest_crest: f32 as Exact,
        /// Buoyancy cuts a collider into pieces no longer than this, so that it follows the
        /// shortest wave.
        longest_piece: f32 as Exact,
        /// Worlds with the same sea at the same time share their waves.
        first_wave: u32 as Exact,
        wave_count: u32 as Exact,
        first_pool: u32 as Exact,
        pool_count: u32 as Exact,
        first_attractor: u32 as Exact,
        attractor_count: u32 as Exact,
        /// The resolution to which the broadphase quantises AABBs on the finest level of its grid.
        quanta_per_metre: Vec3 as Exact,
        /// The largest margin of a fat AABB, so that a huge collider's stays in scale with its
        /// neighbours.
        max_padding: f32 as Exact,
        /// The leaves of the world's BVH, which has one for each of its collider slots.
        first_leaf: u32 as Exact,
        leaf_count: u32 as Exact,
        /// 1 if the settings have changed since the last step, which wakes every body.
        settings_changed: u32 as Exact,
        _pad0: u32 as Private,
        /// Where the runs of the world's body slots start in `slot_runs`, those of its colliders and those
        /// of its joints, and where the last end.
        body_runs: u32 as Exact,
        collider_runs: u32 as Exact,
        joint_runs: u32 as Exact,
        end_of_runs: u32 as Exact,
    }

    /// What the device keeps about a world. A body is its index plus one here, and zero is none.
    struct WorldStatus {
        /// 1 if an attractor moves in this step, which keeps all of the world's bodies awake.
        any_attractor_moves: u32 as Exact,
        /// `find_poor_results` moves that flag here, for `sleep_islands`. So the next step finds it
        /// clear, without a dispatch for that.
        any_attractor_moved: u32 as Exact,
        /// The body whose overlap is being watched, and for how many steps it has lasted.
        sunk_body: u32 as Exact,
        sunk_steps: u32 as Exact,
        /// The same for an open joint.
        torn_body: u32 as Exact,
        torn_steps: u32 as Exact,
        /// This and the rest gather what `find_poor_results` has seen. Floats are held as bits.
        sunk_report: u32 as Private,
        torn_report: u32 as Private,
        flung_report: u32 as Private,
        flung_energy: u32 as Private,
        source_energy: u32 as Private,
        source_speed: u32 as Private,
    }

    /// The bodies that a step warns of in one world, each as its index plus one, or zero.
    struct StepWarnings {
        /// This one's overlap, and the next one's open joint, have just lasted long enough.
        sunk_body: u32 as Exact,
        torn_body: u32 as Exact,
        /// It has gained energy from nowhere.
        flung_body: u32 as Exact,
        lost_body: u32 as Exact,
    }
}

impl WorldParams {
    pub fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }

    pub fn waves(&self) -> Range<usize> {
        range(self.first_wave, self.wave_count)
    }

    pub fn pools(&self) -> Range<usize> {
        range(self.first_pool, self.pool_count)
    }

    pub fn attractors(&self) -> Range<usize> {
        range(self.first_attractor, self.attractor_count)
    }

    pub fn leaves(&self) -> Range<usize> {
        range(self.first_leaf, self.leaf_count)
    }
}

fn range(first: u32, count: u32) -> Range<usize> {
    first as usize..(first + count) as usize
}

impl StepWarnings {
    /// Each warning as an event of one body.
    pub fn events(self) -> impl Iterator<Item = Event> {
        let bodies = [
            (EventCode::WARN_OVERLAP, self.sunk_body),
            (EventCode::WARN_OPEN_JOINT, self.torn_body),
            (EventCode::WARN_ENERGY, self.flung_body),
            (EventCode::WARN_LOST, self.lost_body),
        ];
        bodies.into_iter().filter_map(|(kind, body)| {
            Some(Event { kind, body_a: body.checked_sub(1)?, ..Event::default() })
        })
    }
}

/// Finds the world of a body. The counterpart of `common/worlds.wgsl`.
#[derive(Clone, Copy)]
pub struct Worlds<'a> {
    pub params: &'a [WorldParams],
    /// Empty in a lone world.
    pub by_body: &'a [u32],
}

impl<'a> Worlds<'a> {
    #[inline]
    pub fn index_of(self, body: u32) -> usize {
        self.by_body.get(body as usize).map_or(0, |&world| world as usize)
    }

    #[inline]
    pub fn of(self, body: u32) -> &'a WorldParams {
        &self.params[self.index_of(body)]
    }
}
