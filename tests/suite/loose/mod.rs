//! The *loose* mode: a device that takes the liberties which WGSL allows and real GPUs take.
//!
//! Lavapipe divides exactly, fuses nothing, and runs its threads in order, so shaders that pass on
//! it can still fail on the first real card. Here they are rewritten before they are compiled:
//! `arithmetic` changes their rounding, and `threads` their order. Scratch buffers are poisoned, and
//! the scan and the sort take their hardware forms.

mod arithmetic;
mod checks;
mod threads;

use std::sync::LazyLock;

use flotsam::internals::device::{self, Context, KernelStyle, Shaders};
use flotsam::interop::wgpu;

/// A device with every liberty taken, or `None` if the machine has no adapter.
pub fn loose_gpu() -> Option<&'static Context> {
    static CONTEXT: LazyLock<Option<Context>> = LazyLock::new(|| {
        let adapter = device::adapters().into_iter().next()?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: wgpu::Features::SHADER_F64,
            required_limits: device::limits_for(&adapter),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .expect("the loose mode needs an adapter with f64");
        let mut shaders = Shaders::new(KernelStyle::Tiled);
        shaders.rewrite = Some(|text| arithmetic::loosen(&threads::permute(text)));
        shaders.poisons = true;
        Some(Context::new(device, queue).with_shaders(shaders))
    });
    CONTEXT.as_ref()
}
