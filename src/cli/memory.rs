//! Refuses a scene that cannot fit in the machine's memory.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use super::failure::Failure;
use super::output::bytes;
use crate::{BackendInfo, Error, Scene};

/// The system would end a process that takes too much, without a word.
pub fn require_memory(scene: &Scene, backend: &BackendInfo) -> Result<(), Failure> {
    let Ok(system) = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::everything()),
    ) else {
        return Ok(());
    };
    let total = system.cgroup_limits().map_or(system.total_memory(), |own| own.total_memory);
    let (estimate, have) = (scene.estimate(), total + system.total_swap());
    let need = estimate.host_bytes
        + if backend.gpu && !backend.software { 0 } else { estimate.buffer_bytes() };
    if have > 0 && need > have {
        let (need, have) = (bytes(need as f64), bytes(have as f64));
        return Err(Error::Limit(format!(
            "this scene needs about {need} of memory, but the limit on this machine is {have}"
        ))
        .into());
    }
    Ok(())
}
