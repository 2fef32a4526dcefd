//! Compiles kernels with RADV, and asks it for their statistics.
//!
//! This calls Vulkan directly. wgpu cannot open RADV's null device, and has no way to ask for
//! statistics. Vulkan objects are left for the end of the process to free.

use std::collections::HashMap;
use std::ffi::CString;

use ash::{ext, khr, vk};

use crate::Result;
use crate::spirv::Kernel;

pub struct Compiler {
    /// The device's name and the driver's version.
    pub name: String,
    device: ash::Device,
    executables: khr::pipeline_executable_properties::Device,
    /// Keeps the Vulkan loader in memory.
    _loader: ash::Entry,
}

impl Compiler {
    /// Opens the first RADV device, with the robust buffer access that wgpu turns on.
    pub fn new() -> Result<Self> {
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        // SAFETY: this loads the system's Vulkan loader, which outlives all that is made with it.
        let loader = unsafe { ash::Entry::load()? };
        // SAFETY: `info` asks for no layers and no extensions.
        let instance = unsafe { loader.create_instance(&info, None)? };
        let (adapter, name) = find_radv(&instance)?;

        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let extensions =
            [khr::pipeline_executable_properties::NAME.as_ptr(), ext::robustness2::NAME.as_ptr()];
        let features = vk::PhysicalDeviceFeatures::default().robust_buffer_access(true);
        let mut robustness =
            vk::PhysicalDeviceRobustness2FeaturesEXT::default().robust_buffer_access2(true);
        let mut statistics = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
            .pipeline_executable_info(true);
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut robustness)
            .push_next(&mut statistics);
        // SAFETY: the adapter is this instance's, and has a queue family 0. A missing extension or
        // feature is returned as an error.
        let device = unsafe { instance.create_device(adapter, &info, None)? };
        let executables = khr::pipeline_executable_properties::Device::new(&instance, &device);
        Ok(Self { name, device, executables, _loader: loader })
    }

    /// The driver's integer statistics of a kernel, by name.
    pub fn statistics(&self, kernel: &Kernel) -> Result<HashMap<String, u64>> {
        let info = vk::PipelineExecutableInfoKHR::default().pipeline(self.compile(kernel)?);
        // SAFETY: the pipeline was made with `CAPTURE_STATISTICS_KHR`, and has an executable 0.
        let all = unsafe { self.executables.get_pipeline_executable_statistics(&info)? };
        let mut statistics = HashMap::new();
        for statistic in all {
            if statistic.format == vk::PipelineExecutableStatisticFormatKHR::UINT64 {
                // SAFETY: the format says which of the union's fields is set.
                let value = unsafe { statistic.value.u64 };
                statistics.insert(statistic.name_as_c_str()?.to_str()?.to_owned(), value);
            }
        }
        Ok(statistics)
    }

    fn compile(&self, kernel: &Kernel) -> Result<vk::Pipeline> {
        let bindings = Vec::from_iter(kernel.bindings.iter().map(|&(number, kind)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(number)
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::COMPUTE)
        }));
        let entry = CString::new(&*kernel.entry)?;
        // SAFETY: every handle is this device's. naga has validated the module, and the layout
        // holds each binding that the entry point uses.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let sets = [self.device.create_descriptor_set_layout(&info, None)?];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
            let layout = self.device.create_pipeline_layout(&info, None)?;
            let info = vk::ShaderModuleCreateInfo::default().code(&kernel.words);
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(self.device.create_shader_module(&info, None)?)
                .name(&entry);
            let info = vk::ComputePipelineCreateInfo::default()
                .flags(vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR)
                .stage(stage)
                .layout(layout);
            let made = self.device.create_compute_pipelines(Default::default(), &[info], None);
            Ok(made.map_err(|(_, error)| error)?[0])
        }
    }
}

fn find_radv(instance: &ash::Instance) -> Result<(vk::PhysicalDevice, String)> {
    // SAFETY: the instance is valid.
    for adapter in unsafe { instance.enumerate_physical_devices()? } {
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
        // SAFETY: the adapter is this instance's, whose version has this function.
        unsafe { instance.get_physical_device_properties2(adapter, &mut all) };
        let device = all.properties.device_name_as_c_str()?.to_str()?.to_owned();
        if driver.driver_id == vk::DriverId::MESA_RADV {
            return Ok((
                adapter,
                format!("{device}, {}", driver.driver_info_as_c_str()?.to_str()?),
            ));
        }
    }
    Err("no RADV device was found. Run this through `scripts/kernel-report`".into())
}
