//! Turns keys into a piecewise cubic, by interpolating or by integrating them.

use glam::{DVec3, Vec3};

/// A time in seconds, and a value.
pub type Key = (f64, Vec3);

/// value + rate τ + acceleration τ² / 2 + jerk τ³ / 6, where τ is the time since `start`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cubic {
    pub start: f64,
    pub value: DVec3,
    pub rate: DVec3,
    pub acceleration: DVec3,
    pub jerk: DVec3,
}

impl Cubic {
    /// The same polynomial, expanded about another time.
    pub fn starting_at(self, start: f64) -> Self {
        let Self { value, rate, acceleration, jerk, .. } = self;
        let t = start - self.start;
        Self {
            start,
            value: value + t * (rate + t * (acceleration / 2.0 + t * jerk / 6.0)),
            rate: rate + t * (acceleration + t * jerk / 2.0),
            acceleration: acceleration + t * jerk,
            jerk,
        }
    }
}

/// The slope of the straight line from each key to the next, and the time between the two.
fn secants(keys: &[Key]) -> Vec<(DVec3, f64)> {
    let secant =
        |&[(t0, v0), (t1, v1)]: &[Key; 2]| ((v1.as_dvec3() - v0.as_dvec3()) / (t1 - t0), t1 - t0);
    keys.array_windows().map(secant).collect()
}

/// The cubic Hermite spline that has these slopes at the keys. The first value holds from time zero,
/// and the last for ever.
pub fn interpolate(keys: &[Key], slopes: &[DVec3]) -> Vec<Cubic> {
    let hold = |start, value: Vec3| Cubic { start, value: value.into(), ..Cubic::default() };
    let between = secants(keys).into_iter().enumerate().map(|(k, (secant, h))| Cubic {
        rate: slopes[k],
        acceleration: (6.0 * secant - 4.0 * slopes[k] - 2.0 * slopes[k + 1]) / h,
        jerk: 6.0 * (slopes[k] + slopes[k + 1] - 2.0 * secant) / (h * h),
        ..hold(keys[k].0, keys[k].1)
    });
    let (first, last) = (keys[0], keys[keys.len() - 1]);
    let before = (first.0 > 0.0).then(|| hold(0.0, first.1));
    before.into_iter().chain(between).chain([hold(last.0, last.1)]).collect()
}

/// Slopes with which no component overshoots a key: a weighted harmonic mean of the secants on both
/// sides, or zero where those differ in sign (Fritsch and Butland). The curve starts and ends at
/// rest, unless it `wraps` from its last key to its first.
pub fn monotone_slopes(keys: &[Key], wraps: bool) -> Vec<DVec3> {
    let slope = |&[(before, h0), (after, h1)]: &[(DVec3, f64); 2]| {
        let (w0, w1) = (h0 + 2.0 * h1, 2.0 * h0 + h1);
        let mean = (w0 + w1) / (w0 / before + w1 / after);
        DVec3::select((before * after).cmpgt(DVec3::ZERO), mean, DVec3::ZERO)
    };
    let secants = secants(keys);
    let ends = secants.last().zip(secants.first()).filter(|_| wraps);
    let end_slope = ends.map_or(DVec3::ZERO, |(&last, &first)| slope(&[last, first]));
    [end_slope].into_iter().chain(secants.array_windows().map(slope)).chain([end_slope]).collect()
}

/// The slopes m of the natural cubic spline, whose acceleration is continuous. At a key between the
/// secants s₀ and s₁, which last h₀ and h₁,
///
/// ```text
/// m₋ / h₀ + 2 (1 / h₀ + 1 / h₁) m + m₊ / h₁ = 3 (s₀ / h₀ + s₁ / h₁)
/// ```
///
/// and an end has the terms of one side. The system is tridiagonal, so two sweeps solve it.
pub fn natural_slopes(keys: &[Key]) -> Vec<DVec3> {
    let secants = secants(keys);
    let side = |k: usize| secants.get(k).map_or((DVec3::ZERO, 0.0), |&(s, h)| (s, h.recip()));
    // After elimination, row k reads m + factors[k] m₊ = slopes[k].
    let (mut factors, mut slopes) = (vec![0.0; keys.len()], vec![DVec3::ZERO; keys.len()]);
    if secants.is_empty() {
        return slopes;
    }
    for k in 0..keys.len() {
        let ((s0, w0), (s1, w1)) = (side(k.wrapping_sub(1)), side(k));
        let previous = k.saturating_sub(1);
        let pivot = 2.0 * (w0 + w1) - w0 * factors[previous];
        slopes[k] = (3.0 * (s0 * w0 + s1 * w1) - w0 * slopes[previous]) / pivot;
        factors[k] = w1 / pivot;
    }
    for k in (0..secants.len()).rev() {
        slopes[k] = slopes[k] - factors[k] * slopes[k + 1];
    }
    slopes
}

/// Integrates straight lines between the keys, from zero at time zero. The first and the last key
/// hold beyond them. `set_derivatives` gives a cubic a key's value and the slope that follows it.
pub fn integrate(
    keys: &[Key],
    initial_rate: Vec3,
    set_derivatives: impl Fn(Cubic, DVec3, DVec3) -> Cubic,
) -> Vec<Cubic> {
    let slopes = secants(keys).into_iter().map(|(slope, _)| slope).chain([DVec3::ZERO]);
    let before = (keys[0].0 > 0.0).then_some(((0.0, keys[0].1), DVec3::ZERO));
    let mut latest = Cubic { rate: initial_rate.into(), ..Cubic::default() };
    let continued = |((time, value), slope): (Key, DVec3)| {
        latest = set_derivatives(latest.starting_at(time), value.into(), slope);
        latest
    };
    before.into_iter().chain(keys.iter().copied().zip(slopes)).map(continued).collect()
}
