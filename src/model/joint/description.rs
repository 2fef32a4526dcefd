//! The description of a joint. Every kind is a special case of the solver's six-axis joint.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::axis::{JointAxis, JointLimits, Motor, Spring};
use super::six_axis::{SixAxis, SolverAxes};
use crate::model::axes::Axes;
use crate::model::getters::getters;

/// Which constructor made a [`Joint`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum JointKind {
    /// From [`Joint::hinge`].
    Hinge,
    /// From [`Joint::elastic`].
    Spring,
    /// From [`Joint::fixed`].
    Fixed,
    /// From [`Joint::ball`].
    Ball,
    /// From [`Joint::slider`].
    Slider,
    /// From [`Joint::six_axis`], or from a glTF file.
    SixAxis,
    /// From [`Joint::rope`].
    Rope,
    /// From [`Joint::mooring`].
    Mooring,
}

/// What a rope or a mooring has been given. Other joints have none of it.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Line {
    pub length: Option<f32>,
    pub weight: Option<f32>,
    pub stiffness: Option<f32>,
}

/// The description of a joint, to give to [`World::add_joint`](crate::World::add_joint).
///
/// A joint ties a body to a connected body, or to the world. Its angle and its offset are zero when
/// it is added, and right-handed about its axis. A setting that its kind has no use for is an
/// error.
#[doc(alias = "Constraint")]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Joint {
    pub(crate) kind: JointKind,
    pub(crate) anchor: Vec3,
    pub(crate) connected_anchor: Option<Vec3>,
    pub(crate) axis: Vec3,
    pub(crate) collide: bool,
    pub(crate) break_force: f32,
    pub(crate) break_torque: f32,
    pub(crate) spring: Option<Spring>,
    pub(crate) motor: Option<Motor>,
    pub(crate) limits: Option<JointLimits>,
    pub(crate) min_distance: f32,
    pub(crate) max_distance: f32,
    pub(crate) swing_limit: Option<f32>,
    /// Set only for a joint imported from glTF: its axes, which override `kind`, and its frames on
    /// the body and on the connected body. `into_editable` converts it to `six_axis`.
    pub(crate) custom: Option<Box<(SolverAxes, [Quat; 2])>>,
    /// The axes of a joint that the six-axis builders have described.
    #[serde(default)]
    pub(super) six_axis: Option<Box<SixAxis>>,
    #[serde(default)]
    pub(crate) line: Line,
}

impl Joint {
    pub(crate) fn new(kind: JointKind) -> Self {
        Self {
            kind,
            anchor: Vec3::ZERO,
            connected_anchor: None,
            axis: Vec3::X,
            collide: matches!(kind, JointKind::Rope | JointKind::Mooring),
            break_force: f32::INFINITY,
            break_torque: f32::INFINITY,
            spring: None,
            motor: None,
            limits: None,
            min_distance: 0.0,
            max_distance: 0.0,
            swing_limit: None,
            custom: None,
            line: Line::default(),
            six_axis: (kind == JointKind::SixAxis).then(|| Box::new(SixAxis::LOCKED)),
        }
    }

    /// A joint that only turns about its axis.
    #[doc(alias = "revolute")]
    pub fn hinge() -> Self {
        Self::new(JointKind::Hinge)
    }

    /// A spring that pulls the two anchors together, and leaves rotation free. See also
    /// [`slack`](Self::slack).
    #[doc(alias = "distance", alias = "spring_joint")]
    pub fn elastic(spring: Spring) -> Self {
        Self::new(JointKind::Spring).spring(spring)
    }

    /// A joint that allows no relative motion.
    #[doc(alias = "weld")]
    pub fn fixed() -> Self {
        Self::new(JointKind::Fixed)
    }

    /// A joint that turns in every direction about its anchor.
    #[doc(alias = "spherical")]
    pub fn ball() -> Self {
        Self::new(JointKind::Ball)
    }

    /// A joint that only slides along its axis.
    #[doc(alias = "prismatic")]
    pub fn slider() -> Self {
        Self::new(JointKind::Slider)
    }

