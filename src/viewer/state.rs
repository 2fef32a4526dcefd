//! The viewer without its window: a session, a camera, and what each command does to them.

use std::path::PathBuf;
use std::time::Instant;

use egui::Rect;
use glam::{UVec2, Vec2};

use super::clock::{Clock, Costs};
use super::input::Pointer;
use super::keys::Command;
use super::meters::Meters;
use super::session::{Engines, Session, Setup};
use super::watch::Watch;
use super::{Options, player};
use crate::backend::gpu::Context;
use crate::render::{self, Camera, Follower, Look, Renderer, Shot};
use crate::scene::SceneCamera;
use crate::world::Revision;
use crate::{BodyHandle, BodyState, Error, Result, Scene};

/// What the last picture was made from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Drawn {
    pub shot: Shot,
    step: u64,
    revision: Revision,
}

pub struct Viewer {
    pub context: Context,
    pub session: Session,
    pub renderer: Renderer,
    pub camera: Camera,
    pub look: Look,
    pub fine: bool,
    pub clock: Clock,
    pub pointer: Pointer,
    /// Where the arrow keys send the player.
    pub wish: Vec2,
    pub meters: Meters,
    pub selected: Option<BodyHandle>,
    pub selected_state: Option<BodyState>,
    pub drawn: Option<Drawn>,
    /// The last thing that went wrong.
    pub problem: Option<String>,
    /// The scene that the viewer was opened with, to come back to.
    pub home: (PathBuf, crate::SceneOptions),
    pub has_panel: bool,
    pub wants_to_quit: bool,
    pub watch: Watch,
    /// Why the scene file could not be read again, until it can.
    file_problem: Option<String>,
    follower: Option<Follower>,
    pause_at: Option<u64>,
    /// The wall time of the last frame's steps, in seconds.
    stepping: f64,
}

impl Viewer {
    pub fn new(options: Options, context: Context, area: Rect) -> Result<Self> {
        let software = context.info().software;
        let engines = options.engines.unwrap_or(if software { Engines::Cpu } else { Engines::Gpu });
        let setup =
            Setup { path: options.path, options: options.scene_options, quality: None, engines };
        let mut session = Session::start(options.scene, setup.clone(), &context)?;
        Ok(Self {
            camera: frame(&mut session, area)?,
            follower: follower_of(&mut session)?,
            file_problem: None,
            renderer: Renderer::new(&context),
            context,
            session,
            look: options.look,
            fine: !software,
            clock: Clock::new(options.paused || options.pause_at == Some(0)),
            pointer: Pointer::new(area),
            wish: Vec2::ZERO,
            meters: Meters::default(),
            selected: None,
            selected_state: None,
            drawn: None,
            problem: None,
            has_panel: true,
            wants_to_quit: false,
            watch: Watch::new(&setup.path),
            home: (setup.path, setup.options),
            pause_at: options.pause_at,
            stepping: 0.0,
        })
    }

    /// Shows what went wrong, and carries on.
    pub fn report(&mut self, result: Result<()>) {
        if let Err(error) = result {
            self.problem = Some(error.to_string());
        }
    }

