"""Studies, here and on executors."""

import csv
import io
import multiprocessing
import shutil
import subprocess
import sys
import tomllib
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from conftest import CRATE, GRAVITY

import flotsam


def hashes(rows):
    assert [row["error"] for row in rows] == [None] * len(rows)
    return [row["state_hash"] for row in rows]


class WithoutTheFiles(ThreadPoolExecutor):
    """Deletes a folder before its workers start, as if they were on another machine."""

    def __init__(self, folder):
        super().__init__(2)
        self.folder = folder

    def submit(self, *arguments):
        """Submit as usual, once the folder is gone."""
        shutil.rmtree(self.folder, ignore_errors=True)
        return super().submit(*arguments)


def test_rows_are_those_of_the_command():
    rows = flotsam.study(
        "pile", {"bodies": [10, 20], "world.seed": range(2)}, steps=20, backend="cpu"
    )
    options = [
        "--vary",
        "bodies=10,20",
        "--vary",
        "world.seed=0..2",
        "--steps",
        "20",
        "--backend",
        "cpu",
    ]
    printed = subprocess.check_output([sys.executable, "-m", "flotsam", "study", "pile", *options])
    expected = list(csv.DictReader(io.StringIO(printed.decode())))
    assert [*rows[0], "study"] == list(expected[0])
    assert hashes(rows) == [row["state_hash"] for row in expected]


def test_a_fall_takes_its_time_and_a_failure_gets_its_row(backend):
    vary = {"world.gravity": [[0, -1.62, 0], [0, -GRAVITY, 0]], "body.crate.mass": [-1, 200]}
    rows = flotsam.study({"body": [CRATE]}, vary, until="max_sink>2", backend=backend, chunk_size=1)
    table = pd.DataFrame(rows)
    assert table["status"].tolist() == ["failed", "ok", "failed", "ok"]
    assert table["error"][::2].str.contains("mass").all()
    times = [(4 / 1.62) ** 0.5, (4 / GRAVITY) ** 0.5]
    assert table["stopped_at"][1::2].tolist() == pytest.approx(times, abs=1 / 60)


@pytest.mark.parametrize("form", ["file", "dict with absolute paths"])
def test_scenes_travel_with_their_files(scene_file, tmp_path, monkeypatch, form):
    monkeypatch.chdir(tmp_path)
    scene, motions = scene_file.relative_to(tmp_path), ["slow.csv", "fast.csv", "lost.csv"]
    if form != "file":
        scene = tomllib.loads(scene_file.read_text().replace("../", f"{scene_file.parent}/../"))
        scene["body"][0]["motion"]["file"] = scene_file.parent / "slow.csv"
        motions = [scene_file.parent / name for name in motions]
    vary = {"body.table.motion.file": motions, "world.seed": range(2)}
    with WithoutTheFiles(tmp_path / "project") as pool:
        rows = flotsam.study(scene, vary, only="table", backend="cpu", executor=pool)
    assert not scene_file.exists()
    assert len(set(hashes(rows[:4]))) == 4
    assert [row["max_drift"] for row in rows[:4]] == pytest.approx([0.1, 0.1, 0.5, 0.5], abs=1e-4)
    assert "lost.csv: there is no such file" in rows[5]["error"]


def test_a_gltf_scene_travels(tmp_path):
    (tmp_path / "project").mkdir()
    source = Path(__file__).parents[2] / "tests/version1/joints.gltf"
    scene = shutil.copy(source, tmp_path / "project")
    sim = flotsam.load(scene, backend="cpu")
    sim.step(5)
    with WithoutTheFiles(tmp_path / "project") as pool:
        rows = flotsam.study(scene, {"world.seed": [0]}, steps=5, backend="cpu", executor=pool)
    assert hashes(rows) == sim.summary()["state_hashes"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_process_pools_give_the_same_rows(method):
    def run(executor):
        vary, options = {"world.seed": range(4)}, {"bodies": 300, "steps": 3, "backend": "cpu"}
        return hashes(flotsam.study("pile", vary, executor=executor, chunk_size=2, **options))

    expected = run(None)
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        assert run(pool) == expected


@pytest.mark.parametrize(
    ("vary", "options", "error", "message"),
    [
        ({}, {}, ValueError, "needs a key"),
        ({"world.seed": []}, {}, ValueError, "no values"),
        ({"world.quality": "high"}, {}, TypeError, "list of values"),
        ({"world.sed": range(3)}, {}, ValueError, "`seed`"),
        ({"world.seed": range(10**12)}, {}, ValueError, "limit"),
        ({"world.seed": [0]}, {"only": "keg"}, ValueError, "keg"),
        ({"world.seed": [0]}, {"until": "tilt>1"}, ValueError, "max_tilt"),
        ({"world.seed": [0]}, {"steps": 1, "seconds": 1}, ValueError, "steps"),
        ({"world.seed": [0]}, {"chunk_size": 0}, ValueError, "chunk_size"),
    ],
)
def test_bad_input_raises(vary, options, error, message):
    with pytest.raises(error, match=message):
        flotsam.study({"body": [CRATE]}, vary, backend="cpu", **options)
