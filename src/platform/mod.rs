//! What differs between an operating system and a browser. `native.rs` and `browser.rs` have the same
//! items, so the rest of the library needs no conditional compilation.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod native;
mod page;

#[cfg(target_family = "wasm")]
pub use browser::*;
#[cfg(not(target_family = "wasm"))]
pub use native::*;
pub use page::{Page, page};

/// How many threads the CPU backend has, in words. A browser gives it one.
pub fn describe_threads() -> String {
    match rayon::current_num_threads() {
        1 => "1 thread".to_owned(),
        count => format!("{count} threads"),
    }
}
