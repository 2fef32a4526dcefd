"""`compare`, `profile` and `bench`.

Each runs its command in a child process. So its result is exactly the command's, and the signal
handlers that it installs are not the caller's.
"""

import json
import os
import subprocess
import sys
import warnings
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from typing import Any

from flotsam._bundle import Bundle
from flotsam._scenes import SceneSource, Table, assignments, scene_reader

#: The command's exit status for invalid arguments or input.
BAD_INPUT = 2
#: The options that take one value each time that they are given. The others take a list.
REPEATED_OPTIONS = ("only", "until", "set")


def compare(scene: SceneSource, *, set: Table | None = None, **options: Any) -> dict[str, Any]:
    """Check the GPU against the CPU reference, and return the JSON of `flotsam compare`.

    The options are the command's, such as `steps=60`, `bodies=300` or `worlds=4`. A difference
    raises nothing: the result's `passed` is then false.
    """
    return run_command("compare", [scene], set, options)


def profile(scene: SceneSource, *, set: Table | None = None, **options: Any) -> dict[str, Any]:
    """Time each pass, and return the JSON of `flotsam profile`.

    The options are the command's, such as `backend="gpu"`, `skip=60` or `worlds=4`.
    """
    return run_command("profile", [scene], set, options)


def bench(*scenes: SceneSource, set: Table | None = None, **options: Any) -> dict[str, Any]:
    """Time these scenes, or the stress scenes, and return the JSON of `flotsam bench`.

    The options are the command's, such as `bodies=[1000, 10000]` or `no_compare=True`.
    """
    return run_command("bench", scenes, set, options)


def flags(**options: Any) -> list[str]:
    """Write keyword arguments as a command's options. None and False leave one out."""
    arguments = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        is_list = isinstance(value, Iterable) and not isinstance(value, str)
        items = [str(item) for item in value] if is_list else [str(value)]
        if value is True:
            arguments.append(flag)
        elif name in REPEATED_OPTIONS and value is not None:
            arguments += [f"{flag}={item}" for item in items]
        elif items and value is not None and value is not False:
            arguments.append(f"{flag}={','.join(items)}")
    return arguments


def run_command(
    command: str, scenes: Sequence[SceneSource], overrides: Table | None, options: Table
) -> dict[str, Any]:
    """Run a command on these scenes, and return its JSON."""
    given_flags = flags(set=assignments(overrides), **options)
    with ExitStack() as stack:
        paths, copies = [], []
        for scene in scenes:
            # A fault in a scene raises what `load` would.
            files = scene_reader(scene)(overrides).files
            if isinstance(scene, str | os.PathLike):
                paths.append(os.fspath(scene))
            else:
                copies.append(stack.enter_context(Bundle.of(scene, files).unpacked()))
                paths.append(str(copies[-1].scene))
        arguments = [command, "--json", *given_flags, "--", *paths]
        child = subprocess.run(
            # With -P, a file called flotsam.py in the working directory is not mistaken for us.
            [sys.executable, "-P", "-m", "flotsam", *arguments],
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
    for copy in copies:
        child.stdout, child.stderr = copy.message(child.stdout), copy.message(child.stderr)
    if not child.stdout:
        message = child.stderr.rpartition("error: ")[2].partition("\n\nUsage:")[0].strip()
        error = ValueError if child.returncode == BAD_INPUT else RuntimeError
        raise error(message or f"`flotsam {command}` ended with the status {child.returncode}")
    for line in child.stderr.splitlines():
        if line.startswith("warning: "):
            warnings.warn(line.removeprefix("warning: "), stacklevel=3)
    result: dict[str, Any] = json.loads(child.stdout)
    return result
