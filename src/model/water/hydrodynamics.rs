//! The coefficients that a user can give a body in place of marine water's estimates.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::model::getters::getters;
use crate::model::limits::{self, Checked};

/// A body's coefficients in [marine water](crate::WaterModel::Marine), from a panel code or a tank
/// test. Give them to [`Body::hydrodynamics`](crate::Body::hydrodynamics).
///
/// Each has a value for each of the body's own axes, and replaces that estimate alone. None scales
/// with the body.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[must_use]
pub struct Hydrodynamics {
    pub(crate) added_mass: Option<Vec3>,
    pub(crate) added_inertia: Option<Vec3>,
    pub(crate) damping: Option<Vec3>,
    pub(crate) angular_damping: Option<Vec3>,
    pub(crate) drag_coefficient: Option<Vec3>,
}

impl Hydrodynamics {
    /// The added mass, in kg.
    pub fn added_mass(self, added_mass: impl Into<Vec3>) -> Self {
        Self { added_mass: Some(added_mass.into()), ..self }
    }

    /// The added moments of inertia about the centre of mass, in kg·m².
    pub fn added_inertia(self, added_inertia: impl Into<Vec3>) -> Self {
        Self { added_inertia: Some(added_inertia.into()), ..self }
    }

    /// Linear damping in N·s/m, which replaces the radiation damping in heave.
    pub fn damping(self, damping: impl Into<Vec3>) -> Self {
        Self { damping: Some(damping.into()), ..self }
    }

    /// Linear damping in N·m·s, which replaces the radiation damping in roll and pitch.
    pub fn angular_damping(self, angular_damping: impl Into<Vec3>) -> Self {
        Self { angular_damping: Some(angular_damping.into()), ..self }
    }

    /// The coefficient C in the water's drag ρ C A u² / 2, for the submerged frontal area A.
    pub fn drag_coefficient(self, drag_coefficient: impl Into<Vec3>) -> Self {
        Self { drag_coefficient: Some(drag_coefficient.into()), ..self }
    }

    pub(crate) fn check(&self) -> Checked {
        let values = [
            ("hydrodynamics.added_mass", self.added_mass, 1e18),
            ("hydrodynamics.added_inertia", self.added_inertia, 1e18),
            ("hydrodynamics.damping", self.damping, 1e18),
            ("hydrodynamics.angular_damping", self.angular_damping, 1e18),
            ("hydrodynamics.drag_coefficient", self.drag_coefficient, 1e3),
        ];
        values.into_iter().try_for_each(|(key, value, max)| {
            limits::vector(key, value.unwrap_or_default(), 0.0..=max)
        })
    }
}

getters! { self: Hydrodynamics;
    get_added_mass for added_mass -> Option<Vec3> { self.added_mass }
    get_added_inertia for added_inertia -> Option<Vec3> { self.added_inertia }
    get_damping for damping -> Option<Vec3> { self.damping }
    get_angular_damping for angular_damping -> Option<Vec3> { self.angular_damping }
    get_drag_coefficient for drag_coefficient -> Option<Vec3> { self.drag_coefficient }
}