    /// A joint whose six degrees of freedom are set one by one. All start locked.
    ///
    /// The joint's frame has its origin at the [`anchor`](Self::anchor), its X along
    /// [`axis`](Self::axis) and its Y toward [`secondary_axis`](Self::secondary_axis). Each body
    /// carries a copy of it, and the two are parallel when the joint is added. Offsets are measured
    /// along the connected body's copy. The rotation is split into a twist about X, which can turn
    /// without end, and a swing about Y and Z, which cannot: keep it under 150°, unless all three
    /// angular axes are free or only a cone limits them.
    ///
    /// ```
    /// use flotsam::{Axes, Drive, Joint, JointAxis, JointLimits, Spring};
    ///
    /// // A wheel that turns about X, on a suspension along Y.
    /// let suspension = JointAxis::limited(JointLimits::new(-0.1, 0.1))
    ///     .drive(Drive::new(Spring::new(30_000.0, 2_000.0)));
    /// let joint =
    ///     Joint::six_axis().angular(Axes::X, JointAxis::free()).linear(Axes::Y, suspension);
    /// assert!(joint.get_linear()[0].is_locked());
    /// ```
    #[doc(alias = "ConfigurableJoint", alias = "GenericJoint", alias = "D6", alias = "SixDOF")]
    pub fn six_axis() -> Self {
        Self::new(JointKind::SixAxis)
    }

    /// Where the joint is attached to the body, in the body's frame. It scales with the body. The
    /// default is the body's origin.
    pub fn anchor(self, anchor: impl Into<Vec3>) -> Self {
        Self { anchor: anchor.into(), ..self }
    }

    /// Where the joint is attached to the connected body, in that body's frame, or in the world's
    /// if there is none. By default it is where [`anchor`](Self::anchor) is when the joint is
    /// added.
    pub fn connected_anchor(self, anchor: impl Into<Vec3>) -> Self {
        Self { connected_anchor: Some(anchor.into()), ..self }
    }

    /// The direction that the joint turns about or slides along, in the body's frame. The default
    /// is X.
    pub fn axis(self, axis: impl Into<Vec3>) -> Self {
        Self { axis: axis.into(), ..self.into_editable() }
    }

    /// Whether the two bodies collide with each other. The default is `false`, except for a rope
    /// or a mooring.
    #[doc(alias = "collide_connected")]
    pub fn collide(self, collide: bool) -> Self {
        Self { collide, ..self }
    }

    /// The joint breaks once its mean force in a step exceeds `break_force` in newtons, or its
    /// torque about the anchor exceeds `break_torque` in newton-metres. The defaults are infinity.
    pub fn breaks_at(self, break_force: f32, break_torque: f32) -> Self {
        Self { break_force, break_torque, ..self }
    }

    /// Sets the spring of a hinge, a slider or an elastic joint, or with `None` removes it. An
    /// elastic joint's spring takes no target, and `None` gives it a stiffness of 10 and a damper
    /// of 0.2.
    pub fn spring(self, spring: impl Into<Option<Spring>>) -> Self {
        Self { spring: spring.into(), ..self }
    }

    /// Sets the motor of a hinge or a slider, or with `None` removes it.
    pub fn motor(self, motor: impl Into<Option<Motor>>) -> Self {
        Self { motor: motor.into(), ..self }
    }

    /// Limits a hinge's angle, a slider's offset or a ball joint's twist about its axis. Angles
    /// must lie within a turn of zero and of each other. The default is `None`.
    pub fn limits(self, limits: impl Into<Option<JointLimits>>) -> Self {
        Self { limits: limits.into(), ..self }
    }

    /// How far a ball joint's axis may swing from where it starts, in radians up to π. The default
    /// is `None`.
    #[doc(alias = "cone")]
    pub fn swing_limit(self, angle: impl Into<Option<f32>>) -> Self {
        Self { swing_limit: angle.into(), ..self }
    }

    /// An elastic joint has no force while its anchors are between these distances apart, in
    /// metres. The defaults are 0.
    pub fn slack(self, min_distance: f32, max_distance: f32) -> Self {
        Self { min_distance, max_distance, ..self }
    }

    /// The direction of a six-axis joint's Y, in the body's frame. Only its component
    /// perpendicular to [`axis`](Self::axis) counts. By default the frame is the body's, turned the
    /// shortest way from X to `axis`.
    pub fn secondary_axis(self, axis: impl Into<Vec3>) -> Self {
        self.edit_six_axis(|six| six.secondary_axis = Some(axis.into()))
    }

    /// How a six-axis joint slides along these axes of its frame, in metres.
    pub fn linear(self, axes: Axes, motion: JointAxis) -> Self {
        self.edit_six_axis(|six| axes.indices().for_each(|index| six.linear[index] = motion))
    }

    /// How a six-axis joint turns about these axes of its frame, in radians.
    ///
    /// X is the twist. Y and Z are the swing: their limits and targets must lie within 150° of
    /// zero, and each needs limits if it has a motor or a target velocity, or if the other is
    /// locked. So put a hinge or an axle on X.
    pub fn angular(self, axes: Axes, motion: JointAxis) -> Self {
        self.edit_six_axis(|six| axes.indices().for_each(|index| six.angular[index] = motion))
    }

