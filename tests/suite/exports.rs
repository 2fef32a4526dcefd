//! Exports and recordings, each read back by a reader that is not Flotsam's where one is at hand.

use std::io::{Cursor, Read, Write};
use std::process::Command;

use gltf::animation::util::ReadOutputs;

use crate::studies::Desk;
use crate::support::*;

/// Where the scene's stone is after a second.
const STONE: Vec3 = vec3(30.0, -G / 2.0 - G * DT / 8.0, 0.0);

/// Whether videos can be tested. If not, it warns, or panics if `FLOTSAM_REQUIRE_GPU` is set.
pub fn has_ffmpeg() -> bool {
    let is_found = Command::new("ffmpeg").arg("-version").output().is_ok();
    if !is_found {
        assert!(std::env::var_os("FLOTSAM_REQUIRE_GPU").is_none(), "ffmpeg is missing");
        _ = writeln!(std::io::stderr(), "\nLEFT OUT: a test of videos, which needs ffmpeg\n");
    }
    is_found
}

#[test]
fn a_numpy_trace_has_an_entry_for_each_sample_and_body() {
    fn array<T: npyz::Deserialize>(file: &[u8], name: &str) -> (Vec<u64>, Vec<T>) {
        let (mut archive, mut bytes) = (zip::ZipArchive::new(Cursor::new(file)).unwrap(), vec![]);
        archive.by_name(&format!("{name}.npy")).unwrap().read_to_end(&mut bytes).unwrap();
        let array = npyz::NpyFile::new(&bytes[..]).unwrap();
        (array.shape().to_vec(), array.into_vec().unwrap())
    }
    let desk = Desk::new();
    desk.run("--seconds 2 --every 60 --trace t.npz");
    let file = desk.read("t.npz");
    assert_eq!(array::<f64>(&file, "time").1, [0.0, 1.0, 2.0]);
    assert_eq!(array::<String>(&file, "names").1, ["=box \"ü\"", "bob", "stone"]);
    assert_eq!(array::<f32>(&file, "mass").1, [10.0, 7.0, 1.0]);
    assert_eq!(array::<f32>(&file, "rotation").0, [3, 3, 4]);
    assert_eq!(array::<bool>(&file, "asleep").1[3..6], [true, true, false]);
    let (shape, positions) = array::<f32>(&file, "position");
    assert_eq!(shape, [3, 3, 3]);
    near3(Vec3::from_slice(&positions[15..]), STONE, 1e-3);
    assert!(positions[24].is_nan());
}

#[test]
fn a_gltf_animation_has_names_shapes_colours_and_poses() {
    let desk = Desk::new();
    desk.run("--seconds 2 --every 60 --speed 0.5 --export a.glb");
    let file = gltf::Gltf::from_slice(&desk.read("a.glb")).unwrap();
    let node = |name: &str| file.nodes().find(|node| node.name() == Some(name)).unwrap();
    let surface = |name: &str| node(name).mesh().unwrap().primitives().next().unwrap();
    assert_eq!(surface("ground").bounding_box().max, [4.5, 0.5, 4.5]);
    near3(surface("bob").bounding_box().max.into(), [0.5, 1.0, 0.5], 1e-5);
    let red = surface("=box \"ü\"").material().pbr_metallic_roughness().base_color_factor();
    assert_eq!(red, [1.0, 0.0, 0.0, 1.0]);

    let (animation, mut checked) = (file.animations().next().unwrap(), 0);
    for channel in animation.channels().filter(|c| c.target().node().name() == Some("stone")) {
        let reader = channel.reader(|_| file.blob.as_deref());
        assert_eq!(reader.read_inputs().unwrap().last(), Some(4.0));
        match reader.read_outputs().unwrap() {
            ReadOutputs::Translations(mut places) => {
                near3(places.nth(1).unwrap().into(), STONE, 1e-3)
            }
            ReadOutputs::Scales(scales) => assert_eq!(scales.last(), Some([0.0; 3])),
            _ => continue,
        }
        checked += 1;
    }
    assert_eq!(checked, 2);
}

#[test]
fn a_usd_animation_quotes_names_and_hides_a_removed_body() {
    let desk = Desk::new();
    desk.run("--seconds 2 --every 60 --export a.usda");
    let text = String::from_utf8(desk.read("a.usda")).unwrap();
    for part in [r#"names = ["=box \"ü\"", "bob", "stone"]"#, "endTimeCode = 120", "120: [2],"] {
        assert!(text.contains(part), "{part}");
    }
    assert!(text.contains("(30.0, -4.925"));
}

#[test]
fn slow_motion_has_a_new_frame_between_steps() {
    if gpu().is_none() {
        return;
    }
    let desk = Desk::new();
    // Two steps at an eighth of the speed last eight frames, and one more shows the end.
    desk.run(
        "--steps 2 --speed 0.125 --size 64x48 --record f%03d.png --set body.stone.velocity=[30,0,0] \
         --set camera={position=[30.5,0,3],target=[30.5,0,0]}",
    );
    let frames = Vec::from_iter((0..9).map(|k| desk.read(&format!("f{k:03}.png"))));
    assert!(frames.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(!desk.0.path().join("f009.png").exists());
}

#[test]
fn a_video_of_any_size_and_name_has_its_frames() {
    if gpu().is_none() || !has_ffmpeg() {
        return;
    }
    let desk = Desk::new();
    desk.run("--steps 12 --size 33x17 --record=-a:b;c.mp4");
    let mut decode = Command::new("ffmpeg");
    decode.arg("-i").arg(desk.0.path().join("-a:b;c.mp4"));
    let pixels = decode.args("-f rawvideo -pix_fmt gray -".split(' ')).output().unwrap().stdout;
    assert_eq!(pixels.len(), 7 * 34 * 18);
}

#[test]
fn a_video_without_ffmpeg_is_refused_before_the_run() {
    let desk = Desk::new();
    let mut run = desk.command("run s.toml --backend cpu --record a.mp4");
    let (code, message) = crate::cli::failure(run.env("PATH", desk.0.path()));
    assert!(code == Some(2) && message.contains("needs `ffmpeg`"), "{message}");
}
