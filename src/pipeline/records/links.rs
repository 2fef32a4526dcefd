//! Records of joints, wheels and characters.

use glam::{Quat, UVec4, Vec2, Vec3, Vec4};

use crate::pipeline::flags::{CharacterFlags, JointFlags};
use crate::pipeline::layout::records;
use crate::pipeline::wgsl::Wgsl;

records! {
    /// Six axes of B's frame against A's: three to slide along, then three to turn about. The turn
    /// about X is the twist, and those about Y and Z are the swing.
    struct Joint {
        /// From each body's centre of mass, in its frame.
        anchor_a: Vec3 as Exact,
        body_a: u32 as Exact,
        anchor_b: Vec3 as Exact,
        body_b: u32 as Exact,
        frame_a: Quat as Exact,
        frame_b: Quat as Exact,
        /// Force and torque.
        break_limits: Vec2 as Exact,
        flags: JointFlags as Exact,
        /// Tells it from the joints that had its place before. Zero for none.
        serial: u32 as Exact,
        /// The two or three linear axes that are limited together, by their distance.
        radial: Vec3 as Exact,
        _pad: u32 as Private,
        axes: [JointAxis; 6] as Exact,
    }

    struct JointAxis {
        /// Lower and upper, as are the bounces.
        limits: Vec2 as Exact,
        limit_restitution: Vec2 as Exact,
        /// Stiffness and damping. Hard limits have a stiffness of `FAR`.
        limit_spring: Vec2 as Exact,
        spring: Vec2 as Exact,
        /// The spring's place and speed.
        spring_target: Vec2 as Exact,
        /// The least and the most force.
        motor_range: Vec2 as Exact,
        motor_speed: f32 as Exact,
        max_spring_force: f32 as Exact,
        _pad: Vec2 as Private,
    }

    /// What lasts of a joint from step to step.
    struct JointSim {
        /// On B over the last step, in world axes. The torque is about the anchor.
        force: Vec3 as Force,
        is_broken: u32 as Exact,
        torque: Vec3 as Force,
        serial: u32 as Exact,
        /// Along the six axes, as the last substep began.
        offset: Vec3 as Length,
        _pad0: u32 as Private,
        angles: Vec3 as Length,
        _pad1: u32 as Private,
        /// For each axis: of its lock or lower limit, its upper limit, its spring and its motor.
        impulses: [Vec4; 6] as Impulse,
    }

    /// A link's place in this step's solve.
    struct LinkConstraint {
        /// `NONE` if it is not solved.
        constraint: u32 as Exact,
        is_isolated: u32 as Exact,
        /// By how much its two bodies are split.
        split_factors: Vec2 as Unit,
    }

    /// A joint made ready for one substep. Each of an axis's four rows asks for
    /// rate + bias + impulse / damping = 0, within its range of impulses.
    struct JointConstraint {
        arm_a: Vec3 as Length,
        /// A bit for each locked axis, and above them one for each other axis that acts.
        rows: JointFlags as Exact,
        arm_b: Vec3 as Length,
        _pad0: u32 as Private,
        /// See `solver/gyroscopic.wgsl`.
        gyro_rotation_a: Quat as Unit,
        gyro_rotation_b: Quat as Unit,
        /// For three linear locks alone: −K⁻¹ in world axes, their biases, and their impulses of the
        /// sweep before the last. Such a pivot reads no further, which keeps it to two cache lines.
        pivot_diagonal: Vec3 as InverseMass,
        body_a: u32 as Exact,
        pivot_off_diagonal: Vec3 as InverseMass,
        body_b: u32 as Exact,
        pivot_bias: Vec3 as Bias,
        _pad1: u32 as Private,
        pivot_before: Vec3 as Impulse,
        _pad2: u32 as Private,
        slides: [Vec4; 3] as Unit,
        turns: [Vec4; 3] as Unit,
        /// The columns of K, swept on the locked axes: their linear and their angular parts.
        linear: [Vec4; 6] as InverseMass,
        angular: [Vec4; 6] as InverseMass,
        biases: [Vec4; 6] as Bias,
        dampings: [Vec4; 6] as Inertia,
        /// The impulses of the sweep before the last.
        before: [Vec4; 6] as Impulse,
    }

    struct Wheel {
        center: Vec3 as Exact,
        body: u32 as Exact,
        /// Where it rolls to, in its body's frame.
        heading: Vec3 as Exact,
        serial: u32 as Exact,
        /// The slip and the grip at the extremum, and at the asymptote.
        forward_curve: Vec4 as Exact,
        sideways_curve: Vec4 as Exact,
        radius: f32 as Exact,
        travel: f32 as Exact,
        stiffness: f32 as Exact,
        damper: f32 as Exact,
        inertia: f32 as Exact,
        motor_torque: f32 as Exact,
        brake_torque: f32 as Exact,
        _pad: u32 as Private,
    }

    /// A wheel on its ground.
    struct WheelContact {
        /// The hit of its ray, when the step began.
        point: Vec3 as Position,
        collider: u32 as Exact,
        normal: Vec3 as Unit,
        distance: f32 as Length,
        forward: Vec3 as Unit,
        ground: u32 as Exact,
        /// K along the normal, forward and sideways.
        diagonal: Vec3 as InverseMass,
        serial: u32 as Exact,
        off_diagonal: Vec3 as InverseMass,
        spin: f32 as Speed,
        /// Of its spring, its bump stop, and forward and sideways grip: the last two sweeps'.
        impulse: Vec4 as Impulse,
        before: Vec4 as Impulse,
        slip: Vec2 as Speed,
        /// How far it has turned, in turns.
        roll: f32 as Length,
        _pad: u32 as Private,
    }

    struct Character {
        /// Its wanted move in the next step.
        desired_move: Vec3 as Exact,
        /// Its body's first collider is its capsule.
        body: u32 as Exact,
        skin: f32 as Exact,
        step_offset: f32 as Exact,
        /// The least height of the normal of a slope that it can climb.
        min_slope_normal_y: f32 as Exact,
        push_force: f32 as Exact,
        _pad: Vec3 as Private,
        serial: u32 as Exact,
    }

    /// What has become of a character's wish in this step.
    struct CharacterMove {
        travel: Vec3 as Length,
        flags: CharacterFlags as Exact,
        /// The part of the travel that its platform gave it.
        platform_delta: Vec3 as Length,
        _pad0: u32 as Private,
        /// The part of the wish that it could not follow.
        blocked_move: Vec3 as Length,
        _pad1: u32 as Private,
        /// The first four colliders that it hit, or `NONE`.
        colliders: UVec4 as Exact,
        bodies: UVec4 as Exact,
        normals: [Vec4; 4] as Unit,
        /// From where it started.
        points: [Vec4; 4] as Length,
    }
}

impl Wgsl for [JointAxis; 6] {
    const NAME: &'static str = "array<JointAxis, 6>";
}
