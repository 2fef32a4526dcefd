//! The settings of a whole world.

use std::collections::BTreeSet;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::getters::getters;
use super::limits::{self, Checked};
use super::{Air, Pool, Water, WaterModel};
use crate::error::Invalid;

/// Presets for the solver's substeps and iterations. How far a stack sinks under its own weight
/// falls as 1 / (substeps × iterations)². Under either preset, an island that needs more iterations
/// gets them, up to 128.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Quality {
    /// 4 substeps of at least 4 iterations.
    #[default]
    Default,
    /// 16 substeps of at least 4 iterations.
    High,
}

/// The settings of a whole world, to give to [`World::new`](crate::World::new).
#[doc(alias = "IntegrationParameters")]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Settings {
    pub(crate) gravity: Vec3,
    /// The minimum corner, then the maximum.
    pub(crate) bounds: [Vec3; 2],
    pub(crate) timestep: f32,
    pub(crate) substeps: u32,
    /// Solver iterations per substep.
    pub(crate) sweeps: u32,
    /// Whether islands may get more iterations than `sweeps`. A snapshot without this key was
    /// saved with a fixed number, and goes on with it.
    #[serde(default)]
    pub(crate) adaptive: bool,
    pub(crate) bounce_threshold: f32,
    pub(crate) recycle_contacts: bool,
    /// Whether the broadphase may reuse its pair list between steps. Only tests turn this off.
    #[serde(rename = "keep_pairs")]
    pub(crate) cache_pairs: bool,
    pub(crate) sleep: bool,
    pub(crate) sleep_velocity: f32,
    pub(crate) sleep_angular_velocity: f32,
    pub(crate) events: bool,
    /// The pairs of layers that do not collide, each with its lower layer first.
    pub(crate) ignored_layers: BTreeSet<(u32, u32)>,
    pub(crate) water: Option<Water>,
    #[serde(default)]
    pub(crate) pools: Vec<Pool>,
    #[serde(default)]
    pub(crate) air: Option<Air>,
    pub(crate) initial_contacts: Option<u32>,
    /// In megabytes. It suits a machine and not a world, so snapshots leave it out.
    #[serde(skip)]
    pub(crate) memory_budget: Option<u32>,
    /// This too suits a machine.
    #[serde(skip)]
    pub(crate) fuse_islands: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            gravity: Vec3::new(0.0, -9.81, 0.0),
            bounds: [*limits::COORDINATE.start(), *limits::COORDINATE.end()].map(Vec3::splat),
            timestep: 1.0 / 60.0,
            substeps: 4,
            sweeps: 4,
            adaptive: true,
            bounce_threshold: 1.0,
            recycle_contacts: true,
            cache_pairs: true,
            sleep: true,
            sleep_velocity: 0.03,
            sleep_angular_velocity: 0.05,
            events: false,
            ignored_layers: BTreeSet::new(),
            water: None,
            pools: Vec::new(),
            air: None,
            initial_contacts: None,
            memory_budget: None,
            fuse_islands: true,
        }
    }
}

impl Settings {
    /// The acceleration of gravity, in m/s². The default is 9.81 along −Y.
    pub fn gravity(self, gravity: impl Into<Vec3>) -> Self {
        Self { gravity: gravity.into(), ..self }
    }

    /// The corners of the world, in metres. A body whose centre of mass moves outside this box is
    /// [lost](crate::World::lost). By default the box reaches 10⁸ m from the origin.
    pub fn bounds(self, min: impl Into<Vec3>, max: impl Into<Vec3>) -> Self {
        Self { bounds: [min.into(), max.into()], ..self }
    }

    /// The length of a step in seconds, from 10⁻⁶ to 1. The default is 1/60.
    #[doc(alias = "dt")]
    pub fn timestep(self, timestep: f32) -> Self {
        Self { timestep, ..self }
    }

    /// Sets [`substeps`](Self::substeps) and [`sweeps`](Self::sweeps) from a preset, and lets
    /// islands that need more iterations have them.
    pub fn quality(self, quality: Quality) -> Self {
        let substeps = match quality {
            Quality::Default => 4,
            Quality::High => 16,
        };
        Self { substeps, sweeps: 4, adaptive: true, ..self }
    }

    /// How many substeps each step is divided into, from 1 to 64. The default is 4.
    ///
    /// After this or [`sweeps`](Self::sweeps), every island gets exactly the effort that is set.
    pub fn substeps(self, substeps: u32) -> Self {
        Self { substeps, adaptive: false, ..self }
    }

    /// How many iterations the Jacobi solver runs in each substep, from 1 to 128. By default
    /// an island gets 4, and more if it needs them. After this, every island gets exactly `sweeps`.
    #[doc(alias = "iterations", alias = "solver_iterations")]
    pub fn sweeps(self, sweeps: u32) -> Self {
        Self { sweeps, adaptive: false, ..self }
    }

