//! The world: the host's side of a simulation.
//!
//! A call in `api` validates its arguments and changes the descriptions in `store`. The store
//! encodes each change as records, which wait in `upload`. Before a step or a read, `flush` submits
//! them to the backend. The backend alone holds poses, velocities and contacts, and `reads`
//! fetches them.

mod api;
mod definition;
mod estimate;
mod event;
mod flush;
mod handles;
mod params;
mod query;
mod query_jobs;
mod reads;
mod render_view;
mod request;
mod selection;
mod slots;
mod snapshot;
mod store;
mod tables;
mod tiles;
mod upload;
mod warning;

pub use api::body_mut::BodyMut;
pub use api::character::CharacterState;
pub use api::contacts::ContactForce;
pub use api::joints::JointState;
pub use api::metrics::{Baseline, Metrics};
pub use api::states::StateRequest;
pub use api::summary::Summary;
pub use api::vehicle::WheelState;
pub use api::water::Wetness;
pub use definition::World;
pub(crate) use estimate::Estimate;
pub use event::{Contact, Event, EventKind};
pub use handles::{BodyHandle, ColliderHandle, JointHandle};
pub(crate) use query::check_query_shape;
pub use query::{Hit, QueryFilter, Ray};
pub(crate) use render_view::RenderView;
pub use request::Request;
pub use selection::Selection;
pub use snapshot::Snapshot;
pub(crate) use store::body_set::Revision;
pub(crate) use tiles::Tiles;
pub use warning::{Warning, WarningKind};
