//! The window and its swapchain. egui paints all of it, and shows the rendered picture as a
//! texture.

use std::sync::Arc;

use egui_wgpu::ScreenDescriptor;
use wgpu::CurrentSurfaceTexture as Current;
use winit::event::WindowEvent;
use winit::window::Window;

use crate::backend::device::{self, Context};
use crate::render::{MAX_PICTURE_SIZE, NO_ADAPTER};
use crate::{Error, Result};

const NO_SURFACE: &str = "no graphics adapter can draw to a window on this display. Try another \
    driver, or make pictures without a window with `flotsam run --png`.";

/// The window, the device that draws to it, and egui's state.
pub struct Screen {
    pub context: Context,
    pub window: Arc<Window>,
    instance: wgpu::Instance,
    /// A window can have only one surface, so a lost one is dropped before the next is created.
    surface: Option<wgpu::Surface<'static>>,
    configuration: wgpu::SurfaceConfiguration,
    needs_configuring: bool,
    egui: egui_winit::State,
    painter: egui_wgpu::Renderer,
    /// The texture that is registered with egui.
    picture: Option<(wgpu::TextureView, egui::TextureId)>,
}

impl Screen {
    /// Takes the best adapter that has `adapter` in its name and can draw to the window.
    pub fn open(window: Window, adapter: &str) -> Result<Self> {
        let window = Arc::new(window);
        let instance = device::instance();
        let mut adapters = device::adapters_of(&instance);
        let message = if adapters.is_empty() { NO_ADAPTER } else { NO_SURFACE };
        let no_adapter = || Error::NoAdapter(message.into());
        let surface = instance.create_surface(window.clone()).map_err(|_| no_adapter())?;
        adapters.retain(|adapter| adapter.is_surface_supported(&surface));
        if adapters.is_empty() {
            return Err(no_adapter());
        }
        if !adapter.is_empty() {
            adapters = vec![device::choose(adapters, adapter)?];
        }
        let (opened, failures) = device::first_to_open(&adapters, |adapter| {
            Ok((adapter.clone(), device::open_device(adapter)?))
        });
        let (adapter, context) = opened.ok_or_else(|| Error::NoAdapter(failures.join("\n")))?;
        failures.iter().for_each(|failure| eprintln!("warning: {failure}"));

        let mut configuration = (surface.get_default_config(&adapter, 1, 1))
            .ok_or(Error::device("it cannot draw to a window"))?;
        let formats = surface.get_capabilities(&adapter).formats;
        configuration.format =
            egui_wgpu::preferred_framebuffer_format(&formats).map_err(Error::device)?;
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let egui = egui::Context::default();
        egui.set_theme(egui::Theme::Dark);
        Ok(Self {
            egui: egui_winit::State::new(egui, egui::ViewportId::ROOT, &window, None, None, None),
            painter: egui_wgpu::Renderer::new(&context.device, configuration.format, options),
            context,
            window,
            instance,
            surface: Some(surface),
            configuration,
            needs_configuring: true,
            picture: None,
        })
    }

    /// Passes an event to egui, and returns whether it calls for a new frame.
    pub fn handle_event(&mut self, event: &WindowEvent) -> bool {
        let known = self.egui.egui_input().events.len();
        let response = self.egui.on_window_event(&self.window, event);
        // egui marks the repeats of a held key only in its own pass, after the viewer has seen them.
        let is_repeat = matches!(event, WindowEvent::KeyboardInput { event, .. } if event.repeat);
        for added in &mut self.egui.egui_input_mut().events[known..] {
            if let egui::Event::Key { repeat, .. } = added {
                *repeat = is_repeat;
            }
        }
        response.repaint
    }

    pub fn is_minimized(&self) -> bool {
        let size = self.window.inner_size();
        size.width == 0 || size.height == 0 || self.window.is_minimized() == Some(true)
    }

    pub fn take_input(&mut self) -> (egui::Context, egui::RawInput) {
        (self.egui.egui_ctx().clone(), self.egui.take_egui_input(&self.window))
    }

    /// The id by which egui can draw this texture. It replaces the texture registered before.
    pub fn texture_id(&mut self, view: &wgpu::TextureView) -> egui::TextureId {
        if let Some((_, id)) = self.picture.take_if(|(registered, _)| registered != view) {
            self.painter.free_texture(&id);
        }
        let register = || {
            let filter = wgpu::FilterMode::Linear;
            (view.clone(), self.painter.register_native_texture(&self.context.device, view, filter))
        };
        self.picture.get_or_insert_with(register).1
    }

    /// Paints egui's output. Returns whether the frame reached the window: if not, the caller
    /// should try another.
    pub fn present(&mut self, mut output: egui::FullOutput) -> Result<bool> {
        self.egui.handle_platform_output(&self.window, output.platform_output);
        let shapes = self.egui.egui_ctx().tessellate(output.shapes, output.pixels_per_point);
        let context = self.context.clone();
        context.guarded(|| {
            for (id, deltas) in output.textures_delta.set.drain() {
                for delta in deltas {
                    self.painter.update_texture(&context.device, &context.queue, id, &delta);
                }
            }
            let freed = std::mem::take(&mut output.textures_delta.free);
            let frame = self.acquire()?;
            let shown = frame.map(|frame| self.paint(frame, &shapes, output.pixels_per_point));
            freed.iter().for_each(|id| self.painter.free_texture(id));
            Ok(shown.is_some())
        })
    }

    /// The next swapchain image, or `None` if there is none for now. A surface that was lost,
    /// resized or outdated is set up again first.
    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let surface = match self.surface.take() {
            Some(surface) => surface,
            None => self.instance.create_surface(self.window.clone()).map_err(Error::device)?,
        };
        let size = self.window.inner_size();
        let size = [size.width, size.height].map(|side| side.clamp(1, MAX_PICTURE_SIZE));
        if std::mem::take(&mut self.needs_configuring) || size != self.size() {
            [self.configuration.width, self.configuration.height] = size;
            surface.configure(&self.context.device, &self.configuration);
        }
        let current = surface.get_current_texture();
        self.needs_configuring =
            matches!(current, Current::Suboptimal(_) | Current::Outdated | Current::Lost);
        self.surface = (!matches!(current, Current::Lost)).then_some(surface);
        Ok(match current {
            Current::Success(frame) | Current::Suboptimal(frame) => Some(frame),
            _ => None,
        })
    }

    fn size(&self) -> [u32; 2] {
        [self.configuration.width, self.configuration.height]
    }

    fn paint(
        &mut self,
        frame: wgpu::SurfaceTexture,
        shapes: &[egui::ClippedPrimitive],
        pixels_per_point: f32,
    ) {
        let Context { device, queue, .. } = &self.context;
        let screen = ScreenDescriptor { size_in_pixels: self.size(), pixels_per_point };
        let mut encoder = self.context.encoder();
        let uploads = self.painter.update_buffers(device, queue, &mut encoder, shapes, &screen);
        let target = wgpu::RenderPassColorAttachment {
            view: &frame.texture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                ..Default::default()
            },
        };
        let descriptor =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() };
        self.painter.render(
            &mut encoder.begin_render_pass(&descriptor).forget_lifetime(),
            shapes,
            &screen,
        );
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.window.pre_present_notify();
        queue.present(frame);
    }
}
