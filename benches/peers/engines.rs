use flotsam::glam::Vec3;
use flotsam::internals::buffers::Buffer;
use flotsam::internals::download;
use flotsam::internals::records::Joint;
use flotsam::{Backend, BodyHandle, BodyKind, Playback, Scene};

use crate::Fallible;
use crate::joints::anchors_of;

pub trait Simulator {
    fn device(&self) -> String;
    /// Returns when the steps are done.
    fn advance(&mut self, steps: u32) -> Fallible<()>;
    /// Of the dynamic bodies.
    fn positions(&mut self) -> Fallible<Vec<Vec3>>;
    fn penetration(&mut self) -> Fallible<f32>;
    /// The widest gap between the anchors of a joint.
    fn stretch(&mut self) -> Fallible<f32>;
    /// `None` for an engine that is measured by its heap.
    fn buffer_bytes(&mut self) -> Fallible<Option<u64>>;
}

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
        let on = |body: u32, anchor: Vec3| {
            let state = &memory.states[body as usize];
            state.position + state.rotation * anchor
        };
        let gap = |joint: &Joint| {
            let [a, b] = anchors_of(joint, &memory);
            on(joint.body_a, a).distance(on(joint.body_b, b))
        };
        Ok(memory.joints.iter().map(gap).fold(0.0, f32::max))
    }

    fn buffer_bytes(&mut self) -> Fallible<Option<u64>> {
        Ok(Some(self.playback.world().summary()?.memory_bytes))
    }
}
