//! The field-by-field description of a record.
//!
//! `records!` defines each record once, in Rust. Its WGSL struct is generated from this
//! description, and `compare` takes each field's tolerance from it.

use bytemuck::Pod;
use glam::{Quat, UVec4, Vec2, Vec3, Vec4};

use super::wgsl::Wgsl;

/// What a field measures, which decides how closely two backends must agree on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    /// An integer, or a float that is only copied.
    Exact,
    /// Padding, or a counter that only the GPU uses. It is not compared.
    Private,
    /// A position in world space.
    Position,
    /// An offset, a separation or an angle.
    Length,
    /// A unit vector, a rotation or a ratio.
    Unit,
    Speed,
    AngularSpeed,
    /// A separation divided by a substep, which turns a small error in length into a large one in
    /// speed.
    Bias,
    Impulse,
    Force,
    Energy,
    /// Velocity per impulse.
    InverseMass,
    /// Impulse per velocity.
    Inertia,
    /// An integral over the submerged part of a body.
    Integral,
    /// Such an integral, times the density of the water.
    WaterForce,
    /// A force or a torque of the water that includes slamming.
    FlowForce,
    /// A force in a mooring line.
    Tension,
    /// The change of such a force with distance.
    Stiffness,
}

impl Quantity {
    /// Whether a pass computes such a value with floats, so that the backends may round it
    /// differently.
    pub fn is_rounded(self) -> bool {
        !matches!(self, Self::Exact | Self::Private)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    /// The WGSL type.
    pub wgsl: &'static str,
    /// In bytes, as is the size.
    pub offset: usize,
    pub size: usize,
    pub quantity: Quantity,
}

impl Field {
    /// The field's 32-bit words within its record.
    pub fn words(&self) -> std::ops::Range<usize> {
        self.offset / 4..(self.offset + self.size) / 4
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Layout {
    pub name: &'static str,
    pub size: usize,
    pub fields: &'static [Field],
}

impl Layout {
    /// The WGSL struct.
    pub fn declare(self) -> String {
        self.declare_view("", |_| false)
    }

    /// The struct `AtomicName`, in which every field is atomic.
    pub fn declare_atomic(self) -> String {
        self.declare_view("Atomic", |_| true)
    }

    /// The struct `SharedName`, for a kernel in which several threads use one record's `flags`.
    pub fn declare_with_atomic_flags(self) -> String {
        self.declare_view("Shared", |field| field.name == "flags")
    }

    /// The function `NAME_at(index)`, which loads a record from the table `name`. The texels that a
    /// kernel does not use are never fetched, as compilers drop them.
    pub fn declare_loader(self, name: &str) -> String {
        let (record, texels) = (self.name, self.size / 16);
        let body = if texels == 0 {
            format!("return table_texel({name}, index / 4u)[index % 4u];")
        } else {
            let load = |k| format!("let t{k} = table_texel({name}, {texels}u * index + {k}u);\n");
            let value = |field: &Field| {
                let (texel, first) = (field.offset / 16, field.offset % 16 / 4);
                format!(
                    "bitcast<{}>(t{texel}.{}), ",
                    field.wgsl,
                    &"xyzw"[first..][..field.size / 4]
                )
            };
            let values: String = self.fields.iter().map(value).collect();
            (0..texels).map(load).collect::<String>() + &format!("return {record}({values});")
        };
        format!("fn {name}_at(index: u32) -> {record} {{\n{body}\n}}\n")
    }

    fn declare_view(self, prefix: &str, is_atomic: impl Fn(&Field) -> bool) -> String {
        let member = |field @ Field { name, wgsl, .. }: &Field| match is_atomic(field) {
            true => format!("    {name}: atomic<{wgsl}>,\n"),
            false => format!("    {name}: {wgsl},\n"),
        };
        let members: String = self.fields.iter().map(member).collect();
        format!("struct {prefix}{} {{\n{members}}}\n", self.name)
    }
}

/// An element of a buffer.
pub trait Record: Pod + Send + Sync {
    const LAYOUT: Layout;
}

/// Reads records from words, which need not be aligned as the records are.
pub fn records_in<T: Record>(words: &[u32]) -> impl Iterator<Item = T> {
    bytemuck::cast_slice(words).chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
}

impl Record for u32 {
    const LAYOUT: Layout = Layout {
        name: "u32",
        size: 4,
        fields: &[Field {
            name: "value",
            wgsl: "u32",
            offset: 0,
            size: 4,
            quantity: Quantity::Exact,
        }],
    };
}

macro_rules! wgsl_names {
    ($($rust:ty => $wgsl:literal,)*) => {
        $(impl Wgsl for $rust { const NAME: &'static str = $wgsl; })*
    };
}

wgsl_names! {
    u32 => "u32",
    f32 => "f32",
    Vec2 => "vec2f",
    Vec3 => "vec3f",
    Vec4 => "vec4f",
    UVec4 => "vec4u",
    [Vec4; 3] => "array<vec4f, 3>",
    [Vec4; 4] => "array<vec4f, 4>",
    [Vec4; 6] => "array<vec4f, 6>",
    Quat => "vec4f",
    [f32; 3] => "array<f32, 3>",
    [[f32; 3]; 2] => "array<array<f32, 3>, 2>",
}

/// Defines `#[repr(C)]` records, each field as `name: Type as Quantity`, and `LAYOUTS` to list
/// them.
macro_rules! records {
    ($(
        $(#[$doc:meta])*
        struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty as $quantity:ident,)* }
    )*) => {
        $(
            $(#[$doc])*
            #[repr(C)]
            #[derive(Debug, Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
            pub struct $name { $($(#[$field_doc])* pub $field: $type,)* }

            impl Default for $name {
                fn default() -> Self {
                    bytemuck::Zeroable::zeroed()
                }
            }

            impl $crate::pipeline::layout::Record for $name {
                const LAYOUT: $crate::pipeline::layout::Layout = $crate::pipeline::layout::Layout {
                    name: stringify!($name),
                    size: size_of::<$name>(),
                    fields: &[$($crate::pipeline::layout::Field {
                        name: stringify!($field),
                        wgsl: <$type as $crate::pipeline::wgsl::Wgsl>::NAME,
                        offset: std::mem::offset_of!($name, $field),
                        size: size_of::<$type>(),
                        quantity: $crate::pipeline::layout::Quantity::$quantity,
                    },)*],
                };
            }
        )*

        pub(super) const LAYOUTS: &[$crate::pipeline::layout::Layout] =
            &[$(<$name as $crate::pipeline::layout::Record>::LAYOUT,)*];
    };
}
pub(crate) use records;
