"""`study`: a scene with every combination of some values, here or on an executor."""

import itertools
import math
import numbers
import warnings
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from flotsam import _native
from flotsam._bundle import Bundle
from flotsam._chunk import Chunk, Outcome, run_chunk
from flotsam._commands import flags
from flotsam._scenes import Backend, SceneSource, Table, override_values, scene_reader

#: By default a study is cut into this many chunks, so that several workers have some…
DEFAULT_CHUNKS = 16
#: …but a chunk has no more runs than this, so that a lost worker costs little.
MAX_DEFAULT_CHUNK_SIZE = 256


def study(
    scene: SceneSource,
    vary: Mapping[str, Iterable[Any]],
    *,
    executor: Executor | None = None,
    chunk_size: int | None = None,
    set: Table | None = None,
    bodies: int | None = None,
    seconds: float | None = None,
    steps: int | None = None,
    only: str | Sequence[str] = (),
    relative_to: str | None = None,
    until: str | Sequence[str] = (),
    backend: Backend = "auto",
    adapter: str | None = None,
) -> list[dict[str, Any]]:
    """Run a scene with every combination of some values, and return a row for each run.

    `pandas.DataFrame` takes the rows. They are in order, with the last key changing fastest. A
    row has the varied keys, the summary's, `status` and `error`. A run that fails has the status
    `"failed"`, and the others go on.

    Args:
        scene: As for `load`.
        vary: The values for each key, as in `{"world.seed": range(10)}`. A key is one for `set`,
            or `bodies`, whose column is `asked_bodies`.
        executor: Runs the chunks. Its workers need this package, and none of your files.
        chunk_size: The most runs that a worker gets at once. It batches those that it can.
        set: Overrides for all runs.
        bodies: As for `load`.
        seconds: The length of a run. The default is the scene's `world.seconds`.
        steps: The same in steps.
        only: Narrows sink, drift and tilt to bodies of such names.
        relative_to: Measures them in this body's frame.
        until: Ends a run once a metric passes a value, as in `"max_tilt>45"`.
        backend: As for `load`.
        adapter: As for `load`.
    """
    runs = combinations(vary)
    if chunk_size is None:
        share = min(math.ceil(len(runs) / DEFAULT_CHUNKS), MAX_DEFAULT_CHUNK_SIZE)
        chunk_size = share if executor else len(runs)
    elif chunk_size < 1:
        raise ValueError(f"`chunk_size` is {chunk_size}, but must be at least 1")
    options = flags(bodies=bodies, seconds=seconds, steps=steps, backend=backend, adapter=adapter)
    options += flags(only=only, relative_to=relative_to, until=until)

    files, outcomes = find_files(scene, runs, set, bodies)
    valid = [index for index in range(len(runs)) if index not in outcomes]
    parts = [valid[start : start + chunk_size] for start in range(0, len(valid), chunk_size)]
    everything = Bundle.of(scene, itertools.chain(*files.values()))
    chunks = [
        Chunk(
            everything.with_only(path for index in part for path in files[index]),
            options,
            override_values(set),
            list(vary),
            [list(override_values(runs[index]).values()) for index in part],
        )
        for part in parts
    ]
    for part, results in zip(parts, run_chunks(chunks, executor), strict=True):
        outcomes.update(zip(part, results, strict=True))
    return [row(run, outcomes[index]) for index, run in enumerate(runs)]


def combinations(vary: Mapping[str, Iterable[Any]]) -> list[Table]:
    """Return the values of each run, by key."""
    if not vary:
        raise ValueError("`vary` needs a key, as in {'world.seed': range(10)}")
    lists = []
    for key, values in vary.items():
        if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
            raise TypeError(f"`vary` needs a list of values for `{key}`")
        lists.append(list(itertools.islice(values, _native.MAX_RUNS + 1)))
        if not lists[-1]:
            raise ValueError(f"`vary` has no values for `{key}`")
    if math.prod(map(len, lists)) > _native.MAX_RUNS:
        raise ValueError(f"the limit for a study is {_native.MAX_RUNS} runs")
    return [dict(zip(vary, values, strict=True)) for values in itertools.product(*lists)]


def find_files(
    scene: SceneSource, runs: Sequence[Table], overrides: Table | None, bodies: int | None
) -> tuple[dict[int, list[Path]], dict[int, Outcome]]:
    """Return the files that each run reads, and the errors of those that make no valid scene.

    Numbers name no files, so runs that differ only in numbers share one reading of the scene.
    """
    read = scene_reader(scene)
    # A fault in the scene itself is raised, and so are its warnings.
    for warning in read(overrides, bodies).warnings:
        warnings.warn(warning, stacklevel=3)
    known: dict[tuple[str, ...], list[Path]] = {}
    files: dict[int, list[Path]] = {}
    errors: dict[int, Exception] = {}
    for index, run in enumerate(runs):
        others = {key: value for key, value in run.items() if not isinstance(value, numbers.Real)}
        identity = tuple(itertools.chain(*override_values(others).items()))
        try:
            if identity not in known:
                varied = {**(overrides or {}), **run}
                count = varied.pop("bodies", bodies)
                known[identity] = read(varied, count).files
            files[index] = known[identity]
        except (ValueError, OSError) as error:
            errors[index] = error
        # If nothing at all is valid, the mistake is in a key.
        if not files and len(errors) == min(len(runs), _native.CHECKED_COMBINATIONS):
            raise errors[0]
    return files, {index: str(error) for index, error in errors.items()}


def run_chunks(chunks: Sequence[Chunk], executor: Executor | None) -> list[list[Outcome]]:
    """Return the outcomes of each chunk. After an error or Ctrl-C, no more chunks are started."""
    if executor is None:
        return [run_chunk(chunk) for chunk in chunks]
    futures = []
    try:
        for chunk in chunks:
            futures.append(executor.submit(run_chunk, chunk))
        return [future.result() for future in futures]
    finally:
        for future in futures:
            future.cancel()


def row(run: Table, outcome: Outcome) -> dict[str, Any]:
    """Return a run's row. A run that has failed has None in the summary's columns."""
    varied = {"asked_bodies" if key == "bodies" else key: value for key, value in run.items()}
    if isinstance(outcome, str):
        return (
            varied | dict.fromkeys(_native.STUDY_COLUMNS) | {"status": "failed", "error": outcome}
        )
    summary = {column: outcome[column] for column in _native.STUDY_COLUMNS}
    return varied | summary | {"status": "ok", "error": None}
