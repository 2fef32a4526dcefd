"""The `flotsam` command that the wheel installs, and the functions that run it."""

import json
import subprocess
import sysconfig
import tomllib
from pathlib import Path

import pytest
from conftest import CRATE, FLOOR

import flotsam

COMMAND = Path(sysconfig.get_path("scripts")) / "flotsam"


def command(*arguments):
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True, check=False)


def test_the_command_and_the_package_agree(tmp_path):
    options = ["--bodies", "20", "--worlds", "2", "--backend", "cpu", "--steps", "20", "--json"]
    printed = json.loads(command("run", "pile", *options, "--save", tmp_path / "a.snap").stdout)
    sim = flotsam.load("pile", bodies=20, worlds=2, backend="cpu")
    sim.step(20)
    assert sim.summary()["state_hashes"] == printed["state_hashes"]
    sim.reset()
    sim.restore((tmp_path / "a.snap").read_bytes())
    assert sim.summary()["state_hashes"] == printed["state_hashes"]


def test_the_command_keeps_its_exit_status():
    failed = command("run", "no_such_scene")
    assert failed.returncode == 2
    assert "no such file" in failed.stderr


def test_the_package_has_the_librarys_version():
    manifest = tomllib.loads((Path(__file__).parents[2] / "Cargo.toml").read_text())
    assert flotsam.__version__ == manifest["package"]["version"]


def test_compare_checks_a_batch_from_a_dict():
    report = flotsam.compare({"body": [FLOOR, CRATE]}, steps=3, worlds=2)
    assert report["passed"]
    assert report["steps"] == 3


def test_profile_finds_the_files_of_a_dict(scene_file, monkeypatch):
    monkeypatch.chdir(scene_file.parent)
    scene = tomllib.loads(scene_file.read_text())
    overrides = {"body.table.motion.file": "fast.csv"}
    report = flotsam.profile(scene, steps=4, backend="cpu", set=overrides)
    assert "solve_contacts" in {row["name"] for row in report["passes"]}


@pytest.mark.filterwarnings("ignore:.*debug")
def test_bench_has_a_row_for_each_size():
    report = flotsam.bench("stacks", bodies=[10, 20], steps=9, skip=0, backend="cpu")
    assert [row["bodies"] for row in report["results"]] == [10, 20]


def test_bad_options_raise():
    with pytest.raises(ValueError, match="--stepz"):
        flotsam.profile("tower", stepz=1)
    with pytest.raises(FileNotFoundError):
        flotsam.compare("no_such_scene")
    with pytest.raises(RuntimeError, match="no such card"):
        flotsam.profile("tower", adapter="no such card")
