//! The reference: a twin of each shader, under the same name and on the same records.
//!
//! A twin owes the same output, not the same mechanics. The equations are explained once, in
//! the shaders.

mod activity;
mod broadphase;
mod continuous;
mod edit;
mod engine;
mod events;
mod family;
mod forces;
mod geometry;
mod links;
mod loss;
mod math;
mod narrowphase;
mod pose;
mod query;
mod sleep;
mod solver;

pub use engine::Cpu;
pub use forces::waves::sea_at;
pub use loss::lost_flags;
pub use narrowphase::deepest_overlap;
use rayon::prelude::*;

use crate::pipeline::buffers::Memory;
use crate::pipeline::passes::{Pass, Stage};
use crate::pipeline::records::{Body, Collider, Params};

/// Runs one stage of a job that `memory` has been loaded with.
pub fn run(stage: &Stage, memory: &mut Memory, params: &Params) {
    if memory.status[0].halted != 0 {
        return;
    }
    let rebuilding = memory.status[0].rebuild != 0;
    match stage.pass {
        Pass::Edit => edit::run(memory, params.timestep),
        Pass::Carry => family::carry::run(memory, params, &stage.call),
        Pass::Bounds => broadphase::bounds::run(memory, params),
        Pass::Pad => broadphase::pad::run(memory, params),
        Pass::Strips
        | Pass::Sort
        | Pass::Sweep
        | Pass::Incidence
        | Pass::Append
        | Pass::Exempt
        | Pass::Part
        | Pass::Commit
            if !rebuilding => {}
        Pass::Install => links::listing::install(memory),
        Pass::Feel => links::feel::run(memory, params),
        Pass::Stride => links::stride::run(memory, params),
        Pass::Muster => links::listing::muster(memory, params),
        Pass::Append => links::listing::append(memory),
        Pass::Exempt => links::listing::exempt(memory),
        Pass::Hitch => links::listing::hitch(memory),
        Pass::Mount => links::wheels::mount(memory),
        Pass::Shove => links::shove::run(memory, params),
        Pass::Rig => links::rig::run(memory, params, &stage.call),
        Pass::Joints => links::joints::run(memory, params, &stage.call),
        Pass::Wheels => links::wheels::run(memory, params, &stage.call),
        Pass::Settle => links::settle::run(memory, params),
        Pass::Strips => broadphase::strips::run(memory, params),
        Pass::Sort => broadphase::sort::run(memory),
        Pass::Sweep => broadphase::sweep::run(memory, params),
        Pass::Incidence => broadphase::incidence::run(memory, params),
        Pass::Part => events::part::run(memory, params),
        Pass::Commit => broadphase::commit::run(memory, params),
        Pass::Narrowphase => narrowphase::run(memory, params),
        Pass::Seams => narrowphase::seams::run(memory),
        Pass::Rouse => sleep::rouse::run(memory),
        Pass::Wake => sleep::wake::run(memory, params),
        Pass::Adjacency => solver::adjacency::run(memory, params),
        Pass::Water => forces::water::run(memory, params),
        Pass::Mobility => solver::mobility::run(memory, params),
        Pass::Prepare => solver::prepare::run(memory, params),
        Pass::WarmStart => solver::warm_start::run(memory),
        Pass::Accelerate => forces::accelerate::run(memory, params, &stage.call),
        Pass::Contacts => solver::contacts::run(memory, params, &stage.call),
        Pass::Gather => solver::gather::run(memory),
        Pass::Integrate => solver::integrate::run(memory, params),
        Pass::Aim => solver::aim::run(memory, params),
        Pass::Bounce => solver::bounce::run(memory),
        Pass::Remember => solver::remember::run(memory, params),
        Pass::Impact => continuous::impact::run(memory, &stage.call),
        Pass::Arrest => continuous::arrest::run(memory, params, &stage.call),
        Pass::Orient => forces::orient::run(memory, params),
        Pass::Follow => family::follow::run(memory, params, &stage.call),
        Pass::Islands => sleep::islands::run(memory, params),
        Pass::Report => events::report::run(memory, params),
        Pass::Finish => solver::finish::run(memory, params),
        Pass::Pose => pose::run(memory, params),
        Pass::Enclose => query::enclose::run(memory),
        Pass::Index => query::index::run(memory, params),
        Pass::Rays => query::rays(memory),
        Pass::Casts => query::casts(memory),
        Pass::Overlaps => query::overlaps(memory),
    }
}

/// The least work that is worth handing to another thread.
const GRAIN: usize = 256;

/// A dispatch: calls `thread` with each index and item. No item depends on another, so the result
/// does not depend on the number of threads.
fn each<I>(items: I, thread: impl Fn(usize, I::Item) + Sync + Send)
where
    I: IntoParallelIterator<Iter: IndexedParallelIterator>,
{
    items.into_par_iter().with_min_len(GRAIN).enumerate().for_each(|(i, item)| thread(i, item));
}

fn has(flags: u32, any_of: u32) -> bool {
    flags & any_of != 0
}

fn colliders_of<'a>(
    body: &Body,
    all: &'a [Collider],
) -> impl Iterator<Item = &'a Collider> + use<'a> {
    std::iter::successors(all.get(body.first_collider as usize), |own| all.get(own.next as usize))
}
