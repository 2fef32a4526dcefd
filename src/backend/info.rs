//! What a world tells its user about the backend that runs it.

use crate::platform::{Page, page};

/// Which backend runs a world.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct BackendInfo {
    /// The adapter's name. On the CPU backend, a description with the number of threads.
    pub name: String,
    /// Whether the WGSL passes run, rather than the CPU reference.
    pub gpu: bool,
    /// Whether the adapter is a software driver, such as lavapipe, that runs the WGSL on the CPU.
    pub software: bool,
}

impl BackendInfo {
    pub(crate) fn of_adapter(info: &wgpu::AdapterInfo) -> Self {
        Self {
            name: page().filter(|_| info.name.is_empty()).map_or(info.name.clone(), Page::gpu_name),
            gpu: true,
            software: info.device_type == wgpu::DeviceType::Cpu,
        }
    }
}
