//! Reads that do not block: the user's end of one, and the world's list of those still open.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::event::Event;
use super::store::body_set::BodySet;
use crate::{Error, Result};

/// The result of a read that has been queued behind the earlier steps and edits, and is not waited for.
///
/// Each blocking read of a [`World`](crate::World) has such a form, whose name starts with
/// `request_`. It gives exactly what the blocking read would have given at the time of the request,
/// whatever is queued after it.
///
/// ```
/// # use flotsam::{Backend, QueryFilter, Ray, Settings, World};
/// # let mut world = World::new(Settings::default(), Backend::Auto)?;
/// let ray = Ray::new([0.0, 9.0, 0.0], [0.0, -1.0, 0.0]);
/// let request = world.request_cast_rays(&[ray], QueryFilter::default())?;
/// while request.get().is_none() {
///     world.step()?;
/// }
/// # Ok::<(), flotsam::Error>(())
/// ```
#[doc(alias = "ticket", alias = "future")]
#[must_use]
pub struct Request<T>(Arc<OnceLock<Result<T>>>);

impl<T> Request<T> {
    /// `None` until the world has collected the result, which [`poll`](crate::World::poll),
    /// [`step`](crate::World::step) and every blocking call do. That takes at most five steps, and on
    /// the CPU backend no time at all.
    ///
    /// It is an error if the read failed, or if the world failed or was dropped before it finished.
    pub fn get(&self) -> Option<Result<&T>> {
        self.0.get().map(|result| result.as_ref().map_err(Clone::clone))
    }

    /// The result of a request that the world has waited for.
    pub(super) fn into_result(self) -> Result<T> {
        let result = Arc::into_inner(self.0).and_then(OnceLock::into_inner);
        result.expect("waiting completes every request")
    }
}

impl<T> fmt::Debug for Request<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request").field("is_ready", &self.0.get().is_some()).finish()
    }
}

/// The world's end of a request. It fails the request if it is dropped first, so that no user polls for ever.
struct Sender<T>(Arc<OnceLock<Result<T>>>);

impl<T> Drop for Sender<T> {
    fn drop(&mut self) {
        self.0.get_or_init(|| {
            Err(Error::device("the world was dropped before this read had finished"))
        });
    }
}

/// Completes a request if it can, and says whether it has. It gets the world's bodies, the events
/// that have arrived since its last call, and the backend's error if that has failed.
type TryComplete = Box<dyn FnMut(&BodySet, &[Event], Option<&Error>) -> bool + Send + Sync>;

/// The requests whose records have not arrived yet.
///
/// The world decodes them, and not `Request::get`, because the records name bodies and colliders by
/// slot. A slot must be turned into a handle before it is reused, five steps after a removal.
#[derive(Default)]
pub struct OpenRequests(Vec<TryComplete>);

impl OpenRequests {
    /// Opens a request. `decode` is called now, and again whenever the world has collected from the
    /// backend, until it returns a result. It gets the events that have arrived since its last call.
    pub fn open<T: Send + Sync + 'static>(
        &mut self,
        body_set: &BodySet,
        mut decode: impl FnMut(&BodySet, &[Event]) -> Option<Result<T>> + Send + Sync + 'static,
    ) -> Request<T> {
        let request = Request(Arc::default());
        let sender = Sender(request.0.clone());
        let mut try_complete =
            move |body_set: &BodySet, events: &[Event], failure: Option<&Error>| {
                let result = decode(body_set, events).or_else(|| failure.cloned().map(Err));
                result.map(|result| sender.send(result)).is_some()
            };
        if !try_complete(body_set, &[], None) {
            self.0.push(Box::new(try_complete));
        }
        request
    }

    /// Completes the requests whose records have arrived. A `failure` ends all the others.
    pub fn complete(&mut self, body_set: &BodySet, new_events: &[Event], failure: Option<&Error>) {
        self.0.retain_mut(|try_complete| !try_complete(body_set, new_events, failure));
    }
}

impl<T> Sender<T> {
    fn send(&self, result: Result<T>) {
        self.0.get_or_init(|| result);
    }
}
