//! Steers the scene's body of the name `player` with the arrow keys.

use egui::{InputState, Key};
use glam::{Vec2, Vec3, vec2};

use crate::render::Camera;
use crate::{ForceMode, Playback, Result};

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
    if wish == Vec2::ZERO {
        return Ok(());
    }
    push(playback, ForceMode::Acceleration, |up, velocity| {
        let right =
            (camera.rotation() * Vec3::X).reject_from_normalized(up).normalize_or(camera.forward());
        let wanted = WALKING_SPEED * (wish.x * right + wish.y * up.cross(right));
        (10.0 * (wanted - velocity.reject_from_normalized(up))).clamp_length_max(STRENGTH)
    })
}

/// It works in the air too, so that the player can hop from planet to planet.
pub fn jump(playback: &mut Playback) -> Result<()> {
    push(playback, ForceMode::VelocityChange, |up, velocity| {
        up * (JUMP_SPEED - velocity.dot(up)).max(0.0)
    })
}

fn push(
    playback: &mut Playback,
    mode: ForceMode,
    amount: impl Fn(Vec3, Vec3) -> Vec3,
) -> Result<()> {
    let (player, world) = (playback.handle(NAME), playback.world());
    let Some(player) = player.filter(|&player| world.contains(player)) else { return Ok(()) };
    let state = world.state(player)?;
    let up = if world.description(player)?.orient_to_attractor {
        state.rotation * Vec3::Y
    } else {
        Vec3::Y
    };
    world.body(player)?.add_force(amount(up, state.velocity), mode).map(drop)
}
