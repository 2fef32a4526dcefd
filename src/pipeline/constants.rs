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
    /// A speed or a spin that only overflowing forces give.
    RUNAWAY: f32 = 1e9;

    // Body::flags
    DYNAMIC: u32 = 1;
    KINEMATIC: u32 = 1 << 1;
    /// It has left the world. Only the device sets this, and then treats it as static.
    LOST: u32 = 1 << 2;
    FLOATS: u32 = 1 << 3;
    /// Its principal moments differ, so it feels gyroscopic torque.
    TUMBLES: u32 = 1 << 4;
    CHILD: u32 = 1 << 5;
    /// It asks for events.
    LISTENS: u32 = 1 << 6;
    NEVER_SLEEPS: u32 = 1 << 7;
    FROZEN_POSITION_SHIFT: u32 = 8;
    FROZEN_ROTATION_SHIFT: u32 = 11;
    INTERPOLATES: u32 = 1 << 14;
    EXTRAPOLATES: u32 = 1 << 15;
    /// A collider's flag, which its bounds hold among its body's.
    TRIGGER: u32 = 1 << 16;
    REMOVED: u32 = 1 << 17;
    ON_FLOATERS: u32 = 1 << 18;
    ORIENTS: u32 = 1 << 19;
    /// Only in its immersion and its mobility.
    WET: u32 = 1 << 20;
    CONTINUOUS: u32 = 1 << 21;
    CHARACTER: u32 = 1 << 22;
    /// Only in its bounds, which are longer than it is.
    SWEPT: u32 = 1 << 23;
    LAYER_SHIFT: u32 = 27;
    LAYER_BITS: u32 = 31 << LAYER_SHIFT;
    /// The flags that the pair list, and the room for its events, depend on.
    MEETING_FLAGS: u32 = DYNAMIC | KINEMATIC | CHILD | LISTENS | LAYER_BITS;
    /// In Body::lineage.
    DEPTH_SHIFT: u32 = 26;

    // State::flags. All but the first last for one step.
    ASLEEP: u32 = 1;
    /// Its shape or place was changed since the last step, so its manifolds are out of date.
    RESHAPED: u32 = 1 << 1;
    /// It was edited, which wakes it and what it touches.
    DISTURBED: u32 = 1 << 2;
    /// Its mass has changed, so its old impulses are no guide.
    REWEIGHED: u32 = 1 << 3;
    /// Its velocities take it to a target, and it stops there.
    ARRIVING: u32 = 1 << 4;
    /// It has a new parent, and keeps the velocity that it had.
    ADOPTED: u32 = 1 << 5;
    /// It has jumped, so it is not drawn on its way.
    PLACED: u32 = 1 << 6;
    WOKE: u32 = 1 << 7;
    DOZED: u32 = 1 << 8;
    ENTERED_WATER: u32 = 1 << 9;
    LEFT_WATER: u32 = 1 << 10;
    JUST_LOST: u32 = 1 << 11;

    // Collider::flags, above five bits for each combine mode: the mode, and above it its rank
    BOUNCE_COMBINE_SHIFT: u32 = 5;
    ANISOTROPIC: u32 = 1 << 10;
    HULL: u32 = 1 << 11;
    MESH: u32 = 1 << 12;
    SMOOTH: u32 = 1 << 13;
    COMBINE_MIN: u32 = 1;
    COMBINE_MULTIPLY: u32 = 2;
    COMBINE_MAX: u32 = 3;

    // Pair::a of a link: its kind, above its number
    LINK_SHIFT: u32 = 30;
    JOINT_LINK: u32 = 1;
    WHEEL_LINK: u32 = 2;
    HIT_LINK: u32 = 3;
    /// In Pair::part: a joint keeps its bodies from colliding.
    EXEMPT: u32 = 1 << 31;

    // Joint::flags, above a bit for each locked axis and one for each other that acts
    AXIS_FLAGS: u32 = 0xfff;
    /// Three linear locks and nothing else, as in a chain.
    PIVOT: u32 = 7;
    /// And the next five: that axis's spring goes by the mass that it moves.
    WEIGHS_SPRING: u32 = 1 << 12;
    CONE: u32 = 1 << 18;
    SEPARATES: u32 = 1 << 19;
    /// A motor or a drive aims at a speed, which may be too low to keep its bodies awake.
    RUNS: u32 = 1 << 20;

    // Stride::flags
    GROUNDED: u32 = 1;
    HIT_BELOW: u32 = 1 << 1;
    HIT_SIDES: u32 = 1 << 2;
    HIT_ABOVE: u32 = 1 << 3;

    // Manifold::flags
    HAS_POINTS: u32 = 1;
    /// It overlapped or carried impulse in the last step.
    TOUCHING: u32 = 1 << 1;
    /// It records the poses at which it was built, even if no points were found there.
    BUILT: u32 = 1 << 2;
    /// One of the two is a trigger, and they overlap.
    TRIGGERED: u32 = 1 << 3;
    /// An enter has been reported, and no exit yet.
    IN_COLLISION: u32 = 1 << 4;
    IN_TRIGGER: u32 = 1 << 5;
    /// Its events name B first, as only B asked for them.
    SEEN_FROM_B: u32 = 1 << 6;
    /// It catches on a seam between two flush colliders, and is not solved.
    ON_SEAM: u32 = 1 << 7;
    /// Of a link: it has broken or hit in this step.
    HAS_NEWS: u32 = 1 << 8;
    /// What outlasts its points.
    REPORTED: u32 = IN_COLLISION | IN_TRIGGER | SEEN_FROM_B;

    // Event::kind
    COLLISION_ENTER: u32 = 0;
    COLLISION_STAY: u32 = 1;
    COLLISION_EXIT: u32 = 2;
    TRIGGER_ENTER: u32 = 3;
    TRIGGER_STAY: u32 = 4;
    TRIGGER_EXIT: u32 = 5;
    SLEEP: u32 = 6;
    WAKE: u32 = 7;
    WATER_ENTER: u32 = 8;
    WATER_EXIT: u32 = 9;
    JOINT_BREAK: u32 = 10;
    CONTROLLER_HIT: u32 = 11;
    LOSS: u32 = 12;

    // Params::features
    HAS_WATER: u32 = 1;
    HAS_FORCES: u32 = 1 << 1;
    HAS_BOUNCE: u32 = 1 << 2;
    HAS_BOXES: u32 = 1 << 3;
    HAS_ROUNDS: u32 = 1 << 4;
    RECYCLES: u32 = 1 << 5;
    /// The pair list is kept while no collider leaves its padded bounds.
    KEEPS_PAIRS: u32 = 1 << 6;
    HAS_SLEEP: u32 = 1 << 7;
    HAS_EVENTS: u32 = 1 << 8;
    ALL_LISTEN: u32 = 1 << 9;
    HAS_PARENTS: u32 = 1 << 10;
    HAS_POSES: u32 = 1 << 11;
    HAS_ORIENTING: u32 = 1 << 12;
    HAS_HULLS: u32 = 1 << 13;
    HAS_MESHES: u32 = 1 << 14;
    HAS_SEAMS: u32 = 1 << 15;
    HAS_CONTINUOUS: u32 = 1 << 16;
    HAS_INDEX: u32 = 1 << 17;
    HAS_LINKS: u32 = 1 << 18;
    HAS_JOINTS: u32 = 1 << 19;
    HAS_WHEELS: u32 = 1 << 20;
    HAS_CHARACTERS: u32 = 1 << 21;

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
    PUSH: u32 = 9;
    MOVE_TO: u32 = 10;
    /// Changes nothing, but like every edit it wakes the body.
    NUDGE: u32 = 11;
    /// The pose so far was relative to the body `payload`.
    PLACE_UNDER: u32 = 12;
    /// The body `payload` is about to be placed, turned or scaled, and takes this one along.
    CARRY_POSITION: u32 = 13;
    CARRY_ROTATION: u32 = 14;
    CARRY_SCALE: u32 = 15;

    // Edit::payload of a push
    PUSH_TURNS: u32 = 1;
    PUSH_LOCAL: u32 = 1 << 1;
    PUSH_AT_POINT: u32 = 1 << 2;
    PUSH_AT_ONCE: u32 = 1 << 3;
    PUSH_IGNORES_MASS: u32 = 1 << 4;

    // Call::list
    COLLIDER_LIST: u32 = 0;
    ENTRY_LIST: u32 = 1;
    SIDE_LIST: u32 = 2;
    LINK_LIST: u32 = 3;
    PARTING_LIST: u32 = 4;
    EVENT_LIST: u32 = 5;
    INDEX_LIST: u32 = 6;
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
    /// Two such blocks share at most 2 × 3 × 3 strips, so this many meetings stand for at least 56 pairs.
    MEETINGS_PER_TALLY: u32 = 1024;
    PAIRS_PER_TALLY: u32 = 56;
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
    /// cos 1°: a normal this near a face's is taken as that.
    FLUSH: f32 = 0.99985;
    /// Normals that differ by more make a bump: for a flat side 1°, and for a round one far less.
    FLAT_BUMP: f32 = 0.0175;
    ROUND_BUMP: f32 = 5e-4;
    /// A body with more pairs than this looks at only so many for a seam.
    MOST_SEAM_PAIRS: u32 = 256;

    // Hulls and meshes
    CORNER_COUNT_SHIFT: u32 = 12;
    FACE_SHIFT: u32 = 20;
    /// The link of a mesh's edge that is flat or hollow, and so cannot be hit.
    HIDDEN_EDGE: u32 = NONE - 1;
    /// A mesh's contacts with a collider are merged into this many manifolds for each crew.
    CREW_SIZE: u32 = 4;
    /// A collider that can cover many triangles shares them out among crews, each a thread.
    /// A crew gets a few times 2⁷ of them, and there are at most 2⁸ crews.
    CREW_LOAD_BITS: u32 = 7;
    MOST_CREW_BITS: u32 = 8;
    PARTS_SHIFT: u32 = 16;
    /// The most rounds of a search for the gap between two solids, and of a cast.
    MOST_ROUNDS: u32 = 32;
    /// A cast ends this near its goal.
    CAST_TOLERANCE: f32 = 5e-5;

    // Goals::flags: a piece counts though the cast starts within it, or behind it.
    FROM_WITHIN: u32 = 1;
    MEETS_BACKS: u32 = 2;
    /// Where the world's origin lies on the curve of the queries' tree: far from its main folds.
    CURVE_MIDDLE: u32 = 0x5555;
    /// An overlap that has more colliders to try is shared out among threads.
    MOST_CANDIDATES: u32 = 64;
    /// In place of an overlap's count or a hit's collider: the search did not come to its end.
    UNFINISHED: u32 = NONE - 1;

    // Continuous collision
    /// The share of its thickness that a continuous body may sink into what it already touches.
    SINK_SHARE: f32 = 0.25;
    /// A pair that closes by less than this in a step, or than its thickness, is not fast.
    LEAST_FAST_TRAVEL: f32 = 0.08;
    /// A stop changes what others meet, so impacts are looked for this many times.
    IMPACT_ROUNDS: u32 = 2;

    // Solver
    /// A contact's share of a body's mass is kept in fixed point, so sums have no order.
    FULL_SHARE: u32 = 1 << 14;
    /// A body with more contacts than this is gathered by a whole workgroup.
    HUB_DEGREE: u32 = 64;
    /// In 1/s.
    PUSH_OUT_RATE: f32 = 8.0;
    MAX_PUSH_OUT_SPEED: f32 = 3.0;
    /// Between two bodies that both move along their normal already.
    GENTLE_PUSH_OUT_SPEED: f32 = 0.5;
    /// Friction passes from static to dynamic between these speeds of slip.
    STICK_SPEED: f32 = 0.01;
    SLIDE_SPEED: f32 = 0.03;
    BOUNCE_ITERATIONS: u32 = 4;

    // Links
    /// How fast a joint closes a gap, in 1/s, and at the most in m/s or rad/s.
    JOINT_RATE: f32 = 30.0;
    MAX_JOINT_SPEED: f32 = 30.0;
    /// A slower joint does not bounce off its limit.
    LEAST_LIMIT_BOUNCE: f32 = 0.2;
    /// The damping, times its response, of a row that does not give.
    RIGID: f32 = 1e5;
    /// The least determinant of a scaled 3 × 3 K that is inverted in one go.
    LEAST_PIVOT_VOLUME: f32 = 0.002;
    /// A tyre's slip is a share of its speed, or of this if that is less.
    LEAST_SLIP_SPEED: f32 = 2.0;
    /// The most casts that a character makes in a step.
    MOST_LEGS: u32 = 48;
    /// The share of its radius that it slides before it feels for the surface again.
    LEG_SHARE: f32 = 0.125;
    /// Those that it has left for sliding along what its platform takes it into.
    GLIDING_LEGS: u32 = 3;
    /// How far past a step's edge it looks for the top.
    STEP_PROBE: f32 = 0.01;

    // Forces
    /// The part of the resistance that grows only as the speed does. It stands for the waves that a body makes.
    WAVE_MAKING_SPEED: f32 = 0.75;
    /// The lever of the water on a round surface that spins, as a share of its radius.
    ROUND_GRIP: f32 = 0.5;
    /// A floating body whose spin is growing stays awake from this share of the sleep threshold.
    CAPSIZING_SPIN: f32 = 0.02;
    /// How fast a body rights itself on an attractor, in 1/s.
    ORIENT_RATE: f32 = 20.0;
    /// sin(0.1° / 2): any further from upright, and it stays awake.
    UPRIGHT: f32 = 8.7e-4;
    /// Within this distance of its centre an attractor's pull falls to zero.
    ATTRACTOR_CORE: f32 = 0.1;
}
