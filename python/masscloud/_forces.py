"""Gravity on arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _arguments, _core
from ._waiting import Progress, wait_for

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


def forces(
    position: ArrayLike,
    mass: ArrayLike,
    G: float | None = None,
    softening: float = 0.0,
    tolerance: float = 1e-3,
    *,
    units: str = "nbody",
    progress: Progress = False,
    **unknown: object,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Find each body's acceleration and potential under the gravity of all the others.

    Up to 1,000 bodies are summed directly in float64. More take the fast multipole method, in float32 about their
    center, on all cores.

    Args:
        position: Shape (N, 3).
        mass: Shape (N,), or one number for all. A body of mass 0 feels the field and adds nothing to it.
        G: The gravitational constant, in the units of the arrays. By default it is that of `units`.
        softening: Plummer's softening length.
        tolerance: The median relative error of acceleration to stay within, from 1e-6 to 0.1.
        units: The name of a system of units, such as "cluster" for pc, Msun and km/s. In "nbody", G is 1.
        progress: True for a progress bar, or a function that is given the share that is done.

    Returns:
        The accelerations, of shape (N, 3), and the potentials, of shape (N,).

    Raises:
        ValueError: A shape is wrong, a number is not finite, a mass is negative, or a setting is unknown or out of
            range.
    """
    positions = _arguments.vectors("position", position)
    masses = _arguments.masses(mass, len(positions))
    given = {"G": "auto" if G is None else G, "units": units, "softening": softening, "tolerance": tolerance}
    pairs = _arguments.settings({**given, **unknown})
    return wait_for(lambda handle: _core.forces(handle, positions, masses, pairs), progress)
