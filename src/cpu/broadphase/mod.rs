pub mod bounds;
pub mod commit;
mod grid;
pub mod incidence;
pub mod pad;
pub mod search;
pub mod sort;
pub mod strips;
pub mod sweep;
