//! Parses the command line, and runs the command that it names.
//!
//! Doc comments on clap's types, here and in each command's file, are the text of `--help`.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use super::options::Simulation;
use super::output::{Output, note};
#[cfg(feature = "viewer")]
use super::view;
use super::{adapters, bench, check, compare, diff, profile, run, scenes, study};
use crate::backend::device::POLL_PANIC;

/// A GPU rigid-body simulator with stiff stacks, buoyancy and a CPU reference
#[derive(Parser)]
#[command(name = "flotsam", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print the result as one JSON object instead of text
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Simulate a scene without a window, and print a summary
    Run(Box<run::Arguments>),
    /// Run a scene with every combination of some values, into one table
    Study(study::Arguments),
    /// Compare two traces
    Diff(diff::Arguments),
    /// Open the debug window
    #[cfg(feature = "viewer")]
    View(view::Arguments),
    /// Check the GPU against the CPU reference, pass by pass
    Compare(compare::Arguments),
    /// Show the time of each pass and the memory of each buffer
    Profile(profile::Arguments),
    /// Time the stress scenes, and print a report on this machine as Markdown
    Bench(bench::Arguments),
    /// Validate a scene and estimate its memory, without running it
    Check(Simulation),
    /// List the built-in scenes, or print the file of one
    Scenes {
        /// The scene to print, as a start for your own
        name: Option<String>,
    },
    /// List the usable GPU adapters
    Adapters,
    /// Print a shell completion script
    Completions {
        /// The shell to write the script for
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the process was started with, and returns its exit code.
pub fn main() -> ExitCode {
    main_with(std::env::args_os()).into()
}

/// The same for other arguments, of which the first is the program's name. It still owns the
/// process: it installs signal handlers, and exits after `--help` or a usage error.
pub fn main_with(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let Arguments { command, json } = Arguments::parse_from(arguments);
    silence_device_loss_panics();
    let outcome = match &command {
        Command::Run(arguments) => run::execute(arguments),
        Command::Study(arguments) => study::execute(arguments),
        Command::Diff(arguments) => diff::execute(arguments),
        #[cfg(feature = "viewer")]
        Command::View(arguments) => view::execute(arguments),
        Command::Compare(arguments) => compare::execute(arguments),
        Command::Profile(arguments) => profile::execute(arguments),
        Command::Bench(arguments) => bench::execute(arguments),
        Command::Check(simulation) => check::execute(simulation),
        Command::Scenes { name: None } => Ok(scenes::list()),
        Command::Scenes { name: Some(name) } => scenes::file_of(name),
        Command::Adapters => Ok(adapters::execute()),
        &Command::Completions { shell } => Ok(completions(shell)),
    };
    let is_stdout_taken = match &command {
        Command::Run(arguments) => arguments.writes_to_stdout(),
        Command::Study(arguments) => arguments.writes_to_stdout(),
        _ => false,
    };
    outcome.and_then(|output| output.print(json, is_stdout_taken)).unwrap_or_else(|failure| {
        if failure.is_closed_stdout() {
            return 0;
        }
        note(format_args!("error: {failure}"));
        failure.exit_code()
    })
}

/// The library turns wgpu's panic at a lost device into an error, which is printed in its place.
fn silence_device_loss_panics() {
    let print_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.payload_as_str().is_some_and(|message| message.starts_with(POLL_PANIC)) {
            print_panic(panic);
        }
    }));
}

fn completions(shell: clap_complete::Shell) -> Output {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "flotsam", &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    Output::new(vec![script.clone()], serde_json::json!({ "script": script }))
}
