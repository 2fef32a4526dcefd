use std::fmt;

use serde::{Deserialize, Serialize};

use super::store::slots::Key;

/// Names a body. Once the body is removed it is an error to use, and never names another,
/// unless the world is rolled back to before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyHandle {
    pub(super) key: Key,
    pub(super) world: u32,
}

/// Names a collider, in the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ColliderHandle {
    pub(super) key: Key,
    pub(super) world: u32,
}

/// Names a joint, in the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JointHandle {
    pub(super) key: Key,
    pub(super) world: u32,
}

impl BodyHandle {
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
