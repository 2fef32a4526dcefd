//! A scene's `[water]`.

use super::format::{WaterTable, WaveTable};
use super::values::overlay;
use crate::error::Invalid;
use crate::{Water, Wave};

const DIRECTION: [f32; 2] = [1.0, 0.0];

/// Fails with the path of the table that is at fault.
pub fn water(table: &WaterTable) -> Result<Water, (String, Invalid)> {
    let mut water = Water::at(0.0);
    overlay!(table => water; height, density, drag, current);
    for (index, table) in table.waves.iter().flatten().enumerate() {
        let &WaveTable { amplitude, wavelength, direction, phase } = table;
        let wave = Wave::new(amplitude, wavelength, direction.map_or(DIRECTION, |own| own.0));
        let wave = wave.phase(phase.unwrap_or(0.0).to_radians());
        wave.check().map_err(|invalid| (format!("water.waves[{index}]"), invalid))?;
        water = water.wave(wave);
    }
    if let Some(wind) = &table.wind {
        let direction = wind.direction.map_or(DIRECTION, |own| own.0);
        water = water.wind(wind.speed, direction, wind.seed.unwrap_or(0) as u64);
    }
    water.check().map_err(|invalid| ("water".to_owned(), invalid))?;
    Ok(water)
}
