//! An action's `water` and `air`: changes that are spread evenly over the action's steps.
//!
//! Where each change starts from follows from the actions before it, and is found when the scene is
//! read. So a run that resumes half way through one goes on exactly.

use std::collections::HashMap;

use glam::FloatExt;

use super::key_error::KeyError;
use super::water::{air, water};
use crate::error::Invalid;
use crate::scene::format::tables::ActionTable;
use crate::{Air, Settings, Water};

/// The sea and the air before and after one action.
#[derive(Debug, Clone)]
pub struct WeatherChange {
    water: Option<[Water; 2]>,
    air: Option<[Air; 2]>,
}

/// The sea and the air as the actions so far leave them.
pub struct Weather {
    water: Option<Water>,
    air: Option<Air>,
    /// For each thing that an action has changed: that action's index, and the step at which it ends.
    last_changes: HashMap<&'static str, (usize, u64)>,
}

impl Weather {
    pub fn new(settings: &Settings) -> Self {
        Self { water: settings.water.clone(), air: settings.air, last_changes: HashMap::new() }
    }

    /// The change that action `index` makes, if any. Actions must come in the order of their starts.
    pub fn change(
        &mut self,
        index: usize,
        table: &ActionTable,
        steps: &std::ops::Range<u64>,
    ) -> Result<Option<WeatherChange>, KeyError> {
        for (key, subject) in changed_keys(table) {
            let last = self.last_changes.insert(subject, (index, steps.end));
            if let Some((other, _)) =
                last.filter(|&(other, end)| other != index && end > steps.start)
            {
                let problem = format!("changes {subject} while `action[{other}]` still does");
                return Err(Invalid::new(key, problem).into());
            }
        }
        let mut change = WeatherChange { water: None, air: None };
        if let Some(table) = &table.water {
            let before =
                self.water.take().ok_or(Invalid::new("water", "needs a `[water]` table"))?;
            let mut after =
                water(table, before.clone()).map_err(|error| KeyError::inside("water", error))?;
            // A spectrum of another shape gets waves that are independent of the old ones.
            if let (Some(new), Some(old)) = (&mut after.spectrum, before.spectrum) {
                let is_reshaped = !new.has_shape_of(&old) || after.depth != before.depth;
                let is_seeded =
                    table.spectrum.as_ref().is_some_and(|spectrum| spectrum.seed.is_some());
                new.seed = new.seed.wrapping_add(u64::from(is_reshaped && !is_seeded));
            }
            change.water = Some([before, self.water.insert(after).clone()]);
        }
        if let Some(table) = &table.air {
            let before = self.air.ok_or(Invalid::new("air", "needs an `[air]` table"))?;
            let after = air(table, before).map_err(|error| KeyError::inside("air", error))?;
            change.air = Some([before, *self.air.insert(after)]);
        }
        Ok((change.water.is_some() || change.air.is_some()).then_some(change))
    }
}

/// Each key that the action gives, with what it changes. Two actions cannot change that at once.
fn changed_keys(table: &ActionTable) -> impl Iterator<Item = (&'static str, &'static str)> {
    let of_water = table.water.iter().flat_map(|water| {
        [
            (water.model.is_some(), "water.model", "the sea's model"),
            (water.ramp.is_some(), "water.ramp", "the ramp"),
            (water.height.is_some(), "water.height", "the sea's height"),
            (water.density.is_some(), "water.density", "the sea's density"),
            (water.drag.is_some(), "water.drag", "the sea's drag"),
            (water.current.is_some(), "water.current", "the current"),
            (water.waves.is_some(), "water.waves", "the waves"),
            (water.wind.is_some(), "water.wind", "the waves"),
            (water.spectrum.is_some(), "water.spectrum", "the waves"),
            (water.depth.is_some(), "water.depth", "the waves"),
        ]
    });
    let of_air = table.air.iter().flat_map(|air| {
        [
            (air.density.is_some(), "air.density", "the air's density"),
            (air.velocity.is_some(), "air.velocity", "the wind"),
        ]
    });
    of_water
        .chain(of_air)
        .filter(|&(is_given, ..)| is_given)
        .map(|(_, key, subject)| (key, subject))
}

impl WeatherChange {
    /// Sets what the action changes to its value before the action, and leaves the rest.
    pub fn undo(&self, settings: &mut Settings) {
        let water = self.water.clone().map(|[from, to]| [to, from]);
        Self { water, air: self.air.map(|[from, to]| [to, from]) }.apply(settings, 1.0);
    }

    /// Sets what the action changes to its value at this `progress`, from 0 to 1, and leaves the rest.
    pub fn apply(&self, settings: &mut Settings, progress: f32) {
        macro_rules! blend {
            ($from:ident, $to:ident => $now:ident; $($key:ident),*) => {$(
                if $from.$key != $to.$key {
                    $now.$key = if progress < 1.0 { $from.$key.lerp($to.$key, progress) } else { $to.$key };
                }
            )*};
        }
        if let (Some([from, to]), Some(now)) = (&self.water, &mut settings.water) {
            blend!(from, to => now; height, density, drag, current, ramp);
            if from.model != to.model {
                now.model = to.model;
            }
            let waves_of = |sea: &Water| (sea.waves.clone(), sea.wind, sea.spectrum, sea.depth);
            if waves_of(from) != waves_of(to) {
                (now.waves, now.wind, now.spectrum, now.depth) = waves_of(to);
                now.fade = (progress < 1.0).then(|| Box::new((from.clone(), progress)));
            }
        }
        if let (Some([from, to]), Some(now)) = (&self.air, &mut settings.air) {
            blend!(from, to => now; density, velocity);
        }
    }
}
