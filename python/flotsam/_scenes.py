"""Reading scenes from names, files and dicts."""

import os
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeAlias

import numpy as np

from flotsam import _native

Table: TypeAlias = Mapping[str, Any]
#: The name of a built-in scene, the path of a TOML or glTF file, or a scene file's tables.
SceneSource: TypeAlias = str | os.PathLike[str] | Table
Backend: TypeAlias = Literal["auto", "gpu", "cpu"]

#: The keys that can differ between a body's `copies`, and the most axes that one value has.
AXES_OF_ONE_VALUE = {
    "position": 1,
    "rotation": 1,
    "scale": 1,
    "velocity": 1,
    "angular_velocity": 1,
    "mass": 0,
    "density": 0,
    "color": 0,
}


def given(**keys: Any) -> Table:
    """Return a table of the keys that are not None."""
    return {key: value for key, value in keys.items() if value is not None}


def with_copies(body: Table) -> dict[str, Any]:
    """Move the keys of a body's table that have a value for each copy into its `copies`."""

    def is_per_copy(key: str, value: Any) -> bool:
        for _ in range(AXES_OF_ONE_VALUE[key] + 1):
            if isinstance(value, np.ndarray):
                value = value[:1].tolist() if value.ndim else None
            if not isinstance(value, list | tuple):
                return False
            value = value[0] if value else []
        return True

    lists = {
        key: value
        for key, value in body.items()
        if key in AXES_OF_ONE_VALUE and is_per_copy(key, value)
    }
    if not lists:
        return dict(body)
    shared = {key: value for key, value in body.items() if key not in lists}
    return shared | {"copies": {**body.get("copies", {}), **lists}}


def scene_text(tables: Table) -> str:
    """Write a scene's tables as TOML. What is malformed is left for the library to explain."""
    bodies = tables.get("body")
    if isinstance(bodies, list | tuple):
        bodies = [with_copies(body) if isinstance(body, Mapping) else body for body in bodies]
        tables = {**tables, "body": bodies}
    return _native.toml_document(tables)


def override_values(overrides: Table | None) -> dict[str, str]:
    """Write the values of overrides as `--set` takes them."""
    if not isinstance(overrides, Mapping | None):
        raise TypeError("`set` needs a dict, such as {'world.sleep': False}")
    return {key: _native.toml_value(key, value) for key, value in (overrides or {}).items()}


def assignments(overrides: Table | None) -> list[str]:
    """Write overrides as the arguments of `--set`."""
    return [f"{key}={text}" for key, text in override_values(overrides).items()]


def scene_reader(scene: SceneSource) -> Callable[..., _native.Scene]:
    """Return a function that validates the scene, given overrides and `bodies` and `worlds`."""
    if isinstance(scene, Mapping):
        read, source = _native.Scene.parse, scene_text(scene)
    else:
        read, source = _native.Scene.open, os.fspath(scene)

    def read_with(
        overrides: Table | None, bodies: int | None = None, worlds: int | None = None
    ) -> _native.Scene:
        for name, count in (("bodies", bodies), ("worlds", worlds)):
            if count is not None and count < 1:
                raise ValueError(f"`{name}` is {count}, but must be at least 1")
        return read(source, assignments(overrides), bodies, worlds)

    return read_with
