//! The descriptions of the sea, of pools and of air, and of how a body meets them.

mod air;
mod components;
mod floaters;
mod hydrodynamics;
mod pool;
mod sea;
mod spectrum;
mod waves;

pub use air::Air;
pub(crate) use components::Component;
pub use floaters::Floaters;
pub use hydrodynamics::Hydrodynamics;
pub use pool::Pool;
pub use sea::{Water, WaterModel};
pub use spectrum::Spectrum;
pub use waves::Wave;
