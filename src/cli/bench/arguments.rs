//! The options of `flotsam bench`.

use std::path::PathBuf;

use clap::Args;

use crate::bench::{SAMPLE_COUNT, SAMPLE_STEPS};
use crate::cli::options::{BackendName, parse_worlds};
use crate::model::limits::MAX_BODIES;

#[derive(Args)]
pub struct Arguments {
    /// Scene files, or names of built-in scenes [default: the stress scenes]
    #[arg(value_name = "SCENE")]
    pub scenes: Vec<PathBuf>,
    /// The sizes to time each scene at. A scene that cannot be resized runs once, at its own size
    #[arg(
        long,
        value_name = "N,…",
        value_delimiter = ',',
        default_value = "1000,10000",
        value_parser = clap::value_parser!(u64).range(1..=MAX_BODIES as u64),
        allow_negative_numbers = true
    )]
    pub bodies: Vec<u64>,
    /// Time a batch of this many worlds, each of that size
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_worlds, allow_negative_numbers = true)]
    pub worlds: usize,
    /// Where to run the simulation
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    pub backend: BackendName,
    /// Use the GPU adapter whose name contains this text (see `flotsam adapters`)
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
    /// Override a value in every scene, such as `world.quality=high`. Repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Run this many steps before timing [default: those that the scene's contacts take to form]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub skip: Option<u32>,
    /// How many steps to time
    #[arg(
        long,
        value_name = "N",
        default_value_t = SAMPLE_COUNT * SAMPLE_STEPS,
        value_parser = clap::value_parser!(u32).range(1..),
        allow_negative_numbers = true
    )]
    pub steps: u32,
    /// Show the change from a result that `bench --json` has printed
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Exit with 1 if a time is more than this fraction above the baseline's
    #[arg(
        long,
        value_name = "FRACTION",
        default_value = "0.1",
        requires = "baseline",
        value_parser = parse_tolerance,
        allow_negative_numbers = true
    )]
    pub tolerance: f64,
    /// Draw the time per step against the number of bodies, as an SVG file
    #[arg(long, value_name = "FILE")]
    pub plot: Option<PathBuf>,
    /// Reduce the metrics in every step, as `run --metrics` does
    #[arg(long)]
    pub metrics: bool,
    /// Leave out the short check of the GPU against the CPU reference
    #[arg(long)]
    pub no_compare: bool,
}

fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    let fraction = text.parse().ok().filter(|value: &f64| value.is_finite() && *value >= 0.0);
    fraction.ok_or("must be a fraction of 0 or more, such as 0.1 for 10%")
}
