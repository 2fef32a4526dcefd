//! The JONSWAP spectrum of an irregular sea, and the waves that stand for it.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::waves::{EARTH_GRAVITY, Wave};
use crate::error::Invalid;
use crate::model::Random;
use crate::model::getters::getters;
use crate::model::limits::{self, Checked, SPECTRUM_WAVES};

/// The frequencies that get waves, as multiples of the peak's. They hold 99.7% of the energy.
const BAND: Range<f64> = 0.5..4.0;
/// Where the tail starts, in the same unit. It holds 5% of the energy.
const TAIL: f64 = 2.0;
/// The greatest significant height, over the peak's wavelength. Real seas stay under half of it.
const MAX_STEEPNESS: f32 = 0.15;

/// An irregular sea with the JONSWAP spectrum, to give to
/// [`Water::spectrum`](crate::Water::spectrum).
#[doc(alias = "JONSWAP", alias = "SeaState")]
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Spectrum {
    pub(crate) significant_height: f32,
    pub(crate) peak_period: f32,
    pub(crate) gamma: f32,
    pub(crate) direction: Vec2,
    pub(crate) spread: f32,
    pub(crate) seed: u64,
}

impl Spectrum {
    /// The significant height, in metres, is four standard deviations of the surface. The peak
    /// period, in seconds, is that of the waves with the most energy.
    pub fn new(significant_height: f32, peak_period: f32) -> Self {
        Self {
            significant_height,
            peak_period,
            gamma: 3.3,
            direction: Vec2::X,
            spread: 0.0,
            seed: 0,
        }
    }

    /// How sharp the peak is, from 1 to 20. The default is 3.3, and 1 gives the Pierson-Moskowitz
    /// spectrum.
    pub fn gamma(self, gamma: f32) -> Self {
        Self { gamma, ..self }
    }

    /// Where the waves travel to, as (x, z). The default is +X.
    pub fn direction(self, direction: impl Into<Vec2>) -> Self {
        Self { direction: direction.into(), ..self }
    }

    /// The standard deviation of the waves' directions, in radians up to 80°. The default is 0,
    /// for long crests.
    pub fn spread(self, spread: f32) -> Self {
        Self { spread, ..self }
    }

    /// The same seed always gives the same waves. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Whether the two have the same waves, apart from their height.
    pub(crate) fn has_shape_of(&self, other: &Self) -> bool {
        Self { significant_height: other.significant_height, ..*self } == *other
    }

    pub(crate) fn check(&self) -> Checked {
        limits::number("spectrum.peak_period", self.peak_period, 0.2..=100.0)?;
        limits::number("spectrum.significant_height", self.significant_height, 0.0..=1e3)?;
        let highest = MAX_STEEPNESS * EARTH_GRAVITY * self.peak_period.powi(2) / TAU as f32;
        if self.significant_height > highest {
            let problem = format!(
                "is {}, but waves with a `peak_period` of {} s break long before {highest:.3} m",
                self.significant_height, self.peak_period
            );
            return Err(Invalid::new("spectrum.significant_height", problem));
        } else if !(0.0..=80_f32.to_radians()).contains(&self.spread) {
            return Err(Invalid::new("spectrum.spread", "must be from 0° to 80°"));
        }
        limits::number("spectrum.gamma", self.gamma, 1.0..=20.0)?;
        limits::direction("spectrum.direction", self.direction.extend(0.0))
    }

    /// A wave for each band of equal energy, and whether it is in the tail.
    ///
    /// Each lies at a random place in its band. No two frequencies then have a common multiple, so
    /// the sea never repeats.
    pub(super) fn waves(self, gravity: f32, depth: f32) -> impl Iterator<Item = (Wave, bool)> {
        let frequencies = Distribution::new(BAND, |ratio| jonswap(ratio, self.gamma.into()));
        // cos²ˢ(θ / 2) has the spread √(2 / (s + 1)), after Kuik, van Vledder and Holthuijsen 1988.
        let spread = f64::from(self.spread).max(1e-6);
        let (power, widest) = (4.0 / (spread * spread) - 2.0, PI.min(5.0 * spread));
        let angles = Distribution::new(-widest..widest, |angle| (0.5 * angle).cos().powf(power));
        let (mut random, count) = (Random(self.seed), SPECTRUM_WAVES as f64);
        let first_angle = 0.5 + 0.5 * f64::from(random.signed());
        (0..SPECTRUM_WAVES).map(move |index| {
            let ratio = frequencies
                .quantile((index as f64 + 0.5 + 0.45 * f64::from(random.signed())) / count);
            // Steps of the golden ratio give each range of frequencies all directions.
            let angle =
                angles.quantile((first_angle + index as f64 * 0.618_033_988_749_895).fract());
            let frequency = ratio * TAU / f64::from(self.peak_period);
            let wavenumber = wavenumber(frequency, gravity.max(1e-3).into(), depth.into());
            let wave = Wave {
                amplitude: 0.25 * self.significant_height * (2.0 / count as f32).sqrt(),
                wavelength: (TAU / wavenumber) as f32,
                direction: Vec2::from_angle(angle as f32).rotate(self.direction.normalize()),
                phase: PI as f32 * random.signed(),
            };
            (wave, ratio > TAIL)
        })
    }
}

/// The spectrum's shape (Hasselmann et al. 1973), at this multiple of the peak's frequency.
fn jonswap(ratio: f64, gamma: f64) -> f64 {
    let width = if ratio < 1.0 { 0.07 } else { 0.09 };
    let peak = (-0.5 * ((ratio - 1.0) / width).powi(2)).exp();
    ratio.powi(-5) * (-1.25 * ratio.powi(-4)).exp() * gamma.powf(peak)
}

/// Solves ω² = g k tanh(k d) by Newton's method, from Eckart's estimate.
fn wavenumber(frequency: f64, gravity: f64, depth: f64) -> f64 {
    let deep = frequency * frequency / gravity;
    let target = (deep * depth).min(20.0);
    let improve = |x: f64, _| x - (x * x.tanh() - target) / (x.tanh() + x / x.cosh().powi(2));
    deep / (0..4).fold(target / target.tanh().sqrt(), improve).tanh()
}

/// The cumulative sums of a density, over equal cells of a range.
struct Distribution {
    range: Range<f64>,
    sums: Vec<f64>,
}

impl Distribution {
    const CELLS: usize = 512;

    fn new(range: Range<f64>, density: impl Fn(f64) -> f64) -> Self {
        let width = (range.end - range.start) / Self::CELLS as f64;
        let mut sums = vec![0.0];
        for cell in 0..Self::CELLS {
            sums.push(sums[cell] + density(range.start + (cell as f64 + 0.5) * width));
        }
        Self { range, sums }
    }

    /// The value below which this fraction of the total lies. The fraction must be less than 1.
    fn quantile(&self, fraction: f64) -> f64 {
        let wanted = fraction * self.sums[Self::CELLS];
        let cell = self.sums.partition_point(|&sum| sum <= wanted) - 1;
        let within = (wanted - self.sums[cell]) / (self.sums[cell + 1] - self.sums[cell]);
        self.range.start
            + (self.range.end - self.range.start) * (cell as f64 + within) / Self::CELLS as f64
    }
}

getters! { self: Spectrum;
    get_significant_height for new -> f32 { self.significant_height }
    get_peak_period for new -> f32 { self.peak_period }
    get_gamma for gamma -> f32 { self.gamma }
    get_direction for direction -> Vec2 { self.direction }
    get_spread for spread -> f32 { self.spread }
    get_seed for seed -> u64 { self.seed }
}