    /// Impacts slower than this, in m/s, do not bounce. The default is 1.
    #[doc(alias = "restitution_threshold")]
    pub fn bounce_threshold(self, bounce_threshold: f32) -> Self {
        Self { bounce_threshold, ..self }
    }

    /// Whether a contact manifold is reused while its bodies have barely moved, which tall towers
    /// need. The default is `true`.
    pub fn recycle_contacts(self, recycle_contacts: bool) -> Self {
        Self { recycle_contacts, ..self }
    }

    /// Whether an island of touching bodies sleeps once it has been still for half a second. The
    /// default is `true`.
    #[doc(alias = "deactivation")]
    pub fn sleep(self, sleep: bool) -> Self {
        Self { sleep, ..self }
    }

    /// A body counts as still below this speed and this angular speed. The defaults are 0.03 m/s
    /// and 0.05 rad/s.
    pub fn sleep_thresholds(self, velocity: f32, angular_velocity: f32) -> Self {
        Self { sleep_velocity: velocity, sleep_angular_velocity: angular_velocity, ..self }
    }

    /// Whether all bodies report their events, as if each had
    /// [`Body::events`](crate::Body::events). The default is `false`.
    pub fn events(self, events: bool) -> Self {
        Self { events, ..self }
    }

    /// Whether the colliders of two layers pass through each other, with no events. Layers are from
    /// 0 to 31, and by default all collide.
    #[doc(alias = "collision_filter", alias = "collision_matrix")]
    pub fn ignore_layers(mut self, a: u32, b: u32, ignore: bool) -> Self {
        if ignore {
            self.ignored_layers.insert((a.min(b), a.max(b)));
        } else {
            self.ignored_layers.remove(&(a.min(b), a.max(b)));
        }
        self
    }

    /// Sets the sea, or with `None` removes it. By default there is none.
    pub fn water(self, water: impl Into<Option<Water>>) -> Self {
        Self { water: water.into(), ..self }
    }

    /// Replaces the pools, of which there can be 64. Where two overlap, the earlier one counts. By
    /// default there are none.
    pub fn pools(self, pools: impl IntoIterator<Item = Pool>) -> Self {
        Self { pools: pools.into_iter().collect(), ..self }
    }

    /// Sets the air, or with `None` removes it. By default there is none.
    pub fn air(self, air: impl Into<Option<Air>>) -> Self {
        Self { air: air.into(), ..self }
    }

    /// The starting capacity for pairs and contacts. The capacity grows as needed and never changes
    /// a result, so this only saves the time of growing.
    #[doc(alias = "capacity")]
    pub fn initial_contacts(self, count: u32) -> Self {
        Self { initial_contacts: Some(count), ..self }
    }

    /// The most memory, in megabytes, that pairs and their contacts may take. A step that needs more
    /// fails with [`Error::Limit`](crate::Error::Limit).
    ///
    /// The default on a GPU is 2,000 and another 16 for every 1,000 colliders. On the CPU it is
    /// about 12,000.
    pub fn memory_budget(self, megabytes: u32) -> Self {
        Self { memory_budget: Some(megabytes), ..self }
    }

    /// Whether a GPU solves each small island in one workgroup, which moves far less memory. The
    /// default is true. Either way the equations are the same, but their rounding differs.
    pub fn fuse_islands(self, fuse_islands: bool) -> Self {
        Self { fuse_islands, ..self }
    }

    /// Whether the bodies of two layers pass through each other. See
    /// [`ignore_layers`](Self::ignore_layers).
    pub fn get_ignore_layers(&self, a: u32, b: u32) -> bool {
        self.ignored_layers.contains(&(a.min(b), a.max(b)))
    }

    /// Whether islands get more iterations than [`get_sweeps`](Self::get_sweeps) when they need
    /// them. That holds until [`substeps`](Self::substeps) or [`sweeps`](Self::sweeps) is set, and
    /// again after [`quality`](Self::quality).
    pub fn is_adaptive(&self) -> bool {
        self.adaptive
    }

    /// The number of steps that comes nearest to this many seconds.
    pub fn steps_in(&self, seconds: f64) -> u64 {
        (seconds / f64::from(self.timestep)).round() as u64
    }

    /// The timestep that was meant. A step rate close to a whole number is taken as that number, so
    /// that the rounding of 1/60 to an `f32` does not add up.
    pub(crate) fn exact_timestep(&self) -> f64 {
        let rate = f64::from(self.timestep).recip();
        if (rate - rate.round()).abs() < 1e-6 * rate { rate.round() } else { rate }.recip()
    }

    /// The substeps, the iterations per substep, and whether islands may get more. That is all that
    /// a [`Quality`] sets.
    pub(crate) fn effort(&self) -> (u32, u32, bool) {
        (self.substeps, self.sweeps, self.adaptive)
    }

