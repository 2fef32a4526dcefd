mod listening;
pub mod part;
pub mod report;
