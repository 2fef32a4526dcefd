//! Constants by which islands get extra solver iterations. `shaders/solver/effort.wgsl` explains
//! levels and demands.

use crate::pipeline::wgsl::constants;

constants! {
    /// The highest level of effort, which has 128 iterations.
    MAX_LEVEL: u32 = 10;
    /// The overlap, in metres, that a resting collider 1 m thick may have. It scales with the root
    /// of the thickness: thin things come in more layers, but are costly to hold to one fraction.
    RESTING_OVERLAP: f32 = 0.002;
    /// An overlap is never tolerated beyond this fraction of the thinner collider.
    MAX_OVERLAP_FRACTION: f32 = 0.1;
    /// The gap that a joint may have, as a fraction of its shorter body's length.
    JOINT_GAP_FRACTION: f32 = 0.02;
    /// The angle, in radians, by which a joint may bend.
    JOINT_BEND: f32 = 0.01;
    /// An island keeps its level while this many times its load would demand it.
    HOLD_MARGIN: f32 = 1.25;
    /// An island that no longer needs its level drops by one after this many seconds.
    LEVEL_DECAY_TIME: f32 = 0.25;
    /// A body remembers its effort in fixed point, with this many units to a level.
    LEVEL_UNITS: u32 = 64;
    /// An impact slower than this, in m/s, rebounds too little to demand effort.
    IMPACT_SPEED: f32 = 0.25;
    /// An impact on a body that has something solid behind it counts as an error of this many
    /// tolerances, times the ratio of their masses.
    IMPACT_EXCESS: f32 = 3.0;
    /// From this mass ratio on, an impact demands effort in a tumbling island too, and a joint
    /// demands it before it has a load.
    URGENT_MASS_RATIO: f32 = 16.0;
    /// A contact that slides or rolls faster than this, in m/s, is restless.
    RESTLESS_SPEED: f32 = 0.03;
    /// An island tumbles if more of its bodies are restless than this, plus one in every
    /// `TUMBLING_DIVISOR`.
    TUMBLING_BODIES: u32 = 4;
    TUMBLING_DIVISOR: u32 = 256;
    /// A bounce gets extra iterations in an island of up to this many bodies.
    MAX_BOUNCE_BODIES: u32 = 64;

    /// A demand has three levels, each `MAX_LEVEL` bits wide. These are their lowest bits.
    DEMAND_RAISE_SHIFT: u32 = 0;
    DEMAND_HOLD_SHIFT: u32 = MAX_LEVEL;
    DEMAND_URGENT_SHIFT: u32 = 2 * MAX_LEVEL;
    /// In a demand: the contact slides or rolls.
    DEMAND_RESTLESS: u32 = 1 << 30;
    /// In a demand: the contact will bounce, and its bodies have other constraints.
    DEMAND_BOUNCE: u32 = 1 << 31;
}
