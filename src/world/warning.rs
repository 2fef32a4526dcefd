//! Warnings: results that the user should not trust, and what to change.

use std::collections::HashMap;
use std::fmt;

use super::handles::BodyHandle;

/// One cause often harms many bodies. Only the first few of a world are kept, so the list stays short.
const MAX_OF_ONE_KIND: usize = 3;

/// What a [`Warning`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// For 0.3 s, the body has overlapped another by more than a tenth of the thinner collider.
    Overlap,
    /// For 0.3 s, a joint of the body has been open by more than a twentieth of its shorter body.
    OpenJoint,
    /// The body was flung with more energy than any body, force or motor could have given it.
    EnergyGain,
    /// The body was taken out of the simulation. See [`World::lost`](crate::World::lost).
    Lost,
}

/// A sign that the simulation is giving a poor answer, from
/// [`World::warnings`](crate::World::warnings). It prints as a sentence that names the setting to
/// change.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Warning {
    /// What went wrong.
    pub kind: WarningKind,
    /// A body that it happened to. There may be others like it.
    pub body: BodyHandle,
    /// The number of the step in which it was noticed. The first step is 1.
    pub step: u64,
    /// That number times the timestep, in seconds.
    pub time: f64,
    /// Whether islands could have the iterations that they needed.
    pub(super) was_adaptive: bool,
}

impl Warning {
    /// The sentence, with the body called by this name.
    pub fn describe(&self, body: impl fmt::Display) -> String {
        let more_effort = if self.was_adaptive {
            "set `world.quality` to \"high\", or give more `world.substeps` with `world.sweeps` = 128"
        } else {
            "raise `world.substeps` or `world.sweeps`, or leave both out so that the solver chooses"
        };
        let what = match self.kind {
            WarningKind::Overlap => format!(
                "stays sunk into another body by over a tenth of the thinner collider. Unless it is \
                 wedged where it cannot fit, {more_effort}"
            ),
            WarningKind::OpenJoint => format!(
                "has a joint that stays open by over a twentieth of its shorter body. Unless it is \
                 pulled to where it cannot reach, {more_effort}"
            ),
            WarningKind::EnergyGain => format!(
                "is flung with energy from nowhere. Unless it starts out of place, {more_effort}"
            ),
            WarningKind::Lost => format!(
                "is lost, for leaving `world.bounds` or overflowing. Widen the bounds, or if it blew \
                 up, {more_effort}"
            ),
        };
        format!("At {:.2} s, `{body}` {what}.", self.time)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(self.body))
    }
}

#[derive(Default)]
pub struct WarningLog {
    /// Oldest first.
    pub list: Vec<Warning>,
    /// The bodies in the list, by their world and the kind of warning.
    bodies: HashMap<(u32, WarningKind), Vec<BodyHandle>>,
}

impl WarningLog {
    /// Adds a warning about a body of this world, unless the list has enough like it.
    pub fn add(&mut self, warning: Warning, world: u32) {
        let alike = self.bodies.entry((world, warning.kind)).or_default();
        if alike.len() < MAX_OF_ONE_KIND && !alike.contains(&warning.body) {
            alike.push(warning.body);
            self.list.push(warning);
        }
    }
}
