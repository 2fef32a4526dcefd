//! The kinds of value that scene files use: vectors, rotations, keywords and lists.

use std::fmt;
use std::marker::PhantomData;

use glam::{Quat, Vec3};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, IntoDeserializer};
use serde::{Deserialize, Deserializer};

use crate::model::{JointKind, rotation_from_euler};
use crate::{
    Axes, BodyKind, CollisionDetection, Combine, Falloff, ForceMode, Interpolation, Quality,
    WaterModel,
};

/// `overlay!(table => target; a, b)` copies each of the keys `a` and `b`, if the table has it, to
/// the target's field of the same name.
macro_rules! overlay {
    ($table:expr => $target:expr; $($key:ident),*) => {
        $(if let Some(value) = &$table.$key { $target.$key = value.to_owned().into(); })*
    };
}
pub(in crate::scene) use overlay;

/// Declares structs that have public fields and refuse unknown keys.
macro_rules! tables {
    ($($(#[$extra:meta])* struct $name:ident { $($key:ident: $type:ty,)* })*) => {$(
        #[derive(Debug, Clone, Deserialize)]
        $(#[$extra])*
        #[serde(deny_unknown_fields, expecting = "a table")]
        pub struct $name { $(pub $key: $type,)* }
    )*};
}
pub(super) use tables;

/// Pairs of layer names, as `ignore_layers` lists them.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "Vec<Vec<String>>")]
pub struct LayerPairs(pub Vec<[String; 2]>);

impl TryFrom<Vec<Vec<String>>> for LayerPairs {
    type Error = &'static str;

    fn try_from(lists: Vec<Vec<String>>) -> Result<Self, Self::Error> {
        let pair =
            |names: Vec<String>| names.try_into().map_err(|_| "needs two layers in each pair");
        lists.into_iter().map(pair).collect::<Result<_, _>>().map(Self)
    }
}

/// A list of exactly `N` numbers. Deserializing a plain array would ignore any extra ones.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<T>")]
pub struct Numbers<T, const N: usize>(pub [T; N]);

impl<T, const N: usize> TryFrom<Vec<T>> for Numbers<T, N> {
    type Error = String;

    fn try_from(parts: Vec<T>) -> Result<Self, String> {
        parts
            .try_into()
            .map(Self)
            .map_err(|parts: Vec<T>| format!("needs {N} numbers, but has {}", parts.len()))
    }
}

pub type Vector = Numbers<f32, 3>;

impl Default for Vector {
    fn default() -> Self {
        Self([0.0; 3])
    }
}

impl From<Vector> for Vec3 {
    fn from(vector: Vector) -> Self {
        vector.0.into()
    }
}

/// A rotation, written as three Euler angles in degrees or as a quaternion `[x, y, z, w]`.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<f32>")]
pub struct Rotation {
    quaternion: Quat,
    /// The angles, if it was written so.
    pub degrees: Option<Vec3>,
}

impl TryFrom<Vec<f32>> for Rotation {
    type Error = String;

    fn try_from(parts: Vec<f32>) -> Result<Self, String> {
        match parts[..] {
            [x, y, z] => {
                let degrees = Vec3::new(x, y, z);
                Ok(Self { quaternion: rotation_from_degrees(degrees), degrees: Some(degrees) })
            }
            [x, y, z, w] => Ok(Self { quaternion: Quat::from_xyzw(x, y, z, w), degrees: None }),
            _ => {
                Err(format!("needs 3 angles or a quaternion's 4 numbers, but has {}", parts.len()))
            }
        }
    }
}

impl From<Rotation> for Quat {
    fn from(rotation: Rotation) -> Self {
        rotation.quaternion
    }
}

/// Rotates about the fixed axes in Unity's order: Z first, then X, then Y.
pub fn rotation_from_degrees(angles: Vec3) -> Quat {
    rotation_from_euler(angles.map(f32::to_radians))
}

/// An opaque colour in sRGB, written as in CSS.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Color(pub [u8; 3]);

impl TryFrom<String> for Color {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match csscolorparser::parse(&text).map(|color| color.to_rgba8()) {
            Ok([red, green, blue, 255]) => Ok(Self([red, green, blue])),
            _ => Err("needs an opaque colour, such as \"#c8642d\" or \"teal\""),
        }
    }
}

/// A body's `user_data`. TOML's integers are signed, so only 63 bits can be written.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "u64")]
pub struct UserData(u64);

impl TryFrom<u64> for UserData {
    type Error = String;

    fn try_from(value: u64) -> Result<Self, String> {
        match i64::try_from(value) {
            Ok(_) => Ok(Self(value)),
            Err(_) => Err(format!("is {value}, but TOML's largest integer is {}", i64::MAX)),
        }
    }
}

impl From<UserData> for u64 {
    fn from(user_data: UserData) -> Self {
        user_data.0
    }
}

/// One axis of a six-axis joint: `"locked"`, `"free"`, or a table.
#[derive(Debug, Clone)]
pub enum AxisValue<Table> {
    Keyword(AxisMotion),
    Table(Table),
}

/// The keywords of an [`AxisValue`].
#[derive(Debug, Clone, Copy)]
pub enum AxisMotion {
    Locked,
    Free,
}

// Written by hand for the same reason as that of `OneOrList`.
impl<'de, Table: Deserialize<'de>> Deserialize<'de> for AxisValue<Table> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AxisValueVisitor(PhantomData))
    }
}

