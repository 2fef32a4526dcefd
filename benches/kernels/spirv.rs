//! Translates WGSL to the SPIR-V that wgpu's Vulkan backend gives RADV.

use ash::vk::DescriptorType;
use naga::back::{pipeline_constants, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{AddressSpace, ShaderStage};

use crate::Result;

/// One compute entry point.
pub struct Kernel {
    /// `file::entry`
    pub name: String,
    pub entry: String,
    pub words: Vec<u32>,
    /// The number and the type of each binding that it uses, all in group 0.
    pub bindings: Vec<(u32, DescriptorType)>,
}

/// The module's compute kernels whose names are wanted.
pub fn kernels(file: &str, text: &str, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Kernel>> {
    let module = naga::front::wgsl::parse_str(text)
        .map_err(|error| error.emit_to_string_with_path(text, file))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map_err(|error| error.emit_to_string_with_path(text, file))?;
    let mut kernels = Vec::new();
    for (index, point) in module.entry_points.iter().enumerate() {
        let (name, entry) = (format!("{file}::{}", point.name), point.name.clone());
        if point.stage != ShaderStage::Compute || !is_wanted(&name) {
            continue;
        }
        let mut bindings = Vec::new();
        for (handle, global) in module.global_variables.iter() {
            let is_used = !info.get_entry_point(index)[handle].is_empty();
            let Some(binding) = global.binding.filter(|_| is_used) else { continue };
            let kind = match global.space {
                AddressSpace::Uniform => DescriptorType::UNIFORM_BUFFER,
                AddressSpace::Storage { .. } => DescriptorType::STORAGE_BUFFER,
                _ => return Err(format!("{name} binds something other than a buffer").into()),
            };
            bindings.push((binding.binding, kind));
        }
        let only = Some((point.stage, &*entry));
        let (module, info) =
            pipeline_constants::process_overrides(&module, &info, only, &Default::default())?;
        let pipeline = spv::PipelineOptions { shader_stage: point.stage, entry_point: entry };
        let words = spv::write_vec(&module, &info, &options(), Some(&pipeline))?;
        kernels.push(Kernel { name, entry: pipeline.entry_point, words, bindings });
    }
    Ok(kernels)
}

/// What `wgpu_hal::vulkan` sets for a Vulkan 1.3 device with `robustBufferAccess2`. The loop
/// counters and the clamped indices cost registers, so they must be here too.
fn options() -> spv::Options<'static> {
    spv::Options {
        lang_version: (1, 6),
        flags: spv::WriterFlags::empty(),
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            ..Default::default()
        },
        force_loop_bounding: true,
        emit_int_div_checks: true,
        // As in `Context::compile`.
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        ..Default::default()
    }
}
