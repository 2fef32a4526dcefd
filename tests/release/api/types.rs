//! The fields, variants, constants and traits of the public types.
//!
//! Every enum, and every struct with public fields, was released as `#[non_exhaustive]`. No user
//! can have written a struct literal or an exhaustive match, so none is held here.

use std::error::Error as StdError;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::BitOr;
use std::panic::{RefUnwindSafe, UnwindSafe};

use flotsam::glam::{Quat, Vec3};
use flotsam::interop::SharedDevice;
use flotsam::{
    Attractor, Axes, Backend, BackendInfo, Body, BodyHandle, BodyKind, BodyMut, BodyState,
    Character, CharacterState, Collider, ColliderHandle, CollisionDetection, Combine,
    ConstantForce, Contact, Controls, ConvexHull, Error, Event, EventKind, Falloff, Floaters,
    ForceMode, Hit, Interpolation, Invalid, Joint, JointHandle, JointLimits, JointState,
    MassProperties, Material, Motor, Playback, Pose, Quality, QueryFilter, Ray, Scene,
    SceneOptions, Settings, SlipCurve, Snapshot, Spring, StateRequest, Summary, TriangleMesh,
    Water, Wave, Wetness, Wheel, WheelState, World,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

trait Auto: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}
impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Auto for T {}

trait Value: Auto + Debug + Clone + PartialEq {}
impl<T: Auto + Debug + Clone + PartialEq> Value for T {}

trait Serde: Serialize + DeserializeOwned {}
impl<T: Serialize + DeserializeOwned> Serde for T {}

fields! {
    BodyState {
        position: Vec3, rotation: Quat, velocity: Vec3, angular_velocity: Vec3, asleep: bool,
    }
    MassProperties { mass: f32, volume: f32, center: Vec3, moments: Vec3, axes: Quat }
    Pose { position: Vec3, rotation: Quat }
    BackendInfo { name: String, gpu: bool, software: bool }
    CharacterState { grounded: bool, below: bool, sides: bool, above: bool, denied: Vec3 }
    Contact { normal: Vec3, impulse: f32, relative_velocity: Vec3 }
    Event {
        step: u64, kind: EventKind, body: BodyHandle, other: Option<BodyHandle>,
        colliders: Option<[ColliderHandle; 2]>, contact: Option<Contact>,
        joint: Option<JointHandle>,
    }
    Hit { body: BodyHandle, collider: ColliderHandle, distance: f32, point: Vec3, normal: Vec3 }
    JointState { force: Vec3, torque: Vec3, angle: f32, offset: f32, broken: bool }
    Summary {
        bodies: usize, awake: usize, contacts: usize, max_penetration: f32, kinetic_energy: f64,
        state_hash: u64, memory_bytes: u64,
    }
    Wetness { share: f32, floaters: u32 }
    WheelState {
        spin: f32, roll: f32, extension: f32, forward_slip: f32, sideways_slip: f32, load: f32,
        ground: Option<Hit>,
    }
}

variants! {
    Error {
        Invalid(Invalid), StaleHandle(String), Scene(String), File(String), Write(String),
        Limit(String), NoAdapter(String), Device(String),
    }
    BodyKind { Dynamic, Kinematic, Static }
    CollisionDetection { Discrete, Continuous, ContinuousDynamic }
    Combine { Average, Min, Multiply, Max }
    Falloff { InverseSquare, Constant }
    ForceMode { Force, Acceleration, Impulse, VelocityChange }
    Interpolation { None, Interpolate, Extrapolate }
    Quality { Default, High }
    Backend { Auto, Gpu, Adapter(String), Cpu }
    EventKind {
        CollisionEnter, CollisionStay, CollisionExit, TriggerEnter, TriggerStay, TriggerExit, Sleep,
        Wake, WaterEnter, WaterExit, JointBreak, ControllerHit, Lost,
    }
}

constants! {
    Axes { NONE, X, Y, Z, ALL }
    Material { ICE, RUBBER, WOOD, METAL, BOUNCY }
}

implements! {
    [Clone + Send + Sync + Unpin] for SharedDevice;
    [Auto + Clone + Debug + Display + From<Invalid> + StdError] for Error;
    [Auto + Clone + Debug + Display + StdError] for Invalid;
    [Value + Copy + Serde] for
        Attractor, Character, JointLimits, Motor, SlipCurve, Spring, Wave, Wheel, Contact, Event;
    [Value + BitOr<Output = Axes> + Copy + Default + Eq + Serde] for Axes;
    [Value + Serde] for Body, Collider, ConvexHull, Floaters, Joint, TriangleMesh, Water;
    [Value + Copy + Default + Eq + Serde] for BodyKind, CollisionDetection, Falloff, Interpolation;
    [Value + Copy] for
        BodyState, MassProperties, Pose, CharacterState, Hit, JointState, Ray, Summary, WheelState;
    [Value + Copy + Default + Eq + Ord + PartialOrd + Serde] for Combine;
    [Value + Copy + Default + Serde] for ConstantForce, Controls, Material;
    [Value + Copy + Default + Eq] for ForceMode, Quality, QueryFilter;
    [Value + Default + Serde] for Settings;
    [Debug + Send + Unpin] for Playback, World;
    [Auto + Clone + Debug] for Scene, Snapshot;
    [Value + Default + Eq] for SceneOptions, Backend;
    [Value + Eq] for BackendInfo;
    [Value + Copy + Display + Eq + Hash + Ord + PartialOrd + Serde] for
        BodyHandle, ColliderHandle, JointHandle;
    [RefUnwindSafe + Send + Sync + Unpin] for BodyMut<'static>;
    [Value + Copy + Eq + Hash + Serde] for EventKind;
    [Auto + Debug] for StateRequest;
    [Value + Copy + Default] for Wetness;
}

// The constants of `Axes` can be patterns, which needs a derived `PartialEq`.
const _: fn(Axes) -> bool = |axes| matches!(axes, Axes::X);

// The error type of `Result` is `Error` unless another is given.
const _: fn(flotsam::Result<u8>) -> std::result::Result<u8, Error> = |result| result;
const _: fn(flotsam::Result<u8, ()>) -> std::result::Result<u8, ()> = |result| result;
