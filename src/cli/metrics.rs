//! The metrics by the names that files and `--until` have for them.

use std::fmt;
use std::str::FromStr;

use crate::Metrics;
use crate::scene::hint;

pub struct Metric {
    pub name: &'static str,
    /// Empty for a count.
    pub unit: &'static str,
    pub of: fn(&Metrics) -> f64,
}

/// In the order of the columns.
pub const METRICS: [Metric; 10] = [
    Metric { name: "awake", unit: "", of: |m| m.awake as f64 },
    Metric { name: "contacts", unit: "", of: |m| m.contacts as f64 },
    Metric { name: "kinetic_energy", unit: "J", of: |m| m.kinetic_energy },
    Metric { name: "potential_energy", unit: "J", of: |m| m.potential_energy },
    Metric { name: "max_speed", unit: "m/s", of: |m| m.max_speed.into() },
    Metric { name: "max_sink", unit: "m", of: |m| m.max_sink.into() },
    Metric { name: "max_drift", unit: "m", of: |m| m.max_drift.into() },
    Metric { name: "max_tilt", unit: "°", of: |m| m.max_tilt.to_degrees().into() },
    Metric { name: "max_penetration", unit: "m", of: |m| m.max_penetration.into() },
    Metric { name: "max_joint_error", unit: "m", of: |m| m.max_joint_error.into() },
];

impl Metric {
    /// The value over several worlds: the greatest of a maximum, and otherwise the sum.
    pub fn over(&self, worlds: &[Metrics]) -> f64 {
        let values = worlds.iter().map(self.of);
        if self.name.starts_with("max_") { values.fold(0.0, f64::max) } else { values.sum() }
    }

    /// The value as a cell: a whole number, or all the digits of an `f32`, however small it is.
    pub fn cell(&self, metrics: &Metrics) -> String {
        let value = (self.of)(metrics);
        if self.unit.is_empty() { format!("{value}") } else { format!("{:?}", value as f32) }
    }
}

/// A metric above or below a value, such as `max_drift>0.5`.
#[derive(Clone)]
pub struct Condition {
    metric: &'static Metric,
    comparison: &'static str,
    limit: f64,
}

impl Condition {
    pub fn holds(&self, metrics: &Metrics) -> bool {
        let value = (self.metric.of)(metrics);
        match self.comparison {
            ">=" => value >= self.limit,
            "<=" => value <= self.limit,
            ">" => value > self.limit,
            _ => value < self.limit,
        }
    }
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let split = |comparison| Some((comparison, text.split_once(comparison)?));
        let (comparison, (name, limit)) = ([">=", "<=", ">", "<"].into_iter().find_map(split))
            .ok_or("must compare a metric with a number, as in 'max_drift>0.5'. A shell needs the quotes")?;
        let (name, limit) = (name.trim(), limit.trim());
        let metric = METRICS.iter().find(|metric| metric.name.eq_ignore_ascii_case(name));
        let metric = metric.ok_or_else(|| {
            format!("unknown metric `{name}`{}", hint(name, METRICS.iter().map(|m| m.name)))
        })?;
        let limit = (limit.parse().ok().filter(|limit: &f64| limit.is_finite()))
            .ok_or_else(|| format!("`{limit}` is not a number"))?;
        Ok(Self { metric, comparison, limit })
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.metric.name, self.comparison, self.limit)
    }
}
