//! The description of a joint. Every kind is a setting of the solver's six-axis joint.

use std::f32::consts::PI;

use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::axes::Axes;
use super::getters::getters;
use super::joint_axis::{Drive, JointAxis, JointLimits, Motor, Spring};
use super::limits::{self, Checked, STRENGTH};
use super::six_axis::{Freedoms, SixAxis};
use crate::error::Invalid;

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
}

/// The description of a joint, to give to [`World::add_joint`](crate::World::add_joint).
///
/// Its angle and its offset are zero when it is added, and right-handed about its axis.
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
    /// A joint as glTF gave it: its axes, which replace those of `kind`, and its frames on the body
    /// and on the connected body. A six-axis builder turns it into `six_axis`.
    pub(crate) custom: Option<Box<(Freedoms, [Quat; 2])>>,
    #[serde(default)]
    six_axis: Option<Box<SixAxis>>,
}

impl Joint {
    pub(crate) fn new(kind: JointKind) -> Self {
        Self {
            kind,
            anchor: Vec3::ZERO,
            connected_anchor: None,
            axis: Vec3::X,
            collide: false,
            break_force: f32::INFINITY,
            break_torque: f32::INFINITY,
            spring: None,
            motor: None,
            limits: None,
            min_distance: 0.0,
            max_distance: 0.0,
            swing_limit: None,
            custom: None,
            six_axis: (kind == JointKind::SixAxis).then(|| Box::new(SixAxis::LOCKED)),
        }
    }

    /// It turns about its axis.
    pub fn hinge() -> Self {
        Self::new(JointKind::Hinge)
    }

    /// It pulls its two anchors together.
    pub fn elastic(spring: Spring) -> Self {
        Self::new(JointKind::Spring).spring(spring)
    }

    /// It welds the two bodies.
    pub fn fixed() -> Self {
        Self::new(JointKind::Fixed)
    }

    /// It turns freely about its anchor.
    pub fn ball() -> Self {
        Self::new(JointKind::Ball)
    }

    /// It slides along its axis.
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
    /// let joint = Joint::six_axis().angular(Axes::X, JointAxis::free()).linear(Axes::Y, suspension);
    /// assert!(joint.get_linear()[0].is_locked());
    /// ```
    #[doc(alias = "ConfigurableJoint", alias = "GenericJoint", alias = "D6", alias = "SixDOF")]
    pub fn six_axis() -> Self {
        Self::new(JointKind::SixAxis)
    }

    /// In the body's frame, and scaled with it.
    pub fn anchor(self, anchor: impl Into<Vec3>) -> Self {
        Self { anchor: anchor.into(), ..self }
    }

    /// In the connected body's frame, or the world's. By default it is where `anchor` is when the joint is added.
    pub fn connected_anchor(self, anchor: impl Into<Vec3>) -> Self {
        Self { connected_anchor: Some(anchor.into()), ..self }
    }

    /// In the body's frame. The default is X.
    pub fn axis(self, axis: impl Into<Vec3>) -> Self {
        Self { axis: axis.into(), ..self.into_editable() }
    }

    /// Whether its two bodies collide. By default they do not.
    pub fn collide(self, collide: bool) -> Self {
        Self { collide, ..self }
    }

    /// It breaks once its mean force in a step, or its torque about the anchor, is past these.
    pub fn breaks_at(self, break_force: f32, break_torque: f32) -> Self {
        Self { break_force, break_torque, ..self }
    }

    /// For a hinge, a slider or an elastic joint.
    pub fn spring(self, spring: impl Into<Option<Spring>>) -> Self {
        Self { spring: spring.into(), ..self }
    }

    /// For a hinge or a slider.
    pub fn motor(self, motor: impl Into<Option<Motor>>) -> Self {
        Self { motor: motor.into(), ..self }
    }

    /// For a hinge or a slider, or for a ball joint's twist about its axis.
    pub fn limits(self, limits: impl Into<Option<JointLimits>>) -> Self {
        Self { limits: limits.into(), ..self }
    }

    /// How far a ball joint's axis may swing from where it starts, in radians.
    pub fn swing_limit(self, angle: impl Into<Option<f32>>) -> Self {
        Self { swing_limit: angle.into(), ..self }
    }

    /// An elastic joint has no force while its anchors are between these distances apart.
    pub fn slack(self, min_distance: f32, max_distance: f32) -> Self {
        Self { min_distance, max_distance, ..self }
    }

