pub mod accelerate;
mod displacement;
pub mod water;
