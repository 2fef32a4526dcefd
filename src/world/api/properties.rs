//! The setters that change a property of a body's description.

use glam::{Quat, Vec3};

use crate::Result;
use crate::model::{
    Attractor, Axes, Body, BodyKind, Collider, CollisionDetection, ConstantForce, Floaters,
    Hydrodynamics, Interpolation, Motion,
};
use crate::world::BodyMut;

impl BodyMut<'_> {
    /// Makes the body dynamic, kinematic or static. A body that becomes kinematic or static stops.
    pub fn set_kind(&mut self, kind: BodyKind) -> Result<&mut Self> {
        self.change(|body| Body { kind, ..body })
    }

    /// Sets the scale along the body's own axes, which also scales its descendants. See
    /// [`Body::scale`].
    pub fn set_scale(&mut self, scale: impl Into<Vec3>) -> Result<&mut Self> {
        self.change(|body| body.scale(scale))
    }

    /// Sets the mass in kilograms, in place of a density. See [`Body::mass`].
    pub fn set_mass(&mut self, mass: f32) -> Result<&mut Self> {
        self.change(|body| body.mass(mass))
    }

    /// Sets the density in kg/m³, in place of a mass. See [`Body::density`].
    pub fn set_density(&mut self, density: f32) -> Result<&mut Self> {
        self.change(|body| body.density(density))
    }

    /// Sets the centre of mass in the body's frame. With `None` it is computed from the colliders.
    /// See [`Body::center_of_mass`].
    pub fn set_center_of_mass(&mut self, center: impl Into<Option<Vec3>>) -> Result<&mut Self> {
        self.change(|body| Body { center_of_mass: center.into(), ..body })
    }

    /// Sets the principal moments of inertia and their axes. With `None` they are computed from the
    /// colliders. See [`Body::inertia`].
    pub fn set_inertia(&mut self, inertia: impl Into<Option<(Vec3, Quat)>>) -> Result<&mut Self> {
        self.change(|body| Body { inertia: inertia.into(), ..body })
    }

    /// Sets the linear damping, in 1/s. See [`Body::drag`].
    pub fn set_drag(&mut self, drag: f32) -> Result<&mut Self> {
        self.change(|body| body.drag(drag))
    }

    /// Sets the angular damping, in 1/s. See [`Body::angular_drag`].
    pub fn set_angular_drag(&mut self, angular_drag: f32) -> Result<&mut Self> {
        self.change(|body| body.angular_drag(angular_drag))
    }

    /// Sets whether the world's gravity acts on the body. See [`Body::use_gravity`].
    pub fn set_use_gravity(&mut self, use_gravity: bool) -> Result<&mut Self> {
        self.change(|body| body.use_gravity(use_gravity))
    }

    /// Sets the factor on the world's gravity. See [`Body::gravity_scale`].
    pub fn set_gravity_scale(&mut self, gravity_scale: f32) -> Result<&mut Self> {
        self.change(|body| body.gravity_scale(gravity_scale))
    }

    /// Sets whether water lifts and slows the body. See [`Body::buoyancy`].
    pub fn set_buoyancy(&mut self, buoyancy: bool) -> Result<&mut Self> {
        self.change(|body| body.buoyancy(buoyancy))
    }

    /// Sets the world axes that the body cannot move along. See [`Body::freeze_position`].
    pub fn set_freeze_position(&mut self, axes: Axes) -> Result<&mut Self> {
        self.change(|body| body.freeze_position(axes))
    }

    /// Sets the world axes that the body cannot rotate about. See [`Body::freeze_rotation`].
    pub fn set_freeze_rotation(&mut self, axes: Axes) -> Result<&mut Self> {
        self.change(|body| body.freeze_rotation(axes))
    }

    /// Sets the collision layer, from 0 to 31. See [`Body::layer`].
    pub fn set_layer(&mut self, layer: u32) -> Result<&mut Self> {
        self.change(|body| body.layer(layer))
    }

    /// Sets how the body is drawn between steps. See [`Body::interpolate`].
    pub fn set_interpolate(&mut self, interpolate: Interpolation) -> Result<&mut Self> {
        self.change(|body| body.interpolate(interpolate))
    }

    /// Turns continuous collision detection (CCD) on or off. See [`Body::collision_detection`].
    pub fn set_collision_detection(&mut self, mode: CollisionDetection) -> Result<&mut Self> {
        self.change(|body| body.collision_detection(mode))
    }

    /// Sets whether the body reports events. See [`Body::events`].
    pub fn set_events(&mut self, events: bool) -> Result<&mut Self> {
        self.change(|body| body.events(events))
    }

    /// Sets the forces and torques that act in every step. See [`Body::constant_force`].
    pub fn set_constant_force(&mut self, constant_force: ConstantForce) -> Result<&mut Self> {
        self.change(|body| body.constant_force(constant_force))
    }

    /// Makes the body attract others, or with `None` stops it. A change wakes every body. See
    /// [`Body::attractor`].
    pub fn set_attractor(&mut self, attractor: impl Into<Option<Attractor>>) -> Result<&mut Self> {
        self.change(|body| Body { attractor: attractor.into(), ..body })
    }

    /// Sets whether the body stays upright on the attractor that pulls it most. See
    /// [`Body::orient_to_attractor`].
    pub fn set_orient_to_attractor(&mut self, orient: bool) -> Result<&mut Self> {
        self.change(|body| body.orient_to_attractor(orient))
    }

    /// Sets the points that the body floats on. With `None` it floats by its volume. See
    /// [`Body::floaters`].
    pub fn set_floaters(&mut self, floaters: impl Into<Option<Floaters>>) -> Result<&mut Self> {
        self.change(|body| Body { floaters: floaters.into().map(Box::new), ..body })
    }

    /// Sets the coefficients in marine water. With `None` they are estimated. See
    /// [`Body::hydrodynamics`].
    pub fn set_hydrodynamics(
        &mut self,
        hydrodynamics: impl Into<Option<Hydrodynamics>>,
    ) -> Result<&mut Self> {
        self.change(|body| Body { hydrodynamics: hydrodynamics.into().map(Box::new), ..body })
    }

    /// Replaces the shapes that displace water. With none, the colliders do. See
    /// [`Body::displacement`].
    pub fn set_displacements(
        &mut self,
        shapes: impl IntoIterator<Item = Collider>,
    ) -> Result<&mut Self> {
        self.change(|body| Body { displacement: shapes.into_iter().collect(), ..body })
    }

    /// Starts a kinematic body on a motion, from where it is and from the motion's time zero. Setting
    /// the motion that it has changes nothing. With `None` it goes on at the velocity that it has. See
    /// [`Body::motion`].
    pub fn set_motion(&mut self, motion: impl Into<Option<Motion>>) -> Result<&mut Self> {
        self.change(|body| Body { motion: motion.into(), ..body })
    }

    /// Sets the colour, or with `None` leaves it to the palette. It does not wake the body. See
    /// [`Body::color`].
    pub fn set_color(&mut self, color: impl Into<Option<[u8; 3]>>) -> &mut Self {
        self.body_set.set_color(self.slot, color.into());
        self
    }

    /// Sets the number that your program keeps with the body. See [`Body::user_data`].
    ///
    /// This neither wakes the body nor sends anything to the backend.
    pub fn set_user_data(&mut self, user_data: u64) -> &mut Self {
        self.body_set.bodies[self.slot].body.user_data = user_data;
        self
    }
}
