"""A study on Dask, which loses a worker."""

import json
import os
import subprocess
import sys
from pathlib import Path

import dask_study
import pytest

import flotsam

#: Dask probes a public address to learn its own, so it gets no network but loopback.
LOOPBACK_ONLY = [
    "unshare",
    "--map-root-user",
    "--net",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "sh",
]


@pytest.mark.skipif(sys.platform != "linux", reason="network namespaces are Linux's")
def test_no_row_is_lost_or_doubled_when_a_worker_dies(scene_file, tmp_path):
    expected = flotsam.study(scene_file, dask_study.VARY, **dask_study.OPTIONS)
    child = subprocess.run(
        [*LOOPBACK_ONLY, sys.executable, Path(dask_study.__file__), scene_file],
        cwd=tmp_path,
        # The worker that is killed cannot delete its temporary files.
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
        timeout=300,
        check=True,
    )
    result = json.loads(child.stdout)
    assert result["killed"]
    assert result["listeners"] == ["127.0.0.1"]
    assert [row["world.seed"] for row in result["rows"]] == list(range(16))
    assert [row["state_hash"] for row in result["rows"]] == [row["state_hash"] for row in expected]
    assert len({row["state_hash"] for row in expected}) == 16
