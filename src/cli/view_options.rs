//! The options that choose what is drawn. `view` and the pictures of `run` share them.

use clap::Args;
use glam::UVec2;

use super::failure::Failure;
use super::options::{BackendName, Simulation};
use crate::render::{Coloring, Layer, MAX_PICTURE_SIZE, RenderOptions, view_name};

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Views")]
pub struct ViewOptions {
    /// What to colour the bodies by [default: body]
    #[arg(long, value_enum, value_name = "BY", ignore_case = true)]
    color: Option<Coloring>,
    /// Turn these views on, such as `contacts,centers`
    #[arg(long, value_enum, value_name = "VIEWS", value_delimiter = ',', ignore_case = true)]
    show: Vec<Layer>,
    /// Turn these views off. On by default: bodies, shadows, grid, water, cutaway, triggers, wheels
    #[arg(
        long,
        value_enum,
        value_name = "VIEWS",
        value_delimiter = ',',
        ignore_case = true,
        hide_possible_values = true
    )]
    hide: Vec<Layer>,
    /// Also run the CPU reference, and show how the GPU differs. Short for `--color difference
    /// --show ghosts`
    #[arg(long)]
    compare: bool,
    /// The size of the picture or the window in pixels, such as 1280x720
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<UVec2>,
}

impl ViewOptions {
    /// The default drawing options, changed by these flags.
    pub fn render_options(&self) -> Result<RenderOptions, Failure> {
        if let Some(layer) = self.show.iter().find(|layer| self.hide.contains(layer)) {
            return Err(Failure::Usage(format!(
                "`{}` is in both --show and --hide",
                view_name(layer)
            )));
        }
        let render_options = self
            .color
            .into_iter()
            .fold(RenderOptions::default().comparing(self.compare), RenderOptions::colored);
        let render_options = self
            .show
            .iter()
            .fold(render_options, |render_options, &layer| render_options.with(layer, true));
        Ok(self
            .hide
            .iter()
            .fold(render_options, |render_options, &layer| render_options.with(layer, false)))
    }

    /// A copy of `simulation`, switched to the GPU if a view compares it with the CPU reference.
    pub fn select_backend(&self, simulation: &Simulation) -> Result<Simulation, Failure> {
        let backend = match (self.render_options()?.needs_reference(), simulation.backend) {
            (true, BackendName::Cpu) => {
                return Err(Failure::Usage(
                    "the views `ghosts` and `difference` run both backends, and cannot be used \
                     with --backend cpu"
                        .into(),
                ));
            }
            (true, _) => BackendName::Gpu,
            (false, backend) => backend,
        };
        let mut simulation = simulation.clone();
        simulation.backend = backend;
        Ok(simulation)
    }
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let sides = text.split_once(['x', 'X']).map(|(x, y)| (x.parse(), y.parse()));
    match sides {
        Some((Ok(x @ 16..=MAX_PICTURE_SIZE), Ok(y @ 16..=MAX_PICTURE_SIZE))) => {
            Ok(UVec2::new(x, y))
        }
        Some((Ok(_), Ok(_))) => Err(format!("the limits for a side are 16 and {MAX_PICTURE_SIZE}")),
        _ => Err("must be a width and a height, as in 1280x720".into()),
    }
}
