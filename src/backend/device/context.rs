//! A device, and the kernels that have been compiled on it. Worlds can share one.

use std::collections::{BTreeSet, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::prelude::*;
use wgpu::naga;

use super::shaders::{KernelStyle, Shaders};
use crate::backend::info::BackendInfo;
use crate::platform::{ScopeErrors, block_on, page};
use crate::{Error, Result};

/// A file under `shaders/`, without its ending, and an entry point in it.
pub type KernelName = (&'static str, &'static str);

/// How the message starts with which wgpu panics if a device is lost while it is polled.
pub const POLL_PANIC: &str = "Error in Device::poll";

/// What `solve_islands` needs beyond wgpu's default limits. Desktop GPUs offer both.
pub const FUSED_STORAGE_BUFFERS: u32 = 16;
pub const FUSED_WORKGROUP_BYTES: u32 = 32 << 10;

/// A compiled compute entry point.
pub struct Kernel {
    pub pipeline: wgpu::ComputePipeline,
    /// The number and the name of each binding that the kernel uses. Buffers are bound by name.
    pub bindings: Vec<(u32, String)>,
}

/// A device with its queue and its cache of kernels. Clones share all three.
#[derive(Clone)]
pub struct Context {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    shaders: Arc<Shaders>,
    kernels: Arc<Mutex<HashMap<KernelName, Arc<Kernel>>>>,
    /// Why the device was lost, once it has been.
    loss: Arc<OnceLock<String>>,
    scope_errors: ScopeErrors,
}

impl Context {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let software = device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        let shaders = Shaders::new(if software { KernelStyle::Serial } else { KernelStyle::Tiled });
        let (kernels, loss, scope_errors) = Default::default();
        Self { device, queue, shaders: Arc::new(shaders), kernels, loss, scope_errors }
    }

    /// Takes the device's one callback for its loss. A shared device keeps its owner's.
    pub fn watching_for_loss(self) -> Self {
        let loss = self.loss.clone();
        self.device.set_device_lost_callback(move |reason, message| {
            _ = loss.set(if message.is_empty() { format!("{reason:?}") } else { message });
        });
        self
    }

    /// Polls the device. wgpu has no error for a loss that it meets there, and panics instead. In a
    /// browser this returns at once, so a wait needs a callback too.
    pub fn poll(&self, poll_type: wgpu::PollType) -> Result<()> {
        self.check_not_lost()?;
        match catch_unwind(AssertUnwindSafe(|| self.device.poll(poll_type))) {
            Ok(status) => status.map(drop).map_err(Error::device),
            Err(panic) => {
                let message = panic.downcast_ref::<String>();
                match message.and_then(|message| message.strip_prefix(POLL_PANIC)) {
                    Some(causes) => {
                        let cause = causes.trim().lines().last().unwrap_or_default().trim();
                        _ = self.loss.set(cause.to_owned());
                        self.check_not_lost()
                    }
                    None => resume_unwind(panic),
                }
            }
        }
    }

    /// Returns when the device has done all that has been submitted.
    pub fn wait_until_idle(&self) -> Result<()> {
        let (sender, done) = flume::bounded(1);
        self.queue.on_submitted_work_done(move || _ = sender.try_send(()));
        self.poll(wgpu::PollType::wait_indefinitely())?;
        block_on(done.into_recv_async()).map_err(Error::device)
    }

    fn check_not_lost(&self) -> Result<()> {
        let Some(reason) = self.loss.get() else { return Ok(()) };
        // A software driver's threads go on with their work, and would crash if it were torn down.
        if self.info().software {
            std::mem::forget(self.clone());
        }
        Err(Error::device(format_args!("its device was lost: {reason}")))
    }

    /// The same device with other shaders. Kernels whose text is the same are not compiled again.
    pub fn with_shaders(&self, shaders: Shaders) -> Self {
        let mut kernels = self.cache().clone();
        kernels.retain(|(file, _), _| shaders.compose(file) == self.shaders.compose(file));
        #[cfg(feature = "internals")]
        if shaders.rewrite.or(self.shaders.rewrite).is_some() {
            kernels.clear();
        }
        Self { shaders: Arc::new(shaders), kernels: Arc::new(Mutex::new(kernels)), ..self.clone() }
    }

    pub fn style(&self) -> KernelStyle {
        self.shaders.style
    }

    #[cfg(feature = "internals")]
    pub fn poisons(&self) -> bool {
        self.shaders.poisons
    }

    pub fn info(&self) -> BackendInfo {
        BackendInfo::of_adapter(&self.device.adapter_info())
    }

    /// The most bytes that one storage buffer can have.
    pub fn largest_buffer(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(u32::MAX.into())
    }

    /// Whether the device's limits allow `solve_islands`.
    pub fn can_fuse_islands(&self) -> bool {
        let limits = self.device.limits();
        limits.max_storage_buffers_per_shader_stage >= FUSED_STORAGE_BUFFERS
            && limits.max_compute_workgroup_storage_size >= FUSED_WORKGROUP_BYTES
    }

    /// Compiles a kernel when it is first asked for.
    pub fn kernel(&self, name: KernelName) -> Result<Arc<Kernel>> {
        if let Some(kernel) = self.cache().get(&name) {
            return Ok(kernel.clone());
        }
        let kernel = Arc::new(self.guarded(|| self.compile(name))?);
        Ok(self.cache().entry(name).or_insert(kernel).clone())
    }

    /// Compiles those of these kernels that are new, on all cores.
    pub fn compile_all(&self, names: impl IntoIterator<Item = KernelName>) -> Result<()> {
        let is_new = |name: &KernelName| !self.cache().contains_key(name);
        let new_names = BTreeSet::from_iter(names.into_iter().filter(is_new));
        let Some(page) = page() else {
            return new_names.into_par_iter().try_for_each(|name| self.kernel(name).map(drop));
        };
        // A browser compiles in its GPU process, which answers in order.
        for (done, &name) in new_names.iter().enumerate() {
            page.show_compiled_shaders(done, new_names.len());
            self.kernel(name)?;
            self.wait_until_idle()?;
            page.show_compiled_shaders(done + 1, new_names.len());
        }
        Ok(())
    }

    fn cache(&self) -> MutexGuard<'_, HashMap<KernelName, Arc<Kernel>>> {
        self.kernels.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A file's shader module, and the number and name of each binding that these entry points use.
    pub fn module(
        &self,
        file: &str,
        entries: &[&str],
    ) -> Result<(wgpu::ShaderModule, Vec<(u32, String)>)> {
        let text = self.shaders.compose(file);
        #[cfg(feature = "internals")]
        if let Some(module) = self.shaders.rewrite.map(|rewrite| rewrite(&text)) {
            let bindings = reflect(&module, &text, entries).map_err(Error::Device)?;
            let source = wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module));
            let descriptor = wgpu::ShaderModuleDescriptor { label: Some(file), source };
            return Ok((self.device.create_shader_module(descriptor), bindings));
        }
        let bindings = naga::front::wgsl::parse_str(&text)
            .map_err(|error| error.emit_to_string(&text))
            .and_then(|module| reflect(&module, &text, entries))
            .map_err(|problem| Error::Device(format!("{file}.wgsl: {problem}")))?;
        let source = wgpu::ShaderSource::Wgsl(text.into());
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(file), source };
        Ok((self.device.create_shader_module(descriptor), bindings))
    }

    fn compile(&self, (file, entry): KernelName) -> Result<Kernel> {
        let (module, bindings) = self.module(file, &[entry])?;
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&format!("{file}::{entry}")),
            layout: None,
            module: &module,
            entry_point: Some(entry),
            // Metal and DirectX 12 would clear it with one thread. Each kernel clears what it needs.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        Ok(Kernel { pipeline, bindings })
    }

    /// Runs `work` inside error scopes, so that what wgpu would panic on becomes an
    /// `Error::Device`. A shared device keeps its owner's error handler.
    pub fn guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes =
            [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let result = work();
        let popped = Vec::from_iter(scopes.into_iter().rev().map(|scope| scope.pop()));
        let error = self.scope_errors.first_of(popped);
        // After a loss, any other error is only a symptom.
        self.check_not_lost()?;
        error.map_or(result, |error| Err(Error::device(error)))
    }

    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn uniform(&self, record: &impl bytemuck::Pod) -> wgpu::Buffer {
        self.filled(bytemuck::bytes_of(record), wgpu::BufferUsages::UNIFORM)
    }

    /// A buffer that holds these bytes. wgpu's `create_buffer_init` would panic on a lost device.
    pub fn filled(&self, bytes: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let buffer =
            self.buffer("constant", bytes.len() as u64, usage | wgpu::BufferUsages::COPY_DST);
        self.queue.write_buffer(&buffer, 0, bytes);
        buffer
    }

    pub fn staging_buffer(&self, size: u64) -> wgpu::Buffer {
        self.buffer("staging", size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST)
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }
}

/// Validates the module of this text, and lists the bindings that any of these entry points use.
fn reflect(
    module: &naga::Module,
    text: &str,
    entries: &[&str],
) -> Result<Vec<(u32, String)>, String> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let info = validator.validate(module).map_err(|error| error.emit_to_string(text))?;
    let entry_points =
        (0..).zip(&module.entry_points).filter(|(_, point)| entries.contains(&&*point.name));
    let uses: Vec<_> = entry_points.map(|(index, _)| info.get_entry_point(index)).collect();
    let bindings = module
        .global_variables
        .iter()
        .filter(|&(handle, _)| uses.iter().any(|uses| !uses[handle].is_empty()))
        .filter_map(|(_, global)| Some((global.binding?.binding, global.name.clone()?)));
    Ok(bindings.collect())
}
