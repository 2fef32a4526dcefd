//! Totals over a whole world, and its state hash.

use crate::Result;
use crate::backend::readback::Readback;
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::flags::{BodyFlags, ManifoldFlags};
use crate::pipeline::math::joint_gap::{holds, joint_gap};
use crate::pipeline::math::separation::max_penetration;
use crate::pipeline::records::{Body, State};
use crate::world::{Request, World};

/// Totals over a whole world.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The number of dynamic and kinematic bodies.
    pub bodies: usize,
    /// How many of those are awake.
    pub awake: usize,
    /// The number of pairs of colliders that overlapped or pushed each other in the last step.
    pub contacts: usize,
    /// The deepest penetration of any contact, in metres.
    pub max_penetration: f32,
    /// The widest gap in any joint, in metres: how far its anchors miss its locks and hard limits.
    pub max_joint_error: f32,
    /// The most solver iterations that any island ran in each substep of the last step.
    pub max_sweeps: u32,
    /// The kinetic energy of the dynamic bodies, in joules.
    pub kinetic_energy: f64,
    /// A hash of the bits of every pose and velocity. It is the same for every run on one device and driver.
    pub state_hash: u64,
    /// The allocated size of all of the simulation's buffers.
    pub memory_bytes: u64,
}

impl World {
    /// Waits, and reads the whole world back, which costs about as much as a step.
    pub fn summary(&mut self) -> Result<Summary> {
        // The buffers may still grow while the queued steps run, so wait before measuring them.
        self.flush()?;
        self.wait()?;
        self.block_on(Self::request_summary)
    }

    /// Asks for what [`summary`](Self::summary) would return now, without waiting. Its `memory_bytes`
    /// leaves out any growth that the queued steps turn out to need.
    pub fn request_summary(&mut self) -> Result<Request<Summary>> {
        use Buffer::*;
        self.flush()?;
        let slots = Vec::from_iter(self.bodies().map(|body| body.slot() as usize));
        let memory_bytes = self.engine.buffer_sizes().iter().map(|(_, bytes)| bytes).sum();
        let readback =
            Readback::of_buffers(&[Bodies, States, Colliders, Pairs, Manifolds, Joints, JointSims]);
        let sweeps = self.settings.sweeps;
        let is_adaptive = self.settings.adaptive;
        self.request(readback, move |readback, _| {
            let memory = readback.to_memory();
            let max_sweeps = sweeps.max(memory.status[0].max_iterations * u32::from(is_adaptive));
            summarise(&memory, &slots, memory_bytes, max_sweeps)
        })
    }
}

/// `slots` are those of the world's bodies.
fn summarise(memory: &Memory, slots: &[usize], memory_bytes: u64, max_sweeps: u32) -> Summary {
    let bodies = slots.iter().map(|&slot| (&memory.bodies[slot], &memory.states[slot]));
    let with_flags = |flags| bodies.clone().filter(move |(body, _)| body.flags.intersects(flags));
    let movable = with_flags(BodyFlags::DYNAMIC | BodyFlags::KINEMATIC).count();
    Summary {
        bodies: movable,
        awake: movable - bodies.clone().filter(|(_, state)| state.is_asleep()).count(),
        contacts: touching_pairs(memory),
        max_penetration: max_penetration(memory),
        max_joint_error: max_joint_error(memory),
        max_sweeps,
        kinetic_energy: with_flags(BodyFlags::DYNAMIC)
            .fold(0.0, |sum, (body, state)| sum + kinetic_energy(body, state)),
        state_hash: hash(bodies.map(|(_, state)| state)),
        memory_bytes,
    }
}

/// Broken joints do not count, nor do those that no step has seen.
fn max_joint_error(memory: &Memory) -> f32 {
    let joints = memory.joints.iter().zip(&memory.joint_sims);
    joints
        .filter(|(joint, sim)| holds(joint, sim))
        .map(|(joint, sim)| joint_gap(joint, sim))
        .fold(0.0, f32::max)
}

/// A pair with a mesh is listed once for each of its manifolds, but counts as one.
fn touching_pairs(memory: &Memory) -> usize {
    let touching = memory.pairs.iter().zip(&memory.manifolds).filter(|(pair, manifold)| {
        !pair.is_link() && manifold.flags.contains(ManifoldFlags::TOUCHING)
    });
    let mut keys: Vec<_> = touching.map(|(pair, _)| (pair.a, pair.b)).collect();
    keys.dedup();
    keys.len()
}

/// ½ m v² + ½ ω · I ω, with ω in the principal axes.
fn kinetic_energy(body: &Body, state: &State) -> f64 {
    let omega =
        ((state.rotation * body.principal_axes).conjugate() * state.angular_velocity).as_dvec3();
    let linear = f64::from(body.mass) * state.velocity.as_dvec3().length_squared();
    0.5 * (linear + omega.dot(omega / body.inverse_moments.as_dvec3()))
}

/// FNV-1a, which unlike std's hasher stays the same from one Rust release to the next.
fn hash<'a>(states: impl Iterator<Item = &'a State>) -> u64 {
    let numbers = states.flat_map(|state| {
        let vectors = [state.position, state.velocity, state.angular_velocity];
        vectors.into_iter().flat_map(|vector| vector.to_array()).chain(state.rotation.to_array())
    });
    numbers.flat_map(f32::to_le_bytes).fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}
