//! Records of attractors.

use glam::Vec3;

use crate::pipeline::layout::records;

records! {
    /// A point on a body that accelerates other bodies toward it, at
    /// `constant` + `inverse_square` / distance².
    struct Attractor {
        /// From its body's centre of mass, in that body's frame.
        offset: Vec3 as Exact,
        body: u32 as Exact,
        /// In m/s².
        constant: f32 as Exact,
        /// In m³/s².
        inverse_square: f32 as Exact,
        /// The distance beyond which the attractor has no effect.
        range: f32 as Exact,
        _pad: u32 as Private,
    }
}
