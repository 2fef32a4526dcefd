//! Checks that every shader translates for each graphics API, fits WebGPU's default limits,
//! compiles in Chromium, and lays out records as Rust does.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use flotsam::internals::device::{
    FUSED_STORAGE_BUFFERS, FUSED_WORKGROUP_BYTES, KernelStyle, Shaders,
};
use flotsam::internals::records::layouts;
use flotsam::interop::wgpu::Limits;
use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, Module, TypeInner};

/// Returns each root shader's name and composed WGSL, in both kernel styles. With the `cli`
/// feature, the renderer's shaders are included.
fn sources() -> Vec<(&'static str, String)> {
    let compose = |shaders: Shaders, for_renderer: bool| {
        let files = shaders.roots().filter(|file| file.starts_with("render/") == for_renderer);
        Vec::from_iter(files.map(|file| (file, shaders.compose(file))))
    };
    [
        compose(Shaders::new(KernelStyle::Tiled), false),
        compose(Shaders::new(KernelStyle::Serial), false),
        #[cfg(feature = "cli")]
        compose(flotsam::internals::render::shaders(), true),
    ]
    .concat()
}

/// Parses and validates every shader, allowing no optional capability.
fn modules() -> impl Iterator<Item = (&'static str, Module, ModuleInfo)> {
    sources().into_iter().map(|(file, text)| {
        let module = naga::front::wgsl::parse_str(&text)
            .unwrap_or_else(|error| panic!("{file}: {}", error.emit_to_string(&text)));
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty())
            .validate(&module)
            .expect(file);
        (file, module, info)
    })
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
        let direct3d = hlsl::Writer::new(&mut text, &options, &pipeline)
            .write(&module, &info, None)
            .expect(file);
        assert!(direct3d.entry_point_names.iter().all(Result::is_ok), "{file}");
    }
}

/// Only `solve_islands` may need more, as a device that lacks it runs the separate passes.
#[test]
fn every_kernel_fits_the_default_limits() {
    for (file, module, info) in modules() {
        let mut limits = Limits::default();
        if file == "solver/solve_islands" {
            limits.max_storage_buffers_per_shader_stage = FUSED_STORAGE_BUFFERS;
            limits.max_compute_workgroup_storage_size = FUSED_WORKGROUP_BYTES;
        }
        for (index, entry) in module.entry_points.iter().enumerate() {
            let used = module
                .global_variables
                .iter()
                .filter(|&(handle, _)| !info.get_entry_point(index)[handle].is_empty());
            let (mut storage_buffers, mut workgroup_bytes) = (0, 0);
            for (_, global) in used {
                storage_buffers += u32::from(matches!(global.space, AddressSpace::Storage { .. }));
                if global.space == AddressSpace::WorkGroup {
                    workgroup_bytes += module.types[global.ty].inner.size(module.to_ctx());
                }
            }
            assert!(
                storage_buffers <= limits.max_storage_buffers_per_shader_stage,
                "{file}: {storage_buffers} buffers"
            );
            assert!(
                workgroup_bytes <= limits.max_compute_workgroup_storage_size,
                "{file}: {workgroup_bytes} bytes"
            );
            assert!(
                entry.workgroup_size.iter().product::<u32>()
                    <= limits.max_compute_invocations_per_workgroup
            );
        }
    }
}

#[test]
fn records_have_the_layout_that_naga_gives_them() {
    let module = naga::front::wgsl::parse_str(
        &Shaders::new(KernelStyle::Tiled).compose("edits/apply_edits"),
    )
    .unwrap();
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

/// Browsers refuse some WGSL that naga accepts, such as a barrier after a divergent return.
#[test]
fn chromium_compiles_every_shader() {
    // WGSL forbids mixing `*` and `^` without parentheses. This must be the only shader that is
    // refused, which also shows that the page ran.
    let faulty = ("a planted fault", "fn f(a: u32) -> u32 { return a * a ^ a; }".to_owned());
    let shaders =
        serde_json::to_string(&Vec::from_iter(sources().into_iter().chain([faulty]))).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("shaders.html");
    std::fs::write(&page, include_str!("shaders.html").replace("SHADERS", &shaders)).unwrap();
    let browser = Command::new("chromium")
        .args(["--headless", "--no-sandbox", "--disable-background-networking"])
        .args(["--enable-logging=stderr", "--enable-unsafe-webgpu"])
        .args(["--use-webgpu-adapter=swiftshader", "--enable-unsafe-swiftshader"])
        .arg(format!("--user-data-dir={}", folder.path().display()))
        .arg(format!("file://{}", page.display()))
        .env_remove("VK_DRIVER_FILES")
        .env_remove("DISPLAY")
        .stderr(Stdio::piped())
        .spawn();
    let Ok(mut browser) = browser else {
        assert!(std::env::var_os("FLOTSAM_REQUIRE_BROWSER").is_none(), "chromium is not installed");
        _ = writeln!(
            std::io::stderr(),
            "\nLEFT OUT: the test of the shaders in Chromium, which is not installed\n"
        );
        return;
    };
    let mut log = BufReader::new(browser.stderr.take().unwrap()).lines().map_while(Result::ok);
    let verdict = log.find(|line| line.contains("refused:"));
    browser.kill().and_then(|()| browser.wait()).unwrap();
    assert!(
        verdict.as_ref().is_some_and(|line| line.contains("refused: 1: a planted fault")),
        "{verdict:?}"
    );
}
