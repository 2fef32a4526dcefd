//! Encodes frames as a video, through the user's `ffmpeg`.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use glam::UVec2;

use crate::cli::failure::Failure;
use crate::render::Image;

/// Fails unless `ffmpeg` can be started.
pub fn require_ffmpeg() -> Result<(), Failure> {
    Command::new("ffmpeg").arg("-version").output().map(drop).map_err(|error| {
        Failure::Usage(format!(
            "a video needs `ffmpeg` on the PATH, which cannot be started: {error}. Install it, or \
             record a .gif, or numbered frames such as 'frame%04d.png'"
        ))
    })
}

pub struct Video {
    ffmpeg: Child,
    /// Its messages. A pipe that nobody reads could block it.
    log: File,
}

impl Video {
    pub fn start(path: &Path, size: UVec2, fps: u32) -> io::Result<Self> {
        let log = tempfile::tempfile()?;
        // With the prefix, no name can be taken for an option or a network address.
        let mut output = OsString::from("file:");
        output.push(path);
        let mut command = Command::new("ffmpeg");
        command.args("-y -loglevel error -f rawvideo -pixel_format rgb24".split(' '));
        command.args(["-video_size", &format!("{}x{}", size.x, size.y)]);
        command.args(["-framerate", &fps.to_string(), "-i", "-"]);
        // Players want 4:2:0 chroma, which needs even sides.
        command.args(["-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p"]).arg(output);
        // Ctrl-C must not reach it, as it still has the last frames to write.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log.try_clone()?);
        Ok(Self { ffmpeg: command.spawn()?, log })
    }

    pub fn add(&mut self, image: &Image) -> io::Result<()> {
        let input = self.ffmpeg.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        // If it has stopped reading, its own message says why.
        input.write_all(image.pixels.as_flattened()).or_else(|error| self.finish().and(Err(error)))
    }

    /// Closes its input, and waits for it.
    pub fn finish(&mut self) -> io::Result<()> {
        let status = self.ffmpeg.wait()?;
        if status.success() {
            return Ok(());
        }
        let mut messages = Vec::new();
        self.log.rewind()?;
        self.log.read_to_end(&mut messages)?;
        let messages = String::from_utf8_lossy(&messages);
        Err(io::Error::other(format!("ffmpeg has failed ({status}): {}", messages.trim())))
    }
}
