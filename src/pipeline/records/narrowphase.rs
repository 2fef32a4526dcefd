//! Records of the narrowphase and CCD.

use glam::{Quat, Vec2, Vec3, Vec4};

use crate::pipeline::constants::FAR;
use crate::pipeline::flags::ManifoldFlags;
use crate::pipeline::layout::records;

records! {
    /// A pair's contact manifold: up to four points with one normal, and their impulses for warm
    /// starting. Each point is one lane of the `Vec4`s. Friction acts at a single friction centre.
    ///
    /// The geometry is in world axes, as it was when the manifold was built. While the manifold is
    /// recycled, only `separation` follows the bodies.
    struct Manifold {
        /// The unit normal, from A to B. A hull pair with no points caches its separating axis.
        normal: Vec3 as Unit,
        flags: ManifoldFlags as Exact,
        /// The first friction direction. The bitangent is `normal` × `tangent`.
        tangent: Vec3 as Unit,
        /// The normal impulse of all points, summed over the whole of the last step.
        total_impulse: f32 as Impulse,
        /// From A's centre of mass to the friction centre on A's surface.
        arm_a: Vec3 as Length,
        tangent_impulse: f32 as Impulse,
        /// From B's centre of mass to the friction centre on B's surface.
        arm_b: Vec3 as Length,
        bitangent_impulse: f32 as Impulse,
        /// From A's centre of mass to B's, when the manifold was built.
        offset: Vec3 as Length,
        /// The angular impulse of friction about the normal.
        twist_impulse: f32 as Impulse,
        /// Each point's offset from the friction centre along the tangent.
        u: Vec4 as Length,
        /// The same along the bitangent.
        v: Vec4 as Length,
        /// Each point's separation when the manifold was built. It is negative for an overlap, and
        /// `FAR` for an absent point.
        built_separation: Vec4 as Length,
        /// Each point's separation at the start of this step.
        separation: Vec4 as Length,
        normal_impulse: Vec4 as Impulse,
        /// The two bodies' rotations when the manifold was built.
        rotation_a: Quat as Unit,
        rotation_b: Quat as Unit,
        /// The impulses along the tangent and the bitangent, summed as `total_impulse` is.
        total_friction: Vec2 as Impulse,
        _pad: Vec2 as Private,
    }

    /// One element of a convex hull or a triangle mesh, such as a vertex or a face normal.
    /// `shaders/geometry/storage.wgsl` describes the layout, and what `link` refers to.
    struct GeometryWord {
        point: Vec3 as Exact,
        link: u32 as Exact,
    }

    /// The result of a pair's CCD cast.
    struct TimeOfImpact {
        /// The translation that a stopped body makes in the rest of the step, as it moves along
        /// with the body that it has hit.
        carried_translation: Vec3 as Length,
        /// Time of impact in [0, 1]. A miss is 1 too, so that rounding cannot make much of a hit
        /// at the very end. A trigger stores −1 − toi.
        toi: f32 as Unit,
    }
}

impl Manifold {
    /// Whether it was built with its first point alone.
    pub fn has_one_point(&self) -> bool {
        self.built_separation.cmplt(Vec4::splat(FAR)).bitmask() == 1
    }
}
