//! The command line. It is not part of the library's interface.

mod adapters;
mod answers;
mod check;
mod compare;
mod failure;
mod interrupt;
mod memory;
mod options;
mod output;
mod pictures;
mod profile;
mod run;
mod scenes;
mod trace;
#[cfg(feature = "viewer")]
mod view;
mod views;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// A GPU rigid-body simulator with stiff stacks, buoyancy and a CPU reference
#[derive(Parser)]
#[command(name = "flotsam", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object and nothing else
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Simulate a scene without a window, and print a summary
    Run(run::Arguments),
    /// Open the debug window
    #[cfg(feature = "viewer")]
    View(view::Arguments),
    /// Check the GPU against the CPU reference, pass by pass
    Compare(options::Simulation),
    /// Show the time of each pass and the memory of each buffer
    Profile(profile::Arguments),
    /// Validate a scene without running it
    Check(options::Simulation),
    /// List the built-in scenes
    Scenes,
    /// List the usable GPU adapters
    Adapters,
    /// Print a script that completes commands and flags in a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let Arguments { command, json } = Arguments::parse();
    let outcome = match &command {
        Command::Run(arguments) => run::execute(arguments),
        #[cfg(feature = "viewer")]
        Command::View(arguments) => view::execute(arguments),
        Command::Compare(simulation) => compare::execute(simulation),
        Command::Profile(arguments) => profile::execute(arguments),
        Command::Check(simulation) => check::execute(simulation),
        Command::Scenes => Ok(scenes::execute()),
        Command::Adapters => Ok(adapters::execute()),
        &Command::Completions { shell } => Ok(completions(shell)),
    };
    outcome.and_then(|output| output.print(json)).unwrap_or_else(|failure| {
        output::note(format_args!("error: {failure}"));
        failure.exit_code()
    })
}

fn completions(shell: clap_complete::Shell) -> output::Output {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "flotsam", &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    output::Output::new(vec![script.clone()], serde_json::json!({ "script": script }))
}
