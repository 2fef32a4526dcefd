//! Totals over a whole world, and its state hash.

use std::sync::Arc;

use crate::Result;
use crate::backend::readback::Readback;
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::flags::{BodyFlags, ManifoldFlags};
use crate::pipeline::math::joint_gap::{holds, joint_gap};
use crate::pipeline::math::separation::penetration;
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
    /// Waits, and reads the whole world back, which costs about as much as a step. The totals of a
    /// batch are over all its worlds.
    pub fn summary(&mut self) -> Result<Summary> {
        self.finish_growing()?;
        self.block_on(Self::request_summary)
    }

    /// Asks for what [`summary`](Self::summary) would return now, without waiting. Its `memory_bytes`
    /// leaves out any growth that the queued steps turn out to need.
    pub fn request_summary(&mut self) -> Result<Request<Summary>> {
        self.request_totals(Arc::default(), 1, |totals| totals[0])
    }

    /// Like [`summary`](Self::summary), for each world of a batch. Each has the `state_hash` that it
    /// would have alone, and an equal share of the memory.
    pub fn summary_by_world(&mut self) -> Result<Vec<Summary>> {
        self.finish_growing()?;
        self.block_on(Self::request_summary_by_world)
    }

    /// Asks for what [`summary_by_world`](Self::summary_by_world) would return now, without waiting.
    pub fn request_summary_by_world(&mut self) -> Result<Request<Vec<Summary>>> {
        self.flush()?;
        self.request_totals(self.tables.tables.body_worlds.clone(), self.world_count(), |totals| {
            totals
        })
    }

    /// The buffers may still grow while the queued steps run, so this comes before measuring them.
    fn finish_growing(&mut self) -> Result<()> {
        self.flush()?;
        self.wait()
    }

    /// Makes `count` summaries. `groups` says which each slot counts toward, or if it is empty the first.
    fn request_totals<T: Send + Sync + 'static>(
        &mut self,
        groups: Arc<[u32]>,
        count: usize,
        finish: fn(Vec<Summary>) -> T,
    ) -> Result<Request<T>> {
        use Buffer::*;
        self.flush()?;
        let slots = Vec::from_iter(self.bodies().map(|body| body.slot()));
        let memory_bytes: u64 = self.engine.buffer_sizes().iter().map(|(_, bytes)| bytes).sum();
        let empty = Summary {
            bodies: 0,
            awake: 0,
            contacts: 0,
            max_penetration: 0.0,
            max_joint_error: 0.0,
            max_sweeps: self.settings().sweeps,
            kinetic_energy: 0.0,
            state_hash: EMPTY_HASH,
            memory_bytes: memory_bytes / count as u64,
        };
        let buffers =
            [Bodies, States, Colliders, Pairs, Manifolds, Joints, JointSims, AdjacencyRanges];
        let is_adaptive = self.settings().adaptive;
        self.request(Readback::of_buffers(&buffers), move |readback, _| {
            let (memory, mut totals) = (readback.to_memory(), vec![empty; count]);
            let group_of = |slot: u32| groups.get(slot as usize).map_or(0, |&group| group as usize);
            for &slot in &slots {
                totals[group_of(slot)].add_body(slot as usize, &memory, is_adaptive);
            }
            add_contacts_and_joints(&mut totals, &memory, group_of);
            finish(totals)
        })
    }
}

impl Summary {
    fn add_body(&mut self, slot: usize, memory: &Memory, is_adaptive: bool) {
        let (body, state) = (&memory.bodies[slot], &memory.states[slot]);
        if body.flags.intersects(BodyFlags::DYNAMIC | BodyFlags::KINEMATIC) {
            self.bodies += 1;
            self.awake += usize::from(!state.is_asleep());
        }
        if body.flags.contains(BodyFlags::DYNAMIC) {
            self.kinetic_energy += kinetic_energy(body, state);
        }
        if is_adaptive {
            self.max_sweeps = self.max_sweeps.max(memory.adjacency_ranges[slot].hard_iterations);
        }
        self.state_hash = hash(self.state_hash, state);
    }
}

fn add_contacts_and_joints(
    totals: &mut [Summary],
    memory: &Memory,
    group_of: impl Fn(u32) -> usize,
) {
    // A pair with a mesh is listed once for each of its manifolds, but counts as one.
    let mut last_touching = None;
    for (i, pair) in memory.pairs.iter().enumerate().filter(|(_, pair)| !pair.is_link()) {
        let total = &mut totals[group_of(pair.body_a)];
        total.max_penetration = total.max_penetration.max(penetration(i, memory));
        if memory.manifolds[i].flags.contains(ManifoldFlags::TOUCHING) {
            let key = (pair.a, pair.b);
            total.contacts += usize::from(last_touching.replace(key) != Some(key));
        }
    }
    // Broken joints do not count, nor do those that no step has seen.
    for (joint, sim) in
        memory.joints.iter().zip(&memory.joint_sims).filter(|(joint, sim)| holds(joint, sim))
    {
        let total = &mut totals[group_of(joint.body_b)];
        total.max_joint_error = total.max_joint_error.max(joint_gap(joint, sim));
    }
}

/// ½ m v² + ½ ω · I ω, with ω in the principal axes.
fn kinetic_energy(body: &Body, state: &State) -> f64 {
    let omega =
        ((state.rotation * body.principal_axes).conjugate() * state.angular_velocity).as_dvec3();
    let linear = f64::from(body.mass) * state.velocity.as_dvec3().length_squared();
    0.5 * (linear + omega.dot(omega / body.inverse_moments.as_dvec3()))
}

const EMPTY_HASH: u64 = 0xcbf2_9ce4_8422_2325;

/// Adds a state to a hash. It is FNV-1a, which unlike std's hasher stays the same from one Rust release
/// to the next.
fn hash(start: u64, state: &State) -> u64 {
    let vectors = [state.position, state.velocity, state.angular_velocity];
    let numbers =
        vectors.into_iter().flat_map(|vector| vector.to_array()).chain(state.rotation.to_array());
    (numbers.flat_map(f32::to_le_bytes))
        .fold(start, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}
