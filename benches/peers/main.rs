//! Benchmarks Flotsam's two backends against Rapier, for speed, memory and accuracy.
//!
//! The engines run the same scenes on the same cores, and alternate within one run so that noise
//! affects them alike. The results are printed as a Markdown table, and saved as JSON and a plot.

mod engines;
mod joints;
mod rapier;
mod sink;

use std::alloc::System;
use std::error::Error;
use std::path::PathBuf;
use std::time::Instant;

use cap::Cap;
use clap::Parser;
use flotsam::glam::{Vec3, Vec3Swizzles};
use flotsam::internals::plot;
use flotsam::{Backend, Scene, SceneOptions};
use serde::Serialize;

use crate::engines::{Flotsam, Simulator};
use crate::rapier::Rapier;

/// Counts the heap, which is how Rapier's memory is measured.
#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

/// Each scene, with the number of warm-up steps that its contacts take to form.
const SCENES: [(&str, u32); 9] = [
    ("stacks", 30),
    ("pyramid", 30),
    ("pile", 150),
    ("crates", 90),
    ("planet", 150),
    ("terrain", 120),
    ("rocks", 150),
    ("ragdolls", 90),
    ("chains", 90),
];
const RAGDOLL_PARTS: usize = 11;
/// The number of timing samples for each engine and case.
const ROUNDS: usize = 9;

type Fallible<T> = Result<T, Box<dyn Error>>;

#[derive(Parser)]
struct Arguments {
    /// What to run, each as SCENE:BODIES
    #[arg(default_values = ["stacks:10000", "pyramid:10000", "pile:10000", "crates:10000", "planet:10000", "terrain:10000", "rocks:5000", "ragdolls:12000", "chains:10000", "stacks:100000", "crates:100000"])]
    cases: Vec<String>,
    #[arg(long, value_delimiter = ',', default_value = "gpu,cpu,rapier", value_parser = ["gpu", "cpu", "rapier"])]
    engines: Vec<String>,
    /// The number of steps in each timing sample
    #[arg(long, default_value = "8", value_parser = clap::value_parser!(u32).range(1..))]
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

/// The results of one engine on one case.
#[derive(Serialize)]
struct Row {
    scene: String,
    bodies: usize,
    engine: String,
    device: String,
    /// The median of the samples.
    ms_per_step: f64,
    ratio_to_rapier: Option<f64>,
    bytes_per_body: u64,
    /// The furthest that any body has moved down from its start.
    sink_mm: f32,
    /// The furthest that any body has moved horizontally from its start.
    drift_mm: f32,
    penetration_mm: f32,
    /// The largest distance between the two anchors of a joint.
    stretch_mm: f32,
}

/// One engine while it is being measured on a case.
struct EngineRun {
    name: String,
    simulator: Box<dyn Simulator>,
    /// The dynamic bodies' positions before the first step.
    start: Vec<Vec3>,
    /// The heap bytes that loading the scene and warming up have allocated.
    heap: u64,
    /// The milliseconds per step in each round.
    samples: Vec<f64>,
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
    println!(
        "| scene | bodies | engine | ms / step | × Rapier | bytes / body | sink, mm | drift, mm | penetration, mm | joint stretch, mm |"
    );
    println!("| --- | ---: | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |");
    let mut rows = Vec::new();
    for case in &arguments.cases {
        rows.extend(run_case(case, &arguments)?.into_iter().inspect(print));
    }
    let mut devices: Vec<String> =
        rows.iter().map(|row| format!("- {}: {}", row.engine, row.device)).collect();
    devices.sort();
    devices.dedup();
    println!("\n{}", devices.join("\n"));

