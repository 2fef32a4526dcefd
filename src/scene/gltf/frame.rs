//! Splits a node's affine transform into a rigid pose and a stretch.

use glam::{Affine3A, Mat3, Quat, Vec3, vec3};

/// A transform, decomposed as `origin + rotation * (stretch * point)`.
pub struct Frame {
    pub origin: Vec3,
    pub rotation: Quat,
    /// Scale, shear and mirroring. A mirror always shows as a negative scale along X.
    pub stretch: Mat3,
}

impl Frame {
    /// Decomposes by Gram-Schmidt. Y keeps its direction, as it is the axis of capsules and
    /// cylinders.
    pub fn new(transform: &Affine3A) -> Self {
        let matrix = Mat3::from(transform.matrix3);
        let y = matrix.y_axis.try_normalize().unwrap_or(Vec3::Y);
        let z = matrix.z_axis.reject_from_normalized(y).try_normalize();
        let z = z.unwrap_or_else(|| y.any_orthonormal_vector());
        let axes = Mat3::from_cols(y.cross(z), y, z);
        let rotation = Quat::from_mat3(&axes).normalize();
        Self { origin: transform.translation.into(), rotation, stretch: axes.transpose() * matrix }
    }

    /// The signs that take a vector from the node's axes to those of `rotation`: (−1, 1, 1) for a
    /// mirrored node, and otherwise ones.
    pub fn linear_signs(&self) -> Vec3 {
        vec3(self.stretch.x_axis.x.signum(), 1.0, 1.0)
    }

    /// The same for angles and angular velocities. A mirror in X reverses those about Y and Z.
    pub fn angular_signs(&self) -> Vec3 {
        self.linear_signs() * self.linear_signs().x
    }

    /// The unsigned scale along each axis, or `None` if the transform shears.
    pub fn scale(&self) -> Option<Vec3> {
        let scale = self.stretch.diagonal();
        let is_diagonal =
            self.stretch.abs_diff_eq(Mat3::from_diagonal(scale), 1e-4 * scale.abs().max_element());
        is_diagonal.then_some(scale.abs())
    }
}
