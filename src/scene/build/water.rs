//! A scene's `[water]` table.

use super::key_error::KeyError;
use crate::scene::format::tables::{WaterTable, WaveTable};
use crate::scene::format::values::overlay;
use crate::{Water, Wave};

/// The (x, z) direction of a wave or a wind that gives none.
const DEFAULT_DIRECTION: [f32; 2] = [1.0, 0.0];

/// The validated water that `table` describes.
pub fn water(table: &WaterTable) -> Result<Water, KeyError> {
    let mut water = Water::at(0.0);
    overlay!(table => water; height, density, drag, current);
    for (index, table) in table.waves.iter().flatten().enumerate() {
        let &WaveTable { amplitude, wavelength, direction, phase } = table;
        let wave =
            Wave::new(amplitude, wavelength, direction.map_or(DEFAULT_DIRECTION, |given| given.0));
        let wave = wave.phase(phase.unwrap_or(0.0).to_radians());
        wave.check().map_err(|invalid| KeyError::inside(&format!("waves[{index}]"), invalid))?;
        water = water.wave(wave);
    }
    if let Some(wind) = &table.wind {
        let direction = wind.direction.map_or(DEFAULT_DIRECTION, |given| given.0);
        water = water.wind(wind.speed, direction, wind.seed.unwrap_or(0) as u64);
    }
    water.check()?;
    Ok(water)
}
