"""`Chunk`: the runs of a study that one worker does, with all that it needs for them."""

import json
import pickle
import subprocess
import sys
from dataclasses import dataclass
from typing import Any, TypeAlias

from flotsam import _native
from flotsam._bundle import Bundle

#: A run's summary, or the reason that it has none.
Outcome: TypeAlias = dict[str, Any] | str


@dataclass(frozen=True)
class Chunk:
    """All values are text, as `--set` takes it."""

    bundle: Bundle
    #: The options of `flotsam study`, without `--set`, `--vary` and `--out`.
    flags: list[str]
    overrides: dict[str, str]
    keys: list[str]
    #: Each run has a value for each key.
    runs: list[list[str]]


def run_chunk(chunk: Chunk) -> list[Outcome]:
    """Do the runs, in batches where they allow it. It leaves no trace, so it may be redone."""
    if _native.is_forked():
        return run_in_new_process(chunk)
    with chunk.bundle.unpacked() as copy:
        overrides = [
            f"--set={key}={copy.value(key, text)}" for key, text in chunk.overrides.items()
        ]
        runs = [list(map(copy.value, chunk.keys, values)) for values in chunk.runs]
        text = _native.study([str(copy.scene), *chunk.flags, *overrides], chunk.keys, runs)
    outcomes: list[Outcome] = json.loads(text)
    return [copy.message(item) if isinstance(item, str) else item for item in outcomes]


def run_in_new_process(chunk: Chunk) -> list[Outcome]:
    """Run a chunk for a forked worker, which has inherited thread pools without their threads."""
    child = subprocess.run(
        [sys.executable, "-P", "-c", f"import {__name__} as module; module.serve_one_chunk()"],
        input=pickle.dumps(chunk),
        stdout=subprocess.PIPE,
        check=True,
    )
    result: list[Outcome] | Exception = pickle.loads(child.stdout)
    if isinstance(result, Exception):
        raise result
    return result


def serve_one_chunk() -> None:
    """Be the other end of `run_in_new_process`."""
    result: list[Outcome] | Exception
    try:
        result = run_chunk(pickle.load(sys.stdin.buffer))
    except Exception as error:
        result = error
    pickle.dump(result, sys.stdout.buffer)
