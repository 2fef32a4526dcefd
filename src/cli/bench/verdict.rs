//! A short `compare`, because the times of a GPU that computes wrong results mean nothing.

use crate::backend::device::Context;
use crate::cli::interrupt::Interrupt;
use crate::compare::{Difference, runs};
use crate::{Result, Scene, SceneOptions};

/// Each scene, with its steps. Between them they have boxes, round shapes, water and joints.
pub const SCENES: [(&str, u64); 4] = [("stacks", 4), ("pile", 25), ("crates", 25), ("chains", 4)];
const BODIES: u64 = 100;
/// Long steps of one substep bring falling bodies into contact with few passes to check.
const OVERRIDES: [&str; 2] = ["world.timestep=0.033", "world.substeps=1"];

/// A scene in which the GPU and the CPU reference disagree.
pub struct Disagreement {
    /// The command line that shows it in full.
    pub command: String,
    pub problem: String,
}

/// Compares each of the scenes, and stops at the first that fails. An interrupt leaves no verdict.
pub fn compare(context: &Context, interrupt: &Interrupt) -> Option<Result<(), Disagreement>> {
    for (name, steps) in SCENES {
        if interrupt.is_requested() {
            return None;
        }
        let checked = problem_in(name, steps, context);
        if let Some(problem) = checked.unwrap_or_else(|error| Some(error.to_string())) {
            let overrides = OVERRIDES.join(" --set ");
            let command = format!(
                "flotsam compare {name} --bodies {BODIES} --steps {steps} --set {overrides}"
            );
            return Some(Err(Disagreement { command, problem }));
        }
    }
    Some(Ok(()))
}

fn problem_in(name: &str, steps: u64, context: &Context) -> Result<Option<String>> {
    let options =
        OVERRIDES.into_iter().fold(SceneOptions::default().bodies(BODIES), SceneOptions::set);
    let report = runs::run_on(&Scene::open(name, &options)?, context, steps, || ())?;
    Ok(match &report.difference {
        Some(Difference { step, pass, detail, .. }) => {
            Some(format!("step {step}, pass {pass}: {detail}"))
        }
        None if report.passed() => None,
        None => Some("the checked run and the GPU's free run end on different hashes".into()),
    })
}
