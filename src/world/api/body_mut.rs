use glam::{Quat, Vec3, Vec4};

use crate::error::Invalid;
use crate::model::limits::{self, Range};
use crate::model::{
    Attractor, Axes, Body, BodyKind, Collider, CollisionDetection, ConstantForce, Floaters,
    Interpolation,
};
use crate::pipeline::flags::EditKind;
use crate::world::handles::{BodyHandle, ColliderHandle};
use crate::world::store::body_set::BodySet;
use crate::{Error, Result};

/// A body of a running world, from [`World::body`](crate::World::body).
///
/// Each setter means what the [`Body`] builder of that name does. One that fails changes nothing,
/// and one that changes something wakes the body and what it touches.
pub struct BodyMut<'a> {
    pub(in crate::world) body_set: &'a mut BodySet,
    pub(in crate::world) handle: BodyHandle,
    pub(in crate::world) slot: u32,
}

impl<'a> BodyMut<'a> {
    pub(in crate::world) fn new(body_set: &'a mut BodySet, handle: BodyHandle) -> Result<Self> {
        Ok(Self { slot: body_set.slot_of(handle)?, body_set, handle })
    }

    /// Puts its origin at this point of the world at once, and takes its children along.
    pub fn set_position(&mut self, position: impl Into<Vec3>) -> Result<&mut Self> {
        let position = self.vector("position", position.into(), limits::COORDINATE)?;
        self.carry(EditKind::FOLLOW_POSITION, position);
        Ok(self.edit(EditKind::SET_POSITION, position, Vec4::ZERO))
    }

    /// Turns it about its origin at once, and takes its children along.
    pub fn set_rotation(&mut self, rotation: Quat) -> Result<&mut Self> {
        let rotation = self.rotation(rotation)?;
        self.carry(EditKind::FOLLOW_ROTATION, rotation);
        Ok(self.edit(EditKind::SET_ROTATION, rotation, Vec4::ZERO))
    }

    /// Takes a kinematic body to this pose in the world over the next step, and stops it there.
    /// On the way it pushes what it meets and carries what stands on it. Setting its pose or a
    /// velocity before that step calls the move off.
    pub fn move_to(&mut self, position: impl Into<Vec3>, rotation: Quat) -> Result<&mut Self> {
        if self.kind() != BodyKind::Kinematic
            || self.body_set.description(self.slot).character.is_some()
        {
            return Err(Invalid::new("move_to", "needs a kinematic body that is no character")
                .of(self.handle)
                .into());
        }
        let position = self.vector("position", position.into(), limits::COORDINATE)?;
        let rotation = self.rotation(rotation)?;
        Ok(self.edit(EditKind::MOVE_TO, position, rotation))
    }

    /// Sets the velocity of its centre of mass. A static body has none, and that of a kinematic
    /// child is on top of what its parent gives it.
    pub fn set_velocity(&mut self, velocity: impl Into<Vec3>) -> Result<&mut Self> {
        self.set_speed(EditKind::SET_VELOCITY, "velocity", velocity.into())
    }

    /// The same for its spin, in world axes.
    pub fn set_angular_velocity(&mut self, spin: impl Into<Vec3>) -> Result<&mut Self> {
        self.set_speed(EditKind::SET_ANGULAR_VELOCITY, "angular_velocity", spin.into())
    }

    /// Wakes it, with all that it touches.
    pub fn wake_up(&mut self) -> &mut Self {
        self.edit(EditKind::WAKE, Vec4::ZERO, Vec4::ZERO)
    }

    /// Changes what moves it. A body that becomes kinematic or static stops.
    pub fn set_kind(&mut self, kind: BodyKind) -> Result<&mut Self> {
        self.change(|body| Body { kind, ..body })
    }

    /// See [`Body::scale`].
    pub fn set_scale(&mut self, scale: impl Into<Vec3>) -> Result<&mut Self> {
        self.change(|body| body.scale(scale))
    }

    /// See [`Body::mass`].
    pub fn set_mass(&mut self, mass: f32) -> Result<&mut Self> {
        self.change(|body| body.mass(mass))
    }

    /// See [`Body::density`].
    pub fn set_density(&mut self, density: f32) -> Result<&mut Self> {
        self.change(|body| body.density(density))
    }

    /// See [`Body::center_of_mass`]. `None` goes back to the one that its colliders give.
    pub fn set_center_of_mass(&mut self, center: impl Into<Option<Vec3>>) -> Result<&mut Self> {
        self.change(|body| Body { center_of_mass: center.into(), ..body })
    }

    /// See [`Body::inertia`]. `None` goes back to the one that its colliders give.
    pub fn set_inertia(&mut self, inertia: impl Into<Option<(Vec3, Quat)>>) -> Result<&mut Self> {
        self.change(|body| Body { inertia: inertia.into(), ..body })
    }

    /// See [`Body::drag`].
    pub fn set_drag(&mut self, drag: f32) -> Result<&mut Self> {
        self.change(|body| body.drag(drag))
    }

    /// See [`Body::angular_drag`].
    pub fn set_angular_drag(&mut self, angular_drag: f32) -> Result<&mut Self> {
        self.change(|body| body.angular_drag(angular_drag))
    }

    /// See [`Body::use_gravity`].
    pub fn set_use_gravity(&mut self, use_gravity: bool) -> Result<&mut Self> {
        self.change(|body| body.use_gravity(use_gravity))
    }

    /// See [`Body::gravity_scale`].
    pub fn set_gravity_scale(&mut self, gravity_scale: f32) -> Result<&mut Self> {
        self.change(|body| body.gravity_scale(gravity_scale))
    }

