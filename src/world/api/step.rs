//! Stepping a world, and the settings that govern a step.

use crate::pipeline::flags::Features;
use crate::world::World;
use crate::{Result, Settings};

impl World {
    /// The world's current settings. In a batch they are those of its first world.
    pub fn settings(&self) -> &Settings {
        &self.body_set.worlds[0].settings
    }

    /// The length of a step, in seconds.
    pub fn timestep(&self) -> f32 {
        self.settings().timestep
    }

    /// Replaces the settings from the next step on. If they differ, that step wakes every body.
    /// Fails, and changes nothing, if a setting is out of range. In a batch, every world gets them.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        settings.check()?;
        for world in 0..self.world_count() as u32 {
            self.body_set.worlds.set_settings(world, settings.clone());
        }
        Ok(())
    }

    /// Turns on [`Settings::events`] without waking any body.
    pub(crate) fn report_all_events(&mut self) {
        self.body_set.worlds.edit_all().iter_mut().for_each(|world| world.settings.events = true);
    }

    /// Queues one step of [`timestep`](Self::timestep) seconds.
    ///
    /// Up to four steps can be in flight, so this waits only for the step four before this one. An
    /// error in a step may therefore be returned by a later call.
    pub fn step(&mut self) -> Result<()> {
        let job = self.next_step()?;
        let outcome = self.engine.submit(job);
        self.collect(outcome)?;
        self.body_set.end_step();
        self.may_have_sleepers = self.settings().sleep;
        self.body_set.sticky_features |= self.tables.features & Features::WATER;
        self.steps += 1;
        self.bvh_is_current = false;
        Ok(())
    }

    /// The number of steps that have been queued so far, finished or not.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Uploads the bodies and compiles the shaders now, so that the first step is not slow.
    pub fn warm_up(&mut self) -> Result<()> {
        let job = self.next_step()?;
        let outcome = self.engine.warm_up(&job);
        self.collect(outcome)
    }

    /// Blocks until every queued step and read is done.
    pub fn wait(&mut self) -> Result<()> {
        let outcome = self.engine.wait();
        self.collect(outcome)
    }

    /// Collects the results of the steps and reads that are done, without waiting for the others.
    /// That completes their [`Request`](crate::Request)s.
    pub fn poll(&mut self) -> Result<()> {
        let outcome = self.engine.poll();
        self.collect(outcome)
    }
}
