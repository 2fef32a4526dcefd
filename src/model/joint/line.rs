//! The joints that are lines: ropes and moorings.

use super::description::{Joint, JointKind, Line};
use crate::error::Invalid;
use crate::model::getters::getters;
use crate::model::limits::{self, Checked};

impl Joint {
    /// A line without mass or stretch, which keeps its anchors within `length` metres.
    pub fn rope(length: f32) -> Self {
        Self {
            line: Line { length: Some(length), ..Line::default() },
            ..Self::new(JointKind::Rope)
        }
    }

    /// A heavy line of `length` metres that hangs as a catenary at rest. Its slack lies without
    /// friction at the height of its lower end. `weight` is in newtons per metre, in water.
    ///
    /// It keeps its bodies awake.
    #[doc(alias = "catenary", alias = "chain")]
    pub fn mooring(length: f32, weight: f32) -> Self {
        let line = Line { length: Some(length), weight: Some(weight), stiffness: None };
        Self { line, ..Self::new(JointKind::Mooring) }
    }

    /// A mooring's axial stiffness EA, in newtons. The default is infinity.
    pub fn stiffness(self, stiffness: f32) -> Self {
        Self { line: Line { stiffness: Some(stiffness), ..self.line }, ..self }
    }

    pub(super) fn check_line(&self) -> Checked {
        let required =
            |key, value: Option<f32>| value.ok_or_else(|| Invalid::new(key, "is needed"));
        if let JointKind::Rope | JointKind::Mooring = self.kind {
            limits::number("length", required("length", self.line.length)?, limits::LENGTH)?;
        }
        if self.kind == JointKind::Mooring {
            limits::number("weight", required("weight", self.line.weight)?, 1e-4..=1e9)?;
            limits::number("stiffness", self.get_stiffness(), 1e-3..=f32::INFINITY)?;
        }
        Ok(())
    }
}

getters! { self: Joint;
    /// A mooring has it too, and any other joint gives `None`.
    get_length for rope -> Option<f32> { self.line.length }
    get_weight for mooring -> Option<f32> { self.line.weight }
    get_stiffness for stiffness -> f32 { self.line.stiffness.unwrap_or(f32::INFINITY) }
}
