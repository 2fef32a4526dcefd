//! A scene's `[camera]` table.

use glam::Vec3;

use crate::error::Invalid;
use crate::model::Framing;
use crate::model::limits;
use crate::scene::format::tables::CameraTable;

impl Framing {
    pub(super) fn from_table(table: &CameraTable) -> Result<Self, Invalid> {
        let (position, target) = (table.position.map(Vec3::from), table.target.map(Vec3::from));
        for (key, point) in [("position", position), ("target", target)] {
            limits::vector(key, point.unwrap_or_default(), limits::COORDINATE)?;
        }
        if position.is_some() && position == target {
            return Err(Invalid::new("target", "must differ from `position`"));
        }
        let orbit_value = |key, given: Option<f32>, default, range| match given {
            Some(_) if position.is_some() => {
                Err(Invalid::new(key, "cannot be given as well as `position`"))
            }
            _ => limits::number(key, given.unwrap_or(default), range)
                .map(|()| given.unwrap_or(default)),
        };
        let fov = table.fov.unwrap_or(40.0);
        limits::number("fov", fov, 1.0..=150.0)?;
        Ok(Self {
            position,
            target,
            yaw: orbit_value("yaw", table.yaw, 30.0, -360.0..=360.0)?.to_radians(),
            pitch: orbit_value("pitch", table.pitch, 25.0, -90.0..=90.0)?.to_radians(),
            zoom: orbit_value("zoom", table.zoom, 1.0, 1e-3..=1e4)?,
            fov: fov.to_radians(),
        })
    }
}
