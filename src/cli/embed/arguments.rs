//! Parses a command's arguments without ending the process.

use clap::{Args, Command};

use crate::cli::failure::Failure;

/// `arguments` follow the command's name. An error is clap's message without its usage lines.
pub fn parse<T: Args>(arguments: &[String]) -> Result<T, Failure> {
    let command = Command::new("flotsam").no_binary_name(true).disable_help_flag(true);
    let matches = T::augment_args(command).try_get_matches_from(arguments);
    matches.and_then(|matches| T::from_arg_matches(&matches)).map_err(|error| {
        let message = error.to_string();
        let cause = message.split("\n\n").filter(|part| {
            !(part.starts_with("Usage:")
                || part.starts_with("For more")
                || part.contains("use '-- "))
        });
        Failure::Usage(Vec::from_iter(cause).join("\n").trim_start_matches("error: ").trim().into())
    })
}
