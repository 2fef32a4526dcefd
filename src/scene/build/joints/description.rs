//! Builds the model's `Joint` from a `[[joint]]` table, and changes it as an action says.

use super::parts::{self, Unit};
use super::six_axis;
use crate::error::Invalid;
use crate::scene::build::key_error::KeyError;
use crate::scene::format::tables::{ActionTable, JointTable};
use crate::scene::format::values::overlay;
use crate::{Joint, JointKind, Spring};

/// The validated joint that `table` describes.
pub fn joint(table: &JointTable) -> Result<Joint, KeyError> {
    let kind = table.kind.0;
    let (mut joint, unit) = (Joint::new(kind), unit_of(kind));
    overlay!(table => joint; anchor, axis, collide, break_force, break_torque, min_distance);
    joint.max_distance = table.max_distance.unwrap_or(joint.min_distance);
    joint.connected_anchor = table.connected_anchor.map(Into::into);
    joint.swing_limit = table.swing_limit.map(f32::to_radians);
    (joint.line.length, joint.line.weight, joint.line.stiffness) =
        (table.length, table.weight, table.stiffness);
    joint.motor = table.motor.as_ref().map(|table| parts::motor(unit, table));
    joint.limits = table.limits.as_ref().map(|table| parts::limits(unit, table));
    joint.spring = table.spring.as_ref().map(|table| {
        let mut spring =
            if kind == JointKind::Spring { Spring::new(10.0, 0.2) } else { Spring::new(0.0, 0.0) };
        overlay!(table => spring; stiffness, damper);
        spring.target(unit.to_model(table.target.unwrap_or(0.0)))
    });
    let six_axis_keys = [
        ("secondary_axis", table.secondary_axis.is_some()),
        ("linear", table.linear.is_some()),
        ("angular", table.angular.is_some()),
        ("radial_limit", table.radial_limit.is_some()),
        ("cone_limit", table.cone_limit.is_some()),
    ];
    require_six_axis(&joint, &six_axis_keys)?;
    let joint = six_axis::describe(joint, table)?;
    check_joint(&joint).map(|()| joint)
}

/// Applies an action's `motor`, `linear` and `angular`. [`check_joint`] validates the result.
pub fn change_joint(mut joint: Joint, action: &ActionTable) -> Result<Joint, Invalid> {
    let (linear, angular) = (action.linear.as_deref(), action.angular.as_deref());
    require_six_axis(&joint, &[("linear", linear.is_some()), ("angular", angular.is_some())])?;
    if let Some(table) = &action.motor {
        joint.motor = Some(parts::motor(unit_of(joint.kind), table));
    }
    Ok(six_axis::change_axes(joint, linear, angular))
}

/// Validates a joint. The error's path is that of the key in a scene, such as
/// `linear.y.drive.target`.
pub fn check_joint(joint: &Joint) -> Result<(), KeyError> {
    joint.check().map_err(six_axis::locate)
}

/// The unit of the keys `limits`, `spring` and `motor`.
fn unit_of(kind: JointKind) -> Unit {
    if kind == JointKind::Slider { Unit::Metres } else { Unit::Degrees }
}

/// Refuses the first of `keys` that is given, unless the joint is a six-axis joint.
fn require_six_axis(joint: &Joint, keys: &[(&'static str, bool)]) -> Result<(), Invalid> {
    match keys.iter().find(|(_, is_given)| *is_given) {
        Some((key, _)) if joint.get_kind() != JointKind::SixAxis => {
            Err(Invalid::new(key, "is only for a joint of the kind `six_axis`"))
        }
        _ => Ok(()),
    }
}
