//! A picture of a playback as pixels, for a program that shows it itself.

use super::arguments::parse;
use crate::cli::failure::Failure;
use crate::cli::run::{DEFAULT_SIZE, fit_frame, renderer_for};
use crate::cli::view_options::ViewOptions;
use crate::model::Framing;
use crate::render::Renderer;
use crate::scene::edits;
use crate::{Playback, Scene};

/// Draws one playback. The first picture opens a device if need be, and compiles the shaders.
pub struct Painter {
    scene_camera: Framing,
    renderer: Option<Renderer>,
}

impl Painter {
    /// A painter for a playback of this scene.
    pub fn new(scene: &Scene) -> Self {
        Self { scene_camera: *scene.camera(), renderer: None }
    }

    /// Returns sRGB pixels, row by row from the top. `views` are the command's options for views, and
    /// `camera` is the TOML of a table that replaces the scene's. The camera is fitted each time.
    pub fn paint(
        &mut self,
        playback: &mut Playback,
        views: &[String],
        camera: Option<&str>,
    ) -> Result<Vec<[u8; 3]>, Failure> {
        let views: ViewOptions = parse(views)?;
        let render_options = views.render_options()?;
        if render_options.needs_reference() {
            let problem =
                "the views `ghosts` and `difference` run both backends, as only the command does";
            return Err(Failure::Usage(problem.into()));
        }
        let (mut camera, followed) = match camera.map(edits::camera).transpose()? {
            None => (self.scene_camera, playback.followed_body()),
            Some((camera, None)) => (camera, None),
            Some((camera, Some(name))) => match playback.bodies_matching(0, &name)[..] {
                [(_, body)] => (camera, Some(body)),
                _ => return Err(Failure::Usage(format!("follow: `{name}` is not one body"))),
            },
        };
        let world = playback.world();
        // A step that overflowed a buffer has to be redone before it can be drawn.
        world.wait()?;
        if let Some(body) = followed.filter(|&body| camera.target.is_none() && world.contains(body))
        {
            camera.target = Some(world.state(body)?.position);
        }
        let renderer = match &mut self.renderer {
            Some(renderer) => renderer,
            None => self.renderer.insert(renderer_for(world)?),
        };
        let frame = fit_frame(world, &camera, render_options, views.size.unwrap_or(DEFAULT_SIZE))?;
        renderer.draw(world, None, &frame)?;
        Ok(renderer.image()?.pixels)
    }
}
