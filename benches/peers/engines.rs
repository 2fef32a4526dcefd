//! The interface through which the benchmark drives an engine, and its implementation for Flotsam.

use flotsam::glam::Vec3;
use flotsam::internals::buffers::Buffer;
use flotsam::internals::download;
use flotsam::internals::records::Joint;
use flotsam::{Backend, BodyHandle, BodyKind, Playback, Scene};

use crate::Fallible;
use crate::joints::anchors_of;

/// A physics engine that is running one scene.
pub trait Simulator {
    /// Describes what the engine runs on.
    fn device(&self) -> String;
    /// Runs `steps` steps, and returns when they have finished.
    fn advance(&mut self, steps: u32) -> Fallible<()>;
    /// The positions of the dynamic bodies.
    fn positions(&mut self) -> Fallible<Vec<Vec3>>;
    /// The deepest penetration of any contact, in metres.
    fn penetration(&mut self) -> Fallible<f32>;
    /// The largest distance between the two anchors of a joint, in metres.
    fn stretch(&mut self) -> Fallible<f32>;
    /// The size of the engine's buffers, or `None` if its heap allocations are to be counted
    /// instead.
    fn buffer_bytes(&mut self) -> Fallible<Option<u64>>;
}

/// A scene that runs on one of Flotsam's backends.
pub struct Flotsam {
    playback: Playback,
    device: String,
}

impl Flotsam {
    pub fn new(scene: &Scene, backend: Backend) -> Fallible<Self> {
        let mut playback = scene.start(backend)?;
        let info = playback.world().backend();
        let device = info.name + if info.software { ", a software adapter" } else { "" };
        Ok(Self { playback, device })
    }
}

impl Simulator for Flotsam {
    fn device(&self) -> String {
        self.device.clone()
    }

    fn advance(&mut self, steps: u32) -> Fallible<()> {
        (0..steps).try_for_each(|_| self.playback.step())?;
        Ok(self.playback.world().wait()?)
    }

    fn positions(&mut self) -> Fallible<Vec<Vec3>> {
        let world = self.playback.world();
        let is_dynamic =
            |&body: &BodyHandle| world.kind(body).is_ok_and(|kind| kind == BodyKind::Dynamic);
        let bodies: Vec<BodyHandle> = world.bodies().filter(is_dynamic).collect();
        Ok(world.states(&bodies)?.iter().map(|state| state.position).collect())
    }

    fn penetration(&mut self) -> Fallible<f32> {
        Ok(self.playback.world().summary()?.max_penetration)
    }

    fn stretch(&mut self) -> Fallible<f32> {
        let memory =
            download(self.playback.world(), &[Buffer::Bodies, Buffer::States, Buffer::Joints])?;
        let to_world = |body: u32, anchor: Vec3| {
            let state = &memory.states[body as usize];
            state.position + state.rotation * anchor
        };
        let anchor_distance = |joint: &Joint| {
            let [a, b] = anchors_of(joint, &memory);
            to_world(joint.body_a, a).distance(to_world(joint.body_b, b))
        };
        Ok(memory.joints.iter().map(anchor_distance).fold(0.0, f32::max))
    }

    fn buffer_bytes(&mut self) -> Fallible<Option<u64>> {
        Ok(Some(self.playback.world().summary()?.memory_bytes))
    }
}
