pub mod accelerate;
mod displacement;
mod hull;
pub mod orient;
pub mod water;
pub mod waves;
