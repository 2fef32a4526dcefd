//! Every behaviour runs on both backends, and is checked against an independent answer.

mod action_set;
mod actions;
mod arrays;
#[cfg(feature = "cli")]
mod batch_commands;
mod batches;
#[cfg(feature = "cli")]
mod bench;
mod broadphase;
mod budget;
mod ccd;
mod characters;
#[cfg(feature = "cli")]
mod cli;
#[cfg(all(feature = "cli", unix))]
mod cli_safety;
mod compare;
mod contact;
mod cylinders;
mod determinism;
mod editing;
mod effort;
mod error_parts;
mod events;
#[cfg(feature = "cli")]
mod exports;
mod failure_modes;
mod forces;
mod forecast;
mod fused_islands;
mod fuzz;
mod getters;
mod gltf_scenes;
mod handles;
mod hulls;
mod impacts;
mod joints;
mod kinematics;
mod loose;
mod marine;
mod measures;
mod mesh_files;
mod meshes;
mod moorings;
mod motion;
mod moving_supports;
mod narrowphase;
mod pass_table;
#[cfg(feature = "cli")]
mod pictures;
mod planets;
mod planted_faults;
mod pools_and_air;
mod prescribed_motion;
mod profile_counts;
mod queries;
mod random_worlds;
mod read_back;
mod real_hulls;
mod reports;
mod requests;
mod resets;
mod scene_errors;
mod scene_generator;
mod scene_six_axis;
mod scenes;
mod sea_states;
mod setters;
mod shaders;
mod six_axis;
mod skipped_sleepers;
mod sleep;
mod snapshots;
mod solids;
mod spin;
mod stacking;
mod structures;
#[cfg(feature = "cli")]
mod studies;
mod support;
mod vehicles;
mod warnings;
mod water;
mod water_pictures;
mod waves;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod window;
