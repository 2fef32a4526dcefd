//! Gives Flotsam the page's `host.js` in place of a file system and a terminal.

use std::path::Path;

use flotsam::cli::embed::web::Page;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../host.js")]
extern "C" {
    #[wasm_bindgen(js_name = readFile)]
    fn read_file(path: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(js_name = saveFile)]
    fn save_file(path: &str, bytes: &[u8]);
    fn note(message: &str);
    #[wasm_bindgen(js_name = showCompiledShaders)]
    fn show_compiled_shaders(done: usize, total: usize);
    #[wasm_bindgen(js_name = isInterrupted)]
    fn is_interrupted() -> bool;
    #[wasm_bindgen(js_name = browserName)]
    fn browser_name() -> String;
    #[wasm_bindgen(js_name = gpuName)]
    fn gpu_name() -> String;
    #[wasm_bindgen(js_name = notePanic)]
    fn note_panic(message: &str);
}

struct Host;

#[wasm_bindgen(start)]
fn start() {
    Host.install();
    std::panic::set_hook(Box::new(|panic| note_panic(&panic.to_string())));
}

impl Page for Host {
    fn read_file(&self, path: &Path) -> Option<Vec<u8>> {
        read_file(&path.to_string_lossy())
    }

    fn save_file(&self, path: &Path, bytes: &[u8]) {
        save_file(&path.to_string_lossy(), bytes);
    }

    fn note(&self, message: &str) {
        note(message);
    }

    fn show_compiled_shaders(&self, done: usize, total: usize) {
        show_compiled_shaders(done, total);
    }

    fn is_interrupted(&self) -> bool {
        is_interrupted()
    }

    fn browser_name(&self) -> String {
        browser_name()
    }

    fn gpu_name(&self) -> String {
        gpu_name()
    }
}
