//! One run of a scene, on one backend or on both side by side, with its past.

use std::path::PathBuf;
use std::time::Duration;

use web_time::Instant;

use super::intervention::Intervention;
use super::player;
use super::timeline::{Checkpoint, Timeline};
use crate::backend::device::Context;
use crate::render::TypicalBody;
use crate::{Backend, Playback, Quality, Result, Scene, SceneOptions, World};

/// A checkpoint is due once the steps since the last have taken this long, which is then also how long
/// it takes to go back to one of them.
const CHECKPOINT_INTERVAL: Duration = Duration::from_millis(200);
/// But it waits until they have also taken this many times as long as a checkpoint does.
const STEPS_PER_CHECKPOINT_COST: u32 = 20;

/// The backends that simulate the scene.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Engines {
    Gpu,
    Cpu,
    /// The GPU, with the CPU reference beside it.
    Both,
}

/// Everything that is needed to load a scene and start it again.
#[derive(Debug, Clone, PartialEq)]
pub struct Setup {
    pub path: PathBuf,
    pub options: SceneOptions,
    /// Overrides the scene's solver quality.
    pub quality: Option<Quality>,
    pub engines: Engines,
}

/// A scene that is being played.
pub struct Session {
    pub setup: Setup,
    pub scene: Scene,
    pub playback: Playback,
    /// Measured at the start, so that thrown balls do not change it.
    pub typical: TypicalBody,
    pub timeline: Timeline,
    /// The same scene on the CPU, with [`Engines::Both`].
    reference: Option<Playback>,
    /// Whether the arrow keys have taken the player over from the scene's actions.
    is_player_taken: bool,
    /// Whether they have steered it for the next step.
    is_player_steered: bool,
    /// The wall time of new steps after which the next checkpoint is due.
    time_to_checkpoint: Duration,
}

impl Session {
    pub fn start(scene: Scene, setup: Setup, context: &Context) -> Result<Self> {
        let settings = scene.settings().clone();
        let settings =
            setup.quality.into_iter().fold(settings, |settings, quality| settings.quality(quality));
        let on_cpu = || scene.start_in(World::new(settings.clone(), Backend::Cpu)?);
        let mut playback = match setup.engines {
            Engines::Cpu => on_cpu()?,
            _ => scene.start_in(World::on_device(settings.clone(), context.clone())?)?,
        };
        playback.world().warm_up()?;
        let mut reference = (setup.engines == Engines::Both).then(on_cpu).transpose()?;
        let (start, time_to_checkpoint) = checkpoint(&mut playback, &mut reference, false)?;
        Ok(Self {
            setup,
            scene,
            typical: TypicalBody::of(playback.world()),
            playback,
            timeline: Timeline::new(start),
            reference,
            is_player_taken: false,
            is_player_steered: false,
            time_to_checkpoint,
        })
    }

    pub fn world(&mut self) -> &mut World {
        self.playback.world()
    }

    pub fn world_and_reference(&mut self) -> (&mut World, Option<&mut World>) {
        (self.playback.world(), self.reference.as_mut().map(Playback::world))
    }

    pub fn has_player(&mut self) -> bool {
        player::player_of(&mut self.playback).is_some()
    }

    /// Does something to the world now. In the past, that starts a new future.
    pub fn intervene(&mut self, intervention: Intervention) -> Result<()> {
        self.apply(&intervention)?;
        self.timeline.record(self.playback.world().steps(), intervention);
        Ok(())
    }

    /// A body has the same slot in the world and in the reference.
    fn apply(&mut self, intervention: &Intervention) -> Result<()> {
        self.playbacks().try_for_each(|playback| intervention.apply(playback))?;
        self.is_player_steered |= matches!(intervention, Intervention::Steer(..));
        self.is_player_taken |= self.is_player_steered;
        Ok(())
    }

    /// Does again what the user did after this step.
    fn replay_interventions(&mut self, step: u64) -> Result<()> {
        while let Some(intervention) = self.timeline.next_to_replay(step) {
            self.apply(&intervention)?;
        }
        Ok(())
    }

