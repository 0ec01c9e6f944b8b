"""Fast N-body gravity, pictures of galaxies and a real-time 3D viewer.

`forces` finds accelerations and potentials. A `Simulation` runs a scene, a file or arrays. `render` draws bodies with
no window, and `show` opens the window on them.
"""

from ._core import VERSION
from ._forces import forces
from ._simulation import Simulation
from ._viewing import render, show

__all__ = ["Simulation", "forces", "from_arrays", "render", "show"]
__version__ = VERSION

from_arrays = Simulation.from_arrays
