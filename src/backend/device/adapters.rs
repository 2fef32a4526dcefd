//! Finds adapters and opens a device on one.

use pollster::block_on;
use wgpu::{Adapter, DeviceType};

use super::context::Context;
use crate::{Error, Result};

/// The message for a machine with no adapter at all.
pub const NO_ADAPTER: &str = "no GPU adapter was found. \
    Install your GPU's Vulkan, Metal or DirectX 12 driver. With no GPU, \
    install Mesa's software Vulkan (on Debian: `apt install mesa-vulkan-drivers libvulkan1`), or \
    use the CPU backend.";

pub fn instance() -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    // Without this, a machine with no Vulkan driver would silently fall back to OpenGL.
    descriptor.backends &= wgpu::Backends::PRIMARY;
    wgpu::Instance::new(descriptor)
}

/// The usable adapters, best first.
pub fn adapters() -> Vec<Adapter> {
    adapters_of(&instance())
}

/// The same for an instance that the caller has made.
pub fn adapters_of(instance: &wgpu::Instance) -> Vec<Adapter> {
    let mut found = block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
    found.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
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

/// Opens the best adapter, unless it is a software driver.
pub fn open_hardware() -> Result<Option<Context>> {
    let is_hardware = |adapter: &Adapter| adapter.get_info().device_type != DeviceType::Cpu;
    adapters().into_iter().find(is_hardware).as_ref().map(open_device).transpose()
}

/// Opens a device with wgpu's default limits, except that buffers may be as large as the adapter
/// allows.
pub fn open_device(adapter: &Adapter) -> Result<Context> {
    let offered = adapter.limits();
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("flotsam"),
        required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
        required_limits: wgpu::Limits {
            max_buffer_size: offered.max_buffer_size,
            max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
            ..wgpu::Limits::default()
        },
        ..Default::default()
    };
    let (device, queue) = block_on(adapter.request_device(&descriptor)).map_err(Error::device)?;
    Ok(Context::new(device, queue))
}
