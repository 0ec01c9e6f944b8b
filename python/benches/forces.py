"""Time `masscloud.forces` beside the `forces` command and pytreegrav, taking turns on one Plummer sphere.

Usage: python forces.py [COUNT]. It needs pytreegrav.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pytreegrav  # type: ignore[import-not-found, import-untyped, unused-ignore]
from numpy.typing import NDArray

import masscloud

Floats: TypeAlias = NDArray[np.float64]

ROUNDS = 3
CHECKED = 500
# The codes soften with different kernels, so the softening is too small to matter.
SOFTENING = 1e-6


def plummer(count: int) -> tuple[Floats, Floats]:
    random = np.random.default_rng(1)
    radius = 3 * np.pi / 16 / np.sqrt(random.uniform(0, 0.999, (count, 1)) ** (-2 / 3) - 1)
    direction = random.normal(size=(count, 3))
    return radius * direction / np.linalg.norm(direction, axis=1, keepdims=True), np.full(count, 1 / count)


def direct_sum(position: Floats, mass: Floats, on: Floats) -> Floats:
    toward = position - on
    return np.asarray(mass * (np.sum(toward**2, axis=1) + SOFTENING**2) ** -1.5 @ toward)


def main(count: int) -> None:
    position, mass = plummer(count)
    exact = np.array([direct_sum(position, mass, on) for on in position[:CHECKED]])
    single = np.asfortranarray(position, np.float32), mass.astype(np.float32)

    def timed(evaluate: Callable[[], Floats]) -> tuple[float, float]:
        start = time.perf_counter()
        found = evaluate()[:CHECKED]
        seconds = time.perf_counter() - start
        return seconds, float(np.median(np.linalg.norm(found - exact, axis=1) / np.linalg.norm(exact, axis=1)))

    def command(path: Path) -> tuple[float, float]:
        words = ["forces", str(path), "--set=G=1", f"--set=softening={SOFTENING}", "--json", "--quiet"]
        report = json.loads(subprocess.check_output([sys.executable, "-m", "masscloud", *words]))
        return report["seconds"], report["median_error"]

    def peer(theta: float, quadrupole: bool) -> tuple[float, float]:
        evaluate = partial(pytreegrav.Accel, method="tree", parallel=True, theta=theta, quadrupole=quadrupole)
        evaluate(position[:5000], mass[:5000])  # This compiles it.
        return timed(lambda: evaluate(position, mass))

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sphere.npz")
        np.savez(path, pos=position, mass=mass)
        cases: dict[str, Callable[[], tuple[float, float]]] = {
            "forces, float64": lambda: timed(lambda: masscloud.forces(position, mass, 1, SOFTENING)[0]),
            "forces, float32 by column": lambda: timed(lambda: masscloud.forces(*single, 1, SOFTENING)[0]),
            "forces, tolerance 2.5e-3": lambda: timed(
                lambda: masscloud.forces(position, mass, 1, SOFTENING, 2.5e-3)[0]
            ),
            "the command": lambda: command(path),
            "pytreegrav, monopole, 0.7": lambda: peer(0.7, False),
            "pytreegrav, quadrupole, 0.7": lambda: peer(0.7, True),
        }
        rounds = [[case() for case in cases.values()] for _ in range(ROUNDS)]
    best = np.min(rounds, axis=0)
    for name, (seconds, error) in zip(cases, best, strict=True):
        print(f"{name:28} {seconds:7.3f} s   {seconds / best[0, 0]:6.2f} x   median error {error:.1e}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
