"""A Gymnasium vector environment, in which a workboat must hold its station in a current.

Each environment is a world of one batch. The script shows that a PD controller can do it.
"""

from typing import Any, ClassVar, TypeAlias

import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

import flotsam

Floats: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.bool_]

#: The thrusters' limits: ahead and sideways in N, and about the mast in N·m.
MAX_THRUST = np.array([2000, 2000, 3000], dtype=np.float32)
MAX_CURRENT = 0.8
#: An episode fails once the boat is this many metres off station.
WATCH_CIRCLE = 10
STEPS_PER_ACTION = 6
ACTIONS_PER_EPISODE = 300

SCENE = {
    "world": {"timestep": 1 / 30, "sleep": False},
    "water": {
        "model": "marine",
        "density": 1025,
        "ramp": 5,
        "waves": [{"amplitude": 0.15, "wavelength": 25, "direction": [1, 0.5]}],
    },
    "body": [
        {
            "name": "boat",
            "mass": 4000,
            "position": [0, 0.22, 0],
            "center_of_mass": [0, -0.2, 0],
            "collider": {"shape": "box", "size": [6, 1, 2.3]},
        }
    ],
}


class StationKeeping(VectorEnv[Floats, Floats, Any]):
    """Boats of 6 m and 4 tonnes, each in a current that changes with every episode.

    An observation is the boat's offset from its station ahead and to starboard, its heading, and
    the rates of those three. An action is the thrust in the same three, from −1 to 1.
    """

    metadata: ClassVar[dict[str, Any]] = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # type: ignore[misc]

    def __init__(self, num_envs: int) -> None:
        self.num_envs = num_envs
        self.single_observation_space = Box(-np.inf, np.inf, (6,), np.float32)
        self.single_action_space = Box(-1, 1, (3,), np.float32)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.sim = flotsam.load(SCENE, worlds=num_envs)
        self.boats = self.sim.bodies("boat")[:, 0]
        #: Each world's current, in m/s.
        self.current = np.zeros((num_envs, 3))
        self._age = np.zeros(num_envs, dtype=int)
        self._has_ended = np.zeros(num_envs, dtype=bool)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        """Start a new episode in every world."""
        super().reset(seed=seed)
        self._start_episodes(np.ones(self.num_envs, dtype=bool))
        self._has_ended[:] = False
        return self._observe(), {}

    def step(self, actions: Floats) -> tuple[Floats, Floats, Mask, Mask, dict[str, Any]]:
        """Hold the thrust for a fifth of a second. A world whose episode had ended starts anew."""
        ahead, sideways, turning = (np.clip(actions, -1, 1) * MAX_THRUST).T
        zero = np.zeros(self.num_envs)
        for _ in range(STEPS_PER_ACTION):
            self.boats.add_force(np.stack([ahead, zero, sideways], axis=1), relative=True)
            self.boats.add_torque(np.stack([zero, turning, zero], axis=1))
            self.sim.step()
        self._age += 1
        self._start_episodes(self._has_ended)

        observations = self._observe()
        distance = np.hypot(observations[:, 0], observations[:, 1])
        rewards = np.where(self._has_ended, 0, np.exp(-distance - abs(observations[:, 2])))
        terminated, truncated = distance > WATCH_CIRCLE, self._age >= ACTIONS_PER_EPISODE
        self._has_ended = terminated | truncated
        return observations, rewards, terminated, truncated, {}

    def _start_episodes(self, mask: Mask) -> None:
        for world in np.flatnonzero(mask):
            angle = self.np_random.uniform(0, 2 * np.pi)
            speed = self.np_random.uniform(MAX_CURRENT / 2, MAX_CURRENT)
            self.current[world] = speed * np.array([np.cos(angle), 0, np.sin(angle)])
            self.sim.set(worlds=world, water={"current": self.current[world]})
        self.sim.reset(mask)
        self._age[mask] = 0

    def _observe(self) -> Floats:
        x, y, z, w = self.boats.rotation.T
        heading = np.arctan2(2 * (w * y - x * z), 1 - 2 * (y * y + z * z))
        cos, sin = np.cos(heading), np.sin(heading)

        def in_boat_axes(vectors: Floats) -> list[Floats]:
            east, _, south = vectors.T
            return [cos * east - sin * south, sin * east + cos * south]

        offset, velocity = in_boat_axes(self.boats.position), in_boat_axes(self.boats.velocity)
        return np.stack([*offset, heading, *velocity, self.boats.angular_velocity[:, 1]], axis=1)


def pd_controller(observations: Floats) -> Floats:
    """Return the actions of a controller that pulls the boat back as a damped spring would."""
    actions: Floats = np.clip(-observations[:, :3] - 2 * observations[:, 3:], -1, 1)
    return actions


def main() -> None:
    """Run one episode in each of 64 worlds."""
    environments = StationKeeping(64)
    observations, _ = environments.reset(seed=0)
    for _ in range(ACTIONS_PER_EPISODE):
        observations, *_ = environments.step(pd_controller(observations))
    distance = np.hypot(observations[:, 0], observations[:, 1])
    print(f"After a minute the boats are {distance.mean():.2f} m off station, on average.")


if __name__ == "__main__":
    main()
