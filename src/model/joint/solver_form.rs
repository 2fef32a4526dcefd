//! Translates each kind of joint into the frames and the six axes that the solver takes.

use glam::{Mat3, Quat, Vec3};

use super::axis::{Drive, JointAxis, Spring};
use super::description::{Joint, JointKind};
use super::six_axis::SolverAxes;

impl Joint {
    /// The rotations of the joint's frame in its body and in its connected body. The second is
    /// `None` if it is to be derived from the bodies' poses when the joint is added.
    pub(crate) fn frames(&self) -> (Quat, Option<Quat>) {
        if let Some(custom) = &self.custom {
            return (custom.1[0], Some(custom.1[1]));
        }
        let (x, six_axis) = (self.axis.normalize(), self.six_axis.as_deref());
        let frame = match six_axis.and_then(|six| six.secondary_axis) {
            None => Quat::from_rotation_arc(Vec3::X, x),
            Some(secondary_axis) => {
                let z = x.cross(secondary_axis.normalize()).normalize();
                Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z))
            }
        };
        (frame, six_axis.and_then(|six| six.rest_rotation).map(|rotation| rotation * frame))
    }

    /// The joint as the solver takes it.
    pub(crate) fn solver_axes(&self) -> SolverAxes {
        if let Some(custom) = &self.custom {
            return custom.0.clone();
        } else if let Some(six_axis) = &self.six_axis {
            return six_axis.solver_axes();
        }
        let main_axis = JointAxis {
            limits: self.limits,
            soft: None,
            drive: self.spring.map(Drive::new),
            motor: self.motor,
        };
        let mut solver_axes =
            SolverAxes { axes: [JointAxis::locked(); 6], ..SolverAxes::default() };
        match self.kind {
            JointKind::Fixed | JointKind::SixAxis => {}
            JointKind::Slider => solver_axes.axes[0] = main_axis,
            JointKind::Hinge => solver_axes.axes[3] = main_axis,
            JointKind::Ball => {
                let swing =
                    self.swing_limit.map(|angle| JointAxis::between(f32::NEG_INFINITY, angle));
                solver_axes.axes[3..].copy_from_slice(&[
                    main_axis,
                    swing.unwrap_or_default(),
                    JointAxis::default(),
                ]);
                solver_axes.cone = swing.is_some();
            }
            JointKind::Rope | JointKind::Mooring => {
                solver_axes = SolverAxes { radial: [true; 3], ..SolverAxes::default() };
                // A line that stretches has no limit.
                if let Some(length) =
                    self.line.length.filter(|_| self.get_stiffness().is_infinite())
                {
                    solver_axes.axes[0] = JointAxis::between(f32::NEG_INFINITY, length);
                }
            }
            JointKind::Spring => {
                let spring = self.spring.unwrap_or(Spring::new(10.0, 0.2));
                solver_axes = SolverAxes::default();
                // A distance has no direction at zero, so with no slack each axis gets a spring.
                if self.max_distance == 0.0 {
                    solver_axes.axes[..3]
                        .fill(JointAxis { drive: Some(Drive::new(spring)), ..main_axis });
                } else {
                    solver_axes.radial = [true; 3];
                    solver_axes.axes[0] = JointAxis {
                        soft: Some(spring),
                        ..JointAxis::between(self.min_distance, self.max_distance)
                    };
                }
            }
        }
        solver_axes
    }
}
