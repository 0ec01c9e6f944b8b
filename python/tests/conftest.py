"""The tests run against the installed wheel, each in an empty folder."""

import os
import signal
import subprocess
import sys
import sysconfig

import numpy as np
import pytest


@pytest.fixture(autouse=True)
def interruptible():
    """A shell's background job inherits an ignored SIGINT, and Python then never raises KeyboardInterrupt."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["HOME", "TMPDIR"]:
        monkeypatch.setenv(name, str(tmp_path))
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"]:
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def cloud():
    """Positions, velocities and masses that float16 holds exactly."""
    random = np.random.default_rng(3)
    arrays = random.normal(size=(3000, 3)), random.normal(0, 0.3, (3000, 3)), random.uniform(1e-4, 6e-4, 3000)
    return [array.astype(np.float16).astype(float) for array in arrays]


@pytest.fixture
def command():
    """Run the installed `masscloud` script."""
    script = os.path.join(sysconfig.get_path("scripts"), "masscloud")
    return lambda line: subprocess.run([script, *line.split()], capture_output=True, text=True, timeout=120)


@pytest.fixture
def python():
    """Run a program in a new interpreter, and return what it prints."""

    def run(program):
        done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.strip()

    return run
