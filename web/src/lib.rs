//! What the page's script can call, and what Flotsam calls of it.
//!
//! A function that is marked `jspi` may wait for the GPU, and returns a promise to the script. The
//! script must await it before its next call.

#![cfg(target_family = "wasm")]
#![expect(deprecated, reason = "wasm-bindgen marks its support for JSPI as experimental")]

mod host;

use flotsam::Error;
use flotsam::cli::embed::{Failure, scene_text, web};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

/// A JavaScript error whose name tells the page what to advise.
fn exception(failure: Failure) -> JsValue {
    let error = js_sys::Error::new(&failure.to_string());
    error.set_name(match failure {
        Failure::Library(Error::NoAdapter(_)) => "NoAdapter",
        Failure::Library(Error::Device(_)) => "Device",
        Failure::Library(Error::Limit(_)) => "Limit",
        _ => "Input",
    });
    error.into()
}

/// The built-in scenes' names and descriptions, as JSON.
#[wasm_bindgen]
pub fn scenes() -> String {
    web::scenes().to_string()
}

/// The text of a built-in scene, or of a file that the page has been given.
#[wasm_bindgen(js_name = sceneText)]
pub fn text_of(name: &str) -> Result<String, JsValue> {
    scene_text(name.as_ref()).map_err(|error| exception(error.into()))
}

/// Runs `flotsam bench` with these arguments, and returns what it prints.
#[wasm_bindgen(jspi)]
pub fn bench(arguments: Vec<String>) -> Result<String, JsValue> {
    web::bench(&arguments).map_err(exception)
}

/// Runs `flotsam compare` with these arguments, and returns what it prints.
#[wasm_bindgen(jspi)]
pub fn compare(arguments: Vec<String>) -> Result<String, JsValue> {
    web::compare(&arguments).map_err(exception)
}

/// The viewer on a canvas.
#[wasm_bindgen]
pub struct Viewer(web::View);

#[wasm_bindgen(jspi, js_name = createViewer)]
pub fn create_viewer(canvas: HtmlCanvasElement) -> Result<Viewer, JsValue> {
    web::View::new(canvas).map(Viewer).map_err(exception)
}

#[wasm_bindgen]
impl Viewer {
    /// Starts a scene, from the arguments of `flotsam view`.
    #[wasm_bindgen(jspi)]
    pub fn open(&mut self, arguments: Vec<String>) -> Result<(), JsValue> {
        self.0.open(&arguments).map_err(exception)
    }

    /// Runs a frame. Unless it `follows_last` at once, the time in between is not simulated.
    #[wasm_bindgen(jspi)]
    pub fn frame(&mut self, follows_last: bool) -> Result<(), JsValue> {
        self.0.frame(follows_last).map_err(exception)
    }

    #[wasm_bindgen(js_name = setSwitches)]
    pub fn set_switches(&mut self, paused: bool, throws: bool, panel: bool) {
        self.0.set_switches(paused, throws, panel);
    }

    /// What the page's controls show, as JSON.
    pub fn status(&mut self) -> String {
        self.0.status().to_string()
    }

    /// The camera, the views and the bodies' positions, as JSON.
    #[wasm_bindgen(jspi)]
    pub fn report(&mut self) -> Result<String, JsValue> {
        Ok(self.0.report().map_err(exception)?.to_string())
    }
}
