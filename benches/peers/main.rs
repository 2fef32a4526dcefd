//! Benchmarks Flotsam's two backends against Rapier, Box3D and, with the feature `jolt`, Jolt, for
//! speed, memory and accuracy.
//!
//! The engines run the same scenes on the same cores, and alternate within one run so that noise
//! affects them alike. The results are printed as Markdown tables, and saved as JSON and a plot.

mod accuracy;
mod box3d;
mod case;
mod engines;
mod forces;
#[cfg(feature = "jolt")]
mod jolt;
mod model;
mod rapier;
mod simulator;
mod sink;
mod table;

use std::alloc::System;
use std::error::Error;
use std::path::{Path, PathBuf};

use cap::Cap;
use clap::{Parser, ValueEnum};
use flotsam::internals::bench::SAMPLE_STEPS;
use flotsam::internals::plot;

use crate::case::{Case, DEFAULT_CASES};
use crate::engines::Engine;
use crate::table::Row;

/// Counts the heap, which is how Rapier's memory is measured.
#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

type Fallible<T> = Result<T, Box<dyn Error>>;

#[derive(Parser)]
struct Arguments {
    /// What to run, each as SCENE:BODIES, or as SCENE for its own size
    #[arg(default_values = DEFAULT_CASES)]
    cases: Vec<Case>,
    #[arg(long, value_delimiter = ',', default_values_t = Engine::value_variants().to_vec(), value_enum)]
    engines: Vec<Engine>,
    /// Where Flotsam gives an island extra iterations, also run it with each of these fixed numbers
    #[arg(long, value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..=128))]
    sweeps: Vec<u32>,
    /// The number of steps in each timing sample
    #[arg(long, default_value_t = SAMPLE_STEPS, value_parser = clap::value_parser!(u32).range(1..))]
    steps: u32,
    /// In place of the cases, plot the sink of two stacks against the time per step
    #[arg(long)]
    sink: bool,
    /// The folder for the JSON and the plots. Cargo runs a benchmark in its package's folder
    #[arg(long, default_value = "../../target/peers")]
    out: PathBuf,
    /// Cargo passes this. Without it, as under `cargo test`, nothing is run.
    #[arg(long)]
    bench: bool,
}

fn main() -> Fallible<()> {
    let arguments = Arguments::parse();
    if !arguments.bench {
        return Ok(());
    }
    if cfg!(all(target_arch = "x86_64", not(target_feature = "avx2"))) {
        eprintln!("This build has no AVX2, which is unfair to Rapier. Use `cargo bench-native`.");
    }
    std::fs::create_dir_all(&arguments.out)?;
    if arguments.sink {
        return sink::run(&arguments.engines, &arguments.out);
    }
    println!("{}", table::HEADER);
    let mut cases = Vec::new();
    for case in &arguments.cases {
        let rows = case.run(&arguments.engines, &arguments.sweeps, arguments.steps)?;
        rows.iter().for_each(Row::print);
        cases.push(rows);
        // A long run that is cut short keeps what it has measured.
        save(&Vec::from_iter(cases.iter().flatten()), &arguments.out)?;
    }
    table::print_summary(&cases);
    Ok(())
}

fn save(rows: &[&Row], folder: &Path) -> Fallible<()> {
    std::fs::write(folder.join("peers.json"), serde_json::to_string_pretty(rows)?)?;
    let mut chart = plot::Chart::of_step_times("time per step");
    for row in rows {
        chart.add(&format!("{}, {}", row.scene, row.label()), (row.bodies as f64, row.ms_per_step));
    }
    Ok(std::fs::write(folder.join("peers.svg"), plot::svg(&[chart])?)?)
}
