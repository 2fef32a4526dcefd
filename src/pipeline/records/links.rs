//! Records of joints, wheels and characters.
//!
//! The host writes `Joint`, `Wheel` and `Character`, and the passes write the rest. K stands for
//! J M⁻¹ Jᵀ, the inverse of the effective mass. Impulses are per substep.

use glam::{Quat, UVec4, Vec2, Vec3, Vec4};

use crate::pipeline::flags::{CharacterFlags, JointFlags};
use crate::pipeline::layout::records;
use crate::pipeline::wgsl::Wgsl;

records! {
    /// A six-axis (D6) joint, which constrains B's frame relative to A's. Axes 0 to 2 are linear.
    /// Axis 3 is the twist about X, and axes 4 and 5 are the swing about Y and Z.
    struct Joint {
        /// Each anchor is relative to its body's centre of mass, in the body's frame.
        anchor_a: Vec3 as Exact,
        body_a: u32 as Exact,
        anchor_b: Vec3 as Exact,
        body_b: u32 as Exact,
        /// The rotation of the joint's frame within each body.
        frame_a: Quat as Exact,
        frame_b: Quat as Exact,
        /// The force (x) and the torque (y) above which the joint breaks.
        break_limits: Vec2 as Exact,
        flags: JointFlags as Exact,
        /// Distinguishes this joint from earlier ones in the same slot. Zero marks an empty slot.
        serial: u32 as Exact,
        /// A mask of ones and zeros: the two or three linear axes that share a distance limit.
        radial_mask: Vec3 as Exact,
        /// This and the next two describe a rope or a mooring. Its length at rest, in metres.
        line_length: f32 as Exact,
        /// The weight of the whole line, in newtons.
        line_weight: f32 as Exact,
        /// The strain under a tension of `line_weight`.
        line_compliance: f32 as Exact,
        _pad: Vec2 as Private,
        axes: [JointAxis; 6] as Exact,
    }

    /// The limits, spring and motor of one joint axis. On an angular axis, read radians for metres
    /// and torque for force.
    struct JointAxis {
        /// The lower and the upper limit, or ∓`FAR` for none.
        limits: Vec2 as Exact,
        /// The restitution at the lower and the upper limit.
        limit_restitution: Vec2 as Exact,
        /// The stiffness and damping of a soft limit. A hard limit has a stiffness of `FAR`.
        limit_spring: Vec2 as Exact,
        /// Stiffness and damping.
        spring: Vec2 as Exact,
        /// The spring's target position and target velocity.
        spring_target: Vec2 as Exact,
        /// The motor's minimum and maximum force. Both are zero if there is no motor.
        motor_range: Vec2 as Exact,
        motor_speed: f32 as Exact,
        max_spring_force: f32 as Exact,
        _pad: Vec2 as Private,
    }

    /// The state of a joint that persists from step to step.
    struct JointSim {
        /// The mean force on B over the last step, in world axes.
        force: Vec3 as Force,
        is_broken: u32 as Exact,
        /// The mean torque on B, about the anchor.
        torque: Vec3 as Force,
        /// The `Joint::serial` that this state belongs to. A mismatch resets the state.
        serial: u32 as Exact,
        /// The position along the linear axes, at the start of the last substep.
        offset: Vec3 as Length,
        _pad0: u32 as Private,
        /// The twist and the two swing angles, at the same time.
        angles: Vec3 as Length,
        _pad1: u32 as Private,
        /// The accumulated impulses of each axis's four rows: the lock or lower limit (x), the
        /// upper limit (y), the spring (z) and the motor (w).
        impulses: [Vec4; 6] as Impulse,
    }

    /// How the solver sees a link (a joint, a wheel or a character's hit) in this step.
    struct LinkConstraint {
        /// The link's index among the constraints, or `NONE` if it is not solved in this step.
        constraint: u32 as Exact,
        /// Nonzero if no other constraint acts on either body.
        is_isolated: u32 as Exact,
        /// The factors by which mass splitting scales the inverse masses of A and B.
        split_factors: Vec2 as Unit,
        /// The iterations that the link's island runs in each substep.
        iterations: u32 as Exact,
        /// Nonzero for a joint whose errors are too small to see.
        is_nearly_closed: u32 as Exact,
    }

    /// A joint's Jacobian, effective mass and biases for one substep. Each row is solved for
    /// velocity + bias + impulse / damping = 0, within its range of impulses.
    struct JointConstraint {
        /// The lever arms, from each body's centre of mass to the anchor, in world axes.
        arm_a: Vec3 as Length,
        /// The locked and the active axes that are solved, as bits of `JointFlags::AXES`.
        rows: JointFlags as Exact,
        arm_b: Vec3 as Length,
        _pad0: u32 as Private,
        /// Copies of each body's `BodyDelta::gyro_rotation`.
        gyro_rotation_a: Quat as Unit,
        gyro_rotation_b: Quat as Unit,
        /// The `point_` fields serve a point constraint, which has three linear locks and nothing
        /// else. It reads no field after them, so it touches only two cache lines.
        ///
        /// These two hold the symmetric matrix −K⁻¹, in world axes.
        point_mass_diagonal: Vec3 as InverseMass,
        body_a: u32 as Exact,
        point_mass_off_diagonal: Vec3 as InverseMass,
        body_b: u32 as Exact,
        point_bias: Vec3 as Bias,
        _pad1: u32 as Private,
        /// The impulse of the iteration before the last, for Chebyshev acceleration.
        point_previous_impulse: Vec3 as Impulse,
        _pad2: u32 as Private,
        /// The world directions of the three linear and the three angular axes.
        linear_axes: [Vec4; 3] as Unit,
        angular_axes: [Vec4; 3] as Unit,
        /// The linear and angular halves of each column of the 6 × 6 K, with the locked axes
        /// eliminated. See `shaders/links/joints/effective_mass.wgsl`.
        k_linear: [Vec4; 6] as InverseMass,
        k_angular: [Vec4; 6] as InverseMass,
        /// One value for each row, laid out as `JointSim::impulses`.
        biases: [Vec4; 6] as Bias,
        dampings: [Vec4; 6] as Inertia,
        /// The impulses of the iteration before the last, for Chebyshev acceleration.
        previous_impulses: [Vec4; 6] as Impulse,
        /// The rest are a mooring's. The force of the line on B, in world axes.
        line_force: Vec3 as Tension,
        /// The weight of the part of the line that is off the seabed.
        hanging_weight: f32 as Tension,
        /// The rates at which that force changes as B moves along the chord (x) and across it (y).
        line_stiffness: Vec2 as Stiffness,
        _pad3: Vec2 as Private,
    }

    /// A raycast wheel. Its suspension points along its body's −Y.
    struct Wheel {
        /// The hub at full compression, in the body's frame.
        center: Vec3 as Exact,
        body: u32 as Exact,
        /// The rolling direction after steering, in the body's frame.
        heading: Vec3 as Exact,
        /// Distinguishes this wheel from earlier ones in the same slot. Zero marks an empty slot.
        serial: u32 as Exact,
        /// Each friction curve is the slip and the friction coefficient at the extremum (x, y), and
        /// the same at the asymptote (z, w).
        forward_curve: Vec4 as Exact,
        sideways_curve: Vec4 as Exact,
        radius: f32 as Exact,
        /// The rest length of the suspension, in metres.
        rest_length: f32 as Exact,
        /// The suspension's stiffness in N/m, and its damping in N·s/m.
        stiffness: f32 as Exact,
        damper: f32 as Exact,
        /// The moment of inertia about the axle.
        inertia: f32 as Exact,
        motor_torque: f32 as Exact,
        brake_torque: f32 as Exact,
        _pad: u32 as Private,
    }

    /// A wheel's contact with the ground, and its state that persists from step to step.
    struct WheelContact {
        /// The hit of the suspension ray at the start of the step. `collider` is `NONE` in the air.
        point: Vec3 as Position,
        collider: u32 as Exact,
        normal: Vec3 as Unit,
        distance: f32 as Length,
        /// The rolling direction in the ground's plane, in world axes.
        forward: Vec3 as Unit,
        /// The body that the ray hit, or `NONE`.
        ground_body: u32 as Exact,
        /// The symmetric 3 × 3 K, along the normal, forward and sideways.
        k_diagonal: Vec3 as InverseMass,
        /// The `Wheel::serial` that this state belongs to. A mismatch resets the state.
        serial: u32 as Exact,
        k_off_diagonal: Vec3 as InverseMass,
        /// The angular velocity about the axle, in rad/s.
        angular_velocity: f32 as Speed,
        /// The accumulated impulses of the spring (x), the bump stop (y), and forward (z) and
        /// sideways (w) friction.
        impulse: Vec4 as Impulse,
        /// The same one iteration earlier, for Chebyshev acceleration.
        previous_impulse: Vec4 as Impulse,
        /// Forward and sideways slip, as fractions of the forward speed.
        slip: Vec2 as Speed,
        /// The angle about the axle, in revolutions from −0.5 to 0.5.
        revolutions: f32 as Length,
        _pad: u32 as Private,
    }

    /// The settings and the input of a kinematic character controller.
    struct Character {
        /// The displacement that the user asks for in the next step.
        desired_move: Vec3 as Exact,
        /// This body's first collider is the character's capsule.
        body: u32 as Exact,
        /// The distance that the capsule keeps from obstacles, in metres.
        skin: f32 as Exact,
        /// The height of the tallest stair that the character climbs, in metres.
        step_offset: f32 as Exact,
        /// The cosine of the steepest walkable slope.
        min_slope_normal_y: f32 as Exact,
        /// The maximum force on a dynamic body that the character walks into, in newtons.
        push_force: f32 as Exact,
        _pad: Vec3 as Private,
        /// Zero marks an empty slot.
        serial: u32 as Exact,
    }

    /// The result of a character's collide and slide in this step.
    struct CharacterMove {
        /// The character's whole displacement.
        translation: Vec3 as Length,
        flags: CharacterFlags as Exact,
        /// The part of the displacement that came from riding a platform.
        platform_delta: Vec3 as Length,
        _pad0: u32 as Private,
        /// The part of `Character::desired_move` that obstacles prevented.
        blocked_move: Vec3 as Length,
        _pad1: u32 as Private,
        /// The first four colliders that the character hit, padded with `NONE`.
        colliders: UVec4 as Exact,
        bodies: UVec4 as Exact,
        /// The normals of those hits, pointing at the character.
        normals: [Vec4; 4] as Unit,
        /// The points of those hits, relative to the character's position before the move.
        points: [Vec4; 4] as Length,
    }
}

impl Wgsl for [JointAxis; 6] {
    const NAME: &'static str = "array<JointAxis, 6>";
}
