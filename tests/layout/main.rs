//! Imports in `src/` point one way: among the files, and among the modules of each folder.
//!
//! A file depends on the file that defines an item, whichever re-exports the path goes through.
//! A `mod` or `pub use` line is no dependency by itself, and neither are unit tests and doc links.

mod cycles;
mod modules;

use std::path::Path;

use modules::Crate;

#[test]
fn imports_have_no_cycles() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let source = Crate::load(&|name| std::fs::read_to_string(folder.join(name)).ok());
    let reports = cycles::reports(&source);
    assert!(reports.is_empty(), "\n{}\n", reports.join("\n\n"));
}

fn reports_on(files: &[(&str, &str)]) -> Vec<String> {
    let read = |name: &str| files.iter().find(|file| file.0 == name).map(|file| file.1.to_owned());
    cycles::reports(&Crate::load(&read))
}

#[test]
fn a_cycle_of_files_is_found_however_the_item_is_named() {
    for mention in [
        "use crate::b::B;",
        "use super::{Renamed as _};",
        "use crate::*; fn f(_: B) {}",
        "use crate::b::{self}; fn f(_: b::B) {}",
        "fn f() { use crate::B; }",
        "fn f() { vec![crate::Renamed::new()]; }",
        "macro_rules! m { () => { $crate::B } }",
        "mod inline { fn f(_: super::super::B) {} }",
    ] {
        let reports = reports_on(&[
            ("lib.rs", "mod a; mod b; pub use b::*; pub use b::B as Renamed;"),
            ("a.rs", &format!("pub struct A; {mention}")),
            ("b.rs", "use crate::a::A; records! { struct B {} }"),
        ]);
        let expected = "cycle among files: a.rs, b.rs\n  a.rs -> b.rs: B\n  b.rs -> a.rs: A";
        assert_eq!(reports, [expected], "{mention}");
    }
}

#[test]
fn a_module_and_its_child_can_form_a_cycle() {
    let reports = reports_on(&[
        ("lib.rs", "mod a;"),
        ("a/mod.rs", "mod run; pub use run::run; const N: u32 = 1; fn f() { run() }"),
        ("a/run.rs", "pub fn run() { 0..super::N; }"),
    ]);
    let edges = "  a/mod.rs -> a/run.rs: run\n  a/run.rs -> a/mod.rs: N";
    assert_eq!(reports, [format!("cycle among files: a/mod.rs, a/run.rs\n{edges}")]);
}

#[test]
fn a_folder_counts_as_one_among_its_siblings() {
    let reports = reports_on(&[
        ("lib.rs", "mod a; mod b;"),
        ("a/mod.rs", "pub mod high; pub mod low;"),
        ("a/high.rs", "use crate::b::B;"),
        ("a/low.rs", "constants! { LOW: u32 = 1; }"),
        ("b.rs", "use crate::a::low::*; pub struct B([u8; LOW]);"),
    ]);
    let edges = "  a/high.rs -> b.rs: B\n  b.rs -> a/low.rs: LOW";
    assert_eq!(reports, [format!("cycle among sibling modules: a, b\n{edges}")]);
}

#[test]
fn re_exports_unit_tests_and_doc_links_are_no_imports() {
    let reports = reports_on(&[
        ("lib.rs", "mod a; mod b; pub use a::A; pub struct Root;"),
        ("a.rs", "use crate::{Root, b::B}; pub struct A;"),
        (
            "b.rs",
            "pub use crate::a::*; /** See [`crate::A`]. */ pub struct B;
             #[cfg(test)] mod tests { use crate::A; }",
        ),
    ]);
    assert_eq!(reports, [""; 0]);
}
