//! Records of prescribed motion. Times are in seconds since the start of the step.

use glam::Vec3;

use crate::pipeline::layout::records;

records! {
    /// A body that follows a `MotionCurve`.
    struct PrescribedBody {
        body: u32 as Exact,
        curve: u32 as Exact,
    }

    /// The part of a motion that one step needs. All bodies with that motion share it.
    struct MotionCurve {
        /// The translation when the step begins.
        offset: Vec3 as Exact,
        /// The translation's `MotionPiece`s run from here to `first_angular_piece`.
        first_piece: u32 as Exact,
        /// The Euler angles when the step begins, less any whole turns.
        angles: Vec3 as Exact,
        /// The rotation's pieces run from here to `end_piece`.
        first_angular_piece: u32 as Exact,
        end_piece: u32 as Exact,
        /// 1 if the translation or the rotation changes in this step.
        is_moving: u32 as Exact,
        /// 1 in the motion's first step.
        is_new: u32 as Exact,
        _pad: u32 as Private,
    }

    /// A curve from `start` to `end`, but for a constant. With τ = t − `start`, it is
    ///
    /// ```text
    /// rate τ + acceleration τ² / 2 + jerk τ³ / 6 + amplitude sin 2π (phase + frequency τ)
    /// ```
    struct MotionPiece {
        rate: Vec3 as Exact,
        start: f32 as Exact,
        acceleration: Vec3 as Exact,
        end: f32 as Exact,
        jerk: Vec3 as Exact,
        /// In turns per second.
        frequency: f32 as Exact,
        amplitude: Vec3 as Exact,
        /// In turns.
        phase: f32 as Exact,
    }
}
