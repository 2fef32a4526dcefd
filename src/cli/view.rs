//! `flotsam view`: opens the debug window, and prints the camera when the window closes.

use clap::Args;
use glam::{UVec2, Vec3};
use serde_json::json;

use super::failure::Failure;
use super::options::Simulation;
use super::output::{Outcome, Output, backend_id, json_number};
use super::view_options::ViewOptions;
use crate::Backend;
use crate::render::{Layer, view_name};
use crate::viewer::{self, Engines, Options, Viewer};

const DEFAULT_WINDOW_SIZE: UVec2 = UVec2::new(1280, 800);

#[derive(Args)]
#[command(mut_arg("steps", |steps| steps.help("Pause after this many steps")))]
pub struct Arguments {
    #[command(flatten)]
    simulation: Simulation,
    /// Start paused
    #[arg(long)]
    paused: bool,
    #[command(flatten)]
    views: ViewOptions,
}

pub fn execute(arguments: &Arguments) -> Outcome {
    Ok(report(&mut viewer::run(options(arguments)?)?))
}

pub fn options(Arguments { simulation, paused, views }: &Arguments) -> Result<Options, Failure> {
    let (scene, render_options) = (simulation.scene()?, views.render_options()?);
    let engines = match views.select_backend(simulation)?.backend()? {
        _ if render_options.needs_reference() => Some(Engines::Both),
        Backend::Auto => None,
        Backend::Cpu => Some(Engines::Cpu),
        Backend::Gpu | Backend::Adapter(_) => Some(Engines::Gpu),
    };
    Ok(Options {
        path: simulation.scene.clone(),
        scene_options: simulation.scene_options(),
        engines,
        adapter: simulation.adapter.clone().unwrap_or_default(),
        render_options,
        size: views.size.unwrap_or(DEFAULT_WINDOW_SIZE),
        paused: *paused,
        pause_at: simulation.requested_steps(&scene).map(|steps| scene.first_step() + steps),
        scene,
    })
}

/// The viewer's final state. The text is a `[camera]` table that can be pasted into a scene file.
pub fn report(viewer: &mut Viewer) -> Output {
    let vector = |v: Vec3| json!(v.to_array().map(json_number));
    let (position, target) = (vector(viewer.camera.eye()), vector(viewer.camera.target));
    let fov = viewer.camera.fov.to_degrees().round();
    let lines = vec![format!("[camera]\nposition = {position}\ntarget = {target}\nfov = {fov}")];
    let selected = viewer.selected.zip(viewer.selected_reading.as_ref()).map(
        |(body, reading)| json!({ "name": viewer.body_name(body), "position": vector(reading.state.position) }),
    );
    let layers = <Layer as clap::ValueEnum>::value_variants().iter();
    let shown: Vec<String> =
        layers.filter(|&&layer| viewer.render_options.shows(layer)).map(view_name).collect();
    let json = json!({
        "backend": backend_id(&viewer.session.world().backend()),
        "steps": viewer.session.world().steps(),
        "bodies": viewer.stats.world.bodies,
        "camera": { "position": position, "target": target, "fov": fov },
        "color": view_name(&viewer.render_options.coloring),
        "show": shown,
        "selected": selected,
    });
    Output::new(lines, json)
}
