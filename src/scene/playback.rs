use super::Scene;
use crate::{BodyHandle, BodyKind, Result, World};

/// A scene that runs in a world.
pub struct Playback {
    world: World,
    /// In the scene's order.
    bodies: Vec<(String, BodyHandle)>,
}

impl Playback {
    pub(super) fn new(scene: &Scene, mut world: World) -> Result<Self> {
        let bodies = scene
            .bodies()
            .map(|(name, body)| Ok((name, world.add(body)?)))
            .collect::<Result<_>>()?;
        Ok(Self { world, bodies })
    }

    /// Queues one step.
    pub fn step(&mut self) -> Result<()> {
        self.world.step()
    }

    /// The world, to read or to change.
    pub fn world(&mut self) -> &mut World {
        &mut self.world
    }

    /// The body that has this name in the scene.
    pub fn handle(&self, name: &str) -> Option<BodyHandle> {
        self.bodies.iter().find(|(own, _)| own == name).map(|&(_, handle)| handle)
    }

    /// The name that a body has in the scene.
    pub fn name(&self, body: BodyHandle) -> Option<&str> {
        // A scene that started in an empty world has each body in the slot of its place.
        let likely = self.bodies.get(body.slot() as usize);
        likely
            .into_iter()
            .chain(&self.bodies)
            .find(|(_, own)| *own == body)
            .map(|(name, _)| name.as_str())
    }

    /// The scene's bodies that are in the world and not static.
    pub(crate) fn moving_bodies(&self) -> Vec<BodyHandle> {
        let moves =
            |&body: &BodyHandle| self.world.kind(body).is_ok_and(|kind| kind != BodyKind::Static);
        self.bodies.iter().map(|&(_, body)| body).filter(moves).collect()
    }

    pub(crate) fn name_of_slot(&self, slot: u32) -> Option<&str> {
        self.bodies.iter().find(|(_, body)| body.slot() == slot).map(|(name, _)| name.as_str())
    }
}
