//! Finds adapters and opens a device on one.

use wgpu::{Adapter, DeviceType};

use super::context::{Context, FUSED_STORAGE_BUFFERS, FUSED_WORKGROUP_BYTES};
use crate::platform::{NO_ADAPTER, WANTED_FEATURES, block_on, find_adapters};
use crate::{Error, Result};

pub fn instance() -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    // Without this, a machine with no Vulkan driver would silently fall back to OpenGL.
    descriptor.backends &= wgpu::Backends::PRIMARY;
    // The only indirect dispatch is a kernel's own, and checking it would double the dispatches.
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    // Left to itself, wgpu would fall back on FXC, which miscompiles or refuses large shaders.
    descriptor.backend_options.dx12.shader_compiler =
        wgpu::Dx12Compiler::default_dynamic_dxc().with_env();
    wgpu::Instance::new(descriptor)
}

/// The usable adapters, best first.
pub fn adapters() -> Vec<Adapter> {
    adapters_of(&instance())
}

/// The same for an instance that the caller has made.
pub fn adapters_of(instance: &wgpu::Instance) -> Vec<Adapter> {
    let mut found = find_adapters(instance);
    found.sort_by_key(|adapter| {
        let info = adapter.get_info();
        let rank = match info.device_type {
            DeviceType::DiscreteGpu => 0,
            DeviceType::IntegratedGpu => 1,
            DeviceType::VirtualGpu | DeviceType::Other => 2,
            DeviceType::Cpu => 3,
        };
        // Windows lists a card once for each API, and Vulkan is the one that Flotsam is tested on.
        (rank, info.backend != wgpu::Backend::Vulkan)
    });
    found
}

/// Opens the best adapter whose name contains `part`, in any letter case.
pub fn open(part: &str) -> Result<Context> {
    open_device(&choose(adapters(), part)?)
}

/// The first of these adapters whose name contains `part`, in any letter case.
pub fn choose(mut found: Vec<Adapter>, part: &str) -> Result<Adapter> {
    let names: Vec<String> = found.iter().map(|adapter| adapter.get_info().name).collect();
    match names.iter().position(|name| name.to_lowercase().contains(&part.to_lowercase())) {
        Some(index) => Ok(found.remove(index)),
        None if found.is_empty() => Err(Error::NoAdapter(NO_ADAPTER.into())),
        None => Err(Error::NoAdapter(format!(
            "no adapter has `{part}` in its name. Found: {}",
            names.join("; ")
        ))),
    }
}

/// The adapters that are not software drivers, best first.
pub fn hardware_adapters() -> Vec<Adapter> {
    let mut found = adapters();
    found.retain(|adapter| adapter.get_info().device_type != DeviceType::Cpu);
    found
}

/// Tries `open` on each adapter in turn. Returns the first success, if there is one, and a sentence
/// for each failure before it.
pub fn first_to_open<T>(
    adapters: &[Adapter],
    mut open: impl FnMut(&Adapter) -> Result<T>,
) -> (Option<T>, Vec<String>) {
    let mut failures = Vec::new();
    for adapter in adapters {
        match open(adapter) {
            Ok(opened) => return (Some(opened), failures),
            Err(error) => {
                let wgpu::AdapterInfo { name, backend, .. } = adapter.get_info();
                failures.push(format!("{name} could not be opened through {backend}, as {error}"));
            }
        }
    }
    (None, failures)
}

/// wgpu's default limits, except that buffers may be as large as the adapter allows, and with what
/// fused islands need if the adapter has it.
pub fn limits_for(adapter: &Adapter) -> wgpu::Limits {
    let offered = adapter.limits();
    wgpu::Limits {
        max_buffer_size: offered.max_buffer_size,
        max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
        max_storage_buffers_per_shader_stage: offered
            .max_storage_buffers_per_shader_stage
            .min(FUSED_STORAGE_BUFFERS),
        max_compute_workgroup_storage_size: offered
            .max_compute_workgroup_storage_size
            .min(FUSED_WORKGROUP_BYTES),
        ..wgpu::Limits::default()
    }
}

pub fn open_device(adapter: &Adapter) -> Result<Context> {
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("flotsam"),
        required_features: adapter.features() & WANTED_FEATURES,
        required_limits: limits_for(adapter),
        ..Default::default()
    };
    let (device, queue) = block_on(adapter.request_device(&descriptor)).map_err(Error::device)?;
    Ok(Context::new(device, queue).watching_for_loss())
}
