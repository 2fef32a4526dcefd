//! A set of the axes X, Y and Z.

use std::ops::BitOr;

use serde::{Deserialize, Serialize};

/// A set of axes. Join them with `|`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Axes(pub(crate) u32);

impl Axes {
    /// No axis.
    pub const NONE: Self = Self(0);
    /// The X axis.
    pub const X: Self = Self(1);
    /// The Y axis.
    pub const Y: Self = Self(2);
    /// The Z axis.
    pub const Z: Self = Self(4);
    /// All three axes.
    pub const ALL: Self = Self(7);

    /// Whether every axis of `other` is in this set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub(crate) fn from_array([x, y, z]: [bool; 3]) -> Self {
        Self(u32::from(x) | u32::from(y) << 1 | u32::from(z) << 2)
    }

    pub(crate) fn to_array(self) -> [bool; 3] {
        [Self::X, Self::Y, Self::Z].map(|axis| self.contains(axis))
    }

    /// The axes in the set, with 0 for X, 1 for Y and 2 for Z.
    pub(crate) fn indices(self) -> impl Iterator<Item = usize> {
        (0..3).filter(move |&index| self.to_array()[index])
    }
}

impl BitOr for Axes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