struct AxisValueVisitor<Table>(PhantomData<Table>);

impl<'de, Table: Deserialize<'de>> de::Visitor<'de> for AxisValueVisitor<Table> {
    type Value = AxisValue<Table>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("\"locked\", \"free\" or a table")
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<Self::Value, E> {
        Keyword::<AxisMotion>::deserialize(word.into_deserializer())
            .map(|keyword| AxisValue::Keyword(keyword.0))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Table::deserialize(MapAccessDeserializer::new(map)).map(AxisValue::Table)
    }
}

/// A key that takes either one value or a list.
#[derive(Debug, Clone, Copy)]
pub enum OneOrList<One, List> {
    One(One),
    List(List),
}

/// A uniform scale, or one factor for each axis.
pub type Scale = OneOrList<f32, Vector>;
/// `true` for all axes, `false` for none, or a list such as `["x", "z"]`.
pub type AxisSet = OneOrList<bool, Vec<Keyword<Axes>>>;

impl From<Scale> for Vec3 {
    fn from(scale: Scale) -> Self {
        match scale {
            OneOrList::One(scale) => Self::splat(scale),
            OneOrList::List(scale) => scale.into(),
        }
    }
}

impl From<AxisSet> for Axes {
    fn from(axes: AxisSet) -> Self {
        match axes {
            OneOrList::One(true) => Self::ALL,
            OneOrList::One(false) => Self::NONE,
            OneOrList::List(axes) => axes.iter().fold(Self::NONE, |set, axis| set | axis.0),
        }
    }
}

impl<T> OneOrList<T, Vec<T>> {
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::One(item) => std::slice::from_ref(item),
            Self::List(list) => list,
        }
    }
}

// Written by hand, because `#[serde(untagged)]` loses the line and the message of an inner error.
impl<'de, One: Deserialize<'de>, List: Deserialize<'de>> Deserialize<'de> for OneOrList<One, List> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OneOrListVisitor(PhantomData))
    }
}

struct OneOrListVisitor<One, List>(PhantomData<(One, List)>);

macro_rules! visit_one {
    ($($method:ident: $type:ty),*) => {
        $(fn $method<E: de::Error>(self, value: $type) -> Result<Self::Value, E> {
            One::deserialize(value.into_deserializer()).map(OneOrList::One)
        })*
    };
}

impl<'de, One: Deserialize<'de>, List: Deserialize<'de>> de::Visitor<'de>
    for OneOrListVisitor<One, List>
{
    type Value = OneOrList<One, List>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("one value or a list")
    }

    visit_one!(visit_bool: bool, visit_i64: i64, visit_f64: f64, visit_str: &str);

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        One::deserialize(MapAccessDeserializer::new(map)).map(OneOrList::One)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        List::deserialize(SeqAccessDeserializer::new(list)).map(OneOrList::List)
    }
}

/// An enum value that is written as a keyword, in any letter case.
#[derive(Debug, Clone, Copy)]
pub struct Keyword<T>(pub T);

/// The values of a collider's `shape` key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ShapeName {
    Box,
    Sphere,
    Capsule,
    Cylinder,
    Convex,
    Mesh,
}

/// The values of a convex collider's `parts` key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Parts {
    Objects,
    Auto,
}

/// Implements `Deserialize` for the `Keyword` of each listed enum.
macro_rules! keywords {
    ($($type:ident { $($word:literal => $value:ident),* $(,)? })*) => {$(
        impl<'de> Deserialize<'de> for Keyword<$type> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let word = String::deserialize(deserializer)?;
                match word.to_lowercase().as_str() {
                    $($word => Ok(Self($type::$value)),)*
                    _ => Err(de::Error::unknown_variant(&word, &[$($word),*])),
                }
            }
        }

        impl From<Keyword<$type>> for $type {
            fn from(word: Keyword<$type>) -> Self {
                word.0
            }
        }
    )*};
}

keywords! {
    AxisMotion { "locked" => Locked, "free" => Free }
    Axes { "x" => X, "y" => Y, "z" => Z }
    BodyKind { "dynamic" => Dynamic, "kinematic" => Kinematic, "static" => Static }
    CollisionDetection {
        "discrete" => Discrete,
        "continuous" => Continuous,
        "continuous_dynamic" => ContinuousDynamic,
    }
    Combine { "average" => Average, "min" => Min, "multiply" => Multiply, "max" => Max }
    Falloff { "inverse_square" => InverseSquare, "constant" => Constant }
    ForceMode {
        "force" => Force,
        "acceleration" => Acceleration,
        "impulse" => Impulse,
        "velocity_change" => VelocityChange,
    }
    Interpolation { "none" => None, "interpolate" => Interpolate, "extrapolate" => Extrapolate }
    JointKind {
        "hinge" => Hinge,
        "spring" => Spring,
        "fixed" => Fixed,
        "ball" => Ball,
        "slider" => Slider,
        "six_axis" => SixAxis,
        "rope" => Rope,
        "mooring" => Mooring,
    }
    Parts { "objects" => Objects, "auto" => Auto }
    WaterModel { "simple" => Simple, "marine" => Marine }
    Quality { "default" => Default, "high" => High }
    ShapeName {
        "box" => Box,
        "sphere" => Sphere,
        "capsule" => Capsule,
        "cylinder" => Cylinder,
        "convex" => Convex,
        "mesh" => Mesh,
    }
}
