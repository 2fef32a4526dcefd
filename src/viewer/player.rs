//! Steers the scene's body named `player` with the arrow keys. Once they have been used, the
//! scene's own actions no longer move or drive that body.

use egui::{InputState, Key};
use glam::{Vec2, Vec3, vec2};

use crate::model::MassProperties;
use crate::render::Camera;
use crate::{BodyHandle, Controls, ForceMode, Playback, Result, World};

const PLAYER_NAME: &str = "player";
const WALKING_SPEED: f32 = 4.0;
/// In m/s², which is enough to overcome friction.
const MAX_ACCELERATION: f32 = 20.0;
const JUMP_SPEED: f32 = 6.0;

/// The direction of the arrow keys that are down: x is right and y is forward. It is a unit
/// vector, or zero.
pub fn steering_input(input: &InputState) -> Vec2 {
    let axis = |negative, positive| {
        f32::from(input.key_down(positive)) - f32::from(input.key_down(negative))
    };
    vec2(axis(Key::ArrowLeft, Key::ArrowRight), axis(Key::ArrowDown, Key::ArrowUp))
        .normalize_or_zero()
}

/// Steers the player during the next step, by the arrow keys as this camera sees them. A character
/// walks and any other body is pushed, while a vehicle takes the keys as steering, throttle and brake.
/// With no keys a character still falls, and a vehicle coasts.
pub fn steer(playback: &mut Playback, keys: Option<(&Camera, Vec2)>) -> Result<()> {
    let desired_velocity = |up: Vec3| {
        let Some((camera, steering)) = keys else { return Vec3::ZERO };
        let right =
            (camera.rotation() * Vec3::X).reject_from_normalized(up).normalize_or(camera.forward());
        WALKING_SPEED * (steering.x * right + steering.y * up.cross(right))
    };
    let Some(player) = player_of(playback) else { return Ok(()) };
    let steering = keys.map_or(Vec2::ZERO, |(_, steering)| steering);
    if keys.is_some() {
        take_over(playback);
    }
    let (is_scripted, world) = (playback.is_steering(player), playback.world());
    let body = world.body_description(player)?;
    if body.character.is_some() && !is_scripted {
        walk(world, player, desired_velocity(Vec3::Y))
    } else if !body.wheels.is_empty() && !is_scripted {
        drive(world, player, steering)
    } else if steering != Vec2::ZERO {
        push(world, player, ForceMode::Acceleration, |up, velocity| {
            (10.0 * (desired_velocity(up) - velocity.reject_from_normalized(up)))
                .clamp_length_max(MAX_ACCELERATION)
        })
    } else {
        Ok(())
    }
}

/// Ends the scene's own steering of the player.
pub fn take_over(playback: &mut Playback) {
    if let Some(player) = player_of(playback) {
        playback.stop_steering(player);
    }
}

pub fn player_of(playback: &mut Playback) -> Option<BodyHandle> {
    playback.body(PLAYER_NAME).filter(|&player| playback.world().contains(player))
}

/// Gravity does not act on a character, so its fall is added here.
fn walk(world: &mut World, player: BodyHandle, desired_velocity: Vec3) -> Result<()> {
    let (timestep, gravity) = (world.settings().timestep, world.settings().gravity.y);
    let is_grounded = world.character_states(&[player])?[0].grounded;
    // On the ground, a small downward speed keeps the character in contact.
    let vertical_speed =
        if is_grounded { -1.0 } else { world.state(player)?.velocity.y + gravity * timestep };
    world.body(player)?.move_by(desired_velocity.with_y(vertical_speed) * timestep).map(drop)
}

/// A key against the direction of motion brakes. With no key, the vehicle coasts to a stop.
fn drive(world: &mut World, player: BodyHandle, steering: Vec2) -> Result<()> {
    let body = world.body_description(player)?;
    // The torque per wheel that accelerates the vehicle at 8 m/s².
    let torque =
        MassProperties::of(body).mass * body.wheels[0].radius * 8.0 / body.wheels.len() as f32;
    let state = world.state(player)?;
    let speed = state.velocity.dot(state.rotation * Vec3::Z);
    // The steering angle narrows with speed.
    let controls = Controls::default().steer_angle(-steering.x * 0.6 / (1.0 + 0.1 * speed.abs()));
    let controls = match steering.y {
        0.0 => controls.brake_torque(0.15 * torque),
        pedal if pedal * speed < -0.5 => controls.brake_torque(torque),
        pedal => controls.motor_torque(0.6 * pedal * torque),
    };
    world.body(player)?.drive(controls).map(drop)
}

/// A jump works in the air too, so that the player can hop from planet to planet.
pub fn jump(playback: &mut Playback) -> Result<()> {
    let (Some(player), world) = (player_of(playback), playback.world()) else { return Ok(()) };
    if world.body_description(player)?.character.is_some() {
        let rise =
            (JUMP_SPEED - world.state(player)?.velocity.y).max(0.0) * world.settings().timestep;
        return world.body(player)?.move_by(Vec3::Y * rise).map(drop);
    }
    push(world, player, ForceMode::VelocityChange, |up, velocity| {
        up * (JUMP_SPEED - velocity.dot(up)).max(0.0)
    })
}

/// Applies the force that `amount` computes from the player's up direction and its velocity.
fn push(
    world: &mut World,
    player: BodyHandle,
    mode: ForceMode,
    amount: impl Fn(Vec3, Vec3) -> Vec3,
) -> Result<()> {
    let state = world.state(player)?;
    let up = if world.body_description(player)?.orient_to_attractor {
        state.rotation * Vec3::Y
    } else {
        Vec3::Y
    };
    world.body(player)?.add_force(amount(up, state.velocity), mode).map(drop)
}
