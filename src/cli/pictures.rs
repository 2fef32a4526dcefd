//! Renders a run without a window: a PNG of its last step, or an animated GIF.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use glam::{UVec2, Vec3};

use super::failure::Failure;
use super::files::OutputFiles;
use super::options::Simulation;
use super::view_options::ViewOptions;
use crate::backend::device;
use crate::render::{self, Follower, FrameSettings, Framing, Image, RenderOptions, Renderer};
use crate::scene::SceneCamera;
use crate::{Backend, Error, Playback, Scene, World};

const PNG_SIZE: UVec2 = UVec2::new(1280, 720);
const GIF_SIZE: UVec2 = UVec2::new(640, 360);
/// The GIF encoder builds each frame's palette from one pixel in this many.
const PALETTE_SAMPLING: i32 = 5;

#[derive(Args)]
#[group(id = "pictures")]
pub struct Arguments {
    /// Write a PNG picture of the last step
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
    /// Write the run as an animated GIF
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// The GIF's frames per simulated second
    #[arg(
        long,
        value_name = "N",
        default_value = "20",
        requires = "record",
        value_parser = clap::value_parser!(u32).range(1..=50)
    )]
    fps: u32,
    #[command(flatten)]
    pub views: ViewOptions,
}

impl Arguments {
    /// Rejects view options without a picture, and file names with the wrong extension.
    pub fn check(&self) -> Result<(), Failure> {
        if self.png.is_none() && self.record.is_none() && self.views != ViewOptions::default() {
            return Err(Failure::Usage("the options for views need --png or --record".into()));
        }
        for (path, option, format) in
            [(&self.png, "--png", "png"), (&self.record, "--record", "gif")]
        {
            let extension = path.as_ref().and_then(|path| path.extension());
            if let Some(extension) =
                extension.filter(|extension| !extension.eq_ignore_ascii_case(format))
            {
                let extension = extension.display();
                return Err(Failure::Usage(format!(
                    "{option} writes a .{format} file, not a .{extension} file"
                )));
            }
        }
        Ok(())
    }
}

/// The pictures that one run makes.
pub struct Pictures<'a> {
    offscreen: OffscreenRenderer,
    /// The PNG's path, and its settings with the camera as fitted at the start of the run.
    png: Option<(&'a Path, FrameSettings)>,
    animation: Option<GifWriter<'a>>,
}

/// Draws the world to an image. The PNG and the GIF share one.
struct OffscreenRenderer {
    renderer: Renderer,
    /// The same scene on the CPU, stepped alongside, for the views that compare with it.
    reference: Option<Playback>,
    camera_settings: SceneCamera,
    render_options: RenderOptions,
    follower: Option<Follower>,
    /// How far the followed body has moved since the start. The camera moves by as much.
    camera_offset: Vec3,
    first_step: u64,
}

/// An animated GIF that is being written.
struct GifWriter<'a> {
    path: &'a Path,
    encoder: gif::Encoder<BufWriter<File>>,
    /// Its camera was fitted at the start of the run.
    frame_settings: FrameSettings,
    steps_per_frame: f64,
    frames: u64,
    /// The duration of the frames so far, in the GIF's unit of hundredths of a second.
    centiseconds: u64,
}

impl<'a> Pictures<'a> {
    /// Returns `None` if no picture was asked for.
    pub fn open(
        arguments: &'a Arguments,
        simulation: &Simulation,
        scene: &Scene,
        playback: &mut Playback,
    ) -> Result<Option<Self>, Failure> {
        let Arguments { png, record, fps, views } = arguments;
        if png.is_none() && record.is_none() {
            return Ok(None);
        }
        let (followed, world) = (playback.followed_body(), playback.world());
        let context =
            world.context().map_or_else(|| device::open(""), Ok).map_err(|error| match error {
                Error::NoAdapter(_) => Error::NoAdapter(render::NO_ADAPTER.into()),
                other => other,
            })?;
        let render_options = views.render_options()?;
        let offscreen = OffscreenRenderer {
            renderer: Renderer::new(&context),
            reference: render_options
                .needs_reference()
                .then(|| scene.start(Backend::Cpu))
                .transpose()?,
            camera_settings: *scene.camera(),
            render_options,
            follower: followed.map(|body| Follower::new(world, body)).transpose()?,
            camera_offset: Vec3::ZERO,
            first_step: world.steps(),
        };
        let files = OutputFiles { simulation, scene };
        let png = png
            .as_deref()
            .map(|path| {
                files.check_writable(path)?;
                offscreen
                    .frame_settings(world, views.size.unwrap_or(PNG_SIZE))
                    .map(|frame_settings| (path, frame_settings))
            })
            .transpose()?;
        let animation = record.as_deref().map(|path| {
            let frame_settings = offscreen.frame_settings(world, views.size.unwrap_or(GIF_SIZE))?;
            let frames_per_step = f64::from(*fps) * f64::from(world.settings().timestep);
            GifWriter::new(
                path,
                files.create(path)?,
                frame_settings,
                frames_per_step.recip().max(1.0),
            )
        });
        Ok(Some(Self { png, animation: animation.transpose()?, offscreen }))
    }

