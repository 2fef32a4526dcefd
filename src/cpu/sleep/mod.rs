pub mod islands;
mod pull;
pub mod rouse;
pub mod wake;
