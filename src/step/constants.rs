//! Constants that both backends use. Every shader gets them under the same names.

macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: $type = $value;)*

        pub fn wgsl() -> String {
            [$(format!("const {}: {} = {:?};\n", stringify!($name), stringify!($type), $name),)*].concat()
        }
    };
}

constants! {
    /// No index.
    NONE: u32 = u32::MAX;
    /// Stands for infinity, which GPUs need not keep.
    FAR: f32 = 1e18;

    // Body::flags
    DYNAMIC: u32 = 1;
    KINEMATIC: u32 = 1 << 1;
    USES_GRAVITY: u32 = 1 << 2;
    FLOATS: u32 = 1 << 3;
    /// Its principal moments differ, so it feels gyroscopic torque.
    TUMBLES: u32 = 1 << 4;
    FROZEN_POSITION_SHIFT: u32 = 8;
    FROZEN_ROTATION_SHIFT: u32 = 11;
    LAYER_SHIFT: u32 = 27;
    /// The flags that decide what a body may meet.
    MEETING_FLAGS: u32 = DYNAMIC | KINEMATIC | 31 << LAYER_SHIFT;

    // State::flags
    /// Its shape or place was changed since the last step, so its manifolds are out of date.
    RESHAPED: u32 = 1;

    // Collider::flags, above two bits for each combine mode
    BOUNCE_COMBINE_SHIFT: u32 = 2;
    ANISOTROPIC: u32 = 1 << 4;
    COMBINE_MIN: u32 = 1;
    COMBINE_MULTIPLY: u32 = 2;
    COMBINE_MAX: u32 = 3;

    // Manifold::flags
    HAS_POINTS: u32 = 1;
    /// It overlapped or carried impulse in the last step.
    TOUCHING: u32 = 1 << 1;
    /// It records the poses at which it was built, even if no points were found there.
    BUILT: u32 = 1 << 2;

    // Params::features
    HAS_WATER: u32 = 1;
    HAS_FORCES: u32 = 1 << 1;
    HAS_BOUNCE: u32 = 1 << 2;
    HAS_BOXES: u32 = 1 << 3;
    HAS_ROUNDS: u32 = 1 << 4;
    RECYCLES: u32 = 1 << 5;
    /// The pair list is kept while no collider leaves its padded bounds.
    KEEPS_PAIRS: u32 = 1 << 6;

    // Edit::kind
    SET_BODY: u32 = 0;
    SET_COLLIDER: u32 = 1;
    SPAWN: u32 = 2;
    SET_POSITION: u32 = 3;
    SET_ROTATION: u32 = 4;
    SET_VELOCITY: u32 = 5;
    SET_ANGULAR_VELOCITY: u32 = 6;
    SET_CONSTANT_FORCE: u32 = 7;
    SET_CONSTANT_TORQUE: u32 = 8;

    // Call::list
    COLLIDER_LIST: u32 = 0;
    ENTRY_LIST: u32 = 1;
    SIDE_LIST: u32 = 2;
    LINK_LIST: u32 = 3;
    /// The values of a digit of the radix sort, and the most pieces that a list is cut into.
    RADIX: u32 = 256;

    // Broadphase
    /// Padding of the bounds that pairs are found from, as a share of the bounding radius.
    PADDING: f32 = 0.05;
    /// A strip is 2³ quanta wide and 2⁸ long.
    STRIP_WIDTH_BITS: u32 = 3;
    STRIP_LENGTH_BITS: u32 = 8;
    /// A collider lives on the finest level on which it spans less than this many quanta.
    LONGEST_SPAN: u32 = 16;
    /// Each level is 2² times as coarse as the one before.
    LEVEL_BITS: u32 = 2;
    LEVELS: u32 = 16;
    /// Quantised coordinates stop here, so that their differences fit an i32.
    LAST_QUANTUM: f32 = 536_870_912.0;
    /// Strips wrap into buckets as z + 264 y + 1344 x. Modulo 256 that is z + 8 y + 64 x, so no
    /// two strips of one collider share a bucket.
    BUCKET_STRIDE_Y: u32 = 264;
    BUCKET_STRIDE_X: u32 = 1344;

    // Narrowphase
    /// Colliders this near get a manifold even at rest.
    MARGIN: f32 = 0.02;
    /// Directions within 3.6° count as one.
    ALIGNED: f32 = 0.998;
    /// sin 3.6°
    ASKEW: f32 = 0.0632;
    /// A manifold is kept until it has slipped this share of the thinner body, or the margin.
    RECYCLE_SHARE: f32 = 0.02;
    /// sin²(3° / 2): a manifold is kept until either body has turned 3°.
    RECYCLE_TURN: f32 = 6.852e-4;
    /// cos 25°: impulses are handed on unless the normal has turned further.
    WARM_START_TURN: f32 = 0.9063;
    /// Boxes whose faces overlap by less than this, or than 1% of the thinner, only graze.
    GRAZE: f32 = 0.005;
    /// A capsule lies along a line if it strays from it by less than this share of its radius.
    LINE_CONTACT: f32 = 0.1;

    // Solver
    /// A contact's share of a body's mass is kept in fixed point, so sums have no order.
    FULL_SHARE: u32 = 1 << 14;
    /// A body with more contacts than this is gathered by a whole workgroup.
    HUB_DEGREE: u32 = 64;
    /// In 1/s.
    PUSH_OUT_RATE: f32 = 8.0;
    MAX_PUSH_OUT_SPEED: f32 = 3.0;
    /// Friction passes from static to dynamic between these speeds of slip.
    STICK_SPEED: f32 = 0.01;
    SLIDE_SPEED: f32 = 0.03;
    BOUNCE_ITERATIONS: u32 = 4;

    // Forces
    /// Water resists as if the body moved this much faster, which stands for the waves it makes.
    WAVE_MAKING_SPEED: f32 = 1.0;
    /// Within this distance of its centre an attractor's pull falls to zero.
    ATTRACTOR_CORE: f32 = 0.1;
}
