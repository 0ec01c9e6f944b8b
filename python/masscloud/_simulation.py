"""A running model."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _arguments, _core
from ._adapter import silence_mesa
from ._waiting import Progress, T, wait_for

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

PICTURE_SIZE = (640, 360)
SAVED_PICTURE_SIZE = (1920, 1080)


class Simulation:
    """A scene, a file or arrays of bodies, which can be stepped, changed, read, drawn and saved.

    Bad input raises `ValueError`, and any other failure `RuntimeError`. After either, and after Ctrl-C, the simulation
    is at the end of a whole step and can go on. Every array that it gives is a new copy.

    Args:
        source: A scene's name, or the path of a scene file, a saved run, a data file or a folder of snapshots.
        progress: True for a progress bar, or a function that is given the share that is done.
        **settings: Parameters, as `masscloud scenes NAME` lists them. Write `look.color` as `look={"color": ...}`.
    """

    __slots__ = ("_core",)

    def __init__(
        self, source: str | os.PathLike[str] = "galaxy", *arrays: object, progress: Progress = False, **settings: object
    ) -> None:
        if arrays or not isinstance(source, str | os.PathLike):
            raise TypeError("Simulation takes a scene's name or a path; for arrays, use Simulation.from_arrays")
        pairs = _arguments.settings(settings)
        self._start(lambda handle: _core.Simulation.open(handle, os.path.expanduser(source), pairs), progress)

    @classmethod
    def from_arrays(
        cls,
        position: ArrayLike,
        velocity: ArrayLike | None = None,
        mass: ArrayLike | None = None,
        *,
        columns: Mapping[str, ArrayLike] | None = None,
        progress: Progress = False,
        **settings: object,
    ) -> Simulation:
        """Start from a copy of these bodies, with the model and the softening that a file of them would get.

        Args:
            position: Shape (N, 3).
            velocity: Shape (N, 3). Without it, the bodies start at rest.
            mass: Shape (N,), or one number for all. Without it, the masses are equal and sum to 1.
            columns: More values for each body, named as in a table: `id`, `name`, `part_type`, `u`, or any other,
                which `look.color` can then show.
            progress: True for a progress bar, or a function that is given the share that is done.
            **settings: Parameters. G is 1 unless `G` or `units` is set.
        """
        positions = _arguments.vectors("position", position)
        velocities = None if velocity is None else _arguments.vectors("velocity", velocity)
        masses = None if mass is None else _arguments.masses(mass, len(positions))
        others = [(name, _arguments.column(name, values)) for name, values in (columns or {}).items()]
        pairs = _arguments.settings(settings)
        simulation = cls.__new__(cls)
        simulation._start(
            lambda handle: _core.Simulation.from_arrays(handle, positions, velocities, masses, others, pairs), progress
        )
        return simulation

    def _start(self, work: Callable[[_core.Progress], _core.Simulation], progress: Progress) -> None:
        silence_mesa()
        self._core = wait_for(work, progress)
        for warning in self._core.warnings():
            warnings.warn(warning, stacklevel=3)

    @staticmethod
    def _call(method: Callable[..., T], *arguments: object) -> T:
        return wait_for(lambda _: method(*arguments))

    def step(self) -> None:
        """Take one step of `dt`."""
        wait_for(self._core.step)

    def run_until(self, time: float, *, progress: Progress = False) -> None:
        """Step to exactly this time. A time that has passed takes no steps."""
        wait_for(lambda handle: self._core.run_until(handle, time), progress)

    def set(self, **settings: object) -> None:
        """Change parameters in the order given, as their sliders do."""
        self._call(self._core.set, _arguments.settings(settings))

    def setting(self, key: str) -> str | None:
        """Return a parameter's value in force as text, with `auto` resolved, or None if there is no such key."""
        return self._core.setting(key)

    def act(self, action: str) -> None:
        """Do one of the model's actions as a scene file writes it, such as `reform` or `mass 2 0.5`."""
        self._call(self._core.act, action)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the bodies as `.csv`, `.hdf5`, `.ply` or `.npy`, the run as `.masscloud`, or a `.png` picture."""
        name = os.path.expanduser(path)
        if name.lower().endswith(".png"):
            self._core.save_picture(name, SAVED_PICTURE_SIZE)
        else:
            self._core.save(name)

    def render(self, size: Sequence[int] = PICTURE_SIZE) -> NDArray[np.uint8]:
        """Draw the present state with no window, and return sRGB pixels of shape (height, width, 3)."""
        return self._call(self._core.render, _arguments.size(size))

    def record(
        self,
        path: str | os.PathLike[str],
        seconds: float = 10.0,
        *,
        size: Sequence[int] = (1280, 720),
        fps: int = 30,
        progress: Progress = False,
    ) -> None:
        """Run on for so many seconds of video at the setting `speed`, and write them as `.mp4` or `.gif`.

        After Ctrl-C the file holds the frames so far.
        """
        sides, rate = _arguments.size(size), _arguments.whole("fps", fps)
        wait_for(
            lambda handle: self._core.record(handle, os.path.expanduser(path), seconds, sides, rate),
            progress,
            grace=None,
        )

    @property
    def time(self) -> float:
        """The simulation time."""
        return self._core.time()

    @property
    def energy(self) -> float:
        """The total energy, under the law in force."""
        return self._core.energy()

    @property
    def position(self) -> NDArray[np.float64]:
        """A copy of the positions, of shape (N, 3), in the source's units and order."""
        return self._core.position()

    @property
    def velocity(self) -> NDArray[np.float64]:
        """A copy of the velocities, of shape (N, 3)."""
        return self._core.velocity()

    @property
    def mass(self) -> NDArray[np.float64]:
        """A copy of the masses, of shape (N,)."""
        return self._core.mass()

    @property
    def columns(self) -> dict[str, NDArray[Any]]:
        """Copies of the other columns that a saved table would have, such as `id` and `part_type`.

        The source's own columns are among them. Those of measurements are named `initial_…`, as a run does not update
        them.
        """
        return {name: np.asarray(values) for name, values in self._core.columns()}

    @property
    def notes(self) -> list[str]:
        """What was assumed in reading the source, such as its units."""
        return self._core.notes()

    def __len__(self) -> int:
        return self._core.count()

    def __repr__(self) -> str:
        return f"<masscloud.Simulation of {len(self):,} bodies at t = {self.time:g}>"

    def _repr_png_(self) -> bytes | None:
        """Return the picture that a notebook shows."""
        try:
            return self._call(self._core.png, PICTURE_SIZE)
        except RuntimeError as error:
            warnings.warn(f"cannot draw the simulation: {error}", stacklevel=2)
            return None
