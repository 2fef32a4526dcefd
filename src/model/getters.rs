//! The macro that gives a description its `get_` methods. The crate's documentation has the rule.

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
