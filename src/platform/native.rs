//! Waiting and finding adapters, where a thread may block.

pub use pollster::block_on;

/// The optional features that a device is opened with, if its adapter has them.
pub const WANTED_FEATURES: wgpu::Features = wgpu::Features::TIMESTAMP_QUERY;

/// The message for a machine with no adapter at all.
pub const NO_ADAPTER: &str = "no GPU adapter was found. \
    Install your GPU's Vulkan or Metal driver. DirectX 12 also needs `dxcompiler.dll`. With no GPU, \
    install Mesa's software Vulkan (on Debian: `apt install mesa-vulkan-drivers libvulkan1`), or \
    use the CPU backend.";

pub fn find_adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY))
}

/// Frees a buffer that is about to be dropped. Here, dropping its last handle does that.
pub fn release(_: &wgpu::Buffer) {}

/// Reads what a device's error scopes have caught.
#[derive(Clone, Default)]
pub struct ScopeErrors {}

impl ScopeErrors {
    /// The first error in these popped scopes, which are answered at once.
    pub fn first_of(
        &self,
        scopes: Vec<impl Future<Output = Option<wgpu::Error>> + 'static>,
    ) -> Option<wgpu::Error> {
        scopes.into_iter().find_map(block_on)
    }
}
