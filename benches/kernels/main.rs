//! Prints each compute kernel's registers, spills, scratch, workgroup memory and occupancy, as RADV
//! compiles it. `scripts/kernel-report` runs this on RADV's null device, which needs no GPU.

mod radv;
mod spirv;

use std::error::Error;
use std::process::ExitCode;

use flotsam::internals::device::{KernelStyle, Shaders};

use radv::Compiler;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Each column's heading, and RADV's name for its statistic.
const COLUMNS: [(&str, &str); 8] = [
    ("VGPRs", "VGPRs"),
    ("live VGPRs", "Pre-Sched VGPRs"),
    ("spilled VGPRs", "Spilled VGPRs"),
    ("spilled SGPRs", "Spilled SGPRs"),
    ("scratch B", "Scratch size"),
    ("workgroup B", "LDS size"),
    ("waves / SIMD", "Subgroups per SIMD"),
    ("instructions", "Instructions"),
];
/// The statistics that must be zero.
const FAULTS: [&str; 3] = ["Spilled VGPRs", "Spilled SGPRs", "Scratch size"];

fn main() -> ExitCode {
    let (flags, arguments): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    // `cargo bench` passes `--bench`. Under `cargo test`, do nothing.
    if !flags.iter().any(|flag| flag == "--bench") {
        return ExitCode::SUCCESS;
    }
    match report(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// An argument is a part of the kernels' names, or a `.wgsl` file that holds a complete module.
fn report(arguments: Vec<String>) -> Result<()> {
    let (files, filters): (Vec<_>, Vec<_>) =
        arguments.into_iter().partition(|argument| argument.ends_with(".wgsl"));
    let is_wanted =
        |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
    let read = |file: &String| match std::fs::read_to_string(file) {
        Ok(text) => Ok((file.trim_end_matches(".wgsl").to_owned(), text)),
        Err(error) => Err(format!("{file}: {error}").into()),
    };
    let modules = if files.is_empty() {
        built_in()
    } else {
        files.iter().map(read).collect::<Result<_>>()?
    };

    let compiler = Compiler::new()?;
    println!("{}\n", compiler.name);
    println!("{:<60}{}", "kernel", COLUMNS.map(|(heading, _)| format!("  {heading}")).concat());
    let (mut count, mut faulty) = (0, Vec::new());
    for (file, text) in modules {
        for kernel in spirv::kernels(&file, &text, is_wanted)? {
            let statistics = compiler
                .statistics(&kernel)
                .map_err(|error| format!("{}: {error}", kernel.name))?;
            let mut row = format!("{:<60}", kernel.name);
            for (heading, key) in COLUMNS {
                let value = statistics.get(key).ok_or(format!("the driver reports no `{key}`"))?;
                row += &format!("  {value:>0$}", heading.len());
            }
            println!("{row}");
            count += 1;
            if FAULTS.iter().any(|&key| statistics[key] > 0) {
                faulty.push(kernel.name);
            }
        }
    }
    if count == 0 {
        return Err(format!("no kernel has `{}` in its name", filters.join("` or `")).into());
    } else if !faulty.is_empty() {
        return Err(format!("these kernels spill or use scratch: {}", faulty.join(", ")).into());
    }
    println!("\nNone of these {count} kernels spills or uses scratch.");
    Ok(())
}

/// The name and the WGSL of every file with entry points, in the form that hardware gets.
fn built_in() -> Vec<(String, String)> {
    let simulation = Shaders::new(KernelStyle::Tiled);
    let renderer = flotsam::internals::render::shaders();
    let compose = |file: &str| {
        let shaders = if file.starts_with("render/") { &renderer } else { &simulation };
        (file.to_owned(), shaders.compose(file))
    };
    // Only software adapters run the serial scan and sort.
    simulation.roots().filter(|file| !file.ends_with("_serial")).map(compose).collect()
}
