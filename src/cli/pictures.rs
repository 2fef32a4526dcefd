//! Pictures of a run, with no window.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use glam::{UVec2, Vec3};

use super::failure::Failure;
use super::options::Simulation;
use super::views::Views;
use crate::backend::gpu;
use crate::render::{self, Follower, Framing, Image, Look, Renderer, Shot};
use crate::scene::SceneCamera;
use crate::{Backend, Error, Playback, Scene, World};

const PNG_SIZE: UVec2 = UVec2::new(1280, 720);
const GIF_SIZE: UVec2 = UVec2::new(640, 360);
/// The quantiser learns its palette from one pixel in this many.
const PALETTE_SAMPLING: i32 = 5;

#[derive(Args)]
#[group(id = "pictures")]
pub struct Arguments {
    /// Write a picture of the last step
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
    /// Write the run as an animated GIF
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// The GIF's frames per simulated second
    #[arg(long, value_name = "N", default_value = "20", requires = "record", value_parser = clap::value_parser!(u32).range(1..=50))]
    fps: u32,
    #[command(flatten)]
    pub views: Views,
}

impl Arguments {
    pub fn check(&self) -> Result<(), Failure> {
        if self.png.is_none() && self.record.is_none() && self.views != Views::default() {
            return Err(Failure::Usage("the options for views need --png or --record".into()));
        }
        for (path, option, format) in
            [(&self.png, "--png", "png"), (&self.record, "--record", "gif")]
        {
            let ending = path.as_ref().and_then(|path| path.extension());
            if let Some(ending) = ending.filter(|ending| !ending.eq_ignore_ascii_case(format)) {
                let ending = ending.display();
                return Err(Failure::Usage(format!(
                    "{option} writes a .{format} file, and no .{ending}"
                )));
            }
        }
        Ok(())
    }
}

pub struct Pictures<'a> {
    studio: Studio,
    png: Option<(&'a Path, Shot)>,
    film: Option<Film<'a>>,
}

struct Studio {
    renderer: Renderer,
    reference: Option<Playback>,
    camera_settings: SceneCamera,
    look: Look,
    follower: Option<Follower>,
    /// How far the followed body has come.
    travel: Vec3,
    first_step: u64,
}

struct Film<'a> {
    path: &'a Path,
    encoder: gif::Encoder<BufWriter<File>>,
    /// Its camera is fitted at the start.
    shot: Shot,
    steps_per_frame: f64,
    frames: u64,
    /// How long the frames so far last, in the GIF's hundredths of a second.
    length: u64,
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
        let (followed, world) = (playback.followed(), playback.world());
        let context =
            world.context().map_or_else(|| gpu::open(""), Ok).map_err(|error| match error {
                Error::NoAdapter(_) => Error::NoAdapter(render::NO_ADAPTER.into()),
                other => other,
            })?;
        let look = views.look()?;
        let studio = Studio {
            renderer: Renderer::new(&context),
            reference: look.needs_reference().then(|| scene.start(Backend::Cpu)).transpose()?,
            camera_settings: *scene.camera_settings(),
            look,
            follower: followed.map(|body| Follower::new(world, body)).transpose()?,
            travel: Vec3::ZERO,
            first_step: world.steps(),
        };
        let png = png
            .as_deref()
            .map(|path| {
                simulation.try_out(path)?;
                studio.shot(world, views.size.unwrap_or(PNG_SIZE)).map(|shot| (path, shot))
            })
            .transpose()?;
        let film = record.as_deref().map(|path| {
            let shot = studio.shot(world, views.size.unwrap_or(GIF_SIZE))?;
            let rate = f64::from(*fps) * f64::from(world.settings().timestep);
            Film::new(path, simulation.create(path)?, shot, rate.recip().max(1.0))
        });
        Ok(Some(Self { png, film: film.transpose()?, studio }))
    }

    /// If so, each step should be done before `observe`, or its time would be hidden there.
    pub fn watches_steps(&self) -> bool {
        self.film.is_some() || self.studio.reference.is_some()
    }

    /// To be called before the first step, and after each step.
    pub fn observe(&mut self, world: &mut World, last_step: u64) -> Result<(), Failure> {
        let [step, last_step] = [world.steps(), last_step].map(|own| own - self.studio.first_step);
        if let Some(reference) = self.studio.reference.as_mut().filter(|_| step > 0) {
            reference.step()?;
            reference.world().poll_events()?;
        }
        if let Some(film) =
            self.film.as_mut().filter(|film| step == film.next_step().min(last_step))
        {
            film.add(&self.studio.take(world, &film.shot)?, world.settings().timestep)?;
        }
        Ok(())
    }

    pub fn finish(mut self, world: &mut World) -> Result<(), Failure> {
        if let Some((path, first)) = self.png {
            let follows = self.studio.follower.is_some();
            let shot = if follows { first } else { self.studio.shot(world, first.size)? };
            let image = self.studio.take(world, &shot)?;
            write_png(path, &image).map_err(|error| Failure::Write(path.to_owned(), error))?;
        }
        self.film.map_or(Ok(()), Film::finish)
    }
}

impl Studio {
    fn shot(&self, world: &mut World, size: UVec2) -> Result<Shot, Failure> {
        let SceneCamera { position, target, yaw, pitch, zoom, fov } = self.camera_settings;
        let framing = Framing { position, target, yaw, pitch, zoom, fov };
        Ok(Shot {
            camera: render::frame(world, &framing, size.x as f32 / size.y as f32, None)?,
            look: self.look,
            size,
            pixels_per_point: (size.y as f32 / 900.0).max(0.8),
            fine: true,
            selected: None,
            blend: None,
        })
    }

    fn take(&mut self, world: &mut World, shot: &Shot) -> Result<Image, Failure> {
        // A step that ran out of room has to be redone before it can be drawn.
        world.wait()?;
        if let Some(follower) = &mut self.follower {
            self.travel += follower.travel(world, None)?;
        }
        let mut shot = *shot;
        shot.camera.target += self.travel;
        self.renderer.draw(world, self.reference.as_mut().map(Playback::world), &shot)?;
        Ok(self.renderer.image()?)
    }
}

impl<'a> Film<'a> {
    fn new(
        path: &'a Path,
        file: BufWriter<File>,
        shot: Shot,
        steps_per_frame: f64,
    ) -> Result<Self, Failure> {
        let mut encoder = gif::Encoder::new(file, shot.size.x as u16, shot.size.y as u16, &[])
            .map_err(|error| fault(path, error))?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(|error| fault(path, error))?;
        Ok(Self { path, encoder, shot, steps_per_frame, frames: 0, length: 0 })
    }

    fn next_step(&self) -> u64 {
        (self.frames as f64 * self.steps_per_frame).round() as u64
    }

    fn add(&mut self, Image { size, pixels }: &Image, timestep: f32) -> Result<(), Failure> {
        self.frames += 1;
        let end = (100.0 * self.frames as f64 * self.steps_per_frame * f64::from(timestep)).round()
            as u64;
        let mut frame = gif::Frame::from_rgb_speed(
            size.x as u16,
            size.y as u16,
            pixels.as_flattened(),
            PALETTE_SAMPLING,
        );
        frame.delay = (end - std::mem::replace(&mut self.length, end)) as u16;
        self.encoder.write_frame(&frame).map_err(|error| fault(self.path, error))
    }

    fn finish(self) -> Result<(), Failure> {
        let mut file = self.encoder.into_inner().map_err(|error| fault(self.path, error))?;
        file.flush().map_err(|error| fault(self.path, error))
    }
}

fn fault(path: &Path, error: impl std::error::Error + Send + Sync + 'static) -> Failure {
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
