//! Tests the real window. Each test starts its own X server (Xvfb), sends input with xdotool, and
//! reads the window's title, its pixels, and the report that the viewer prints on closing.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use crate::cli::{command, failure, json};
use crate::support::*;

/// The picture is 400 logical pixels square, to the right of the panel, with the crate at its
/// centre.
const SCENE: &str = "
    world = { gravity = [0, 0, 0], sleep = false }
    camera = { position = [0, 0, 10.5], target = [0, 0, 0], fov = 90 }
    body = [{ name = 'crate', color = 'red', drag = 5, collider = { shape = 'box', size = [3, 3, 1] } }]";
/// The picture's centre in the window, as xdotool takes it.
const CENTER: &str = "470 200";
/// Generous, as its only purpose is to keep a failing test from hanging.
const TIMEOUT: Duration = Duration::from_secs(120);

struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A running viewer on its own X server.
struct Window {
    viewer: KillOnDrop,
    _server: KillOnDrop,
    display: String,
    /// The X window's id.
    id: String,
    folder: TempDir,
}

impl Window {
    /// Opens `SCENE` paused, with more command-line options and this display scale. Returns `None`
    /// if the adapter or a tool is missing.
    fn open(options: &str, scale: &str) -> Option<Self> {
        gpu()?;
        let folder = tempfile::tempdir().unwrap();
        let arguments = [
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1400x900x24",
            "-nolisten",
            "tcp",
            "-noreset",
            "-fbdir",
        ];
        let server = Command::new("Xvfb")
            .args(arguments)
            .arg(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        if server.is_err() || Command::new("xdotool").arg("version").output().is_err() {
            assert!(
                std::env::var_os("FLOTSAM_REQUIRE_GPU").is_none(),
                "Xvfb or xdotool is missing"
            );
            _ = writeln!(
                std::io::stderr(),
                "\nLEFT OUT: a test of the window, which needs Xvfb and xdotool\n"
            );
            return None;
        }
        let (mut server, mut display) = (KillOnDrop(server.unwrap()), ":".to_owned());
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut display).unwrap();
        let display = display.trim().to_owned();

        std::fs::write(folder.path().join("s.toml"), SCENE).unwrap();
        let mut viewer = command(&format!("view s.toml --json --paused --size 670x400 {options}"));
        viewer
            .env("DISPLAY", &display)
            .env_remove("WAYLAND_DISPLAY")
            .env("WINIT_X11_SCALE_FACTOR", scale);
        let viewer =
            KillOnDrop(viewer.current_dir(&folder).stdout(Stdio::piped()).spawn().unwrap());
        let mut window = Self { viewer, _server: server, display, id: String::new(), folder };
        let start = Instant::now();
        while window.id.is_empty() {
            let is_running = window.viewer.0.try_wait().unwrap().is_none();
            assert!(is_running && start.elapsed() < TIMEOUT, "the window did not open");
            std::thread::sleep(Duration::from_millis(50));
            window.id = window.xdotool("search --name paused");
        }
        window.send("windowmove WINDOW 0 0 windowfocus --sync WINDOW");
        Some(window)
    }

