//! Renders a run without a window: a PNG of its last step, and a recording of it all.

use std::path::{Path, PathBuf};

use clap::Args;
use glam::{UVec2, Vec3};

use super::recording::{Format, Recording, write_png};
use crate::backend::device;
use crate::cli::failure::Failure;
use crate::cli::files::OutputFiles;
use crate::cli::view_options::ViewOptions;
use crate::model::Framing;
use crate::render::{self, Follower, FrameSettings, Image, RenderOptions, Renderer};
use crate::{Backend, Error, Playback, World, io};

pub const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);
const GIF_SIZE: UVec2 = UVec2::new(640, 360);

#[derive(Args)]
#[group(id = "pictures")]
#[command(next_help_heading = "Pictures")]
pub struct Arguments {
    /// Write a PNG picture of the last step
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
    /// Write the run as a .gif, as an .mp4 through ffmpeg, or as frames such as 'frame%04d.png'
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// The recording's frames per second [default: 20 for a GIF, and otherwise 30]
    #[arg(
        long,
        value_name = "N",
        requires = "record",
        value_parser = clap::value_parser!(u32).range(1..=240)
    )]
    fps: Option<u32>,
    /// How fast the recording or the export plays, such as 0.25 for slow motion [default: 1]
    #[arg(long, value_name = "FACTOR", value_parser = parse_speed, allow_negative_numbers = true)]
    pub speed: Option<f64>,
    #[command(flatten)]
    pub views: ViewOptions,
}

fn parse_speed(text: &str) -> Result<f64, &'static str> {
    let speed = text.parse().ok().filter(|speed| (1e-3..=1e3).contains(speed));
    speed.ok_or("must be a number from 0.001 to 1000")
}

impl Arguments {
    /// Rejects view options without a picture, and files that cannot be made as they are named.
    pub fn check(&self) -> Result<(), Failure> {
        if self.png.is_none() && self.record.is_none() && self.views != ViewOptions::default() {
            return Err(Failure::Usage("the options for views need --png or --record".into()));
        }
        let ending = self.png.as_deref().map(io::extension).unwrap_or_default();
        if !["", "png"].contains(&ending.as_str()) {
            return Err(Failure::Usage(format!("--png writes a .png file, not a .{ending} file")));
        }
        self.record.iter().try_for_each(|path| Format::of(path)?.check(self.fps))
    }
}

