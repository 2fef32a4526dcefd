//! Every shader is portable, and agrees with Rust on the records.

use flotsam::internals::gpu::{Shaders, Style};
use flotsam::internals::records::layouts;
use flotsam::interop::wgpu::Limits;
use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, Module, TypeInner};

fn modules() -> Vec<(&'static str, Module, ModuleInfo)> {
    let mut modules = Vec::new();
    #[cfg(feature = "cli")]
    let tiled = flotsam::internals::render::shaders();
    #[cfg(not(feature = "cli"))]
    let tiled = Shaders::new(Style::Tiled);
    for shaders in [tiled, Shaders::new(Style::Serial)] {
        for file in shaders.roots() {
            let text = shaders.compose(file);
            let module = naga::front::wgsl::parse_str(&text)
                .unwrap_or_else(|error| panic!("{file}: {}", error.emit_to_string(&text)));
            let info = Validator::new(ValidationFlags::all(), Capabilities::empty())
                .validate(&module)
                .expect(file);
            modules.push((file, module, info));
        }
    }
    modules
}

#[test]
fn every_shader_translates_to_spirv_msl_and_hlsl() {
    for (file, module, info) in modules() {
        assert!(!spv::write_vec(&module, &info, &Default::default(), None).expect(file).is_empty());

        let options = msl::Options { lang_version: (2, 0), ..Default::default() };
        let (_, metal) =
            msl::write_string(&module, &info, &options, &Default::default()).expect(file);
        assert!(metal.entry_point_names.iter().all(Result::is_ok), "{file}");

        let (mut text, options, pipeline) = (String::new(), Default::default(), Default::default());
        let direct = hlsl::Writer::new(&mut text, &options, &pipeline)
            .write(&module, &info, None)
            .expect(file);
        assert!(direct.entry_point_names.iter().all(Result::is_ok), "{file}");
    }
}

#[test]
fn every_kernel_fits_the_default_limits() {
    let limits = Limits::default();
    for (file, module, info) in modules() {
        for (index, entry) in module.entry_points.iter().enumerate() {
            let used = module
                .global_variables
                .iter()
                .filter(|&(handle, _)| !info.get_entry_point(index)[handle].is_empty());
            let (mut storage, mut shared) = (0, 0);
            for (_, global) in used {
                storage += u32::from(matches!(global.space, AddressSpace::Storage { .. }));
                if global.space == AddressSpace::WorkGroup {
                    shared += module.types[global.ty].inner.size(module.to_ctx());
                }
            }
            assert!(
                storage <= limits.max_storage_buffers_per_shader_stage,
                "{file}: {storage} buffers"
            );
            assert!(shared <= limits.max_compute_workgroup_storage_size, "{file}: {shared} bytes");
            assert!(
                entry.workgroup_size.iter().product::<u32>()
                    <= limits.max_compute_invocations_per_workgroup
            );
        }
    }
}

#[test]
fn records_have_the_layout_that_naga_gives_them() {
    let module = naga::front::wgsl::parse_str(&Shaders::new(Style::Tiled).compose("edit")).unwrap();
    for layout in layouts() {
        let (_, declared) =
            module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(layout.name)).unwrap();
        let TypeInner::Struct { members, span } = &declared.inner else {
            panic!("{} is no struct", layout.name)
        };
        assert_eq!(*span as usize, layout.size, "{}", layout.name);
        let offsets: Vec<usize> = layout.fields.iter().map(|field| field.offset).collect();
        assert_eq!(
            members.iter().map(|member| member.offset as usize).collect::<Vec<_>>(),
            offsets,
            "{}",
            layout.name
        );
    }
}
