"""`Joints`: reading and changing many joints in one call."""

import numpy as np
from numpy.typing import ArrayLike

from flotsam import _native
from flotsam._arrays import Records, records
from flotsam._scenes import Table, given
from flotsam._selection import Selection


class Joints(Selection[_native.Joints]):
    """Joints of one simulation, from `Simulation.joints` or `Bodies.join`."""

    __slots__ = ()

    def states(self) -> Records:
        """Wait for the queued steps, and return each joint's load and position.

        The fields are the `force` and the `torque` on the joint's body in world axes, the `angle`
        about its axis in radians, the `offset` along it, the same for all three axes of its frame
        as `angles` and `offsets`, and `broken`.
        """
        return records(self._handles.states(), self._shape)

    def set_motor(self, velocity: ArrayLike, force: ArrayLike) -> None:
        """Give each hinge or slider a motor, with a target velocity and a limit to its effort.

        Both broadcast. The units are rad/s and N·m for a hinge, and m/s and N for a slider.
        """
        velocities = self._flat("velocity", velocity)
        velocities = np.where(self._handles.are_sliders(), velocities, np.degrees(velocities))
        motors = self._table_for_each(velocity=velocities.reshape(self._shape), force=force)
        self._handles.act([{"motor": table} for table in motors])

    def set(
        self,
        *,
        motor: Table | None = None,
        linear: Table | None = None,
        angular: Table | None = None,
    ) -> None:
        """Change all the joints, as these keys of an `[[action]]` table do."""
        self._handles.act([given(motor=motor, linear=linear, angular=angular)])

    def remove(self) -> None:
        """Remove the joints."""
        self._handles.act([{"remove": True}])
