//! Runs the binary.

use std::io::Write;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

pub fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_flotsam"));
    command.args(line.split_whitespace());
    command
}

/// The report of a command that must succeed.
pub fn json(command: &mut Command) -> Value {
    let output = command.arg("--json").output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

pub fn has_adapter() -> bool {
    static FOUND: LazyLock<bool> = LazyLock::new(|| {
        let is_found = json(&mut command("adapters"))["adapters"].get(0).is_some();
        if !is_found {
            leave_out("the released commands that need a GPU, as no adapter was found");
        }
        is_found
    });
    *FOUND
}

/// Says what is not tested on this machine, or fails if `FLOTSAM_REQUIRE_GPU` is set.
pub fn leave_out(what: &str) {
    assert!(std::env::var_os("FLOTSAM_REQUIRE_GPU").is_none(), "cannot test {what}");
    // This writes straight to the stream, as `eprintln!` is captured.
    _ = writeln!(std::io::stderr(), "\nLEFT OUT: {what}\n");
}

/// The lines of a frozen listing, without its comments and blank lines.
pub fn entries(listing: &str) -> impl Iterator<Item = &str> {
    listing.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}
