//! The event loop: opens the window, schedules frames, and in each frame handles input, steps the
//! world and draws.

use std::time::{Duration, Instant};

use egui::{Color32, Pos2, Rect, pos2, vec2};
use glam::UVec2;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::keys::Command;
use super::options::Options;
use super::panel::{self, Panel};
use super::screen::Screen;
use super::state::Viewer;
use super::{player, watch};
use crate::render::MAX_PICTURE_SIZE;
use crate::{Error, Result};

/// Limits the frame rate where vsync does not.
const MIN_FRAME_TIME: Duration = Duration::from_millis(4);

/// Opens the window, and returns the viewer's final state when it is closed.
pub fn run(options: Options) -> Result<Viewer> {
    let without_window = format!("`flotsam run {} --png picture.png`", options.path.display());
    let event_loop = EventLoop::new().map_err(|_| {
        Error::NoAdapter(format!(
            "there is no display to open a window on. {without_window} needs none"
        ))
    })?;
    let mut handler = Handler { options: Some(options), app: None, failure: None };
    let ended = event_loop.run_app(&mut handler).map_err(Error::device);
    handler.failure.map_or(ended, Err)?;
    handler.app.map(|app| app.viewer).ok_or(Error::device("the window never opened"))
}

/// Receives winit's events. A window can be created only inside the event loop, so this holds the
/// options until then.
struct Handler {
    options: Option<Options>,
    app: Option<App>,
    failure: Option<Error>,
}

/// The open window, and the viewer in it.
struct App {
    viewer: Viewer,
    screen: Screen,
    panel: Panel,
    title: String,
    is_occluded: bool,
    /// When the last frame began, if the world has been running since.
    running_since: Option<Instant>,
    /// When to draw again. With `None`, not until an event arrives.
    next_frame: Option<Instant>,
}

impl ApplicationHandler for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.options.take().map(|options| App::open(event_loop, options)) {
            Some(Ok(app)) => self.app = Some(app),
            Some(Err(error)) => self.failure = Some(error),
            None => {}
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(app) = self.app.as_mut().filter(|app| !app.viewer.wants_to_quit) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => app.viewer.wants_to_quit = true,
            WindowEvent::RedrawRequested if self.failure.is_none() => {
                self.failure = app.frame().err()
            }
            WindowEvent::Occluded(is_occluded) => {
                (app.is_occluded, app.next_frame) = (is_occluded, Some(Instant::now()));
            }
            _ if app.screen.handle_event(&event) => app.next_frame = Some(Instant::now()),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        match &mut self.app {
            Some(app) if !app.viewer.wants_to_quit && self.failure.is_none() => {
                event_loop.set_control_flow(ControlFlow::WaitUntil(app.idle()));
            }
            None if self.failure.is_none() => {}
            _ => event_loop.exit(),
        }
    }
}

impl App {
    fn open(event_loop: &ActiveEventLoop, options: Options) -> Result<Self> {
        let screen = Screen::open(event_loop, options.size, &options.adapter)?;
        let size = screen.window.inner_size().to_logical::<f32>(screen.window.scale_factor());
        let area = Rect::from_min_max(pos2(panel::WIDTH, 0.0), pos2(size.width, size.height));
        Ok(Self {
            viewer: Viewer::new(options, screen.context.clone(), area)?,
            screen,
            panel: Panel::default(),
            title: String::new(),
            is_occluded: false,
            running_since: None,
            next_frame: Some(Instant::now()),
        })
    }

    /// Runs between frames: reloads a saved scene file, and requests a redraw if one is due.
    /// Returns when to wake up at the latest.
    fn idle(&mut self) -> Instant {
        if self.viewer.watcher.was_saved() {
            let reloaded = self.viewer.execute(Command::Reload);
            self.viewer.report(reloaded);
            (self.running_since, self.next_frame) = (None, Some(Instant::now()));
        }
        let next_poll = Instant::now() + watch::INTERVAL;
        match self.next_frame {
            _ if self.is_hidden() => self.running_since = None,
            Some(due) if due > Instant::now() => return due.min(next_poll),
            Some(_) => self.screen.window.request_redraw(),
            None => {}
        }
        next_poll
    }

    /// The world does not advance while the window is hidden.
    fn is_hidden(&self) -> bool {
        self.is_occluded || self.screen.is_minimized()
    }

    /// Runs one frame, and schedules the next.
    fn frame(&mut self) -> Result<()> {
        let start = Instant::now();
        let (egui, mut input) = self.screen.take_input();
        // A widget that Tab had given the focus would swallow the shortcuts.
        input.events.retain(|event| !matches!(event, egui::Event::Key { key: egui::Key::Tab, .. }));
        let had_input = !input.events.is_empty();
        for event in &input.events {
            let handled = self.viewer.handle(event, &egui);
            self.viewer.report(handled);
        }
        self.viewer.steering = egui.input(player::steering_input);
        let elapsed = self.running_since.map_or(0.0, |last| (start - last).as_secs_f64());
        let advanced = self.viewer.advance(elapsed);
        self.viewer.report(advanced);

        let output = egui.run_ui(input, |ui| self.lay_out(ui));
        let delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        let shown = self.screen.present(output)?;
        let title = self.viewer.title();
        if title != self.title {
            self.screen.window.set_title(&title);
            self.title = title;
        }

        let commands = std::mem::take(&mut self.panel.commands);
        // The panel is laid out before the picture is drawn, so after any change it needs one more
        // frame to catch up.
        let is_changing = had_input || !commands.is_empty() || self.viewer.seek_target.is_some();
        let is_busy = is_changing || !shown || std::mem::take(&mut self.panel.is_stale);
        for command in commands {
            let executed = self.viewer.execute(command);
            self.viewer.report(executed);
        }
        self.running_since = (!self.viewer.clock.paused).then_some(start);
        let delay =
            if is_busy || self.running_since.is_some() { Some(Duration::ZERO) } else { delay };
        self.next_frame = delay.and_then(|delay| start.checked_add(delay.max(MIN_FRAME_TIME)));
        Ok(())
    }

    /// Shows the panel, and renders the world into the space that is left.
    fn lay_out(&mut self, ui: &mut egui::Ui) {
        self.panel.show(ui, &mut self.viewer);
        let area = ui.available_rect_before_wrap();
        let area = Rect::from_min_size(area.min, area.size().max(vec2(1.0, 1.0)));
        self.viewer.pointer.area = area;
        let pixels = (area.size() * ui.pixels_per_point()).round();
        let size = UVec2::new(pixels.x as u32, pixels.y as u32)
            .clamp(UVec2::ONE, UVec2::splat(MAX_PICTURE_SIZE));

        let before = (self.viewer.last_frame, self.viewer.error_message.clone());
        let drawn = self.viewer.draw(size, ui.pixels_per_point());
        // A world that cannot be drawn has failed, so stop stepping it.
        self.viewer.clock.paused |= drawn.is_err();
        self.viewer.report(drawn);
        self.panel.is_stale = before != (self.viewer.last_frame, self.viewer.error_message.clone());

        let picture = self.screen.texture_id(self.viewer.renderer.picture());
        ui.painter().image(
            picture,
            area,
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        self.panel.commands.extend(panel::overlays(ui, area, &mut self.viewer));
    }
}