    /// These settings, with what can differ between the worlds of a batch taken from `other`.
    pub(crate) fn with_environment_of(&self, other: &Self) -> Self {
        let Self { gravity, ignored_layers, water, pools, air, .. } = other.clone();
        Self { gravity, ignored_layers, water, pools, air, ..self.clone() }
    }

    /// Fails, and names the setting, unless worlds with these settings and `other` can share a batch.
    pub(crate) fn check_batch_with(&self, other: &Self) -> Checked {
        macro_rules! differing {
            ($($field:ident)*) => { [$((self.$field != other.$field).then_some(stringify!($field))),*] };
        }
        let keys = differing! {
            timestep substeps sweeps adaptive bounds bounce_threshold recycle_contacts cache_pairs sleep
            sleep_velocity sleep_angular_velocity events initial_contacts memory_budget fuse_islands
        };
        keys.into_iter().flatten().next().map_or(Ok(()), |key| {
            let problem = "must be the same in all worlds of a batch. Gravity, water, pools, air and \
                           ignored layers may differ";
            Err(Invalid::new(key, problem))
        })
    }

    /// Whether there is a sea, a pool or air.
    pub(crate) fn has_fluids(&self) -> bool {
        self.water.is_some() || !self.pools.is_empty() || self.air.is_some()
    }

    pub(crate) fn has_marine_water(&self) -> bool {
        let models = self.pools.iter().map(|pool| pool.model);
        models
            .chain(self.water.as_ref().map(|sea| sea.model))
            .any(|model| model == WaterModel::Marine)
    }

    pub(crate) fn check(&self) -> Checked {
        limits::vector("gravity", self.gravity, -1e6..=1e6)?;
        limits::vector("bounds.min", self.bounds[0], limits::COORDINATE)?;
        limits::vector("bounds.max", self.bounds[1], limits::COORDINATE)?;
        if self.bounds[0].cmpge(self.bounds[1]).any() {
            return Err(Invalid::new("bounds.max", "must be above `min` on each axis"));
        }
        limits::number("timestep", self.timestep, limits::TIMESTEP)?;
        limits::count("substeps", self.substeps, 1..=64)?;
        limits::count("sweeps", self.sweeps, 1..=128)?;
        limits::number("bounce_threshold", self.bounce_threshold, limits::COEFFICIENT)?;
        limits::count(
            "initial_contacts",
            self.initial_contacts.unwrap_or(0),
            0..=limits::MAX_INITIAL_CONTACTS,
        )?;
        limits::count("memory_budget", self.memory_budget.unwrap_or(1), 1..=500_000)?;
        limits::number("sleep_velocity", self.sleep_velocity, limits::COEFFICIENT)?;
        limits::number("sleep_angular_velocity", self.sleep_angular_velocity, limits::COEFFICIENT)?;
        for &(_, layer) in &self.ignored_layers {
            limits::count("ignore_layers", layer, 0..=limits::LAYERS - 1)?;
        }
        limits::count("pools", self.pools.len() as u32, 0..=limits::MAX_POOLS as u32)?;
        for (index, pool) in self.pools.iter().enumerate() {
            pool.check().map_err(|invalid| invalid.in_item("pool", index))?;
        }
        self.air.iter().try_for_each(Air::check)?;
        self.water.iter().try_for_each(Water::check)
    }
}

getters! { self: Settings;
    get_gravity for gravity -> Vec3 { self.gravity }
    get_bounds for bounds -> (Vec3, Vec3) { self.bounds.into() }
    get_timestep for timestep -> f32 { self.timestep }
    /// It is `None` after `substeps` or `sweeps` has been set.
    get_quality for quality -> Option<Quality> {
        let matches = |&preset: &Quality| Self::default().quality(preset).effort() == self.effort();
        [Quality::Default, Quality::High].into_iter().find(matches)
    }
    get_substeps for substeps -> u32 { self.substeps }
    get_sweeps for sweeps -> u32 { self.sweeps }
    get_bounce_threshold for bounce_threshold -> f32 { self.bounce_threshold }
    get_recycle_contacts for recycle_contacts -> bool { self.recycle_contacts }
    get_sleep for sleep -> bool { self.sleep }
    get_sleep_thresholds for sleep_thresholds -> (f32, f32) {
        (self.sleep_velocity, self.sleep_angular_velocity)
    }
    get_events for events -> bool { self.events }
    get_water for water -> Option<&Water> { self.water.as_ref() }
    get_pools for pools -> &[Pool] { &self.pools }
    get_air for air -> Option<Air> { self.air }
    get_initial_contacts for initial_contacts -> Option<u32> { self.initial_contacts }
    get_memory_budget for memory_budget -> Option<u32> { self.memory_budget }
    get_fuse_islands for fuse_islands -> bool { self.fuse_islands }
}
