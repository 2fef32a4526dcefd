//! `view`, `bench` and `compare` for the web page, with the arguments of the command line.

use serde_json::{Value, json};
use web_sys::HtmlCanvasElement;

use super::arguments::parse;
use crate::cli::failure::Failure;
use crate::cli::output::{backend_label, json_number};
use crate::cli::{bench, compare, scenes, view};
pub use crate::platform::Page;
use crate::viewer::Canvas;

/// The Markdown that `flotsam bench` prints.
pub fn bench(arguments: &[String]) -> Result<String, Failure> {
    Ok(bench::execute(&parse(arguments)?)?.lines.join("\n"))
}

/// The text that `flotsam compare` prints.
pub fn compare(arguments: &[String]) -> Result<String, Failure> {
    Ok(compare::execute(&parse(arguments)?)?.lines.join("\n"))
}

/// What `flotsam scenes --json` prints.
pub fn scenes() -> Value {
    scenes::list().json
}

/// `flotsam view` on a canvas.
pub struct View(Canvas);

impl View {
    pub fn new(canvas: HtmlCanvasElement) -> Result<Self, Failure> {
        Ok(Self(Canvas::new(canvas)?))
    }

    /// See [`Canvas::open`].
    pub fn open(&mut self, arguments: &[String]) -> Result<(), Failure> {
        Ok(self.0.open(view::options(&parse(arguments)?)?)?)
    }

    /// See [`Canvas::frame`].
    pub fn frame(&mut self, follows_last: bool) -> Result<(), Failure> {
        Ok(self.0.frame(follows_last)?)
    }

    pub fn set_switches(&mut self, paused: bool, throws: bool, shows_panel: bool) {
        self.0.change(|viewer| {
            (viewer.clock.paused, viewer.pointer.throws) = (paused, throws);
            viewer.shows_panel = shows_panel;
        });
    }

    /// What the page's controls show, or null before the first scene.
    pub fn status(&mut self) -> Value {
        let Some(viewer) = self.0.viewer() else { return Value::Null };
        json!({
            "scene": viewer.session.setup.path,
            "bodies": viewer.session.scene.size(),
            "resizable": viewer.session.scene.is_resizable(),
            "backend": backend_label(&viewer.session.world().backend()),
            "steps": viewer.session.world().steps(),
            "paused": viewer.clock.paused,
            "throws": viewer.pointer.throws,
            "panel": viewer.shows_panel,
            "error": viewer.error_message,
        })
    }

    /// What `flotsam view --json` prints when it closes, and the position of each named body.
    pub fn report(&mut self) -> Result<Value, Failure> {
        let Some(viewer) = self.0.viewer() else { return Ok(Value::Null) };
        let playback = &mut viewer.session.playback;
        let (names, bodies): (Vec<_>, Vec<_>) = (playback.named_bodies())
            .map(|(name, body)| (playback.with_world(name, body), body))
            .unzip();
        let states = playback.world().states(&bodies)?;
        let positions =
            states.iter().map(|state| json!(state.position.to_array().map(json_number)));
        let mut report = view::report(viewer).json;
        report["positions"] = Value::Object(names.into_iter().zip(positions).collect());
        Ok(report)
    }
}