    /// Limits the distance between a six-axis joint's anchors, in metres: within a disc for two
    /// axes, or a sphere for three. `None` removes the limit.
    ///
    /// `limit` is a [limited](JointAxis::limited) axis, hard or soft, whose `min` is usually 0. It
    /// unlocks `axes`. They can have no limits, motors or target velocities of their own, and their
    /// drives may differ only in their targets.
    #[doc(alias = "distance_limit")]
    pub fn radial_limit(self, axes: Axes, limit: impl Into<Option<JointAxis>>) -> Self {
        self.edit_six_axis(|six| {
            six.radial_limit = limit.into().map(|limit| (axes, limit));
            if six.radial_limit.is_some() {
                unlock(&mut six.linear, axes);
            }
        })
    }

    /// Limits the angle between a six-axis joint's two X axes, in radians up to π. `None` removes
    /// the limit.
    ///
    /// It is to the angular Y and Z what [`radial_limit`](Self::radial_limit) is to linear axes,
    /// and has the same rules.
    pub fn cone_limit(self, limit: impl Into<Option<JointAxis>>) -> Self {
        self.edit_six_axis(|six| {
            six.cone_limit = limit.into();
            if six.cone_limit.is_some() {
                unlock(&mut six.angular, Axes::Y | Axes::Z);
            }
        })
    }

    /// Which constructor made the joint.
    pub fn get_kind(&self) -> JointKind {
        if self.custom.is_some() { JointKind::SixAxis } else { self.kind }
    }

    fn edit_six_axis(self, edit: impl FnOnce(&mut SixAxis)) -> Self {
        let mut joint = self.into_editable();
        edit(joint.six_axis.get_or_insert_with(|| Box::new(SixAxis::LOCKED)));
        joint
    }

    /// Turns a joint from glTF into the same joint as the builders would make it.
    fn into_editable(self) -> Self {
        if self.custom.is_none() {
            return self;
        }
        let (axis, six_axis) = (self.get_axis(), Some(Box::new(self.as_six_axis())));
        Self { kind: JointKind::SixAxis, axis, custom: None, six_axis, ..self }
    }

    /// The six-axis description of a joint of any kind.
    fn as_six_axis(&self) -> SixAxis {
        if let Some(six_axis) = &self.six_axis {
            return (**six_axis).clone();
        }
        let frames = self.custom.as_ref().map(|custom| custom.1.map(Quat::normalize));
        SixAxis {
            secondary_axis: frames.map(|[frame, _]| frame * Vec3::Y),
            rest_rotation: frames.map(|[frame, connected]| connected * frame.conjugate()),
            ..SixAxis::from_solver_axes(self.solver_axes())
        }
    }
}

/// Frees those of `axes` that are locked. Any other setting stays, for validation to judge.
fn unlock(motions: &mut [JointAxis; 3], axes: Axes) {
    for index in axes.indices() {
        if motions[index] == JointAxis::locked() {
            motions[index] = JointAxis::free();
        }
    }
}

getters! { self: Joint;
    get_anchor for anchor -> Vec3 { self.anchor }
    get_connected_anchor for connected_anchor -> Option<Vec3> { self.connected_anchor }
    get_axis for axis -> Vec3 {
        self.custom.as_ref().map_or(self.axis, |custom| custom.1[0].normalize() * Vec3::X)
    }
    get_collide for collide -> bool { self.collide }
    get_breaks_at for breaks_at -> (f32, f32) { (self.break_force, self.break_torque) }
    get_spring for spring -> Option<Spring> { self.spring }
    get_motor for motor -> Option<Motor> { self.motor }
    get_limits for limits -> Option<JointLimits> { self.limits }
    get_swing_limit for swing_limit -> Option<f32> { self.swing_limit }
    get_slack for slack -> (f32, f32) { (self.min_distance, self.max_distance) }
    get_secondary_axis for secondary_axis -> Option<Vec3> { self.as_six_axis().secondary_axis }
    /// The order is X, Y, Z. A joint of another kind gives the axes that it amounts to.
    get_linear for linear -> [JointAxis; 3] { self.as_six_axis().linear }
    /// The order is X, Y, Z. A joint of another kind gives the axes that it amounts to.
    get_angular for angular -> [JointAxis; 3] { self.as_six_axis().angular }
    get_radial_limit for radial_limit -> Option<(Axes, JointAxis)> {
        self.as_six_axis().radial_limit
    }
    get_cone_limit for cone_limit -> Option<JointAxis> { self.as_six_axis().cone_limit }
}
