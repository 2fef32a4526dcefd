"""`load` and `Simulation`: a scene that is running, as one world or as a batch."""

import json
import math
import operator
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flotsam import _native
from flotsam._arrays import Floats, Records, Shape, flat, numbers, read_only, records
from flotsam._bodies import Bodies
from flotsam._commands import flags
from flotsam._joints import Joints
from flotsam._scenes import Backend, SceneSource, Table, given, scene_reader, with_copies


class Simulation:
    """A running scene, from `load`.

    Steps and edits are queued, and a read waits for those before it. In a batch, arrays have a
    first axis of worlds. An argument `worlds` is an index, a list of them or a mask, and stands
    for all worlds if it is left out. Threads may share a simulation: their calls take turns.
    """

    __slots__ = ("_native", "_shape")

    def __init__(self, native: _native.Simulation, shape: Shape) -> None:
        self._native = native
        self._shape = shape

    def __repr__(self) -> str:
        worlds = f" of {self.worlds} worlds" if self._shape else ""
        return f"<Simulation{worlds} at step {self.steps}, on {self.backend}>"

    @property
    def worlds(self) -> int | None:
        """The number of worlds in a batch, and otherwise None."""
        return self._shape[0] if self._shape else None

    @property
    def backend(self) -> str:
        """The name of the adapter, or of the CPU reference."""
        return self._native.backend()

    @property
    def timestep(self) -> float:
        """The length of a step, in seconds."""
        return self._native.timestep()

    @property
    def steps(self) -> int:
        """The number of steps that have been queued. `reset` does not change it."""
        return self._native.steps()

    def step(self, count: int = 1) -> None:
        """Queue this many steps, with the scene's actions.

        Other threads run meanwhile. Ctrl-C stops it between two steps.
        """
        if count < 0:
            raise ValueError(f"`count` is {count}, but steps cannot be taken back")
        self._native.step(count)

    def run(self, seconds: float | None = None) -> None:
        """Step for this long, or for the scene's `world.seconds`, and wait for the device."""
        if seconds is None:
            if self._native.scene_steps is None:
                raise ValueError("the worlds differ in `world.seconds`, so `run` needs `seconds`")
            self.step(self._native.scene_steps)
        elif 0 <= seconds < math.inf:
            self.step(self._native.steps_in(seconds))
        else:
            raise ValueError(f"`seconds` is {seconds}, but must be finite and not negative")
        self.wait()

    def wait(self) -> None:
        """Wait until the device has done all that is queued."""
        self._native.wait()

    def reset(self, worlds: ArrayLike | None = None) -> None:
        """Put these worlds back to their start, and restart their actions.

        Masses and other properties that you have set are kept.
        """
        self._native.reset(self._world_indices(worlds))

    def mark_start(self) -> None:
        """Make the present poses and velocities those that `reset` returns to.

        Metrics then measure from them.
        """
        self._native.mark_start()

    def bodies(self, pattern: str = "*", *, world: int | None = None) -> Bodies:
        """Select the bodies of such names, in every world or in one.

        `*` is the only wildcard, and the name of a repeated body stands for its copies. Keep the
        result, as selecting takes time for each body.
        """
        handles = self._native.bodies(pattern, self._one_or_all(world))
        return Bodies(handles, self._shape_of(len(handles), world), bool(self._shape))

    def joints(self, pattern: str = "*", *, world: int | None = None) -> Joints:
        """Select the joints of such names, as `bodies` selects bodies."""
        handles = self._native.joints(pattern, self._one_or_all(world))
        return Joints(handles, self._shape_of(len(handles), world), bool(self._shape))

    def add(self, name: str, *, world: int | None = None, **keys: Any) -> Bodies:
        """Add bodies to every world or to one, with the keys of a `[[body]]` table.

        As in `load`, a key such as `position` may be an array with a value for each copy.
        """
        handles = self._native.add(with_copies({"name": name, **keys}), self._one_or_all(world))
        return Bodies(handles, self._shape_of(len(handles), world), bool(self._shape))

    def set(self, *, worlds: ArrayLike | None = None, **keys: Any) -> None:
        """Change the `gravity`, `ignore_layers`, `water`, `air` or `pool` of these worlds.

        `water` and `air` keep the values that they leave out. The others are replaced whole.
        """
        self._native.set(keys, self._world_indices(worlds))

    def events(self) -> Records:
        """Take the events since the last call, of the bodies that have `events` on.

        The fields are `step`, `event`, the names `a` and `b`, and a contact's `impulse`, `point`,
        `normal` and relative `velocity`, which are NaN if there is none. A batch also has `world`.
        """
        return records(self._native.events(), has_worlds=bool(self._shape))

    def cast(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        distance: ArrayLike = math.inf,
        *,
        collider: Table | None = None,
        layers: Sequence[str] | None = None,
        triggers: bool = False,
    ) -> Records:
        """Cast rays, or a convex `collider` along them, and return the first hit of each.

        The arrays broadcast together, and in a batch to `(worlds, n)`. The fields are `hit`, the
        name `body`, `distance`, `point` and `normal`. A miss has an infinite distance.
        """
        shape = self._query_shape(
            numbers("origin", origin, (3,)).shape[:-1],
            numbers("direction", direction, (3,)).shape[:-1],
            np.shape(distance),
        )
        hits = self._native.cast(
            flat("origin", origin, shape, (3,)),
            flat("direction", direction, shape, (3,)),
            flat("distance", distance, shape),
            given(collider=collider, layers=layers, triggers=triggers),
        )
        return records(hits, shape)

    def overlaps(
        self,
        collider: Table,
        position: ArrayLike,
        *,
        layers: Sequence[str] | None = None,
        triggers: bool = False,
    ) -> Records:
        """Place a convex collider at each position, and return a row for each that it overlaps.

        In a batch the positions broadcast to `(worlds, n)`. The fields are the position's `index`
        within its world, and the name `body`. A batch also has `world`.
        """
        shape = self._query_shape(numbers("position", position, (3,)).shape[:-1])
        found = self._native.overlaps(
            flat("position", position, shape, (3,)),
            given(collider=collider, layers=layers, triggers=triggers),
        )
        return records(found, has_worlds=bool(self._shape))

    def water_height(self, point: ArrayLike) -> Floats:
        """Return the height of the surface at each point's x and z, or NaN where it is dry.

        In a batch the points broadcast to `(worlds, n)`. The call does not wait for the device.
        """
        shape = self._query_shape(numbers("point", point, (3,)).shape[:-1])
        return read_only(self._native.water_heights(flat("point", point, shape, (3,))), shape)

    def measure(self, only: str | Sequence[str] = (), relative_to: str | None = None) -> None:
        """Measure sink, drift and tilt from the present poses on, as `load` has begun to.

        `only` narrows the metrics to bodies of such names. `relative_to` names a body in whose
        frame they are measured.
        """
        self._native.measure([only] if isinstance(only, str) else list(only), relative_to)

    def metrics(self) -> Records:
        """Return a record for each world, with the columns of `flotsam run --metrics`.

        As there, `max_tilt` is in degrees.
        """
        return records(self._native.metrics(), self._shape)

    def summary(self) -> dict[str, Any]:
        """Return what `flotsam run --json` prints, with its `warnings` and `state_hashes`."""
        summary: dict[str, Any] = json.loads(self._native.summary())
        return summary

    def snapshot(self) -> bytes:
        """Return the whole state, in the format of `flotsam run --save`."""
        return self._native.snapshot()

    def restore(self, snapshot: bytes) -> None:
        """Go on from a snapshot of the same scene. On the same device, that is bit for bit.

        Sink, drift and tilt are measured from the restored poses on.
        """
        self._native.restore(snapshot)

    def picture(
        self,
        width: int = 960,
        height: int = 540,
        *,
        camera: Table | None = None,
        color: str | None = None,
        show: Sequence[str] | None = None,
        hide: Sequence[str] | None = None,
    ) -> NDArray[np.uint8]:
        """Draw the bodies as sRGB of the shape `(height, width, 3)`. It needs a GPU adapter.

        `camera` replaces the scene's `[camera]` table. The others are as for `flotsam view`.
        """
        views = flags(size=f"{width}x{height}", color=color, show=show, hide=hide)
        return self._native.picture(views, camera).reshape(height, width, 3)

    def _world_indices(self, worlds: ArrayLike | None) -> list[int]:
        indices = np.arange(math.prod(self._shape))
        if worlds is not None:
            chosen = np.asarray(worlds)
            is_mask = chosen.dtype == bool
            if is_mask and chosen.shape not in ((), self._shape):
                raise ValueError(f"the mask has the shape {chosen.shape}, and not {self._shape}")
            if not is_mask and chosen.size and chosen.dtype.kind not in "iu":
                raise TypeError(f"`worlds` needs indices or a mask, but has {chosen.dtype}")
            if not is_mask and ((chosen >= indices.size) | (chosen < -indices.size)).any():
                raise IndexError(f"`worlds` has {chosen}, but the last world is {indices.size - 1}")
            indices = indices[chosen if is_mask else chosen.astype(int)]
        unique = np.unique(indices)
        if unique.size < indices.size:
            raise ValueError("`worlds` lists a world twice. A mask must have the type bool")
        return list(unique.tolist())

    def _one_or_all(self, world: int | None) -> list[int]:
        return self._world_indices(None if world is None else operator.index(world))

    def _shape_of(self, count: int, world: int | None) -> Shape:
        if self._shape and world is None:
            return (*self._shape, count // self._shape[0])
        return (count,)

    def _query_shape(self, *shapes: Shape) -> Shape:
        shape = np.broadcast_shapes(*shapes)
        if not self._shape:
            return shape
        if len(shape) < 2:
            return self._shape + (shape or (1,))
        return self._shape + shape[1:]


def load(
    scene: SceneSource,
    *,
    bodies: int | None = None,
    worlds: int | None = None,
    set: Table | Sequence[Table] | None = None,
    backend: Backend = "auto",
    adapter: str | None = None,
) -> Simulation:
    """Start a scene.

    Args:
        scene: The name of a built-in scene, a TOML or glTF file, or a dict of a scene file's
            tables. In a dict, a body's `position`, `rotation`, `scale`, `velocity`,
            `angular_velocity`, `mass`, `density` and `color` may have a first axis of copies.
        bodies: Scales a scene that `grows` to about this many bodies in each world.
        worlds: Makes a batch of this many independent worlds. World k has `world.seed` + k.
        set: Overrides, such as `{"body.crate.mass": 5}`. A list of such dicts makes a batch with
            a world for each, whose seed is the scene's unless its dict sets one.
        backend: `"auto"` is a hardware GPU, or else the CPU. `"gpu"` may be a software adapter.
        adapter: Picks the GPU adapter whose name contains this text.
    """
    read = scene_reader(scene)
    if not isinstance(set, Sequence):
        scenes = [read(set, bodies, worlds)]
    elif not set:
        raise ValueError("`set` is an empty list, but a batch needs a world")
    elif worlds in (None, len(set)):
        scenes, worlds = [read(overrides, bodies) for overrides in set], len(set)
    else:
        raise ValueError(f"`worlds` is {worlds}, but `set` has {len(set)} dicts")
    native = _native.Simulation(scenes, backend, adapter)
    for warning in dict.fromkeys(native.load_warnings):
        warnings.warn(warning, stacklevel=2)
    return Simulation(native, () if worlds is None else (operator.index(worlds),))
