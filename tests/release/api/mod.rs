//! The public interface of release 0.1.0, as code that must keep compiling.
//!
//! Each listed signature becomes a function that passes its arguments on to the real one. An
//! `impl Trait` argument stays generic there, which holds every type that a user could pass.

/// The receiver is the argument `this`. The lifetimes `'a` and `'w` need no declaration.
macro_rules! signatures {
    ($($owner:ident {
        $(fn $name:ident($($argument:ident: $type:ty),*) $(-> $output:ty)?;)*
    })*) => {
        $($(const _: () = {
            #[allow(dead_code, clippy::extra_unused_lifetimes)]
            fn $name<'a, 'w>($($argument: $type),*) $(-> $output)? {
                $owner::$name($($argument),*)
            }
        };)*)*
    };
}

/// The same for `const fn`s.
macro_rules! const_signatures {
    ($($owner:ident { $(fn $name:ident($($argument:ident: $type:ty),*) -> $output:ty;)* })*) => {
        $($(const _: () = {
            #[allow(dead_code)]
            const fn $name($($argument: $type),*) -> $output {
                $owner::$name($($argument),*)
            }
        };)*)*
    };
}

macro_rules! fields {
    ($($owner:ident { $($field:ident: $type:ty),* $(,)? })*) => {
        $($(const _: fn($owner) -> $type = |value| value.$field;)*)*
    };
}

/// Each variant can be built and matched.
macro_rules! variants {
    ($($owner:ident { $($variant:ident $(($payload:ty))?),* $(,)? })*) => {
        $($(
            const _: $(fn($payload) ->)? $owner = $owner::$variant;
            const _: fn($owner) -> bool = |value| matches!(value, $owner::$variant { .. });
        )*)*
    };
}

macro_rules! constants {
    ($($owner:ident { $($name:ident),* })*) => {
        $($(const _: $owner = $owner::$name;)*)*
    };
}

macro_rules! implements {
    ($([$($bounds:tt)*] for $($type:ty),*;)*) => {
        $(const _: () = {
            const fn check<T: $($bounds)*>() {}
            $(check::<$type>();)*
        };)*
    };
}

mod model;
mod types;
mod world;

use flotsam::interop::{self, SharedDevice, wgpu};
use flotsam::{BodyHandle, ColliderHandle, Combine, JointHandle, Result, Settings, World, glam};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

signatures! {
    interop {
        fn pose_buffer(world: &mut World, blend: f32) -> Result<Option<wgpu::Buffer>>;
        fn pose_index(body: BodyHandle) -> u32;
    }

    SharedDevice {
        fn new(device: wgpu::Device, queue: wgpu::Queue) -> SharedDevice;
        fn world(this: &SharedDevice, settings: Settings) -> Result<World>;
    }
}

// Users of `flotsam::glam` get these features of it.
implements! {
    [Serialize + DeserializeOwned + bytemuck::Pod] for glam::Vec2, glam::Vec3, glam::Quat;
}

#[test]
fn handles_keep_their_serialized_form() {
    fn check<Handle: Serialize + DeserializeOwned>() {
        let by_name = json!({ "key": { "slot": 3, "generation": 2 }, "world": 7 });
        // Binary formats store the fields in order, with no names.
        for stored in [by_name.clone(), json!([[3, 2], 7])] {
            let handle: Handle = serde_json::from_value(stored).unwrap();
            assert_eq!(serde_json::to_value(handle).unwrap(), by_name);
        }
    }
    check::<BodyHandle>();
    check::<ColliderHandle>();
    check::<JointHandle>();
}

#[test]
fn combine_modes_keep_their_order() {
    assert!([Combine::Average, Combine::Min, Combine::Multiply, Combine::Max].is_sorted());
}

#[test]
fn the_manifest_keeps_what_dependents_name() {
    let manifest: toml::Table = include_str!("../../../Cargo.toml").parse().unwrap();
    assert_eq!(env!("CARGO_PKG_NAME"), "flotsam-physics");
    let features = &manifest["features"];
    for name in ["cli", "viewer", "internals"] {
        assert!(features.get(name).is_some(), "the feature `{name}` is gone");
    }
    for (feature, implied) in [("default", "cli"), ("default", "viewer"), ("viewer", "cli")] {
        let list = features[feature].as_array().unwrap();
        assert!(list.contains(&implied.into()), "`{feature}` no longer turns on `{implied}`");
    }
    // A user's own `glam` must be the version in the signatures.
    let glam = manifest["dependencies"]["glam"]["version"].as_str().unwrap();
    assert!(glam.starts_with("0.34"), "glam is {glam}");
}