    fn playbacks(&mut self) -> impl Iterator<Item = &mut Playback> {
        std::iter::once(&mut self.playback).chain(&mut self.reference)
    }

    /// Takes `count` steps, with what the user is `holding` in each, or else what was done in them
    /// before. Returns the mean wall time of a step, without the reference's.
    pub fn step(&mut self, count: u64, holding: &[Intervention]) -> Result<Duration> {
        let (clock, mut reference_time, mut is_new) = (Instant::now(), Duration::ZERO, false);
        for _ in 0..count {
            let step = self.world().steps();
            holding.iter().try_for_each(|held| self.intervene(held.clone()))?;
            self.replay_interventions(step)?;
            if !std::mem::take(&mut self.is_player_steered) {
                self.playbacks().try_for_each(|playback| player::steer(playback, None))?;
            }
            self.playback.step()?;
            is_new = self.timeline.reach(step + 1);
            if let Some(reference) = &mut self.reference {
                self.playback.world().wait()?;
                let clock = Instant::now();
                reference.step()?;
                reference_time += clock.elapsed();
            }
        }
        // The viewer has no use for events, but they must not pile up.
        self.playbacks().try_for_each(|playback| playback.world().take_events().map(drop))?;

        let elapsed = clock.elapsed();
        self.time_to_checkpoint =
            self.time_to_checkpoint.saturating_sub(elapsed * u32::from(is_new));
        if is_new && self.time_to_checkpoint.is_zero() {
            let (latest, interval) =
                checkpoint(&mut self.playback, &mut self.reference, self.is_player_taken)?;
            self.timeline.add(latest);
            self.time_to_checkpoint = interval;
        }
        Ok((elapsed - reference_time).div_f64(count.max(1) as f64))
    }

    /// Goes toward a step of the timeline, for about this long at most. Returns whether it is there.
    pub fn seek(&mut self, target: u64, budget: Duration) -> Result<bool> {
        if let Some(start) = self.timeline.rewind(self.playback.world().steps(), target) {
            let playbacks = std::iter::once(&mut self.playback).chain(&mut self.reference);
            for (playback, snapshot) in playbacks.zip(&start.snapshots) {
                playback.restore(snapshot)?;
                if start.is_player_taken {
                    player::take_over(playback);
                }
            }
            (self.is_player_taken, self.is_player_steered) = (start.is_player_taken, false);
        }
        let clock = Instant::now();
        while self.world().steps() < target && clock.elapsed() < budget {
            self.step(1, &[])?;
        }
        let step = self.world().steps();
        // What was done at the latest step is part of the present, and not of a future.
        if step == self.timeline.range()[1] {
            self.replay_interventions(step)?;
        }
        Ok(step >= target)
    }

    /// Saves the world in the working directory, under a name that no file has yet.
    pub fn save_snapshot(&mut self) -> Result<PathBuf> {
        let step = self.world().steps();
        let stem = self.setup.path.file_stem().unwrap_or_default().to_string_lossy();
        let mut path = PathBuf::from(format!("{stem}-{step}.snap"));
        for copy in 2.. {
            if !path.exists() {
                break;
            }
            path = format!("{stem}-{step}-{copy}.snap").into();
        }
        self.playback.snapshot()?.save(&path).map(|()| path)
    }

    pub fn stop_comparing(&mut self) {
        (self.reference, self.setup.engines) = (None, Engines::Gpu);
    }

    pub fn set_quality(&mut self, quality: Quality) -> Result<()> {
        self.setup.quality = Some(quality);
        self.intervene(Intervention::SetQuality(quality))
    }

    /// The simulated time.
    pub fn seconds(&mut self) -> f64 {
        self.world().steps() as f64 * self.world().settings().exact_timestep()
    }

    /// The simulated time at the timeline's end.
    pub fn end_seconds(&mut self) -> f64 {
        self.timeline.range()[1] as f64 * self.world().settings().exact_timestep()
    }
}

