//! The keys of a six-axis joint: `linear`, `angular`, `radial_limit`, `cone_limit` and
//! `secondary_axis`.

use super::parts::{self, Unit};
use crate::error::Invalid;
use crate::model::limits;
use crate::scene::build::key_error::KeyError;
use crate::scene::format::tables::{AxesTable, AxisTable, JointTable, LimitsTable, SoftTable};
use crate::scene::format::values::{AxisMotion, AxisValue};
use crate::{Axes, Joint, JointAxis, Spring};

const AXES: [Axes; 3] = [Axes::X, Axes::Y, Axes::Z];
const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];

/// Applies those of the six-axis keys that `table` has.
pub fn describe(mut joint: Joint, table: &JointTable) -> Result<Joint, KeyError> {
    if let Some(axis) = table.secondary_axis {
        joint = joint.secondary_axis(axis);
    }
    // These two limits free their axes. They come first, so that an axis which the table also
    // locks is refused, and not silently freed.
    if let Some(radial) = &table.radial_limit {
        let limit = shared_limit(Unit::Metres, &radial.limits, radial.soft.as_ref())
            .map_err(|error| KeyError::inside("radial_limit", error))?;
        joint = joint.radial_limit(radial.axes.clone().map_or(Axes::ALL, Into::into), limit);
    }
    if let Some(cone) = &table.cone_limit {
        let limit = shared_limit(Unit::Degrees, &cone.limits, cone.soft.as_ref())
            .map_err(|error| KeyError::inside("cone_limit", error))?;
        joint = joint.cone_limit(limit);
    }
    // An axis that has a table is free, apart from what the table says.
    let free = [JointAxis::free(); 3];
    Ok(set_axes(joint, [table.linear.as_ref(), table.angular.as_ref()], [free, free]))
}

/// Applies an action's `linear` and `angular`. An axis keeps what its table leaves out.
pub fn change_axes(joint: Joint, linear: Option<&AxesTable>, angular: Option<&AxesTable>) -> Joint {
    let current = [joint.get_linear(), joint.get_angular()];
    set_axes(joint, [linear, angular], current)
}

/// Sets each axis that the tables name, starting from its value in `bases`. Both arrays have the
/// linear axes first.
fn set_axes(
    mut joint: Joint,
    [linear, angular]: [Option<&AxesTable>; 2],
    bases: [[JointAxis; 3]; 2],
) -> Joint {
    for (index, value) in given_axes(linear) {
        joint = joint.linear(AXES[index], axis(Unit::Metres, value, bases[0][index]));
    }
    for (index, value) in given_axes(angular) {
        joint = joint.angular(AXES[index], axis(Unit::Degrees, value, bases[1][index]));
    }
    joint
}

/// The index and the value of each axis that `table` names.
fn given_axes(table: Option<&AxesTable>) -> impl Iterator<Item = (usize, &AxisValue<AxisTable>)> {
    let values = table.into_iter().flat_map(|table| [&table.x, &table.y, &table.z]);
    values.enumerate().filter_map(|(index, value)| Some((index, value.as_ref()?)))
}

/// A keyword replaces `base`. A table replaces only the parts of it that the table has.
fn axis(unit: Unit, value: &AxisValue<AxisTable>, base: JointAxis) -> JointAxis {
    let table = match value {
        AxisValue::Keyword(AxisMotion::Free) => return JointAxis::free(),
        AxisValue::Keyword(AxisMotion::Locked) => return JointAxis::locked(),
        AxisValue::Table(table) => table,
    };
    let limits = table.limits.as_ref().map(|table| parts::limits(unit, table));
    limits
        .or(base.get_limits())
        .map_or(JointAxis::free(), JointAxis::limited)
        .soft(table.soft.as_ref().map(parts::soft).or(base.get_soft()))
        .drive(table.drive.as_ref().map(|table| parts::drive(unit, table)).or(base.get_drive()))
        .motor(table.motor.as_ref().map(|table| parts::motor(unit, table)).or(base.get_motor()))
}

/// A radial or a cone limit. Its range is checked here, so that a message is in the scene's unit.
fn shared_limit(
    unit: Unit,
    range: &LimitsTable,
    soft: Option<&SoftTable>,
) -> Result<JointAxis, KeyError> {
    let max = match unit {
        Unit::Metres => f32::INFINITY,
        Unit::Degrees => 180.0,
    };
    limits::number("limits.max", range.max, 0.0..=max)?;
    if range.max == 0.0 {
        return Err(Invalid::new("limits.max", "must be above 0. Lock the axes instead").into());
    }
    limits::number("limits.min", range.min, 0.0..=range.max)?;
    let soft = soft.map(parts::soft);
    soft.iter().try_for_each(Spring::check_as_soft_limit)?;
    Ok(JointAxis::limited(parts::limits(unit, range)).soft(soft))
}

/// Translates an error from validating a joint to the keys of a scene. The model numbers its axes.
pub fn locate(invalid: Invalid) -> KeyError {
    let Some((list, index)) = invalid.item() else { return invalid.into() };
    let path = format!("{list}.{}.{}", AXIS_NAMES[index], invalid.key());
    KeyError { path, problem: invalid.problem }
}
