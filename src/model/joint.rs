use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::limits::{self, Checked};
use crate::error::Invalid;

const STIFFNESS: limits::Range = 0.0..=1e15;
const STRENGTH: limits::Range = 0.0..=f32::INFINITY;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum JointKind {
    Hinge,
    Spring,
    Fixed,
    Ball,
    Slider,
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
    /// In place of its kind's, with the frame of each body.
    pub(crate) custom: Option<Box<(Freedoms, [Quat; 2])>>,
}

/// A spring and a damper: per radian on a hinge, and otherwise per metre.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Spring {
    pub(crate) stiffness: f32,
    pub(crate) damper: f32,
    pub(crate) target: f32,
}

/// Drives a hinge or a slider at a speed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Motor {
    pub(crate) velocity: f32,
    pub(crate) force: f32,
    pub(crate) free_spin: bool,
}

/// The ends of a hinge's or a slider's travel, or of a ball joint's twist.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct JointLimits {
    pub(crate) min: f32,
    pub(crate) max: f32,
    pub(crate) min_bounce: f32,
    pub(crate) max_bounce: f32,
}

/// What every kind of joint comes down to: three axes to slide along, then three to turn about.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Freedoms {
    pub axes: [Freedom; 6],
    /// Linear axes that are limited by their joint distance. The limit is on the axis after the one
    /// that is left out, or of all three on the first.
    pub radial: [bool; 3],
    /// The limit about Y is on the whole swing.
    pub cone: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Freedom {
    pub limits: Option<JointLimits>,
    /// What holds it past its limits, if they are soft.
    pub give: Option<Spring>,
    pub drive: Option<Drive>,
    pub motor: Option<Motor>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Drive {
    pub spring: Spring,
    pub speed: f32,
    pub most_force: f32,
    /// Its stiffness and damper are per unit of mass.
    pub ignores_mass: bool,
}

impl Freedom {
    pub const LOCKED: Self = Self::between(0.0, 0.0);

    pub fn runs(&self) -> bool {
        self.motor.is_some_and(|own| own.velocity != 0.0 && own.force > 0.0)
            || self.drive.is_some_and(|own| own.speed != 0.0 && own.spring.damper > 0.0)
    }

    pub const fn between(min: f32, max: f32) -> Self {
        Self { limits: Some(JointLimits::new(min, max)), give: None, drive: None, motor: None }
    }
}

impl Spring {
    /// It aims at zero.
    pub const fn new(stiffness: f32, damper: f32) -> Self {
        Self { stiffness, damper, target: 0.0 }
    }

    /// The angle or the offset that it aims at.
    pub fn target(self, target: f32) -> Self {
        Self { target, ..self }
    }

    pub(crate) fn check(&self) -> Checked {
        limits::number("spring.stiffness", self.stiffness, STIFFNESS)?;
        limits::number("spring.damper", self.damper, STIFFNESS)?;
        limits::number("spring.target", self.target, limits::VERTEX)
    }
}

impl Motor {
    /// It aims at `velocity` with at most this torque or force.
    pub fn new(velocity: f32, force: f32) -> Self {
        Self { velocity, force, free_spin: false }
    }

    /// Whether it only ever speeds the joint up, and never brakes it.
    pub fn free_spin(self, free_spin: bool) -> Self {
        Self { free_spin, ..self }
    }
}

impl JointLimits {
    /// In radians or in metres. They do not bounce.
    pub const fn new(min: f32, max: f32) -> Self {
        Self { min, max, min_bounce: 0.0, max_bounce: 0.0 }
    }

    /// The share of its speed that it keeps at each end.
    pub fn bounce(self, min_bounce: f32, max_bounce: f32) -> Self {
        Self { min_bounce, max_bounce, ..self }
    }

    fn check(&self, is_angle: bool) -> Checked {
        if self.min.is_nan() || self.max.is_nan() || self.min > self.max {
            return Err(Invalid::new("limits.max", "must be a number that is no less than `min`"));
        } else if is_angle
            && !(self.max - self.min <= TAU + 1e-5 && self.max.abs().max(self.min.abs()) <= TAU)
        {
            return Err(Invalid::new(
                "limits",
                "must lie within a turn of zero, and of each other",
            ));
        }
        limits::number("limits.min", self.min, f32::NEG_INFINITY..=1e6)?;
        limits::number("limits.max", self.max, -1e6..=f32::INFINITY)?;
        limits::number("limits.min_bounce", self.min_bounce, limits::FRACTION)?;
        limits::number("limits.max_bounce", self.max_bounce, limits::FRACTION)
    }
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
        Self { axis: axis.into(), ..self }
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

    pub(crate) fn freedoms(&self) -> Freedoms {
        if let Some(custom) = &self.custom {
            return custom.0.clone();
        }
        let drive =
            |spring| Drive { spring, speed: 0.0, most_force: f32::INFINITY, ignores_mass: false };
        let own = Freedom {
            limits: self.limits,
            give: None,
            drive: self.spring.map(drive),
            motor: self.motor,
        };
        let mut all = Freedoms { axes: [Freedom::LOCKED; 6], ..Freedoms::default() };
        match self.kind {
            JointKind::Fixed => {}
            JointKind::Slider => all.axes[0] = own,
            JointKind::Hinge => all.axes[3] = own,
            JointKind::Ball => {
                let swing = self.swing_limit.map(|most| Freedom::between(f32::NEG_INFINITY, most));
                all.axes[3..].copy_from_slice(&[
                    own,
                    swing.unwrap_or_default(),
                    Freedom::default(),
                ]);
                all.cone = swing.is_some();
            }
            JointKind::Spring => {
                let spring = self.spring.unwrap_or(Spring::new(10.0, 0.2));
                all = Freedoms::default();
                // With no slack it has no direction at its rest point, and is a spring along each axis.
                if self.max_distance == 0.0 {
                    all.axes[..3].fill(Freedom { drive: Some(drive(spring)), ..own });
                } else {
                    all.radial = [true; 3];
                    all.axes[0] = Freedom {
                        give: Some(spring),
                        ..Freedom::between(self.min_distance, self.max_distance)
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
        self.freedoms().axes.iter().try_for_each(Freedom::check)
    }

    fn check_keys(&self) -> Checked {
        use JointKind::*;
        let has_target = self.spring.is_some_and(|spring| spring.target != 0.0);
        let keys: [(_, _, &[JointKind]); 7] = [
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

impl Freedom {
    fn check(&self) -> Checked {
        self.limits.iter().try_for_each(|own| own.check(false))?;
        self.give.iter().try_for_each(Spring::check)?;
        if let Some(drive) = self.drive {
            drive.spring.check()?;
            limits::number("spring.speed", drive.speed, limits::SPEED)?;
            limits::number("spring.force", drive.most_force, STRENGTH)?;
        }
        self.motor.iter().try_for_each(|motor| {
            limits::number("motor.velocity", motor.velocity, limits::SPEED)?;
            limits::number("motor.force", motor.force, STRENGTH)
        })
    }
}
