//! Every behaviour runs on both backends, and is checked against an independent answer.

mod broadphase;
mod budget;
#[cfg(feature = "cli")]
mod cli;
mod compare;
mod contact;
mod determinism;
mod editing;
mod motion;
mod narrowphase;
mod scenes;
mod shaders;
mod stacking;
mod support;
mod water;
