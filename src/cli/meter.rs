//! What `run` and `study` measure: which bodies, in which frame, and until when.

use std::collections::HashSet;

use clap::Args;
use serde_json::{Value, json};

use super::failure::Failure;
use super::metrics::Condition;
use crate::scene::{NamePattern, group_of, hint};
use crate::{Baseline, BodyHandle, Error, Metrics, Playback, Request, World};

#[derive(Args, Clone)]
#[command(next_help_heading = "Measuring")]
pub struct MeterOptions {
    /// Measure and write only the bodies of such names, as in 'crate*'. Repeatable
    #[arg(long, value_name = "NAME")]
    pub only: Vec<String>,
    /// Measure sink, drift and tilt in this body's frame
    #[arg(long, value_name = "BODY")]
    pub relative_to: Option<String>,
    /// Stop once a metric passes a value, as in 'max_drift>0.5'. With several, the first to do so
    #[arg(long, value_name = "CONDITION")]
    pub until: Vec<Condition>,
}

impl MeterOptions {
    /// For the `settings` of a JSON result.
    pub fn as_json(&self) -> [(&'static str, Value); 3] {
        let until = Vec::from_iter(self.until.iter().map(Condition::to_string));
        [
            ("only", json!(self.only)),
            ("relative_to", json!(self.relative_to)),
            ("until", json!(until)),
        ]
    }

    /// The scene's bodies that `--only` names, or all. As in a scene, the name of a repeated body
    /// stands for its copies.
    fn select(&self, playback: &Playback) -> Result<Vec<BodyHandle>, Failure> {
        for text in &self.only {
            let pattern = NamePattern::new(text);
            let matching = playback.named_bodies().filter(|(name, _)| pattern.matches(name));
            let mut worlds = Vec::from_iter(matching.map(|(_, body)| playback.home_of(body)));
            worlds.dedup();
            if worlds.len() < playback.world_count() {
                return Err(unknown_body("--only", text, playback));
            }
        }
        let admits = self.filter();
        Ok(playback
            .named_bodies()
            .filter(|&(name, _)| admits(Some(name)))
            .map(|(_, b)| b)
            .collect())
    }

    /// Tells whether `--only` admits a body of this name, or one that has none.
    fn filter(&self) -> impl Fn(Option<&str>) -> bool {
        let patterns = Vec::from_iter(self.only.iter().map(|text| NamePattern::new(text)));
        move |name| {
            patterns.is_empty()
                || name.is_some_and(|name| patterns.iter().any(|pattern| pattern.matches(name)))
        }
    }
}

fn unknown_body(option: &str, name: &str, playback: &Playback) -> Failure {
    let mut firsts = Vec::from_iter(playback.named_bodies().map(|(name, _)| name));
    let mut groups = HashSet::new();
    firsts.retain(|name| groups.insert(group_of(name)));
    Failure::Usage(format!(
        "{option}: no body is called `{name}`{}",
        hint(name, firsts.into_iter())
    ))
}

/// Measures one run from where it began.
pub struct Meter {
    pub options: MeterOptions,
    /// The bodies that `--only` has chosen, static ones too. Actions may remove some.
    pub bodies: Vec<BodyHandle>,
    baseline: Baseline,
    /// The time at which `--until` ended the run.
    pub stopped_at: Option<f64>,
}

impl Meter {
    pub fn new(options: &MeterOptions, playback: &mut Playback) -> Result<Self, Failure> {
        playback.name_added_bodies();
        let mut bodies = options.select(playback)?;
        bodies.retain(|&body| playback.world().contains(body));
        let mut frames = Vec::new();
        if let Some(name) = &options.relative_to {
            for world in 0..playback.world_count() {
                let frame = playback.body_in(world, name);
                frames.push(frame.ok_or_else(|| unknown_body("--relative-to", name, playback))?);
            }
        }
        let baseline = playback.world().baseline_in_frames(&bodies, &frames);
        let baseline = baseline.map_err(|error| explain(error, options))?;
        Ok(Self { options: options.clone(), bodies, baseline, stopped_at: None })
    }

    /// Also measures those of these new bodies that `--only` names, from where they are now.
    pub fn include(
        &mut self,
        mut bodies: Vec<BodyHandle>,
        playback: &mut Playback,
    ) -> Result<(), Failure> {
        let admits = self.options.filter();
        bodies.retain(|&body| admits(playback.body_name(body)) && playback.world().contains(body));
        let extended = playback.world().extend_baseline(&mut self.baseline, &bodies);
        extended.map_err(|error| explain(error, &self.options))?;
        self.bodies.extend(bodies);
        Ok(())
    }

    pub fn is_narrowed(&self) -> bool {
        !self.options.only.is_empty()
    }

    pub fn metrics(&mut self, world: &mut World) -> Result<Metrics, Failure> {
        world.metrics(&mut self.baseline).map_err(|error| explain(error, &self.options))
    }

    pub fn metrics_by_world(&mut self, world: &mut World) -> Result<Vec<Metrics>, Failure> {
        world.metrics_by_world(&mut self.baseline).map_err(|error| explain(error, &self.options))
    }

    pub fn request_metrics_by_world(
        &mut self,
        world: &mut World,
    ) -> Result<Request<Vec<Metrics>>, Failure> {
        world
            .request_metrics_by_world(&mut self.baseline)
            .map_err(|error| explain(error, &self.options))
    }

    /// The worlds in which the step just taken has met `--until`. With that option, this waits for the step.
    pub fn worlds_to_stop(&mut self, world: &mut World) -> Result<Vec<usize>, Failure> {
        if self.options.until.is_empty() {
            return Ok(Vec::new());
        }
        let metrics = self.metrics_by_world(world)?;
        Ok((0..metrics.len()).filter(|&index| self.meets_until(&metrics[index])).collect())
    }

    fn meets_until(&self, metrics: &Metrics) -> bool {
        self.options.until.iter().any(|condition| condition.holds(metrics))
    }

    /// Whether the step just taken has met `--until`, by the metrics of all worlds together.
    pub fn should_stop(&mut self, world: &mut World) -> Result<bool, Failure> {
        if !self.options.until.is_empty() {
            let metrics = self.metrics(world)?;
            if self.meets_until(&metrics) {
                self.stopped_at = Some(time_at(world.steps(), world));
            }
        }
        Ok(self.stopped_at.is_some())
    }
}

fn explain(error: Error, options: &MeterOptions) -> Failure {
    match (error, &options.relative_to) {
        (Error::StaleHandle(_), Some(name)) => {
            Failure::Usage(format!("--relative-to: an action has removed `{name}`"))
        }
        (error, _) => error.into(),
    }
}

/// The simulated time at a step, in seconds, to the microsecond.
pub fn time_at(step: u64, world: &World) -> f64 {
    (step as f64 * world.settings().exact_timestep() * 1e6).round() / 1e6
}
