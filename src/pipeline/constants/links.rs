//! Tuning constants of joints, wheels and characters.

use crate::pipeline::wgsl::constants;

constants! {
    /// The bracket of a catenary's mean tension, in units of the line's weight, and the bisections
    /// that narrow it to the precision of an `f32`.
    MIN_LINE_TENSION: f32 = 1e-6;
    MAX_LINE_TENSION: f32 = 1e12;
    CATENARY_BISECTIONS: u32 = 30;
    /// A mooring's stiffness is measured by lengthening its chord by this fraction.
    CHORD_PROBE: f32 = 1e-4;
    /// The fraction of its position error that a joint corrects per second (Baumgarte's β / h).
    JOINT_BIAS_RATE: f32 = 30.0;
    /// The same in a hard island, for a joint that is nearly closed. It stiffens while it is
    /// stretched, and taking up that stretch at the full rate would throw its load.
    TAKE_UP_RATE: f32 = 2.0;
    /// A joint is nearly closed while its gap is below this fraction of its shorter body's length,
    /// and its bend below this many radians.
    NEARLY_CLOSED: f32 = 0.025;
    /// The cap on a correction, in m/s or rad/s.
    MAX_JOINT_BIAS_SPEED: f32 = 30.0;
    /// A joint that reaches its limit slower than this, in m/s or rad/s, does not bounce.
    LIMIT_RESTITUTION_THRESHOLD: f32 = 0.2;
    /// The damping that makes a soft row act as rigid, as a multiple of the row's effective mass.
    RIGID_DAMPING: f32 = 1e5;
    /// A point constraint falls back to the general solver if the determinant of its 3 × 3 K,
    /// scaled to a largest diagonal entry of 1, is below this.
    MIN_POINT_DETERMINANT: f32 = 0.002;
    /// The fraction of a lever arm's geometric stiffness that also counts about the arm itself.
    /// Without it, rounding would swamp the small entries of a stiffened inverse inertia.
    AXIAL_STIFFNESS: f32 = 0.01;
    /// Tyre slip is the sliding speed over the forward speed. This floor on the divisor, in m/s,
    /// keeps it finite at a standstill.
    MIN_SLIP_SPEED: f32 = 2.0;
    /// The maximum number of shape casts in one step of a character's collide and slide.
    MAX_SLIDE_ITERATIONS: u32 = 48;
    /// How far a character slides along a surface in one iteration, as a fraction of its radius.
    SLIDE_LENGTH_FRACTION: f32 = 0.125;
    /// Extra slide casts, reserved for the motion of the platform that a character stands on.
    PLATFORM_SLIDE_ITERATIONS: u32 = 3;
    /// How far past the edge of a stair, in metres, a character casts the ray that finds its top.
    STAIR_PROBE_DISTANCE: f32 = 0.01;
}