/// Also returns the wall time of the steps after which the next is due.
fn checkpoint(
    playback: &mut Playback,
    reference: &mut Option<Playback>,
    is_player_taken: bool,
) -> Result<(Checkpoint, Duration)> {
    let (clock, step) = (Instant::now(), playback.world().steps());
    let playbacks = std::iter::once(playback).chain(reference);
    let snapshots = playbacks.map(Playback::snapshot).collect::<Result<_>>()?;
    let interval = CHECKPOINT_INTERVAL.max(STEPS_PER_CHECKPOINT_COST * clock.elapsed());
    Ok((Checkpoint { step, snapshots, is_player_taken }, interval))
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3};

    use super::*;
    use crate::backend::device;
    use crate::render::Camera;
    use crate::viewer::mouse_drag::MouseDrag;
    use crate::viewer::throw;

    fn hashes(session: &mut Session) -> Vec<u64> {
        session.playbacks().map(|p| p.world().summary().unwrap().state_hash).collect()
    }

    #[test]
    fn going_back_replays_throws_drags_and_steering_bit_for_bit() {
        let Ok(context) = device::open("") else {
            return assert!(std::env::var_os("FLOTSAM_REQUIRE_GPU").is_none());
        };
        let scene = Scene::parse(
            "action = [{ at = 0, until = 9, body = 'player', move = [1, -1, 0] }]
            body = [
                { kind = 'static', position = [0, -0.5, 0], collider = { shape = 'box', size = [40, 1, 40] } },
                { name = 'crate', position = [0, 0.5, 0], collider = { shape = 'box' } },
                { name = 'player', position = [5, 1.1, 5], character = {} },
            ]",
            &SceneOptions::default(),
        );
        let (path, options) = ("scene".into(), SceneOptions::default());
        let setup = Setup { path, options, quality: None, engines: Engines::Both };
        let mut session = Session::start(scene.unwrap(), setup, &context).unwrap();
        let camera = Camera { target: Vec3::ZERO, distance: 9.0, yaw: 0.3, pitch: 0.4, fov: 0.7 };
        let ball = throw::ball(session.typical, session.world().settings(), camera.eye(), Vec3::Y);
        let held = session.playback.body("crate").unwrap();
        let mut drag = MouseDrag::grab(session.world(), held, Vec3::splat(0.5), 1.0).unwrap();
        drag.target = Vec3::new(2.0, 3.0, 0.0);

        let mut history = Vec::new();
        for step in 0..=40 {
            history.push(hashes(&mut session));
            let holding = match step {
                5..12 => vec![Intervention::Pull(drag)],
                15..18 => vec![Intervention::Steer(camera, Vec2::Y)],
                _ => Vec::new(),
            };
            match step {
                3 => session.intervene(Intervention::Throw(ball.clone().into(), 0)).unwrap(),
                12 => session.intervene(Intervention::Teleport(drag)).unwrap(),
                22 => session.set_quality(Quality::High).unwrap(),
                _ => {}
            }
            session.time_to_checkpoint = Duration::from_secs(if step % 10 == 9 { 0 } else { 99 });
            session.step(1, &holding).unwrap();
        }
        for target in [38, 7, 13, 25, 0, 19, 40] {
            assert!(session.seek(target, Duration::MAX).unwrap());
            assert_eq!(hashes(&mut session), history[target as usize], "step {target}");
        }

        // Something new in the past replaces what came after it.
        session.seek(2, Duration::MAX).unwrap();
        session.intervene(Intervention::Jump).unwrap();
        session.step(8, &[]).unwrap();
        assert_eq!((session.timeline.range(), session.world().bodies().count()), ([0, 10], 3));

        session.intervene(Intervention::Teleport(drag)).unwrap();
        let present = hashes(&mut session);
        session.seek(0, Duration::MAX).unwrap();
        session.seek(10, Duration::MAX).unwrap();
        assert_eq!(hashes(&mut session), present);
    }
}
