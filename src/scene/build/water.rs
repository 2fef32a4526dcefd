//! A scene's `[water]`, `[[pool]]` and `[air]` tables.

use glam::Vec2;

use super::key_error::KeyError;
use crate::error::Invalid;
use crate::model::limits::MAX_POOLS;
use crate::scene::format::tables::RootTable;
use crate::scene::format::values::overlay;
use crate::scene::format::water_tables::{
    AirTable, PoolTable, SpectrumTable, WaterTable, WaveTable,
};
use crate::{Air, Pool, Settings, Spectrum, Water, Wave};

/// The (x, z) direction of a wave or a wind that gives none.
const DEFAULT_DIRECTION: Vec2 = Vec2::X;

/// Adds the file's sea, pools and air to the settings.
pub fn with_fluids(mut settings: Settings, root: &RootTable) -> Result<Settings, KeyError> {
    let sea = root.water.as_ref().map(|table| water(table, Water::at(0.0)));
    settings.water = sea.transpose().map_err(|error| KeyError::inside("water", error))?;
    let air = root.air.as_ref().map(|table| air(table, Air::default()));
    settings.air = air.transpose().map_err(|error| KeyError::inside("air", error))?;
    settings.pools = pools(root.pool.as_deref().unwrap_or_default())?;
    Ok(settings)
}

/// The validated pools of the `[[pool]]` tables.
pub fn pools(tables: &[PoolTable]) -> Result<Vec<Pool>, KeyError> {
    let checked = |(index, table)| {
        let path = format!("pool[{index}]");
        if index == MAX_POOLS {
            let problem = format!("is one too many: the limit is {MAX_POOLS} pools");
            return Err(KeyError { path, problem });
        }
        pool(table).map_err(|error| KeyError::inside(&path, error))
    };
    tables.iter().enumerate().map(checked).collect()
}

/// `water` with the table's keys, validated.
pub fn water(table: &WaterTable, mut water: Water) -> Result<Water, KeyError> {
    overlay!(table => water; model, height, depth, ramp, density, drag, current);
    if let Some(tables) = &table.waves {
        let wave = |(index, table)| {
            wave(table).map_err(|error| KeyError::inside(&format!("waves[{index}]"), error))
        };
        water.waves = tables.iter().enumerate().map(wave).collect::<Result<_, _>>()?;
    }
    if let Some(wind) = &table.wind {
        let (_, direction, seed) = water.get_wind().unwrap_or((0.0, DEFAULT_DIRECTION, 0));
        let direction = wind.direction.map_or(direction, |given| given.0.into());
        water = water.wind(wind.speed, direction, wind.seed.map_or(seed, |seed| seed as u64));
    }
    if let Some(table) = &table.spectrum {
        water.spectrum = Some(spectrum(table, water.spectrum)?);
    }
    water.check()?;
    Ok(water)
}

fn wave(
    &WaveTable { amplitude, wavelength, direction, phase }: &WaveTable,
) -> Result<Wave, Invalid> {
    let direction = direction.map_or(DEFAULT_DIRECTION, |given| given.0.into());
    let wave = Wave::new(amplitude, wavelength, direction).phase(phase.unwrap_or(0.0).to_radians());
    wave.check().map(|()| wave)
}

/// Keys that the table leaves out keep the values of an `earlier` spectrum.
fn spectrum(table: &SpectrumTable, earlier: Option<Spectrum>) -> Result<Spectrum, Invalid> {
    let new = table
        .significant_height
        .zip(table.peak_period)
        .map(|(height, period)| Spectrum::new(height, period));
    let missing = || Invalid::new("spectrum", "needs `significant_height` and `peak_period`");
    let mut spectrum = earlier.or(new).ok_or_else(missing)?;
    overlay!(table => spectrum; significant_height, peak_period, gamma);
    spectrum.direction = table.direction.map_or(spectrum.direction, |given| given.0.into());
    spectrum.spread = table.spread.map_or(spectrum.spread, f32::to_radians);
    spectrum.seed = table.seed.map_or(spectrum.seed, |seed| seed as u64);
    Ok(spectrum)
}

fn pool(table: &PoolTable) -> Result<Pool, Invalid> {
    let mut pool = Pool::new(table.min, table.max);
    overlay!(table => pool; model, density, drag, current);
    pool.check().map(|()| pool)
}

/// `air` with the table's keys, validated.
pub fn air(table: &AirTable, mut air: Air) -> Result<Air, Invalid> {
    overlay!(table => air; density, velocity);
    air.check().map(|()| air)
}
