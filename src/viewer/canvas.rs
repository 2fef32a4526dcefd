//! The viewer on a web page's canvas. The page asks for each frame.
//!
//! A frame waits for the GPU, and winit's callbacks cannot be suspended. So they only queue their
//! events, and the next frame takes them.

use web_sys::HtmlCanvasElement;
use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Window, WindowId};

use super::app::App;
use super::options::Options;
use super::screen::Screen;
use super::session::Setup;
use super::state::Viewer;
use crate::platform::block_on;
use crate::{Error, Result};

pub struct Canvas {
    screen: Screen,
    events: flume::Receiver<WindowEvent>,
    /// `None` until a scene has been opened.
    app: Option<App>,
}

impl Canvas {
    /// Opens a device that can draw to the canvas. A page can do this once.
    pub fn new(canvas: HtmlCanvasElement) -> Result<Self> {
        let ((window, created), (events, queued)) = (flume::bounded(1), flume::unbounded());
        let event_loop = EventLoop::new().map_err(Error::device)?;
        event_loop.spawn_app(Handler { canvas: Some(canvas), window, events });
        let window = block_on(created.into_recv_async()).map_err(Error::device)??;
        let mut screen = Screen::open(window, "")?;
        // The camera is fitted to the canvas's size, which the browser reports in an event.
        while screen.is_minimized() {
            let event = block_on(queued.clone().into_recv_async()).map_err(Error::device)?;
            screen.handle_event(&event);
        }
        Ok(Self { screen, events: queued, app: None })
    }

    /// Starts a scene. Of a later one's options, only those of the scene count: the views stay as the
    /// visitor has set them. If it fails, the old scene goes on.
    pub fn open(&mut self, options: Options) -> Result<()> {
        let Some(app) = &mut self.app else {
            self.app = Some(App::new(options, &self.screen)?);
            return Ok(());
        };
        let Options { scene, path, scene_options, pause_at, .. } = options;
        let initial_scene = (path.clone(), scene_options.clone());
        let engines = app.viewer.session.setup.engines;
        app.viewer
            .restart(scene, Setup { path, options: scene_options, quality: None, engines })?;
        (app.viewer.initial_scene, app.viewer.pause_at) = (initial_scene, pause_at);
        app.forget_elapsed_time();
        app.draw_soon();
        Ok(())
    }

    /// Runs a frame if one is due. An error means that the device has failed.
    pub fn frame(&mut self, follows_last: bool) -> Result<()> {
        let Some(app) = &mut self.app else {
            self.events.drain();
            return Ok(());
        };
        if !follows_last {
            app.forget_elapsed_time();
        }
        for event in self.events.drain() {
            if self.screen.handle_event(&event) {
                app.draw_soon();
            }
        }
        match app.next_frame {
            Some(due) if due <= Instant::now() => app.frame(&mut self.screen),
            _ => self.screen.context.poll(wgpu::PollType::Poll),
        }
    }

    pub fn viewer(&mut self) -> Option<&mut Viewer> {
        self.app.as_mut().map(|app| &mut app.viewer)
    }

    /// Lets the page change the viewer, and shows the result.
    pub fn change(&mut self, change: impl FnOnce(&mut Viewer)) {
        if let Some(app) = &mut self.app {
            change(&mut app.viewer);
            app.draw_soon();
        }
    }
}

struct Handler {
    /// A window can be made of it only inside the event loop.
    canvas: Option<HtmlCanvasElement>,
    window: flume::Sender<Result<Window>>,
    events: flume::Sender<WindowEvent>,
}

impl ApplicationHandler for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(canvas) = self.canvas.take() {
            let attributes = Window::default_attributes().with_canvas(Some(canvas));
            _ = self.window.try_send(event_loop.create_window(attributes).map_err(Error::device));
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        _ = self.events.try_send(event);
    }
}
