pub mod cast;
pub mod cells;
pub mod gap;
pub mod pieces;
pub mod ray;
pub mod solid;
pub mod support;
pub mod walk;
