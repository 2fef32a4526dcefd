//! The viewer without its window: the session, the camera, and what each command does to them.

use std::path::PathBuf;
use std::time::Duration;

use egui::Rect;
use glam::{UVec2, Vec2};

use super::clock::Clock;
use super::intervention::Intervention;
use super::keys::Command;
use super::options::Options;
use super::pointer::Pointer;
use super::selection::{self, Reading};
use super::session::{Engines, Session, Setup};
use super::stats::Stats;
use super::watch::FileWatcher;
use crate::backend::device::Context;
use crate::model::Framing;
use crate::render::{self, Camera, Follower, FrameSettings, RenderOptions, Renderer};
use crate::world::Revision;
use crate::{BodyHandle, Error, Result, Scene};

/// What the last picture was made from. While this stays the same, nothing is drawn again.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DrawnFrame {
    pub frame_settings: FrameSettings,
    step: u64,
    revision: Revision,
}

/// The running scene, and everything that the user can change about how it is shown. `input.rs`
/// adds the methods that handle events, and `stepping.rs` those that move through time.
pub struct Viewer {
    pub context: Context,
    pub session: Session,
    pub renderer: Renderer,
    pub camera: Camera,
    pub render_options: RenderOptions,
    /// See [`FrameSettings::fine`].
    pub fine: bool,
    pub clock: Clock,
    pub pointer: Pointer,
    /// The direction of the arrow keys, for the player.
    pub steering: Vec2,
    pub stats: Stats,
    pub selected: Option<BodyHandle>,
    pub selected_reading: Option<Reading>,
    /// The step of the timeline that the viewer is on its way to.
    pub seek_target: Option<u64>,
    /// Where the last snapshot was saved, until the user dismisses that.
    pub saved_snapshot: Option<PathBuf>,
    /// Setting this to `None` forces a redraw.
    pub last_frame: Option<DrawnFrame>,
    /// The latest error, which is shown over the picture.
    pub error_message: Option<String>,
    /// The scene that the viewer was opened with, which stays in the panel's list.
    pub initial_scene: (PathBuf, crate::SceneOptions),
    pub shows_panel: bool,
    pub wants_to_quit: bool,
    pub watcher: FileWatcher,
    /// Why the scene file failed to reload. It is shown again after each reset, until the file
    /// loads.
    reload_error: Option<String>,
    follower: Option<Follower>,
    pub(super) pause_at: Option<u64>,
    /// The wall time of the last frame's steps, in seconds.
    pub(super) stepping_time: f64,
}

impl Viewer {
    pub fn new(options: Options, context: Context, area: Rect) -> Result<Self> {
        let software = context.info().software;
        let engines = options.engines.unwrap_or(if software { Engines::Cpu } else { Engines::Gpu });
        let setup =
            Setup { path: options.path, options: options.scene_options, quality: None, engines };
        let mut session = Session::start(options.scene, setup.clone(), &context)?;
        Ok(Self {
            camera: scene_camera(&mut session, area)?,
            follower: follower_of(&mut session)?,
            reload_error: None,
            renderer: Renderer::new(&context),
            context,
            session,
            render_options: options.render_options,
            fine: !software,
            clock: Clock::new(options.paused || options.pause_at == Some(0)),
            pointer: Pointer::new(area),
            steering: Vec2::ZERO,
            stats: Stats::default(),
            selected: None,
            selected_reading: None,
            seek_target: None,
            saved_snapshot: None,
            last_frame: None,
            error_message: None,
            shows_panel: true,
            wants_to_quit: false,
            watcher: FileWatcher::new(&setup.path),
            initial_scene: (setup.path, setup.options),
            pause_at: options.pause_at,
            stepping_time: 0.0,
        })
    }

    /// Shows the error, if there is one. No error of a command or a step closes the window.
    pub fn report(&mut self, result: Result<()>) {
        if let Err(error) = result {
            self.error_message = Some(error.to_string());
        }
    }

