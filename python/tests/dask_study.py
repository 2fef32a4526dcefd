"""Runs a study on two Dask workers, kills one in the middle of a chunk, and prints the rows.

test_dask.py starts this in a network namespace that has only loopback.
"""

import json
import os
import shutil
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
from dask.distributed import Client, LocalCluster

import flotsam

VARY = {"world.seed": range(16)}
OPTIONS = {"steps": 1500, "set": {"world.sleep": False}, "backend": "cpu", "chunk_size": 2}


def progress(dask_worker):
    """Return a worker's process, and how many chunks it has finished and is in the middle of."""
    return os.getpid(), dask_worker.state.executed_count, dask_worker.state.executing_count


def kill_a_busy_worker(client, study):
    """Kill a worker that has done one chunk and is running another. Return whether one was."""
    while not study.done():
        for process, finished, running in client.run(progress).values():
            if finished and running:
                os.kill(process, signal.SIGKILL)
                return True
        time.sleep(0.01)
    return False


def main():
    assert [name for _, name in socket.if_nameindex() if psutil.net_if_stats()[name].isup] == ["lo"]
    scene = Path(sys.argv[1])
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
        ThreadPoolExecutor(1) as background,
    ):
        executor = client.get_executor(pure=False)
        study = background.submit(flotsam.study, scene, VARY, executor=executor, **OPTIONS)
        # Once a chunk has been sent, the files have been read. The workers must do without them.
        while not (cluster.scheduler.tasks or study.done()):
            time.sleep(0.001)
        shutil.rmtree(scene.parents[1])
        listeners = {item.laddr.ip for item in psutil.net_connections() if item.status == "LISTEN"}
        was_killed = kill_a_busy_worker(client, study)
        result = {"rows": study.result(), "killed": was_killed, "listeners": sorted(listeners)}
    print(json.dumps(result))


if __name__ == "__main__":
    main()
