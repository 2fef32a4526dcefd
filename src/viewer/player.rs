//! Steers the scene's body of the name `player` with the arrow keys. Once they have been used, the scene's own
//! actions no longer move or drive it.

use egui::{InputState, Key};
use glam::{Vec2, Vec3, vec2};

use crate::model::MassProperties;
use crate::render::Camera;
use crate::{BodyHandle, Controls, ForceMode, Playback, Result, World};

const NAME: &str = "player";
const WALKING_SPEED: f32 = 4.0;
/// In m/s², which is enough to overcome friction.
const STRENGTH: f32 = 20.0;
const JUMP_SPEED: f32 = 6.0;

/// To the right and ahead, as the camera sees it.
pub fn wish(input: &InputState) -> Vec2 {
    let axis = |less, more| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
    vec2(axis(Key::ArrowLeft, Key::ArrowRight), axis(Key::ArrowDown, Key::ArrowUp))
        .normalize_or_zero()
}

/// Acts over the next step.
pub fn steer(playback: &mut Playback, camera: &Camera, wish: Vec2) -> Result<()> {
    let wanted = |up: Vec3| {
        let right =
            (camera.rotation() * Vec3::X).reject_from_normalized(up).normalize_or(camera.forward());
        WALKING_SPEED * (wish.x * right + wish.y * up.cross(right))
    };
    let Some(player) = player_of(playback) else { return Ok(()) };
    if wish != Vec2::ZERO {
        playback.stop_steering(player);
    }
    let (is_scripted, world) = (playback.is_steering(player), playback.world());
    let body = world.description(player)?;
    if body.character.is_some() && !is_scripted {
        walk(world, player, wanted(Vec3::Y))
    } else if !body.wheels.is_empty() && !is_scripted {
        drive(world, player, wish)
    } else if wish != Vec2::ZERO {
        push(world, player, ForceMode::Acceleration, |up, velocity| {
            (10.0 * (wanted(up) - velocity.reject_from_normalized(up))).clamp_length_max(STRENGTH)
        })
    } else {
        Ok(())
    }
}

fn player_of(playback: &mut Playback) -> Option<BodyHandle> {
    playback.body(NAME).filter(|&player| playback.world().contains(player))
}

/// A character feels no gravity, so its fall is added here.
fn walk(world: &mut World, player: BodyHandle, wanted: Vec3) -> Result<()> {
    let (timestep, gravity) = (world.settings().timestep, world.settings().gravity.y);
    let is_grounded = world.character_states(&[player])?[0].grounded;
    let rise =
        if is_grounded { -1.0 } else { world.state(player)?.velocity.y + gravity * timestep };
    world.body(player)?.move_by(wanted.with_y(rise) * timestep).map(drop)
}

/// Against its motion a key brakes, and with none held it rolls slowly to a stop.
fn drive(world: &mut World, player: BodyHandle, wish: Vec2) -> Result<()> {
    let body = world.description(player)?;
    let torque =
        MassProperties::of(body).mass * body.wheels[0].radius * 8.0 / body.wheels.len() as f32;
    let state = world.state(player)?;
    let speed = state.velocity.dot(state.rotation * Vec3::Z);
    let controls = Controls::default().steer_angle(-wish.x * 0.6 / (1.0 + 0.1 * speed.abs()));
    let controls = match wish.y {
        0.0 => controls.brake_torque(0.15 * torque),
        pedal if pedal * speed < -0.5 => controls.brake_torque(torque),
        pedal => controls.motor_torque(0.6 * pedal * torque),
    };
    world.body(player)?.drive(controls).map(drop)
}

/// It works in the air too, so that the player can hop from planet to planet.
pub fn jump(playback: &mut Playback) -> Result<()> {
    let (Some(player), world) = (player_of(playback), playback.world()) else { return Ok(()) };
    if world.description(player)?.character.is_some() {
        let rise =
            (JUMP_SPEED - world.state(player)?.velocity.y).max(0.0) * world.settings().timestep;
        return world.body(player)?.move_by(Vec3::Y * rise).map(drop);
    }
    push(world, player, ForceMode::VelocityChange, |up, velocity| {
        up * (JUMP_SPEED - velocity.dot(up)).max(0.0)
    })
}

fn push(
    world: &mut World,
    player: BodyHandle,
    mode: ForceMode,
    amount: impl Fn(Vec3, Vec3) -> Vec3,
) -> Result<()> {
    let state = world.state(player)?;
    let up = if world.description(player)?.orient_to_attractor {
        state.rotation * Vec3::Y
    } else {
        Vec3::Y
    };
    world.body(player)?.add_force(amount(up, state.velocity), mode).map(drop)
}
