//! Refuses a scene that cannot fit in the machine's memory.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use super::failure::Failure;
use super::output::format_bytes;
use crate::{BackendInfo, Error, Scene};

/// Fails if the scene's estimate exceeds the memory and swap that the process may use. Otherwise
/// the operating system would kill the process with no message. An unknown limit passes.
pub fn require_memory(scene: &Scene, backend: &BackendInfo) -> Result<(), Failure> {
    let Ok(system) = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::everything()),
    ) else {
        return Ok(());
    };
    let ram = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    let available = ram + system.total_swap();
    let estimate = scene.estimate();
    // The buffers of a hardware GPU do not count against the host's memory.
    let is_hardware_gpu = backend.gpu && !backend.software;
    let needed = estimate.host_bytes + if is_hardware_gpu { 0 } else { estimate.buffer_bytes() };
    if available > 0 && needed > available {
        let (needed, available) = (format_bytes(needed as f64), format_bytes(available as f64));
        return Err(Error::Limit(format!(
            "this scene needs about {needed} of memory, but the limit on this machine is \
             {available}"
        ))
        .into());
    }
    Ok(())
}
