//! Batches: adding worlds, giving each its own settings, and resetting some of them.

use crate::backend::job::{Job, Work};
use crate::error::Invalid;
use crate::model::limits::MAX_WORLDS;
use crate::pipeline::flags::Features;
use crate::world::{BodyHandle, JointHandle, World};
use crate::{Error, Result, Settings};

/// A *batch* is many independent worlds in one set of buffers, which one list of dispatches steps
/// together. They may fill the same space and never meet, and each ends on the same bits as it would
/// alone. Handles are unique over the whole batch, so whatever takes one works in any world.
///
/// ```
/// # use flotsam::{Backend, Body, Settings, World};
/// let mut batch = World::new(Settings::default(), Backend::Auto)?;
/// let moon = batch.add_world(Settings::default().gravity([0.0, -1.62, 0.0]))?;
/// let stones = [batch.add(Body::dynamic())?, batch.add_bodies_in(moon, [Body::dynamic()])?[0]];
/// batch.mark_start()?;
/// for _ in 0..60 {
///     batch.step()?;
/// }
/// batch.reset(&[true, false])?;
/// let stones = batch.select(&stones)?;
/// let speeds = batch.velocities(&stones)?;
/// assert!(speeds[0].y == 0.0 && (speeds[1].y + 1.62).abs() < 1e-4);
/// # Ok::<(), flotsam::Error>(())
/// ```
impl World {
    /// Adds an empty world, and returns its index. The first world, which [`new`](Self::new) made, has
    /// the index 0. The limit is 65,536 worlds.
    ///
    /// Its gravity, water, pools, air and ignored layers are its own. The call fails if any other
    /// setting differs from the first world's.
    #[doc(alias = "batch", alias = "environment")]
    pub fn add_world(&mut self, settings: Settings) -> Result<usize> {
        if self.world_count() == MAX_WORLDS {
            return Err(Error::Limit(format!("the limit for a batch is {MAX_WORLDS} worlds")));
        }
        settings.check().and(settings.check_batch_with(self.settings()))?;
        self.body_set.worlds.push(settings);
        self.bvh_is_current = false;
        Ok(self.world_count() - 1)
    }

    /// The number of worlds, which is 1 unless this is a batch.
    pub fn world_count(&self) -> usize {
        self.body_set.worlds.len()
    }

    /// The index of the world that a body is in. It also answers for a body that has been removed, as
    /// one in an event may have been, and fails only for the handle of another batch.
    pub fn world_of(&self, body: BodyHandle) -> Result<usize> {
        let is_ours = body.world == self.body_set.world_id;
        is_ours.then(|| self.home_of(body)).ok_or_else(|| Error::stale(body))
    }

    /// The same for a body that must still exist.
    pub(crate) fn world_of_live(&self, body: BodyHandle) -> Result<usize> {
        self.body_set.slot_of(body).map(|_| self.home_of(body))
    }

    /// The same for a handle that is known to be this batch's.
    pub(crate) fn home_of(&self, body: BodyHandle) -> usize {
        self.body_set.bodies.world_of(body.slot()) as usize
    }

    pub(crate) fn home_of_joint(&self, joint: JointHandle) -> usize {
        self.body_set.joint_set.entries.world_of(joint.key.slot) as usize
    }

    /// The current settings of one world.
    pub fn world_settings(&self, world: usize) -> Result<&Settings> {
        Ok(&self.body_set.worlds[self.checked_world(world)? as usize].settings)
    }

    /// Like [`set_settings`](Self::set_settings), for one world. In a batch, only the settings that
    /// [`add_world`](Self::add_world) lets differ can change this way.
    pub fn set_world_settings(&mut self, world: usize, settings: Settings) -> Result<()> {
        let world = self.checked_world(world)?;
        settings.check()?;
        if self.world_count() > 1 {
            settings.check_batch_with(self.settings())?;
        }
        self.body_set.worlds.set_settings(world, settings);
        Ok(())
    }

