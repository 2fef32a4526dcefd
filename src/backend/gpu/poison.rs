//! For tests: adds dispatches that fill buffers with garbage wherever their contents should not
//! matter.

use std::collections::BTreeSet;

use super::capacity::SCRATCH;
use super::launch_list::Launch;
use super::storage::{Storage, buffer_behind};
use crate::Result;
use crate::pipeline::buffers::Buffer;
use crate::pipeline::passes::Pass;

/// What a step writes anew before it reads it.
const REWRITTEN_IN_EACH_STEP: &[Buffer] = {
    use Buffer::*;
    &[ContactConstraints, ContactBiases, ContactImpulses, WorldImpulses, HardItems, TimesOfImpact]
};

/// A pass's launches, after those that poison the scratch buffers which it uses. The first pass that
/// every step runs also poisons what the last step has left.
pub fn before(pass: Pass, launches: Vec<Launch>, storage: &Storage) -> Result<Vec<Launch>> {
    let context = storage.context();
    if !context.poisons() {
        return Ok(launches);
    }
    let mut names = BTreeSet::new();
    for launch in &launches {
        let kernel = context.kernel(launch.kernel)?;
        let bound = kernel.bindings.iter().map(|(_, name)| buffer_behind(name));
        let bound = Vec::from_iter(bound.chain(launch.sort_buffers));
        names.extend(SCRATCH.into_iter().filter(|name| bound.contains(name)));
    }
    if pass == Pass::ComputeAabbs {
        names.extend(REWRITTEN_IN_EACH_STEP.iter().map(|buffer| buffer.name()));
    }
    if pass == Pass::ExitEvents {
        // Until the step has checked that the host has them, they are the last step's.
        names.insert(Buffer::Events.name());
    }
    let poison = |name| Launch {
        kernel: ("lists/poison", "main"),
        groups: context.style().fold((storage.get(name).size() / 4) as u32),
        dispatch: Default::default(),
        sort_buffers: ["", name],
    };
    Ok(names.into_iter().map(poison).chain(launches).collect())
}
