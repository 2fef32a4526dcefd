//! What `run` and `study` measure: which bodies, in which frame, and until when.

use clap::Args;
use serde_json::{Value, json};
use wildmatch::WildMatchPattern;

use super::failure::Failure;
use super::metrics::Condition;
use crate::scene::hint;
use crate::{Baseline, BodyHandle, Error, Metrics, Playback, Request, World};

/// `*` is the only wildcard. No argument can hold the other.
type Pattern = WildMatchPattern<'*', '\0'>;

#[derive(Args)]
#[command(next_help_heading = "Measuring")]
pub struct MeterOptions {
    /// Measure and write only the bodies of such names, as in 'crate*'. Repeatable
    #[arg(long, value_name = "NAME")]
    pub only: Vec<String>,
    /// Measure sink, drift and tilt in this body's frame
    #[arg(long, value_name = "BODY")]
    relative_to: Option<String>,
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
        let patterns = Vec::from_iter(self.only.iter().map(|text| Pattern::new(text)));
        let matches = |pattern: &Pattern, name: &str| {
            pattern.matches(name) || pattern.matches(group_of(name))
        };
        for (pattern, text) in patterns.iter().zip(&self.only) {
            if !playback.named_bodies().any(|(name, _)| matches(pattern, name)) {
                return Err(unknown_body("--only", text, playback));
            }
        }
        let is_selected = |name: &str| {
            patterns.is_empty() || patterns.iter().any(|pattern| matches(pattern, name))
        };
        Ok(playback.named_bodies().filter(|&(name, _)| is_selected(name)).map(|(_, b)| b).collect())
    }
}

/// `crate` for `crate[3]`.
fn group_of(name: &str) -> &str {
    name.rsplit_once('[').filter(|_| name.ends_with(']')).map_or(name, |(group, _)| group)
}

fn unknown_body(option: &str, name: &str, playback: &Playback) -> Failure {
    let mut firsts = Vec::from_iter(playback.named_bodies().map(|(name, _)| name));
    firsts.dedup_by_key(|name| group_of(name));
    Failure::Usage(format!(
        "{option}: no body is called `{name}`{}",
        hint(name, firsts.into_iter())
    ))
}

/// Measures one run from where it began.
pub struct Meter<'a> {
    options: &'a MeterOptions,
    /// The bodies that `--only` has chosen, static ones too. Actions may remove some.
    pub bodies: Vec<BodyHandle>,
    baseline: Baseline,
    /// The time at which `--until` ended the run.
    pub stopped_at: Option<f64>,
}

impl<'a> Meter<'a> {
    pub fn new(options: &'a MeterOptions, playback: &mut Playback) -> Result<Self, Failure> {
        playback.name_added_bodies();
        let mut bodies = options.select(playback)?;
        bodies.retain(|&body| playback.world().contains(body));
        let find = |name: &str| {
            playback.body(name).ok_or_else(|| unknown_body("--relative-to", name, playback))
        };
        let frame = options.relative_to.as_deref().map(find).transpose()?;
        let baseline = playback.world().baseline(&bodies, frame);
        let baseline = baseline.map_err(|error| explain(error, options))?;
        Ok(Self { options, bodies, baseline, stopped_at: None })
    }

    pub fn is_narrowed(&self) -> bool {
        !self.options.only.is_empty()
    }

    pub fn metrics(&mut self, world: &mut World) -> Result<Metrics, Failure> {
        world.metrics(&mut self.baseline).map_err(|error| explain(error, self.options))
    }

    pub fn request_metrics(&mut self, world: &mut World) -> Result<Request<Metrics>, Failure> {
        world.request_metrics(&mut self.baseline).map_err(|error| explain(error, self.options))
    }

    /// Whether the step just taken has met `--until`. With that option, this waits for the step.
    pub fn should_stop(&mut self, world: &mut World) -> Result<bool, Failure> {
        if !self.options.until.is_empty() {
            let metrics = self.metrics(world)?;
            if self.options.until.iter().any(|condition| condition.holds(&metrics)) {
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
