//! Every behaviour runs on both backends, and is checked against an independent answer.

mod actions;
mod broadphase;
mod budget;
#[cfg(feature = "cli")]
mod cli;
mod compare;
mod contact;
mod determinism;
mod editing;
mod events;
mod forces;
mod kinematics;
mod motion;
mod narrowphase;
#[cfg(feature = "cli")]
mod pictures;
mod planets;
mod scenes;
mod shaders;
mod sleep;
mod stacking;
mod support;
mod water;
mod waves;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod window;
