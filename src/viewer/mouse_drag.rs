//! Drags a body with the mouse, as a mouse joint does, but through the world's public forces.

use glam::{Mat3, Vec3};

use crate::model::MassProperties;
use crate::{BodyHandle, BodyKind, ForceMode, Result, World};

/// The held point's desired speed per metre of distance from the target, in 1/s.
const PULL_RATE: f32 = 15.0;
/// The fraction of the held point's velocity error that a step corrects.
const GAIN: f32 = 0.6;
/// In m/s². It is enough to pull a cube out of a stack, but not through a wall.
const MAX_ACCELERATION: f32 = 1000.0;
/// In 1/s. Without it a held body would keep swinging about the held point.
const ANGULAR_DAMPING: f32 = 6.0;

/// A body that is held by one of its points.
#[derive(Debug, Clone, Copy)]
pub struct MouseDrag {
    /// A slot rather than a handle, so that the drag applies to the CPU reference too.
    slot: u32,
    /// The held point, in the body's frame.
    local_point: Vec3,
    /// The target stays at this depth along the view axis.
    pub depth: f32,
    /// Where the held point is pulled to, as it is drawn.
    pub target: Vec3,
    /// How far from where it is the body is drawn, in a batch.
    tile_offset: Vec3,
    /// A kinematic body gets these velocities back when it is released.
    saved_velocity: Vec3,
    saved_angular_velocity: Vec3,
}

impl MouseDrag {
    /// Starts to drag a body by the point that is drawn `at` this place.
    pub fn grab(world: &mut World, body: BodyHandle, at: Vec3, depth: f32) -> Result<Self> {
        let (state, tile_offset) = (world.state(body)?, world.tile_offset(body.slot()));
        let local_point = state.rotation.conjugate() * (at - tile_offset - state.position);
        Ok(Self {
            slot: body.slot(),
            local_point,
            depth,
            target: at,
            tile_offset,
            saved_velocity: state.velocity,
            saved_angular_velocity: state.angular_velocity,
        })
    }

    /// Pulls the held point toward the target during the next step.
    pub fn pull(&self, world: &mut World) -> Result<()> {
        let Some(body) = world.body_at(self.slot) else { return Ok(()) };
        let (state, timestep) = (world.state(body)?, world.settings().timestep);
        let held_point = state.position + state.rotation * self.local_point;
        let displacement =
            (self.target - self.tile_offset - held_point) * (PULL_RATE * timestep).min(0.5);
        if world.body_description(body)?.motion.is_some() {
            return world.body(body)?.set_position(state.position + displacement).map(drop);
        } else if world.kind(body)? == BodyKind::Kinematic {
            return world
                .body(body)?
                .move_to(state.position + displacement, state.rotation)
                .map(drop);
        }
        let properties = MassProperties::of(world.body_description(body)?);
        let arm = state.rotation * (self.local_point - properties.center);
        let velocity_error =
            displacement / timestep - state.velocity - state.angular_velocity.cross(arm);

        // An impulse J at the arm r changes the point's velocity by K J / m, where
        //     K = 1 − m [r]× I⁻¹ [r]×.
        // So the acceleration that removes a velocity error e in one step is K⁻¹ e / timestep.
        let axes = state.rotation * properties.axes;
        let mass_over_inertia = properties.mass / properties.moments;
        let response = |impulse: Vec3| {
            let angular = axes * (axes.conjugate() * arm.cross(impulse) * mass_over_inertia);
            impulse + angular.cross(arm)
        };
        let k = Mat3::from_cols(response(Vec3::X), response(Vec3::Y), response(Vec3::Z));
        let acceleration =
            (k.inverse() * velocity_error * (GAIN / timestep)).clamp_length_max(MAX_ACCELERATION);
        let damping = -state.angular_velocity * ANGULAR_DAMPING.min(0.3 / timestep);
        (world.body(body)?)
            .add_force_at_position(acceleration, held_point, ForceMode::Acceleration)?
            .add_torque(damping, ForceMode::Acceleration)
            .map(drop)
    }

    pub fn release(&self, world: &mut World) -> Result<()> {
        let Some(body) = world.body_at(self.slot) else { return Ok(()) };
        let description = world.body_description(body)?;
        if description.kind == BodyKind::Kinematic && description.motion.is_none() {
            world
                .body(body)?
                .set_velocity(self.saved_velocity)?
                .set_angular_velocity(self.saved_angular_velocity)?;
        }
        Ok(())
    }

    /// Moves the held point straight to the target, for dragging during a pause.
    pub fn teleport(&self, world: &mut World) -> Result<()> {
        let Some(body) = world.body_at(self.slot) else { return Ok(()) };
        let rotation = world.state(body)?.rotation;
        world
            .body(body)?
            .set_position(self.target - self.tile_offset - rotation * self.local_point)
            .map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Backend, Body, Collider, Settings};

    fn world() -> World {
        World::new(Settings::default(), Backend::Cpu).unwrap()
    }

    #[test]
    fn a_held_point_comes_to_rest_at_the_pointer() {
        let bodies = [
            (Body::dynamic().mass(1e4), Vec3::ONE),
            (Body::dynamic().mass(1e-3), Vec3::new(4.0, 0.1, 0.1)),
            (Body::kinematic(), Vec3::ONE),
        ];
        for (body, size) in bodies {
            let mut world = world();
            let body = world.add(body.collider(Collider::cuboid(size))).unwrap();
            let mut drag = MouseDrag::grab(&mut world, body, 0.5 * size, 1.0).unwrap();
            drag.target = Vec3::new(3.0, 5.0, -2.0);
            for _ in 0..400 {
                drag.pull(&mut world).and_then(|()| world.step()).unwrap();
            }
            let state = world.state(body).unwrap();
            let held_point = state.position + state.rotation * (0.5 * size);
            assert!(held_point.distance(drag.target) < 0.05, "{size}: {held_point}");
        }
    }

    #[test]
    fn a_kinematic_body_goes_on_as_it_was_once_it_is_let_go() {
        let mut world = world();
        let body = world.add(Body::kinematic().angular_velocity(Vec3::Y)).unwrap();
        let drag = MouseDrag::grab(&mut world, body, Vec3::X, 1.0).unwrap();
        drag.pull(&mut world).and_then(|()| world.step()).unwrap();
        drag.release(&mut world).unwrap();
        assert_eq!(world.state(body).unwrap().angular_velocity, Vec3::Y);
    }
}
