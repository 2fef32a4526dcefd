//! Stores the bodies' user data apart from their descriptions. Bodies that differ only in their
//! user data can then share one description.

use serde::{Deserialize, Serialize, Serializer};

use crate::Body;
use crate::error::Invalid;
use crate::model::limits::Checked;
use crate::world::store::body_set::BodySet;

/// The slot and the user data of each body whose user data is not zero.
#[derive(Default, Serialize, Deserialize)]
pub struct UserData(Vec<(u32, u64)>);

impl UserData {
    pub fn of(body_set: &BodySet) -> Self {
        let slots = body_set.bodies.keys().map(|key| key.slot);
        let all = slots.map(|slot| (slot, body_set.description(slot).user_data));
        Self(all.filter(|&(_, user_data)| user_data != 0).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn apply(&self, body_set: &mut BodySet) -> Checked {
        for &(slot, user_data) in &self.0 {
            if !body_set.bodies.is_occupied(slot) {
                return Err(Invalid::new("user_data", "belongs to no body"));
            }
            body_set.bodies[slot].body.user_data = user_data;
        }
        Ok(())
    }
}

/// Serializes a body with zero for its user data.
pub fn serialize_without<S: Serializer>(body: &Body, serializer: S) -> Result<S::Ok, S::Error> {
    match body.user_data {
        0 => body.serialize(serializer),
        _ => body.clone().user_data(0).serialize(serializer),
    }
}
