//! Every behaviour runs on both backends, and is checked against an independent answer.

mod actions;
mod broadphase;
mod budget;
mod characters;
#[cfg(feature = "cli")]
mod cli;
mod compare;
mod contact;
mod continuous;
mod determinism;
mod dice;
mod editing;
mod error_parts;
mod events;
mod forces;
mod fuzz;
mod getters;
mod gltf_scenes;
mod handles;
mod hard_states;
mod hulls;
mod joints;
mod kinematics;
mod mesh_files;
mod meshes;
mod motion;
mod narrowphase;
mod pass_table;
#[cfg(feature = "cli")]
mod pictures;
mod planets;
mod queries;
mod random_worlds;
mod read_back;
mod reports;
mod requests;
mod scenes;
mod setters;
mod shaders;
mod six_axis;
mod sleep;
mod snapshots;
mod solids;
mod stacking;
mod support;
mod vehicles;
mod water;
mod waves;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod window;
