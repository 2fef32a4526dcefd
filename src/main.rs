//! The `flotsam` command.

fn main() -> std::process::ExitCode {
    flotsam::cli::main()
}
