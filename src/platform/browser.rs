//! Waiting and finding adapters in a browser, whose thread must never block.
//!
//! A call that has to wait suspends the WebAssembly stack, through JavaScript Promise Integration
//! (JSPI). The browser's event loop runs meanwhile, and resumes the call when the answer has come.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, Waker};

use js_sys::futures::{future_to_promise, spawn_local};
use js_sys::wasm_bindgen::{JsValue, throw_str};

/// Browsers round timestamps to 100 µs, which is longer than most passes take.
pub const WANTED_FEATURES: wgpu::Features = wgpu::Features::empty();

/// The message for a browser with no adapter.
pub const NO_ADAPTER: &str = "this browser offers no WebGPU adapter. Turn on its hardware \
    acceleration, or update it and your graphics driver.";

const NO_JSPI: &str = "Flotsam has to wait for the GPU here, so it must be called from a function \
    that is exported with #[wasm_bindgen(jspi)]";

/// Returns the future's output. It suspends the caller only if that is not there yet.
pub fn block_on<T: 'static>(future: impl Future<Output = T> + 'static) -> T {
    let mut future = Box::pin(future);
    if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        return output;
    }
    let output = Rc::new(Cell::new(None));
    let slot = output.clone();
    let promise = future_to_promise(async move {
        slot.set(Some(future.await));
        Ok(JsValue::UNDEFINED)
    });
    #[expect(deprecated, reason = "wasm-bindgen marks its support for JSPI as experimental")]
    let _ = js_sys::futures::jspi_block_on_promise(&promise);
    output.take().unwrap_or_else(|| throw_str(NO_JSPI))
}

/// A browser lists no adapters, but offers one. Unless told otherwise, a laptop offers its slower GPU.
pub fn find_adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let power_preference = wgpu::PowerPreference::HighPerformance;
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    Vec::from_iter(block_on(instance.request_adapter(&options)))
}

/// Frees a buffer once the work that has been submitted is done. A dropped one would wait for the
/// garbage collector, which does not see how much of the GPU's memory it holds.
pub fn release(buffer: &wgpu::Buffer) {
    buffer.destroy();
}

/// Reads what a device's error scopes have caught.
#[derive(Clone, Default)]
pub struct ScopeErrors(Arc<Mutex<Option<wgpu::Error>>>);

impl ScopeErrors {
    /// The first error that has arrived since the last call. The browser's GPU process answers a
    /// scope, and waiting for that would cost every step a round trip. So the errors of these
    /// scopes are returned by a later call.
    pub fn first_of(
        &self,
        scopes: Vec<impl Future<Output = Option<wgpu::Error>> + 'static>,
    ) -> Option<wgpu::Error> {
        let arrived = self.0.clone();
        spawn_local(async move {
            for scope in scopes {
                if let Some(error) = scope.await {
                    arrived.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
                }
            }
        });
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}
