//! Flags of manifolds, contact constraints and shape casts, and the kinds of event.

use crate::pipeline::wgsl::{codes, flags};

flags! {
    /// The state of a pair's manifold, and of the events that have been reported for it.
    ManifoldFlags as MANIFOLD {
        /// The manifold has contact points, which may all be speculative.
        HAS_POINTS = 1;
        /// The colliders overlapped or exchanged an impulse in the last step.
        TOUCHING = 1 << 1;
        /// The manifold holds the poses at which it was built, even if no points were found there.
        BUILT = 1 << 2;
        /// One of the two colliders is a trigger, and they overlap.
        TRIGGER_OVERLAP = 1 << 3;
        /// A collision enter event has been reported, and no exit yet.
        IN_COLLISION = 1 << 4;
        /// A trigger enter event has been reported, and no exit yet.
        IN_TRIGGER = 1 << 5;
        /// The pair's events name B first, because only B asked for events.
        EVENTS_SWAPPED = 1 << 6;
        /// A ghost contact, against the seam between two coplanar colliders. It is not solved.
        GHOST = 1 << 7;
        /// Only for a link: the joint broke, or the character hit something, in this step.
        LINK_EVENT = 1 << 8;
        /// The contact is with a driven body, and was still sliding when the last step ended.
        SLIDING = 1 << 9;
        /// The flags that are kept when the manifold is rebuilt or loses its points.
        EVENT_STATE =
            Self::IN_COLLISION.bits() | Self::IN_TRIGGER.bits() | Self::EVENTS_SWAPPED.bits();
    }
}

flags! {
    /// How the solver treats a contact constraint in this step.
    ContactFlags as CONTACT {
        /// Neither body shares its mass with another constraint.
        ISOLATED = 1;
        /// One of the bodies is driven: see `BodyDelta::is_driven`.
        DRIVEN = 1 << 1;
        /// The contact is `DRIVEN`, and static friction held it in the last step.
        STUCK = 1 << 2;
        /// The overlap is beyond `MAX_OVERLAP_FRACTION`, and is not being pushed out.
        SUNK = 1 << 3;
        /// `solve_islands` solves the contact, and `solve_contacts` skips it.
        IN_SMALL_ISLAND = 1 << 4;
    }
}

flags! {
    /// Hits that a shape cast ignores unless it asks for them.
    CastFlags as CAST {
        /// A convex piece counts even if the cast starts inside it.
        HITS_FROM_INSIDE = 1;
        /// A triangle counts even if the cast approaches it from behind.
        HITS_BACK_FACES = 2;
    }
}

codes! {
    /// The kind of an `Event` record.
    EventCode as EVENT {
        COLLISION_ENTER = 0;
        COLLISION_STAY = 1;
        COLLISION_EXIT = 2;
        TRIGGER_ENTER = 3;
        TRIGGER_STAY = 4;
        TRIGGER_EXIT = 5;
        SLEEP = 6;
        WAKE = 7;
        WATER_ENTER = 8;
        WATER_EXIT = 9;
        JOINT_BREAK = 10;
        CONTROLLER_HIT = 11;
        LOST = 12;
        /// This and the rest are warnings. The host makes them from a step's status.
        WARN_OVERLAP = 13;
        WARN_OPEN_JOINT = 14;
        WARN_ENERGY = 15;
        WARN_LOST = 16;
    }
}
