//! The macro that generates the `get_*` methods of builder types such as `Body`. The crate's
//! documentation in `lib.rs` says how they are named.

/// Defines one public getter per line: `get_drag for drag -> f32 { self.drag }`.
///
/// The name after `for` is the builder or constructor that sets the value. The getter's
/// documentation links to it, and continues with any doc comment on the line.
macro_rules! getters {
    ($this:ident: $owner:ty; $(
        $(#[$attribute:meta])* $getter:ident for $builder:ident -> $value:ty $body:block
    )*) => {
        impl $owner {$(
            #[doc = concat!(
                "Returns the value that [`", stringify!($builder), "`](Self::",
                stringify!($builder), ") sets."
            )]
            $(#[$attribute])*
            pub fn $getter(&$this) -> $value $body
        )*}
    };
}

pub(crate) use getters;
