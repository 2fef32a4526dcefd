//! The elastic catenary of a mooring line at rest, in units of its length and of its weight.
//!
//! The CPU twin of `shaders/links/joints/catenary.wgsl`, which has the equations.

use crate::pipeline::constants::links::{CATENARY_BISECTIONS, MAX_LINE_TENSION, MIN_LINE_TENSION};

pub struct Catenary {
    /// The horizontal tension.
    pub horizontal: f32,
    /// The vertical tension at the lower end.
    pub uplift: f32,
    /// The length that is off the seabed.
    pub hanging: f32,
    /// The hanging part's span over the horizontal tension.
    span_factor: f32,
}

impl Catenary {
    pub fn solve(span: f32, rise: f32, compliance: f32) -> Self {
        let (mut low, mut high) = (MIN_LINE_TENSION, MAX_LINE_TENSION);
        for _ in 0..CATENARY_BISECTIONS {
            let tension = (low * high).sqrt();
            let line = Self::with(tension, rise, compliance);
            let is_too_slack = line.horizontal <= 0.0
                || (1.0 - line.hanging) + line.horizontal * line.span_factor < span;
            (low, high) = if is_too_slack { (tension, high) } else { (low, tension) };
        }
        let line = Self::with(high, rise, compliance);
        // In a line that is nearly vertical, 1 − z cancels, but the span is exact.
        if line.hanging >= 1.0 {
            Self { horizontal: span / line.span_factor, ..line }
        } else {
            line
        }
    }

    /// The line whose hanging part has this mean of the tensions at its ends.
    fn with(tension: f32, rise: f32, compliance: f32) -> Self {
        let z = rise / (1.0 + compliance * tension);
        if 2.0 * z * tension <= 1.0 {
            let (horizontal, hanging) = ((tension - 0.5 * z).max(0.0), (2.0 * z * tension).sqrt());
            let span_factor = inverse_sinh(hanging / horizontal.max(1e-9)) + compliance;
            return Self { horizontal, uplift: 0.0, hanging, span_factor };
        }
        let excess = ((tension - 0.5) * (tension + 0.5)).max(0.0);
        Self {
            horizontal: (((1.0 - z) * (1.0 + z)).max(0.0) * excess).sqrt(),
            uplift: z * tension - 0.5,
            hanging: 1.0,
            span_factor: inverse_sinh(tension / excess.max(1e-9)) + compliance,
        }
    }
}

fn inverse_sinh(x: f32) -> f32 {
    const SERIES: [f32; 5] = [1.0, 1.0 / 6.0, 3.0 / 40.0, 15.0 / 336.0, 105.0 / 3456.0];
    if x < 0.25 {
        x * SERIES.iter().rfold(0.0, |sum, term| term - x * x * sum)
    } else {
        (x + (x * x + 1.0).sqrt()).ln()
    }
}
