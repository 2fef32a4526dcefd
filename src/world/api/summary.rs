use crate::Result;
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::flags::{BodyFlags, ManifoldFlags};
use crate::pipeline::math::separation::max_penetration;
use crate::pipeline::records::{Body, State};
use crate::world::World;

/// Figures for a whole world.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The bodies that are not static.
    pub bodies: usize,
    /// Those of them that do not sleep.
    pub awake: usize,
    /// Pairs of colliders that overlapped or pushed each other in the last step.
    pub contacts: usize,
    /// The deepest overlap of a contact, in metres.
    pub max_penetration: f32,
    /// Of the dynamic bodies, in joules.
    pub kinetic_energy: f64,
    /// Over the bits of every pose and velocity. Runs on one device and driver give the same.
    pub state_hash: u64,
    /// All of the simulation's buffers.
    pub memory_bytes: u64,
}

impl World {
    /// Reads the whole world back, so it costs about as much as a step.
    pub fn summary(&mut self) -> Result<Summary> {
        use Buffer::*;
        let memory = self.download(&[Bodies, States, Colliders, Pairs, Manifolds])?;
        let slots = self.bodies().map(|body| body.slot() as usize);
        let live: Vec<_> = slots.map(|slot| (&memory.bodies[slot], &memory.states[slot])).collect();
        let bodies = live
            .iter()
            .filter(|(body, _)| body.flags.intersects(BodyFlags::DYNAMIC | BodyFlags::KINEMATIC))
            .count();
        let dynamic = live.iter().filter(|(body, _)| body.flags.contains(BodyFlags::DYNAMIC));
        Ok(Summary {
            bodies,
            awake: bodies - live.iter().filter(|(_, state)| state.is_asleep()).count(),
            contacts: touching_pairs(&memory),
            max_penetration: max_penetration(&memory),
            kinetic_energy: dynamic
                .fold(0.0, |sum, (body, state)| sum + kinetic_energy(body, state)),
            state_hash: hash(live.iter().map(|&(_, state)| state)),
            memory_bytes: self.engine.memory().iter().map(|(_, bytes)| bytes).sum(),
        })
    }
}

/// A mesh's parts count as one.
fn touching_pairs(memory: &Memory) -> usize {
    let touching = memory
        .pairs
        .iter()
        .zip(&memory.manifolds)
        .filter(|(pair, m)| !pair.is_link() && m.flags.contains(ManifoldFlags::TOUCHING));
    let mut keys: Vec<_> = touching.map(|(pair, _)| (pair.a, pair.b)).collect();
    keys.dedup();
    keys.len()
}

fn kinetic_energy(body: &Body, state: &State) -> f64 {
    let spin =
        ((state.rotation * body.principal_axes).conjugate() * state.angular_velocity).as_dvec3();
    let moving = f64::from(body.mass) * state.velocity.as_dvec3().length_squared();
    0.5 * (moving + spin.dot(spin / body.inverse_moments.as_dvec3()))
}

/// FNV-1a, which unlike std's hasher stays the same from one Rust to the next.
fn hash<'a>(states: impl Iterator<Item = &'a State>) -> u64 {
    let numbers = states.flat_map(|state| {
        let vectors = [state.position, state.velocity, state.angular_velocity];
        vectors.into_iter().flat_map(|vector| vector.to_array()).chain(state.rotation.to_array())
    });
    numbers.flat_map(f32::to_le_bytes).fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}
