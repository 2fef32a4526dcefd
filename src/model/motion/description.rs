//! [`Motion`]: a curve for a body's translation, and one for its rotation.

use glam::{EulerRot, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::curve::Curve;
use crate::model::getters::getters;

/// How a kinematic body moves over time, to give to [`Body::motion`](crate::Body::motion).
///
/// ```
/// use flotsam::{Body, Curve, Motion};
///
/// let shake = Curve::sine([0.1, 0.0, 0.0], 0.5, 0.0)?;
/// let table = Body::kinematic().motion(Motion::default().translation(shake));
/// # Ok::<(), flotsam::Error>(())
/// ```
#[doc(alias = "animation", alias = "trajectory")]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Motion {
    pub(crate) translation: Option<Curve>,
    pub(crate) rotation: Option<Curve>,
}

impl Motion {
    /// How far the body's origin is from its starting position, in metres. The axes are the
    /// world's, or for a child its parent's.
    pub fn translation(self, curve: Curve) -> Self {
        Self { translation: Some(curve), ..self }
    }

    /// How far the body has turned about its origin from its starting rotation, as Euler angles in
    /// radians about those same axes: Z first, then X, then Y. They may pass a full turn.
    pub fn rotation(self, curve: Curve) -> Self {
        Self { rotation: Some(curve), ..self }
    }

    /// The translation and the rotation at time zero, and the velocity of the origin then.
    pub(crate) fn start(&self) -> (Vec3, Quat, Vec3) {
        let [(offset, velocity), (angles, _)] = self
            .curves()
            .map(|curve| curve.map_or(Default::default(), |curve| curve.value_and_rate(0.0)));
        (offset.as_vec3(), rotation_from_euler(angles.as_vec3()), velocity.as_vec3())
    }

    pub(crate) fn curves(&self) -> [Option<&Curve>; 2] {
        [self.translation.as_ref(), self.rotation.as_ref()]
    }

    /// Equal for the clones of one motion, and cheaper to compare than its keys.
    pub(crate) fn identity(&self) -> [usize; 2] {
        self.curves().map(|curve| curve.map_or(0, Curve::address))
    }
}

getters! { self: Motion;
    get_translation for translation -> Option<&Curve> { self.translation.as_ref() }
    get_rotation for rotation -> Option<&Curve> { self.rotation.as_ref() }
}

/// Rotates about the fixed axes in Unity's order: Z first, then X, then Y.
pub fn rotation_from_euler(radians: Vec3) -> Quat {
    Quat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z)
}
