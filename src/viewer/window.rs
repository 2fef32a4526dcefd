//! The event loop of a desktop window, which schedules the frames.

use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::app::App;
use super::keys::Command;
use super::options::Options;
use super::screen::Screen;
use super::state::Viewer;
use super::watch;
use crate::{Error, Result};

/// Opens the window, and returns the viewer's final state when it is closed.
pub fn run(options: Options) -> Result<Viewer> {
    let without_window = format!("`flotsam run {} --png picture.png`", options.path.display());
    let event_loop = EventLoop::new().map_err(|_| {
        Error::NoAdapter(format!(
            "there is no display to open a window on. {without_window} needs none"
        ))
    })?;
    let mut handler = Handler { options: Some(options), window: None, failure: None };
    let ended = event_loop.run_app(&mut handler).map_err(Error::device);
    handler.failure.map_or(ended, Err)?;
    handler.window.map(|window| window.app.viewer).ok_or(Error::device("the window never opened"))
}

/// Receives winit's events. A window can be created only inside the event loop, so this holds the
/// options until then.
struct Handler {
    options: Option<Options>,
    window: Option<Window>,
    failure: Option<Error>,
}

/// The open window, and the viewer in it.
struct Window {
    app: App,
    screen: Screen,
    is_occluded: bool,
}

impl ApplicationHandler for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.options.take().map(|options| Window::open(event_loop, options)) {
            Some(Ok(window)) => self.window = Some(window),
            Some(Err(error)) => self.failure = Some(error),
            None => {}
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(Window { app, screen, is_occluded }) = &mut self.window else { return };
        match event {
            _ if app.viewer.wants_to_quit => {}
            WindowEvent::CloseRequested | WindowEvent::Destroyed => app.viewer.wants_to_quit = true,
            WindowEvent::RedrawRequested if self.failure.is_none() => {
                self.failure = app.frame(screen).err()
            }
            WindowEvent::Occluded(is_now_occluded) => {
                *is_occluded = is_now_occluded;
                app.draw_soon();
            }
            _ if screen.handle_event(&event) => app.draw_soon(),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        match &mut self.window {
            Some(window) if !window.app.viewer.wants_to_quit && self.failure.is_none() => {
                event_loop.set_control_flow(ControlFlow::WaitUntil(window.idle()));
            }
            None if self.failure.is_none() => {}
            _ => event_loop.exit(),
        }
    }
}

impl Window {
    fn open(event_loop: &ActiveEventLoop, options: Options) -> Result<Self> {
        let attributes = winit::window::Window::default_attributes()
            .with_title("Flotsam")
            .with_inner_size(LogicalSize::new(options.size.x, options.size.y));
        let window = event_loop.create_window(attributes).map_err(Error::device)?;
        let screen = Screen::open(window, &options.adapter)?;
        Ok(Self { app: App::new(options, &screen)?, screen, is_occluded: false })
    }

    /// Runs between frames: reloads a saved scene file, and requests a redraw if one is due.
    /// Returns when to wake up at the latest.
    fn idle(&mut self) -> Instant {
        let app = &mut self.app;
        if app.viewer.watcher.was_saved() {
            let reloaded = app.viewer.execute(Command::Reload);
            app.viewer.report(reloaded);
            app.forget_elapsed_time();
            app.draw_soon();
        }
        let next_poll = Instant::now() + watch::INTERVAL;
        match app.next_frame {
            // The world does not advance while the window is hidden.
            _ if self.is_occluded || self.screen.is_minimized() => app.forget_elapsed_time(),
            Some(due) if due > Instant::now() => return due.min(next_poll),
            Some(_) => self.screen.window.request_redraw(),
            None => {}
        }
        next_poll
    }
}
