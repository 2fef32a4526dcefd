//! A frame of the viewer, in a window or on a canvas: it handles input, steps the world and draws.

use std::time::Duration;

use egui::{Color32, Pos2, Rect, pos2, vec2};
use glam::UVec2;
use web_time::Instant;

use super::options::Options;
use super::panel::{self, Panel};
use super::player;
use super::screen::Screen;
use super::state::Viewer;
use crate::Result;
use crate::render::MAX_PICTURE_SIZE;

/// Limits the frame rate where vsync does not.
const MIN_FRAME_TIME: Duration = Duration::from_millis(4);

/// The viewer with its panel, and the timing of its frames.
pub struct App {
    pub viewer: Viewer,
    panel: Panel,
    title: String,
    /// When the last frame began, if the world has been running since.
    running_since: Option<Instant>,
    /// When to draw again. With `None`, not until an event arrives.
    pub next_frame: Option<Instant>,
}

impl App {
    pub fn new(options: Options, screen: &Screen) -> Result<Self> {
        let size = screen.window.inner_size().to_logical::<f32>(screen.window.scale_factor());
        // On a phone, the panel would leave no room for the picture.
        let shows_panel = size.width >= 2.0 * panel::WIDTH;
        let left = if shows_panel { panel::WIDTH } else { 0.0 };
        let area = Rect::from_min_max(pos2(left, 0.0), pos2(size.width, size.height));
        let mut viewer = Viewer::new(options, screen.context.clone(), area)?;
        viewer.shows_panel = shows_panel;
        Ok(Self {
            viewer,
            panel: Panel::default(),
            title: String::new(),
            running_since: None,
            next_frame: Some(Instant::now()),
        })
    }

    pub fn draw_soon(&mut self) {
        self.next_frame = Some(Instant::now());
    }

    /// Keeps the world from making up for the time since the last frame.
    pub fn forget_elapsed_time(&mut self) {
        self.running_since = None;
    }

    /// Runs one frame, and schedules the next.
    pub fn frame(&mut self, screen: &mut Screen) -> Result<()> {
        let start = Instant::now();
        let (egui, mut input) = screen.take_input();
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

        let output = egui.run_ui(input, |ui| self.lay_out(ui, screen));
        let delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        let shown = screen.present(output)?;
        let title = self.viewer.title();
        if title != self.title {
            screen.window.set_title(&title);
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
    fn lay_out(&mut self, ui: &mut egui::Ui, screen: &mut Screen) {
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

        let picture = screen.texture_id(self.viewer.renderer.picture());
        ui.painter().image(
            picture,
            area,
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        self.panel.commands.extend(panel::overlays(ui, area, &mut self.viewer));
    }
}
