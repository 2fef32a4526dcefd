//! Validates a body's description, with all of its parts.

use super::limits::{self, Checked};
use super::{
    Attractor, Body, BodyKind, Floaters, Hydrodynamics, MassProperties, MassSource, Shape, Solid,
};
use crate::error::Invalid;

impl Body {
    /// Returns the first value that is out of range, or that contradicts another.
    pub(crate) fn check(&self) -> Checked {
        limits::vector("position", self.position, limits::COORDINATE)?;
        limits::rotation("rotation", self.rotation)?;
        limits::vector("scale", self.scale, limits::LENGTH)?;
        limits::vector("velocity", self.velocity, limits::SPEED)?;
        limits::vector("angular_velocity", self.angular_velocity, limits::SPEED)?;
        limits::number("drag", self.drag, limits::DRAG)?;
        limits::number("angular_drag", self.angular_drag, limits::DRAG)?;
        limits::number("gravity_scale", self.gravity_scale, -1e6..=1e6)?;
        limits::vector("scale", self.inherited_scale, 1e-20..=1e20)?;
        limits::count("layer", self.layer, 0..=limits::LAYERS - 1)?;
        limits::count("freeze_position", self.freeze_position.0 | self.freeze_rotation.0, 0..=7)?;
        self.constant_force.check()?;
        self.attractor.iter().try_for_each(Attractor::check)?;
        self.floaters.as_deref().into_iter().try_for_each(Floaters::check)?;
        self.get_hydrodynamics().iter().try_for_each(Hydrodynamics::check)?;
        self.check_displacement()?;
        self.check_character()?;
        if self.motion.is_some() && (self.kind != BodyKind::Kinematic || self.character.is_some()) {
            return Err(Invalid::new("motion", "needs a kinematic body that is no character"));
        }
        self.check_wheels()?;
        self.check_colliders()?;
        self.check_mass()
    }

    fn check_character(&self) -> Checked {
        let Some(character) = self.character else { return Ok(()) };
        character.check()?;
        if self.kind != BodyKind::Kinematic {
            return Err(Invalid::new("kind", "of a character must be kinematic"));
        } else if self.colliders.first() != Some(&character.capsule()) {
            return Err(Invalid::new("collider", "cannot replace a character's capsule"));
        }
        limits::upright(self.rotation)
    }

    fn check_wheels(&self) -> Checked {
        limits::count("wheels", self.wheels.len() as u32, 0..=limits::MAX_WHEELS_PER_BODY)?;
        self.wheels.iter().enumerate().try_for_each(|(index, wheel)| {
            wheel.check().map_err(|error| error.in_item("wheels", index))
        })
    }

    fn check_displacement(&self) -> Checked {
        let count = self.displacement.len() as u32;
        limits::count("displacement", count, 0..=limits::MAX_COLLIDERS_PER_BODY as u32)?;
        for (index, shape) in self.displacement.iter().enumerate() {
            let in_shape = |error: Invalid| error.in_item("displacement", index);
            shape.check().map_err(in_shape)?;
            if let Shape::Mesh { mesh, .. } = &shape.shape {
                mesh.0.shell().map_err(|problem| in_shape(Invalid::new("shape", problem)))?;
            }
        }
        Ok(())
    }

    fn check_colliders(&self) -> Checked {
        let (count, limit) = (self.colliders.len(), limits::MAX_COLLIDERS_PER_BODY);
        if count > limit {
            let problem = format!("has {count} shapes, but the limit for a body is {limit}");
            return Err(Invalid::new("collider", problem));
        }
        for (index, collider) in self.colliders.iter().enumerate() {
            let in_collider = |error: Invalid| error.in_item("collider", index);
            collider.check().map_err(in_collider)?;
            if self.kind == BodyKind::Dynamic && matches!(collider.shape, Shape::Mesh { .. }) {
                let problem = "is a mesh, which a dynamic body cannot have. \
                    Use `convex`, or make the body static or kinematic";
                return Err(in_collider(Invalid::new("shape", problem)));
            }
        }
        // Each shape must also be in range once the body's scale is applied. A mesh may be flat.
        let (min_size, max_size) = limits::LENGTH.into_inner();
        let fits = |solid: Solid| {
            let size = solid.mesh().map_or(solid.thickness(), |_| 2.0 * solid.half.max_element());
            size >= min_size && solid.half.max_element().max(solid.radius) <= max_size
        };
        if !self.shapes().chain(self.displacing_shapes()).all(fits) {
            let problem =
                format!("takes a collider past the limits of {min_size} m and {max_size} m");
            return Err(Invalid::new("scale", problem));
        }
        Ok(())
    }

    fn check_mass(&self) -> Checked {
        if let Some(center) = self.center_of_mass {
            limits::vector("center_of_mass", center, limits::COORDINATE)?;
        }
        if let Some((moments, axes)) = self.inertia {
            limits::vector("inertia", moments, limits::INERTIA)?;
            limits::rotation("inertia_rotation", axes)?;
        }
        match self.mass_source {
            MassSource::Mass(mass) => limits::number("mass", mass, limits::MASS),
            MassSource::Density(density) => {
                limits::number("density", density, limits::DENSITY)?;
                limits::number("density", MassProperties::of(self).mass, limits::MASS).map_err(
                    |error| Invalid::new("density", format!("gives a mass that {}", error.problem)),
                )
            }
        }
    }
}
