//! Flotsam simulates rigid bodies on the GPU, and checks itself against a CPU reference.
//!
//! ```
//! use flotsam::{Backend, Body, Collider, Settings, World};
//!
//! let mut world = World::new(Settings::default(), Backend::Auto)?;
//! world.add(Body::fixed().collider(Collider::cuboid([100.0, 1.0, 100.0])))?;
//! let ball = world.add(Body::dynamic().at([0.0, 5.0, 0.0]).collider(Collider::sphere(0.5)))?;
//! for _ in 0..120 {
//!     world.step()?;
//! }
//! assert!((world.state(ball)?.position.y - 1.0).abs() < 0.01);
//! # Ok::<(), flotsam::Error>(())
//! ```
//!
//! Space is right-handed with Y up. Units are metres, kilograms, seconds and radians.
//!
//! Descriptions such as [`Body`] and [`Settings`] are made with builders, and read back with
//! getters. The getter of the builder `drag` is `get_drag`. Where a builder takes several values,
//! its getter returns them as a tuple, in the same order. Where a builder adds to a list, its
//! getter is plural, as in `get_colliders`. What a constructor or `at` takes is read by the name of
//! the argument, as in `get_radius` and `get_position`.

#![cfg_attr(feature = "internals", allow(missing_docs))]
// Some code is reached only from the command line or the viewer. Dead code is therefore checked with
// the default features, and without `internals`, which would make all of it reachable.
#![cfg_attr(not(feature = "viewer"), allow(dead_code, unused_imports))]

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
#[cfg(doctest)]
#[doc = include_str!("../docs/shapes.md")]
struct Shapes;
#[cfg(doctest)]
#[doc = include_str!("../docs/long-runs.md")]
struct LongRuns;
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Library;
#[cfg(doctest)]
#[doc = include_str!("../docs/bodies.md")]
struct Bodies;
#[cfg(doctest)]
#[doc = include_str!("../docs/compare.md")]
struct Compare;
#[cfg(doctest)]
#[doc = include_str!("../docs/from-unity.md")]
struct FromUnity;
#[cfg(doctest)]
#[doc = include_str!("../docs/joints.md")]
struct Joints;
#[cfg(doctest)]
#[doc = include_str!("../docs/motion.md")]
struct PrescribedMotion;
#[cfg(doctest)]
#[doc = include_str!("../docs/batches.md")]
struct Batches;

mod backend;
#[cfg(any(feature = "cli", feature = "internals"))]
mod bench;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod compare;
mod error;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
pub mod interop;
mod io;
mod model;
mod pipeline;
mod platform;
pub mod profile;
#[cfg(feature = "cli")]
mod render;
mod scene;
#[cfg(feature = "viewer")]
mod viewer;
mod world;

pub use backend::{Backend, BackendInfo};
pub use error::{Error, Invalid, Result};
pub use glam;
pub use model::{
    Air, Attractor, Axes, Body, BodyKind, BodyState, Character, Collider, CollisionDetection,
    Combine, ConstantForce, Controls, ConvexHull, Curve, Drive, Falloff, Floaters, ForceMode,
    Hydrodynamics, Interpolation, Joint, JointAxis, JointKind, JointLimits, MassProperties,
    Material, Motion, Motor, Pool, Pose, Quality, Settings, Shape, SlipCurve, Spectrum, Spring,
    TriangleMesh, Water, WaterModel, Wave, Wheel,
};
pub use pipeline::passes::PassGroup;
pub use scene::{Playback, Scene, SceneOptions};
pub use world::{
    Baseline, BodyHandle, BodyMut, CharacterState, ColliderHandle, Contact, ContactForce, Event,
    EventKind, Hit, JointHandle, JointState, Metrics, QueryFilter, Ray, Request, Selection,
    Snapshot, StateRequest, Summary, Warning, WarningKind, Wetness, WheelState, World,
};
