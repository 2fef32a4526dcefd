//! The frames of `--record`: when each is due, and the GIF, the video or the PNG files that they go to.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use glam::UVec2;

use super::video::{Video, require_ffmpeg};
use crate::cli::failure::Failure;
use crate::cli::files::OutputFiles;
use crate::cli::output::note;
use crate::render::Image;

/// The GIF encoder builds each frame's palette from one pixel in this many.
const PALETTE_SAMPLING: i32 = 5;
/// A GIF's delays are in hundredths of a second, and viewers slow down those below two.
const MAX_GIF_FPS: u32 = 50;

/// What a recording's name asks for.
#[derive(Clone, PartialEq)]
pub enum Format {
    Gif,
    Video,
    Frames(FramePattern),
}

impl Format {
    pub fn of(path: &Path) -> Result<Self, Failure> {
        let format = match crate::io::extension(path).as_str() {
            "gif" | "" => Some(Self::Gif),
            "mp4" | "mov" | "mkv" | "webm" => Some(Self::Video),
            "png" => FramePattern::of(path).map(Self::Frames),
            _ => None,
        };
        format.ok_or_else(|| {
            Failure::Usage(format!(
                "--record writes a .gif file, a video (.mp4, .mov, .mkv or .webm), or numbered \
                 frames such as 'frame%04d.png', and not {}",
                path.display()
            ))
        })
    }

    pub fn check(&self, fps: Option<u32>) -> Result<(), Failure> {
        match self {
            Self::Gif if fps > Some(MAX_GIF_FPS) => {
                Err(Failure::Usage(format!("the limit for --fps in a GIF is {MAX_GIF_FPS}")))
            }
            Self::Video => require_ffmpeg(),
            _ => Ok(()),
        }
    }
}

/// A path whose file name has `%d`, or `%04d` for four digits.
#[derive(Clone, PartialEq)]
pub struct FramePattern {
    path: PathBuf,
    prefix: String,
    digits: usize,
    suffix: String,
}

impl FramePattern {
    fn of(path: &Path) -> Option<Self> {
        let (prefix, rest) = path.file_name()?.to_str()?.rsplit_once('%')?;
        let (digits, suffix) = rest.split_once('d')?;
        let digits = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()?.into() };
        Some(Self { path: path.to_owned(), prefix: prefix.into(), digits, suffix: suffix.into() })
    }

    fn path_of(&self, frame: u64) -> PathBuf {
        let Self { path, prefix, digits, suffix } = self;
        path.with_file_name(format!("{prefix}{frame:0digits$}{suffix}"))
    }
}

enum Sink {
    /// With the duration of the frames so far, in hundredths of a second.
    Gif(gif::Encoder<BufWriter<File>>, u64),
    Video(Video),
    Frames(FramePattern),
}

pub struct Recording<'a> {
    path: &'a Path,
    sink: Sink,
    steps_per_frame: f64,
    seconds_per_frame: f64,
    frames: u64,
}

impl<'a> Recording<'a> {
    /// It plays `speed` simulated seconds in a second.
    pub fn open(
        path: &'a Path,
        files: OutputFiles,
        size: UVec2,
        fps: Option<u32>,
        speed: f64,
    ) -> Result<Self, Failure> {
        let (format, timestep) = (Format::of(path)?, files.scene.settings().exact_timestep());
        let fps = fps.unwrap_or(if format == Format::Gif { 20 } else { 30 });
        let mut steps_per_frame = speed / (f64::from(fps) * timestep);
        let failure = |error| Failure::Write(path.to_owned(), error);
        let sink = match format {
            Format::Gif => {
                // A GIF's frame can last as long as a step, so only slow motion needs any between.
                steps_per_frame = steps_per_frame.max(speed.min(1.0));
                Sink::Gif(start_gif(files.create(path)?, size).map_err(failure)?, 0)
            }
            Format::Video => {
                files.check_writable(path)?;
                Sink::Video(Video::start(path, size, fps).map_err(failure)?)
            }
            Format::Frames(pattern) => {
                files.check_writable(&pattern.path_of(0))?;
                Sink::Frames(pattern)
            }
        };
        let seconds_per_frame = steps_per_frame * timestep / speed;
        Ok(Self { path, sink, steps_per_frame, seconds_per_frame, frames: 0 })
    }

    /// When the next frame is, in steps since the first. It may lie between two. A GIF takes the nearest
    /// step, if it has no more frames than steps.
    pub fn next_frame(&self) -> f64 {
        let step = self.frames as f64 * self.steps_per_frame;
        let is_rounded = matches!(self.sink, Sink::Gif(..)) && self.steps_per_frame >= 1.0;
        if is_rounded || (step - step.round()).abs() < 1e-6 { step.round() } else { step }
    }

    pub fn add(&mut self, image: &Image) -> Result<(), Failure> {
        let Image { size, pixels } = image;
        self.frames += 1;
        let written = match &mut self.sink {
            Sink::Gif(encoder, centiseconds) => {
                let (width, height) = (size.x as u16, size.y as u16);
                let mut frame = gif::Frame::from_rgb_speed(
                    width,
                    height,
                    pixels.as_flattened(),
                    PALETTE_SAMPLING,
                );
                // Rounding each frame's end time, and not its delay, keeps the GIF in step with time.
                let end = (100.0 * self.frames as f64 * self.seconds_per_frame).round() as u64;
                frame.delay = (end - std::mem::replace(centiseconds, end)) as u16;
                encoder.write_frame(&frame).map_err(io::Error::other)
            }
            Sink::Video(video) => video.add(image),
            Sink::Frames(pattern) => return write_png(&pattern.path_of(self.frames - 1), image),
        };
        written.map_err(|error| Failure::Write(self.path.to_owned(), error))
    }

    pub fn finish(self) -> Result<(), Failure> {
        let finished = match self.sink {
            Sink::Gif(encoder, _) => {
                encoder.into_inner().map_err(io::Error::other).and_then(|mut file| file.flush())
            }
            Sink::Video(mut video) => video.finish(),
            Sink::Frames(pattern) => {
                let next = pattern.path_of(self.frames);
                if next.exists() {
                    let next = next.display();
                    note(format_args!("warning: the frames from {next} on are of an earlier run"));
                }
                Ok(())
            }
        };
        finished.map_err(|error| Failure::Write(self.path.to_owned(), error))
    }
}

fn start_gif<W: Write>(file: W, size: UVec2) -> io::Result<gif::Encoder<W>> {
    let mut encoder =
        gif::Encoder::new(file, size.x as u16, size.y as u16, &[]).map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    Ok(encoder)
}

pub fn write_png(path: &Path, image: &Image) -> Result<(), Failure> {
    let write = || {
        let mut file = BufWriter::new(File::create(path)?);
        let mut encoder = png::Encoder::new(&mut file, image.size.x, image.size.y);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(image.pixels.as_flattened())?;
        writer.finish()?;
        file.flush()
    };
    write().map_err(|error| Failure::Write(path.to_owned(), error))
}
