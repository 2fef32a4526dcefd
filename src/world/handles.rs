//! Handles: the names by which users refer to bodies, colliders and joints.
//!
//! A handle is a slot, the slot's generation and the id of its world. Users may store handles with
//! serde, so the fields' names and order are fixed.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::slots::Key;

/// Identifies a body of one [`World`](crate::World).
///
/// Using it in another world, or after the body has been removed, gives
/// [`Error::StaleHandle`](crate::Error::StaleHandle). It does not come to identify another body.
/// [`World::restore`](crate::World::restore) says which handles work after a restore.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyHandle {
    pub(super) key: Key,
    pub(super) world: u32,
}

/// Identifies a collider of one world. It goes stale as a [`BodyHandle`] does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ColliderHandle {
    pub(super) key: Key,
    pub(super) world: u32,
}

/// Identifies a joint of one world. It goes stale as a [`BodyHandle`] does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JointHandle {
    pub(super) key: Key,
    pub(super) world: u32,
}

impl BodyHandle {
    /// The body's index in the backend's buffers.
    pub(crate) fn slot(self) -> u32 {
        self.key.slot
    }
}

impl fmt::Display for BodyHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "body {}", self.key.slot)
    }
}

impl fmt::Display for ColliderHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "collider {}", self.key.slot)
    }
}

impl fmt::Display for JointHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "joint {}", self.key.slot)
    }
}
