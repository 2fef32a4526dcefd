//! Flags and codes with which the host directs the passes.

use crate::pipeline::wgsl::{codes, flags};

flags! {
    /// What a world uses. Passes and buffers of the other features cost it nothing.
    ///
    /// `Params` has those of all worlds of a batch together, and may only decide what is worth running.
    /// Whatever changes a result must look at the `WorldParams` of its own world.
    Features as FEATURE {
        /// A sea, a pool or air.
        WATER = 1;
        /// Constant forces, forces added for one step, or velocities inherited from a parent.
        FORCES = 1 << 1;
        RESTITUTION = 1 << 2;
        BOXES = 1 << 3;
        /// Spheres or capsules.
        ROUND_SHAPES = 1 << 4;
        /// A manifold is reused while its two bodies have barely moved against each other.
        CONTACT_RECYCLING = 1 << 5;
        /// The pair list is reused while every collider stays inside its fat AABB.
        PAIR_CACHING = 1 << 6;
        SLEEP = 1 << 7;
        EVENTS = 1 << 8;
        /// Every body reports events, whether or not it has `BodyFlags::REPORTS_EVENTS`.
        ALL_BODIES_REPORT = 1 << 9;
        HIERARCHY = 1 << 10;
        /// Interpolated poses have been asked for.
        POSES = 1 << 11;
        /// Some bodies align themselves to attractors.
        ALIGNMENT = 1 << 12;
        HULLS = 1 << 13;
        MESHES = 1 << 14;
        /// There are enough static or kinematic colliders for a seam, at which ghost contacts
        /// arise.
        GHOST_REMOVAL = 1 << 15;
        CCD = 1 << 16;
        /// The BVH over all colliders, for queries, wheels and characters.
        BVH = 1 << 17;
        /// Any of the next three.
        LINKS = 1 << 18;
        JOINTS = 1 << 19;
        WHEELS = 1 << 20;
        CHARACTERS = 1 << 21;
        /// An island gets extra solver iterations if it needs them.
        ADAPTIVE_EFFORT = 1 << 22;
        /// So many attractors have a range that bodies find theirs through a BVH.
        ATTRACTOR_BVH = 1 << 23;
        /// Each small island runs all its substeps in one workgroup, in `solve_islands`.
        FUSED_ISLANDS = 1 << 24;
        /// A GPU's kernels may skip the blocks of items in which everything sleeps.
        ACTIVE_BLOCKS = 1 << 25;
        /// Prescribed motion.
        MOTION = 1 << 26;
        /// The forces of contacts have been asked for.
        CONTACT_FORCES = 1 << 27;
        /// A prescribed rotation or marine water may tilt a deck that carries stacks.
        TILTING_DECKS = 1 << 28;
        /// Marine water, air, or shapes that displace water in place of colliders.
        FLOW = 1 << 29;
        MOORINGS = 1 << 30;
        /// The states to which a reset returns have been marked.
        RESET = 1 << 31;
    }
}

codes! {
    /// What an `Edit` does to its body.
    EditKind as EDIT {
        SET_BODY = 0;
        SET_COLLIDER = 1;
        /// Resets the slot's state for a new body.
        SPAWN = 2;
        SET_POSITION = 3;
        SET_ROTATION = 4;
        SET_VELOCITY = 5;
        SET_ANGULAR_VELOCITY = 6;
        SET_CONSTANT_FORCE = 7;
        SET_CONSTANT_TORQUE = 8;
        /// Adds a force, a torque or an impulse. The payload holds its `ForceFlags`.
        ADD_FORCE = 9;
        /// Sets a kinematic target for the next step.
        MOVE_TO = 10;
        /// Changes nothing, but wakes the body as every edit does.
        WAKE = 11;
        /// The pose so far is relative to the body in the payload. Converts it to world space.
        LOCAL_TO_WORLD = 12;
        /// The ancestor in the payload is about to be moved, and takes this body along.
        FOLLOW_POSITION = 13;
        /// The ancestor in the payload is about to be rotated.
        FOLLOW_ROTATION = 14;
        /// The ancestor in the payload is about to be scaled.
        FOLLOW_SCALE = 15;
        /// Takes away the body's tilt, as it has become a character.
        STAND_UPRIGHT = 16;
        /// The ancestor in the payload is about to be stood upright.
        FOLLOW_UPRIGHT = 17;
        /// The operands are the inverse moments with the mass, and the principal axes.
        SET_MASS = 18;
    }
}

flags! {
    /// How `EditKind::ADD_FORCE` applies its vector.
    ForceFlags as FORCE {
        TORQUE = 1;
        /// The vector is in the body's axes.
        LOCAL = 1 << 1;
        /// The force acts at a point in the world, and so adds a torque too.
        AT_POINT = 1 << 2;
        /// The velocity changes at once, instead of over the next step.
        IMPULSE = 1 << 3;
        /// The vector is an acceleration or a change of velocity.
        IGNORES_MASS = 1 << 4;
    }
}

codes! {
    /// The list that a prefix scan or a radix sort works on, which gives the kernel its length.
    ListId as LIST {
        COLLIDERS = 0;
        STRIP_ENTRIES = 1;
        BODY_PAIRS = 2;
        ADJACENCY = 3;
        EXIT_EVENTS = 4;
        EVENTS = 5;
        BVH_LEAVES = 6;
        HARD_ITEMS = 7;
        STRIP_COUNTS = 8;
        FOUND_PAIRS = 9;
        ATTRACTORS = 10;
        PAIRS = 11;
    }
}
