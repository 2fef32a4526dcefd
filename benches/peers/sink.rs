//! Measures what stiffness costs: the sink of a stack against the time per step, at rising effort.

use std::path::Path;

use flotsam::internals::bench::{SAMPLE_COUNT, SAMPLE_STEPS, Samples};
use flotsam::internals::plot::{self, Chart};
use flotsam::{Scene, SceneOptions};

use crate::Fallible;
use crate::accuracy::Accuracy;
use crate::engines::Engine;
use crate::model::Model;
use crate::simulator::Simulator;

/// Each case's title, its built-in scene, and the overrides that make it.
const CASES: [(&str, &str, &[&str]); 2] = [
    ("tower of 50", "tower", &["body.cube.repeat.grid=[1,50,1]"]),
    ("pyramid of base 100", "great_pyramid", &[]),
];
/// Flotsam's fixed numbers of iterations, in each of its four substeps.
const SWEEPS: [u32; 5] = [2, 4, 8, 16, 32];
/// The other engines' substeps.
const SUBSTEPS: [u32; 6] = [2, 4, 8, 16, 32, 64];
/// The steps in which a stack settles, before it is timed.
const SETTLING_STEPS: u32 = 120;

/// Prints a table, and writes `sink.svg` into the folder `out`.
pub fn run(engines: &[Engine], out: &Path) -> Fallible<()> {
    println!("| scene | engine | effort | ms / step | sink, mm |");
    println!("| --- | --- | --- | ---: | ---: |");
    let mut charts = Vec::new();
    for (title, name, overrides) in CASES {
        let open = |more: &[&str]| {
            let all =
                ["world.sleep=false", "world.quality=default"].iter().chain(overrides).chain(more);
            Scene::open(name, &all.copied().fold(SceneOptions::default(), SceneOptions::set))
        };
        let scene = open(&[])?;
        let model = Model::new(&scene)?;
        let mut chart = Chart::new(title, "ms per step", "sink, mm");
        let mut add = |line: &str, effort: &str, simulator: &mut dyn Simulator| -> Fallible<()> {
            let (ms, sink) = measure(simulator, &model)?;
            println!("| {title} | {line} | {effort} | {ms:.3} | {sink:.1} |");
            chart.add(line, (ms, sink));
            Ok(())
        };
        for engine in engines {
            let line = engine.name();
            if !engine.is_flotsam() {
                for substeps in SUBSTEPS {
                    let mut peer = engine.start(&scene, &model, Some(substeps))?;
                    add(&line, &format!("{substeps} substeps"), &mut *peer)?;
                }
                continue;
            }
            for sweeps in SWEEPS {
                let scene = open(&[&format!("world.sweeps={sweeps}")])?;
                add(&line, &format!("{sweeps} sweeps"), &mut *engine.start(&scene, &model, None)?)?;
            }
            add(
                &format!("{line}, default"),
                "adaptive",
                &mut *engine.start(&scene, &model, None)?,
            )?;
        }
        charts.push(chart);
    }
    Ok(std::fs::write(out.join("sink.svg"), plot::svg(&charts)?)?)
}

/// The median time of a step in ms, and the farthest that any body has moved down in mm.
fn measure(simulator: &mut dyn Simulator, model: &Model) -> Fallible<(f64, f64)> {
    simulator.advance(SETTLING_STEPS)?;
    let mut samples = Samples::default();
    for span in 0..SAMPLE_COUNT {
        samples.time(span, SAMPLE_STEPS, |steps| simulator.advance(steps))?;
    }
    Ok((samples.median(), Accuracy::of(model, &simulator.poses()?)?.sink_mm.into()))
}
