pub mod arrest;
pub mod impact;
pub mod leeway;
