//! The six degrees of freedom of a joint, as a program describes them and as the solver takes them.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::axis::{JointAxis, JointLimits};
use crate::model::axes::Axes;

/// The solver's form of every kind of joint.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct SolverAxes {
    /// Linear X, Y and Z, then the twist about X and the swings about Y and Z.
    pub axes: [JointAxis; 6],
    /// The linear axes that share a distance limit, which is stored at `axes[radial_row(radial)]`.
    pub radial: [bool; 3],
    /// Whether the limit at `axes[CONE_ROW]` is a cone, which bounds the combined Y and Z swing.
    pub cone: bool,
}

/// The index in [`SolverAxes::axes`] that holds a cone limit.
const CONE_ROW: usize = 4;

/// The index in [`SolverAxes::axes`] that holds a radial limit. For a disc it is the axis that
/// cyclically follows the disc's normal, and for a sphere it is X.
fn radial_row(radial: [bool; 3]) -> usize {
    radial.iter().position(|&shares| !shares).map_or(0, |left_out| (left_out + 1) % 3)
}

/// A six-axis joint as the user described it. Unlike [`SolverAxes`], it keeps the radial and cone
/// limits apart from the axes, so that a conflict between them can be reported.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SixAxis {
    pub linear: [JointAxis; 3],
    pub angular: [JointAxis; 3],
    /// The linear axes that share a distance limit, and that limit.
    pub radial_limit: Option<(Axes, JointAxis)>,
    pub cone_limit: Option<JointAxis>,
    pub secondary_axis: Option<Vec3>,
    /// The body's rotation in the connected body's frame at which the angles are zero. Only a joint
    /// from glTF has one. Other joints take it from the poses when they are added.
    pub rest_rotation: Option<Quat>,
}

impl SixAxis {
    pub const LOCKED: Self = Self {
        linear: [JointAxis::locked(); 3],
        angular: [JointAxis::locked(); 3],
        radial_limit: None,
        cone_limit: None,
        secondary_axis: None,
        rest_rotation: None,
    };

    /// The inverse of [`solver_axes`](Self::solver_axes).
    pub fn from_solver_axes(SolverAxes { mut axes, radial, cone }: SolverAxes) -> Self {
        let mut take_limit = |row: usize| {
            let axis = &mut axes[row];
            let limits =
                axis.limits.take().map(|limits| JointLimits { min: limits.min.max(0.0), ..limits });
            JointAxis { limits, soft: axis.soft.take(), ..JointAxis::free() }
        };
        let radial_limit = (radial.contains(&true))
            .then(|| (Axes::from_array(radial), take_limit(radial_row(radial))));
        let cone_limit = cone.then(|| take_limit(CONE_ROW));
        let [x, y, z, twist, swing_y, swing_z] = axes;
        let (linear, angular) = ([x, y, z], [twist, swing_y, swing_z]);
        Self { linear, angular, radial_limit, cone_limit, ..Self::LOCKED }
    }

    /// Moves the radial and cone limits into the rows where the solver looks for them.
    pub fn solver_axes(&self) -> SolverAxes {
        let ([x, y, z], [twist, swing_y, swing_z]) = (self.linear, self.angular);
        let mut axes = [x, y, z, twist, swing_y, swing_z];
        let mut put_limit = |row: usize, limit: JointAxis| {
            // Drop a lower limit of zero: it would keep the anchor from passing through the centre.
            axes[row].limits = limit.limits.map(|limits| JointLimits {
                min: if limits.min > 0.0 { limits.min } else { f32::NEG_INFINITY },
                ..limits
            });
            axes[row].soft = limit.soft;
        };
        let radial = self.radial_limit.map_or([false; 3], |(shared, _)| shared.to_array());
        if let Some((_, limit)) = self.radial_limit {
            put_limit(radial_row(radial), limit);
        }
        if let Some(limit) = self.cone_limit {
            put_limit(CONE_ROW, limit);
        }
        SolverAxes { axes, radial, cone: self.cone_limit.is_some() }
    }
}
