"""Flotsam simulates rigid bodies on the GPU, in one world or in thousands at once.

>>> import flotsam
>>> sim = flotsam.load("tower", worlds=2, backend="cpu")
>>> sim.step(3)
>>> sim.bodies("cube").position.shape
(2, 100, 3)

Space is right-handed with Y up. Units are metres, kilograms and seconds. Whatever has the keys
of a scene file or of a command's output has its units, with angles in degrees. All other angles
are in radians, and rotations are xyzw quaternions.
"""

from flotsam._bodies import Bodies
from flotsam._commands import bench, compare, profile
from flotsam._joints import Joints
from flotsam._native import __version__
from flotsam._simulation import Simulation, load
from flotsam._study import study

__all__ = [
    "Bodies",
    "Joints",
    "Simulation",
    "__version__",
    "bench",
    "compare",
    "load",
    "profile",
    "study",
]
