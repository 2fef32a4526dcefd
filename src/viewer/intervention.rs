//! What the user can do to a running scene. The timeline keeps each of these, to replay it.

use glam::Vec2;

use super::mouse_drag::MouseDrag;
use super::player;
use crate::render::Camera;
use crate::{Body, Playback, Quality, Result};

#[derive(Debug, Clone)]
pub enum Intervention {
    /// A ball, and the index of its world.
    Throw(Box<Body>, usize),
    Jump,
    /// Pulls a held body during the next step.
    Pull(MouseDrag),
    /// Moves a held body during a pause.
    Teleport(MouseDrag),
    Release(MouseDrag),
    /// The direction of the arrow keys during the next step, as seen by this camera.
    Steer(Camera, Vec2),
    SetQuality(Quality),
}

impl Intervention {
    pub fn apply(&self, playback: &mut Playback) -> Result<()> {
        let world = playback.world();
        match self {
            Self::Throw(ball, index) => world.add_bodies_in(*index, [Body::clone(ball)]).map(drop),
            Self::Jump => player::jump(playback),
            Self::Pull(drag) => drag.pull(world),
            Self::Teleport(drag) => drag.teleport(world),
            Self::Release(drag) => drag.release(world),
            Self::Steer(camera, steering) => player::steer(playback, Some((camera, *steering))),
            Self::SetQuality(quality) => {
                world.set_shared_settings(&world.settings().clone().quality(*quality))
            }
        }
    }
}