/// The pictures that one run makes. Each has settings whose camera was fitted at the start of the run.
pub struct Pictures<'a> {
    offscreen: OffscreenRenderer,
    png: Option<(&'a Path, FrameSettings)>,
    recording: Option<(Recording<'a>, FrameSettings)>,
}

/// Draws the world to an image. The PNG and the recording share one.
struct OffscreenRenderer {
    renderer: Renderer,
    /// The same scene on the CPU, stepped alongside, for the views that compare with it.
    reference: Option<Playback>,
    camera_settings: Framing,
    render_options: RenderOptions,
    follower: Option<Follower>,
    /// How far the followed body has moved since the start. The camera moves by as much.
    camera_offset: Vec3,
    first_step: u64,
}

impl<'a> Pictures<'a> {
    /// Returns `None` if no picture was asked for.
    pub fn open(
        arguments: &'a Arguments,
        files: OutputFiles,
        playback: &mut Playback,
    ) -> Result<Option<Self>, Failure> {
        let (Arguments { png, record, fps, speed, views }, scene) = (arguments, files.scene);
        if png.is_none() && record.is_none() {
            return Ok(None);
        }
        let (followed, world) = (playback.followed_body(), playback.world());
        let render_options = views.render_options()?;
        let mut offscreen = OffscreenRenderer {
            renderer: renderer_for(world)?,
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
        let png = png
            .as_deref()
            .map(|path| {
                files.check_writable(path)?;
                offscreen
                    .frame_settings(world, views.size.unwrap_or(DEFAULT_SIZE))
                    .map(|frame_settings| (path, frame_settings))
            })
            .transpose()?;
        // A recording's frame may lie between two steps.
        let reference = offscreen.reference.as_mut().map(Playback::world);
        reference.into_iter().chain([&mut *world]).for_each(|world| world.interpolates_all = true);
        let recording = record.as_deref().map(|path| {
            let size = if Format::of(path)? == Format::Gif { GIF_SIZE } else { DEFAULT_SIZE };
            let frame_settings = offscreen.frame_settings(world, views.size.unwrap_or(size))?;
            Recording::open(path, files, frame_settings.size, *fps, speed.unwrap_or(1.0))
                .map(|recording| (recording, frame_settings))
        });
        Ok(Some(Self { png, recording: recording.transpose()?, offscreen }))
    }

    /// Whether `observe` does any work. If so, the caller should wait for each step before calling
    /// it, or the GPU would run that step outside the measured time.
    pub fn works_between_steps(&self) -> bool {
        self.recording.is_some() || self.offscreen.reference.is_some()
    }

    /// Steps the CPU reference, and records the frames that are due. The last step always gets one.
    /// Call this before the first step, and after each step.
    pub fn observe(&mut self, world: &mut World, is_last: bool) -> Result<(), Failure> {
        let step = (world.steps() - self.offscreen.first_step) as f64;
        if let Some(reference) = self.offscreen.reference.as_mut().filter(|_| step > 0.0) {
            reference.step()?;
            reference.world().poll_events()?;
        }
        let Some((recording, frame_settings)) = &mut self.recording else { return Ok(()) };
        while recording.next_frame() < step {
            let blend = Some((1.0 - (step - recording.next_frame())).max(0.0) as f32);
            recording
                .add(&self.offscreen.render(world, &FrameSettings { blend, ..*frame_settings })?)?;
        }
        if recording.next_frame() == step || is_last {
            recording.add(&self.offscreen.render(world, frame_settings)?)?;
        }
        Ok(())
    }

    /// Closes the recording, and writes the PNG.
    pub fn finish(mut self, world: &mut World) -> Result<(), Failure> {
        let recorded = self.recording.map_or(Ok(()), |(recording, _)| recording.finish());
        if let Some((path, initial)) = self.png {
            // A camera that follows a body keeps its framing. Otherwise it is refitted.
            let follows = self.offscreen.follower.is_some();
            let frame_settings = if follows {
                initial
            } else {
                self.offscreen.frame_settings(world, initial.size)?
            };
            write_png(path, &self.offscreen.render(world, &frame_settings)?)?;
        }
        recorded
    }
}

impl OffscreenRenderer {
    fn frame_settings(&self, world: &mut World, size: UVec2) -> Result<FrameSettings, Failure> {
        Ok(fit_frame(world, &self.camera_settings, self.render_options, size)?)
    }

    fn render(
        &mut self,
        world: &mut World,
        frame_settings: &FrameSettings,
    ) -> Result<Image, Failure> {
        // A step that overflowed a buffer has to be redone before it can be drawn.
        world.wait()?;
        if let Some(follower) = &mut self.follower {
            self.camera_offset += follower.displacement(world, frame_settings.blend)?;
        }
        let mut frame_settings = *frame_settings;
        frame_settings.camera.target += self.camera_offset;
        self.renderer.draw(world, self.reference.as_mut().map(Playback::world), &frame_settings)?;
        Ok(self.renderer.image()?)
    }
}

/// A renderer on the world's device. For a world on the CPU it opens one.
pub fn renderer_for(world: &World) -> Result<Renderer, Error> {
    match world.context().map_or_else(|| device::open(""), Ok) {
        Err(Error::NoAdapter(_)) => Err(Error::NoAdapter(render::NO_ADAPTER.into())),
        context => Ok(Renderer::new(&context?)),
    }
}

/// The settings for a picture of this size, with the camera fitted to the bodies as they are.
pub fn fit_frame(
    world: &mut World,
    framing: &Framing,
    render_options: RenderOptions,
    size: UVec2,
) -> Result<FrameSettings, Error> {
    Ok(FrameSettings {
        camera: render::fit_camera(world, framing, size.x as f32 / size.y as f32, None)?,
        render_options,
        size,
        pixels_per_point: (size.y as f32 / 900.0).max(0.8),
        fine: true,
        selected: None,
        blend: None,
    })
}