    std::fs::write(arguments.out.join("peers.json"), serde_json::to_string_pretty(&rows)?)?;
    let mut chart = plot::Chart::new("time per step", "bodies", "ms per step");
    for row in &rows {
        chart.add(&format!("{}, {}", row.scene, row.engine), (row.bodies as f64, row.ms_per_step));
    }
    Ok(std::fs::write(arguments.out.join("peers.svg"), plot::svg(&[chart])?)?)
}

/// Measures every selected engine on one `SCENE:BODIES` case.
fn run_case(case: &str, arguments: &Arguments) -> Fallible<Vec<Row>> {
    let (name, bodies) = case.split_once(':').ok_or("a case is SCENE:BODIES")?;
    let &(_, warm_up_steps) = SCENES
        .iter()
        .find(|scene| scene.0 == name)
        .ok_or(format!("`{name}` is no stress scene"))?;
    let mut options = SceneOptions::default().bodies(bodies.parse()?).set("world.sleep=false");
    if name == "ragdolls" {
        // Make the ragdolls dynamic from the start, because Rapier does not run the scene's
        // actions.
        let make_dynamic = (1..=RAGDOLL_PARTS).map(|part| format!("body.{part}.kind=dynamic"));
        options = make_dynamic.fold(options.set("action=[]"), SceneOptions::set);
    }
    let scene = Scene::open(name, &options)?;
    let mut runs = Vec::new();
    for engine in &arguments.engines {
        match start_engine(engine, &scene, warm_up_steps) {
            Ok(run) => runs.push(run),
            Err(error) => eprintln!("{case} is left out on {engine}: {error}"),
        }
    }
    for _ in 0..ROUNDS {
        for run in &mut runs {
            let start_time = Instant::now();
            run.simulator.advance(arguments.steps)?;
            run.samples.push(start_time.elapsed().as_secs_f64() * 1e3 / f64::from(arguments.steps));
        }
    }
    let mut rows =
        runs.into_iter().map(|run| summarize(name, run)).collect::<Fallible<Vec<Row>>>()?;
    let rapier = rows.iter().find(|row| row.engine == "rapier").map(|row| row.ms_per_step);
    for row in &mut rows {
        row.ratio_to_rapier = rapier.map(|rapier_ms| row.ms_per_step / rapier_ms);
    }
    Ok(rows)
}

/// Loads the scene in one engine, and runs its warm-up steps.
fn start_engine(engine: &str, scene: &Scene, warm_up_steps: u32) -> Fallible<EngineRun> {
    let before = HEAP.allocated();
    let mut simulator: Box<dyn Simulator> = match engine {
        "gpu" => Box::new(Flotsam::new(scene, Backend::Gpu)?),
        "cpu" => Box::new(Flotsam::new(scene, Backend::Cpu)?),
        _ => Box::new(Rapier::new(scene)?),
    };
    let start = simulator.positions()?;
    simulator.advance(warm_up_steps)?;
    let heap = HEAP.allocated().saturating_sub(before) as u64;
    Ok(EngineRun { name: engine.to_owned(), simulator, start, heap, samples: Vec::new() })
}

/// Reduces an engine's samples and final state to a table row.
fn summarize(
    scene: &str,
    EngineRun { name, mut simulator, start, heap, mut samples }: EngineRun,
) -> Fallible<Row> {
    samples.sort_by(f64::total_cmp);
    let displacements: Vec<Vec3> =
        simulator.positions()?.iter().zip(&start).map(|(end, start)| end - start).collect();
    let max_mm =
        |measure: fn(&Vec3) -> f32| 1e3 * displacements.iter().map(measure).fold(0.0, f32::max);
    Ok(Row {
        scene: scene.to_owned(),
        bodies: start.len(),
        engine: name,
        device: simulator.device(),
        ms_per_step: samples[ROUNDS / 2],
        ratio_to_rapier: None,
        bytes_per_body: simulator.buffer_bytes()?.unwrap_or(heap) / start.len() as u64,
        sink_mm: max_mm(|displacement| -displacement.y),
        drift_mm: max_mm(|displacement| displacement.xz().length()),
        penetration_mm: 1e3 * simulator.penetration()?,
        stretch_mm: 1e3 * simulator.stretch()?,
    })
}

fn print(row: &Row) {
    let Row {
        scene,
        bodies,
        engine,
        ms_per_step,
        bytes_per_body,
        sink_mm,
        drift_mm,
        penetration_mm,
        stretch_mm,
        ..
    } = row;
    let ratio = row.ratio_to_rapier.map_or(String::new(), |ratio| format!("{ratio:.2}"));
    println!(
        "| {scene} | {bodies} | {engine} | {ms_per_step:.1} | {ratio} | {bytes_per_body} | {sink_mm:.1} | {drift_mm:.1} | {penetration_mm:.1} | {stretch_mm:.1} |"
    );
}
