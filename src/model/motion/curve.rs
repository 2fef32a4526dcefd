//! [`Curve`]: a vector as a function of time.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::spline::{self, Cubic, Key};
use crate::error::{Invalid, Result};
use crate::model::limits::{self, Checked, MAX_KEYS, MIN_KEY_INTERVAL};

/// A vector as a function of time, for a [`Motion`](crate::Motion). Clones share one copy.
///
/// A key is a time in seconds, from zero on, and a value. Times must rise by at least a microsecond.
/// Before the first key and after the last, that key's value holds.
#[derive(Debug, Clone)]
pub struct Curve(Arc<CurveData>);

#[derive(Debug)]
struct CurveData {
    source: Source,
    /// In the order of their starts. Each lasts until the next, and the first starts at zero.
    cubics: Vec<Cubic>,
}

/// A curve as the user gave it, and as snapshots store it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Source {
    Sine(Sine),
    Keys { kind: KeyKind, keys: Vec<Key>, is_looped: bool },
}

/// amplitude · sin(2π t / period + phase)
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sine {
    pub amplitude: Vec3,
    pub period: f64,
    pub phase: f64,
}

impl Sine {
    /// The sine's argument at this time, in turns from 0 to 1.
    pub fn turns_at(&self, time: f64) -> f64 {
        (time / self.period + self.phase / TAU).rem_euclid(1.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum KeyKind {
    Keyframes,
    Samples,
    Velocities,
    Accelerations { initial_velocity: Vec3 },
}

impl Curve {
    /// `amplitude` · sin(2π t / `period` + `phase`). The phase is in radians.
    pub fn sine(amplitude: impl Into<Vec3>, period: f64, phase: f64) -> Result<Self> {
        Ok(Self::new(Source::Sine(Sine { amplitude: amplitude.into(), period, phase }))?)
    }

    /// A smooth curve through values that were placed by hand. It starts and ends at rest, never
    /// overshoots a key, and stays still between two that are equal.
    pub fn keyframes(keys: impl IntoIterator<Item = (f64, Vec3)>) -> Result<Self> {
        Self::of_keys(KeyKind::Keyframes, keys)
    }

    /// The natural cubic spline through recorded values. Unlike [`keyframes`](Self::keyframes), it
    /// has the accelerations of the motion that was sampled.
    pub fn samples(keys: impl IntoIterator<Item = (f64, Vec3)>) -> Result<Self> {
        Self::of_keys(KeyKind::Samples, keys)
    }

    /// The curve from zero whose velocity runs in straight lines through these keys.
    pub fn velocities(keys: impl IntoIterator<Item = (f64, Vec3)>) -> Result<Self> {
        Self::of_keys(KeyKind::Velocities, keys)
    }

    /// The curve from zero whose acceleration runs in straight lines through these keys.
    pub fn accelerations(
        initial_velocity: impl Into<Vec3>,
        keys: impl IntoIterator<Item = (f64, Vec3)>,
    ) -> Result<Self> {
        Self::of_keys(KeyKind::Accelerations { initial_velocity: initial_velocity.into() }, keys)
    }

    /// Repeats the time from zero to the last key for ever. Each cycle goes on from where the one
    /// before has ended. Fails if the last key is at time zero. A sine stays as it is.
    pub fn looped(&self) -> Result<Self> {
        let mut source = self.0.source.clone();
        if let Source::Keys { is_looped, .. } = &mut source {
            *is_looped = true;
        }
        Ok(Self::new(source)?)
    }

    /// The curve's value at a time in seconds.
    pub fn at(&self, time: f64) -> Vec3 {
        self.value_and_rate(time).0.as_vec3()
    }

    fn of_keys(kind: KeyKind, keys: impl IntoIterator<Item = Key>) -> Result<Self> {
        let keys = keys.into_iter().take(MAX_KEYS + 1).collect();
        Ok(Self::new(Source::Keys { kind, keys, is_looped: false })?)
    }

    fn new(source: Source) -> Result<Self, Invalid> {
        source.check()?;
        Ok(Self(Arc::new(CurveData { cubics: source.cubics(), source })))
    }

    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn as_sine(&self) -> Option<Sine> {
        if let Source::Sine(sine) = self.0.source { Some(sine) } else { None }
    }

    pub(crate) fn value_and_rate(&self, time: f64) -> (DVec3, DVec3) {
        if let Some(sine) = self.as_sine() {
            let ((sin, cos), amplitude) =
                ((TAU * sine.turns_at(time)).sin_cos(), sine.amplitude.as_dvec3());
            return (amplitude * sin, amplitude * (cos * TAU / sine.period));
        }
        let cubic = self.cubics_from(time).next().unwrap_or_default();
        (cubic.value, cubic.rate)
    }

    /// The cubics from this time on, of which the first is made to start there. Before zero, the
    /// curve's first cubic is extended. A sine has none.
    pub(crate) fn cubics_from(&self, time: f64) -> impl Iterator<Item = Cubic> {
        let cycle = self.cycle();
        let (first_cycle, last_cycle) = match cycle {
            Some(cycle) => ((time / cycle.duration).max(0.0) as u64, u64::MAX),
            None => (0, 0),
        };
        // In a loop, the hold after the last key is never reached.
        let cubics = &self.0.cubics[..self.0.cubics.len() - usize::from(cycle.is_some())];
        let cycle = cycle.unwrap_or_default();
        let local_time = time - first_cycle as f64 * cycle.duration;
        let first = cubics.partition_point(|cubic| cubic.start <= local_time).saturating_sub(1);
        let mut all = (first_cycle..=last_cycle).flat_map(move |n| {
            let skipped = if n == first_cycle { first } else { 0 };
            cubics[skipped..].iter().map(move |&cubic| cycle.repeat(cubic, n as f64))
        });
        all.next().map(|cubic| cubic.starting_at(time)).into_iter().chain(all)
    }

    fn cycle(&self) -> Option<Cycle> {
        let Source::Keys { kind, is_looped: true, .. } = self.0.source else { return None };
        let (first, last) = self.0.cubics.first().zip(self.0.cubics.last())?;
        let keeps_rate = matches!(kind, KeyKind::Accelerations { .. });
        Some(Cycle {
            duration: last.start,
            value_gain: last.value - first.value,
            rate_gain: if keeps_rate { last.rate - first.rate } else { DVec3::ZERO },
        })
    }
}

/// The length of a loop, and what each cycle leaves to the next.
#[derive(Clone, Copy, Default)]
struct Cycle {
    duration: f64,
    value_gain: DVec3,
    rate_gain: DVec3,
}

impl Cycle {
    /// A cubic of the first cycle, as it comes back `n` cycles later.
    fn repeat(self, cubic: Cubic, n: f64) -> Cubic {
        // The rate that earlier cycles have gained has acted for this long in all.
        let gain_time = n * (cubic.start + 0.5 * (n - 1.0) * self.duration);
        Cubic {
            start: cubic.start + n * self.duration,
            value: cubic.value + n * self.value_gain + gain_time * self.rate_gain,
            rate: cubic.rate + n * self.rate_gain,
            ..cubic
        }
    }
}

impl Source {
    fn check(&self) -> Checked {
        let (kind, keys, is_looped) = match self {
            Self::Keys { kind, keys, is_looped } => (kind, keys, *is_looped),
            Self::Sine(sine) => {
                limits::vector("amplitude", sine.amplitude, limits::COORDINATE)?;
                limits::number("period", sine.period as f32, 1e-4..=1e9)?;
                return limits::number("phase", sine.phase as f32, -1e9..=1e9);
            }
        };
        limits::count("keys", keys.len() as u32, 1..=MAX_KEYS as u32)?;
        let name = match *kind {
            KeyKind::Keyframes | KeyKind::Samples => "position",
            KeyKind::Velocities => "velocity",
            KeyKind::Accelerations { initial_velocity } => {
                limits::vector("initial_velocity", initial_velocity, limits::SPEED)?;
                "acceleration"
            }
        };
        let mut previous = f64::NEG_INFINITY;
        for (index, &(time, value)) in keys.iter().enumerate() {
            limits::number("time", time as f32, limits::SECONDS)
                .and_then(|()| check_interval(previous, time))
                .and_then(|()| limits::vector(name, value, limits::COORDINATE))
                .map_err(|invalid| invalid.in_item("keys", index))?;
            previous = time;
        }
        if is_looped && previous < MIN_KEY_INTERVAL {
            return Err(Invalid::new("loop", "needs a key after time zero"));
        }
        Ok(())
    }

    fn cubics(&self) -> Vec<Cubic> {
        let &Self::Keys { kind, ref keys, is_looped } = self else { return Vec::new() };
        match kind {
            KeyKind::Keyframes => {
                let wraps = is_looped && keys[0].0 == 0.0;
                spline::interpolate(keys, &spline::monotone_slopes(keys, wraps))
            }
            KeyKind::Samples => spline::interpolate(keys, &spline::natural_slopes(keys)),
            KeyKind::Velocities => spline::integrate(keys, Vec3::ZERO, |cubic, rate, slope| {
                Cubic { rate, acceleration: slope, ..cubic }
            }),
            KeyKind::Accelerations { initial_velocity } => {
                spline::integrate(keys, initial_velocity, |cubic, acceleration, jerk| Cubic {
                    acceleration,
                    jerk,
                    ..cubic
                })
            }
        }
    }
}

fn check_interval(previous: f64, time: f64) -> Checked {
    // The margin is for the rounding of times that were written a microsecond apart.
    if time - previous >= 0.99 * MIN_KEY_INTERVAL {
        return Ok(());
    }
    let problem = format!("is {time}, but must be at least a microsecond after {previous}");
    Err(Invalid::new("time", problem))
}

impl PartialEq for Curve {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.source == other.0.source
    }
}

impl Serialize for Curve {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.source.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Curve {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(Source::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