    pub fn execute(&mut self, command: Command) -> Result<()> {
        if command.acts_on_world() {
            self.approach_seek_target(Duration::MAX)?;
        }
        match command {
            Command::Pause => self.clock.paused ^= true,
            Command::Step => {
                self.clock.paused = true;
                self.take_steps(1)?;
            }
            Command::StepBack => {
                let step = self.intended_step();
                self.seek(step.saturating_sub(1));
            }
            Command::SecondBack => {
                let step = self.intended_step();
                self.seek(step.saturating_sub(self.session.scene.settings().steps_in(1.0)));
            }
            Command::Seek(step) => self.seek(step),
            Command::SaveSnapshot => self.saved_snapshot = Some(self.session.save_snapshot()?),
            Command::Reset => {
                self.restart(self.session.scene.clone(), self.session.setup.clone())?
            }
            Command::Slower => self.clock.scale_speed(0.5),
            Command::Faster => self.clock.scale_speed(2.0),
            Command::Throw => self.throw()?,
            Command::Jump if self.session.has_player() => {
                self.session.intervene(Intervention::Jump)?
            }
            Command::Jump => {}
            Command::Frame => self.frame_selection()?,
            Command::Deselect => (self.selected, self.follower) = (None, None),
            Command::Compare if self.session.setup.engines == Engines::Both => {
                self.session.stop_comparing();
                self.render_options = self.render_options.comparing(false);
            }
            Command::Compare => self.set_render_options(self.render_options.comparing(true))?,
            Command::TogglePanel => self.shows_panel ^= true,
            Command::ToggleFine => self.fine ^= true,
            Command::Quit => self.wants_to_quit = true,
            Command::Color(coloring) => {
                self.set_render_options(self.render_options.colored(coloring))?
            }
            Command::Toggle(layer) => self.set_render_options(
                self.render_options.with(layer, !self.render_options.shows(layer)),
            )?,
            Command::SetQuality(quality) => self.session.set_quality(quality)?,
            Command::SetEngines(engines) => self.set_engines(engines)?,
            Command::Open(setup) => self.open(setup)?,
            Command::Reload => {
                let outcome = self.open(self.session.setup.clone());
                self.reload_error = outcome.as_ref().err().map(Error::to_string);
                outcome?;
            }
        }
        Ok(())
    }

    /// Fits the camera to the selected body, or to all bodies, and keeps its angles.
    fn frame_selection(&mut self) -> Result<()> {
        let Camera { yaw, pitch, fov, .. } = self.camera;
        let framing = Framing { position: None, target: None, yaw, pitch, zoom: 1.0, fov };
        let world = self.session.world();
        self.camera =
            render::fit_camera(world, &framing, aspect(self.pointer.area), self.selected)?;
        self.follower = self.selected.map(|body| Follower::new(world, body)).transpose()?;
        Ok(())
    }

    /// Loads a scene file and starts it.
    fn open(&mut self, mut setup: Setup) -> Result<()> {
        let scene = Scene::open(&setup.path, &setup.options)?;
        // If the file's quality has changed, it wins over the one chosen in the panel.
        setup
            .quality
            .take_if(|_| scene.settings().effort() != self.session.scene.settings().effort());
        self.reload_error = None;
        self.restart(scene, setup)
    }

    fn set_engines(&mut self, engines: Engines) -> Result<()> {
        self.restart(self.session.scene.clone(), Setup { engines, ..self.session.setup.clone() })
    }

    /// A view that needs the CPU reference restarts the scene, as the two runs must begin together.
    fn set_render_options(&mut self, options: RenderOptions) -> Result<()> {
        if options.needs_reference() && self.session.setup.engines != Engines::Both {
            self.set_engines(Engines::Both)?;
        }
        self.render_options = options;
        Ok(())
    }

