"""Pictures and windows, of a simulation, a source or arrays alike."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _arguments
from ._simulation import PICTURE_SIZE, Simulation

if TYPE_CHECKING:
    import subprocess

    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    Bodies: TypeAlias = Simulation | str | os.PathLike[str] | ArrayLike

STARTING_SECONDS = 1.0
BAD_INPUT = 2

# The window's process runs this. Its first argument is a temporary folder, which it removes as it ends.
WINDOW_PROGRAM = """
import shutil, sys
from masscloud.__main__ import main
folder, sys.argv[0] = sys.argv.pop(1), "masscloud"
try:
    main()
finally:
    shutil.rmtree(folder, ignore_errors=True)
"""


def _check_alone(velocity: ArrayLike | None, mass: ArrayLike | None) -> None:
    if velocity is not None or mass is not None:
        raise ValueError("velocity and mass go only with an array of positions; give the rest as keywords")


def render(
    bodies: Bodies,
    velocity: ArrayLike | None = None,
    mass: ArrayLike | None = None,
    *,
    size: Sequence[int] = PICTURE_SIZE,
    **settings: Any,
) -> NDArray[np.uint8]:
    """Draw bodies with no window, and return sRGB pixels of shape (height, width, 3).

    Args:
        bodies: A `Simulation`, a scene's name, a path, or positions of shape (N, 3).
        velocity: With positions, shape (N, 3).
        mass: With positions, shape (N,) or one number.
        size: The width and the height in pixels.
        **settings: Parameters, and with positions also `columns`. Change a `Simulation` with its own `set`.
    """
    if not isinstance(bodies, Simulation | str | os.PathLike):
        return Simulation.from_arrays(bodies, velocity, mass, **settings).render(size)
    _check_alone(velocity, mass)
    if not isinstance(bodies, Simulation):
        return Simulation(bodies, **settings).render(size)
    if settings:
        raise ValueError(f"a Simulation is drawn with its own settings; call its set({', '.join(settings)}=...) first")
    return bodies.render(size)


def show(
    bodies: Bodies = "galaxy", velocity: ArrayLike | None = None, mass: ArrayLike | None = None, **settings: Any
) -> subprocess.Popen[bytes]:
    """Open the window on a copy of the bodies. Return within a second, without waiting for it to close.

    The window is a process of its own. It outlives the script or the notebook, and cannot harm either. If it fails, its
    message comes as a warning.

    Args:
        bodies: A `Simulation`, a scene's name, a path, or positions of shape (N, 3).
        velocity: With positions, shape (N, 3).
        mass: With positions, shape (N,) or one number.
        **settings: Parameters for the window's copy, and with positions also `columns`.

    Returns:
        The window's process. Its `wait` returns when the window is closed.

    Raises:
        ValueError: The bodies, their name or a setting is bad.
        RuntimeError: There is no display.
    """
    # These would double the time that importing the package takes.
    import shutil
    import subprocess
    import tempfile

    if isinstance(bodies, Simulation | str | os.PathLike):
        _check_alone(velocity, mass)
    else:
        bodies, settings = Simulation.from_arrays(bodies, velocity, mass, **settings), {}
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise RuntimeError("cannot open a window: there is no display; masscloud.render draws without one")
    options = [f"--set={key}={value}" for key, value in _arguments.settings(settings)]
    folder = tempfile.mkdtemp(prefix="masscloud-")
    try:
        if isinstance(bodies, Simulation):
            source = os.path.join(folder, "python.masscloud")
            bodies.save(source)
        else:
            source = os.path.expanduser(bodies)
        window = subprocess.Popen(
            [sys.executable, "-c", WINDOW_PROGRAM, folder, "--quiet", *options, "--", source],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            # A notebook's interrupt, and a terminal's Ctrl-C, go to a whole group of processes.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except BaseException:
        shutil.rmtree(folder)
        raise
    # A name or a setting is checked only as the window starts.
    with contextlib.suppress(subprocess.TimeoutExpired):
        if (options or not isinstance(bodies, Simulation)) and window.wait(STARTING_SECONDS) == BAD_INPUT:
            raise ValueError(window.communicate()[1].decode(errors="replace").strip().removeprefix("error: "))
    threading.Thread(target=_report_failure, args=[window], daemon=True).start()
    return window


def _report_failure(window: subprocess.Popen[bytes]) -> None:
    _, complaint = window.communicate()
    if window.returncode > 0:
        warnings.warn(f"the masscloud window failed: {complaint.decode(errors='replace').strip()}", stacklevel=1)