    /// Gives all worlds these settings, but leaves each its gravity, water, pools, air and ignored layers.
    pub(crate) fn set_shared_settings(&mut self, shared: &Settings) -> Result<()> {
        shared.check()?;
        for world in 0..self.world_count() {
            let settings = shared.with_environment_of(&self.body_set.worlds[world].settings);
            self.body_set.worlds.set_settings(world as u32, settings);
        }
        Ok(())
    }

    /// Makes the present poses, velocities and times those to which [`reset`](Self::reset) returns.
    /// They stay on the device. A body that is added later returns to how the first step or read
    /// after that found it.
    ///
    /// Fails if a joint is broken, as a reset would mend it with its bodies apart. To find that out, the
    /// call waits if there have been steps and any joint can break.
    pub fn mark_start(&mut self) -> Result<()> {
        self.refuse_broken_joints()?;
        self.body_set.sticky_features |= Features::RESET;
        self.body_set.unmarked_bodies = (0..self.body_set.body_extent()).collect();
        self.body_set
            .worlds
            .edit_all()
            .iter_mut()
            .for_each(|world| world.start_clock = world.clock);
        self.flush().map(drop)
    }

    fn refuse_broken_joints(&mut self) -> Result<()> {
        let can_break = |&handle: &JointHandle| {
            self.joint(handle)
                .is_ok_and(|joint| joint.break_force.min(joint.break_torque).is_finite())
        };
        let joints = Vec::from_iter(self.joints().map(|(handle, ..)| handle).filter(can_break));
        if self.steps > 0
            && !joints.is_empty()
            && self.joint_states(&joints)?.iter().any(|state| state.broken)
        {
            let problem =
                "has found a broken joint, which a reset would mend. Remove that joint first";
            return Err(Invalid::new("mark_start", problem).into());
        }
        Ok(())
    }

    /// Queues a reset of each world for which `mask` is true, and leaves the others as they are. The
    /// host sends only the mask.
    ///
    /// Bodies, waves and motions return to where [`mark_start`](Self::mark_start) found them. Lost
    /// bodies come back, broken joints hold again, and contacts end without events. So a world that
    /// was marked before its first step goes on as it did the first time, bit for bit.
    ///
    /// What you have described stays as it is: masses and other properties, settings, and which bodies
    /// and joints there are. [`steps`](Self::steps) goes on counting.
    pub fn reset(&mut self, mask: &[bool]) -> Result<()> {
        self.check_reset(mask)?;
        if !mask.contains(&true) {
            return Ok(());
        }
        let worlds = self.body_set.worlds.edit_all().iter_mut().zip(mask);
        worlds
            .filter(|&(_, &is_chosen)| is_chosen)
            .for_each(|(world, _)| world.set_clock(world.start_clock));
        self.body_set.motions.follow_clocks(&self.body_set.worlds);
        let params = self.flush_with_tables()?;
        self.bvh_is_current = false;
        let mask = mask.iter().map(|&is_chosen| is_chosen.into()).collect();
        self.engine.submit(Job { params, work: Work::Reset(mask) })
    }

    /// Fails if [`reset`](Self::reset) would refuse this mask.
    pub(crate) fn check_reset(&self, mask: &[bool]) -> Result<(), Invalid> {
        let (given, count) = (mask.len(), self.world_count());
        if given != count {
            Err(Invalid::new("mask", format!("has {given} values, but there are {count} worlds")))
        } else if !self.body_set.sticky_features.contains(Features::RESET) {
            Err(Invalid::new("reset", "has no start to return to. Call `mark_start` first"))
        } else {
            Ok(())
        }
    }

    pub(super) fn checked_world(&self, world: usize) -> Result<u32, Invalid> {
        let last = self.world_count() - 1;
        (world <= last)
            .then_some(world as u32)
            .ok_or_else(|| Invalid::new("world", format!("is {world}, but the last one is {last}")))
    }
}
