import _thread
import json
import os
import signal
import subprocess
import time

import numpy as np
import pytest

import masscloud


def decoded(path, size):
    words = ["ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    return np.frombuffer(subprocess.check_output(words), np.uint8).reshape(-1, size[1], size[0], 3)


@pytest.mark.parametrize("scene", ["disk", "pendulum"])
def test_a_picture_is_that_of_the_command_in_any_shape(command, scene, tmp_path):
    settings = {"count": 3000} if scene == "disk" else {}
    sim = masscloud.Simulation(scene, **settings)
    for width, height in [(180, 320), (640, 360)]:
        command(f"render {scene} --size {width}x{height} --out a.png" + " --set count=3000" * len(settings))
        pixels = sim.render(size=(width, height))
        assert pixels.dtype == np.uint8 and pixels.max() > 100
        assert np.array_equal(pixels, decoded("a.png", (width, height))[0])
    (tmp_path / "cell.png").write_bytes(sim._repr_png_())
    assert np.array_equal(decoded("cell.png", (640, 360))[0], pixels)


def test_arrays_are_drawn_with_x_to_the_right():
    left, right = (np.random.default_rng(0).normal([x, 0, 0], 0.1, (2000, 3)) for x in [-1, 1])
    colors = {"red": np.repeat([255, 0], 2000), "green": np.zeros(4000), "blue": np.repeat([0, 255], 2000)}
    pixels = masscloud.render(np.vstack([left, right]), columns=colors, camera={"azimuth": 0}).astype(int)
    redness = pixels[..., 0] - pixels[..., 2]
    assert np.nonzero(redness > 100)[1].max() < 320 < np.nonzero(redness < -100)[1].min()


@pytest.mark.parametrize(("scene", "count"), [("disk", 2000), ("spheres", 50)])
def test_a_video_is_that_of_the_command(command, scene, count):
    command(f"render {scene} --set count={count} --size 160x90 --seconds 0.4 --fps 25 --out command.gif")
    masscloud.Simulation(scene, count=count).record("ours.gif", 0.4, size=(160, 90), fps=25)
    assert np.array_equal(decoded("ours.gif", (160, 90)), decoded("command.gif", (160, 90)))


def test_a_video_goes_on_from_the_present_at_the_speed_that_is_set():
    sim = masscloud.Simulation("kepler", dt=0.01, speed=1)
    sim.record("a.mp4", 0.2, size=(160, 90), fps=10)
    sim.run_until(5)
    sim.set(speed=2)
    sim.record("a.mp4", 1, size=(160, 90), fps=10)
    assert len(decoded("a.mp4", (160, 90))) == 10 and sim.time == pytest.approx(5 + 2 * 0.9, abs=0.011)


def test_an_interrupted_video_keeps_its_frames():
    with pytest.raises(KeyboardInterrupt):
        masscloud.Simulation(count=1000).record(
            "a.mp4", 3600, size=(160, 90), progress=lambda share: share and _thread.interrupt_main()
        )
    assert 0 < len(decoded("a.mp4", (160, 90))) < 3600 * 30


def test_ctrl_c_ends_a_video_within_a_step_that_would_take_hours():
    sim = masscloud.Simulation("spheres", dt=1e6, speed=1e6)
    with pytest.raises(KeyboardInterrupt):
        sim.record("a.mp4", size=(160, 90), progress=lambda share: share and _thread.interrupt_main())
    assert sim.time == 0 and len(decoded("a.mp4", (160, 90))) == 1


def test_only_drawing_needs_an_adapter_and_only_the_window_a_display(python, monkeypatch):
    monkeypatch.setenv("WGPU_BACKEND", "metal")
    program = """
import masscloud
sim = masscloud.Simulation("plummer", count=500)
sim.step()
for call in [sim.render, lambda: masscloud.show(sim)]:
    try:
        call()
    except RuntimeError as error:
        print(error)
"""
    printed = python(program)
    assert "adapter" in printed and "no display" in printed


@pytest.fixture
def display(monkeypatch, tmp_path):
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("DISPLAY", ":" + server.stdout.readline().strip())
        monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
        yield
        server.terminate()


def wait_until(is_done):
    deadline = time.monotonic() + 60
    while not is_done():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_the_window_outlives_its_script_and_removes_its_copy(python, display, tmp_path):
    program = "import masscloud, numpy; print(masscloud.show(numpy.random.default_rng(0).normal(size=(900, 3))).pid)"
    pid = int(python(program))
    try:
        search = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "masscloud"]
        window = subprocess.check_output(search, text=True, timeout=60).strip()
        assert os.getsid(pid) == pid and list(tmp_path.glob("masscloud-*/*.masscloud"))
        subprocess.check_call(["xdotool", "windowfocus", "--sync", window, "key", "ctrl+q"])
        wait_until(lambda: not list(tmp_path.glob("masscloud-*")))
    except BaseException:
        os.kill(pid, signal.SIGKILL)
        raise


def test_a_window_that_fails_says_why(display, monkeypatch):
    monkeypatch.setattr(masscloud._viewing, "STARTING_SECONDS", 60)
    with pytest.raises(ValueError, match='did you mean "galaxy"'):
        masscloud.show("galxy")
    monkeypatch.setenv("WGPU_BACKEND", "metal")
    with pytest.warns(UserWarning, match="no graphics adapter") as caught:
        masscloud.show(masscloud.Simulation("kepler"))
        wait_until(lambda: caught)


def test_a_picture_is_saved_in_the_home_folder(tmp_path):
    sim = masscloud.Simulation(count=500)
    sim.save("~/a.png")
    assert np.array_equal(decoded(tmp_path / "a.png", (1920, 1080))[0], sim.render((1920, 1080)))


def test_the_desktop_entry_starts_the_script(command, tmp_path):
    entry = json.loads(command("install --json").stdout)["files"][0]
    with open(entry) as lines:
        assert any(line.startswith("Exec=") and '/bin/masscloud"' in line for line in lines)
