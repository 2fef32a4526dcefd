//! Deserializes through a trait object, for a faster build.
//!
//! serde compiles a format's whole decoder once for each type that it reads. Behind a trait object
//! it is compiled once, at the price of a dynamic call for each value.

use serde::de::{Deserialize, Deserializer};

pub fn deserialize<'de, T: Deserialize<'de>>(
    deserializer: impl Deserializer<'de>,
) -> Result<T, erased_serde::Error> {
    erased_serde::deserialize(&mut <dyn erased_serde::Deserializer>::erase(deserializer))
}
