//! How a scene asks for its camera to be placed.

use glam::Vec3;

/// Whatever is left open is fitted to the bodies. Angles are in radians.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Framing {
    /// The eye. With `None`, `yaw`, `pitch` and `zoom` place the eye on an orbit about the target.
    pub position: Option<Vec3>,
    /// The point to look at. With `None`, it is the middle of the bodies.
    pub target: Option<Vec3>,
    /// The angle about the target, from +Z toward +X.
    pub yaw: f32,
    /// The angle above the target.
    pub pitch: f32,
    /// How many times closer the eye is than the distance at which all bodies fit.
    pub zoom: f32,
    /// The vertical field of view.
    pub fov: f32,
}
