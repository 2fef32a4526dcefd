//! What the host keeps about each world of a batch. A lone world is a batch of one.

use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::feature_counts::FeatureCounts;
use crate::Settings;
use crate::pipeline::math::waves::FourWaves;
use crate::pipeline::records::Wave;
use crate::world::upload::encode_pieces::CuttingRules;
use crate::world::upload::fluids::Fluids;

/// A world's own time, which a reset turns back.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    /// In seconds.
    pub time: f64,
    /// ∫ √g dt. A deep-water wave has ω = √(g k), so its phase has advanced by √k times this, even
    /// if gravity or the timestep has changed on the way.
    pub wave_time: f64,
}

/// The slots of one kind that a world has.
#[derive(Debug, Clone, Default)]
pub struct SlotRuns {
    /// In rising order. Other worlds' slots lie between them.
    pub runs: Vec<Range<u32>>,
    pub count: u32,
}

impl SlotRuns {
    /// Counts a slot in, unless it is one that the world reuses. New slots only ever come last.
    pub fn include(&mut self, slot: u32) {
        match self.runs.last_mut() {
            Some(last) if slot < last.end => return,
            Some(last) if slot == last.end => last.end += 1,
            _ => self.runs.push(slot..slot + 1),
        }
        self.count += 1;
    }
}

pub struct WorldEntry {
    pub settings: Settings,
    /// Derived from `settings`.
    pub fluids: Arc<Fluids>,
    /// The waves as they are now, once `water_height` has needed them.
    pub current_waves: OnceLock<Vec<FourWaves>>,
    pub clock: Clock,
    /// The clock to which a reset returns.
    pub start_clock: Clock,
    /// Whether the next step must wake every body, as the settings or an attractor have changed.
    pub wake_all: bool,
    /// The slot of a hidden static body that stands for the world in links. The first link adds it.
    pub world_body: Option<u32>,
    pub feature_counts: FeatureCounts,
    /// The rules by which its bodies are cut for the water. `None` until the first flush, so that a
    /// new world's bodies are cut only once.
    pub cutting_rules: Option<CuttingRules>,
    pub bodies: SlotRuns,
    pub colliders: SlotRuns,
    pub joints: SlotRuns,
}

impl WorldEntry {
    /// The sea's waves after the queued steps.
    pub fn waves(&self) -> impl Iterator<Item = Wave> {
        self.fluids.waves(self.clock.time, self.clock.wave_time)
    }

    pub fn set_clock(&mut self, clock: Clock) {
        self.clock = clock;
        self.current_waves.take();
    }
}

/// The worlds by index. It notes every change, so that their tables are built only when they must be.
#[derive(Default)]
pub struct WorldSet {
    entries: Vec<WorldEntry>,
    pub has_changed: bool,
    pub have_settings_changed: bool,
}

impl Deref for WorldSet {
    type Target = [WorldEntry];

    fn deref(&self) -> &[WorldEntry] {
        &self.entries
    }
}

impl WorldSet {
    /// Adds an empty world whose settings have been validated.
    pub fn push(&mut self, settings: Settings) {
        self.entries.push(WorldEntry {
            fluids: self.fluids_for(self.len(), &settings),
            settings,
            current_waves: OnceLock::new(),
            clock: Clock::default(),
            start_clock: Clock::default(),
            wake_all: false,
            world_body: None,
            feature_counts: FeatureCounts::default(),
            cutting_rules: None,
            bodies: SlotRuns::default(),
            colliders: SlotRuns::default(),
            joints: SlotRuns::default(),
        });
        (self.has_changed, self.have_settings_changed) = (true, true);
    }

    pub fn edit(&mut self, world: u32) -> &mut WorldEntry {
        &mut self.edit_all()[world as usize]
    }

    pub fn edit_all(&mut self) -> &mut [WorldEntry] {
        self.has_changed = true;
        &mut self.entries
    }

    /// Replaces a world's settings with ones that have been validated. A change wakes its bodies.
    pub fn set_settings(&mut self, world: u32, settings: Settings) {
        if settings != self[world as usize].settings {
            let fluids = self.fluids_for(world as usize, &settings);
            self.have_settings_changed = true;
            let entry = self.edit(world);
            (entry.settings, entry.fluids, entry.wake_all) = (settings, fluids, true);
            entry.current_waves.take();
        }
    }

    /// A world shares the fluids of the one before it where it can, and with them the waves that each
    /// step uploads.
    fn fluids_for(&self, world: usize, settings: &Settings) -> Arc<Fluids> {
        let previous = world.checked_sub(1).map(|index| &self[index]);
        (previous.filter(|previous| previous.settings == *settings))
            .map_or_else(|| Arc::new(Fluids::of(settings)), |previous| previous.fluids.clone())
    }

    /// Called after each step is submitted.
    pub fn end_step(&mut self) {
        let (timestep, exact_timestep) =
            (self[0].settings.timestep, self[0].settings.exact_timestep());
        for entry in self.edit_all() {
            let root_gravity = entry.settings.gravity.as_dvec3().length().sqrt();
            entry.set_clock(Clock {
                time: entry.clock.time + exact_timestep,
                wave_time: entry.clock.wave_time + root_gravity * f64::from(timestep),
            });
            entry.wake_all = false;
        }
    }
}