    /// See [`Body::buoyancy`].
    pub fn set_buoyancy(&mut self, buoyancy: bool) -> Result<&mut Self> {
        self.change(|body| body.buoyancy(buoyancy))
    }

    /// See [`Body::freeze_position`].
    pub fn set_freeze_position(&mut self, axes: Axes) -> Result<&mut Self> {
        self.change(|body| body.freeze_position(axes))
    }

    /// See [`Body::freeze_rotation`].
    pub fn set_freeze_rotation(&mut self, axes: Axes) -> Result<&mut Self> {
        self.change(|body| body.freeze_rotation(axes))
    }

    /// See [`Body::layer`].
    pub fn set_layer(&mut self, layer: u32) -> Result<&mut Self> {
        self.change(|body| body.layer(layer))
    }

    /// See [`Body::interpolate`].
    pub fn set_interpolate(&mut self, interpolate: Interpolation) -> Result<&mut Self> {
        self.change(|body| body.interpolate(interpolate))
    }

    /// See [`Body::collision_detection`].
    pub fn set_collision_detection(&mut self, mode: CollisionDetection) -> Result<&mut Self> {
        self.change(|body| body.collision_detection(mode))
    }

    /// See [`Body::events`].
    pub fn set_events(&mut self, events: bool) -> Result<&mut Self> {
        self.change(|body| body.events(events))
    }

    /// See [`Body::constant_force`].
    pub fn set_constant_force(&mut self, constant_force: ConstantForce) -> Result<&mut Self> {
        self.change(|body| body.constant_force(constant_force))
    }

    /// Makes it pull other bodies, or with `None` stop.
    pub fn set_attractor(&mut self, attractor: impl Into<Option<Attractor>>) -> Result<&mut Self> {
        self.change(|body| Body { attractor: attractor.into(), ..body })
    }

    /// See [`Body::orient_to_attractor`].
    pub fn set_orient_to_attractor(&mut self, orient: bool) -> Result<&mut Self> {
        self.change(|body| body.orient_to_attractor(orient))
    }

    /// See [`Body::floaters`]. With `None` it floats by its volume again.
    pub fn set_floaters(&mut self, floaters: impl Into<Option<Floaters>>) -> Result<&mut Self> {
        self.change(|body| Body { floaters: floaters.into().map(Box::new), ..body })
    }

    /// Adds a collider. The centre of mass and the inertia follow.
    pub fn add_collider(&mut self, collider: Collider) -> Result<ColliderHandle> {
        self.change(|body| body.collider(collider))?;
        Ok(self.body_set.colliders_of(self.slot).last().expect("one was just added"))
    }

    /// Replaces one of its colliders, which keeps its handle.
    pub fn set_collider(
        &mut self,
        handle: ColliderHandle,
        collider: Collider,
    ) -> Result<&mut Self> {
        let index = self.index_of(handle)?;
        self.change(|mut body| {
            body.colliders[index] = collider;
            body
        })
    }

    /// Removes one of its colliders.
    pub fn remove_collider(&mut self, handle: ColliderHandle) -> Result<&mut Self> {
        let index = self.index_of(handle)?;
        let mut body = self.body_set.description(self.slot).clone();
        let _ = body.colliders.remove(index);
        body.check().map_err(|error| error.of(self.handle))?;
        self.body_set.move_collider_to_end(self.slot, index);
        self.body_set.describe(self.slot, body);
        Ok(self)
    }

    fn index_of(&self, collider: ColliderHandle) -> Result<usize> {
        let index = self.body_set.colliders_of(self.slot).position(|own| own == collider);
        index.ok_or_else(|| Error::StaleHandle(format!("{collider} of {}", self.handle)))
    }

    pub(crate) fn change(&mut self, change: impl FnOnce(Body) -> Body) -> Result<&mut Self> {
        let old = self.body_set.description(self.slot);
        let body = change(old.clone());
        body.check().map_err(|error| error.of(self.handle))?;
        if body.character.is_some() && self.body_set.lineage(self.slot).is_some() {
            return Err(Invalid::parented_character().of(self.handle).into());
        }
        if body != *old {
            if body.scale != old.scale {
                self.stretch_descendants(body.scale / old.scale)?;
            }
            self.body_set.describe(self.slot, body);
        }
        Ok(self)
    }

    pub(in crate::world) fn kind(&self) -> BodyKind {
        self.body_set.description(self.slot).kind
    }

    pub(in crate::world) fn vector(
        &self,
        key: &'static str,
        value: Vec3,
        range: Range,
    ) -> Result<Vec4> {
        limits::vector(key, value, range).map_err(|error| error.of(self.handle))?;
        Ok(value.extend(0.0))
    }

    fn rotation(&self, rotation: Quat) -> Result<Vec4> {
        limits::rotation("rotation", rotation).map_err(|error| error.of(self.handle))?;
        if self.body_set.description(self.slot).character.is_some() {
            limits::upright(rotation).map_err(|error| error.of(self.handle))?;
        }
        Ok(rotation.normalize().into())
    }

    fn set_speed(&mut self, kind: EditKind, key: &'static str, value: Vec3) -> Result<&mut Self> {
        let value = self.vector(key, value, limits::SPEED)?;
        Ok(if self.kind() == BodyKind::Static { self } else { self.edit(kind, value, Vec4::ZERO) })
    }

    fn edit(&mut self, kind: EditKind, first: Vec4, second: Vec4) -> &mut Self {
        self.body_set.edits.push(self.slot, kind, first, second);
        self
    }
}
