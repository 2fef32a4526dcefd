//! A surface's friction and restitution, and how those of two surfaces combine.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::getters::getters;
use super::limits::{self, Checked};

/// How the coefficients of two touching materials become one. Where the materials have different
/// modes, the one that is later in this list wins.
#[doc(alias = "CoefficientCombineRule")]
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Combine {
    /// The mean of the two coefficients.
    #[default]
    Average,
    /// The smaller coefficient.
    Min,
    /// The product of the two coefficients.
    Multiply,
    /// The larger coefficient.
    Max,
}

/// A surface's friction and restitution, which Flotsam calls bounciness. The default has friction
/// 0.6 and bounciness 0.
#[doc(alias = "PhysicsMaterial")]
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Material {
    pub(crate) static_friction: f32,
    pub(crate) dynamic_friction: f32,
    pub(crate) bounciness: f32,
    pub(crate) friction_combine: Combine,
    pub(crate) bounce_combine: Combine,
    /// The priorities of `friction_combine` and `bounce_combine`, from 0 to 7. The higher priority
    /// wins, whatever the order of the modes. glTF needs this, as it orders the modes differently.
    #[serde(rename = "ranks")]
    pub(crate) combine_priorities: [u8; 2],
    /// The direction along which the next two coefficients apply, or zero for isotropic friction.
    pub(crate) friction_direction2: Vec3,
    pub(crate) static_friction2: f32,
    pub(crate) dynamic_friction2: f32,
}

impl Default for Material {
    fn default() -> Self {
        Self::new(0.6, 0.0)
    }
}

impl Material {
    /// Friction 0.1, multiplied with the other surface's.
    pub const ICE: Self =
        Self::new(0.1, 0.0).friction_combine(Combine::Multiply).bounce_combine(Combine::Multiply);
    /// Friction 1, or the other surface's if that is higher; bounciness 0.5.
    pub const RUBBER: Self = Self::new(1.0, 0.5).friction_combine(Combine::Max);
    /// Friction 0.45.
    pub const WOOD: Self = Self::new(0.45, 0.0);
    /// Friction 0.15, or the other surface's if that is lower.
    pub const METAL: Self = Self::new(0.15, 0.0).friction_combine(Combine::Min);
    /// Friction 0.3; bounciness 1, whatever the other surface.
    pub const BOUNCY: Self = Self::new(0.3, 1.0).bounce_combine(Combine::Max);

    /// A material with one coefficient for both static and dynamic friction, and a bounciness
    /// (coefficient of restitution) from 0 to 1. Both combine by [`Combine::Average`].
    #[doc(alias = "restitution", alias = "elasticity")]
    pub const fn new(friction: f32, bounciness: f32) -> Self {
        Self {
            static_friction: friction,
            dynamic_friction: friction,
            bounciness,
            friction_combine: Combine::Average,
            bounce_combine: Combine::Average,
            combine_priorities: [0; 2],
            friction_direction2: Vec3::ZERO,
            static_friction2: 0.0,
            dynamic_friction2: 0.0,
        }
    }

    /// The coefficients of friction at rest and while sliding. Dynamic friction takes over between
    /// 1 and 3 cm/s of slip.
    pub const fn friction(self, static_friction: f32, dynamic_friction: f32) -> Self {
        Self { static_friction, dynamic_friction, ..self }
    }

    /// Anisotropic friction, as on a ski: these coefficients apply along `direction`, in the
    /// collider's frame. By default friction is the same in every direction.
    #[doc(alias = "anisotropic_friction")]
    pub fn friction_along(
        self,
        direction: impl Into<Vec3>,
        static_friction: f32,
        dynamic_friction: f32,
    ) -> Self {
        Self {
            friction_direction2: direction.into(),
            static_friction2: static_friction,
            dynamic_friction2: dynamic_friction,
            ..self
        }
    }

    /// How friction is combined with the other surface's. The default is [`Combine::Average`].
    pub const fn friction_combine(self, friction_combine: Combine) -> Self {
        Self { friction_combine, ..self }
    }

    /// How bounciness is combined with the other surface's. The default is [`Combine::Average`].
    #[doc(alias = "restitution_combine")]
    pub const fn bounce_combine(self, bounce_combine: Combine) -> Self {
        Self { bounce_combine, ..self }
    }

    pub(crate) fn check(&self) -> Checked {
        limits::number("static_friction", self.static_friction, limits::COEFFICIENT)?;
        limits::number("dynamic_friction", self.dynamic_friction, limits::COEFFICIENT)?;
        limits::count(
            "rank",
            (self.combine_priorities[0] | self.combine_priorities[1]).into(),
            0..=7,
        )?;
        limits::number("bounciness", self.bounciness, limits::FRACTION)?;
        limits::vector("friction_direction2", self.friction_direction2, limits::COORDINATE)?;
        limits::number("static_friction2", self.static_friction2, limits::COEFFICIENT)?;
        limits::number("dynamic_friction2", self.dynamic_friction2, limits::COEFFICIENT)
    }
}

getters! { self: Material;
    get_friction for friction -> (f32, f32) { (self.static_friction, self.dynamic_friction) }
    /// It is the coefficient of restitution.
    #[doc(alias = "restitution")]
    get_bounciness for new -> f32 { self.bounciness }
    /// The direction is zero if none is set.
    get_friction_along for friction_along -> (Vec3, f32, f32) {
        (self.friction_direction2, self.static_friction2, self.dynamic_friction2)
    }
    get_friction_combine for friction_combine -> Combine { self.friction_combine }
    get_bounce_combine for bounce_combine -> Combine { self.bounce_combine }
}
