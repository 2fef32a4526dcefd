//! Records of the contact solver.

use glam::{Quat, Vec2, Vec3, Vec4};

use crate::pipeline::flags::BodyFlags;
use crate::pipeline::layout::records;

records! {
    /// How a body answers an impulse during this step. All zeros unless it is dynamic.
    struct SolverBody {
        inverse_mass: Vec3 as InverseMass,
        /// What drag leaves of its velocity after a substep.
        linear_decay: f32 as Unit,
        /// The inverse inertia in world axes: xx, yy, zz.
        inverse_inertia_diagonal: Vec3 as InverseMass,
        angular_decay: f32 as Unit,
        /// yz, zx, xy
        inverse_inertia_off_diagonal: Vec3 as InverseMass,
        /// The sum of its contacts' shares.
        share_sum: u32 as Exact,
        mass: f32 as Exact,
        /// The body's flags, or none if it does not move in this step.
        flags: BodyFlags as Exact,
        gravity_scale: f32 as Exact,
        _pad: u32 as Private,
    }

    struct Velocity {
        linear: Vec3 as Speed,
        /// Only in `unhindered`: it has passed `RUNAWAY_SPEED`, and been stopped.
        overflowed: u32 as Private,
        angular: Vec3 as Speed,
        _pad: u32 as Private,
    }

    /// How far a body has come in this step. Kept apart from its position, which is too coarse
    /// far from the origin to take a substep's move.
    struct BodyDelta {
        translation: Vec3 as Length,
        /// It has contacts or joints.
        is_constrained: u32 as Exact,
        /// ∫ ω dt
        angular_displacement: Vec3 as Length,
        overflowed: u32 as Exact,
        rotation: Quat as Unit,
        /// What turns its spin into the true one. See `solver/gyroscopic.wgsl`.
        gyro_rotation: Quat as Unit,
        /// Its centre of mass when the step began.
        start_center: Vec3 as Position,
        _pad: u32 as Private,
    }

    /// A body's part of the list of adjacent constraints.
    struct AdjacencyRange {
        first: u32 as Exact,
        count: u32 as Exact,
        /// The sum of their shares of its mass.
        share_sum: u32 as Exact,
    }

    /// A manifold made ready for the sweeps.
    ///
    /// Its seven rows span six motions of B against A at the friction centre. Three *press*:
    /// along the normal, about the tangent and about the bitangent. Three *grip*: along the
    /// tangent, along the bitangent and about the normal. Point i closes at (1, vᵢ, −uᵢ) · press,
    /// so 19 numbers of the 6 × 6 matrix K do the work of the 7 × 7 one.
    struct ContactConstraint {
        normal: Vec3 as Unit,
        body_a: u32 as Exact,
        tangent: Vec3 as Unit,
        body_b: u32 as Exact,
        arm_a: Vec3 as Length,
        tangent_friction: f32 as Unit,
        arm_b: Vec3 as Length,
        bitangent_friction: f32 as Unit,
        u: Vec4 as Length,
        v: Vec4 as Length,
        /// 1 / Σⱼ |Kᵢⱼ| over the points; zero where there is none.
        point_mass: Vec4 as Inertia,
        /// K's block for press against press.
        press_diagonal: Vec3 as InverseMass,
        slide_mass: f32 as Inertia,
        press_off_diagonal: Vec3 as InverseMass,
        twist_mass: f32 as Inertia,
        /// K's entries for each grip against press, and for each slide against the twist.
        tangent_press: Vec3 as InverseMass,
        tangent_twist: f32 as InverseMass,
        bitangent_press: Vec3 as InverseMass,
        bitangent_twist: f32 as InverseMass,
        twist_press: Vec3 as InverseMass,
        /// Neither body has another contact.
        is_isolated: u32 as Exact,
        separation: Vec4 as Length,
        _pad: Vec2 as Private,
        /// The fastest that an overlap is pushed out.
        push_out: f32 as Speed,
        bounciness: f32 as Unit,
    }

    /// What changes of a constraint from one substep to the next.
    struct ContactBias {
        /// Each point aims to separate at −`bias`.
        bias: Vec4 as Bias,
        /// The normal impulses of the substeps before this one.
        carried: Vec4 as Impulse,
    }

    /// A constraint's impulses for one substep.
    struct ContactImpulse {
        normal: Vec4 as Impulse,
        friction: Vec3 as Impulse,
        _pad: u32 as Private,
    }

    /// The same impulses in world axes: B gets them, and A their opposite. Every sweep writes and
    /// reads it, so it has no padding.
    struct WorldImpulse {
        linear: [f32; 3] as Impulse,
        /// About A's centre of mass, and about B's.
        angular: [[f32; 3]; 2] as Impulse,
    }
}
