//! Reading the warnings of a world.

use crate::Result;
use crate::pipeline::flags::EventCode;
use crate::world::{Warning, WarningKind, World};

impl World {
    /// Waits for the queued steps, and returns the signs of a poor answer since the world was made
    /// or restored, oldest first. Each kind is listed for at most three bodies of each world.
    ///
    /// ```
    /// # use flotsam::{Backend, Settings, World};
    /// # let mut world = World::new(Settings::default(), Backend::Cpu)?;
    /// world.step()?;
    /// for warning in world.warnings()? {
    ///     eprintln!("{warning}");
    /// }
    /// # Ok::<(), flotsam::Error>(())
    /// ```
    pub fn warnings(&mut self) -> Result<&[Warning]> {
        self.wait()?;
        Ok(&self.warnings.list)
    }

    /// Like [`warnings`](Self::warnings), but only for the steps that are done. It does not wait.
    pub fn poll_warnings(&mut self) -> Result<&[Warning]> {
        self.poll()?;
        Ok(&self.warnings.list)
    }

    /// Notes a warning about the body in `slot`, unless the list has enough like it.
    pub(in crate::world) fn note_warning(&mut self, kind: WarningKind, step: u64, slot: u32) {
        let (body, settings) = (self.body_set.body_handle(slot), self.settings());
        let time = step as f64 * settings.exact_timestep();
        let warning = Warning { kind, body, step, time, was_adaptive: settings.adaptive };
        self.warnings.add(warning, self.body_set.bodies.world_of(slot));
    }
}

/// The kind of warning that an event record stands for, if it is one.
pub fn warning_kind(code: EventCode) -> Option<WarningKind> {
    match code {
        EventCode::WARN_OVERLAP => Some(WarningKind::Overlap),
        EventCode::WARN_OPEN_JOINT => Some(WarningKind::OpenJoint),
        EventCode::WARN_ENERGY => Some(WarningKind::EnergyGain),
        EventCode::WARN_LOST => Some(WarningKind::Lost),
        _ => None,
    }
}
