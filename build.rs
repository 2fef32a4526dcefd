//! Lists the files under `shaders/`, so that a new shader is compiled into the crate by being there.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    let folder = |variable| env::var_os(variable).map(PathBuf::from).expect("Cargo sets it");
    let mut rows = Vec::new();
    list(&folder("CARGO_MANIFEST_DIR").join("shaders"), "", &mut rows)?;
    rows.sort();
    fs::write(folder("OUT_DIR").join("shader_files.rs"), format!("&[{}]", rows.concat()))
}

/// Adds a `("folder/name", text)` row for each WGSL file in `folder` and below it.
fn list(folder: &Path, prefix: &str, rows: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            list(&entry.path(), &format!("{name}/"), rows)?;
        } else if let Some(stem) = name.strip_suffix(".wgsl") {
            let path = format!("/shaders/{name}");
            rows.push(format!(
                "({stem:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),\n"
            ));
        }
    }
    Ok(())
}