    /// The direction of a six-axis joint's Y, in the body's frame. Only its part across
    /// [`axis`](Self::axis) counts. By default the frame is the body's, turned the shortest way
    /// from X to `axis`.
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
    #[doc(alias = "distance_limit", alias = "rope")]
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
            ..SixAxis::from_freedoms(self.freedoms())
        }
    }

    /// The rotation of the joint's frame on its body, and on the connected body.
    ///
    /// `rest_rotation` is the body's rotation in the connected body's frame when the joint was
    /// added.
    pub(crate) fn frames(&self, rest_rotation: Quat) -> [Quat; 2] {
        if let Some(custom) = &self.custom {
            return custom.1;
        }
        let (x, six_axis) = (self.axis.normalize(), self.six_axis.as_deref());
        let frame = match six_axis.and_then(|six| six.secondary_axis) {
            None => Quat::from_rotation_arc(Vec3::X, x),
            Some(secondary_axis) => {
                let z = x.cross(secondary_axis.normalize()).normalize();
                Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z))
            }
        };
        [frame, six_axis.and_then(|six| six.rest_rotation).unwrap_or(rest_rotation) * frame]
    }

    /// The joint as the solver takes it.
    pub(crate) fn freedoms(&self) -> Freedoms {
        if let Some(custom) = &self.custom {
            return custom.0.clone();
        } else if let Some(six_axis) = &self.six_axis {
            return six_axis.freedoms();
        }
        let own = JointAxis {
            limits: self.limits,
            give: None,
            drive: self.spring.map(Drive::new),
            motor: self.motor,
        };
        let mut all = Freedoms { axes: [JointAxis::locked(); 6], ..Freedoms::default() };
        match self.kind {
            JointKind::Fixed | JointKind::SixAxis => {}
            JointKind::Slider => all.axes[0] = own,
            JointKind::Hinge => all.axes[3] = own,
            JointKind::Ball => {
                let swing =
                    self.swing_limit.map(|most| JointAxis::between(f32::NEG_INFINITY, most));
                all.axes[3..].copy_from_slice(&[
                    own,
                    swing.unwrap_or_default(),
                    JointAxis::default(),
                ]);
                all.cone = swing.is_some();
            }
            JointKind::Spring => {
                let spring = self.spring.unwrap_or(Spring::new(10.0, 0.2));
                all = Freedoms::default();
                // With no slack it has no direction at its rest point, and is a spring along each axis.
                if self.max_distance == 0.0 {
                    all.axes[..3].fill(JointAxis { drive: Some(Drive::new(spring)), ..own });
                } else {
                    all.radial = [true; 3];
                    all.axes[0] = JointAxis {
                        give: Some(spring),
                        ..JointAxis::between(self.min_distance, self.max_distance)
                    };
                }
            }
        }
        all
    }

    pub(crate) fn check(&self) -> Checked {
        self.check_keys()?;
        limits::vector("anchor", self.anchor, limits::COORDINATE)?;
        limits::vector(
            "connected_anchor",
            self.connected_anchor.unwrap_or_default(),
            limits::COORDINATE,
        )?;
        limits::direction("axis", self.axis)?;
        limits::number("break_force", self.break_force, STRENGTH)?;
        limits::number("break_torque", self.break_torque, STRENGTH)?;
        limits::number("min_distance", self.min_distance, 0.0..=1e6)?;
        limits::number("max_distance", self.max_distance, self.min_distance..=f32::INFINITY)?;
        if !self.swing_limit.is_none_or(|most| (0.0..=PI).contains(&most)) {
            return Err(Invalid::new("swing_limit", "must be from zero to half a turn"));
        }
        let is_angle = matches!(self.kind, JointKind::Hinge | JointKind::Ball);
        self.limits.iter().try_for_each(|own| own.check(is_angle))?;
        let frames = self.custom.iter().flat_map(|custom| custom.1);
        frames.into_iter().try_for_each(|frame| limits::rotation("frame", frame))?;
        self.six_axis.iter().try_for_each(|six| six.check(self.axis))?;
        self.freedoms().axes.iter().try_for_each(JointAxis::check)
    }

    fn check_keys(&self) -> Checked {
        use JointKind::{Ball, Hinge, SixAxis, Slider, Spring};
        let six_axis_key = self.six_axis.as_ref().map_or("", |six| six.first_key());
        let has_target = self.spring.is_some_and(|spring| spring.target != 0.0);
        let keys: [(_, _, &[JointKind]); 8] = [
            (six_axis_key, self.six_axis.is_some(), &[SixAxis]),
            ("spring", self.spring.is_some(), &[Hinge, Slider, Spring]),
            ("spring.target", has_target, &[Hinge, Slider]),
            ("motor", self.motor.is_some(), &[Hinge, Slider]),
            ("limits", self.limits.is_some(), &[Hinge, Slider, Ball]),
            ("swing_limit", self.swing_limit.is_some(), &[Ball]),
            ("min_distance", self.min_distance != 0.0, &[Spring]),
            ("max_distance", self.max_distance != 0.0, &[Spring]),
        ];
        let stray =
            keys.into_iter().find(|(_, given, kinds)| *given && !kinds.contains(&self.kind));
        stray.map_or(Ok(()), |(key, ..)| Err(Invalid::new(key, "is not for this kind of joint")))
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