    /// Runs xdotool and returns its output. `WINDOW` in the line stands for the window's id.
    fn xdotool(&self, line: &str) -> String {
        let line = line.replace("WINDOW", &self.id);
        let output =
            Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.unwrap().stdout).unwrap().trim().to_owned()
    }

    fn send(&self, line: &str) {
        self.xdotool(line);
    }

    #[track_caller]
    fn wait_until(&self, what: &str, condition: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !condition(self) {
            assert!(start.elapsed() < TIMEOUT, "gave up waiting until {what}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    #[track_caller]
    fn wait_for_title(&self, title: &str) {
        self.wait_until(title, |window| {
            window.xdotool("getwindowname WINDOW") == format!("s.toml - {title} - Flotsam")
        });
    }

    /// Reads a pixel from the server's frame buffer, which Xvfb keeps as an XWD file.
    fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let file = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let header =
            |word: usize| u32::from_be_bytes(file[4 * word..][..4].try_into().unwrap()) as usize;
        // Words 0, 19 and 12 are the header's size, the colour map's length and the bytes per row.
        let at = header(0) + 12 * header(19) + y * header(12) + 4 * x;
        [file[at + 2], file[at + 1], file[at]]
    }

    /// Waits until the crate is, or is not, at a pixel. The crate is red or orange, and the sky is blue.
    /// Brightness would not tell them apart, as a drag may turn a face into the shade.
    #[track_caller]
    fn wait_for_crate(&self, x: usize, y: usize, expected: bool) {
        let what = format!("the crate is at {x}, {y}: {expected}");
        self.wait_until(&what, |window| {
            let [red, _, blue] = window.pixel(x, y);
            (red > blue.saturating_add(10)) == expected
        });
    }

    fn scene_file(&self) -> PathBuf {
        self.folder.path().join("s.toml")
    }

    /// Closes the viewer, and returns its JSON report.
    fn quit(mut self) -> Value {
        self.send("key q");
        let report = serde_json::from_reader(self.viewer.0.stdout.take().unwrap()).unwrap();
        assert!(self.viewer.0.wait().unwrap().success());
        report
    }
}

fn vector(value: &Value) -> Vec3 {
    Vec3::from([0, 1, 2].map(|k| value[k].as_f64().unwrap() as f32))
}

#[test]
fn keys_step_reset_throw_and_switch_views() {
    let Some(window) = Window::open("--backend cpu", "1") else { return };
    window.send("key period period period");
    window.wait_for_title("paused at step 3");
    window.send("key r");
    window.wait_for_title("paused at step 0");
    window.send("key 3");
    window.wait_until("the crate is orange", |window| {
        matches!(window.pixel(470, 200), [200..=255, 100..180, 0..80])
    });
    window.send("key o");
    window.wait_for_crate(470, 200, false);
    window.send("key v period t w");
    window.wait_for_title("paused at step 1");
    window.wait_until("the ghost shows", |window| window.pixel(492, 222)[2] > 90);

    let report = window.quit();
    assert_eq!([&report["backend"], &report["color"]], ["gpu", "difference"]);
    assert_eq!([&report["steps"], &report["bodies"]], [1, 2]);
    let shows = |view: &str| report["show"].as_array().unwrap().contains(&view.into());
    assert!(shows("wireframe") && shows("ghosts") && !shows("bodies"));
}

#[test]
fn the_timeline_goes_back_and_a_key_saves_that_step() {
    let options = "--backend cpu --steps 90 --set body.crate.velocity=[9,0,0]";
    let Some(window) = Window::open(options, "1") else { return };
    window.send("key space");
    window.wait_for_title("paused at step 90");
    window.send("mousemove 500 378 mousedown 1 mousemove 100 378 mouseup 1");
    window.wait_for_title("paused at step 0");
    window.send("key End");
    window.wait_for_title("paused at step 90");
    window.send("key BackSpace comma F5");
    window.wait_for_title("paused at step 29");
    window.wait_until("it has saved", |window| window.folder.path().join("s-29.snap").exists());

    let hash = |length: &str| {
        let line = format!("run s.toml --backend cpu --set body.crate.velocity=[9,0,0] {length}");
        json(command(&line).current_dir(&window.folder))["state_hash"].clone()
    };
    assert_eq!(hash("--resume s-29.snap --steps 1"), hash("--steps 30"));
}

#[test]
fn a_held_key_steps_again_and_again_but_saves_once() {
    let Some(window) = Window::open("--backend cpu", "1") else { return };
    window.send("keydown F5 sleep 1.5 keyup F5 keydown period");
    window.wait_until("the key has repeated", |window| {
        let title = window.xdotool("getwindowname WINDOW");
        title.split(' ').any(|word| word.parse().is_ok_and(|step: u64| step > 2))
    });
    let exists = |name: &str| window.folder.path().join(name).exists();
    assert!(exists("s-0.snap") && !exists("s-0-2.snap"));
}

#[test]
fn a_drag_pulls_a_body_to_the_pointer() {
    let Some(window) = Window::open("--backend gpu", "1") else { return };
    window.wait_for_crate(470, 200, true);
    window.send(&format!("mousemove {CENTER} click 1"));
    window.wait_for_title("paused at step 0 - crate");
    window.send("key space");
    window.wait_for_title("crate");
    window.send("mousedown 1 mousemove 370 300");
    window.wait_for_crate(370, 300, true);
    // In a pause the held point goes straight to the pointer. At its depth a metre is 20 pixels.
    window.send("key space mousemove 570 260 mouseup 1");
    window.wait_for_crate(570, 260, true);

    let report = window.quit();
    let held = vec3(5.0, -3.0, 0.5);
    near(vector(&report["selected"]["position"]).distance(held), 0.5, 0.01);
    assert!(report["steps"].as_u64().unwrap() > 0);
    near3(vector(&report["camera"]["position"]), [0.0, 0.0, 10.5], 1e-4);
}

#[test]
fn the_mouse_orbits_pans_and_zooms() {
    let camera_after = |gesture: &str| {
        let window = Window::open("--backend cpu", "1")?;
        window.wait_for_crate(470, 200, true);
        window.send(gesture);
        let camera = &window.quit()["camera"];
        Some([vector(&camera["position"]), vector(&camera["target"])])
    };
    let Some([eye, target]) =
        camera_after("mousemove 600 50 mousedown 1 mousemove 500 50 mouseup 1")
    else {
        return;
    };
    near3(eye, Quat::from_rotation_y(0.75) * vec3(0.0, 0.0, 10.5), 1e-3);
    near3(target, Vec3::ZERO, 0.0);

    let pan = "mousemove 470 100 mousedown 2 mousemove 470 200 mouseup 2 mousemove 470 201 mousemove 470 200 click 4";
    let [eye, target] = camera_after(pan).unwrap();
    near3(target, [0.0, 5.25, 0.0], 1e-3);
    assert!((6.0..9.5).contains(&eye.distance(target)), "{eye}");
}

#[test]
fn a_saved_file_is_reloaded_and_a_mistake_keeps_the_old_scene() {
    let Some(window) = Window::open("--backend cpu", "1") else { return };
    window.send("key period");
    window.wait_for_title("paused at step 1");
    std::fs::write(window.scene_file(), SCENE.replace("drag", "darg")).unwrap();
    window.wait_for_title("paused at step 1 - error");
    window.send("key Tab r");
    window.wait_for_title("paused at step 0 - error");
    window.wait_for_crate(470, 200, true);
    std::fs::write(window.scene_file(), SCENE.replace("drag = 5", "position = [-5, 0, 0]"))
        .unwrap();
    window.wait_for_title("paused at step 0");
    window.wait_for_crate(370, 200, true);
    window.wait_for_crate(470, 200, false);
}

#[test]
fn a_dense_screen_can_be_resized_hidden_and_shown_again() {
    let Some(window) = Window::open("--backend cpu", "2") else { return };
    window.wait_for_crate(940, 400, true);
    window.send("mousemove 990 450 click 1");
    window.wait_for_title("paused at step 0 - crate");
    window.send("key Escape windowsize --sync WINDOW 1 1 windowunmap --sync WINDOW");
    window.wait_for_crate(940, 400, false);
    window.send("windowmap --sync WINDOW windowsize WINDOW 1000 400 windowfocus --sync WINDOW");
    window.wait_for_crate(770, 200, true);
    window.send("key F1");
    window.wait_for_crate(770, 200, false);
    window.wait_for_crate(500, 200, true);
    assert_eq!(window.quit()["steps"], 0);
}

#[test]
fn with_no_display_the_message_points_to_pictures() {
    let (code, message) =
        failure(command("view gate").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"));
    assert!(code == Some(1) && message.contains("flotsam run gate --png"), "{message}");
}

#[test]
fn the_camera_follows_a_body_up_to_a_pause_that_comes_again_after_a_reset() {
    let options = "--backend cpu --steps 30 --set camera.follow=crate --set body.crate.drag=0 \
        --set body.crate.velocity=[20,0,0]";
    let Some(window) = Window::open(options, "1") else { return };
    for _ in 0..2 {
        window.send("key r");
        window.wait_for_title("paused at step 0");
        window.send("key space");
        window.wait_for_title("paused at step 30");
    }
    near3(vector(&window.quit()["camera"]["target"]), [10.0, 0.0, 0.0], 1e-3);
}

#[test]
fn the_arrow_keys_steer_the_player() {
    let Some(window) = Window::open("--backend cpu --set body.crate.name=player", "1") else {
        return;
    };
    window.wait_for_crate(470, 200, true);
    window.send(&format!("mousemove {CENTER} click 1 key space keydown Left"));
    // It leaves the centre for good, whereas it might pass another pixel between two looks.
    window.wait_for_crate(465, 200, false);
    window.send("keyup Left key space");
    let position = vector(&window.quit()["selected"]["position"]);
    assert!(position.x < -1.5 && position.with_x(0.0) == Vec3::ZERO, "{position}");
}