    pub fn obey(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Pause => self.clock.paused ^= true,
            Command::Step => {
                self.clock.paused = true;
                self.take_steps(1)?;
            }
            Command::Reset => {
                self.restart(self.session.scene.clone(), self.session.setup.clone())?
            }
            Command::Slower => self.clock.scale_speed(0.5),
            Command::Faster => self.clock.scale_speed(2.0),
            Command::Throw => self.throw()?,
            Command::Jump => {
                player::jump(&mut self.session.playback)?;
                self.session.reference().map_or(Ok(()), player::jump)?;
            }
            Command::Frame => self.frame_selection()?,
            Command::Deselect => (self.selected, self.follower) = (None, None),
            Command::Compare if self.session.setup.engines == Engines::Both => {
                self.session.stop_comparing();
                self.look = self.look.comparing(false);
            }
            Command::Compare => self.set_look(self.look.comparing(true))?,
            Command::Panel => self.has_panel ^= true,
            Command::Fine => self.fine ^= true,
            Command::Quit => self.wants_to_quit = true,
            Command::Color(coloring) => self.set_look(self.look.colored(coloring))?,
            Command::Toggle(layer) => {
                self.set_look(self.look.with(layer, !self.look.shows(layer)))?
            }
            Command::SetQuality(quality) => self.session.set_quality(quality)?,
            Command::SetEngines(engines) => self.set_engines(engines)?,
            Command::Open(setup) => self.open(setup)?,
            Command::Reload => {
                let outcome = self.open(self.session.setup.clone());
                self.file_problem = outcome.as_ref().err().map(Error::to_string);
                outcome?;
            }
        }
        Ok(())
    }

    fn frame_selection(&mut self) -> Result<()> {
        let Camera { yaw, pitch, fov, .. } = self.camera;
        let camera_settings =
            SceneCamera { position: None, target: None, yaw, pitch, zoom: 1.0, fov };
        let world = self.session.world();
        self.camera =
            render::frame(world, &camera_settings, aspect(self.pointer.area), self.selected)?;
        self.follower = self.selected.map(|body| Follower::new(world, body)).transpose()?;
        Ok(())
    }

    fn open(&mut self, mut setup: Setup) -> Result<()> {
        let scene = Scene::open(&setup.path, &setup.options)?;
        // A change of quality in the file is newer than one in the panel.
        setup
            .quality
            .take_if(|_| scene.settings().effort() != self.session.scene.settings().effort());
        self.file_problem = None;
        self.restart(scene, setup)
    }

    fn set_engines(&mut self, engines: Engines) -> Result<()> {
        self.restart(self.session.scene.clone(), Setup { engines, ..self.session.setup.clone() })
    }

    /// Two runs can only be compared from their start.
    fn set_look(&mut self, look: Look) -> Result<()> {
        if look.needs_reference() && self.session.setup.engines != Engines::Both {
            self.set_engines(Engines::Both)?;
        }
        self.look = look;
        Ok(())
    }

    /// If it fails, the old scene goes on. The camera stays unless there is something else to see.
    fn restart(&mut self, scene: Scene, setup: Setup) -> Result<()> {
        let old = &self.session;
        let is_other = (&setup.path, &setup.options) != (&old.setup.path, &old.setup.options);
        let keeps_camera = !is_other && scene.camera_settings() == old.scene.camera_settings();
        let name =
            self.selected.and_then(|body| old.playback.body_name(body)).filter(|_| !is_other);
        let mut session = Session::start(scene, setup, &self.context)?;
        // A follower that knows where its body was takes the camera back to the start.
        let followed = self.follower.and_then(|follower| old.playback.body_name(follower.body));
        let followed = followed.and_then(|name| session.playback.body(name));
        self.follower = match (self.follower, followed) {
            (Some(follower), Some(body)) if keeps_camera => Some(Follower { body, ..follower }),
            _ => follower_of(&mut session)?,
        };
        if !keeps_camera {
            self.camera = frame(&mut session, self.pointer.area)?;
        }
        if (session.setup.engines == Engines::Both) != (old.setup.engines == Engines::Both) {
            self.look = self.look.comparing(session.setup.engines == Engines::Both);
        }
        if session.setup.path != old.setup.path {
            self.watch = Watch::new(&session.setup.path);
        }
        self.selected = name.and_then(|name| session.playback.body(name));
        self.pointer.let_go();
        (self.session, self.meters) = (session, Meters::default());
        (self.drawn, self.problem) = (None, self.file_problem.clone());
        Ok(())
    }

    /// Takes the steps that this much wall time calls for.
    pub fn advance(&mut self, elapsed: f64) -> Result<()> {
        let world = self.session.world();
        let (step, timestep) = (world.steps(), f64::from(world.settings().timestep));
        let costs = Costs { step: self.meters.step_time(), drawing: elapsed - self.stepping };
        let mut count = self.clock.steps_due(elapsed, timestep, costs);
        if let Some(last) = self.pause_at.filter(|last| (step + 1..=step + count).contains(last)) {
            (count, self.clock.paused) = (last - step, true);
        }
        if !self.clock.paused {
            self.meters.note_frame(elapsed, count as f64 * timestep);
        }
        self.take_steps(count)
    }

    fn take_steps(&mut self, count: u64) -> Result<()> {
        // The last picture may still be under way, and must not count as stepping.
        self.context.device.poll(wgpu::PollType::wait_indefinitely()).map_err(Error::device)?;
        let clock = Instant::now();
        let outcome = self.step_both(count);
        self.clock.paused |= outcome.is_err();
        self.stepping = clock.elapsed().as_secs_f64();
        outcome
    }

    fn step_both(&mut self, count: u64) -> Result<()> {
        let (grip, step) = (self.pointer.grip(), self.session.world().steps());
        let (camera, wish) = (self.camera, self.wish);
        let advance = |playback: &mut crate::Playback, count: u64| {
            for _ in 0..count {
                grip.map_or(Ok(()), |grip| grip.pull(playback.world()))?;
                player::steer(playback, &camera, wish)?;
                playback.step()?;
            }
            // Nobody reads the events, but they must not pile up.
            playback.world().take_events().map(drop)
        };
        let timed = u64::from(count > 0 && self.has_panel && self.meters.wants_passes(step));
        if timed > 0 {
            // An adapter with no timestamps refuses, and its passes go untimed.
            _ = self.session.world().engine().start_timing();
            let outcome = advance(&mut self.session.playback, timed);
            self.meters.note_passes(step, &self.session.world().engine().stop_timing());
            outcome?;
        }
        if count > timed {
            let clock = Instant::now();
            advance(&mut self.session.playback, count - timed)?;
            let each = clock.elapsed() / (count - timed) as u32;
            self.meters.note_step_time(self.session.seconds(), each);
        }
        self.session.reference().map_or(Ok(()), |reference| advance(reference, count))
    }

    /// Draws a new picture, unless it would be the same as the last.
    pub fn draw(&mut self, size: UVec2, pixels_per_point: f32) -> Result<()> {
        let seconds = self.session.seconds();
        let (world, mut reference) = self.session.world_and_reference();
        self.selected.take_if(|body| !world.contains(*body));
        if self.pointer.pressed_body().is_some_and(|body| !world.contains(body)) {
            self.pointer.let_go();
        }
        if let Some(follower) = &mut self.follower {
            let travel = follower.travel(world, self.clock.blend())?;
            // A held body would run from the pointer for ever.
            self.camera.target += travel * f32::from(self.pointer.grip().is_none());
        }
        let shot = Shot {
            camera: self.camera,
            look: self.look,
            size,
            pixels_per_point,
            // Pixels that are this small need no oversampling.
            fine: self.fine && size.element_product() < 5_000_000,
            selected: self.selected,
            blend: self.clock.blend(),
        };
        let drawn = Some(Drawn { shot, step: world.steps(), revision: world.revision() });
        if drawn == self.drawn {
            return Ok(());
        }
        self.selected_state = self.selected.map(|body| world.state(body)).transpose()?;
        if self.clock.paused || self.meters.wants_gauges() {
            self.meters
                .note_gauges(seconds, self.renderer.gauges(world, reference.as_deref_mut())?);
        }
        self.renderer.draw(world, reference, &shot)?;
        self.drawn = drawn;
        Ok(())
    }

    pub fn name_of(&self, body: BodyHandle) -> String {
        self.session.playback.body_name(body).unwrap_or("a thrown ball").to_owned()
    }

    /// The step shows only during a pause, as window managers are slow to change a title.
    pub fn title(&mut self) -> String {
        let step = self.session.world().steps();
        let path = &self.session.setup.path;
        let parts = [
            Some(path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()),
            self.clock.paused.then(|| format!("paused at step {step}")),
            self.selected.map(|body| self.name_of(body)),
            self.problem.as_ref().map(|_| "error".to_owned()),
            Some("Flotsam".to_owned()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" - ")
    }
}

fn frame(session: &mut Session, area: Rect) -> Result<Camera> {
    render::frame(session.playback.world(), session.scene.camera_settings(), aspect(area), None)
}

fn follower_of(session: &mut Session) -> Result<Option<Follower>> {
    session.playback.followed().map(|body| Follower::new(session.world(), body)).transpose()
}

fn aspect(area: Rect) -> f32 {
    area.aspect_ratio().clamp(0.1, 10.0)
}
