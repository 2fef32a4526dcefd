//! `flotsam bench`: times scenes at several sizes, and reports on them and on the machine.

mod arguments;
mod baseline;
mod cases;
mod command;
mod json;
mod machine;
mod markdown;
mod measure;
mod report;
mod verdict;

pub use arguments::Arguments;
pub use command::execute;