    /// Whether `observe` does any work. If so, the caller should wait for each step before calling
    /// it, or the GPU would run that step outside the measured time.
    pub fn works_between_steps(&self) -> bool {
        self.animation.is_some() || self.offscreen.reference.is_some()
    }

    /// Steps the CPU reference, and adds a GIF frame if one is due. Call this before the first
    /// step, and after each step.
    pub fn observe(&mut self, world: &mut World, last_step: u64) -> Result<(), Failure> {
        let [step, last_step] =
            [world.steps(), last_step].map(|step| step - self.offscreen.first_step);
        if let Some(reference) = self.offscreen.reference.as_mut().filter(|_| step > 0) {
            reference.step()?;
            reference.world().poll_events()?;
        }
        if let Some(animation) =
            self.animation.as_mut().filter(|animation| step == animation.next_step().min(last_step))
        {
            animation.add_frame(
                &self.offscreen.render(world, &animation.frame_settings)?,
                world.settings().timestep,
            )?;
        }
        Ok(())
    }

    /// Writes the PNG, and closes the GIF.
    pub fn finish(mut self, world: &mut World) -> Result<(), Failure> {
        if let Some((path, initial)) = self.png {
            // A camera that follows a body keeps its framing. Otherwise it is refitted.
            let follows = self.offscreen.follower.is_some();
            let frame_settings = if follows {
                initial
            } else {
                self.offscreen.frame_settings(world, initial.size)?
            };
            let image = self.offscreen.render(world, &frame_settings)?;
            write_png(path, &image).map_err(|error| Failure::Write(path.to_owned(), error))?;
        }
        self.animation.map_or(Ok(()), GifWriter::finish)
    }
}

impl OffscreenRenderer {
    /// The settings for a picture of this size, with the camera fitted to the bodies as they are.
    fn frame_settings(&self, world: &mut World, size: UVec2) -> Result<FrameSettings, Failure> {
        let SceneCamera { position, target, yaw, pitch, zoom, fov } = self.camera_settings;
        let framing = Framing { position, target, yaw, pitch, zoom, fov };
        Ok(FrameSettings {
            camera: render::fit_camera(world, &framing, size.x as f32 / size.y as f32, None)?,
            render_options: self.render_options,
            size,
            pixels_per_point: (size.y as f32 / 900.0).max(0.8),
            fine: true,
            selected: None,
            blend: None,
        })
    }

    fn render(
        &mut self,
        world: &mut World,
        frame_settings: &FrameSettings,
    ) -> Result<Image, Failure> {
        // A step that overflowed a buffer has to be redone before it can be drawn.
        world.wait()?;
        if let Some(follower) = &mut self.follower {
            self.camera_offset += follower.displacement(world, None)?;
        }
        let mut frame_settings = *frame_settings;
        frame_settings.camera.target += self.camera_offset;
        self.renderer.draw(world, self.reference.as_mut().map(Playback::world), &frame_settings)?;
        Ok(self.renderer.image()?)
    }
}

impl<'a> GifWriter<'a> {
    fn new(
        path: &'a Path,
        file: BufWriter<File>,
        frame_settings: FrameSettings,
        steps_per_frame: f64,
    ) -> Result<Self, Failure> {
        let mut encoder = gif::Encoder::new(
            file,
            frame_settings.size.x as u16,
            frame_settings.size.y as u16,
            &[],
        )
        .map_err(|error| write_failure(path, error))?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(|error| write_failure(path, error))?;
        Ok(Self { path, encoder, frame_settings, steps_per_frame, frames: 0, centiseconds: 0 })
    }

    /// The step of the next frame, counted from the start of the run.
    fn next_step(&self) -> u64 {
        (self.frames as f64 * self.steps_per_frame).round() as u64
    }

    fn add_frame(&mut self, Image { size, pixels }: &Image, timestep: f32) -> Result<(), Failure> {
        self.frames += 1;
        // Rounding each frame's end time, and not its delay, keeps the GIF in step with real time.
        let end = (100.0 * self.frames as f64 * self.steps_per_frame * f64::from(timestep)).round()
            as u64;
        let mut frame = gif::Frame::from_rgb_speed(
            size.x as u16,
            size.y as u16,
            pixels.as_flattened(),
            PALETTE_SAMPLING,
        );
        frame.delay = (end - std::mem::replace(&mut self.centiseconds, end)) as u16;
        self.encoder.write_frame(&frame).map_err(|error| write_failure(self.path, error))
    }

    fn finish(self) -> Result<(), Failure> {
        let mut file =
            self.encoder.into_inner().map_err(|error| write_failure(self.path, error))?;
        file.flush().map_err(|error| write_failure(self.path, error))
    }
}

fn write_failure(path: &Path, error: impl std::error::Error + Send + Sync + 'static) -> Failure {
    Failure::Write(path.to_owned(), io::Error::other(error))
}

fn write_png(path: &Path, image: &Image) -> io::Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    let mut encoder = png::Encoder::new(&mut file, image.size.x, image.size.y);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.pixels.as_flattened())?;
    writer.finish()?;
    file.flush()
}
