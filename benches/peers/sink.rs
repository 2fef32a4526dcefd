//! Measures what stiffness costs: the sink of a stack against the time per step, at rising effort.

use std::path::Path;
use std::time::Instant;

use flotsam::internals::plot::{self, Chart};
use flotsam::{Backend, Scene, SceneOptions};

use crate::engines::{Flotsam, Simulator};
use crate::rapier::Rapier;
use crate::{Fallible, ROUNDS};

/// Each case's title, its built-in scene, and the overrides that make it.
const CASES: [(&str, &str, &[&str]); 2] = [
    ("tower of 50", "tower", &["body.cube.repeat.grid=[1,50,1]"]),
    ("pyramid of base 100", "great_pyramid", &[]),
];
/// Flotsam's fixed numbers of iterations, in each of its four substeps.
const SWEEPS: [u32; 5] = [2, 4, 8, 16, 32];
const RAPIER_SUBSTEPS: [usize; 6] = [2, 4, 8, 16, 32, 64];
/// The steps in which a stack settles, and those of each timing sample after that.
const SETTLING_STEPS: u32 = 120;
const SAMPLE_STEPS: u32 = 8;

/// Prints a table, and writes `sink.svg` into the folder `out`.
pub fn run(engines: &[String], out: &Path) -> Fallible<()> {
    println!("| scene | engine | effort | ms / step | sink, mm |");
    println!("| --- | --- | --- | ---: | ---: |");
    let mut charts = Vec::new();
    for (title, name, overrides) in CASES {
        let open = |more: &[&str]| {
            let all =
                ["world.sleep=false", "world.quality=default"].iter().chain(overrides).chain(more);
            Scene::open(name, &all.copied().fold(SceneOptions::default(), SceneOptions::set))
        };
        let mut chart = Chart::new(title, "ms per step", "sink, mm");
        let mut add = |line: &str, effort: &str, simulator: &mut dyn Simulator| -> Fallible<()> {
            let (ms, sink) = measure(simulator)?;
            println!("| {title} | {line} | {effort} | {ms:.3} | {sink:.1} |");
            chart.add(line, (ms, sink));
            Ok(())
        };
        for engine in engines {
            if engine == "rapier" {
                for substeps in RAPIER_SUBSTEPS {
                    let mut rapier = Rapier::new(&open(&[])?)?.with_substeps(substeps);
                    add(engine, &format!("{substeps} substeps"), &mut rapier)?;
                }
                continue;
            }
            let backend = || if engine == "gpu" { Backend::Gpu } else { Backend::Cpu };
            for sweeps in SWEEPS {
                let scene = open(&[&format!("world.sweeps={sweeps}")])?;
                add(engine, &format!("{sweeps} sweeps"), &mut Flotsam::new(&scene, backend())?)?;
            }
            add(
                &format!("{engine}, default"),
                "adaptive",
                &mut Flotsam::new(&open(&[])?, backend())?,
            )?;
        }
        charts.push(chart);
    }
    Ok(std::fs::write(out.join("sink.svg"), plot::svg(&charts)?)?)
}

/// The median time of a step in ms, and the furthest that any body has moved down in mm.
fn measure(simulator: &mut dyn Simulator) -> Fallible<(f64, f64)> {
    let start = simulator.positions()?;
    simulator.advance(SETTLING_STEPS)?;
    let mut samples = Vec::new();
    for _ in 0..ROUNDS {
        let clock = Instant::now();
        simulator.advance(SAMPLE_STEPS)?;
        samples.push(clock.elapsed().as_secs_f64() * 1e3 / f64::from(SAMPLE_STEPS));
    }
    samples.sort_by(f64::total_cmp);
    let sinks = start.iter().zip(simulator.positions()?).map(|(start, end)| start.y - end.y);
    Ok((samples[ROUNDS / 2], 1e3 * f64::from(sinks.fold(0.0, f32::max))))
}
