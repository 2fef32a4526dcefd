//! The description of a raycast vehicle's wheels, tyres and controls.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::getters::getters;
use super::limits::{self, Checked};
use crate::error::Invalid;

/// A raycast wheel with a suspension, to give to [`Body::wheel`](crate::Body::wheel). It hangs
/// along its body's −Y, and rolls toward its +Z.
#[doc(alias = "WheelCollider", alias = "vehicle")]
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Wheel {
    pub(crate) center: Vec3,
    pub(crate) radius: f32,
    pub(crate) mass: f32,
    pub(crate) suspension_distance: f32,
    pub(crate) stiffness: f32,
    pub(crate) damper: f32,
    pub(crate) driven: bool,
    pub(crate) steered: bool,
    pub(crate) forward_friction: SlipCurve,
    pub(crate) sideways_friction: SlipCurve,
    pub(crate) controls: Controls,
}

/// A tyre's friction as a function of its slip.
///
/// Friction is the tyre's force divided by its load. Slip is the sliding speed divided by the
/// wheel's forward speed.
#[doc(alias = "WheelFrictionCurve")]
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct SlipCurve {
    pub(crate) extremum_slip: f32,
    pub(crate) extremum_value: f32,
    pub(crate) asymptote_slip: f32,
    pub(crate) asymptote_value: f32,
    pub(crate) stiffness: f32,
}

/// A driver's input to each wheel, for [`BodyMut::drive`](crate::BodyMut::drive). It holds until it
/// is set again. Each value is zero by default.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[must_use]
pub struct Controls {
    pub(crate) motor_torque: f32,
    pub(crate) brake_torque: f32,
    pub(crate) steer_angle: f32,
}

impl Wheel {
    /// A wheel of this radius in metres. `center` is its hub in the body's frame, when the
    /// suspension is fully compressed.
    pub fn new(center: impl Into<Vec3>, radius: f32) -> Self {
        Self {
            center: center.into(),
            radius,
            mass: 20.0,
            suspension_distance: 0.3,
            stiffness: 35_000.0,
            damper: 4500.0,
            driven: false,
            steered: false,
            forward_friction: SlipCurve::new([0.4, 1.0], [0.8, 0.5]),
            sideways_friction: SlipCurve::new([0.2, 1.0], [0.5, 0.75]),
            controls: Controls::default(),
        }
    }

    /// The suspension's travel, stiffness and damper. The spring has no force at full extension.
    /// The defaults are 0.3 m, 35,000 N/m and 4,500 N·s/m.
    pub fn suspension(self, suspension_distance: f32, stiffness: f32, damper: f32) -> Self {
        Self { suspension_distance, stiffness, damper, ..self }
    }

    /// The wheel's mass in kilograms. It resists changes of spin, and adds nothing to the body's
    /// mass. The default is 20.
    pub fn mass(self, mass: f32) -> Self {
        Self { mass, ..self }
    }

    /// Whether [`BodyMut::drive`](crate::BodyMut::drive) gives this wheel the motor's torque. The
    /// default is `false`.
    pub fn driven(self, driven: bool) -> Self {
        Self { driven, ..self }
    }

    /// Whether [`BodyMut::drive`](crate::BodyMut::drive) gives this wheel the steering angle. The
    /// default is `false`.
    pub fn steered(self, steered: bool) -> Self {
        Self { steered, ..self }
    }

    /// The tyre's slip curves, along and across the direction that it rolls in.
    ///
    /// The defaults are Unity's. Forward, the extremum is (0.4, 1) and the asymptote (0.8, 0.5).
    /// Sideways, they are (0.2, 1) and (0.5, 0.75).
    pub fn friction(self, forward_friction: SlipCurve, sideways_friction: SlipCurve) -> Self {
        Self { forward_friction, sideways_friction, ..self }
    }

    /// The controls that the wheel was last given, as by [`BodyMut::drive`](crate::BodyMut::drive).
    pub fn get_controls(&self) -> Controls {
        self.controls
    }

