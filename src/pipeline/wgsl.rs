//! Macros that define a value once, for Rust and for WGSL.

/// A Rust type that has a WGSL type of the same size.
pub trait Wgsl {
    const NAME: &'static str;
}

/// Defines constants, and a function `wgsl` that declares them under the same names.
macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: $type = $value;)*

        pub(super) fn wgsl() -> String {
            [$(format!("const {}: {} = {:?};\n", stringify!($name), stringify!($type), $name),)*]
                .concat()
        }
    };
}
pub(crate) use constants;

/// Defines a set of bit flags that a record stores as a `u32`. With the prefix `BODY`, Rust's
/// `BodyFlags::DYNAMIC` is WGSL's `BODY_DYNAMIC`.
macro_rules! flags {
    ($(#[$doc:meta])* $type:ident as $prefix:ident {
        $($(#[$($flag_doc:tt)*])* $name:ident = $value:expr;)*
    }) => {
        bitflags::bitflags! {
            $(#[$doc])*
            #[repr(transparent)]
            #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
            pub struct $type: u32 {
                $($(#[$($flag_doc)*])* const $name = $value;)*
                // Some bits hold small numbers and have no name. `!` must not clear them.
                const _ = !0;
            }
        }

        $crate::pipeline::wgsl::word_type!($type, $prefix, $($name)*);
    };
}
pub(crate) use flags;

/// Defines an enumeration that a record stores as a `u32`. It is a struct with constants, because
/// a record must be valid for any bits, and a Rust enum is not.
macro_rules! codes {
    ($(#[$doc:meta])* $type:ident as $prefix:ident {
        $($(#[$code_doc:meta])* $name:ident = $value:expr;)*
    }) => {
        $(#[$doc])*
        #[repr(transparent)]
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
        pub struct $type(pub u32);

        impl $type {
            $($(#[$code_doc])* pub const $name: Self = Self($value);)*
        }

        $crate::pipeline::wgsl::word_type!($type, $prefix, $($name)*);
    };
}
pub(crate) use codes;

/// The WGSL side of `flags!` and `codes!`: the type is a `u32`, and each value is a constant.
macro_rules! word_type {
    ($type:ident, $prefix:ident, $($name:ident)*) => {
        impl $crate::pipeline::wgsl::Wgsl for $type {
            const NAME: &'static str = "u32";
        }

        impl $type {
            pub(super) fn wgsl() -> String {
                let declare = |name: &str, value: Self| {
                    let (prefix, word) = (stringify!($prefix), bytemuck::cast::<_, u32>(value));
                    format!("const {prefix}_{name}: u32 = {word};\n")
                };
                [$(declare(stringify!($name), Self::$name),)*].concat()
            }
        }
    };
}
pub(crate) use word_type;
