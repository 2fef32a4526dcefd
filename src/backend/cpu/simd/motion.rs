//! What contacts and joints read from their bodies and give back to them, in wide form.

use bytemuck::Pod;

use super::batch::Batch;
use super::lanes::Lanes;
use super::rotation::Mat3W;
use super::vectors::{Vec3W, vec4w};
use crate::pipeline::records::{BodyDelta, SolverBody, State, Velocity, WorldImpulse, Worlds};

/// A velocity, a displacement or an impulse.
#[derive(Clone, Copy)]
pub struct MotionW {
    pub linear: Vec3W,
    pub angular: Vec3W,
}

/// A record that holds a body's velocity or displacement, to which a Jacobian can be applied.
pub trait Motion: Pod {
    fn load(records: Lanes<&Self>) -> MotionW;
}

macro_rules! motions {
    ($($record:ty { $linear:ident, $angular:ident })*) => {$(
        impl Motion for $record {
            #[inline(always)]
            fn load(records: Lanes<&Self>) -> MotionW {
                MotionW {
                    linear: records.load(|record| &record.$linear),
                    angular: records.load(|record| &record.$angular),
                }
            }
        }
    )*};
}

motions! {
    Velocity { linear, angular }
    State { velocity, angular_velocity }
    BodyDelta { translation, angular_displacement }
}

/// Each body's inverse mass in world axes.
#[inline(always)]
pub fn inverse_masses_of(bodies: Lanes<&SolverBody>) -> Mat3W {
    Mat3W::symmetric(
        bodies.load(|body| &body.inverse_mass_diagonal),
        bodies.load(|body| &body.inverse_mass_off_diagonal),
    )
}

/// Each body's inverse inertia in world axes.
#[inline(always)]
pub fn inverse_inertia_of(bodies: Lanes<&SolverBody>) -> Mat3W {
    Mat3W::symmetric(
        bodies.load(|body| &body.inverse_inertia_diagonal),
        bodies.load(|body| &body.inverse_inertia_off_diagonal),
    )
}

/// The wide form of `WorldImpulse`.
pub struct WorldImpulseW {
    pub linear: Vec3W,
    pub angular: [Vec3W; 2],
}

impl WorldImpulseW {
    /// Calls `write` with the index and the impulse of each item of the batch.
    #[inline(always)]
    pub fn store(self, batch: &Batch, mut write: impl FnMut(usize, WorldImpulse)) {
        // The record's nine words are two vectors and one more.
        let Self { linear, angular: [a, b] } = self;
        let (head, middle) = (linear.extend(a.x).to_lanes(), vec4w(a.y, a.z, b.x, b.y).to_lanes());
        let last = b.z.to_lanes();
        for (lane, i) in batch.items() {
            let mut words = [last[lane]; 9];
            head[lane].write_to_slice(&mut words[..4]);
            middle[lane].write_to_slice(&mut words[4..]);
            write(i, bytemuck::cast(words));
        }
    }
}

/// The gravity in the world of each of these bodies, which come with their lanes.
#[inline(always)]
pub fn gravity_of(bodies: impl Iterator<Item = (usize, u32)>, worlds: Worlds) -> Vec3W {
    if let [world] = worlds.params {
        return world.gravity.into();
    }
    let mut lanes = [glam::Vec3::ZERO; super::LANES];
    bodies.for_each(|(lane, body)| lanes[lane] = worlds.of(body).gravity);
    Vec3W::from_fn(|lane| lanes[lane])
}
