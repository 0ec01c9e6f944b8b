"""From arrays to a video: a compact galaxy falls through a disk, which sends out a ring like the Cartwheel's.

Usage: python ring_galaxy.py [FILE.mp4] [SECONDS]
"""

import sys

import numpy as np
from numpy.typing import NDArray

import masscloud

STARS = 60_000
SOFTENING = 0.25
random = np.random.default_rng(1)


def plummer(count: int, mass: float, radius: float) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the positions and velocities of a Plummer sphere, with the dispersion that the Jeans equation gives."""
    r = radius / np.sqrt(random.uniform(0, 0.95, (count, 1)) ** (-2 / 3) - 1)
    direction = random.normal(size=(count, 3))
    position = r * direction / np.linalg.norm(direction, axis=1, keepdims=True)
    return position, random.normal(size=(count, 3)) * np.sqrt(mass / 6 / np.hypot(r, radius))


def main(path: str = "ring.mp4", seconds: str = "8") -> None:
    r, angle = random.gamma(2, 0.8, STARS), random.uniform(0, 2 * np.pi, STARS)
    disk = np.column_stack([r * np.cos(angle), r * np.sin(angle), random.normal(0, 0.05, STARS)])
    halo, halo_velocity = plummer(20_000, mass=1.0, radius=1.5)
    intruder, intruder_velocity = plummer(5_000, mass=0.5, radius=0.5)
    counts = [len(disk), len(halo), len(intruder)]
    mass = np.repeat(np.divide([0.08, 1.0, 0.5], counts), counts)

    # Each star of the disk gets the speed of a circular orbit in the field of its own galaxy.
    galaxy = np.vstack([disk, halo])
    acceleration, _ = masscloud.forces(galaxy, mass[: len(galaxy)], softening=SOFTENING)
    speed = np.sqrt(np.abs(np.sum(acceleration[:STARS, :2] * disk[:, :2], axis=1, keepdims=True)))
    disk_velocity = speed * np.column_stack([-np.sin(angle), np.cos(angle), np.zeros(STARS)])

    simulation = masscloud.Simulation.from_arrays(
        np.vstack([galaxy, intruder + [0.4, 0, 7]]),
        np.vstack([disk_velocity, halo_velocity, intruder_velocity + [0, 0, -1.1]]),
        mass,
        columns={"part_type": np.repeat([2, 1, 3], counts)},  # Gadget's disk, dark matter and bulge
        softening=SOFTENING,
        speed=2.5,
        camera={"orbit": 4, "elevation": 45, "zoom": 1.2},
    )
    simulation.record(path, float(seconds), progress=True)
    print(f"{path} ends at t = {simulation.time:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
