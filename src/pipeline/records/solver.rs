//! Records of the solver: its view of each body, and the contact constraints.

use glam::{Quat, Vec2, Vec3, Vec4};

use crate::pipeline::flags::{BodyFlags, ContactFlags};
use crate::pipeline::layout::records;

records! {
    /// How a body responds to impulses during this step. Unless the body is dynamic and awake, all
    /// fields but `mass`, `flags` and `effort` are zero.
    struct SolverBody {
        /// The inverse mass in world axes: xx, yy, zz. It is a tensor, because the added mass of
        /// water differs with direction, and a frozen axis has none.
        inverse_mass_diagonal: Vec3 as InverseMass,
        /// The body's flags, or none if it does not move in this step.
        flags: BodyFlags as Exact,
        /// The tensor's other entries: yz, zx, xy.
        inverse_mass_off_diagonal: Vec3 as InverseMass,
        /// The sum of its constraints' shares of its mass. See `solver/mass_splitting.wgsl`.
        share_sum: u32 as Exact,
        /// The inverse inertia tensor, in the same form.
        inverse_inertia_diagonal: Vec3 as InverseMass,
        /// `FAR` for a body that impulses do not move.
        mass: f32 as Exact,
        inverse_inertia_off_diagonal: Vec3 as InverseMass,
        /// The level of effort that the body's island has had lately, in `LEVEL_UNITS`. This alone
        /// lasts from step to step, and through sleep.
        effort: u32 as Exact,
        /// The fractions of the linear and the angular velocity that drag leaves after a substep.
        linear_decay: f32 as Unit,
        angular_decay: f32 as Unit,
        gravity_scale: f32 as Exact,
        _pad: u32 as Private,
    }

    /// A body's velocity during the step, in world axes. `velocities` includes the constraints'
    /// impulses of the current substep, and `free_velocities` does not.
    struct Velocity {
        linear: Vec3 as Speed,
        /// 1 if the body has passed `RUNAWAY_SPEED` and been stopped.
        overflowed: u32 as Exact,
        angular: Vec3 as AngularSpeed,
        _pad: u32 as Private,
    }

    /// A body's motion so far in this step. It is kept apart from the position, which far from the
    /// origin has too little precision for the motion of one substep.
    struct BodyDelta {
        /// How far the centre of mass has moved.
        translation: Vec3 as Length,
        /// 1 if the body has contacts or links.
        is_constrained: u32 as Exact,
        /// ∫ ω dt, in radians.
        angular_displacement: Vec3 as Length,
        /// 1 if the body's velocity has overflowed, which makes it lost at the end of the step.
        overflowed: u32 as Exact,
        /// The body's current rotation in the world, not a difference.
        rotation: Quat as Unit,
        /// Rotates the stored angular velocity into the true one. See `solver/gyroscopic.wgsl`.
        gyro_rotation: Quat as Unit,
        /// The centre of mass when the step began.
        start_center: Vec3 as Position,
        /// 1 for a kinematic body whose velocity the user or a parent has set for the whole step.
        is_driven: u32 as Exact,
    }

    /// The range of `adjacency` that lists one body's constraints.
    struct AdjacencyRange {
        first: u32 as Exact,
        count: u32 as Exact,
        /// The sum of those constraints' shares of the body's mass.
        share_sum: u32 as Exact,
        /// The iterations of the body's island, if that is hard. Otherwise zero.
        hard_iterations: u32 as Exact,
    }

    /// A manifold, prepared for the solver's iterations. It is constant during a step.
    ///
    /// The constraint has seven impulses: a normal impulse at each of four points, and two tangent
    /// impulses and a twist at the friction centre. They act through six rows, which are the
    /// components of B's motion relative to A at that centre:
    ///
    /// - three *normal rows*: along the normal, about the tangent and about the bitangent;
    /// - three *friction rows*: along the tangent, along the bitangent and about the normal.
    ///
    /// Point i separates at (1, vᵢ, −uᵢ) · normal rows. So 19 numbers from the rows' 6 × 6 inverse
    /// effective mass K do the work of the impulses' 7 × 7 matrix.
    ///
    /// The iterations of a one-point contact read only the first 128 bytes, up to `iterations`.
    struct ContactConstraint {
        /// From A to B.
        normal: Vec3 as Unit,
        body_a: u32 as Exact,
        /// The bitangent is normal × tangent.
        tangent: Vec3 as Unit,
        body_b: u32 as Exact,
        /// From A's centre of mass to the friction centre.
        arm_a: Vec3 as Length,
        /// The friction coefficient along the tangent.
        tangent_friction: f32 as Unit,
        /// From B's centre of mass to the friction centre.
        arm_b: Vec3 as Length,
        bitangent_friction: f32 as Unit,
        /// Each point's effective mass, 1 / Σⱼ |Kᵢⱼ| over the points. Zero where there is no point.
        normal_mass: Vec4 as Inertia,
        /// The diagonal of K's symmetric block for the normal rows.
        k_normal_diagonal: Vec3 as InverseMass,
        /// The effective mass along both the tangent and the bitangent.
        tangent_mass: f32 as Inertia,
        /// A field `k_x_y` holds the entries of K that couple the two named kinds of row.
        k_tangent_normal: Vec3 as InverseMass,
        flags: ContactFlags as Exact,
        k_bitangent_normal: Vec3 as InverseMass,
        /// The iterations that its island runs in each substep.
        iterations: u32 as Exact,
        /// Each point's offset from the friction centre along the tangent.
        u: Vec4 as Length,
        /// The same along the bitangent.
        v: Vec4 as Length,
        /// The other entries of the normal rows' block: yz, zx, xy.
        k_normal_off_diagonal: Vec3 as InverseMass,
        /// The effective inertia about the normal.
        twist_mass: f32 as Inertia,
        k_twist_normal: Vec3 as InverseMass,
        k_tangent_twist: f32 as InverseMass,
        /// Each point's separation when the step began: negative for an overlap, `FAR` for no
        /// point.
        separation: Vec4 as Length,
        k_bitangent_twist: f32 as InverseMass,
        /// The effort that the constraint asks for. See `solver/effort.wgsl`.
        demand: u32 as Exact,
        /// The limit on the speed at which an overlap is pushed out.
        max_push_out_speed: f32 as Speed,
        /// The coefficient of restitution.
        restitution: f32 as Unit,
    }

    /// The part of a contact constraint that changes from one substep to the next.
    struct ContactBias {
        /// Each point's velocity bias: it must separate at −`bias` or faster.
        bias: Vec4 as Bias,
        /// Friction drives the slip along the tangent and the bitangent to −`slip_bias`.
        slip_bias: Vec2 as Bias,
        /// The normal impulse of all points, summed over this step's earlier substeps.
        prior_impulse: f32 as Impulse,
        /// Bit i is set if point i had an impulse in any of those substeps.
        pushed_points: u32 as Exact,
        /// The impulses along the tangent and the bitangent, summed over those substeps.
        prior_friction: Vec2 as Impulse,
        _pad: Vec2 as Private,
    }

    /// A contact constraint's impulses over one substep. Constraint i has two of these, at 2 i and
    /// 2 i + 1, for the last two iterations. After the substeps, restitution uses the second.
    struct ContactImpulse {
        /// At each of the four points.
        normal: Vec4 as Impulse,
        /// Along the tangent, along the bitangent and about the normal. Restitution has no friction,
        /// and keeps the normal impulses of the iteration before here and in `spare`.
        friction: Vec3 as Impulse,
        spare: f32 as Impulse,
    }

    /// A constraint's total impulse in world axes. B gets it, and A gets the opposite. Every
    /// iteration writes and reads this record, so it has no padding.
    struct WorldImpulse {
        linear: [f32; 3] as Impulse,
        /// About A's centre of mass, and about B's.
        angular: [[f32; 3]; 2] as Impulse,
    }
}
