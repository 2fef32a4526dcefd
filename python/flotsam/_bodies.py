"""`Bodies`: reading and changing many bodies in one call."""

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flotsam import _native
from flotsam._arrays import Floats, Records, read_only, records
from flotsam._joints import Joints
from flotsam._selection import Selection

ForceMode: TypeAlias = Literal["force", "acceleration", "impulse", "velocity_change"]


class Bodies(Selection[_native.Bodies]):
    """Bodies of one simulation, from `Simulation.bodies` or `Simulation.add`.

    Reading a property waits for the queued steps, and returns a read-only copy whose first axes
    are `shape`. What is assigned or passed broadcasts to that shape. A wrong shape or a NaN
    raises `ValueError` and changes nothing. Once one of the bodies has been removed, every call
    raises `LookupError`.
    """

    __slots__ = ()

    @property
    def position(self) -> Floats:
        """The position of each body's origin, in metres."""
        return read_only(self._handles.read("position"), self._shape)

    @position.setter
    def position(self, value: ArrayLike) -> None:
        self._handles.write("position", self._flat("position", value, (3,)))

    @property
    def rotation(self) -> Floats:
        """Quaternions, as x, y, z, w."""
        return read_only(self._handles.read("rotation"), self._shape)

    @rotation.setter
    def rotation(self, value: ArrayLike) -> None:
        self._handles.write("rotation", self._flat("rotation", value, (4,)))

    @property
    def velocity(self) -> Floats:
        """The velocity of each centre of mass, in m/s."""
        return read_only(self._handles.read("velocity"), self._shape)

    @velocity.setter
    def velocity(self, value: ArrayLike) -> None:
        self._handles.write("velocity", self._flat("velocity", value, (3,)))

    @property
    def angular_velocity(self) -> Floats:
        """In rad/s and world axes."""
        return read_only(self._handles.read("angular_velocity"), self._shape)

    @angular_velocity.setter
    def angular_velocity(self, value: ArrayLike) -> None:
        self._handles.write("angular_velocity", self._flat("angular_velocity", value, (3,)))

    @property
    def mass(self) -> Floats:
        """In kilograms. An inertia that comes from the colliders follows it."""
        return read_only(self._handles.read("mass"), self._shape)

    @mass.setter
    def mass(self, value: ArrayLike) -> None:
        self._handles.write("mass", self._flat("mass", value))

    @property
    def asleep(self) -> NDArray[np.bool_]:
        """Whether each body is asleep."""
        return read_only(self._handles.read("asleep"), self._shape)

    @property
    def submerged(self) -> Floats:
        """The fraction of each body's volume that was under water when the last step began."""
        return read_only(self._handles.read("submerged"), self._shape)

    def add_force(
        self,
        force: ArrayLike,
        *,
        mode: ForceMode = "force",
        relative: bool = False,
        point: ArrayLike | None = None,
    ) -> None:
        """Apply a force during the next step only, or an impulse. Calls add up.

        It is in world axes, or in each body's if `relative`. It acts at the centre of mass, or
        at `point` in world space. Bodies that are not dynamic ignore it.
        """
        if point is None:
            self._handles.add_forces(self._flat("force", force, (3,)), mode, relative)
        elif relative:
            raise ValueError("`point` needs a force in world axes, and not a relative one")
        else:
            forces = self._table_for_each((3,), force=force, point=point)
            self._handles.act([{**table, "mode": mode} for table in forces])

    def add_torque(
        self, torque: ArrayLike, *, mode: ForceMode = "force", relative: bool = False
    ) -> None:
        """Apply a torque about the centre of mass, as `add_force` applies a force."""
        self._handles.add_torques(self._flat("torque", torque, (3,)), mode, relative)

    def set(self, **keys: Any) -> None:
        """Give all the bodies these keys of a `[[body]]` table, as in `set(kind="kinematic")`."""
        self._handles.act([{"set": keys}])

    def move(self, velocity: ArrayLike) -> None:
        """Move characters at this velocity during the next step, sliding along what they hit."""
        self._handles.act(self._table_for_each((3,), move=velocity))

    def drive(
        self, motor_torque: ArrayLike = 0, brake_torque: ArrayLike = 0, steer_angle: ArrayLike = 0
    ) -> None:
        """Set the controls of vehicles until the next call, in N·m and radians."""
        controls = self._table_for_each(
            motor_torque=motor_torque,
            brake_torque=brake_torque,
            steer_angle=np.degrees(steer_angle),
        )
        self._handles.act([{"drive": table} for table in controls])

    def remove(self) -> None:
        """Remove the bodies, with their children and their joints."""
        self._handles.remove()

    def contacts(self) -> Records:
        """Return a row for each pair of colliders that touch and include one of these bodies.

        The fields are the names `a` and `b`, the centre of pressure `point`, the `normal` from
        `a` to `b`, and the mean `force` on `b` in newtons. A batch also has `world`.
        """
        return records(self._handles.contacts(), has_worlds=self._has_worlds)

    def character_states(self) -> Records:
        """Return what each character hit in the last step.

        The fields are `grounded`, `below`, `sides`, `above`, and the `denied` part of its move.
        """
        return records(self._handles.characters(), self._shape)

    def wheel_states(self) -> Records:
        """Return a row for each wheel, body by body.

        The fields are the name `body`, `spin` in rad/s, `extension`, `forward_slip`,
        `sideways_slip`, `load` in newtons, and `grounded`. A batch also has `world`.
        """
        return records(self._handles.wheels(), has_worlds=self._has_worlds)

    def join(self, connected: "Bodies | None" = None, /, **keys: Any) -> Joints:
        """Add a joint from each body to one of `connected`, which broadcasts, or to the world.

        The keys are those of a `[[joint]]` table, as in `join(post, kind="hinge", name="door")`.
        """
        others = None
        if connected is not None:
            if np.broadcast_shapes(self._shape, connected.shape) != self._shape:
                raise ValueError(f"the shape {connected.shape} does not broadcast to {self._shape}")
            indices = np.broadcast_to(connected._indices(), self._shape)
            others = (connected._handles, indices.ravel().tolist())
        return Joints(
            self._handles.join(others, {"body": "", **keys}), self._shape, self._has_worlds
        )
