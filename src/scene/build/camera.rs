//! A scene's `[camera]`.

use glam::Vec3;

use super::format::CameraTable;
use crate::error::Invalid;
use crate::model::limits;

/// What is `None` is fitted to the bodies. Angles are in radians.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SceneCamera {
    pub position: Option<Vec3>,
    pub target: Option<Vec3>,
    pub yaw: f32,
    pub pitch: f32,
    pub zoom: f32,
    pub fov: f32,
}

impl SceneCamera {
    pub(super) fn new(table: &CameraTable) -> Result<Self, Invalid> {
        let (position, target) = (table.position.map(Vec3::from), table.target.map(Vec3::from));
        for (key, point) in [("position", position), ("target", target)] {
            limits::vector(key, point.unwrap_or_default(), limits::COORDINATE)?;
        }
        if position.is_some() && position == target {
            return Err(Invalid::new("target", "must differ from `position`"));
        }
        let orbit = |key, given: Option<f32>, default, range| match given {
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
            yaw: orbit("yaw", table.yaw, 30.0, -360.0..=360.0)?.to_radians(),
            pitch: orbit("pitch", table.pitch, 25.0, -90.0..=90.0)?.to_radians(),
            zoom: orbit("zoom", table.zoom, 1.0, 1e-3..=1e4)?,
            fov: fov.to_radians(),
        })
    }
}
