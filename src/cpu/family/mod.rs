pub mod carry;
pub mod follow;