    pub(crate) fn check(&self) -> Checked {
        limits::vector("center", self.center, limits::VERTEX)?;
        limits::number("radius", self.radius, limits::LENGTH)?;
        limits::number("mass", self.mass, 1e-6..=1e9)?;
        limits::number("suspension_distance", self.suspension_distance, 0.0..=1e6)?;
        limits::number("stiffness", self.stiffness, 0.0..=1e15)?;
        limits::number("damper", self.damper, 0.0..=1e15)?;
        self.forward_friction.check("forward_friction")?;
        self.sideways_friction.check("sideways_friction")?;
        self.controls.check()
    }
}

impl SlipCurve {
    /// A curve that rises in a straight line from zero to its extremum, and then eases to its
    /// asymptote. The two arguments are those points, each as `[slip, friction]`.
    pub fn new(
        [extremum_slip, extremum_value]: [f32; 2],
        [asymptote_slip, asymptote_value]: [f32; 2],
    ) -> Self {
        Self { extremum_slip, extremum_value, asymptote_slip, asymptote_value, stiffness: 1.0 }
    }

    /// Multiplies the friction at every slip. The default is 1.
    pub fn stiffness(self, stiffness: f32) -> Self {
        Self { stiffness, ..self }
    }

    fn check(&self, key: &'static str) -> Checked {
        let &Self { extremum_slip, extremum_value, asymptote_slip, asymptote_value, stiffness } =
            self;
        let values = [extremum_slip, extremum_value, asymptote_slip, asymptote_value, stiffness];
        values.into_iter().try_for_each(|value| limits::number(key, value, 0.0..=1e3))?;
        if asymptote_slip <= extremum_slip {
            return Err(Invalid::new(key, "needs its asymptote at more slip than its extremum"));
        }
        Ok(())
    }
}

impl Controls {
    /// The torque that drives each wheel, in newton-metres. A negative one drives backward.
    #[doc(alias = "throttle")]
    pub fn motor_torque(self, motor_torque: f32) -> Self {
        Self { motor_torque, ..self }
    }

    /// The largest torque that each wheel's brake can hold, in newton-metres.
    pub fn brake_torque(self, brake_torque: f32) -> Self {
        Self { brake_torque, ..self }
    }

    /// The steering angle, in radians about the body's +Y.
    pub fn steer_angle(self, steer_angle: f32) -> Self {
        Self { steer_angle, ..self }
    }

    pub(crate) fn check(&self) -> Checked {
        limits::number("motor_torque", self.motor_torque, -1e12..=1e12)?;
        limits::number("brake_torque", self.brake_torque, 0.0..=f32::INFINITY)?;
        limits::number("steer_angle", self.steer_angle, -1e3..=1e3)
    }
}

getters! { self: Wheel;
    get_center for new -> Vec3 { self.center }
    get_radius for new -> f32 { self.radius }
    get_suspension for suspension -> (f32, f32, f32) {
        (self.suspension_distance, self.stiffness, self.damper)
    }
    get_mass for mass -> f32 { self.mass }
    get_driven for driven -> bool { self.driven }
    get_steered for steered -> bool { self.steered }
    get_friction for friction -> (SlipCurve, SlipCurve) {
        (self.forward_friction, self.sideways_friction)
    }
}

getters! { self: SlipCurve;
    get_extremum for new -> [f32; 2] { [self.extremum_slip, self.extremum_value] }
    get_asymptote for new -> [f32; 2] { [self.asymptote_slip, self.asymptote_value] }
    get_stiffness for stiffness -> f32 { self.stiffness }
}

getters! { self: Controls;
    get_motor_torque for motor_torque -> f32 { self.motor_torque }
    get_brake_torque for brake_torque -> f32 { self.brake_torque }
    get_steer_angle for steer_angle -> f32 { self.steer_angle }
}
