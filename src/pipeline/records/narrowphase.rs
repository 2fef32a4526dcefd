//! Records of the narrowphase and CCD.

use glam::{Quat, Vec3, Vec4};

use crate::pipeline::flags::ManifoldFlags;
use crate::pipeline::layout::records;

records! {
    /// Up to four contact points of a pair, in world axes as they were when it was built.
    struct Manifold {
        /// From A to B.
        normal: Vec3 as Unit,
        flags: ManifoldFlags as Exact,
        tangent: Vec3 as Unit,
        /// Along the normal, over the whole of the last step.
        total_impulse: f32 as Impulse,
        /// From A's centre of mass to the friction centre on A.
        arm_a: Vec3 as Length,
        tangent_impulse: f32 as Impulse,
        arm_b: Vec3 as Length,
        bitangent_impulse: f32 as Impulse,
        /// From A's centre of mass to B's.
        offset: Vec3 as Length,
        twist_impulse: f32 as Impulse,
        /// The points, from the friction centre, along the tangent and along the bitangent.
        u: Vec4 as Length,
        v: Vec4 as Length,
        /// `FAR` where there is no point.
        built_separation: Vec4 as Length,
        /// When this step began.
        separation: Vec4 as Length,
        normal_impulse: Vec4 as Impulse,
        rotation_a: Quat as Unit,
        rotation_b: Quat as Unit,
    }

    /// A part of a hull or a mesh. `geometry/storage.wgsl` has the layout.
    struct GeometryWord {
        point: Vec3 as Exact,
        link: u32 as Exact,
    }

    /// Where the step's motion would take the two of a pair into each other.
    struct TimeOfImpact {
        /// How far they go on together from there.
        ride: Vec3 as Length,
        /// The share of the step until then, or `FAR`. For a trigger, −1 less that share.
        toi: f32 as Unit,
    }
}