    /// Replaces the session. If that fails, the old one keeps running. The camera stays where it
    /// is, unless the scene is another one or its camera settings have changed.
    pub(super) fn restart(&mut self, scene: Scene, setup: Setup) -> Result<()> {
        let old = &self.session;
        let is_other_scene = (&setup.path, &setup.options) != (&old.setup.path, &old.setup.options);
        let keeps_camera = !is_other_scene && scene.camera() == old.scene.camera();
        let name =
            self.selected.and_then(|body| old.playback.body_name(body)).filter(|_| !is_other_scene);
        let mut session = Session::start(scene, setup, &self.context)?;
        // The follower keeps its last position, so its next move takes the camera back to the
        // start.
        let followed = self.follower.and_then(|follower| old.playback.body_name(follower.body));
        let followed = followed.and_then(|name| session.playback.body(name));
        self.follower = match (self.follower, followed) {
            (Some(follower), Some(body)) if keeps_camera => Some(Follower { body, ..follower }),
            _ => follower_of(&mut session)?,
        };
        if !keeps_camera {
            self.camera = scene_camera(&mut session, self.pointer.area)?;
        }
        if (session.setup.engines == Engines::Both) != (old.setup.engines == Engines::Both) {
            self.render_options =
                self.render_options.comparing(session.setup.engines == Engines::Both);
        }
        if session.setup.path != old.setup.path {
            self.watcher = FileWatcher::new(&session.setup.path);
        }
        self.selected = name.and_then(|name| session.playback.body(name));
        self.pointer.end_gesture();
        (self.session, self.stats, self.seek_target) = (session, Stats::default(), None);
        (self.last_frame, self.error_message) = (None, self.reload_error.clone());
        Ok(())
    }

    /// Draws a new picture, unless it would be the same as the last.
    pub fn draw(&mut self, size: UVec2, pixels_per_point: f32) -> Result<()> {
        let seconds = self.session.seconds();
        let (world, mut reference) = self.session.world_and_reference();
        self.selected.take_if(|body| !world.contains(*body));
        if self.pointer.pressed_body().is_some_and(|body| !world.contains(body)) {
            self.pointer.end_gesture();
        }
        if let Some(follower) = &mut self.follower {
            let displacement = follower.displacement(world, self.clock.blend())?;
            // Following a dragged body would move the drag's target too, and the body would never
            // reach it.
            self.camera.target += displacement * f32::from(self.pointer.drag().is_none());
        }
        let frame_settings = FrameSettings {
            camera: self.camera,
            render_options: self.render_options,
            size,
            pixels_per_point,
            // A display with this many pixels needs no supersampling.
            fine: self.fine && size.element_product() < 5_000_000,
            selected: self.selected,
            blend: self.clock.blend(),
        };
        let frame =
            Some(DrawnFrame { frame_settings, step: world.steps(), revision: world.revision() });
        if frame == self.last_frame {
            return Ok(());
        }
        if self.clock.paused || self.stats.wants_world_stats() {
            self.stats.record_world_stats(
                seconds,
                self.renderer.world_stats(world, reference.as_deref_mut())?,
            );
        }
        self.renderer.draw(world, reference, &frame_settings)?;
        let read = |body| selection::read(body, &mut self.session.playback);
        self.selected_reading = self.selected.map(read).transpose()?;
        self.last_frame = frame;
        Ok(())
    }

    pub fn body_name(&self, body: BodyHandle) -> String {
        selection::body_name(&self.session.playback, body)
    }

    /// The window's title. It has the step only during a pause, as window managers are slow to
    /// change a title.
    pub fn title(&mut self) -> String {
        let step = self.session.world().steps();
        let path = &self.session.setup.path;
        let parts = [
            Some(path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()),
            self.clock.paused.then(|| format!("paused at step {step}")),
            self.selected.map(|body| self.body_name(body)),
            self.error_message.as_ref().map(|_| "error".to_owned()),
            Some("Flotsam".to_owned()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" - ")
    }
}

/// The camera that the scene asks for.
fn scene_camera(session: &mut Session, area: Rect) -> Result<Camera> {
    let framing = *session.scene.camera();
    render::fit_camera(session.world(), &framing, aspect(area), None)
}

fn follower_of(session: &mut Session) -> Result<Option<Follower>> {
    session.playback.followed_body().map(|body| Follower::new(session.world(), body)).transpose()
}

fn aspect(area: Rect) -> f32 {
    area.aspect_ratio().clamp(0.1, 10.0)
}
