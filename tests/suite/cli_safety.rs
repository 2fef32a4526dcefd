//! A run loses nothing: not its inputs to its outputs, nor its results to a hang-up or a lost device.

use std::fs;
use std::process::{Command, Stdio};

use crate::cli::{command, failure, json};
use crate::support::*;

#[test]
fn no_output_replaces_a_file_that_the_scene_reads() {
    let folder = tempfile::tempdir().unwrap();
    let gltf = r#"{
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 1] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": "floor.bin", "byteLength": 36 }]
    }"#;
    let inputs = [
        (
            "s.toml",
            &b"[[body]]\nkind = 'static'\ncollider = { shape = 'mesh', file = 'floor.gltf' }"[..],
        ),
        ("floor.gltf", gltf.as_bytes()),
        ("floor.bin", bytemuck::cast_slice(&Vec3::AXES)),
    ];
    inputs.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    fs::hard_link(folder.path().join("floor.bin"), folder.path().join("link")).unwrap();
    for line in [
        "run s.toml --backend cpu --trace ./floor.gltf",
        "run s.toml --backend cpu --events floor.bin",
        "run s.toml --backend cpu --save floor.bin",
        "run s.toml --backend cpu --trace link",
        "profile s.toml --backend cpu --chrome-trace floor.gltf",
        "compare s.toml --plot floor.bin",
    ] {
        let (code, message) = failure(command(line).current_dir(&folder));
        assert!(
            code == Some(2) && message.contains("a file that the scene reads"),
            "{line}: {message}"
        );
    }
    assert!(
        inputs.iter().all(|(name, bytes)| fs::read(folder.path().join(name)).unwrap() == *bytes)
    );
}

#[test]
fn a_hang_up_ends_a_run_with_its_snapshot_unless_it_is_under_nohup() {
    for (launcher, expected_code) in [("env", 130), ("nohup", 0)] {
        let folder = tempfile::tempdir().unwrap();
        // The trace goes to a pipe, so the run cannot end before this test has read it.
        let line = "run stacks --bodies 20 --backend cpu --steps 2000 --trace /dev/stdout --save s";
        let mut child = Command::new(launcher)
            .arg(env!("CARGO_BIN_EXE_flotsam"))
            .args(line.split(' '))
            .current_dir(&folder)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        Command::new("sh").args(["-c", &format!("kill -HUP {}", child.id())]).status().unwrap();
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(expected_code));
        Snapshot::open(folder.path().join("s")).unwrap();
    }
}

/// Mesa declares a device lost if a wait takes longer than `MESA_VK_MAX_TIMEOUT` milliseconds, just
/// as a watchdog would.
#[test]
fn a_device_that_the_driver_loses_is_an_error_and_the_snapshot_stays() {
    if !gpu().is_some_and(|gpu| gpu.info().name.contains("llvmpipe")) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    json(command("run stacks --bodies 2000 --backend cpu --steps 1 --save s").current_dir(&folder));
    let snapshot = fs::read(folder.path().join("s")).unwrap();
    let mut run = command("run stacks --bodies 2000 --backend gpu --resume s --save s");
    let (code, message) = failure(run.env("MESA_VK_MAX_TIMEOUT", "1").current_dir(&folder));
    assert_eq!(code, Some(1), "{message}");
    assert!(message.contains("error: the GPU failed: its device was lost: "), "{message}");
    assert!(!message.contains("panicked"), "{message}");
    assert_eq!(fs::read(folder.path().join("s")).unwrap(), snapshot);
}

#[test]
fn compare_explains_and_plots_the_drift() {
    if gpu().is_some() {
        let folder = tempfile::tempdir().unwrap();
        let report =
            json(command("compare stacks --bodies 10 --steps 3 --plot d.svg").current_dir(&folder));
        assert_eq!(report["free_runs"]["drift"][2]["steps"], 3);
        assert!(report["free_runs"]["meaning"].as_str().unwrap().contains("within a millimetre"));
        assert!(
            fs::read_to_string(folder.path().join("d.svg"))
                .unwrap()
                .contains("started 1 ulp apart")
        );
    }
}
