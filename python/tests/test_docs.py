"""The manual's page and the example are run as they stand."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from astropy.table import QTable

import masscloud

ROOT = Path(__file__).parents[2]


@pytest.mark.filterwarnings("ignore:Assuming default value", "ignore:Unable to infer units")
def test_every_block_runs_and_each_recipe_keeps_its_physics(cloud):
    position, velocity, mass = cloud
    masscloud.from_arrays(*cloud, units="gadget", softening=0.1).save("snapshot.hdf5")
    names = ["x", "y", "z", "vx", "vy", "vz", "mass"]
    units = ["kpc"] * 3 + ["m/s"] * 3 + ["Msun"]
    QTable(np.column_stack(cloud), names=names, units=units).write("cluster.ecsv")

    scope, simulations = {}, []
    for block in re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL):
        exec(block, scope)
        simulations.append(scope.get("sim"))
    from_pynbody, from_rebound, from_astropy = simulations[-3:]

    np.testing.assert_allclose(from_pynbody.position, position, atol=1e-3)
    np.testing.assert_allclose(from_pynbody.velocity, velocity, atol=1e-3)
    np.testing.assert_allclose(from_pynbody.mass, mass, rtol=1e-3)
    np.testing.assert_allclose(from_astropy.position, 1000 * position, atol=1e-9)
    from_rebound.run_until(20)
    scope["system"].integrate(20)
    np.testing.assert_allclose(from_rebound.position, [body.xyz for body in scope["system"].particles], atol=1e-9)


def test_the_example_makes_a_video():
    runpy.run_path(str(ROOT / "python/examples/ring_galaxy.py"))["main"]("ring.mp4", "0.1")
    words = "ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 ring.mp4".split()
    assert subprocess.check_output(words).strip() == b"3"


def test_the_stubs_match_the_extension():
    subprocess.check_call([sys.executable, "-m", "mypy.stubtest", "masscloud._core"])
