"""Scenes and fixtures that the tests share."""

from pathlib import Path

import pytest

GRAVITY = 9.81
FLOOR = {
    "name": "floor",
    "kind": "static",
    "position": [0, -0.5, 0],
    "collider": {"shape": "box", "size": [100, 1, 100]},
}
#: A cube of 1 m and 200 kg that rests on the floor.
CRATE = {"name": "crate", "mass": 200, "position": [0, 0.5, 0], "collider": {"shape": "box"}}

SCENE_WITH_FILES = """
[world]
seconds = 0.5

[[body]]
name = "table"
kind = "kinematic"
position = [0, -0.5, 0]
collider = { shape = "box", size = [10, 1, 10] }
motion = { file = "slow.csv" }

[[body]]
name = "stone"
density = 2600
position = [0, 0.2, 0]
collider = { shape = "convex", file = "../meshes/stone.obj" }
repeat = { grid = [2, 1, 1], spacing = [1, 1, 1], jitter = [0.1, 0.1, 0.1] }
"""


@pytest.fixture(params=["cpu", "gpu"])
def backend(request):
    return request.param


@pytest.fixture
def scene_file(tmp_path: Path) -> Path:
    """Write a scene that reads a motion from its folder, and a mesh from the one beside it."""
    scenes, meshes = tmp_path / "project/scenes", tmp_path / "project/meshes"
    scenes.mkdir(parents=True)
    meshes.mkdir()
    corners = "v 0 0 0\nv 0.4 0 0\nv 0 0.4 0\nv 0 0 0.4\n"
    (meshes / "stone.obj").write_text(corners + "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
    (scenes / "slow.csv").write_text("time,vx\n0,0.2\n1,0.2\n")
    (scenes / "fast.csv").write_text("time,vx\n0,1\n1,1\n")
    (scenes / "stones.toml").write_text(SCENE_WITH_FILES)
    return scenes / "stones.toml"
