//! A body's `motion` table: a sine, keys, or a recorded file.

use std::f32::consts::{PI, TAU};

use glam::{EulerRot, Quat, Vec3};

use crate::error::Invalid;
use crate::io::{self, Channel};
use crate::model::limits;
use crate::scene::build::assets::Assets;
use crate::scene::format::tables::{MotionKeyTable, MotionTable};
use crate::scene::format::values::{Rotation, Vector};
use crate::{Curve, Error, Motion, Result};

type Keys = Vec<(f64, Vec3)>;

/// The motion, or `None` for an empty table. Accelerations start from the body's `velocity`.
pub fn motion(
    table: &MotionTable,
    velocity: Option<Vector>,
    assets: &mut Assets,
) -> Result<Option<Motion>, Invalid> {
    let MotionTable { amplitude, angular_amplitude, period, phase, keys, r#loop, file } = table;
    let is_sine =
        amplitude.is_some() || angular_amplitude.is_some() || period.is_some() || phase.is_some();
    let is_looped = *r#loop == Some(true);
    let motion = match (is_sine, keys, file) {
        (false, None, None) if r#loop.is_none() => return Ok(None),
        (true, None, None) if r#loop.is_none() && velocity.is_none() => sine(table),
        (true, None, None) if r#loop.is_none() => return Err(velocity_error()),
        (false, Some(keys), None) => keyed(keys).and_then(|keys| keys.motion(velocity, is_looped)),
        (false, None, Some(name)) => recorded(name, velocity, is_looped, assets),
        _ => {
            let problem = "needs exactly one of an `amplitude`, `keys` or a `file`. Only the last \
                           two take `loop`";
            return Err(Invalid::new("motion", problem));
        }
    };
    motion.map(Some).map_err(|invalid| match (invalid.key, invalid.item) {
        ("velocity" | "initial_velocity", None) => Invalid::new("velocity", invalid.problem),
        _ => invalid.inside("motion"),
    })
}

fn velocity_error() -> Invalid {
    Invalid::new("velocity", "can be given with a `motion` only if that is of accelerations")
}

/// The constructors of a curve fail in no other way than by an invalid value.
fn invalid(error: Error) -> Invalid {
    match error {
        Error::Invalid(invalid) => invalid,
        other => Invalid::new("keys", other.to_string()),
    }
}

fn sine(table: &MotionTable) -> Result<Motion, Invalid> {
    if table.amplitude.is_none() && table.angular_amplitude.is_none() {
        return Err(Invalid::new("amplitude", "is needed, or else `angular_amplitude`"));
    }
    let degrees = table.angular_amplitude.map(Vec3::from);
    limits::vector("angular_amplitude", degrees.unwrap_or_default(), limits::COORDINATE)?;
    let (period, phase) = (table.period.unwrap_or(1.0), table.phase.unwrap_or(0.0).to_radians());
    let curve = |amplitude: Vec3| Curve::sine(amplitude, period, phase).map_err(invalid);
    Ok(Motion {
        translation: table.amplitude.map(Vec3::from).map(curve).transpose()?,
        rotation: degrees.map(|degrees| curve(degrees.map(f32::to_radians))).transpose()?,
    })
}

/// The keys of a motion, from its table or from a file.
struct MotionKeys {
    translation: Option<(Channel, Keys)>,
    rotation: Option<Keys>,
    /// Makes the curve through positions or angles.
    interpolate: fn(Keys) -> Result<Curve>,
}

impl MotionKeys {
    fn motion(self, velocity: Option<Vector>, is_looped: bool) -> Result<Motion, Invalid> {
        let translation = match self.translation {
            Some((Channel::Acceleration, keys)) => {
                Some(Curve::accelerations(velocity.unwrap_or_default(), keys))
            }
            _ if velocity.is_some() => return Err(velocity_error()),
            Some((Channel::Velocity, keys)) => Some(Curve::velocities(keys)),
            other => other.map(|(_, keys)| (self.interpolate)(keys)),
        };
        let finish = |curve: Result<Curve>| {
            curve
                .and_then(|curve| if is_looped { curve.looped() } else { Ok(curve) })
                .map_err(invalid)
        };
        Ok(Motion {
            translation: translation.map(finish).transpose()?,
            rotation: self.rotation.map(self.interpolate).map(finish).transpose()?,
        })
    }
}

fn keyed(tables: &[MotionKeyTable]) -> Result<MotionKeys, Invalid> {
    let translations = |key: &MotionKeyTable| {
        let given = [
            (Channel::Position, key.position),
            (Channel::Velocity, key.velocity),
            (Channel::Acceleration, key.acceleration),
        ];
        Vec::from_iter(given.into_iter().filter_map(|(channel, value)| Some((channel, value?))))
    };
    let first = tables.first().ok_or(Invalid::new("keys", "must not be empty"))?;
    let channel = translations(first).first().map(|&(channel, _)| channel);
    let (mut translation, mut rotation) = (Keys::new(), Keys::new());
    for (index, key) in tables.iter().enumerate() {
        match translations(key)[..] {
            [(given, value)] if Some(given) == channel => {
                translation.push((key.time, value.into()))
            }
            [] if channel.is_none() && key.rotation.is_some() => {}
            _ => {
                let problem = "must give the same one of `position`, `velocity` or `acceleration` \
                               as all other keys. Or all give only a `rotation`";
                return Err(Invalid::new("", problem).in_item("keys", index));
            }
        }
        // Without a rotation, the first key has none and the last keeps the one before.
        let previous = rotation.last().map_or(Vec3::ZERO, |&(_, angles)| angles);
        let angles = key.rotation.map(|rotation| euler_angles(rotation, previous)).transpose();
        let angles = angles.map_err(|invalid| invalid.in_item("keys", index))?;
        let is_end = index == 0 || index + 1 == tables.len();
        rotation.extend(angles.or(is_end.then_some(previous)).map(|angles| (key.time, angles)));
    }
    Ok(MotionKeys {
        translation: channel.map(|channel| (channel, translation)),
        rotation: tables.iter().any(|key| key.rotation.is_some()).then_some(rotation),
        interpolate: Curve::keyframes,
    })
}

/// A key's angles in radians. Of those that stand for a quaternion, the nearest to `previous`.
fn euler_angles(rotation: Rotation, previous: Vec3) -> Result<Vec3, Invalid> {
    if let Some(degrees) = rotation.degrees {
        limits::vector("rotation", degrees, limits::COORDINATE)?;
        return Ok(degrees.map(f32::to_radians));
    }
    limits::rotation("rotation", rotation.into())?;
    let (y, x, z) = Quat::from(rotation).normalize().to_euler(EulerRot::YXZ);
    let [a, b] = [Vec3::new(x, y, z), Vec3::new(PI - x, y + PI, z + PI)]
        .map(|angles| angles + ((previous - angles) / TAU).round() * TAU);
    Ok(if a.distance(previous) <= b.distance(previous) { a } else { b })
}

fn recorded(
    name: &str,
    velocity: Option<Vector>,
    is_looped: bool,
    assets: &mut Assets,
) -> Result<Motion, Invalid> {
    let path = assets.geometry.path_of(name);
    let in_file = |problem: String| format!("{}: {problem}", path.display());
    let file = io::open_motion(&path).map_err(|problem| Invalid::new("file", in_file(problem)))?;
    if !file.ignored_columns.is_empty() {
        let titles = file.ignored_columns.join("`, `");
        assets.warnings.push(in_file(format!("these columns are not read: `{titles}`")));
    }
    let is_accelerated = file.translation == Some(Channel::Acceleration) && !is_looped;
    if let Some(last) =
        file.rows.last().filter(|row| is_accelerated && row.translation.length() > 0.0)
    {
        assets.warnings.push(in_file(format!(
            "its last acceleration is not zero, and holds after {} s. If the run is longer, add a \
             row of zeros",
            last.time
        )));
    }
    let keys = MotionKeys {
        translation: file.translation.map(|channel| {
            (channel, file.rows.iter().map(|row| (row.time, row.translation.as_vec3())).collect())
        }),
        rotation: (file.has_rotation)
            .then(|| file.rows.iter().map(|row| (row.time, row.angles.as_vec3())).collect()),
        interpolate: Curve::samples,
    };
    let motion = keys.motion(velocity, is_looped).map_err(|invalid| match invalid.item {
        Some((_, index)) => {
            let (line, Invalid { key, problem, .. }) = (file.rows[index].line, invalid);
            Invalid::new("file", in_file(format!("line {line}: `{key}` {problem}")))
        }
        None => invalid,
    })?;
    let values = rmp_serde::to_vec(&motion).expect("writing to a vector cannot fail");
    assets.motion_checksums.push(crc32fast::hash(&values));
    assets.geometry.files_read.push(path);
    Ok(motion)
}
