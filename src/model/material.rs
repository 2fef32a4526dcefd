use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::getters::getters;
use super::limits::{self, Checked};

/// How the values of two touching materials become one. Of two modes, the later one wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Combine {
    /// The mean of the two.
    #[default]
    Average,
    /// The smaller.
    Min,
    /// Their product.
    Multiply,
    /// The larger.
    Max,
}

/// A surface's friction and bounce. The default has friction 0.6 and no bounce.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Material {
    pub(crate) static_friction: f32,
    pub(crate) dynamic_friction: f32,
    pub(crate) bounciness: f32,
    pub(crate) friction_combine: Combine,
    pub(crate) bounce_combine: Combine,
    /// Of the two modes, up to 7. A higher rank wins before a later mode does, which glTF needs.
    pub(crate) ranks: [u8; 2],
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
    /// Friction 1, whatever the other surface; bounciness 0.5.
    pub const RUBBER: Self = Self::new(1.0, 0.5).friction_combine(Combine::Max);
    /// Friction 0.45.
    pub const WOOD: Self = Self::new(0.45, 0.0);
    /// Friction 0.15 at the most.
    pub const METAL: Self = Self::new(0.15, 0.0).friction_combine(Combine::Min);
    /// Friction 0.3; bounciness 1, whatever the other surface.
    pub const BOUNCY: Self = Self::new(0.3, 1.0).bounce_combine(Combine::Max);

    /// A material whose static and dynamic friction are the same.
    pub const fn new(friction: f32, bounciness: f32) -> Self {
        Self {
            static_friction: friction,
            dynamic_friction: friction,
            bounciness,
            friction_combine: Combine::Average,
            bounce_combine: Combine::Average,
            ranks: [0; 2],
            friction_direction2: Vec3::ZERO,
            static_friction2: 0.0,
            dynamic_friction2: 0.0,
        }
    }

    /// The friction of a surface at rest, and of one that slides.
    pub const fn friction(self, static_friction: f32, dynamic_friction: f32) -> Self {
        Self { static_friction, dynamic_friction, ..self }
    }

    /// Other frictions along one direction of the collider's frame, as on a ski.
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

    /// How friction is combined with the other surface's.
    pub const fn friction_combine(self, friction_combine: Combine) -> Self {
        Self { friction_combine, ..self }
    }

    /// How bounciness is combined with the other surface's.
    pub const fn bounce_combine(self, bounce_combine: Combine) -> Self {
        Self { bounce_combine, ..self }
    }

    pub(crate) fn check(&self) -> Checked {
        limits::number("static_friction", self.static_friction, limits::COEFFICIENT)?;
        limits::number("dynamic_friction", self.dynamic_friction, limits::COEFFICIENT)?;
        limits::count("rank", (self.ranks[0] | self.ranks[1]).into(), 0..=7)?;
        limits::number("bounciness", self.bounciness, limits::FRACTION)?;
        limits::vector("friction_direction2", self.friction_direction2, limits::COORDINATE)?;
        limits::number("static_friction2", self.static_friction2, limits::COEFFICIENT)?;
        limits::number("dynamic_friction2", self.dynamic_friction2, limits::COEFFICIENT)
    }
}

getters! { self: Material;
    get_friction for friction -> (f32, f32) { (self.static_friction, self.dynamic_friction) }
    get_bounciness for new -> f32 { self.bounciness }
    /// The direction is zero if none is set.
    get_friction_along for friction_along -> (Vec3, f32, f32) {
        (self.friction_direction2, self.static_friction2, self.dynamic_friction2)
    }
    get_friction_combine for friction_combine -> Combine { self.friction_combine }
    get_bounce_combine for bounce_combine -> Combine { self.bounce_combine }
}
