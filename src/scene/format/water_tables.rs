//! The tables of a scene file that describe water and air. docs/water.md explains the keys.

use serde::Deserialize;

use super::values::{Keyword, Numbers, Scale, Vector, tables};
use crate::WaterModel;

tables! {
    /// `[water]`, and an action's `water`.
    struct WaterTable {
        model: Option<Keyword<WaterModel>>,
        height: Option<f32>,
        depth: Option<f32>,
        ramp: Option<f32>,
        density: Option<f32>,
        drag: Option<f32>,
        current: Option<Vector>,
        waves: Option<Vec<WaveTable>>,
        wind: Option<WindTable>,
        spectrum: Option<SpectrumTable>,
    }

    /// An item of `water.waves`.
    struct WaveTable {
        amplitude: f32,
        wavelength: f32,
        direction: Option<Numbers<f32, 2>>,
        phase: Option<f32>,
    }

    /// `water.wind`
    struct WindTable {
        speed: f32,
        direction: Option<Numbers<f32, 2>>,
        seed: Option<i64>,
    }

    /// A body's `floaters`.
    struct FloatersTable {
        points: Option<Vec<Vector>>,
        power: Option<f32>,
        underwater_drag: Option<f32>,
        underwater_angular_drag: Option<f32>,
    }

    /// `water.spectrum`
    struct SpectrumTable {
        significant_height: Option<f32>,
        peak_period: Option<f32>,
        gamma: Option<f32>,
        direction: Option<Numbers<f32, 2>>,
        spread: Option<f32>,
        seed: Option<i64>,
    }

    /// `[[pool]]`
    struct PoolTable {
        min: Vector,
        max: Vector,
        model: Option<Keyword<WaterModel>>,
        density: Option<f32>,
        drag: Option<f32>,
        current: Option<Vector>,
    }

    /// `[air]`, and an action's `air`.
    struct AirTable {
        density: Option<f32>,
        velocity: Option<Vector>,
    }

    /// A body's `hydrodynamics`. One number stands for all three axes.
    struct HydrodynamicsTable {
        added_mass: Option<Scale>,
        added_inertia: Option<Scale>,
        damping: Option<Scale>,
        angular_damping: Option<Scale>,
        drag_coefficient: Option<Scale>,
    }
}
