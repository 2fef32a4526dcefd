//! What the mouse does to bodies: drags them, and throws balls at them.

use glam::{Mat3, Vec3};

use crate::model::MassProperties;
use crate::render::Typical;
use crate::{
    Body, BodyHandle, BodyKind, Collider, ForceMode, Interpolation, Result, Settings, World,
};

/// The held point heads for the pointer at this many times its distance each second.
const PULL_RATE: f32 = 15.0;
/// The share of its error in velocity that is corrected in a step.
const GAIN: f32 = 0.6;
/// In m/s² of the body's own mass: enough to pull a cube out of a stack, but not through a wall.
const STRENGTH: f32 = 1000.0;
/// In 1/s.
const SPIN_DAMPING: f32 = 6.0;

/// A body that is held by one of its points.
#[derive(Debug, Clone, Copy)]
pub struct Grip {
    slot: u32,
    /// In the body's frame.
    point: Vec3,
    /// The point stays this far along the line of sight.
    pub depth: f32,
    pub goal: Vec3,
    /// What a kinematic body gets back when it is let go.
    motion: [Vec3; 2],
}

impl Grip {
    pub fn take(world: &mut World, body: BodyHandle, at: Vec3, depth: f32) -> Result<Self> {
        let state = world.state(body)?;
        let point = state.rotation.conjugate() * (at - state.position);
        Ok(Self {
            slot: body.slot(),
            point,
            depth,
            goal: at,
            motion: [state.velocity, state.angular_velocity],
        })
    }

    /// Acts over the next step.
    pub fn pull(&self, world: &mut World) -> Result<()> {
        let Some(body) = world.body_at(self.slot) else { return Ok(()) };
        let (state, timestep) = (world.state(body)?, world.settings().timestep);
        let held = state.position + state.rotation * self.point;
        let travel = (self.goal - held) * (PULL_RATE * timestep).min(0.5);
        if world.kind(body)? == BodyKind::Kinematic {
            return world.body(body)?.move_to(state.position + travel, state.rotation).map(drop);
        }
        let own = MassProperties::of(world.description(body)?);
        let arm = state.rotation * (self.point - own.center);
        let error = travel / timestep - state.velocity - state.angular_velocity.cross(arm);

        // An impulse J changes the point's velocity by K J / m, with K = 1 − m [r]× I⁻¹ [r]×.
        let axes = state.rotation * own.axes;
        let response = |push: Vec3| {
            push + (axes * (axes.conjugate() * arm.cross(push) * (own.mass / own.moments)))
                .cross(arm)
        };
        let k = Mat3::from_cols(response(Vec3::X), response(Vec3::Y), response(Vec3::Z));
        let acceleration = (k.inverse() * error * (GAIN / timestep)).clamp_length_max(STRENGTH);
        let braking = -state.angular_velocity * SPIN_DAMPING.min(0.3 / timestep);
        (world.body(body)?)
            .add_force_at_position(acceleration, held, ForceMode::Acceleration)?
            .add_torque(braking, ForceMode::Acceleration)
            .map(drop)
    }

    pub fn release(&self, world: &mut World) -> Result<()> {
        let Some(body) = world.body_at(self.slot) else { return Ok(()) };
        if world.kind(body)? == BodyKind::Kinematic {
            world.body(body)?.set_velocity(self.motion[0])?.set_angular_velocity(self.motion[1])?;
        }
        Ok(())
    }

    /// Puts the body there at once, for when no step is coming.
    pub fn place(&self, world: &mut World) -> Result<()> {
        let Some(body) = world.body_at(self.slot) else { return Ok(()) };
        let rotation = world.state(body)?.rotation;
        world.body(body)?.set_position(self.goal - rotation * self.point).map(drop)
    }
}

/// A heavy ball that comes from the side of the eye, on an arc that ends at `aim`.
pub fn ball(Typical { size, mass }: Typical, settings: &Settings, eye: Vec3, aim: Vec3) -> Body {
    let radius = 0.9 * size;
    let path = (0.8 * (aim - eye)).clamp_length_max(30.0 * size);
    // Any faster, and it could pass through things between two steps.
    let speed = (0.7 * radius / settings.timestep).min(40.0 * size.sqrt());
    let flight = (path.length() / speed).max(settings.timestep);
    Body::dynamic()
        .at(aim - path)
        .velocity(path / flight - 0.5 * settings.gravity * flight)
        .mass(30.0 * mass)
        .interpolate(Interpolation::Interpolate)
        .collider(Collider::sphere(radius))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Backend;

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
            let mut grip = Grip::take(&mut world, body, 0.5 * size, 1.0).unwrap();
            grip.goal = Vec3::new(3.0, 5.0, -2.0);
            for _ in 0..400 {
                grip.pull(&mut world).and_then(|()| world.step()).unwrap();
            }
            let state = world.state(body).unwrap();
            let held = state.position + state.rotation * (0.5 * size);
            assert!(held.distance(grip.goal) < 0.05, "{size}: {held}");
        }
    }

    #[test]
    fn a_kinematic_body_goes_on_as_it_was_once_it_is_let_go() {
        let mut world = world();
        let body = world.add(Body::kinematic().angular_velocity(Vec3::Y)).unwrap();
        let grip = Grip::take(&mut world, body, Vec3::X, 1.0).unwrap();
        grip.pull(&mut world).and_then(|()| world.step()).unwrap();
        grip.release(&mut world).unwrap();
        assert_eq!(world.state(body).unwrap().angular_velocity, Vec3::Y);
    }

    #[test]
    fn a_ball_passes_through_the_point_that_it_is_aimed_at() {
        let (mut world, aim) = (world(), Vec3::new(1.0, 2.0, 3.0));
        let ball = world
            .add(ball(Typical::of(&world), world.settings(), Vec3::new(60.0, 30.0, 80.0), aim))
            .unwrap();
        let misses = (0..120).map(|_| {
            world.step().unwrap();
            world.state(ball).unwrap().position.distance(aim)
        });
        assert!(misses.fold(f32::MAX, f32::min) < 0.4);
    }
}
